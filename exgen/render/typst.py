"""Content as Typst markup, which calls the functions of typst/style.typ."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from exgen.document import Block, Field, Figure, Grid, Inline, Items, Math, Paragraph, Table
from exgen.render.fitting import MOST_UNBROKEN_ROWS, grid_panels, stays_together, table_panels
from exgen.render.maths import maths_width, pieces
from exgen.render.maths_typst import quoted, typst_maths
from exgen.render.svg import figure_svg
from exgen.render.writer import Writer, alignment, introduces, printable

_SIDES = {"l": "left", "c": "center", "r": "right"}
_SURE_TO_FIT = 22


def _array(items: Iterable[str]) -> str:
    return f"({''.join(f'{item},' for item in items)})"


@lru_cache(maxsize=4096)
def _formula(tex: str, display: bool) -> str:
    """A formula that may break between its pieces. Only a very long piece is measured."""
    is_short = len(tex) < 30 or maths_width(tex) <= _SURE_TO_FIT
    written = []
    for piece in (tex,) if is_short else pieces(tex):
        maths = f"$display({typst_maths(piece)})$" if display else f"${typst_maths(piece)}$"
        is_long = not is_short and maths_width(piece) > _SURE_TO_FIT
        written.append(f"#fit({maths});" if is_long else maths if is_short else f"#box({maths});")
    return "\u200b".join(written)


class TypstWriter(Writer):
    def literal(self, text: str) -> str:
        return f"#{quoted(text)};"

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

    def blocks(self, blocks: Iterable[Block]) -> str:
        return "\n\n".join(
            f"#keep[{self.block(block)}]" if introduces(block, following) else self.block(block)
            for block, following in pairwise((*blocks, Paragraph("")))
        )

    def body(self, blocks: Sequence[Block]) -> str:
        if not stays_together(blocks):
            return self.blocks(blocks)
        return "\n".join(f"#keep[{self.block(block)}]" for block in blocks)

    def _value(self, content: Inline) -> str:
        """The content as an argument."""
        return (
            quoted(printable(content)) if isinstance(content, str) else f"[{self.inline(content)}]"
        )

    def table(self, table: Table) -> str:
        written = []
        for panel, scale, shares in table_panels(table):
            widths = _array(f"{share:.2%}" for share in shares) if shares else len(panel.header)
            cells = "\n".join(",".join(map(self._value, row)) + "," for row in panel.rows)
            is_tall = any(
                isinstance(cell, Math) and "frac" in cell.tex for row in panel.rows for cell in row
            )
            written.append(
                f"#data(columns: {widths}, size: {scale}em, tall: {str(is_tall).lower()}, "
                f"sides: {_array(_SIDES[side] for side in alignment(panel))}, "
                f"marked: {_array(map(str, sorted(panel.highlight)))}, "
                f"long: {str(bool(shares) or len(panel.rows) > MOST_UNBROKEN_ROWS).lower()}, "
                f"{_array(map(self._value, panel.header))},\n{cells})"
            )
        return "\n".join(written)

    def items(self, items: Items) -> str:
        listed = _array(f"[{self.blocks(item)}]" for item in items.items)
        return f"#{'enum' if items.numbered else 'list'}{listed}"

    def verbatim(self, lines: list[str]) -> str:
        text = quoted("\n".join(lines))
        return f"#raw(block: true, {text})"

    def figure(self, figure: Figure) -> str:
        return f"#picture({quoted(figure_svg(figure))}, {quoted(printable(figure.alt))})"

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
