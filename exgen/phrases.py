"""Small pieces of the English that commands and their errors are written in."""

import shutil
from collections.abc import Sequence


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def first_few(names: Sequence[object], most: int = 10) -> str:
    more = f" and {len(names) - most:,} more" * (len(names) > most)
    return ", ".join(map(str, names[:most])) + more


def text_width() -> int:
    return min(100, shutil.get_terminal_size((100, 24)).columns)


def for_terminal(line: str) -> str:
    """Users' text must not drive the terminal."""
    return "".join(c if c.isprintable() else " " for c in line)
