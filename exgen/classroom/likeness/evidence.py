"""How much better answers fit another sheet than the student's own.

A fit is the natural logarithm of how much likelier a sheet makes the answers than chance does, so
an answer adds as much as its value is rare. Both sheets are judged alike: a share of the answers
stray from the sheet, and land where chance puts them. Evidence is the one fit less the other.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from math import log
from typing import NamedTuple

from exgen.classroom.likeness.candidate_sheets import Question, Sources
from exgen.classroom.likeness.sheet_index import Index, chance
from exgen.classroom.likeness.traces import Answer, Value, slip_chance

_CHANGED = 1 / 5
"""The share of a copy's answers that stray."""
_SLIPPED = (0.05, 0.2, 0.4, 0.6, 0.8, 1)
"""That of a student's own. They get whichever suits them best, so weak work is no evidence."""
_LEAD = log(2)
"""With less, the query about two like scripts may fall on the one that was copied."""

_Chances = Sequence[tuple[float, float]]
"""For each answer, that of sound work on a sheet giving it, and that of its value by accident."""


class Fit(NamedTuple):
    """One question of a script, beside one on another sheet."""

    there: float = 0
    """To its key."""
    at_home: Sequence[float] = (0,) * len(_SLIPPED)
    """For each share of slips."""
    slips: float = 0
    """What it adds that whoever sat that sheet wrote the same wrong answers."""
    nearer: float = 0
    """How much nearer those lie to its key than to the student's own, as slips tend to."""
    chances: _Chances = ()
    """Here a slip in common is sound work if it follows through on their sheet alone."""
    borrowed: int = 0
    """How many answers fit there, and are not right at home."""
    own: int = 0
    """How many are right at home alone."""
    changed: int = 0
    """How many fit neither."""
    shared: frozenset[str] = frozenset()
    """The boxes that fit both."""


def evidence(*fits: Fit) -> float:
    return sum(fit.there for fit in fits) - _at_home(fits)


def evidence_with_slips(script: Sequence[Fit]) -> float:
    """Slips in common link two scripts, but do not say which came first. So they count only if the
    answers, slips and all, suit that key better than both chance and the student's own."""
    by_key, slips = evidence(*script), sum(fit.slips for fit in script)
    if not slips:
        return by_key
    chances = [pair for fit in script for pair in fit.chances]
    there = max(_fit(share, chances) for share in _SLIPPED)
    lead = there + sum(fit.nearer for fit in script) - _at_home(script)
    return by_key + slips if there > 0 and lead > _LEAD else by_key


def _at_home(fits: Sequence[Fit]) -> float:
    return max(map(sum, zip(*(fit.at_home for fit in fits), strict=True)), default=0)


def _fit(strays: float, chances: _Chances) -> float:
    return sum([log(strays + (1 - strays) * sound / accident) for sound, accident in chances])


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
        self._at_home = [_fit(share, at_home) for share in _SLIPPED]

    @cached_property
    def _uses(self) -> Counter[Value]:
        return Counter(answer.value for answer in self._answers.values())

    def ceiling(self) -> Iterator[float]:
        """For each share of slips, the evidence if one sheet had every answer."""
        keys, problems = self._sources.keys, self._sources.problems(self._place, self.question)
        chances = [
            (1, min(_chance(keys, problem, box, answer) for problem in problems))
            for box, answer in self._answers.items()
            if answer.if_own is not None
        ]
        there = _fit(_CHANGED, chances)
        return (max(there - at_home, 0) for at_home in self._at_home)

    def beside(self, partner: Question | None) -> Fit:
        if not (self._answers and partner) or partner.record == self.question.record:
            return Fit()
        keys, problem, theirs = self._sources.keys, partner.problem, partner.trace
        there, in_slips, nearer, borrowed, own, changed = 0.0, 0.0, 0.0, 0, 0, 0
        shared, unexplained, chances = set[str](), dict[str, Answer](), list[tuple[float, float]]()
        for box, answer in self._answers.items():
            is_right = answer.if_own != 0 and box not in self.question.trace.slips
            is_key = answer.fits(theirs.key.get(box))
            fits = is_key or answer.fits(theirs.slips.get(box))
            if not (fits or is_right or box in theirs.key):
                continue
            borrowed += fits and not is_right
            own += is_right and not fits
            changed += not (fits or is_right)
            if fits and is_right:
                shared.add(box)
            if answer.if_own is None:
                continue
            by_accident = _chance(keys, problem, box, answer) if fits else 1
            if_theirs: tuple[float, float] = is_key, by_accident
            there += _fit(_CHANGED, [if_theirs])
            if is_key and not answer.if_own:
                unexplained[box] = answer
            elif not (fits or answer.if_own):
                there += _as_a_change(answer, theirs.key.get(box))
            elif fits and not is_key:
                as_slip = max(by_accident, self._as_their_slip(problem, box, answer))
                in_slips += _fit(_CHANGED, [(1, as_slip)]) - log(_CHANGED)
                if box in theirs.followed and not answer.if_own:
                    if_theirs = 1, as_slip
                else:
                    nearer += log(_times_nearer(answer, theirs.key.get(box)) or 1)
            chances.append(if_theirs)
        return Fit(
            there - _in_step(keys, problem, unexplained),
            self._at_home,
            in_slips,
            nearer,
            chances,
            borrowed,
            own,
            changed,
            frozenset(shared),
        )

    def _as_their_slip(self, problem: int, box: str, answer: Answer) -> float:
        """The chance that both wrote it by accident. Anyone may fill boxes with one number."""
        if self._uses[answer.value] > 1 or answer.value in (0, 1):
            return 1
        slips = self._sources.slips
        others = max(slips.count(problem, box, answer) - 2, 0)
        return chance(answer, others, slips.questions[problem])


def _times_nearer(answer: Answer, theirs: Value | None) -> float:
    """How much likelier it is as a slip from their value than from the own. 1 if nothing tells."""
    return slip_chance(answer.value, theirs, answer.reach) / answer.as_slip if answer.as_slip else 1


def _as_a_change(answer: Answer, theirs: Value | None) -> float:
    """Half of a copy's changed answers are taken to stay near the original. At best that makes up
    for straying, so such an answer is never evidence by itself."""
    return log(min((1 + _times_nearer(answer, theirs)) / 2, 1 / _CHANGED))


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
