"""Which known mistakes an attempt made or avoided, by keys that hold from problem to problem."""

from collections.abc import Collection, Iterable, Iterator
from hashlib import sha256
from typing import NamedTuple

from exgen.marking import CellMark, Marks
from exgen.messages import ENGLISH
from exgen.method import Mistake
from exgen.spec import Setup
from exgen.variants import Variant
from exgen.variants.fairness import differ
from exgen.variants.notation import feedback_on


class AttemptResult(NamedTuple):
    solved: bool = False
    made: tuple[str, ...] = ()
    """The keys of the mistakes that were recognised."""
    right: frozenset[str] = frozenset()
    """The parts in which every box is correct."""


def short_key(name: str) -> str:
    return sha256(name.encode()).hexdigest()[:6]


def share_a_code(key: str, other: str) -> bool:
    return key[:6] == other[:6]


def keyed_mistakes(setup: Setup) -> dict[str, list[Mistake]]:
    """The forms of each mistake. A key stands for its code, and then for what its feedback says."""
    forms: dict[str, list[Mistake]] = {}
    for mistake in setup.reach:
        key = short_key(mistake.code) + short_key(ENGLISH.plain(mistake.feedback))[:4]
        forms.setdefault(key, []).append(mistake)
    return forms


def mistakes_in(variant: Variant, cells: Iterable[CellMark]) -> list[str]:
    """The keys of those that are named in these boxes."""
    said = [remark for cell in cells if cell.mistake for remark in cell.remarks]
    return [
        key
        for key, (mistake, *_) in (keyed_mistakes(variant.setup).items() if said else ())
        if feedback_on(mistake, variant.problem) in said
    ]


def outcome_of(variant: Variant, marks: Marks) -> AttemptResult:
    """Students judge their own written answers."""
    missed = {c.part for c in marks.parts.values() if c.verdict not in ("correct", "unmarked")}
    made = tuple(mistakes_in(variant, marks.parts.values()))
    return AttemptResult(not missed, made, frozenset(variant.cells) - missed)


def showing_parts(variant: Variant, key: str) -> Iterator[str]:
    """For each form of the mistake, the first part whose answer it would change."""
    for mistake in keyed_mistakes(variant.setup).get(key, ()):
        work = variant.key.but([mistake])
        for part in variant.setup.reach[mistake]:
            if differ(part, variant.values(part, work), variant.values(part)):
                yield part.name
                break


def avoided(variant: Variant, outcome: AttemptResult, watched: Collection[str]) -> list[str]:
    """Those that would have shown in a part that is right."""
    return [key for key in watched if not outcome.right.isdisjoint(showing_parts(variant, key))]
