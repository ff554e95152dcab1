"""Your own calculation, in any subject: variables, conditions, steps and mistakes in YAML."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from exgen import method
from exgen.document import Block, Inline, Math, Table, text
from exgen.errors import suggest
from exgen.kinds.authored._example import WithExample
from exgen.kinds.authored._markdown import Line
from exgen.kinds.authored.formula.definitions import MistakeSpec, Steps, Value, Variable, Variables
from exgen.kinds.authored.formula.sorts import Sort, names_of, sort_of
from exgen.kinds.authored.formula.steps import Method
from exgen.method import Draw, Kind, Unusable
from exgen.method.step import title_from
from exgen.toolkit.tables import named_rows, numbers

MAX_DEFINITIONS = 50

# Settings hold plain text, so its words are ids, looked up only while it is left as it is.
_EXAMPLE: dict[str, Any] = {
    "variables": {
        "x": {"min": 1, "max": 20, "length": 4, "label": text("Readings").id},
        "q": {"min": 1, "max": 30, "label": text("New reading").id},
    },
    "require": ["q != mean(x)"],
    "steps": {
        "mean": {
            "expression": "mean(x)",
            "symbol": r"\bar{x}",
            "prompt": text("Find the mean reading.").id,
        },
        "s": {
            "expression": "sqrt(sum((x - mean)^2) / (len(x) - 1))",
            "title": text("Standard deviation").id,
            "prompt": text("Find the sample standard deviation.").id,
            "min": 0,
        },
        "z": {
            "expression": "(q - mean) / s",
            "title": text("z-score").id,
            "prompt": text("Find the z-score of the new reading.").id,
        },
    },
    "mistakes": {
        "no_square_root": {
            "step": "s",
            "expression": "s^2",
            "feedback": text("That is the variance.").id,
        },
        "wrong_sign": {
            "step": "z",
            "expression": "-z",
            "feedback": text("Subtract the mean from q.").id,
        },
    },
}

Conditions = Annotated[
    tuple[Line, ...],
    BeforeValidator(
        lambda written: [written] if isinstance(written, str) else written,
        json_schema_input_type=list[str] | str,
    ),
]


def _definitions(key: str, default: Any, description: str) -> Any:
    examples = [_EXAMPLE[key]]
    return Field(default, max_length=MAX_DEFINITIONS, description=description, examples=examples)


class FormulaData(method.Data):
    """A value for each drawn variable, by name."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Value] = Field(init=False)


class FormulaSettings(WithExample, method.Settings):
    example = _EXAMPLE

    variables: Variables = _definitions(
        "variables", {}, "By name: a range, choices, a list, or a formula of earlier ones."
    )
    require: Conditions = _definitions(
        "require", (), "Conditions on the variables and steps that every variant meets."
    )
    steps: Steps = _definitions("steps", {}, "By name, in order: the answers and their formulas.")
    mistakes: dict[str, MistakeSpec] = _definitions(
        "mistakes", {}, "By name: wrong formulas to recognise."
    )
    table: bool = Field(True, description="Whether to print the variables in a table.")

    @model_validator(mode="after")
    def _has_steps(self) -> Self:
        if not self.steps:
            raise Unusable("there are no `steps`", "add one, such as `steps: {area: w * h}`")
        return self

    @property
    def takes_each(self) -> bool:
        return False

    @cached_property
    def is_example(self) -> bool:
        example = FormulaSettings.model_validate({})
        return all(getattr(self, key) == getattr(example, key) for key in _EXAMPLE)

    @cached_property
    def _methods(self) -> dict[tuple[tuple[str, Sort], ...], Method | Unusable]:
        return {}

    def _sort(self, name: str, value: Any) -> Sort:
        """A word can be any of its choices, whichever of them were drawn."""
        sort, variable = sort_of(value), self.variables.get(name)
        if not (sort.words and variable and (choices := variable.drawn_sort.words)):
            return sort
        if not (strays := [word for word in sort.words if word not in choices]):
            return sort._replace(words=choices)
        if sort.extents:
            said = text(
                "Type one of %(known)s, and not “%(typed)s”.",
                known=", ".join(choices),
                typed=strays[0],
            )
            cause = f"`{strays[0]}` is not a choice of `{name}`"
            raise Unusable(cause, suggest(strays[0], choices), ("data", name), said=said)
        return sort

    def method(self, fixed: dict[str, Any]) -> Method:
        """The definitions, checked for these values. A fault is kept, as draws are retried."""
        sorts = tuple([(name, self._sort(name, value)) for name, value in fixed.items()])
        if sorts not in self._methods:
            try:
                _check_names(self.variables, fixed)
                self._methods[sorts] = Method(
                    self.variables,
                    dict(sorts),
                    self.steps,
                    self.require,
                    self.mistakes,
                    self.is_example,
                )
            except Unusable as fault:
                self._methods[sorts] = fault
        if isinstance(found := self._methods[sorts], Unusable):
            raise found.with_traceback(None)
        return found

    def data_labels(self) -> dict[str, str]:
        return {name: said for name, v in self.variables.items() if (said := v.meaning or v.label)}

    def for_any_numbers(self, written: Mapping[str, Any]) -> Mapping[str, Any]:
        """A step that is whole for the author's ranges need not be so for other numbers."""
        if "steps" not in written:
            return {**_EXAMPLE, **written, "require": ()}
        steps = {
            name: {**step, "count": False} if self.steps[name].count else step
            for name, step in written["steps"].items()
        }
        return {**written, "require": (), "steps": steps}

    def story_values(self, data: FormulaData) -> dict[str, Any]:
        return _method(data, self).values(data)


