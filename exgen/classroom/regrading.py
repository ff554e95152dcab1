"""Which marking rules are in force. Those of a regrade are kept beside the key."""

import json
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from exgen.classroom.amending import amend, refusal
from exgen.classroom.collecting.submissions import Responses, Skipped
from exgen.classroom.findings import seal_of
from exgen.classroom.reasons import because
from exgen.errors import InputError
from exgen.files import write_whole
from exgen.issuing.changes import rule_changes, rules_in_words, unfair_precision
from exgen.records.key import Key, find_key
from exgen.spec import Quiz, Source, restore_quiz
from exgen.spec.loading import read_quiz


class Rules(NamedTuple):
    quiz: Quiz
    """The issued quiz, marked by these rules."""
    edited: Quiz | None = None
    file: str = ""
    """Where the edited quiz was read from."""


def rules_path(folder: Path) -> Path:
    return find_key(folder).with_name("regrade.json")


def _digest(quiz: Quiz) -> str:
    return seal_of(json.dumps(quiz.raw["problems"], sort_keys=True, default=str))


def rules_in_force(key: Key, folder: Path) -> Rules:
    """Those of the last regrade, or else the key's."""
    path = rules_path(folder)
    if not path.exists():
        return Rules(key.quiz)
    try:
        stored = json.loads(path.read_bytes())
        edited = restore_quiz(Source(stored["quiz"], {(): (path, None)}))
        file, issued = stored["file"], stored["issued"]
    except (ValueError, LookupError, TypeError):
        raise InputError("is damaged", "give the quiz again with --quiz", path) from None
    if _digest(key.quiz) not in (issued, _digest(edited)):
        cause = "the quiz was regraded, and then built again from a changed file"
        raise InputError(cause, "say which to mark by, with `exgen grade --quiz`", folder)
    return Rules(amend(key.quiz, edited), edited, file)


def regrade(key: Key, folder: Path, edited: Quiz, file: str, responses: Responses) -> Rules:
    """Put the edited quiz's rules in force, for this run and later ones."""
    quiz = amend(key.quiz, edited)
    sheets = (sheet.questions for sheet in key.sheets)
    own = (submission.questions or () for submission in responses.submissions)
    if unfair := unfair_precision(key.quiz, quiz, chain(*sheets, *own)):
        raise refusal(*unfair, "ask for no more precision than the sheet did")
    stored = {"file": file, "issued": _digest(key.quiz), "quiz": edited.raw}
    write_whole(rules_path(folder), json.dumps(stored, indent=1, default=str), durable=True)
    return Rules(quiz, edited, file)


def with_remarks(responses: Responses, key: Key, rules: Rules) -> Responses:
    """Say which rules apply, and query any edit of a quiz file that has not been put in force.

    Such an edit is not taken up unasked: the file may have been reused for another class.
    """
    notes, skipped = list(responses.notes), list(responses.skipped)
    if rules.edited and (changed := rules_in_words(key.quiz, rules.quiz)):
        source = Path(rules.file).name or "the edited quiz"
        notes.append(f"Regraded by the rules of {source}, which later runs keep: {changed}.")
    for file, as_given in {key.quiz_file: key.quiz, rules.file: rules.edited}.items():
        if not (as_given and Path(file).is_file()):
            continue
        try:
            present = read_quiz(file, key.quiz, key.quiz.language.code)
            if _digest(present) == _digest(as_given):
                continue
            amended = amend(key.quiz, present)
            if not rules_in_words(amend(key.quiz, as_given), amended):
                continue
        except InputError:
            notes.append(f"{file} no longer holds the issued questions, so it plays no part.")
            continue
        if changed := rules_in_words(rules.quiz, amended):
            seal = seal_of(list(rule_changes(rules.quiz, amended)))[1:5]
            skipped.append(
                Skipped("", file, because("file.quiz_edited", seal=seal, changes=changed))
            )
    return responses._replace(notes=notes, skipped=skipped)
