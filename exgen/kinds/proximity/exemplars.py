"""The centroid, geometric mean and medoid of a group of rows."""

from collections.abc import Iterator
from dataclasses import replace
from math import prod
from typing import Self

from pydantic import Field, model_validator

from exgen import method
from exgen.document import Block, Inline, Paragraph, Point, say, text
from exgen.exact import UNDEFINED, Fraction, Number, Special, exp, log, power, sqrt, total
from exgen.method import NON_NEGATIVE, NUMBER, Matrix, Show, Vector, frac, given, step
from exgen.toolkit import metrics, pairwise, tables
from exgen.toolkit.bounds import among_rows
from exgen.toolkit.linear import columns, mean, median
from exgen.toolkit.plots import scatter, xy
from exgen.toolkit.sampling import Drawn, Feature, VectorShape, draw_points

MAX_GROUP = 1000
# Past this, the distances and their totals are still worked out but cannot be asked.
_MOST_BY_HAND = 30
# A product of more bits than this is beyond a float, so its root is taken through logarithms.
_MOST_BITS = 1000


class GroupData(tables.TableData):
    @model_validator(mode="after")
    def _can_be_paired(self) -> Self:
        pairwise.limit_rows(self.rows, most=MAX_GROUP)
        return self


class GroupShape(VectorShape):
    rows: int = Field(5, ge=2, le=_MOST_BY_HAND, description="How many rows.")


def draw(stream: method.Draw, shape: GroupShape, settings: metrics.MetricSettings) -> GroupData:
    features = shape.columns(settings)
    if not shape.features and not settings.wants_bits:
        # A single 0 would make the geometric mean 0.
        features = tuple(
            Feature(min=f.min or 1, max=f.max, step=f.step, trend="any") for f in features
        )
    return GroupData(features=shape.names, rows=draw_points(stream, features, shape.rows))


def question(data: GroupData, settings: metrics.MetricSettings) -> Iterator[Block]:
    yield tables.data_table(data)
    if conventions := list(metrics.metric_conventions(data, settings)):
        yield say("Means are taken of the values as they stand. What follows is for distances.")
        yield from conventions


@step(
    NUMBER,
    tables.BY_FEATURE,
    prompt="Find the centroid: the arithmetic mean of each feature.",
    formula=r"\bar{x} = \frac{1}{n} \sum_i x_i",
)
def centroid(data: GroupData) -> Vector:
    return tuple(map(mean, columns(data.rows)))


centroid.requires(lambda data, centroid: among_rows(centroid, data.rows))


@centroid.explain
def _explain_centroid(show: Show, data: GroupData, centroid: Vector) -> Iterator[Block]:
    workings = [
        show.cell(show.mean(column), frac(show(total(column)), len(column)), value=value)
        for column, value in zip(columns(data.rows), centroid, strict=True)
    ]
    yield tables.by_feature(data, text("Arithmetic mean"), workings)


def _geometric(column: Drawn) -> Number | Special:
    if min(column) <= 0:
        return UNDEFINED if min(column) < 0 else 0
    product = prod(column)
    if max(product.numerator, product.denominator).bit_length() > _MOST_BITS:
        return exp(mean([log(x) for x in column]))
    return power(product, Fraction(1, len(column)))


def _geometric_prompt(data: GroupData, settings: metrics.MetricSettings) -> Inline:
    negative = " ", text("For one with a negative value, answer “undefined”.")
    has_negative = min(map(min, data.rows)) < 0
    return text("Find the geometric mean of each feature."), negative if has_negative else ""


@step(
    NON_NEGATIVE,
    tables.BY_FEATURE,
    prompt=_geometric_prompt,
    formula=r"g = (x_1 \times x_2 \times \dots \times x_n)^{1/n}",
)
def geometric_mean(data: GroupData) -> tuple[Number | Special, ...]:
    return tuple(map(_geometric, zip(*data.rows, strict=True)))


geometric_mean.requires(lambda data, geometric_mean: among_rows(geometric_mean, data.rows))


@geometric_mean.explain
def _explain_geometric(show: Show, data: GroupData, geometric_mean: Vector) -> Iterator[Block]:
    workings: list[Inline] = []
    for column, value in zip(zip(*data.rows, strict=True), geometric_mean, strict=True):
        if isinstance(value, Special):
            workings.append(text("undefined, as a value is negative"))
            continue
        factors = show.sum(map(given, column)).replace(" + ", r" \times ")
        forms = [f"({factors})"]
        if len(column) <= 12 and (product := prod(column)) == int(product):
            forms.append(given(product))
        root = f"^{{1/{len(column)}}}"
        workings.append(show.cell(*(form + root for form in forms), value=value))
    yield tables.by_feature(data, text("Geometric mean"), workings)
    yield say("It is never above the arithmetic mean, and one large value moves it less.")


def _has_rows(low: int, high: int = MAX_GROUP) -> method.Given[bool]:
    return lambda data, settings: low <= len(data.rows) <= high


