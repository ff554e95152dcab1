"""What a support vector machine problem is made of."""

from contextlib import suppress
from typing import Annotated, Literal, Self

from pydantic import Field, PlainValidator, WithJsonSchema, model_validator

from exgen import method
from exgen.document import text
from exgen.kinds.models._kernels import Gaussian, sigma_or_gamma
from exgen.method import MAX_ROWS, Coordinates, Exact, OnlyWith, Positive, Text, Unusable
from exgen.toolkit.checks import require_length
from exgen.toolkit.sampling import TableShape
from exgen.toolkit.tables import Outcome, TableData

MOST_FEATURES = 12
SIDES = (1, -1)
BOTH_CLASSES = text("Give rows of both classes, written as 1 and −1.")
_NOT_NEGATIVE = text("No number here can be negative.")


def _side(written: object) -> int:
    if written in ("+", "-", "−"):
        return 1 if written == "+" else -1
    with suppress(Unusable):
        if (value := method.to_rational(written)) in SIDES:
            return int(value)
    cause = f"the label `{str(written)[:40]}` is not 1 or -1"
    raise Unusable(cause, "write the two classes so", said=BOTH_CLASSES)


def signed(label: int) -> str:
    return "+1" if label > 0 else "−1"


Side = Annotated[int, PlainValidator(_side), WithJsonSchema({"enum": [1, -1, "+1"]})]
_POLYNOMIAL, _GAUSSIAN = OnlyWith(kernel="polynomial"), OnlyWith(kernel="gaussian")


class SvmSettings(method.Settings):
    kernel: Literal["linear", "polynomial", "gaussian"] = Field(
        "linear", description="A linear machine is solved. The others have given multipliers."
    )
    margin: Annotated[Literal["full", "half"], OnlyWith(kernel="linear")] = Field(
        "full", description="The whole gap, 2/‖w‖, or from the boundary to one side, 1/‖w‖."
    )
    degree: Annotated[int, _POLYNOMIAL] = Field(
        2, ge=1, le=6, description="The power d in (u·v + c)^d."
    )
    constant: Annotated[Exact, _POLYNOMIAL] = Field(1, description="The constant c.")
    sigma: Annotated[Positive, _GAUSSIAN] = Field(2, description="σ in exp(−d²/2σ²).")
    gamma: Annotated[Positive | None, _GAUSSIAN] = Field(
        None, description="In place of `sigma`: γ in exp(−γd²)."
    )

    @model_validator(mode="after")
    def _fits(self) -> Self:
        fields = type(self).model_fields if "kernel" not in self.model_fields_set else {}
        for key, field in fields.items():
            for owner in (_POLYNOMIAL, _GAUSSIAN):
                if owner in field.metadata and getattr(self, key) != field.default:
                    remedy = f"add `kernel: {owner.settings['kernel']}`"
                    raise Unusable(f"`{key}` needs a kernel", remedy, (key,))
        if self.constant < 0:
            cause = "a negative `constant` makes no kernel"
            raise Unusable(cause, "use 0 or more", ("constant",), said=_NOT_NEGATIVE)
        return self

    @property
    def gaussian(self) -> Gaussian:
        return sigma_or_gamma(self.sigma, self.gamma)

    @property
    def span(self) -> int:
        return 2 if self.margin == "full" else 1


class SvmData(TableData):
    labels: tuple[Side, ...] = Field(max_length=MAX_ROWS, description="Each row's class: 1 or -1.")
    query: Coordinates | None = Field(None, description="A new point to classify.")
    outcome: Outcome = None
    multipliers: Annotated[tuple[Exact, ...] | None, _POLYNOMIAL, _GAUSSIAN] = Field(
        None, max_length=MAX_ROWS, description="For a kernel machine: each row's α."
    )
    bias: Annotated[Exact | None, _POLYNOMIAL, _GAUSSIAN] = Field(
        None, description="For a kernel machine: b. Default: 0."
    )

    @model_validator(mode="after")
    def _has_a_multiplier_each(self) -> Self:
        require_length(self.multipliers, len(self.rows), "multipliers", "row")
        if min(self.multipliers or [0]) < 0:
            remedy = "give each α without its row's sign, which is in `labels`"
            raise Unusable("a multiplier is negative", remedy, ("multipliers",), said=_NOT_NEGATIVE)
        return self

    def with_classes(self) -> Self:
        """The data as the shared table and plot expect them."""
        labels, classes = (tuple(map(signed, own)) for own in (self.labels, SIDES))
        return self.model_copy(update={"labels": labels, "classes": classes})


class SvmShape(TableShape):
    rows: int = Field(6, ge=2, le=100, description="How many training rows. With a kernel: 4.")
    outcome: Text | None = Field(None, description="The heading of the class column.")
    query: bool = Field(True, description="Whether there is a new point to classify.")
