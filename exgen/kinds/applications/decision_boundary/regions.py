"""The regions of the plane that k nearest neighbours give to each class.

The points that share one set of k nearest rows form a convex cell. Stepping over each edge of a
cell finds the next one. Floats will do, as only the figure rests on this.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from heapq import nsmallest
from itertools import product
from math import dist
from typing import NamedTuple

from exgen.document import XY

_STEP = 1e-7
"""How far to step over an edge, as a share of the frame's diagonal."""


class Patch(NamedTuple):
    corners: tuple[XY, ...]
    label: str | None
    """None where the vote is tied."""
    borders: tuple[tuple[XY, XY], ...]
    """Its edges with patches of another class. Each is listed by only one of the two."""


def commonest(labels: Iterable[str]) -> str | None:
    """None if the vote is tied."""
    (label, most), *others = Counter(labels).most_common(2)
    return None if others and others[0][1] == most else label


def _edges(corners: Sequence[XY]) -> Iterator[tuple[XY, XY]]:
    return zip(corners, (*corners[1:], *corners[:1]), strict=True)


def _nearer(corners: Sequence[XY], near: XY, far: XY) -> Sequence[XY]:
    """The part of a convex polygon that is no farther from one point than from another."""
    dx, dy = far[0] - near[0], far[1] - near[1]
    mx, my = (far[0] + near[0]) / 2, (far[1] + near[1]) / 2
    beyond = {(x, y): (x - mx) * dx + (y - my) * dy for x, y in corners}
    if max(beyond.values(), default=0) <= 0:
        return corners
    kept = []
    for a, b in _edges(corners):
        if beyond[a] <= 0:
            kept.append(a)
        if beyond[a] * beyond[b] < 0:
            share = beyond[a] / (beyond[a] - beyond[b])
            kept.append((a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])))
    return kept


def patches(rows: Sequence[XY], labels: Sequence[str], k: int, low: XY, high: XY) -> list[Patch]:
    """They tile the rectangle from `low` to `high`."""
    step = _STEP * dist(low, high)

    def nearest(at: XY) -> frozenset[int]:
        return frozenset(nsmallest(k, range(len(rows)), key=lambda row: dist(rows[row], at)))

    def winner(cell: frozenset[int]) -> str | None:
        return commonest(labels[row] for row in cell)

    found: list[Patch] = []
    cells = [nearest((low[0] + 3 * step, low[1] + 1.1 * step))]
    places = {cells[0]: 0}
    for cell in cells:
        corners: Sequence[XY] = (low, (high[0], low[1]), high, (low[0], high[1]))
        for near, far in product(cell, set(range(len(rows))) - cell):
            corners = _nearer(corners, rows[near], rows[far])
        borders, label = [], winner(cell)
        for a, b in _edges(corners):
            if (length := dist(a, b)) < 10 * step:
                continue
            x = (a[0] + b[0]) / 2 + step * (b[1] - a[1]) / length
            y = (a[1] + b[1]) / 2 - step * (b[0] - a[0]) / length
            if low[0] < x < high[0] and low[1] < y < high[1]:
                if places.setdefault(beside := nearest((x, y)), len(cells)) == len(cells):
                    cells.append(beside)
                if places[beside] > places[cell] and winner(beside) != label:
                    borders.append((a, b))
        found.append(Patch(tuple(corners), label, tuple(borders)))
    return found
