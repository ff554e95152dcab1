"""The distance between every pair of rows, or from each row to each of a second set."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Annotated, Self

from pydantic import Field, model_validator

from exgen import method
from exgen.document import Block, Point, say, text
from exgen.method import Matrix, Show, Unusable, step
from exgen.toolkit import metrics, pairwise, scaling
from exgen.toolkit.checks import require_length, require_width
from exgen.toolkit.plots import scatter, xy
from exgen.toolkit.sampling import VectorShape, draw_points
from exgen.toolkit.tables import BY_ROW, TableData, data_table, numbers, symbols


class DistanceMatrixData(TableData):
    others: method.Points | None = Field(
        None, description="A second set of points, one per column."
    )
    covariance: Annotated[method.Points | None, method.OnlyWith(metric="mahalanobis")] = Field(
        None, description="For `mahalanobis`. Default: estimated from `rows`."
    )

    @model_validator(mode="after")
    def _can_be_paired(self) -> Self:
        width = len(self.rows[0])
        pairwise.limit_rows(self.rows)
        pairwise.limit_rows(self.others or (), "others")
        require_length(self.covariance, width, "covariance", "column of `rows`")
        for key in ("others", "covariance"):
            require_width(getattr(self, key), width, key, "column of `rows`")
        if len(self.rows) == 1 and not self.others:
            said = text("Give at least two rows.")
            raise Unusable("one row makes no pair", "add rows, or `others`", ("rows",), said=said)
        return self


class DistanceMatrixShape(VectorShape):
    rows: int = Field(4, ge=1, le=30, description="How many rows.")
    others: int = Field(0, ge=0, le=30, description="How many points in a second set.")


def draw(
    stream: method.Draw, shape: DistanceMatrixShape, settings: metrics.MetricSettings
) -> DistanceMatrixData:
    points = draw_points(stream, shape.columns(settings), shape.rows + shape.others)
    rows, others = points[: shape.rows], points[shape.rows :]
    return DistanceMatrixData(
        features=shape.names, rows=rows, others=others or None, covariance=None
    )


def question(data: DistanceMatrixData, settings: metrics.MetricSettings) -> Iterator[Block]:
    others = data.others or ()
    table = data_table(data)
    named = zip(symbols("Q", len(others)), others, strict=True)
    yield replace(table, rows=(*table.rows, *((name, *numbers(point)) for name, point in named)))
    is_plane = settings.metric in metrics.MINKOWSKI_FAMILY and len(data.rows[0]) == 2
    if is_plane and settings.scaling == "none":
        marks = (Point(xy(point), f"Q{n}", role="query") for n, point in enumerate(others, 1))
        yield from scatter(data, *marks, alt=text("Stars mark the second set.") if others else "")
    conventions = list(metrics.metric_conventions(data, settings))
    if others and conventions and not data.covariance:
        yield say("The training rows are those named $P$.")
    yield from conventions


_BY_OTHER = method.Axis(lambda data, settings: symbols("Q", len(data.others)))


def _others(data: DistanceMatrixData, settings: metrics.MetricSettings) -> Matrix:
    return data.others or ()


scaled_others = scaling.scaling_step(
    "scaled_others",
    _others,
    _BY_OTHER,
    title=text("Scaled second set"),
    prompt=text("Scale the points named $Q$."),
    formula=scaling.scale_formula,
)


@step(
    metrics.distance_type,
    BY_ROW,
    _BY_OTHER,
    name="matrix",
    title="Distance matrix",
    prompt=metrics.with_metric(text("Fill in the distance from each $P$ to each $Q$.")),
    formula=metrics.distance_formula,
    when=lambda data, settings: bool(data.others),
)
def _across(measure: metrics.Measure, scaled_rows: Matrix, scaled_others: Matrix) -> Matrix:
    return tuple(tuple([measure.between(p, q) for q in scaled_others]) for p in scaled_rows)


@_across.explain
def _explain_across(
    show: Show, measure: metrics.Measure, scaled_rows: Matrix, scaled_others: Matrix, matrix: Matrix
) -> Iterator[Block]:
    pairs = product(range(len(scaled_rows)), range(len(scaled_others)))
    sides = scaled_rows, scaled_others
    yield from pairwise.distance_working(show, measure, sides, pairs, matrix, "Q")
    yield from pairwise.matrix_table(show, matrix, "Q")


def _closest(work: method.Work) -> set[tuple[int, int]]:
    matrix = work["matrix"]
    everywhere = product(range(len(matrix)), range(len(matrix[0])))
    pairs = list(everywhere if work["data"].others else pairwise.lower_pairs(len(matrix)))
    least = min(matrix[i][j] for i, j in pairs)
    return {(i, j) for i, j in pairs if matrix[i][j] == least}


KIND = method.Kind(
    title="Distance matrix",
    steps=(
        *scaling.scaling_steps(scaled_others, _others, *metrics.MEASURE_STEPS),
        replace(pairwise.matrix, when=lambda data, settings: not data.others),
        _across,
    ),
    ask=("matrix",),
    draw=draw,
    question=question,
    validate=lambda data, settings: metrics.validate_metric(data, settings, *data.others or ()),
    cases={
        "scaling_changes_closest_pair": method.Case(
            "Without scaling, another pair would be the closest.",
            lambda work: _closest(work).isdisjoint(_closest(work.under(scaling="none"))),
            settings={"scaling": "min_max"},
        )
    },
)
