"""The distance between two vectors or strings, under any metric."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import Field, WrapValidator, model_validator

from exgen import method
from exgen.document import Block, Equation, say, text
from exgen.exact import Number, places_of
from exgen.kinds.proximity._vector_pairs import AS_WRITTEN, BY_VECTOR, PairData, both, pair_table
from exgen.method import Matrix, Show, Unusable, step
from exgen.toolkit import metrics, sampling
from exgen.toolkit.checks import require_length, require_width
from exgen.toolkit.metrics import Measure, MetricSettings
from exgen.toolkit.scaling import SCALING_SKIPPED, is_scaled, scale_formula, scaling_step
from exgen.toolkit.tables import data_table


def _string_or_vector(value: Any, as_vector: Any) -> Any:
    return (
        value
        if isinstance(value, str) and 0 < len(value) <= method.MAX_COLUMNS
        else as_vector(value)
    )


Operand = Annotated[
    method.Coordinates,
    WrapValidator(_string_or_vector, json_schema_input_type=method.Coordinates | str),
    AS_WRITTEN,
]


class DistanceData(PairData):
    a: Operand = Field(description="A vector, or for `hamming` a string.")
    b: Operand = Field(description="Another of the same length.")
    rows: method.Points | None = Field(
        None, description="Training rows, for scaling or the covariance."
    )
    covariance: Annotated[method.Points | None, method.OnlyWith(metric="mahalanobis")] = Field(
        None, description="The covariance matrix, for `mahalanobis`."
    )

    @model_validator(mode="after")
    def _fits(self) -> Self:
        require_length(self.covariance, len(self.a), "covariance", "entry of `a`")
        for key in ("rows", "covariance"):
            require_width(getattr(self, key), len(self.a), key, "entry of `a`")
        return self


class DistanceShape(sampling.VectorShape):
    rows: int = Field(
        4, ge=2, le=sampling.MAX_DRAWN_ROWS, description="How many training rows to scale by."
    )


def validate(data: DistanceData, settings: MetricSettings) -> None:
    if isinstance(data.a, str) and (settings.metric != "hamming" or settings.scaling != "none"):
        remedy = "use `metric: hamming` without scaling, or write vectors as [1, 2]"
        said = text(
            "Only the Hamming distance, without scaling, compares strings. Put commas between the "
            "numbers of a vector."
        )
        raise Unusable("`a` and `b` are strings", remedy, ("data", "a"), said=said)
    metrics.validate_metric(data, settings, data.a, data.b)


def draw(stream: method.Draw, shape: DistanceShape, settings: MetricSettings) -> DistanceData:
    is_mahalanobis = settings.metric == "mahalanobis"
    features = shape.columns(settings, 2 if is_mahalanobis else 3)
    a, b, *rows = sampling.draw_points(stream, features, 2 + shape.rows * is_scaled(None, settings))
    if "whole_distances" in stream.cases and settings.metric == "euclidean":
        b = stream.choice(sampling.whole_distance_from(a, features) or [b])
    if settings.metric == "hamming":
        b = sampling.draw_differing(stream, features, a)
    covariance = None
    if is_mahalanobis and not rows:
        # L Lᵀ with a positive diagonal in L is positive definite.
        size = range(len(features))
        lower = [
            [stream.integer(*(1, 2) if i == j else (-1, 2)) * (j <= i) for j in size] for i in size
        ]
        covariance = tuple(tuple(sum(r[n] * s[n] for n in size) for s in lower) for r in lower)
    return DistanceData(
        features=shape.names, a=a, b=b, rows=tuple(rows) or None, covariance=covariance
    )


def question(data: DistanceData, settings: MetricSettings) -> Iterator[Block]:
    yield pair_table(data)
    if data.rows:
        yield say("The training rows are:")
        yield data_table(data)
    yield from metrics.metric_conventions(data, settings)


scaled_points = scaling_step(
    "scaled_points",
    both,
    BY_VECTOR,
    "",
    title=text("Scaled points"),
    prompt=text("Scale $a$ and $b$."),
    formula=scale_formula,
)
scaled_points.mistake("scaling_skipped", SCALING_SKIPPED)(both)


@step(
    metrics.distance_type,
    prompt=metrics.with_metric(text("How far is $a$ from $b$?")),
    formula=metrics.distance_formula,
)
def distance(measure: Measure, scaled_points: Matrix) -> Number:
    return measure.between(*scaled_points)


@distance.explain
def _explain(
    show: Show, measure: Measure, scaled_points: Matrix, distance: Number
) -> Iterator[Block]:
    a, b = scaled_points
    if measure.settings.metric == "hamming":
        yield say("Write 1 for each position where $a$ and $b$ differ, and 0 where they agree.")
    yield Equation(f"d(a, b) = {measure.working(show, a, b, distance)}")


KIND = method.Kind(
    title="Distance between two points",
    steps=(*metrics.METRIC_STEPS, scaled_points, scaled_points.otherwise(both), distance),
    ask=("distance",),
    draw=draw,
    question=question,
    validate=validate,
    cases={
        "whole_distances": method.Case(
            "The distance is a whole number.", lambda work: places_of(work["distance"]) == 0
        )
    },
)
