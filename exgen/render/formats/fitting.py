"""Fits tables and answer boxes to the width of a printed page. Lengths are in ems.

Large print has a shorter `line`, and fewer rows.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from exgen.document import Block, Code, Grid, Inline, Items, Math, Paragraph, QuestionText, Table
from exgen.document.inline import inside
from exgen.render.figures.shapes import text_width
from exgen.render.formats.writer import LINE, alignment
from exgen.render.maths.mathml import maths_width, pieces

MOST_UNBROKEN_ROWS = 20
_CELL_PADDING = 1.1
_SMALLEST_TYPE = 0.8
_WIDEST_WORD = 24.0
_BOX, _LONE_BOX = 4.8, 14.0
_CHARACTER = 0.65
_PART_INDENT = 2.2


class Panel(NamedTuple):
    """A table, or as many of its columns as fit the page."""

    table: Table
    scale: float = 1
    """The size of its type."""
    shares: tuple[float, ...] = ()
    """Where cells must wrap, each column's share of the line."""
    widths: tuple[float, ...] = ()
    """Where everything fits as it is, each column's estimated width."""
    line: float = LINE

    @property
    def is_long(self) -> bool:
        """Whether it may break across pages."""
        rows = self.table.rows
        if self.shares:
            room = [self.line * share - _CELL_PADDING for share in self.shares]
            lines = sum(max(map(_lines, row, room)) for row in rows)
        else:
            lines = len(rows)
        lines += sum("frac" in maths_in(row) for row in rows)
        return lines > MOST_UNBROKEN_ROWS * self.line / LINE


def _lines(cell: Inline, room: float) -> int:
    return math.ceil(1.2 * width(cell) / max(room, 1))


def width(content: Inline) -> float:
    if isinstance(content, str):
        return text_width(content)
    if isinstance(content, Math):
        return maths_width(content.tex)
    if isinstance(content, tuple):
        return sum(map(width, content))
    return 0.6 * len(content.text) if isinstance(content, Code) else 1.12 * width(inside(content))


def maths_in(content: Inline) -> str:
    """All its TeX, to search."""
    if isinstance(content, tuple):
        return " ".join([p.tex if isinstance(p, Math) else maths_in(p) for p in content])
    if isinstance(content, Math):
        return content.tex
    return "" if isinstance(content, (str, Code)) else maths_in(inside(content))


def _narrowest(content: Inline) -> float:
    """The width of the longest run that cannot break."""
    if isinstance(content, str):
        return max(map(text_width, content.split()), default=0)
    if isinstance(content, Math):
        return max(map(maths_width, pieces(content.tex)))
    if isinstance(content, tuple):
        return max(map(_narrowest, content), default=0)
    return 1.12 * _narrowest(inside(content))


def column_widths(table: Table) -> list[float]:
    """With nothing wrapped."""
    return [
        max(1.15 * width(column[0]), *map(width, column)) + _CELL_PADDING
        for column in zip(table.header, *table.rows, strict=True)
    ]


def table_panels(table: Table, line: float = LINE) -> list[Panel]:
    """Cells wrap first, then the type shrinks, and last the columns are dealt into panels."""
    natural = column_widths(table)
    if sum(natural) <= line:
        return [Panel(table, widths=tuple(natural), line=line)]
    least = [
        min(max(1.12 * _narrowest(column[0]), *map(_narrowest, column)), _WIDEST_WORD)
        + _CELL_PADDING
        for column in zip(table.header, *table.rows, strict=True)
    ]
    panels = []
    for shown in column_groups(least, line / _SMALLEST_TYPE):
        part = replace(
            table,
            header=tuple(table.header[i] for i in shown),
            rows=tuple(tuple(row[i] for i in shown) for row in table.rows),
            align="".join(alignment(table)[i] for i in shown),
        )
        narrow, wide = [least[i] for i in shown], [natural[i] for i in shown]
        panels.append(_squeezed(part, narrow, wide, line))
    smallest = min(panel.scale for panel in panels)
    return [panel._replace(scale=smallest, line=line) for panel in panels]


