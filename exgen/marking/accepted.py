"""Which answers count as correct: the key within tolerance, and whatever hand rounding gives."""

from typing import Any, NamedTuple

from exgen.exact import Number, Special
from exgen.method import Numeric, cell_at
from exgen.spec import Part
from exgen.variants import Variant


class Band(NamedTuple):
    """Both ends are included."""

    low: Number
    high: Number


def hand_results(variant: Variant, part: Part) -> list[tuple[Any, Any]]:
    """For each cell, the result of keeping the working decimals throughout, and that of going on
    from the printed answers to earlier parts."""
    working, printed = (variant.by_hand(way).unrounded(part.name) for way in (False, True))
    return [(cell_at(working, c.path), cell_at(printed, c.path)) for c in variant.cells[part.name]]


def hand_bands(part: Part, right: Number, results: tuple[Any, Any]) -> list[Band]:
    """Between the key and the fully rounded working lie those who rounded only some steps."""
    bands = []
    for result, ends in zip(results, ([right], []), strict=True):
        if result is not None and not isinstance(result, Special):
            reached = [*ends, result, part.rule.round(result)]
            bands.append(Band(min(reached), max(reached)))
    return bands


def accepted_bands(variant: Variant, part: Part) -> list[list[Band]]:
    """For each cell of a numeric part, the ranges marked correct, the key's own first.

    An LMS export uses these to agree with our marking. A cell whose key is a word has none.
    """
    assert isinstance(part.answer, Numeric)
    values = variant.values(part)
    by_hand = (
        hand_results(variant, part) if part.rests_on_rounding else [(None, None)] * len(values)
    )
    cells: list[list[Band]] = []
    for right, results in zip(values, by_hand, strict=True):
        if isinstance(right, Special):
            cells.append([])
            continue
        own = Band(right - part.rule.margin(right), right + part.rule.margin(right))
        further = hand_bands(part, right, results)
        cells.append([own, *(b for b in further if b.low < own.low or b.high > own.high)])
    return cells
