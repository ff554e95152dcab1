"""An author's definitions, checked against each other and made into the steps of a method."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from exgen.document import (
    Block,
    Emphasis,
    Equation,
    Inline,
    Math,
    Message,
    Numeral,
    Paragraph,
    Strong,
    Table,
    say,
    text,
)
from exgen.document.markdown import escape_markdown, parse_inline
from exgen.errors import suggest
from exgen.exact import UNDEFINED, Real, Special, places_of, plain, total
from exgen.kinds.authored._markdown import printed, verbatim
from exgen.kinds.authored.formula.definitions import (
    YES_OR_NO,
    MistakeSpec,
    StepSpec,
    Variable,
    with_words_quoted,
)
from exgen.kinds.authored.formula.expressions import At, Expr
from exgen.kinds.authored.formula.functions import Tied
from exgen.kinds.authored.formula.sorts import Extent, Sort, flat, names_of
from exgen.messages import Language
from exgen.method import Axis, Data, Label, Mistake, Numeric, Recipe, Row, Show, Step, Unusable
from exgen.method.answers import Posed
from exgen.method.cells import map_cells
from exgen.method.step import title_from
from exgen.method.work import PastLimits
from exgen.reading.formula_tex import word_tex
from exgen.reading.words import find_label

_RESERVED = """
    data settings show variables require steps mistakes table csv if else and or not mod
""".split()  # noqa: SIM905
_GREEK = """
    alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi rho sigma tau phi chi psi
    omega Gamma Delta Theta Lambda Sigma Phi Psi Omega
