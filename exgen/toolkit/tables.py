"""Tables of training rows: their data models, axes and place on the sheet."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated, Any, Protocol, Self

from pydantic import Field, model_validator

from exgen.document import Inline, Math, Table, series, text
from exgen.exact import Number, fixed, places_of
from exgen.method import (
    MAX_ROWS,
    Axis,
    Coordinates,
    Data,
    Exact,
    Kind,
    Matrix,
    Points,
    TableFields,
    Text,
    Vector,
    given,
)
from exgen.method.model import QUERIES
from exgen.toolkit.checks import require_classes
from exgen.toolkit.checks import require_length as require_length

Features = Annotated[tuple[Text, ...] | None, Field(description="The names of the columns.")]
Query = Annotated[Coordinates, Field(description="The new point.")]


class HasFeatures(Protocol):
    """Data with `features`, the names of the columns, which may be None."""

    @property
    def features(self) -> Sequence[str] | None: ...


class HasRows(HasFeatures, Protocol):
    """Data with `features` and training `rows`. A `query`, `labels` and `targets` are optional."""

    @property
    def rows(self) -> Matrix: ...


class HasClasses(Protocol):
    """Data with `classes`. If that is None, the `labels` give them."""

    @property
    def classes(self) -> Sequence[str] | None: ...


def rows_of(data: HasFeatures) -> Matrix:
    """Like the next three, it is empty if the kind has no such field or the spec leaves it out."""
    return getattr(data, "rows", None) or ()


def query_of(data: HasFeatures) -> Vector:
    return getattr(data, "query", None) or ()


def labels_of(data: HasFeatures | HasClasses) -> Sequence[str]:
    return getattr(data, "labels", None) or ()


def targets_of(data: HasFeatures) -> Vector:
    return getattr(data, "targets", None) or ()


class TableData(Data):
    """Rows of numbers. Any `query`, `labels` or `targets` of a subclass must fit them."""

    features: Features = None
    rows: Points = Field(description="The training rows.")

    @model_validator(mode="after")
    def _fits(self) -> Self:
        for key in ("features", "query"):
            require_length(getattr(self, key, None), len(self.rows[0]), key, "column of `rows`")
        for key in ("labels", "targets"):
            require_length(getattr(self, key, None), len(self.rows), key, "row")
        if classes := getattr(self, "classes", None):
            require_classes(labels_of(self), classes, "labels")
        return self


Labels = Annotated[tuple[Text, ...], Field(max_length=MAX_ROWS, description="Each row's class.")]
Targets = Annotated[tuple[Exact, ...], Field(max_length=MAX_ROWS, description="Each row's value.")]
Classes = Annotated[
    tuple[Text, ...] | None, Field(description="The classes in order. Default: as they appear.")
]
Outcome = Annotated[Text | None, Field(description="The heading of the label or target column.")]


class LabelledData(TableData):
    labels: Labels
    classes: Classes = None
    outcome: Outcome = None


class QueriedData(LabelledData):
    query: Query


class TargetData(TableData):
    targets: Targets
    outcome: Outcome = None


def table_fields(kind: Kind) -> TableFields:
    """The kind's own, or else those of its fields that are named as in this toolkit."""
    own = kind.data.model_fields
    if kind.table:
        return replace(kind.table, query=kind.table.query or "query" * ("query" in own))
    usual = ("rows", "features", "labels", "targets", "outcome", "classes", "query")
    names: dict[str, Any] = {name: name for name in usual if name in own}
    return TableFields(
        **names,
        points=tuple(name for name in ("query", "a", "b") if name in own),
        distances="matrix" * ("matrix" in own),
        size="rows" * ("rows" in kind.shape.model_fields),
        labelled_tables={"prototypes": "prototype_labels"} if "prototype_labels" in own else {},
        class_tables={"memberships": "classes"} if "memberships" in own else {},
    )


def classes_of(data: HasClasses, settings: object = None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(data.classes or labels_of(data)))


def row_count(data: HasRows, settings: object = None) -> int:
    return len(data.rows)


