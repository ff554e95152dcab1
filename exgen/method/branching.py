"""One table under several settings or queries: the branches' plans, merged into one.

A step that the branches work alike is there once. Any other has a copy for each way of working
it, named after its branch, as `label_k3` is. Whether they work it alike goes by what it looks at
and never by its value, so the boxes on a sheet give no answer away.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from inspect import getmembers, isfunction, signature
from itertools import chain, product
from typing import Any, TypeVar

from exgen.method.answers import AnswerType, Given
from exgen.method.cells import Axis
from exgen.method.checking import KindError
from exgen.method.model import QUERIES, Data, Model, Settings
from exgen.method.plan import LookedAt, Plan, Planner
from exgen.method.step import Fork, Mistake, Recipe, Step, Way, always
from exgen.method.work import Work

_Model = TypeVar("_Model", bound=Model)
_MOST_KEPT = 256

# For each thing that is varied, which of its ways a branch takes.
_Turns = tuple[int, ...]
# For each of a branch's steps, the varied things that bear on it.
_Bearing = Mapping[str, Sequence[int]]
# For each branch, the steps that it works apart from those that differ in one varied thing alone.
_Apart = Mapping[_Turns, frozenset[str]]


@dataclass(frozen=True, eq=False)
class Branch:
    ways: tuple[Way, ...]
    settings: Settings
    planner: Planner

    def data(self, whole: Data) -> Data:
        for way in self.ways:
            if way.is_query and way.value > 1:
                return _afresh(whole, {way.key: getattr(whole, QUERIES)[way.value - 1]})
        return whole

    def key(self, whole: Data) -> Work:
        """As if it were the only branch."""
        data = self.data(whole)
        return Work(self.planner.plan(data), data)

    def bound(self, given: Any) -> Any:
        """A function of data and settings, made to see this branch's. Anything else is itself."""
        return (lambda data, _: given(self.data(data), self.settings)) if callable(given) else given


class Branching:
    """Makes each variant's plan, as a `Planner` does. With nothing varied it is that planner's."""

    def __init__(
        self,
        steps: Sequence[Step] | Given[Sequence[Step]],
        varied: Sequence[Sequence[Way]],
        settings: Callable[[Sequence[Way]], Settings],
    ) -> None:
        self.varied = varied
        self._branches: dict[_Turns, Branch] = {}
        for turns in product(*(range(len(ways)) for ways in varied)):
            ways = tuple(own[turn] for own, turn in zip(varied, turns, strict=True))
            self._branches[turns] = Branch(ways, own := settings(ways), Planner(steps, own))
        self.branches = tuple(self._branches.values())
        self._merged: dict[object, Plan] = {}
        self._last: tuple[Data, Plan] | None = None

    def plan(self, data: Data) -> Plan:
        if not (last := self._last) or last[0] is not data:  # a draw asks several times
            last = self._last = data, self._plan(data)
        return last[1]

    def _plan(self, data: Data) -> Plan:
        if not self.varied:
            return self.branches[0].planner.plan(data)
        keys = {turns: branch.key(data) for turns, branch in self._branches.items()}
        apart = [_worked_apart(keys, index) for index in range(len(self.varied))]
        shape = (*(key.plan for key in keys.values()), *(tuple(own.values()) for own in apart))
        if (plan := self._merged.get(shape)) is None:
            bearings = _bearings(keys, apart)
            # What bears on the earliest step changes least often down the sheet.
            every = (own for bearing in bearings.values() for own in bearing.values())
            order = list(dict.fromkeys(chain(*every)))
            in_order = sorted(keys, key=lambda turns: [turns[index] for index in order])
            steps = _merge({_Rebuilding(self._branches[t], bearings[t]): keys[t] for t in in_order})
            plan = Plan(steps, data, self.branches[0].settings)
            if len(self._merged) < _MOST_KEPT:
                self._merged[shape] = plan
        return plan


def _worked_apart(keys: Mapping[_Turns, Work], index: int) -> _Apart:
    alike: dict[_Turns, list[_Turns]] = {}
    for turns in keys:
        alike.setdefault(turns[:index] + turns[index + 1 :], []).append(turns)
    found: dict[_Turns, frozenset[str]] = {}
    for group in alike.values():
        apart = _not_shared([keys[turns] for turns in group])
        later = (pair for turns in group for pair in keys[turns].plan.ancestors.items())
        names = frozenset(apart).union(name for name, earlier in later if earlier & apart)
        found |= dict.fromkeys(group, names)
    return found


