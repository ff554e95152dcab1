"""A spec that is being edited: its pages as of the last save, or the last good ones and a fault."""

import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Lock
from time import sleep
from typing import NamedTuple, TypeVar

from exgen.errors import InputError
from exgen.files import MEGABYTE, FileStamp, decode, file_stamp, noting_files, read_bytes
from exgen.render.renderer import Renderer
from exgen.spec import Quiz, load_quiz
from exgen.web.preview.sample import Sample, Selection

_KEPT_SAMPLES = 24
_SAVING_SECONDS, _MOST_WAITS = 0.03, 20
_LINES_AROUND, _LONGEST_LINE = 3, 400
_Made = TypeVar("_Made")


class SpecFault(NamedTuple):
    error: InputError
    lines: list[tuple[int, str]]
    """The faulty line and its neighbours, with their numbers."""


class Showing(NamedTuple):
    sample: Sample | None = None
    fault: SpecFault | None = None


class Draft:
    """It looks at its files only when asked for pages, so it costs nothing unwatched."""

    def __init__(self, spec: str, language: str | None = None) -> None:
        self.spec, self._language = spec, language
        self._lock = Lock()
        self._files: dict[Path, FileStamp] = {}
        self._renderer = Renderer()
        self._shown: dict[Selection, tuple[Quiz, Showing]] = {}
        self._quiz, self._fault = self._attempt(self._load)
        if self._fault and self._fault.error.file is None and not Path(spec).is_file():
            raise self._fault.error  # No edit could mend a wrong name.

    def show(self, choice: Selection) -> Showing:
        with self._lock:
            if self._stamps() != self._files:
                self._let_saving_end()
                self._files.clear()
                loaded, self._fault = self._attempt(self._load)
                self._quiz = loaded or self._quiz
            if not (quiz := self._quiz):
                return Showing(None, self._fault)
            drawn_from, shown = self._shown.pop(choice, (None, Showing()))
            if drawn_from is not quiz:
                sample, fault = self._attempt(lambda: Sample(quiz, choice, self._renderer))
                shown = Showing(sample or shown.sample, fault)
            self._shown = dict([*self._shown.items(), (choice, (quiz, shown))][-_KEPT_SAMPLES:])
            return shown._replace(fault=self._fault or shown.fault)

    def sample(self, name: str) -> Sample | None:
        with self._lock:
            return next((s for _, (s, _) in self._shown.values() if s and s.name == name), None)

    def _stamps(self) -> dict[Path, FileStamp]:
        return {path: file_stamp(path) for path in self._files}

    def _let_saving_end(self) -> None:
        """An editor may empty a file, or move it away, just before it writes the new one."""
        for _ in range(_MOST_WAITS):
            before = self._stamps()
            sleep(_SAVING_SECONDS)
            if self._stamps() == before:
                return

    def _load(self) -> Quiz:
        look = (quiz := load_quiz(self.spec, language=self._language)).look
        # A renderer keeps the logo and templates that it has read.
        if look != self._renderer.look or look.logo or look.templates:
            self._renderer = Renderer(look)
        return quiz

    def _attempt(self, job: Callable[[], _Made]) -> tuple[_Made | None, SpecFault | None]:
        """From now on, the files that the job uses are watched."""
        try:
            with noting_files(self._files):
                return job(), None
        except InputError as error:
            return None, SpecFault(error, _lines_at(error))
        except Exception as error:  # A plugin's fault, or ours, must not end the preview.
            logging.getLogger(__name__).exception("The pages could not be drawn")
            cause = f"the program failed ({type(error).__name__}: {error})"
            return None, SpecFault(InputError(cause, "see the terminal for the details"), [])


def _lines_at(error: InputError) -> list[tuple[int, str]]:
    if error.file and error.line:
        with suppress(InputError):  # A workbook has no lines to show.
            path = Path(error.file)
            lines = decode(read_bytes(path, 5 * MEGABYTE), path).splitlines()
            lines += [""] * (error.line == len(lines) + 1)  # where YAML misses a closing bracket
            first = max(error.line - _LINES_AROUND, 1)
            near = lines[first - 1 : error.line + _LINES_AROUND]
            return [(number, line[:_LONGEST_LINE]) for number, line in enumerate(near, first)]
    return []