centroid.mistake(
    "sum_for_mean", "That is the sum. Divide it by the number of rows.", when=_has_rows(2)
)(lambda data: tuple(map(total, columns(data.rows))))
centroid.mistake("median_for_mean", "That is the median, not the mean.", situational=True)(
    lambda data: tuple(map(median, columns(data.rows)))
)
centroid.mistake(
    "geometric_for_arithmetic",
    "That is the geometric mean. The centroid takes the arithmetic mean.",
    when=lambda data, settings: not settings.wants_bits,
)(geometric_mean.recipe.function)
geometric_mean.mistake(
    "arithmetic_for_geometric",
    "That is the arithmetic mean. Multiply the values, then take the n-th root.",
)(centroid.recipe.function)
geometric_mean.mistake(
    "no_root", "That is the product. Take its n-th root.", when=_has_rows(2, 12)
)(lambda data: tuple(map(prod, zip(*data.rows, strict=True))))
geometric_mean.mistake(
    "wrong_root", "You took a square root. For n rows, take the n-th root.", when=_has_rows(3, 12)
)(lambda data: tuple(sqrt(prod(column)) for column in zip(*data.rows, strict=True)))


def _distances_from(matrix: Matrix, row: int) -> list[Number]:
    """Read below the diagonal, which is the part that a student fills in."""
    return [*matrix[row][:row], *[later[row] for later in matrix[row + 1 :]]]


def _total_type(data: GroupData, settings: metrics.MetricSettings) -> method.Numeric:
    one = metrics.distance_type(data, settings)
    return replace(one, high=one.high and one.high * (len(data.rows) - 1))


@step(
    _total_type,
    tables.BY_ROW,
    title="Total distances",
    prompt=metrics.with_metric(text("For each row, add up its distances to the other rows.")),
    formula=r"T_i = \sum_{j \neq i} d(P_i, P_j)",
)
def totals(matrix: Matrix) -> Vector:
    return tuple(total(_distances_from(matrix, row)) for row in range(len(matrix)))


@totals.explain
def _explain_totals(show: Show, matrix: Matrix, totals: Vector, medoid: int) -> Iterator[Block]:
    shown = list(range(len(totals)))
    if len(shown) > _MOST_BY_HAND:
        shown = sorted(shown, key=totals.__getitem__)[:10]
        yield say("These are the ten smallest totals.")
    yield tables.by_columns(
        (text("Row"), text("Total")),
        [tables.row_name(row + 1) for row in shown],
        [
            show.cell(show.sum(map(show, _distances_from(matrix, n))), value=totals[n])
            for n in shown
        ],
        align="cl",
        highlight=[shown.index(medoid - 1)],
    )


@step(
    method.Row(tables.row_count),
    prompt=metrics.with_metric(
        text("Which row is the medoid, the one with the least total distance to the others?"),
        text("In a tie, give the lower row number."),
    ),
    hint=text("The medoid is the row whose distances to the others have the smallest total."),
)
def medoid(totals: Vector) -> int:
    return totals.index(min(totals)) + 1


@medoid.ill_posed("medoid_tie", "two rows tie for the medoid")
def _is_tied(totals: Vector) -> bool:
    return totals.count(min(totals)) > 1


@medoid.explain
def _explain_medoid(
    show: Show, data: GroupData, centroid: Vector, totals: Vector, medoid: int
) -> Iterator[Block]:
    found = text(
        "The least total is $%(total)s$, so the medoid is %(row)s. Unlike the centroid, it is "
        "always one of the rows.",
        total=show.answer(totals[medoid - 1]),
        row=tables.row_name(medoid),
    )
    tie = text("Of the rows that tie for the least total, the lower wins.")
    yield Paragraph((tie, " ", found) if _is_tied(totals) else found)
    if len(centroid) == 2:
        centre = Point(xy(centroid), text("centroid"), role="prototype")
        alt = text("The centroid is marked, and the medoid, P%(row)s, is ringed.", row=medoid)
        yield from scatter(data, centre, alt=alt, ringed=[medoid])


medoid.mistake(
    "largest_total", "That row has the largest total. The medoid has the least.", when=_has_rows(3)
)(lambda totals: totals.index(max(totals)) + 1)


def _nearest_centroid(data: GroupData) -> list[int]:
    centre = centroid.recipe.function(data)
    gaps = [metrics.squared(row, centre) for row in data.rows]
    least = min(gaps)
    return [row for row, gap in enumerate(gaps, 1) if gap == least]


medoid.mistake(
    "nearest_to_centroid",
    "That row is nearest to the centroid. The medoid has the least total distance to the rows.",
    situational=True,
)(lambda data: _nearest_centroid(data)[0])


def _steps(data: GroupData, settings: metrics.MetricSettings) -> tuple[method.Step, ...]:
    paired = (pairwise.matrix, totals)
    if not 1 < len(data.rows) <= _MOST_BY_HAND:
        paired = (replace(pairwise.matrix, answer=None), replace(totals, answer=None))
    return centroid, geometric_mean, *metrics.METRIC_STEPS, *paired, medoid


KIND = method.Kind(
    title="Exemplars of a group",
    steps=_steps,
    ask=lambda data, settings: (
        ("centroid", *["geometric_mean"] * (not settings.wants_bits), "totals", "medoid")
    ),
    draw=draw,
    question=question,
    validate=metrics.validate_metric,
    cases={
        "medoid_not_nearest_centroid": method.Case(
            "The row nearest to the centroid is not the medoid.",
            lambda work: work["medoid"] not in _nearest_centroid(work["data"]),
        )
    },
)
