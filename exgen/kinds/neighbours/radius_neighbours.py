"""Classify a query, or predict its value, from every row within a radius of it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Literal, Self

from pydantic import Field, model_validator

from exgen import method
from exgen.document import Block, Strong, say, text
from exgen.document.blocks import paragraph
from exgen.exact import NONE, Fraction
from exgen.method import Show, Vector, given, setting, step
from exgen.toolkit import tables
from exgen.toolkit.attributes import MixedQuery, MixedTable
from exgen.toolkit.averaging import averaging_rule, prediction
from exgen.toolkit.checks import require_either
from exgen.toolkit.metrics import MINKOWSKI_FAMILY, metric_rule, validate_metric
from exgen.toolkit.mixed_sampling import MixedClassShape, draw_mixed
from exgen.toolkit.neighbours import (
    DISTANCE_STEPS,
    LOWER_ROW_IS_NEARER,
    QUERY_CASES,
    Neighbours,
    Space,
    equal_weights,
    explain_weights,
    is_weighted,
    ranking,
    ranking_table,
    training_set,
    weights,
)
from exgen.toolkit.sampling import Feature
from exgen.toolkit.tables import Classes, Labels, Outcome, Targets
from exgen.toolkit.voting import VOTING_STEPS, VoteSettings, voting_rule

# Each takes in about two fifths of a default table.
_USUAL_RADIUS = {
    "euclidean": 3, "manhattan": 4, "chebyshev": 3, "minkowski": 3, "hamming": 3,
    "mahalanobis": 1.5, "cosine": 0.05, "tanimoto": 0.2, "jaccard": 0.5, "smc": 0.4,
    "russell_rao": 0.7, "dice": 0.4, "squared_euclidean": 10, "mixed": 0.4,
}  # fmt: skip
_SCALED_UNIT = {"none": Fraction(1), "min_max": Fraction(3, 20), "z_score": Fraction(2, 5)}


class RadiusSettings(VoteSettings):
    radius: method.Positive = Field(
        3, description="How far a neighbour may be. The default follows the metric and scaling."
    )
    boundary: Literal["inclusive", "exclusive"] = Field(
        "inclusive", description="Whether a row at exactly the radius is a neighbour."
    )

    @model_validator(mode="after")
    def _radius_suits_the_metric(self) -> Self:
        if "radius" not in self.model_fields_set:
            radius = method.to_rational(_USUAL_RADIUS[self.metric])
            if self.metric == "hamming" and not self.counts:
                radius = Fraction(2, 5)
            elif self.metric in ("cosine", "tanimoto") and self.scaling == "z_score":
                radius = Fraction(4, 5)
            elif self.metric in MINKOWSKI_FAMILY:
                radius *= _SCALED_UNIT[self.scaling]
            elif self.metric == "squared_euclidean":
                radius *= _SCALED_UNIT[self.scaling] ** 2
            self._settle("radius", method.to_rational(radius))
        return self


class RadiusData(MixedTable):
    labels: Labels | None = Field(None, description="Each row's class, to classify.")
    targets: Targets | None = Field(None, description="Each row's value, to predict a number.")
    classes: Classes = None
    outcome: Outcome = None
    query: MixedQuery

    @model_validator(mode="after")
    def _has_one_outcome(self) -> Self:
        said = text("Give either a class or a target for each row, and not both.")
        require_either(self, "labels", "targets", said)
        return self


class RadiusShape(MixedClassShape):
    target: Feature | None = Field(
        None, description="A target's name, min, max and step, to predict a number, not a class."
    )


def _condition(settings: RadiusSettings) -> str:
    sign = r"\le" if settings.boundary == "inclusive" else "<"
    return f"d {sign} {given(settings.radius)}"


def question(data: RadiusData, settings: RadiusSettings) -> Iterator[Block]:
    yield from training_set(data, settings)
    within = text("The neighbours of $Q$ are the rows with $%(test)s$.", test=_condition(settings))
    edge = (
        text("One at exactly the radius counts.")
        if settings.boundary == "inclusive"
        else text("One at exactly the radius does not count.")
    )
    rule = voting_rule(settings) if data.labels else averaging_rule(settings)
    if data.labels and settings.vote_ties == "nearest":
        rule = rule, " ", LOWER_ROW_IS_NEARER
    empty = text("If there are no neighbours, answer “none”.")
    yield paragraph((metric_rule(settings), within, edge, rule, empty))


def _within(distances: Vector, settings: RadiusSettings, inclusive: bool) -> Neighbours:
    radius = settings.radius
    count = sum(d <= radius if inclusive else d < radius for d in distances)
    return ranking(distances)[:count]


@step(
    method.Rows(tables.row_count, fixed_size=False),
    title="Rows within the radius",
    prompt="List the neighbours of $Q$.",
    hint=text(
        "Compare each distance with the radius. The question says whether a row at exactly the "
        "radius counts."
    ),
)
def neighbours(settings: RadiusSettings, distances: Vector) -> Neighbours:
    return _within(distances, settings, settings.boundary == "inclusive")


@neighbours.explain
def _explain_neighbours(
    show: Show, settings: RadiusSettings, space: Space, distances: Vector, neighbours: Neighbours
) -> Iterator[Block]:
    yield say(
        "Rank the rows by distance, and keep those with $%(test)s$.", test=_condition(settings)
    )
    yield ranking_table(show, space.data, distances, neighbours)
    if edge := tables.row_list([n for n, d in enumerate(distances, 1) if d == settings.radius]):
        if settings.boundary == "inclusive":
            yield say("At exactly the radius, and so kept: %(rows)s.", rows=edge)
        else:
            yield say("At exactly the radius, and so left out: %(rows)s.", rows=edge)
    if neighbours:
        listed = Strong(tables.row_list(neighbours))
        yield say("That leaves %(rows)s, so here $k = %(k)s$.", rows=listed, k=len(neighbours))
    else:
        none = Strong(text("none"))
        yield say("Even the nearest row is too far away, so the answer is %(answer)s.", answer=none)
    alt = text("The rows within the radius are ringed.")
    yield from space.plot(*space.ball(settings.radius), alt=alt, ringed=neighbours)


@neighbours.ill_posed("too_few_neighbours", "under two rows lie within the `radius`")
def _too_few(data: RadiusData, neighbours: Neighbours) -> bool:
    return len(neighbours) < min(2, len(data.rows) - 1)


@neighbours.ill_posed("no_row_left_out", "every row lies within the `radius`")
def _all(data: RadiusData, neighbours: Neighbours) -> bool:
    return len(neighbours) == len(data.rows)


def _other_boundary(settings: RadiusSettings, distances: Vector) -> Neighbours:
    return _within(distances, settings, settings.boundary != "inclusive")


neighbours.mistake(
    "edge_left_out",
    "You left out a row at exactly the radius. Here it counts.",
    when=setting("boundary", "inclusive"),
    situational=True,
)(_other_boundary)
neighbours.mistake(
    "edge_kept",
    "You kept a row at exactly the radius. Here it does not count.",
    when=setting("boundary", "exclusive"),
    situational=True,
)(_other_boundary)


# It shares a code with the metric's own slip: from the rows alone, the two cannot be told apart.
@neighbours.mistake(
    "no_square_root",
    "You compared the squared distances with the radius. Compare the distances themselves.",
    when=setting("metric", "euclidean"),
    situational=True,
)
def _squares_compared(settings: RadiusSettings, distances: Vector) -> Neighbours:
    return _within(tuple(d * d for d in distances), settings, settings.boundary == "inclusive")


def _spread(data: RadiusData, neighbours: Neighbours, weights: Vector) -> Vector:
    """The neighbours' weights over all rows, lest the boxes show how many neighbours there are."""
    weight_of = dict(zip(neighbours, weights, strict=True))
    return tuple(weight_of.get(row, 0) for row in range(1, len(data.rows) + 1))


