"""The steps that find the boundary and use it, with their working, mistakes and other routes."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

from exgen import method
from exgen.document import Block, Equation, Inline, Math, Strong, Table, say, text
from exgen.document.blocks import paragraph
from exgen.exact import TIE, Fraction, Number, Special, absolute, divide, neat_tex, sqrt
from exgen.kinds.models.svm.data import MOST_FEATURES, SIDES, SvmData, SvmSettings, signed
from exgen.kinds.models.svm.widest_gap import HullGap, margin_lines, widest_gap
from exgen.method import NUMBER, Recipe, Show, Vector, frac, given, point, setting, step
from exgen.toolkit.linear import columns, difference, dot, mean, solve
from exgen.toolkit.plots import scatter
from exgen.toolkit.tables import row_count, row_list, row_name, symbols

_MOST_LISTED = 12
# A row nearer the margin than this, in units of y(w·x + b), looks as if it were on it.
_CLEAR = Fraction(13, 10)
Supports = tuple[int, ...]
is_linear = setting("kernel", "linear")


def _gap(data: SvmData, rows: Supports) -> HullGap:
    """The gap between these rows alone; its shares count within them."""
    labels = tuple(data.labels[row - 1] for row in rows)
    if len(set(labels)) < 2:
        raise ArithmeticError("rows of one class have no gap")
    return widest_gap(tuple(data.rows[row - 1] for row in rows), labels)


def _bias(data: SvmData, w: Vector, row: int) -> Number:
    return data.labels[row - 1] - dot(w, data.rows[row - 1])


def _functional_margins(data: SvmData) -> list[Number]:
    gap = widest_gap(data.rows, data.labels)
    w = gap.normal
    b = _bias(data, w, min(gap.shares) + 1)
    return [y * (dot(w, x) + b) for x, y in zip(data.rows, data.labels, strict=True)]


def _exact(number: Number) -> str:
    return neat_tex(number) or Show(4)(number)


def _products(w: Vector, x: Vector) -> str:
    return " + ".join(rf"{_factor(a)} \times {_factor(c)}" for a, c in zip(w, x, strict=True))


def _factor(number: Number) -> str:
    return rf"\left({_exact(number)}\right)" if number < 0 else _exact(number)


@step(
    method.Rows(row_count, fixed_size=False),
    prompt="Which rows are the support vectors?",
    when=is_linear,
    hint=text(
        "Find the widest empty strip between the two classes; a sketch helps. The support vectors "
        "are the rows on its edges."
    ),
)
def support_vectors(data: SvmData) -> Supports:
    return tuple(row for row, value in enumerate(_functional_margins(data), 1) if value == 1)


@support_vectors.requires
def _has_both_classes(data: SvmData, support_vectors: Supports) -> bool:
    return len({data.labels[row - 1] for row in support_vectors}) == 2


@support_vectors.ill_posed("spare_support", "a row lies on the margin without holding it up")
def _has_spare(data: SvmData, support_vectors: Supports) -> bool:
    holding = len(widest_gap(data.rows, data.labels).shares)
    return len(support_vectors) > min(holding, len(data.rows[0]) + 1)


@support_vectors.ill_posed("near_margin", "a row is too near the margin to judge by eye")
def _is_close_call(data: SvmData) -> bool:
    if len(data.rows) > _MOST_LISTED:
        return False
    barely_held = 10 * min(widest_gap(data.rows, data.labels).shares.values()) < 1
    return barely_held or any(1 < value < _CLEAR for value in _functional_margins(data))


@support_vectors.explain
def _explain_supports(
    data: SvmData, support_vectors: Supports, w: Vector, b: Number
) -> Iterator[Block]:
    shares = widest_gap(data.rows, data.labels).shares

    def end(side: int) -> Inline:
        rows, label = [i + 1 for i in shares if data.labels[i] == side], signed(side)
        if len(rows) == 1:
            return text("In class %(label)s it ends at %(row)s.", label=label, row=row_list(rows))
        return text(
            "In class %(label)s it ends between %(rows)s.", label=label, rows=row_list(rows)
        )

    link = text(
        "The widest empty band lies square across the shortest link between the two classes' "
        "convex hulls."
    )
    edges = text(
        "The rows on the edges of the band are %(rows)s.", rows=Strong(row_list(support_vectors))
    )
    yield paragraph((link, end(1), end(-1), edges))
    if len(w) == 2:
        yield from scatter(
            data.with_classes(),
            *margin_lines(w, b, (*data.rows, data.query or data.rows[0])),
            alt=text("The margin lines pass through the ringed rows, with the boundary midway."),
            ringed=support_vectors,
        )


@step(
    NUMBER,
    method.Axis(lambda data, s: symbols("w", len(data.rows[0]))),
    title="Weights",
    prompt="Find the weight vector $w$.",
    formula=r"w \cdot x + b = y \quad \text{at each support vector}",
    when=is_linear,
)
def w(data: SvmData, support_vectors: Supports) -> Vector:
    return _gap(data, support_vectors).normal


def _equations(data: SvmData, rows: Supports) -> list[tuple[Vector, int]]:
    """`w · across = rise` for each pair of rows, as each lies on its own class's margin line."""
    return [
        (difference(data.rows[j - 1], data.rows[i - 1]), data.labels[j - 1] - data.labels[i - 1])
        for i, j in combinations(sorted(rows), 2)
    ]


