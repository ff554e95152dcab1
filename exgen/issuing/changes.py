"""Whether an edited spec still asks the questions that were issued, and marks them fairly."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from exgen.errors import InputError
from exgen.exact import Special, plain
from exgen.issuing.dealing import new_seed
from exgen.records.key import Key, key_path, load_key
from exgen.spec import Problem, Quiz, Rule
from exgen.spec.carried import row_names
from exgen.spec.shelf import mended
from exgen.spec.soundness import trial_data
from exgen.variants import Variant

_ANEW = "use a new folder, or delete this one if nothing was handed out"


def starting_key(
    quiz: Quiz, folder: Path, seed: str | None, *, exported: bool = False
) -> tuple[Key, list[str]]:
    """An empty key or, if the folder has one for the same questions, that one. With it comes
    a note of any change to the marking rules."""
    if not key_path(folder).exists():
        if any((folder / "students").glob("*")):
            raise InputError("this folder has sheets but no key", _ANEW, folder)
        return Key(quiz, new_seed() if seed is None else seed, (), exported), []
    issued = load_key(folder)
    if issued.exported != exported:
        holds = "an LMS export" if issued.exported else "printed sheets"
        raise InputError(f"this folder holds the key to {holds}", _ANEW, folder)
    if change := quiz_change(issued.quiz, quiz):
        raise InputError(f"this folder holds the key to a different quiz: {change}", _ANEW, folder)
    records = (record for sheet in issued.sheets for record in sheet.questions)
    if unfair := unfair_precision(issued.quiz, quiz, records):
        cause = f"sheets of “{unfair[0].title}” were issued with less precision: {unfair[1]}"
        raise InputError(cause, f"undo that edit, or {_ANEW}", folder)
    if seed not in (None, issued.seed):
        raise InputError(
            "this folder was built with another seed", f"drop --seed, or {_ANEW}", folder
        )
    changed = rules_in_words(issued.quiz, quiz)
    note = f"These rules now mark everyone, including those issued earlier: {changed}."
    return replace(issued, quiz=quiz), [note] * bool(changed)


def question_change(old: Problem, new: Problem) -> str | None:
    """What differs in the task itself, as opposed to its wording or marking."""
    if old.language.code != new.language.code:
        return f"its `language` changed from `{old.language.code}` to `{new.language.code}`"
    for key in ("kind", "settings", "generate", "data"):
        if old.question[key] != new.question[key]:
            return f"its `{key}` changed" + _detail(old.question[key], new.question[key])
    if old.picks != new.picks:
        return "its `settings` are chosen differently"
    names = [row_names(own.data) if own.data else () for own in (old, new)]
    if names[0] and names[0] != names[1]:  # students have answered with them
        return "its `names` changed"
    if old.spec.working_decimals != new.spec.working_decimals:
        return "its `working_decimals` changed"
    new = Problem(new.source, old.places)  # the places play no part, so none are looked for
    for option in range(len(old.settings)):
        # `question` leaves out a default that follows a varied setting.
        for was, now in zip(old.branches(option), new.branches(option), strict=True):
            if detail := _detail(was.settings.model_dump(), now.settings.model_dump()):
                return f"its `settings` changed{detail}"
        data = trial_data(old, option)
        before = {part.name: part.rule for part in old.setup(option, data).parts}
        for part in new.setup(option, data).parts:
            if (rule := before.get(part.name)) is None:
                return f"`{part.name}` was not asked"
            if rule.choices != part.rule.choices:
                return f"the `choices` of `{part.name}` changed"
            if part.rule.form not in (rule.form, "any"):
                return f"`{part.name}` was not asked in {part.rule.form} form"
    return None


def _detail(old: object, new: object) -> str:
    if isinstance(old, list) and isinstance(new, list) and old and new:
        old, new = old[0], new[0]
    if isinstance(old, dict) and isinstance(new, dict):
        keys = [key for key in {**old, **new} if old.get(key) != new.get(key)]
        return f" ({', '.join(keys)})" if keys else ""
    return ""


def bank_notes(quiz: Quiz) -> list[str]:
    names = ", ".join(f"`{name}`" for name in mended(quiz.bank, quiz.language))
    note = (
        f"The bank has changed {names} since this folder was made. Everyone here, old or new, "
        "gets the quiz as the key stores it. For the bank's new version, use a new folder."
    )
    return [note] * bool(names)


def quiz_change(old: Quiz, new: Quiz) -> str | None:
    def layout(quiz: Quiz) -> object:
        return [(section.pools, section.shuffle) for section in quiz.sections], quiz.spec.versions

    if layout(old) != layout(new):
        return "its problems, pools, shuffling or versions changed"
    for before, after in zip(old.problems, new.problems, strict=True):
        if change := question_change(before, after) or question_change(after, before):
            return f"in “{before.title}”, {change}"
    return None


def rule_changes(old: Quiz, new: Quiz) -> Iterator[tuple[int, str, str, object]]:
    """The problem, the part, the rule and its new value, for each rule that differs."""
    for index, (before, after) in enumerate(zip(old.problems, new.problems, strict=True)):
        for option in range(len(before.settings)):
            data = trial_data(before, option)
            pairs = zip(
                before.setup(option, data).parts, after.setup(option, data).parts, strict=True
            )
            for was, now in pairs:
                for rule in fields(Rule):
                    if (value := getattr(now.rule, rule.name)) != getattr(was.rule, rule.name):
                        yield index, was.name, rule.name, value


def unfair_precision(
    issued: Quiz, amended: Quiz, records: Iterable[Mapping[str, Any]]
) -> tuple[Problem, str] | None:
    """Where and why an answer rounded as the sheet asked would be wrong by the new rules."""
    precision = ("decimals", "significant_figures", "tolerance")
    touched = {index for index, _, rule, _ in rule_changes(issued, amended) if rule in precision}
    for record in records:
        if record["problem"] not in touched:
            continue
        problem = amended.problems[record["problem"]]
        variant = Variant.in_quiz(issued, record)
        now = problem.setup(variant.option, variant.data).parts
        for part, rule in zip(variant.setup.parts, (p.rule for p in now), strict=True):
            for value in variant.values(part) if part.takes_decimals and not rule.choices else ():
                if isinstance(value, Special) or not rule.marks:
                    continue
                if not rule.accepts(asked := part.rule.round(value), value):
                    reason = f"in `{part.name}`, the key's own {plain(asked)} would now be wrong"
                    return problem, reason
    return None


def rules_in_words(old: Quiz, new: Quiz) -> str:
    rules: dict[int, dict[str, None]] = {}
    for index, part, rule, value in rule_changes(old, new):
        words = f"`{part}` dropped" if (rule, value) == ("marks", 0) else f"`{rule}` changed"
        rules.setdefault(index, {})[words] = None
    return "; ".join(f"in “{old.problems[i].title}”, {', '.join(own)}" for i, own in rules.items())
