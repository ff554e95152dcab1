"""Tables whose columns may hold words and have gaps: their types, and how they are read."""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import Field, PlainSerializer, PlainValidator, WithJsonSchema, model_validator
from pydantic.json_schema import SkipJsonSchema

from exgen.document import Message, text
from exgen.errors import suggest
from exgen.exact import Fraction, Rational
from exgen.method import MAX_COLUMNS, MAX_ROWS, Model, Text, Unusable, to_rational
from exgen.method.model import Rectangular, as_word, to_json_number
from exgen.reading.data_tables import as_bit
from exgen.toolkit.checks import require_different, require_length
from exgen.toolkit.tables import HasFeatures, LabelledData, TableData, rows_of

Value: TypeAlias = Rational | str | None
"""None is a missing value."""


Levels = Annotated[tuple[Text, ...], Field(min_length=2, max_length=100)]


def is_gap(written: object) -> bool:
    return written is None or (type(written) is str and written.strip() in ("", "?", "null"))


def to_bit(value: object) -> int:
    if (bit := as_bit(written := str(value).strip())) is not None:
        return bit
    cause = ("an empty value" if value is None else f"`{written[:40]}`") + " is not a bit"
    said = text(
        "“%(typed)s” is not a bit. Write 1 for present and 0 for absent.", typed=written[:40]
    )
    raise Unusable(cause, "write 1 or yes for present, and 0 or no for absent", said=said)


class Attribute(Model):
    name: Text | None = Field(None, description="The column's heading.")
    type: Literal["numeric", "nominal", "ordinal", "asymmetric"] = Field(
        description="Numeric is scaled by its range; asymmetric is a bit whose 0s say little."
    )
    levels: Levels | None = Field(
        None, description="An ordinal's values from lowest to highest, or a nominal's values."
    )

    @model_validator(mode="after")
    def _levels_fit(self) -> Self:
        if self.type == "ordinal" and not self.levels:
            cause = "an ordinal feature has no `levels`"
            said = text("List the levels of an ordinal feature, from lowest to highest.")
            raise Unusable(cause, "list them from lowest to highest", said=said)
        if self.levels and self.type not in ("ordinal", "nominal"):
            cause = f"a feature of type {self.type} has no levels"
            said = text("Only ordinal and nominal features have levels.")
            raise Unusable(cause, "remove them, or make it ordinal", ("levels",), said=said)
        require_different([level.casefold() for level in self.levels or ()], "a level", "levels")
        return self

    def read(self, written: object, seen: dict[str, str]) -> Value:
        """`seen` holds the column's spellings so far, as capitals make no difference."""
        if is_gap(written) and str(written) not in (self.levels or ()):
            return None
        if self.type == "numeric":
            return to_rational(written)
        if self.type == "asymmetric":
            return to_bit(written)
        name = " ".join(str(written).split())
        if isinstance(written, (list, tuple, dict)) or len(name) > 200:
            raise Unusable("expected one short name", "write it as text, in quotes if need be")
        if self.levels and name.casefold() not in seen:
            said = text("“%(typed)s” is not one of its feature’s levels.", typed=name)
            cause = f"`{name}` is not one of the levels"
            raise Unusable(cause, suggest(name, self.levels), said=said)
        return seen.setdefault(name.casefold(), name)


def cell_type(*json_types: str) -> tuple[object, ...]:
    """Annotates a cell that `read_cells` reads."""
    return (
        PlainValidator(lambda value: value),
        PlainSerializer(lambda v: v if v is None or isinstance(v, str) else to_json_number(v)),
        WithJsonSchema({"type": list(json_types)}),
    )


def read_cells(
    features: Sequence[Attribute], rows: Sequence[Sequence[Any]]
) -> tuple[tuple[Value, ...], ...]:
    spellings = [{level.casefold(): level for level in f.levels or ()} for f in features]

    def cell(row: int, column: int) -> Value:
        try:
            return features[column].read(rows[row][column], spellings[column])
        except Unusable as fault:
            raise fault.moved(row, column) from None

    for index, row in enumerate(rows):
        if len(row) != len(features):
            cause = f"row {index + 1} has {len(row)} values for {len(features)} features"
            said = text(
                "Row %(row)s needs one value for each feature. Write ? for one that is missing.",
                row=index + 1,
            )
            raise Unusable(
                cause, "give one per feature, with `null` if missing", (index,), said=said
            )
    return tuple(tuple(cell(i, j) for j in range(len(features))) for i in range(len(rows)))


