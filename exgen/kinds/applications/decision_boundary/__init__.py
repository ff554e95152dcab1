"""The boundary that nearest neighbours draw between classes: a bisector, and points to classify."""

from collections.abc import Iterator, Sequence

from exgen.document import Block, Equation, Math, Strong, Table, counted, say, series, text
from exgen.document.blocks import paragraph
from exgen.exact import NONE, TIE, Number, Special, divide
from exgen.kinds.applications.decision_boundary import figures
from exgen.kinds.applications.decision_boundary.data import BoundaryData, BoundarySettings, draw
from exgen.kinds.applications.decision_boundary.regions import commonest
from exgen.method import NUMBER, Axis, Kind, Label, Matrix, Rows, Show, Vector, given, point, step
from exgen.toolkit import tables
from exgen.toolkit.bounds import among_rows
from exgen.toolkit.linear import columns, difference, mean
from exgen.toolkit.metrics import MetricSettings, metric_name, squared
from exgen.toolkit.metrics.steps import k_rule
from exgen.toolkit.neighbours import LOWER_ROW_IS_NEARER, Neighbours, ranking, validate_k
from exgen.toolkit.tables import BY_FEATURE, classes_of, row_count, row_list, row_name, symbols

BY_PROBE = Axis(lambda data, settings: symbols("Q", len(data.probes)))
_MOST_LISTED = 12


def _can_tie(data: BoundaryData, settings: BoundarySettings) -> bool:
    return settings.k > 1 and (settings.k % 2 == 0 or len(classes_of(data)) > 2)


def question(data: BoundaryData, settings: BoundarySettings) -> Iterator[Block]:
    table, probes = tables.data_table(data), data.probes or ()
    rows = list(table.rows)
    for name, probe in zip(symbols("Q", len(probes)), probes, strict=True):
        rows.append((name, *tables.numbers(probe), "?"))
    yield Table(table.header, tuple(rows), highlight=frozenset(range(len(table.rows), len(rows))))
    yield from figures.plot(data)
    rules = [k_rule(settings.k, metric_name(MetricSettings.model_construct()))]
    if probes:
        rules.append(LOWER_ROW_IS_NEARER)
    if probes and _can_tie(data, settings):
        rules.append(text("If the vote is tied, answer “tie”."))
    if data.features:
        x, y = data.features
        rules.append(text("Write $x_1$ for %(x)s and $x_2$ for %(y)s.", x=x, y=y))
    yield paragraph(rules)


@step(
    NUMBER,
    BY_FEATURE,
    prompt=lambda data, s: text("Find the midpoint of %(rows)s.", rows=row_list(data.bisected)),
    formula=r"m = \frac{a + b}{2}",
)
def midpoint(data: BoundaryData) -> Vector:
    return tuple(map(mean, columns(data.ends)))


midpoint.requires(lambda data, midpoint: among_rows(midpoint, data.ends))
midpoint.mistake("midpoint_not_halved", "You added the two rows but did not halve the sum.")(
    lambda data: tuple(map(sum, columns(data.ends)))
)
_HALF_DIFFERENCE = text(
    "You halved the difference of the two rows. The midpoint is half their sum."
)
midpoint.mistake("half_difference", _HALF_DIFFERENCE, situational=True)(
    lambda data: tuple(divide(x, -2) for x in difference(*data.ends))
)
midpoint.mistake("half_difference", _HALF_DIFFERENCE, situational=True)(
    lambda data: tuple(divide(x, 2) for x in difference(*data.ends))
)


@midpoint.explain
def _explain_midpoint(show: Show, data: BoundaryData, midpoint: Vector) -> Iterator[Block]:
    for n, (values, value) in enumerate(zip(columns(data.ends), midpoint, strict=True), 1):
        yield Equation(f"m_{n} = {show.chain(show.mean(values), value=value)}")


def _is_upright(data: BoundaryData, settings: object = None) -> bool:
    return data.ends[0][1] == data.ends[1][1]


def _through(midpoint: Vector, slope: Number) -> Vector:
    return midpoint[1] - slope * midpoint[0], slope


def _slope(data: BoundaryData) -> Number:
    return -divide(*difference(*data.ends))


def _typed_variables(data: BoundaryData, settings: object) -> list[list[str]]:
    return [["x1", "x", *(data.features or ())[:1]]]


@step(
    NUMBER,
    Axis(lambda data, s: (text("Intercept"), text("Slope")), variables=_typed_variables),
    prompt=lambda data, settings: text(
        r"The points equally far from %(rows)s form their bisector, $x_2 = c + s x_1$. Find its "
        "intercept $c$ and slope $s$.",
        rows=row_list(data.bisected),
    ),
    formula=r"s = -\frac{b_1 - a_1}{b_2 - a_2}, \quad c = m_2 - s m_1",
    when=lambda data, settings: not _is_upright(data),
)
def bisector(data: BoundaryData, midpoint: Vector) -> Vector:
    return _through(midpoint, _slope(data))


bisector.route(lambda data, midpoint, bisector: (_through(midpoint, bisector[1])[0], _slope(data)))
bisector.mistake(
    "line_through_rows", "That is the line through the two rows. The bisector is square to it."
)(lambda data, midpoint: _through(midpoint, divide(-1, _slope(data))))
bisector.mistake(
    "sign_of_slope", "The slope has the wrong sign. It is −1 over the slope between the two rows."
)(lambda data, midpoint: _through(midpoint, -_slope(data)))
bisector.mistake(
    "slope_not_inverted",
    "You only changed the sign of the slope between the two rows. Take −1 over it.",
    situational=True,
)(lambda data, midpoint: _through(midpoint, divide(1, _slope(data))))


