"""Find core, border and noise rows, and the clusters that they form, with DBSCAN."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Self

from pydantic import Field, model_validator

from exgen import method
from exgen.document import Block, Math, Table, say, series, text
from exgen.document.blocks import paragraph
from exgen.exact import Fraction, Number
from exgen.kinds.clustering import _shared as shared
from exgen.kinds.clustering._shared import gap, set_tex
from exgen.method import Case, Draw, Matrix, Partition, Positive, Rows, given, step, to_rational
from exgen.method.partitions import Groups, in_order
from exgen.method.step import incidental
from exgen.toolkit.metrics import METRIC_STEPS, metric_rule, validate_metric
from exgen.toolkit.neighbours import Space, space_without_query, training_set
from exgen.toolkit.pairwise import limit_rows
from exgen.toolkit.plots import ball
from exgen.toolkit.sampling import MAX_DRAWN_ROWS, VectorShape
from exgen.toolkit.tables import BY_ROW, TableData, by_row, row_count, row_list, row_name

Picked = tuple[int, ...]
_SOME_ROWS = Rows(row_count, fixed_size=False)
_SCALED_RADIUS = {"min_max": Fraction(3, 10), "z_score": Fraction(3, 5)}
_MOST_CIRCLED = 15


class DbscanSettings(shared.SpatialSettings):
    radius: Positive = Field(
        2, description="How far a neighbour may be, inclusive. The default follows the scaling."
    )
    min_points: int = Field(
        3, ge=1, description="How many rows a core row has within the radius, counting itself."
    )

    @model_validator(mode="after")
    def _radius_suits_the_scaling(self) -> Self:
        if "radius" not in self.model_fields_set and self.scaling in _SCALED_RADIUS:
            self._settle("radius", to_rational(_SCALED_RADIUS[self.scaling]))
        return self


class DbscanShape(VectorShape):
    rows: int = Field(9, ge=4, le=MAX_DRAWN_ROWS, description="How many rows.")


def draw(stream: Draw, shape: DbscanShape, settings: DbscanSettings) -> TableData:
    """Two groups about as wide as the radius, if there are rows enough, and some strays."""
    features, strays = shape.columns(settings), 1 + shape.rows // 12
    spans = {"none": max(f.max - f.min for f in features), "min_max": 1.25, "z_score": 3.5}
    spread = float(settings.radius / spans[settings.scaling]) / (1 + len(features) / 2)
    grouped = shape.rows - strays
    sizes = shared.even_sizes(grouped, 1 + (grouped >= 2 * settings.min_points))
    rows = shared.draw_groups(stream, features, [(n, spread) for n in (*sizes, *[1] * strays)])
    return TableData(features=shape.names, rows=tuple(rows))


def validate(data: TableData, settings: DbscanSettings) -> None:
    limit_rows(data.rows, "data")
    validate_metric(data, settings)


def question(data: TableData, settings: DbscanSettings) -> Iterator[Block]:
    yield from training_set(data, settings)
    task = text(
        r"Run DBSCAN with the radius $\varepsilon = %(radius)s$. A core row has at least "
        r"%(count)s rows within $\varepsilon$, counting itself and any at exactly that distance.",
        radius=given(settings.radius),
        count=settings.min_points,
    )
    tie = text(
        "A border row within reach of several clusters joins the one whose first core row has the "
        "lowest number."
    )
    yield paragraph((task, metric_rule(settings), tie))


def _all(table: Sequence[object]) -> range:
    return range(1, len(table) + 1)


def _within(matrix: Matrix, is_near: Callable[[Number], bool]) -> Groups:
    rows = _all(matrix)
    return tuple(tuple([b for b in rows if is_near(gap(matrix, a, b))]) for a in rows)


@step()
def neighbourhoods(settings: DbscanSettings, matrix: Matrix) -> Groups:
    return _within(matrix, lambda distance: distance <= settings.radius)


neighbourhoods.mistake(
    "edge_left_out",
    "You left out the rows at exactly the radius. They count as neighbours here.",
    situational=True,
)(lambda settings, matrix: _within(matrix, lambda distance: distance < settings.radius))


@step(
    method.COUNT,
    BY_ROW,
    title="Neighbourhoods",
    prompt=r"Count the rows within $\varepsilon$ of each row, itself included.",
    formula=r"N(p) = \{q : d(p, q) \leq \varepsilon\}",
)
def counts(neighbourhoods: Groups) -> tuple[int, ...]:
    return tuple(map(len, neighbourhoods))


counts.mistake("own_row_not_counted", "You left out the row itself. It counts as one of the rows.")(
    lambda counts: tuple(count - 1 for count in counts)
)


@counts.explain
def _explain_counts(settings: DbscanSettings, neighbourhoods: Groups) -> Iterator[Block]:
    yield Table(
        (text("Row"), text(r"Rows within $\varepsilon$"), text("Count")),
        tuple(
            (row_name(row), Math(set_tex(own)), Math(str(len(own))))
            for row, own in enumerate(neighbourhoods, 1)
        ),
        "clc",
        frozenset(n for n, own in enumerate(neighbourhoods) if len(own) >= settings.min_points),
    )


@step(_SOME_ROWS, title="Core rows", prompt="List the core rows.")
def core(settings: DbscanSettings, counts: tuple[int, ...]) -> Picked:
    return tuple(row for row, count in enumerate(counts, 1) if count >= settings.min_points)


@core.mistake(
    "border_taken_for_core",
    "You took the border rows for core rows. A core row needs enough neighbours of its own.",
)
def _reached(neighbourhoods: Groups, core: Picked) -> Picked:
    return tuple(sorted({*chain(*(neighbourhoods[row - 1] for row in core))}))


@core.explain
def _explain_core(settings: DbscanSettings, core: Picked) -> Iterator[Block]:
    yield say(
        "A core row has a count of at least %(count)s: %(rows)s.",
        count=settings.min_points,
        rows=row_list(core) or text("none"),
    )


@step(_SOME_ROWS, title="Border rows", prompt="List the border rows.")
def border(neighbourhoods: Groups, core: Picked) -> Picked:
    return tuple(sorted({*chain(*(neighbourhoods[row - 1] for row in core))} - set(core)))


@border.explain
def _explain_border(neighbourhoods: Groups, core: Picked, border: Picked) -> Iterator[Block]:
    yield say(
        r"A border row is not a core row, but lies within $\varepsilon$ of one: %(rows)s.",
        rows=row_list(border) or text("none"),
    )
    near = (Math(set_tex(set(core).intersection(neighbourhoods[row - 1]))) for row in border)
    if border:
        yield by_row([text(r"Core rows within $\varepsilon$")], near, rows=border)


@step(_SOME_ROWS, prompt="List the noise rows.")
def noise(data: TableData, core: Picked, border: Picked) -> Picked:
    return tuple(sorted(set(_all(data.rows)).difference(core, border)))


@noise.explain
def _explain_noise(noise: Picked) -> Iterator[Block]:
    yield say("Every other row is noise: %(rows)s.", rows=row_list(noise) or text("none"))


def _connected(neighbourhoods: Groups, core: Picked) -> list[list[int]]:
    """The core rows that reach one another, in the order of their lowest rows."""
    unseen, groups = set(core), []
    while unseen:
        unseen.remove(first := min(unseen))
        group = [first]
        for row in group:
            group += (found := unseen.intersection(neighbourhoods[row - 1]))
            unseen -= found
        groups.append(group)
    return groups


def _reaching(neighbourhoods: Groups, groups: list[list[int]], row: int) -> list[list[int]]:
    near = set(neighbourhoods[row - 1])
    return [group for group in groups if not near.isdisjoint(group)]


@step(
    Partition(row_count),
    prompt="List the rows of each cluster, with a slash between clusters. Leave out the noise.",
)
def clusters(matrix: Matrix, neighbourhoods: Groups, core: Picked, border: Picked) -> Groups:
    groups = _connected(neighbourhoods, core)

    def home(row: int) -> list[int]:
        """A student's own border row may be out of reach. They would give it to the nearest."""
        reaching = _reaching(neighbourhoods, groups, row)
        nearest = (min(gap(matrix, row, other) for other in group) for group in groups)
        return reaching[0] if reaching else min(zip(nearest, groups, strict=True))[1]

    homes = {row: home(row) for row in set(border) - set(core) if groups}
    return in_order([*group, *(row for row in homes if homes[row] is group)] for group in groups)


