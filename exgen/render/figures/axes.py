"""The frame of a figure: its limits, size, ticks, titles and legend."""

import math
import textwrap
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from exgen.document import XY, Box, Figure, Line, Note, Scale, Words
from exgen.render.figures.shapes import (
    FONT_SIZE,
    Drawing,
    Layer,
    PlacedText,
    Shape,
    Stroke,
    marker,
    rectangle,
    text_width,
)
from exgen.render.formats.writer import printable

Span: TypeAlias = tuple[float, float]
_Legend: TypeAlias = tuple[tuple[Words, ...], tuple[tuple[Words, str], ...]]
"""The name of each series of points, and the name and style of each line."""

_WIDTH, _HEIGHT = 270.0, 180.0
_LEVEL_HEIGHT = 40.0
_CELL_WIDTH, _CELL_HEIGHT = 44.0, 30.0
_PADDING = 0.07
_LEAST_SPAN = 1e-9
_TICK_GAP = 17.0
_LINE_HEIGHT = FONT_SIZE * 1.2


class Frame(NamedTuple):
    """The plot's edges on the page, and the map from data to page."""

    left: float
    top: float
    right: float
    bottom: float
    x_origin: float
    x_unit: float
    y_origin: float
    y_unit: float
    drawing: Drawing
    """With no marks yet."""

    def places(self, points: Iterable[XY]) -> tuple[XY, ...]:
        left, across, bottom, up = self.x_origin, self.x_unit, self.y_origin, self.y_unit
        return tuple([(left + x * across, bottom + y * up) for x, y in points])

    def holds(self, x: float, y: float) -> bool:
        return self.left - 1 <= x <= self.right + 1 and self.top - 1 <= y <= self.bottom + 1


def frame_of(figure: Figure) -> Frame:
    loose: list[XY] = []
    flush: list[XY] = []
    for mark in figure.marks:
        if isinstance(mark, Box):
            flush += mark.low, mark.high
        elif not isinstance(mark, Line):
            loose.append(mark.at)
        elif mark.fit and mark.through:
            xs, ys = zip(*mark.through, strict=True)
            loose += zip(
                _rounded_out(min(xs), max(xs)), _rounded_out(min(ys), max(ys)), strict=True
            )
    is_heat_map = len({y for _, y in flush[::2]}) > 1 and not loose
    x = _limits(figure.x, [p[0] for p in loose], [p[0] for p in flush], is_heat_map)
    y = _limits(figure.y, [p[1] for p in loose], [p[1] for p in flush], is_heat_map)
    width, height, margin = _WIDTH, _HEIGHT, 0.0
    if figure.equal_units:
        x, y = _widened(x, y, figure.x), _widened(y, x, figure.y)
        unit = min(_WIDTH / _length(x), 1.1 * _HEIGHT / _length(y))
        width, height = unit * _length(x), unit * _length(y)
    elif figure.x is None and figure.y is None:
        width, height, margin = _size_for_notes(figure, x)
    if is_heat_map and figure.x and figure.x.ticks and figure.y and figure.y.ticks:
        width = min(_CELL_WIDTH * len(figure.x.ticks), 400)
        height = min(_CELL_HEIGHT * len(figure.y.ticks), 400)
    lines = [mark for mark in figure.marks if isinstance(mark, Line) and mark.shade is None]
    legend = (
        figure.legend,
        tuple(dict.fromkeys((line.name, line.style) for line in lines if line.name)),
    )
    return _frame(figure.x, figure.y, x, y, width, height, margin, bool(flush), legend)


def _rounded_out(low: float, high: float) -> Span:
    """Slightly wider, to round numbers, so that many students' figures share one frame."""
    if high - low < _LEAST_SPAN:
        return low, high
    step = 2.0 ** math.floor(math.log2((high - low) / 6))
    return math.floor(low / step) * step, math.ceil(high / step) * step


def _length(span: Span) -> float:
    return abs(span[1] - span[0])


def _limits(scale: Scale | None, loose: list[float], flush: list[float], tight: bool) -> Span:
    if scale and scale.limits and scale.limits[0] != scale.limits[1]:
        return scale.limits
    values = loose + flush or [0.0]
    low, high = min(values), max(values)
    if tight and low < high:
        return low, high
    padding = (high - low) * _PADDING or abs(high) * _PADDING or 1
    # Bars stand on the axis.
    return low if flush and low == 0 == min(flush) else low - padding, high + padding


def _widened(span: Span, other: Span, scale: Scale | None) -> Span:
    """With equal units, a span far shorter than the other would leave a sliver of a plot."""
    extra = (_length(other) * 0.6 - _length(span)) / 2
    return span if extra <= 0 or (scale and scale.limits) else (span[0] - extra, span[1] + extra)


def _size_for_notes(figure: Figure, x: Span) -> tuple[float, float, float]:
    """Width, height and side margin at which the nodes of a tree do not touch."""
    levels: dict[float, list[XY]] = defaultdict(list)
    for note in figure.marks:
        if isinstance(note, Note):
            half = text_width(printable(note.text)) * FONT_SIZE / 2
            levels[note.at[1]].append((note.at[0], half + 8))
    if not levels:
        return _WIDTH, _HEIGHT, 0
    needs = (
        (half + next_half) * _length(x) / (next_at - at)
        for level in levels.values()
        for (at, half), (next_at, next_half) in pairwise(sorted(level))
        if next_at > at
    )
    width = min(max([_WIDTH * 0.8, *needs]), 2000)
    overhang = max(
        half - min(abs(at - x[0]), abs(at - x[1])) * width / _length(x)
        for level in levels.values()
        for at, half in level
    )
    return width, min(_LEVEL_HEIGHT * max(len(levels) - 0.7, 0.5), 450), max(overhang, 0)


