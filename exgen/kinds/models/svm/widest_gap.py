"""The widest gap between two classes, found exactly.

It joins the nearest points of the two convex hulls. Their difference is the shortest vector in
the hull of all differences between rows, which Wolfe's minimum-norm-point algorithm finds in
finitely many rational steps.
"""

from functools import lru_cache
from typing import NamedTuple

from exgen.document import XY, Line, text
from exgen.exact import Number, divide, total
from exgen.kinds.models.svm.data import BOTH_CLASSES
from exgen.method import Matrix, Unusable, Vector
from exgen.toolkit.linear import columns, difference, dot, solve

Pair = tuple[int, int]
"""A row of class 1 and a row of class -1, from 0."""


class HullGap(NamedTuple):
    across: Vector
    """From the nearest point of class -1's hull to that of class 1's; zero if they meet."""
    shares: dict[int, Number]
    """How much of each row, from 0, goes into its class's nearest point."""

    @property
    def normal(self) -> Vector:
        """The weights w. Raises ZeroDivisionError if the hulls meet."""
        scale = divide(2, dot(self.across, self.across))
        return tuple([scale * x for x in self.across])


def _shortest_affine(vectors: list[Vector]) -> list[Number]:
    """The coefficients, summing to 1, of the shortest combination of independent points."""
    system = [[*(dot(a, b) for b in vectors), 1] for a in vectors]
    system.append([*[1] * len(vectors), 0])
    return [row[0] for row in solve(system, [*[[0]] * len(vectors), [1]])[:-1]]


def _settle(rows: Matrix, mix: dict[Pair, Number]) -> dict[Pair, Number]:
    """Shorten the mix as far as its own pairs allow, dropping those whose share reaches 0."""
    while True:
        vectors = [difference(rows[p], rows[n]) for p, n in mix]
        best = dict(zip(mix, _shortest_affine(vectors), strict=True))
        limits = [divide(mix[pair], mix[pair] - best[pair]) for pair in mix if best[pair] < 0]
        way = min(limits, default=1)
        mix = {pair: new for pair, old in mix.items() if (new := old + way * (best[pair] - old))}
        if not limits:
            return mix


@lru_cache(maxsize=64)  # Several steps ask for one gap, which is most of the work of a draw.
def widest_gap(rows: Matrix, labels: tuple[int, ...]) -> HullGap:
    """Both classes must have a row."""
    above, below = ([i for i, y in enumerate(labels) if y == side] for side in (1, -1))
    mix: dict[Pair, Number] = {(above[0], below[0]): 1}
    while True:
        vectors = [difference(rows[p], rows[n]) for p, n in mix]
        across = tuple([dot(list(mix.values()), column) for column in columns(vectors)])
        heights = [dot(across, row) for row in rows]
        pair = min(above, key=heights.__getitem__), max(below, key=heights.__getitem__)
        if heights[pair[0]] - heights[pair[1]] >= dot(across, across):
            used = sorted({row for pair in mix for row in pair})
            return HullGap(across, {i: total(s for p, s in mix.items() if i in p) for i in used})
        mix = _settle(rows, mix | {pair: 0})


def require_separable(rows: Matrix, labels: tuple[int, ...]) -> None:
    """If the hulls meet, name the rows that make them."""
    if len(set(labels)) < 2:
        cause, remedy = (
            f"every row has the label {labels[0]}",
            "give rows of both classes, 1 and -1",
        )
        raise Unusable(cause, remedy, ("data", "labels"), said=BOTH_CLASSES)
    gap = widest_gap(rows, labels)
    if any(gap.across):
        return
    sides = {side: [str(i + 1) for i in gap.shares if labels[i] == side] for side in (1, -1)}
    (fewer, one), (more, other) = sorted(
        (len(found), f"row{'s' * (len(found) > 1)} {', '.join(found)} (class {side})")
        for side, found in sides.items()
    )
    if more == 1:
        fault = f"{one} and {other} are the same point"
    else:
        fault = f"{one if fewer == 1 else 'a point between ' + one} lies between {other}"
    remedy = "a hard margin needs separable data: move, relabel or remove one of these rows"
    cause = f"the classes are not linearly separable: {fault}"
    said = text("No straight boundary separates the two classes. Check the rows and their classes.")
    raise Unusable(cause, remedy, ("data", "rows"), said=said)


def margin_lines(w: Vector, b: Number, points: Matrix) -> tuple[Line, ...]:
    """The boundary and both margin lines in the plane, long enough to cross a plot of `points`."""
    (across, up), size = map(float, w), float(dot(w, w))
    along = [float(w[0] * y - w[1] * x) for x, y in points]
    reach = size**0.5 * max(float(max(axis) - min(axis)) for axis in columns(points))
    ends = min(along) - 2 * reach, max(along) + 2 * reach

    def level(value: int) -> tuple[XY, ...]:
        out = float(value - b)
        return tuple(((out * across - t * up) / size, (out * up + t * across) / size) for t in ends)

    return (
        Line(level(0), name=text("Boundary"), fit=False),
        Line(level(1), "dashed", name=text("Margin"), fit=False),
        Line(level(-1), "dashed", fit=False),
    )
