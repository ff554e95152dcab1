"""The output of a radial basis function network for one input."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Self

from pydantic import Field, model_validator

from exgen import method
from exgen.document import Block, Math, say, text
from exgen.document.blocks import paragraph
from exgen.exact import Number, Rational, absolute, total
from exgen.kinds.models import _kernels as kernels
from exgen.kinds.models._kernels import Gaussian, Kernel
from exgen.method import Draw, Exact, Matrix, Numeric, Positive, Show, Unusable, Vector, given, step
from exgen.method.step import incidental
from exgen.toolkit import metrics, neighbours
from exgen.toolkit.bounds import between
from exgen.toolkit.checks import require_length
from exgen.toolkit.linear import dot
from exgen.toolkit.metrics import Measure
from exgen.toolkit.sampling import Drawn, Feature, VectorShape, draw_points
from exgen.toolkit.scaling import SCALING_STEPS, is_scaled
from exgen.toolkit.tables import Features, Query, by_columns, feature_names, numbers, symbols


class RbfSettings(kernels.KernelSettings):
    sigma: Positive | None = Field(
        None,
        description="σ in exp(−d²/2σ²). Default: 2, or less for scaled or bounded distances.",
    )
    gamma: Positive | None = Field(None, description="In place of `sigma`: γ in exp(−γd²).")

    @model_validator(mode="after")
    def _one_width(self) -> Self:
        if self.gamma and self.sigma:
            said = text("Give either σ or γ, and leave the other empty.")
            raise Unusable("both `sigma` and `gamma` are given", "keep one", ("gamma",), said=said)
        if not (self.gamma or self.sigma):
            self._settle("sigma", self._usual_width(2))
        return self

    @property
    def gaussian(self) -> Gaussian:
        return kernels.sigma_or_gamma(self.sigma, self.gamma, self.factor)


class RbfData(method.Data):
    features: Features = None
    centres: method.Points = Field(description="The centre of each hidden unit.")
    weights: tuple[Exact, ...] = Field(
        max_length=method.MAX_ROWS, description="Each unit's weight."
    )
    bias: Exact = Field(0, description="Added to the output.")
    query: Query

    @model_validator(mode="after")
    def _fits(self) -> Self:
        for key in ("features", "query"):
            require_length(getattr(self, key), len(self.centres[0]), key, "column of `centres`")
        require_length(self.weights, len(self.centres), "weights", "centre")
        return self

    @property
    def rows(self) -> Matrix:
        """What scaling and the covariance are fitted on."""
        return self.centres


class RbfShape(VectorShape):
    centres: int = Field(3, ge=1, le=20, description="How many hidden units.")
    weights: Feature = Field(
        Feature.model_construct(min=-4, max=6), description="Their weights' min, max and step."
    )
    bias: Feature = Field(
        Feature.model_construct(min=-3, max=3), description="The bias's min, max and step."
    )


def _not_zero(stream: Draw, allowed: Feature) -> Rational:
    while not (value := allowed.at(stream.uniform())):
        pass
    return value


def draw(stream: Draw, shape: RbfShape, settings: RbfSettings) -> RbfData:
    features = kernels.suited_columns(shape, settings)
    room = math.prod(feature.steps + 1 for feature in features)
    count = max(shape.centres, min(3 * shape.centres, room // 2))
    query, *candidates = draw_points(stream, features, 1 + count)

    def remoteness(centre: Drawn) -> float:
        pairs = zip(centre, query, features, strict=True)
        return math.hypot(*(float(c - q) / float(f.max - f.min) for c, q, f in pairs))

    # A unit far from the query would add nothing to the output.
    centres = stream.shuffled(sorted(candidates, key=remoteness)[: shape.centres])
    return RbfData(
        features=shape.names,
        centres=tuple(centres),
        weights=tuple(_not_zero(stream, shape.weights) for _ in centres),
        bias=_not_zero(stream, shape.bias),
        query=query,
    )


def question(data: RbfData, settings: RbfSettings) -> Iterator[Block]:
    names = (*symbols("c", len(data.centres)), Math("Q"))
    places = map(numbers, zip(*data.centres, data.query, strict=True))
    header = (text("Centre"), *feature_names(data), text("Weight $w$"))
    yield by_columns(
        header, names, *places, (*numbers(data.weights), ""), highlight=[len(data.centres)]
    )
    if is_scaled(data, settings) or settings.metric == "mahalanobis":
        yield say("The centres serve as the training rows $P_1, P_2$ and so on.")
    yield from metrics.metric_conventions(data, settings)
    network = text(
        r"Each hidden unit has the activation $\phi = %(kernel)s$, with $%(width)s$. Here $d$ is "
        "measured from the unit's centre to the input $Q$. The output is the weighted sum of the "
        "activations plus the bias $b = %(bias)s$.",
        kernel=settings.gaussian.tex(),
        width=settings.gaussian.width_tex,
        bias=given(data.bias),
    )
    yield paragraph((network, metrics.metric_rule(settings)))


_BY_CENTRE = method.Axis(lambda data, settings: symbols("c", len(data.centres)))
_distances = neighbours.distances.recipe.function


def _squared_type(data: RbfData, settings: RbfSettings) -> Numeric:
    farthest = metrics.distance_type(data, settings).high
    return Numeric(0, farthest and farthest * farthest)


def _squared_formula(data: RbfData, settings: RbfSettings) -> str:
    is_euclidean = settings.metric == "euclidean"
    return (
        r"d^2 = \sum_j (c_j - q_j)^2" if is_euclidean else metrics.distance_formula(data, settings)
    )


@step(
    _squared_type,
    _BY_CENTRE,
    prompt="Find the squared distance from $Q$ to each centre.",
    formula=_squared_formula,
)
def squared_distances(measure: Measure, scaled_rows: Matrix, scaled_query: Vector) -> Vector:
    return tuple([d * d for d in _distances(measure, scaled_rows, scaled_query)])


squared_distances.mistake(*kernels.UNSQUARED)(_distances)


@squared_distances.explain
def _explain_distances(
    show: Show, measure: Measure, scaled_rows: Matrix, scaled_query: Vector
) -> Iterator[Block]:
    each = list(zip(scaled_rows, _distances(measure, scaled_rows, scaled_query), strict=True))
    if measure.settings.metric == "euclidean":
        cells = {"d^2": [show.cell(show.squares(c, scaled_query), value=d * d) for c, d in each]}
    else:
        cells = {
            "d": [Math(measure.working(show, c, scaled_query, d)) for c, d in each],
            "d^2": [show.cell(f"{show(d)}^2", value=d * d) for _, d in each],
        }
    names, align = symbols("c", len(each)), "c" + "l" * len(cells)
    yield by_columns((text("Centre"), *map(Math, cells)), names, *cells.values(), align=align)


@step(
    method.PROPORTION,
    _BY_CENTRE,
    prompt="Find the activation of each hidden unit.",
    formula=lambda data, settings: rf"\phi = {settings.gaussian.tex()}",
)
def activations(kernel: Kernel, squared_distances: Vector) -> Vector:
    return tuple(map(kernel, squared_distances))


@activations.explain
def _explain_activations(
    show: Show, settings: RbfSettings, squared_distances: Vector, activations: Vector
) -> Iterator[Block]:
    cells = map(partial(settings.gaussian.working, show), squared_distances, activations)
    header = text("Centre"), text(r"Activation $\phi$")
    yield by_columns(header, symbols("c", len(activations)), cells, align="cl")


@activations.ill_posed("flat_kernel", "most activations are close to 0 or to 1")
def _flat(activations: Vector) -> bool:
    return 2 * kernels.telling_count(activations) < min(len(activations), 6)


@step(method.NUMBER, prompt="Find the network's output.", formula=r"f(Q) = \sum_i w_i \phi_i + b")
def output(data: RbfData, activations: Vector) -> Number:
    return dot(data.weights, activations) + data.bias


@output.requires
def _within_reach(data: RbfData, output: Number) -> bool:
    reach = total(map(absolute, data.weights))
    return between(output, data.bias - reach, data.bias + reach)


output.worked(
    lambda show, data, activations: (
        f"{show.dot(data.weights, activations)} + {show.term(data.bias)}"
    )
)
output.mistake("bias_left_out", "You left out the bias. Add it to the weighted sum.")(
    lambda data, activations: dot(data.weights, activations)
)

_METRIC_STEPS = (*SCALING_STEPS, *incidental(metrics.MEASURE_STEPS))
KIND = method.Kind(
    title="Radial basis function network",
    steps=(*_METRIC_STEPS, squared_distances, kernels.kernel, activations, output),
    ask=("activations", "output"),
    draw=draw,
    question=question,
    validate=lambda data, settings: metrics.validate_metric(data, settings, data.query),
    cases={
        "bias_flips_sign": method.Case(
            "Without the bias, the output would have the other sign.",
            lambda work: work["output"] * (work["output"] - work["data"].bias) < 0,
        )
    },
)
