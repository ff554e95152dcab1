"""Validating k-NN: folds, and each row's neighbours and predicted class from outside its own."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from heapq import nsmallest
from itertools import pairwise
from math import inf
from operator import itemgetter
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, field_validator

from exgen.exact import TIE, Fraction, Number, Special, power, within
from exgen.messages import text
from exgen.method import OnlyWith, Plan, Unusable, Vector, Work
from exgen.method.repetition import TOO_MANY_STEPS
from exgen.toolkit.checks import require_different
from exgen.toolkit.metrics import METRIC_STEPS, validate_metric
from exgen.toolkit.neighbours import WeightSettings, inverse_weights
from exgen.toolkit.scaling import scale
from exgen.toolkit.tables import LabelledData, TableData
from exgen.toolkit.voting import leaders, votes

# Every pair of rows is measured, and a fitted metric is fitted again for each fold.
MAX_ROWS = 1000
MAX_REFITTED_ROWS = 200
_SPARE = 4
_NORMS = {"euclidean": 2, "squared_euclidean": 2, "manhattan": 1, "chebyshev": inf}
_MOST_UNSIFTED = 30
_FLOAT_SLACK = 1e-9
_MOST_UNTIED_ROWS = 15
# Distances closer than this, or votes closer than this share, could swap places once rounded.
_CLOSE_DISTANCES = Fraction(3, 1000)
_CLOSE_VOTES = 0.03
Round = tuple[Sequence[int], Sequence[int]]
"""The rows that are tested, and the training rows."""


class ValidationSettings(WeightSettings):
    ks: tuple[Annotated[int, Field(ge=1)], ...] = Field(
        (1, 3, 5), min_length=1, max_length=50, description="The values of k to compare."
    )
    validation: Literal["leave_one_out", "k_fold", "hold_out"] = Field(
        "leave_one_out", description="Folds and the held-out rows are consecutive blocks."
    )
    folds: Annotated[int, OnlyWith(validation="k_fold")] = Field(
        3, ge=2, description="For `k_fold`. Earlier folds take any spare rows."
    )
    held_out: Annotated[int | None, OnlyWith(validation="hold_out")] = Field(
        None, ge=1, description="For `hold_out`: how many of the last rows. Default: a third."
    )

    @field_validator("ks")
    @classmethod
    def _all_differ(cls, ks: tuple[int, ...]) -> tuple[int, ...]:
        require_different(ks, "a value of k")
        return ks

    @property
    def is_fitted(self) -> bool:
        """Whether distances depend on which rows are the training rows."""
        return self.scaling != "none" or self.metric in ("mahalanobis", "mixed")

    def blocks(self, count: int) -> list[range]:
        """The rows, counted from 0, that each round validates."""
        if self.validation == "hold_out":
            return [range(count - (self.held_out or -(-count // 3)), count)]
        folds = self.folds if self.validation == "k_fold" else count
        size, spare = divmod(count, folds)
        edges = (fold * size + min(fold, spare) for fold in range(folds + 1))
        return [range(start, stop) for start, stop in pairwise(edges)]

    def rounds(self, count: int) -> Iterator[Round]:
        return (leaving_out(block, count) for block in self.blocks(count))


class Neighbour(NamedTuple):
    distance: Number
    row: int
    """Counted from 0."""


Ranking = Sequence[Neighbour]
Rankings = Mapping[int, Ranking]
Predictions = Sequence[Sequence[str | Special]]


def leaving_out(block: range, count: int) -> Round:
    return block, [*range(block.start), *range(block.stop, count)]


def _subset(data: LabelledData, rows: Sequence[int]) -> TableData:
    return data.model_copy(update={"rows": [data.rows[i] for i in rows]})


def validate_rounds(data: LabelledData, settings: ValidationSettings) -> None:
    count = len(data.rows)
    if count > (most := MAX_REFITTED_ROWS if settings.is_fitted else MAX_ROWS):
        reason = " with scaling or a covariance" * settings.is_fitted
        cause = f"validation measures every pair of rows, so{reason} it takes at most {most}"
        remedy = "use fewer rows, or `generate: {sample: FILE}`"
        raise Unusable(cause, remedy, ("data", "rows"), said=TOO_MANY_STEPS)
    if settings.validation == "k_fold" and settings.folds > count:
        cause = f"there are {settings.folds} folds but only {count} rows"
        said = text("There are more folds than rows.")
        raise Unusable(cause, "lower `folds` or add rows", ("settings", "folds"), said=said)
    if (k := max(settings.ks)) > (left := max(0, count - len(settings.blocks(count)[0]))):
        cause = f"k is {k} but validation leaves only {left} training rows"
        remedy = "lower `ks`, hold out fewer rows or add rows"
        said = text("k is %(k)s, but there are only %(rows)s training rows.", k=k, rows=left)
        raise Unusable(cause, remedy, ("settings", "ks"), said=said)
    validate_metric(data, settings, *data.rows)  # in training, a row is measured against itself
    for tested, training in settings.rounds(count) if settings.is_fitted else ():
        try:
            validate_metric(_subset(data, training), settings, *data.rows)
        except Unusable as unusable:
            lead = f"while row {tested[0] + 1} is held out, "
            raise unusable.moved(*unusable.at, lead=lead) from None


def rankings(
    data: LabelledData, settings: ValidationSettings, rounds: Iterable[Round], leak: bool = False
) -> Rankings:
    """For each round's tested rows, its training rows nearest first. The lower row wins a tie.
    With a `leak`, the metric is fitted on all the rows."""
    most = max(settings.ks) + _SPARE  # a few past the largest k, to show any tie at the edge
    is_refitted = settings.is_fitted and not leak
    space, found = None, {}
    for tested, training in rounds:
        if is_refitted or not space:
            space = _Space(data, settings, _subset(data, training) if is_refitted else data)
        for row in tested:
            found[row] = space.nearest(row, training, most)
    return found


class _Space:
    """The rows as they are measured, once the metric is fitted to some of them."""

    def __init__(self, data: LabelledData, settings: ValidationSettings, fitted: TableData) -> None:
        work = Work(_metric_plan(settings), fitted)
        self._points: Sequence[Vector] = data.rows
        if settings.scaling != "none":
            self._points = [scale(point, work["offsets"], work["spreads"]) for point in data.rows]
        self._between = work["measure"].between
        self._order = {**_NORMS, "minkowski": float(settings.p)}.get(settings.metric)

    def nearest(self, row: int, among: Sequence[int], most: int) -> Ranking:
        if self._order and len(among) > max(most, _MOST_UNSIFTED):
            among = self._sifted(row, among, most)
        between, points = self._between, self._points
        pairs = [(between(points[row], points[other]), other) for other in among]
        return [Neighbour(*pair) for pair in nsmallest(most, pairs, key=itemgetter(0))]

    def _sifted(self, row: int, among: Sequence[int], most: int) -> list[int]:
        """Without the rows that floats show to be too far off. Exact distances order the rest."""
        import numpy as np  # late: it is slow to import, and small tables need none

        others = np.array(among)
        rough = np.linalg.norm(self._rough[others] - self._rough[row], self._order, axis=1)
        return list(map(int, others[rough <= np.partition(rough, most)[most] + _FLOAT_SLACK]))

    @cached_property
    def _rough(self) -> Any:
        """Within the unit cube, so that one slack suits any table."""
        import numpy as np

        points = np.array(self._points, dtype=float)
        return points / (np.abs(points).max() or 1)


@lru_cache(maxsize=64)  # every fold of every draw needs it
def _metric_plan(settings: ValidationSettings) -> Plan:
    return Plan(METRIC_STEPS, TableData.model_construct(rows=((),)), settings)


def _tally(data: LabelledData, settings: ValidationSettings, near: Ranking) -> Mapping[str, Number]:
    if settings.weights == "uniform":
        return Counter([data.labels[row] for _, row in near])
    distances, places = tuple([n.distance for n in near]), tuple(range(1, len(near) + 1))
    weights = inverse_weights(distances, places, settings.exponent)
    tally: Mapping[str, Number] = votes.recipe.function(data, [n.row + 1 for n in near], weights)
    return tally


def _predict(data: LabelledData, settings: ValidationSettings, near: Ranking) -> str | Special:
    own = data.labels[near[0].row]
    if not (rivals := [distance for distance, row in near if data.labels[row] != own]):
        return own
    # Summing exact weights is slow, and needless if a few near rows outweigh all their rivals.
    if exponent := settings.exponent:
        allies = [distance for distance, row in near if data.labels[row] == own]
        for count, distance in enumerate(allies, 1):
            if count * power(rivals[0], exponent) > len(rivals) * power(distance, exponent):
                return own
    first, *others = leaders(_tally(data, settings, near))
    return TIE if others else first


def predict_all(data: LabelledData, settings: ValidationSettings, ranked: Rankings) -> Predictions:
    """For each ranked row, its predicted class at each k."""
    return tuple(
        tuple([_predict(data, settings, ranking[:k]) for k in settings.ks])
        for ranking in ranked.values()
    )


def count_errors(data: LabelledData, rows: Sequence[int], guesses: Predictions) -> tuple[int, ...]:
    return tuple(
        sum([guess != data.labels[row] for row, guess in zip(rows, column, strict=True)])
        for column in zip(*guesses, strict=True)
    )


def _is_close(data: LabelledData, settings: ValidationSettings, ranking: Ranking, k: int) -> bool:
    if settings.weights != "uniform":
        *_, second, first = sorted([0, *map(float, _tally(data, settings, ranking[:k]).values())])
        if first - second < _CLOSE_VOTES * first:
            return True
    edge = ranking[k - 1].distance
    if k == len(ranking) or not within(ranking[k].distance, edge, _CLOSE_DISTANCES):
        return False
    level = [n for n in ranking if within(n.distance, edge, _CLOSE_DISTANCES)]
    inside = ranking[: ranking.index(level[0])]
    outcomes = set()
    for favoured in {data.labels[n.row] for n in level}:
        first_choice = [n for n in level if data.labels[n.row] == favoured]
        rest = [n for n in level if data.labels[n.row] != favoured]
        outcomes.add(_predict(data, settings, [*inside, *first_choice, *rest][:k]))
    return len(outcomes) > 1


def has_close_call(data: LabelledData, settings: ValidationSettings, ranked: Rankings) -> bool:
    """Whether a prediction rests on a tie, or on a difference that rounding could hide."""
    if settings.wants_bits or settings.takes_words or len(ranked) > _MOST_UNTIED_ROWS:
        return False  # ties are unavoidable here, so the stated rule decides them
    return any(
        _is_close(data, settings, ranking, k) for ranking in ranked.values() for k in settings.ks
    )
