"""Running text. A plain `str` is always literal, so users' text can never become markup."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias


@dataclass(frozen=True, slots=True)
class Math:
    """TeX maths without its dollar signs. Names and labels never go in here."""

    tex: str


@dataclass(frozen=True, slots=True)
class Strong:
    content: Inline


@dataclass(frozen=True, slots=True)
class Emphasis:
    content: Inline


@dataclass(frozen=True, slots=True)
class Code:
    text: str


Inline: TypeAlias = str | Math | Strong | Emphasis | Code | tuple["Inline", ...]


def text(template: str, *values: Inline | int) -> Inline:
    """Fill each `%s` of our own wording, in which `$...$` is maths.

    Between dollars a value is TeX; elsewhere it is literal text or any `Inline`:
    `text("%s wins, with $d = %s$.", Strong(label), tex)`.
    """
    pieces: list[Inline] = []
    used = 0
    for is_maths, words in _split(template):
        taken = values[used : used + len(words) - 1]
        used += len(taken)
        if is_maths:
            pieces.append(
                Math("".join(f"{w}{v}" for w, v in zip(words, (*taken, ""), strict=True)))
            )
            continue
        for word, value in zip(words, (*taken, ""), strict=True):
            pieces += word, str(value) if isinstance(value, int) else value
    if used != len(values):
        raise TypeError(f"too many values for {template!r}")
    return tuple(piece for piece in pieces if piece != "")


@lru_cache(maxsize=2048)
def _split(template: str) -> tuple[tuple[bool, list[str]], ...]:
    runs = template.split("$")
    return tuple((bool(index % 2), run.split("%s")) for index, run in enumerate(runs))


def series(items: list[Inline] | tuple[Inline, ...], last: str = "and") -> Inline:
    """`a, b and c`."""
    pieces: list[Inline] = []
    for index, item in enumerate(items):
        if index:
            pieces.append(f" {last} " if index == len(items) - 1 else ", ")
        pieces.append(item)
    return tuple(pieces)
