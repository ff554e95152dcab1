"""The QR codes in the corners of a sheet's pages, and where Typst put the boxes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from io import BytesIO
from typing import Any, NamedTuple

from exgen.document.layout import Area, BoxArea, PageLayout
from exgen.render.formats.qr import symbol

Payloads = Callable[[int, int], str]
"""What one sheet's code says, from its page (from 1) and its corner."""

_SIZE, _MARGIN = 10.5, 7.0  # millimetres: clear of the text, and of what printers cannot reach
_POINTS = 72 / 25.4  # in a millimetre
SPOTS = """query(<spot>).map(mark => {
  let at = mark.location().position()
  (at.page, at.x.mm(), at.y.mm(), ..mark.value)
})"""
"""The Typst expression whose value `with_codes` takes."""


class Scannable(NamedTuple):
    pdf: bytes
    layouts: list[tuple[PageLayout, ...]]
    """The pages of each paper in it."""


def with_codes(
    content: bytes,
    spots: Iterable[Sequence[Any]],
    spans: Sequence[tuple[int, int]],
    codes: Sequence[Payloads],
) -> Scannable:
    """`spans` has each paper's first and last page. A lone paper needs none."""
    from pikepdf import ObjectStreamMode, Pdf  # late: other formats start sooner without it

    pdf, boxes, names = Pdf.open(BytesIO(content)), defaultdict(list), {}
    for page, x, y, name, option, width, height in spots:
        area = Area(round(x, 2), round(y, 2), round(width, 2), round(height, 2))
        if name:
            boxes[page].append(BoxArea(name, area, option))
        else:
            names[page] = area
    leaves = list(pdf.pages)
    sizes = [[round(float(leaf.mediabox[at]) / _POINTS, 2) for at in (2, 3)] for leaf in leaves]
    pages = [
        PageLayout(width, height, _corners(width, height), tuple(boxes[page]), names.get(page))
        for page, (width, height) in enumerate(sizes, 1)
    ]
    layouts = []
    for (first, last), says in zip(spans if codes[1:] else [(1, len(pages))], codes, strict=True):
        layouts.append(own := tuple(pages[first - 1 : last]))
        for index, layout in enumerate(own):
            drawn = " ".join(_code(says(index + 1, corner), layout, corner) for corner in range(4))
            # Over everything on the page. As an artifact, it is passed over by a screen reader.
            leaves[first - 1 + index].contents_add(b"q", prepend=True)
            leaves[first - 1 + index].contents_add(f"Q /Artifact BMC {drawn} EMC".encode())
    # Object streams halve the file, as Typst does not compress a screen reader's tags.
    pdf.save(file := BytesIO(), object_stream_mode=ObjectStreamMode.generate, deterministic_id=True)
    return Scannable(file.getvalue(), layouts)


def _corners(width: float, height: float) -> tuple[Area, ...]:
    inside = Area(_MARGIN, _MARGIN, width - 2 * _MARGIN - _SIZE, height - 2 * _MARGIN - _SIZE)
    return tuple(Area(round(x, 2), round(y, 2), _SIZE, _SIZE) for x, y in inside.corners)


def _code(payload: str, page: PageLayout, corner: int) -> str:
    """In PDF's operators, where y runs up the page."""
    code, area = symbol(payload, "Q"), page.codes[corner]
    module = _SIZE * _POINTS / code.modules
    origin = f"{area.x * _POINTS:.2f} {(page.height - area.y) * _POINTS:.2f}"
    bars = "".join([f"{x} {y} {length} 1 re " for x, y, length in code.bars])
    return f"q {module:.5f} 0 0 {-module:.5f} {origin} cm {bars}f Q"
