"""Moodle's Responses report. Its headings are translated, so columns are known by position:

last name, first name, identifiers..., state, started, completed, time taken, [grade], [feedback],
then for each question: [its text], [the response], [the right answer].

A teacher may number the questions in any way (1a, 1.1, B), so ours are known by their codes.
"""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from exgen.classroom.collecting.submissions import Responses, Skipped
from exgen.classroom.findings import written_parts
from exgen.classroom.reasons import because
from exgen.errors import InputError
from exgen.exact import Fraction, Rational
from exgen.issuing.roster import is_email
from exgen.lms.downloads.issued import USUAL_ATTEMPTS, Issued, faulty, others_note
from exgen.lms.downloads.lms_marks import in_moodle
from exgen.lms.export.layout import codes_in
from exgen.lms.export.spellings import meanings
from exgen.marking import mark
from exgen.reading.tables import FileRow, FileTable
from exgen.records.student import Student
from exgen.variants import Variant

_NOTHING = "-"
_NAMES, _TIMES = 2, 4
_DECIMAL = r"(\d{1,9})(?:[.,٫](\d{1,9}))?"
_OUT_OF = re.compile(rf"/ ?{_DECIMAL}$")
_NUMBER = re.compile(r"\d+")
_WORDS = re.compile(r"[^\W\d]+").findall
# `part 1:`, in the language of whoever answered.
_FIRST_LABEL = re.compile(r"(\D{0,40})1([^:：]{0,40}[:：])")
_AGAIN = "choose Show report, and download it again"


class _Columns(NamedTuple):
    state: int
    grade: int | None


def _columns(header: Sequence[str]) -> _Columns | None:
    starts = range(_NAMES + _TIMES, len(header) - 1)
    if grade := next((i for i in starts if _OUT_OF.search(header[i])), None):
        return _Columns(grade - _TIMES, grade)
    # With no grade, the times end where the numbered headings start.
    first = max((i + 1 for i, name in enumerate(header) if _NUMBER.search(name)), default=0)
    while first and _NUMBER.search(header[first - 1]):
        first -= 1
    return _Columns(first - _TIMES, None) if first >= starts.start else None


def is_header(cells: Sequence[str]) -> bool:
    return _columns(cells) is not None


def grade_column(header: Sequence[str]) -> int | None:
    columns = _columns(header)
    return columns.grade if columns else None


def attempt_of(row: FileRow, grade: int) -> str:
    """Who made it, and when."""
    return "\t".join(row.cells[:grade])


def read(table: FileTable, issued: Issued) -> Responses:
    columns = _columns(table.header)
    assert columns
    ours = _our_questions(table, columns, issued)
    every = sorted((_questions_like(table.header, ours[0]) - {i + 1 for i in ours}).union(ours))
    others = len(every) - len(ours)
    out_of = None if others else _maximum(table, columns.grade)
    identifiers = _identifiers(table, columns)
    students = [_student(row, identifiers) for row in table.rows]
    started, completed = columns.state + 1, columns.state + 2
    have_finished = {
        student.id
        for student, row in zip(students, table.rows, strict=True)
        if row.cells[completed] != _NOTHING
    }
    submissions, skipped = [], []
    for student, row in zip(students, table.rows, strict=True):
        cells, place = row.cells, f"{table.path.name}:{row.line}"
        if cells[started] == _NOTHING:
            skipped.append(Skipped(student.id, place, because("lms.no_attempt"), False))
        elif cells[completed] == _NOTHING:
            reason = because("lms.unsubmitted", state=cells[columns.state])
            skipped.append(Skipped(student.id, place, reason, student.id not in have_finished))
        elif len(cells) > len(table.header):
            submissions.append(faulty(student, place, "This row has more cells than the header."))
        else:
            answered = _answered(row, ours, issued)
            share = None if others else share_in(table, row, columns.grade)
            submission = issued.submission(student, place, answered, share)
            if columns.grade:
                essays = issued.essays(answered)
                codes = (codes_in(cells[own]) if own in ours else [] for own in every)
                submission = submission._replace(
                    lms_attempt=attempt_of(row, columns.grade),
                    lms_order=[essays.get(own[0]) if own else None for own in codes],
                )
            submissions.append(submission._replace(lms_out_of=out_of, lms_rules=in_moodle))
    if not table.header[ours[0] + 1].startswith("Response"):
        _refuse_right_answers(table, columns, ours, issued)
    notes = others_note(others)
    if not identifiers:
        notes.append("The report identifies students by name alone: check for namesakes.")
    return Responses(submissions, skipped, notes, USUAL_ATTEMPTS if identifiers else None)


