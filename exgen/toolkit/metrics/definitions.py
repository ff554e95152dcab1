"""Every metric: its value, its formula, and its working with the numbers put in."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import lcm
from operator import mul, sub
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from exgen.document import Math, Message, text
from exgen.exact import (
    Fraction,
    Number,
    absolute,
    divide,
    plain,
    power,
    ratio_sqrt,
    sqrt,
    total,
)
from exgen.method import Exact, Matrix, OnlyWith, Show, Unusable, frac, given
from exgen.toolkit.checks import from_to
from exgen.toolkit.linear import difference, dot
from exgen.toolkit.metrics.mixed import MEAN_CONTRIBUTION, Contributions
from exgen.toolkit.scaling import ScalingSettings

Coordinates = Sequence[Any]
_Between = Callable[[Coordinates, Coordinates], Number]
MINKOWSKI_FAMILY = ("euclidean", "manhattan", "chebyshev", "minkowski")
BINARY = ("jaccard", "smc", "russell_rao", "dice")
NORMS_ADDED = (
    "norms_added",
    text("You added the two lengths. Divide the dot product by their product."),
)


NumericMetric = Literal[
    "euclidean", "squared_euclidean", "manhattan", "chebyshev", "minkowski", "hamming",
    "mahalanobis", "cosine", "jaccard", "tanimoto", "smc", "russell_rao", "dice",
]  # fmt: skip


class MetricSettings(ScalingSettings):
    metric: NumericMetric = Field(
        "euclidean", description="From cosine on: 1 minus the similarity."
    )
    p: Annotated[Exact, from_to(1, 10), OnlyWith(metric="minkowski")] = Field(
        3, description="The exponent of the Minkowski distance, from 1 to 10."
    )
    hamming: Annotated[Literal["count", "fraction"], OnlyWith(metric="hamming")] = Field(
        "count", description="The positions that differ, or their share of all positions."
    )
    mahalanobis: Annotated[Literal["rooted", "squared"], OnlyWith(metric="mahalanobis")] = Field(
        "rooted", description="Whether the Mahalanobis distance takes the square root."
    )

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if "p" in self.model_fields_set and "metric" not in self.model_fields_set:
            raise Unusable("`p` needs the Minkowski metric", "add `metric: minkowski`", ("p",))
        if self.metric in BINARY and self.scaling != "none":
            said = text("This metric compares bits, which are not scaled. Choose no scaling.")
            raise Unusable(
                f"{self.metric} compares bits", "remove `scaling`", ("scaling",), said=said
            )
        return self

    @property
    def wants_bits(self) -> bool:
        return self.metric in BINARY or self.metric == "hamming"

    @property
    def counts(self) -> bool:
        return self.metric == "hamming" and self.hamming == "count"


class RowMetricSettings(MetricSettings):
    """For a method that only ever compares rows as they are given, and so can take words."""

    metric: Literal[NumericMetric, "mixed"] = Field(  # type: ignore[assignment]
        "euclidean",
        description="Hamming also takes words, and mixed takes words and missing values. "
        "From cosine to dice: 1 minus the similarity.",
    )

    @model_validator(mode="after")
    def _is_scaled_once(self) -> Self:
        if self.metric == "mixed" and self.scaling != "none":
            cause = "the mixed metric scales each feature itself"
            said = text("This metric scales each feature itself. Choose no scaling.")
            raise Unusable(cause, "remove `scaling`", ("scaling",), said=said)
        return self

    @property
    def takes_words(self) -> bool:
        return self.metric in ("hamming", "mixed") and self.scaling == "none"

    @property
    def takes_gaps(self) -> bool:
        return self.metric == "mixed"


@dataclass(frozen=True, slots=True)
class Measure:
    """The metric in force: `measure.between(a, b)` is a distance."""

    between: _Between
    settings: MetricSettings
    inverse_covariance: Matrix = ()

    def working(self, show: Show, a: Coordinates, b: Coordinates, value: Number) -> str:
        """TeX from the numbers put in to the result."""
        return show.chain(*METRICS[self.settings.metric].forms(show, a, b, self), value=value)

    def workings(
        self, show: Show, points: Iterable[Coordinates], to: Coordinates, values: Iterable[Number]
    ) -> list[Math]:
        """A table's cell for each point."""
        return [Math(self.working(show, a, to, d)) for a, d in zip(points, values, strict=True)]


