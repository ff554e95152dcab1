"""Points that a method moves about among the rows, such as centres and prototypes."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from exgen.document import Line, Mark, Point, Words
from exgen.method import Axis, Given, Matrix, Step
from exgen.toolkit import scaling
from exgen.toolkit.plots import plot, xy


def scaling_steps(
    name: str, places: Given[Matrix], axis: Axis, heading: Words, **wording: Any
) -> tuple[Step, ...]:
    """The steps that scale and `plot` the rows, and one that scales the starting `places` too."""
    start = scaling.scaling_step(name, places, axis, heading, **wording)
    return *scaling.scaling_steps(start, places), plot


def trails(letter: str, states: Sequence[Matrix], series: Sequence[int]) -> Iterator[Mark]:
    """The points in the last of the `states`, with an arrow for each move on the way."""
    for index, places in enumerate(zip(*states, strict=True) if len(states[0][0]) == 2 else ()):
        trail = list(map(xy, places))
        yield from (Line(leg, arrow=True) for leg in pairwise(trail) if leg[0] != leg[1])
        yield Point(trail[-1], f"{letter}{index + 1}", series[index], "prototype")
