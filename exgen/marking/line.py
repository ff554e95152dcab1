"""A student's own line of working: what they wrote so far, and whether it can be followed."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from exgen.exact import Special, places_of
from exgen.method import Mistake, Numeric, Path, Plan, Rows, Work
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
    """The method cannot go on from it, as from a list of too few neighbours."""
    nonsense: bool
    """It is impossible or trivial, or was itself worked from such a part."""
    lone_number: Any = None


class Settled(NamedTuple):
    """One answered cell."""

    path: Path
    value: Any
    meant: Any
    """The exact value that it stands for; None if it is wrong."""
    correct: bool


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
    def __init__(self, variant: Variant) -> None:
        self._variant = variant
        self._steps: dict[str, Standing] = {}
        self._typed: dict[str, dict[Path, Any]] = {}
        self._meant: dict[str, dict[Path, Any]] = {}
        self._departures: dict[str, dict[Path, Any]] = {}
        """`_meant` without the numbers that passed as correct."""
        self.mistakes: list[Mistake] = []
        """Named mistakes that ran through a part: later parts are not charged for them again."""

    def _rests_on(self, part: Part) -> tuple[list[Standing], frozenset[str]]:
        nearest, between = _sources(self._variant.setup.plan, part.name, frozenset(self._steps))
        return [self._steps[name] for name in nearest], between

    def open_mistakes(self, part: Part) -> list[Mistake]:
        """Those that could lie between the student's earlier answers and this part."""
        between = self._rests_on(part)[1]
        return [
            mistake
            for mistake, parts in self._variant.setup.reach.items()
            if part in parts
            and not between.isdisjoint(mistake.recipes)
            and mistake not in self.mistakes
        ]

    def rules_out(self, mistake: Mistake) -> bool:
        """Whether it would have shown in an earlier part, which the student got right."""
        variant = self._variant
        work = variant.key.but([mistake])
        return any(
            differ(part, variant.values(part, work), variant.values(part))
            for part in variant.setup.reach[mistake]
            if part.name in self._steps and self._steps[part.name].all_correct
        )

    def has_strayed(self, part: Part) -> bool:
        steps, between = self._rests_on(part)
        carried = any(not between.isdisjoint(mistake.recipes) for mistake in self.mistakes)
        return carried or not all(step.all_correct for step in steps)

    def can_follow(self, part: Part) -> bool:
        steps = self._rests_on(part)[0]
        if any(step.unusable for step in steps):
            return False
        if isinstance(part.answer, Numeric):
            all_ones = all(s.lone_number == 1 for s in steps) and not all(s.sound for s in steps)
            return not all_ones and not any(step.nonsense for step in steps)
        half_right = 2 * sum(step.sound for step in steps) >= sum(step.size for step in steps)
        return half_right and all(2 * step.sound >= step.size for step in steps if step.size > 1)

    def works(self, part: Part, *further: Mistake) -> Iterator[Work]:
        """The ways the student may have gone on: from the exact values behind their answers or
        from the digits they wrote, with a calculator's precision or the sheet's."""
        variant = self._variant
        mistakes = (*self.mistakes, *further)
        given = [self._meant, self._typed] if self._typed != self._meant else [self._meant]
        if self.mistakes:
            # A cell that a mistake barely changed passed as correct, yet carries it on.
            yield variant.key.but(mistakes, self._departures)
        for cells in given:
            yield variant.key.but(mistakes, cells)
        if part.rests_on_rounding and not (self._rests_on(part)[1] - {part.name}).isdisjoint(
            variant.setup.plan.rounded
        ):
            for cells in given:
                yield variant.key.but(
                    mistakes, cells, variant.setup.rounders(variant.working_decimals)
                )
        if self.mistakes:
            # A mistake made once need not be made again.
            for cells in given:
                yield variant.key.but(further, cells)

    def record(self, part: Part, cells: Sequence[Settled], size: int) -> None:
        if not cells:
            return
        all_correct = all(cell.correct for cell in cells)
        sound = sum(cell.meant is not None for cell in cells)
        wrong = [cell.value for cell in cells if cell.meant is None]
        typed = {cell.path: cell.value for cell in cells}
        unusable = any(isinstance(value, Special) for value in wrong)
        nonsense, lone = False, None
        if isinstance(part.answer, Numeric):
            nonsense = (
                bool(wrong) and not unusable and _is_nonsense(part.answer, cells, wrong, size)
            )
            lone = cells[0].value if size == 1 else None
        elif isinstance(value := cells[0].value, tuple) and not part.step.over:
            typed[()], sound, size, unusable = self._members(part, value, cells[0].meant)
        if not all_correct:
            nonsense = nonsense or any(step.nonsense for step in self._rests_on(part)[0])
        self._steps[part.name] = Standing(sound, size, all_correct, unusable, nonsense, lone)
        if not unusable:
            self._typed[part.name] = typed
            self._meant[part.name] = typed | {c.path: c.meant for c in cells if c.meant is not None}
            passed = {c.path for c in cells if c.correct and isinstance(part.answer, Numeric)}
            self._departures[part.name] = {
                path: value for path, value in self._meant[part.name].items() if path not in passed
            }

    def _members(
        self, part: Part, given: tuple[Any, ...], meant: Any
    ) -> tuple[tuple[Any, ...], int, int, bool]:
        """A set in the order that later steps expect, its sound members, size, and usability."""
        if meant is not None:
            return meant, len(meant), len(meant), False
        right = self._variant.key[part.name]
        followed = next(self.works(part))[part.name] if self.can_follow(part) else right
        right, followed = (v if isinstance(v, tuple) else () for v in (right, followed))
        answer = part.answer
        if not (isinstance(answer, Rows) and answer.ordered):
            given = tuple(dict.fromkeys((*(m for m in followed if m in given), *given)))
        sound = max(len(set(given) & set(members)) for members in (right, followed))
        unusable = isinstance(answer, Rows) and (
            len(set(given)) != len(right) if answer.fixed_size else len(given) <= 1 < len(right)
        )
        return given, sound, max(len(given), len(right)), unusable


def _is_nonsense(answer: Numeric, cells: Sequence[Settled], wrong: list[Any], size: int) -> bool:
    for value in wrong:
        too_low = answer.low is not None and value < answer.low
        too_high = answer.high is not None and value > answer.high
        if too_low or too_high or (answer.count and places_of(value) != 0):
            return True
    first = wrong[0]
    if size == 1:
        return bool(first == 0)
    all_alike = 2 * len(wrong) >= len(cells) > 1 and all(cell.value == first for cell in cells)
    return all_alike and (len(cells) > 2 or first in (0, 1))
