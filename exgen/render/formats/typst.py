"""Content as Typst markup, which calls the functions of typst/style.typ."""

import re
from collections.abc import Iterable
from itertools import chain

from exgen.document import (
    Block,
    Equation,
    Field,
    Grid,
    Illustration,
    Inline,
    Items,
    Math,
    Paragraph,
    Table,
)
from exgen.render.figures.shapes import Drawing, PlacedText
from exgen.render.figures.svg import bitmap_svg, wordless_svg
from exgen.render.formats.fitting import (
    Boxes,
    Panel,
    grid_panels,
    is_short_list,
    maths_in,
    table_panels,
    width,
)
from exgen.render.formats.paged import PagedWriter, formula_pieces, is_tall
from exgen.render.formats.writer import EM, alignment, bare_number, printable, with_minus
from exgen.render.maths.typst import quoted, typst_maths

_SIDES = {"l": "left", "c": "center", "r": "right"}
_ANCHORS = {"start": ("left", 0), "middle": ("center", 0.5), "end": ("right", 1)}
_OPERATOR = re.compile(r"[\\+=<>]|.-")
_ARITHMETIC = re.compile(r"(?:[-+=0-9.(){} ]|(?<=\{),|\^[0-9]|\\(?:sqrt|approx|times|[lr]vert))+")
_TALL = ("frac", r"\sum", r"\begin", r"\binom")
_POSITIONS = 32
POSITIONS_FILE = "#let calls = (" + 'text => eval(text, mode: "markup"),' * _POSITIONS + ")"


def at_position(source: str, number: int = 0) -> str:
    """The same content, but much faster to set after the like of it.

    Typst's cache tells content apart by its position in the source. Text given to `eval` all has
    that of the call, which in positions.typ never moves. Errors are placed there too.
    """
    return f'#import "positions.typ";#positions.calls.at({number % _POSITIONS})({quoted(source)})'


def array(items: Iterable[str]) -> str:
    return f"({''.join(f'{item},' for item in items)})"


def _formula(tex: str, display: bool) -> str:
    """A formula that may break between its pieces. Only a very long piece is measured."""
    pieces = formula_pieces(tex)
    written = []
    for piece, is_long in pieces:
        # Within a line, Typst would shrink a matrix.
        is_full_size = display or r"\begin" in piece
        maths = f"${typst_maths(piece, is_full_size)}$"
        if not display and is_tall(tex):
            maths = f"#roomy({maths});"
        written.append(f"#fit[{maths}];" if is_long else f"#box[{maths}];" if pieces[1:] else maths)
    return "\u200b".join(written)


def _is_predictable(cell: Inline) -> bool:
    """Whether its width is known well enough that it will not wrap."""
    if isinstance(cell, Math):
        is_name = len(cell.tex) < 9 and not _OPERATOR.search(cell.tex)
        return is_name or bool(_ARITHMETIC.fullmatch(cell.tex))
    if isinstance(cell, tuple):
        return all(map(_is_predictable, cell))
    return isinstance(cell, str) and cell.isascii()


def _sizes(panel: Panel) -> str:
    """Typst lays a cell out once more for each size that it must find, so give those we know."""
    columns = list(zip(panel.table.header, *panel.table.rows, strict=True))
    maths = maths_in((*panel.table.header, *chain.from_iterable(panel.table.rows)))
    has_tall = any(sign in maths for sign in _TALL)
    has_roots = "sqrt" in maths or "^" in maths
    is_roomy = 0 < sum(panel.widths) < 0.85 * panel.line
    widths = [f"{share:.2%}" for share in panel.shares] or ["auto"] * len(columns)
    for index, estimate in enumerate(panel.widths if is_roomy else ()):
        if all(map(_is_predictable, columns[index])):
            widths[index] = f"{estimate:.1f}em"
    rows = "auto" if has_tall or not is_roomy else "1.65em" if has_roots else "1.45em"
    return f"columns: {array(widths)}, rows: {rows}"


def _box_height(boxes: Boxes) -> str:
    """Fixed where every answer and name is sure to take one line."""
    answers = tuple(cell.answer or "" for row in boxes.grid.fields for cell in row if cell)
    fits = max(map(width, answers), default=0) < boxes.box - 0.5 and boxes.stub < 10
    has_tall = any(map(maths_in(answers).count, _TALL))
    return "2.2em" if fits and not has_tall else "auto"


def _label(label: PlacedText, page_width: float) -> str:
    """Its offset from the same side of the figure as its anchor, its side and its words."""
    side, edge = _ANCHORS[label.anchor]
    words = f"strong({quoted(label.text)})" if label.strong else quoted(label.text)
    shown = words if label.grey else f"text(white,{words})"
    across = label.x if label.upright else label.x - edge * page_width
    return f"({across:.1f}pt,{label.y:.1f}pt,{side},{shown})"


