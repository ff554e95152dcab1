"""A QR code, in a shape that every format can draw."""

import re
from typing import NamedTuple

_MODULE = 0.5  # millimetres: a phone reads it from a laser print
_SMALLEST = 18.0
_DARK = re.compile(b"\0+")
LONGEST_LINK = 2900
"""In characters, of whatever kind."""


class Symbol(NamedTuple):
    modules: int
    """Along a side."""
    bars: list[tuple[int, int, int]]
    """Each dark run: its column, its row and its length."""

    @property
    def millimetres(self) -> float:
        """A size at which to print it."""
        return max(self.modules * _MODULE, _SMALLEST)

    @property
    def path(self) -> str:
        """In SVG's notation, a unit to the module."""
        return "".join([f"M{x} {y}h{length}v1H{x}" for x, y, length in self.bars])

    @property
    def svg(self) -> str:
        view = f'viewBox="0 0 {self.modules} {self.modules}"'
        return f'<svg xmlns="http://www.w3.org/2000/svg" {view}><path d="{self.path}"/></svg>'


def symbol(payload: str, error_correction: str = "L") -> Symbol:
    from zxingcpp import BarcodeFormat, create_barcode

    made = create_barcode(payload, BarcodeFormat.QRCode, ec_level=error_correction)
    pixels = memoryview(made.to_image(add_quiet_zones=False))  # type: ignore[arg-type]
    side, flat = len(pixels), pixels.tobytes()
    bars = [
        (run.start() - y * side, y, len(run[0]))
        for y in range(side)
        for run in _DARK.finditer(flat, y * side, (y + 1) * side)
    ]
    return Symbol(side, bars)
