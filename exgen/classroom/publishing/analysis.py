"""How the class did on each part. Parts are grouped by problem, whatever its number on a sheet."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import correlation, fmean
from typing import NamedTuple

from exgen.classroom.results import Result
from exgen.document import Inline, in_words
from exgen.spec import Quiz
from exgen.variants import Variant
from exgen.variants.parts import prompt_of
from exgen.variants.wording import part_letter

LEAST_FOR_DISCRIMINATION = 10


class PartFigures(NamedTuple):
    problem: int
    name: str
    students: int
    mean_share: float
    blank_share: float
    discrimination: float | None
    """Pearson's correlation between this part and the rest of the quiz, each as a share."""


class PartName(NamedTuple):
    title: str
    letter: str
    prompt: Inline


def part_figures(results: Sequence[Result]) -> list[PartFigures]:
    """For each part that carries marks, without the answers that wait for theirs."""
    samples: dict[tuple[int, str], list[tuple[float, float, bool]]] = defaultdict(list)
    for result in results:
        score, most = result.score or 0, result.max_score or 0
        for part in result.parts:
            if part.max_score and not part.is_waiting:
                rest = (score - part.score) / ((most - part.max_score) or 1)
                samples[part.problem, part.name].append(
                    (float(part.score / part.max_score), float(rest), part.is_blank)
                )
    figures = []
    for part_key in sorted(samples, key=lambda key: key[0]):
        shares, rests, blanks = zip(*samples[part_key], strict=True)
        figures.append(
            PartFigures(
                *part_key, len(shares), fmean(shares), fmean(blanks), _discrimination(shares, rests)
            )
        )
    return figures


def _discrimination(shares: Sequence[float], rests: Sequence[float]) -> float | None:
    if len(shares) < LEAST_FOR_DISCRIMINATION or min(len(set(shares)), len(set(rests))) < 2:
        return None
    return correlation(shares, rests)


def part_names(quiz: Quiz, results: Sequence[Result]) -> dict[tuple[int, str], PartName]:
    """By problem and name, as the first sheet to have each part prints it."""
    titles = [problem.title for problem in quiz.problems]
    titles = [f"{t} (problem {n})" if titles.count(t) > 1 else t for n, t in enumerate(titles, 1)]
    names: dict[tuple[int, str], PartName] = {}
    for result in results:
        for question, problem, name, *_ in result.parts:
            if (problem, name) not in names and result.script:
                record = result.script.questions[question - 1]
                variant = Variant.from_record(quiz.problems[problem], record)
                for part in variant.setup.parts:
                    prompt = in_words(prompt_of(variant, part), variant.language)
                    own = PartName(titles[problem], part_letter(variant, part), prompt)
                    names.setdefault((problem, part.name), own)
    return names
