"""One scanned page, from its picture to its place in the record."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import pypdfium2
from PIL import Image

from exgen.document.layout import Area, BoxArea, PageLayout
from exgen.errors import InputError
from exgen.paper.boxes import read_ticks, read_writing
from exgen.paper.ink import BOX_SCALE, PAGE_SCALE, find_box, grown, is_empty_page, page_ink, spread
from exgen.paper.model import ModelFiles
from exgen.paper.placing import Corners, Placement, find_codes, place
from exgen.paper.recogniser import Alphabet, Recogniser
from exgen.paper.stack import Leaf, picture_on, reduced, rendered
from exgen.records.key import Key
from exgen.records.layouts import PrintRun, load_run, run_names
from exgen.records.page_codes import PageCode
from exgen.records.print_files import print_file
from exgen.records.scans import NAME, WHOLE, ScannedPage, save_page, stored_page

_POINT = 25.4 / 72
_SURROUND = (25, 12)
"""How far across and down a picture reaches, when the answer may be beside its box."""

Fate = Literal["read", "known", "empty"]


class _Found(NamedTuple):
    code: PageCode
    layout: PageLayout
    placement: Placement
    corners: int


class PageReader:
    """It opens the model and the print file when first used, so each worker has its own."""

    def __init__(self, folder: Path, key: Key, model: ModelFiles | None, started: int) -> None:
        self._folder, self._key, self._model, self._started = folder, key, model, started
        self._runs: dict[str, PrintRun | None] = {}
        self._prints: dict[Path, pypdfium2.PdfDocument] = {}

    @cached_property
    def _recogniser(self) -> Recogniser | None:
        return Recogniser(self._model) if self._model else None

    def _run(self, name: str) -> PrintRun | None:
        if name not in self._runs:
            self._runs[name] = load_run(self._folder, name)
        return self._runs[name]

    def read(self, job: tuple[int, Leaf]) -> Fate | InputError:
        """A fault of the scan is returned, as the other pages are still to be read."""
        position, leaf = job
        known = stored_page(self._folder, leaf.id)
        if known and (known.is_fully_read or not self._model):
            return "known"
        order = known.order if known else (self._started, position)
        page = ScannedPage(id=leaf.id, place=leaf.place, order=order)
        try:
            picture = picture_on(leaf)
            codes = find_codes(picture)
            if not codes and is_empty_page(picture):
                return "empty"
            if max(map(len, codes.values()), default=0) < 3:
                finer = picture_on(leaf, is_fine=True)
                if _count(more := find_codes(finer)) > _count(codes) or not codes:
                    picture, codes = finer, more
        except InputError as error:
            return error
        found = list(self._placed(picture, codes))
        if not found:
            is_ours = any(self._run(code.run) for code in codes)
            page.fault = "misfit" if is_ours else "foreign" if codes else "no_code"
            save_page(self._folder, page, {WHOLE: _jpeg(reduced(picture))})
        # The one with the leaf's own id goes last, as it says that the leaf is done.
        for number, own in reversed(list(enumerate(found))):
            name = f"{int(leaf.id, 16) ^ number:020x}"
            self._store(page.model_copy(update={"id": name}), own, is_alone=not found[1:])
        return "read"

    def _placed(self, picture: Image.Image, codes: dict[PageCode, Corners]) -> Iterator[_Found]:
        """Two pages may lie side by side. One that shows fewer codes only peeps from below."""
        enough = min(max(map(len, codes.values()), default=0), 3)
        for code, corners in sorted(codes.items(), key=lambda item: item[0]):
            run = self._run(code.run) if len(corners) >= enough else None
            layout = run.page(code) if run else None
            if layout and (placement := place(picture, layout, corners)):
                yield _Found(code, layout, placement, len(corners))

    def _store(self, page: ScannedPage, found: _Found, *, is_alone: bool) -> None:
        code, layout, placement, corners = found
        as_printed = self._as_printed(code, layout)
        ink = page_ink(placement, layout, as_printed)
        alphabets = self._alphabets(code.sheet)
        # A page that is alone is shown with its surround, so nothing is lost by a poor fit.
        whole = Area(0, 0, layout.width, layout.height)
        shown = _upright(placement) if is_alone else placement.cut(whole, BOX_SCALE)
        pictures = {WHOLE: _jpeg(shown)}
        if layout.name:
            pictures[NAME] = _jpeg(placement.cut(grown(layout.name, 3, 3), BOX_SCALE))
        for number, (name, own) in enumerate(_by_answer(layout.boxes).items()):
            area, boxes = _around(own), {b.option or "": find_box(placement, b.area) for b in own}
            if own[0].option is None:
                box = boxes[""]
                reading = read_writing(box, area, ink, alphabets.get(name), self._recogniser)
                picture = box.picture
            else:
                reading = read_ticks(boxes, area, ink)
                labels = grown(area, 3, 3)
                picture = placement.cut(labels._replace(width=labels.width + 22), BOX_SCALE)
            if corners == 1:
                reading = reading._replace(doubt="one_code")
            elif reading.doubt in ("beside", "not_found"):
                picture = placement.cut(grown(area, *_SURROUND), BOX_SCALE)
            elif not as_printed:
                reading = reading._replace(doubt=reading.doubt or "no_print")
            page.boxes = page.boxes | {name: reading}
            if corners > 1:
                pictures[str(number)] = _jpeg(picture)
        squares = ink.squares
        page.run, page.sheet, page.number = code[:3]
        page.is_fully_read = bool(self._model and as_printed)
        page.has_ink = bool(squares.any()) or any(r.text or r.doubt for r in page.boxes.values())
        bits = np.packbits(squares).tobytes(), np.packbits(spread(squares, 1)).tobytes()
        save_page(self._folder, page, pictures, bits)

    def _alphabets(self, sheet: int) -> dict[str, Alphabet]:
        found = {}
        for number, variant in enumerate(self._key.sheets[sheet].variants(self._key.quiz), 1):
            key, sign = variant.printed_key(), variant.language.numerals("0.5")[1]
            for part in variant.setup.parts:
                if part.answer.is_marked_by_hand:
                    continue
                boxes = variant.boxes_of[part.name]
                for box, right in zip(boxes, variant.right[part.name], strict=False):
                    is_number = part.are_numbers(right)
                    letters = "" if is_number else "".join(filter(str.isalpha, key[box]))
                    unique = {letter.lower(): letter for letter in letters}.values()
                    found[f"Q{number}.{box}"] = Alphabet(
                        "".join(unique),
                        is_number,
                        sign,
                        part.answer.has_groups,
                        bool(variant.names_in(part)),
                    )
        return found

    def _as_printed(self, code: PageCode, layout: PageLayout) -> Image.Image | None:
        """From the first print file since its own that has the page's boxes where it had them."""
        names = run_names(self._folder)
        for name in names[names.index(code.run) :]:
            path = print_file(self._folder, name, code.sheet)
            if path.exists() and (run := self._run(name)) and run.page(code) == layout:
                with suppress(pypdfium2.PdfiumError, OSError):
                    if path not in self._prints:
                        self._prints[path] = pypdfium2.PdfDocument(path)
                    return rendered(self._prints[path][run.printed_at(code)], PAGE_SCALE * _POINT)
        return None


def _count(codes: dict[PageCode, Corners]) -> int:
    return sum(map(len, codes.values()))


def _by_answer(boxes: Sequence[BoxArea]) -> dict[str, list[BoxArea]]:
    found: dict[str, list[BoxArea]] = {}
    for box in boxes:
        found.setdefault(box.box, []).append(box)
    return found


def _around(boxes: Sequence[BoxArea]) -> Area:
    corners = np.concatenate([box.area.corners for box in boxes])
    return Area(*corners.min(0).tolist(), *np.ptp(corners, axis=0).tolist())


def _upright(placement: Placement) -> Image.Image:
    turn = np.degrees(np.arctan2(placement.matrix[1, 0], placement.matrix[0, 0]))
    return placement.picture.rotate(90 * round(turn / 90), expand=True)


def _jpeg(picture: Image.Image) -> bytes:
    content = BytesIO()
    picture.save(content, "JPEG", quality=60)
    return content.getvalue()
