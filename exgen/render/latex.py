"""Content as LaTeX, which uses the macros of tex/style.tex."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import pairwise

from exgen.document import Block, Field, Figure, Grid, Items, Paragraph, Table
from exgen.render.fitting import MOST_UNBROKEN_ROWS, grid_panels, stays_together, table_panels
from exgen.render.maths import maths_width, pieces
from exgen.render.tikz import figure_tikz
from exgen.render.writer import Writer, alignment, introduces

_ESCAPES = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}",
    "'": r"\textquotesingle{}", "`": r"\textasciigrave{}",
    # These would be read as an option of the command before them, or join into one sign.
    "[": "{[}", "]": "{]}", "*": "{*}", "-": "-{}", ",": ",{}",
}  # fmt: skip
_SPECIAL = re.compile(r"""[&%$#_{}\\~^<>|"'`\[\]*]|-(?=-|$)|,(?=,)""")
_NEGATIVE = re.compile(r"-(\d+(\.\d+)?)")
_NOT_ASCII = re.compile(r"[^\0-\x7f]+")
_RAGGED = {"l": r"\raggedright", "c": r"\centering", "r": r"\raggedleft"}
_SURE_TO_FIT = 22


def _formula(tex: str, style: str = "") -> str:
    """A formula that may break between its pieces. A piece too long for the line shrinks."""
    written = []
    for piece in (tex,) if maths_width(tex) <= _SURE_TO_FIT else pieces(tex):
        maths = "$" + style + _NOT_ASCII.sub(r"{\\text{\g<0>}}", piece) + "$"
        written.append(
            maths if piece == tex and maths_width(tex) <= _SURE_TO_FIT else rf"\fit{{{maths}}}"
        )
    return "\\allowbreak\n".join(written)


class LatexWriter(Writer):
    def literal(self, text: str) -> str:
        if _NEGATIVE.fullmatch(text):
            return rf"\textminus {text[1:]}"
        return _SPECIAL.sub(lambda found: _ESCAPES[found[0]], unicodedata.normalize("NFC", text))

    def maths(self, tex: str) -> str:
        return _formula(tex)

    def strong(self, written: str) -> str:
        return rf"\textbf{{{written}}}"

    def emphasis(self, written: str) -> str:
        return rf"\emph{{{written}}}"

    def code(self, text: str) -> str:
        return rf"\texttt{{{self.literal(text)}}}"

    def heading(self, written: str) -> str:
        return rf"\step{{{written}}}"

    def equation(self, tex: str) -> str:
        return "\\formula{" + _formula(tex, r"\displaystyle ") + "}"

    def blocks(self, blocks: Iterable[Block]) -> str:
        return "\n\n".join(
            self.block(block) + r"\keep" * introduces(block, following)
            for block, following in pairwise((*blocks, Paragraph("")))
        )

    def body(self, blocks: Sequence[Block]) -> str:
        if not stays_together(blocks):
            return self.blocks(blocks)
        return (
            "\\begin{together}\n"
            + "\\keep\n\n".join(map(self.block, blocks))
            + "\\keep\n\\end{together}"
        )

    def table(self, table: Table) -> str:
        written = []
        for panel, scale, shares in table_panels(table):
            columns = alignment(panel)
            if shares:
                columns = "".join(
                    rf"S{{{_RAGGED[side]}}}{{{share:.3f}}}"
                    for side, share in zip(columns, shares, strict=True)
                )
            header = " & ".join(self.strong(self.inline(cell)) for cell in panel.header)
            rows = "".join(
                r"\marked " * (index in panel.highlight)
                + " & ".join(map(self.inline, row))
                + " \\\\\n"
                for index, row in enumerate(panel.rows)
            )
            kind = "longdata" if shares or len(panel.rows) > MOST_UNBROKEN_ROWS else "data"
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

    def figure(self, figure: Figure) -> str:
        drawn = figure_tikz(figure, self.inline)
        return f"\\drawing{{{self.inline(figure.alt)}}}{{%\n{drawn}}}"

    def grid(self, grid: Grid) -> str:
        written = []
        for panel, box, stub in grid_panels(grid):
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
        return r"\unasked" if field is None else rf"\answer{{{self.inline(field.answer or '')}}}"
