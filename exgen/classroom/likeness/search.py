"""Finding answers that fit another issued sheet far better than the student's own."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import log

from exgen.classroom.likeness.candidate_sheets import Question, Source, Sources
from exgen.classroom.likeness.evidence import Comparison, Fit, evidence, evidence_with_slips
from exgen.classroom.likeness.traces import Trace
from exgen.classroom.results import Likeness, Script
from exgen.parallel import Runner
from exgen.records.key import Key

_ENOUGH = log(1000)
"""The evidence needed, over and above what trying so many sheets gives by chance."""
_SINGLED_OUT = log(1 / 4)
"""For each question, when only some of a script's questions fit."""
_CLEAR = log(100)
"""With so much, a question belongs to a finding however many of its answers were changed."""
_SECONDS_PER_SEARCH = 0.001

_Partners = Sequence[Question | None]
"""For each question of a script, the one on another sheet that it is set beside."""


def find_likenesses(
    key: Key, scripts: Sequence[Script], traces: Sequence[Sequence[Trace]], runner: Runner
) -> dict[int, Likeness]:
    """By the script's place in `scripts`."""
    doubted = [n for n, own in enumerate(traces) if own and own[0].answers is not None]
    if not doubted:
        return {}
    sources = Sources(key, scripts, traces, runner)
    found = runner.map("Comparing", _search, sources, doubted, _SECONDS_PER_SEARCH)
    return {n: likeness for n, likeness in zip(doubted, found, strict=True) if likeness}


def _search(sources: Sources, number: int) -> Likeness | None:
    script = sources.attempts[number]
    own = [Comparison(sources, place, question) for place, question in enumerate(script)]
    ceiling = min(map(sum, zip(*(question.ceiling() for question in own), strict=True)))
    if ceiling - log(sources.fewest_rivals) <= _ENOUGH:
        return None
    most, found = _ENOUGH, None
    for partners, luck in _tries(sources, script, own):
        fits = list(map(Comparison.beside, own, partners))
        some = [fit for fit in fits if evidence(fit) + _SINGLED_OUT > 0 and _belongs(fit)]
        in_part, as_whole = evidence(*some) + _SINGLED_OUT * len(some), evidence_with_slips(fits)
        beyond_luck = max(in_part, as_whole) - luck
        if beyond_luck > most and any(map(_belongs, fits)):
            most = beyond_luck
            found = _likeness(sources, script, partners, fits, as_whole > in_part)
    return found


def _belongs(fit: Fit) -> bool:
    """Whether it is part of the finding, once the script as a whole points to that sheet."""
    mostly = fit.borrowed + len(fit.shared) >= max(fit.own + fit.changed, 1)
    return (mostly and (fit.borrowed > fit.own or not fit.own)) or evidence(fit) > _CLEAR


def _tries(
    sources: Sources, script: Source, own: Sequence[Comparison]
) -> Iterator[tuple[_Partners, float]]:
    """Each with the evidence that the best of so many tries has by luck. A whole row keeps its
    numbering, but someone who reads the questions goes by the problem."""
    hits = [sources.hits(place, question) for place, question in enumerate(script)]
    for source, rivals in sources.candidates(hits):
        if not sources.is_export:
            yield source, log(rivals)
        if sources.is_export or [q.problem for q in source] != [q.problem for q in script]:
            problems = {question.problem: question for question in source}
            yield [problems.get(question.problem) for question in script], log(rivals)
    if sources.is_export:
        # An LMS deals each question apart, so any choice of its variants is a sheet.
        best = [_best_variant(sources, *pair) for pair in zip(own, hits, strict=True)]
        yield [variant for variant, _ in best], sum(luck for _, luck in best)


def _best_variant(
    sources: Sources, own: Comparison, hits: Counter[int]
) -> tuple[Question | None, float]:
    luck = log(sources.keys.questions[own.question.problem] or 1)
    variants = sources.variants(hits, own.question.problem)
    best = max(variants, key=lambda variant: evidence(own.beside(variant)), default=None)
    return (best, luck) if evidence(own.beside(best)) > luck else (None, 0)


def _likeness(
    sources: Sources,
    script: Source,
    partners: _Partners,
    fits: list[Fit],
    is_throughout: bool,
) -> Likeness:
    is_own = [fit.own > fit.borrowed + 1 for fit in fits]
    shared = {
        place: fit.shared
        for place, fit in enumerate(fits)
        if _belongs(fit) or (is_throughout and fit.borrowed and not is_own[place])
    }
    is_whole = not sources.is_export and all(partners) and not any(is_own)
    theirs = [
        partner if partner and (is_whole or place in shared) else question
        for place, (question, partner) in enumerate(zip(script, partners, strict=True))
    ]
    name = sources.name([theirs[place] for place in shared])
    return Likeness(name, [question.record for question in theirs], shared, is_whole)