def _bearings(keys: Mapping[_Turns, Work], apart: Sequence[_Apart]) -> dict[_Turns, _Bearing]:
    """Branches share a step only if they share all that it rests on, or a slip there would be
    followed through in just one of them."""
    names = {name for key in keys.values() for name in key.plan.steps}
    own = {name: _bearing_on(name, apart) for name in names}
    return {
        turns: {
            name: sorted(own[name][turns].union(*(own[other][turns] for other in earlier)))
            for name, earlier in key.plan.ancestors.items()
        }
        for turns, key in keys.items()
    }


def _bearing_on(name: str, apart: Sequence[_Apart]) -> dict[_Turns, frozenset[int]]:
    """One thing may matter only beside another, as p does beside the Minkowski metric. So each in
    turn is left out wherever that joins whole groups of branches which work the step alike."""
    kept = dict.fromkeys(apart[0], frozenset(range(len(apart))))
    for index in reversed(range(len(apart))):
        before = dict(kept)
        for turns, own in before.items():
            fewer = own - {index}
            joined = (other for other in before if all(other[at] == turns[at] for at in fewer))
            if all(before[other] == own and name not in apart[index][other] for other in joined):
                kept[turns] = fewer
    return kept


def _not_shared(keys: Sequence[Work]) -> set[str]:
    """A step is shared if it reads alike in all, and can be worked without what differs.

    Its value may keep the settings, as a metric does, and look at them only when a later step uses
    it. So each step gets blind copies of its own, and every step is worked.
    """
    first, *others = keys
    plan, work = first.plan, Work(first.plan, first["data"])
    apart = {name for key in others for name in key.plan.steps.keys() - plan.steps}
    for name in plan.steps:
        if name not in apart and any(_as_set(key, name) != _as_set(first, name) for key in others):
            apart.add(name)
    differing = {given: _differing([key[given] for key in keys]) for given in ("data", "settings")}
    lent: dict[int, tuple[str, Model]] = {}
    while name := next((name for name in plan.steps if name not in work), ""):
        if plan.ancestors[name] & apart:
            apart.add(name)
        for given in differing.keys() & plan.steps[name].recipe.needs:
            work[given] = first[given] if name in apart else _blind(first[given], differing[given])
            lent[id(work[given])] = name, work[given]
        try:
            work[name]
        except LookedAt as looked:
            apart.add(keeper := lent[id(looked.args[0])][0])
            for own in plan.steps:
                if own == keeper or keeper in plan.ancestors[own]:
                    work.pop(own, None)
    return apart


def _as_set(key: Work, name: str) -> object:
    """All that a step is, bar its value."""
    if (step := key.plan.steps.get(name)) is None:
        return None
    wording = step.prompt, step.formula, *(axis.labels for axis in step.over)
    given = [own(key["data"], key["settings"]) if callable(own) else own for own in wording]
    return step.recipe, key.plan.answers.get(name), given


def _differing(models: Sequence[Model]) -> frozenset[str]:
    first, *others = models
    return frozenset(
        name for name, value in first if any(getattr(o, name) != value for o in others)
    )


def _blind(model: Model, fields: frozenset[str]) -> Model:
    """A copy that raises `LookedAt`, with itself, for any of the fields."""
    if not fields:
        return model
    blind = _afresh(model, {})
    object.__setattr__(blind, "__class__", _withholding(type(model), fields))
    return blind


def _afresh(model: _Model, changes: Mapping[str, Any]) -> _Model:
    """A copy, without what the original has worked out from its fields and kept."""
    copied = model.model_copy(update=changes)
    for name in vars(model).copy():
        if isinstance(getattr(type(model), name, None), cached_property):
            vars(copied).pop(name, None)
    return copied


@cache  # making a model's class takes milliseconds
def _withholding(model: type[Model], names: frozenset[str]) -> type:
    def get(self: Model, name: str) -> Any:
        if name in names or name == "__dict__":  # copying and hashing look at every field
            raise LookedAt(self)
        return object.__getattribute__(self, name)

    return type(model.__name__, (model,), {"__getattribute__": get, "__module__": __name__})


