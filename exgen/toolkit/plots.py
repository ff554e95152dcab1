"""Scatter plots of training rows, and the shapes that metrics draw round a point."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise

from exgen.document import XY, Figure, Line, Mark, Message, Numeral, Point, Scale, Words, text
from exgen.exact import Number, plain, sqrt
from exgen.method import Matrix
from exgen.toolkit.metrics import MINKOWSKI_FAMILY, MetricSettings
from exgen.toolkit.tables import HasRows, labels_of, query_of, targets_of

_MOST_PLOTTED = 200
_MOST_NAMED = 30
_MOST_VALUED = 12
# Past this ratio of the axes' spans, equal units would flatten the plot to a line.
_MOST_STRETCH = 4


def xy(point: Sequence[Number]) -> XY:
    return float(point[0]), float(point[1])


def _are_numbers(*points: Sequence[object]) -> bool:
    return not any(x is None or isinstance(x, str) for point in points for x in point)


def scatter(
    data: HasRows,
    *extra: Mark,
    alt: Words = "",
    rows: Sequence[Sequence[Number]] | None = None,
    query: Sequence[Number] | None = None,
    ringed: Collection[int] = (),
    scaled: bool = False,
    groups: Mapping[Words, Collection[int]] | None = None,
) -> Iterator[Figure]:
    """The rows by class, the query and `extra` marks; nothing unless there are two features.

    `rows` and `query` stand in for the data's own, as when they are `scaled`. `groups` stand in
    for its classes: the rows under each name of the legend.
    """
    rows = rows or data.rows
    if len(rows[0]) != 2 or len(rows) > _MOST_PLOTTED or not _are_numbers(*rows, query_of(data)):
        return
    labels, targets = labels_of(data), targets_of(data) if len(rows) <= _MOST_VALUED else ()
    classes = tuple(dict.fromkeys(labels and (getattr(data, "classes", None) or labels)))
    grouped = {row: n for n, own in enumerate((groups or {}).values()) for row in own}
    points = []
    for index, row in enumerate(rows):
        name: Words = f"P{index + 1}"
        if targets:
            name = Numeral(f"{name} ({plain(targets[index], 3)})")
        is_ringed = index + 1 in ringed
        series = grouped.get(index + 1, classes.index(labels[index]) if labels else 0)
        label = name if is_ringed or len(rows) <= _MOST_NAMED else ""
        points.append(Point(xy(row), label, series, ringed=is_ringed))
    if query := query or query_of(data):
        points.append(Point(xy(query), "Q", role="query"))
    names = data.features or ("x₁", "x₂")
    x, y = (text("%(feature)s (scaled)", feature=name) if scaled else name for name in names)
    spans = [max(axis) - min(axis) for axis in zip(*(point.at for point in points), strict=True)]
    plot = (
        text("Scatter plot of the rows and the query, %(y)s against %(x)s.", x=x, y=y)
        if query
        else text("Scatter plot of the rows, %(y)s against %(x)s.", x=x, y=y)
    )
    yield Figure(
        Message("%(plot)s %(alt)s", (("plot", plot), ("alt", alt))) if alt else plot,
        (*points, *extra),
        Scale(x),
        Scale(y),
        tuple(groups or classes),
        equal_units=max(spans) <= _MOST_STRETCH * min(spans),
    )


def trails(letter: str, states: Sequence[Matrix], series: Sequence[int]) -> Iterator[Mark]:
    """The points in the last of the `states`, with an arrow for each move on the way."""
    for index, places in enumerate(zip(*states, strict=True) if len(states[0][0]) == 2 else ()):
        trail = list(map(xy, places))
        yield from (Line(leg, arrow=True) for leg in pairwise(trail) if leg[0] != leg[1])
        yield Point(trail[-1], f"{letter}{index + 1}", series[index], "prototype")


_DIRECTIONS = [(math.cos(n * math.pi / 20), math.sin(n * math.pi / 20)) for n in range(40)]
_CORNERS = {
    "manhattan": [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)],
    "chebyshev": [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)],
}


def ball(settings: MetricSettings, centre: Sequence[Number], radius: Number) -> tuple[Line, ...]:
    """The circle, diamond or square of points at that distance; nothing for other metrics."""
    if settings.metric == "squared_euclidean":
        return ball(settings.model_copy(update={"metric": "euclidean"}), centre, sqrt(radius))
    if settings.metric not in MINKOWSKI_FAMILY or len(centre) != 2:
        return ()
    (x, y), size, p = xy(centre), float(radius), float(settings.p)
    if settings.metric == "euclidean":
        return (Line(((x - size, y - size), (x + size, y + size)), "dashed", oval=True),)
    outline = _CORNERS.get(settings.metric) or [
        (dx / (norm := (abs(dx) ** p + abs(dy) ** p) ** (1 / p)), dy / norm)
        for dx, dy in _DIRECTIONS
    ]
    through = tuple([(x + size * dx, y + size * dy) for dx, dy in outline])
    return (Line(through, "dashed", closed=True),)
