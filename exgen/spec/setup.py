"""A problem under one choice of its settings: the steps in force and the parts asked."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import product
from typing import Any, NamedTuple

from exgen import reading
from exgen.errors import Unreadable
from exgen.exact import UNDEFINED, Fraction, Number, Rational, Real, Special, exact_text, round_to
from exgen.method import AnswerType, Mistake, Path, Plan, Step, Work
from exgen.method.work import Rounder
from exgen.spec.rules import Rule

_NOT_NUMBERS = frozenset((type(None), Special))


class Cell(NamedTuple):
    name: str
    """Such as `distances.3` or `votes.Pass`."""
    path: Path


@dataclass(frozen=True, eq=False)
class Part:
    name: str
    step: Step
    answer: AnswerType
    rule: Rule
    rests_on_rounding: bool
    """Whether an earlier step is rounded when the work is done by hand."""

    def cells(self, data: Any, settings: Any) -> tuple[Cell, ...]:
        if self.step.over and (numbers := self.step.over[0].numbers):
            rows = enumerate(numbers(data, settings))
            return tuple([Cell(f"{self.name}.{row}", (at,)) for at, row in rows])
        axes = tuple(
            [
                tuple(axis.labels(data, settings))
                if axis.keyed
                else len(axis.labels(data, settings))
                for axis in self.step.over
            ]
        )
        return _cells(self.name, axes, self.step.triangle)

    def share(self, cells: int) -> Rational:
        """What each of so many cells is worth."""
        return Fraction(self.rule.marks, cells)

    def are_numbers(self, *values: Any) -> bool:
        """Whether these cells are compared within tolerance: none is missing or a word."""
        return self.answer.is_number and _NOT_NUMBERS.isdisjoint(map(type, values))

    def failing_as_printed(self, values: Iterable[Any]) -> list[Number]:
        """The numbers that, written as asked, would not be accepted."""
        rule, numbers = self.rule, filter(self.are_numbers, values)
        if rule.form == "exact":
            return [number for number in numbers if not _can_be_typed(number)]
        return [number for number in numbers if not rule.accepts(rule.round(number), number)]

    def readings(self, answer: Any) -> tuple[Number, ...]:
        """What a number may be, if it is in the form asked for: `1,234` may be two things."""
        if type(answer) is not reading.Reading:
            return (answer,) if self.are_numbers(answer) else ()
        return answer.values if answer.is_decimal or self.rule.form != "decimal" else ()

    def match(self, answer: Any, expected: Any) -> Any:
        """The value of an answer if it passes for `expected`; otherwise None."""
        if expected is None:
            return None
        if type(answer) is not reading.Reading and not self.are_numbers(answer, expected):
            return answer if self.answer.same(answer, expected) else None
        rule = self.rule
        for value in self.readings(answer) if type(expected) is not Special else ():
            if value == expected if rule.form == "exact" else rule.accepts(value, expected):
                return value
        return None

    @property
    def takes_decimals(self) -> bool:
        return self.answer.is_number and not self.rule.choices and self.rule.form != "exact"


def _can_be_typed(number: Number) -> bool:
    """An exact form may be too long for a box."""
    try:
        return type(number) is not Real or number in reading.read_number(exact_text(number)).values
    except Unreadable:
        return False


def cell_name(part: str, path: Path) -> str:
    return ".".join((part, *(str(key + 1) if isinstance(key, int) else key for key in path)))


@lru_cache(maxsize=512)  # variants share their shape
def _cells(name: str, axes: tuple[int | tuple[str, ...], ...], triangle: bool) -> tuple[Cell, ...]:
    paths: Any = product(*(range(axis) if isinstance(axis, int) else axis for axis in axes))
    return tuple(
        Cell(cell_name(name, path), path) for path in paths if not triangle or path[1] < path[0]
    )


class Setup:
    def __init__(
        self, plan: Plan, rules: Mapping[str, Rule], suited: Mapping[str, int] | None = None
    ) -> None:
        self.plan = plan
        self.suited = suited or {}
        """The places of each step, asked or not, whose precision the spec leaves to us."""
        self.parts = tuple(
            Part(
                name,
                step,
                plan.answers[name],
                rules[name],
                bool(plan.ancestors[name] & plan.rounded),
            )
            for name, step in plan.steps.items()
            if name in rules
        )
        self.marks: Rational = sum(part.rule.marks for part in self.parts)
        needed = frozenset(rules).union(*(plan.ancestors[name] for name in rules))
        self.steps = tuple(step for name, step in plan.steps.items() if name in needed)
        """The asked steps and all that they rest on, in order."""
        self._rounders: dict[tuple[int, bool], dict[str, Rounder]] = {}

    def rounders(self, places: int, as_printed: bool = False) -> Mapping[str, Rounder]:
        """Hand rounding: every step to `places` or, `as_printed`, asked ones as the sheet asks."""
        if (places, as_printed) not in self._rounders:
            rounders: dict[str, Rounder] = dict.fromkeys(
                self.plan.rounded, partial(round_to, places=places)
            )
            for part in self.parts if as_printed else ():
                if part.name in rounders and part.rule.form != "exact":
                    rounders[part.name] = part.rule.round
            self._rounders[places, as_printed] = rounders
        return self._rounders[places, as_printed]

    def ill_posed(self, work: Work, allowed: Collection[str]) -> str | None:
        """What the first check that this work fails has against it."""
        for step in self.steps:
            for check in step.checks:
                if (
                    check.code not in allowed
                    and work[step.name] is not UNDEFINED
                    and work.call(check.recipe)
                ):
                    return check.problem
        return None

    @cached_property
    def reach(self) -> Mapping[Mistake, tuple[Part, ...]]:
        """For each mistake in force, the parts in which it could be recognised."""
        diagnosed = [part for part in self.parts if part.answer.is_diagnosed]
        return {
            mistake: tuple(part for part in diagnosed if self.plan.reaches(mistake, part.name))
            for mistake in self.plan.mistakes
        }

    @cached_property
    def reaching(self) -> Mapping[Part, list[Mistake]]:
        """The same the other way round."""
        return {part: [m for m in self.reach if part in self.reach[m]] for part in self.parts}