@w.route
def _through_every_row(data: SvmData, support_vectors: Supports) -> Vector:
    """The shortest solution of the equations, even if a row listed is no support vector."""
    if not (equations := _equations(data, support_vectors)[: len(support_vectors) - 1]):
        raise ArithmeticError("one row fixes no line")
    across = [gap for gap, _ in equations]
    shares = solve([[dot(a, b) for b in across] for a in across], [[r] for _, r in equations])
    return tuple(dot(columns(shares)[0], column) for column in columns(across))


def _last_from_the_others(pair: int, data: SvmData, support_vectors: Supports, w: Vector) -> Vector:
    if not (equation := _equations(data, support_vectors)[pair : pair + 1]):
        raise ArithmeticError("there is no such pair")
    [(across, rise)] = equation
    last = divide(rise - dot(across[:-1], w[:-1]), across[-1])
    return (*_gap(data, support_vectors).normal[:-1], last)


w.routes += (
    Recipe(partial(_last_from_the_others, pair), ("data", "support_vectors", "w"))
    for pair in range(3)
)


def _linear(coefficients: Sequence[Number]) -> str:
    """TeX such as `3 w_1 - w_2`."""
    terms = [
        f"{'-' if c < 0 else '+'} {'' if abs(c) == 1 else given(abs(c))} w_{{{n}}}"
        for n, c in enumerate(coefficients, 1)
        if c
    ]
    return " ".join(terms).removeprefix("+ ") or "0"


@w.explain
def _explain_w(show: Show, data: SvmData, support_vectors: Supports, w: Vector) -> Iterator[Block]:
    held = [index + 1 for index in widest_gap(data.rows, data.labels).shares]
    held.sort(key=lambda row: -data.labels[row - 1])
    first, *others = (data.rows[row - 1] for row in held)
    if len(held) == 2:
        link = difference(first, others[0])
        yield say(
            r"So $w$ points along $v = %(v)s$, and $w \cdot v = 1 - (-1) = 2$ fixes its length:",
            v=f"P_{{{held[0]}}} - P_{{{held[1]}}} = {point(link)}",
        )
        square = given(dot(link, link))
        working = rf"\frac{{2 v}}{{v \cdot v}} = \frac{{2}}{{{square}}} {point(link)} ="
    else:
        yield say(
            "Subtract the other equations from that of %(row)s to remove $b$:",
            row=row_name(held[0]),
        )
        for row, other in zip(held[1:], others, strict=True):
            yield Equation(f"{_linear(difference(first, other))} = {1 - data.labels[row - 1]}")
        yield say("The solution is:") if len(held) > len(w) else say("The shortest solution is:")
        working = ""
    exact = "(" + r",\ ".join(map(_exact, w)) + ")"
    decimal = "(" + r",\ ".join(map(show.answer, w)) + ")"
    yield Equation(f"w = {working} {exact}" + rf" \approx {decimal}" * (exact != decimal))


@step(
    NUMBER,
    title="Bias",
    prompt="Find $b$, from the support vector with the lowest row number.",
    formula=r"b = y - w \cdot x",
    when=is_linear,
)
def b(data: SvmData, support_vectors: Supports, w: Vector) -> Number:
    return _from_support(0, data, support_vectors, w)


def _from_support(place: int, data: SvmData, support_vectors: Supports, w: Vector) -> Number:
    """By the support vector at that place in row order, or by the last if there are fewer."""
    if not support_vectors:
        raise ArithmeticError("there is no row to work from")
    return _bias(data, w, max(sorted(support_vectors)[: place + 1]))


b.routes += (
    Recipe(partial(_from_support, place + 1), b.recipe.needs) for place in range(MOST_FEATURES)
)
b.route(lambda data, support_vectors, w: mean([_bias(data, w, row) for row in support_vectors]))
b.mistake("sign_of_b", "The sign of b is wrong. The boundary is w·x + b = 0, so b = y − w·x.")(
    lambda b: -b
)


