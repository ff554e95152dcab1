"""Score a model's numeric predictions: MAE, MSE, RMSE and R²."""

from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import Field, model_validator

from exgen import method
from exgen.document import Block, Equation, Math, say, text
from exgen.exact import UNDEFINED, Fraction, Number, Special, absolute, divide, sqrt, total
from exgen.method import NON_NEGATIVE, NUMBER, Show, Unusable, Vector, frac, step
from exgen.toolkit.bounds import among, between
from exgen.toolkit.checks import require_length
from exgen.toolkit.linear import difference, dot, mean, squares_about, squares_by_shortcut
from exgen.toolkit.sampling import MAX_DRAWN_ROWS, Feature, lower_to_whole_mean
from exgen.toolkit.tables import Outcome, by_columns, named_rows, numbers

Values = Annotated[tuple[method.Exact, ...], Field(min_length=1, max_length=method.MAX_ROWS)]


class PredictedValues(method.Data):
    actual: Values = Field(description="The true values.")
    predicted: Values = Field(description="The model's prediction of each.")
    outcome: Outcome = None

    @model_validator(mode="after")
    def _pairs_up(self) -> Self:
        require_length(self.predicted, len(self.actual), "predicted", "actual value")
        return self


class PredictedValuesShape(method.Shape):
    rows: int = Field(5, ge=2, le=MAX_DRAWN_ROWS, description="How many test cases.")
    target: Feature = Field(
        Feature.model_construct(min=10, max=40), description="The target's name, min, max and step."
    )


def draw(
    stream: method.Draw, shape: PredictedValuesShape, settings: method.Settings
) -> PredictedValues:
    target, poor = shape.target, "negative_r2" in stream.cases
    spread, noise, bias = (0.13, 0.13, stream.choice((-0.1, 0.1))) if poor else (0.25, 0.1, 0)
    drawn = [target.at(stream.normal(0.5, spread)) for _ in range(shape.rows)]
    actual = lower_to_whole_mean(drawn, target)  # it keeps the squared deviations short
    if len(set(actual)) == 1:
        raise Unusable("the actual values are all equal", "widen the target's range")
    shares = (float(y - target.min + target.step / 2) for y in actual)
    width = float(target.max - target.min + target.step)
    predicted = [target.at(stream.normal(share / width + bias, noise)) for share in shares]
    return PredictedValues(actual=tuple(actual), predicted=tuple(predicted), outcome=target.name)


def _cases(data: PredictedValues, settings: method.Settings | None = None) -> list[str]:
    return [str(number) for number in range(1, len(data.actual) + 1)]


def question(data: PredictedValues, settings: method.Settings) -> Iterator[Block]:
    name = f"{data.outcome}: " if data.outcome else ""
    header = text("Case"), (name, text("Actual $y$")), (name, text(r"Predicted $\hat{y}$"))
    yield by_columns(header, _cases(data), numbers(data.actual), numbers(data.predicted))
    yield say(
        r"The error of a case is $y - \hat{y}$, and every mean divides by the number of cases. "
        r"Take $R^2 = 1 - \text{SSE}/\text{SST}$, and write “undefined” for a division by zero."
    )


@step(
    NUMBER,
    method.Axis(_cases),
    title="Errors",
    prompt="Find the error of each case.",
    formula=r"e = y - \hat{y}",
)
def residuals(data: PredictedValues) -> Vector:
    return difference(data.actual, data.predicted)


@residuals.explain
def _explain_residuals(show: Show, data: PredictedValues, residuals: Vector) -> Iterator[Block]:
    each = zip(data.actual, data.predicted, residuals, strict=True)
    rows = (
        (
            show.cell(f"{show(y)} - {show.term(guess)}", value=e),
            Math(show(abs(e))),
            Math(show(e * e)),
        )
        for y, guess, e in each
    )
    header = text("Case"), Math("e"), Math(r"\lvert e \rvert"), Math("e^2")
    yield named_rows(header, _cases(data), rows, "clrr")


residuals.mistake(
    "errors_reversed",
    "You subtracted the other way round. The error is actual minus predicted.",
    situational=True,
)(lambda data: difference(data.predicted, data.actual))


