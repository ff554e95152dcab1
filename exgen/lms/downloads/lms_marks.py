"""The most that an LMS's own rules give a script, as a share. Up to that, a mark above ours is
no surprise, and needs no query."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from exgen.classroom.results import Result
from exgen.errors import Unreadable
from exgen.exact import Fraction, Rational
from exgen.lms.export.answer_boxes import Gap, gaps_of
from exgen.marking import CellMark
from exgen.reading import read_number
from exgen.spec import Quiz


def in_moodle(quiz: Quiz, result: Result) -> Rational:
    """A slip that lands on a named mistake's value earns its credit, whatever the other boxes."""
    script = result.script
    assert script
    earned: Rational = 0
    for number, variant in enumerate(script.variants(quiz), 1):
        cells = result.questions[number - 1].parts
        for box, gap, worth in zip(variant.boxes, gaps_of(variant), variant.worths(), strict=True):
            credits = _credits(gap, script.answers.get(f"Q{number}.{box}", ""))
            if gap.part.answer.is_marked_by_hand:
                earned += cells[box].score
            else:
                earned += worth * (1 if cells[box].verdict == "correct" else next(credits, 0))
    return Fraction(earned) / (result.max_score or 1)


def _credits(gap: Gap, text: str) -> Iterator[Rational]:
    """Of each mistake that the text passes for."""
    yield from (a.credit for a in gap.options or gap.texts if not a.right and a.match == text)
    with suppress(Unreadable):
        for value in read_number(text).values if gap.spans else ():
            slips = (answer for answer in gap.spans if not answer.right)
            yield from (a.credit for a in slips if a.match.low <= value <= a.match.high)


def in_canvas(quiz: Quiz, result: Result) -> Rational:
    """Each right box earns an equal share of its question, which holds all of a pool's picks."""
    assert result.script
    together = {n: p.members[0] for p in quiz.pools if p.pick < len(p.members) for n in p.members}
    questions: dict[int, list[CellMark]] = defaultdict(list)
    for record, marks in zip(result.script.questions, result.questions, strict=True):
        questions[together.get(record["problem"], record["problem"])] += marks.parts.values()
    earned = sum(
        Fraction(sum(cell.verdict == "correct" for cell in cells), len(cells))
        * sum(cell.max_score for cell in cells)
        + sum(cell.score for cell in cells if cell.verdict == "partial")
        for cells in questions.values()
    )
    return Fraction(earned) / (result.max_score or 1)
