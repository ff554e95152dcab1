"""The boxes of a student's PDF: big enough for a hand, ticked where that serves, and each
reporting its place. They call the functions of typst/forms.typ."""

from collections.abc import Iterator
from math import sqrt

from exgen.document import Field, Grid, Inline, PartText
from exgen.render.formats.fitting import Boxes, grid_panels, width
from exgen.render.formats.typst import TypstWriter, array
from exgen.render.formats.writer import EM, LINE, printable
from exgen.render.maths.typst import quoted

# In ems, so that all grow in large print. They never shrink with the type.
_HEIGHT, _TICK, _WORKING_LINE, _WRITTEN_LINE = 2.6, 1.16, 1.8, 2.06
_CHARACTER = 0.85
_LONE_BOX = 9.0
_TALLEST_BOX = 560.0  # points


class FormWriter(TypstWriter):
    def _length(self, ems: float) -> str:
        return f"{ems * EM * max(self.zoom, 1):.2f}pt"

    def _panels(self, grid: Grid) -> list[Boxes]:
        return grid_panels(grid, min(self.line, LINE), grid.characters * _CHARACTER, _LONE_BOX)

    def breadth(self, grid: Grid) -> float:
        """The share of the line that the boxes take; 1 if they are not one block."""
        if grid.ticks:
            taken = sum(width(option) + _TICK + 2.6 for option in grid.ticks)
            return min(taken / self.line, 1) if len(grid.fields) == len(grid.fields[0]) == 1 else 1
        (first, *others) = self._panels(grid)
        taken = first.stub + first.box * len(first.grid.fields[0])
        return 1 if others or grid.lines else taken / min(self.line, LINE)

    def room(self, part: PartText) -> int:
        """The lines to leave after the part. The space beside narrow ones counts too."""
        if part.is_room_set:
            return 0  # it is left inside the part, where none can be given up
        lines = round(part.working_lines / sqrt(max(self.zoom, 1)))  # it grows less than type
        if part.grid.ticks or self.breadth(part.grid) > 0.5:
            return lines
        beside = int(len(part.grid.fields) * _HEIGHT / _WORKING_LINE)
        return max(lines - beside, 0)

    def answers(self, part: PartText) -> str:
        """Its options and its boxes."""
        grid = part.grid
        if part.options and len(part.options) == len(grid.ticks):
            pairs = zip(grid.ticks, part.options, strict=True)
            listed = array(f"({quoted(letter)},[{self.inline(words)}])" for letter, words in pairs)
            name = _name(grid, grid.fields[0][0])
            return f"#forms.statements({name},{self._length(_TICK)},..{listed})"
        return self.grid(grid) if grid.ticks else f"#align(right)[{self.grid(grid)}]"

    def grid(self, grid: Grid) -> str:
        if grid.ticks:
            return self._ticks(grid)
        if grid.lines:
            height = min(grid.lines * _WRITTEN_LINE * EM * max(self.zoom, 1), _TALLEST_BOX)
            return "".join(f"#forms.wide({_name(grid, f)},{height:.2f}pt)" for f, _ in _cells(grid))
        return "\n".join(self._table(grid, boxes) for boxes in self._panels(grid))

    def _table(self, grid: Grid, boxes: Boxes) -> str:
        across, down = self._length(boxes.box), self._length(_HEIGHT)
        rows = (
            array(f"forms.spot({_name(grid, f)},{across},{down})" if f else "none" for f in row)
            for row in boxes.grid.fields
        )
        return self.boxes(boxes, across, down, rows)

    def _ticks(self, grid: Grid) -> str:
        options, size = array(quoted(printable(o)) for o in grid.ticks), self._length(_TICK)
        if not grid.columns:
            return f"#forms.ticks({_name(grid, grid.fields[0][0])},{options},{size})"
        columns = (f"({_name(grid, f)},[{self.inline(title)}])" for f, title in _cells(grid))
        return f"#forms.tick-columns({options},{size},..{array(columns)})"


def _name(grid: Grid, field: Field | None) -> str:
    assert field
    return quoted(f"Q{grid.question}.{field.name}")


def _cells(grid: Grid) -> Iterator[tuple[Field, Inline]]:
    """Each with its title."""
    for row, fields in enumerate(grid.fields):
        for column, field in enumerate(fields):
            if field:
                title = grid.columns[column : column + 1]
                yield field, (grid.rows[row], ", ", title) if grid.rows else title