def sample_attributes(worded: Callable[[Message], str]) -> list[dict[str, Any]]:
    """A feature of each type, as `generate` takes them."""
    colours = tuple(map(worded, (text("red"), text("green"), text("blue"))))
    sizes = tuple(map(worded, (text("small"), text("medium", context="size"), text("large"))))
    return [
        {"name": worded(text("Colour")), "type": "nominal", "levels": colours},
        {"name": worded(text("Size")), "type": "ordinal", "levels": sizes},
        {"name": worded(text("Price")), "type": "numeric", "min": 10, "max": 60, "step": 5},
        {"name": worded(text("On offer")), "type": "asymmetric"},
    ]


_NUMERIC, _NOMINAL = (Attribute.model_construct(type=own) for own in ("numeric", "nominal"))


def _is_word(cell: object) -> bool:
    return type(cell) is str and not is_number(cell)


def is_number(cell: str) -> bool:
    try:
        to_rational(cell)
    except Unusable:
        return False
    return True


def _as_it_looks(column: Sequence[object]) -> Attribute:
    """A stray word among numbers is more likely a slip than a level."""
    known = [cell for cell in column if not is_gap(cell)]
    return _NOMINAL if 2 * sum(map(_is_word, known)) > len(known) else _NUMERIC


def attributes_of(data: HasFeatures) -> Sequence[Attribute]:
    """Each column's type. It is numeric unless the data say otherwise."""
    if types := getattr(data, "types", None):
        return types  # type: ignore[no-any-return]
    return (_NUMERIC,) * len(rows_of(data)[0])


MixedPoint = Annotated[
    tuple[Annotated[Any, *cell_type("number", "string")], ...],
    Field(min_length=1, max_length=MAX_COLUMNS),
]
MixedQuery = Annotated[MixedPoint, Field(description="The new point.")]
_NAME_OR_ATTRIBUTE = WithJsonSchema({"type": ["string", "number", "boolean", "object"]})


class MixedTable(TableData):
    """Its `rows` and any `query` may hold words and gaps. The metric says whether it takes them."""

    features: Annotated[
        tuple[Annotated[Text, _NAME_OR_ATTRIBUTE], ...] | None,
        Field(description="The names of the columns."),
    ] = None
    rows: Annotated[
        tuple[MixedPoint, ...], Field(min_length=1, max_length=MAX_ROWS), Rectangular
    ] = Field(description="The training rows.")
    types: SkipJsonSchema[tuple[Attribute, ...] | None] = Field(
        None, description="Filled in from `features`, where each may have a `type` and `levels`."
    )

    @model_validator(mode="before")
    @classmethod
    def _types_apart(cls, given: Any) -> Any:
        features = given.get("features") if isinstance(given, dict) else None
        if not isinstance(features, list) or not any(isinstance(f, Mapping) for f in features):
            return given
        described = [
            {as_word(k): v for k, v in f.items()} if isinstance(f, Mapping) else {"name": f}
            for f in features
        ]
        names = [own.pop("name", f"x{n}") for n, own in enumerate(described, 1)]
        rows = [row for row in given.get("rows") or () if isinstance(row, list | tuple)]
        for column, own in enumerate(described):
            cells = [row[column] for row in rows if row[column:]]
            own.setdefault("type", "nominal" if "levels" in own else _as_it_looks(cells).type)
        return {**given, "features": names, "types": described}

    @model_validator(mode="after")
    def _read(self) -> Self:
        query = getattr(self, "query", None)
        points = (*self.rows, query) if query else self.rows
        if not self.types and all(type(x) in (int, Fraction) for point in points for x in point):
            read: Sequence[Any] = [tuple(map(to_rational, point)) for point in points]
        else:
            require_length(self.types, len(self.rows[0]), "types", "column of `rows`")
            types = self.types or tuple(map(_as_it_looks, zip(*self.rows, strict=True)))
            try:
                read = read_cells(types, points)
            except Unusable as fault:
                row, *column = fault.at
                point_at = ("query",) if row == len(self.rows) else ("rows", row)
                raise fault.moved(*point_at, *column) from None
            if any(own.type != "numeric" for own in types):
                self._settle("types", types)
        self._settle("rows", tuple(read[: len(self.rows)]))
        if query:
            self._settle("query", read[-1])
        return self


class MixedLabelledData(MixedTable, LabelledData):
    pass
