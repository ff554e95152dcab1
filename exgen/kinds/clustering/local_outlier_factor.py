"""Score each row by how much sparser its surroundings are than its neighbours'."""

from collections.abc import Callable, Iterator, Sequence
from itertools import starmap
from typing import Literal

from pydantic import Field

from exgen.document import Block, Line, Math, Strong, Table, say, text
from exgen.document.blocks import paragraph
from exgen.exact import Number, divide, total
from exgen.kinds.clustering import _shared as shared
from exgen.kinds.clustering._shared import gap, set_tex
from exgen.method import NON_NEGATIVE, Draw, Kind, Matrix, Row, Rows, Show, Unusable, Vector, step
from exgen.method.partitions import Groups
from exgen.method.show import frac
from exgen.toolkit.linear import mean
from exgen.toolkit.metrics import METRIC_STEPS, validate_metric
from exgen.toolkit.metrics.steps import k_rule, metric_name
from exgen.toolkit.neighbours import LOWER_ROW_IS_NEARER, Space, space_without_query, training_set
from exgen.toolkit.pairwise import limit_rows
from exgen.toolkit.plots import xy
from exgen.toolkit.sampling import MAX_DRAWN_ROWS, VectorShape
from exgen.toolkit.tables import BY_ROW, TableData, by_row, row_count, row_name

_REACH = r"r(p, o) = \max(d_k(o), d(p, o))"


class OutlierSettings(shared.SpatialSettings):
    k: int = Field(2, ge=1, description="How many neighbours.")
    ties: Literal["lower_row", "all"] = Field(
        "lower_row", description="Which of the rows that tie for the k-th place are neighbours."
    )


class OutlierShape(VectorShape):
    rows: int = Field(5, ge=3, le=MAX_DRAWN_ROWS, description="How many rows.")


def draw(stream: Draw, shape: OutlierShape, settings: OutlierSettings) -> TableData:
    rows = shared.draw_groups(stream, shape.columns(settings), [(shape.rows - 1, 0.17), (1, 0.1)])
    return TableData(features=shape.names, rows=tuple(rows))


def validate(data: TableData, settings: OutlierSettings) -> None:
    limit_rows(data.rows, "data")
    if settings.k >= len(data.rows):
        cause = f"k is {settings.k} but each row has only {len(data.rows) - 1} others"
        most = max(1, len(data.rows) - 1)
        said = text("Give a number from %(low)s to %(high)s.", low=1, high=most)
        raise Unusable(cause, "lower `k` or add rows", ("settings", "k"), said=said)
    for index, row in enumerate(data.rows):
        if (copies := data.rows.count(row)) > settings.k:
            cause = f"row {index + 1} comes {copies} times, so its density is infinite"
            said = text(
                "Row %(row)s comes more than k times, so its density is infinite.", row=index + 1
            )
            raise Unusable(
                cause, "remove the copies or raise `k`", ("data", "rows", index), said=said
            )
    validate_metric(data, settings)


def question(data: TableData, settings: OutlierSettings) -> Iterator[Block]:
    yield from training_set(data, settings)
    use = k_rule(settings.k, metric_name(settings))
    all_tied = text("All rows that tie for the $k$-th place are neighbours.")
    tie = all_tied if settings.ties == "all" else LOWER_ROW_IS_NEARER
    terms = text(
        "A row is not its own neighbour, and $d_k$ is its distance to its $k$-th nearest. The "
        "reachability distance of $p$ from a neighbour $o$ is $%(reach)s$.",
        reach=_REACH,
    )
    yield paragraph((use, tie, terms))


def _others(matrix: Matrix, row: int) -> list[int]:
    """Nearest first."""
    others = (other for other in range(1, len(matrix) + 1) if other != row)
    return sorted(others, key=lambda other: gap(matrix, row, other))