""".split()  # noqa: SIM905
_IMPOSSIBLE = text(
    "These numbers give an impossible result. Check each one, and whether it is a share or a "
    "percentage."
)
_PLACEHOLDER = re.compile(r"\{\{ *([^{}]*?) *\}\}")


def _default_symbol(name: str) -> str:
    """`x1` is x₁, `sigma` is σ and `total_cost` is the words."""
    parts = re.fullmatch(r"([A-Za-z]+)(?:_?([0-9]+)|_([A-Za-z0-9]+))?", name)
    if not parts or (parts[1][1:] and parts[1] not in _GREEK):
        return rf"\text{{{name.replace('_', ' ')}}}"
    letter, index = parts[1], parts[2] or parts[3]
    below = rf"\text{{{index}}}" if parts[3] and index[1:] else index
    return ("\\" if letter[1:] else "") + letter + (f"_{{{below}}}" if index else "")


def _indexed(symbol: str, letter: str | None, extents: Sequence[Extent], at: Sequence[int]) -> str:
    """The symbol of one cell."""
    places = zip(extents, at, strict=True)
    index = ",".join(word_tex(own.words[n]) if own.words else str(n + 1) for own, n in places)
    if letter:
        return re.sub(_alone(letter), lambda _: f"{{{index}}}", symbol)
    return (f"{{{symbol}}}" if "_" in symbol or "^" in symbol else symbol) + f"_{{{index}}}"


def _alone(letter: str) -> str:
    return rf"(?<![\\A-Za-z]){letter}(?![A-Za-z])"


class Method:
    """`fixed` gives the sort of each variable that the data set, whatever its definition."""

    def __init__(
        self,
        variables: Mapping[str, Variable],
        fixed: Mapping[str, Sort],
        steps: Mapping[str, StepSpec],
        require: Sequence[str],
        mistakes: Mapping[str, MistakeSpec],
        is_example: bool,
    ) -> None:
        # Our example's words are in the catalogue. An author's are never looked up.
        self.wording: Callable[[str], Inline] = Message if is_example else parse_inline
        self._plain: Callable[[str], Message] = Message if is_example else verbatim
        self._specs = steps
        self.sorts: dict[str, Sort] = {}
        self.symbols: dict[str, str] = {}
        self._derived: dict[str, Expr] = {}
        for name in {**variables, **fixed}:
            self._add_variable(name, variables.get(name), fixed.get(name))
        self._formulas: dict[str, Expr] = {}
        self._totals: dict[str, Expr] = {}
        self._templates: dict[At, str] = {}
        self.steps = {"variables": Step("variables", Recipe(self.values, ("data",)))}
        for name, spec in steps.items():
            self._add_step(name, spec)
        self.used = frozenset().union(*(formula.names for formula in self._formulas.values()))
        self._conditions = [self._condition(n, written) for n, written in enumerate(require)]
        for code, mistake in mistakes.items():
            self._add_mistake(code, mistake)

    def _declare(self, name: str, sort: Sort, symbol: str | None, at: At) -> None:
        if not re.fullmatch(r"[^\W\d_]\w{0,39}", name):
            remedy = "use up to 40 letters, digits and `_`, starting with a letter"
            raise Unusable(f"`{name}` cannot be a name", remedy, at)
        if name.lower() in _RESERVED:
            raise Unusable(f"the name `{name}` is reserved", "choose another", at)
        # Answers are looked up without regard to case.
        if name in self.sorts or (name in self._specs and self._is_step_in_any_case(name)):
            raise Unusable(f"the name `{name}` is used twice", "rename one", at)
        self.sorts[name] = sort._replace(source=sort.source or name) if sort.words else sort
        self.symbols[name] = symbol or _default_symbol(name)

    def _is_step_in_any_case(self, name: str) -> bool:
        return any(o.casefold() == name.casefold() and o in self._specs for o in self.sorts)

    def _add_variable(self, name: str, variable: Variable | None, sort: Sort | None) -> None:
        at = ("settings", "variables", name) if variable else ("data", name)
        if variable and variable.value and not sort:
            self._derived[name] = Expr(
                with_words_quoted(variable.value, self.sorts), self.sorts, at
            )
            if (sort := self._derived[name].sort).of == "condition":
                raise Unusable(f"`{name}` is a condition", "move it to `require` or `steps`", at)
        sort = sort or (variable.drawn_sort if variable else Sort())
        self._declare(name, sort, variable.symbol if variable else None, at)

    def _add_step(self, name: str, spec: StepSpec) -> None:
        at = ("settings", "steps", name)
        formula = self._formulas[name] = Expr(spec.expression, self.sorts, (*at, "expression"))
        self._declare(name, formula.sort, spec.symbol, at)
        for key in ("prompt", "explanation"):
            if _PLACEHOLDER.search(wording := getattr(spec, key) or ""):
                self._templates[*at, key] = wording
        symbol, tex = self.symbols[name], formula.tex(self.symbols)
        step = self.steps[name] = Step(
            name,
            self._recipe(name, formula),
            Numeric(spec.min, spec.max, spec.count),
            title=self._plain(spec.title or title_from(name)),
            prompt=lambda data, settings: self._prompt(name, data),
            formula=spec.formula or ("" if formula.is_tally else f"{symbol} = {tex}"),
        )
        needs = ("show", name, *step.recipe.needs)
        step.explanation = Recipe(lambda *values: self._explain(name, *values), needs)
        sort, picks = formula.sort, _picks(spec, formula.sort)
        if sort.of == "condition":
            answer_type = _YesOrNo if spec.labels == YES_OR_NO else Label
            step.answer, step.formula = answer_type(_always(picks)), spec.formula or tex
        elif sort.is_picked:
            step.answer = Label(_always(picks)) if sort.words else Row(_always(sort.places))
        if sort.is_picked and spec.balance and not sort.extents:
            step.balance = _always(picks)
        if spec.index and not (sort.extents and re.search(_alone(spec.index), symbol)):
            remedy = "remove it, or give a step that is a list a `symbol` with that letter"
            raise Unusable(f"`{spec.index}` indexes nothing", remedy, (*at, "index"))
        labels: list[Sequence[Inline]] = [names_of(extent) for extent in sort.extents]
        if len(labels) == 1 and not sort.extents[0].words:
            labels = [[Math(self._symbol(name, n)) for n in range(sort.shape[0])]]
        step.over = tuple(Axis(_always(own)) for own in labels)
        if spec.total:
            self._add_total(step, spec.total, (*at, "total"))

    def _add_total(self, step: Step, written: str, at: At) -> None:
        variables = {name: sort for name, sort in self.sorts.items() if name not in self._specs}
        formula = self._totals[step.name] = Expr(written, variables, at)
        if formula.sort != Sort() or self.sorts[step.name].is_picked or not step.over:
            raise Unusable("`total` is one number, for a list of numbers", "correct it", at)
        step.total = lambda data, settings: formula.value(self.values(data))

    def _symbol(self, name: str, *at: int) -> str:
        return _indexed(self.symbols[name], self._specs[name].index, self.sorts[name].extents, at)

    def _condition(self, index: int, written: str) -> Expr:
        at = ("settings", "require", index)
        condition = Expr(written, self.sorts, at)
        if condition.sort.of == "condition" and condition.sort.extents:
            remedy = "put it inside `all(…)` or `any(…)`"
            raise Unusable(f"`{written}` is a list of conditions", remedy, at)
        if condition.sort.of != "condition":
            raise Unusable(f"`{written}` is not a condition", "compare, as in `a < b`", at)
        return condition

    def _add_mistake(self, code: str, spec: MistakeSpec) -> None:
        at, name = ("settings", "mistakes", code), spec.step
        if name not in self._specs:
            raise Unusable(f"`{name}` is not a step", suggest(name, self._specs), (*at, "step"))
        if self.sorts[name].is_picked:
            few = "two" if self.sorts[name].of == "condition" else "few"
            cause = f"`{name}` has {few} answers, so a guess would match any mistake"
            raise Unusable(cause, "put the mistake in a step that gives a number", (*at, "step"))
        known = list(self.sorts)
        sorts = {other: self.sorts[other] for other in known[: known.index(name) + 1]}
        formula = Expr(spec.expression, sorts, (*at, "expression"))
        if (formula.sort.of, formula.sort.shape) != ("number", sorts[name].shape):
            cause = f"the mistake gives {formula.sort}"
            remedy = f"make it give {sorts[name]}, as `{name}` does"
            raise Unusable(cause, remedy, (*at, "expression"))
        recipes = {name: self._recipe(name, formula).through(name, self.steps[name].recipe)}
        mistake = Mistake(code, self._plain(spec.feedback), recipes, situational=spec.situational)
        self.steps[name].mistakes.append(mistake)

    def _recipe(self, name: str, formula: Expr) -> Recipe:
        """For the step's own formula, or a mistaken one."""
        needs = tuple(step for step in self._specs if step in formula.names)

        def work_out(variables: dict[str, Any], *earlier: Any) -> Any:
            value = formula.value(variables | self._as_values(needs, earlier))
            if formula.sort.of != "condition":
                return value
            labels = self._specs[name].labels
            return map_cells(value, len(formula.sort.extents), lambda holds: labels[not holds])

        return Recipe(work_out, ("variables", *needs))

    def _as_values(self, names: Sequence[str], answers: Sequence[Any]) -> dict[str, Any]:
        """Answers as formulas take them: a label says whether its condition holds."""
        values = dict(zip(names, answers, strict=True))
        for name in names:
            if (sort := self.sorts[name]).of == "condition":
                holds = partial(_holds, self._specs[name].labels[0])
                values[name] = map_cells(values[name], len(sort.extents), holds)
        return values

    def values(self, data: Data) -> dict[str, Any]:
        """Every variable, drawn or derived."""
        values = dict(data.model_extra or {})
        for name, formula in self._derived.items():
            at = ("settings", "variables", name)
            values[name] = value = _attempt(formula, values)
            if value is UNDEFINED:
                raise Unusable(f"`{name}` is undefined", "check its formula and the ranges", at)
            if any(isinstance(item, Real) for item in flat(value)):
                cause = f"`{name}` cannot be printed exactly"
                raise Unusable(cause, "use `round(…, 2)`, or make it a step", at)
        return values

    def check(self, data: Data) -> None:
        """Raises `Unusable` unless the conditions hold and the steps keep their bounds."""
        variables = self.values(data)
        values = dict(variables)
        pending = self._meet(dict(enumerate(self._conditions)), values)
        for name, formula in self._formulas.items():
            values[name] = value = _attempt(formula, values)
            if value is not UNDEFINED and not formula.sort.is_picked:
                _check_bounds(name, self._specs[name], flat(value))
                if (own := self._totals.get(name)) and total(flat(value)) != _attempt(own, values):
                    raise Unusable(f"`{name}` does not add up to its `total`", "correct it", own.at)
            pending = self._meet(pending, values)
        for at, wording in self._templates.items():
            try:
                self._filled(wording, variables)
            except Unusable as fault:
                raise fault.moved(*at) from None

    def _meet(self, conditions: dict[int, Expr], values: dict[str, Any]) -> dict[int, Expr]:
        """Tries those that can be tried already, so that a bad draw costs little."""
        waiting = {}
        for index, condition in conditions.items():
            if not condition.names <= values.keys():
                waiting[index] = condition
            elif _attempt(condition, values) is not True:
                cause = f"the condition `{condition.written}` does not hold"
                remedy = "change the numbers or their ranges, or loosen it"
                raise Unusable(cause, remedy, ("settings", "require", index))
        return waiting

    def _prompt(self, name: str, data: Data) -> Inline:
        spec, formula = self._specs[name], self._formulas[name]
        if spec.prompt:
            prompt = self._filled(spec.prompt, self.values(data))
        elif formula.sort.of == "condition":
            prompt = text("Does $%(condition)s$ hold?", condition=formula.tex(self.symbols))
        else:
            prompt = text("Find $%(symbol)s$.", symbol=self.symbols[name])
        if formula.sort.of == "condition":
            yes, no = _labels(spec)
            return prompt, " ", text("Answer “%(yes)s” or “%(no)s”.", yes=yes, no=no)
        units = " ", text("Answer in %(unit)s; write the number alone.", unit=spec.unit)
        return prompt, units if spec.unit else ""

    def _filled(self, wording: str, variables: Mapping[str, Any]) -> Inline:
        """The Markdown, with the value of each `{{ variable }}` put in."""
        numerals = []

        def written(found: re.Match[str]) -> str:
            if (value := variables.get(found[1])) is None:
                raise Unusable(f"`{found[1]}` is not a variable", suggest(found[1], variables))
            if isinstance(flat(value)[0], str):
                return escape_markdown(", ".join(flat(value)))
            listed = ", ".join(map(plain, flat(value)))
            numerals.append(f"({listed})" if isinstance(value, tuple) else listed)
            return numerals[-1]

        content = printed(self.wording, _PLACEHOLDER.sub(written, wording))
        return _with_numerals(content, numerals) if numerals else content

    def _explain(
        self, name: str, show: Show, answer: Any, variables: dict[str, Any], *earlier: Any
    ) -> Iterator[Block]:
        spec, formula = self._specs[name], self._formulas[name]
        steps = self._as_values(self.steps[name].recipe.needs[1:], earlier)
        if answer is UNDEFINED:
            yield say(
                "With these numbers the formula has no value: it is %(answer)s.",
                answer=Strong(text("undefined")),
            )
        else:
            working = partial(formula.working, show, variables, steps)
            yield from self._worked(name, show, answer, working)
        if spec.explanation:
            yield Paragraph(self._filled(spec.explanation, variables))

    def _worked(
        self, name: str, show: Show, answer: Any, working: Callable[[tuple[int, ...]], str]
    ) -> Iterator[Block]:
        spec, formula, symbol = self._specs[name], self._formulas[name], self.symbols[name]
        sort = formula.sort

        def line(value: Any, *at: int) -> Block:
            if sort.of == "condition":
                test, (yes, no) = working(at), map(Strong, _labels(spec))
                if value == spec.labels[0]:
                    return say("$%(test)s$ is true, so the answer is %(yes)s.", test=test, yes=yes)
                return say("$%(test)s$ is false, so the answer is %(no)s.", test=test, no=no)
            if sort.is_picked:
                pick = word_tex(value) if sort.words else str(value)
                chain = " = ".join(dict.fromkeys((working(at), pick)))
            else:
                chain = show.chain(working(at), value=value)
            return Equation(f"{self._symbol(name, *at) if at else symbol} = {chain}")

        def entry(value: Any) -> Inline:
            if sort.of == "condition":
                return _labels(spec)[spec.labels.index(value)]
            return value if isinstance(value, str) else Math(show.answer(value))

        names = [names_of(extent) for extent in sort.extents]
        if names[1:]:
            if not formula.is_tally:
                yield from (line(value, 0, n) for n, value in enumerate(answer[0]))
            rows = tuple((own, *map(entry, row)) for own, row in zip(names[0], answer, strict=True))
            yield Table(("", *names[1]), rows)
        elif formula.is_tally:
            yield Table(names[0], (tuple(map(entry, answer)),))
        elif names:
            yield from (line(value, n) for n, value in enumerate(answer))
        else:
            yield line(answer)
            if spec.unit and not sort.is_picked:
                value = show.answer(answer)
                yield say("That is $%(value)s$ %(unit)s.", value=value, unit=spec.unit)