def _sizes(residuals: Vector) -> Vector:
    return tuple(map(absolute, residuals))


@step(
    NON_NEGATIVE,
    title="Mean absolute error",
    prompt="Find the mean absolute error (MAE).",
    formula=r"\text{MAE} = \frac{1}{n} \sum_i \lvert e_i \rvert",
)
def mae(residuals: Vector) -> Number:
    return mean(_sizes(residuals))


def _span(data: PredictedValues) -> Number:
    """No error is larger than this."""
    values = (*data.actual, *data.predicted)
    return max(values) - min(values)


def _could_be_squares(data: PredictedValues, value: Number, count: int) -> bool:
    return between(value, 0, count * _span(data) * _span(data))


mae.requires(lambda data, mae: between(mae, 0, _span(data)))


def _mean_forms(show: Show, values: Vector) -> tuple[str, str]:
    return show.mean(values), frac(show(total(values)), len(values))


mae.worked(lambda show, residuals: _mean_forms(show, _sizes(residuals)))
_SIGNED = text("You kept the signs, so the errors cancelled. Average their absolute values.")
mae.mistake("signed_errors", _SIGNED)(lambda residuals: mean(residuals))
mae.mistake("signed_errors", _SIGNED, situational=True)(lambda residuals: -mean(residuals))
_UNDIVIDED = text("That is the sum. Divide it by the number of cases.")
mae.mistake("sum_for_mean", _UNDIVIDED)(lambda residuals: total(_sizes(residuals)))


@step(
    NON_NEGATIVE,
    title="Sum of squared errors",
    prompt="Find the sum of squared errors (SSE).",
    formula=r"\text{SSE} = \sum_i e_i^2",
)
def sse(residuals: Vector) -> Number:
    return dot(residuals, residuals)


sse.requires(lambda data, sse: _could_be_squares(data, sse, len(data.actual)))
sse.worked(lambda show, residuals: show.sum(show(e * e) for e in residuals))


@step(
    NON_NEGATIVE,
    title="Mean squared error",
    prompt="Find the mean squared error (MSE).",
    formula=r"\text{MSE} = \frac{\text{SSE}}{n}",
)
def mse(data: PredictedValues, sse: Number) -> Number:
    return divide(sse, len(data.actual))


mse.requires(lambda data, mse: _could_be_squares(data, mse, 1))
mse.worked(lambda show, data, sse: frac(show(sse), len(data.actual)))
mse.mistake("rmse_for_mse", "You took a square root. That belongs to the RMSE, not the MSE.")(
    lambda mse: sqrt(mse)
)
mse.mistake("sum_for_mean", _UNDIVIDED)(lambda sse: sse)
mse.mistake("wrong_divisor", "You divided by n − 1. Divide by the number of cases.")(
    lambda data, sse: divide(sse, len(data.actual) - 1)
)


@step(
    NON_NEGATIVE,
    title="Root mean squared error",
    prompt="Find the root mean squared error (RMSE).",
    formula=r"\text{RMSE} = \sqrt{\text{MSE}}",
)
def rmse(mse: Number) -> Number:
    return sqrt(mse)


rmse.requires(lambda data, rmse: between(rmse, 0, _span(data)))
rmse.route(lambda data, sse: sqrt(divide(sse, len(data.actual))))
rmse.worked(lambda show, mse: rf"\sqrt{{{show(mse)}}}")
rmse.mistake("mse_for_rmse", "That is the MSE. Take its square root.")(lambda mse: mse)
rmse.mistake(
    "root_before_dividing",
    "You took the root of the SSE and then divided by n. Divide first: the root comes last.",
    situational=True,
)(lambda data, sse: divide(sqrt(sse), len(data.actual)))


@step(
    NUMBER,
    title="Mean of the actual values",
    prompt="Find the mean of the actual values.",
    formula=r"\bar{y} = \frac{1}{n} \sum_i y_i",
)
def actual_mean(data: PredictedValues) -> Number:
    return mean(data.actual)


