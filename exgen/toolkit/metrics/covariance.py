"""The covariance matrix of the Mahalanobis distance, and its inverse."""

from collections.abc import Iterator

from exgen.document import Block, Equation, say, text
from exgen.exact import divide
from exgen.method import NUMBER, Axis, Matrix, Mistake, Recipe, Show, Unusable, frac, setting, step
from exgen.toolkit.bounds import no_negative_diagonal
from exgen.toolkit.linear import (
    BY_ENTRY,
    NO_DETERMINANT,
    SIGNS_KEPT,
    centred,
    columns,
    dot,
    inverse,
    mean,
)
from exgen.toolkit.metrics.definitions import MetricSettings
from exgen.toolkit.scaling import WRONG_DIVISOR
from exgen.toolkit.tables import HasFeatures, feature_names, rows_of


def given_covariance(data: HasFeatures) -> Matrix:
    return getattr(data, "covariance", None) or ()


def _covariance_of(rows: Matrix, divisor: int) -> Matrix:
    deviations = [centred(column) for column in columns(rows)]
    return tuple(tuple(divide(dot(a, b), divisor) for b in deviations) for a in deviations)


def validate_covariance(data: HasFeatures) -> None:
    matrix = given_covariance(data)
    if not matrix and not rows_of(data):
        cause = "mahalanobis needs a covariance"
        said = text("The Mahalanobis distance needs a covariance matrix, or rows to find one from.")
        raise Unusable(cause, "add `covariance` or `rows`", ("data",), said=said)
    at = ("data", "covariance" if matrix else "rows")
    remaining = [list(row) for row in matrix or _covariance_of(rows_of(data), 1)]
    if matrix and matrix != columns(matrix):
        said = text("The covariance matrix must be symmetric.")
        raise Unusable("the covariance matrix is not symmetric", "correct it", at, said=said)
    while remaining:  # positive definite exactly if every pivot is positive
        (pivot, *top), *rest = remaining
        if pivot <= 0:
            fault = "singular" if pivot == 0 else "not positive definite"
            remedy = "no feature may be constant or a combination of the others"
            said = text(
                "The covariance matrix has no usable inverse. Check it, or the rows that it comes "
                "from."
            )
            raise Unusable(f"the covariance matrix is {fault}", remedy, at, said=said)
        remaining = [
            [x - divide(first * t, pivot) for x, t in zip(row, top, strict=True)]
            for first, *row in rest
        ]


_SIDE = Axis(lambda data, s: feature_names(data, len(given_covariance(data) or rows_of(data)[0])))


@step(
    NUMBER,
    _SIDE,
    _SIDE,
    prompt="Find the covariance matrix $S$.",
    formula=lambda data, s: (
        rf"S_{{jk}} = \frac{{1}}{{{s.divisor_tex}}} "
        r"\sum_i (x_{ij} - \bar{x}_j)(x_{ik} - \bar{x}_k)"
    ),
    when=lambda data, s: s.metric == "mahalanobis" and not given_covariance(data),
)
def covariance(settings: MetricSettings, scaled_rows: Matrix) -> Matrix:
    return _covariance_of(scaled_rows, settings.divisor(len(scaled_rows)))


covariance.requires(lambda covariance: no_negative_diagonal(covariance))


@covariance.explain
def _explain_covariance(
    show: Show, settings: MetricSettings, scaled_rows: Matrix, covariance: Matrix
) -> Iterator[Block]:
    means = show.vector(map(mean, columns(scaled_rows)))
    yield say(
        "The means are $%(means)s$. Sum the products of the deviations from them, and divide:",
        means=means,
    )
    divisor = settings.divisor(len(scaled_rows))
    sums = rf"\frac{{1}}{{{divisor}}} {show.matrix(_covariance_of(scaled_rows, 1))}"
    result = show.matrix(covariance)
    yield Equation(f"S = {sums} {show.equals(sums, result)} {result}")


@covariance.mistake("wrong_divisor", WRONG_DIVISOR)
def _other_divisor(settings: MetricSettings, scaled_rows: Matrix) -> Matrix:
    return _covariance_of(scaled_rows, settings.other_divisor(len(scaled_rows)))


_IS_USED = setting("metric", "mahalanobis")
_stated_covariance = step(
    name="covariance", when=lambda d, s: _IS_USED(d, s) and bool(given_covariance(d))
)(given_covariance)


@step(NUMBER, _SIDE, _SIDE, prompt="Find the inverse $S^{-1}$.", when=_IS_USED)
def inverse_covariance(covariance: Matrix) -> Matrix:
    return inverse(covariance)


inverse_covariance.requires(lambda inverse_covariance: no_negative_diagonal(inverse_covariance))


@inverse_covariance.explain
def _explain_inverse(show: Show, covariance: Matrix, inverse_covariance: Matrix) -> Iterator[Block]:
    working = f"{show.matrix(covariance)}^{{-1}}"
    if len(covariance) == 2:
        (a, b), (c, d) = covariance
        determinant = rf"{show(a)} \times {show(d)} - {show.term(b)}^2"
        working = f"{frac(1, determinant)} {show.matrix(((d, -b), (-c, a)))}"
    result = show.matrix(inverse_covariance)
    yield Equation(f"S^{{-1}} = {working} {show.equals(working, result)} {result}")


inverse_covariance.mistake(
    "covariance_not_inverted", "You used the covariance matrix itself. Use its inverse."
)(lambda covariance: covariance)


def _has_two_features(data: HasFeatures, settings: MetricSettings) -> bool:
    table = given_covariance(data) or rows_of(data)
    return bool(table and len(table[0]) == 2)


# Half of the time, signs lost in the inverse give the same distance as signs lost in the
# differences. So the two share a code, and this feedback fits both.
_SIGNS_LOST = SIGNS_KEPT._replace(
    code="absolute_differences",
    feedback=text(
        "A sign went astray. The entries off the diagonal change sign in the inverse, and "
        "the differences keep their signs."
    ),
)
for _wrong in (NO_DETERMINANT, _SIGNS_LOST, BY_ENTRY):
    _recipes = {inverse_covariance.name: Recipe(_wrong.of, ("covariance",))}
    inverse_covariance.mistakes.append(
        Mistake(_wrong.code, _wrong.feedback, _recipes, _has_two_features, situational=True)
    )


COVARIANCE_STEPS = (covariance, _stated_covariance, inverse_covariance)
