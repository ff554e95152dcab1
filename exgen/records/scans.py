"""The scanned pages of a build, and what the machine read on them.

Each page is one zip file in instructor/scans: `page.json`, `page.jpg` and a picture of each box.
Whose a doubtful page is, and what a doubtful box holds, are decisions, and are kept with those.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple
from zipfile import BadZipFile, ZipFile

from pydantic import BaseModel

from exgen.errors import InputError
from exgen.files import write_whole
from exgen.records.key import find_key

WHOLE, NAME = "page", "name"
_FACTS = "page.json"
_INK = ("ink.bits", "near-ink.bits")
_PICTURE = re.compile(r"([0-9a-f]{20})(?:-([0-9a-z]{1,9}))?").fullmatch
_STRAY_SQUARES = 1


Doubt = Literal[
    "", "not_found", "beside", "speck", "struck", "unsure", "ticks", "written", "no_model",
    "one_code", "no_print", "named_by_hand",
]  # fmt: skip


class BoxReading(NamedTuple):
    text: str = ""
    doubt: Doubt = ""
    """Why a person must look, whatever the text earns."""


class ScannedPage(BaseModel):
    format: Literal[1] = 1
    id: str
    """Stands for the file's content and the place in it."""
    place: str
    """Such as `stack.pdf:14`."""
    order: tuple[int, int]
    """When it was first read, and its place in that run."""
    fault: Literal["", "no_code", "foreign", "misfit"] = ""
    """Why it could not be placed. The fields below then say nothing."""
    run: str = ""
    sheet: int = 0
    number: int = 0
    boxes: dict[str, BoxReading] = {}
    has_ink: bool = True
    is_fully_read: bool = True
    """False if the model or the print file was lacking, so that it is worth reading again."""

    def picture(self, what: int | str) -> str:
        """The id of the picture of a box, by its place on the page, or of the `NAME`."""
        return f"{self.id}-{what}"


def _path(folder: Path, page: str) -> Path:
    return find_key(folder).with_name("scans") / f"{page}.zip"


@contextmanager
def _opened(path: Path) -> Iterator[ZipFile]:
    try:
        with ZipFile(path) as archive:
            yield archive
    except (BadZipFile, KeyError, ValueError, EOFError):
        remedy = "restore it from a backup, or delete it and scan that page again"
        raise InputError("is damaged, or from a later exgen", remedy, path) from None


def save_page(
    folder: Path,
    page: ScannedPage,
    pictures: Mapping[str, bytes],
    ink: tuple[bytes, bytes] = (b"", b""),
) -> None:
    """`ink` has a bit for each small square that was written on, and for each near to one."""
    content = BytesIO()
    with ZipFile(content, "w") as archive:
        archive.writestr(_FACTS, page.model_dump_json())
        for name, picture in pictures.items():
            archive.writestr(f"{name}.jpg", picture)
        for name, bits in zip(_INK, ink, strict=True):
            archive.writestr(name, bits)
    write_whole(_path(folder, page.id), content.getvalue(), durable=True)


def _load(path: Path) -> ScannedPage:
    with _opened(path) as archive:
        return ScannedPage.model_validate_json(archive.read(_FACTS))


def stored_page(folder: Path, page: str) -> ScannedPage | None:
    path = _path(folder, page)
    return _load(path) if path.exists() else None


def scanned_pages(folder: Path) -> list[ScannedPage]:
    """In the order in which they were read."""
    paths = _path(folder, "").parent.glob("[0-9a-f]*.zip")
    return sorted(map(_load, paths), key=lambda page: (page.order, page.id))


def withdraw_scan(folder: Path, file: Path) -> Path | None:
    """Sets the pages of a wrong file aside, and says where. None if no file had this name.
    Only its name was kept, so pages that may be another file's are never taken."""
    is_from = re.compile(rf"{re.escape(file.name)}(:[0-9]+)?").fullmatch
    if not (pages := [page for page in scanned_pages(folder) if is_from(page.place)]):
        return None
    remedy = "correct each page that should not count to `ignore`"
    if not all(page.fault for page in pages):
        raise InputError("a scan of this name has pages of this quiz", remedy, file)
    if len({page.order[0] for page in pages}) > 1 or len({p.place for p in pages}) < len(pages):
        raise InputError("several scans had this name", remedy, file)
    (aside := _path(folder, "").with_name("withdrawn")).mkdir(exist_ok=True)
    for path in (_path(folder, page.id) for page in pages):
        path.replace(aside / path.name)
    return aside


def picture_of(folder: Path, picture: str, whole_page: bool = False) -> bytes:
    """A JPEG. A box that could not be cut out has its whole page. KeyError if there is none."""
    found = _PICTURE(picture)
    if not (found and (path := _path(folder, found[1])).is_file()):
        raise KeyError(picture)
    with _opened(path) as archive:
        is_cut = not whole_page and f"{found[2]}.jpg" in archive.namelist()
        return archive.read(f"{found[2] if is_cut else WHOLE}.jpg")


def cut_outs(folder: Path, pictures: Iterable[str]) -> dict[str, bytes]:
    """Those boxes that have a picture of their own. A whole page may have been misnamed."""
    found = {}
    for page, own in groupby(filter(None, map(_PICTURE, pictures)), lambda named: named[1]):
        with _opened(_path(folder, page)) as archive:
            for named in own:
                if (name := f"{named[2]}.jpg") in archive.namelist():
                    found[named[0]] = archive.read(name)
    return found


def have_same_ink(folder: Path, first: ScannedPage, second: ScannedPage) -> bool:
    """Whether they are two scans of one piece of paper."""
    if first.fault or (first.run, first.sheet, first.number) != (
        second.run,
        second.sheet,
        second.number,
    ):
        return False
    (ink, near), (other_ink, other_near) = (_ink(folder, page) for page in (first, second))
    return ((ink & ~other_near) | (other_ink & ~near)).bit_count() <= _STRAY_SQUARES


def _ink(folder: Path, page: ScannedPage) -> list[int]:
    with _opened(_path(folder, page.id)) as archive:
        return [int.from_bytes(archive.read(name)) for name in _INK]
