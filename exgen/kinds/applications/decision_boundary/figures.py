"""The plot of the rows and probes, bare or with the regions."""

from collections.abc import Iterator
from dataclasses import replace

from exgen.document import Block, Figure, Inline, Line, Mark, Point, Words, say, series, text
from exgen.kinds.applications.decision_boundary.data import BoundaryData
from exgen.kinds.applications.decision_boundary.regions import patches
from exgen.toolkit.plots import scatter, xy
from exgen.toolkit.tables import classes_of

_MOST_ROWS_TIMES_K = 300
_DARKEST = 0.24
_MARGIN = 0.1


def plot(data: BoundaryData, *marks: Mark, alt: Words = "") -> Iterator[Figure]:
    """With fixed limits, so that regions can fill it."""
    probes = [Point(xy(p), f"Q{n}", role="query") for n, p in enumerate(data.probes or (), 1)]
    for figure in scatter(data, *probes, *marks, alt=alt):
        assert figure.x and figure.y
        axes = list(zip(*map(xy, (*data.rows, *(data.probes or ()))), strict=True))
        spans = [max(axis) - min(axis) for axis in axes]
        is_even = max(spans) <= 4 * min(spans) or not min(spans)
        # With equal units, a short side is lengthened to leave more than a sliver.
        pads = [
            _MARGIN * max(spans) + max(0.3 * max(spans) - span / 2, 0)
            if is_even
            else _MARGIN * span
            for span in spans
        ]
        x, y = (
            replace(scale, limits=(min(axis) - pad, max(axis) + pad))
            for scale, axis, pad in zip((figure.x, figure.y), axes, pads, strict=True)
        )
        yield replace(figure, x=x, y=y, equal_units=is_even)


def _bisector(data: BoundaryData, reach: float) -> tuple[Line, Line]:
    (ax, ay), (bx, by) = ends = tuple(map(xy, data.ends))
    scale = reach / max(abs(bx - ax), abs(by - ay))
    through = tuple(
        ((ax + bx) / 2 - t * (by - ay), (ay + by) / 2 + t * (bx - ax)) for t in (-scale, scale)
    )
    return Line(ends, "dotted"), Line(through, "dashed", name=text("Bisector"), fit=False)


def regions(data: BoundaryData, k: int) -> Iterator[Block]:
    """The regions and the bisector; on a large table, the bisector alone."""
    for figure in plot(data, alt=text("The regions of the classes, and the bisector.")):
        assert figure.x and figure.x.limits and figure.y and figure.y.limits
        (left, right), (bottom, top) = figure.x.limits, figure.y.limits
        marks = [*figure.marks, *_bisector(data, right - left + top - bottom)]
        if len(data.rows) * k <= _MOST_ROWS_TIMES_K:
            found = patches(list(map(xy, data.rows)), data.labels, k, (left, bottom), (right, top))
            present = {patch.label for patch in found}
            order = [label for label in (*classes_of(data), None) if label in present]
            for corners, label, borders in found:
                shade = _DARKEST * order.index(label) / max(len(order) - 1, 2)
                if shade and corners:
                    marks.append(Line(corners, closed=True, fit=False, shade=shade))
                marks += (Line(edge, name=text("Boundary"), fit=False) for edge in borders)
            names: list[Inline] = [label or text("tie") for label in order]
            yield say(
                "The boundary for $k = %(k)s$ is made of pieces of bisectors. From light to dark, "
                "the regions give these answers: %(classes)s.",
                k=k,
                classes=series(names),
            )
        yield replace(figure, marks=tuple(marks))
