"""What the clustering kinds share: drawn groups, the table of distances, and clusters in words."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from math import dist
from typing import Literal

from pydantic import Field

from exgen.document import Block, Words, say, text
from exgen.exact import Number, Special, total
from exgen.method import Draw, Matrix, Show, Unusable, Vector
from exgen.toolkit import pairwise
from exgen.toolkit.bounds import between
from exgen.toolkit.metrics import MINKOWSKI_FAMILY, Measure, MetricSettings
from exgen.toolkit.metrics.definitions import gaps
from exgen.toolkit.sampling import Drawn, Feature
from exgen.toolkit.scaling import is_scaled
from exgen.toolkit.tables import HasRows

_PLACES_TRIED = 4
_TRIES = 200
_PAIRS_SHOWN = 3
_MOST_LISTED = 12


class SpatialSettings(MetricSettings):
    metric: Literal["euclidean", "manhattan", "chebyshev", "minkowski"] = Field(
        "euclidean", description="How the distance between two rows is measured."
    )


def draw_groups(
    stream: Draw, features: Sequence[Feature], groups: Iterable[tuple[int, float]]
) -> list[Drawn]:
    """Different rows in random order, from groups that lie apart. Each group is a size, and a
    spread as a share of the features' ranges."""
    centres: list[list[float]] = []
    rows: dict[Drawn, None] = {}
    for size, spread in groups:
        places = ([0.1 + 0.8 * stream.uniform() for _ in features] for _ in range(_PLACES_TRIED))
        centre = max(places, key=lambda at: min((dist(at, c) for c in centres), default=0))
        centres.append(centre)
        wanted = len(rows) + size
        for tried in range(_TRIES * size):
            wider = spread * (1 + tried / 20)  # a large group needs more room
            near = zip(features, centre, strict=True)
            rows[tuple([f.at(stream.normal(at, wider)) for f, at in near])] = None
            if len(rows) == wanted:
                break
        else:
            raise Unusable(
                "the features allow too few different rows", "widen them or lower `rows`"
            )
    return stream.shuffled(list(rows))


def even_sizes(rows: int, groups: int) -> list[int]:
    return [(rows + index) // groups for index in range(groups)]


def could_be_distances(
    data: HasRows,
    settings: MetricSettings,
    measured: Sequence[tuple[Vector, Vector, Number | Special]],
) -> bool:
    """Whether at least half of the numbers lie from their pair's largest difference to the sum
    of its differences, or half are squares of such. Numbers for other points do not."""
    if settings.metric not in MINKOWSKI_FAMILY or is_scaled(data, settings):
        return True
    ranges = [(value, max(own), total(own)) for a, b, value in measured for own in [gaps(a, b)]]
    return any(
        2 * sum(between(value, low**n, high**n) for value, low, high in ranges) >= len(ranges)
        for n in (1, 2)
    )


matrix = replace(
    pairwise.matrix, prompt="Fill in the distance between each pair of rows.", requirements=[]
)


@matrix.requires
def _fits_the_rows(data: HasRows, settings: MetricSettings, matrix: Matrix) -> bool:
    pairs = pairwise.lower_pairs(len(matrix))
    measured = [(data.rows[i], data.rows[j], matrix[i][j]) for i, j in pairs]
    return could_be_distances(data, settings, measured)


@matrix.explain
def _explain(show: Show, measure: Measure, scaled_rows: Matrix, matrix: Matrix) -> Iterator[Block]:
    pairs = islice(pairwise.lower_pairs(len(matrix)), _PAIRS_SHOWN)
    yield from pairwise.distance_working(show, measure, (scaled_rows, scaled_rows), pairs, matrix)
    if len(matrix) > _PAIRS_SHOWN:
        yield say("The other pairs are worked in the same way.")
    yield from pairwise.matrix_table(show, matrix)


def gap(matrix: Matrix, a: int, b: int) -> Number:
    """Between two rows, counted from 1. It reads below the diagonal, where students write."""
    return matrix[a - 1][b - 1] if a > b else matrix[b - 1][a - 1]


def set_tex(rows: Iterable[int]) -> str:
    names = [f"P_{{{row}}}" for row in sorted(rows)]
    listed = names if len(names) <= _MOST_LISTED else [*names[:3], r"\dots", names[-1]]
    return r"\{" + ", ".join(listed) + r"\}"


def legend(clusters: Iterable[Collection[int]]) -> dict[Words, Collection[int]]:
    return {text("Cluster %(number)s", number=n): own for n, own in enumerate(clusters, 1)}
