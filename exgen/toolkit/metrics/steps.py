"""The steps that set up a metric, with the mistakes that students make in applying one.

The last of them, `measure`, has a `Measure` as its value. A kind that takes its distances from
it gets every metric, scaling and their mistakes.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from exgen.document import Block, Inline, Math, Words, say, text
from exgen.document.inline import joined
from exgen.exact import Number, absolute, divide, power, sqrt, total
from exgen.method import (
    NON_NEGATIVE,
    PROPORTION,
    Given,
    Matrix,
    Mistake,
    Numeric,
    Recipe,
    Step,
    Unusable,
    Vector,
    given,
    step,
)
from exgen.toolkit.attributes import MixedTable, attributes_of
from exgen.toolkit.linear import columns, difference, dot, mean
from exgen.toolkit.metrics import definitions as metrics
from exgen.toolkit.metrics.covariance import COVARIANCE_STEPS, given_covariance, validate_covariance
from exgen.toolkit.metrics.definitions import (
    BINARY,
    BIT_INDEXES,
    METRICS,
    NORMS_ADDED,
    Measure,
    MetricSettings,
    measure_for,
)
from exgen.toolkit.metrics.mixed import (
    LEFT_OUT_COUNTED,
    NOT_AVERAGED,
    Contributions,
    contribution_rules,
    spans,
    validate_mixed,
)
from exgen.toolkit.scaling import SCALING_STEPS, scale, scaling_convention, validate_scaling
from exgen.toolkit.tables import HasFeatures, HasRows, query_of, rows_of


def distance_type(data: HasFeatures, settings: MetricSettings) -> Numeric:
    if settings.counts:
        return Numeric(0, len(getattr(data, "a", None) or rows_of(data)[0]), count=True)
    if settings.wants_bits:
        return PROPORTION
    return Numeric(0, 2) if settings.metric in ("cosine", "tanimoto") else NON_NEGATIVE


def distance_formula(data: object, settings: MetricSettings) -> str:
    return "d(a, b) = " + METRICS[settings.metric].formula(settings)


def metric_name(settings: MetricSettings) -> Inline:
    """Such as "the Euclidean distance"."""
    return METRICS[settings.metric].title(settings)


def metric_rule(settings: MetricSettings) -> Inline:
    name = metric_name(settings)
    return replace(text("Use %(metric)s.", metric=name), uses=(name,))


def with_metric(task: Inline, *after: Inline) -> Given[Inline]:
    """A step's prompt that goes on to name the metric."""
    return lambda data, settings: joined((task, metric_rule(settings), *after), " ")


def k_rule(k: int, metric: Inline = ()) -> Inline:
    named = Math(f"k = {k}")
    if not metric:
        return replace(text("Use %(metric)s.", metric=named), uses=(named,))
    rule = text("Use $k = %(k)s$ and %(metric)s.", k=k, metric=metric)
    return replace(rule, uses=(metric, named))


def metric_conventions(data: Any, settings: MetricSettings) -> Iterator[Block]:
    """What a question must say about scaling and the covariance, besides the metric's name."""
    yield from scaling_convention(settings)
    if settings.takes_gaps:
        yield from contribution_rules(data, has_new_points=True)
    if matrix := given_covariance(data):
        body = r" \\ ".join(" & ".join(map(given, row)) for row in matrix)
        yield say(
            "The covariance matrix is $S = %(matrix)s$.",
            matrix=rf"\begin{{pmatrix}} {body} \end{{pmatrix}}",
        )
    elif settings.metric == "mahalanobis":
        yield say(
            "Estimate the covariance matrix $S$ from the training rows, with divisor $%(n)s$.",
            n=settings.divisor_tex,
        )


def _require_usable_cells(data: HasFeatures, settings: MetricSettings) -> None:
    taken = {str: settings.takes_words, type(None): settings.takes_gaps}
    unusable = {sort for sort, is_taken in taken.items() if not is_taken}
    for index, point in enumerate((*rows_of(data), query_of(data))):
        if unusable.isdisjoint(map(type, point)):
            continue
        cell: Any = next(cell for cell in point if type(cell) in unusable)
        at = ("data", "rows", index) if index < len(rows_of(data)) else ("data", "query")
        said = text("This metric takes numbers only, and none may be missing.")
        if cell is None:
            raise Unusable(
                "a value is missing", "fill it in, or set `metric: mixed`", at, said=said
            )
        remedy = "for words, set `metric: hamming` or `metric: mixed`, without `scaling`"
        raise Unusable(f"`{cell[:40]}` is not a number", remedy, at, said=said)


