"""Where each print run put its boxes, so that a scanned page can be read however old it is.

Lengths are millimetres from the top left of the page.
"""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from exgen.document.layout import PageLayout
from exgen.errors import InputError
from exgen.files import MEGABYTE, read_bytes, write_whole
from exgen.records.key import build_folder
from exgen.records.page_codes import PageCode

FORMAT = 1
_LARGEST = 2000 * MEGABYTE
SHEETS_PER_VOLUME = 1000
"""In one print file, which is held in memory whole."""


class SheetLayout(NamedTuple):
    id: str
    pages: tuple[PageLayout, ...]

    @property
    def sides(self) -> int:
        """In the print file, where each sheet starts on a fresh leaf."""
        return len(self.pages) + len(self.pages) % 2


@dataclass(frozen=True)
class PrintRun:
    """The PDF sheets of one build, in the order of the key and of the print file."""

    name: str
    number: int
    """From 1, in the order of building."""
    sheets: tuple[SheetLayout, ...]

    def page(self, code: PageCode) -> PageLayout | None:
        pages = self.sheets[code.sheet].pages if code.sheet < len(self.sheets) else ()
        return pages[code.page - 1] if 0 < code.page <= len(pages) else None

    def printed_at(self, code: PageCode) -> int:
        """The index of a page in its print file."""
        before = self.sheets[code.sheet - code.sheet % SHEETS_PER_VOLUME : code.sheet]
        return sum(sheet.sides for sheet in before) + code.page - 1


def _files(folder: Path) -> list[Path]:
    """Oldest first. Each is named by its number and its run."""
    return sorted((folder / "instructor" / "layouts").glob("[0-9]*-??????.json"))


def run_names(folder: Path) -> list[str]:
    """Oldest first."""
    return [path.stem[-6:] for path in _files(build_folder(folder))]


def save_run(folder: Path, name: str, sheets: Iterable[SheetLayout]) -> None:
    number = max((int(path.stem[:-7]) for path in _files(folder)), default=0) + 1
    lines = ",\n".join(json.dumps(sheet, separators=(",", ":")) for sheet in sheets)
    path = folder / "instructor" / "layouts" / f"{number:05}-{name}.json"
    write_whole(path, f'{{"format":{FORMAT},"sheets":[\n{lines}\n]}}\n', durable=True)


def load_run(folder: Path, name: str) -> PrintRun | None:
    """None if this folder printed no such run."""
    path = next((p for p in _files(build_folder(folder)) if p.stem[-6:] == name), None)
    if path is None:
        return None
    try:
        stored = json.loads(read_bytes(path, _LARGEST))
        if stored["format"] > FORMAT:
            raise InputError("a later exgen wrote this layout", "upgrade exgen", path)
        sheets = TypeAdapter(tuple[SheetLayout, ...]).validate_python(stored["sheets"])
        return PrintRun(name, int(path.stem[:-7]), sheets)
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError("the layout is damaged", "restore it from a backup", path) from None
