"""A marked question as plain values, which are quick to compare with every other sheet's."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from exgen.classroom.collecting.headings import split_heading
from exgen.classroom.findings import Marked
from exgen.errors import Unreadable
from exgen.exact import Fraction, Real
from exgen.marking import CellMark, Marks
from exgen.marking.verdicts import UNEARNED
from exgen.messages import Language
from exgen.method import Plan
from exgen.method.answers import special_in
from exgen.reading import read_number
from exgen.reading.glossary import list_in_english
from exgen.variants import Variant

Value = float | tuple[str, ...] | frozenset[str]
"""A number, or words. Only a key says that their order does not matter."""

_NUMBERS = (int, Fraction, Real)
_ITEMS = re.compile(r"[^\s,;()\[\]]+").findall
_FEWEST_UNEXPLAINED = 3
_MISTAKE = 1 / 5
"""The chance of making a given named mistake."""
_USUAL_REACH = 0.01
_HALF = 0.55
"""Of the last place, with room for rounding in the working."""
_MOST_PLACES = 6
_MOST_ITEMS = 100


class Answer(NamedTuple):
    value: Value
    reach: float
    """How far a number may be from a value that it stands for."""
    if_own: float | None
    """The chance that sound work on the student's own sheet gives it: 1 if it is right, and 0 if
    nothing explains it. None if it follows from their earlier answers, and so tells nothing new."""
    as_slip: float = 0
    """The chance that a slip lands on it. One miscount in unwritten working moves several answers
    a little, and in a large class some sheet has that very count."""

    def fits(self, value: Value | None) -> bool:
        if isinstance(self.value, float):
            return isinstance(value, float) and abs(self.value - value) <= self.reach
        return value in (self.value, frozenset(self.value))


class Trace(NamedTuple):
    """All empty for a question that is the same for everyone, or worth nothing."""

    key: dict[str, Value]
    slips: Mapping[str, Value]
    """What was written in each box that is not right."""
    answers: dict[str, Answer] | None = None
    """Only in a script that misses its own key by enough to need a look."""
    followed: tuple[str, ...] = ()
    """The slips' boxes that follow from earlier answers."""


def key_of(variant: Variant) -> dict[str, Value]:
    if variant.problem.data is not None or not variant.setup.marks:
        return {}
    key: dict[str, Value] = {}
    for part in variant.setup.parts:
        if part.name in variant.choices:
            key[part.name] = _value(variant.printed_key()[part.name])
            continue
        for cell, right in zip(variant.cells[part.name], variant.right[part.name], strict=True):
            key[cell.name] = _value(right)
            if isinstance(right, tuple) and isinstance(part.answer.essence(right), frozenset):
                key[cell.name] = frozenset(str(item).casefold() for item in right)
    return key


def traces_of(marked: Marked) -> list[Trace]:
    loose: list[dict[str, Answer]] = [{} for _ in marked.variants]
    for finding in marked.findings:
        number, name = split_heading(finding.part)
        # Handwriting that waits has been read by the machine alone, and is no evidence.
        if not (finding.line or finding.picture) and (place := (number or 1) - 1) < len(loose):
            language = marked.variants[place].language
            loose[place].update(_loosely_read(name, finding.answer, language))
    traces, unexplained = [], 0
    for variant, marks, others in zip(marked.variants, marked.unruled, loose, strict=True):
        key = key_of(variant)
        read = [pair for pair in marks.parts.items() if pair[1].value is not None] if key else []
        slips = {box: _value(cell.value) for box, cell in read if cell.verdict != "correct"}
        if 2 * (len(slips) + len(others)) >= len(read) + len(others):
            unexplained += sum(marks.parts[box].verdict == "wrong" for box in slips) + len(others)
        followed = tuple(box for box in slips if _follows(marks.parts[box]))
        traces.append(Trace(key, slips, followed=followed))
    if unexplained < _FEWEST_UNEXPLAINED:
        return traces
    return [
        trace._replace(
            answers=others | (dict(_answers(variant, marks, trace)) if trace.key else {})
        )
        for trace, variant, marks, others in zip(
            traces, marked.variants, marked.unruled, loose, strict=True
        )
    ]


def _value(value: Any) -> float | tuple[str, ...]:
    if isinstance(value, _NUMBERS):
        try:
            return float(value)
        except OverflowError:
            return ()
    if isinstance(value, tuple):
        return tuple([str(item).casefold() for item in value])
    return (str(value).casefold(),)


def _answers(variant: Variant, marks: Marks, trace: Trace) -> Iterator[tuple[str, Answer]]:
    read = {box: cell for box, cell in marks.parts.items() if cell.value is not None}
    values = {box: _value(cell.value) for box, cell in read.items()}
    rounding = _rounding(list(values.values()))
    parts = {part.name: part for part in variant.setup.parts}
    answered = frozenset(cell.part for cell in read.values())
    named: set[str | None] = set()
    for box, cell in read.items():
        part, value, reach = parts[cell.part], values[box], 0.0
        if isinstance(value, float) and part.answer.is_number:
            reach = max(_HALF * 0.1 ** part.rule.places(cell.value), rounding)
        follows = _follows(cell)
        if cell.verdict == "wrong" and not follows:
            yield box, Answer(value, reach, 0, slip_chance(value, trace.key.get(box), reach))
        elif follows or not _uses_data(variant.setup.plan, part.name, answered):
            yield box, Answer(value, reach, None)
        elif cell.verdict == "correct" or cell.mistake in named:
            yield box, Answer(value, reach, 1)
        else:
            named.add(cell.mistake)
            yield box, Answer(value, reach, _MISTAKE)


def _follows(cell: CellMark) -> bool:
    return cell.verdict == "follow_through" or UNEARNED in cell.said


def slip_chance(value: Value, own: Value | None, reach: float) -> float:
    """As if the slip could have fallen anywhere within twice its size of the right value."""
    if not (isinstance(value, float) and isinstance(own, float) and reach):
        return 0
    return reach / max(2 * abs(value - own), reach)


def _rounding(values: Sequence[Value]) -> float:
    """How far these numbers may have moved, going by the most places that any of them has."""
    numbers = [value for value in values if isinstance(value, float)]
    enough = (p for p in range(1, _MOST_PLACES) if all(round(n, p) == n for n in numbers))
    return _HALF * 0.1 ** next(enough, _MOST_PLACES)


def _uses_data(plan: Plan, name: str, answered: frozenset[str]) -> bool:
    """If not, the step fits whichever sheet the answers before it fit, and adds nothing."""
    return any(
        need == "data" or (need in plan.steps and _uses_data(plan, need, answered))
        for need in plan.steps[name].recipe.needs
        if need not in answered
    )


def _loosely_read(name: str, text: str, language: Language) -> Iterator[tuple[str, Answer]]:
    """Text that fits no box on this sheet, as each thing that it could be on another."""
    numbers = list_in_english(text, language, (), is_number=True).english
    with suppress(Unreadable):
        yield name, Answer(_value(read_number(numbers).values[0]), _USUAL_REACH, 0)
        return
    words = _ITEMS(str(special_in(text, language) or text).casefold())
    yield name, Answer(tuple(words[:_MOST_ITEMS]), 0, 0)
    with suppress(Unreadable):
        for place, item in enumerate(_ITEMS(numbers)[:_MOST_ITEMS], 1):
            value = _value(read_number(item).values[0])
            yield f"{name}.{place}", Answer(value, _USUAL_REACH, 0)
