"""Reading a class's answers from one table, wide or long."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from pathlib import Path
from sys import intern
from typing import NamedTuple

from exgen.classroom.collecting.headings import may_name_a_part
from exgen.classroom.collecting.submissions import Responses, Skipped, Submission
from exgen.classroom.reasons import because
from exgen.errors import InputError
from exgen.issuing.directory import Directory, names_agree
from exgen.issuing.roster import ANY_ID_HEADINGS, columns, heading_key, name_columns
from exgen.reading.tables import FileRow, FileTable, read_table
from exgen.records.key import Key
from exgen.records.student import Student
from exgen.variants import Variant

PART_HEADINGS = ("part", "box", "item", "question")
ANSWER_HEADINGS = ("answer", "response", "value")
_VERSION = re.compile(r"(?i)\bversion\b").search
_ASKS_FOR_ID = re.compile(r"(?i)\b(?:id|(?:student|roll|candidate) (?:number|no)|e-?mail)\b").search
_EXPECTED = "a column named `id`, then a column for each part or the columns `part` and `answer`"
_SHIFTED = "This row has more cells than the header. Put quotes round any answer with a comma."
_MOST_REPEATS = 100
_COUNT = re.compile(r"[1-9]\d{0,3}").fullmatch
_TIME = re.compile(r"\d:\d\d|\d{4}-\d\d-\d\d|\d[./]\d\d?[./]\d{2,4} \d").search
_UNREAD = "above the header", "inside a cell, between stray quotation marks"
# Columns of marks.csv and of review.csv, whose other columns would pass for answers.
_OUR_RESULTS = ({"status", "score", "max_score", "percent"}, {"issue", "correction", "ref"})


def part_names(key: Key) -> set[str]:
    examples = {
        (record["problem"], str(record.get("settings"))): record
        for sheet in key.sheets
        for record in sheet.questions
    }
    return {
        part.name
        for (index, _), record in examples.items()
        for part in Variant.from_record(key.quiz.problems[index], record).setup.parts
    }


def _id_columns(header: Sequence[str]) -> list[int]:
    found = columns(header, ANY_ID_HEADINGS)
    found += [
        i
        for i, heading in enumerate(header)
        if i not in found and _ASKS_FOR_ID(heading) and not may_name_a_part(heading, ())
    ]
    return found or columns(header, ("student",))


def _counts_rows(table: FileTable) -> bool:
    """Microsoft Forms, in any language, starts with a count named ID, two times and an address."""
    if columns(table.header, ("starttime", "completiontime")):
        return heading_key(table.header[0]) == "id"
    is_headed_so = table.header[0] in ("ID", "Id") and len(table.header) > 4
    return is_headed_so and all(
        _COUNT(cells[0]) and _TIME(cells[1]) and _TIME(cells[2]) for _, cells in table.rows[:10]
    )


def _unread_rows(table: FileTable, key: Key, read: Sequence[Submission]) -> Iterable[Skipped]:
    """Text outside the table's rows that starts like the row of a student who has none."""
    places = [(sheet, row.line, row.cells) for sheet, row in table.aside if any(row.cells[1:])]
    for (line, cells), after in zip_longest(table.rows, table.rows[1:]):
        # Two stray quotation marks make one cell of all that lies between them.
        if after is None or after.line > line + 1:
            later = (text for cell in cells for text in cell.splitlines()[1:] if cell)
            places += (("", line, tuple(re.split(r"[,;\t]", text)[:-1][:1])) for text in later)
    if not places or key.is_nameless:
        return
    directory = Directory(sheet.student for sheet in key.sheets)
    written = (name for own in read for name in (own.student.id, *own.student.aliases))
    present = {student for name in written for student in directory.find(name)}
    ids = _id_columns(table.header)
    for sheet, line, cells in places:
        for cell in (cells[i] for i in sorted({0, *ids}) if i < len(cells) and cells[i]):
            if len(found := directory.find(cell)) == 1 and found[0] not in present:
                present.update(found)
                where = f"on the sheet `{sheet}`" if sheet else _UNREAD[line > table.header_line]
                reason = because("row.unread", where=where)
                yield Skipped(found[0].id, f"{table.path.name}:{line}", reason)


class _Layout(NamedTuple):
    table: FileTable
    ids: list[int]
    names: list[int]
    version: list[int]
    file: str

    def submission(self, row: FileRow, answers: dict[str, str], lines: Iterable[int]) -> Submission:
        cells = row.cells
        ids = [cells[i] for i in self.ids if cells[i]] or [""]
        name = " ".join([cells[i] for i in self.names]).strip()
        return Submission(
            Student(ids[0], name, tuple(ids[1:])),
            answers,
            f"{self.file}:{', '.join(map(str, lines))}",
            version=cells[self.version[0]] if self.version else "",
            fault=_SHIFTED * (len(cells) > len(self.table.header)),
        )


