"""Competitive learning, as in LVQ and self-organising maps: the data, and how prototypes move."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from exgen.document import Block, Inline, Mark, Math, Table, counted, say, text
from exgen.document.blocks import paragraph
from exgen.exact import Fraction, Number, Rational, plain
from exgen.method import Exact, Matrix, Points, Unusable, Vector, given
from exgen.toolkit.checks import require_width
from exgen.toolkit.metrics import Measure, MetricSettings, metric_conventions, metric_rule
from exgen.toolkit.plots import scatter, trails
from exgen.toolkit.scaling import is_scaled
from exgen.toolkit.tables import TableData, data_table, numbers, symbols

MAX_PROTOTYPES = 100
Prototypes = Annotated[Points, Field(max_length=MAX_PROTOTYPES)]


class LearningSettings(MetricSettings):
    metric: Literal[
        "euclidean", "manhattan", "chebyshev", "minkowski", "mahalanobis", "cosine", "tanimoto"
    ] = Field("euclidean", description="What picks the winner. Moved prototypes are not bits.")
    rate: Exact = Field(Fraction(1, 2), description="The learning rate α, above 0 and up to 1.")
    epochs: int = Field(1, ge=1, le=100, description="How many passes over the rows.")
    decay: Exact = Field(1, description="What the rate is multiplied by after each epoch.")

    @model_validator(mode="after")
    def _are_shares(self) -> Self:
        for key, value in (("rate", self.rate), ("decay", self.decay)):
            if not 0 < value <= 1:
                cause, said = f"`{key}` is {plain(value)}", text("Give a number above 0, up to 1.")
                raise Unusable(cause, "choose it above 0, up to 1", (key,), said=said)
        return self

    @property
    def moves_several(self) -> bool:
        return False

    @property
    def rates(self) -> tuple[Rational, ...]:
        """One for each epoch."""
        return tuple(self.rate * self.decay**epoch for epoch in range(self.epochs))


def _holding_prototypes(written: Mapping[str, Any]) -> Sequence[Any]:
    """The rows as written, if the prototypes are to be taken from them."""
    rows, are_given = written.get("rows"), any("prototype" in str(key).lower() for key in written)
    return rows if isinstance(rows, list | tuple) and not are_given else ()


class PrototypeData(TableData):
    prototypes: Prototypes

    @model_validator(mode="before")
    @classmethod
    def _start_from_rows(cls, given: Any) -> Any:
        if not (isinstance(given, dict) and (rows := _holding_prototypes(given))):
            return given
        return given | cls._taken_out(rows, given.get("labels"))

    @classmethod
    def names_kept(cls, names: Sequence[str], written: Mapping[str, Any]) -> Sequence[str]:
        if not names or len(names) != len(_holding_prototypes(written)):
            return names
        return tuple(cls._taken_out(names, written.get("labels"))["rows"])

    @classmethod
    def _taken_out(cls, rows: Sequence[Any], labels: Any) -> dict[str, Any]:
        """The fields that change when the prototypes are taken out of the rows as written."""
        raise NotImplementedError

    @model_validator(mode="after")
    def _prototypes_fit(self) -> Self:
        require_width(self.prototypes, len(self.rows[0]), "prototypes", "column of `rows`")
        return self

    @property
    def prototype_classes(self) -> tuple[str, ...]:
        """Each prototype's class; empty if they have none."""
        return ()


Pulls = Callable[[int, int], dict[int, int]]
"""From a row and its winner to the prototypes that move, all from 0: towards (1) or away (-1)."""
Moves = dict[int, Vector]
"""The new place of each prototype that moves."""


