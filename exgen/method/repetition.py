"""A method that repeats a round of steps: so many times, or until a condition holds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from exgen.document import Inline, Message, Words, text
from exgen.errors import suggest
from exgen.exact import UNDEFINED
from exgen.messages.message import as_message
from exgen.method.answers import Given
from exgen.method.checking import KindError, check_method
from exgen.method.model import Unusable
from exgen.method.plan import Plan
from exgen.method.step import Mistake, Recipe, Step
from exgen.method.work import Work

MAX_ROUNDS = 2000
TOO_MANY_STEPS = text("This takes too many steps to work. Use fewer rows or rounds.")
MAX_ROUNDS_UNTIL = 100
# Each worked round is several steps deep, and the evaluator recurses through them all.
MAX_WORKED_ROUNDS = 20
_NUMBER, _UNWORKED = "round_number", "unworked_rounds"


def _round_heading(number: int, data: object) -> Message:
    return text("Round %(round)s", round=number)


@dataclass(frozen=True, kw_only=True, eq=False)
class Repetition:
    """The `steps` of a kind: those `before`, numbered copies of `each`, and those `after`."""

    before: Sequence[Step]
    each: Sequence[Step]
    """One round. Its steps may also name `round_number`, which counts from 1."""
    after: Sequence[Step] = ()
    state: str
    """What `each` calls the state that its round starts from, and `after` the last state."""
    start: str
    """The step of `before` that gives the first state."""
    then: str
    """The step of `each` that gives the next."""
    count: Given[int] | None = None
    until: str = ""
    """In place of `count`: the step of `each` that is true in the last round."""
    gather: Sequence[str] = ()
    """Steps of `each`. For each NAME, `every_NAME` is the tuple of its values."""
    most_worked: int = 12
    """A longer run has no numbered steps, only its last state and what is gathered."""
    heading: Callable[[int, Any], Inline] = _round_heading
    """Opens each prompt. It takes the round's number and the data."""
    # Variants with as many rounds get the very same steps, and so can share a plan.
    _made: dict[object, tuple[Step, ...]] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        if (self.count is None) == (not self.until):
            raise KindError("a Repetition takes either `count` or `until`", "give one of them")
        if self.most_worked > MAX_WORKED_ROUNDS:
            raise KindError(f"`most_worked` is over {MAX_WORKED_ROUNDS}", "lower it")
        if self.state in (step.name for step in (*self.before, *self.each, *self.after)):
            raise KindError(f"the state and a step are both named `{self.state}`", "rename one")
        in_round = filter(None, (self.then, self.until, *self.gather))
        for where, names in (("before", [self.start]), ("each", in_round)):
            known = [step.name for step in getattr(self, where)]
            for name in set(names) - set(known):
                raise KindError(f"`{name}` is not a step in `{where}`", suggest(name, known))

    def __call__(self, data: Any, settings: Any) -> tuple[Step, ...]:
        each = tuple(step for step in self.each if step.when(data, settings))
        if self.count:
            count = self.count(data, settings)
            if not 1 <= count <= MAX_ROUNDS:
                cause = f"the method takes {count:,} rounds, and the limit is {MAX_ROUNDS:,}"
                remedy = f"make it 1 to {MAX_ROUNDS:,}"
                raise Unusable(cause, remedy, ("settings",), said=TOO_MANY_STEPS)
        else:
            rounds = Work(Plan(self._steps(each, 0), data, settings), data)[_UNWORKED]
            count = 0 if rounds is UNDEFINED else len(rounds)
        return self._steps(each, count if count <= self.most_worked else 0)

    def _steps(self, each: tuple[Step, ...], worked: int) -> tuple[Step, ...]:
        if (each, worked) not in self._made:
            self._made[each, worked] = check_method(_Unrolling(self, each, worked).steps())
        return self._made[each, worked]


