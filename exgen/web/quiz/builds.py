"""A build as the site holds it: its sheets, which follow the key, and its store."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from exgen.errors import InputError
from exgen.files import file_stamp, file_stem
from exgen.issuing.directory import name_words
from exgen.records.key import Key, Sheet, build_folder, find_key, load_key, store_path
from exgen.records.site_store import Store, opened, sheet_tag
from exgen.records.student import placeholders
from exgen.web.quiz.leaks import refuse_leaks
from exgen.web.quiz.private_codes import plain_code

_OWN_PATHS = (
    *("static", "sign-in", "sign-out", "save", "start", "preview", "receipt", "marks", "stamp"),
    *("lti", "desk"),
)


def servable_key(folder: Path) -> Key:
    key = load_key(folder)
    if key.exported:
        raise InputError(
            "this folder is an LMS export", "serve one that `exgen build` wrote", folder
        )
    if key.is_nameless:
        cause = "photocopies of these versions would share a private code"
        raise InputError(cause, "build with --roster or --variants", folder)
    return key


class Build:
    def __init__(self, folder: Path, name: str, key: Key, store: Store) -> None:
        self.folder, self.store = folder, store
        self.name = name
        """Its part of the address, on a site with several."""
        self._path = find_key(folder)
        self._lock = threading.Lock()
        self.follow(key)

    def follow(self, key: Key) -> None:
        """Take up the key that the file holds now, without reading it."""
        with self._lock:
            self._stamp = file_stamp(self._path)
            self._take_up(key)

    def _take_up(self, key: Key) -> None:
        sheets = key.sheets
        self.by_code = {plain_code(sheet.private_code): sheet for sheet in sheets}
        self._by_tag = {sheet_tag(sheet): sheet for sheet in sheets}
        nobodies = placeholders(sheet.student for sheet in sheets)
        self._by_id = {s.student.id.casefold(): s for s in sheets if s.student not in nobodies}
        self.quiz, self.sheets = key.quiz, sheets
        self.store.times.planned = key.quiz.schedule

    def refresh(self) -> None:
        """Take up a rebuild, such as one that added a late student."""
        self.store.refresh()
        with self._lock:
            try:
                if (stamp := file_stamp(self._path)) != self._stamp:
                    self._stamp = stamp
                    self._take_up(servable_key(self._path))
            except (InputError, OSError) as error:
                logging.getLogger(__name__).warning("Keeping the earlier key. %s", error)

    def tagged(self, tag: str) -> Sheet | None:
        return self._by_tag.get(tag)

    def counterpart(self, other: "Build", sheet: Sheet) -> Sheet | None:
        """The sheet here of whoever has that one. Two rosters may give one id to two people."""
        if other is self:
            return sheet
        own = self._by_id.get(name := sheet.student.id.casefold())
        if not own or name not in other._by_id:
            return None
        here, there = name_words(own.student.name), name_words(sheet.student.name)
        return own if here <= there or there <= here else None


@contextmanager
def open_builds(folders: Sequence[Path], clock: Callable[[], float]) -> Iterator[list[Build]]:
    builds: list[Build] = []
    seen: dict[str, Path] = {}
    practice: dict[Path, Key] = {}
    unreleased: dict[Path, Key] = {}
    with ExitStack() as stores:
        for folder in folders:
            key = servable_key(folder)
            if key.identity in seen:
                raise InputError(f"is the same build as {seen[key.identity]}", "keep one", folder)
            seen[key.identity] = folder
            # An address that depended on the order of the folders could change under a class.
            own = build_folder(folder).resolve().name
            name = file_stem(own, {*_OWN_PATHS})
            if any(build.name == name for build in builds):
                cause = f"two folders are named `{name}`, which is to be their address"
                raise InputError(cause, "rename one", folder)
            store = stores.enter_context(opened(store_path(folder), key.quiz.schedule, clock))
            builds.append(Build(folder, name, key, store))
            if key.quiz.spec.mode == "practice":
                practice[folder] = key
            elif not store.is_released:
                unreleased[folder] = key
        refuse_leaks(practice, unreleased)
        yield builds