@dataclass(frozen=True)
class Training:
    """How training goes. A turn presents one row; turns and winners count from 1."""

    rates: Sequence[Rational]
    rows: Matrix
    start: Matrix
    pulls: Pulls
    measures_from_start: bool = False
    moves_from_start: bool = False
    adds_row: bool = False

    @cached_property
    def _shares(self) -> list[dict[int, tuple[Rational, Rational]]]:
        """By epoch and pull: how much of the old place, and of the row, makes the new place."""
        return [
            {sign: (1 if self.adds_row else 1 - sign * rate, sign * rate) for sign in (1, 0, -1)}
            for rate in self.rates
        ]

    def distances(self, measure: Measure, turn: int, state: Matrix) -> Vector:
        row = self.rows[(turn - 1) % len(self.rows)]
        prototypes = self.start if self.measures_from_start else state
        return tuple([measure.between(row, prototype) for prototype in prototypes])

    def moves(self, turn: int, state: Matrix, winner: int) -> Moves:
        epoch, index = divmod(turn - 1, len(self.rows))
        origin, moves = self.start if self.moves_from_start else state, {}
        for unit, sign in self.pulls(index, winner - 1).items():
            kept, rate = self._shares[epoch][sign]
            pairs = zip(origin[unit], self.rows[index], strict=True)
            moves[unit] = tuple([kept * w + rate * x for w, x in pairs])
        return moves

    def winners(self, measure: Measure, dictated: Sequence[int | None]) -> tuple[int, ...]:
        """The winner of each turn, had the earlier turns gone to those `dictated`, if any."""
        state, winners = self.start, []
        for turn, chosen in enumerate(dictated, 1):
            winners.append(nearest(self.distances(measure, turn, state)))
            state = with_moves(state, self.moves(turn, state, chosen or winners[-1]))
        return tuple(winners)

    def replay(self, winners: Sequence[int]) -> Iterator[Matrix]:
        """The prototypes at the start and after each turn."""
        yield (state := self.start)
        for turn, winner in enumerate(winners, 1):
            yield (state := with_moves(state, self.moves(turn, state, winner)))

    def end(self, winners: Sequence[int]) -> Matrix:
        return deque(self.replay(winners), maxlen=1).pop()


def with_moves(state: Matrix, moves: Moves) -> Matrix:
    return tuple([moves.get(unit, place) for unit, place in enumerate(state)])


def nearest(distances: Sequence[Number]) -> int:
    return 1 + min(range(len(distances)), key=distances.__getitem__)


def prototype_names(data: PrototypeData, settings: object = None) -> tuple[Math, ...]:
    return symbols("W", len(data.prototypes))


def prototype_marks(data: PrototypeData, *states: Matrix) -> Iterator[Mark]:
    series = [getattr(data, "classes", ()).index(label) for label in data.prototype_classes]
    return trails("W", states, series or [0] * len(data.prototypes))


def training_question(data: PrototypeData, settings: LearningSettings) -> Iterator[Block]:
    """The prototypes and rows, and every convention but the update rule."""
    table = data_table(data)
    prototypes: list[tuple[Inline, ...]] = [
        (name, *numbers(data.prototypes[unit]), *data.prototype_classes[unit : unit + 1])
        for unit, name in enumerate(prototype_names(data))
    ]
    marked = frozenset(range(len(prototypes)))
    yield Table(("", *table.header[1:]), (*prototypes, *table.rows), highlight=marked)
    marks = prototype_marks(data, data.prototypes)
    yield from scatter(data, *marks, alt=text("Large markers show the starting prototypes."))
    yield from metric_conventions(data, settings)
    if is_scaled(data, settings):
        yield say("Scale the prototypes in the same way, and give their places in scaled units.")
    start = text(
        r"The prototypes $W$ start as shown, and the learning rate is $\alpha = %(rate)s$.",
        rate=given(settings.rate),
    )
    passes = counted(
        "Present the rows $P$ in order, for %(count)s epoch.",
        "Present the rows $P$ in order, for %(count)s epochs.",
        settings.epochs,
    )
    if settings.epochs == 1:
        passes = text("Present the rows $P$ in order, once each.")
    decay = text("Multiply the rate by $%(decay)s$ after each epoch.", decay=given(settings.decay))
    turns = text(
        "Each row is one step, and its winner is the nearest prototype; a tie goes to the lower "
        "number. Finish each step's update before taking the next row."
    )
    decays = [decay] * (settings.epochs > 1 and settings.decay != 1)
    yield paragraph((start, passes, *decays, turns, metric_rule(settings)))
