"""A kernel machine whose multipliers are given: its value at the query."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import fsum

from exgen.document import Block, Equation, Math, say, text
from exgen.exact import Fraction, Number, absolute, power, round_to, total
from exgen.kinds.models import _kernels as kernels
from exgen.kinds.models._kernels import Kernel
from exgen.kinds.models.svm import method as linear
from exgen.kinds.models.svm.data import SIDES, SvmData, SvmSettings, SvmShape
from exgen.method import NUMBER, PROPORTION, Draw, Show, Unusable, Vector, given, setting, step
from exgen.toolkit.linear import dot
from exgen.toolkit.metrics import squared
from exgen.toolkit.plots import scatter
from exgen.toolkit.sampling import Feature, draw_points
from exgen.toolkit.tables import BY_ROW, by_row, data_table, numbers, with_columns

_SMALL = Feature.model_construct(min=-2, max=2, trend="any")
_NEAR = Feature.model_construct(max=5, trend="any")
_TRIES = 20
_SCORE_TEX = r"f(x) = \sum_i \alpha_i y_i K(P_i, x) + b"
_has_kernel = setting("kernel", "polynomial", "gaussian")
# What each kernel is a function of.
_INNER = {"polynomial": dot, "gaussian": squared}

_gaussian = replace(kernels.kernel, when=setting("kernel", "gaussian"))


def _raised(constant: Number, degree: int) -> Kernel:
    return lambda product: power(product + constant, degree)


@step(name="kernel", when=setting("kernel", "polynomial"))
def _polynomial(settings: SvmSettings) -> Kernel:
    return _raised(settings.constant, settings.degree)


_polynomial.mistake(
    "constant_left_out",
    "You left out the kernel's constant. Add it before taking the power.",
    when=lambda data, settings: settings.constant != 0,
)(lambda settings: _raised(0, settings.degree))
_polynomial.mistake(
    "power_left_out",
    "You did not raise the bracket to the kernel's power.",
    when=lambda data, settings: settings.degree > 1,
)(lambda settings: _raised(settings.constant, 1))


def _kernel_tex(data: SvmData, settings: SvmSettings) -> str:
    if settings.kernel == "gaussian":
        return "K(u, v) = " + settings.gaussian.tex(r"\lVert u - v \rVert")
    constant = f" + {given(settings.constant)}" if settings.constant else ""
    return rf"K(u, v) = (u \cdot v{constant})^{{{settings.degree}}}"


def question(data: SvmData, settings: SvmSettings) -> Iterator[Block]:
    alphas = numbers(data.multipliers or ())
    yield with_columns(data_table(data.with_classes()), [Math(r"\alpha")], (*alphas, ""))
    yield from scatter(data.with_classes())
    yield say(
        r"A support vector machine has these rows, with classes $y = \pm 1$ and multipliers "
        r"$\alpha$, and the bias $b = %(b)s$. Its decision value and kernel are:",
        b=given(data.bias or 0),
    )
    yield Equation(_SCORE_TEX)
    width = r", \quad " + settings.gaussian.width_tex if settings.kernel == "gaussian" else ""
    yield Equation(_kernel_tex(data, settings) + width)


@step(
    lambda data, settings: PROPORTION if settings.kernel == "gaussian" else NUMBER,
    BY_ROW,
    prompt="Find $K(P_i, Q)$ for each row.",
    formula=_kernel_tex,
    when=_has_kernel,
)
def kernel_values(data: SvmData, settings: SvmSettings, kernel: Kernel) -> Vector:
    return tuple([kernel(_INNER[settings.kernel](row, data.query or ())) for row in data.rows])


@kernel_values.ill_posed("flat_kernel", "the query is too far from the rows, or on one")
def _is_flat(settings: SvmSettings, kernel_values: Vector) -> bool:
    if settings.kernel == "polynomial":
        return len(set(kernel_values)) < min(3, len(kernel_values))
    return kernels.telling_count(kernel_values) < min(3, len(kernel_values))


@kernel_values.explain
def _explain_values(
    show: Show, data: SvmData, settings: SvmSettings, kernel_values: Vector
) -> Iterator[Block]:
    inner = [_INNER[settings.kernel](row, data.query or ()) for row in data.rows]
    if settings.kernel == "gaussian":
        heading, terms = r"\lVert P_i - Q \rVert^2", show.squares
        outer = map(partial(settings.gaussian.working, show), inner, kernel_values)
    else:
        heading, terms = r"P_i \cdot Q", show.dot
        forms = (f"({show(x)} + {show(settings.constant)})^{{{settings.degree}}}" for x in inner)
        outer = map(lambda form, value: show.cell(form, value=value), forms, kernel_values)
    each = zip(data.rows, inner, strict=True)
    sums = (show.cell(terms(row, data.query or ()), value=x) for row, x in each)
    yield by_row((Math(heading), Math("K(P_i, Q)")), sums, outer)


def _signed(data: SvmData) -> list[Number]:
    return [y * alpha for y, alpha in zip(data.labels, data.multipliers or (), strict=True)]


@step(NUMBER, title="Decision value", prompt="Find $f(Q)$.", formula=_SCORE_TEX, when=_has_kernel)
def score(data: SvmData, kernel_values: Vector) -> Number:
    return dot(_signed(data), kernel_values) + (data.bias or 0)


score.checks += linear.score.checks
score.mistake("bias_left_out", "You left out b. Add it to the sum.")(
    lambda data, kernel_values: dot(_signed(data), kernel_values)
)
score.mistake("labels_left_out", "You left out the labels. A row of class −1 counts negatively.")(
    lambda data, kernel_values: dot(data.multipliers, kernel_values) + (data.bias or 0)
)
score.mistake("multipliers_left_out", "You left out the multipliers.", situational=True)(
    lambda data, kernel_values: dot(data.labels, kernel_values) + (data.bias or 0)
)


@score.explain
def _explain_score(
    show: Show, data: SvmData, kernel_values: Vector, score: Number
) -> Iterator[Block]:
    yield say(r"Multiply each kernel value by $\alpha_i y_i$, and add $b$.")
    each = zip(_signed(data), kernel_values, strict=True)
    terms = show.sum(
        rf"{show.term(weight)} \times {show.term(value)}" for weight, value in each if weight
    )
    yield Equation("f(Q) = " + show.chain(f"{terms} + {show.term(data.bias or 0)}", value=score))


STEPS = _polynomial, _gaussian, kernel_values, score


def draw(stream: Draw, shape: SvmShape, settings: SvmSettings) -> SvmData:
    """The classes' multipliers balance, as a trained machine's do. On a small table, it also
    gives every row its own class."""
    if set(stream.cases) - {"query_in_margin"} or not shape.query:
        cause = "a kernel machine needs a query, and has no support vectors to find"
        raise Unusable(cause, "use the linear kernel")
    count = shape.rows if "rows" in shape.model_fields_set else 4
    usual = _SMALL if settings.kernel == "polynomial" else _NEAR
    features = shape.features or (usual, usual)
    query, *rows = draw_points(stream, features, count + 1)
    slopes = [sum(f.signs) / float(f.max - f.min) for f in features]
    leanings = [fsum(s * float(x) for s, x in zip(slopes, row, strict=True)) for row in rows]
    kernel = (_gaussian if settings.kernel == "gaussian" else _polynomial).recipe.function(settings)
    gram = [[float(kernel(_INNER[settings.kernel](a, b))) for b in rows] for a in rows]
    unit = Fraction(1, 2) if settings.kernel == "gaussian" else Fraction(1, 10)
    for _ in range(_TRIES):
        order = sorted(range(count), key=lambda row: leanings[row] + 0.2 * stream.uniform())
        labels = [-1 if order.index(row) < count // 2 else 1 for row in range(count)]
        sizes = [stream.integer(1, 4) for _ in rows]
        excess = total(y * size for y, size in zip(labels, sizes, strict=True))
        sizes[labels.index(-1 if excess > 0 else 1)] += int(float(absolute(excess)))
        weights = [float(unit) * y * size for y, size in zip(labels, sizes, strict=True)]
        sums = [fsum(w * value for w, value in zip(weights, line, strict=True)) for line in gram]
        low, high = (
            side * min(side * s for s, y in zip(sums, labels, strict=True) if y == side)
            for side in SIDES
        )
        bias = round_to(Fraction(-(low + high) / 2), 1)
        if count > 6 or high < -bias < low:
            return SvmData(
                features=shape.names,
                rows=tuple(rows),
                labels=tuple(labels),
                multipliers=tuple(unit * size for size in sizes),
                bias=bias,
                query=query,
                outcome=shape.outcome,
            )
    raise Unusable("the kernel does not tell the rows apart", "change it, or the features' ranges")


def validate(data: SvmData, settings: SvmSettings) -> None:
    for key in ("multipliers", "query"):
        if getattr(data, key) is None:
            cause = f"a kernel machine is evaluated, not trained, so it needs `{key}`"
            remedy, said = "add that, or use the linear kernel", text("It cannot be left empty.")
            raise Unusable(cause, remedy, ("data", key), said=said)
