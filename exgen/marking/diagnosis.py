"""Naming the mistake behind answers that are neither right nor followed through."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from exgen.exact import UNDEFINED
from exgen.marking.line import Line
from exgen.marking.matching import match
from exgen.method import Mistake
from exgen.spec import Part


class _Fit(NamedTuple):
    hits: dict[int, tuple[Any, Any]]
    """By cell: the value read, and the one that the mistake gives."""
    runs_through: bool
    misses: int
    """Answered cells that the mistake would have changed, but that do not show it."""


def diagnose(
    part: Part, line: Line, unexplained: Mapping[int, Any], sound: Mapping[int, Any]
) -> Iterator[tuple[int, Any, Any, Mistake | None]]:
    """For each cell that one mistake alone explains: its index, its value, the value that the
    mistake gives, and the mistake, or None if the student has already paid for it."""
    if not (mistakes := line.open_mistakes(part)):
        return
    followed = line if line.can_follow(part) else Line(line.variant)
    fits = {m: fit for m in mistakes if (fit := _fit(part, m, followed, unexplained, sound))}
    charged = {mistake.code for mistake in followed.mistakes}
    for index in unexplained if fits else ():
        rivals = [((len(f.hits), -f.misses), m) for m, f in fits.items() if index in f.hits]
        best = [mistake for rank, mistake in rivals if rank == max(r for r, _ in rivals)]
        if best[1:]:
            best = [mistake for mistake in best if not line.rules_out(mistake)] or best
        if len({mistake.code for mistake in best}) == 1:
            mistake, fit = best[0], fits[best[0]]
            yield index, *fit.hits[index], None if mistake.code in charged else mistake
            if fit.runs_through and mistake not in line.mistakes:
                line.mistakes.append(mistake)


def _fit(
    part: Part,
    mistake: Mistake,
    line: Line,
    unexplained: Mapping[int, Any],
    sound: Mapping[int, Any],
) -> _Fit | None:
    """One cell of many may match by chance, so that alone names only an isolated slip."""
    hits: dict[int, tuple[Any, Any]] = {}
    mistaken: list[Any] = []
    for results in line.results(part, mistake):
        mistaken = mistaken or results
        for index, answer in unexplained.items():
            own = results[index]
            if own is UNDEFINED or (type(own) is tuple and not own):
                continue  # `undefined` and `none` are too easy a guess to earn credit
            if (value := match(part, answer, own)) is not None:
                hits.setdefault(index, (value, own))
        if len(hits) == len(unexplained):
            break
    only_zeros = all(value == 0 for value in sound.values())
    if not hits or (only_zeros and all(value == 0 != own for value, own in hits.values())):
        return None  # a guess of 0 may merely lie near a tiny result
    plain = next(line.results(part))
    misses = sum(
        not _alike(part, mistaken[index], plain[index])
        and not (index in sound and _alike(part, sound[index], mistaken[index]))
        for index in (*unexplained, *sound)
        if index not in hits
    )
    if len(hits) > misses:
        return _Fit(hits, True, misses)
    mostly_sound = 2 * (len(hits) + len(sound)) >= len(unexplained) + len(sound)
    return _Fit(hits, False, misses) if mistake.isolated and mostly_sound else None


def _alike(part: Part, a: Any, b: Any) -> bool:
    return part.rule.accepts(a, b) if part.are_numbers(a, b) else part.same(a, b)
