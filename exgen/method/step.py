"""Named steps, their explanations and their mistakes: the pieces that a method is written in."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from exgen.document import Block, Equation, Inline, Message, Words
from exgen.exact import Number
from exgen.method.answers import AnswerType, Given
from exgen.method.cells import Axis

_Explanation = TypeVar("_Explanation", bound=Callable[..., Iterable[Block]])
_Check = TypeVar("_Check", bound=Callable[..., bool])
_Route = TypeVar("_Route", bound=Callable[..., Any])


class Recipe(NamedTuple):
    """A pure function, and what to pass it: `data`, `settings` or the names of steps."""

    function: Callable[..., Any]
    needs: tuple[str, ...]

    @classmethod
    def of(cls, function: Callable[..., Any]) -> Recipe:
        """What it needs is the names of its parameters."""
        code = function.__code__
        return cls(function, code.co_varnames[: code.co_argcount])

    def renamed(self, name: Callable[[str], str]) -> Recipe:
        return Recipe(self.function, tuple(map(name, self.needs)))

    def through(self, name: str, source: Recipe) -> Recipe:
        """The same, but with its parameter `name`, if it has one, worked out by `source`."""
        if name not in self.needs:
            return self
        start = self.needs.index(name)
        end = start + len(source.needs)

        def call(*values: Any) -> Any:
            return self.function(
                *values[:start], source.function(*values[start:end]), *values[end:]
            )

        return Recipe(call, (*self.needs[:start], *source.needs, *self.needs[start + 1 :]))


def always(data: Any, settings: Any) -> bool:
    return True


def setting(name: str, *values: object) -> Given[bool]:
    """For `when`: the setting is one of the values."""
    return lambda data, settings: getattr(settings, name) in values


@dataclass(eq=False)
class Mistake:
    """Another function for a step. Mistakes that share a code are forms of the same mistake."""

    code: str
    feedback: Words
    recipes: dict[str, Recipe]
    when: Given[bool] = always
    """Whether it applies to a variant."""
    situational: bool = False
    """It shows only in a special situation, so it never forces a redraw."""
    isolated: bool = False
    """A slip that may strike one cell alone. Others are named only if they fit most cells."""

    def also(self, other: Step) -> Callable[[Callable[..., Any]], Mistake]:
        """Decorates the function that this same mistake puts in place of a second step."""

        def add(function: Callable[..., Any]) -> Mistake:
            self.recipes[other.name] = Recipe.of(function).through(other.name, other.recipe)
            return self

        return add


class Check(NamedTuple):
    code: str
    problem: str
    recipe: Recipe
    convention: Message | None = None


class Way(NamedTuple):
    """One of the values that `each` lists. A query's value is its number, from 1."""

    key: str
    value: Any
    tag: str
    """What the names of its steps end in."""
    is_query: bool = False


class Fork(NamedTuple):
    """Where a step of several branches' merged plan comes from."""

    origin: str
    ways: tuple[Way, ...]
    """Those that set it apart from the other copies. A shared step has none."""
    worked_in: tuple[Way, ...]
    """All those of the first branch that has it."""
    explanations: dict[tuple[Way, ...], Recipe]
    """By each branch that has it. A figure, say, may show more than the value rests on."""


