"""Private codes as students type them, with a limit on wrong ones."""

import threading
import unicodedata
from collections import Counter, deque
from collections.abc import Callable
from time import monotonic
from typing import TypeVar

WINDOW_SECONDS = 60
MOST_WRONG_PER_CODE = 10
MOST_WRONG_PER_ADDRESS = 30
_FIRST_GROUP = 4
_Found = TypeVar("_Found")


class TooManyTries(Exception):
    pass


def plain_code(code: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", code[:100]).upper()))


class PrivateCodes:
    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._lock, self._clock = threading.Lock(), clock
        self._wrong: Counter[tuple[str, str]] = Counter()
        self._lapses: deque[tuple[float, tuple[str, str]]] = deque()

    def admit(
        self, typed: str, address: str, find: Callable[[str], _Found | None]
    ) -> _Found | None:
        """Guesses count against the code's first group, as they would against a user name. That
        bounds the guesses at each student's code, yet a busy address never stops a right one."""
        code = plain_code(typed)
        start, origin = ("start", code[:_FIRST_GROUP]), ("address", address)
        with self._lock:
            while self._lapses and self._lapses[0][0] <= self._clock():
                self._wrong[old := self._lapses.popleft()[1]] -= 1
                if not self._wrong[old]:
                    del self._wrong[old]
            if self._wrong[start] < MOST_WRONG_PER_CODE and (found := find(code)):
                return found
            for name, most in (start, MOST_WRONG_PER_CODE), (origin, MOST_WRONG_PER_ADDRESS):
                if self._wrong[name] >= most:
                    raise TooManyTries
                self._wrong[name] += 1
                self._lapses.append((self._clock() + WINDOW_SECONDS, name))
            return None
