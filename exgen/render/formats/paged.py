"""What the two formats with pages share: what stays together, and what stands side by side."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Sequence

from exgen.document import Block, Equation, Figure, Heading, Items, Paragraph, Table
from exgen.render.figures.plot import draw
from exgen.render.figures.shapes import Drawing
from exgen.render.formats.fitting import Panel, column_widths, is_short
from exgen.render.formats.writer import EM, Writer, printable
from exgen.render.maths.mathml import maths_width, pieces

_TALL = re.compile(r"\\(?:dfrac|displaystyle|begin|binom)")
_SURE_TO_FIT = 22
_SMALLEST_FIGURE = 0.75
_TIGHT_FIGURE = 0.8  # only the compact layout has smaller type


def formula_pieces(tex: str) -> list[tuple[str, bool]]:
    """The formula's unbreakable pieces, and whether each may be wider than the line."""
    if len(tex) < 30 or maths_width(tex) <= _SURE_TO_FIT:
        return [(tex, False)]
    return [(piece, maths_width(piece) > _SURE_TO_FIT) for piece in pieces(tex)]


def is_tall(tex: str) -> bool:
    """Whether a formula within a line would touch the next."""
    return bool(_TALL.search(tex))


def _leads_into(before: Block | None, block: Block, after: Block) -> bool:
    if isinstance(block, Equation):
        opens_step = isinstance(before, Heading) and not isinstance(after, Heading)
        return opens_step or isinstance(after, Table | Figure)
    return isinstance(block, Paragraph) and isinstance(after, Table | Equation | Items | Figure)


class PagedWriter(Writer):
    @property
    def _largest_figure(self) -> float:
        return _TIGHT_FIGURE if self.zoom < 1 else 1.0

    def blocks(self, blocks: Iterable[Block]) -> str:
        return self._flow(tuple(blocks), keep_all=False)

    def body(self, blocks: Sequence[Block]) -> str:
        """Compact or in large print, it may run over a page."""
        if self.zoom > 1:
            return self.blocks(blocks)
        if self.zoom < 1 and blocks and isinstance(blocks[-1], Paragraph):
            return f"{self.blocks(blocks[:-1])}\n\n{self._flow(blocks[-1:], keep_all=True)}"
        return self._flow(blocks, keep_all=is_short(blocks))

    def figure(self, figure: Figure, largest: float = 1) -> str:
        drawing = draw(figure)
        scale = min(self.line * EM / drawing.width, largest, self._largest_figure)
        return self.picture(drawing, printable(figure.alt), scale)

    def _flow(self, blocks: Sequence[Block], keep_all: bool) -> str:
        written, waiting = [], list(reversed(blocks))
        before = None
        while waiting:
            block = waiting.pop()
            if waiting and (pair := self._pair(block, waiting[-1])):
                source = pair
                waiting.pop()
            elif keep_all and isinstance(block, Figure) and isinstance(before, Table):
                source = self.figure(block, _SMALLEST_FIGURE)  # To leave room for the first part.
            else:
                source = self.block(block)
            is_kept = keep_all or (waiting and _leads_into(before, block, waiting[-1]))
            written.append(self.kept(source, block) if is_kept else source)
            before = block
        return "\n\n".join(written)

    def _pair(self, table: Block, figure: Block) -> str | None:
        """A narrow table with its figure beside it."""
        if not (isinstance(table, Table) and isinstance(figure, Figure)):
            return None
        room = (self.line - sum(column_widths(table)) - 1) * EM
        if room < 150 or Panel(table, line=self.line).is_long:
            return None
        drawing = draw(figure)
        scale = min(room / drawing.width, self._largest_figure)
        if scale < _SMALLEST_FIGURE:
            return None
        share = (drawing.width * scale + room) / 2 / (self.line * EM)
        return self.beside(
            self.table(table), self.picture(drawing, printable(figure.alt), scale), share
        )

    @abstractmethod
    def kept(self, written: str, block: Block) -> str:
        """The block, held on the same page as the next."""

    @abstractmethod
    def beside(self, left: str, right: str, share: float) -> str:
        """`share` is the part of the line that `right` takes."""

    @abstractmethod
    def picture(self, drawing: Drawing, alt: str, scale: float) -> str: ...
