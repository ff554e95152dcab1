"""What a problem kind consists of."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from exgen.document import Block
from exgen.errors import suggest
from exgen.method.answers import Given
from exgen.method.checking import KindError, check_ask, check_function, check_method
from exgen.method.draw import Draw
from exgen.method.model import Data, Settings, Shape
from exgen.method.step import Step
from exgen.method.table_fields import TableFields
from exgen.method.work import Work


@dataclass(frozen=True)
class Case:
    """An instructive situation that a spec can ask for with `generate: {case: NAME}`."""

    description: str
    holds: Callable[[Work], bool]
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Defaults that it brings, written as in a spec."""
    shape: Mapping[str, Any] = field(default_factory=dict)
    """Likewise for `generate`."""
    allows: tuple[str, ...] = ()
    """Codes of `ill_posed` checks that it lifts; also `undefined`, `balance` and `telling`."""
    balance: Mapping[str, Given[Iterable[Any]]] = field(default_factory=dict)
    """By step, the values to spread evenly, in place of the step's own `balance`."""


@dataclass(frozen=True, kw_only=True)
class Kind:
    title: str
    settings: type[Settings] = Settings
    data: type[Data] = None  # type: ignore[assignment]
    shape: type[Shape] = Shape
    """These three default to the classes that `draw` is annotated with."""
    steps: Sequence[Step] | Given[Sequence[Step]]
    """In the order in which they are worked."""
    ask: Sequence[str] | Given[Sequence[str]]
    """The default parts. Those that are not in force for a variant are skipped."""
    marks: int | None = None
    """What the default parts are worth together. Needed if their number varies with the draw."""
    draw: Callable[[Draw, Any, Any], Data]
    """Takes the stream, the shape and the settings. It may raise `Unusable` to draw again."""
    question: Given[Iterable[Block]]
    """The data and the conventions in force. It never sees an answer."""
    validate: Given[None] | None = None
    """Raises `Unusable` if data and settings do not go together."""
    table: TableFields | None = None
    """How to make the data from a table. Default: by the names that the toolkit's tables use."""
    names: Given[Sequence[str]] | None = None
    """The rows' names, where the kind's own data hold them. Default: a spec's `names`."""
    cases: Mapping[str, Case] = field(default_factory=dict)
    shorthand: Mapping[str, str] = field(default_factory=dict)
    """Keys allowed at the top of a spec or in any section, and where each belongs."""

    def __post_init__(self) -> None:
        hints = getattr(self.draw, "__annotations__", {})
        for name, base in (("settings", Settings), ("data", Data), ("shape", Shape)):
            hint = hints.get("return" if name == "data" else name)
            if getattr(self, name) in (None, base) and _derives(hint, base):
                object.__setattr__(self, name, hint)
            if not _derives(getattr(self, name), base):
                remedy = f"give a class derived from `exgen.method.{base.__name__}`"
                raise KindError(f"`{name}` is not a class of the right sort", remedy)
        check_function("`draw`", self.draw, "stream", "shape", "settings")
        check_function("`question`", self.question, "data", "settings")
        for name in ("validate", "steps", "ask"):
            if callable(function := getattr(self, name)):
                check_function(f"`{name}`", function, "data", "settings")
        if not callable(self.steps):
            method = check_method(self.steps)
            if not callable(self.ask):
                check_ask(self.ask, method)
        for name in self.table.names - self.data.model_fields.keys() if self.table else ():
            cause = f"`table` names `{name}`, which is not a field of the data"
            raise KindError(cause, suggest(name, self.data.model_fields))
        for name, case in self.cases.items():
            if not isinstance(case, Case):
                remedy = "give `Case(description, holds)`"
                raise KindError(f"the case `{name}` is no `Case`", remedy)


def _derives(model: object, base: type) -> bool:
    return isinstance(model, type) and issubclass(model, base)
