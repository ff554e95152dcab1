"""What marking a class gives: the input to gradebooks, feedback pages and the report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from exgen.classroom.collecting.submissions import Handwriting, Submission
from exgen.classroom.publishing.mistakes import Slips
from exgen.classroom.reasons import Reason
from exgen.exact import Fraction, Rational
from exgen.marking import Marks
from exgen.records.student import NOBODY, Student
from exgen.spec import Quiz
from exgen.variants import Variant

State = Literal["open", "settled", "note"]
Status = Literal["marked", "review", "held", "absent"]
"""`review` has a mark that may yet change. `held` and `absent` have none, which is not 0."""
OWN, KEEP, OTHER = "own", "keep", "other"
IGNORE, AS_READ, BLANK = "ignore", "as read", "blank"
MARK_PLACES = 4
OTHER_ID = "other_id_"
"""Starts the headings in marks.csv of a student's other identifiers, which a gradebook may need."""


class Ruling(NamedTuple):
    """What a person entered about one answer, in review.csv or at the desk."""

    name: str
    seal: str
    """Stands for the answer that they saw. Empty in a row that they have just added."""
    correction: str = ""
    mark: Rational | None = None
    out_of: Rational | None = None
    feedback: str = ""
    line: int = 0
    """In review.csv. For a decision at the desk, its number with a minus sign."""
    is_sealed: bool = False
    """Whether `out_of` comes from the row's `ref`, which a spreadsheet leaves alone."""

    def is_about(self, query: "Query") -> bool:
        return self.seal == query.ref.partition("-")[2]


class PenMark(NamedTuple):
    """A mark from a table of those given by hand."""

    question: int
    """Its index on the student's sheet."""
    name: str
    """Of a part or box. Empty for the whole question."""
    share: Rational
    source: str


class Likeness(NamedTuple):
    """That some of a script's answers fit another sheet far better than the student's own."""

    name: str
    """Of the other sheet, for the instructor alone."""
    questions: Sequence[Mapping[str, Any]]
    """What to mark against, should the instructor choose the other sheet."""
    shared: Mapping[int, frozenset[str]]
    """For each question that fits, by index, the answers that are right and fit there too."""
    is_whole: bool
    """Nothing in the script was plainly worked on the student's own sheet."""
    decision: str = ""
    """`OWN`, `KEEP` or `OTHER`. Empty while the query is open."""

    @property
    def withholds(self) -> bool:
        return self.decision in ("", KEEP)


class Script(NamedTuple):
    """One attempt, with everything that is needed to mark it."""

    student: Student
    questions: Sequence[Mapping[str, Any]]
    answers: Mapping[str, str]
    submission: Submission = Submission(NOBODY, {}, "")
    """As its source gave it."""
    rulings: Sequence[Ruling] = ()
    number: int = 0
    """Its place among all the attempts being marked."""
    likeness: Likeness | None = None
    pen_marks: Sequence[PenMark] = ()
    elsewhere: frozenset[int] = frozenset()
    """The written problems that its source has from nobody, so that a blank says nothing."""

    @property
    def place(self) -> str:
        return self.submission.place

    @property
    def handwriting(self) -> Mapping[str, Handwriting]:
        return self.submission.handwriting

    def variants(self, quiz: Quiz) -> list[Variant]:
        return [Variant.in_quiz(quiz, q) for q in self.questions]

    def place_of(self, heading: str) -> str:
        """A scanned box is on one of the script's pages."""
        ink = self.handwriting.get(heading)
        return (ink.place if ink else "") or self.place


class PartMark(NamedTuple):
    question: int
    """Its number on this student's sheet."""
    problem: int
    """Its index in the quiz."""
    name: str
    score: Rational
    max_score: Rational
    is_waiting: bool
    """One of its boxes has no mark yet."""
    is_blank: bool


class Result(NamedTuple):
    student: Student
    status: Status
    score: Rational | None = None
    max_score: Rational | None = None
    questions: tuple[Marks, ...] = ()
    """In the student's order. To save memory, cells leave out `typed` and `value`."""
    parts: tuple[PartMark, ...] = ()
    script: Script | None = None
    slips: Slips = Slips()
    page_seal: str = ""
    """Stands for all that its feedback page was made from."""

    @property
    def share(self) -> Rational | None:
        if self.score is None or not self.max_score:
            return None
        return Fraction(self.score) / self.max_score

    def to_json(self) -> dict[str, Any]:
        cells = {
            f"Q{number}.{box}": cell
            for number, marks in enumerate(self.questions, 1)
            for box, cell in marks.parts.items()
        }
        marks = Marks(cells, self.score or 0, self.max_score or 0, self.student.id).to_json()
        return marks | {"provisional": True} if self.status == "review" else marks


class Query(NamedTuple):
    """One row of review.csv."""

    reason: Reason
    ref: str
    student: Student = NOBODY
    place: str = ""
    state: State = "open"
    part: str = ""
    answer: str = ""
    out_of: Rational | None = None
    """None unless it is about a box, part or question on the student's sheet."""
    picture: str = ""
    choices: tuple[str, ...] = ()
    """The usual corrections, for the desk to offer."""
    asks_id: bool = False
    """Whether the correction is a student's id."""
    problem: int | None = None
    """Its index in the quiz, if this is a written answer."""
    is_unused: bool = False
    """It is only here for an entry that applies to nothing."""
    line: int = 0
    """That of the ruling on this answer, if there is one."""

    @property
    def id(self) -> str:
        return self.student.id

    @property
    def name(self) -> str:
        return self.student.name

    @property
    def code(self) -> str:
        return self.reason.code

    @property
    def issue(self) -> str:
        return self.reason.in_words(with_remedy=self.is_open)

    @property
    def is_open(self) -> bool:
        return self.state == "open"


class Change(NamedTuple):
    """A mark that differs from the last run's. Each is a score and its maximum, or None."""

    student: Student
    before: tuple[Rational, Rational] | None
    after: tuple[Rational, Rational] | None


@dataclass(frozen=True)
class Graded:
    quiz: Quiz
    """With the marking rules in force."""
    results: tuple[Result, ...]
    """One for each student, the absent included."""
    out: Path
    queries: tuple[Query, ...] = ()
    changes: tuple[Change, ...] | None = None
    """None on a first run."""
    notes: tuple[str, ...] = ()
    sources: tuple[tuple[str, int], ...] = ()
    """The name of each source that was marked, and how many attempts it holds."""

    @property
    def marked(self) -> list[Result]:
        return [result for result in self.results if result.score is not None]

    @property
    def open_queries(self) -> list[Query]:
        return [query for query in self.queries if query.is_open]

    @property
    def needs_review(self) -> bool:
        return bool(self.open_queries)
