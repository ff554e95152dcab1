"""Classify a query by the vote of its k nearest neighbours."""

from collections.abc import Iterator
from functools import partial
from typing import Self

from pydantic import Field, model_validator

from exgen.document import Block, Paragraph, counted, text
from exgen.exact import REJECT
from exgen.method import Case, Kind, Unusable
from exgen.toolkit import neighbours, voting
from exgen.toolkit.attributes import MixedLabelledData, MixedQuery
from exgen.toolkit.mixed_sampling import MixedClassShape, draw_mixed
from exgen.toolkit.scaling import QUERY_OUTSIDE


class KnnSettings(neighbours.WeightedNearestSettings, voting.VoteSettings):
    min_votes: int | None = Field(
        None, ge=1, description="The (k, l) rule: a winner with fewer votes gives `reject`."
    )

    @model_validator(mode="after")
    def _votes_can_be_counted(self) -> Self:
        if self.min_votes and self.weights != "uniform":
            cause = "`min_votes` counts whole votes"
            said = text("It counts whole votes, so it needs uniform weights.")
            raise Unusable(cause, "remove it or `weights`", ("min_votes",), said=said)
        if self.min_votes and self.min_votes > self.k:
            said = text("Give a number from %(low)s to %(high)s.", low=1, high=self.k)
            raise Unusable("`min_votes` is above k", "lower it", ("min_votes",), said=said)
        return self

    @property
    def votes_needed(self) -> int:
        return self.min_votes or 0


class KnnData(MixedLabelledData):
    query: MixedQuery


def question(data: KnnData, settings: KnnSettings) -> Iterator[Block]:
    yield from neighbours.training_set(data, settings)
    rules = neighbours.neighbour_rule(settings), " ", voting.voting_rule(settings)
    reject = counted(
        "If no class gets %(count)s vote, answer “reject”.",
        "If no class gets %(count)s votes, answer “reject”.",
        settings.min_votes,
    )
    yield Paragraph((rules, " ", reject) if settings.min_votes else rules)


KIND = Kind(
    title="k-nearest-neighbour classification",
    settings=KnnSettings,
    data=KnnData,
    shape=MixedClassShape,
    steps=(*neighbours.NEIGHBOUR_STEPS, *voting.VOTING_STEPS),
    ask=lambda data, settings: (
        ("distances", "neighbours", "label")
        if settings.weights == "uniform"
        else ("distances", "neighbours", "shares", "label")
    ),
    draw=partial(draw_mixed, KnnData),
    question=question,
    validate=neighbours.validate_neighbours,
    cases={
        "query_outside_range": QUERY_OUTSIDE,
        "scaling_flips_label": voting.SCALING_FLIPS_LABEL,
        "k_changes_winner": Case(
            "The single nearest row is of another class.",
            lambda work: voting.changes_label(work, work.under(k=1, min_votes=None)),
        ),
        "weighting_overturns_majority": Case(
            "An unweighted vote would go to another class.",
            lambda work: voting.changes_label(work, work.under(weights="uniform")),
            settings={"weights": "inverse_square"},
        ),
        "tied_vote": Case(
            "The vote is tied.",
            lambda work: len(voting.leaders(work["votes"])) > 1,
            settings={"k": 4, "vote_ties": "nearest"},
            allows=("vote_tie", "balance"),
        ),
        "rejected": Case(
            "No class gets `min_votes`.",
            lambda work: work["label"] is REJECT,
            settings={"min_votes": 3},
            allows=("balance",),
        ),
        **neighbours.QUERY_CASES,
    },
)
