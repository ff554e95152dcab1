"""The ranges that we accept, with ends that can be written as decimals."""

from collections.abc import Sequence
from typing import NamedTuple

from exgen.exact import Fraction, Number, Rational, Real, Special, magnitude, places_of, round_to
from exgen.exact.real import compare
from exgen.spec import Part, Rule
from exgen.spec.rules import Band
from exgen.variants import Variant

_FURTHER_PLACES = 2


class Span(NamedTuple):
    """Both ends are included."""

    low: Rational
    high: Rational

    def meets(self, other: "Span") -> bool:
        return self.low <= other.high and other.low <= self.high


def inwards(low: Number, high: Number, places: int) -> Span | None:
    """The first and last decimals of so many places in a range, if it has any."""
    span = Span(_next_decimal(low, places, 1), _next_decimal(high, places, -1))
    return span if span.low <= span.high else None


def _next_decimal(end: Number, places: int, direction: int) -> Rational:
    if not isinstance(end, Real) and places >= 0 and not 10**places % end.denominator:
        return end
    nearest = round_to(end, places)
    return nearest + direction * Fraction(10) ** -places * (compare(end, nearest) == direction)


def _places(rule: Rule, value: Number) -> int:
    """Ends to this many places judge any answer of a sensible length as we do."""
    if not (margin := rule.margin(value)):
        return places_of(value) or 0
    asked = rule.places(value)
    is_last_place = not rule.tolerance and not rule.count
    return (asked if is_last_place else max(asked, -magnitude(margin))) + _FURTHER_PLACES


def margin_span(rule: Rule, value: Number) -> Span | None:
    """What passes for `value`."""
    margin = rule.margin(value)
    return inwards(value - margin, value + margin, _places(rule, value))


def accepted_bands(variant: Variant, part: Part) -> list[list[Band]]:
    """For each cell of a numeric part, the ranges marked correct, the key's own first. A cell
    whose key is a word has none."""
    values = variant.values(part)
    by_hand = variant.hand_results(part) if part.rests_on_rounding else [(None, None)] * len(values)
    cells: list[list[Band]] = []
    for right, results in zip(values, by_hand, strict=True):
        if isinstance(right, Special):
            cells.append([])
            continue
        own = Band(right - part.rule.margin(right), right + part.rule.margin(right))
        further = part.rule.hand_bands(right, results)
        cells.append([own, *(b for b in further if b.low < own.low or b.high > own.high)])
    return cells


def key_spans(rule: Rule, right: Number, by_hand: Sequence[Band]) -> list[Span]:
    """The key's margin and whatever hand rounding adds. The printed key is always inside."""
    printed = rule.round(right)
    spans = [span for span in [margin_span(rule, right)] if span]
    if by_hand:
        places = max(_places(rule, right), rule.places(right) + _FURTHER_PLACES)
        spans += (span for band in by_hand if (span := inwards(*band, places)))
    if not any(low <= printed <= high for low, high in spans):
        spans.append(Span(printed, printed))
    return spans
