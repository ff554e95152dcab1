"""The ranges that we accept, with ends that can be written as decimals."""

from collections.abc import Sequence
from typing import NamedTuple

from exgen.exact import Fraction, Number, Rational, magnitude, places_of, round_to
from exgen.marking.accepted import Band
from exgen.spec import Rule

_FURTHER_PLACES = 2


class Span(NamedTuple):
    """Both ends are included."""

    low: Rational
    high: Rational

    def meets(self, other: "Span") -> bool:
        return self.low <= other.high and other.low <= self.high


def inwards(low: Number, high: Number, places: int) -> Span | None:
    """The first and last decimals of so many places in a range, if it has any."""
    unit = Fraction(10) ** -places
    first, last = round_to(low, places), round_to(high, places)
    span = Span(first + unit if first < low else first, last - unit if last > high else last)
    return span if span.low <= span.high else None


def _places(rule: Rule, value: Number) -> int:
    """Ends to this many places judge any answer of a sensible length as we do."""
    if margin := rule.margin(value):
        return max(rule.places(value), -magnitude(margin)) + _FURTHER_PLACES
    return places_of(value) or 0


def margin_span(rule: Rule, value: Number) -> Span | None:
    """What passes for `value`."""
    margin = rule.margin(value)
    return inwards(value - margin, value + margin, _places(rule, value))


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
