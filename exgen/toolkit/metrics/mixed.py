"""The dissimilarity of rows with nominal, ordinal, numeric and asymmetric features, and gaps."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, TypeAlias

from exgen.document import Block, Inline, Items, Paragraph, Strong, say, series, text
from exgen.exact import NONE, Number, Special, absolute, divide, total
from exgen.method import Given, Show, Unusable, Vector, frac, given, step
from exgen.toolkit.attributes import Attribute, Value, attributes_of
from exgen.toolkit.checks import require_varied
from exgen.toolkit.tables import query_of, symbols

Coding: TypeAlias = Callable[[Sequence[str], str], Number]
NOT_AVERAGED = text("That is the sum. Divide it by the number of features that count.")
LEFT_OUT_COUNTED = text(
    "You counted a feature that is left out: a missing value, or an asymmetric 0-0 pair."
)
MEAN_CONTRIBUTION = r"\frac{\text{sum of the contributions}}{\text{number of features that count}}"


def attribute_names(data: Any, settings: object = None) -> list[Inline]:
    usual = symbols("x", len(data.rows[0]))
    names = (getattr(own, "name", own) for own in data.features or [None] * len(usual))
    return [name or symbol for name, symbol in zip(names, usual, strict=True)]


def known_values(data: Any, column: int) -> list[Any]:
    return [row[column] for row in data.rows if row[column] is not None]


def has_type(*types: str) -> Given[bool]:
    return lambda data, settings: any(feature.type in types for feature in attributes_of(data))


def _of_type(data: Any, type_: str) -> Inline:
    return series(
        [
            (name, f" ({' < '.join(feature.levels or ())})") if type_ == "ordinal" else name
            for name, feature in zip(attribute_names(data), attributes_of(data), strict=True)
            if feature.type == type_
        ]
    )


_RULES = {
    "nominal": text("Nominal: 0 if the values are equal, and otherwise 1."),
    "ordinal": text(
        "Ordinal: the difference in rank, scaled so that the lowest and highest levels are 1 apart."
    ),
    "numeric": text(
        "Numeric: the absolute difference, divided by the feature's range in the table."
    ),
    "asymmetric": text("Asymmetric: as for nominal, but left out when both values are 0."),
}


def is_left_out(feature: Attribute, x: Value, y: Value) -> bool:
    return x is None or y is None or (feature.type == "asymmetric" and x == y == 0)


def rank(levels: Sequence[str], level: str) -> int:
    return levels.index(level) + 1


def coded(
    attributes: Sequence[Attribute], point: Sequence[Any], code: Coding = rank
) -> tuple[Any, ...]:
    return tuple(
        code(f.levels or (), x) if f.type == "ordinal" and isinstance(x, str) else x
        for f, x in zip(attributes, point, strict=True)
    )


def _span(data: Any, column: int) -> Number:
    feature = attributes_of(data)[column]
    if feature.type == "ordinal":
        return len(feature.levels or ()) - 1
    known = known_values(data, column)
    return max(known) - min(known) if feature.type == "numeric" and known[1:] else 1


@step(title="Ranks and ranges")
def spans(data: Any) -> Vector:
    """What each feature's differences are divided by."""
    return tuple(_span(data, column) for column in range(len(attributes_of(data))))


@spans.explain
def _explain_spans(data: Any, spans: Vector) -> Iterator[Block]:
    for column, (name, feature) in enumerate(
        zip(attribute_names(data), attributes_of(data), strict=True)
    ):
        span, known = given(spans[column]), known_values(data, column)
        if feature.type == "ordinal":
            levels = enumerate(feature.levels or (), 1)
            ranks = [text("%(level)s is %(rank)s", level=level, rank=n) for n, level in levels]
            yield say(
                "%(feature)s is ranked: %(ranks)s. With $M = %(levels)s$ levels, a difference in "
                "rank is divided by $M - 1 = %(span)s$.",
                feature=name,
                ranks=series(ranks),
                levels=len(ranks),
                span=span,
            )
        elif feature.type == "numeric" and known[1:]:
            low = given(min(known)) if min(known) >= 0 else f"({given(min(known))})"
            working = f"{given(max(known))} - {low} = {span}"
            yield say("%(feature)s has the range $%(range)s$.", feature=name, range=working)
    if not has_type("ordinal", "numeric")(data, None):
        yield say("No feature is ordinal or numeric, so there is nothing to scale.")


