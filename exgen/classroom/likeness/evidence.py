"""How much better answers fit another sheet than the student's own.

A fit is the natural logarithm of how much likelier a sheet makes the answers than chance does, so
an answer adds as much as its value is rare. Both sheets are judged alike: a share of the answers
stray from the sheet, and land where chance puts them. Evidence is the one fit less the other.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import log
from typing import NamedTuple

from exgen.classroom.likeness.candidate_sheets import Question, Sources
from exgen.classroom.likeness.sheet_index import Index, chance
from exgen.classroom.likeness.traces import Answer

_CHANGED = 1 / 5
"""The share of a copy's answers that stray."""
_SLIPPED = (0.05, 0.2, 0.4, 0.6, 0.8, 1)
"""That of a student's own. They get whichever suits them best, so weak work is no evidence."""
_SLIPS_PER_KEY = 3


class Fit(NamedTuple):
    """One question of a script, beside one on another sheet."""

    there: float = 0
    """To its key."""
    slips: float = 0
    """To the wrong answers of whoever sat it."""
    at_home: Sequence[float] = (0,) * len(_SLIPPED)
    """For each share of slips."""
    borrowed: int = 0
    """How many answers fit there, and are not right at home."""
    own: int = 0
    """How many are right at home alone."""
    changed: int = 0
    """How many fit neither."""
    shared: frozenset[str] = frozenset()
    """The boxes that fit both."""


def evidence(*fits: Fit) -> float:
    at_home = map(sum, zip(*(fit.at_home for fit in fits), strict=True))
    return sum(fit.there for fit in fits) - max(at_home, default=0)


def evidence_with_slips(script: Sequence[Fit]) -> float:
    """Slips in common link two scripts, but do not say which came first. So they only strengthen
    what the whole script's fit to the two keys says."""
    by_key = evidence(*script)
    return by_key + min(sum(fit.slips for fit in script), _SLIPS_PER_KEY * max(by_key, 0))


def _fit(strays: float, if_sound: float, by_chance: float) -> float:
    return log(strays + (1 - strays) * if_sound / by_chance)


class Comparison:
    """One question of a script, to be set beside others."""

    def __init__(self, sources: Sources, place: int, question: Question) -> None:
        self._sources, self._place, self.question = sources, place, question
        self._answers = question.trace.answers or {}
        at_home = [
            (answer.if_own, _chance(sources.keys, question.problem, box, answer))
            for box, answer in self._answers.items()
            if answer.if_own is not None and box in question.trace.key
        ]
        self._at_home = [sum(_fit(share, *own) for own in at_home) for share in _SLIPPED]

    def ceiling(self) -> Iterator[float]:
        """For each share of slips, the evidence if one sheet had every answer."""
        keys, problems = self._sources.keys, self._sources.problems(self._place, self.question)
        there = sum(
            _fit(_CHANGED, 1, min(_chance(keys, problem, box, answer) for problem in problems))
            for box, answer in self._answers.items()
            if answer.if_own is not None
        )
        return (max(there - at_home, 0) for at_home in self._at_home)

    def beside(self, partner: Question | None) -> Fit:
        if not (self._answers and partner) or partner.record == self.question.record:
            return Fit()
        keys, slips = self._sources.keys, self._sources.slips
        problem, theirs = partner.problem, partner.trace
        there, in_slips, borrowed, own, changed = 0.0, 0.0, 0, 0, 0
        shared, unexplained = set[str](), dict[str, Answer]()
        for box, answer in self._answers.items():
            is_right = answer.if_own != 0 and box not in self.question.trace.slips
            is_key = answer.fits(theirs.key.get(box))
            if not (is_key or answer.fits(theirs.slips.get(box))):
                own += is_right
                if is_right or box in theirs.key:
                    changed += not is_right
                    there += 0 if answer.if_own is None else log(_CHANGED)
                continue
            borrowed += not is_right
            if is_right:
                shared.add(box)
            if answer.if_own is None:
                continue
            by_chance = _chance(keys, problem, box, answer)
            if is_key:
                there += _fit(_CHANGED, 1, by_chance)
                unexplained |= {} if answer.if_own else {box: answer}
            else:
                others = max(slips.count(problem, box, answer) - 2, 0)
                as_slip = chance(answer, others, slips.questions[problem])
                in_slips += _fit(_CHANGED, 1, max(by_chance, as_slip))
        there -= _in_step(keys, problem, unexplained)
        return Fit(there, in_slips, self._at_home, borrowed, own, changed, frozenset(shared))


def _chance(keys: Index, problem: int, box: str, answer: Answer) -> float:
    others = max(keys.count(problem, box, answer) - 1, 0)
    return max(chance(answer, others, max(keys.size(problem, box) - 1, 0)), answer.as_slip)


def _in_step(keys: Index, problem: int, answers: Mapping[str, Answer]) -> float:
    """By how much values that go together are less rare than each makes it seem. Then several
    sheets have them all."""
    rarity = -sum(log(_chance(keys, problem, *pair)) for pair in answers.items())
    if not answers or rarity <= log(keys.questions[problem]):
        return 0
    first, *others = sorted((keys.holders(problem, *pair) for pair in answers.items()), key=len)
    twins = set(first)
    for holders in others:
        if len(twins) > 1:
            twins.intersection_update(holders)
    return rarity - log(keys.questions[problem] / (len(twins) - 1)) if len(twins) > 1 else 0