actual_mean.requires(lambda data, actual_mean: among(actual_mean, data.actual))
actual_mean.worked(lambda show, data: _mean_forms(show, data.actual))


@step(
    NON_NEGATIVE,
    title="Total sum of squares",
    prompt="Find the total sum of squares (SST) of the actual values about their mean.",
    formula=r"\text{SST} = \sum_i (y_i - \bar{y})^2",
)
def sst(data: PredictedValues, actual_mean: Number) -> Number:
    return squares_about(data.actual, actual_mean)


sst.requires(lambda data, sst: _could_be_squares(data, sst, len(data.actual)))
sst.route(lambda data, actual_mean: squares_by_shortcut(data.actual, actual_mean))


@sst.explain
def _explain_sst(
    show: Show, data: PredictedValues, actual_mean: Number, sst: Number
) -> Iterator[Block]:
    terms = show.sum(f"{show.term(y - actual_mean)}^2" for y in data.actual)
    yield say(r"Subtract $\bar{y}$ from each actual value, then square and add.")
    yield Equation(show.chain(r"\text{SST}", terms, value=sst))


_FROM_PREDICTIONS = text(
    "You used the predictions in the SST. It measures how the actual values vary about their own "
    "mean, whatever the model."
)
sst.mistake("sst_from_predictions", _FROM_PREDICTIONS, situational=True)(
    lambda data: squares_about(data.predicted, mean(data.predicted))
)
sst.mistake("sst_from_predictions", _FROM_PREDICTIONS, situational=True)(
    lambda data, actual_mean: squares_about(data.predicted, actual_mean)
)


@step(
    method.Numeric(high=1),
    title="Coefficient of determination",
    prompt="Find $R^2$.",
    formula=r"R^2 = 1 - \frac{\text{SSE}}{\text{SST}}",
)
def r2(sse: Number, sst: Number) -> Number:
    return 1 - divide(sse, sst)


r2.route(lambda data, mse, sst: 1 - divide(len(data.actual) * mse, sst))
r2.route(lambda data, rmse, sst: 1 - divide(len(data.actual) * rmse * rmse, sst))


@r2.explain
def _explain_r2(show: Show, sse: Number, sst: Number, r2: Number | Special) -> Iterator[Block]:
    yield Equation(show.chain("R^2", f"1 - {frac(show(sse), show(sst))}", value=r2))
    if r2 is UNDEFINED:
        yield say("The actual values are all equal, so there is no variation to explain.")
    elif sse > sst:
        yield say(r"It is negative: always predicting $\bar{y}$ would beat this model.")
    else:
        yield say(r"The model removes that share of the squared error of predicting $\bar{y}$.")


r2.mistake("unexplained_share", "That is SSE/SST, the share left unexplained. Subtract it from 1.")(
    lambda sse, sst: divide(sse, sst)
)
r2.mistake(
    "explained_share",
    "That is SSR/SST, which equals R² only for a least-squares line fitted to these very cases. "
    "Use 1 − SSE/SST.",
    situational=True,
)(lambda data, actual_mean, sst: divide(squares_about(data.predicted, actual_mean), sst))
_FORCED = text("You forced R² into the range 0 to 1. The formula has no lower limit.")
r2.mistake("r2_kept_positive", _FORCED, situational=True)(lambda r2: absolute(r2))
r2.mistake("r2_kept_positive", _FORCED, situational=True)(lambda r2: max(0, r2))


KIND = method.Kind(
    title="Regression metrics",
    steps=(residuals, mae, sse, mse, rmse, actual_mean, sst, r2),
    ask=("mae", "sse", "mse", "rmse", "r2"),
    draw=draw,
    table=method.TableFields(
        number_columns=("actual", "predicted"), outcome="outcome", size="rows"
    ),
    question=question,
    cases={
        "negative_r2": method.Case(
            "R² is negative: the model is worse than the mean.",
            lambda work: -3 <= work["r2"] <= Fraction(-1, 10),
        ),
        "one_large_error": method.Case(
            "One case makes up over three quarters of the squared error.",
            lambda work: 4 * max(e * e for e in work["residuals"]) > 3 * work["sse"],
        ),
    },
)