@clusters.explain
def _explain_clusters(
    settings: DbscanSettings, space: Space, core: Picked, clusters: Groups
) -> Iterator[Block]:
    yield say(
        r"Core rows within $\varepsilon$ of each other share a cluster, and each border row joins "
        "the cluster of a core row that reaches it. The clusters are: %(clusters)s.",
        clusters=series([Math(set_tex(own)) for own in clusters]) or text("none"),
    )
    groups = shared.legend(clusters)
    if left := set(_all(space.rows)).difference(*clusters):
        groups[text("Noise")] = left
    circled = core if len(core) <= _MOST_CIRCLED else ()
    circles = (ball(settings, space.rows[row - 1], settings.radius) for row in circled)
    alt = text("Each cluster has its own marker, and the core rows are ringed.")
    yield from space.plot(*chain(*circles), alt=alt, ringed=core, groups=groups)


core.ill_posed("no_core", "there is no core row")(lambda core: not core)
border.ill_posed("no_border", "there is no border row")(lambda border: not border)
noise.ill_posed("no_noise", "there is no noise")(lambda noise: not noise)


@clusters.ill_posed("shared_border", "a border row is within reach of two clusters")
def _is_shared(neighbourhoods: Groups, core: Picked, border: Picked) -> bool:
    groups = _connected(neighbourhoods, core)
    return any(_reaching(neighbourhoods, groups, row)[1:] for row in border)


# The distances are not written down, so their mistakes show only by chance, and one box is too
# little to name one by.
_DISTANCE_STEPS = (*incidental(METRIC_STEPS, isolated=False), space_without_query, shared.matrix)
KIND = method.Kind(
    title="DBSCAN",
    steps=(*_DISTANCE_STEPS, neighbourhoods, counts, core, border, noise, clusters),
    ask=("counts", "core", "border", "noise", "clusters"),
    draw=draw,
    question=question,
    validate=validate,
    cases={"two_clusters": Case("There are two clusters.", lambda w: len(w["clusters"]) == 2)},
)