@w.mistake("classes_swapped", "Your w points the wrong way. It points towards the class +1.")
def _negated_w(w: Vector) -> Vector:
    return tuple(-x for x in w)


@_negated_w.also(b)
def _swapped_b(data: SvmData, support_vectors: Supports, w: Vector) -> Number:
    return -_from_support(0, data, support_vectors, tuple(-x for x in w))


w.mistake(
    "w_not_scaled",
    "The direction of w is right but not its length. Scale it so that the support vectors give ±1.",
    situational=True,
)(lambda data, support_vectors: _gap(data, support_vectors).across)


@b.explain
def _explain_b(
    show: Show, data: SvmData, support_vectors: Supports, w: Vector, b: Number
) -> Iterator[Block]:
    row = support_vectors[0]
    working = rf"{data.labels[row - 1]} - \left[{_products(w, data.rows[row - 1])}\right]"
    yield say("Every support vector gives the same value. From %(row)s:", row=row_name(row))
    yield Equation("b = " + show.chain(working, value=b))
    if len(values := _functional_margins(data)) <= _MOST_LISTED:
        yield say("As a check, the support vectors score exactly 1 and no row scores less.")
        cells = (Math(r"y (w \cdot x + b)"), *(Math(show.answer(value)) for value in values))
        yield Table((text("Row"), *symbols("P", len(values))), (cells,))


@step(
    method.NON_NEGATIVE,
    prompt="Find the margin.",
    when=is_linear,
    formula=lambda data, s: rf"\text{{margin}} = \frac{{{s.span}}}{{\lVert w \rVert}}",
)
def margin(settings: SvmSettings, w: Vector) -> Number:
    return divide(settings.span, sqrt(dot(w, w)))


@margin.route
def _across_the_gap(data: SvmData, settings: SvmSettings, support_vectors: Supports) -> Number:
    across = _gap(data, support_vectors).across
    return divide(settings.span * sqrt(dot(across, across)), 2)


@margin.worked
def _margin_working(settings: SvmSettings, w: Vector) -> str:
    squares = " + ".join(rf"\left({_exact(x)}\right)^2" for x in w)
    return frac(settings.span, rf"\sqrt{{{squares}}}")


margin.mistake(
    "half_margin",
    "That is the distance from the boundary to one side. Here the margin is the whole gap.",
    when=setting("margin", "full"),
)(lambda margin: divide(margin, 2))
margin.mistake(
    "full_margin",
    "That is the whole gap. Here the margin runs from the boundary to one side.",
    when=setting("margin", "half"),
)(lambda margin: 2 * margin)
margin.mistake("no_square_root", "You left out the square root in the length of w.")(
    lambda settings, w: divide(settings.span, dot(w, w))
)


def _has_query(data: SvmData, settings: SvmSettings) -> bool:
    return data.query is not None


@step(
    NUMBER,
    title="Decision value",
    prompt=r"Find $w \cdot x + b$ at $Q$.",
    formula=r"f(x) = w \cdot x + b",
    when=lambda data, settings: is_linear(data, settings) and _has_query(data, settings),
)
def score(data: SvmData, w: Vector, b: Number) -> Number:
    return dot(w, data.query or ()) + b


score.ill_posed("on_boundary", "the query is on or very near the boundary")(
    lambda score: 5 * absolute(score) < 1
)
score.mistake("bias_left_out", "You left out b. Add it to w·x.")(lambda data, w: dot(w, data.query))


@score.explain
def _explain_score(
    show: Show, data: SvmData, w: Vector, b: Number, score: Number
) -> Iterator[Block]:
    working = f"{_products(w, data.query or ())} + {_factor(b)}"
    yield Equation("f(Q) = " + show.chain(working, value=score))


@step(
    method.Label(lambda data, settings: SIDES, (TIE,)),
    title="Class",
    prompt="Classify $Q$ as 1 or −1, or answer “tie” if it lies on the boundary.",
    when=_has_query,
    balance=lambda data, settings: SIDES,
    hint=text("The sign of the decision value gives the class."),
)
def label(score: Number) -> int | Special:
    return TIE if score == 0 else 1 if score > 0 else -1


@label.explain
def _explain_label(label: int | Special) -> Iterator[Block]:
    if isinstance(label, Special):
        yield say("The value is 0, so $Q$ lies on the boundary: %(tie)s.", tie=Strong(text("tie")))
    elif label > 0:
        yield say("The value is positive, so $Q$ has the class %(label)s.", label=Strong("+1"))
    else:
        yield say("The value is negative, so $Q$ has the class %(label)s.", label=Strong("−1"))


STEPS = support_vectors, w, b, margin, score
