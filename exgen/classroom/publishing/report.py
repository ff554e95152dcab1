"""The class report: one page that says what to teach again."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median, pstdev

from exgen.classroom.publishing.analysis import (
    LEAST_FOR_DISCRIMINATION,
    PartFigures,
    part_figures,
    part_names,
)
from exgen.classroom.publishing.mistakes import MistakeCount, typeset
from exgen.classroom.results import Graded
from exgen.document import Box, Figure, Line, Point, Scale
from exgen.exact import Rational
from exgen.render.templates import environment, fill

_BANDS = 10
_MOST_MISTAKES = 12
_MOST_WEAK_PARTS = 6
_WEAK_DISCRIMINATION = 0.2


def report_html(graded: Graded, mistakes: Sequence[MistakeCount]) -> str:
    quiz, marked = graded.quiz, graded.marked
    shares = [share for result in marked if (share := result.share) is not None]
    percentages = [100 * float(share) for share in shares]
    parts = list(enumerate(part_figures(marked), 1))
    weakest = sorted((p for _, p in parts if p.mean_share < 1), key=lambda part: part.mean_share)
    values = {
        "title": quiz.title,
        "course": quiz.look.course,
        "statuses": Counter(result.status for result in graded.results),
        "marked": len(marked),
        "open": len(graded.open_queries),
        "averages": [
            (name, measure(percentages))
            for name, measure in (
                ("Mean", fmean),
                ("Median", median),
                ("Standard deviation", pstdev),
            )
            if percentages
        ],
        "histogram": [_histogram(shares)] if shares else [],
        "scatter": _scatter(parts),
        "parts": parts,
        "mistakes": mistakes[:_MOST_MISTAKES],
        "weakest": [(part, _commonest_in(part, mistakes)) for part in weakest[:_MOST_WEAK_PARTS]],
        "names": part_names(quiz, marked),
        "typeset": typeset,
        "least": LEAST_FOR_DISCRIMINATION,
        "weak": _WEAK_DISCRIMINATION,
    }
    return fill(environment(quiz.look), "results/report.html", values, quiz.look)


def _commonest_in(part: PartFigures, mistakes: Sequence[MistakeCount]) -> MistakeCount | None:
    place = part.problem, part.name
    found = (mistake for mistake in mistakes if place in mistake.places)
    return max(found, key=lambda mistake: mistake.places[place], default=None)


def _histogram(shares: Sequence[Rational]) -> Figure:
    counts = Counter(min(int(share * _BANDS), _BANDS - 1) for share in shares)
    width, tallest = 100 // _BANDS, max(counts.values())
    bands = sorted(counts.items())
    alt = "; ".join(f"{count} scored {b * width} to {(b + 1) * width}%" for b, count in bands)
    whole_ticks = tuple((n, str(n)) for n in range(tallest + 1)) if tallest < 6 else None
    return Figure(
        f"Histogram of scores: {alt}.",
        tuple(Box((b * width, 0), ((b + 1) * width, count)) for b, count in bands),
        Scale("Score (%)", (0, 100)),
        Scale("Students", (0, 1.08 * tallest), whole_ticks),
    )


def _scatter(parts: Sequence[tuple[int, PartFigures]]) -> list[Figure]:
    points = [
        Point((100 * part.mean_share, part.discrimination), str(number))
        for number, part in parts
        if part.discrimination is not None
    ]
    if not points:
        return []
    weak = Line(((0, _WEAK_DISCRIMINATION), (105, _WEAK_DISCRIMINATION)), "dashed")
    lowest = min(0, *(point.at[1] - 0.1 for point in points))
    alt = "The discrimination of each part against its mean mark, as in the table above."
    scales = Scale("Mean mark (%)", (0, 105)), Scale("Discrimination", (lowest, 1.05))
    return [Figure(alt, (weak, *points), *scales)]
