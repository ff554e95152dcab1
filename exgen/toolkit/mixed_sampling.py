"""Drawing tables with words and gaps. A word is drawn as its place among its feature's levels."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field, field_validator, model_validator

from exgen.method import Draw, Text, Unusable
from exgen.method.model import as_word
from exgen.toolkit.attributes import Attribute, Levels, MixedTable, sample_attributes
from exgen.toolkit.metrics import MetricSettings, squared
from exgen.toolkit.sampling import (
    ClassShape,
    Feature,
    TargetShape,
    VectorShape,
    draw_classes,
    draw_targets,
    listed_features,
    whole_distance_from,
)

_Table = TypeVar("_Table", bound=MixedTable)


class MixedFeature(Feature):
    type: Literal["numeric", "nominal", "ordinal", "asymmetric"] = Field(
        "numeric", description="With `levels` the default is nominal."
    )
    levels: Levels | None = Field(None, description="The words to draw from, lowest first.")

    @model_validator(mode="before")
    @classmethod
    def _counts_its_levels(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        own = {as_word(key): value for key, value in given.items()}
        if isinstance(levels := own.get("levels"), list | tuple) and levels[1:]:
            return {"type": "nominal", **own, "min": 0, "max": len(levels) - 1, "step": 1}
        if (sort := as_word(own.get("type"))) in ("nominal", "ordinal") and not levels:
            raise Unusable(
                f"a feature of type {sort} has no `levels`", "list the words to draw from"
            )
        return own | {"min": 0, "max": 1, "step": 1} if sort == "asymmetric" else given


class MixedColumns(VectorShape):
    features: Annotated[tuple[MixedFeature, ...], Field(min_length=1, max_length=30)] | None = (
        Field(
            None,
            description="A number of columns, or a list that names or describes each.",
            examples=VectorShape.model_fields["features"].examples,
        )
    )
    missing: int = Field(0, ge=0, description="How many values of the rows to leave out.")

    @field_validator(
        "features", mode="before", json_schema_input_type=int | list[MixedFeature | Text]
    )
    @classmethod
    def _expand(cls, given: Any) -> Any:
        return listed_features(given)


class MixedClassShape(MixedColumns, ClassShape):
    pass


class MixedTargetShape(MixedColumns, TargetShape):
    pass


def draw_queried(stream: Draw, shape: Any, settings: MetricSettings) -> dict[str, Any]:
    """Rows with targets, if the shape has a `target`, or else with classes; and a query.
    It steers towards the cases `exact_match` and `whole_distances`."""
    has_target = getattr(shape, "target", None)
    fields = (draw_targets if has_target else draw_classes)(stream, shape, settings)
    if "whole_distances" in stream.cases and settings.metric == "euclidean":
        allowed = whole_distance_from(fields["query"], shape.columns(settings))
        if len(allowed) < len(fields["rows"]):
            raise Unusable("too few points lie at a whole distance", "widen the features")
        for index, row in enumerate(fields["rows"]):
            fields["rows"][index] = nearest = min(allowed, key=partial(squared, row))
            allowed.remove(nearest)
    if "exact_match" in stream.cases:
        fields["query"] = stream.choice(fields["rows"])
    return fields


def leave_gaps(stream: Draw, rows: Sequence[Sequence[Any]], count: int) -> list[list[Any]]:
    gappy, width = list(map(list, rows)), len(rows[0])
    if 2 * count > len(rows) * width:
        raise Unusable("over half of the values would be missing", "lower `missing`")
    for place in stream.sample(range(len(rows) * width), count):
        gappy[place // width][place % width] = None
    return gappy


def draw_mixed(
    model: type[_Table],
    stream: Draw,
    shape: MixedColumns,
    settings: MetricSettings,
    draw_numbers: Callable[[Draw, Any, Any], dict[str, Any]] = draw_queried,
) -> _Table:
    """The `model`, from the fields that `draw_numbers` gives."""
    if settings.takes_gaps and not shape.features and not getattr(shape, "centres", None):
        sample = [{**own, "trend": "any"} for own in sample_attributes(stream.worded)]
        shape = shape.model_copy(
            update={"features": tuple(map(MixedFeature.model_validate, sample))}
        )
    fields, features = draw_numbers(stream, shape, settings), shape.features or ()
    if any(own.type != "numeric" or own.levels for own in features):

        def worded(point: tuple[Any, ...]) -> list[Any]:
            return [f.levels[x] if f.levels else x for f, x in zip(features, point, strict=True)]

        fields["types"] = [Attribute(name=None, type=f.type, levels=f.levels) for f in features]
        fields["rows"] = list(map(worded, fields["rows"]))
        fields |= {"query": worded(fields["query"])} if "query" in fields else {}
    if shape.missing:
        fields["rows"] = leave_gaps(stream, fields["rows"], shape.missing)
    return model(**fields)
