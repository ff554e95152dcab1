"""A student's own line of working: what they wrote so far, and whether it can be followed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from exgen.exact import UNDEFINED, Special, places_of
from exgen.marking.verdicts import CellMark
from exgen.method import Mistake, Numeric, Path, Plan, Rows, Work, cells_at
from exgen.spec import Part
from exgen.variants import Variant
from exgen.variants.fairness import differ


class Standing(NamedTuple):
    """How one answered part bears on later ones."""

    sound: int
    """Cells, or members of a set, that are right, followed through or a named mistake."""
    size: int
    all_correct: bool
    unusable: bool
    """The method cannot go on from it, as from a list of one neighbour."""
    nonsense: bool
    """It is impossible or trivial, or was itself worked from such a part."""
    strayed: bool
    """It, or a part that it rests on, is not all correct."""
    lone_number: Any = None


@lru_cache(maxsize=4096)
def _sources(
    plan: Plan, name: str, answered: frozenset[str]
) -> tuple[tuple[str, ...], frozenset[str]]:
    """The answered steps that a step rests on most directly, and the unanswered ones between."""
    nearest: dict[str, None] = {}
    between, pending = {name}, [name]
    while pending:
        for need in plan.steps[pending.pop()].recipe.needs:
            if need in answered:
                nearest[need] = None
            elif need in plan.steps and need not in between:
                between.add(need)
                pending.append(need)
    return tuple(nearest), frozenset(between)


class Line:
    """Earlier parts are looked into only when a later answer misses the key."""

    def __init__(self, variant: Variant) -> None:
        self.variant = variant
        self.mistakes: list[Mistake] = []
        """Named mistakes that ran through a part: later parts are not charged for them again."""
        self._unseen: list[tuple[Part, Sequence[CellMark]]] = []
        self._steps: dict[str, Standing] = {}
        self._typed: dict[str, dict[Path, Any]] = {}
        self._meant: dict[str, dict[Path, Any]] = {}
        self._departures: dict[str, dict[Path, Any]] = {}
        """`_meant` without the numbers that passed as correct."""

    def record(self, part: Part, marks: Sequence[CellMark]) -> None:
        self._unseen.append((part, marks))

    def _rests_on(self, part: Part) -> tuple[list[Standing], frozenset[str]]:
        unseen, self._unseen = self._unseen, []
        for earlier, marks in unseen:
            self._take_in(earlier, marks)
        nearest, between = _sources(self.variant.setup.plan, part.name, frozenset(self._steps))
        return [self._steps[name] for name in nearest], between

    def open_mistakes(self, part: Part) -> list[Mistake]:
        """Those that could lie between the student's earlier answers and this part."""
        between = self._rests_on(part)[1]
        return [
            mistake
            for mistake, parts in self.variant.setup.reach.items()
            if part in parts
            and not between.isdisjoint(mistake.recipes)
            and mistake not in self.mistakes
        ]

    def rules_out(self, mistake: Mistake) -> bool:
        """Whether it would have shown in an earlier part, which the student got right."""
        variant = self.variant
        work = variant.key.but([mistake])
        return any(
            differ(part, variant.values(part, work), variant.values(part))
            for part in variant.setup.reach[mistake]
            if part.name in self._steps and self._steps[part.name].all_correct
        )

    def has_strayed(self, part: Part) -> bool:
        steps, between = self._rests_on(part)
        carried = any(not between.isdisjoint(mistake.recipes) for mistake in self.mistakes)
        return carried or any(step.strayed for step in steps)

    def can_follow(self, part: Part) -> bool:
        steps = self._rests_on(part)[0]
        if any(step.unusable for step in steps):
            return False
        if isinstance(part.answer, Numeric):
            return not _are_trivial(steps) and not any(step.nonsense for step in steps)
        half_right = 2 * sum(step.sound for step in steps) >= sum(step.size for step in steps)
        return half_right and all(2 * step.sound >= step.size for step in steps if step.size > 1)

    def is_copy(self, part: Part, value: Any) -> bool:
        """Whether a number only repeats an earlier one, in work with nothing sound in it yet.
        A right label or row may be luck, and does not count."""
        answers = self.variant.setup.plan.answers
        return (
            isinstance(part.answer, Numeric)
            and not any(
                step.sound and isinstance(answers[name], (Numeric, Rows))
                for name, step in self._steps.items()
            )
            and any(
                isinstance(answers[name], Numeric) and value in cells.values()
                for name, cells in self._typed.items()
            )
        )

    def results(self, part: Part, *further: Mistake) -> Iterator[list[Any]]:
        """The part's cells by each way in which the student may have gone on, likeliest first."""
        paths = [cell.path for cell in self.variant.cells[part.name]]
        for work in self._works(part, further):
            yield cells_at(work.unrounded(part.name), paths)

    def knock_ons(self, part: Part, written: list[Any]) -> Iterator[list[Any]]:
        """For a part whose cells rest on one another: each, given the cells written before it."""
        if part.step.onward and not any(isinstance(cell, Special) for cell in written):
            for work in self._works(part, ()):
                # Their own earlier values may lead to a division by zero.
                with suppress(ArithmeticError):
                    if all(work[need] is not UNDEFINED for need in part.step.onward.needs):
                        yield work.call(part.step.onward)(written)

    def _works(self, part: Part, further: tuple[Mistake, ...]) -> Iterator[Work]:
        """From the exact values behind their answers or from the digits they wrote, with a
        calculator's precision or the sheet's."""
        between = self._rests_on(part)[1]
        variant, key = self.variant, self.variant.key
        mistakes = (*self.mistakes, *further)
        if self.mistakes:
            # A cell that a mistake barely changed passed as correct, yet carries it on.
            yield key.but(mistakes, self._departures)
        yield key.but(mistakes, self._meant)
        given = [self._meant]
        if self._typed != self._meant:
            given.append(self._typed)
            yield key.but(mistakes, self._typed)
        if not self.mistakes and self.has_strayed(part):
            # Likewise for a slip, which an unrounded calculator carries through such a cell.
            yield key.but(mistakes, self._departures)
        if part.rests_on_rounding and (between - {part.name}) & variant.setup.plan.rounded:
            for cells in given:
                yield key.but(mistakes, cells, variant.setup.rounders(variant.working_decimals))
        if self.mistakes:
            # A mistake made once need not be made again.
            for cells in given:
                yield key.but(further, cells)

    def _take_in(self, part: Part, marks: Sequence[CellMark]) -> None:
        cells = self.variant.cells[part.name]
        answered = {c.path: m for c, m in zip(cells, marks, strict=False) if m.value is not None}
        if not answered:
            return
        typed = {path: mark.value for path, mark in answered.items()}
        meant = {path: mark.meant for path, mark in answered.items() if mark.meant is not None}
        passed = {path for path, mark in answered.items() if mark.verdict == "correct"}
        wrong = [value for path, value in typed.items() if path not in meant]
        sound, size, all_correct = len(meant), len(cells), len(passed) == len(answered)
        unusable = any(isinstance(value, Special) for value in wrong)
        nonsense, lone = False, None
        if isinstance(part.answer, Numeric):
            if wrong and not unusable:
                nonsense = _is_nonsense(part.answer, list(typed.values()), wrong, size)
            lone = marks[0].value if size == 1 else None
        elif isinstance(typed.get(()), tuple):
            typed[()], sound, size, unusable = self._members(part, typed[()], meant.get(()))
            meant = typed if meant else meant
        earlier = self._rests_on(part)[0]
        nonsense = nonsense or (not all_correct and any(step.nonsense for step in earlier))
        strayed = not all_correct or any(step.strayed for step in earlier)
        self._steps[part.name] = Standing(
            sound, size, all_correct, unusable, nonsense, strayed, lone
        )
        if not unusable:
            self._typed[part.name], self._meant[part.name] = typed, (meant := typed | meant)
            stale = passed if isinstance(part.answer, Numeric) else ()
            self._departures[part.name] = {p: v for p, v in meant.items() if p not in stale}

    def _members(
        self, part: Part, given: tuple[Any, ...], meant: Any
    ) -> tuple[tuple[Any, ...], int, int, bool]:
        """A set in the order that later steps expect, its sound members, size, and usability."""
        answer = part.answer
        is_set = not (isinstance(answer, Rows) and answer.ordered)
        if meant is not None:
            # The right rows may come in another order by the student's own distances.
            if is_set and self.has_strayed(part) and self.can_follow(part):
                own = next(self.results(part))[0]
                meant = own if part.same(own, meant) else meant
            return meant, len(meant), len(meant), False
        right = self.variant.key[part.name]
        followed = next(self.results(part))[0] if self.can_follow(part) else right
        right, followed = (v if isinstance(v, tuple) else () for v in (right, followed))
        if is_set:
            given = tuple(dict.fromkeys((*(m for m in followed if m in given), *given)))
        sound = max(len(set(given) & set(members)) for members in (right, followed))
        unusable = False
        if isinstance(answer, Rows) and len(set(given)) != len(right):
            count = answer.count(self.variant.data, self.variant.settings)
            # One row, or all of them, leaves nothing to work out; an order needs every row.
            must_fit = answer.ordered or len(set(given)) == count or len(set(given)) < len(given)
            too_few = len(given) <= 1 < len(right) or (answer.fixed_size and not given)
            unusable = too_few or (answer.fixed_size and must_fit)
        return given, sound, max(len(given), len(right)), unusable


def _are_trivial(steps: list[Standing]) -> bool:
    """Whether these parts are single numbers that are all 1, or all one made-up number."""
    if all(step.sound for step in steps):
        return False
    first = steps[0].lone_number
    if first is None or any(step.lone_number != first for step in steps):
        return False
    return bool(first == 1) or (len(steps) > 1 and not any(step.sound for step in steps))


def _is_nonsense(answer: Numeric, values: list[Any], wrong: list[Any], size: int) -> bool:
    for value in wrong:
        too_low = answer.low is not None and value < answer.low
        too_high = answer.high is not None and value > answer.high
        if too_low or too_high or (answer.count and places_of(value) != 0):
            return True
    first = wrong[0]
    if size == 1:
        return bool(first == 0)
    all_alike = 2 * len(wrong) >= len(values) > 1 and all(value == first for value in values)
    return all_alike and (len(values) > 2 or first in (0, 1))
