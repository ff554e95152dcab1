"""The `term` job: several builds' current marks, a row a student."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from exgen.classroom.gate import current_marks
from exgen.classroom.publishing.details import Details, StudentDetails, read_details
from exgen.classroom.publishing.last_run import last_run
from exgen.classroom.publishing.mistakes import Wording
from exgen.classroom.results import MARK_PLACES
from exgen.errors import InputError
from exgen.exact import Fraction, Rational, plain
from exgen.issuing.directory import name_words
from exgen.issuing.roster import is_email
from exgen.records.key import build_folder, is_build, load_key, store_path
from exgen.records.returned import default_results
from exgen.records.site_store import opened
from exgen.records.student import Student, placeholders

UNSETTLED = ("review", "held", "open")


class Score(NamedTuple):
    earned: Rational
    most: Rational

    @property
    def share(self) -> Rational | None:
        return Fraction(self.earned) / self.most if self.most else None


def total(scores: Iterable[Score]) -> Score:
    listed = list(scores)
    return Score(sum(score.earned for score in listed), sum(score.most for score in listed))


class QuizResult(NamedTuple):
    """One student in one quiz. Only a settled mark has topics and mistakes."""

    status: str
    """As in marks.csv, or `open` for someone with no mark whose deadline is still to come."""
    topics: Mapping[str, Score] = {}
    made: frozenset[str] = frozenset()
    possible: frozenset[str] = frozenset()

    @property
    def score(self) -> Score:
        return total(self.topics.values())


@dataclass
class TermStudent:
    student: Student
    sittings: dict[str, QuizResult] = field(default_factory=dict)
    """By the name of each quiz that lists them, in the term's order."""

    @property
    def score(self) -> Score:
        return total(sitting.score for sitting in self.sittings.values())

    def in_topic(self, topic: str) -> Score:
        return total(s.topics[topic] for s in self.sittings.values() if topic in s.topics)

    def count(self, *statuses: str) -> int:
        return sum(sitting.status in statuses for sitting in self.sittings.values())


@dataclass(frozen=True)
class Term:
    course: str
    quizzes: Mapping[str, str]
    """Each title, by the name of its folder."""
    topics: Sequence[str]
    students: Sequence[TermStudent]
    wordings: Mapping[str, Wording]
    """Of each mistake, by its code."""
    notes: Sequence[str]

    @property
    def unsettled(self) -> int:
        return sum(row.count(*UNSETTLED) for row in self.students)


def gather_term(folders: Sequence[Path]) -> Term:
    """From builds, or from folders of results that lie apart from theirs."""
    if not folders:
        raise InputError("no quiz is named", "name the folders that `exgen build` wrote")
    register, builds = _Register(), dict[str, Path]()
    quizzes: dict[str, Details] = {}
    notes = []
    for folder in folders:
        build = folder if is_build(folder) else None
        with current_marks(default_results(folder) if build else folder, build) as marks:
            details, run = read_details(marks.parent), last_run(marks.parent)
        assert run and run.basis
        if run.basis.build in builds:
            raise InputError(f"is the same quiz as {builds[run.basis.build]}", "keep one", folder)
        builds[run.basis.build] = folder
        name = _name(build_folder(folder) if build else marks.parent, quizzes)
        quizzes[name], awaited = details, _awaited(build) if build else set()
        for own in details.students:
            sitting = _sitting(own, details, own.student.id in awaited)
            register.row(own.student, name, folder).sittings[name] = sitting
        if folders[1:] and placeholders(own.student for own in details.students):
            notes.append(f"{name} has numbered sheets: each number is taken for one student's id.")
    courses = {details.course for details in quizzes.values()}
    topics = (
        t for row in register.rows for sitting in row.sittings.values() for t in sitting.topics
    )
    return Term(
        courses.pop() if len(courses) == 1 else "",
        {name: details.title for name, details in quizzes.items()},
        sorted(set(topics), key=str.casefold),
        register.rows,
        {code: words for d in reversed(quizzes.values()) for code, words in d.mistakes if words},
        notes,
    )


def _name(folder: Path, taken: Mapping[str, object]) -> str:
    path = Path(os.path.abspath(folder))  # noqa: PTH100 (a link keeps its own name)
    name = path.parent.name if path.name == "results" else path.name
    if name in taken:
        raise InputError(f"two quizzes are named `{name}`", "rename one folder", folder)
    return name


def _awaited(folder: Path) -> set[str]:
    if not store_path(folder).is_file():
        return set()
    key = load_key(folder)
    with opened(store_path(folder), key.quiz.schedule) as store:
        return {who for who, window in store.still_answering(key.sheets).items() if window.ends}


def _sitting(own: StudentDetails, details: Details, is_awaited: bool) -> QuizResult:
    if own.status != "marked":
        return QuizResult("open" if is_awaited and own.status == "absent" else own.status)
    return QuizResult(
        own.status,
        {topic: Score(*map(Fraction, score)) for topic, score in own.topics.items()},
        *(frozenset(details.mistakes[n][0] for n in listed) for listed in (own.made, own.possible)),
    )


class _Register:
    """A student is known by their id or an email address. Other aliases, such as an LMS's serial
    number, may be someone else's id."""

    def __init__(self) -> None:
        self.rows: list[TermStudent] = []
        self._known: dict[str, list[TermStudent]] = defaultdict(list)

    def row(self, student: Student, quiz: str, folder: Path) -> TermStudent:
        names = [name.casefold() for name in (student.id, *filter(is_email, student.aliases))]
        found = (row for name in names for row in self._known[name] if quiz not in row.sittings)
        if (row := next(found, None)) is None:
            self.rows.append(row := TermStudent(student))
        before = row.student
        if before.name and student.name and not name_words(before.name) & name_words(student.name):
            cause = f"`{student.id}` is {student.name} here, but {before.name} in an earlier quiz"
            raise InputError(cause, "correct the roster, then build and grade again", folder)
        row.student = before._replace(
            name=student.name or before.name, section=student.section or before.section
        )
        for name in names:
            if all(other is not row for other in self._known[name]):
                self._known[name].append(row)
        return row


def _cells(score: Score) -> list[str]:
    if score.share is None:
        return ["", "", ""]
    return [*(plain(number, MARK_PLACES) for number in score), plain(100 * score.share, 2)]


def term_rows(term: Term) -> Iterator[list[object]]:
    """Where there is no settled mark there is a word, which a spreadsheet's average passes over."""
    measures = ("score", "max_score", "percent")
    yield [
        *("id", "name", "section", *measures, "absent", "unsettled"),
        *(f"{quiz} {measure}" for quiz in term.quizzes for measure in measures),
        *(f"{topic} (%)" for topic in term.topics),
    ]
    for row in term.students:
        cells: list[object] = [*row.student[:2], row.student.section, *_cells(row.score)]
        cells += row.count("absent"), row.count(*UNSETTLED)
        for quiz in term.quizzes:
            status, *_ = sitting = row.sittings.get(quiz, QuizResult("not listed"))
            cells += _cells(sitting.score) if status == "marked" else (status, "", status)
        yield [*cells, *(_cells(row.in_topic(topic))[2] for topic in term.topics)]
