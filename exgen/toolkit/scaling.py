"""Feature scaling, fitted on the training rows and applied to them and to the query."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace
from typing import Annotated, Any, Literal

from pydantic import Field

from exgen.document import Block, Inline, Math, Table, say, text
from exgen.exact import Number, divide, sqrt
from exgen.method import (
    NON_NEGATIVE,
    NUMBER,
    PROPORTION,
    Axis,
    Case,
    Given,
    Matrix,
    Mistake,
    Numeric,
    OnlyWith,
    Recipe,
    Settings,
    Show,
    Step,
    Unusable,
    Vector,
    frac,
    setting,
    step,
)
from exgen.method.model import queries_of
from exgen.toolkit.bounds import among_rows, between
from exgen.toolkit.checks import require_varied
from exgen.toolkit.linear import columns, mean, squares_about, squares_by_shortcut
from exgen.toolkit.tables import (
    BY_FEATURE,
    BY_ROW,
    HasFeatures,
    HasRows,
    by_feature,
    feature_names,
    named_rows,
    query_of,
    rows_of,
)

SCALING_SKIPPED = text("You used the raw values. Scale the features first.")
_RAREST_INSIDE = 0.05
_ROW = text("Row")
LEAKED = "scaler_fitted_on_all"
WRONG_DIVISOR = text("You mixed up the divisors: a sample takes n − 1 and a population n.")


class ScalingSettings(Settings):
    scaling: Literal["none", "min_max", "z_score"] = Field(
        "none", description="Fitted on the training rows and applied to the query too."
    )
    deviation: Annotated[
        Literal["sample", "population"], OnlyWith(scaling="z_score", metric="mahalanobis")
    ] = Field("sample", description="Divide by n − 1 or by n in z-scores and covariances.")

    def divisor(self, count: int) -> int:
        return count - 1 if self.deviation == "sample" else count

    def other_divisor(self, count: int) -> int:
        return count if self.deviation == "sample" else count - 1

    @property
    def divisor_tex(self) -> str:
        return "n - 1" if self.deviation == "sample" else "n"


def is_scaled(data: object, settings: ScalingSettings) -> bool:
    return settings.scaling != "none"


_is_min_max, _is_z_score = setting("scaling", "min_max"), setting("scaling", "z_score")


def validate_scaling(data: HasFeatures, settings: ScalingSettings) -> None:
    if settings.scaling == "none":
        return
    if not rows_of(data):
        said = text("Scaling needs training rows. Give them, or choose no scaling.")
        raise Unusable("scaling is fitted on training rows", "add `rows`", ("data",), said=said)
    for index, column in enumerate(columns(rows_of(data))):
        name = data.features[index] if data.features else None
        require_varied(column, name, index, "data", "rows")


def scaling_convention(settings: ScalingSettings) -> Iterator[Block]:
    if settings.scaling == "min_max":
        yield say(
            "First scale each feature to the range 0 to 1 (min-max), using the minimum and "
            "maximum of the training rows only."
        )
    elif settings.scaling == "z_score" and settings.deviation == "sample":
        yield say(
            "First standardise each feature (z-scores), using the mean and the sample standard "
            "deviation (divisor $n - 1$) of the training rows only."
        )
    elif settings.scaling == "z_score":
        yield say(
            "First standardise each feature (z-scores), using the mean and the population standard "
            "deviation (divisor $n$) of the training rows only."
        )


@step(
    NUMBER,
    BY_FEATURE,
    name="offsets",
    title="Minima",
    prompt="Give the minimum of each feature.",
    when=_is_min_max,
)
def _minima(data: HasRows) -> Vector:
    return tuple(map(min, columns(data.rows)))


@_minima.requires
def _below_the_maxima(data: HasRows, offsets: Vector) -> bool:
    pairs = zip(offsets, columns(data.rows), strict=True)
    return all(between(low, min(low, *column), max(column)) for low, column in pairs)


@step(
    NON_NEGATIVE,
    BY_FEATURE,
    name="spreads",
    title="Ranges",
    prompt="Give the range of each feature.",
    when=_is_min_max,
)
def _ranges(data: HasRows, offsets: Vector) -> Vector:
    return tuple(max(column) - low for column, low in zip(columns(data.rows), offsets, strict=True))


@_ranges.explain
def _explain_ranges(show: Show, data: HasRows, offsets: Vector, spreads: Vector) -> Iterator[Block]:
    rows = []
    for name, low, spread in zip(feature_names(data), offsets, spreads, strict=True):
        working = show.cell(f"{show(low + spread)} - {show.term(low)}", value=spread)
        rows.append((name, Math(show(low)), Math(show(low + spread)), working))
    header = text("Feature"), text("Minimum"), text("Maximum"), text("Range")
    yield Table(header, tuple(rows), "lccl")


def _maxima(data: HasRows) -> Vector:
    return tuple(map(max, columns(data.rows)))


_ranges.mistake(
    "divided_by_maximum",
    "You divided by the maximum. Min-max scaling divides by the range, maximum − minimum.",
)(_maxima)
# Distances cannot tell the two forms apart, and only this one can be carried on top of the other.
_ranges.mistake(
    "divided_by_maximum",
    "You only divided by the maximum. Subtract the minimum, then divide by the range.",
    situational=True,
)(_maxima).also(_minima)(lambda data: (0,) * len(data.rows[0]))


@step(
    NUMBER,
    BY_FEATURE,
    name="offsets",
    title="Means",
    prompt="Find the mean of each feature.",
    formula=r"\bar{x} = \frac{1}{n} \sum_i x_i",
    when=_is_z_score,
)
def _means(data: HasRows) -> Vector:
    return tuple(map(mean, columns(data.rows)))


_means.requires(lambda data, offsets: among_rows(offsets, data.rows))


def mean_workings(show: Show, rows: Sequence[Vector], means: Vector) -> Iterator[Math]:
    for column, value in zip(columns(rows), means, strict=True):
        yield show.cell(show.mean(column), value=value)


@_means.explain
def _explain_means(show: Show, data: HasRows, offsets: Vector) -> Iterator[Block]:
    yield by_feature(data, text("Mean"), mean_workings(show, data.rows, offsets))


def _squared_deviations(data: HasRows, offsets: Vector) -> Vector:
    return tuple(map(squares_about, columns(data.rows), offsets))


def _roots(squares: Iterable[Number], divisor: int) -> Vector:
    return tuple(sqrt(divide(each, divisor)) for each in squares)


@step(
    NON_NEGATIVE,
    BY_FEATURE,
    name="spreads",
    title="Standard deviations",
    prompt="Find the standard deviation of each feature.",
    formula=lambda data, s: rf"s = \sqrt{{\frac{{\sum_i (x_i - \bar{{x}})^2}}{{{s.divisor_tex}}}}}",
    when=_is_z_score,
)
def _deviations(data: HasRows, settings: ScalingSettings, offsets: Vector) -> Vector:
    return _roots(_squared_deviations(data, offsets), settings.divisor(len(data.rows)))


@_deviations.requires
def _within_the_ranges(data: HasRows, spreads: Vector) -> bool:
    pairs = zip(spreads, columns(data.rows), strict=True)
    return all(between(spread, 0, max(column) - min(column)) for spread, column in pairs)


@_deviations.route
def _by_shortcut(data: HasRows, settings: ScalingSettings, offsets: Vector) -> Vector:
    squares = map(squares_by_shortcut, columns(data.rows), offsets)
    return _roots(squares, settings.divisor(len(data.rows)))


@_deviations.explain
def _explain_deviations(
    show: Show, data: HasRows, settings: ScalingSettings, offsets: Vector, spreads: Vector
) -> Iterator[Block]:
    divisor = settings.divisor(len(data.rows))
    squares = _squared_deviations(data, offsets)
    rows = []
    for name, column, centre, summed, spread in zip(
        feature_names(data), columns(data.rows), offsets, squares, spreads, strict=True
    ):
        first, last = (f"({show(x)} - {show.term(centre)})^2" for x in (column[0], column[-1]))
        terms = show.cell(rf"{first} + \dots + {last}", value=summed)
        root = show.cell(rf"\sqrt{{{frac(show(summed), divisor)}}}", value=spread)
        rows.append((name, terms, root))
    yield Table((text("Feature"), text("Sum of squared deviations"), Math("s")), tuple(rows), "lll")


@_deviations.mistake(
    "variance_for_deviation", "You used the variance. The standard deviation is its square root."
)
def _unrooted(spreads: Vector) -> Vector:
    return tuple(spread * spread for spread in spreads)


@_deviations.mistake("wrong_divisor", WRONG_DIVISOR)
def _other_divisor(data: HasRows, settings: ScalingSettings, offsets: Vector) -> Vector:
    return _roots(_squared_deviations(data, offsets), settings.other_divisor(len(data.rows)))


def scale(point: Sequence[Number], offsets: Vector, spreads: Vector) -> Vector:
    return tuple([divide(x - o, s) for x, o, s in zip(point, offsets, spreads, strict=True)])


def scale_working(
    show: Show, point: Sequence[Number], offsets: Vector, spreads: Vector
) -> Iterator[Math]:
    """One table cell per coordinate."""
    scaled = scale(point, offsets, spreads)
    for x, offset, spread, value in zip(point, offsets, spreads, scaled, strict=True):
        yield show.cell(frac(f"{show(x)} - {show.term(offset)}", show(spread)), value=value)


def scale_formula(data: object, settings: ScalingSettings) -> str:
    if settings.scaling == "z_score":
        return r"x' = \frac{x - \bar{x}}{s}"
    return r"x' = \frac{x - x_{\min}}{x_{\max} - x_{\min}}"


def scaled_row_type(data: object, settings: ScalingSettings) -> Numeric:
    """For the training rows and their means. Any other point may fall outside 0 to 1."""
    return PROPORTION if _is_min_max(data, settings) else NUMBER


def scaling_step(
    name: str, points: Given[Matrix], by: Axis, corner: Inline = _ROW, **wording: Any
) -> Step:
    """Scales the `points`, if there are any, with the figures of the training rows."""

    def is_needed(data: HasRows, settings: ScalingSettings) -> bool:
        return is_scaled(data, settings) and bool(points(data, settings))

    def work_out(data: HasRows, settings: Settings, offsets: Vector, spreads: Vector) -> Matrix:
        return tuple([scale(point, offsets, spreads) for point in points(data, settings)])

    def explain(
        show: Show, data: HasRows, settings: Settings, offsets: Vector, spreads: Vector
    ) -> Iterator[Block]:
        rows = (scale_working(show, point, offsets, spreads) for point in points(data, settings))
        yield _scale_table(data, corner, by.labels(data, settings), rows)

    scaled = step(NUMBER, by, BY_FEATURE, name=name, when=is_needed, **wording)(work_out)
    scaled.explain(explain)
    return scaled


def _scale_table(
    data: HasRows, corner: Inline, names: Sequence[Inline], rows: Iterable[Iterable[Math]]
) -> Table:
    return named_rows((corner, *feature_names(data)), names, rows, "c" + "l" * len(data.rows[0]))


scaled_rows = replace(
    scaling_step("scaled_rows", lambda data, settings: data.rows, BY_ROW),
    answer=scaled_row_type,
    title="Scaled rows",
    prompt="Scale the training rows.",
    formula=scale_formula,
    when=is_scaled,
)


@scaled_rows.requires
def _keeps_the_order(scaled_rows: Matrix, data: HasRows) -> bool:
    """Scaling keeps each feature's order. A slip breaks it once, and chance half the time."""
    breaks = [
        earlier[1] > later[1]
        for raw, scaled in zip(columns(data.rows), columns(scaled_rows), strict=True)
        for earlier, later in pairwise(sorted(zip(raw, scaled, strict=True)))
    ]
    return sum(breaks) <= max(2, len(breaks) // 3)


@step(
    NUMBER,
    BY_FEATURE,
    prompt="Scale the query $Q$.",
    formula=scale_formula,
    when=lambda data, settings: is_scaled(data, settings) and bool(query_of(data)),
)
def scaled_query(data: HasRows, offsets: Vector, spreads: Vector) -> Vector:
    return scale(query_of(data), offsets, spreads)


def _is_outside(data: HasRows) -> bool:
    pairs = zip(query_of(data), columns(data.rows), strict=True)
    return any(not min(column) <= x <= max(column) for x, column in pairs)


@scaled_query.ill_posed("query_outside", "the query would be scaled to outside 0 to 1")
def _needlessly_outside(data: HasRows, settings: ScalingSettings) -> bool:
    """With few rows and many features, hardly any query is inside."""
    chance = ((len(data.rows) - 1) / (len(data.rows) + 1)) ** len(data.rows[0])
    return _is_min_max(data, settings) and chance >= _RAREST_INSIDE and _is_outside(data)


QUERY_OUTSIDE = Case(
    "In some feature the query lies beyond every training row.",
    lambda work: _is_outside(work["data"]),
    allows=("query_outside",),
)


@scaled_query.explain
def _explain_query(show: Show, data: HasRows, offsets: Vector, spreads: Vector) -> Iterator[Block]:
    yield say("The query is scaled with the figures of the training rows, not its own.")
    row = scale_working(show, query_of(data), offsets, spreads)
    yield _scale_table(data, _ROW, [Math("Q")], [row])


@step(name="scaled_query", when=lambda d, s: not is_scaled(d, s) and bool(query_of(d)))
def _raw_query(data: HasRows) -> Vector:
    return query_of(data)


_raw_rows = scaled_rows.otherwise(lambda data: data.rows)


def _new_points(data: HasRows) -> Matrix:
    """What a kind scales besides its training rows."""
    single = (getattr(data, key, None) for key in ("query", "a", "b"))
    several = getattr(data, "others", None) or getattr(data, "prototypes", ())
    return (*filter(None, single), *several)


def _fitted_with(points: Callable[[HasRows], Matrix], *fits: Step) -> Mistake:
    table = Recipe.of(lambda data: SimpleNamespace(rows=(*data.rows, *points(data))))
    return Mistake(
        LEAKED,
        "You worked out the scaling from all the points. Take its figures from the training "
        "rows alone, then apply them to the others.",
        {fit.name: fit.recipe.through("data", table) for fit in fits},
        when=lambda data, settings: bool(points(data)),
        situational=True,
    )


for _fits in ((_minima, _ranges), (_means, _deviations)):
    _fits[0].mistakes += (_fitted_with(points, *_fits) for points in (_new_points, queries_of))
scaled_rows.mistake("scaling_skipped", SCALING_SKIPPED)(rows_of).also(scaled_query)(query_of)

FIT_STEPS = (_minima, _ranges, _means, _deviations)
"""`offsets` and `spreads`, when the settings scale."""

SCALING_STEPS = (*FIT_STEPS, scaled_rows, _raw_rows, scaled_query, _raw_query)
"""Also `scaled_rows` and `scaled_query`, which are the data's own when nothing is scaled."""


def scaling_steps(scaled: Step, points: Given[Matrix], *between: Step) -> tuple[Step, ...]:
    """With the `scaling_step` of more points. Whoever skips the scaling skips it for those too."""
    rows = replace(scaled_rows, mistakes=[])
    rows.mistake("scaling_skipped", SCALING_SKIPPED)(rows_of).also(scaled)(points)
    shared = (rows if own is scaled_rows else own for own in SCALING_STEPS)
    return *shared, *between, scaled, scaled.otherwise(points)
