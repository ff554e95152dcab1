"""Content as LaTeX, which uses the macros of tex/style.tex."""

import re
import unicodedata

from exgen.document import Block, Field, Grid, Illustration, Items, Table
from exgen.render.figures.shapes import Drawing
from exgen.render.figures.tikz import tikz
from exgen.render.formats.fitting import grid_panels, table_panels
from exgen.render.formats.paged import PagedWriter, formula_pieces, is_tall
from exgen.render.formats.writer import alignment, with_minus

_ESCAPES = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}",
    "'": r"\textquotesingle{}", "`": r"\textasciigrave{}",
    # These would be read as an option of the command before them, or join into one sign.
    "[": "{[}", "]": "{]}", "*": "{*}", "-": "-{}", ",": ",{}",
}  # fmt: skip
_SPECIAL = re.compile(r"""[&%$#_{}\\~^<>|"'`\[\]*]|-(?=-|$)|,(?=,)""")
_NOT_ASCII = re.compile(r"[^\0-\x7f]+")
_RAGGED = {"l": r"\raggedright", "c": r"\centering", "r": r"\raggedleft"}


def _formula(tex: str, style: str = "") -> str:
    """A formula that may break between its pieces. A piece too long for the line shrinks."""
    written = []
    for piece, is_long in formula_pieces(tex):
        safe = piece if piece.isascii() else _NOT_ASCII.sub(r"{\\text{\g<0>}}", piece)
        maths = f"${style}{safe}$"
        if not style and is_tall(tex):
            maths = rf"\roomy{{{maths}}}"
        written.append(rf"\fit{{{maths}}}" if is_long else maths)
    return "\\allowbreak".join(written)


class LatexWriter(PagedWriter):
    def literal(self, text: str) -> str:
        composed = unicodedata.normalize("NFC", with_minus(text))
        return _SPECIAL.sub(lambda found: _ESCAPES[found[0]], composed)

    def maths(self, tex: str) -> str:
        return _formula(tex)

    def strong(self, written: str) -> str:
        return rf"\textbf{{\boldmath{{}}{written}}}" if "$" in written else rf"\textbf{{{written}}}"

    def emphasis(self, written: str) -> str:
        return rf"\emph{{{written}}}"

    def code(self, text: str) -> str:
        return rf"\texttt{{{self.literal(text)}}}"

    def heading(self, written: str) -> str:
        return rf"\step{{{written}}}"

    def equation(self, tex: str) -> str:
        return "\\formula{" + _formula(tex, r"\displaystyle ") + "}"

    def kept(self, written: str, block: Block) -> str:
        return f"{written}\\keep"

    def beside(self, left: str, right: str, share: float) -> str:
        return f"\\beside{{{share:.2f}}}{{%\n{left}}}{{%\n{right}}}"

    def table(self, table: Table) -> str:
        written = []
        for fitted in table_panels(table, self.line):
            panel, scale, shares = fitted[:3]
            columns = alignment(panel)
            if shares:  # Rounded down, so that together they fit the line.
                columns = "".join(
                    rf"S{{{_RAGGED[side]}}}{{{share - 0.0005:.3f}}}"
                    for side, share in zip(columns, shares, strict=True)
                )
            header = " & ".join(self.strong(self.cell(cell)) for cell in panel.header)
            rows = "".join(
                r"\marked " * (index in panel.highlight)
                + " & ".join(map(self.cell, row))
                + " \\\\\n"
                for index, row in enumerate(panel.rows)
            )
            kind = "longdata" if fitted.is_long else "data"
            opening = rf"\begin{{{kind}}}{{{scale:g}}}{{{columns}}}{{{header}}}"
            written.append(f"{opening}\n{rows}\\end{{{kind}}}")
        return "\n\n".join(written)

    def items(self, items: Items) -> str:
        kind = "enumerate" if items.numbered else "itemize"
        listed = "".join(f"\\item {self.blocks(item)}\n" for item in items.items)
        return f"\\begin{{{kind}}}\n{listed}\\end{{{kind}}}" if listed else ""

    def verbatim(self, lines: list[str]) -> str:
        # Not `verbatim`, which the text itself could end.
        shown = (r"\mbox{}" + self.inline(line).replace(" ", "\\ ") for line in lines)
        return "\\begin{listing}\n" + "\\par\n".join(shown) + "\n\\end{listing}"

    def picture(self, drawing: Drawing, alt: str, scale: float) -> str:
        return f"\\drawing{{{self.inline(alt)}}}{{{scale:.2f}}}{{%\n{tikz(drawing, self.inline)}}}"

    def illustration(self, picture: Illustration) -> str:
        self.files[picture.file_name] = picture.content
        image = rf"\includegraphics[width={picture.width}pt]{{{picture.file_name}}}"
        return f"\\drawing{{{self.inline(picture.alt)}}}{{{self.zoom:.2f}}}{{{image}}}"

    def grid(self, grid: Grid) -> str:
        if grid.lines:
            height = min(grid.lines * 2, 50 / self.zoom)
            return rf"\keep\framebox[\linewidth]{{\rule{{0pt}}{{{height:.1f}em}}}}\par"
        written = []
        for panel, box, stub in grid_panels(grid, self.line):
            written.append(rf"\begin{{boxes}}{{{box}em}}{{{stub}em}}")
            if panel.columns:
                titles = "".join(rf"\boxtitle{{{self.inline(title)}}}" for title in panel.columns)
                written.append(rf"\boxtitles{{{titles}}}")
            for index, row in enumerate(panel.fields):
                name = self.inline(panel.rows[index : index + 1])
                written.append(rf"\boxrow{{{name}}}{{{''.join(map(self._box, row))}}}")
            written.append(r"\end{boxes}")
        return "\n".join(written)

    def _box(self, field: Field | None) -> str:
        return r"\unasked" if field is None else rf"\answer{{{self.cell(field.answer or '')}}}"
