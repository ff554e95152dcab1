"""The dissimilarity of objects with nominal, ordinal, numeric and asymmetric attributes."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice
from typing import Annotated, Any, Self, TypeAlias

from pydantic import Field, ValidationInfo, field_validator, model_validator

from exgen import method
from exgen.document import Block, Inline, Math, Message, say, text
from exgen.exact import UNDEFINED, Number, Special, divide, ratio, total
from exgen.method import PROPORTION, Matrix, Show, Unusable, Vector, frac, given, step
from exgen.toolkit import attributes, pairwise
from exgen.toolkit.attributes import Attribute, Value
from exgen.toolkit.checks import require_varied
from exgen.toolkit.metrics import mixed
from exgen.toolkit.metrics.mixed import spans
from exgen.toolkit.mixed_sampling import leave_gaps
from exgen.toolkit.tables import BY_ROW, named_rows, symbols

Coded: TypeAlias = tuple[tuple[Any, ...], ...]
Cells: TypeAlias = tuple[tuple[Number | Special, ...], ...]
_Cell = Annotated[Value, *attributes.cell_type("number", "string", "boolean", "null")]


class MixedData(method.Data):
    features: tuple[Attribute, ...] = Field(
        min_length=1,
        max_length=method.MAX_COLUMNS,
        description="Each column's name, type and levels. A name alone is a numeric column.",
    )
    rows: tuple[tuple[_Cell, ...], ...] = Field(
        min_length=2, description='The objects. A missing value is `null` or `"?"`.'
    )

    @field_validator(
        "features", mode="before", json_schema_input_type=list[Attribute | method.Text]
    )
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
        return attributes.read_cells(features, rows)

    @model_validator(mode="after")
    def _can_be_compared(self) -> Self:
        pairwise.limit_rows(self.rows)
        for index, feature in enumerate(self.features):
            known = mixed.known_values(self, index)
            if feature.type == "numeric" and known[1:]:
                require_varied(known, feature.name, index, "rows")
        return self

    @property
    def types(self) -> tuple[Attribute, ...]:
        return self.features


class DrawnAttribute(Attribute):
    min: method.Exact = Field(0, description="A numeric feature's lowest value.")
    max: method.Exact = Field(20, description="Its highest.")
    step: method.Positive = Field(1, description="The gap between its values.")

    @model_validator(mode="after")
    def _can_be_drawn(self) -> Self:
        if self.type == "nominal" and not self.levels:
            raise Unusable("a nominal feature has no `levels`", "list the values to draw from")
        if self.min + self.step > self.max:
            raise Unusable("there is no room for two values", "raise `max` or lower `step`")
        return self

    def draw(self, stream: method.Draw) -> Value:
        if self.levels:
            return stream.choice(self.levels)
        if self.type == "asymmetric":
            return int(stream.uniform() < 0.45)
        return stream.number(self.min, self.max, self.step)


def _sample(worded: Callable[[Message], str]) -> tuple[DrawnAttribute, ...]:
    return tuple(
        DrawnAttribute.model_construct(**own) for own in attributes.sample_attributes(worded)
    )


class MixedShape(method.Shape):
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


def draw(stream: method.Draw, shape: MixedShape, settings: method.Settings) -> MixedData:
    drawn = shape.features if "features" in shape.model_fields_set else _sample(stream.worded)
    rows = [[feature.draw(stream) for feature in drawn] for _ in range(shape.rows)]
    rows = leave_gaps(stream, rows, shape.missing)
    if len(set(map(tuple, rows))) < shape.rows:
        raise Unusable("a row is repeated", "add features or levels, or lower `rows`")
    features = tuple(Attribute(name=f.name, type=f.type, levels=f.levels) for f in drawn)
    return MixedData(features=features, rows=tuple(map(tuple, rows)))


def _shown(value: Value) -> Inline:
    return "?" if value is None else value if isinstance(value, str) else Math(given(value))


def question(data: MixedData, settings: method.Settings) -> Iterator[Block]:
    rows = (map(_shown, row) for row in data.rows)
    yield named_rows(
        (text("Row"), *mixed.attribute_names(data)), symbols("P", len(data.rows)), rows
    )
    yield from mixed.contribution_rules(data)
    if any(
        all(map(mixed.is_left_out, data.features, *pair)) for pair in combinations(data.rows, 2)
    ):
        yield say("If a pair has no feature left, answer “undefined”.")


def _recoded(data: MixedData, code: mixed.Coding) -> Coded:
    return tuple(mixed.coded(data.features, row, code) for row in data.rows)


@step()
def ranked(data: MixedData) -> Coded:
    """The table with ranks in place of ordinal values."""
    return _recoded(data, mixed.rank)


def _are_numbers(levels: Sequence[str]) -> bool:
    return all(map(attributes.is_number, levels))


@ranked.mistake(
    "raw_values_for_ranks",
    "You used the values of an ordinal feature. Use their ranks.",
    when=lambda data, s: any(
        f.type == "ordinal" and _are_numbers(f.levels or ()) for f in data.features
    ),
    situational=True,
)
def _raw_values(data: MixedData) -> Coded:
    return _recoded(
        data,
        lambda levels, x: method.to_rational(x) if _are_numbers(levels) else levels.index(x) + 1,
    )


@step(
    PROPORTION,
    method.Axis(
        lambda data, settings: [
            Math(pairwise.pair_tex(*pair)) for pair in pairwise.lower_pairs(len(data.rows))
        ]
    ),
    method.Axis(mixed.attribute_names),
    prompt="Give what each feature contributes to each pair, or “none” if it is left out.",
)
def contributions(data: MixedData, ranked: Coded, spans: Vector) -> Cells:
    return tuple(
        tuple(map(mixed.contribution, data.features, ranked[i], ranked[j], spans))
        for i, j in pairwise.lower_pairs(len(ranked))
    )


@contributions.explain
def _explain_contributions(
    show: Show, data: MixedData, ranked: Coded, spans: Vector, contributions: Cells
) -> Iterator[Block]:
    def cell(feature: Attribute, x: Any, y: Any, span: Number, value: Number | Special) -> Inline:
        if isinstance(value, Special):
            return text("left out: missing") if None in (x, y) else text("left out: both 0")
        if feature.type in ("nominal", "asymmetric"):
            return text("differ: $1$") if value else text("equal: $0$")
        gap = rf"\lvert {show(x)} - {show.term(y)} \rvert"
        return show.cell(frac(gap, show(span)), value=value)

    pairs = list(islice(pairwise.lower_pairs(len(ranked)), pairwise.MOST_WORKED))
    rows = (
        map(cell, data.features, ranked[i], ranked[j], spans, values)
        for (i, j), values in zip(pairs, contributions, strict=False)
    )
    yield named_rows(
        (text("Pair"), *mixed.attribute_names(data)),
        [Math(pairwise.pair_tex(*p)) for p in pairs],
        rows,
    )


def _combined(
    data: MixedData, contributions: Cells, combine: Callable[[list[Number]], Number | Special]
) -> Cells:
    return pairwise.symmetric(
        len(data.rows),
        lambda i, j: (
            0 if i == j else combine(mixed.counted_terms(contributions[i * (i - 1) // 2 + j]))
        ),
    )


@step(
    PROPORTION,
    BY_ROW,
    BY_ROW,
    title="Dissimilarity matrix",
    prompt="Fill in the dissimilarity $d$ of each pair of rows.",
    formula=f"d = {mixed.MEAN_CONTRIBUTION}",
    triangle=True,
)
def matrix(data: MixedData, contributions: Cells) -> Cells:
    return _combined(data, contributions, lambda values: ratio(total(values), len(values)))


@matrix.explain
def _explain_matrix(show: Show, contributions: Cells, matrix: Matrix) -> Iterator[Block]:
    rows = (
        (
            Math(pairwise.pair_tex(i, j)),
            show.cell(show.mean(mixed.counted_terms(values)), value=matrix[i][j]),
        )
        for (i, j), values in zip(pairwise.lower_pairs(len(matrix)), contributions, strict=True)
    )
    yield from pairwise.working_table((text("Pair"), text("Dissimilarity")), rows)
    yield from pairwise.matrix_table(show, matrix)


matrix.mistake(
    "not_averaged", mixed.NOT_AVERAGED, when=lambda data, settings: len(data.features) > 1
)(lambda data, contributions: _combined(data, contributions, total))


@matrix.mistake("left_out_counted", mixed.LEFT_OUT_COUNTED, situational=True)
def _over_all_features(data: MixedData, contributions: Cells) -> Cells:
    return _combined(data, contributions, lambda values: divide(total(values), len(data.features)))


@contributions.mistake(
    "left_out_counted", mixed.LEFT_OUT_COUNTED, when=mixed.has_type("asymmetric"), situational=True
)
def _zeros_counted(data: MixedData, ranked: Coded, spans: Vector) -> Cells:
    as_nominal = Attribute(name=None, type="nominal", levels=None)
    features = tuple(as_nominal if f.type == "asymmetric" else f for f in data.features)
    symmetrical = data.model_copy(update={"features": features})
    cells: Cells = contributions.recipe.function(symmetrical, ranked, spans)
    return cells


def _complement(matrix: Cells) -> Cells:
    return tuple(
        tuple(UNDEFINED if isinstance(d, Special) else 1 - d for d in row) for row in matrix
    )


matrix.mistake(
    "complement", "You mixed up similarity and dissimilarity. Each is 1 minus the other."
)(_complement)


@step(
    PROPORTION,
    BY_ROW,
    BY_ROW,
    prompt="Fill in the similarity $s = 1 - d$ of each pair of rows.",
    formula="s = 1 - d",
    triangle=True,
)
def similarities(matrix: Cells) -> Cells:
    return _complement(matrix)


@similarities.explain
def _explain_similarities(show: Show, similarities: Matrix) -> Iterator[Block]:
    yield say("Subtract each dissimilarity from 1.")
    yield from pairwise.matrix_table(show, similarities)


def _shares_an_absence(work: method.Work) -> bool:
    data = work["data"]
    return any(
        feature.type == "asymmetric" and mixed.known_values(data, column).count(0) > 1
        for column, feature in enumerate(data.features)
    )


KIND = method.Kind(
    title="Proximity with mixed attributes",
    steps=(ranked, spans, contributions, matrix, similarities),
    ask=("matrix",),
    draw=draw,
    question=question,
    cases={
        "missing_value": method.Case(
            "A value is missing.",
            lambda work: any(None in row for row in work["data"].rows),
            shape={"missing": 1},
        ),
        "shared_absence": method.Case(
            "Two rows are both 0 in an asymmetric feature.", _shares_an_absence
        ),
    },
)
