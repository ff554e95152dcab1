"""From weighted neighbours to a predicted number."""

from collections.abc import Iterator

from exgen.document import Block, Equation, Inline, say, text
from exgen.exact import NONE, Number, Special, divide, total
from exgen.method import NUMBER, Show, Vector, frac, step
from exgen.toolkit.bounds import among
from exgen.toolkit.linear import dot, median
from exgen.toolkit.neighbours import (
    MATCHES_DECIDE,
    Neighbours,
    WeightSettings,
    is_weighted,
    weight_tex,
)
from exgen.toolkit.tables import HasRows, targets_of


def averaging_rule(settings: WeightSettings) -> Inline:
    if settings.weights == "uniform":
        return text("Predict the mean of the neighbours' values.")
    weight = weight_tex(settings)
    rule = text("Predict the mean of the neighbours' values, weighted by $%(w)s$.", w=weight)
    return rule, " ", MATCHES_DECIDE


def _values(data: HasRows, neighbours: Neighbours) -> list[Number]:
    return [targets_of(data)[row - 1] for row in neighbours]


@step(
    NUMBER,
    prompt="Predict the value for $Q$.",
    formula=lambda data, settings: (
        r"\hat{y} = \frac{\sum_i w_i y_i}{\sum_i w_i}"
        if is_weighted(data, settings)
        else r"\hat{y} = \frac{1}{k} \sum_{i=1}^{k} y_i"
    ),
)
def prediction(data: HasRows, neighbours: Neighbours, weights: Vector) -> Number | Special:
    return divide(dot(weights, _values(data, neighbours)), total(weights)) if neighbours else NONE


prediction.requires(lambda data, prediction: among(prediction, data.targets))


@prediction.explain
def _explain(
    show: Show,
    data: HasRows,
    settings: WeightSettings,
    neighbours: Neighbours,
    weights: Vector,
    prediction: Number,
) -> Iterator[Block]:
    if not neighbours:
        yield say("There are no neighbours to average, so the answer is “none”.")
        return
    values = _values(data, neighbours)
    if is_weighted(data, settings):
        top, bottom = show.dot(weights, values), show.sum(map(show, weights))
    else:
        top, bottom = show.sum(map(show.term, values)), str(len(values))
    sums = frac(show(dot(weights, values)), show(total(weights)))
    yield Equation(show.chain(r"\hat{y}", frac(top, bottom), sums, value=prediction))


def _several(data: HasRows, settings: WeightSettings, least: int = 2) -> bool:
    return (settings.fixed_k or least) >= least


@prediction.mistake("sum_for_mean", "You added the values but did not divide.", when=_several)
def _sum(data: HasRows, neighbours: Neighbours, weights: Vector) -> Number | Special:
    return dot(weights, _values(data, neighbours)) if neighbours else NONE


@prediction.mistake(
    "median_for_mean",
    "You took the median of the neighbours' values. The prediction is their mean.",
    when=lambda data, settings: _several(data, settings, 3),
)
def _median(data: HasRows, neighbours: Neighbours) -> Number:
    return median(_values(data, neighbours))


@prediction.mistake(
    "weighted_sum_over_k",
    "You divided the weighted sum by the number of neighbours. Divide by the sum of the weights.",
    when=lambda data, settings: is_weighted(data, settings) and _several(data, settings),
)
def _over_k(data: HasRows, neighbours: Neighbours, weights: Vector) -> Number:
    return divide(dot(weights, _values(data, neighbours)), len(neighbours))
