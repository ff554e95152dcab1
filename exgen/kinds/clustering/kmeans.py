"""Cluster rows with k-means: assign each to its nearest centre, then move the centres."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count, product
from typing import Any, Literal, Self, TypeVar

from pydantic import Field, field_validator, model_validator

from exgen import method
from exgen.document import Block, Equation, Math, counted, say, series, text
from exgen.document.blocks import paragraph
from exgen.exact import Number, Special, places_of, sqrt, total
from exgen.kinds.clustering import _shared as shared
from exgen.method import NON_NEGATIVE, NUMBER, Matrix, Recipe, Show, Step, Unusable, point, step
from exgen.method.model import as_word
from exgen.reading.notation import tidy
from exgen.toolkit import metrics, scaling, tables
from exgen.toolkit.bounds import among_rows
from exgen.toolkit.checks import require_width
from exgen.toolkit.linear import columns, mean
from exgen.toolkit.metrics import Measure
from exgen.toolkit.neighbours import Space, space_without_query
from exgen.toolkit.plots import scatter, trails
from exgen.toolkit.sampling import MAX_DRAWN_ROWS, VectorShape, draw_points
from exgen.toolkit.tables import BY_FEATURE, BY_ROW, TableData, by_columns, symbols

_T = TypeVar("_T")
Assignments = tuple[int, ...]
MAX_CLUSTERS = 20
MAX_ITERATIONS = 100
_STARTS_TRIED = 30
_MOST_BY_HAND = 12
_MOST_TABULATED = 30
_OLD_CENTRE = text("You counted the old centre as one more row. Average the rows alone.")


class KmeansSettings(metrics.MetricSettings):
    metric: Literal["euclidean", "manhattan"] = Field(
        "euclidean", description="What picks the nearest centre."
    )
    k: int | None = Field(
        None,
        ge=2,
        le=MAX_CLUSTERS,
        description="How many clusters. Default: one for each of the `centres`, or else 2.",
        examples=[2],
    )
    iterations: int | str = Field(
        2, description="How often to assign and then move: a count, or `converge`."
    )

    @field_validator("iterations", mode="before")
    @classmethod
    def _count_or_word(cls, given: Any) -> int | str:
        if (word := as_word(given)) == "converge":
            return word
        if word not in map(str, range(1, MAX_ITERATIONS + 1)):
            remedy = f"give a count from 1 to {MAX_ITERATIONS}, or `converge`"
            said = text("Give a number from %(low)s to %(high)s.", low=1, high=MAX_ITERATIONS)
            raise Unusable(f"`iterations` is `{str(given)[:40]}`", remedy, said=said)
        return int(word)


class KmeansData(TableData):
    centres: method.Points | None = Field(
        None,
        max_length=MAX_CLUSTERS,
        description="Where the centres start. Default: the first rows.",
    )

    @model_validator(mode="after")
    def _centres_fit(self) -> Self:
        require_width(self.centres, len(self.rows[0]), "centres", "column of `rows`")
        return self


class KmeansShape(VectorShape):
    rows: int = Field(6, ge=3, le=MAX_DRAWN_ROWS, description="How many rows.")


def start_of(data: KmeansData, settings: KmeansSettings) -> Matrix:
    return data.centres or data.rows[: settings.k or 2]


def validate(data: KmeansData, settings: KmeansSettings) -> None:
    start = start_of(data, settings)
    k = settings.k or len(data.centres or (1, 2))
    if k >= len(data.rows):
        cause = f"{k} clusters of {len(data.rows)} rows leave nothing to find"
        said = text("Give more rows than clusters.")
        raise Unusable(cause, "ask for fewer clusters or add rows", ("data", "rows"), said=said)
    if len(set(start)) != max(k, 2) or len(start) != k:
        cause = f"k-means needs {max(k, 2)} different starting centres"
        remedy = "give one for each cluster in `centres`"
        said = text("Give a different starting centre for each cluster, and at least two.")
        raise Unusable(cause, remedy, ("data", "centres"), said=said)
    metrics.validate_metric(data, settings, *start)


def nearest(distances: Matrix) -> Assignments:
    return tuple([1 + own.index(min(own)) for own in distances])


def _to_centres(measure: Measure, rows: Matrix, centres: Matrix) -> Matrix:
    between = measure.between
    return tuple(tuple([between(row, centre) for centre in centres]) for row in rows)


def members(rows: Iterable[_T], assignments: Assignments, k: int) -> list[list[_T]]:
    groups: list[list[_T]] = [[] for _ in range(k)]
    for row, cluster in zip(rows, assignments, strict=False):
        groups[cluster - 1].append(row)
    return groups


def moved(rows: Matrix, assignments: Assignments, old: Matrix) -> Matrix:
    """A centre without rows stays where it is."""
    each = zip(members(rows, assignments, len(old)), old, strict=True)
    return tuple(tuple(map(mean, columns(own))) if own else centre for own, centre in each)


def _is_good_start(rows: Matrix, start: Matrix, settings: KmeansSettings) -> bool:
    """The first means are short decimals, each of several rows if there are enough, and they send
    some row to another cluster."""
    measure, k = metrics.measure_for(settings), len(start)
    first = nearest(_to_centres(measure, rows, start))
    if min(map(len, members(rows, first, k))) < 1 + (len(rows) >= 2 * k + 2):
        return False
    means = moved(rows, first, start)
    is_short = all(places_of(x) is not None for centre in means for x in centre)
    return is_short and (
        settings.iterations == 1 or first != nearest(_to_centres(measure, rows, means))
    )


def draw(stream: method.Draw, shape: KmeansShape, settings: KmeansSettings) -> KmeansData:
    features, k = shape.columns(settings), settings.k or 2
    groups = [(size, 0.3 / k) for size in shared.even_sizes(shape.rows, k)]
    rows = tuple(shared.draw_groups(stream, features, groups))
    for _ in range(_STARTS_TRIED if shape.rows <= _MOST_BY_HAND else 1):
        start = draw_points(stream, features, k)
        if settings.scaling != "none" or _is_good_start(rows, start, settings):
            break
    return KmeansData(features=shape.names, rows=rows, centres=start)


_BY_CENTRE = method.Axis(lambda data, settings: symbols("C", len(start_of(data, settings))))


@dataclass(frozen=True)
class ClusterNumber(method.Label):
    """One box alone could be a guess, but a box for every row can show a wrong rule."""

    is_diagnosed = True

    def read(self, typed: str, question: method.Posed) -> str | int | Special:
        """The sheet calls the centres C₁, C₂, ..., so a student may too."""
        named = re.fullmatch(r"(?i)c ?_?\{?(\d+)\}?", tidy(typed))
        return super().read(named[1] if named else typed, question)


_CLUSTER = ClusterNumber(lambda data, settings: range(1, len(start_of(data, settings)) + 1))


def question(data: KmeansData, settings: KmeansSettings) -> Iterator[Block]:
    start = start_of(data, settings)
    yield tables.data_table(data)
    alt = text("Large markers show the starting centres.")
    yield from scatter(data, *trails("C", [start], [1] * len(start)), alt=alt)
    yield from metrics.metric_conventions(data, settings)
    if scaling.is_scaled(data, settings):
        yield say("Scale the centres in the same way, and give every answer in scaled units.")
    places = series([Math(f"C_{{{n}}} = {point(centre)}") for n, centre in enumerate(start, 1)])
    task = (
        counted(
            "Do %(count)s iteration of $k$-means, starting from %(centres)s.",
            "Do %(count)s iterations of $k$-means, starting from %(centres)s.",
            settings.iterations,
            centres=places,
        )
        if isinstance(settings.iterations, int)
        else text("Run $k$-means until no centre moves, starting from %(centres)s.", centres=places)
    )
    rule = text(
        "An iteration gives each row to its nearest centre, then moves each centre to the mean of "
        "its rows. A tie goes to the lower number, and a centre without rows stays."
    )
    yield paragraph((task, rule, metrics.metric_rule(settings)))


@step(
    NON_NEGATIVE,
    BY_ROW,
    _BY_CENTRE,
    title="Iteration %(round)s: distances",
    prompt="Find the distance from each row to each centre.",
    formula=metrics.distance_formula,
)
def distances(measure: Measure, scaled_rows: Matrix, current: Matrix) -> Matrix:
    return _to_centres(measure, scaled_rows, current)


def _fits_the_start(data: KmeansData, settings: KmeansSettings, distances_1: Matrix) -> bool:
    pairs = product(enumerate(data.rows), enumerate(start_of(data, settings)))
    measured = [(row, centre, distances_1[i][j]) for (i, row), (j, centre) in pairs]
    return shared.could_be_distances(data, settings, measured)


@cache  # variants share a plan only if they get the very same steps
def _tied_to_the_data(own: Step) -> Step:
    """Only the first distances are between points that the question prints."""
    is_first = own.name == "distances_1"
    return replace(own, requirements=[Recipe.of(_fits_the_start)]) if is_first else own


@distances.explain
def _explain_distances(
    show: Show, space: Space, current: Matrix, distances: Matrix
) -> Iterator[Block]:
    working = space.measure.working(show, space.rows[0], current[0], distances[0][0])
    yield Equation(f"d(P_1, C_1) = {working}")
    yield say("The other pairs are worked in the same way.")
    if len(distances) <= _MOST_TABULATED:
        names = (Math(f"C_{{{n}}} = {show.vector(c)}") for n, c in enumerate(current, 1))
        rows = (map(Math, map(show.answer, own)) for own in distances)
        yield tables.named_rows((text("Row"), *names), symbols("P", len(distances)), rows)


@step(
    _CLUSTER,
    BY_ROW,
    title="Iteration %(round)s: clusters",
    prompt="Give the number of the cluster that each row joins.",
)
def assignments(distances: Matrix) -> Assignments:
    return nearest(distances)


assignments.mistake(
    "farthest_centre", "You gave each row to its farthest centre. It joins the nearest."
)(lambda distances: tuple(1 + own.index(max(own)) for own in distances))


@assignments.ill_posed("distance_tie", "a row is equally near two centres")
def _tied(distances: Matrix) -> bool:
    """A large table on a grid always has ties, and nobody works it by hand."""
    return len(distances) <= _MOST_TABULATED and any(own.count(min(own)) > 1 for own in distances)


assignments.ill_posed("empty_cluster", "a cluster is empty")(
    lambda assignments, current: len(set(assignments)) < len(current)
)


@assignments.explain
def _explain_assignments(current: Matrix, assignments: Assignments) -> Iterator[Block]:
    each = enumerate(members(count(1), assignments, len(current)), 1)
    clusters = series([Math(rf"C_{{{n}}}\text{{: }} " + shared.set_tex(own)) for n, own in each])
    yield say("Each row joins its nearest centre. %(clusters)s.", clusters=clusters)


@step(
    NUMBER,
    _BY_CENTRE,
    BY_FEATURE,
    title="Iteration %(round)s: centres",
    prompt="Find the new centres.",
    formula=r"C_j = \frac{1}{n_j} \sum_{i \in j} x_i",
)
def centres(scaled_rows: Matrix, assignments: Assignments, current: Matrix) -> Matrix:
    return moved(scaled_rows, assignments, current)


@centres.requires
def _among_the_rows(data: KmeansData, settings: KmeansSettings, centres: Matrix) -> bool:
    points = (*data.rows, *start_of(data, settings))
    return scaling.is_scaled(data, settings) or all(among_rows(c, points) for c in centres)


@centres.mistake("sum_for_mean", "You added the rows of each cluster but did not divide.")
def _summed(scaled_rows: Matrix, assignments: Assignments, current: Matrix) -> Matrix:
    each = zip(members(scaled_rows, assignments, len(current)), current, strict=True)
    return tuple(tuple(map(total, columns(own or [old]))) for own, old in each)


@centres.mistake(
    "old_centre_counted", _OLD_CENTRE, when=lambda data, settings: settings.iterations != "converge"
)
def _with_old(scaled_rows: Matrix, assignments: Assignments, current: Matrix) -> Matrix:
    each = zip(members(scaled_rows, assignments, len(current)), current, strict=True)
    return tuple(tuple(map(mean, columns([old, *own]))) for own, old in each)


@centres.explain
def _explain_centres(
    show: Show, data: KmeansData, scaled_rows: Matrix, assignments: Assignments, centres: Matrix
) -> Iterator[Block]:
    rows = (
        scaling.mean_workings(show, own, centre) if own[1:] else map(Math, map(show, centre))
        for own, centre in zip(
            members(scaled_rows, assignments, len(centres)), centres, strict=True
        )
    )
    names, align = symbols("C", len(centres)), "c" + "l" * len(centres[0])
    yield tables.named_rows((text("Centre"), *tables.feature_names(data)), names, rows, align)


@step(title="Iteration %(round)s: stop or go on")
def settled(centres: Matrix, current: Matrix) -> bool:
    return centres == current


@settled.mistake("old_centre_counted", _OLD_CENTRE)
def _no_row_would_move(
    measure: Measure, scaled_rows: Matrix, assignments: Assignments, centres: Matrix
) -> bool:
    """Such centres creep on for ever, so the student stops when the clusters do."""
    return nearest(_to_centres(measure, scaled_rows, centres)) == assignments


_no_row_would_move.also(centres)(_with_old.recipes["centres"].function)


@settled.explain
def _explain_settled(settled: bool) -> Iterator[Block]:
    yield say("No centre moved, so stop.") if settled else say("A centre moved, so go on.")


@step(
    _CLUSTER,
    BY_ROW,
    name="assignments",
    title="Final clusters",
    prompt="Give the number of the cluster that each row joins in the last iteration.",
)
def last_assignments(every_assignments: tuple[Assignments, ...]) -> Assignments:
    return every_assignments[-1]


last_assignments.explain(_explain_assignments)


@last_assignments.ill_posed("idle_iterations", "no row changes its cluster after iteration 1")
def _is_idle(settings: KmeansSettings, every_assignments: tuple[Assignments, ...]) -> bool:
    return settings.iterations != 1 and every_assignments[0] == every_assignments[-1]


@step(
    NUMBER,
    _BY_CENTRE,
    BY_FEATURE,
    name="centres",
    title="Final centres",
    prompt="Find the centres at the end of the last iteration.",
)
def last_centres(current: Matrix) -> Matrix:
    return current


last_centres.requires(_among_the_rows)
last_centres.route(centres.recipe.function)


@last_centres.explain
def _explain_last(
    show: Show,
    space: Space,
    start: Matrix,
    every_centres: Sequence[Matrix],
    assignments: Assignments,
) -> Iterator[Block]:
    each = enumerate(every_centres[-1], 1)
    places = [Math(f"C_{{{n}}} = ({', '.join(map(show.answer, c))})") for n, c in each]
    yield say("The centres end at %(places)s.", places=series(places))
    yield from space.plot(
        *trails("C", (start, *every_centres), range(len(start))),
        alt=text("Large markers show the final centres, and arrows their moves."),
        groups=shared.legend(members(count(1), assignments, len(start))),
    )


@step()
def squares(scaled_rows: Matrix, assignments: Assignments, centres: Matrix) -> list[Number]:
    each = zip(scaled_rows, assignments, strict=True)
    return [metrics.squared(row, centres[own - 1]) for row, own in each]


@step(
    NON_NEGATIVE,
    title="Sum of squared errors",
    prompt="Find the SSE at the end: the sum of the squared Euclidean distances from each row to "
    "the centre of its cluster.",
    formula=r"\mathrm{SSE} = \sum_j \sum_{i \in j} \lVert x_i - C_j \rVert^2",
)
def sse(squares: list[Number]) -> Number:
    return total(squares)


sse.mistake("rooted_sse", "You added the distances. Add their squares.")(
    lambda squares: total(map(sqrt, squares))
)
sse.mistake("rooted_sse", "You took the root of the sum. The SSE is the sum itself.")(
    lambda sse: sqrt(sse)
)
sse.mistake("mean_for_sum", "You divided by the number of rows. The SSE is the sum itself.")(
    lambda squares: mean(squares)
)


@sse.explain
def _explain_sse(
    show: Show,
    scaled_rows: Matrix,
    assignments: Assignments,
    centres: Matrix,
    squares: list[Number],
) -> Iterator[Block]:
    if len(squares) <= _MOST_TABULATED:
        forms = map(show.squares, scaled_rows, (centres[own - 1] for own in assignments))
        yield by_columns(
            (text("Row"), text("Centre"), text("Squared distance")),
            symbols("P", len(squares)),
            (Math(f"C_{{{own}}}") for own in assignments),
            map(Math, map(show.equation, forms, squares)),
            align="ccl",
        )
    working = show.chain(show.sum(map(show, squares)), value=total(squares))
    yield Equation(r"\mathrm{SSE} = " + working)


_start = scaling.scaling_step(
    "start",
    start_of,
    _BY_CENTRE,
    text("Centre"),
    title=text("Scaled centres"),
    prompt=text("Scale the starting centres."),
)
_COUNTED = method.Repetition(
    before=(*scaling.scaling_steps(_start, start_of), *metrics.MEASURE_STEPS, space_without_query),
    each=(distances, assignments, centres),
    after=(last_assignments, last_centres, squares, sse),
    state="current",
    start="start",
    then="centres",
    count=lambda data, settings: settings.iterations,
    gather=("assignments", "centres"),
    heading=lambda number, data: text("Iteration %(round)s", round=number),
)
_TO_THE_END = replace(_COUNTED, each=(*_COUNTED.each, settled), count=None, until="settled")


def steps(data: KmeansData, settings: KmeansSettings) -> tuple[Step, ...]:
    repetition = _TO_THE_END if settings.iterations == "converge" else _COUNTED
    return tuple(map(_tied_to_the_data, repetition(data, settings)))


def ask(data: KmeansData, settings: KmeansSettings) -> tuple[str, ...]:
    """The first iteration and the last, so that the parts do not tell how many there are."""
    first = () if settings.iterations == 1 else ("assignments_1", "centres_1")
    return "distances_1", *first, "assignments", "centres", "sse"


KIND = method.Kind(
    title="k-means",
    steps=steps,
    ask=ask,
    draw=draw,
    question=question,
    validate=validate,
)
