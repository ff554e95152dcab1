"""Content as HTML."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from html import escape

from markupsafe import Markup

from exgen.document import Block, Field, Figure, Grid, Illustration, Inline, Items, Table
from exgen.messages import ENGLISH, Language
from exgen.render.figures.svg import figure_svg
from exgen.render.formats.fitting import grid_panels, table_panels
from exgen.render.formats.writer import Writer, alignment, printable, with_minus
from exgen.render.maths.mathml import mathml, maths_width, pieces

_CELLS = {"c": "", "l": ' style="text-align:left"', "r": ' style="text-align:right"'}
# An LMS shows these tables without our stylesheet.
TABLE = (
    '<table class="data" border="1" cellpadding="5" '
    'style="border-collapse:collapse;text-align:center">'
)
_MARKED = '<tr class="marked" style="background:#8883;font-weight:bold">'
_UNBROKEN_WIDTH = 16


def _embedded(shown: Figure | Illustration) -> str:
    if isinstance(shown, Figure):
        return figure_svg(shown)
    alt = escape(printable(shown.alt))
    return f'<img src="{shown.address}" alt="{alt}" width="{shown.screen_width}"/>'


class HtmlWriter(Writer):
    between_blocks = "\n"
    table_start = f'<div class="scroll">{TABLE}'

    def __init__(
        self,
        image: Callable[[Figure | Illustration], str] = _embedded,
        language: Language = ENGLISH,
    ) -> None:
        super().__init__(language)
        self.image = image

    def literal(self, text: str) -> str:
        return text if text.isalnum() else escape(text)

    def maths(self, tex: str) -> str:
        return _breakable(tex, False)

    def strong(self, written: str) -> str:
        return f"<strong>{written}</strong>"

    def emphasis(self, written: str) -> str:
        return f"<em>{written}</em>"

    def code(self, text: str) -> str:
        return f"<code>{self.literal(text)}</code>"

    def paragraph(self, written: str) -> str:
        return f"<p>{written}</p>"

    def heading(self, written: str) -> str:
        return f"<h3>{written}</h3>"

    def equation(self, tex: str) -> str:
        return f'<div class="equation">{_breakable(tex, True)}</div>'

    def table(self, table: Table) -> str:
        cell = self.cell
        sides = [_CELLS[side] for side in alignment(table)]
        written = [self.table_start, "<thead><tr>"]
        for side, title in zip(sides, table.header, strict=True):
            written.append(f'<th scope="col"{side}>{cell(title)}</th>')
        written.append("</tr></thead><tbody>")
        for index, row in enumerate(table.rows):
            written.append(_MARKED if index in table.highlight else "<tr>")
            for side, content in zip(sides, row, strict=True):
                written.append(f"<td{side}>{cell(content)}</td>")
            written.append("</tr>")
        return "".join(written) + "</tbody></table></div>"

    def items(self, items: Items) -> str:
        tag = "ol" if items.numbered else "ul"
        return f"<{tag}>{''.join(f'<li>{self.blocks(item)}</li>' for item in items.items)}</{tag}>"

    def verbatim(self, lines: list[str]) -> str:
        return "<pre>" + "\n".join(map(self.literal, lines)) + "</pre>"

    def figure(self, figure: Figure | Illustration) -> str:
        return f"<figure>{self.image(figure)}</figure>"

    def illustration(self, picture: Illustration) -> str:
        return self.figure(picture)

    def grid(self, grid: Grid) -> str:
        written = []
        for panel, box, _ in grid_panels(grid):
            written.append(f'<div class="scroll"><table class="boxes" style="--box:{box}em">')
            if panel.columns:
                titles = "".join(f'<th scope="col">{self.inline(c)}</th>' for c in panel.columns)
                written.append(f"<thead><tr>{'<td></td>' * bool(panel.rows)}{titles}</tr></thead>")
            for index, row in enumerate(panel.fields):
                name = (
                    f'<th scope="row">{self.inline(panel.rows[index])}</th>' if panel.rows else ""
                )
                written.append(f"<tr>{name}{''.join(map(self._box, row))}</tr>")
            written.append("</table></div>")
        return "".join(written)

    def _box(self, field: Field | None) -> str:
        if field is None:
            return '<td class="box unasked"></td>'
        return f'<td class="box">{self.cell(field.answer or "")}</td>'


class SheetWriter(HtmlWriter):
    """For a page that will be printed, where a wide table cannot scroll."""

    def __init__(self, language: Language, type_size: float) -> None:
        super().__init__(language=language)  # The stylesheet sets the size.

    def literal(self, text: str) -> str:
        return super().literal(with_minus(text))

    def grid(self, grid: Grid) -> str:
        if grid.lines:
            return f'<div class="box" style="width:100%;height:{grid.lines * 2}em"></div>'
        return super().grid(grid)

    def table(self, table: Table) -> str:
        return "".join(
            f'<div class="panel" style="font-size:{panel.scale}em">'
            f"{HtmlWriter.table(self, panel.table)}</div>"
            for panel in table_panels(table)
        )


@lru_cache(maxsize=8192)  # pages share most formulas
def _breakable(tex: str, display: bool) -> str:
    """Browsers never break MathML, so a long formula is written as several."""
    is_short = len(tex) < 70 or maths_width(tex) <= _UNBROKEN_WIDTH
    return "<wbr>".join([mathml(piece, display) for piece in ((tex,) if is_short else pieces(tex))])


def html_blocks(blocks: Iterable[Block]) -> Markup:
    """A fragment of a page."""
    return Markup(HtmlWriter().blocks(blocks))


@lru_cache(maxsize=4096)  # pages share their prompts and labels
def html_inline(inline: Inline) -> Markup:
    return Markup(HtmlWriter().inline(inline))