def read_responses(path: Path, key: Key, expected: str = _EXPECTED) -> Responses:
    parts = part_names(key)

    def is_header(cells: Sequence[str]) -> bool:
        return bool(_id_columns(cells)) and (
            is_long(cells) or any(may_name_a_part(cell, parts) for cell in cells if cell)
        )

    table = read_table(path, is_header, expected)
    header = table.header
    if any(own.issubset(header) for own in _OUR_RESULTS):
        remedy = "name the file of students' answers; review.csv is read without being named"
        raise InputError("is a result of `exgen grade`, and holds no responses", remedy, path)
    version = [i for i, h in enumerate(header) if _VERSION(h)][:1] if key.quiz.spec.versions else []
    ids = [i for i in _id_columns(header) if i or not _counts_rows(table)]
    layout = _Layout(table, ids, name_columns(header), version, path.name)
    if is_long(header):
        read = list(_long(layout))
        return Responses(read, list(_unread_rows(table, key, read)))
    others = [i for i in range(len(header)) if i not in (*layout.ids, *layout.names, *version)]
    # Something in a column with no heading may be an answer too.
    boxes = {
        i: header[i] or f"column {i + 1}"
        for i in others
        if may_name_a_part(header[i], parts) or (not header[i] and i > min(ids, default=0))
    }
    if not boxes:
        raise InputError("has no answers", f"expected {expected}", path, table.header_line)
    unused = ", ".join(f"`{header[i]}`" for i in others if i not in boxes and header[i])
    notes = [f"These columns name no part and were not marked: {unused}."] * bool(unused)
    read = list(_wide(layout, boxes))
    return Responses(read, list(_unread_rows(table, key, read)), notes)


def is_long(header: Sequence[str]) -> bool:
    return bool(columns(header, PART_HEADINGS) and columns(header, ANSWER_HEADINGS))


def _wide(layout: _Layout, boxes: dict[int, str]) -> Iterable[Submission]:
    copies: Counter[str] = Counter()
    headings = []
    for index, heading in boxes.items():
        headings.append((index, heading + " " * copies[heading]))
        copies[heading] += 1
    header = layout.table.header
    for row in layout.table.rows:
        if (cells := row.cells) != header:
            answers = {heading: intern(cells[i]) for i, heading in headings if cells[i]}
            yield layout.submission(row, answers, [row.line])


def _long(layout: _Layout) -> Iterable[Submission]:
    header = layout.table.header
    part, *more = columns(header, PART_HEADINGS)
    question = [i for i in more if heading_key(header[i]) == "question"]
    answer = columns(header, ANSWER_HEADINGS)[0]
    owner = [*layout.ids, *columns(header, ("attempt",))]
    students: dict[tuple[str, ...], dict[str, list[FileRow]]] = defaultdict(dict)
    names: dict[tuple[str, ...], str] = {}
    for row in layout.table.rows:
        if (cells := row.cells) == header:
            continue
        name = cells[part]
        if question and not may_name_a_part(name, ()):
            name = f"Q{cells[question[0]].lstrip('Qq')}.{name}"
        who = tuple([cells[i].casefold() for i in owner])
        # Rows under one id but another name may be another student's.
        given_name = " ".join([cells[i] for i in layout.names]).strip()
        if given_name and names.setdefault(who, given_name) != given_name:
            who += (given_name,) * (not names_agree(names[who], given_name))
        own = students[who]
        own.setdefault(intern(name), []).append(row)
    for own in students.values():
        rows = [row for repeats in own.values() for row in repeats]
        # One row speaks for the student: a faulty one, or else one that gives the version.
        sample = max(rows, key=lambda r: (len(r.cells), [bool(r.cells[i]) for i in layout.version]))
        filled = {
            name: given
            for name, repeats in own.items()
            if (given := [row for row in repeats if row.cells[answer]])
        }
        attempts = max(map(len, filled.values()), default=1)
        if attempts > _MOST_REPEATS:
            cause = f"one student answers a part more than {_MOST_REPEATS} times"
            raise InputError(cause, "check the `id` column", layout.table.path, sample.line)
        # A part that is answered again starts another attempt, which keeps the other answers.
        for attempt in range(attempts):
            chosen = {name: given[min(attempt, len(given) - 1)] for name, given in filled.items()}
            repeated = [row.line for name, row in chosen.items() if filled[name][1:]]
            answers = {name: intern(row.cells[answer]) for name, row in chosen.items()}
            yield layout.submission(sample, answers, repeated[:1] or [sample.line])