def _nearest(matrix: Matrix, k: int, with_ties: bool) -> Groups:
    found = []
    for row in range(1, len(matrix) + 1):
        others = _others(matrix, row)
        edge = gap(matrix, row, others[k - 1])
        tied = [other for other in others[k:] if with_ties and gap(matrix, row, other) == edge]
        found.append((*others[:k], *tied))
    return tuple(found)


@step(
    lambda data, settings: Rows(row_count, fixed_size=settings.ties != "all"),
    BY_ROW,
    title="Nearest neighbours",
    prompt="List the neighbours of each row.",
)
def neighbours(settings: OutlierSettings, matrix: Matrix) -> Groups:
    return _nearest(matrix, settings.k, settings.ties == "all")


@neighbours.ill_posed("distance_tie", "a tie for the k-th place")
def _tied(settings: OutlierSettings, matrix: Matrix) -> bool:
    """A large table on a grid always has ties, and nobody works it by hand."""
    is_open = settings.ties != "all" and len(matrix) <= 8
    return is_open and max(map(len, _nearest(matrix, settings.k, True))) > settings.k


@neighbours.explain
def _explain_neighbours(show: Show, matrix: Matrix, neighbours: Groups) -> Iterator[Block]:
    cells = (
        Math(r",\; ".join(rf"P_{{{o}}}\, ({show(gap(matrix, p, o))})" for o in own))
        for p, own in enumerate(neighbours, 1)
    )
    yield by_row([text("Neighbours, with their distances")], cells)


@step(
    NON_NEGATIVE, BY_ROW, title="Distances to the k-th neighbour", prompt="Find $d_k$ for each row."
)
def k_distances(matrix: Matrix, neighbours: Groups) -> Vector:
    each = enumerate(neighbours, 1)
    return tuple(max((gap(matrix, p, o) for o in own), default=0) for p, own in each)


@k_distances.mistake(
    "own_row_counted",
    "You counted each row as its own nearest neighbour. Count only the other rows.",
    when=lambda data, settings: settings.k > 1,
    situational=True,
)
def _one_too_near(settings: OutlierSettings, matrix: Matrix) -> Vector:
    rows = range(1, len(matrix) + 1)
    return tuple(gap(matrix, row, _others(matrix, row)[settings.k - 2]) for row in rows)


@k_distances.explain
def _explain_k_distances(show: Show, k_distances: Vector) -> Iterator[Block]:
    yield say("Each row's $d_k$ is the distance to the last of its neighbours.")
    rows = tuple((row_name(p), Math(show(d))) for p, d in enumerate(k_distances, 1))
    yield Table((text("Row"), Math("d_k")), rows)


def _densities(neighbours: Groups, reach: Callable[[int, int], Number]) -> Vector:
    each = enumerate(neighbours, 1)
    return tuple(divide(len(own), total([reach(p, o) for o in own])) for p, own in each)


@step(
    NON_NEGATIVE,
    BY_ROW,
    title="Local reachability densities",
    prompt="Find each row's local reachability density: 1 over its mean reachability distance.",
    formula=r"\operatorname{lrd}(p) = \frac{\lvert N(p) \rvert}"
    r"{\sum_{o \in N(p)} \max(d_k(o), d(p, o))}",
)
def densities(matrix: Matrix, neighbours: Groups, k_distances: Vector) -> Vector:
    return _densities(neighbours, lambda p, o: max(k_distances[o - 1], gap(matrix, p, o)))


densities.mistake(
    "distance_for_reachability",
    "You used the plain distances. A reachability distance is at least the neighbour's own "
    "distance to its k-th neighbour.",
)(lambda matrix, neighbours: _densities(neighbours, lambda p, o: gap(matrix, p, o)))
densities.mistake(
    "own_k_distance",
    "You used the row's own distance to its k-th neighbour. A reachability distance takes the "
    "neighbour's.",
    situational=True,
)(lambda neighbours, k_distances: _densities(neighbours, lambda p, o: k_distances[p - 1]))
densities.mistake(
    "density_not_inverted", "That is the mean reachability distance. The density is 1 over it."
)(lambda densities: tuple(divide(1, density) for density in densities))


