"""The `gradebook` job: a class's marks as a file that its LMS imports."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from exgen.classroom import review
from exgen.classroom.gate import current_marks
from exgen.errors import InputError, suggest
from exgen.exact import Fraction, Rational, plain, round_to
from exgen.files import StrPath, file_stem, takes_encoding, write_whole
from exgen.issuing.roster import ClassList, read_class_list
from exgen.lms.gradebook import uploads
from exgen.lms.gradebook.items import GradeItem, choose_item, grade_in
from exgen.lms.gradebook.marks import Mark, marks_path, read_marks
from exgen.lms.gradebook.matching import match_rows
from exgen.marking.verdicts import json_score
from exgen.reading.tables import FileRow
from exgen.records.student import Student

_PLACES = 2
_EXCUSED = ("ex", "excused", "exempt")
_SOURCES = {
    "moodle": "a Moodle gradebook",
    "worksheet": "a Moodle offline worksheet",
    "canvas": "a Canvas gradebook",
    "brightspace": "a Brightspace gradebook",
    "blackboard": "a Blackboard gradebook",
    "": "a plain class list",
}
_IMPORTS = {
    "moodle": "Grades > Import > CSV file. Map the first column to {first} and the second to the"
    " grade item.",
    "worksheet": "In the assignment: View all submissions > Grading action > Upload grading"
    " worksheet.",
    "canvas": "Grades > Import.",
    "brightspace": "Grades > Enter Grades > Import. Students are named by {first}.",
    "blackboard": "Gradebook > Upload Gradebook, or Full Grade Center > Work Offline > Upload.",
    "gradescope": "Have the autograder copy the student's file to /autograder/results/.",
}
_NEEDS_DOWNLOAD = {
    "canvas": "only Canvas's own download shows the assignment's points and who is excused",
    "blackboard": "Blackboard knows a column only by the number in its own download",
}
SYSTEMS = tuple(name for name in _IMPORTS if name != "worksheet")


@dataclass(frozen=True)
class Upload:
    path: Path
    grades: tuple[tuple[Student, Rational], ...]
    """As written, out of `maximum`."""
    maximum: Rational
    left_out: tuple[tuple[Student, str], ...]
    """With the reason. Whatever the gradebook holds for them stays."""
    unmatched: tuple[tuple[Student, str], ...]
    """Those who have a mark but no one row of the download."""
    notes: tuple[str, ...]
    """How to import the file, and what to check first."""
    needs_review: bool
    """Whether a student who handed something in is left without a grade."""


@takes_encoding
def gradebook(
    lms: str,
    results: StrPath,
    *,
    into: StrPath | None = None,
    item: str | None = None,
    out_of: float | str | None = None,
    out: StrPath | None = None,
    roster: StrPath | None = None,
    provisional: bool = False,
    encoding: str | None = None,
) -> Upload:
    """Write the marks in `results` for `moodle`, `canvas`, `brightspace`, `blackboard` or
    `gradescope` to import. `into` is a downloaded gradebook, which is only read."""
    into, out, roster = (None if path is None else Path(path) for path in (into, out, roster))
    with current_marks(marks_path(Path(results))) as source:
        _check_request(lms := lms.lower(), into)
        out = out or source.with_name(lms if lms == "gradescope" else f"{lms}-upload.csv")
        for path in filter(None, (source, source.with_name(review.FILE), into, roster)):
            if out.exists() and path.exists() and out.samefile(path):
                raise InputError("would be overwritten", "give --out another name", path)
        maximum = _asked_maximum(None if out_of is None else str(out_of))
        job = _Job(read_marks(source, roster), maximum, provisional, source)
        if lms == "gradescope":
            return job.write_gradescope(out)
        if into is None:
            return job.write_new(lms, item, out)
        download = read_class_list(into)
        if (system := download.layout.system) != lms and (lms, system) != ("moodle", "worksheet"):
            cause = f"is {_SOURCES[system]}, not {_SOURCES[lms]}"
            raise InputError(cause, "give --into the file as the LMS wrote it", into)
        return job.fill(download, choose_item(download, item), out)


def _check_request(lms: str, into: Path | None) -> None:
    if lms not in SYSTEMS:
        raise InputError(f"unknown LMS `{lms}`", suggest(lms, SYSTEMS))
    if into is None and (cause := _NEEDS_DOWNLOAD.get(lms)):
        raise InputError(cause, "download the gradebook, and give it as --into")
    if lms == "gradescope" and into:
        raise InputError("Gradescope has no gradebook to fill in", "drop --into")


def _asked_maximum(out_of: str | None) -> Rational | None:
    maximum = grade_in(out_of or "")
    if out_of is not None and not maximum:
        raise InputError(f"marks cannot be out of `{out_of}`", "give a number above 0")
    return maximum


class _Job:
    def __init__(
        self, marks: Sequence[Mark], asked: Rational | None, provisional: bool, source: Path
    ) -> None:
        self._all, self._asked = marks, asked
        self._ready: list[Mark] = []
        self._left_out: list[tuple[Student, str]] = []
        self._unmatched: list[tuple[Student, str]] = []
        self._notes: list[str] = []
        self._is_waiting = False
        for mark in marks:
            if mark.score is not None and (provisional or mark.status != "review"):
                self._ready.append(mark)
            elif mark.status == "absent":
                self._left_out.append((mark.student, "was absent"))
            else:
                self._left_out.append((mark.student, "waits on a row open in review.csv"))
                self._is_waiting = True
        if not self._ready:
            remedy = "settle review.csv and run `exgen grade` again, or give --provisional"
            raise InputError("no student has a final mark", remedy, source)

    def _maximum(self, may_be_the_quiz: bool = False) -> Rational:
        """Never a guess: an LMS does not scale what it imports, and Moodle cuts off any excess."""
        if self._asked:
            return self._asked
        stated = {mark.lms_out_of for mark in self._all if mark.lms_out_of}
        if may_be_the_quiz and len(stated) == 1:
            self._notes.append("The grades are for the quiz's own grade item, and on its scale.")
            return stated.pop()
        total = plain(max(mark.max_score for mark in self._ready))
        remedy = f"look it up in the LMS and give it as --out-of (the marks are out of {total})"
        raise InputError("the grade item's maximum is not known", remedy)

    def _upload(self, out: Path, marks: Sequence[Mark], maximum: Rational) -> Upload:
        return Upload(
            out,
            tuple((mark.student, _scaled(mark, maximum)) for mark in marks),
            maximum,
            tuple(self._left_out),
            tuple(self._unmatched),
            tuple(self._notes),
            self._is_waiting or bool(self._unmatched),
        )

    def _write(self, system: str, rows: uploads.Rows, out: Path) -> None:
        write_whole(out, uploads.encode(system, rows))
        self._notes.append("To import it: " + _IMPORTS[system].format(first=rows[0][0]))

    def write_new(self, lms: str, item: str | None, out: Path) -> Upload:
        if not (title := (item or "").strip()) and lms != "moodle":
            raise InputError("no grade item is named", "give its name as --item")
        maximum = self._maximum(may_be_the_quiz=lms == "moodle")
        grades = [(mark.student, plain(_scaled(mark, maximum))) for mark in self._ready]
        title = title or f"Marks out of {plain(maximum)}"
        self._write(lms, uploads.from_scratch(lms, title, grades), out)
        return self._upload(out, self._ready, maximum)

    def fill(self, download: ClassList, item: GradeItem, out: Path) -> Upload:
        maximum = self._maximum_of(item, download)
        pairs = self._rows(download, item)
        grades = [(row, plain(_scaled(mark, maximum))) for mark, row in pairs]
        self._write(download.layout.system, uploads.filled_in(download, item, grades), out)
        before = ((grade_in(row.cells[item.column]), grade_in(grade)) for row, grade in grades)
        if changed := sum(old not in (None, new) for old, new in before):
            self._notes.append(f"It changes {changed:,} of the grades already in `{item.title}`.")
        return self._upload(out, [mark for mark, _ in pairs], maximum)

    def _maximum_of(self, item: GradeItem, download: ClassList) -> Rational:
        path = download.table.path
        if item.maximum is None:
            grades = [grade_in(row.cells[item.column]) for _, row in download.entries]
            given = [grade for grade in grades if grade is not None]
            # Moodle has already graded its own quiz, and within the quiz's maximum.
            most = max(mark.lms_out_of or 0 for mark in self._all)
            fits = download.layout.system == "moodle" and bool(given) and max(given) <= most
            return self._maximum(may_be_the_quiz=fits)
        if not item.maximum:
            remedy = "give it points in the LMS, and download the gradebook again"
            raise InputError(f"`{item.title}` is worth 0 points", remedy, path)
        if self._asked not in (None, item.maximum):
            raise InputError(
                f"`{item.title}` is out of {plain(item.maximum)}", "drop --out-of", path
            )
        return item.maximum

    def _rows(self, download: ClassList, item: GradeItem) -> list[tuple[Mark, FileRow]]:
        pairs = []
        # The absent are matched too, so that nobody else can be given their row.
        rows = match_rows([mark.student for mark in self._all], download)
        row_of = {mark.student.id: row for mark, row in zip(self._all, rows, strict=True)}
        for mark in self._ready:
            if isinstance(row := row_of[mark.student.id], str):
                self._unmatched.append((mark.student, row))
            elif row.cells[item.column].casefold().partition("(")[0].strip() in _EXCUSED:
                self._left_out.append((mark.student, "is excused"))
            else:
                pairs.append((mark, row))
        if not pairs:
            student, reason = (self._unmatched or self._left_out)[0]
            cause = f"no mark can be entered (`{student.id}` {reason})"
            remedy = "check the course, or give --roster a list with both kinds of id"
            raise InputError(cause, remedy, download.table.path)
        return pairs

    def write_gradescope(self, out: Path) -> Upload:
        maximum = self._maximum()
        ready = {mark.student.id for mark in self._ready}
        taken: set[str] = set()
        for mark in self._all:
            path = out / file_stem(mark.student.id, taken) / "results.json"
            if mark.student.id in ready:
                write_whole(path, json.dumps(_gradescope_results(mark, maximum), indent=2))
            else:
                path.unlink(missing_ok=True)  # an earlier run's mark no longer stands
        self._notes.append(_IMPORTS["gradescope"])
        return self._upload(out, self._ready, maximum)


def _scaled(mark: Mark, maximum: Rational, score: Rational | None = None) -> Rational:
    """Never above the maximum, which Moodle's worksheet would skip without a word."""
    share = Fraction((mark.score if score is None else score) or 0) / mark.max_score
    return min(maximum, round_to(share * maximum, _PLACES))


def _gradescope_results(mark: Mark, maximum: Rational) -> dict[str, object]:
    """The total is given as well, since Gradescope would add up the rounded questions."""
    return {
        "score": json_score(_scaled(mark, maximum)),
        "tests": [
            {"name": name, "number": name[1:], "score": json_score(_scaled(mark, maximum, score))}
            for name, score in mark.questions.items()
        ],
    }
