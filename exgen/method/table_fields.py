"""How a kind's data are made from a table, for `data: {csv: ...}` and `generate: {sample: ...}`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain


@dataclass(frozen=True, kw_only=True)
class TableFields:
    """The field of the data that each piece of a table fills. An empty name leaves it out."""

    rows: str = ""
    """The measured columns, row by row."""
    features: str = ""
    """Their headings."""
    labels: str = ""
    """The outcome column, as classes."""
    targets: str = ""
    """The same as numbers. With both, the column's cells decide."""
    outcome: str = ""
    """Its heading."""
    classes: str = ""
    """In a sample, every class of the table."""
    points: tuple[str, ...] = ()
    """In a sample, each gets one further row."""
    query: str = ""
    """The point of which a spec may give several, with `each`. Default: a field of that name."""
    distances: str = ""
    """A square table that may be given in place of `rows`."""
    size: str = ""
    """The field of the shape that says how many rows a sample has."""
    gaps: bool = False
    """Whether `rows` may lack values, which are then passed on as written. A sample is drawn
    from the complete rows, and its last value is then `?`."""
    needs_headings: bool = False
    """Whether other fields refer to columns by name, so that a check code must carry them."""
    number_columns: tuple[str, ...] = ()
    """In place of rows and an outcome: each is filled from the column with its name."""
    word_columns: tuple[str, ...] = ()
    """The same for columns of classes."""
    labelled_tables: Mapping[str, str] = field(default_factory=dict)
    """For other tables of numbers: the field for the classes that are pasted beside them."""
    class_tables: Mapping[str, str] = field(default_factory=dict)
    """For tables with a column for each class: the field that their pasted headings fill."""

    @property
    def headings(self) -> set[str]:
        return {self.features, self.outcome} - {""}

    @property
    def names(self) -> set[str]:
        """Every field of the data that is named."""
        single = (self.rows, self.features, self.labels, self.targets, self.outcome, self.classes)
        several = (*self.points, *self.number_columns, *self.word_columns)
        others = chain(*self.labelled_tables.items(), *self.class_tables.items())
        return {*single, self.query, self.distances, *several, *others} - {""}