@densities.explain
def _explain_densities(
    show: Show, matrix: Matrix, neighbours: Groups, k_distances: Vector, densities: Vector
) -> Iterator[Block]:
    def working(p: int, own: Sequence[int]) -> Math:
        pairs = [(k_distances[o - 1], gap(matrix, p, o)) for o in own]
        sums = (rf"\max{show.vector(pair)}" for pair in pairs), (show(max(pair)) for pair in pairs)
        return show.cell(
            *(frac(len(own), show.sum(terms)) for terms in sums), value=densities[p - 1]
        )

    yield by_row([text("Density")], starmap(working, enumerate(neighbours, 1)))


@step(
    NON_NEGATIVE,
    BY_ROW,
    title="Local outlier factors",
    prompt="Find the local outlier factor of each row.",
    formula=r"\operatorname{LOF}(p) = \frac{\sum_{o \in N(p)} \operatorname{lrd}(o)}"
    r"{\lvert N(p) \rvert \times \operatorname{lrd}(p)}",
)
def lof(neighbours: Groups, densities: Vector) -> Vector:
    each = zip(neighbours, densities, strict=True)
    return tuple(divide(mean([densities[o - 1] for o in own]), density) for own, density in each)


lof.mistake(
    "ratio_inverted", "The ratio is upside down. Divide the neighbours' density by the row's own."
)(lambda lof: tuple(divide(1, factor) for factor in lof))
lof.mistake(
    "sum_for_mean",
    "You added the neighbours' densities but did not divide by their number.",
    when=lambda data, settings: settings.k > 1,
)(lambda neighbours, lof: tuple(len(own) * x for own, x in zip(neighbours, lof, strict=True)))


@lof.explain
def _explain_lof(show: Show, neighbours: Groups, densities: Vector, lof: Vector) -> Iterator[Block]:
    def working(own: Sequence[int], density: Number, factor: Number) -> Math:
        top = show.sum(show(densities[o - 1]) for o in own)
        return show.cell(frac(top, rf"{len(own)} \times {show(density)}"), value=factor)

    sets, cells = map(Math, map(set_tex, neighbours)), map(working, neighbours, densities, lof)
    yield by_row((Math("N(p)"), text("Local outlier factor")), sets, cells)


@step(
    Row(row_count),
    title="Conclusion",
    prompt="Which row is the strongest outlier? Of equal rows, give the one with the lower number.",
)
def outlier(lof: Vector) -> int:
    return 1 + lof.index(max(lof))


outlier.ill_posed("outlier_tie", "two rows share the largest factor")(
    lambda lof: lof.count(max(lof)) > 1
)


@outlier.explain
def _explain_outlier(space: Space, neighbours: Groups, outlier: int) -> Iterator[Block]:
    yield say(
        "A factor near 1 means that a row lies as densely as its neighbours, and a larger one "
        "that it lies more sparsely. The factor is largest at %(row)s.",
        row=Strong(row_name(outlier)),
    )
    start, name = space.rows[outlier - 1], text("to a neighbour")
    ends = (space.rows[row - 1] for row in neighbours[outlier - 1] if len(start) == 2)
    lines = (Line((xy(start), xy(end)), "dashed", name=name) for end in ends)
    yield from space.plot(*lines, alt=text("The strongest outlier is ringed."), ringed=[outlier])


_DISTANCE_STEPS = (*METRIC_STEPS, space_without_query, shared.matrix)
KIND = Kind(
    title="Local outlier factor",
    steps=(*_DISTANCE_STEPS, neighbours, k_distances, densities, lof, outlier),
    ask=("matrix", "k_distances", "densities", "lof", "outlier"),
    draw=draw,
    question=question,
    validate=validate,
)