def squared(a: Coordinates, b: Coordinates) -> Number:
    top, bottom = _squared_ratio(a, b)
    return top if bottom == 1 else divide(top, bottom)


def euclidean(a: Coordinates, b: Coordinates) -> Number:
    top, bottom = _squared_ratio(a, b)
    return ratio_sqrt(top, bottom) if isinstance(top, int) else sqrt(top)


def _squared_ratio(a: Coordinates, b: Coordinates) -> tuple[Number, int]:
    """The squared distance, as a number over a square."""
    for x in (*a, *b):
        if type(x) is Fraction:
            try:
                return _in_whole_units(a, b)
            except AttributeError:  # an irrational has no ratio
                break
    gap = list(map(sub, a, b))
    return sum(map(mul, gap, gap)), 1


def _in_whole_units(a: Coordinates, b: Coordinates) -> tuple[int, int]:
    """Four times as fast as reducing a fraction at every step."""
    top, unit = 0, 1
    for x, y in zip(a, b, strict=False):
        (p, q), (r, s) = x.as_integer_ratio(), y.as_integer_ratio()
        if unit % q or unit % s:
            finer = lcm(unit, q, s)
            top, unit = top * (finer // unit) ** 2, finer
        gap = p * (unit // q) - r * (unit // s)
        top += gap * gap
    return top, unit * unit


def gaps(a: Coordinates, b: Coordinates) -> list[Number]:
    return list(map(absolute, map(sub, a, b)))


def manhattan(a: Coordinates, b: Coordinates) -> Number:
    return total(gaps(a, b))


def chebyshev(a: Coordinates, b: Coordinates) -> Number:
    return max(gaps(a, b))


def power_sum(values: Sequence[Number], p: Number) -> Number:
    return total([power(value, p) for value in values])


def mismatches(a: Coordinates, b: Coordinates) -> int:
    return sum([x != y for x, y in zip(a, b, strict=True)])


def quadratic_form(a: Coordinates, matrix: Matrix) -> Number:
    return dot(a, [dot(row, a) for row in matrix])


class BitCounts(NamedTuple):
    both: int
    only_a: int
    only_b: int
    neither: int

    @classmethod
    def of(cls, a: Coordinates, b: Coordinates) -> Self:
        pairs = list(zip(a, b, strict=True))
        return cls(*map(pairs.count, ((1, 1), (1, 0), (0, 1), (0, 0))))


class BitIndex(NamedTuple):
    """A similarity that is a ratio of weighted sums of the four counts."""

    top: tuple[int, int, int, int]
    bottom: tuple[int, int, int, int]

    def of(self, counts: Sequence[Number]) -> Number:
        return divide(dot(self.top, counts), dot(self.bottom, counts))

    def tex(self, counts: Sequence[object] = ("f_{11}", "f_{10}", "f_{01}", "f_{00}")) -> str:
        def side(weights: Sequence[int]) -> str:
            pairs = zip(weights, counts, strict=True)
            return " + ".join(rf"{w} \times {n}" if w > 1 else str(n) for w, n in pairs if w)

        return frac(side(self.top), side(self.bottom))


BIT_INDEXES = {
    "smc": BitIndex((1, 0, 0, 1), (1, 1, 1, 1)),
    "russell_rao": BitIndex((1, 0, 0, 0), (1, 1, 1, 1)),
    "jaccard": BitIndex((1, 0, 0, 0), (1, 1, 1, 0)),
    "dice": BitIndex((2, 0, 0, 0), (2, 1, 1, 0)),
}


def measure_for(settings: MetricSettings, inverse_covariance: Matrix = ()) -> Measure:
    between = METRICS[settings.metric].function(settings, inverse_covariance)
    return Measure(between, settings, inverse_covariance)


def _differences(show: Show, a: Coordinates, b: Coordinates, pattern: str) -> list[str]:
    return [pattern % f"{show(x)} - {show.term(y)}" for x, y in zip(a, b, strict=True)]


def _squared_forms(show: Show, a: Coordinates, b: Coordinates, _: Measure) -> tuple[str, ...]:
    squares = (show(gap * gap) for gap in difference(a, b))
    return show.sum(_differences(show, a, b, "(%s)^2")), show.sum(squares)


def _mixed_forms(show: Show, a: Coordinates, b: Coordinates, m: Measure) -> tuple[str, ...]:
    assert isinstance(m.between, Contributions)
    return m.between.forms(show, a, b)


def _euclidean_forms(show: Show, a: Coordinates, b: Coordinates, _: Measure) -> tuple[str, ...]:
    terms = show.sum(_differences(show, a, b, "(%s)^2"))
    return rf"\sqrt{{{terms}}}", rf"\sqrt{{{show(squared(a, b))}}}"


_ABSOLUTE = r"\lvert %s \rvert"


def _manhattan_forms(show: Show, a: Coordinates, b: Coordinates, _: Measure) -> tuple[str, ...]:
    return show.sum(_differences(show, a, b, _ABSOLUTE)), show.sum(map(show, gaps(a, b)))


def _chebyshev_forms(show: Show, a: Coordinates, b: Coordinates, _: Measure) -> tuple[str, ...]:
    terms = ", ".join(_differences(show, a, b, _ABSOLUTE))
    return rf"\max({terms})", rf"\max{show.vector(gaps(a, b))}"


def _minkowski_forms(show: Show, a: Coordinates, b: Coordinates, m: Measure) -> tuple[str, ...]:
    p = plain(m.settings.p)
    terms = show.sum(_differences(show, a, b, f"{_ABSOLUTE}^{{{p}}}"))
    root = f"^{{1/{p}}}" if "/" not in p else f"^{{{plain(divide(1, m.settings.p))}}}"
    return f"({terms}){root}", show(power_sum(gaps(a, b), m.settings.p)) + root


def _hamming_forms(show: Show, a: Coordinates, b: Coordinates, m: Measure) -> tuple[str, ...]:
    terms = show.sum(str(int(x != y)) for x, y in zip(a, b, strict=True))
    return (terms if m.settings.counts else rf"\frac{{{terms}}}{{{len(a)}}}",)


def _mahalanobis_forms(show: Show, a: Coordinates, b: Coordinates, m: Measure) -> tuple[str, ...]:
    gap = difference(a, b)
    product = [dot(row, gap) for row in m.inverse_covariance]
    forms = (
        rf"{show.vector(gap)}\, S^{{-1}} {show.vector(gap)}^{{T}}",
        rf"{show.vector(gap)} \cdot {show.vector(product)}",
        show(dot(gap, product)),
    )
    return forms if m.settings.mahalanobis == "squared" else tuple(rf"\sqrt{{{f}}}" for f in forms)


def _cosine_forms(show: Show, a: Coordinates, b: Coordinates, _: Measure) -> tuple[str, ...]:
    norms = rf"\sqrt{{{show(dot(a, a))}}} \times \sqrt{{{show(dot(b, b))}}}"
    return (rf"1 - \frac{{{show(dot(a, b))}}}{{{norms}}}",)


def _tanimoto_forms(show: Show, a: Coordinates, b: Coordinates, _: Measure) -> tuple[str, ...]:
    bottom = f"{show(dot(a, a))} + {show(dot(b, b))} - {show.term(dot(a, b))}"
    return (rf"1 - \frac{{{show(dot(a, b))}}}{{{bottom}}}",)


_Forms = Callable[[Show, Coordinates, Coordinates, Measure], tuple[str, ...]]


class Metric(NamedTuple):
    title: Callable[[MetricSettings], Message]
    """A noun phrase, with `$maths$`, that states the convention in force."""
    formula: Callable[[MetricSettings], str]
    function: Callable[[MetricSettings, Matrix], _Between]
    forms: _Forms


def _fixed(title: Message, formula: str, between: _Between, forms: _Forms) -> Metric:
    """One that no other setting changes."""
    return Metric(lambda s: title, lambda s: formula, lambda s, _: between, forms)


def _bit_metric(name: str, title: Message) -> Metric:
    index = BIT_INDEXES[name]
    return _fixed(
        title,
        f"1 - {index.tex()}",
        lambda a, b: 1 - index.of(BitCounts.of(a, b)),
        lambda show, a, b, _: (f"1 - {index.tex(BitCounts.of(a, b))}",),
    )


def mahalanobis(settings: MetricSettings, matrix: Matrix) -> _Between:
    exponent = Fraction(1, 2 if settings.mahalanobis == "rooted" else 1)
    return lambda a, b: power(quadratic_form(difference(a, b), matrix), exponent)


_QUADRATIC = "(a - b)^{T} S^{-1} (a - b)"
METRICS = {
    "euclidean": _fixed(
        text("the Euclidean distance"), r"\sqrt{\sum_j (a_j - b_j)^2}", euclidean, _euclidean_forms
    ),
    "squared_euclidean": _fixed(
        text("the squared Euclidean distance"), r"\sum_j (a_j - b_j)^2", squared, _squared_forms
    ),
    "mixed": _fixed(
        text("the dissimilarity above as the distance"),
        MEAN_CONTRIBUTION,
        Contributions((), ()),  # the step `measure` gives it the table's features
        _mixed_forms,
    ),
    "manhattan": _fixed(
        text("the Manhattan distance"),
        r"\sum_j \lvert a_j - b_j \rvert",
        manhattan,
        _manhattan_forms,
    ),
    "chebyshev": _fixed(
        text("the Chebyshev distance"),
        r"\max_j \lvert a_j - b_j \rvert",
        chebyshev,
        _chebyshev_forms,
    ),
    "minkowski": Metric(
        lambda s: text("the Minkowski distance with %(p)s", p=Math(f"p = {given(s.p)}")),
        lambda s: r"\left(\sum_j \lvert a_j - b_j \rvert^{p}\right)^{1/p}",
        lambda s, _: lambda a, b: power(power_sum(gaps(a, b), s.p), divide(1, s.p)),
        _minkowski_forms,
    ),
    "hamming": Metric(
        lambda s: (
            text("the Hamming distance, as a count")
            if s.counts
            else text("the Hamming distance, as a fraction of the positions")
        ),
        lambda s: ("" if s.counts else r"\frac{1}{m} ") + r"\sum_{j=1}^{m} [a_j \neq b_j]",
        lambda s, _: mismatches if s.counts else lambda a, b: divide(mismatches(a, b), len(a)),
        _hamming_forms,
    ),
    "mahalanobis": Metric(
        lambda s: (
            text("the squared Mahalanobis distance")
            if s.mahalanobis == "squared"
            else text("the Mahalanobis distance (not its square)")
        ),
        lambda s: _QUADRATIC if s.mahalanobis == "squared" else rf"\sqrt{{{_QUADRATIC}}}",
        mahalanobis,
        _mahalanobis_forms,
    ),
    "cosine": _fixed(
        text("the cosine distance, 1 minus the cosine similarity"),
        r"1 - \frac{a \cdot b}{\lVert a \rVert \, \lVert b \rVert}",
        lambda a, b: 1 - divide(dot(a, b), sqrt(dot(a, a) * dot(b, b))),
        _cosine_forms,
    ),
    "tanimoto": _fixed(
        text("the Tanimoto distance, 1 minus the Tanimoto similarity"),
        r"1 - \frac{a \cdot b}{\lVert a \rVert^2 + \lVert b \rVert^2 - a \cdot b}",
        lambda a, b: 1 - divide(dot(a, b), dot(a, a) + dot(b, b) - dot(a, b)),
        _tanimoto_forms,
    ),
    "smc": _bit_metric(
        "smc", text("the distance $1 - s$, where $s$ is the simple matching similarity")
    ),
    "russell_rao": _bit_metric(
        "russell_rao", text("the distance $1 - s$, where $s$ is the Russell-Rao similarity")
    ),
    "jaccard": _bit_metric(
        "jaccard", text("the distance $1 - s$, where $s$ is the Jaccard similarity")
    ),
    "dice": _bit_metric("dice", text("the distance $1 - s$, where $s$ is the Dice similarity")),
}
