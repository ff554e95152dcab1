"""Predict a number as the mean, plain or weighted, of the k nearest neighbours' values."""

from collections.abc import Iterator
from functools import partial

from exgen.document import Block, Paragraph
from exgen.method import Case, Kind
from exgen.toolkit import neighbours
from exgen.toolkit.attributes import MixedQuery, MixedTable
from exgen.toolkit.averaging import averaging_rule, prediction
from exgen.toolkit.mixed_sampling import MixedTargetShape, draw_mixed
from exgen.toolkit.neighbours import WeightedNearestSettings
from exgen.toolkit.tables import TargetData


class KnnRegressionData(MixedTable, TargetData):
    query: MixedQuery


def question(data: KnnRegressionData, settings: WeightedNearestSettings) -> Iterator[Block]:
    yield from neighbours.training_set(data, settings)
    yield Paragraph((neighbours.neighbour_rule(settings), " ", averaging_rule(settings)))


KIND = Kind(
    title="k-nearest-neighbour regression",
    settings=WeightedNearestSettings,
    data=KnnRegressionData,
    shape=MixedTargetShape,
    steps=(*neighbours.NEIGHBOUR_STEPS, prediction),
    ask=("distances", "neighbours", "prediction"),
    draw=partial(draw_mixed, KnnRegressionData),
    question=question,
    validate=neighbours.validate_neighbours,
    cases={
        "scaling_changes_neighbours": Case(
            "Without scaling, other rows would be nearest.",
            lambda work: set(work.under(scaling="none")["neighbours"]) != set(work["neighbours"]),
            settings={"scaling": "min_max"},
        ),
        **neighbours.QUERY_CASES,
    },
)
