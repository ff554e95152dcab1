"""Answers that put rows into clusters."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, permutations
from random import Random
from typing import Any

from exgen import reading
from exgen.errors import Unreadable
from exgen.exact import NONE
from exgen.messages import Language, Words, text
from exgen.method.answer_types import Numbered, Rows
from exgen.method.answers import Posed, Printed

Groups = tuple[tuple[int, ...], ...]
_MOST_PERMUTED = 3


def in_order(groups: Iterable[Iterable[int]]) -> Groups:
    """The one way in which a partition is written: by lowest row, and without empty groups."""
    return tuple(sorted(filter(None, (tuple(sorted(group)) for group in groups))))


@dataclass(frozen=True)
class Partition(Numbered):
    """A tuple of groups of row numbers from 1 to `count`. No order matters, and a row may be in
    no group."""

    has_groups = True
    box_width = 40

    def written_width(self, question: Posed) -> int:
        return max(self.box_width // 2, 3 * self.rows(question))

    def read(self, typed: str, question: Printed) -> Groups:
        return in_order(reading.read_groups(typed, len(self.picks(question)), question.vocabulary))

    def write(self, value: Groups, language: Language) -> str:
        return _joined(in_order(value), ", ", " / ") or self.text_of(NONE, language)

    def read_as(self, value: Groups, language: Language) -> str:
        return _in_braces(value, ", ") or self.text_of(NONE, language)

    def to_json(self, value: Groups) -> Any:
        return in_order(value)

    def essence(self, value: Groups) -> Groups:
        return in_order(value)

    def is_trivial(self, value: Groups, right: Any, question: Posed) -> bool:
        """All rows together, or each alone."""
        return len(value) != len(right) and (len(value) < 2 or max(map(len, value)) == 1)

    def is_near(self, value: Groups, right: Any, places: object) -> bool:
        """Only one row is out of place."""
        differing = set(chain(*set(value) ^ set(in_order(right))))
        return any(_without(value, row) == _without(right, row) for row in differing)

    def ways(self, value: Groups, question: Posed) -> int:
        return 1 << len(self.picks(question)) - 1

    def hint(self, question: Posed) -> Words:
        return text("Give row numbers, with a slash between clusters, such as 1, 3 / 2, 4.")

    def strict_hint(self) -> Words:
        return text(
            "Type just the row numbers, in the style of 1, 4 / 2, 3, 5: in increasing order in "
            "each cluster, and the clusters in the order of their first rows. If there is no "
            "cluster, type “none”."
        )

    def spellings(self, value: Groups, language: Language) -> list[str]:
        if not (groups := in_order(value)):
            return [self.write(value, language)]
        orders = permutations(groups) if len(groups) <= _MOST_PERMUTED else [groups]
        slashed = [
            _joined(order, comma, slash)
            for order in orders
            for comma in (", ", ",", " ")
            for slash in (" / ", "/")
        ]
        return list(dict.fromkeys((*slashed, _in_braces(groups, ", "), _in_braces(groups, ","))))

    def working_lines(self, cells: int) -> int:
        return 2

    def guess(self, question: Posed, right: Any, usual: str, random: Random | None) -> Groups:
        rows, count = self.picks(question), max(usual.count("/") + 1, 2)
        own = [random.randrange(count) if random else (r - 1) * count // len(rows) for r in rows]
        return in_order([row for row in rows if own[row - 1] == n] for n in range(count))


@dataclass(frozen=True)
class MergedRows(Rows):
    """The rows of a cluster, which may be typed as the two that it joins: `{1, 2} + {5}`."""

    fixed_size: bool = False

    may_be_empty = False

    def read(self, typed: str, question: Printed) -> tuple[int, ...]:
        rows = super().read(re.sub(r"[+∪/|]|\\cup|(?<=\d) ?(?=[({\[])", ",", typed), question)
        if len(set(rows)) < len(rows):  # a spreadsheet saves `1 2/4` as `1 1/2`
            raise Unreadable(text("Name each row only once."))
        return rows

    def strict_hint(self) -> Words:
        return Rows(self.count).strict_hint()

    def is_trivial(self, value: tuple[int, ...], right: Any, question: Posed) -> bool:
        return len(value) < 2


def _joined(groups: Iterable[Iterable[int]], comma: str, slash: str) -> str:
    return slash.join(comma.join(map(str, group)) for group in groups)


def _in_braces(groups: Groups, comma: str) -> str:
    return comma.join(f"{{{_joined([group], comma, '')}}}" for group in groups)


def _without(groups: Groups, row: int) -> Groups:
    return in_order(set(group) - {row} for group in groups)
