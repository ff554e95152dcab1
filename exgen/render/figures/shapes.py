"""A figure once laid out: shapes and text in points, with y running down. Greys run from 0, white,
to 1, black."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from exgen.document import XY

FONT_SIZE, CAP_HEIGHT = 9.0, 6.4
DASHES = {"solid": (), "dashed": (4, 2.5), "dotted": (1, 2)}
_WIDTHS = {
    letter: width
    for letters, width in (
        ("il.,:;!'|[]", 0.29), (" fjtrsI()-", 0.39), ("bdhknpu", 0.56), ("mw%&#@+=<>", 0.84),
        ("MWЖШЩЮМжшщю—…", 1.08),
    )
    for letter in letters
}  # fmt: skip

Anchor: TypeAlias = Literal["start", "middle", "end"]
Outline: TypeAlias = tuple[XY, ...] | float
"""The corners of a polygon about its centre, or the radius of a circle."""


class Stroke(NamedTuple):
    through: tuple[XY, ...]
    grey: float = 1
    width: float = 0.7
    style: str = "solid"
    closed: bool = False
    fill: float | None = None
    oval: bool = False
    """Whether it is the ellipse within the rectangle that has these two corners."""

    def middle_and_radii(self) -> tuple[float, float, float, float]:
        (x, y), (far_x, far_y) = self.through
        return (x + far_x) / 2, (y + far_y) / 2, abs(far_x - x) / 2, abs(far_y - y) / 2


class Marker(NamedTuple):
    x: float
    y: float
    outline: Outline
    fill: float | None


class PlacedText(NamedTuple):
    x: float
    y: float
    """Of the baseline."""
    text: str
    anchor: Anchor = "middle"
    strong: bool = False
    grey: float = 1
    upright: bool = False
    """Turned to read upwards."""


Shape: TypeAlias = Stroke | Marker | PlacedText


@dataclass(frozen=True, slots=True, eq=False)
class Layer:
    """Shapes that many figures share. Compared by identity, so that it is a cheap cache key."""

    shapes: tuple[Shape, ...]


class Drawing(NamedTuple):
    width: float
    height: float
    backdrop: Layer
    """The axes and the legend."""
    shapes: list[Shape]

    def everything(self) -> tuple[Shape, ...]:
        return (*self.backdrop.shapes, *self.shapes)


def text_width(text: str) -> float:
    """A generous estimate, in ems."""
    return sum(
        _WIDTHS.get(c) or (0.51 if c.isascii() and not c.isupper() else _other_width(c))
        for c in text
    )


def _other_width(letter: str) -> float:
    return 1.0 if letter > "\u2e7f" else 0.6 if letter.islower() else 0.79


def _polygon(corners: int, radius: float, turn: float = 0, dent: float = 1) -> Outline:
    """A regular polygon, or a star if every second corner is pulled in to `dent`."""
    spokes = (
        (radius * dent ** (index % 2), math.tau * (index + turn) / corners)
        for index in range(corners)
    )
    return tuple((round(r * math.sin(a), 2), round(-r * math.cos(a), 2)) for r, a in spokes)


def _markers(size: float) -> tuple[Outline, ...]:
    return (
        round(2.8 * size, 2),
        _polygon(4, 3.8 * size, 0.5),
        _polygon(3, 4 * size),
        _polygon(4, 3.9 * size),
        _polygon(3, 4 * size, 0.5),
        _polygon(8, 4.4 * size, 1, dent=0.4),
        _polygon(5, 3.4 * size),
    )


_OUTLINES = {"row": _markers(1), "prototype": _markers(1.8), "query": (_polygon(10, 6.5, 0, 0.42),)}
_FILLS = (1.0, 0.0, 0.4)


def marker(x: float, y: float, series: int, role: str) -> Marker:
    """Series differ in both shape and shade, so a photocopy tells them apart."""
    outlines = _OUTLINES[role]
    fill = 0.65 if role == "query" else _FILLS[series % len(_FILLS)]
    return Marker(x, y, outlines[series % len(outlines)], fill)


def rectangle(left: float, top: float, right: float, bottom: float) -> tuple[XY, ...]:
    return (left, top), (right, top), (right, bottom), (left, bottom)
