"""Trying a spec over many seeds, to learn what a class would get."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from math import sqrt
from time import process_time
from typing import Any

from math_core import LatexError

from exgen.authoring.sitting import Sitting, sit
from exgen.document import Paper
from exgen.errors import InputError
from exgen.exact import plain
from exgen.marking import mark
from exgen.render.formats.html import html_blocks
from exgen.render.renderer import FORMATS, Renderer
from exgen.spec import Part, Problem, Quiz, Spec, load_quiz
from exgen.variants import Variant, draw_variant, question_text
from exgen.variants.fairness import telling

_LOW_ACCEPTANCE = 0.01
# Fewer seeds than this say too little to warn about repeats or guessing.
_ENOUGH_SEEDS = 20
_LUCK = 4  # standard deviations


@dataclass(frozen=True)
class Spread:
    """The answers to one part over all the seeds."""

    distinct: int
    commonest: dict[str, int]
    """Up to eight answers as the key prints them, and how often each came up."""


@dataclass(frozen=True)
class LintReport:
    """What one problem does over many seeds."""

    title: str
    kind: str
    fixed: bool
    seeds: int
    acceptance: float
    """The share of draws that were fair."""
    rejections: dict[str, int]
    distinct: int
    answers: dict[str, Spread]
    hidden_mistakes: list[str]
    """Those that no asked part showed in any variant."""
    ms_per_variant: float
    warnings: list[str]
    faults: list[str]
    without_work: Sitting | None
    """What it earns to sit the problem without working; None for fixed data or too few seeds."""

    @property
    def sound(self) -> bool:
        return not self.faults

    def to_json(self) -> dict[str, Any]:
        return {"sound": self.sound, **asdict(self)}


def lint(spec: Spec | Problem | Quiz, seeds: int = 100) -> list[LintReport]:
    """A report on each problem of a spec, over the variants that `solve` gives from seed 1 up.

    Raises `InputError` if a problem cannot be loaded or drawn.
    """
    if seeds < 1:
        raise InputError(f"{seeds} seeds cannot be tried", "ask for 1 or more")
    quiz = load_quiz(spec)
    renderer = Renderer(quiz.look)
    return [_report(problem, seeds, renderer) for problem in quiz.problems]


def _report(problem: Problem, seeds: int, renderer: Renderer) -> LintReport:
    draw_variant(problem, "1")  # imports and pilot draws are paid once, so they are not timed
    rejections: Counter[str] = Counter()
    start = process_time()
    variants = [draw_variant(problem, str(n + 1), tally=rejections) for n in range(seeds)]
    seconds = process_time() - start
    seed_of: dict[Variant, int] = {}
    for seed, variant in enumerate(variants, 1):
        seed_of.setdefault(variant, seed)  # fixed data give one variant again and again
    different = list({(v.option, str(problem.form.write(v.data))): v for v in variants}.values())
    answers = _answers(variants)
    acceptance = seeds / (seeds + rejections.total())
    faults: dict[str, str] = {}
    for variant, seed in seed_of.items():
        for fault in _faults(variant):
            faults.setdefault(fault, f"seed {seed}: {fault}")
    if not faults:
        _render(variants[0], renderer)
    sitting, warnings = None, []
    if by_hand := [part for part in variants[0].setup.parts if part.answer.is_marked_by_hand]:
        warnings = [warning for part in by_hand for warning in _rubric_gaps(part)]
    elif problem.data is None and seeds >= _ENOUGH_SEEDS:
        warnings = [*_scarcity(acceptance, len(different), seeds), *_guessable(variants, answers)]
        if not faults:
            sitting = sit(variants)
            warnings += sitting.warnings()
    return LintReport(
        title=problem.title,
        kind=problem.kind_name,
        fixed=problem.data is not None,
        seeds=seeds,
        acceptance=acceptance,
        rejections=dict(rejections.most_common()),
        distinct=len(different),
        answers={name: Spread(len(c), dict(c.most_common(8))) for name, c in answers.items()},
        hidden_mistakes=_hidden_mistakes(different),
        ms_per_variant=round(1000 * seconds / seeds, 2),
        warnings=warnings,
        faults=list(faults.values()),
        without_work=sitting,
    )


def _answers(variants: Sequence[Variant]) -> dict[str, Counter[str]]:
    answers: dict[str, Counter[str]] = {}
    for variant in variants:
        key = variant.printed_key()
        for name, boxes in variant.boxes_of.items():
            answers.setdefault(name, Counter())["; ".join(key[box] for box in boxes)] += 1
    return answers


def _render(variant: Variant, renderer: Renderer) -> None:
    """The solution sheet holds the question too, so this tries both in every format."""
    question = question_text(variant, solved=True)
    paper = Paper(
        question.title, (question,), question.marks, is_solution=True, language=variant.language
    )
    for format in FORMATS:
        renderer.render(paper, format, "lint")


def _faults(variant: Variant) -> Iterator[str]:
    for cell in mark(variant, variant.printed_key()).parts.values():
        if cell.verdict not in ("correct", "unmarked"):
            yield f"the printed key to `{cell.part}` is marked {cell.verdict}"
    question = question_text(variant, solved=True)
    if not question.solution:
        yield "there is no worked solution"
    try:
        html_blocks((*question.body, *question.solution))
    except LatexError as error:
        yield f"some maths cannot be typeset ({str(error).partition(': ')[2]})"


def _rubric_gaps(part: Part) -> Iterator[str]:
    given = part.answer.rubric
    if given and given[0][1] is not None and part.answer.usual_marks < part.rule.marks:
        most, worth = plain(part.answer.usual_marks, 2), plain(part.rule.marks, 2)
        yield f"the rubric gives at most {most} of the {worth} marks: add points, or lower `marks`"


def _hidden_mistakes(variants: Sequence[Variant]) -> list[str]:
    in_force: set[str] = set()
    shown: set[str] = set()
    for variant in variants:
        mistakes = variant.setup.plan.mistakes
        in_force.update(mistake.code for mistake in mistakes)
        if not shown.issuperset(mistake.code for mistake in mistakes):
            shown.update(mistake.code for mistake in telling(variant, mistakes))
    return sorted(in_force - shown)


def _scarcity(acceptance: float, distinct: int, seeds: int) -> Iterator[str]:
    if acceptance < _LOW_ACCEPTANCE:
        yield "few draws are fair, so builds will be slow: see what rejects them"
    if distinct < 0.8 * seeds:
        yield f"{seeds} seeds gave only {distinct} different variants: widen the ranges or pools"


def _guessable(variants: Sequence[Variant], answers: dict[str, Counter[str]]) -> Iterator[str]:
    """Parts whose commonest answer comes up more often than luck explains."""
    variant = variants[0]
    for part in variant.setup.parts:
        chance = 1 / 4
        if part.rule.choices:
            chance = 1 / part.rule.choices
        elif (picks := part.answer.picks(variant)) and not part.answer.lists_rows:
            chance = 1 / len(picks)
        counts = answers[part.name]
        (answer, count), total = counts.most_common(1)[0], counts.total()
        if count > total * chance + _LUCK * sqrt(total * chance * (1 - chance)):
            yield f"`{part.name}` is {answer} in {count / total:.0%} of variants: it can be guessed"
