"""details.json: each student's marks by topic, and their mistakes, for `exgen term` to add up."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from exgen.classroom.publishing.last_run import last_run
from exgen.classroom.publishing.mistakes import MistakeCount, Wording
from exgen.classroom.results import Graded, Result, Status
from exgen.errors import InputError
from exgen.exact import Rational, rational_total
from exgen.messages import ENGLISH
from exgen.records.returned import digest_of
from exgen.records.student import Student

FILE = "details.json"


class StudentDetails(BaseModel):
    student: Student
    status: Status
    topics: dict[str, tuple[str, str]]
    """The score and its maximum, as exact fractions."""
    made: list[int]
    possible: list[int]
    """Both by index in the `mistakes`."""


class Details(BaseModel):
    format: Literal[1] = 1
    title: str
    course: str
    mistakes: list[tuple[str, Wording]]
    """Each code, with its commonest wording if anyone made it."""
    students: list[StudentDetails]


def details_json(graded: Graded, mistakes: Sequence[MistakeCount]) -> bytes:
    quiz = graded.quiz
    topics = [p.spec.topic or ENGLISH.plain(p.kind.title) for p in quiz.problems]
    wordings = {count.code: count.wordings[0] for count in mistakes}
    codes = sorted({code for result in graded.results for code in result.slips.possible})
    numbers = {code: number for number, code in enumerate(codes)}

    def details(result: Result) -> StudentDetails:
        made, possible = result.slips
        return StudentDetails(
            student=result.student,
            status=result.status,
            topics=_by_topic(result, topics),
            made=sorted({numbers[slip.code] for slip in made}),
            possible=sorted(numbers[code] for code in possible),
        )

    whole = Details(
        title=quiz.title,
        course=quiz.look.course,
        mistakes=[(code, wordings.get(code, ())) for code in codes],
        students=list(map(details, graded.results)),
    )
    return json.dumps(whole.model_dump(), separators=(",", ":")).encode()


def _by_topic(result: Result, topics: Sequence[str]) -> dict[str, tuple[str, str]]:
    scores: dict[str, list[Rational]] = defaultdict(list)
    maxima: dict[str, list[Rational]] = defaultdict(list)
    for record, marks in zip(
        result.script.questions if result.script else (), result.questions, strict=True
    ):
        scores[topics[record["problem"]]].append(marks.score)
        maxima[topics[record["problem"]]].append(marks.max_score)
    return {t: (str(rational_total(scores[t])), str(rational_total(maxima[t]))) for t in scores}


def read_details(results: Path) -> Details:
    """Call it inside the gate, which checks the rest of the folder."""
    path, run = results / FILE, last_run(results)
    if not (run and path.is_file() and digest_of(path) == run.written.get(FILE)):
        raise InputError(
            "is missing, or was changed after grading", "run `exgen grade` again", path
        )
    return Details.model_validate(json.loads(path.read_bytes()))
