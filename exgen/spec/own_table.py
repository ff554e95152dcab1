"""An instructor's own table, for `data: {csv: FILE}` and `generate: {sample: FILE}`."""

import unicodedata
from collections.abc import Sequence
from typing import Any

from pydantic import Field

from exgen.errors import InputError, Unreadable, suggest
from exgen.exact import Real, plain
from exgen.method import Kind, Model, Text
from exgen.reading import read_number
from exgen.spec.source import Source

_ROW_NAMES = ("", "id", "name", "no", "no.", "row", "#")


class TableSpec(Model):
    csv: Text = Field(description="A CSV, TSV or Excel file with a header row.")
    features: tuple[dict[str, Any] | Text, ...] | None = Field(
        None, description="The columns to use (all others)."
    )
    outcome: Text | None = Field(None, description="The label or target column (the last).")


def _number(text: str) -> str | None:
    """The cell as a spec would write it; None if it is not one plain number."""
    try:
        values = read_number(text).values
    except Unreadable:
        return None
    return None if values[1:] or isinstance(values[0], Real) else plain(values[0])


def _spoken(label: str) -> str:
    """The same for spellings that a reader takes for one class."""
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".")


def _is_header(cells: Sequence[str]) -> bool:
    named = [cell for cell in cells if cell.strip()]
    return 2 * len(named) > len(cells) and any(c.isalpha() for cell in named for c in cell)


def read_own_table(source: Source, kind: Kind) -> dict[str, Any]:
    """The keys of `kind`'s data that the file named in `source` fills."""
    from exgen.reading.tables import read_rows_of

    spec = source.validate(TableSpec)
    path = source.folder("csv") / spec.csv
    lines = read_rows_of(path)
    # Titles above the header are narrower than the table.
    width = max((sum(bool(cell.strip()) for cell in line.cells) for line in lines[:50]), default=0)
    while lines and sum(bool(cell.strip()) for cell in lines[0].cells) < min(2, width):
        del lines[0]
    if len(lines) < 2 or not _is_header(lines[0].cells):
        raise InputError(
            "no header row with rows below it", "name the columns in the first row", path
        )
    head, *rows = lines
    header = [cell.strip() for cell in head.cells]
    for row in rows:
        if any(cell.strip() for cell in row.cells[len(header) :]):
            raise InputError(
                "this row is longer than the header", "remove the extra cells", path, row.line
            )

    def cells(name: str) -> list[str]:
        folded = [heading.casefold() for heading in header]
        if folded.count(name.casefold()) != 1:
            cause = f"{folded.count(name.casefold())} columns are named `{name}`"
            remedy = "rename one" if name.casefold() in folded else suggest(name, header)
            raise InputError(cause, remedy, path, head.line)
        index = folded.index(name.casefold())
        return [(*row.cells, *[""] * len(header))[index].strip() for row in rows]

    spellings: dict[str, str] = {}

    def filled(name: str, numeric: bool) -> list[str]:
        column = cells(name)
        values = list(map(_number, column)) if numeric else column
        for row, written, value in zip(rows, column, values, strict=True):
            if not value:
                fault = f"`{written}`, not one plain number" if written else "empty"
                remedy = "correct it, or name the columns to use in `features` and `outcome`"
                raise InputError(f"column `{name}` is {fault}", remedy, path, row.line)
            if not numeric and (first := spellings.setdefault(_spoken(value), value)) != value:
                cause = f"`{value}` and `{first}` would be two classes"
                raise InputError(cause, "spell them alike, or rename one", path, row.line)
        return [value for value in values if value]

    fields = kind.data.model_fields
    if named := [key for key in ("actual", "predicted", "values") if key in fields]:
        return {key: filled(key, numeric="classes" not in fields) for key in named}
    names = [name for name in header if name.casefold() not in _ROW_NAMES]
    table: dict[str, Any] = {}
    if names and ("labels" in fields or "targets" in fields):
        outcome = spec.outcome or names[-1]
        numeric = "targets" in fields and (
            "labels" not in fields or all(map(_number, cells(outcome)))
        )
        table["targets" if numeric else "labels"] = filled(outcome, numeric)
        table["outcome"] = outcome
        names = [name for name in names if name.casefold() != outcome.casefold()]
    table["features"] = list(spec.features or names)
    # A feature described by a mapping has a type of its own, so the kind reads its text.
    columns = [
        cells(str(feature.get("name"))) if isinstance(feature, dict) else filled(feature, True)
        for feature in table["features"]
    ]
    table["rows"] = [list(row) for row in zip(*columns, strict=True)]
    return {key: value for key, value in table.items() if key in fields}