def symbols(letter: str, count: int) -> tuple[Math, ...]:
    """P₁, P₂, ..."""
    return tuple(Math(f"{letter}_{{{number}}}") for number in range(1, count + 1))


def row_name(row: int) -> Math:
    return Math(f"P_{{{row}}}")


def row_list(rows: Sequence[int]) -> Inline:
    return series([row_name(row) for row in rows])


def feature_names(data: HasFeatures, width: int | None = None) -> Sequence[Inline]:
    return data.features or symbols("x", width or len(rows_of(data)[0]))


def outcomes(data: HasFeatures) -> tuple[Inline, Sequence[Inline]] | None:
    """The heading and cells of the label or target column, if there is one."""
    heading = getattr(data, "outcome", None)
    if labels := labels_of(data):
        return heading or text("Class"), labels
    if targets := targets_of(data):
        return heading or Math("y"), _column(targets)
    return None


BY_ROW = Axis(lambda data, settings: symbols("P", len(data.rows)))
BY_FEATURE = Axis(lambda data, settings: feature_names(data))
BY_CLASS = Axis(classes_of, keyed=True)


def numbers(values: Sequence[Number]) -> tuple[Math, ...]:
    """Table cells for numbers from the data."""
    return tuple([Math(given(value)) for value in values])


def _column(values: Sequence[Any]) -> tuple[Inline, ...]:
    """The same, all to as many places, so that the column lines up. Words stay text."""
    own = [value for value in values if value is not None and not isinstance(value, str)]
    places = set(map(places_of, own))
    if None in places or len(places) <= 1:
        cells = iter(numbers(own))
    else:
        cells = (Math(fixed(value, max(filter(None, places)))) for value in own)
    return tuple(["?" if v is None else v if isinstance(v, str) else next(cells) for v in values])


def by_columns(
    header: Sequence[Inline],
    *columns: Iterable[Inline],
    align: str = "",
    highlight: Iterable[int] = (),
) -> Table:
    """As long as its shortest column. The rows in `highlight`, counted from 0, are set off."""
    return Table(tuple(header), tuple(zip(*columns, strict=False)), align, frozenset(highlight))


def by_row(
    header: Sequence[Inline], *columns: Iterable[Inline], rows: Iterable[int] | None = None
) -> Table:
    """Workings beside the names of the `rows`, which by default count from 1."""
    names = map(row_name, itertools.count(1) if rows is None else rows)
    return by_columns((text("Row"), *header), names, *columns, align="c" + "l" * len(header))


def named_rows(
    header: Sequence[Inline],
    names: Iterable[Inline],
    rows: Iterable[Iterable[Inline]],
    align: str = "",
) -> Table:
    """Each row opens with its name."""
    named = zip(names, rows, strict=False)
    return Table(tuple(header), tuple([(name, *row) for name, row in named]), align)


def by_feature(data: HasFeatures, heading: Inline, cells: Iterable[Inline]) -> Table:
    return by_columns((text("Feature"), heading), feature_names(data), cells, align="ll")


def with_columns(table: Table, header: Sequence[Inline], *columns: Iterable[Inline]) -> Table:
    """With more columns on its right."""
    own = zip(*table.rows, strict=True)
    return by_columns((*table.header, *header), *own, *columns, highlight=table.highlight)


def data_table(data: HasFeatures) -> Table:
    """The rows, named P₁, P₂, ..., with their labels or targets, and the query as Q."""
    header = (text("Row"), *feature_names(data))
    count, query = len(rows_of(data)), query_of(data)
    # Further queries are left to their own branches, but all are printed to as many places.
    points = (*rows_of(data), query, *getattr(data, QUERIES, ())) if query else rows_of(data)
    names = (*symbols("P", count), Math("Q"))
    cells = [*map(_column, zip(*points, strict=True))]
    if outcome := outcomes(data):
        header, cells = (*header, outcome[0]), [*cells, (*outcome[1], "?")]
    return by_columns(header, names, *cells, highlight=[count] if query else [])
