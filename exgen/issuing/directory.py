"""Finding a student from an id that a person or a spreadsheet has retyped."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property

from exgen.issuing.roster import Student

_WHOLE = re.compile(r"0*([0-9]+)(?:[.,]0{1,2})?").fullmatch
_SCIENTIFIC = re.compile(r"[0-9](?:[.,][0-9]{1,20})?[eE]\+[0-9]{1,2}").fullmatch


def loose_id(written: str) -> str:
    """An id without what retyping loses: case, spaces and leading zeros."""
    text = "".join(written.split()).casefold().removeprefix("'")
    return whole[1] if (whole := _WHOLE(text)) else text


class Directory:
    def __init__(self, students: Iterable[Student]) -> None:
        self._exact = {student.id: student for student in students}

    @cached_property
    def _loose(self) -> dict[str, list[Student]]:
        found = defaultdict(list)
        for student in self._exact.values():
            for name in {loose_id(name) for name in (student.id, *student.aliases)}:
                found[name].append(student)
        return dict(found)

    @cached_property
    def _numbers(self) -> list[int]:
        return sorted(int(name) for name in self._loose if _WHOLE(name))

    def find(self, written: str) -> list[Student]:
        """Everyone whom it could mean."""
        if written in self._exact:
            return [self._exact[written]]
        if not _SCIENTIFIC(written):
            return self._loose.get(loose_id(written), [])
        # A spreadsheet rounds as well: 1.23457E+11 stands for a million ids.
        number = Decimal(written.replace(",", "."))
        margin = Decimal("0.5").scaleb(int(number.as_tuple().exponent))
        low = bisect_left(self._numbers, number - margin)
        high = bisect_right(self._numbers, number + margin)
        return list(dict.fromkeys(s for n in self._numbers[low:high] for s in self._loose[str(n)]))