@dataclass(eq=False)
class Step:
    """One step of a method. Without an `answer` it cannot be asked and is not hand-rounded."""

    name: str
    recipe: Recipe
    answer: AnswerType | Given[AnswerType] | None = None
    over: tuple[Axis, ...] = ()
    """The axes of its value: none for one cell, one for a vector, two for a matrix."""
    title: Words = ""
    prompt: Words | Given[Inline] = ""
    """The instruction on the sheet, with `$maths$`."""
    formula: str | Given[str] = ""
    """TeX that opens the explanation, and serves as a hint and on the formula sheet."""
    when: Given[bool] = always
    """Whether a variant's method has this step."""
    triangle: bool = False
    """Only the cells below the diagonal are asked."""
    balance: Given[Iterable[Any]] | None = None
    """The values over which drawn variants spread this answer evenly."""
    total: Given[Number] | None = None
    """What its cells must add up to."""
    requirements: list[Recipe] = field(default_factory=list)
    routes: list[Recipe] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)
    doubles: list[tuple[Mistake, Mistake]] = field(default_factory=list)
    """One of its mistakes, and a second made on top of it in this same step, whose function gives
    the result of both. Mistakes in different steps are paired without being listed."""
    checks: list[Check] = field(default_factory=list)
    explanation: Recipe | None = None
    solves: Recipe | None = None
    """For a vector that solves linear equations. It gives the most by which a student multiplies
    the error in a rounded inverse, so that the sheet can ask for enough working places."""
    fixed_size: bool = False
    """No mistake changes how many cells it has, so it is not worked out when all are given."""
    is_repeated: bool = False
    """It is one round's copy of a step."""
    hint: Inline = ""
    """How to go about it, without any value, where no `formula` says so."""
    fork: Fork | None = None

    @property
    def origin(self) -> str:
        """Its name in the kind's own method."""
        return self.fork.origin if self.fork else self.name

    def rewired(self, change: Callable[[Recipe], Recipe], **others: Any) -> Step:
        """A copy without mistakes, with each of its recipes changed."""
        recipes: dict[str, Any] = {
            "recipe": change(self.recipe),
            "requirements": list(map(change, self.requirements)),
            "routes": list(map(change, self.routes)),
            "checks": [check._replace(recipe=change(check.recipe)) for check in self.checks],
            "explanation": self.explanation and change(self.explanation),
            "solves": self.solves and change(self.solves),
        }
        return replace(self, mistakes=[], doubles=[], **recipes | others)

    def mistake(
        self,
        code: str,
        feedback: Words,
        *,
        when: Given[bool] = always,
        situational: bool = False,
        isolated: bool = False,
    ) -> Callable[[Callable[..., Any]], Mistake]:
        """Decorates what a student who makes the mistake computes. It may name this step, for
        what the right formula would have given. `feedback` is plain text."""

        def add(function: Callable[..., Any]) -> Mistake:
            recipes = {self.name: Recipe.of(function).through(self.name, self.recipe)}
            self.mistakes.append(Mistake(code, feedback, recipes, when, situational, isolated))
            return self.mistakes[-1]

        return add

    def explain(self, function: _Explanation) -> _Explanation:
        """Decorates the worked solution. It may name `show`, this step and any other."""
        self.explanation = Recipe.of(function)
        return function

    def worked(self, function: Callable[..., str | Iterable[str]]) -> None:
        """Explains it in one equation, from the left side of its `formula` to its value.
        `function` gives the TeX in between: one form with the numbers put in, or several."""

        def equation(show: Any, data: Any, settings: Any, value: Any, forms: Any) -> list[Block]:
            formula = self.formula(data, settings) if callable(self.formula) else self.formula
            forms = [forms] if isinstance(forms, str) else forms
            return [Equation(show.chain(formula.partition(" = ")[0], *forms, value=value))]

        recipe = Recipe(equation, ("show", "data", "settings", self.name, "the forms"))
        self.explanation = recipe.through("the forms", Recipe.of(function))

    def otherwise(self, function: Callable[..., Any]) -> Step:
        """The step that gives this one's value, unasked, where its `when` is false."""
        return Step(self.name, Recipe.of(function), when=lambda d, s: not self.when(d, s))

    def requires(self, function: _Check) -> _Check:
        """Decorates a test that any result passes, such as a count being at most the number of
        rows. It names this step, and `data` or `settings`. No answer follows from a failure."""
        self.requirements.append(Recipe.of(function))
        return function

    def route(self, function: _Route) -> _Route:
        """Decorates another right way to the same value, for follow-through. It may name this
        step too, if a student would work some of its cells out from others."""
        self.routes.append(Recipe.of(function))
        return function

    def ill_posed(
        self, code: str, problem: str, convention: Message | None = None
    ) -> Callable[[_Check], _Check]:
        """Decorates a test that is true of draws to reject, unless a case allows `code`.

        `convention` is a sentence of the question that matters only where the test is true.
        """

        def add(function: _Check) -> _Check:
            self.checks.append(Check(code, problem, Recipe.of(function), convention))
            return function

        return add


def incidental(steps: Iterable[Step], **traits: Any) -> Iterator[Step]:
    """The steps where they are not the lesson: their mistakes are named but force no redraw."""
    for own in steps:
        mistakes = [replace(mistake, situational=True, **traits) for mistake in own.mistakes]
        yield replace(own, mistakes=mistakes, doubles=[])


def title_from(name: str) -> str:
    """`mean_SSE` gives “Mean SSE”. One or two characters are a symbol, and stay as they are."""
    words = name.replace("_", " ")
    return words[0].upper() + words[1:] if name[2:] else name


def step(
    answer: AnswerType | Given[AnswerType] | None = None,
    *over: Axis,
    name: str = "",
    title: Words = "",
    prompt: Words | Given[Inline] = "",
    formula: str | Given[str] = "",
    when: Given[bool] = always,
    triangle: bool = False,
    balance: Given[Iterable[Any]] | None = None,
    total: Given[Number] | None = None,
    hint: Inline = "",
) -> Callable[[Callable[..., Any]], Step]:
    """Make a function a step, named after it. Its parameters name what it needs.

    If it raises ArithmeticError, or needs a step that is `undefined`, it is `undefined`.
    """

    def make(function: Callable[..., Any]) -> Step:
        own_name = name or function.__name__
        heading = title or title_from(own_name).capitalize()
        recipe = Recipe.of(function)
        return Step(
            own_name, recipe, answer, over, heading, prompt, formula, when, triangle, balance,
            total, hint=hint,
        )  # fmt: skip

    return make