def validate_metric(data: Any, settings: MetricSettings, *others: Sequence[Number]) -> None:
    """Check the training rows and the `others`, such as the query, against the settings."""
    if given_covariance(data) and (settings.metric, settings.scaling) != ("mahalanobis", "none"):
        cause = "`covariance` does not fit the settings"
        remedy = "use it with `metric: mahalanobis` and no scaling, or remove it"
        said = text("A covariance matrix goes with the Mahalanobis distance and no scaling.")
        raise Unusable(cause, remedy, ("data", "covariance"), said=said)
    if isinstance(data, MixedTable):
        _require_usable_cells(data, settings)
    if settings.takes_gaps:
        validate_mixed(data, others)
    validate_scaling(data, settings)
    metric = settings.metric
    if metric == "mahalanobis":
        validate_covariance(data)
    if metric not in (*BINARY, "cosine", "tanimoto"):
        return
    points = [*rows_of(data), *others]
    if metric in BINARY and any(x not in (0, 1) for point in points for x in point):
        remedy = "use 0 and 1, or `tanimoto` for other numbers"
        said = text("This metric compares bits. Give only 0s and 1s, or choose another metric.")
        raise Unusable(f"{metric} compares bits", remedy, ("data",), said=said)
    if settings.scaling != "none":
        offsets = tuple(map(min if settings.scaling == "min_max" else mean, columns(rows_of(data))))
        points = [scale(point, offsets, (1,) * len(offsets)) for point in points]
    zeros = sum(not any(point) for point in points)
    said = text("This metric is undefined for points whose numbers are all 0.")
    if metric == "cosine" and zeros:
        cause = "a point is the zero vector" + " once scaled" * (settings.scaling != "none")
        cause += ", which has no direction for the cosine"
        raise Unusable(cause, "change it or the metric", ("data",), said=said)
    if metric in ("jaccard", "dice", "tanimoto") and zeros > 1:
        cause = f"two points are the zero vector, so their {metric} similarity is 0/0"
        raise Unusable(cause, "change one, or the metric", ("data",), said=said)


def _uses(*names: str, unless_p: int = 0) -> Given[bool]:
    """`unless_p` leaves out the Minkowski distance with that exponent."""
    return lambda data, s: s.metric in names and (s.metric, s.p) != ("minkowski", unless_p)


@step(when=lambda data, settings: settings.metric not in ("mahalanobis", "mixed"))
def measure(settings: MetricSettings) -> Measure:
    return measure_for(settings)


@step(name="measure", when=_uses("mahalanobis"))
def _mahalanobis_measure(settings: MetricSettings, inverse_covariance: Matrix) -> Measure:
    return measure_for(settings, inverse_covariance)


_spans = replace(spans, when=_uses("mixed"))


@step(name="measure", when=_uses("mixed"))
def _mixed_measure(data: HasRows, settings: MetricSettings, spans: Vector) -> Measure:
    return Measure(Contributions(attributes_of(data), spans), settings)


@_mixed_measure.ill_posed("query_outside", "the query lies beyond a feature's range")
def _beyond_a_range(data: HasRows) -> bool:
    return any(
        own.type == "numeric" and x is not None and not min(known) <= x <= max(known)
        for own, x, column in zip(
            attributes_of(data), query_of(data), columns(data.rows), strict=False
        )
        for known in [[cell for cell in column if cell is not None]]
    )


def _misapplied(
    code: str, feedback: Words, when: Given[bool], wrong: Callable[..., Number], **traits: bool
) -> None:
    """Register `wrong(a, b, measure)` as a mistake in applying the metric."""

    def bent(measure: Measure) -> Measure:
        return Measure(lambda a, b: wrong(a, b, measure), measure.settings)

    for own in (measure, _mahalanobis_measure, _mixed_measure):
        own.mistake(code, feedback, when=when, **traits)(bent)


_misapplied(
    "not_averaged", NOT_AVERAGED, _uses("mixed"), lambda a, b, m: total(m.between.counted(a, b))
)
_misapplied(
    "left_out_counted",
    LEFT_OUT_COUNTED,
    _uses("mixed"),
    lambda a, b, m: divide(total(m.between.counted(a, b)), len(a)),
    situational=True,
)
_NO_ROOT = text("You left out the square root.")
_misapplied(
    "no_square_root",
    _NO_ROOT,
    _uses("euclidean"),
    lambda a, b, m: metrics.squared(a, b),
    isolated=True,
)
_misapplied(
    "no_square_root",
    text("You left out the root: raise the sum to the power 1/p."),
    _uses("minkowski", unless_p=1),
    lambda a, b, m: metrics.power_sum(metrics.gaps(a, b), m.settings.p),
    isolated=True,
)
_misapplied(
    "no_square_root",
    _NO_ROOT,
    lambda data, s: s.metric == "mahalanobis" and s.mahalanobis == "rooted",
    lambda a, b, m: metrics.quadratic_form(difference(a, b), m.inverse_covariance),
    isolated=True,
)
_misapplied(
    "root_taken",
    text("You took a square root. The squared Euclidean distance has none."),
    _uses("squared_euclidean"),
    lambda a, b, m: metrics.euclidean(a, b),
    isolated=True,
)
_misapplied(
    "wrong_root",
    text("You took a square root. The Minkowski distance takes the p-th root."),
    _uses("minkowski", unless_p=2),
    lambda a, b, m: sqrt(metrics.power_sum(metrics.gaps(a, b), m.settings.p)),
)


