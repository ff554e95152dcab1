"""Tables in and out: CSV, TSV, Excel and OpenDocument, as rows of text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from exgen.errors import InputError
from exgen.files import MEGABYTE, decode, read_bytes
from exgen.reading.workbooks import is_workbook, read_sheets

_LARGEST_FILE = 100 * MEGABYTE
_MOST_CELLS = 20_000_000
_SAMPLE_ROWS = 100
# Where several fit, the one least likely to be part of an answer comes first.
_SEPARATORS = "\t;,"
_ONE_COLUMN = "\x1f"
_DECLARED_SEPARATOR = re.compile(r'(?i)"?sep=([^"\r\n])"?[,;\t]*(?=[\r\n])')

_FORMULA_START = re.compile(r"'*(?:[\t\r]|\s*[=+@-])").match
_HARMLESS = re.compile(
    r"[+-]|[+-]?(?:[0-9]+(?:[.,][0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
).fullmatch


class Row(NamedTuple):
    """`line` is the line of the file, or the row of the sheet, on which it starts."""

    line: int
    cells: tuple[str, ...]


class Table(NamedTuple):
    """Rows are as wide as the header, or wider if they have something beyond it."""

    path: Path
    header: tuple[str, ...]
    header_line: int
    rows: list[Row]


def read_rows_of(path: Path) -> list[Row]:
    """Every row that is not empty."""
    content = read_bytes(path, _LARGEST_FILE)
    if is_workbook(content):
        return _only_sheet(_sheet_rows(content, path), path)
    text, separators = _text_and_separators(content, path)
    sample = _sample(text, separators[0], path)
    split = next((row for row in sample if len(row.cells) > 1), None)
    # Under a one-word heading, `4,47` is a value and not a header.
    is_one_column = (
        len(separators) > 1
        and split is not None
        and split is not sample[0]
        and re.search(rf"\d{separators[0]} ?\d", separators[0].join(split.cells))
    )
    return list(_text_rows(text, _ONE_COLUMN if is_one_column else separators[0], path))


def read_table(path: Path, is_header: Callable[[Sequence[str]], bool], expected: str) -> Table:
    """The rows under the first one that `is_header` accepts. `expected` describes such a row,
    as in "a column named `id`"."""
    content = read_bytes(path, _LARGEST_FILE)

    def header_in(rows: list[Row]) -> Row | None:
        return next((row for row in rows[:_SAMPLE_ROWS] if is_header(row.cells)), None)

    if is_workbook(content):
        sheets = {
            name: rows for name, rows in _sheet_rows(content, path).items() if header_in(rows)
        }
        filled = {name: rows for name, rows in sheets.items() if header_in(rows) is not rows[-1]}
        rows = _only_sheet(filled or dict(islice(sheets.items(), 1)), path)
    else:
        text, separators = _text_and_separators(content, path)
        headers = {sign: header_in(_sample(text, sign, path)) for sign in separators}
        widths = {sign: len(header.cells) for sign, header in headers.items() if header}
        fitting = [sign for sign in widths if widths[sign] > 1] or [_ONE_COLUMN] * bool(widths)
        rows = list(_text_rows(text, (fitting or separators)[0], path))
    header = header_in(rows)
    if header is None:
        cause = "has no header row that can be used" if rows or is_workbook(content) else "is empty"
        raise InputError(cause, f"expected {expected}", path)
    names = _fitted(header.cells, 0)
    _check_size(len(rows) * len(names), path)
    body = [
        row if len(row.cells) == len(names) else Row(row.line, _fitted(row.cells, len(names)))
        for row in rows
        if row.line > header.line
    ]
    return Table(path, names, header.line, body)


def _fitted(cells: tuple[str, ...], width: int) -> tuple[str, ...]:
    end = len(cells)
    while end > width and not cells[end - 1]:
        end -= 1
    return cells[:end] + ("",) * (width - end)


def _check_size(cells: int, path: Path) -> None:
    if cells > _MOST_CELLS:
        raise InputError(f"has more than {_MOST_CELLS:,} cells", "split it", path)


def _row(line: int, cells: Sequence[str]) -> Row | None:
    stripped = tuple(map(str.strip, cells))
    joined = "".join(stripped)
    if "'" in joined or "\u00a0" in joined:
        return Row(line, tuple(unguard(cell).replace("\u00a0", " ") for cell in stripped))
    return Row(line, stripped) if joined else None


def _sheet_rows(content: bytes, path: Path) -> dict[str, list[Row]]:
    sheets = {
        name: [row for line, cells in enumerate(grid, 1) if (row := _row(line, cells))]
        for name, grid in read_sheets(content, path, _MOST_CELLS)
    }
    return {name: rows for name, rows in sheets.items() if rows}


def _only_sheet(sheets: dict[str, list[Row]], path: Path) -> list[Row]:
    if len(sheets) > 1:
        names = ", ".join(f"`{name}`" for name in sheets)
        remedy = "put all the rows on one sheet, and hide or delete the others"
        raise InputError(f"has several sheets that could be meant ({names})", remedy, path)
    return next(iter(sheets.values()), [])


def _text_and_separators(content: bytes, path: Path) -> tuple[str, list[str]]:
    """The text, and the separators that it may use, the likeliest first."""
    text = decode(content, path)
    if declared := _DECLARED_SEPARATOR.match(text):
        return text[declared.end() :], [declared[1]]

    def fit(separator: str) -> tuple[int, int]:
        widths = Counter(len(row.cells) for row in _sample(text, separator, path))
        del widths[1]
        return widths.total(), max(widths.values(), default=0)

    return text, sorted(_SEPARATORS, key=fit, reverse=True)


def _sample(text: str, separator: str, path: Path) -> list[Row]:
    """The first rows, as far as they can be read with this separator."""
    rows: list[Row] = []
    with suppress(InputError):
        rows.extend(islice(_text_rows(text[: 16 * MEGABYTE], separator, path), _SAMPLE_ROWS))
    return rows


def _text_rows(text: str, separator: str, path: Path) -> Iterator[Row]:
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    done = width = count = 0
    try:
        for cells in reader:
            if reader.line_num > done + 1 and _are_rows(
                lines[done : reader.line_num], separator, width
            ):
                raise csv.Error
            if row := _row(done + 1, cells):
                width = len(cells)
                _check_size(count := count + width, path)
                yield row
            done = reader.line_num
    except csv.Error as error:
        if "field limit" in str(error):
            cause = "has a cell that is too long, or a quotation mark that is never closed"
        else:
            cause = "has a quotation mark that is not closed at the end of its cell"
        remedy = 'remove it, or put the cell in quotes and double those inside: "a ""b"""'
        raise InputError(cause, remedy, path, done + 1) from None


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether lines joined by a pair of quotes are whole rows, joined by two stray ones."""
    # Two short lines can match by chance, as a 2 × 2 matrix in the middle of three columns does.
    is_telling = width > 3 or (width > 1 and len(lines) > 2)
    return is_telling and all(line.count(separator) == width - 1 for line in lines)


def write_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """CSV that a spreadsheet opens as UTF-8 and in which it runs nothing."""
    text = io.StringIO()
    csv.writer(text).writerows([_guard(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _guard(cell: object) -> object:
    if isinstance(cell, str) and _FORMULA_START(cell) and not _HARMLESS(cell):
        return "'" + cell
    return cell


def unguard(text: str) -> str:
    """The text without the apostrophe that `write_csv` put before it."""
    return text[1:] if text[:1] == "'" and _FORMULA_START(text) else text