def _squeezed(table: Table, least: list[float], natural: list[float], line: float) -> Panel:
    if sum(natural) * 0.9 <= line:
        return Panel(table, round(min(line / sum(natural), 1), 2))
    scale = min(line / sum(least), 0.9)
    slack = [max(wide - narrow, 0) for narrow, wide in zip(least, natural, strict=True)]
    given = max(line / scale - sum(least), 0) / (sum(slack) or 1)
    widths = [narrow + given * spare for narrow, spare in zip(least, slack, strict=True)]
    return Panel(table, round(scale, 2), tuple(share / sum(widths) for share in widths))


def column_groups(widths: Sequence[float], room: float, stubs: int = 1) -> list[list[int]]:
    """The columns, in even groups that fit the room. Each group repeats the first `stubs` columns,
    which name the rows."""
    rest, room = sum(widths[stubs:]), room - sum(widths[:stubs])
    even = rest / max(math.ceil(rest / max(room, 1)), 1)
    groups, used = [[*range(stubs)]], 0.0
    for index in range(stubs, len(widths)):
        if used and (used >= even or used + widths[index] > room):
            groups.append([*range(stubs)])
            used = 0
        groups[-1].append(index)
        used += widths[index]
    return groups


class Boxes(NamedTuple):
    """As many columns of answer boxes as fit the page."""

    grid: Grid
    box: float
    stub: float
    """The width of the rows' names."""


def grid_panels(
    grid: Grid, line: float = LINE, least: float = 0, lone: float = _LONE_BOX
) -> list[Boxes]:
    """`least` is the width of the narrowest box, and `lone` that of a box on its own."""
    least = least or max(_BOX, _CHARACTER * grid.characters)
    count = len(grid.fields[0])
    stub = min(max(map(width, grid.rows)) + _CELL_PADDING, line / 3) if grid.rows else 0
    room = line - _PART_INDENT - stub
    answers = [width(cell.answer or "") for row in grid.fields for cell in row if cell]
    titles = [max(min(width(title), 7), _narrowest(title)) for title in grid.columns]
    usual = lone if count == 1 and not grid.rows else min(room / count, 6.5)
    box = min(max([usual, least, *(needed + 0.8 for needed in answers + titles)]), room)
    across = math.ceil(count / math.ceil(count / int(room / box + 1e-9)))
    return [
        Boxes(
            Grid(
                tuple(row[start : start + across] for row in grid.fields),
                grid.columns[start : start + across],
                grid.rows,
            ),
            round(box, 2),
            round(stub, 2),
        )
        for start in range(0, count, across)
    ]


def is_long(grid: Grid, line: float = LINE) -> bool:
    """Whether the boxes may need more than one page."""
    cells = len(grid.fields) * len(grid.fields[0])
    if cells <= 4:
        return False
    rows = len(grid.fields) * max(len(grid.ticks), 1) + 1
    return rows * len(grid_panels(grid, line, _BOX)) > 14 * line / LINE


def is_short(body: Sequence[Block]) -> bool:
    """Whether a question's text and data are likely to fit on one page."""
    rows = sum(len(block.rows) for block in body if isinstance(block, Table))
    return rows <= MOST_UNBROKEN_ROWS and len(body) <= 10


def is_short_list(items: Items) -> bool:
    blocks = [block for item in items.items for block in item]
    lines = [_lines(block.content, LINE) for block in blocks if isinstance(block, Paragraph)]
    return len(lines) == len(blocks) and sum(lines) <= MOST_UNBROKEN_ROWS


def is_compact(question: QuestionText) -> bool:
    """Whether it is worth starting a new page to keep the question whole."""
    return is_short(question.body) and not any(is_long(part.grid) for part in question.parts)