def _signed(gap: Sequence[Number], settings: MetricSettings) -> Number:
    if settings.metric == "chebyshev":
        return max(gap)
    if settings.metric == "manhattan":
        return total(gap)
    summed = metrics.power_sum(gap, settings.p)
    return power(absolute(summed), divide(1, settings.p)) * (-1 if summed < 0 else 1)


def _has_signs(data: object, settings: MetricSettings) -> bool:
    odd_power = settings.metric == "minkowski" and settings.p % 2 == 1
    return odd_power or settings.metric in ("manhattan", "chebyshev")


_NO_ABSOLUTE = text("You kept the signs of the differences. Take their absolute values.")
_signs_kept = partial(_misapplied, "no_absolute_value", _NO_ABSOLUTE, _has_signs, isolated=True)
_signs_kept(lambda a, b, m: _signed(difference(a, b), m.settings))
_signs_kept(lambda a, b, m: _signed(difference(b, a), m.settings), situational=True)
_misapplied(
    "absolute_differences",
    text("You took absolute differences. The Mahalanobis distance keeps their signs."),
    _uses("mahalanobis"),
    lambda a, b, m: m.between(metrics.gaps(a, b), [0] * len(a)),
    situational=True,
)


def _unsigned_and_unrooted(settings: MetricSettings, inverse_covariance: Matrix) -> Measure:
    if settings.mahalanobis == "squared":
        raise ArithmeticError("there is no root to leave out")
    return Measure(
        lambda a, b: metrics.quadratic_form(metrics.gaps(a, b), inverse_covariance), settings
    )


def _also_unrooted(own: Step, both: Callable[..., Measure]) -> None:
    """On top of the step's latest mistake."""
    unrooted = Mistake("no_square_root", _NO_ROOT, {"measure": Recipe.of(both)})
    own.doubles.append((own.mistakes[-1], unrooted))


_also_unrooted(_mahalanobis_measure, _unsigned_and_unrooted)


def _p_from_dimension(a: Any, b: Any, right: Measure) -> Number:
    if not 2 < len(a) <= 10:  # with two features this is the Euclidean mistake
        return right.between(a, b)
    return power(metrics.power_sum(metrics.gaps(a, b), len(a)), divide(1, len(a)))


_misapplied(
    "dimension_for_p",
    text("You took p to be the number of features. It is the exponent that the question gives."),
    _uses("minkowski"),
    _p_from_dimension,
    situational=True,
)
_misapplied(
    "euclidean_used",
    text("That is the Euclidean distance, which is not the metric asked for."),
    _uses("manhattan", "chebyshev", "mahalanobis", "minkowski", unless_p=2),
    lambda a, b, m: metrics.euclidean(a, b),
)
for _step in (measure, _mahalanobis_measure):
    _also_unrooted(_step, lambda settings: Measure(metrics.squared, settings))
_misapplied(
    "manhattan_used",
    text("That is the Manhattan distance, which is not the metric asked for."),
    _uses("euclidean", "squared_euclidean", "chebyshev", "minkowski", unless_p=1),
    lambda a, b, m: metrics.manhattan(a, b),
)
_misapplied(
    "chebyshev_used",
    text("That is the Chebyshev distance, which is not the metric asked for."),
    _uses("euclidean", "manhattan"),
    lambda a, b, m: metrics.chebyshev(a, b),
    situational=True,
)
_misapplied(
    "matches_counted",
    text("You counted the positions that match. The Hamming distance counts those that differ."),
    _uses("hamming"),
    lambda a, b, m: (len(a) if m.settings.counts else 1) - m.between(a, b),
)
_misapplied(
    "similarity_for_distance",
    text("That is the similarity. The distance is 1 minus the similarity."),
    _uses("mixed", "cosine", "tanimoto", *BINARY),
    lambda a, b, m: 1 - m.between(a, b),
)
_misapplied(
    *NORMS_ADDED,
    _uses("cosine"),
    lambda a, b, m: 1 - divide(dot(a, b), sqrt(dot(a, a)) + sqrt(dot(b, b))),
    situational=True,
)
_misapplied(
    "shared_zeros_counted",
    text("You counted the positions where both are 0. This index leaves them out."),
    _uses("jaccard", "dice"),
    lambda a, b, m: 1 - BIT_INDEXES["smc"].of(metrics.BitCounts.of(a, b)),
)

MEASURE_STEPS = (*COVARIANCE_STEPS, _spans, measure, _mahalanobis_measure, _mixed_measure)
METRIC_STEPS = (*SCALING_STEPS, *MEASURE_STEPS)
"""They give `scaled_rows`, `scaled_query` and `measure`."""
