"""From a query to its distances, its nearest rows and their weights."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from pydantic import Field

from exgen.document import (
    Block,
    Figure,
    Inline,
    Mark,
    Math,
    Paragraph,
    Strong,
    Table,
    counted,
    say,
    text,
)
from exgen.exact import Number, Real, divide, places_of, plain, power
from exgen.method import (
    NON_NEGATIVE,
    Axis,
    Case,
    Matrix,
    Recipe,
    Rows,
    Show,
    Step,
    Unusable,
    Vector,
    frac,
    step,
)
from exgen.toolkit.metrics import (
    METRIC_STEPS,
    Measure,
    MetricSettings,
    RowMetricSettings,
    distance_formula,
    distance_type,
    metric_conventions,
    metric_name,
    validate_metric,
)
from exgen.toolkit.metrics.steps import k_rule
from exgen.toolkit.plots import ball, scatter
from exgen.toolkit.scaling import is_scaled
from exgen.toolkit.tables import (
    BY_ROW,
    HasRows,
    by_columns,
    by_row,
    data_table,
    outcomes,
    query_of,
    row_count,
    row_list,
    row_name,
    with_columns,
)

Neighbours = tuple[int, ...]
LOWER_ROW_IS_NEARER = text("Of equally distant rows, the one with the lower number is nearer.")
MATCHES_DECIDE = text("If any neighbours are at distance 0, those alone count, equally.")


class NearestSettings(RowMetricSettings):
    k: int = Field(3, ge=1, description="How many neighbours.")


class WeightSettings(RowMetricSettings):
    weights: Literal["uniform", "inverse", "inverse_square"] = Field(
        "uniform", description="1, 1/d or 1/d². At distance 0 the exact matches alone decide."
    )

    @property
    def exponent(self) -> int:
        return {"uniform": 0, "inverse": 1, "inverse_square": 2}[self.weights]

    @property
    def fixed_k(self) -> int | None:
        """How many neighbours there are, if the question settles that."""
        return None


class WeightedNearestSettings(NearestSettings, WeightSettings):
    @property
    def fixed_k(self) -> int:
        return self.k


def validate_k(data: HasRows, k: int) -> None:
    if k > (count := len(data.rows)):
        cause = f"k is {k} but there are only {count} rows"
        said = text("k is %(k)s, but there are only %(rows)s training rows.", k=k, rows=count)
        raise Unusable(cause, "lower `k` or add rows", ("settings", "k"), said=said)


def validate_neighbours(data: HasRows, settings: NearestSettings) -> None:
    validate_k(data, settings.k)
    validate_metric(data, settings, query_of(data))


def training_set(data: HasRows, settings: MetricSettings) -> Iterator[Block]:
    """The table, its plot, and how to prepare the features."""
    yield data_table(data)
    yield from scatter(data)
    yield from metric_conventions(data, settings)


def neighbour_rule(settings: NearestSettings) -> Inline:
    return k_rule(settings.k, metric_name(settings)), " ", LOWER_ROW_IS_NEARER


class Space(NamedTuple):
    """The rows and the query as they are measured."""

    data: HasRows
    settings: MetricSettings
    measure: Measure
    rows: Matrix
    query: Vector = ()

    def working(self, show: Show, row: int, distance: Number) -> str:
        return self.measure.working(show, self.rows[row - 1], self.query, distance)

    def ball(self, radius: Number) -> tuple[Mark, ...]:
        return ball(self.settings, self.query, radius)

    def plot(self, *extra: Mark, **options: Any) -> Iterator[Figure]:
        """With the `options` of `scatter`."""
        scaled = is_scaled(self.data, self.settings)
        return scatter(
            self.data, *extra, rows=self.rows, query=self.query, scaled=scaled, **options
        )


space = Step("space", Recipe(Space, ("data", "settings", "measure", "scaled_rows", "scaled_query")))
space_without_query = Step("space", Recipe(Space, space.recipe.needs[:-1]))


@step(
    distance_type,
    BY_ROW,
    prompt="Find the distance from $Q$ to each row.",
    formula=distance_formula,
)
def distances(measure: Measure, scaled_rows: Matrix, scaled_query: Vector) -> Vector:
    between = measure.between
    return tuple([between(row, scaled_query) for row in scaled_rows])


@distances.explain
def _explain_distances(
    show: Show, measure: Measure, scaled_rows: Matrix, scaled_query: Vector, distances: Vector
) -> Iterator[Block]:
    cells = measure.workings(show, scaled_rows, scaled_query, distances)
    yield by_row([text("Distance to $Q$")], cells)


@distances.ill_posed("exact_match", "the query is at distance 0 from a row", MATCHES_DECIDE)
def _touches(distances: Vector) -> bool:
    return any(not isinstance(d, Real) and d == 0 for d in distances)


def ranking(distances: Sequence[Number]) -> Neighbours:
    """Row numbers, nearest first. The sort is stable, so the lower row wins a tie."""
    return tuple([index + 1 for index in sorted(range(len(distances)), key=distances.__getitem__)])


@step(
    Rows(row_count),
    title="Nearest neighbours",
    prompt=lambda data, s: counted(
        "Which row is nearest to $Q$?", "List the %(count)s rows nearest to $Q$.", s.k
    ),
    hint=text("Sort the rows by their distance, smallest first, and take the first $k$."),
)
def neighbours(settings: NearestSettings, distances: Vector) -> Neighbours:
    return ranking(distances)[: settings.k]


@neighbours.ill_posed("distance_tie", "a tie for the k-th place", LOWER_ROW_IS_NEARER)
def _tied(settings: NearestSettings, distances: Vector) -> bool:
    return is_tied_at(settings.k, sorted(distances))


def is_tied_at(k: int, in_order: Sequence[Number]) -> bool:
    """Whether the k-th of the ranked numbers equals the next."""
    return len(in_order) > k and in_order[k - 1] == in_order[k]


def nearest_found(nearest: Neighbours, is_tied: bool) -> Paragraph:
    found = counted(
        "The nearest row is %(rows)s.",
        "The %(count)s nearest rows are %(rows)s.",
        len(nearest),
        rows=Strong(row_list(nearest)),
    )
    tie = text("The last place is tied, and goes to the lower row.")
    return Paragraph((found, " ", tie) if is_tied else found)


def ranking_table(show: Show, data: HasRows, distances: Vector, chosen: Neighbours) -> Table:
    """The chosen rows, set off, and the next few."""
    listed = ranking(distances)[: len(chosen) + 3]
    table = by_columns(
        (text("Rank"), text("Row"), text("Distance")),
        map(str, range(1, len(listed) + 1)),
        map(row_name, listed),
        [Math(show(distances[row - 1])) for row in listed],
        highlight=range(len(chosen)),
    )
    if outcome := outcomes(data):
        return with_columns(table, outcome[:1], [outcome[1][row - 1] for row in listed])
    return table


@neighbours.explain
def _explain_neighbours(
    show: Show, settings: NearestSettings, space: Space, distances: Vector, neighbours: Neighbours
) -> Iterator[Block]:
    yield say("Rank the rows by distance, nearest first.")
    yield ranking_table(show, space.data, distances, neighbours)
    named = ", ".join(f"P{row}" for row in neighbours)
    alt = text("The nearest rows are ringed: %(rows)s.", rows=named)
    yield from space.plot(*space.ball(distances[neighbours[-1] - 1]), alt=alt, ringed=neighbours)
    yield nearest_found(neighbours, _tied(settings, distances))


def _leaves_rows_out(data: HasRows, settings: NearestSettings) -> bool:
    return settings.k < len(data.rows)


@neighbours.mistake(
    "farthest_rows",
    "You took the farthest rows. The nearest have the smallest distances.",
    when=_leaves_rows_out,
)
def _farthest(settings: NearestSettings, distances: Vector) -> Neighbours:
    return ranking(distances)[-settings.k :]


@neighbours.mistake("wrong_k", "You took one neighbour too many. Check k.", when=_leaves_rows_out)
def _one_more(settings: NearestSettings, distances: Vector) -> Neighbours:
    return ranking(distances)[: settings.k + 1]


@neighbours.mistake(
    "wrong_k",
    "You took two neighbours too many. Check k.",
    when=lambda data, s: s.k + 2 < len(data.rows),
    situational=True,
)
def _two_more(settings: NearestSettings, distances: Vector) -> Neighbours:
    return ranking(distances)[: settings.k + 2]


@neighbours.mistake(
    "wrong_k", "You took one neighbour too few. Check k.", when=lambda data, s: s.k > 1
)
def _one_fewer(settings: NearestSettings, distances: Vector) -> Neighbours:
    return ranking(distances)[: settings.k - 1]


def is_weighted(data: object, settings: WeightSettings) -> bool:
    return settings.weights != "uniform"


def weight_tex(settings: WeightSettings) -> str:
    return "1/d" if settings.weights == "inverse" else "1/d^2"


def inverse_weights(distances: Vector, rows: Neighbours, exponent: Number) -> Vector:
    """1/d to the `exponent` for each row, unless some match exactly: then those alone count."""
    near = [distances[row - 1] for row in rows]
    if 0 in near:
        return tuple(int(d == 0) for d in near)
    return tuple([divide(1, power(d, exponent)) for d in near])


def _place(place: int) -> Inline:
    if place <= 3:
        return (text("Nearest"), text("2nd"), text("3rd"))[place - 1]
    return text("%(place)sth", place=place) if place <= 20 else text("No. %(place)s", place=place)


# By place, not by row: the headings of these boxes must not give the neighbours away.
BY_PLACE = Axis(lambda data, settings: [_place(n + 1) for n in range(settings.k)])


@step(
    NON_NEGATIVE,
    BY_PLACE,
    prompt="Find the weight of each neighbour, nearest first.",
    formula=lambda data, s: r"w = \frac{1}{d}" if s.weights == "inverse" else r"w = \frac{1}{d^2}",
    when=is_weighted,
)
def weights(settings: WeightSettings, distances: Vector, neighbours: Neighbours) -> Vector:
    return inverse_weights(distances, neighbours, settings.exponent)


def weight_working(
    show: Show, distances: Vector, rows: Neighbours, exponent: Number, heading: str
) -> Iterator[Block]:
    """The working of `inverse_weights`. `heading` is TeX for the weight."""
    near = [distances[row - 1] for row in rows]
    if 0 in near:
        yield say("The query matches a row exactly, so the exact matches alone decide.")

    def working(d: Number, weight: Number) -> Math:
        if 0 in near:
            return Math(show(weight))
        is_usual = exponent in (1, 2)
        bottom = show(power(d, exponent)) if is_usual else f"{show(d)}^{{{plain(exponent)}}}"
        return show.cell(frac(1, bottom), value=weight)

    cells = map(working, near, inverse_weights(distances, rows, exponent))
    header = text("Neighbour"), text("Weight $%(w)s$", w=heading)
    yield by_columns(header, map(row_name, rows), cells, align="cl")


@weights.explain
def explain_weights(
    show: Show, settings: WeightSettings, distances: Vector, neighbours: Neighbours
) -> Iterator[Block]:
    return weight_working(show, distances, neighbours, settings.exponent, weight_tex(settings))


def unweighted(neighbours: Neighbours) -> Vector:
    return (1,) * len(neighbours)


NOT_WEIGHTED = text("You gave the neighbours equal weight. Weight them by distance.")
weights.mistake("wrong_weighting", NOT_WEIGHTED)(unweighted)


@weights.mistake("wrong_weighting", "You mixed up the weights 1/d and 1/d².")
def _other_power(settings: WeightSettings, distances: Vector, neighbours: Neighbours) -> Vector:
    return inverse_weights(distances, neighbours, 3 - settings.exponent)


@weights.mistake(
    "wrong_weighting",
    "You weighted by the distance itself, so far rows count most. Use its reciprocal.",
    situational=True,
)
def _by_distance(settings: WeightSettings, distances: Vector, neighbours: Neighbours) -> Vector:
    return tuple(power(distances[row - 1], settings.exponent) for row in neighbours)


equal_weights = weights.otherwise(unweighted)


@equal_weights.mistake(
    "wrong_weighting",
    "You weighted the neighbours by 1/d. Here they all count equally.",
    situational=True,
)
def _needlessly_weighted(distances: Vector, neighbours: Neighbours) -> Vector:
    return inverse_weights(distances, neighbours, 1)


DISTANCE_STEPS = (*METRIC_STEPS, space, distances)
NEIGHBOUR_STEPS = (*DISTANCE_STEPS, neighbours, weights, equal_weights)


QUERY_CASES = {
    "whole_distances": Case(
        "Every distance is a whole number.",
        lambda work: all(places_of(d) == 0 for d in work["distances"]),
        shape={"rows": 6},
        allows=("telling",),
    ),
    "exact_match": Case(
        "The query equals a training row.",
        lambda work: _touches(work["distances"]),
        allows=("exact_match", "telling"),
    ),
}
