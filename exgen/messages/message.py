"""Wording that has not been put into a language yet."""

from typing import Any, TypeAlias

from exgen.messages.value import value_class


@value_class
class Message:
    """A whole sentence or heading. Its English wording is its id in the catalogue."""

    id: str
    values: tuple[tuple[str, Any], ...] = ()
    """By name. A value given by position has the name ``."""
    plural: str = ""
    """The English for any `count` but 1."""
    context: str = ""
    """Tells apart two messages that read alike in English."""
    uses: tuple[Any, ...] = ()
    """What a sentence tells students to use. Branches that differ only there can say it once."""


@value_class
class Numeral:
    """Numbers in plain text, such as `0.5` or `(1.5, 2)`, which take the language's signs."""

    written: str


Words: TypeAlias = str | Message | Numeral


def as_message(words: Words) -> Message | Numeral:
    """Where a `str` is an id, as a step's title or a mistake's feedback is."""
    return Message(words) if isinstance(words, str) else words


def text(template: str, /, *positional: object, context: str = "", **named: object) -> Message:
    """Our own wording, in which `$...$` is maths and each `%(name)s` or `%s` takes a value.

    Between dollars a value is TeX. Elsewhere it is literal text, a number or any `Inline`:
    `text("%(label)s wins, with $d = %(d)s$.", label=Strong(label), d=tex)`.
    """
    values = tuple(named.items())
    if positional:
        values = (*[("", value) for value in positional], *values)
    return Message(template, values, "", context)


def counted(one: str, several: str, count: object, /, **named: object) -> Message:
    """Like `text`, in the form that `%(count)s` calls for."""
    return Message(one, (("count", count), *named.items()), several)
