"""Reading a class's answers from one table, wide or long."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from sys import intern
from typing import NamedTuple

from exgen.classroom.headings import may_name_a_part
from exgen.classroom.submissions import Responses, Submission
from exgen.errors import InputError
from exgen.issuing import Key, Student
from exgen.issuing.roster import ALIAS_HEADINGS, ID_HEADINGS, columns, heading_key, name_columns
from exgen.reading.tables import Row, Table, read_table
from exgen.variants import Variant

PART_HEADINGS = ("part", "box", "item", "question")
ANSWER_HEADINGS = ("answer", "response", "value")
_VERSION = re.compile(r"(?i)\bversion\b").search
_ASKS_FOR_ID = re.compile(r"(?i)\b(?:id|(?:student|roll|candidate) (?:number|no)|e-?mail)\b").search
_EXPECTED = "a column named `id`, then a column for each part or the columns `part` and `answer`"
_SHIFTED = "This row has more cells than the header. Put quotes round any answer with a comma."
_MOST_REPEATS = 100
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
    found = columns(header, (*ID_HEADINGS, *ALIAS_HEADINGS))
    found += [
        i
        for i, heading in enumerate(header)
        if i not in found and _ASKS_FOR_ID(heading) and not may_name_a_part(heading, ())
    ]
    if columns(header, ("starttime", "completiontime")):
        # Microsoft Forms numbers its rows in a first column named ID.
        found = [i for i in found if i or heading_key(header[0]) != "id"]
    return found or columns(header, ("student",))


class _Layout(NamedTuple):
    table: Table
    ids: list[int]
    names: list[int]
    version: list[int]

    def submission(self, row: Row, answers: dict[str, str], lines: Iterable[int]) -> Submission:
        cells = row.cells
        ids = [cells[i] for i in self.ids if cells[i]] or [""]
        name = " ".join(cells[i] for i in self.names).strip()
        return Submission(
            Student(ids[0], name, tuple(ids[1:])),
            answers,
            f"{self.table.path.name}:{', '.join(map(str, lines))}",
            version="".join(cells[i] for i in self.version),
            fault=_SHIFTED * (len(cells) > len(self.table.header)),
        )


def read_responses(path: Path, key: Key) -> Responses:
    parts = part_names(key)

    def is_header(cells: Sequence[str]) -> bool:
        return bool(_id_columns(cells)) and (
            is_long(cells) or any(may_name_a_part(cell, parts) for cell in cells if cell)
        )

    table = read_table(path, is_header, _EXPECTED)
    header = table.header
    if any(own.issubset(header) for own in _OUR_RESULTS):
        remedy = "name the file of students' answers; review.csv is read without being named"
        raise InputError("is a result of `exgen grade`, and holds no responses", remedy, path)
    version = [i for i, h in enumerate(header) if _VERSION(h)][:1] if key.quiz.spec.versions else []
    layout = _Layout(table, _id_columns(header), name_columns(header), version)
    if is_long(header):
        return Responses(list(_long(layout)))
    others = [i for i in range(len(header)) if i not in (*layout.ids, *layout.names, *version)]
    # Something in a column with no heading may be an answer too.
    boxes = {
        i: header[i] or f"column {i + 1}"
        for i in others
        if may_name_a_part(header[i], parts) or (not header[i] and i > layout.ids[0])
    }
    if not boxes:
        raise InputError("has no answers", f"expected {_EXPECTED}", path, table.header_line)
    unused = ", ".join(f"`{header[i]}`" for i in others if i not in boxes and header[i])
    notes = [f"These columns name no part and were not marked: {unused}."] * bool(unused)
    return Responses(list(_wide(layout, boxes)), notes=notes)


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
    students: dict[tuple[str, ...], dict[str, list[Row]]] = defaultdict(dict)
    for row in layout.table.rows:
        if (cells := row.cells) == header:
            continue
        name = cells[part]
        if question and not may_name_a_part(name, ()):
            name = f"Q{cells[question[0]].lstrip('Qq')}.{name}"
        own = students[tuple([cells[i].casefold() for i in owner])]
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
