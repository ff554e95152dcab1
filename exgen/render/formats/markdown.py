"""Content as GitHub's Markdown."""

import re
from urllib.parse import quote

from exgen.document import Figure, Grid, Illustration, Inline, Items, Math, Table
from exgen.document.markdown import escape_markdown
from exgen.messages import text
from exgen.render.figures.svg import figure_svg
from exgen.render.formats.fitting import grid_panels
from exgen.render.formats.text import columns, hanging, padded
from exgen.render.formats.writer import Writer, alignment, grid_table

# GitHub reads Markdown inside plain dollars, so maths with these needs its backtick form.
_FRAGILE = re.compile(r"\\[^A-Za-z ]|[*<>&~]|\W_|\]\(")
_BARS = re.compile(r"\\[^|]|\\?\|")
_BLANK = "\xa0" * 8
_WIDEST_PADDING = 30


class MarkdownWriter(Writer):
    def inline(self, content: Inline) -> str:
        if not isinstance(content, tuple):
            return super().inline(content)
        written = [self.inline(piece) for piece in content]
        for index, piece in enumerate(content):
            # Plain dollars count only where they touch no word.
            before, after = (
                "".join(written[index - 1 : index])[-1:],
                "".join(written[index + 1 : index + 2])[:1],
            )
            if isinstance(piece, Math) and (before not in " (" or after.isalnum() or after == "$"):
                written[index] = f"$`{_without_bars(piece.tex)}`$"
        return "".join(written)

    def literal(self, text: str) -> str:
        return escape_markdown(text)

    def maths(self, tex: str) -> str:
        tex = _without_bars(tex)
        return f"$`{tex}`$" if _FRAGILE.search(tex) else f"${tex}$"

    def strong(self, written: str) -> str:
        return _wrapped(written, "**")

    def emphasis(self, written: str) -> str:
        return _wrapped(written, "*")

    def code(self, text: str) -> str:
        fence, space = _fence(text, 1), " " * ("`" in text)
        return f"{fence}{space}{text}{space}{fence}"

    def paragraph(self, written: str) -> str:
        return re.sub(r"^(\d+)([.)])(?= |$)|^([-+])(?= )", r"\1\\\2\3", written.strip())

    def heading(self, written: str) -> str:
        return f"#### {written}"

    def equation(self, tex: str) -> str:
        return f"```math\n{tex}\n```" if _FRAGILE.search(tex) else f"$$\n{tex}\n$$"

    def table(self, table: Table) -> str:
        cells = [[self._cell(cell) for cell in row] for row in (table.header, *table.rows)]
        for index in table.highlight:
            cells[index + 1] = [
                cell if "$" in cell or "*" in cell else self.strong(cell)
                for cell in cells[index + 1]
            ]
        widths = [
            min(max(3, *map(columns, column)), _WIDEST_PADDING)
            for column in zip(*cells, strict=True)
        ]
        sides = alignment(table)
        rule = [
            ":"[side == "r" :].ljust(width - 1, "-") + ("-" if side == "l" else ":")
            for side, width in zip(sides, widths, strict=True)
        ]
        return "\n".join(
            f"| {' | '.join(map(padded, row, widths, sides))} |"
            for row in (cells[0], rule, *cells[1:])
        )

    def _cell(self, content: Inline) -> str:
        written = self.inline(content)
        return re.sub(r"(?<!\\)\|", r"\\|", written) if "|" in written else written

    def items(self, items: Items) -> str:
        gap = "\n\n" if any(len(item) > 1 for item in items.items) else "\n"
        return gap.join(
            hanging(f"{number}. " if items.numbered else "- ", self.blocks(item))
            for number, item in enumerate(items.items, 1)
        )

    def verbatim(self, lines: list[str]) -> str:
        fence = _fence("\n".join(lines), 3)
        return "\n".join((fence, *lines, fence))

    def figure(self, figure: Figure) -> str:
        name = f"{self.stem}-{len(self.files) + 1}.svg"
        self.files[name] = figure_svg(figure).encode()
        return f"![{self.inline(figure.alt)}]({quote(name)})"

    def illustration(self, picture: Illustration) -> str:
        self.files[picture.file_name] = picture.content
        return f"![{self.inline(picture.alt)}]({picture.file_name})"

    def grid(self, grid: Grid) -> str:
        if not (grid.columns or grid.rows) and len(grid.fields) == len(grid.fields[0]) == 1:
            answer = grid_table(grid, "").rows[0][0]
            label = self.inline(self.language.plain(text("Answer:")))
            return f"{label} {self.inline(answer) or '_' * 24}"
        return self.blocks(grid_table(panel.grid, _BLANK) for panel in grid_panels(grid))


def _without_bars(tex: str) -> str:
    """A bar would end a table's cell."""
    named = {"|": r"\vert ", r"\|": r"\Vert "}
    return _BARS.sub(lambda found: named.get(found[0], found[0]), tex).strip()


def _wrapped(written: str, mark: str) -> str:
    core = written.strip()
    return written.replace(core, f"{mark}{core}{mark}", 1) if core else written


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
