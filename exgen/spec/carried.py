"""What any kind's data may carry beside its own fields: names for the rows, and further queries.

A kind never sees them in its model. They are read and written here.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field, field_validator

from exgen.method import MAX_ROWS, Data, Kind, Model, TableFields, Text, Unusable
from exgen.method.model import QUERIES, queries_of
from exgen.spec.source import Source
from exgen.spec.ways import MAX_BRANCHES, offered
from exgen.toolkit.names import fault_in_names
from exgen.toolkit.tables import rows_of

ROW_NAMES = "row_names"


class CarriedSpec(Model):
    names: tuple[Text, ...] = Field(
        (), max_length=MAX_ROWS, description="A name for each row, in place of P1, P2 and so on."
    )
    queries: int = Field(1, ge=1, le=MAX_BRANCHES, description="How many queries to draw.")

    @field_validator("names")
    @classmethod
    def _can_be_answered_with(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if fault := fault_in_names(names):
            raise fault
        return names


def row_names(data: Data) -> tuple[str, ...]:
    # `getattr` takes ten times as long on a model that lacks the name, and every box asks.
    names: tuple[str, ...] = vars(data).get(ROW_NAMES, ())
    return names


class DataForm:
    """A kind's data as a spec, a key or a check code has them."""

    def __init__(self, kind: Kind, table: TableFields) -> None:
        self._model, self._table, self.query = kind.data, table, table.query
        own = kind.data.model_fields.keys() | kind.shape.model_fields.keys()
        needs = {"names": table.rows, "queries": table.query}
        self.keys = [key for key, field in needs.items() if field and key not in own]
        """Those of `CarriedSpec` that the kind has the fields for, and does not use itself."""

    def split(self, section: Source, *keys: str) -> tuple[CarriedSpec, Source]:
        """Those of the keys that this kind can carry, and the rest of the section."""
        mine = [key for key in keys if key in self.keys]
        return section.only(*mine).validate(CarriedSpec), section.without(*mine)

    def read(self, source: Source) -> Data:
        if not isinstance(source.value, Mapping):
            return source.validate(self._model)
        if self.keys:
            source = source.mapping("`data`")
        carried, source = self.split(source, "names")
        lists = offered(source, "each")
        for key in lists.keys() - {self.query}:
            raise source.error(f"`{key}` cannot take `each`", "only settings and `query` can", key)
        points = lists.get(self.query, ())
        if len(points) > MAX_BRANCHES:
            raise source.error(f"over {MAX_BRANCHES} queries", "list fewer", self.query)
        sources = [source.updated(Source({self.query: point})) for point in points] or [source]
        try:
            data = self.with_queries([own.validate(self._model) for own in sources])
            names = data.names_kept(carried.names, source.value)
            if names and len(names) != (count := self._size(data)):
                cause = f"there are {len(names)} names for {count} rows"
                raise Unusable(cause, "give one for each row", ("names",))
        except Unusable as fault:
            raise source.error(fault.cause, fault.remedy, *fault.at) from None
        return self.named(data, names)

    def restored(self, written: Mapping[str, Any]) -> Data:
        """What `write` gave. Marking a class does this for every student."""
        if "names" in written or isinstance(written.get(self.query), Mapping):
            return self.read(Source(written))
        return self._model.model_validate(written)

    def write(self, data: Data, **options: Any) -> dict[str, Any]:
        def dump(own: Data) -> dict[str, Any]:
            return own.model_dump(mode="json", by_alias=True, **options or {"exclude_none": True})

        written = dump(data)
        if queries := queries_of(data):
            each = (data.model_copy(update={self.query: query}) for query in queries)
            written[self.query] = {"each": [dump(own)[self.query] for own in each]}
        return written | ({"names": list(row_names(data))} if row_names(data) else {})

    def with_queries(self, each: Sequence[Data]) -> Data:
        """The first of the data, carrying the queries of all."""
        if not each[1:]:
            return each[0]
        queries = tuple(getattr(data, self.query) for data in each)
        if None in queries:
            raise Unusable("these settings have no query", "remove `queries`", ("generate",))
        if len(set(queries)) < len(queries):
            raise Unusable("two queries are the same", "change one", (self.query,))
        return each[0].model_copy(update={QUERIES: queries})

    def with_query_of(self, data: Data, other: Data) -> Data:
        """Raises `ValidationError` if it does not fit, and `Unusable` if it is one of the rows by
        chance: the table would give its answers away."""
        own, theirs = (d.model_dump(exclude_none=True, by_alias=True) for d in (data, other))
        fitted = self._model.model_validate(own | {self.query: theirs.get(self.query)})
        if self._asks_for_a_row(fitted) and not self._asks_for_a_row(other):
            remedy = "lower `queries` or `rows`, or give more rows to draw from"
            raise Unusable("a query is one of the rows", remedy)
        return self.named(fitted, row_names(data))

    def _asks_for_a_row(self, data: Data) -> bool:
        return getattr(data, self.query) in (getattr(data, self._table.rows, None) or ())

    def named(self, data: Data, names: Sequence[str]) -> Data:
        """The first of the names go to the rows."""
        if not names:
            return data
        if len(names) < (count := self._size(data)):
            cause = f"there are {len(names)} names for {count} rows"
            raise Unusable(cause, "add names, or lower `rows`", ("generate", "names"))
        return data.model_copy(update={ROW_NAMES: tuple(names[:count])})

    def _size(self, data: Any) -> int:
        """Distances or texts may stand in for the rows."""
        rows, distances = (
            getattr(data, key, ()) for key in (self._table.rows, self._table.distances)
        )
        return len(rows or distances or rows_of(data))
