"""Moodle XML: a category for each question of the quiz, holding its variants."""

from binascii import b2a_base64
from collections.abc import Iterator
from math import inf

from exgen.lms.export.layout import filled
from exgen.lms.export.moodle_cloze import Cloze, Figures
from exgen.lms.export.package import Contents, Filled, Slot, xml_text
from exgen.lms.export.spool import Piece
from exgen.render.formats.writer import printable

FILE = "moodle.xml"
_START, _END = b'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n', b"</quiz>\n"
_LONGEST_NAME = 150


def question_xml(cloze: Cloze, figures: Figures) -> bytes:
    text = filled(cloze.pieces, [gap.source for gap in cloze.gaps])
    return (
        f'<question type="{"essay" if cloze.essay else "cloze"}">\n'
        f"<name><text>{xml_text(cloze.name)}</text></name>\n{cloze.essay}"
        f"{_html('graderinfo', cloze.solution, figures) if cloze.essay else ''}"
        f"{_html('questiontext', text, figures)}"
        f"{_html('generalfeedback', cloze.solution, figures)}</question>\n"
    ).encode()


def _html(tag: str, html: str, figures: Figures) -> str:
    files = "".join(
        f'<file name="{name}" path="/" encoding="base64">{b2a_base64(content).decode()}</file>'
        for name, content in figures.get(tag, {}).items()
    )
    return f'<{tag} format="html"><text><![CDATA[{html}]]></text>{files}</{tag}>\n'


def shown_name(name: str) -> str:
    """A name in Moodle loses anything like a tag."""
    return " ".join(printable(name)[:_LONGEST_NAME].replace("<", "‹").replace(">", "›").split())


def category_name(name: str) -> str:
    """A slash would start another category."""
    return shown_name(name).replace("/", "∕")


def _category(bank: str, contents: Contents, slot: Slot) -> bytes:
    # Moodle drops a space between two entities, and the name must be the backup's exactly.
    path = f"<![CDATA[${bank}$/top/{category_name(contents.name)}/{category_name(slot.name)}]]>"
    return (
        f'<question type="category"><category><text>{path}</text></category></question>\n'.encode()
    )


def files(
    contents: Contents, slots: Filled, bank: str = "course", limit: float = inf
) -> list[Iterator[bytes]]:
    """The pieces of each file that the questions need, for the bank of the `course` or of the quiz
    (`module`). A file is within the limit, unless a single question is over it."""
    parts: list[list[bytes | Piece]] = []
    room = 0.0
    for slot, questions in slots:
        category, is_open = _category(bank, contents, slot), False
        for question in (own[FILE] for own in questions):
            if (size := len(category) + question.size) > room:
                parts.append([_START])
                room, is_open = limit - len(_START + _END), False
            parts[-1] += [question] if is_open else [category, question]
            room, is_open = room - size, True
    return [contents.joined([*part, _END]) for part in parts]
