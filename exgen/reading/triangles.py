"""A symmetric matrix typed in one place, when only the cells below its diagonal are asked."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from exgen.errors import Unreadable
from exgen.reading.cells import split_cells
from exgen.reading.notation import is_blank
from exgen.reading.numbers import read_number
from exgen.reading.words import read_special

_Layout = Callable[[int, int], bool]
"""Whether the cell in a row and column is written."""
_LAYOUTS: tuple[_Layout, ...] = (
    lambda row, column: column < row,  # as asked
    lambda row, column: True,
    lambda row, column: column <= row,
    lambda row, column: column >= row,
    lambda row, column: column > row,
)


def split_triangle(text: str, size: int) -> list[str]:
    """The cells below the diagonal, from either triangle, with or without it, or the whole."""
    for layout in _LAYOUTS:
        with suppress(Unreadable):
            cells = _cells(text, size, layout)
            diagonal = {_values(cell) for (row, column), cell in cells.items() if row == column}
            if len(diagonal) > 1 or not diagonal <= {(), (0,), (1,)}:
                continue
            asked = [(row, column) for row in range(size) for column in range(row)]
            lower = [cells.get(at, "") for at in asked]
            upper = [cells.get((column, row), "") for row, column in asked]
            is_padding = {_values(cell) for cell in lower} <= {(), (0,)}
            return upper if is_padding and any(map(_values, upper)) else lower
    return list(_cells(text, size, _LAYOUTS[0]).values())


def _cells(text: str, size: int, layout: _Layout) -> dict[tuple[int, int], str]:
    rows = [[(row, column) for column in range(size) if layout(row, column)] for row in range(size)]
    texts = split_cells(text, [len(row) for row in rows if row])
    return dict(zip((at for row in rows for at in row), texts, strict=True))


def _values(cell: str) -> Sequence[object]:
    """Nothing for a blank. Raises `Unreadable`, which shows that a layout does not fit."""
    if is_blank(cell):
        return ()
    return (special,) if (special := read_special(cell)) else tuple(read_number(cell).values)