class _Unrolling:
    """The first `worked` rounds are numbered steps, and one hidden step runs any others.

    With `until` there may always be others, since a student's own numbers may settle later.
    """

    def __init__(self, repetition: Repetition, each: Sequence[Step], worked: int) -> None:
        self.of, self.each, self.numbers = repetition, each, range(1, worked + 1)
        self.names = [step.name for step in each]
        self.has_unworked = bool(repetition.until) or not worked
        self.mistakes = {
            mistake: replace(mistake, recipes=dict(self._everywhere(mistake.recipes)))
            for step in (*repetition.before, *each, *repetition.after)
            for mistake in (*step.mistakes, *(second for _, second in step.doubles))
            if mistake.recipes.keys() & self.names
        }

    def steps(self) -> Iterator[Step]:
        yield from (self._with_mistakes(step, step) for step in self.of.before)
        for number in self.numbers:
            yield Step(f"{_NUMBER}_{number}", Recipe(number.__index__, ()))
            yield from (self._numbered(step, number) for step in self.each)
        if self.has_unworked:
            for step in self.each:
                rule = Step(f"{step.name}_unworked", self._for_any_round(step.recipe))
                yield rule if self.numbers else self._with_mistakes(rule, step)
            ends = [f"{self.of.until}_{number}" for number in self.numbers]
            rules = [f"{name}_unworked" for name in self.names]
            state = self._name(self.of.state, len(self.numbers) + 1)
            yield Step(_UNWORKED, Recipe(self._run, ("data", "settings", state, *rules, *ends)))
        for name in self.of.gather:
            yield Step(f"every_{name}", self._gathered(name, self.numbers))
        # Only the last round bears on the last state, unless an earlier one may end the run.
        gather, needs = self._gathered(self.of.then, self.numbers[0 if self.of.until else -1 :])
        yield Step(self.of.state, Recipe(lambda *values: gather(*values)[-1], needs))
        yield from (self._with_mistakes(step, step) for step in self.of.after)

    def _name(self, need: str, number: int) -> str:
        if need == self.of.state:
            return f"{self.of.then}_{number - 1}" if number > 1 else self.of.start
        return f"{need}_{number}" if need in (_NUMBER, *self.names) else need

    def _numbered(self, step: Step, number: int) -> Step:
        def prompt(data: Any, settings: Any) -> Inline:
            own = step.prompt or step.title
            words = own(data, settings) if callable(own) else as_message(own)
            return self.of.heading(number, data), ": ", words

        copy = step.rewired(
            partial(self._in_round, number=number),
            name=self._name(step.name, number),
            title=_numbered_title(step.title, number),
            is_repeated=True,
            prompt=prompt,
            formula=step.formula if number == 1 else "",
        )
        # A habit runs through every round, and is one mistake.
        return self._with_mistakes(copy, step) if number == 1 else copy

    def _with_mistakes(self, step: Step, source: Step) -> Step:
        def repeated(mistake: Mistake) -> Mistake:
            return self.mistakes.get(mistake, mistake)

        doubles = [(repeated(first), repeated(second)) for first, second in source.doubles]
        return replace(step, mistakes=list(map(repeated, source.mistakes)), doubles=doubles)

    def _everywhere(self, recipes: Mapping[str, Recipe]) -> Iterator[tuple[str, Recipe]]:
        for name, recipe in recipes.items():
            if name not in self.names:
                yield name, recipe
                continue
            yield from ((f"{name}_{n}", self._in_round(recipe, n)) for n in self.numbers)
            if self.has_unworked:
                yield f"{name}_unworked", self._for_any_round(recipe)

    def _in_round(self, recipe: Recipe, number: int) -> Recipe:
        return recipe.renamed(partial(self._name, number=number))

    def _for_any_round(self, recipe: Recipe) -> Recipe:
        """Its value is a function, which takes the round's values so far and gives the step's."""
        outer = tuple(need for need in recipe.needs if self._name(need, 1) == need)

        def bound(*values: Any) -> Callable[[Mapping[str, Any]], Any]:
            fixed = dict(zip(outer, values, strict=True))
            return lambda own: recipe.function(
                *[fixed[need] if need in fixed else own[need] for need in recipe.needs]
            )

        return Recipe(bound, outer)

    def _run(self, data: Any, settings: Any, state: Any, *values: Any) -> list[dict[str, Any]]:
        """What is gathered from each round, and the last state. An endless run is `undefined`."""
        of, rules, ends = self.of, values[: len(self.names)], values[len(self.names) :]
        rounds: list[dict[str, Any]] = []
        last = of.count(data, settings) if of.count else MAX_ROUNDS_UNTIL
        for number in range(len(ends) + 1, last + 1) if not any(ends) else ():
            own = {_NUMBER: number, of.state: state}
            for name, rule in zip(self.names, rules, strict=True):
                own[name] = rule(own)
            state = own[of.then]
            rounds.append({name: own[name] for name in of.gather})
            if own.get(of.until):
                break
            if of.until and number == last:
                raise ArithmeticError("the rounds do not end")
        if rounds:
            rounds[-1][of.then] = state
        return rounds

    def _gathered(self, name: str, numbers: range) -> Recipe:
        worked = tuple(f"{name}_{number}" for number in numbers)
        if not self.has_unworked:
            return Recipe(lambda *values: values, worked)

        def gather(unworked: list[dict[str, Any]], *values: Any) -> tuple[Any, ...]:
            own, ends = values[: len(worked)], values[len(worked) :]
            kept = next((number for number, end in enumerate(ends, 1) if end), None)
            return (*own[:kept], *(each[name] for each in unworked if name in each))

        return Recipe(gather, (_UNWORKED, *worked, *(f"{self.of.until}_{n}" for n in numbers)))


def _numbered_title(title: Words, number: int) -> Message:
    if isinstance(title, str) and "%(round)s" in title:
        return Message(title, (("round", number),))
    return text("Round %(round)s: %(title)s", round=number, title=as_message(title))
