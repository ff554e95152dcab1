"""Drawing a variant's rows from an instructor's own table."""

from typing import Any

from pydantic import model_validator

from exgen.method import Draw, Exact, Kind, Model, Text, Unusable

_PER_ROW = ("rows", "labels", "targets", "actual", "predicted", "values")


class Sample(Model):
    features: tuple[Text, ...] | None = None
    outcome: Text | None = None
    rows: tuple[tuple[Exact, ...], ...] = ()
    labels: tuple[Text, ...] = ()
    targets: tuple[Exact, ...] = ()
    actual: tuple[Text, ...] = ()
    predicted: tuple[Text, ...] = ()
    values: tuple[Exact, ...] = ()

    @model_validator(mode="after")
    def _columns_agree(self) -> "Sample":
        if len({len(getattr(self, key)) for key in _PER_ROW} - {0}) != 1:
            raise Unusable("the table is empty or its columns differ in length", "name a CSV file")
        return self


class Sampler:
    def __init__(self, sample: Sample, kind: Kind) -> None:
        self._sample, self._kind = sample, kind
        self._columns = {key: values for key in _PER_ROW if (values := getattr(sample, key))}
        self._points = [key for key in ("query", "a", "b") if key in kind.data.model_fields]
        size = len(next(iter(self._columns.values())))
        # A repeated row would make a repeated point or a zero distance.
        usable = {row: i for i, row in enumerate(sample.rows)}.values() or range(size)
        self._groups: dict[str, list[int]] = {}
        for index in usable:
            self._groups.setdefault(sample.labels[index] if sample.labels else "", []).append(index)

    def draw(self, stream: Draw, count: int) -> Any:
        """`count` rows with the classes evenly represented, and further rows as the query."""
        wanted = count + len(self._points)
        picked = {name: stream.sample(rows, wanted) for name, rows in self._groups.items()}
        if sum(map(len, picked.values())) < wanted:
            raise Unusable(f"the table has fewer than {wanted} different rows", "lower `rows`")
        pool = picked[stream.aim(list(picked))]
        if len(pool) < len(self._points):
            raise Unusable("a class has too few rows to supply the query", "add rows")
        fields: dict[str, Any] = {key: self._sample.rows[pool.pop()] for key in self._points}
        turns = [(n, stream.uniform(), i) for rows in picked.values() for n, i in enumerate(rows)]
        chosen = stream.shuffled([index for *_, index in sorted(turns)[:count]])
        fields |= {key: [column[i] for i in chosen] for key, column in self._columns.items()}
        fields |= {"features": self._sample.features, "outcome": self._sample.outcome}
        if self._sample.labels:
            fields["classes"] = list(self._groups)
        known = self._kind.data.model_fields
        return self._kind.data(**{key: value for key, value in fields.items() if key in known})
