"""Two vectors `a` and `b` to compare: their data model and their place on the sheet."""

from collections.abc import Sequence
from typing import Self

from pydantic import Field, WrapSerializer, model_validator

from exgen.document import Inline, Math, Table, text
from exgen.method import Axis, Coordinates, Data, Matrix, Settings, Unusable
from exgen.toolkit.checks import require_length
from exgen.toolkit.tables import Features, feature_names, named_rows, numbers

DISTANCE_FOR_SIMILARITY = text(
    "That is 1 minus the similarity, which measures how unlike they are."
)
JACCARD_USED = (
    "jaccard_used",
    text("That is the Jaccard similarity, which is not the index asked for."),
)
DICE_USED = "dice_used", text("That is the Dice similarity, which is not the index asked for.")
_VECTORS = Math("a"), Math("b")
BY_VECTOR = Axis(lambda data, settings: _VECTORS)


def require_alike(a: object, b: object, cause: str, remedy: str) -> None:
    """Where each may be a text or a list."""
    if isinstance(a, str) != isinstance(b, str):
        said = text("Write a and b alike: both as lists, or both as text.")
        raise Unusable(cause, remedy, ("b",), said=said)


AS_WRITTEN = WrapSerializer(
    lambda value, listed: value if isinstance(value, str) else listed(value)
)
"""Annotates a list that may be a text instead."""


class PairData(Data):
    features: Features = None
    a: Coordinates = Field(description="A vector.")
    b: Coordinates = Field(description="Another of the same length.")

    @model_validator(mode="after")
    def _same_length(self) -> Self:
        cause, remedy = "one of `a` and `b` is a string", "give two vectors or two strings"
        require_alike(self.a, self.b, cause, remedy)
        require_length(self.b, len(self.a), "b", "entry of `a`")
        require_length(self.features, len(self.a), "features", "entry of `a`")
        return self


def entry_names(data: PairData, settings: Settings | None = None) -> Sequence[Inline]:
    return feature_names(data, len(data.a))


def pair_table(data: PairData) -> Table:
    if isinstance(data.a, str):
        positions = map(str, range(1, len(data.a) + 1))
        return named_rows(("", *positions), _VECTORS, (data.a, str(data.b)))
    return named_rows(("", *entry_names(data)), _VECTORS, map(numbers, (data.a, data.b)))


def both(data: PairData, settings: Settings) -> Matrix:
    return data.a, data.b
