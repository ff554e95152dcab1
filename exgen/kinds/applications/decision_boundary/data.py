"""Labelled points in the plane, two of them to bisect, and probes to classify."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import Annotated, Self

from pydantic import Field, model_validator

from exgen.document import text
from exgen.exact import divide, places_of
from exgen.method import Draw, Matrix, Points, Settings, Unusable, Vector
from exgen.toolkit.checks import require_length
from exgen.toolkit.linear import difference, dot
from exgen.toolkit.metrics import squared
from exgen.toolkit.neighbours import ranking
from exgen.toolkit.sampling import MAX_DRAWN_ROWS, ClassShape, Drawn, draw_classes, draw_point
from exgen.toolkit.tables import LabelledData

MOST_PROBES = 26
_MOST_SEARCHED = 200
_TRIES = 30


class BoundarySettings(Settings):
    k: int = Field(1, ge=1, description="How many neighbours.")


def _rivals(rows: Matrix, labels: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The pairs of rows that differ in class and in place."""
    for (i, a), (j, b) in combinations(enumerate(rows), 2):
        if labels[i] != labels[j] and a != b:
            yield i + 1, j + 1


class BoundaryData(LabelledData):
    probes: Annotated[Points, Field(max_length=MOST_PROBES)] | None = Field(
        None, description="The points to classify."
    )
    pair: Annotated[tuple[int, ...], Field(min_length=2, max_length=2)] | None = Field(
        None, description="The two rows to bisect. Default: the closest of different classes."
    )

    @model_validator(mode="after")
    def _is_in_the_plane(self) -> Self:
        require_length(self.rows[0], 2, "rows", "axis of the plane in every row")
        require_length(self.probes and self.probes[0], 2, "probes", "axis of the plane in each")
        if self.pair and not all(1 <= row <= len(self.rows) for row in self.pair):
            remedy = f"give two numbers from 1 to {len(self.rows)}"
            said = text("Give a number from %(low)s to %(high)s.", low=1, high=len(self.rows))
            raise Unusable("`pair` names a row that there is not", remedy, ("pair",), said=said)
        if not self.pair and len(self.rows) > _MOST_SEARCHED:
            raise Unusable(f"there are over {_MOST_SEARCHED} rows and no `pair`", "name two rows")
        if not (self.bisected and any(difference(*self.ends))):
            remedy = "give rows of different classes in different places, or check `pair`"
            said = text("Give two rows of different classes in different places.")
            raise Unusable("there are no two rows to bisect", remedy, said=said)
        return self

    @cached_property
    def bisected(self) -> tuple[int, ...]:
        return self.pair or min(
            _rivals(self.rows, self.labels),
            key=lambda pair: squared(*(self.rows[n - 1] for n in pair)),
            default=(),
        )

    @property
    def ends(self) -> tuple[Vector, Vector]:
        return self.rows[self.bisected[0] - 1], self.rows[self.bisected[1] - 1]


class BoundaryShape(ClassShape):
    rows: int = Field(6, ge=3, le=MAX_DRAWN_ROWS // 5, description="How many training rows.")
    probes: int = Field(3, ge=0, le=MOST_PROBES, description="How many points to classify.")

    @model_validator(mode="after")
    def _is_a_plane(self) -> Self:
        if len(self.columns()) != 2:
            raise Unusable("a boundary is drawn in the plane", "give two features", ("features",))
        return self


def _is_pleasant_border(rows: Matrix, pair: tuple[int, int]) -> bool:
    """Their bisector has a short slope, and at their midpoint no other row is nearer."""
    a, b = (rows[row - 1] for row in pair)
    across, up = difference(b, a)
    slope = divide(across, up) if up else 0
    if slope in (0, 1, -1) or places_of(slope) not in (0, 1):
        return False
    return all(dot(difference(r, a), difference(r, b)) > 0 for r in rows if r not in (a, b))


def draw(stream: Draw, shape: BoundaryShape, settings: BoundarySettings) -> BoundaryData:
    fields = draw_classes(stream, shape, settings, query=False)
    rows, labels, k = fields["rows"], fields["labels"], settings.k
    pairs = [pair for pair in _rivals(rows, labels) if _is_pleasant_border(rows, pair)]
    if not pairs:
        raise Unusable("no two rows have a pleasant bisector", "give the features the same step")
    probes: list[Drawn] = []
    taken: set[frozenset[int]] = set()
    for _ in range(_TRIES * shape.probes):
        probe = draw_point(stream, shape.columns())
        squares = [squared(probe, row) for row in rows]
        near = ranking(squares)[: k + 1]
        is_clear = len(near) <= k or squares[near[-2] - 1] < squares[near[-1] - 1]
        # Deep inside a region, a probe would ask nothing.
        is_open = len({labels[row - 1] for row in near}) > 1
        is_new = frozenset(near[:k]) not in taken or len(taken) >= len(rows) // 2
        if is_clear and is_open and is_new and probe not in (*rows, *probes):
            probes.append(probe)
            taken.add(frozenset(near[:k]))
        if len(probes) == shape.probes:
            break
    if len(probes) < shape.probes:
        raise Unusable("too few points lie near the boundary", "lower `probes`")
    return BoundaryData(**fields, probes=tuple(probes) or None, pair=stream.choice(pairs))
