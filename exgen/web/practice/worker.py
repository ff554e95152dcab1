"""Work on visitors' own numbers and check codes, in a process that can be stopped."""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from multiprocessing import TimeoutError, get_context
from multiprocessing.pool import Pool
from typing import TypeVar

from exgen.errors import InputError
from exgen.messages import Language
from exgen.messages import text as say
from exgen.practice.boxes import Preview
from exgen.variants import Variant
from exgen.web.worksheet import Attempt, QuestionForm, Worksheet

MOST_SECONDS = 5.0
_MOST_WAITING = 3
_TOO_SLOW = say(
    "This problem takes too long to work. Use fewer rows, or numbers with fewer digits."
)
_Result = TypeVar("_Result")
Maker = Callable[[], Variant]
"""Makes the variant from what a visitor brought. It is sent to the process, so it must pickle."""


class Busy(Exception):
    pass


class Worker:
    """Only a few of the site's threads may wait for it, so other pages never do."""

    def __init__(self, language: Language, seconds: float = MOST_SECONDS) -> None:
        self._language, self._seconds = language, seconds
        self._pool: Pool | None = None
        self._places = threading.Semaphore(_MOST_WAITING)
        self._turn = threading.Lock()

    def form(self, make: Maker, attempt: Attempt) -> QuestionForm:
        return self.call(_form, pickle.dumps(make), attempt)

    def preview(self, make: Maker, box: str, typed: str) -> Preview | None:
        with suppress(InputError):
            return self.call(_preview, pickle.dumps(make), box, typed)
        return None

    def close(self) -> None:
        if self._pool:
            self._pool.terminate()
        self._pool = None

    def call(self, function: Callable[..., _Result], *arguments: object) -> _Result:
        if not self._places.acquire(blocking=False):
            raise Busy
        try:
            with self._turn:
                if self._pool is None:
                    self._pool = get_context("spawn").Pool(1)
                    self._pool.apply_async(_prepare).wait(60)
                try:
                    return self._pool.apply_async(function, arguments).get(self._seconds)
                except TimeoutError:
                    self.close()
                    raise InputError(self._language.plain(_TOO_SLOW)) from None
        finally:
            self._places.release()


def _prepare() -> None:
    """Imports are not counted against a problem's time."""
    import sympy  # noqa: F401

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(5)


@lru_cache(maxsize=64)  # each preview needs it again
def _worksheet(maker: bytes) -> Worksheet:
    return Worksheet(pickle.loads(maker)())


def _form(maker: bytes, attempt: Attempt) -> QuestionForm:
    return _worksheet(maker).form(attempt)


def _preview(maker: bytes, box: str, typed: str) -> Preview | None:
    return _worksheet(maker).preview(box, typed)
