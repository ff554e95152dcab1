"""What one answer's box or tick boxes hold, and every reason to doubt it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from PIL import Image

from exgen.document.layout import Area
from exgen.paper.ink import FAINT, FIRM, CutBox, PageInk, grown, writing_in
from exgen.paper.recogniser import Alphabet, Recogniser
from exgen.paper.second_thoughts import is_withdrawn
from exgen.records.scans import BoxReading, Doubt

_DUST, _MARK = 0.15, 0.6
"""Square millimetres: less than the first is no ink, and less than the second is no character."""
_LIKELY = 0.5
_HEAVIER = 0.7
"""In square millimetres of black."""
_SCRIBBLE = 0.47
"""A tick or a cross covers less of its box."""


class _Watch(NamedTuple):
    """Where ink counts against a box: how far across and down, how dark, and how much."""

    across: float
    down: float
    level: float
    allowed: float

    def doubt(self, page: PageInk, area: Area) -> Doubt:
        ink = page.beside(grown(area, self.across, self.down), self.level)
        return "beside" if ink > self.allowed else ""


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
    doubt: Doubt = watch.doubt(page, area) if box.is_framed else "not_found"
    if ink < _MARK:
        return BoxReading("", doubt or ("speck" if ink >= _DUST else ""))
    if not (alphabet and recogniser):
        return BoxReading("", "no_model" if alphabet else "written")
    writing = writing_in(box)
    found = recogniser.read(Image.fromarray((255 - 255 * writing).astype(np.uint8)), alphabet)
    text, chance = found or ("", 0)
    if len(text) == 1:
        doubt = doubt or _REPLACEMENT.doubt(page, area)
    if not doubt and is_withdrawn(writing, text, chance):
        doubt = "struck"
    is_unsure = chance < _LIKELY or alphabet.may_hold_names
    return BoxReading(text, doubt or ("unsure" if is_unsure else ""))


def read_ticks(boxes: Mapping[str, CutBox], area: Area, page: PageInk) -> BoxReading:
    """A box that is scribbled over takes a tick back, but may also be a heavy tick."""
    marked = {option: box for option, box in boxes.items() if box.inked(FAINT) >= _DUST}
    ticked = [
        option
        for option, box in marked.items()
        if box.inked(FAINT) > 1.5 * _MARK and (box.inside > box.inside.max() / 2).mean() < _SCRIBBLE
    ]
    if not all(box.is_framed for box in boxes.values()):
        return BoxReading(", ".join(ticked), "not_found")
    beside = (_OTHER_CHOICE if marked else _ANSWER_ELSEWHERE).doubt(page, area)
    # A circle that hugs its square is lost in the print, but makes that frame heavier.
    frames = [0] if marked else [box.weight for box in boxes.values()]
    is_unclear = len(ticked) != len(marked) or max(frames) - min(frames) > _HEAVIER
    return BoxReading(", ".join(ticked), "ticks" if is_unclear else beside)