def _changed(change: Callable[[Number], Number], *types: str) -> Callable[[Any, Vector], Vector]:
    return lambda data, spans: tuple(
        change(span) if feature.type in types else span
        for span, feature in zip(spans, attributes_of(data), strict=True)
    )


spans.mistake(
    "divided_by_levels",
    "You divided a difference in rank by the number of levels, M. Divide by M − 1.",
    when=has_type("ordinal"),
)(_changed(lambda span: span + 1, "ordinal"))
for _types in (("numeric",), ("ordinal",), ("ordinal", "numeric")):
    spans.mistake(
        "not_scaled",
        "You did not scale a difference. Each feature contributes from 0 to 1.",
        when=has_type(*_types),
        situational="ordinal" in _types,
    )(_changed(lambda span: 1, *_types))


def contribution(feature: Attribute, x: Any, y: Any, span: Number) -> Number | Special:
    if is_left_out(feature, x, y):
        return NONE
    return int(x != y) if feature.type == "nominal" else divide(absolute(x - y), span)


def counted_terms(values: Sequence[Number | Special]) -> list[Number]:
    return [value for value in values if not isinstance(value, Special)]


def contribution_rules(data: Any, has_new_points: bool = False) -> Iterator[Block]:
    """Unless it `has_new_points`, the table is all that is compared."""
    rules = dict(_RULES)
    if has_new_points:
        rules["numeric"] = text(
            "Numeric: the absolute difference, divided by the feature's range in the training rows."
        )
    yield say("The dissimilarity of two rows is the mean of what their features contribute:")
    named = ((_of_type(data, type_), rule) for type_, rule in rules.items())
    yield Items(tuple((Paragraph((Strong(own), ". ", rule)),) for own, rule in named if own))
    if any(None in point for point in (*data.rows, query_of(data))):
        yield say("A feature is left out of a pair in which either value is missing (?).")


@dataclass(frozen=True)
class Contributions:
    """Compares any two points of a table."""

    attributes: Sequence[Attribute]
    spans: Vector

    def _pairs(self, a: Sequence[Any], b: Sequence[Any]) -> Iterator[tuple[Any, ...]]:
        own = self.attributes
        return zip(own, coded(own, a), coded(own, b), self.spans, strict=True)

    def counted(self, a: Sequence[Any], b: Sequence[Any]) -> list[Number]:
        return counted_terms([contribution(*pair) for pair in self._pairs(a, b)])

    def __call__(self, a: Sequence[Any], b: Sequence[Any]) -> Number:
        return divide(total(terms := self.counted(a, b)), len(terms))

    def forms(self, show: Show, a: Sequence[Any], b: Sequence[Any]) -> tuple[str, ...]:
        terms = [
            show(contribution(own, x, y, span))
            if own.type in ("nominal", "asymmetric")
            else rf"\lvert {show(x)} - {show.term(y)} \rvert / {show(span)}"
            for own, x, y, span in self._pairs(a, b)
            if not is_left_out(own, x, y)
        ]
        return (frac(show.sum(terms), len(terms)),)


def validate_mixed(data: Any, others: Sequence[Sequence[Any]]) -> None:
    attributes = attributes_of(data)
    for column, own in enumerate(attributes):
        if own.type == "numeric":
            name = data.features and data.features[column]
            require_varied(known_values(data, column), name, column, "data", "rows")

    def patterns(points: Sequence[Sequence[Any]]) -> set[tuple[int | None, ...]]:
        return {tuple(None if x is None else int(x != 0) for x in point) for point in points}

    for pair in product(patterns(data.rows), patterns(others)):
        if all(map(is_left_out, attributes, *pair)):
            cause = "two points have no feature on which to compare them"
            remedy = "fill in a missing value, or remove the row"
            said = text(
                "Two points have no feature on which to compare them. Fill in a missing value."
            )
            raise Unusable(cause, remedy, ("data", "rows"), said=said)
