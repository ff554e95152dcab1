"""A build as the site holds it: its sheets, which follow the key, and its store."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import combinations
from pathlib import Path
from time import time

from exgen.errors import InputError
from exgen.files import FileStamp, file_stamp, file_stem
from exgen.issuing.directory import name_words
from exgen.records.key import Key, Sheet, build_folder, find_key, load_key, save_key, store_path
from exgen.records.locking import taking_turn
from exgen.records.site_store import Store, sheet_tag
from exgen.records.student import placeholders
from exgen.web.quiz.private_codes import plain_code

_OWN_PATHS = (
    *("static", "sign-in", "sign-out", "save", "start", "preview", "receipt", "marks", "stamp"),
    *("lti", "desk"),
)


def _servable_key(folder: Path) -> Key:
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
    def __init__(self, folder: Path, clock: Callable[[], float] = time) -> None:
        self.folder, self._path, self._lock = folder, find_key(folder), threading.Lock()
        # An address that depended on the order of the folders could change under a class.
        self.name = file_stem(build_folder(folder).resolve().name, {*_OWN_PATHS})
        """Its part of the address, on a site with several."""
        stamp, key = file_stamp(self._path), _servable_key(folder)
        self.store = Store(store_path(folder), key.quiz.schedule, clock)
        self._take_up(stamp, key)
        self._unreadable: FileStamp | None = None

    def close(self) -> None:
        self.store.disconnect()

    def _take_up(self, stamp: FileStamp, key: Key) -> None:
        sheets = key.sheets
        self.by_code = {plain_code(sheet.private_code): sheet for sheet in sheets}
        self._by_tag = {sheet_tag(sheet): sheet for sheet in sheets}
        nobodies = placeholders(sheet.student for sheet in sheets)
        self._by_id = {s.student.id.casefold(): s for s in sheets if s.student not in nobodies}
        self._stamp, self.key, self.quiz, self.sheets = stamp, key, key.quiz, sheets
        self.store.times.planned = key.quiz.schedule

    @property
    def is_practice(self) -> bool:
        return self.quiz.spec.mode == "practice"

    def current_key(self) -> Key:
        """Takes up a rebuild, such as one that added a late student."""
        with self._lock:
            if (stamp := file_stamp(self._path)) != self._stamp:
                self._take_up(stamp, _servable_key(self._path))
            return self.key

    def refresh(self) -> None:
        """A key that cannot be read leaves the earlier one in use."""
        self.store.refresh()
        if (stamp := file_stamp(self._path)) not in (self._stamp, self._unreadable):
            try:
                self.current_key()
            except (InputError, OSError) as error:
                self._unreadable = stamp
                logging.getLogger(__name__).warning("Keeping the earlier key. %s", error)

    def replace_key(self, old: Key, new: Key) -> bool:
        """Unless another command has changed the key, or has released marks that rest on it."""
        with taking_turn(built := build_folder(self.folder)):
            if self.current_key() is not old or self.store.is_released:
                return False
            with self._lock:
                save_key(new, built)
                self._take_up(file_stamp(self._path), new)
            return True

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
    with ExitStack() as stores:
        builds = [stores.enter_context(closing(Build(folder, clock))) for folder in folders]
        for first, second in combinations(builds, 2):
            if first.key.identity == second.key.identity:
                raise InputError(f"is the same build as {first.folder}", "keep one", second.folder)
            if first.name == second.name:
                cause = f"two folders are named `{first.name}`, which is to be their address"
                raise InputError(cause, "rename one", second.folder)
        yield builds
