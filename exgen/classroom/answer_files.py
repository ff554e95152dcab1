"""Reading a folder with one answer file for each student."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from exgen.classroom.responses import ANSWER_HEADINGS, PART_HEADINGS, is_long
from exgen.classroom.submissions import Responses, Submission
from exgen.errors import InputError
from exgen.files import MEGABYTE, decode, read_bytes
from exgen.issuing import Key, Student
from exgen.issuing.roster import ID_HEADINGS, MAX_STUDENTS, columns, heading_key
from exgen.reading.tables import read_table

_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
_TEXTS = (".txt", ".text", ".md", "")
_ENTRY = re.compile(r"([^:=：]{1,200})[:=：](.*)").fullmatch
_SYSTEM_FILES = re.compile(r"(?i)[.~].*|__MACOSX|thumbs\.db|desktop\.ini").fullmatch


def read_answer_files(folder: Path, key: Key) -> Responses:
    paths = sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(map(_SYSTEM_FILES, path.relative_to(folder).parts))
    )
    if not any(path.suffix.lower() in (*_TABLES, *_TEXTS) for path in paths):
        raise InputError("holds no answer files", "expected a .txt or .csv file each", folder)
    if len(paths) > MAX_STUDENTS:
        raise InputError(f"holds more than {MAX_STUDENTS:,} files", "split it", folder)
    owners = {} if key.is_nameless else {s.stem.casefold(): s.student.id for s in key.sheets}
    return Responses(
        [
            _submission(path, path.relative_to(folder), owners.get(path.stem.casefold(), ""))
            for path in paths
        ]
    )


def _submission(path: Path, place: Path, owner: str) -> Submission:
    """`owner` is the student after whom the file is named, if any."""
    try:
        entries, fault = list(_entries(path)), ""
    except InputError as error:
        entries, fault = [], f"This file {error.cause}: {error.remedy}."
    about: dict[str, str] = {}
    answers: dict[str, str] = {}
    for name, text in entries:
        field = "id" if heading_key(name) in ID_HEADINGS else heading_key(name)
        if field in ("id", "name", "version") and not about.get(field):
            about[field] = text
        elif text:
            while name in answers:
                name += " "
            answers[name] = text
    student = Student(about.get("id") or owner or path.stem, about.get("name", ""), (owner,))
    version = about.get("version", "")
    return Submission(student, answers, place.as_posix(), version=version, fault=fault)


def _entries(path: Path) -> Iterable[Sequence[str]]:
    if path.suffix.lower() in _TABLES:
        table = read_table(path, is_long, "the columns `part` and `answer`")
        part = columns(table.header, PART_HEADINGS)[0]
        answer = columns(table.header, ANSWER_HEADINGS)[0]
        for line, cells in table.rows:
            if len(cells) > len(table.header):
                remedy = "put quotes round an answer with a comma"
                raise InputError(f"has too many cells on line {line}", remedy)
            yield cells[part], cells[answer]
        for column in columns(table.header, ID_HEADINGS)[:1]:
            ids = {row.cells[column] for row in table.rows} - {""}
            if len(ids) > 1:
                raise InputError("has several students' ids", "grade it on its own")
            yield from (("id", written) for written in ids)
    elif path.suffix.lower() in _TEXTS:
        content = read_bytes(path, MEGABYTE)
        for number, written in enumerate(decode(content, path).splitlines() if content else (), 1):
            if (text := written.strip()) and not text.startswith("#"):
                entry = _ENTRY(text)
                yield (entry[1].strip(), entry[2].strip()) if entry else (f"line {number}", text)
    else:
        raise InputError("is neither text nor a table", "type its answers into a .txt file")
