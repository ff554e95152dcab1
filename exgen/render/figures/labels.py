"""Finds room for each point's label, clear of markers, lines and other labels."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TypeAlias

from exgen.document import XY, Words
from exgen.render.figures.shapes import CAP_HEIGHT, FONT_SIZE, Anchor, PlacedText, text_width
from exgen.render.formats.writer import printable

_CELL = 3.0
_CROSSED, _MISTAKABLE, _CUT_OFF = 3, 5, 1000  # each is as bad as an overlap of so many cells
# Where a label may go, best first, as steps across and down from its marker.
_STEPS = ((1, -1), (-1, -1), (1, 1), (-1, 1), (1, 0), (0, -1), (-1, 0), (0, 1))
_ANCHORS: dict[int, Anchor] = {1: "start", 0: "middle", -1: "end"}

_Place: TypeAlias = tuple[float, float, float, PlacedText]
"""From a point: the middle of its label, the least distance of a rival from that, and the label."""


class Ink:
    """Which cells of a coarse grid are taken, a bit for each. All outside the plot are."""

    def __init__(self, left: float, top: float, right: float, bottom: float) -> None:
        outside = ~((2 << int(right / _CELL)) - (1 << int(left / _CELL)))
        above, inside = int(top / _CELL), int((bottom - top) / _CELL) + 1
        self._rows = [-1] * above + [outside] * inside + [-1] * 12
        self.ovals: list[tuple[float, float, float, float]] = []
        """Middles and radii. Testing a label against one is quicker than tracing it."""
        self.right = 0.0
        """The furthest that a label reaches."""

    def cover(self, x: float, y: float, across: float, down: float) -> None:
        """Take what lies so far to each side of the point."""
        rows, first = self._rows, int((x - across) / _CELL) if x > across else 0
        bits = (2 << int((x + across) / _CELL)) - (1 << first)
        for row in range(int((y - down) / _CELL) if y > down else 0, int((y + down) / _CELL) + 1):
            rows[row] |= bits

    def trace(self, through: Sequence[XY]) -> None:
        rows = self._rows
        for (x, y), (next_x, next_y) in pairwise(through):
            steps = int(max(abs(next_x - x), abs(next_y - y)) / (2 * _CELL)) + 1
            across, down = (next_x - x) / steps / _CELL, (next_y - y) / steps / _CELL
            for step in range(steps):
                rows[int(y / _CELL + down * step)] |= 1 << int(x / _CELL + across * step)

    def label(self, words: Words, x: float, y: float, reach: float, spots: list[XY]) -> PlacedText:
        """`reach` is that of the point's marker. `spots` are the labelled points."""
        half, places = _places(words, reach)
        rivals = [
            (a - x, b - y)
            for a, b in spots
            if -25.0 < b - y < 25.0 and -35.0 < a - x < 35.0 and (a != x or b != y)
        ]
        least = math.inf
        for place in places:
            across, down, nearest, _ = place
            left, top = x + across - half + 1, y + down - CAP_HEIGHT / 2 + 1
            cost = _CUT_OFF
            if left >= 0 and top >= 0:
                cost, bits = 0, (2 << int((left + 2 * half - 2) / _CELL)) - (1 << int(left / _CELL))
                for row in self._rows[int(top / _CELL) : int((top + CAP_HEIGHT - 2) / _CELL) + 1]:
                    cost += (row & bits).bit_count()
            for oval in self.ovals:
                cost += _CROSSED * _crosses(oval, x + across, y + down, half)
            if rivals and cost < least:
                # A label nearly as close to another point could be taken for that one's.
                cost += _MISTAKABLE * any(math.dist((across, down), r) < nearest for r in rivals)
            if cost < least:
                least, best = cost, place
                if not cost:
                    break
        across, down, _, label = best
        self.cover(x + across, y + down, half + 1, CAP_HEIGHT / 2)
        if x + across + half + 2 > self.right:
            self.right = x + across + half + 2
        return PlacedText(x + label.x, y + label.y, label.text, label.anchor)


def _crosses(oval: tuple[float, float, float, float], x: float, y: float, half: float) -> bool:
    """Whether a label with this middle is partly inside the oval and partly outside."""
    middle_x, middle_y, across, down = oval
    x, y, tall = abs(x - middle_x), abs(y - middle_y), CAP_HEIGHT / 2
    nearest = math.hypot((x - half) * down * (x > half), (y - tall) * across * (y > tall))
    return nearest < across * down < math.hypot((x + half) * down, (y + tall) * across)


@lru_cache(maxsize=1024)  # figures have the same labels
def _places(words: Words, reach: float) -> tuple[float, list[_Place]]:
    """Half the label's width, and where it may go."""
    text = printable(words)
    half, places = text_width(text) * FONT_SIZE / 2, []
    for across, down in _STEPS:
        gap = reach * 0.7 + 1.5 if across and down else reach + 2.5
        x, y = across * (gap + half), down * (gap + CAP_HEIGHT / 2)
        # Anchored at the marker's side, a label stays close to it however wide it really is.
        label = PlacedText(across * gap, y + CAP_HEIGHT / 2, text, _ANCHORS[across])
        places.append((x, y, math.hypot(x, y) + 4, label))
    return half, places
