"""Tables whose columns are of mixed types and may have gaps: reading and drawing them."""

from collections.abc import Callable
from typing import Annotated, Any, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from exgen.document import Message
from exgen.method import MAX_COLUMNS, Data, Draw, Exact, Positive, Settings, Shape, Text, Unusable
from exgen.toolkit.attributes import Attribute, Value, cell_type, read_cells, sample_attributes
from exgen.toolkit.checks import require_varied
from exgen.toolkit.metrics.mixed import known_values
from exgen.toolkit.mixed_sampling import leave_gaps
from exgen.toolkit.pairwise import limit_rows

_Cell = Annotated[Value, *cell_type("number", "string", "boolean", "null")]


class MixedData(Data):
    features: tuple[Attribute, ...] = Field(
        min_length=1,
        max_length=MAX_COLUMNS,
        description="Each column's name, type and levels. A name alone is a numeric column.",
    )
    rows: tuple[tuple[_Cell, ...], ...] = Field(
        min_length=2, description='The objects. A missing value is `null` or `"?"`.'
    )

    @field_validator("features", mode="before", json_schema_input_type=list[Attribute | Text])
    @classmethod
    def _names_are_numeric(cls, given: Any) -> Any:
        if not isinstance(given, (list, tuple)):
            return given
        return [{"name": f, "type": "numeric"} if isinstance(f, str) else f for f in given]

    @field_validator("rows")
    @classmethod
    def _read(cls, rows: Any, info: ValidationInfo) -> Any:
        features = info.data.get("features")
        if features is None:  # their own error is the one to report
            return rows
        return read_cells(features, rows)

    @model_validator(mode="after")
    def _can_be_compared(self) -> Self:
        limit_rows(self.rows)
        for index, feature in enumerate(self.features):
            known = known_values(self, index)
            if feature.type == "numeric" and known[1:]:
                require_varied(known, feature.name, index, "rows")
        return self

    @property
    def types(self) -> tuple[Attribute, ...]:
        return self.features


class DrawnAttribute(Attribute):
    min: Exact = Field(0, description="A numeric feature's lowest value.")
    max: Exact = Field(20, description="Its highest.")
    step: Positive = Field(1, description="The gap between its values.")

    @model_validator(mode="after")
    def _can_be_drawn(self) -> Self:
        if self.type == "nominal" and not self.levels:
            raise Unusable("a nominal feature has no `levels`", "list the values to draw from")
        if self.min + self.step > self.max:
            raise Unusable("there is no room for two values", "raise `max` or lower `step`")
        return self

    def draw(self, stream: Draw) -> Value:
        if self.levels:
            return stream.choice(self.levels)
        if self.type == "asymmetric":
            return int(stream.uniform() < 0.45)
        return stream.number(self.min, self.max, self.step)


def _sample(worded: Callable[[Message], str]) -> tuple[DrawnAttribute, ...]:
    return tuple(DrawnAttribute.model_construct(**own) for own in sample_attributes(worded))


class MixedShape(Shape):
    features: tuple[DrawnAttribute, ...] = Field(
        _sample(lambda message: message.id),
        min_length=1,
        max_length=30,
        description="Each column's name and type, with its levels or its min, max and step.",
    )
    rows: int = Field(3, ge=2, le=30, description="How many objects.")
    missing: int = Field(0, ge=0, description="How many values to leave out.")

    @model_validator(mode="after")
    def _leaves_values(self) -> Self:
        if 2 * self.missing > self.rows * len(self.features):
            raise Unusable("over half of the values would be missing", "lower it", ("missing",))
        return self


def draw(stream: Draw, shape: MixedShape, settings: Settings) -> MixedData:
    drawn = shape.features if "features" in shape.model_fields_set else _sample(stream.worded)
    rows = [[feature.draw(stream) for feature in drawn] for _ in range(shape.rows)]
    rows = leave_gaps(stream, rows, shape.missing)
    if len(set(map(tuple, rows))) < shape.rows:
        raise Unusable("a row is repeated", "add features or levels, or lower `rows`")
    features = tuple(Attribute(name=f.name, type=f.type, levels=f.levels) for f in drawn)
    return MixedData(features=features, rows=tuple(map(tuple, rows)))
