"""A self-organising map on a line: the nearest unit and its neighbours move towards each row."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import Field

from exgen.document import Block, counted, say, text
from exgen.document.blocks import paragraph
from exgen.kinds.models import _prototypes as learning
from exgen.kinds.models import _training as training
from exgen.kinds.models._prototypes import LearningSettings, PrototypeData, Prototypes, Pulls
from exgen.kinds.models._training import following
from exgen.method import Draw, Kind
from exgen.toolkit.sampling import MAX_DRAWN_ROWS, TableShape, draw_points


class SomSettings(LearningSettings):
    neighbourhood: int = Field(
        0, ge=0, le=100, description="How many units on each side of the winner also move."
    )

    @property
    def moves_several(self) -> bool:
        return self.neighbourhood > 0


class SomData(PrototypeData):
    prototypes: Prototypes = Field(
        description="Where the units start, in line. Default: two taken from the top of `rows`."
    )

    @classmethod
    def _taken_out(cls, rows: Sequence[Any], labels: Any) -> dict[str, Any]:
        return {"prototypes": rows[:2], "rows": rows[2:]} if rows[2:] else {}


class SomShape(TableShape):
    rows: int = Field(3, ge=1, le=MAX_DRAWN_ROWS, description="How many training rows.")
    prototypes: int | None = Field(
        None, ge=2, le=20, description="How many units. Default: 2, and 2 more per `neighbourhood`."
    )


def draw(stream: Draw, shape: SomShape, settings: SomSettings) -> SomData:
    count = shape.prototypes or min(2 + 2 * settings.neighbourhood, 20)
    points = draw_points(stream, shape.columns(settings), count + shape.rows)
    return SomData(features=shape.names, prototypes=points[:count], rows=points[count:])


def question(data: SomData, settings: SomSettings) -> Iterator[Block]:
    yield from learning.training_question(data, settings)
    if not settings.moves_several:
        yield say("Only the winner moves: $%(rule)s$.", rule=training.update_formula(data))
        return
    line = text("The prototypes are units on a line, in order of number; its ends are not joined.")
    reach = counted(
        "The winner and all units within %(count)s place of it move at the full rate: $%(rule)s$.",
        "The winner and all units within %(count)s places of it move at the full rate: $%(rule)s$.",
        settings.neighbourhood,
        rule=training.update_formula(data),
    )
    yield paragraph((line, reach))


def _within(reach: int, data: SomData) -> Pulls:
    return lambda row, winner: dict.fromkeys(
        range(max(0, winner - reach), min(len(data.prototypes), winner + reach + 1)), 1
    )


def _some_stay(data: SomData, settings: SomSettings) -> bool:
    return len(data.prototypes) > settings.neighbourhood + 1


rule = training.rule_step(lambda data, settings: _within(settings.neighbourhood, data))
rule.mistake(
    "loser_updated",
    "You moved every unit. Those outside the winner's neighbourhood stay where they are.",
    when=_some_stay,
)(following(lambda data, settings: _within(len(data.prototypes), data)))
rule.mistake(
    "loser_updated",
    "You moved the unit that lost. It is the winner that moves.",
    when=lambda data, settings: len(data.prototypes) == 2 and not settings.neighbourhood,
    situational=True,
)(following(lambda data, settings: lambda row, winner: {1 - winner: 1}))
rule.mistake(
    "neighbours_not_moved",
    "You moved only the winner. Its neighbours on the line move too.",
    when=lambda data, settings: settings.moves_several,
)(following(lambda data, settings: _within(0, data)))

KIND = Kind(
    title="Self-organising map",
    draw=draw,
    question=question,
    **training.kind_fields(rule),
    cases={"winner_changes": training.WINNER_CHANGES},
)
