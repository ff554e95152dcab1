"""Points that a method moves about among the rows, such as centres and prototypes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from exgen.document import Block, Line, Mark, Point, Words
from exgen.method import NUMBER, Axis, Given, Matrix, Show, Step, Vector, step
from exgen.toolkit import scaling
from exgen.toolkit.plots import plot, xy
from exgen.toolkit.tables import BY_FEATURE, by_columns, feature_names, rows_of


def scaling_steps(
    name: str, places: Given[Matrix], axis: Axis, heading: Words, **wording: Any
) -> tuple[Step, ...]:
    """The steps that scale and `plot` the rows, and one that scales the starting `places` too."""

    @step(NUMBER, axis, BY_FEATURE, name=name, when=scaling.is_scaled, **wording)
    def start(data: Any, settings: Any, offsets: Vector, spreads: Vector) -> Matrix:
        return tuple(scaling.scale(place, offsets, spreads) for place in places(data, settings))

    @start.explain
    def _explain(
        show: Show, data: Any, settings: Any, offsets: Vector, spreads: Vector
    ) -> Iterator[Block]:
        each = (scaling.scale_working(show, at, offsets, spreads) for at in places(data, settings))
        cells = axis.labels(data, settings), *zip(*each, strict=True)
        yield by_columns((heading, *feature_names(data)), *cells, align="c" + "l" * len(offsets))

    # A student who skips the scaling skips it for the places too.
    rows = replace(scaling.scaled_rows, mistakes=[])
    rows.mistake("scaling_skipped", scaling.SCALING_SKIPPED)(rows_of).also(start)(places)
    shared = (rows if own is scaling.scaled_rows else own for own in scaling.SCALING_STEPS)
    return *shared, plot, start, start.otherwise(places)


def trails(letter: str, states: Sequence[Matrix], series: Sequence[int]) -> Iterator[Mark]:
    """The points in the last of the `states`, with an arrow for each move on the way."""
    for index, places in enumerate(zip(*states, strict=True) if len(states[0][0]) == 2 else ()):
        trail = list(map(xy, places))
        yield from (Line(leg, arrow=True) for leg in pairwise(trail) if leg[0] != leg[1])
        yield Point(trail[-1], f"{letter}{index + 1}", series[index], "prototype")
