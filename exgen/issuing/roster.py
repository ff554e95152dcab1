"""Who gets a sheet."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from exgen.errors import InputError
from exgen.reading.tables import read_table

MAX_STUDENTS = 100_000
_LONGEST_ID = 200

ID_HEADINGS = ("id", "studentid", "idnumber", "studentnumber", "studentno", "rollno", "rollnumber")
_FULL_NAMES = ("name", "fullname", "studentname", "student")
_FIRST_NAMES = ("firstname", "givenname", "forename")
_LAST_NAMES = ("lastname", "surname", "familyname")
_ALIASES = ("email", "emailaddress", "username", "login")


class Student(NamedTuple):
    id: str
    name: str = ""
    aliases: tuple[str, ...] = ()
    """Other identifiers by which a responses file may know them, such as an email address."""


def heading_key(heading: str) -> str:
    """A column heading without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", heading.casefold())


def numbered(count: int) -> list[Student]:
    if not 1 <= count <= MAX_STUDENTS:
        raise InputError(f"cannot make {count:,} variants", f"ask for 1 to {MAX_STUDENTS:,}")
    return [Student(str(number)) for number in range(1, count + 1)]


def read_roster(path: Path) -> list[Student]:
    def is_header(cells: Sequence[str]) -> bool:
        return any(heading_key(cell) in ID_HEADINGS for cell in cells)

    table = read_table(path, is_header, "a column named `id`")
    keys = list(map(heading_key, table.header))

    def column(names: Sequence[str]) -> list[int]:
        return [keys.index(name) for name in names if name in keys]

    ids = column(ID_HEADINGS)
    names = column(_FULL_NAMES)[:1] or column(_FIRST_NAMES)[:1] + column(_LAST_NAMES)[:1]
    aliases = ids[1:] + column(_ALIASES)
    if not 0 < len(table.rows) <= MAX_STUDENTS:
        cause = f"the roster lists {len(table.rows):,} students"
        raise InputError(cause, f"list 1 to {MAX_STUDENTS:,} below the header", path)
    students = []
    lines: dict[str, int] = {}
    for line, cells in table.rows:
        student_id = cells[ids[0]]
        if len(cells) > len(keys):
            remedy = "put quotes round any cell that holds the separator"
            raise InputError("this row has more cells than the header", remedy, path, line)
        if not 0 < len(student_id) <= _LONGEST_ID:
            cause = "this row's id is too long" if student_id else "this row has no id"
            raise InputError(cause, "correct it or remove the row", path, line)
        if (first := lines.setdefault(student_id.casefold(), line)) != line:
            cause = f"the id `{student_id}` is on line {first} too"
            raise InputError(cause, "give each student one row", path, line)
        name = " ".join(" ".join(cells[index] for index in names).split())
        students.append(Student(student_id, name, tuple(cells[i] for i in aliases if cells[i])))
    return students