def _ticks(scale: Scale, span: Span, length: float, across: bool) -> list[tuple[float, str]]:
    low, high = sorted(span)
    if scale.ticks is not None:
        return [(at, printable(text)) for at, text in scale.ticks if low <= at <= high]
    power = math.floor(math.log10((high - low) * _TICK_GAP / length))
    for multiple, exponent in ((m, e) for e in range(power, power + 3) for m in (1, 2, 5)):
        step = multiple * 10.0**exponent
        if (gap := step * length / (high - low)) < _TICK_GAP:
            continue
        counts = range(math.ceil(low / step), math.floor(high / step) + 1)
        ticks = [(n * step, f"{n * step:.{max(-exponent, 0)}f}".replace("-", "−")) for n in counts]
        widest = max((len(text) for _, text in ticks), default=0) * FONT_SIZE * 0.55
        if gap >= (widest + 10) * across:
            break
    return [(at, text.replace(".", scale.decimal_sign)) for at, text in ticks]


def _wrapped(words: Words, letters: int) -> list[str]:
    text = printable(words).strip()
    if 0 < len(text) <= letters:
        return [text]
    return textwrap.wrap(text, letters, break_on_hyphens=False)


def _title_lines(scale: Scale | None, length: float) -> list[str]:
    return _wrapped(scale.title, int(length / FONT_SIZE / 0.52)) if scale else []


@lru_cache(maxsize=1024)  # gives the same `Layer`, which is then written once
def _frame(
    x_scale: Scale | None,
    y_scale: Scale | None,
    x: Span,
    y: Span,
    width: float,
    height: float,
    margin: float,
    has_boxes: bool,
    legend: _Legend,
) -> Frame:
    x_ticks = _ticks(x_scale, x, width, True) if x_scale else []
    y_ticks = _ticks(y_scale, y, height, False) if y_scale else []
    widest = max((text_width(text) * FONT_SIZE for _, text in x_ticks), default=0)
    closest = min((b[0] - a[0] for a, b in pairwise(sorted(x_ticks)) if b[0] > a[0]), default=0)
    needed = (widest + 4) * _length(x) / closest if closest else 0
    is_crowded = needed > max(width, 400 * has_boxes)
    width = width if is_crowded else max(width, needed)

    x_title, y_title = _title_lines(x_scale, width + 40), _title_lines(y_scale, height + 20)
    tick_room = max((text_width(text) * FONT_SIZE + 7 for _, text in y_ticks), default=0)
    left = margin + 8 + tick_room + _LINE_HEIGHT * len(y_title)
    top = 10.0
    right, bottom = left + width, top + height
    x_unit, y_unit = width / (x[1] - x[0]), -height / (y[1] - y[0])
    x_origin, y_origin = left - x[0] * x_unit, bottom - y[0] * y_unit

    shapes: list[Shape] = []
    for value, text in x_ticks:
        at = x_origin + value * x_unit
        shapes.append(Stroke(((at, bottom if has_boxes else top), (at, bottom + 3)), 0.17, 0.4))
        if is_crowded:
            shapes.append(PlacedText(at + 3, bottom + 5, text, "end", upright=True))
        else:
            shapes.append(PlacedText(at, bottom + 12, text))
    for value, text in y_ticks:
        at = y_origin + value * y_unit
        shapes += (
            Stroke(((left - 3, at), (right, at)), 0.17, 0.4),
            PlacedText(left - 5, at + 3, text, "end"),
        )
    if x_scale or y_scale:
        shapes.append(Stroke(rectangle(left, top, right, bottom), 0.6, 0.5, closed=True))
    below = bottom + (widest + 8 if is_crowded else 15 if x_ticks else 6)
    for row, line in enumerate(x_title, 1):
        shapes.append(PlacedText((left + right) / 2, below + row * _LINE_HEIGHT, line))
    for row, line in enumerate(y_title, 1):
        shapes.append(PlacedText(row * _LINE_HEIGHT, (top + bottom) / 2, line, upright=True))
    if not (x_scale or y_scale):
        right += margin
    end, lowest = _add_legend(shapes, legend, right, top)
    total = max(below + _LINE_HEIGHT * len(x_title) + 4, lowest)
    drawing = Drawing(end, total, Layer(tuple(shapes)), [])
    return Frame(left, top, right, bottom, x_origin, x_unit, y_origin, y_unit, drawing)


def _add_legend(shapes: list[Shape], legend: _Legend, left: float, top: float) -> XY:
    """Put it beside the plot, and return the right and bottom edges that it reaches."""
    series, lines = legend
    indent = left + (32 if lines else 24)
    middle, right, y = (left + 4 + indent) / 2, left + 8, top + 6
    for index, name in enumerate((*series, *(name for name, _ in lines))):
        if not name:
            continue
        if index < len(series):
            shapes.append(marker(middle, y, index, "row"))
        else:
            sample = (middle - 9, y), (middle + 9, y)
            shapes.append(Stroke(sample, 0.85, 0.8, lines[index - len(series)][1]))
        for row in _wrapped(name, 24):
            shapes.append(PlacedText(indent, y + 3, row, "start"))
            right = max(right, indent + text_width(row) * FONT_SIZE + 4)
            y += 10.5
        y += 3.5
    return right, y