def _method(data: FormulaData, settings: FormulaSettings) -> Method:
    return settings.method(data.__pydantic_extra__)


def _check_names(variables: Variables, fixed: dict[str, Any]) -> None:
    for name in fixed:
        if variables and name not in variables:
            raise Unusable(f"`{name}` is not a variable", suggest(name, variables), ("data", name))
    for name, variable in variables.items():
        if name not in fixed and variable.value is None:
            remedy = "add it; to fix only some, give those their values under `variables`"
            raise Unusable(f"`data` has no value for `{name}`", remedy, ("data",))


def draw(stream: Draw, shape: method.Shape, settings: FormulaSettings) -> FormulaData:
    drawn = {name: v.draw(stream) for name, v in settings.variables.items() if v.value is None}
    return FormulaData.model_validate(drawn)


def question(data: FormulaData, settings: FormulaSettings) -> Iterator[Block]:
    """One table of the single values, one for each length of list, and one for each matrix."""
    own = _method(data, settings)
    values = own.values(data)
    groups: dict[int | str, list[_Given]] = {}
    for name in (settings.variables or values) if settings.table else ():
        variable, sort = settings.variables.get(name) or Variable.model_construct(), own.sorts[name]
        if name in own.used if variable.show is None else variable.show:
            label = own.wording(variable.label) if variable.label else ""
            heading: Inline = (label, ", ") if label else ()
            unit = f" ({variable.unit})" if variable.unit else ""
            heading = (heading, Math(own.symbols[name]), unit)
            if sort.of == "word" and not variable.symbol:
                heading = label or title_from(name)
            is_alone = sort.extents[1:] or any(extent.words for extent in sort.extents)
            group = name if is_alone else sum(sort.shape)
            groups.setdefault(group, []).append(_Given(heading, values[name], sort))
    return map(_table, groups.values())


class _Given(NamedTuple):
    heading: Inline
    value: Any
    sort: Sort


def _cells(values: Sequence[Any]) -> tuple[Inline, ...]:
    return tuple(values) if isinstance(values[0], str) else tuple(numbers(values))


def _table(given: Sequence[_Given]) -> Table:
    first = given[0]
    names = [names_of(extent) for extent in first.sort.extents]
    if not names:
        rows = tuple((own.heading, *_cells([own.value])) for own in given)
        return Table((text("Quantity"), text("Value")), rows, "lr")
    if names[1:]:
        header, lines = (first.heading, *names[1]), list(map(_cells, first.value))
    elif any(own.sort.of == "word" for own in given):  # too wide to stand side by side
        header = ("", *(own.heading for own in given))
        lines = list(zip(*(_cells(own.value) for own in given), strict=True))
    else:
        rows = tuple((own.heading, *_cells(own.value)) for own in given)
        return Table(("", *names[0]), rows, "l" + "r" * len(names[0]))
    return named_rows(header, names[0], lines)


KIND = Kind(
    title="Calculation",
    steps=lambda data, settings: tuple(_method(data, settings).steps.values()),
    ask=lambda data, settings: tuple(settings.steps),
    draw=draw,
    question=question,
    validate=lambda data, settings: _method(data, settings).check(data),
    shorthand=dict.fromkeys((*_EXAMPLE, "table"), "settings"),
)
