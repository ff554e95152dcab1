"""A table of measurements: where its header is, which cells are missing, and its numbers."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from exgen import reading
from exgen.errors import InputError, Unreadable, notice, suggest
from exgen.exact import Real, plain
from exgen.reading.tables import FileRow, fitted, on_lines

_SAMPLE_ROWS = 1000
_MISSING = frozenset(("", "?", "na", "n/a", "#n/a", "nan", "<na>", "null", "-", "–", "—", "."))
_TWO_WAYS = re.compile(r"[-−+]?[1-9]\d{0,2}([.,])\d{3}").fullmatch
_DECIMAL_SIGN = re.compile(r"[-−+]?(?:\d*|\d{1,3}(?:[ .,']\d{3})+)([.,])\d+").fullmatch
_GROUPED = re.compile(r"[-−+]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})+").fullmatch
_IN_ACCOUNTS = re.compile(r"\([$€£]?[\d., ]+\)").fullmatch
_AS_IN_A_SPEC = re.compile(r"(?:0|-?[1-9][0-9]{0,14})(?:\.[0-9]{0,5}[1-9])?").fullmatch
_YEAR = re.compile(r"(?:19|20)\d\d").fullmatch
_BITS = (
    ("0", "0.0", "no", "n", "false", "f", "absent", "negative"),
    ("1", "1.0", "yes", "y", "true", "t", "present", "positive", "p"),
)


def as_bit(cell: str) -> int | None:
    return next((bit for bit, spellings in enumerate(_BITS) if cell.lower() in spellings), None)


def is_missing(cell: str) -> bool:
    return cell.casefold() in _MISSING


@lru_cache(maxsize=1 << 16)  # a table repeats its cells
def as_number(text: str) -> str | None:
    """The text as a spec would write it; None if it is not one plain number."""
    if _AS_IN_A_SPEC(text):
        return text
    try:
        values = reading.read_number(text).values
    except Unreadable:
        return None
    return None if values[1:] or isinstance(values[0], Real) else plain(values[0])


def is_numeral(cell: str) -> bool:
    return not cell[:1].isalpha() and bool(as_number(cell) or _TWO_WAYS(cell))


def are_numbers(cells: Sequence[str]) -> bool:
    """Whether most of those that are given are numbers."""
    given = [cell for cell in cells[:_SAMPLE_ROWS] if not is_missing(cell)]
    return 2 * sum(map(is_numeral, given)) > len(given)


class DataTable:
    """Without a header, the columns are named x1, x2 and so on."""

    def __init__(
        self,
        rows: Sequence[FileRow],
        path: Path | None = None,
        has_header: bool | None = None,
        headings: Collection[str] = (),
    ) -> None:
        """`headings` are names that a header is known to have."""
        self.path = path
        titles = _count_titles(rows) if path else 0
        skipped, rows = [row.line for row in rows[:titles]], rows[titles:]
        if not rows:
            raise InputError("is empty", "give it rows of numbers", path)
        self.header_line = rows[0].line
        width = max(len(fitted(row.cells, 0)) for row in rows)
        rows = [FileRow(row.line, fitted(row.cells, width)) for row in rows]
        self.has_header = self._is_headed(rows, headings) if has_header is None else has_header
        self.rows = rows[self.has_header :]
        if not self.rows:
            raise InputError("has no rows below its header", "add them", path)
        if self.has_header:
            self.header = rows[0].cells
            named = len(fitted(self.header, 0))
            if longer := next((row for row in self.rows if any(row.cells[named:])), None):
                remedy = "give every column a heading, and put quotes round a cell with a comma"
                raise InputError("this row is longer than the header", remedy, path, longer.line)
        else:
            self.header = tuple(f"x{n + 1}" * any(self.cells(n)) for n in range(width))
            if has_header is None:
                notice(path, "has no header, so every row is data. If it has, add `header: true`.")
            if skipped:
                notice(path, f"{on_lines(skipped)} taken for a title, and not read.")

    def _is_headed(self, rows: Sequence[FileRow], headings: Collection[str]) -> bool:
        first, below = rows[0].cells, [row.cells for row in rows[1:]]
        if not below:
            return self.path is not None and not any(map(is_numeral, first))
        columns = list(zip(first, zip(*below, strict=True), strict=True))
        over_numbers = [top for top, cells in columns if are_numbers(cells)]
        words = [(top, cells) for top, cells in columns if any(cells) and not are_numbers(cells)]
        if not over_numbers:
            return not all(top in cells for top, cells in words)
        if not any(map(is_numeral, over_numbers)):
            return True
        if self.path is None or any(top in cells for top, cells in words):
            return False
        if (
            any(top[:1].isalpha() and not is_missing(top) for top in over_numbers)
            or any(top.casefold() in headings for top, _ in words)
            or (words and all(map(_YEAR, over_numbers)))
        ):
            return True
        is_counting = first[2:] and first == tuple(map(str, range(len(first))))
        if is_counting or any(len(set(cells)) < len(cells) for _, cells in words):
            cause, remedy = "this row may be headings or data", "add `header: true` or `false`"
            raise InputError(cause, f"{remedy} beside `csv`", self.path, rows[0].line)
        return False

    def column(self, name: str) -> int:
        folded = [heading.casefold() for heading in self.header]
        if (count := folded.count(name.casefold())) != 1:
            remedy = "rename one" if count else suggest(name, filter(None, self.header))
            cause = f"{count or 'no'} columns are named `{name}`"
            raise InputError(cause, remedy, self.path, self.header_line)
        return folded.index(name.casefold())

    def cells(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.rows]

    def error(self, column: int, row: FileRow, fault: str, remedy: str) -> InputError:
        name = f"`{self.header[column]}`" if self.has_header else column + 1
        return InputError(f"column {name} {fault}", remedy, self.path, row.line)

    def numbers(self, column: int, remedy: str, *, gaps: bool = False) -> list[str]:
        """As a spec would write them. `remedy` is for a cell that is not a number."""
        values = []
        for row in self.rows:
            cell = row.cells[column]
            if gaps and is_missing(cell):
                values.append(cell)
                continue
            if cell[:1] == "(" and self.path and _IN_ACCOUNTS(cell):
                fault = f"is `{cell[:40]}`, which in accounts is a negative number"
                raise self.error(column, row, fault, "write it with a minus sign or no brackets")
            if grouped := _GROUPED(cell):
                cell = cell.replace(grouped[1], "")
            elif two_ways := _TWO_WAYS(cell):
                cell = self._settled(column, row, two_ways[1])
            if (value := as_number(cell)) is None:
                fault = f"is `{cell[:40]}`, not one plain number" if cell else "is empty"
                raise self.error(column, row, fault, remedy)
            values.append(value)
        return values

    @cached_property
    def _clear_cells(self) -> list[list[str]]:
        """By column, the numbers that have only one reading."""
        columns = map(self.cells, range(len(self.header)))
        return [[c for c in cells if not _TWO_WAYS(c) and is_numeral(c)] for cells in columns]

    @cached_property
    def _decimal_signs(self) -> list[set[str]]:
        return [
            {found[1] for cell in cells if not _GROUPED(cell) and (found := _DECIMAL_SIGN(cell))}
            for cells in self._clear_cells
        ]

    @cached_property
    def _has_hundreds(self) -> list[bool]:
        return [any(re.match(r"\D?[1-9][\d.]\d", c) for c in cells) for cells in self._clear_cells]

    def _settled(self, column: int, row: FileRow, sign: str) -> str:
        """A number such as 1.168 or 1,168, read as the rest of the table is written."""
        cell = row.cells[column]
        signs = self._decimal_signs[column] or set().union(*self._decimal_signs)
        decimal, whole = cell.replace(",", "."), cell.replace(sign, "")
        if (signs or {"."}) == {sign}:
            return decimal
        if len(signs) == 1 and self._has_hundreds[column]:
            return whole
        fault = f"is `{cell}`, not one plain number, as `{sign}` may mark thousands or decimals"
        raise self.error(column, row, fault, f"write {whole} or {decimal}0")


def _count_titles(rows: Sequence[FileRow]) -> int:
    """Titles above the header are narrower than the table."""
    widths = [len(fitted(row.cells, 0)) for row in rows[:_SAMPLE_ROWS]]
    usual = max(Counter(widths).items(), key=lambda item: item[::-1], default=(0, 0))[0]
    for count, row in enumerate(rows[:-1]):
        is_alone = sum(map(bool, row.cells)) < min(2, usual) and (usual > 2 or row.cells[0])
        is_above_words = any(
            len(fitted(later.cells, 0)) >= usual and not any(map(is_numeral, later.cells))
            for later in rows[count + 1 : count + 10]
        )
        if not (is_alone or (len(fitted(row.cells, 0)) < usual and is_above_words)):
            return count
    return 0