@bisector.explain
def _explain_bisector(
    show: Show, data: BoundaryData, settings: BoundarySettings, midpoint: Vector, bisector: Vector
) -> Iterator[Block]:
    (a, b), (intercept, slope) = data.ends, bisector
    yield say(
        "The bisector passes through the midpoint, square to the line from $a = %(a)s$ to "
        "$b = %(b)s$.",
        a=point(a),
        b=point(b),
    )
    across, up = (f"{given(y)} - {show.term(x)}" for x, y in zip(a, b, strict=True))
    yield Equation("s = " + show.chain(rf"-\frac{{{across}}}{{{up}}}", value=slope))
    working = rf"{show(midpoint[1])} - {show.term(slope)} \times {show.term(midpoint[0])}"
    yield Equation("c = " + show.chain(working, value=intercept))
    yield from figures.regions(data, settings.k)


@step(
    NUMBER,
    name="bisector",
    prompt=lambda data, settings: text(
        "The points equally far from %(rows)s form their bisector, $x_1 = c$. Find $c$.",
        rows=row_list(data.bisected),
    ),
    formula="c = m_1",
    when=_is_upright,
)
def _upright(midpoint: Vector) -> Number:
    return midpoint[0]


_upright.ill_posed("upright", "the bisector has no slope")(lambda data: True)


@_upright.explain
def _explain_upright(
    show: Show, data: BoundaryData, settings: BoundarySettings, bisector: Number
) -> Iterator[Block]:
    yield say(
        "The two rows are level, so the bisector runs straight up through the midpoint: "
        "$x_1 = %(c)s$.",
        c=show.answer(bisector),
    )
    yield from figures.regions(data, settings.k)


def _has_probes(data: BoundaryData, settings: BoundarySettings) -> bool:
    return data.probes is not None


@step(when=_has_probes)
def squares(data: BoundaryData) -> Matrix:
    return tuple(tuple([squared(probe, row) for row in data.rows]) for probe in data.probes or ())


@step(
    Rows(row_count),
    BY_PROBE,
    title="Nearest neighbours",
    prompt=lambda data, settings: counted(
        "Which row is nearest to each of these points?",
        "List the %(count)s rows nearest to each of these points.",
        settings.k,
    ),
    when=_has_probes,
    hint=text("Sort the rows by their distance, smallest first, and take the first $k$."),
)
def neighbours(settings: BoundarySettings, squares: Matrix) -> tuple[Neighbours, ...]:
    return tuple(ranking(own)[: settings.k] for own in squares)


@neighbours.explain
def _explain_neighbours(
    show: Show, data: BoundaryData, squares: Matrix, neighbours: Sequence[Neighbours]
) -> Iterator[Block]:
    yield say("Squared distances rank the rows as distances do. The smallest are in bold.")
    close = {row for own in squares for row in ranking(own)[: len(neighbours[0]) + 1]}
    listed = sorted(close) if len(data.rows) > _MOST_LISTED else range(1, len(data.rows) + 1)

    def cell(square: Number, is_near: bool) -> Math:
        return Math(rf"\mathbf{{{show(square)}}}" if is_near else show(square))

    each = list(zip(squares, neighbours, strict=True))
    rows = ((row_name(n), *(cell(own[n - 1], n in near) for own, near in each)) for n in listed)
    heads = (Math(f"d^2(Q_{{{n}}})") for n in range(1, len(squares) + 1))
    yield Table((text("Row"), *heads), tuple(rows))


def _vote(data: BoundaryData, rows: Neighbours) -> str | Special:
    if isinstance(rows, Special) or not rows:
        return NONE
    return commonest(data.labels[row - 1] for row in rows) or TIE


@step(
    lambda data, settings: Label(classes_of, (TIE,) * _can_tie(data, settings)),
    BY_PROBE,
    title="Classes",
    prompt="Which class is predicted for each of these points?",
    when=_has_probes,
    hint=text("Only the neighbours vote, each for its own class."),
)
def labels(data: BoundaryData, neighbours: Sequence[Neighbours]) -> tuple[str | Special, ...]:
    return tuple(_vote(data, rows) for rows in neighbours)


labels.ill_posed("one_class", "the probes are all of one class")(
    lambda labels: len(labels) > 2 and len(set(labels)) == 1
)
labels.ill_posed("vote_tie", "a tied vote")(lambda labels: TIE in labels)


@labels.explain
def _explain_labels(
    data: BoundaryData, neighbours: Sequence[Neighbours], labels: Sequence[str | Special]
) -> Iterator[Block]:
    rows = tuple(
        (
            name,
            series([(row_name(row), f" ({data.labels[row - 1]})") for row in near]),
            Strong(text("tie") if isinstance(label, Special) else label),
        )
        for name, near, label in zip(symbols("Q", len(labels)), neighbours, labels, strict=True)
    )
    yield Table(("", text("Neighbours"), text("Class")), rows, "cll")


KIND = Kind(
    title="Decision boundary",
    steps=(midpoint, bisector, _upright, squares, neighbours, labels),
    ask=("midpoint", "bisector", "neighbours", "labels"),
    draw=draw,
    question=question,
    validate=lambda data, settings: validate_k(data, settings.k),
)
