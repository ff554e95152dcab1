"""The ranges that we accept, with ends that can be written as decimals."""

from typing import Any, NamedTuple

from exgen.exact import Fraction, Number, Rational, Real, magnitude, places_of, round_to
from exgen.exact.real import compare
from exgen.spec import Rule

_FURTHER_PLACES = 2


class Span(NamedTuple):
    """Both ends are included."""

    low: Rational
    high: Rational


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


def key_spans(rule: Rule, right: Number, by_hand: tuple[Any, Any] | None) -> list[Span]:
    """The key's margin and whatever a cell's `Variant.hand_results` add. The printed key is always
    inside."""
    printed, margin = rule.round(right), rule.margin(right)
    spans = [margin_span(rule, right)]
    for band in rule.hand_bands(right, by_hand) if by_hand else ():
        if band.low < right - margin or band.high > right + margin:
            places = max(_places(rule, right), rule.places(right) + _FURTHER_PLACES)
            spans.append(inwards(*band, places))
    found = [span for span in spans if span]
    is_inside = any(low <= printed <= high for low, high in found)
    return found if is_inside else [*found, Span(printed, printed)]
