"""Putting content into a language. Renderers are given only what has been through here."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

from exgen.document.blocks import Equation, Heading, Paragraph, Table
from exgen.document.figure import Box, Figure, Line, Mark, Note, Point, Scale
from exgen.document.inline import Inline, Math, Strong
from exgen.exact import Fraction, Real, plain
from exgen.messages import ENGLISH, Language, Message, Numeral

_Content = TypeVar("_Content")
_SETTLED = frozenset((str, float, int, bool, frozenset, type(None), Language))
_SETTLED_IN_ENGLISH = _SETTLED | {Math, Equation}
_WORDS_OF = {Point: "label", Line: "name", Box: "label", Note: "text"}


def in_words(content: _Content, language: Language) -> _Content:
    """Inlines, blocks or a whole paper, with each message worded and each number spelt.

    A kind's lists become tuples, because content is compared and remembered by its hash.
    """
    worded: _Content = _worded(content, language)
    return worded


def _worded(content: Any, language: Language) -> Any:
    kind = type(content)
    if kind is Message:
        if content.values:
            return _spelt(content, language)
        return _bare(content.id, content.context, language)
    settled = _SETTLED_IN_ENGLISH if language is ENGLISH else _SETTLED
    if kind is tuple:
        for piece in content:  # Most rows of most tables have nothing to word.
            if type(piece) not in settled:
                return tuple([p if type(p) in settled else _worded(p, language) for p in content])
        return content
    if kind is Paragraph or kind is Strong or kind is Heading:
        return kind(_worded(content.content, language))
    if kind is Table:
        header, rows = _worded((content.header, content.rows), language)
        return Table(header, rows, content.align, frozenset(content.highlight))
    if kind is list:
        return _worded(tuple(content), language)
    if kind is Numeral:
        return language.plain(content)
    if kind in settled or not hasattr(kind, "__dataclass_fields__"):
        return content
    if kind is Math or kind is Equation:
        return kind(language.maths(content.tex))
    if kind is Figure:
        return _figure(content, language)
    return kind(*[_worded(getattr(content, name), language) for name in kind.__dataclass_fields__])


def _figure(figure: Figure, language: Language) -> Figure:
    """Its words are plain text. Most of it is coordinates, which are not looked at."""
    return Figure(
        language.value(figure.alt),
        tuple([_mark(mark, language) for mark in figure.marks]),
        figure.x and _scale(figure.x, language),
        figure.y and _scale(figure.y, language),
        tuple(map(language.value, figure.legend)),
        figure.equal_units,
    )


def _mark(mark: Mark, language: Language) -> Mark:
    field = _WORDS_OF[type(mark)]
    words = getattr(mark, field)
    if not isinstance(words, str):
        worded: dict[str, Any] = {field: language.plain(words)}
        mark = replace(mark, **worded)
    try:
        hash(mark)  # much quicker than looking for a list among its coordinates
    except TypeError:
        return in_words(mark, language)
    return mark


def _scale(scale: Scale, language: Language) -> Scale:
    ticks = scale.ticks
    if ticks is not None:
        ticks = tuple([(at, language.value(words)) for at, words in ticks])
    limits = in_words(scale.limits, language)
    return Scale(language.value(scale.title), limits, ticks, language.decimal_sign)


@lru_cache(maxsize=4096)  # most messages have no values
def _bare(id: str, context: str, language: Language) -> Inline:
    return _spelt(Message(id, context=context), language)


def _spelt(message: Message, language: Language) -> Inline:
    pieces: list[Inline] = []
    tex: str | None = None
    for run, value in language.pieces(message):
        for index, words in enumerate(run.split("$")):
            if index and tex is not None:
                pieces.append(Math(language.maths(tex)))
            if index:
                tex = "" if tex is None else None
            if tex is not None:
                tex += words
            elif words:
                pieces.append(words)
        if tex is not None:
            tex += str(value)
        elif type(value) is str:
            pieces += [value] if value else ()
        elif type(value) in (tuple, Message) or not isinstance(value, (int, Real, Fraction)):
            pieces.append(_worded(value, language))
        else:
            pieces.append(language.numerals(plain(value, 4)))
    return tuple(pieces)
