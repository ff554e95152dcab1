"""Content as Typst markup, which calls the functions of typst/style.typ."""

from collections.abc import Iterable
from functools import lru_cache

from exgen.document import Field, Grid, Inline, Items, Math, Table
from exgen.render.drawing import Drawing, Label
from exgen.render.fitting import MOST_UNBROKEN_ROWS, Panel, grid_panels, table_panels
from exgen.render.maths_typst import quoted, typst_maths
from exgen.render.paged import PagedWriter, formula_pieces
from exgen.render.svg import wordless_svg
from exgen.render.writer import alignment, printable, with_minus

_SIDES = {"l": "left", "c": "center", "r": "right"}
_ANCHORS = {"start": "left", "middle": "center", "end": "right"}
_TALL = ("frac", r"\sum", r"\begin", r"\binom")


def _array(items: Iterable[str]) -> str:
    return f"({''.join(f'{item},' for item in items)})"


@lru_cache(maxsize=4096)
def _formula(tex: str, display: bool) -> str:
    """A formula that may break between its pieces. Only a very long piece is measured."""
    pieces = formula_pieces(tex)
    written = []
    for piece, is_long in pieces:
        maths = f"${typst_maths(piece, display)}$"
        written.append(f"#fit({maths});" if is_long else f"#box({maths});" if pieces[1:] else maths)
    return "\u200b".join(written)


def _sizes(panel: Panel) -> str:
    """Typst lays a cell out once more for each size that it must find, so give those we know."""
    columns = list(zip(panel.table.header, *panel.table.rows, strict=True))
    formulas = [cell.tex for column in columns for cell in column if isinstance(cell, Math)]
    is_tall = any(sign in tex for tex in formulas for sign in _TALL)
    is_even = (
        panel.widths
        and not is_tall
        and not any(isinstance(cell, tuple) for column in columns for cell in column)
    )
    widths = [f"{share:.2%}" for share in panel.shares] or ["auto"] * len(columns)
    for index, width in enumerate(panel.widths):
        if all(isinstance(cell, str) and cell.isascii() for cell in columns[index]):
            widths[index] = f"{width:.1f}em"
    rows = "auto" if not is_even else "1.65em" if formulas else "1.45em"
    return f"columns: {_array(widths)}, rows: {rows}, tall: {str(is_tall).lower()}"


def _label(label: Label) -> str:
    style = ", bold: true" * label.strong + ", light: true" * (label.grey == 0)
    style += ", turned: true" * label.upright
    return f"note({label.x:.1f}pt,{label.y:.1f}pt,{_ANCHORS[label.anchor]},{quoted(label.text)}{style})"


class TypstWriter(PagedWriter):
    def literal(self, text: str) -> str:
        return f"#{quoted(with_minus(text))};"

    def maths(self, tex: str) -> str:
        return _formula(tex, False)

    def strong(self, written: str) -> str:
        return f"#strong[{written}];"

    def emphasis(self, written: str) -> str:
        return f"#emph[{written}];"

    def code(self, text: str) -> str:
        return f"#raw({quoted(text)});"

    def heading(self, written: str) -> str:
        return f"#heading(level: 3)[{written}]"

    def equation(self, tex: str) -> str:
        return f"#formula[{_formula(tex, True)}]"

    def kept(self, written: str) -> str:
        return f"#keep[{written}]"

    def beside(self, left: str, right: str, share: float) -> str:
        return f"#beside({share:.0%})[{left}][{right}]"

    def _value(self, content: Inline) -> str:
        """The content as an argument."""
        if isinstance(content, str):
            return quoted(with_minus(printable(content)))
        return f"[{self.inline(content)}]"

    def table(self, table: Table) -> str:
        written = []
        for panel in table_panels(table):
            part = panel.table
            cells = "\n".join(",".join(map(self._value, row)) + "," for row in part.rows)
            is_long = bool(panel.shares) or len(part.rows) > MOST_UNBROKEN_ROWS
            written.append(
                f"#data({_sizes(panel)}, size: {panel.scale}em, long: {str(is_long).lower()}, "
                f"sides: {_array(_SIDES[side] for side in alignment(part))}, "
                f"marked: {_array(map(str, sorted(part.highlight)))}, "
                f"{_array(map(self._value, part.header))},\n{cells})"
            )
        return "\n".join(written)

    def items(self, items: Items) -> str:
        listed = _array(f"[{self.blocks(item)}]" for item in items.items)
        return f"#{'enum' if items.numbered else 'list'}{listed}"

    def verbatim(self, lines: list[str]) -> str:
        text = quoted("\n".join(lines))
        return f"#raw(block: true, {text})"

    def picture(self, drawing: Drawing, alt: str, scale: float) -> str:
        labels = _array(_label(shape) for shape in drawing.everything() if isinstance(shape, Label))
        return (
            f"#picture({drawing.width:.1f}pt, {drawing.height:.1f}pt, {scale:.0%}, "
            f"{quoted(printable(alt))},\n{quoted(wordless_svg(drawing))},\n{labels})"
        )

    def grid(self, grid: Grid) -> str:
        return "\n".join(
            f"#boxes(width: {box}em, stub: {stub}em, "
            f"titles: {_array(map(self._value, panel.columns))}, "
            f"names: {_array(map(self._value, panel.rows))}, "
            f"{_array(_array(map(self._box, row)) for row in panel.fields)})"
            for panel, box, stub in grid_panels(grid)
        )

    def _box(self, field: Field | None) -> str:
        return "none" if field is None else self._value(field.answer or "")