_by_row = partial(method.Recipe.of(_spread).through, "weights")
row_weights = replace(
    weights,
    name="row_weights",
    recipe=_by_row(weights.recipe),
    over=(tables.BY_ROW,),
    prompt="Find the weight of each row. One that is not a neighbour has weight 0.",
    mistakes=[
        replace(mistake, recipes={"row_weights": _by_row(mistake.recipes["weights"])})
        for mistake in weights.mistakes
    ],
)


@row_weights.explain
def _explain_weights(
    show: Show, settings: RadiusSettings, distances: Vector, neighbours: Neighbours
) -> Iterator[Block]:
    if neighbours:
        yield from explain_weights(show, settings, distances, neighbours)
    yield say("Every row outside the radius has weight 0.")


@step(name="weights", when=is_weighted)
def _neighbour_weights(neighbours: Neighbours, row_weights: Vector) -> Vector:
    return tuple(row_weights[row - 1] for row in neighbours)


_STEPS = (*DISTANCE_STEPS, neighbours, row_weights, _neighbour_weights, equal_weights)
KIND = method.Kind(
    title="Neighbours within a radius",
    settings=RadiusSettings,
    data=RadiusData,
    shape=RadiusShape,
    steps=lambda data, settings: (*_STEPS, *(VOTING_STEPS if data.labels else [prediction])),
    ask=lambda data, settings: (
        "distances",
        "neighbours",
        *("votes",) * is_weighted(data, settings),
        "label",
        "prediction",
    ),
    draw=partial(draw_mixed, RadiusData),
    question=question,
    validate=lambda data, settings: validate_metric(data, settings, data.query),
    cases={
        "row_on_radius": method.Case(
            "A row lies at exactly the radius.",
            lambda work: work["settings"].radius in work["distances"],
        ),
        "no_neighbours": method.Case(
            "No row lies within the radius.",
            lambda work: not work["neighbours"],
            settings={"radius": 2},
            allows=("too_few_neighbours", "balance", "telling"),
        ),
        "sometimes_no_neighbours": method.Case(
            "The label is “none” as often as it is each class.",
            lambda work: len(work["neighbours"]) != 1,
            allows=("too_few_neighbours", "telling"),
            balance={"label": lambda data, settings: (*tables.classes_of(data), NONE)},
        ),
        **QUERY_CASES,
        "whole_distances": replace(QUERY_CASES["whole_distances"], settings={"radius": 4}),
    },
)
