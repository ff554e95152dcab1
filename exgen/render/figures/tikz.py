"""Figures as TikZ."""

from collections.abc import Callable

from exgen.render.figures.shapes import DASHES, FONT_SIZE, Drawing, Marker, PlacedText, Shape

_ANCHORS = {"start": "base west", "middle": "base", "end": "base east"}


def tikz(drawing: Drawing, escape: Callable[[str], str]) -> str:
    return "\n".join(
        (
            r"\begin{tikzpicture}[x=1bp, y=-1bp, inner sep=0, line width=.7bp, line join=round,",
            rf"  font=\fontsize{{{FONT_SIZE:g}}}{{11}}\selectfont]",
            rf"\useasboundingbox (0,0) rectangle ({drawing.width:.0f},{drawing.height:.0f});",
            *(_shape(shape, escape) for shape in drawing.everything()),
            r"\end{tikzpicture}",
        )
    )


def _fill(grey: float | None) -> str:
    return "" if grey is None else f"fill=black!{grey * 100:.0f}"


def _shape(shape: Shape, escape: Callable[[str], str]) -> str:
    if isinstance(shape, PlacedText):
        style = f"anchor={_ANCHORS[shape.anchor]}" + ", rotate=90" * shape.upright
        style += ", white" * (shape.grey == 0)
        text = r"\bfseries " * shape.strong + escape(shape.text)
        return rf"\node[{style}] at ({shape.x:.1f},{shape.y:.1f}) {{{text}}};"
    if isinstance(shape, Marker):
        if isinstance(shape.outline, tuple):
            path = " -- ".join(f"+({x:g},{y:g})" for x, y in shape.outline) + " -- cycle"
        else:
            path = f"circle[radius={shape.outline}bp]"
        return rf"\draw[{_fill(shape.fill)}] ({shape.x:.1f},{shape.y:.1f}) {path};"
    dashes = DASHES[shape.style]
    options = (
        f"draw=black!{shape.grey * 100:.0f}",
        f"line width={shape.width}bp",
        f"dash pattern=on {dashes[0]}bp off {dashes[1]}bp" if dashes else "",
        _fill(shape.fill),
    )
    path = " -- ".join(f"({x:.1f},{y:.1f})" for x, y in shape.through) + " -- cycle" * shape.closed
    if shape.oval:
        x, y, across, down = shape.middle_and_radii()
        path = f"({x:.1f},{y:.1f}) ellipse[x radius={across:.1f}bp, y radius={down:.1f}bp]"
    return rf"\path[{', '.join(filter(None, options))}] {path};"
