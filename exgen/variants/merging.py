"""One question from those of several branches: what they share once, and then what differs."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from exgen.document import Block, Figure, Inline, Message, Paragraph, Table, text
from exgen.document.blocks import paragraph
from exgen.document.inline import series

Question = Sequence[Block]


def sentences(content: Inline) -> list[Inline]:
    """Kinds join whole sentences with single spaces. This takes them apart again."""
    if isinstance(content, tuple) and len(content) > 2 and all(gap == " " for gap in content[1::2]):
        return [sentence for piece in content[::2] for sentence in sentences(piece)]
    return [content]


def shared_and_own(questions: Sequence[Question]) -> tuple[list[Block], list[list[Block]]]:
    """The blocks that hold for all the branches, and those of each alone."""
    questions = _in_turn(questions)
    said = list(map(_said, questions))
    common = [sentence for sentence in said[0] if all(sentence in own for own in said)]
    rest = [[block for block in own if not isinstance(block, Paragraph)] for own in questions]
    shared: list[Block] = []
    for block in questions[0]:
        if isinstance(block, Paragraph):
            kept = [sentence for sentence in sentences(block.content) if sentence in common]
            shared += [paragraph(kept)] * bool(kept)
            continue
        alike = [next((other for other in own if _is_like(block, other)), None) for own in rest]
        if None not in alike:
            shared.append(_united(alike))
            for own, other in zip(rest, filter(None, alike), strict=True):
                own.remove(other)
    alone = ([sentence for sentence in own if sentence not in common] for own in said)
    return shared, [
        [paragraph(own)] * bool(own) + more for own, more in zip(alone, rest, strict=True)
    ]


def _said(question: Question) -> list[Inline]:
    paragraphs = (block for block in question if isinstance(block, Paragraph))
    return [sentence for block in paragraphs for sentence in sentences(block.content)]


def _in_turn(questions: Sequence[Question]) -> Sequence[Question]:
    """Where each branch says what to use, all say the same: to use each of those in turn."""
    rules = [[s for s in _said(own) if isinstance(s, Message) and s.uses] for own in questions]
    if any(len(own) != 1 or own[0].id != rules[0][0].id for own in rules):
        return questions
    distinct = list(dict.fromkeys(chain(*rules)))
    if not distinct[1:]:
        return questions
    things = zip(*(rule.uses for rule in distinct), strict=True)
    once = paragraph(
        [
            text("Use %(ways)s in turn.", ways=series(_gathered(ways)))
            if ways[1:]
            else text("Use %(metric)s.", metric=ways[0])
            for ways in (list(dict.fromkeys(own)) for own in things)
        ]
    )

    def reworded(block: Block) -> Block:
        if not isinstance(block, Paragraph):
            return block
        return paragraph([once.content if s in distinct else s for s in sentences(block.content)])

    return [list(map(reworded, own)) for own in questions]


def _gathered(ways: Sequence[Inline]) -> list[Inline]:
    """Those that differ in their only value become one: “the distance with p = 1 and p = 3”."""
    gathered: dict[object, Inline] = {}
    for way in ways:
        match way:
            case Message(wording, ((name, _),)):
                alike = (own for own in ways if isinstance(own, Message) and own.id == wording)
                values = series([own.values[0][1] for own in alike])
                gathered[wording] = replace(way, values=((name, values),))
            case _:
                gathered[way] = way
    return list(gathered.values())


def _is_like(block: Block, other: Block) -> bool:
    """The same, or a table or plot that differs only in its query."""
    if isinstance(block, Table) and isinstance(other, Table) and block.header == other.header:
        named = {row[0]: row for row in block.rows}
        return block == other or all(named.get(row[0], row) == row for row in other.rows)
    if isinstance(block, Figure) and isinstance(other, Figure):
        return (block.x, block.y, block.legend) == (other.x, other.y, other.legend)
    return block == other


def _united(blocks: Sequence[Any]) -> Block:
    first: Block = blocks[0]
    if all(block == first for block in blocks):
        return first
    if isinstance(first, Figure):
        return replace(first, marks=tuple(dict.fromkeys(chain(*(own.marks for own in blocks)))))
    assert isinstance(first, Table)
    rows = tuple(dict.fromkeys(chain(*(own.rows for own in blocks))))
    set_off = {own.rows[index] for own in blocks for index in own.highlight}
    highlight = frozenset(index for index, row in enumerate(rows) if row in set_off)
    return replace(first, rows=rows, highlight=highlight)
