"""Fitting a line or plane by least squares, with or without weights, and writing it out."""

from collections.abc import Iterator, Sequence
from operator import mul

from exgen.document import Block, Equation, Figure, Line, Math, Message, Point, Scale, say, text
from exgen.exact import Number, Special, divide
from exgen.method import Axis, Matrix, Show, Vector, frac
from exgen.toolkit.linear import columns, dot, solve
from exgen.toolkit.pairwise import symmetric
from exgen.toolkit.tables import Query, TargetData, by_columns, feature_names, row_name

_MOST_LISTED = 20
_MOST_PLOTTED = 200


class LocalData(TargetData):
    query: Query


def _variables(width: int) -> list[str]:
    return ["x"] if width == 1 else [f"x_{{{n}}}" for n in range(1, width + 1)]


def _terms(data: LocalData, settings: object = None) -> list[Math]:
    return [Math(name) for name in ("1", *_variables(len(data.rows[0])))]


def _typed_variables(data: LocalData, settings: object) -> list[list[str]]:
    names = feature_names(data)
    return [
        [f"x{n}", *["x"] * (len(names) == 1), *([name] if isinstance(name, str) else [])]
        for n, name in enumerate(names, 1)
    ]


BY_TERM = Axis(_terms)
BY_TERM_AND_TARGET = Axis(lambda data, settings: (*_terms(data), Math("y")))
BY_COEFFICIENT = Axis(
    lambda data, settings: [Math(f"b_{{{n}}}") for n in range(len(data.rows[0]) + 1)],
    variables=_typed_variables,
)


def line_tex(data: LocalData, settings: object = None) -> str:
    names = _variables(len(data.rows[0]))
    return r"\hat{y} = b_0 + " + " + ".join(f"b_{{{n}}} {x}" for n, x in enumerate(names, 1))


def normal_equations(rows: Matrix, targets: Vector, weights: Vector) -> Matrix:
    """The weighted sums of products: XᵀWX, with XᵀWy as a last column."""
    terms = ((1,) * len(rows), *columns(rows))

    def weighted(a: Vector, b: Vector) -> Number:
        return dot(weights, list(map(mul, a, b)))

    square = symmetric(len(terms), lambda i, j: weighted(terms[i], terms[j]))
    return tuple((*row, weighted(a, targets)) for row, a in zip(square, terms, strict=True))


def fit(sums: Matrix) -> Vector:
    """The intercept, then the slopes. Raises ZeroDivisionError if the rows fix no line."""
    if len(sums) == 2:
        (w, wx, wy), (_, wxx, wxy) = sums
        slope = divide(w * wxy - wx * wy, w * wxx - wx * wx)
        return divide(wy - slope * wx, w), slope
    return columns(solve([row[:-1] for row in sums], [row[-1:] for row in sums]))[0]


def intercept_from_slopes(sums: Matrix, coefficients: Vector) -> Vector:
    """As by hand, where the line is put through the means once its slopes are known."""
    (weight, *moments, target), slopes = sums[0], coefficients[1:]
    return (divide(target - dot(slopes, moments), weight), *fit(sums)[1:])


def through_means(data: LocalData, sums: Matrix, coefficients: Vector) -> Number:
    """The height at the query. The line goes through the means, so its slopes are enough."""
    return height((intercept_from_slopes(sums, coefficients)[0], *coefficients[1:]), data.query)


def leverage(sums: Matrix) -> float:
    """A rounded inverse multiplies XᵀWy, and a rounded 1/determinant the adjugate times that."""
    size = sum(abs(float(row[-1])) for row in sums)
    if len(sums) > 2:
        return size
    (w, wx, wy), (_, wxx, wxy) = (map(float, row) for row in sums)
    return max(size, abs(wxx * wy - wx * wxy), abs(w * wxy - wx * wy))


def height(coefficients: Vector, at: Sequence[Number]) -> Number:
    return dot(coefficients, (1, *at))


def height_working(show: Show, coefficients: Vector, at: Vector, value: Number) -> Equation:
    intercept, *slopes = coefficients
    terms = [rf"{show.term(b)} \times {show.term(x)}" for b, x in zip(slopes, at, strict=True)]
    return Equation(r"\hat{y} = " + show.chain(show.sum([show(intercept), *terms]), value=value))


