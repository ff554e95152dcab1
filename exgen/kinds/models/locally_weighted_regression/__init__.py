"""Predict from a line or mean fitted with kernel weights that favour rows near the query."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import compress
from typing import Literal, Self

from pydantic import Field, model_validator

from exgen import method
from exgen.document import Block, Equation, Line, say, text
from exgen.document.blocks import paragraph
from exgen.exact import UNDEFINED, Fraction, Number, Special, divide, total
from exgen.kinds.models import _kernels as kernels
from exgen.kinds.models.locally_weighted_regression import least_squares
from exgen.kinds.models.locally_weighted_regression.least_squares import LocalData, fit, height
from exgen.method import NUMBER, Matrix, Recipe, Show, Unusable, Vector, Work, frac, setting, step
from exgen.method.plan import Planner
from exgen.method.step import incidental
from exgen.toolkit import neighbours
from exgen.toolkit.bounds import among, no_negative_diagonal
from exgen.toolkit.linear import WRONG_INVERSES, WrongInverse, dot
from exgen.toolkit.metrics import MEASURE_STEPS, measure_for, metric_rule, validate_metric
from exgen.toolkit.neighbours import Neighbours
from exgen.toolkit.sampling import MAX_DRAWN_ROWS, TargetShape, draw_targets
from exgen.toolkit.scaling import SCALING_STEPS
from exgen.toolkit.tables import BY_ROW, by_row

_MOST_FEATURES = 6
# Past this exponent a weight is below 1e-43, which no working precision keeps.
_VANISHING = 100
_FAINT = Fraction(1, 20)


class LocalSettings(kernels.KernelSettings):
    tau: method.Positive = Field(
        3, description="τ in exp(−d²/2τ²). The default is less for scaled or bounded distances."
    )
    model: Literal["line", "mean"] = Field(
        "line", description="Fit a weighted least-squares line, or take the weighted mean."
    )
    k: int | None = Field(None, ge=1, description="Use the k nearest rows only. Default: all.")

    @model_validator(mode="after")
    def _has_width(self) -> Self:
        if "tau" not in self.model_fields_set:
            self._settle("tau", self._usual_width(self.tau))
        return self

    @property
    def gaussian(self) -> kernels.Gaussian:
        return kernels.Gaussian(r"\tau", self.tau, self.factor)


class LocalShape(TargetShape):
    rows: int = Field(5, ge=2, le=MAX_DRAWN_ROWS, description="How many training rows.")


def draw(stream: method.Draw, shape: LocalShape, settings: LocalSettings) -> LocalData:
    features = kernels.suited_columns(shape, settings, 1 if settings.metric == "euclidean" else 2)
    if not shape.features:  # at most three, even of bits: few rows fit few coefficients
        shape = shape.model_copy(update={"features": features[:3]})
    fields = draw_targets(stream, shape, settings)
    # Bend the trend: on a straight one, fitting locally would gain nothing.
    target, bend = shape.target, stream.choice((-0.8, 0.8))
    shares = map(target.share, fields["targets"])
    fields["targets"] = [target.at(share + bend * share * (1 - share)) for share in shares]
    query, rows = fields["query"], fields["rows"]
    if len(query) == 1 and not min(rows) < query < max(rows):
        raise Unusable("the query lies outside the rows", "raise `rows`")
    return LocalData(**fields)


@lru_cache(maxsize=16)  # a rare case takes dozens of draws
def _planner(settings: LocalSettings) -> Planner:
    return Planner(_STEPS, settings)


def validate(data: LocalData, settings: LocalSettings) -> None:
    if len(data.query) > _MOST_FEATURES:
        cause = f"lines are fitted to at most {_MOST_FEATURES} features"
        said = text("Use at most %(most)s features.", most=_MOST_FEATURES)
        raise Unusable(cause, "use fewer columns", ("data", "rows"), said=said)
    if settings.k:
        neighbours.validate_k(data, settings.k)
    validate_metric(data, settings, data.query)
    work = Work(_planner(settings).plan(data), data)
    used, reach = work["used_rows"], _VANISHING * settings.gaussian.divisor
    felt = [row for row in used if (d := work["distances"][row - 1]) * d <= reach]
    if _can_fit(data, settings, felt):
        return
    if _can_fit(data, settings, used):
        cause = "`tau` is so small that the weights the fit needs are practically 0"
        remedy = "raise `tau` or move the query nearer the rows"
        said = text("It is so small that the weights are practically 0. Check it and the query.")
        raise Unusable(cause, remedy, ("settings", "tau"), said=said)
    fault = "all have the same value" if _has_one_feature(data) else "are too few or collinear"
    remedy = "use `model: mean`, or " + ("raise `k`" if settings.k else "add different rows")
    cause = f"the rows used {fault}, so no one line fits best"
    said = text("No single line fits these rows best. Check them, or use more of them.")
    raise Unusable(cause, remedy, ("data", "rows"), said=said)


def _can_fit(data: LocalData, settings: LocalSettings, rows: Sequence[int]) -> bool:
    points = tuple({data.rows[row - 1] for row in rows})
    if settings.model == "mean" or _has_one_feature(data) or not points:
        return len(points) > (settings.model == "line")
    ones = (1,) * len(points)
    try:
        fit(least_squares.normal_equations(points, ones, ones))
    except ZeroDivisionError:
        return False
    return True


def question(data: LocalData, settings: LocalSettings) -> Iterator[Block]:
    yield from neighbours.training_set(data, settings)
    upright = tuple((float(data.query[0]), float(y(data.targets))) for y in (min, max))
    marker = Line(upright, "dotted", name=text("Query"))
    yield from least_squares.plot_targets(data, marker, alt=text("A line marks the query."))
    weighting = text(
        "Give each row the weight $w = %(kernel)s$, with $%(width)s$. Here $d$ is measured from "
        "the row to $Q$.",
        kernel=settings.gaussian.tex(),
        width=settings.gaussian.width_tex,
    )
    nearest = text(
        "Only the $k = %(k)s$ nearest rows count, and the others have weight 0. Of equally distant "
        "rows, the one with the lower number is nearer.",
        k=settings.k,
    )
    model = text("The local model is the weighted mean of the targets.")
    if settings.model == "line":
        line = least_squares.line_tex(data)
        model = text("The local model is the weighted least-squares fit $%(line)s$.", line=line)
    yield paragraph((weighting, metric_rule(settings), *[nearest] * bool(settings.k), model))


def _has_one_feature(data: LocalData, settings: object = None) -> bool:
    return len(data.query) == 1


def _is_on_a_line(data: LocalData, settings: LocalSettings) -> bool:
    return _has_one_feature(data) and settings.metric == "euclidean"


def _for_the_global_line(function: Callable[..., object]) -> Recipe:
    names = {"sums": "plain_sums", "coefficients": "global_coefficients"}
    return Recipe.of(function).renamed(lambda name: names.get(name, name))


@step()
def plain_sums(data: LocalData) -> Matrix:
    return least_squares.normal_equations(data.rows, data.targets, (1,) * len(data.rows))


@step(
    NUMBER,
    least_squares.BY_COEFFICIENT,
    title="The global line",
    prompt=lambda data, s: text(
        "Fit $%(line)s$ to all the rows by ordinary least squares.",
        line=least_squares.line_tex(data),
    ),
    formula=lambda data, settings: least_squares.fit_formula(data, weighted=False),
)
def global_coefficients(plain_sums: Matrix) -> Vector:
    return fit(plain_sums)


global_coefficients.routes.append(_for_the_global_line(least_squares.intercept_from_slopes))
global_coefficients.solves = _for_the_global_line(least_squares.leverage)


@global_coefficients.explain
def _explain_global_line(
    show: Show, data: LocalData, plain_sums: Matrix, global_coefficients: Vector | Special
) -> Iterator[Block]:
    if isinstance(global_coefficients, Special):
        yield say("The rows do not vary enough to fix one best line, so it is undefined.")
        return
    yield say("All $n = %(n)s$ rows count equally.", n=len(data.rows))
    yield from least_squares.explain_sums(show, data, None, plain_sums)
    yield from least_squares.explain_fit(show, plain_sums, global_coefficients)


@step(
    NUMBER,
    prompt="Predict the target at $Q$ from an ordinary least-squares fit to all the rows.",
    formula=least_squares.line_tex,
)
def global_prediction(data: LocalData, global_coefficients: Vector) -> Number:
    return height(global_coefficients, data.query)


global_prediction.routes.append(_for_the_global_line(least_squares.through_means))


@global_prediction.explain
def _explain_global_prediction(
    show: Show, data: LocalData, global_coefficients: Vector, global_prediction: Number | Special
) -> Iterator[Block]:
    if isinstance(global_prediction, Special):
        yield say("With no line, the prediction is undefined.")
    else:
        yield least_squares.height_working(show, global_coefficients, data.query, global_prediction)


_distances = replace(neighbours.distances, when=lambda d, s: not _is_on_a_line(d, s))
# On a line, the Euclidean distance is worked as the Manhattan distance is.
_AS_GAPS = Recipe.of(
    lambda settings: measure_for(settings.model_copy(update={"metric": "manhattan"}))
)
_gaps = replace(
    _distances,
    when=_is_on_a_line,
    formula=r"d = \lvert x - q \rvert",
    explanation=_distances.explanation and _distances.explanation.through("measure", _AS_GAPS),
)
_nearest = replace(neighbours.neighbours, when=lambda data, settings: bool(settings.k))


@step(when=_nearest.when)
def used_rows(neighbours: Neighbours) -> Neighbours:
    return neighbours


def _all_rows(data: LocalData) -> Neighbours:
    return tuple(range(1, len(data.rows) + 1))


used_rows.mistake(
    "k_ignored",
    "You gave every row a weight. Only the k nearest count, and the others have weight 0.",
    when=lambda data, settings: settings.k < len(data.rows),
    situational=True,
)(_all_rows)


@step(
    method.PROPORTION,
    BY_ROW,
    prompt="Find the weight of each row.",
    formula=lambda data, settings: f"w = {settings.gaussian.tex()}",
)
def weights(kernel: kernels.Kernel, distances: Vector, used_rows: Neighbours) -> Vector:
    used = set(used_rows)
    return tuple([kernel(d * d) if row in used else 0 for row, d in enumerate(distances, 1)])


@weights.explain
def _explain_weights(
    show: Show, settings: LocalSettings, distances: Vector, used_rows: Neighbours, weights: Vector
) -> Iterator[Block]:
    rows = sorted(used_rows)
    pairs = ((distances[row - 1], weights[row - 1]) for row in rows)
    cells = (settings.gaussian.working(show, d * d, weight) for d, weight in pairs)
    yield by_row([text("Weight $w$")], cells, rows=rows)
    if len(rows) < len(weights):
        yield say("Every other row has weight 0.")


@weights.ill_posed("faint_weights", "too few rows are near enough to the query to carry weight")
def _faint(used_rows: Neighbours, weights: Vector) -> bool:
    return sum(weight >= _FAINT for weight in weights) < min(3, len(used_rows))


@weights.ill_posed("flat_kernel", "the weights are all close to 0 or to 1")
def _flat(used_rows: Neighbours, weights: Vector) -> bool:
    return kernels.telling_count(weights) < min(2, len(used_rows) - 1)


@step(
    NUMBER,
    least_squares.BY_TERM,
    least_squares.BY_TERM_AND_TARGET,
    title="Weighted sums",
    prompt="In each box, sum $w$ times the two headings over all the rows.",
    when=setting("model", "line"),
)
def sums(data: LocalData, weights: Vector) -> Matrix:
    return least_squares.normal_equations(data.rows, data.targets, weights)


sums.requires(lambda sums: no_negative_diagonal(sums))
sums.explain(least_squares.explain_sums)


@step(
    NUMBER,
    least_squares.BY_COEFFICIENT,
    title="The local line",
    prompt="Find the coefficients of the local model.",
    formula=lambda data, settings: least_squares.fit_formula(data, weighted=True),
    when=setting("model", "line"),
)
def coefficients(sums: Matrix) -> Vector:
    return fit(sums)


coefficients.explain(least_squares.explain_fit)
coefficients.solves = Recipe.of(least_squares.leverage)
coefficients.route(least_squares.intercept_from_slopes)


@step(
    NUMBER,
    title="Local prediction",
    prompt="Predict the target at $Q$ with the local model.",
    formula=least_squares.line_tex,
    when=setting("model", "line"),
)
def prediction(data: LocalData, coefficients: Vector) -> Number:
    return height(coefficients, data.query)


prediction.route(least_squares.through_means)


@prediction.explain
def _explain_prediction(
    show: Show,
    data: LocalData,
    coefficients: Vector,
    global_coefficients: Vector,
    prediction: Number,
) -> Iterator[Block]:
    yield least_squares.height_working(show, coefficients, data.query, prediction)
    yield from least_squares.plot_fit(data, coefficients, global_coefficients)


@step(
    NUMBER,
    name="prediction",
    title="Local prediction",
    prompt="Predict the target at $Q$ with the local model.",
    formula=r"\hat{y} = \frac{\sum wy}{\sum w}",
    when=setting("model", "mean"),
)
def _weighted_mean(data: LocalData, weights: Vector) -> Number:
    return divide(dot(weights, data.targets), total(weights))


_weighted_mean.requires(lambda data, prediction: among(prediction, data.targets))


@_weighted_mean.explain
def _explain_mean(
    show: Show, data: LocalData, weights: Vector, global_coefficients: Vector, prediction: Number
) -> Iterator[Block]:
    used, targets = list(filter(None, weights)), compress(data.targets, weights)
    forms = (
        frac(show.dot(used, targets), show.sum(map(show, used))),
        frac(show(dot(weights, data.targets)), show(total(weights))),
    )
    yield Equation(r"\hat{y} = " + show.chain(*forms, value=prediction))
    yield from least_squares.plot_fit(data, (prediction, 0), global_coefficients)


prediction.mistake(
    "mean_for_line", "That is the weighted mean. Fit the weighted line and read it off at Q."
)(_weighted_mean.recipe.function)
_weighted_mean.mistake(
    "weights_not_normalised", "You left out the division by the sum of the weights."
)(lambda data, weights: dot(weights, data.targets))
_SWAPPED = (
    "slope_intercept_swapped",
    text("You swapped the slope and the intercept. The slope multiplies x."),
)


def _swapped_in_use(model: str) -> method.Mistake:
    return global_prediction.mistake(
        *_SWAPPED, when=lambda data, settings: _has_one_feature(data) and settings.model == model
    )(lambda data, global_coefficients: height(global_coefficients[::-1], data.query))


# With a local line too, one habit spoils both lines and is charged once.
global_coefficients.mistake(*_SWAPPED, when=_has_one_feature)(
    lambda global_coefficients: global_coefficients[::-1]
).also(coefficients)(lambda coefficients: coefficients[::-1])
_swapped_in_use("mean")
_swapped_in_use("line").also(prediction)(
    lambda data, coefficients: height(coefficients[::-1], data.query)
)


def _inverting_wrongly(wrong: WrongInverse) -> None:
    """For a student who solves the normal equations with an inverse matrix."""

    def solved(sums: Matrix) -> Vector:
        right_side = [row[2] for row in sums]
        return tuple(dot(row, right_side) for row in wrong.of(tuple(row[:2] for row in sums)))

    global_coefficients.mistake(
        wrong.code, wrong.feedback, when=_has_one_feature, situational=True
    )(lambda plain_sums: solved(plain_sums)).also(coefficients)(solved)


for _wrong in WRONG_INVERSES:
    _inverting_wrongly(_wrong)

_STEPS = (
    *(plain_sums, global_coefficients, global_prediction),
    *(*SCALING_STEPS, *incidental(MEASURE_STEPS), neighbours.space, _distances, _gaps),
    *(_nearest, used_rows, used_rows.otherwise(_all_rows), kernels.kernel, weights),
    *(sums, coefficients, prediction, _weighted_mean),
)


def _differs_from_global(work: Work) -> bool:
    targets, overall = work["data"].targets, work["global_prediction"]
    spread = max(targets) - min(targets)
    return overall is not UNDEFINED and 20 * abs(work["prediction"] - overall) >= spread


KIND = method.Kind(
    title="Locally weighted regression",
    steps=_STEPS,
    ask=("neighbours", "weights", "coefficients", "prediction"),
    draw=draw,
    question=question,
    validate=validate,
    cases={
        "local_differs_from_global": method.Case(
            "The local and global predictions differ by 5% of the targets' range or more.",
            _differs_from_global,
            settings={"tau": "1.5"},
        )
    },
)
