"""Scale a table, and a query, by min-max or to z-scores."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Literal

from pydantic import Field

from exgen.document import Block, Paragraph, text
from exgen.method import Coordinates, Draw, Kind, Unusable, Vector
from exgen.toolkit import sampling, scaling
from exgen.toolkit.sampling import Drawn, Feature, VectorShape
from exgen.toolkit.tables import TableData, data_table


class RequiredScaling(scaling.ScalingSettings):
    scaling: Literal["min_max", "z_score"] = Field(
        "min_max", description="Fitted on the training rows and applied to the query too."
    )


class RowsToScale(TableData):
    query: Coordinates | None = Field(None, description="A new point, scaled like the rows.")


class RowsToScaleShape(VectorShape):
    rows: int = Field(4, ge=2, le=sampling.MAX_DRAWN_ROWS, description="How many training rows.")


def _column(stream: Draw, feature: Feature, count: int, settings: RequiredScaling) -> Drawn:
    make = partial(sampling.draw_point, stream, [feature] * count)
    return sampling.with_whole_mean(make) if settings.scaling == "z_score" else make()


def draw(stream: Draw, shape: RowsToScaleShape, settings: RequiredScaling) -> RowsToScale:
    features = shape.columns(settings)
    columns = [_column(stream, feature, shape.rows, settings) for feature in features]
    rows, query = tuple(zip(*columns, strict=True)), sampling.draw_point(stream, features)
    if len({query, *rows}) <= shape.rows <= max(feature.steps for feature in features) // 2:
        raise Unusable("a row is repeated", "widen the features or lower `rows`")
    return RowsToScale(features=shape.names, rows=rows, query=query)


def question(data: RowsToScale, settings: RequiredScaling) -> Iterator[Block]:
    yield data_table(data)
    if settings.scaling == "min_max":
        rule = text(
            "Use min-max scaling to the range 0 to 1, with each feature's minimum and maximum."
        )
    elif settings.deviation == "sample":
        rule = text(
            "Use z-scores, with each feature's mean and sample standard deviation "
            "(divisor $n - 1$)."
        )
    else:
        rule = text(
            "Use z-scores, with each feature's mean and population standard deviation "
            "(divisor $n$)."
        )
    fitted = text("Take these from the training rows, without $Q$.")
    yield Paragraph((rule, " ", fitted) if data.query else rule)


# Scaling is the whole task here, so copying the table out is no mistake to give credit for.
scaled_rows = replace(scaling.scaled_rows, mistakes=[])
scaled_query = replace(scaling.scaled_query, mistakes=[])


@scaled_query.mistake(
    "query_clipped",
    "You kept the query within 0 to 1. Scaled by the training rows, it may fall outside.",
    when=lambda data, settings: settings.scaling == "min_max",
    situational=True,
)
def _clipped(data: RowsToScale, offsets: Vector, spreads: Vector) -> Vector:
    return tuple(min(max(x, 0), 1) for x in scaling.scale(data.query or (), offsets, spreads))


KIND = Kind(
    title="Feature scaling",
    steps=(*scaling.FIT_STEPS, scaled_rows, scaled_query),
    ask=("scaled_rows", "scaled_query"),
    draw=draw,
    question=question,
    validate=scaling.validate_scaling,
    cases={"query_outside_range": scaling.QUERY_OUTSIDE},
)
