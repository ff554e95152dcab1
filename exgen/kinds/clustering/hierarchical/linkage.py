"""Merging clusters two at a time, and the dendrogram that records it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations, repeat
from typing import NamedTuple

from exgen.document import Figure, Line, Scale, Words, text
from exgen.exact import Number, divide
from exgen.method import Matrix
from exgen.method.partitions import Groups

Members = tuple[int, ...]
Pair = tuple[int, int]
"""Two clusters, each by its lowest row, the lower first."""
Link = Callable[[Number, Number, int, int], Number]
"""The distance to a new cluster, from the distances to its two halves and their sizes."""
LINKS: Mapping[str, Link] = {
    "single": lambda a, b, m, n: min(a, b),
    "complete": lambda a, b, m, n: max(a, b),
    "average": lambda a, b, m, n: divide(m * a + n * b, m + n),
}
_MOST_DRAWN = 16


class Stage(NamedTuple):
    """How things stand before a merge. The two mappings change when the next stage is made."""

    members: Mapping[int, Members]
    gaps: Mapping[Pair, Number]
    closest: Pair
    joined: Pair

    @property
    def halves(self) -> tuple[Members, Members]:
        return self.members[self.joined[0]], self.members[self.joined[1]]

    def gaps_to(self, other: int) -> list[Number]:
        """From each of the two halves."""
        return [self.gaps[_pair(half, other)] for half in self.joined]

    def rows(self, pair: Pair) -> Members:
        return tuple(sorted(self.members[pair[0]] + self.members[pair[1]]))


def _pair(a: int, b: int) -> Pair:
    return (a, b) if a < b else (b, a)


def stages(matrix: Matrix, link: Link, dictated: Groups = ()) -> Iterator[Stage]:
    """Each joins the closest pair, or else the two clusters that its `dictated` rows make up."""
    members: dict[int, Members] = {row: (row,) for row in range(1, len(matrix) + 1)}
    gaps = {(a, b): matrix[b - 1][a - 1] for a, b in combinations(members, 2)}
    nearest: dict[int, Pair] = {}  # to a later cluster, so that no stage looks at every pair
    for index in range(len(matrix) - 1):
        *firsts, _ = order = list(members)  # `min` gives a tie to the first, and so to the lowest
        for at, row in enumerate(firsts, 1):
            if row not in nearest:
                nearest[row] = min(zip(repeat(row), order[at:]), key=gaps.__getitem__)
        closest = min(map(nearest.__getitem__, firsts), key=gaps.__getitem__)
        rows = dictated[index] if index < len(dictated) else ()
        a, b = _halves(members, rows) or closest
        yield Stage(members, gaps, closest, (a, b))
        del gaps[a, b]
        sizes = len(members[a]), len(members[b])
        for other in members.keys() - {a, b}:
            kept = _pair(a, other)
            gaps[kept] = link(gaps[kept], gaps.pop(_pair(b, other)), *sizes)
        members[a] = tuple(sorted(members[a] + members.pop(b)))
        # No linkage puts a cluster nearer than its nearer half, though it may now win a tie.
        nearest = {
            row: pair
            for row, pair in nearest.items()
            if a not in pair and b not in pair and (row > a or gaps[pair] < gaps[row, a])
        }


def _halves(members: Mapping[int, Members], rows: Members) -> Pair | None:
    named = set(rows)
    touched = [first for first, own in members.items() if named and not named.isdisjoint(own)]
    return (touched[0], touched[1]) if len(touched) == 2 else None


def dendrogram(
    halves: Sequence[tuple[Members, Members]], heights: Sequence[Number], cut: float, name: Words
) -> Iterator[Figure]:
    """Nothing if its rows would be too many to name."""
    if len(halves) >= _MOST_DRAWN:
        return
    leaves: dict[int, Members] = {}
    for (a, *_), (b, *_) in halves:
        leaves[a] = leaves.get(a, (a,)) + leaves.get(b, (b,))
    tops = {row: (float(place), 0.0) for place, row in enumerate(leaves[1])}
    ticks = tuple((x, f"P{row}") for row, (x, _) in tops.items())
    lines = []
    for ((a, *_), (b, *_)), y in zip(halves, map(float, heights), strict=True):
        left, right = tops[a], tops[b]
        lines.append(Line((left, (left[0], y), (right[0], y), right)))
        tops[a] = (left[0] + right[0]) / 2, y
    ends = -0.5, len(ticks) - 0.5
    lines.append(Line(((ends[0], cut), (ends[1], cut)), "dashed", name=name))
    yield Figure(
        text("Dendrogram: a bar joins two clusters at the height of their merge."),
        tuple(lines),
        Scale(limits=ends, ticks=ticks),
        Scale(text("Height"), (0, 1.08 * max(cut, *map(float, heights)))),
    )