def _notes(drawing: Drawing) -> tuple[str, str]:
    """The level labels and the upright ones."""
    written: tuple[list[str], list[str]] = [], []
    for shape in drawing.everything():
        if isinstance(shape, PlacedText):
            written[shape.upright].append(_label(shape, drawing.width))
    return array(written[0]), array(written[1])


class TypstWriter(PagedWriter):
    def literal(self, text: str) -> str:
        return f"#{quoted(with_minus(text))};" if text else ""

    def maths(self, tex: str) -> str:
        # A bare number looks the same as text, which is much faster to set.
        return self.literal(bare_number(tex)) or _formula(tex, False)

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

    def apart(self, question: str, number: int) -> str:
        """At the position for its number, if that is not 0. What comes before it then has no
        bearing on its layout, which its solution and other students' papers can share."""
        imports = '#import "style.typ": *;#import "forms.typ";'
        return f"{at_position(imports + str(question), number)}\n\n" if number else question

    def kept(self, written: str, block: Block) -> str:
        is_short = isinstance(block, Paragraph | Equation) and len(written) < 15 * self.line
        # If it cannot break, Typst reuses its layout wherever on a page it stands.
        kept = f"#keep[{written}]"
        return f"#[#set block(breakable: false);{kept}]" if is_short else kept

    def beside(self, left: str, right: str, share: float) -> str:
        return f"#beside({share:.0%})[{left}][{right}]"

    def _value(self, content: Inline) -> str:
        """The content as an argument."""
        if isinstance(content, str):
            return quoted(with_minus(printable(content)))
        if isinstance(content, Math) and (number := bare_number(content.tex)):
            return quoted(with_minus(number))
        return f"[{self.cell(content)}]"

    def table(self, table: Table) -> str:
        written = []
        for panel in table_panels(table, self.line):
            part = panel.table
            cells = "\n".join(",".join(map(self._value, row)) + "," for row in part.rows)
            written.append(
                f"#data({_sizes(panel)}, size: {panel.scale}em, "
                f"long: {str(panel.is_long).lower()}, "
                f"sides: {array(_SIDES[side] for side in alignment(part))}, "
                f"marked: {array(map(str, sorted(part.highlight)))}, "
                f"{array(map(self._value, part.header))},\n{cells})"
            )
        return "\n".join(written)

    def formulas(self, blocks: Iterable[Block]) -> str:
        """In two columns, and after them the long ones across both."""
        short, long = [], []
        for block in blocks:
            if isinstance(block, Paragraph) and width(block.content) < self.line / 2:
                short.append(f"[{self.block(block)}]")
            else:
                long.append(f"grid.cell(colspan: 2)[{self.block(block)}]")
        return f"#forms.formulas{array([*short, *['[]'] * (len(short) % 2), *long])}"

    def items(self, items: Items) -> str:
        listed = array(f"[{self.blocks(item)}]" for item in items.items)
        written = f"#{'enum' if items.numbered else 'list'}{listed}"
        return f"#block(breakable: false)[{written}]" if is_short_list(items) else written

    def verbatim(self, lines: list[str]) -> str:
        text = quoted("\n".join(lines))
        return f"#raw(block: true, {text})"

    def picture(self, drawing: Drawing, alt: str, scale: float) -> str:
        level, turned = _notes(drawing)
        return (
            f"#picture({drawing.width:.1f}pt, {drawing.height:.1f}pt, {scale * self.zoom:.0%}, "
            f"{quoted(printable(alt))},\n{quoted(wordless_svg(drawing))},\n{level}, {turned})"
        )

    def illustration(self, picture: Illustration) -> str:
        svg = quoted(bitmap_svg(picture.address, *picture.pixels))
        width = min(picture.width, self.line * EM) * self.zoom
        options = f'format: "svg", width: {width:.0f}pt, alt: {quoted(printable(picture.alt))}'
        return f"#align(center, image(bytes({svg}), {options}))"

    def grid(self, grid: Grid) -> str:
        return "\n".join(
            self.boxes(
                boxes,
                f"{boxes.box}em",
                _box_height(boxes),
                (array(map(self._box, row)) for row in boxes.grid.fields),
            )
            for boxes in grid_panels(grid, self.line)
        )

    def boxes(self, boxes: Boxes, across: str, down: str, rows: Iterable[str]) -> str:
        return (
            f"#boxes(width: {across}, height: {down}, stub: {boxes.stub}em, "
            f"titles: {array(map(self._value, boxes.grid.columns))}, "
            f"names: {array(map(self._value, boxes.grid.rows))}, {array(rows)})"
        )

    def _box(self, field: Field | None) -> str:
        return "none" if field is None else self._value(field.answer or "")
