"""Drawing a variant's rows from an instructor's own table."""

from typing import Annotated, Any

from pydantic import Field, create_model

from exgen.method import Data, Draw, Exact, Model, Shape, TableFields, Text, Unusable
from exgen.spec.carried import ROW_NAMES
from exgen.spec.source import Source

_USUAL_SIZE = 8
_Cell = Annotated[Exact | Text | None, Field(union_mode="left_to_right")]


class Sampler:
    def __init__(self, source: Source, data: type[Data], fields: TableFields) -> None:
        """The source holds the whole table, under the names of the fields that it fills."""
        self._data, self._fields = data, fields
        per_row: dict[str, Any] = {
            fields.rows: tuple[tuple[_Cell, ...], ...],
            "names": tuple[Text, ...],
            **dict.fromkeys((fields.labels, *fields.word_columns), tuple[Text, ...]),
            **dict.fromkeys((fields.targets, *fields.number_columns), tuple[Exact, ...]),
        }
        types = per_row | {fields.features: tuple[Any, ...] | None, fields.outcome: Text | None}
        keys: dict[str, Any] = {key: (own, None) for key, own in types.items() if key}
        table = dict(source.validate(create_model("Sample", __base__=Model, **keys)))
        self._headings = {key: table[key] for key in fields.headings}
        self._columns = {key: table[key] for key in per_row if table.get(key)}
        if len(sizes := set(map(len, self._columns.values()))) != 1:
            raise source.error(
                "the table is empty or its columns differ in length", "name a CSV file"
            )
        self._rows, labels = (self._columns.get(key, ()) for key in (fields.rows, fields.labels))
        # A repeated row would make a repeated point or a zero distance.
        usable = {row: i for i, row in enumerate(self._rows)}.values() or range(sizes.pop())
        self._groups: dict[str, list[int]] = {}
        for index in usable:
            self._groups.setdefault(labels[index] if labels else "", []).append(index)

    def draw(self, stream: Draw, shape: Shape | None) -> Data:
        """Rows with the classes evenly represented, and further rows as the query."""
        fields = self._fields
        count = getattr(shape, fields.size) if fields.size else _USUAL_SIZE
        wanted = count + len(fields.points)
        picked = {name: stream.sample(rows, wanted) for name, rows in self._groups.items()}
        if sum(map(len, picked.values())) < wanted:
            remedy = f"lower `{fields.size}`" if fields.size else "add rows"
            raise Unusable(f"the table has fewer than {wanted} different rows", remedy)
        pool = picked[stream.aim(list(picked))]
        if len(pool) < len(fields.points):
            raise Unusable("a class has too few rows to supply the query", "add rows")
        found: dict[str, Any] = {key: self._rows[pool.pop()] for key in fields.points}
        turns = [(n, stream.uniform(), i) for rows in picked.values() for n, i in enumerate(rows)]
        chosen = stream.shuffled([index for *_, index in sorted(turns)[:count]])
        found |= {key: [column[i] for i in chosen] for key, column in self._columns.items()}
        if fields.classes and fields.labels in self._columns:
            found[fields.classes] = list(self._groups)
        if fields.gaps:
            found[fields.rows][-1] = (*found[fields.rows][-1][:-1], "?")
        names = tuple(found.pop("names", ()))
        data = self._data(**found, **self._headings)
        return data.model_copy(update={ROW_NAMES: data.names_kept(names, found)}) if names else data
