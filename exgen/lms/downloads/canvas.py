"""Canvas's Student Analysis. Its headings are translated or repeated, so position tells:

name, id, [SIS id], [account], section, section id, [section's SIS id], submitted, [attempt],
then for each variant that anyone drew its answer and its points, then three totals.
"""

import re
from collections.abc import Sequence
from functools import partial
from itertools import chain

from exgen.classroom.collecting.submissions import Responses
from exgen.errors import InputError
from exgen.exact import Fraction
from exgen.lms.downloads.issued import USUAL_ATTEMPTS, Issued, faulty, others_note
from exgen.lms.downloads.lms_marks import in_canvas
from exgen.lms.export.answer_boxes import gaps_of
from exgen.lms.export.layout import codes_in
from exgen.lms.export.spellings import list_prefix
from exgen.reading.tables import FileRow, FileTable
from exgen.records.student import Student
from exgen.variants import Variant

_QUESTION = re.compile(r"\d+:").match
_POINTS = re.compile(r"\d{1,9}(?:[.,]\d{1,30})?").fullmatch
_BETWEEN_BLANKS = re.compile(r"(?<!\\),")
# How many columns come before `submitted`.
_FEWEST_IF_NAMED, _FEWEST_WITH_SIS = 4, 6


def _questions(header: Sequence[str]) -> list[int]:
    return [i for i, cell in enumerate(header[:-1]) if _QUESTION(cell)]


def is_header(cells: Sequence[str]) -> bool:
    return any(_POINTS(cells[i + 1]) or codes_in(cells[i]) for i in _questions(cells))


def is_from_new_quizzes(cells: Sequence[str]) -> bool:
    return {"ItemID", "ItemType", "EarnedPoints"}.issubset(cells)


def read(table: FileTable, issued: Issued) -> Responses:
    header, path = table.header, table.path
    if not table.rows:
        raise InputError("holds no attempts", "download it once students have answered", path)
    questions = _questions(header)
    codes = {index: own for index in questions if (own := codes_in(header[index]))}
    if not codes:
        remedy = "download the quiz that `exgen export canvas` made, and keep its “Variant” lines"
        raise InputError("none of its questions has a variant code", remedy, path)
    issued.require_any([code for own in codes.values() for code in own], path)
    first = questions[0]
    has_attempts = all(row.cells[first - 1].isdecimal() for row in table.rows)
    leading = first - 1 - has_attempts
    if leading < _FEWEST_IF_NAMED:
        raise InputError("does not name the students", "use a quiz that is not anonymous", path)

    def attempt(row: FileRow) -> tuple[int, str, int]:
        """The file has the most recently changed first."""
        number = row.cells[first - 1] if has_attempts else ""
        return len(number), number, -row.line

    submissions = []
    for row in sorted(table.rows, key=attempt):
        cells, place = row.cells, f"{path.name}:{row.line}"
        ids = [cell for cell in (cells[2] * (leading >= _FEWEST_WITH_SIS), cells[1]) if cell]
        student = Student(ids[0] if ids else place, cells[0], tuple(ids[1:]))
        # A variant that this student did not draw has no points, not even 0.
        drawn = [index for index in codes if cells[index] or cells[index + 1]]
        if not (ids and drawn) or len(cells) > len(header):
            submissions.append(faulty(student, place, "This row is not a student's attempt."))
            continue
        answered = [one for i in drawn for one in issued.split(codes[i], partial(_boxes, cells[i]))]
        points = [[line[i + 1] for i in drawn] for line in (cells, header)]
        earned, most = (sum(map(_points, own)) for own in points)
        share = Fraction(earned) / most if most and all(map(_POINTS, chain(*points))) else None
        essays = issued.essays(answered)
        marks = {
            essays[codes[i][0]]: _essay_share(cells[i + 1], header[i + 1])
            for i in drawn
            if codes[i][0] in essays
        }
        submission = issued.submission(student, place, answered, share)
        submissions.append(submission._replace(lms_rules=in_canvas, essay_marks=marks))
    notes = others_note(sum(_points(header[i + 1]) > 0 for i in questions if i not in codes))
    return Responses(submissions, (), notes, USUAL_ATTEMPTS)


def _points(text: str) -> Fraction:
    return Fraction(text.replace(",", ".") if _POINTS(text) else 0)


def _essay_share(given: str, most: str) -> Fraction | None:
    """Canvas also writes 0 for an essay that nobody has marked."""
    return _points(given) / _points(most) if 0 < _points(given) <= _points(most) else None


def _boxes(answer: str, variants: Sequence[Variant]) -> list[str] | None:
    language = variants[0].language
    count = sum(len(variant.boxes) for variant in variants)
    if not answer:
        return [""] * count
    written = _BETWEEN_BLANKS.split(answer) if count > 1 else [answer]
    # Canvas wraps a long cell at its spaces.
    texts = [" ".join(text.replace(r"\,", ",").split()) for text in written]
    boxes = texts if len(texts) == count else _placed(texts, variants)
    return boxes and [
        text.removeprefix(list_prefix(n, language)) for n, text in enumerate(boxes, 1)
    ]


def _placed(texts: Sequence[str], variants: Sequence[Variant]) -> list[str] | None:
    """Canvas leaves out the lists that were not answered. The other entries are put back if they
    fit only one way, as they do when the earliest fit and the latest agree."""
    lists = [
        {
            start + option.match
            for option in gap.options
            for start in ("", list_prefix(number, variants[0].language))
        }
        for number, gap in enumerate(chain.from_iterable(map(gaps_of, variants)), 1)
    ]
    if not all(lists):
        return None

    def earliest(step: int) -> list[str] | None:
        rest = list(texts[::-step])
        boxes = [rest.pop() if rest and rest[-1] in own else "" for own in lists[::step]]
        return None if rest else boxes[::step]

    return boxes if (boxes := earliest(1)) == earliest(-1) else None