def _our_questions(table: FileTable, columns: _Columns, issued: Issued) -> list[int]:
    """The columns of their texts. Each is followed by the responses."""
    if all(row.cells[columns.state + 1] == _NOTHING for row in table.rows):
        raise InputError("holds no attempts", "download it once students have answered", table.path)
    codes = {
        index: {code for row in table.rows for code in codes_in(row.cells[index])}
        for index in range(columns.state + _TIMES, len(table.header))
    }
    if not any(codes.values()):
        remedy = f"in Moodle's Results > Responses, tick “question text”, {_AGAIN}"
        raise InputError("does not say which variant each student had", remedy, table.path)
    issued.require_any(set().union(*codes.values()), table.path)
    ours = [index for index, seen in codes.items() if any(code in issued for code in seen)]
    if any(own + 1 in ours or own + 1 not in codes for own in ours):
        raise InputError("holds no responses", f"tick “response”, {_AGAIN}", table.path)
    return ours


def _questions_like(header: Sequence[str], own: int) -> set[int]:
    """The columns that are headed as this question's text is, and not as its response."""
    words = set(_WORDS(header[own])).difference(_WORDS(header[own + 1]))
    bare = _NUMBER.sub("", header[own])
    return {
        index
        for index, name in enumerate(header)
        if words.intersection(_WORDS(name)) or _NUMBER.sub("", name) == bare
    }


def _refuse_right_answers(
    table: FileTable, columns: _Columns, ours: Sequence[int], issued: Issued
) -> None:
    """With “right answer” ticked in place of “response”, everyone would get full marks."""
    third = ours[0] + 2
    if third < len(table.header) and third not in _questions_like(table.header, ours[0]):
        cells = (row.cells[third] for row in table.rows)
        if any(map(_FIRST_LABEL.match, cells)):
            return  # both were ticked
    doubted = False
    for row in table.rows:
        for code, texts in _answered(row, ours, issued):
            if code in issued:
                if texts is None or not _is_perfect(issued[code], texts):
                    return
                doubted |= share_in(table, row, columns.grade) != 1
    if doubted:
        cause = "seems to hold the right answers in place of the students' responses"
        remedy = f"tick “question text”, “response” and “right answer”, {_AGAIN}"
        raise InputError(cause, remedy, table.path)


def _is_perfect(variant: Variant, texts: Sequence[str]) -> bool:
    marks = mark(variant, meanings(variant, texts))
    return marks.score == marks.max_score or bool(written_parts(variant))


def _identifiers(table: FileTable, columns: _Columns) -> list[int]:
    """The columns that tell students apart, unlike a department, with email addresses first."""
    addresses: list[int] = []
    unique: list[int] = []
    for index in range(columns.state):
        owners = {(row.cells[index], row.cells[:_NAMES]) for row in table.rows if row.cells[index]}
        values = {value for value, _ in owners}
        if values and len(values) == len(owners):
            if any(map(is_email, values)):
                addresses.append(index)
            elif index >= _NAMES:
                unique.append(index)
    return [*addresses, *unique]


def _student(row: FileRow, identifiers: Sequence[int]) -> Student:
    name = f"{row.cells[1]} {row.cells[0]}".strip()
    first, *others = [row.cells[index] for index in identifiers if row.cells[index]] or [name]
    return Student(first, name, tuple(others))


def _answered(
    row: FileRow, ours: Sequence[int], issued: Issued
) -> list[tuple[str, Sequence[str] | None]]:
    return [
        answer
        for own in ours
        for answer in issued.split(codes_in(row.cells[own]), partial(_boxes, row.cells[own + 1]))
    ]


def _boxes(response: str, variants: Sequence[Variant]) -> list[str] | None:
    """The text in each gap. Nothing is escaped, so only the labels tell where one ends."""
    count = sum(len(variant.boxes) for variant in variants)
    if response in (_NOTHING, ""):
        return [""] * count
    if written_parts(variants[0]):
        return [response]
    if not (label := _FIRST_LABEL.match(response)):
        return None
    pieces = re.split(
        rf"; {re.escape(label[1])}(\d{{1,9}}){re.escape(label[2])}", response[label.end() :]
    )
    if list(map(int, pieces[1::2])) != list(range(2, count + 1)):
        return None
    return [text.strip() for text in pieces[::2]]


def _decimal(found: re.Match[str] | None) -> Rational | None:
    return Fraction(f"{int(found[1])}.{found[2] or 0}") if found else None


def _maximum(table: FileTable, column: int | None) -> Rational | None:
    return None if column is None else _decimal(_OUT_OF.search(table.header[column]))


def share_in(table: FileTable, row: FileRow, column: int | None) -> Rational | None:
    if column is None:
        return None
    grade, most = _decimal(re.fullmatch(_DECIMAL, row.cells[column])), _maximum(table, column)
    return Fraction(grade) / most if grade is not None and most else None
