"""Lays a figure's marks out once, for every format."""

import math
from collections.abc import Iterator
from itertools import pairwise

from exgen.document import XY, Box, Figure, Line, Note, Point
from exgen.render.figures.axes import Frame, frame_of
from exgen.render.figures.labels import Ink
from exgen.render.figures.shapes import (
    CAP_HEIGHT,
    FONT_SIZE,
    Drawing,
    Marker,
    PlacedText,
    Shape,
    Stroke,
    marker,
    rectangle,
    text_width,
)
from exgen.render.formats.writer import printable

_MOST_LABELS = 60  # Past this, labels hide the points. The queries keep theirs.
_REACH = {"row": 3.6, "query": 5.5, "prototype": 6.5}
_RING = 3.4
_OVAL_CORNERS = 80  # of one that must be clipped


def draw(figure: Figure) -> Drawing:
    frame = frame_of(figure)
    ink = Ink(frame.left, frame.top, frame.right, frame.bottom)
    boxes: list[Shape] = []
    lines: list[Shape] = []
    notes: list[Shape] = []
    points: list[Point] = []
    for mark in figure.marks:
        if isinstance(mark, Point):
            points.append(mark)
        elif isinstance(mark, Line) and mark.shade is not None:
            # An edge of the same grey hides the seam between two areas.
            corners = frame.places(mark.through)
            boxes.append(Stroke(corners, mark.shade, 0.3, closed=True, fill=mark.shade))
        elif isinstance(mark, Line):
            lines += _line(mark, frame, ink)
        elif isinstance(mark, Box):
            boxes += _box(mark, frame)
        else:
            notes += _note(mark, frame, ink)
    shapes = boxes + lines + _points(points, frame, ink) + notes
    # In a crowd, a label may find room only past the frame.
    width, height, backdrop, _ = frame.drawing
    return Drawing(max(width, ink.right), height, backdrop, shapes)


def _points(points: list[Point], frame: Frame, ink: Ink) -> list[Shape]:
    # Large markers go first, so that none hides a row beneath it.
    points.sort(key=lambda point: -_REACH[point.role])
    placed = zip(points, frame.places([point.at for point in points]), strict=True)
    shown = [(point, x, y) for point, (x, y) in placed if frame.holds(x, y)]
    shapes: list[Shape] = []
    labelled = []
    for point, x, y in shown:
        reach = _REACH[point.role]
        shapes.append(marker(x, y, point.series, point.role))
        if point.ringed:
            reach += _RING
            shapes.append(Marker(x, y, round(reach, 1), None))
        ink.cover(x, y, reach - 1, reach - 1)
        if point.label and (len(shown) <= _MOST_LABELS or point.ringed or point.role != "row"):
            labelled.append((point.label, x, y, reach))
    spots = [(x, y) for _, x, y, _ in labelled[:_MOST_LABELS]]
    return shapes + [ink.label(label, x, y, reach, spots) for label, x, y, reach in labelled]


def _line(line: Line, frame: Frame, ink: Ink) -> Iterator[Shape]:
    through = frame.places(line.through)
    if line.oval:
        oval = Stroke(through, 0.85, 0.8, line.style, oval=True)
        x, y, across, down = oval.middle_and_radii()
        if all(frame.holds(*corner) for corner in through):
            ink.ovals.append((x, y, across, down))
            yield oval
            return
        turns = (math.tau * n / _OVAL_CORNERS for n in range(_OVAL_CORNERS + 1))
        through = tuple((x + across * math.cos(turn), y + down * math.sin(turn)) for turn in turns)
    path = through + through[:1] if line.closed else through
    for run in _clipped(path, frame):
        if len(run) > 1:
            ink.trace(run)
            yield Stroke(run, 0.85, 0.8, line.style)
    if line.arrow and len(path) > 1 and path[-1] != path[-2] and frame.holds(*path[-1]):
        yield _arrowhead(path[-2], path[-1])


def _clipped(path: tuple[XY, ...], frame: Frame) -> list[tuple[XY, ...]]:
    """The runs of the path inside the plot, by the Liang–Barsky method."""
    runs: list[list[XY]] = []
    was_cut = True
    left, top, right, bottom = frame.left, frame.top, frame.right, frame.bottom
    for (x, y), (next_x, next_y) in pairwise(path):
        if not was_cut and left <= next_x <= right and top <= next_y <= bottom:
            runs[-1].append((next_x, next_y))
            continue
        if x < left > next_x or x > right < next_x or y < top > next_y or y > bottom < next_y:
            was_cut = True
            continue
        dx, dy = next_x - x, next_y - y
        edges = (-dx, x - left), (dx, right - x), (-dy, y - top), (dy, bottom - y)
        enter = max([0.0, *(room / speed for speed, room in edges if speed < 0)])
        leave = min([1.0, *(room / speed for speed, room in edges if speed > 0)])
        if enter > leave:
            was_cut = True
            continue
        if was_cut or enter > 0:
            runs.append([(x + enter * dx, y + enter * dy)])
        runs[-1].append((x + leave * dx, y + leave * dy))
        was_cut = leave < 1
    return [tuple(run) for run in runs]


def _arrowhead(start: XY, end: XY) -> Stroke:
    """It stops short of the end, where a marker would hide it."""
    length = math.dist(start, end)
    dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    short = min(6.0, length / 3)
    corners = tuple(
        (end[0] - back * dx - side * dy, end[1] - back * dy + side * dx)
        for back, side in ((short, 0), (short + 5, 2), (short + 5, -2))
    )
    return Stroke(corners, closed=True, fill=1)


def _box(box: Box, frame: Frame) -> Iterator[Shape]:
    corners = frame.places((box.low, box.high))
    left, right = sorted(min(max(x, frame.left), frame.right) for x, _ in corners)
    top, bottom = sorted(min(max(y, frame.top), frame.bottom) for _, y in corners)
    fill = 0.8 * min(max(box.shade, 0), 1)
    yield Stroke(rectangle(left, top, right, bottom), 0.7, 0.5, closed=True, fill=fill)
    if box.label and bottom - top < FONT_SIZE:
        yield PlacedText((left + right) / 2, top - 3, printable(box.label))
    elif box.label:
        middle = (top + bottom + CAP_HEIGHT) / 2
        yield PlacedText((left + right) / 2, middle, printable(box.label), grey=float(fill < 0.52))


def _note(note: Note, frame: Frame, ink: Ink) -> Iterator[Shape]:
    [(x, y)] = frame.places([note.at])
    if not frame.holds(x, y):
        return
    text = printable(note.text)
    half = text_width(text) * FONT_SIZE / 2
    ink.cover(x, y, half, 5)
    if note.framed:
        border = rectangle(x - half - 4, y - 8, x + half + 4, y + 8)
        yield Stroke(border, 1, 1.3 if note.strong else 0.6, closed=True, fill=0.1 * note.strong)
    else:
        yield Stroke(rectangle(x - half, y - 4.5, x + half, y + 4.5), 0, closed=True, fill=0)
    yield PlacedText(x, y + 2.7, text, strong=note.strong)
