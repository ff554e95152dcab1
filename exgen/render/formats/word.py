"""Word files: pandoc converts our Markdown, which here also says how wide and tall things are.

`word/layout.lua` reads those marks, and the other files in `word/` hold the styles and the page.
"""

import re
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from exgen.document import Field, Figure, Grid, Illustration, Inline, PartText, Table
from exgen.errors import missing_extra
from exgen.render.formats.fitting import column_widths, grid_panels, table_panels
from exgen.render.formats.markdown import MarkdownWriter
from exgen.render.formats.paged import formula_pieces
from exgen.render.formats.pdf import as_picture, figure_png
from exgen.render.formats.writer import EM, LINE, Writer, bare_number, with_minus
from exgen.render.maths.mathml import maths_width, pieces
from exgen.render.maths.office import office_tex
from exgen.render.templates import built_in

_DIALECT = "commonmark+pipe_tables+tex_math_dollars+attributes+bracketed_spans"
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_ROW = re.compile(rb"<w:tr>(?=\s*<w:tc>)")
_STYLE_PARTS = {
    "word/styles.xml": "word/styles.xml",
    "word/document.xml": "word/page.xml",
    "word/footer1.xml": "word/footer.xml",
    "word/_rels/document.xml.rels": "word/parts.xml",
}
_POINTS_PER_PIXEL = 72 / 192
_WIDER_MATHS = 1.15  # Word's maths font, against the one that widths are estimated for


def require_extra() -> None:
    if not find_spec("pypandoc"):
        raise missing_extra("the format `docx`", "word")


def docx(markdown: str, fill: Callable[[str], str], logo: Illustration | None) -> bytes:
    """`fill` gives the text of a template. In its sandbox, pandoc opens no file or address."""
    import pypandoc

    above = f"![]({logo.address}){{height=14mm}}\n\n" if logo else ""
    with TemporaryDirectory() as folder:
        styles, made = Path(folder, "styles.docx"), Path(folder, "made.docx")
        with ZipFile(styles, "w") as archive:
            for part, template in _STYLE_PARTS.items():
                archive.writestr(part, fill(template))
        options = (
            "--sandbox",
            f"--data-dir={folder}",  # and not the user's own settings for pandoc
            f"--reference-doc={styles}",
            f"--lua-filter={built_in() / 'word' / 'layout.lua'}",
        )
        pypandoc.convert_text(
            above + markdown, "docx", _DIALECT, options, outputfile=made, verify_format=False
        )
        return _with_whole_rows(made)


def _with_whole_rows(made: Path) -> bytes:
    """No page may break inside a box. LibreOffice ignores that rule in a style."""
    content = BytesIO()
    with ZipFile(made) as old, ZipFile(content, "w") as new:
        for part in old.infolist():
            new.writestr(part, _ROW.sub(rb"\g<0><w:trPr><w:cantSplit/></w:trPr>", old.read(part)))
    return content.getvalue()


def _escaped(text: str) -> str:
    return _PUNCTUATION.sub(lambda found: f"&#{ord(found[0])};", text)


def _formula(tex: str, kind: str) -> str:
    return f"[{_escaped(office_tex(tex))}]{{.{kind}}}"


class PandocMarkdown(MarkdownWriter):
    """No content, not even maths, keeps any punctuation that pandoc could take for markup."""

    def inline(self, content: Inline) -> str:
        return Writer.inline(self, content)

    def literal(self, text: str) -> str:
        return _escaped(with_minus(text))

    def maths(self, tex: str) -> str:
        if number := bare_number(tex):
            return self.literal(number)
        return " ".join(_formula(piece, "maths") for piece, _ in formula_pieces(tex))

    def strong(self, written: str) -> str:
        return f"[{written}]{{.strong}}"

    def emphasis(self, written: str) -> str:
        return f"[{written}]{{.emphasis}}"

    def code(self, text: str) -> str:
        return f'[{_escaped(text)}]{{custom-style="Verbatim Char"}}'

    def equation(self, tex: str) -> str:
        """Broken into lines here, since LibreOffice would let it run off the page."""
        lines = [""]
        for piece in pieces(tex):
            if lines[-1] and maths_width(lines[-1] + piece) * _WIDER_MATHS > self.line:
                lines.append("")
            lines[-1] += f" {piece}"
        return "\n\n".join(_formula(line, "equation") for line in (lines if lines[1:] else [tex]))

    def figure(self, figure: Figure) -> str:
        picture = as_picture(figure_png(figure))
        return self._image(figure.alt, picture.address, picture.pixels[0] * _POINTS_PER_PIXEL)

    def illustration(self, picture: Illustration) -> str:
        return self._image(picture.alt, picture.address, picture.width)

    def _image(self, alt: Inline, address: str, points: float) -> str:
        inches = min(points * self.zoom, LINE * EM) / 72
        return f"{{.figure}}\n![{self.inline(alt)}]({address}){{width={inches:.2f}in}}"

    def table(self, table: Table) -> str:
        written = []
        for panel in table_panels(table, self.line / _WIDER_MATHS):
            ems = column_widths(panel.table)
            shares = panel.shares or [em / max(self.line / _WIDER_MATHS, sum(ems)) for em in ems]
            marks = ".small" * (panel.scale < 1) + " .long" * panel.is_long
            written.append(f"{{{marks} {_widths(shares)}}}\n{super().table(panel.table)}")
        return "\n\n".join(written)

    def answers(self, part: PartText) -> str:
        is_solved = any(field and field.answer for row in part.grid.fields for field in row)
        return self.grid(part.grid) + "\n\n{.room}\n&nbsp;" * part.working_lines * (not is_solved)

    def grid(self, grid: Grid) -> str:
        if grid.lines:
            return f"[{self.inline(_answer(grid.fields[0][0]))}]{{.box lines={grid.lines}}}"
        written = []
        for panel, box, stub in grid_panels(grid, self.line):
            count = len(panel.fields[0])
            titles = [""] * bool(panel.rows) + list(map(self.inline, panel.columns or [""] * count))
            rows = [titles, ["-:"] * bool(panel.rows) + [":-:"] * count]
            for index, row in enumerate(panel.fields):
                name = map(self.inline, panel.rows[index : index + 1])
                rows.append([*name, *map(self._box, row)])
            ems = [stub * _WIDER_MATHS] * bool(panel.rows) + [box] * count
            marks = f"{{.boxes {_widths(em / max(self.line, sum(ems)) for em in ems)}}}"
            written.append("\n".join([marks, *(f"| {' | '.join(row)} |" for row in rows)]))
        return "\n\n".join(written)

    def _box(self, field: Field | None) -> str:
        return f"[{self.inline(_answer(field))}]{{.box}}" if field else "—"


def _answer(field: Field | None) -> Inline:
    return (field and field.answer) or "\xa0"


def _widths(shares: Iterable[float]) -> str:
    return f'widths="{" ".join(f"{share:.3f}" for share in shares)}"'
