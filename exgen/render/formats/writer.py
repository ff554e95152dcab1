"""What all formats share: the walk over the content, and text without control characters."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import lru_cache

from exgen.document import (
    Block,
    Code,
    Emphasis,
    Equation,
    Figure,
    Grid,
    Heading,
    Illustration,
    Inline,
    Items,
    Math,
    Paragraph,
    PartText,
    Strong,
    Table,
    Verbatim,
    Words,
)
from exgen.document.paper import USUAL_TYPE_SIZE
from exgen.exact import Fraction
from exgen.messages import ENGLISH, Language, counted
from exgen.render.maths.mathml import with_large_fractions

EM = USUAL_TYPE_SIZE
LINE = 43.0
"""The width of the text on A4, the narrower paper, in ems."""
_BREAKS = re.compile(r"[\t-\r\x85\u2028\u2029]+")
# These steer a terminal, reverse the text after them, or are not allowed in XML.
_CONTROLS = re.compile(r"[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_NEGATIVE = re.compile(r"-\d*[.,]?\d+").fullmatch
_BARE_NUMBER = re.compile(r"-?[0-9]+(?:(?:\.|\{,\})[0-9]+)?").fullmatch


def printable(text: Words) -> str:
    """The text on one line, with each control character shown as a replacement mark."""
    assert isinstance(text, str), "content is put into words before it is rendered"
    return text if text.isprintable() else _CONTROLS.sub("\ufffd", _BREAKS.sub(" ", text))


def verbatim_lines(block: Verbatim) -> list[str]:
    return [printable(line) for line in block.text.expandtabs(4).splitlines()]


def alignment(table: Table) -> str:
    return table.align.ljust(len(table.header), "c")


def with_minus(text: str) -> str:
    """A negative number as it is printed, with a minus sign for its hyphen."""
    return f"−{text[1:]}" if text[:1] == "-" and _NEGATIVE(text) else text


def bare_number(tex: str) -> str:
    """The number as plain text, if the maths is nothing more."""
    return tex.replace("{,}", ",") if _BARE_NUMBER(tex) else ""


@lru_cache(maxsize=256)  # asked for every part of every sheet
def marks_text(marks: str, language: Language = ENGLISH) -> str:
    """`marks` may have either decimal sign."""
    count = Fraction(str(marks).replace(language.decimal_sign, "."))
    return language.plain(counted("%(count)s mark", "%(count)s marks", count))


def option_letter(index: int) -> str:
    return chr(ord("A") + index)


def grid_table(grid: Grid, blank: str) -> Table:
    """Answer boxes as a plain table, for formats that draw no boxes."""
    rows = tuple(
        (
            *grid.rows[index : index + 1],
            *("—" if cell is None else cell.answer or blank for cell in row),
        )
        for index, row in enumerate(grid.fields)
    )
    columns = grid.columns or ("",) * len(grid.fields[0])
    return Table(("", *columns) if grid.rows else columns, rows)


class Writer(ABC):
    """Turns content into the source text of one format."""

    between_blocks = "\n\n"

    def __init__(self, language: Language = ENGLISH, type_size: float = EM) -> None:
        self.language, self.zoom = language, type_size / EM
        self.line = LINE / self.zoom
        self.start("")

    def start(self, stem: str) -> None:
        """Begins a document of this name. `files` gathers the pictures that go beside it."""
        self.stem = stem
        self.files: dict[str, bytes] = {}

    def inline(self, content: Inline) -> str:
        if isinstance(content, str):
            return self.literal(content if content.isprintable() else printable(content))
        if isinstance(content, Math):
            return self.maths(content.tex)
        if isinstance(content, tuple):
            return "".join([self.inline(piece) for piece in content])
        if isinstance(content, Strong):
            return self.strong(self.inline(content.content))
        if isinstance(content, Emphasis):
            return self.emphasis(self.inline(content.content))
        if isinstance(content, Code):
            return self.code(printable(content.text))
        raise TypeError(f"expected content in words, not {content!r}")

    def cell(self, content: Inline) -> str:
        """In a table or a box, where there is room for fractions at full size."""
        if isinstance(content, str) and content.isalnum():
            return self.literal(content)
        if isinstance(content, Math):
            tex = content.tex
            return self.maths(with_large_fractions(tex) if r"\frac" in tex else tex)
        if isinstance(content, tuple):
            return "".join([self.cell(piece) for piece in content])
        return self.inline(content)

    def blocks(self, blocks: Iterable[Block]) -> str:
        return self.between_blocks.join([self.block(block) for block in blocks])

    def body(self, blocks: Sequence[Block]) -> str:
        """A question's text and data, which formats with pages keep together."""
        return self.blocks(blocks)

    def answers(self, part: PartText) -> str:
        return self.grid(part.grid)

    def block(self, block: Block) -> str:
        match block:
            case Paragraph():
                return self.paragraph(self.inline(block.content))
            case Table():
                return self.table(block)
            case Equation():
                return self.equation(block.tex)
            case Heading():
                return self.heading(self.inline(block.content))
            case Figure():
                return self.figure(block)
            case Illustration():
                return self.illustration(block)
            case Items():
                return self.items(block)
            case Verbatim():
                return self.verbatim(verbatim_lines(block))
        raise TypeError(f"expected a block, not {type(block).__name__}")

    def paragraph(self, written: str) -> str:
        return written

    @abstractmethod
    def literal(self, text: str) -> str: ...
    @abstractmethod
    def maths(self, tex: str) -> str: ...
    @abstractmethod
    def strong(self, written: str) -> str: ...
    @abstractmethod
    def emphasis(self, written: str) -> str: ...
    @abstractmethod
    def code(self, text: str) -> str: ...
    @abstractmethod
    def heading(self, written: str) -> str: ...
    @abstractmethod
    def equation(self, tex: str) -> str: ...
    @abstractmethod
    def table(self, table: Table) -> str: ...
    @abstractmethod
    def items(self, items: Items) -> str: ...
    @abstractmethod
    def verbatim(self, lines: list[str]) -> str: ...
    @abstractmethod
    def figure(self, figure: Figure) -> str: ...
    @abstractmethod
    def illustration(self, picture: Illustration) -> str: ...
    @abstractmethod
    def grid(self, grid: Grid) -> str: ...
