"""Running text. A plain `str` is always literal, so users' text can never become markup."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from exgen.messages import Message, Numeral, text
from exgen.messages.value import value_class


@value_class
class Math:
    """TeX maths without its dollar signs. Names and labels never go in here."""

    tex: str


@value_class
class Strong:
    content: Inline


@value_class
class Emphasis:
    content: Inline


@value_class
class Code:
    text: str


Inline: TypeAlias = str | Message | Numeral | Math | Strong | Emphasis | Code | tuple["Inline", ...]


def inside(content: Inline) -> Inline:
    """What a style is applied to."""
    assert isinstance(content, Strong | Emphasis | Code), "content is put into words first"
    return content.text if isinstance(content, Code) else content.content


def unstyled(content: Inline, maths: Callable[[str], str] = str) -> str:
    """As plain text, with what `maths` makes of each formula's TeX."""
    if isinstance(content, tuple):
        return "".join([unstyled(piece, maths) for piece in content])
    if isinstance(content, Math):
        return maths(content.tex)
    return content if isinstance(content, str) else unstyled(inside(content), maths)


def joined(items: Iterable[Inline], between: str = ", ") -> tuple[Inline, ...]:
    return tuple([piece for item in items for piece in (between, item)][1:])


def series(items: Sequence[Inline]) -> Inline:
    """`a, b and c`."""
    if not items[1:]:
        return tuple(items)
    return text("%(first)s and %(last)s", first=joined(items[:-1]), last=items[-1])
