"""Figures as SVG."""

from collections.abc import Iterable
from functools import lru_cache
from html import escape
from itertools import chain

from exgen.document import Figure
from exgen.render.figures.plot import draw
from exgen.render.figures.shapes import (
    DASHES,
    FONT_SIZE,
    Drawing,
    Layer,
    Marker,
    Outline,
    PlacedText,
    Shape,
    Stroke,
)
from exgen.render.formats.writer import printable

PAGE_FONTS = "'New Computer Modern','Latin Modern Roman',Cambria,Georgia,'Times New Roman',serif"


def figure_svg(figure: Figure) -> str:
    """A standalone image on white, so that it reads on a dark page too."""
    drawing = draw(figure)
    width, height = round(drawing.width), round(drawing.height)
    alt = escape(printable(figure.alt))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" '
        f'viewBox="0 0 {width} {height}" role="img" aria-label="{alt}" font-size="{FONT_SIZE:g}" '
        f'font-family="{PAGE_FONTS}" text-anchor="middle" stroke-width=".7" '
        f'stroke-linejoin="round"><title>{alt}</title>'
        f'<rect width="{width}" height="{height}" fill="#fff"/>'
        f"{_layer(drawing.backdrop)}{_shapes(drawing.shapes)}</svg>"
    )


def wordless_svg(drawing: Drawing) -> str:
    """The drawing without its labels, for Typst, which sets text much faster by itself."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{drawing.width:.1f}" '
        f'height="{drawing.height:.1f}" stroke-width=".7" stroke-linejoin="round">'
        f"{_layer(drawing.backdrop, False)}{_shapes(drawing.shapes, False)}</svg>"
    )


@lru_cache(maxsize=1024)  # figures share their axes and legends
def _layer(layer: Layer, with_words: bool = True) -> str:
    """Its lines of each style make one path, which is smaller and quicker to draw."""
    styles: dict[object, list[Stroke]] = {}
    rest = []
    for shape in layer.shapes:
        if isinstance(shape, Stroke):
            styles.setdefault(shape[1:], []).append(shape)
        else:
            rest.append(shape)
    return "".join([_lines(*alike) for alike in styles.values()]) + _shapes(rest, with_words)


def _shapes(shapes: Iterable[Shape], with_words: bool = True) -> str:
    written = []
    for shape in shapes:
        if isinstance(shape, Marker):
            rest = _marker(shape.outline, shape.fill)
            written.append(f'<path d="M{shape.x:.1f} {shape.y:.1f}{rest}')
        elif isinstance(shape, Stroke):
            written.append(_lines(shape))
        elif with_words:
            written.append(_label(shape))
    return "".join(written)


def _colour(grey: float | None) -> str:
    return "none" if grey is None else "#" + f"{round(255 * (1 - grey)):02x}" * 3


@lru_cache(maxsize=256)  # a few shapes mark every point
def _marker(outline: Outline, fill: float | None) -> str:
    """The rest of a path that has moved to the marker's centre."""
    if isinstance(outline, tuple):
        steps = zip(((0.0, 0.0), *outline), outline, strict=False)
        path = "m" + " ".join(f"{x - x0:.2f} {y - y0:.2f}" for (x0, y0), (x, y) in steps)
    else:
        arc = f"a{outline} {outline} 0 1 0"
        path = f"m{-outline} 0{arc} {2 * outline} 0{arc} {-2 * outline} 0"
    return f'{path}z" fill="{_colour(fill)}" stroke="#000"/>'


def _lines(*strokes: Stroke) -> str:
    """In the style of the first."""
    _, grey, width, style, closed, fill, oval = strokes[0]
    if oval:
        x, y, across, down = strokes[0].middle_and_radii()
        element = f'ellipse cx="{x:.1f}" cy="{y:.1f}" rx="{across:.1f}" ry="{down:.1f}"'
    else:
        runs = [stroke.through for stroke in strokes if stroke.through]
        path = "".join(["M%.1f %.1f" + " %.1f %.1f" * (len(r) - 1) + "z" * closed for r in runs])
        element = f'path d="{path % tuple(chain.from_iterable(chain.from_iterable(runs)))}"'
    dashing = f' stroke-dasharray="{dashes[0]} {dashes[1]}"' if (dashes := DASHES[style]) else ""
    return (
        f'<{element} fill="{_colour(fill)}" stroke="{_colour(grey)}" '
        f'stroke-width="{width}"{dashing}/>'
    )


def _label(label: PlacedText) -> str:
    x, y, text, anchor, strong, grey, upright = label
    extra = "" if anchor == "middle" else f' text-anchor="{anchor}"'
    if strong:
        extra += ' font-weight="bold"'
    if grey != 1:
        extra += f' fill="{_colour(grey)}"'
    if upright:
        extra += f' transform="rotate(-90 {x:.1f} {y:.1f})"'
    shown = text if text.isalnum() else escape(text).replace("$", "&#36;")
    return f'<text x="{x:.1f}" y="{y:.1f}"{extra}>{shown}</text>'


def bitmap_svg(address: str, width: int, height: int) -> str:
    """A picture within an SVG, since Typst takes only text from memory."""
    size = f'width="{width}" height="{height}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}><image {size} href="{address}"/></svg>'
