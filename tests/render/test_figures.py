import math
import random
from itertools import combinations, pairwise

import pytest
from render.samples import figures, knn_paper

from exgen.document import Box, Figure, Line, Note, Point, Scale
from exgen.render.figures.axes import frame_of
from exgen.render.figures.plot import draw
from exgen.render.figures.shapes import FONT_SIZE, Marker, PlacedText, Stroke, marker, text_width
from exgen.render.figures.svg import figure_svg
from exgen.render.formats.html import HtmlWriter
from exgen.render.formats.pdf import figure_png


def extent(label):
    width = text_width(label.text) * FONT_SIZE
    left = label.x - width * {"start": 0, "middle": 0.5, "end": 1}[label.anchor]
    return left, label.y - 6, left + width, label.y


def overlap(a, b):
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


@pytest.mark.parametrize("seed", range(30))
def test_labels_are_clear_of_each_other_and_of_markers(seed):
    shapes = draw(knn_paper(seed, solved=True).questions[0].solution[4]).shapes
    labels = [extent(shape) for shape in shapes if isinstance(shape, PlacedText)]
    markers = [(s.x - 2, s.y - 2, s.x + 2, s.y + 2) for s in shapes if isinstance(s, Marker)]
    assert len(labels) == 9
    assert not any(overlap(a, b) for a, b in combinations(labels, 2))
    assert not any(overlap(label, spot) for label in labels for spot in markers)


def test_equal_units_make_a_circle_round():
    marks = Point((0, 0)), Point((30, 2))
    frame = frame_of(Figure("", marks, Scale(), Scale(), equal_units=True))
    assert frame.x_unit == pytest.approx(-frame.y_unit)


@pytest.mark.parametrize("seed", range(20))
def test_clipping_keeps_exactly_what_is_inside(seed):
    draws = random.Random(seed)
    ends = tuple((draws.uniform(-1, 2), draws.uniform(-1, 2)) for _ in range(2))
    unit = Scale(limits=(0, 1))
    figure = Figure("", (Line(ends, fit=False),), unit, unit)
    (x, y), (end_x, end_y) = ends
    samples = [(x + (end_x - x) * t / 2000, y + (end_y - y) * t / 2000) for t in range(2001)]
    share = sum(0 <= a <= 1 and 0 <= b <= 1 for a, b in samples) / 2001
    drawn = sum(math.dist(*stroke.through) for stroke in draw(figure).shapes)
    assert drawn == pytest.approx(share * math.dist(*frame_of(figure).places(ends)), abs=2)


def test_the_nodes_of_a_wide_tree_do_not_touch():
    notes = tuple(Note((x, 0), "Acid durability ≤ 7.5", framed=True) for x in range(8))
    drawing = draw(Figure("", (*notes, Note((3.5, 1), "root", framed=True))))
    frames = [(*s.through[0], *s.through[2]) for s in drawing.shapes if isinstance(s, Stroke)]
    assert not any(overlap(a, b) for a, b in combinations(frames, 2))
    assert all(left >= 0 and right <= drawing.width for left, _, right, _ in frames)


def test_series_differ_without_colour():
    assert len({marker(0, 0, series, "row")[2:] for series in range(21)}) == 21


@pytest.mark.parametrize(
    "marks",
    [
        (),
        (Point((5, 5), "a"), Point((5, 5), "b")),
        (Point((1e-9, 1e12), "a"), Point((2e-9, -3e12))),
        (Point((1e15, 0.1)), Point((1e15 + 1, 0.1 + 1e-17))),
        (Line(((1, 1), (1, 1)), arrow=True), Line(())),
        (Box((0, 0), (1, 0), label="0"),),
        (Note((0, 0), "only", framed=True),),
    ],
)
@pytest.mark.parametrize("scale", [None, Scale("x"), Scale(limits=(3, -3))])
@pytest.mark.parametrize("equal_units", [False, True])
def test_degenerate_figures_have_a_sane_size(marks, scale, equal_units):
    drawing = draw(Figure("", marks, scale, scale, equal_units=equal_units))
    assert 20 < drawing.width < 600
    assert 20 < drawing.height < 400


def test_pictures_for_exports():
    figure = figures()[1]
    assert 'role="img" aria-label="Yes"' in figure_svg(figure)
    assert figure_png(figure).startswith(b"\x89PNG")
    assert HtmlWriter(lambda _: "<img>").blocks([figure]) == "<figure><img></figure>"


@pytest.mark.parametrize(("limits", "share"), [((-2, 2), 1), ((0, 2), 0.25)])
def test_an_oval_is_whole_or_clipped_to_the_plot(limits, share):
    scale = Scale(limits=limits)
    figure = Figure("", (Line(((-1, -1), (1, 1)), oval=True),), scale, scale, equal_units=True)
    radius, shapes = frame_of(figure).x_unit, draw(figure).shapes
    drawn = sum(math.tau * s.middle_and_radii()[2] for s in shapes if s.oval)
    drawn += sum(math.dist(*ends) for s in shapes if not s.oval for ends in pairwise(s.through))
    assert drawn == pytest.approx(share * math.tau * radius, rel=0.01)
    assert (f'rx="{radius:.1f}"' in figure_svg(figure)) == (share == 1)


def test_a_label_keeps_off_an_oval():
    scale = Scale(limits=(-2, 2))
    oval, point = Line(((-1, -1), (1, 1)), oval=True), Point((0.55, 0.55), "P1")
    alone, beside = (
        draw(Figure("", marks, scale, scale, equal_units=True)).shapes[-1]
        for marks in ((point,), (point, oval))
    )
    assert (alone.anchor, beside.anchor) == ("start", "end")
