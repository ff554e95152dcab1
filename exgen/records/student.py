"""Who a sheet or an answer belongs to."""

from collections.abc import Iterable
from itertools import count, takewhile
from typing import NamedTuple


class Student(NamedTuple):
    id: str
    name: str = ""
    aliases: tuple[str, ...] = ()
    """Other identifiers by which a responses file may know them, such as an email address."""
    section: str = ""
    """Their class or tutorial group, as the roster names it."""


NOBODY = Student("")
SAMPLE = Student("sample")
"""Stands for the class in a build whose students will come from an LMS."""


def placeholders(students: Iterable[Student]) -> set[Student]:
    """Those who are nobody in particular: student number 3 does not own the third variant."""
    listed = set(students)
    numbered = takewhile(listed.__contains__, (Student(str(number)) for number in count(1)))
    return {*numbered} | (listed & {SAMPLE})
