"""Puts an author's symbols and row names in place of ours, and reads those names back.

Every kind writes row 3 as `P_{3}` and the query as `Q`, or as `P3` and `Q` in a figure.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from functools import lru_cache
from html import unescape
from typing import Any, NamedTuple, TypeVar
from unicodedata import normalize

from exgen.document import (
    Equation,
    Figure,
    Inline,
    Math,
    Note,
    Paragraph,
    Point,
    Table,
    in_words,
    text,
)
from exgen.document.tex import converter
from exgen.messages import Language, Words
from exgen.messages.message import as_message
from exgen.method import Mistake
from exgen.spec import Problem

_Content = TypeVar("_Content")
_ROW = re.compile(r"P_(?:\{(\d+)\}|(\d))")
_IN_A_FIGURE = re.compile(r"(?<!\w)(?:P(\d+)|Q)(?!\w)")
# A vowel or y by itself may be a word.
_LETTER = re.compile(r"(?i)(?<![\w'’-])(?![aeiouy])[a-zα-ω](?![a-zà-ÿ\d'’])")
_WORDS_OR_COMMAND = r"\\(?:text[a-z]*|mathrm|operatorname|begin|end) ?\{[^{}]*\}|\\[A-Za-z]+|\\."
_OPENS_OR_CLOSES = re.compile(r"(\{|\\left\b|\\begin\b)|\}|\\right\b|\\end\b|\\[^A-Za-z]")
_GAP = re.compile(r"^(?:\s|\\[ ,;])+|(?:\\[ ,;]|\s)+$")


class Notation(NamedTuple):
    symbols: Mapping[str, str]
    names: Sequence[str] = ()
    query: int = 0
    """Which of several queries Q is."""

    def apply(self, content: _Content) -> _Content:
        """The content must be in words already."""
        is_ours = not (self.symbols or self.names or self.query)
        changed: _Content = content if is_ours else self._put(content)
        return changed

    def _put(self, content: Any) -> Any:
        match content:
            case tuple():
                return tuple(map(self._put, content))
            case Math(tex):
                pieces = tuple(self._pieces(tex))
                return pieces if pieces[1:] else pieces[0]
            case Equation(tex):
                pieces = tuple(self._pieces(tex))
                return Paragraph(pieces) if pieces[1:] else Equation(self.tex(tex))
            case Figure():
                return self._figure(content)
        if not is_dataclass(content) or isinstance(content, type | Language):
            return content
        own = {field.name: self._put(getattr(content, field.name)) for field in fields(content)}
        return replace(content, **own)

    def tex(self, tex: str) -> str:
        symbols = dict(self.symbols)
        if self.query:
            symbols["Q"] = f"{_grouped(symbols.get('Q', 'Q'))}_{{{self.query}}}"
        if not symbols:
            return tex

        def put(found: re.Match[str]) -> str:
            if (own := symbols.get(found[0])) is None:
                return found[0]
            return own if found[0] == tex else _grouped(own)

        return _finder(tuple(symbols)).sub(put, tex)

    def _pieces(self, tex: str) -> Iterator[Inline]:
        """A name is text, so the maths breaks off round it."""
        start = 0
        for found in _ROW.finditer(tex) if self.names else ():
            row = int(found[1] or found[2])
            if 1 <= row <= len(self.names) and not _depth(tex[: found.start()]):
                yield from self._between(tex[start : found.start()])
                yield self.names[row - 1]
                start = found.end()
        yield from self._between(tex[start:]) if start else [Math(self.tex(tex))]

    def _between(self, tex: str) -> Iterator[Inline]:
        core = _GAP.sub("", tex)
        before, _, after = tex.partition(core) if core else (tex, "", "")
        maths = core if core in ("", ",") else Math(self.tex(core))
        return filter(None, (" " * bool(before), maths, " " * bool(after)))

    def _figure(self, figure: Figure) -> Figure:
        def put(words: Any) -> str:
            return _IN_A_FIGURE.sub(self._label, words)

        marks = tuple(
            replace(mark, label=put(mark.label)) if isinstance(mark, Point)
            else replace(mark, text=put(mark.text)) if isinstance(mark, Note)
            else mark
            for mark in figure.marks
        )  # fmt: skip
        x, y = (
            replace(scale, ticks=tuple((at, put(words)) for at, words in scale.ticks))
            if scale and scale.ticks
            else scale
            for scale in (figure.x, figure.y)
        )
        return replace(figure, alt=put(figure.alt), marks=marks, x=x, y=y)

    def _label(self, found: re.Match[str]) -> str:
        if not found[1]:
            return _as_text(self.symbols.get("Q", "Q")) + str(self.query or "")
        if 1 <= int(found[1]) <= len(self.names):
            return self.names[int(found[1]) - 1]
        return _as_text(self.symbols.get("P", "P")) + found[1]

    def numbered(self, table: Table, language: Language) -> Table:
        """With the rows' numbers before their names, as rules for ties go by number."""
        if not self.names:
            return table
        numbers = {name: str(number) for number, name in enumerate(self.names, 1)}
        own = [numbers.get(row[0], "") if isinstance(row[0], str) else "" for row in table.rows]
        if not any(own) or all(re.findall(r"\d+", name) == [n] for name, n in numbers.items()):
            return table
        header = in_words((text("Row"), text("Name", context="of a row")), language)
        rows = tuple((number, *row) for number, row in zip(own, table.rows, strict=True))
        align = table.align and f"c{table.align}"
        return replace(table, header=(*header, *table.header[1:]), rows=rows, align=align)


