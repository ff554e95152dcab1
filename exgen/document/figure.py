"""One description of a figure, in data coordinates, from which every format draws it."""

from typing import Literal, TypeAlias

from exgen.messages import Words
from exgen.messages.value import value_class

XY: TypeAlias = tuple[float, float]


@value_class
class Point:
    at: XY
    label: Words = ""
    """Placed beside the marker, clear of other marks where possible."""
    series: int = 0
    """Picks the marker's shape and shade, and its entry in `Figure.legend`."""
    role: Literal["row", "query", "prototype"] = "row"
    """The query is a star; a prototype or centroid is its series' marker, enlarged."""
    ringed: bool = False


@value_class
class Line:
    """Straight segments through the points, clipped to the plot."""

    through: tuple[XY, ...]
    style: Literal["solid", "dashed", "dotted"] = "solid"
    closed: bool = False
    arrow: bool = False
    name: Words = ""
    """Its entry in the legend."""
    fit: bool = True
    """Whether the axes grow to show all of it."""
    shade: float | None = None
    """From 0, white, to 1, dark: fills the area inside, with no outline and no clipping."""
    oval: bool = False
    """Draw the ellipse that fills the rectangle of which `through` is two opposite corners."""


@value_class
class Box:
    """A rectangle: a bar, or a cell of a heat map."""

    low: XY
    high: XY
    shade: float = 0.3
    """From 0, white, to 1, dark."""
    label: Words = ""


@value_class
class Note:
    """Text centred on a point and drawn above lines. Framed, it is a node of a tree."""

    at: XY
    text: Words
    framed: bool = False
    strong: bool = False


Mark: TypeAlias = Point | Line | Box | Note


@value_class
class Scale:
    title: Words = ""
    limits: tuple[float, float] | None = None
    """Default: fitted to the marks."""
    ticks: tuple[tuple[float, Words], ...] | None = None
    """Default: round numbers."""
    decimal_sign: str = "."
    """For those. It is set when the figure is put into words."""


@value_class
class Figure:
    alt: Words
    marks: tuple[Mark, ...]
    x: Scale | None = None
    y: Scale | None = None
    """Without scales, no axes are drawn."""
    legend: tuple[Words, ...] = ()
    """The name of each series of points."""
    equal_units: bool = False
    """Draw a unit as long on both axes, so that a circle looks like one."""
