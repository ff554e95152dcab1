"""Putting a kind's content into a variant's language, its author's notation and its branch."""

import re
from collections.abc import Iterable, Sequence
from string import ascii_lowercase
from typing import Any, TypeVar, get_args

from exgen.document import (
    Block,
    Code,
    Emphasis,
    Figure,
    Heading,
    Inline,
    Items,
    Math,
    Paragraph,
    Strong,
    Table,
    Verbatim,
    in_words,
    text,
)
from exgen.document.inline import joined
from exgen.document.tex import SYMBOLS
from exgen.exact import Number, plain
from exgen.messages import ENGLISH, Language, Message, Numeral
from exgen.method import Step
from exgen.method.step import Way, title_from
from exgen.spec import Part
from exgen.variants.notation import Notation
from exgen.variants.variant import Variant

_Content = TypeVar("_Content")
_WORDS_IN_MATHS = re.compile(r"\\(?:text|mathrm)\{([^{}]*)\}|(\d?)\\(%)")


def words_in(content: Any) -> str:
    """The plain text of blocks or inlines, without their maths."""
    match content:
        case str():
            return content
        case tuple():
            return "".join(map(words_in, content))
        case Math(tex):
            return "\n".join(("", *map("".join, _WORDS_IN_MATHS.findall(tex)), ""))
        case Code(words) | Verbatim(words):
            return words
        case Strong(inner) | Emphasis(inner):
            return words_in(inner)
        case Paragraph(inner) | Heading(inner) | Items(inner):
            return f"{words_in(inner)}\n"
        case Table(header, rows):
            return "".join(f"{words_in(cell)}\n" for row in (header, *rows) for cell in row)
    return ""


def marks_text(marks: Number, language: Language = ENGLISH) -> str:
    return language.numerals(plain(marks, 2))


def common_ways(branches: Sequence[Sequence[Way]]) -> list[Way]:
    return [way for way in branches[0] if all(way in other for other in branches)]


def branch_name(variant: Variant, ways: Sequence[Way]) -> Inline:
    names = (_way_name(variant, way) for way in ways)
    return worded(variant, joined(names))


def group_name(variant: Variant, group: Sequence[Sequence[Way]]) -> Inline:
    """For the branches that take any of these sets of ways, in as few ways as tell them from the
    others. It is empty if there are no others."""
    others = [set(b.ways) for b in variant.branches if not any({*w} <= {*b.ways} for w in group)]
    names: dict[Inline, None] = {}
    for ways in group if others else ():
        for spare in tuple(ways):
            fewer = [way for way in ways if way != spare]
            ways = ways if any(other.issuperset(fewer) for other in others) else fewer
        names[branch_name(variant, ways)] = None
    return joined(names, "; ")


def _way_name(variant: Variant, way: Way) -> Inline:
    if way.is_query:
        return Math(f"Q_{{{way.value}}}")
    symbol = way.key if len(way.key) == 1 else rf"\{way.key}" * (way.key in SYMBOLS)
    is_number = isinstance(way.value, Number) and not isinstance(way.value, bool)
    if symbol and is_number:
        return Math(f"{symbol} = {plain(way.value)}")
    # The practice site's forms have every kind's settings in the catalogue.
    setting = Message(title_from(way.key), context="form")
    if is_number:
        return setting, " ", Numeral(plain(way.value))
    if isinstance(way.value, tuple):
        value: Any = Numeral(", ".join(map(plain, way.value)))
    elif not isinstance(way.value, str):
        value = Message(str(way.value).lower(), context="form")
    elif way.value not in get_args(type(variant.settings).model_fields[way.key].annotation):
        value = way.value  # the author's own word, such as a class
    else:
        value = Message(way.value.replace("_", " "), context="form")
        if way.value[1:] and not way.tag.startswith(way.key):  # it speaks for itself
            word = variant.language.plain(value)
            return word[:1].upper() + word[1:]
    return text("%(setting)s “%(value)s”", setting=setting, value=value)


def notation_of(variant: Variant, ways: Sequence[Way] = ()) -> Notation:
    query = next((way.value for way in ways if way.is_query), 0) if ways else 0
    return Notation(variant.problem.spec.symbols, variant.row_names(ways), query)


def worded(variant: Variant, content: _Content, ways: Sequence[Way] = ()) -> _Content:
    """Our own content, in the variant's language and its author's notation."""
    return notation_of(variant, ways).apply(in_words(content, variant.language))


def in_branch(variant: Variant, step: Step, content: _Content) -> _Content:
    return worded(variant, content, step.fork.worked_in if step.fork else ())


def branch_of(variant: Variant, step: Step) -> Inline:
    """Such as “k = 3”; empty for a step that every branch shares."""
    return branch_name(variant, step.fork.ways) if step.fork else ()


def with_wanted_figures(
    variant: Variant, blocks: Iterable[Block], figures: bool = True
) -> tuple[Block, ...]:
    are_wanted = figures and variant.problem.spec.figure
    return tuple([block for block in blocks if are_wanted or type(block) is not Figure])


def resolved(variant: Variant, wording: Any) -> Any:
    return wording(variant.data, variant.settings) if callable(wording) else wording


def part_letter(variant: Variant, part: Part) -> str:
    index = variant.setup.parts.index(part)
    return ascii_lowercase[index % 26] * (1 + index // 26)


def headings(variant: Variant, step: Step) -> list[tuple[Inline, ...]]:
    """Along each axis of a step's boxes."""
    labels = (tuple(axis.labels(variant.data, variant.settings)) for axis in step.over)
    return [in_branch(variant, step, own) for own in labels]