def feedback_on(mistake: Mistake, problem: Problem) -> Words:
    """Feedback is plain text, in which an author's symbols replace the letters that stand alone."""
    message = as_message(mistake.feedback)
    if not (symbols := problem.spec.symbols):
        return message
    letters = {_as_text(ours): _as_text(own) for ours, own in symbols.items()}
    usual = problem.language.plain(message)
    changed = _LETTER.sub(lambda found: letters.get(found[0], found[0]), usual)
    return message if changed == usual else changed


def _grouped(tex: str) -> str:
    return f"{{{tex}}}"


@lru_cache(maxsize=64)  # every formula of a sheet needs it
def _finder(symbols: tuple[str, ...]) -> re.Pattern[str]:
    """Finds each symbol, and passes over words and other commands."""
    own = (
        re.escape(symbol) + "(?![A-Za-z])" * bool(re.search(r"\\[A-Za-z]+$", symbol))
        for symbol in sorted(symbols, key=len, reverse=True)
    )
    return re.compile("|".join((*own, r"\\begin\{array\}\{[^{}]*\}", _WORDS_OR_COMMAND)))


def _depth(tex: str) -> int:
    edges = (found for found in _OPENS_OR_CLOSES.finditer(tex) if not re.match(r"\\\W", found[0]))
    return sum(1 if found[1] else -1 for found in edges)


def _as_text(tex: str) -> str:
    """Figures hold no maths."""
    markup = converter().convert_with_local_state(tex, displaystyle=False)
    return normalize("NFKC", unescape(re.sub("<[^>]*>", "", markup)))


def by_number(typed: str, names: tuple[str, ...]) -> str:
    """A student's text, with each row's number for its name."""
    finder, numbers = _name_finder(names)
    return finder.sub(lambda found: numbers.get(_spelling(found[0]), found[0]), _composed(typed))


def _composed(words: str) -> str:
    return normalize("NFKC", words).replace("’", "'")


def _spelling(name: str) -> str:
    return "".join(name.casefold().split())


@lru_cache(maxsize=64)  # every box of every student needs it
def _name_finder(names: tuple[str, ...]) -> tuple[re.Pattern[str], dict[str, str]]:
    names = tuple(map(_composed, names))
    longest_first = sorted(names, key=len, reverse=True)
    each = "|".join(r"\s*".join(map(re.escape, name.split())) for name in longest_first)
    numbers = {_spelling(name): str(number) for number, name in enumerate(names, 1)}
    return re.compile(rf"(?i)(?<![\w'])(?:{each})(?![\w'])"), numbers
