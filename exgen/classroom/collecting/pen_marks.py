"""Tables of marks that were given with a pen: keeping them in the record, and reading them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from exgen.classroom.amending import amend
from exgen.classroom.collecting.gathering import KeptFiles
from exgen.classroom.collecting.response_tables import read_responses
from exgen.classroom.collecting.submissions import PenRow, Responses, Submission
from exgen.classroom.regrading import Rules
from exgen.errors import InputError
from exgen.issuing.changes import rule_changes
from exgen.issuing.directory import loose_id
from exgen.phrases import count_of
from exgen.records.key import Key
from exgen.records.returned import KeptMarks
from exgen.spec import Quiz, Source, restore_quiz


def read_pen_table(path: Path, key: Key) -> Responses:
    expected = "a column named `id`, then a column for each question or part, such as `Q2`"
    return read_responses(path, key, expected)


class PenFiles(KeptFiles[KeptMarks]):
    """A file that is given again replaces its earlier version."""

    def add(self, path: Path, rules: Rules) -> None:
        table, digest, origin = self._arrival(path)
        if all(row.is_blank for row in table.submissions):
            raise InputError("holds no marks", "name the file that was filled in", path)
        new = KeptMarks(name="", digest=digest, origin=origin)
        new.rules = dict(rules.edited.raw) if rules.edited else None
        for kept in [k for k in self._kept if origin == k.origin or digest == k.digest]:
            kept.origin = ""
            # A name may be used again for other students or other questions.
            if kept.digest == digest or (
                not self._is_lost(kept) and _cells(self._of(kept)) & _cells(table)
            ):
                new.rules = kept.rules
                self._kept.remove(kept)
        new.name = self._free_name(path)
        self._kept.append(new)
        self._hold(new, path, table)

    def added_to(self, responses: Responses, issued: Quiz, now: Quiz) -> Responses:
        rows, notes, skipped = list[PenRow](), [*responses.notes], [*responses.skipped]
        for kept in self._kept:
            table, quiz = self._of(kept), issued
            if kept.rules is not None:
                source = Source(kept.rules, {(): (self._returned.folder, None)})
                quiz = amend(issued, restore_quiz(source))
            rows += (PenRow(r._replace(source=kept.name), quiz) for r in table.submissions)
            notes += (f"{kept.name}: {note}" for note in (*table.notes, *_rescaled(quiz, now)))
            skipped += table.skipped
        given = [row for row in rows if not row.marks.is_blank]
        from_lms = [row.marks for row in given if row.marks.lms_attempt]
        submissions, unmatched = _with_essay_marks(responses.submissions, from_lms)
        return responses._replace(
            submissions=submissions,
            pen_rows=[row for row in given if not row.marks.lms_attempt],
            notes=[*notes, *unmatched],
            skipped=skipped,
        )


def _with_essay_marks(
    submissions: Sequence[Submission], rows: Sequence[Submission]
) -> tuple[list[Submission], list[str]]:
    """Each attempt with the marks of the one row that is surely its own, and notes on the rest."""
    files: dict[str, dict[str, list[Submission]]] = {}
    for row in rows:
        files.setdefault(row.source, {}).setdefault(row.lms_attempt, []).append(row)
    joined, notes = list(submissions), []
    for name, attempts in files.items():
        used = 0
        for place, one in enumerate(joined):
            found = attempts.get(one.lms_attempt, [])
            if len(found) == 1 and len(shares := found[0].essay_marks) == len(one.lms_order):
                essays = {i: shares[n] for n, i in enumerate(one.lms_order) if i is not None}
                marks = {i: share for i, share in essays.items() if share is not None}
                joined[place] = one._replace(essay_marks={**one.essay_marks, **marks})
                used += bool(marks)
        note = f"{name}: essay marks were taken for {count_of(used, 'attempt')}."
        remedy = " Download Grades and Responses from one quiz, with one account."
        notes.append(note + remedy * (not used))
    return joined, notes


def _cells(table: Responses) -> set[tuple[str, str]]:
    rows = table.submissions
    return {(loose_id(row.student.id), h.strip().casefold()) for row in rows for h in row.answers}


def _rescaled(then: Quiz, now: Quiz) -> Iterator[str]:
    if then is not now and any(rule == "marks" for _, _, rule, _ in rule_changes(then, now)):
        yield "its marks are scaled from what each part was worth when it was first given."
