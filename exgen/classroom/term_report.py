"""What `exgen term` writes: the table, and a page that says which mistakes persist."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from exgen.classroom.publishing.mistakes import typeset
from exgen.classroom.term import UNSETTLED, Score, Term, TermStudent, gather_term, term_rows
from exgen.document import Inline
from exgen.files import StrPath, write_whole
from exgen.reading.tables import write_csv
from exgen.records.student import Student
from exgen.render.templates import PLAIN_LOOK, environment, fill

TABLE, REPORT = "term.csv", "term.html"
_MOST_MISTAKES = 15


class Persisting(NamedTuple):
    words: Inline
    still: Sequence[Student]
    """Those who made it again at their latest chance."""
    out_of: int
    """Those who made it, and then had a chance in a later quiz."""
    by_quiz: Sequence[tuple[str, int, int]]
    """How many made it, and how many could have."""


def persisting_mistakes(term: Term) -> list[Persisting]:
    histories: dict[str, list[tuple[Student, dict[str, bool]]]] = defaultdict(list)
    for row in term.students:
        own: dict[str, dict[str, bool]] = defaultdict(dict)
        for quiz, sitting in row.sittings.items():
            for code in sitting.possible:
                own[code][quiz] = code in sitting.made
        for code, history in own.items():
            histories[code].append((row.student, history))
    found = []
    for code, wording in term.wordings.items():
        listed = [(student, list(history.values())) for student, history in histories[code]]
        tested = [(student, made[-1]) for student, made in listed if any(made[:-1])]
        if still := [student for student, is_made in tested if is_made]:
            chances = {q: [h[q] for _, h in histories[code] if q in h] for q in term.quizzes}
            by_quiz = [(quiz, sum(made), len(made)) for quiz, made in chances.items() if made]
            found.append(Persisting(typeset(wording), still, len(tested), by_quiz))
    return sorted(found, key=lambda mistake: (-len(mistake.still), mistake.out_of))


def _mean(scores: Iterable[Score]) -> float | None:
    shares = [float(share) for score in scores if (share := score.share) is not None]
    return fmean(shares) if shares else None


def _quiz_means(term: Term, rows: Sequence[TermStudent]) -> dict[str, float | None]:
    return {q: _mean(r.sittings[q].score for r in rows if q in r.sittings) for q in term.quizzes}


def _report(term: Term) -> str:
    rows, sections = term.students, defaultdict(list)
    for row in rows:
        sections[row.student.section].append(row)
    statuses = {q: [r.sittings[q].status for r in rows if q in r.sittings] for q in term.quizzes}
    topics = [(topic, _mean(row.in_topic(topic) for row in rows)) for topic in term.topics]
    values = {
        "title": term.course or "Term",
        "course": "",
        "term": term,
        "mistakes": persisting_mistakes(term)[:_MOST_MISTAKES],
        "topics": sorted(((mean, topic) for topic, mean in topics if mean is not None)),
        "means": _quiz_means(term, rows),
        "counts": {
            quiz: (own.count("marked"), own.count("absent"), sum(map(own.count, UNSETTLED)))
            for quiz, own in statuses.items()
        },
        "sections": [
            (name or "No section", len(own), _mean(r.score for r in own), _quiz_means(term, own))
            for name, own in sorted(sections.items())
            if any(sections)
        ],
    }
    return fill(environment(), "results/term.html", values, PLAIN_LOOK)


def term(*folders: StrPath, out: StrPath | None = None) -> Term:
    """Add up the current marks of several builds, named in the order in which they were taken.
    With `out`, write term.csv and the report there."""
    gathered = gather_term(list(map(Path, folders)))
    if out is not None:
        table, report = write_csv(term_rows(gathered)), _report(gathered).encode(errors="replace")
        write_whole(Path(out, TABLE), table)
        write_whole(Path(out, REPORT), report)
    return gathered
