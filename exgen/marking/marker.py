"""Marking one question: each box against the key, then each miss by the rules, in this order."""

from collections.abc import Mapping
from contextlib import suppress
from string import ascii_uppercase
from typing import Any

from exgen.errors import Unreadable
from exgen.exact import Rational, Special, rational_total
from exgen.marking.boxes import TypedBox, wrong
from exgen.marking.diagnosis import one_mistake, two_mistakes
from exgen.marking.honest_work import follow_through, remainder, rounded_as_asked, same_again
from exgen.marking.no_work import withhold
from exgen.marking.verdicts import FEEDBACK, UNPAID, WRONG_FORM, CellMark, Marks, Verdict
from exgen.marking.working import Working
from exgen.messages import Words
from exgen.reading import Reading
from exgen.spec import Part
from exgen.variants import Variant
from exgen.variants.entries import Entry, read_answer, spread
from exgen.variants.notation import feedback_on

RULES = (rounded_as_asked, follow_through, same_again, one_mistake, remainder, two_mistakes)


def mark(variant: Variant, answers: Mapping[str, str], *, is_lenient: bool = False) -> Marks:
    """Mark the text in each box, or in each whole part, by name. What is left out is blank.
    If `is_lenient`, an explanation that could be a guess or a coincidence counts too."""
    typed = spread(variant, answers)
    marks: dict[str, CellMark] = {}
    for part in variant.setup.parts:
        boxes = variant.boxes_of[part.name]
        worth = part.share(len(boxes))
        for box, right in zip(boxes, variant.right[part.name], strict=False):
            marks[box] = _against_key(variant, part, typed.get(box), worth, right)
    if any(cell.verdict == "wrong" for cell in marks.values()):
        _apply_rules(Working(variant, is_lenient), marks)
    return Marks(marks, rational_total([c.score for c in marks.values()]), variant.setup.marks)


def _against_key(
    variant: Variant, part: Part, entry: Entry | None, worth: Rational, right: Any
) -> CellMark:
    text, failure = entry or ("", None)
    try:
        answer = read_answer(variant, part, text) if text and not failure else None
    except Unreadable as unreadable:
        failure = unreadable
    name, language = part.name, variant.language
    if failure:
        return CellMark(name, "unreadable", 0, worth, language, failure.args, typed=text)
    if answer is None:
        return CellMark(name, "blank", 0, worth, language, typed=text)
    if part.answer.is_marked_by_hand:
        return CellMark(name, "unmarked", 0, worth, language, typed=text)
    if choices := variant.choices.get(name):
        choice = choices[ascii_uppercase.index(answer)]
        verdict: Verdict = "correct" if choice.right else "mistake" if choice.mistake else "wrong"
        score = worth * (part.rule.mistake_credit if choice.mistake else int(choice.right))
        said = variant.choice_remarks(part, choice)
        return CellMark(name, verdict, score, worth, language, said, choice.mistake, text, answer)
    if (value := part.match(answer, right)) is None:
        return CellMark(name, "wrong", 0, worth, language, (), None, text, answer)
    return CellMark(name, "correct", worth, worth, language, (), None, text, value)


def _apply_rules(working: Working, marks: dict[str, CellMark]) -> None:
    variant = working.variant
    missed: list[tuple[Part, TypedBox]] = []
    for part in variant.setup.parts:
        boxes = _boxes(variant, part, marks)
        missed += ((part, box) for box in wrong(boxes) if not part.rule.choices)
        with suppress(OverflowError):  # wild numbers lead to wilder ones
            for rule in () if part.rule.choices else RULES:
                if wrong(boxes):
                    rule(working, part, boxes)
            if boxes:
                working.take_in(part, boxes)
    is_excused = any(box.rests_on or box.verdict == "mistake" for _, box in missed)
    if is_excused and not working.is_lenient:
        withhold(working)
    for part, box in missed:
        name = variant.cells[part.name][box.index].name
        marks[name] = _final(variant, part, box, marks[name])


def _boxes(variant: Variant, part: Part, marks: Mapping[str, CellMark]) -> list[TypedBox]:
    """The numbers of an option that was picked count as if the student had written them."""
    boxes = []
    for index, right in enumerate(variant.right[part.name]):
        choices = variant.choices.get(part.name)
        mark = marks[variant.boxes_of[part.name][0 if choices else index]]
        if (answer := mark.value) is not None:
            answer = choices[ascii_uppercase.index(answer)].value(index) if choices else answer
            size = right if part.are_numbers(right) else 0
            value = answer.nearest(size) if type(answer) is Reading else answer
            boxes.append(TypedBox(index, answer, right, value, mark.verdict))
    return boxes


def _final(variant: Variant, part: Part, box: TypedBox, mark: CellMark) -> CellMark:
    rule, verdict = part.rule, box.verdict
    credit = {"correct": 1, "follow_through": rule.follow_through}.get(box.verdict, 0)
    if box.verdict == "mistake" and box.is_paid:
        credit = rule.mistake_credit ** max(1, len(box.mistakes))
    usual = FEEDBACK[box.verdict]
    named = [feedback_on(mistake, variant.problem) for mistake in box.mistakes]
    said: list[Words] = named or [usual, *box.remarks]
    if not box.is_paid and rule.mistake_credit:
        said.append(UNPAID)
    elif box.verdict == "wrong" and part.are_numbers(box.value, box.right):
        if rule.form != "any" and rule.accepts(box.value, box.right):
            said = [WRONG_FORM[rule.form]]
    elif box.verdict == "wrong" and not isinstance(box.value, Special):
        said += part.answer.feedback(box.value, box.right, variant)
        if credit := part.answer.share(box.value, box.right):
            verdict, said[0] = "partial", FEEDBACK["partial"]
    return mark._replace(
        verdict=verdict,
        score=mark.max_score * credit,
        remarks=() if said == [usual] else tuple(said),
        mistake="+".join(mistake.code for mistake in box.mistakes) or None,
        value=box.value,
    )
