"""Content as terminal text."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable

from exgen.document import (
    Block,
    Figure,
    Grid,
    Illustration,
    Inline,
    Items,
    PartText,
    QuestionText,
    Table,
)
from exgen.messages import ENGLISH, Language, text
from exgen.render.formats.fitting import column_groups
from exgen.render.formats.writer import Writer, alignment, grid_table, marks_text, option_letter
from exgen.render.maths.text import text_maths

_BLANK = "_" * 6
_GAP = "   "
_GLUE = "\0"  # A space at which no line breaks. Users' text cannot hold it.


def columns(text: str) -> int:
    """How many terminal columns the text fills."""
    if text.isascii():
        return len(text)
    return sum(
        1 + (unicodedata.east_asian_width(letter) in "WF")
        for letter in text
        if not unicodedata.combining(letter)
    )


def padded(text: str, width: int, side: str) -> str:
    spare = max(width - columns(text), 0)
    before = {"l": 0, "r": spare}.get(side, spare // 2)
    return " " * before + text + " " * (spare - before)


def hanging(label: str, text: str) -> str:
    """The text after a label, its later lines indented to match."""
    return label + textwrap.indent(text, " " * len(label))[len(label) :]


class TextWriter(Writer):
    def __init__(self, width: int = 100, language: Language = ENGLISH) -> None:
        super().__init__(language)
        self.width = max(width, 20)

    def indented(self) -> "TextWriter":
        return TextWriter(self.width - 4, self.language)

    def literal(self, text: str) -> str:
        return text

    def strong(self, written: str) -> str:
        return written

    emphasis, code = strong, literal

    def maths(self, tex: str) -> str:
        text = text_maths(tex)
        return text.replace(" ", _GLUE) if len(text) < self.width // 3 else text

    def one_line(self, content: Inline) -> str:
        return self.inline(content).replace(_GLUE, " ")

    def paragraph(self, written: str) -> str:
        lines = textwrap.wrap(written, self.width, break_long_words=False, break_on_hyphens=False)
        return "\n".join(lines).replace(_GLUE, " ")

    def heading(self, written: str, rule: str = "·") -> str:
        return f"{self.paragraph(written)}\n{rule * min(columns(written), self.width)}"

    def equation(self, tex: str) -> str:
        return hanging("    ", self.indented().paragraph(text_maths(tex)))

    def table(self, table: Table, stubs: int = 1) -> str:
        cells = [[self.one_line(cell) for cell in row] for row in (table.header, *table.rows)]
        widths = [max(map(columns, column)) for column in zip(*cells, strict=True)]
        sides = alignment(table)
        panels = []
        for shown in column_groups([width + len(_GAP) for width in widths], self.width - 1, stubs):
            lines = [_GAP.join(padded(row[i], widths[i], sides[i]) for i in shown) for row in cells]
            body = [
                ("▸ " if index in table.highlight else "  ") + line
                for index, line in enumerate(lines[1:])
            ]
            rule = "  " + _GAP.join("─" * widths[i] for i in shown)
            head = ["  " + lines[0], rule] if any(table.header) else []
            panels.append("\n".join(f"  {line}".rstrip() for line in (*head, *body)))
        return "\n\n".join(panels)

    def items(self, items: Items) -> str:
        inner = self.indented()
        return "\n".join(
            hanging(f"{number:>2}. " if items.numbered else "  • ", inner.blocks(item))
            for number, item in enumerate(items.items, 1)
        )

    def verbatim(self, lines: list[str]) -> str:
        return "\n".join(f"    {line}".rstrip() for line in lines)

    def figure(self, figure: Figure | Illustration) -> str:
        alt = self.language.plain(text("[Figure: %(description)s]", description=figure.alt))
        return self.paragraph(self.inline(alt))

    def illustration(self, picture: Illustration) -> str:
        return self.figure(picture)

    def grid(self, grid: Grid) -> str:
        """The answers of a solution. A question needs no boxes in a terminal."""
        if not any(cell and cell.answer is not None for row in grid.fields for cell in row):
            return ""
        table = grid_table(grid, _BLANK)
        if len(table.header) == len(table.rows) == 1 and not grid.columns:
            label = self.language.plain(text("Answer:"))
            return self.paragraph(self.inline((label, " ", table.rows[0][0])))
        return self.table(table, stubs=1 if grid.rows else 0)


def text_inline(inline: Inline) -> str:
    return TextWriter().one_line(inline)


def text_blocks(blocks: Iterable[Block], width: int = 100, language: Language = ENGLISH) -> str:
    return TextWriter(width, language).blocks(blocks)


def text_question(question: QuestionText, width: int = 100, language: Language = ENGLISH) -> str:
    writer, plain = TextWriter(width, language), language.plain
    title = f"{question.title or plain(text('Question'))} ({marks_text(question.marks, language)})"
    sections = (
        writer.heading(writer.inline(title), "─"),
        writer.blocks(question.body),
        *(_part(writer.indented(), part) for part in question.parts),
        writer.heading(plain(text("Solution")), "─") if question.solution else "",
        writer.blocks(question.solution),
    )
    return re.sub(r" +$", "", "\n\n".join(filter(None, sections)), flags=re.MULTILINE)


def _part(writer: TextWriter, part: PartText) -> str:
    marks = f"[{marks_text(part.marks, writer.language)}]".replace(" ", _GLUE)
    lines = [
        writer.paragraph(f"{writer.inline(part.prompt)} {marks}"),
        *(
            hanging(f"{option_letter(index)}. ", writer.paragraph(writer.inline(option)))
            for index, option in enumerate(part.options)
        ),
        writer.grid(part.grid),
    ]
    return hanging(f"({part.letter}) ", "\n".join(filter(None, lines)))