def _merge(keys: Mapping[_Rebuilding, Work]) -> list[Step]:
    steps: dict[str, Step] = {}
    mistakes: dict[object, Mistake] = {}
    for rebuilding, key in keys.items():
        plan, branch = key.plan, rebuilding.branch
        for step in plan.steps.values():
            if (name := rebuilding.name(step.name)) not in steps:
                steps[name] = rebuilding.step(step, plan.answers.get(step.name))
            elif steps[name].origin != step.name:
                raise KindError(f"`each` would give two steps the name `{name}`", "rename one")
            if (fork := steps[name].fork) and step.explanation:
                fork.explanations[branch.ways] = rebuilding.recipe(step.explanation)
            steps[name].checks += (
                check._replace(recipe=rebuilding.recipe(check.recipe)) for check in step.checks
            )
            # A habit runs through every branch, and is one mistake.
            merged: dict[Mistake, Mistake] = {}
            ignored = [way for way in branch.ways if way not in rebuilding.ways(step.name)]
            for habit, mistake in _forms(step, plan):
                # It may look at what its step does not, as a scaler fitted with the query does.
                form = habit, *(w for w in ignored if _looks_at(mistake.recipes[step.name], w, key))
                if form not in mistakes:
                    mistakes[form] = replace(mistake, recipes={}, when=always)
                    steps[name].mistakes.append(mistakes[form])
                merged[mistake] = rebuilding.extend(mistakes[form], mistake, plan)
            for first, second in step.doubles:
                if first in merged and merged[first] not in dict(steps[name].doubles):
                    on_top = rebuilding.extend(replace(second, recipes={}), second, plan)
                    steps[name].doubles.append((merged[first], on_top))
    return list(steps.values())


def _looks_at(recipe: Recipe, way: Way, key: Work) -> bool:
    given, work = "data" if way.is_query else "settings", Work(key.plan, key["data"])
    work.update({need: key[need] for need in recipe.needs})
    work[given] = _blind(key[given], frozenset([way.key]))
    try:
        work.attempt(recipe)
    except LookedAt:
        return True
    return False


def _forms(step: Step, plan: Plan) -> Iterator[tuple[object, Mistake]]:
    """Its mistakes that are in force, each with what it is known by in any branch."""
    seen: list[object] = []
    for mistake in step.mistakes:
        if mistake in plan.mistakes:
            seen.append(form := (step.name, mistake.code, mistake.feedback, mistake.situational))
            yield (form, seen.count(form)), mistake


@dataclass(frozen=True, eq=False)
class _Rebuilding:
    """Turns a branch's own steps into those of the merged plan."""

    branch: Branch
    bearing: _Bearing

    def ways(self, name: str) -> tuple[Way, ...]:
        return tuple(self.branch.ways[index] for index in self.bearing.get(name, ()))

    def name(self, name: str) -> str:
        return "_".join((name, *(way.tag for way in self.ways(name))))

    def recipe(self, recipe: Recipe) -> Recipe:
        branch, (function, needs) = self.branch, recipe

        def call(*values: Any) -> Any:
            return function(
                *[
                    branch.settings if need == "settings" else
                    branch.data(value) if need == "data" else value
                    for need, value in zip(needs, values, strict=True)
                ]
            )  # fmt: skip

        return Recipe(call, tuple(map(self.name, needs)))

    def extend(self, merged: Mistake, own: Mistake, plan: Plan) -> Mistake:
        for name in own.recipes.keys() & plan.steps.keys():
            merged.recipes.setdefault(self.name(name), self.recipe(own.recipes[name]))
        return merged

    def step(self, step: Step, answer: AnswerType | None) -> Step:
        bound = self.branch.bound
        return step.rewired(
            self.recipe,
            name=self.name(step.name),
            fork=Fork(step.name, self.ways(step.name), self.branch.ways, {}),
            answer=answer and _posed_in(self.branch, answer),
            over=tuple(Axis(*map(bound, vars(axis).values())) for axis in step.over),
            prompt=bound(step.prompt),
            formula=bound(step.formula),
            when=always,
            balance=bound(step.balance),
            total=bound(step.total),
            checks=[],
        )


class _BranchQuestion:
    """A question, with a branch's data and settings."""

    def __init__(self, question: Any, branch: Branch) -> None:
        self._question = question
        self.data, self.settings = branch.data(question.data), branch.settings

    def __getattr__(self, name: str) -> Any:
        return getattr(self._question, name)


def _posed_in(branch: Branch, answer: AnswerType) -> AnswerType:
    """The same answer type, whose methods take any `question` to be this branch."""

    def call(method: Callable[..., Any], at: int, *values: Any) -> Any:
        return method(*values[:at], _BranchQuestion(values[at], branch), *values[at + 1 :])

    posed = copy(answer)
    for name, function in getmembers(AnswerType, isfunction):
        if "question" in (parameters := list(signature(function).parameters)[1:]):
            own = partial(call, getattr(answer, name), parameters.index("question"))
            object.__setattr__(posed, name, own)
    return posed
