"""The print files of each run, and where the boxes are in the latest."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from exgen.errors import InputError
from exgen.files import StrPath
from exgen.records.key import build_folder
from exgen.records.layouts import SHEETS_PER_VOLUME, PrintRun, load_run, run_names


def _volume_of(sheet: int) -> str:
    volume = sheet // SHEETS_PER_VOLUME
    return f"print-{volume + 1}.pdf" if volume else "print.pdf"


def _kept_print(folder: Path, run: str) -> Path:
    return build_folder(folder) / "instructor" / "layouts" / run


def print_file(folder: Path, run: str, sheet: int) -> Path:
    """Where that run's print of a sheet is, if it was kept."""
    kept = _kept_print(folder, run)
    is_current = not kept.exists() and run_names(folder)[-1] == run
    return (kept.parent.parent if is_current else kept) / _volume_of(sheet)


@contextmanager
def reprinting(folder: Path) -> Iterator[None]:
    """Keeps the last run's print files, unless a run saved meanwhile has the same pages. A scan is
    compared with its print, to find what was written beside the boxes."""
    if not (names := run_names(folder)):
        yield
        return
    kept = _kept_print(folder, names[-1])
    if not kept.exists():  # or else an interrupted build has already replaced them
        kept.mkdir()
        for path in kept.parent.parent.glob("print*.pdf"):
            shutil.copyfile(path, kept / path.name)
    yield
    old, new = (load_run(folder, name) for name in (names[-1], run_names(folder)[-1]))
    if old and new and old.sheets == new.sheets[: len(old.sheets)]:
        shutil.rmtree(kept)


class PrintedBox(NamedTuple):
    """One box of the print file."""

    id: str
    box: str
    page: int
    """Of `file`, from 1."""
    x: float
    y: float
    width: float
    height: float
    option: str | None
    """None for a box to write in, or the answer that a tick there means."""
    file: str = "print.pdf"


def layout(folder: StrPath) -> Iterator[PrintedBox]:
    """Where each answer box is in the print file, in millimetres from the top left."""
    names = run_names(folder := Path(folder))
    if not (run := load_run(folder, names[-1]) if names else None):
        remedy = "build it again, with `pdf` among the formats"
        raise InputError("this folder has no PDF sheets that can be scanned", remedy, folder)
    return _printed(run)


def _printed(run: PrintRun) -> Iterator[PrintedBox]:
    for start in range(0, len(run.sheets), SHEETS_PER_VOLUME):
        file, first = _volume_of(start), 1
        for sheet in run.sheets[start : start + SHEETS_PER_VOLUME]:
            for number, page in enumerate(sheet.pages, first):
                for box, area, option in page.boxes:
                    yield PrintedBox(sheet.id, box, number, *area, option, file)
            first += sheet.sides
