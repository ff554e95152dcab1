"""From what a student typed to a value in each answer box. No answer is looked at here."""

from collections.abc import Mapping
from contextlib import suppress
from string import ascii_uppercase
from typing import Any

from exgen.errors import InputError, Unreadable, suggest
from exgen.messages import ENGLISH
from exgen.messages import text as say
from exgen.method.answer_types import only_one
from exgen.method.answers import special_in
from exgen.reading import is_blank, read_options
from exgen.reading.glossary import answer_in_english
from exgen.spec import Part
from exgen.spec.setup import cell_name
from exgen.variants import Variant
from exgen.variants.notation import by_number
from exgen.variants.splitting import split_whole
from exgen.variants.vocabulary import OnSheet

# The text of a box, and why it is unreadable if it covered several boxes and could not be split.
Entry = tuple[str, Unreadable | None]
_ANSWERED_TWICE = say("This was answered twice, differently. Give one answer.")


def read_answer(variant: Variant, part: Part, text: str) -> Any:
    """One box's value; None if it is blank. A number is a `Reading`. Raises `Unreadable`."""
    if row_names := variant.names_in(part):
        text = by_number(text, row_names)
    if variant.language is ENGLISH or text.isdigit():
        return _read(variant, part, text)
    choices = variant.choices.get(part.name, ())
    names = [*ascii_uppercase[: len(choices)], *part.answer.words(variant)]
    if text in names:
        return _read(variant, part, text)
    english = answer_in_english(text, variant.language, names, part.answer.is_number)
    try:
        return _read(variant, part, english)
    except Unreadable:
        if english != text:
            _read(variant, part, text)  # its advice, if any, quotes the student's own words
        raise


def _read(variant: Variant, part: Part, text: str) -> Any:
    if choices := variant.choices.get(part.name):
        letters = ascii_uppercase[: len(choices)]
        return None if is_blank(text) else only_one(read_options(text, letters))
    if part.answer.is_blank(text, variant):
        return None
    try:
        return part.answer.read(text, OnSheet(variant, part))
    except Unreadable:
        if special := special_in(text, variant.language):
            with suppress(Unreadable):
                return part.answer.read(str(special), OnSheet(variant, part))
        raise


def find_box(variant: Variant, name: str) -> str | None:
    """Our spelling of a box, part or matrix row. Case is ignored, and a class may be a position."""
    if name in variant.boxes or name in variant.cells:
        return name
    wanted = name.strip().casefold()
    asked = {part: cells for part, cells in variant.cells.items() if part not in variant.choices}
    rows = (cell_name(part, c.path[:1]) for part, own in asked.items() for c in own if c.path[1:])
    if matches := {
        own for own in (*variant.cells, *variant.boxes, *rows) if own.casefold() == wanted
    }:
        return name if name in matches else matches.pop() if len(matches) == 1 else None
    for part, cells in asked.items():
        keys = [list(dict.fromkeys(axis)) for axis in zip(*(c.path for c in cells), strict=True)]
        for cell in cells:
            pairs = zip(cell.path, keys, strict=True)
            at = tuple(key if isinstance(key, int) else axis.index(key) for key, axis in pairs)
            if at != cell.path and cell_name(part, at).casefold() == wanted:
                return cell.name
    return None


def spread(variant: Variant, answers: Mapping[str, str]) -> dict[str, Entry]:
    """The text for each box, with whole vectors and matrices shared out among their cells."""
    boxes = dict.fromkeys(variant.boxes)
    typed: dict[str, Entry] = {}
    for written, text in answers.items():
        name = written if written in boxes else find_box(variant, written)
        if name is None:
            cause = f"`{written}` is not a part of this question"
            raise InputError(cause, suggest(written, {**variant.cells, **boxes}))
        if name in boxes and name not in typed:
            typed[name] = text, None
            continue
        for box, entry in (
            {name: (text, None)} if name in boxes else _split(variant, name, text)
        ).items():
            earlier = typed.get(box, ("", None))[0].strip()
            if not earlier:
                typed[box] = entry
            elif entry[0].strip() not in ("", earlier):
                twice = Unreadable(_ANSWERED_TWICE)
                typed[box] = f"{earlier} / {entry[0]}", twice
    return typed


def _split(variant: Variant, name: str, text: str) -> dict[str, Entry]:
    if is_blank(text):
        return {}
    part, depth, cells = next(
        (part, depth, inside)
        for part in variant.setup.parts
        for own in [variant.cells[part.name]]
        for depth in (0, 1)
        if (inside := [cell for cell in own if cell_name(part.name, cell.path[:depth]) == name])
    )
    try:
        texts = split_whole(variant, part, cells, depth, text)
    except Unreadable as unreadable:
        return {cell.name: (text, unreadable) for cell in cells}
    return {cell.name: (piece, None) for cell, piece in zip(cells, texts, strict=True)}