def explain_sums(
    show: Show, data: LocalData, weights: Vector | None, sums: Matrix
) -> Iterator[Block]:
    if len(sums) > 2:
        middle = "W " if weights else ""
        if weights:
            yield say(
                "Let $X$ hold the rows, each with a leading 1, and $W$ the weights on its diagonal."
            )
        else:
            yield say("Let $X$ hold the rows, each with a leading 1.")
        left, right = show.matrix(row[:-1] for row in sums), show.matrix(row[-1:] for row in sums)
        sign = show.equals(left, right)
        yield Equation(rf"X^{{T}} {middle}X {sign} {left}, \quad X^{{T}} {middle}y {sign} {right}")
        return
    used = [(n, w) for n, w in enumerate(weights or (1,) * len(data.rows)) if w]
    listed = used if len(used) <= _MOST_LISTED else []
    points = ((w, data.rows[n][0], data.targets[n]) for n, w in listed)
    lines = [(w, w * x, w * y, w * x * x, w * x * y) for w, x, y in points]
    header = ("w", "wx", "wy", "wx^2", "wxy") if weights else ("x", "y", "x^2", "xy")
    values = columns([*lines, (*sums[0], *sums[1][1:])])[-len(header) :]
    yield by_columns(
        (text("Row"), *map(Math, header)),
        (*(row_name(n + 1) for n, _ in listed), text("Sum")),
        *([Math(show(value)) for value in column] for column in values),
        align="c" + "r" * len(header),
        highlight=[len(lines)],
    )


def fit_formula(data: LocalData, weighted: bool) -> str:
    if len(data.rows[0]) > 1:
        return r"b = (X^{T} W X)^{-1} X^{T} W y" if weighted else r"b = (X^{T} X)^{-1} X^{T} y"
    count, w = (r"\sum w", "w") if weighted else ("n", "")
    return (
        rf"b_1 = \frac{{{count} \sum {w}xy - \sum {w}x \sum {w}y}}"
        rf"{{{count} \sum {w}x^2 - (\sum {w}x)^2}}, \quad "
        rf"b_0 = \frac{{\sum {w}y - b_1 \sum {w}x}}{{{count}}}"
    )


def explain_fit(show: Show, sums: Matrix, coefficients: Vector) -> Iterator[Block]:
    if len(sums) > 2:
        solved = show.vector(coefficients)
        b = f"b {show.equals(solved)} {solved}"
        yield say("Solving the equations gives $%(b)s$, intercept first.", b=b)
        return
    w, wx, wy, wxx, wxy = map(show.term, (*sums[0], *sums[1][1:]))
    slope = frac(rf"{w} \times {wxy} - {wx} \times {wy}", rf"{w} \times {wxx} - {wx}^2")
    yield Equation("b_1 = " + show.chain(slope, value=coefficients[1]))
    intercept = frac(rf"{wy} - {show.term(coefficients[1])} \times {wx}", w)
    yield Equation("b_0 = " + show.chain(intercept, value=coefficients[0]))


def plot_targets(data: LocalData, *marks: Line | Point, alt: Message) -> Iterator[Figure]:
    """The targets against the one feature."""
    if len(data.query) > 1 or len(data.rows) > _MOST_PLOTTED:
        return
    pairs = enumerate(zip(data.rows, data.targets, strict=True), 1)
    named = len(data.rows) <= 12
    points = [Point((float(x), float(y)), f"P{row}" * named) for row, ((x,), y) in pairs]
    across, up = data.features[0] if data.features else "x", data.outcome or "y"
    plot = text("Scatter plot of the rows, %(y)s against %(x)s.", x=across, y=up)
    description = Message("%(plot)s %(alt)s", (("plot", plot), ("alt", alt)))
    yield Figure(description, (*points, *marks), Scale(across), Scale(up))


def plot_fit(data: LocalData, local: Vector, overall: Vector | Special) -> Iterator[Figure]:
    if len(data.query) > 1:
        return
    ends = [end((*data.rows, data.query)) for end in (min, max)]

    def across(line: Vector) -> tuple[tuple[float, float], ...]:
        return tuple((float(x[0]), float(height(line, x))) for x in ends)

    lines = [Line(across(local), name=text("Local fit"), fit=False)]
    if not isinstance(overall, Special):
        lines.append(Line(across(overall), "dashed", name=text("Global line"), fit=False))
    star = Point((float(data.query[0]), float(height(local, data.query))), "Q", role="query")
    yield from plot_targets(
        data, *lines, star, alt=text("The local fit passes through the prediction at Q.")
    )
