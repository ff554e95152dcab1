"""What a class handed in, whichever file, site or LMS it came from."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from exgen.classroom.reasons import Reason
from exgen.exact import Rational
from exgen.records.student import Student
from exgen.spec import Quiz


class Handwriting(NamedTuple):
    """One box of a scanned page."""

    picture: str
    """Its id among the scans. Decisions are tied to this, and not to how it was read."""
    doubt: str = ""
    """Why the reading, or that the box is empty, is not clear."""
    place: str = ""
    """The scanned file and its page."""


class Submission(NamedTuple):
    """One attempt by one student."""

    student: Student
    """As the source identifies them."""
    answers: Mapping[str, str]
    """The text of each box or whole part, by names such as `Q2.distances.3`."""
    place: str
    """Where it came from, such as `responses.csv:14`."""
    questions: Sequence[Mapping[str, Any]] | None = None
    """The variants, as records like a sheet's, when an LMS drew them. Otherwise the student's
    sheet in the key has them."""
    lms_share: Rational | None = None
    """The LMS's own mark, as a share of full marks."""
    version: str = ""
    """The letter of the photocopied version that they say they had."""
    fault: str = ""
    """Why these answers cannot be trusted. The student's mark is then held."""
    source: str = ""
    """The name of the file or site, when several are marked together."""
    attempts: str | None = None
    """That source's own rule for several attempts."""
    lms_out_of: Rational | None = None
    """The maximum of the Moodle quiz, if that holds only our questions."""
    lms_rules: Callable[..., Rational] | None = None
    """From the quiz and our result, the share that the LMS's way of marking would give."""
    handwriting: Mapping[str, Handwriting] = {}
    """If it was scanned: every box, by the same names as `answers`."""
    picture: str = ""
    """Of the name, as the student wrote it."""
    is_held: bool = False
    """Part of it is missing, and its source has raised a query about that."""
    scanned_into: Path | None = None
    """The build's folder, which has the pictures of its handwriting."""
    received: str = ""
    """When it came in, in the quiz's time zone, if its source knows."""
    lms_attempt: str = ""
    """What names this attempt in each of Moodle's reports."""
    lms_order: Sequence[int | None] = ()
    """For each of the LMS's questions in turn, its index in `questions` if it is an essay."""
    essay_marks: Mapping[int, Rational | None] = {}
    """The shares that a teacher gave in the LMS, by index in `questions`. In a row of marks, which
    has no questions, by the LMS's own order."""

    @property
    def is_blank(self) -> bool:
        """An empty row of a table, as opposed to an attempt with nothing typed."""
        has_ink = any(box.doubt for box in self.handwriting.values())
        has_content = self.fault or self.is_held or has_ink or any(self.answers.values())
        return self.questions is None and not has_content


class Skipped(NamedTuple):
    """An input row that holds no attempt to mark."""

    who: str
    place: str
    reason: Reason
    needs_review: bool = True


class PenRow(NamedTuple):
    """One row of a table of marks that were given by hand."""

    marks: Submission
    """With marks in place of answers."""
    quiz: Quiz
    """By the rules that then said what each part is worth."""


class Responses(NamedTuple):
    submissions: Sequence[Submission]
    """A student's attempts come oldest first."""
    skipped: Sequence[Skipped] = ()
    notes: Sequence[str] = ()
    attempts: str | None = None
    """The source's own rule for several attempts (best, last or first), if it has one."""
    pen_rows: Sequence[PenRow] = ()
    stamp: str = ""
    """A digest of whatever else the source holds that bears on marks."""
