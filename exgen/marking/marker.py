"""Marking one question, part by part in the order of the method."""

from collections.abc import Mapping
from string import ascii_uppercase
from typing import Any

from exgen.errors import Unreadable
from exgen.exact import Fraction, Rational, Special, rational_total
from exgen.marking.entries import Entry, read_answer, spread
from exgen.marking.line import Line
from exgen.marking.matching import match
from exgen.marking.second_look import SecondLook
from exgen.marking.verdicts import FEEDBACK, CellMark, Marks, Verdict
from exgen.reading import Reading
from exgen.spec import Part
from exgen.variants import Variant

_CORRECT, _WRONG = FEEDBACK["correct"], FEEDBACK["wrong"]


def mark(variant: Variant, answers: Mapping[str, str]) -> Marks:
    """Mark the text in each box, or in each whole part, by name. What is left out is blank."""
    typed = spread(variant, answers)
    line = Line(variant)
    boxes: list[CellMark] = []
    for part in variant.setup.parts:
        if part.name in variant.choices:
            boxes.append(box := _mark_choice(variant, part, typed.get(part.name)))
            line.record(part, _chosen_cells(variant, part, box))
        else:
            boxes += (cells := _mark_cells(variant, part, typed, line))
            line.record(part, cells)
    score = rational_total([box.score for box in boxes])
    return Marks(dict(zip(variant.boxes, boxes, strict=True)), score, variant.setup.marks)


def _read(variant: Variant, part: Part, entry: Entry | None, worth: Rational) -> Any:
    """The value, or the `CellMark` of a box that has none."""
    text, failure = entry or ("", None)
    try:
        if text and not failure and (value := read_answer(variant, part, text)) is not None:
            return value
    except Unreadable as unreadable:
        failure = unreadable
    if failure:
        return CellMark(part.name, "unreadable", 0, worth, str(failure), typed=text)
    return CellMark(part.name, "blank", 0, worth, FEEDBACK["blank"], typed=text)


def _mark_cells(
    variant: Variant, part: Part, typed: Mapping[str, Entry], line: Line
) -> list[CellMark]:
    name, cells = part.name, variant.cells[part.name]
    worth = part.share(len(cells))
    marks: list[CellMark] = []
    pending = {}
    for cell, right in zip(cells, variant.right[name], strict=True):
        answer = _read(variant, part, typed.get(cell.name), worth)
        if type(answer) is CellMark:
            marks.append(answer)
            continue
        text = typed[cell.name][0]
        if (value := match(part, answer, right)) is not None:
            marks.append(
                CellMark(name, "correct", worth, worth, _CORRECT, None, text, value, right)
            )
            continue
        pending[len(marks)] = answer
        value = answer.values[0] if type(answer) is Reading else answer
        marks.append(CellMark(name, "wrong", 0, worth, _WRONG, None, text, value))
    if pending:
        SecondLook(part, line, marks, pending).revise()
    return marks


def _mark_choice(variant: Variant, part: Part, entry: Entry | None) -> CellMark:
    worth = part.rule.marks
    letter = _read(variant, part, entry, worth)
    if isinstance(letter, CellMark):
        return letter
    assert entry
    choice = variant.choices[part.name][ascii_uppercase.index(letter)]
    verdict: Verdict = "correct" if choice.right else "mistake" if choice.mistake else "wrong"
    score = worth * (part.rule.mistake_credit if choice.mistake else int(choice.right))
    feedback = choice.feedback or FEEDBACK[verdict]
    return CellMark(part.name, verdict, score, worth, feedback, choice.mistake, entry[0], letter)


def _chosen_cells(variant: Variant, part: Part, box: CellMark) -> list[CellMark]:
    """The numbers of the option picked, as if the student had written them."""
    if box.value is None:
        return []
    choice = variant.choices[part.name][ascii_uppercase.index(box.value)]
    cells = []
    for text, right in zip(choice.cells, variant.right[part.name], strict=True):
        value = Special(text) if text.isalpha() else Fraction(text)
        meant = right if choice.right else value if choice.mistake else None
        cells.append(box._replace(value=value, meant=meant))
    return cells