def _attempt(formula: Expr, values: Mapping[str, Any]) -> Any:
    try:
        return formula.value(values)
    except OverflowError:
        raise PastLimits(f"`{formula.shown}`", formula.at) from None
    except Tied:
        said = text("These numbers give a tie. Change one of them.")
        raise Unusable(
            f"`{formula.shown}` is a tie", "change a number", formula.at, said=said
        ) from None
    except ArithmeticError:
        return UNDEFINED


def _always(value: Any) -> Callable[[Any, Any], Any]:
    return lambda data, settings: value


def _holds(label: str, answer: Any) -> Any:
    return answer if isinstance(answer, Special) else answer == label


def _picks(spec: StepSpec, sort: Sort) -> Sequence[str | int]:
    return spec.labels if sort.of == "condition" else sort.words or range(1, sort.places + 1)


def _check_bounds(name: str, spec: StepSpec, items: Sequence[Any]) -> None:
    for key, fault, is_broken in (
        ("min", "below its `min`", spec.min is not None and min(items) < spec.min),
        ("max", "above its `max`", spec.max is not None and max(items) > spec.max),
        ("count", "not whole", spec.count and any(places_of(item) != 0 for item in items)),
    ):
        if is_broken:
            remedy = f"change the numbers or their ranges, or its `{key}`"
            at = "settings", "steps", name, key
            raise Unusable(f"`{name}` is {fault}", remedy, at, said=_IMPOSSIBLE)


class _YesOrNo(Label):
    """The usual labels are our words and not the author's, so they are in the language."""

    def write(self, value: str, language: Language) -> str:
        return language.plain(value)

    def read(self, typed: str, question: Posed) -> str | int | Special:
        own = find_label(typed, words := self.words(question))
        return YES_OR_NO[words.index(own)] if own else super().read(typed, question)


def _labels(spec: StepSpec) -> Sequence[Inline]:
    return tuple(map(Message, YES_OR_NO)) if spec.labels == YES_OR_NO else spec.labels


def _with_numerals(content: Inline, numerals: Sequence[str]) -> Inline:
    """Marks the numbers that were put into running text, so that they take the decimal sign."""
    if isinstance(content, tuple):
        return tuple(_with_numerals(piece, numerals) for piece in content)
    if isinstance(content, Strong | Emphasis):
        return type(content)(_with_numerals(content.content, numerals))
    if not isinstance(content, str):
        return content
    runs = re.split(rf"(?<!\d)({'|'.join(map(re.escape, numerals))})(?!\.?\d)", content)
    return tuple(Numeral(run) if index % 2 else run for index, run in enumerate(runs))
