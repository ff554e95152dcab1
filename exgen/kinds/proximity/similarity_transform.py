"""Turn distances into similarities."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from exgen import method
from exgen.document import Block, Math, Table, say, text
from exgen.exact import Fraction, Number, Rational, divide, exp, plain, ratio
from exgen.method import PROPORTION, Show, Unusable, Vector, frac, given, setting, step
from exgen.toolkit.sampling import Feature, draw_points
from exgen.toolkit.tables import by_columns, numbers, symbols


class TransformSettings(method.Settings):
    transform: Literal["reciprocal", "complement", "exponential", "min_max"] = Field(
        "reciprocal", description="1/(1 + d), 1 − d, exp(−d), or 1 − (d − min)/(max − min)."
    )


def _distance(value: Rational) -> Rational:
    if value < 0:
        said = text("A distance cannot be negative.")
        raise Unusable(f"the distance {plain(value)} is negative", "give 0 or more", said=said)
    return value


class TransformData(method.Data):
    values: tuple[Annotated[method.Exact, AfterValidator(_distance)], ...] = Field(
        min_length=1, max_length=method.MAX_ROWS, description="The distances."
    )


class TransformShape(method.Shape):
    rows: int = Field(4, ge=1, le=30, description="How many distances.")
    distance: Feature | None = Field(
        None, description="Their min, max and step. Default: what suits the transform."
    )


_FORMULAS = {
    "reciprocal": r"s = \frac{1}{1 + d}",
    "complement": "s = 1 - d",
    "exponential": "s = e^{-d}",
    "min_max": r"s = 1 - \frac{d - d_{\min}}{d_{\max} - d_{\min}}",
}
# The usual range of drawn distances: lowest, highest and step.
_RANGES: dict[str, tuple[Rational, Rational, Rational]] = {
    "reciprocal": (Fraction(1, 2), 7, Fraction(1, 2)),
    "complement": (Fraction(1, 50), Fraction(49, 50), Fraction(1, 50)),
    "exponential": (Fraction(1, 10), 3, Fraction(1, 10)),
    "min_max": (2, 40, 1),
}


_uses = partial(setting, "transform")


def validate(data: TransformData, settings: TransformSettings) -> None:
    at = ("data", "values")
    if settings.transform == "complement" and max(data.values) > 1:
        cause = f"1 − d needs distances from 0 to 1, but one is {plain(max(data.values))}"
        said = text("1 − d needs distances from 0 to 1. Choose another transform.")
        raise Unusable(cause, "use `transform: min_max` or `reciprocal`", at, said=said)
    if settings.transform == "min_max" and len(set(data.values)) == 1:
        cause = "the distances are all equal, so their range is 0"
        said = text("The distances are all equal, so they have no range. Choose another transform.")
        raise Unusable(cause, "vary them, or use another transform", at, said=said)


def draw(stream: method.Draw, shape: TransformShape, settings: TransformSettings) -> TransformData:
    low, high, gap = _RANGES[settings.transform]
    feature = shape.distance or Feature.model_construct(min=low, max=high, step=gap)
    values = [value for (value,) in draw_points(stream, [feature], shape.rows)]
    if "zero_distance" in stream.cases and 0 not in values:
        values[stream.integer(0, shape.rows - 1)] = 0
    return TransformData(values=tuple(values))


def question(data: TransformData, settings: TransformSettings) -> Iterator[Block]:
    names, values = symbols("d", len(data.values)), numbers(data.values)
    if len(values) <= 10:
        yield Table(names, (values,))
    else:
        yield by_columns(("", text("Distance")), names, values)
    formula = rf"\displaystyle {_FORMULAS[settings.transform]}"
    if settings.transform == "min_max":
        yield say("Use $%(formula)s$, with the minimum and maximum of the table.", formula=formula)
    else:
        yield say("Use $%(formula)s$.", formula=formula)


def _working_table(
    show: Show, data: TransformData, of: str, forms: Sequence[str], results: Vector
) -> Table:
    cells = [show.cell(form, value=result) for form, result in zip(forms, results, strict=True)]
    return by_columns((Math("d"), Math(of)), numbers(data.values), cells, align="cl")


@step(
    PROPORTION,
    method.Axis(lambda data, settings: symbols("d'", len(data.values))),
    prompt="Scale the distances to the range 0 to 1.",
    formula=r"d' = \frac{d - d_{\min}}{d_{\max} - d_{\min}}",
    when=_uses("min_max"),
)
def scaled_distances(data: TransformData) -> Vector:
    low, high = min(data.values), max(data.values)
    return tuple(divide(d - low, high - low) for d in data.values)


@scaled_distances.explain
def _explain_scaling(show: Show, data: TransformData, scaled_distances: Vector) -> Iterator[Block]:
    low, high = given(min(data.values)), given(max(data.values))
    forms = [frac(f"{given(d)} - {low}", f"{high} - {low}") for d in data.values]
    yield _working_table(show, data, "d'", forms, scaled_distances)


@scaled_distances.mistake(
    "divided_by_maximum",
    "You only divided by the maximum. Subtract the minimum, then divide by the range.",
)
def _by_maximum(data: TransformData) -> Vector:
    high = max(data.values)
    return tuple(divide(d, high) for d in data.values)


_unscaled = scaled_distances.otherwise(lambda data: data.values)


def _similarity(settings: TransformSettings, distance: Number) -> Number:
    if settings.transform == "reciprocal":
        return divide(1, 1 + distance)
    return exp(-distance) if settings.transform == "exponential" else 1 - distance


@step(
    PROPORTION,
    method.Axis(lambda data, settings: symbols("s", len(data.values))),
    prompt="Turn each distance into a similarity.",
    formula=lambda data, settings: (
        "s = 1 - d'" if settings.transform == "min_max" else _FORMULAS[settings.transform]
    ),
)
def similarities(settings: TransformSettings, scaled_distances: Vector) -> Vector:
    return tuple(_similarity(settings, d) for d in scaled_distances)


@similarities.explain
def _explain(
    show: Show,
    data: TransformData,
    settings: TransformSettings,
    scaled_distances: Vector,
    similarities: Vector,
) -> Iterator[Block]:
    pattern = {"reciprocal": r"\frac{1}{1 + %s}", "exponential": "e^{-%s}"}
    forms = [pattern.get(settings.transform, "1 - %s") % given(d) for d in scaled_distances]
    yield _working_table(show, data, "s", forms, similarities)
    yield say("The order is reversed: the smaller the distance, the greater the similarity.")


similarities.mistake(
    "one_left_out",
    "You used 1/d, which has no upper limit. Add 1 to the distance first.",
    when=_uses("reciprocal"),
    isolated=True,
)(lambda scaled_distances: tuple(ratio(1, d) for d in scaled_distances))
similarities.mistake(
    "complement_left_out",
    "These still grow with the distance. Subtract them from 1.",
    when=_uses("complement", "min_max"),
)(lambda scaled_distances: scaled_distances)
similarities.mistake(
    "sign_left_out", "You left out the minus sign in the exponent.", when=_uses("exponential")
)(lambda scaled_distances: tuple(map(exp, scaled_distances)))


KIND = method.Kind(
    title="From distance to similarity",
    steps=(scaled_distances, _unscaled, similarities),
    ask=("similarities",),
    draw=draw,
    table=method.TableFields(number_columns=("values",), size="rows"),
    question=question,
    validate=validate,
    cases={
        "zero_distance": method.Case(
            "One distance is 0, where 1/d would fail.", lambda work: 0 in work["data"].values
        )
    },
)
