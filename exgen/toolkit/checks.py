"""Checks of a spec's data that many kinds make. Each raises `Unusable`."""

from collections.abc import Collection, Sequence, Sized
from typing import Any

from pydantic import AfterValidator, ValidationInfo

from exgen.document import Message, text
from exgen.exact import Rational, plain
from exgen.method import Unusable


def from_to(low: Rational, high: Rational) -> AfterValidator:
    """Annotates an `Exact` field."""

    def check(number: Rational, info: ValidationInfo) -> Rational:
        if not low <= number <= high:
            remedy = f"choose it from {plain(low)} to {plain(high)}"
            said = text("Give a number from %(low)s to %(high)s.", low=low, high=high)
            raise Unusable(f"`{info.field_name}` is {plain(number)}", remedy, said=said)
        return number

    return AfterValidator(check)


def require_length(values: Sized | None, count: int, key: str, per: str) -> None:
    if values is not None and (given := len(values)) != count:
        cause = f"`{key}` has {given} entries, not {count}"
        said = text(
            "The number of entries is %(given)s, and must be %(needed)s.", given=given, needed=count
        )
        raise Unusable(cause, f"give one per {per}", (key,), said=said)


def require_width(table: Sequence[Sized] | None, count: int, key: str, per: str) -> None:
    if table and len(table[0]) != count:
        cause = f"`{key}` has {len(table[0])} columns, not {count}"
        said = text("Its rows must have as many numbers as the other points.")
        raise Unusable(cause, f"give one per {per}", (key,), said=said)


def require_different(values: Collection[object], one: str, *at: str) -> None:
    """`one` is what a value is called, such as "a class"."""
    if len(set(values)) < len(values):
        said = text("A value is listed twice.")
        raise Unusable(f"{one} is listed twice", "remove one", at, said=said)


def require_either(data: Any, one: str, other: str, said: Message) -> None:
    if (getattr(data, one) is None) == (getattr(data, other) is None):
        cause = f"the data need either `{one}` or `{other}`"
        raise Unusable(cause, "give exactly one of the two", said=said)


def require_classes(labels: Sequence[str] | None, classes: Collection[str], key: str) -> None:
    for index, label in enumerate(labels or ()):
        if label not in classes:
            cause = f"the label `{label}` is not in `classes`"
            said = text("“%(label)s” is not among the classes.", label=label)
            raise Unusable(cause, "correct it or add it", (key, index), said=said)


def require_varied(values: Sequence[Any], name: str | None, column: int, *at: str) -> None:
    """For a column that is to be scaled, counted from 0."""
    if not any(value != values[0] for value in values):
        cause = f"column {f'`{name}`' if name else column + 1} is constant, so it cannot be scaled"
        said = text(
            "A feature has the same value in every row, so it cannot be scaled. Leave it out."
        )
        raise Unusable(cause, "remove it or vary its values", at, said=said)
