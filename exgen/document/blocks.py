"""The blocks that questions and solutions are made of, the same for every output format."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeAlias

from exgen.document.figure import Figure
from exgen.document.illustration import Illustration
from exgen.document.inline import Inline, joined
from exgen.messages import text
from exgen.messages.value import value_class


@value_class
class Paragraph:
    content: Inline


@value_class
class Heading:
    content: Inline


@value_class
class Equation:
    """One displayed line of TeX. Renderers break or shrink a line that is too long."""

    tex: str


@value_class
class Table:
    header: tuple[Inline, ...]
    rows: tuple[tuple[Inline, ...], ...]
    align: str = ""
    """One of l, c or r per column. Default: all centred."""
    highlight: frozenset[int] = frozenset()
    """Rows to set off, counted from 0."""


@value_class
class Items:
    items: tuple[tuple[Block, ...], ...]
    numbered: bool = False


@value_class
class Verbatim:
    text: str


Block: TypeAlias = Paragraph | Heading | Equation | Table | Items | Verbatim | Figure | Illustration


def paragraph(sentences: Iterable[Inline]) -> Paragraph:
    return Paragraph(joined(sentences, " "))


def say(template: str, /, *positional: Any, **named: Any) -> Paragraph:
    """A paragraph of `text(template, ...)`."""
    return Paragraph(text(template, *positional, **named))
