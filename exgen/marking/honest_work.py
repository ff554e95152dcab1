"""Answers that miss the key, yet are right: by rounding, or by following from a slip."""

from itertools import chain
from typing import Any

from exgen.exact import UNDEFINED, Fraction, total
from exgen.marking.boxes import FAULTS, TypedBox, wrong
from exgen.marking.working import Working
from exgen.method import Recipe
from exgen.reading import Reading
from exgen.spec import Part
from exgen.spec.rules import Band

_WORKING = Fraction(6, 5)  # rounding inside the step can tip its result over a half


def rounded_as_asked(working: Working, part: Part, boxes: list[TypedBox]) -> None:
    """Work at the sheet's precision is correct."""
    if not part.rests_on_rounding or part.rule.form == "exact":
        return
    by_hand = working.variant.hand_results(part)
    for box in wrong(boxes):
        if type(box.answer) is not Reading:
            # Only the stated precision counts here: coarser rounding can make a tie.
            if box.answer is not UNDEFINED and part.answer.same(box.answer, by_hand[box.index][0]):
                box.verdict, box.meant = "correct", box.answer
            continue
        for value in part.readings(box.answer) if part.are_numbers(box.right) else ():
            if any(a <= value <= b for a, b in part.rule.hand_bands(box.right, by_hand[box.index])):
                box.verdict, box.value, box.meant = "correct", value, box.right


def follow_through(working: Working, part: Part, boxes: list[TypedBox]) -> None:
    """An answer follows if the method, by any route, gives it from the student's own numbers."""
    for route in (None, *part.step.routes):
        sources = working.trace(part, route)[0]
        is_within = route is not None and part.name in route.needs
        if is_within:
            working.take_in(part, boxes)
            sources = (*sources, part.name)
        if sources or working.mistakes:
            _follow(working, part, boxes, route, sources)
        if not wrong(boxes):
            return


def _follow(
    working: Working,
    part: Part,
    boxes: list[TypedBox],
    route: Recipe | None,
    sources: tuple[str, ...],
) -> None:
    faulty = [box for box in boxes if box.verdict != "correct"]
    strayed = working.has_strayed(part, route) or (part.name in sources and len(faulty) > 1)
    for results in chain(working.results(part, route), working.ranges(part, route)):
        for box in wrong(boxes):
            own = results[box.index]
            if own is UNDEFINED or (value := _reached(part, box, own, strayed)) is None:
                continue
            box.value, box.rests_on = value, sources
            if strayed or type(box.answer) is not Reading:
                box.verdict, box.meant = "follow_through", value if type(own) is Band else own
            else:
                box.verdict, box.meant = "correct", box.right
        if not wrong(boxes):
            return


def _reached(part: Part, box: TypedBox, own: Any, strayed: bool) -> Any:
    """After right answers this is only rounding, so there is no second tolerance."""
    if type(box.answer) is not Reading or part.rule.form == "exact" or not part.are_numbers(own):
        return part.match(box.answer, own)
    low, high = own if type(own) is Band else (own, own)
    for value in part.readings(box.answer):
        nearest = min(max(value, low), high)
        slack = part.rule.margin(nearest) if strayed else part.rule.half_unit(value) * _WORKING
        if abs(value - nearest) <= slack:
            return value
    return None


def same_again(working: Working, part: Part, boxes: list[TypedBox]) -> None:
    """A cell that is the same for several settings or queries need only be worked once."""
    if not (part.step.fork and part.answer.is_number and boxes[1:]):
        return
    parts = working.variant.setup.parts
    for other in parts[: parts.index(part)]:
        if other.step.origin == part.step.origin:
            earlier = {box.index: box for box in working.boxes.get(other.name, ())}
            for box in wrong(boxes):
                first = earlier.get(box.index)
                if first and (first.right, first.value) == (box.right, box.value):
                    box.verdict, box.meant = "follow_through", first.meant
                    box.rests_on = (other.name,)


def remainder(working: Working, part: Part, boxes: list[TypedBox]) -> None:
    """Of two faulty boxes that keep their part's total, one follows from the other."""
    variant, values = working.variant, [box.value for box in boxes]
    faulty = [box for box in boxes if box.verdict in FAULTS]
    is_whole = len(boxes) == len(variant.cells[part.name]) and part.are_numbers(*values)
    if part.step.total and is_whole and len(faulty) == 2:
        last = wrong(faulty)[-1]
        left = part.step.total(variant.data, variant.settings) - total(values) + last.value
        if left >= 0 and part.match(last.answer, left) is not None:
            last.verdict, last.meant, last.rests_on = "follow_through", left, (part.name,)
            last.is_remainder = True
