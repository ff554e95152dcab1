"""The steps and mistakes of a method that are in force for one variant."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from exgen.method.answers import AnswerType, Given
from exgen.method.checking import check_in_force, check_method
from exgen.method.step import Mistake, Step, always

_MOST_SHARED = 32


def _in_force(
    method: Iterable[Step], decide: Callable[[Given[Any]], Any]
) -> tuple[list[Step], list[AnswerType | None], list[Mistake]]:
    """`decide` calls a function of the data and settings."""
    steps = [step for step in method if step.when is always or decide(step.when)]
    answers = [decide(step.answer) if callable(step.answer) else step.answer for step in steps]
    mistakes = [m for step in steps for m in step.mistakes if m.when is always or decide(m.when)]
    return steps, answers, mistakes


class Plan:
    def __init__(self, method: Iterable[Step], data: Any, settings: Any) -> None:
        self.method = tuple(method)
        self.settings = settings
        steps, answers, mistakes = _in_force(self.method, lambda given: given(data, settings))
        self.steps = {step.name: step for step in steps}
        self.answers = {s.name: a for s, a in zip(steps, answers, strict=True) if a is not None}
        self.mistakes = tuple(mistakes)
        self.rounded = frozenset(name for name, own in self.answers.items() if own.is_rounded)
        self.ancestors: dict[str, frozenset[str]] = {}
        for step in steps:
            parents = [need for need in step.recipe.needs if need not in ("data", "settings")]
            self.ancestors[step.name] = frozenset(parents).union(
                *map(self.ancestors.__getitem__, parents)
            )
        self._alternatives: dict[tuple[tuple[str, Any], ...], Planner] = {}

    def reaches(self, mistake: Mistake, name: str) -> bool:
        return name in mistake.recipes or not self.ancestors[name].isdisjoint(mistake.recipes)

    def under(self, data: Any, changes: Mapping[str, Any]) -> Plan:
        key = tuple(changes.items())
        if key not in self._alternatives:
            settings = self.settings.model_copy(update=changes)
            self._alternatives[key] = Planner(self.method, settings)
        return self._alternatives[key].plan(data)


@lru_cache(maxsize=4096)  # scripts mostly answer the same parts
def trace(
    plan: Plan, needs: tuple[str, ...], answered: frozenset[str]
) -> tuple[tuple[str, ...], frozenset[str]]:
    """The answered steps that `needs` lead back to first, and the others on the way."""
    reached = [need for need in needs if need in plan.steps]
    for name in reached:
        if name not in answered:
            own = plan.steps[name].recipe.needs
            reached += (need for need in own if need in plan.steps and need not in reached)
    return tuple(name for name in reached if name in answered), frozenset(reached) - answered


class Planner:
    """Makes each variant's plan. Variants with the same things in force get the same one, and so
    share all that is worked out from it."""

    def __init__(self, steps: Sequence[Step] | Given[Sequence[Step]], settings: Any) -> None:
        self._steps, self._settings = steps, settings
        self._shared: list[tuple[Plan, list[tuple[Given[Any], Any]]]] = []
        """Each plan, with what the functions that look at the data must give for it to fit."""

    def plan(self, data: Any) -> Plan:
        for plan, conditions in self._shared:
            if all(given(data, self._settings) == result for given, result in conditions):
                return plan
        results: dict[Given[Any], Any] = {}

        def decide(given: Given[Any]) -> Any:
            return results.setdefault(given, given(data, self._settings))

        method = check_method(decide(self._method))
        check_in_force(*_in_force(method, decide))
        plan = Plan(method, data, self._settings)
        conditions = [pair for pair in results.items() if self._needs_data(*pair)]
        self._shared = [(plan, conditions), *self._shared[:_MOST_SHARED]]
        return plan

    def _method(self, data: Any, settings: Any) -> Any:
        steps = self._steps(data, settings) if callable(self._steps) else self._steps
        return tuple(steps) if isinstance(steps, Iterable) else steps

    def _needs_data(self, given: Given[Any], result: Any) -> bool:
        """Most go by the settings alone. Asking again would slow marking by up to a quarter."""
        try:
            return bool(given(_Withheld(), self._settings) != result)
        except (LookedAt, Exception):
            return True


class LookedAt(BaseException):
    """No author's `except`, nor `getattr` with a default, swallows it."""


class _Withheld:
    def __getattribute__(self, name: str) -> Any:
        raise LookedAt
