"""Moodle's Responses report. Its headings are translated, so columns are known by position:

last name, first name, identifiers..., state, started, completed, time taken, [grade], [feedback],
then for each question: [its text], [the response], [the right answer].
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from exgen.classroom.submissions import Responses, Skipped
from exgen.errors import InputError
from exgen.exact import Fraction, Rational
from exgen.issuing.roster import Student, is_email
from exgen.lms.issued import USUAL_ATTEMPTS, Issued, faulty, others_note
from exgen.lms.layout import code_in
from exgen.lms.spellings import meanings
from exgen.marking import mark
from exgen.reading.tables import Row, Table
from exgen.variants import Variant

_NOTHING = "-"
_NAMES, _TIMES = 2, 4
_DECIMAL = r"(\d{1,9})(?:[.,٫](\d{1,9}))?"
_OUT_OF = re.compile(rf"/ ?{_DECIMAL}$")
_NUMBER = re.compile(r"\d{1,9}")
# `part 1:`, in the language of whoever answered.
_FIRST_LABEL = re.compile(r"(\D{0,40})1([^:：]{0,40}[:：])")
_AGAIN = "choose Show report, and download it again"


class _Columns(NamedTuple):
    state: int
    grade: int | None
    questions: list[list[int]]
    """The columns of each."""


def _columns(header: Sequence[str]) -> _Columns | None:
    # Every question's heading has its number. Any columns after them were added by hand.
    first = end = max((i + 1 for i, name in enumerate(header) if _NUMBER.search(name)), default=0)
    while first and _NUMBER.search(header[first - 1]) and not _OUT_OF.search(header[first - 1]):
        first -= 1
    grade = next((i for i in (first - 1, first - 2) if i > 0 and _OUT_OF.search(header[i])), None)
    questions = defaultdict(list)
    for index in range(first, end):
        questions[_NUMBER.findall(header[index])[0]].append(index)
    state = (first if grade is None else grade) - _TIMES
    if state < _NAMES or not questions:
        return None
    return _Columns(state, grade, list(questions.values()))


def is_header(cells: Sequence[str]) -> bool:
    return _columns(cells) is not None


def read(table: Table, issued: Issued) -> Responses:
    columns = _columns(table.header)
    assert columns
    ours = _our_questions(table, columns, issued)
    others = len(columns.questions) - len(ours)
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
            skipped.append(Skipped(student.id, place, "No attempt.", needs_review=False))
        elif cells[completed] == _NOTHING:
            reason = f"This attempt was not submitted ({cells[columns.state]}), so has no mark."
            skipped.append(Skipped(student.id, place, reason, student.id not in have_finished))
        elif len(cells) > len(table.header):
            submissions.append(faulty(student, place, "This row has more cells than the header."))
        else:
            codes = [code_in(cells[own[0]]) or "" for own in ours]
            answered = [
                (code, _boxes(cells[own[1]], len(issued[code].boxes)) if code in issued else None)
                for code, own in zip(codes, ours, strict=True)
            ]
            share = None if others else _share(table, row, columns.grade)
            submissions.append(issued.submission(student, place, answered, share))
    if len(ours[0]) < 3 and not table.header[ours[0][1]].startswith("Response"):
        _refuse_right_answers(table, columns, ours, issued)
    notes = others_note(others)
    if not identifiers:
        notes.append("The report identifies students by name alone: check for namesakes.")
    return Responses(submissions, skipped, notes, USUAL_ATTEMPTS if identifiers else None)


def _our_questions(table: Table, columns: _Columns, issued: Issued) -> list[list[int]]:
    if all(row.cells[columns.state + 1] == _NOTHING for row in table.rows):
        raise InputError("holds no attempts", "download it once students have answered", table.path)
    codes = [
        {code for row in table.rows if (code := code_in(row.cells[own[0]]))}
        for own in columns.questions
    ]
    if not any(codes):
        remedy = f"in Moodle's Results > Responses, tick “question text”, {_AGAIN}"
        raise InputError("does not say which variant each student had", remedy, table.path)
    issued.require_any(set().union(*codes), table.path)
    if any(len(own) < 2 for own in columns.questions):
        raise InputError("holds no responses", f"tick “response”, {_AGAIN}", table.path)
    return [
        own
        for own, seen in zip(columns.questions, codes, strict=True)
        if any(code in issued for code in seen)
    ]


def _refuse_right_answers(
    table: Table, columns: _Columns, ours: Sequence[Sequence[int]], issued: Issued
) -> None:
    """With “right answer” ticked in place of “response”, everyone would get full marks."""
    doubted = False
    for row in table.rows:
        for own in ours:
            if (code := code_in(row.cells[own[0]]) or "") in issued:
                variant = issued[code]
                texts = _boxes(row.cells[own[1]], len(variant.boxes))
                if texts is None or not _is_perfect(variant, texts):
                    return
                doubted |= _share(table, row, columns.grade) != 1
    if doubted:
        cause = "seems to hold the right answers in place of the students' responses"
        remedy = f"tick “question text”, “response” and “right answer”, {_AGAIN}"
        raise InputError(cause, remedy, table.path)


def _is_perfect(variant: Variant, texts: Sequence[str]) -> bool:
    marks = mark(variant, meanings(variant, texts))
    return marks.score == marks.max_score


def _identifiers(table: Table, columns: _Columns) -> list[int]:
    """The columns that tell students apart, unlike a department, with email addresses first."""
    addresses: list[int] = []
    unique: list[int] = []
    for index in range(_NAMES, columns.state):
        owners = {(row.cells[index], row.cells[:_NAMES]) for row in table.rows if row.cells[index]}
        values = {value for value, _ in owners}
        if values and len(values) == len(owners):
            (addresses if any(map(is_email, values)) else unique).append(index)
    return [*addresses, *unique]


def _student(row: Row, identifiers: Sequence[int]) -> Student:
    name = f"{row.cells[1]} {row.cells[0]}".strip()
    first, *others = [row.cells[index] for index in identifiers if row.cells[index]] or [name]
    return Student(first, name, tuple(others))


def _boxes(response: str, count: int) -> list[str] | None:
    """The text in each gap. Nothing is escaped, so only the labels tell where one ends."""
    if response in (_NOTHING, ""):
        return [""] * count
    if not (label := _FIRST_LABEL.match(response)):
        return None
    pieces = re.split(
        rf"; {re.escape(label[1])}(\d{{1,9}}){re.escape(label[2])}", response[label.end() :]
    )
    if list(map(int, pieces[1::2])) != list(range(2, count + 1)):
        return None
    return [text.strip() for text in pieces[::2]]


def _share(table: Table, row: Row, column: int | None) -> Rational | None:
    if column is None:
        return None
    found = re.fullmatch(_DECIMAL, row.cells[column]), _OUT_OF.search(table.header[column])
    grade, most = (f and Fraction(f"{int(f[1])}.{f[2] or 0}") for f in found)
    return grade / most if grade is not None and most else None
