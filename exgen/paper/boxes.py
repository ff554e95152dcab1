"""What one answer's box or tick boxes hold, and every reason to doubt it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from PIL import Image

from exgen.document.layout import Area
from exgen.paper.ink import FAINT, FIRM, CutBox, PageInk, grown, writing_in
from exgen.paper.recogniser import Alphabet, Recogniser
from exgen.paper.second_thoughts import is_withdrawn
from exgen.records.scans import BoxReading

_DUST, _MARK = 0.15, 0.6
"""Square millimetres: less than the first is no ink, and less than the second is no character."""
_LIKELY = 0.5
_HEAVIER = 0.7
"""In square millimetres of black."""
_SCRIBBLE = 0.47
"""A tick or a cross covers less of its box."""
NOT_FOUND = "The box was not found in its place."
BESIDE = "There is writing beside the box. Look at the whole page."
SPECK = "There is a faint or small mark."
STRUCK = "This may be crossed out, written over, or on two lines."
UNSURE = "The reading is unsure."
NO_MODEL = "There was no model to read it."
WRITTEN = "This is a written answer."
TICKS = "The ticks are not clear."


class _Watch(NamedTuple):
    """Where ink counts against a box: how far across and down, how dark, and how much."""

    across: float
    down: float
    level: float
    allowed: float

    def doubt(self, page: PageInk, area: Area) -> str:
        ink = page.beside(grown(area, self.across, self.down), self.level)
        return BESIDE * (ink > self.allowed)


_ANSWER_ELSEWHERE = _Watch(300, 12, FAINT, _MARK)
_OVERRUN = _Watch(6, -1.5, 0.2, _DUST)
"""A sign or a digit on the same line. Working above or below changes nothing."""
_REPLACEMENT = _Watch(8, 3, FIRM, 1.0)
"""For a lone character, which can be crossed out and still look whole."""
_OTHER_CHOICE = _Watch(20, 0.5, FIRM, 2.5)


def read_writing(
    box: CutBox, area: Area, page: PageInk, alphabet: Alphabet | None, recogniser: Recogniser | None
) -> BoxReading:
    """Without an alphabet, the box is for a person to mark."""
    ink = box.inked(FAINT)
    watch = _ANSWER_ELSEWHERE if ink < _DUST else _OVERRUN
    doubt = watch.doubt(page, area) if box.is_framed else NOT_FOUND
    if ink < _MARK:
        return BoxReading("", doubt or SPECK * (ink >= _DUST))
    if not (alphabet and recogniser):
        return BoxReading("", NO_MODEL if alphabet else WRITTEN)
    writing = writing_in(box)
    found = recogniser.read(Image.fromarray((255 - 255 * writing).astype(np.uint8)), alphabet)
    text, chance = found or ("", 0)
    if len(text) == 1:
        doubt = doubt or _REPLACEMENT.doubt(page, area)
    doubt = doubt or STRUCK * is_withdrawn(writing, text, chance)
    return BoxReading(text, doubt or UNSURE * (chance < _LIKELY or alphabet.may_hold_names))


def read_ticks(boxes: Mapping[str, CutBox], area: Area, page: PageInk) -> BoxReading:
    """A box that is scribbled over takes a tick back, but may also be a heavy tick."""
    marked = {option: box for option, box in boxes.items() if box.inked(FAINT) >= _DUST}
    ticked = [
        option
        for option, box in marked.items()
        if box.inked(FAINT) > 1.5 * _MARK and (box.inside > box.inside.max() / 2).mean() < _SCRIBBLE
    ]
    if not all(box.is_framed for box in boxes.values()):
        return BoxReading(", ".join(ticked), NOT_FOUND)
    beside = (_OTHER_CHOICE if marked else _ANSWER_ELSEWHERE).doubt(page, area)
    # A circle that hugs its square is lost in the print, but makes that frame heavier.
    frames = [0] if marked else [box.weight for box in boxes.values()]
    is_unclear = len(ticked) != len(marked) or max(frames) - min(frames) > _HEAVIER
    return BoxReading(", ".join(ticked), TICKS * is_unclear or beside)
