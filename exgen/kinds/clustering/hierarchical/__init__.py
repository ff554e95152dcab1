"""Merge the closest clusters until one is left, and cut the dendrogram."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from exgen import method
from exgen.document import Block, Inline, Math, Paragraph, Table, Words, counted, say, series, text
from exgen.document.blocks import paragraph
from exgen.exact import divide, plain
from exgen.kinds.clustering import _shared as shared
from exgen.kinds.clustering._shared import set_tex
from exgen.kinds.clustering.hierarchical.linkage import LINKS, Link, Stage, dendrogram, stages
from exgen.method import Axis, Matrix, Points, Show, Unusable, Vector, frac, given, setting, step
from exgen.method.partitions import Groups, MergedRows, Partition, in_order
from exgen.toolkit.checks import require_either, require_length
from exgen.toolkit.linear import mean
from exgen.toolkit.metrics import METRIC_STEPS, MetricSettings, metric_rule, validate_metric
from exgen.toolkit.metrics.definitions import manhattan
from exgen.toolkit.neighbours import training_set
from exgen.toolkit.pairwise import limit_rows, lower_pairs, symmetric
from exgen.toolkit.sampling import VectorShape, draw_points
from exgen.toolkit.tables import Features, numbers, symbols

_MOST_WORKED = 8
_RULES = {
    "single": text("Use single linkage: two clusters are as far apart as their closest rows."),
    "complete": text("Use complete linkage: two clusters are as far apart as their farthest rows."),
    "average": text(
        "Use average linkage: the distance between two clusters is the mean distance from a row "
        "of one to a row of the other."
    ),
}
_FORMULAS = {
    "single": r"d(A \cup B, C) = \min(d(A, C), d(B, C))",
    "complete": r"d(A \cup B, C) = \max(d(A, C), d(B, C))",
    "average": r"d(A \cup B, C) = \frac{n_A \, d(A, C) + n_B \, d(B, C)}{n_A + n_B}",
}


class LinkageSettings(MetricSettings):
    metric: Literal["euclidean", "manhattan", "chebyshev", "minkowski", "cosine"] = Field(
        "euclidean", description="How the distance between two rows is measured."
    )
    linkage: Literal["single", "complete", "average"] = Field(
        "single", description="The least, greatest or mean distance between two clusters' rows."
    )
    clusters: int = Field(2, ge=2, description="How many clusters the cut leaves.")
    cut: method.Positive | None = Field(
        None, description="A height to cut at, in place of `clusters`.", examples=[4.5]
    )


class LinkageData(method.Data):
    features: Features = None
    rows: Points | None = Field(None, description="The rows to cluster.")
    matrix: Points | None = Field(
        None, description="In place of `rows`: their distances, whole or up to the diagonal."
    )

    @field_validator("matrix", mode="before")
    @classmethod
    def _mirrored(cls, rows: Any) -> Any:
        is_triangle = isinstance(rows, list) and all(
            isinstance(row, list) and len(row) == length for length, row in enumerate(rows, 1)
        )
        return symmetric(len(rows), lambda i, j: rows[i][j]) if is_triangle else rows

    @model_validator(mode="after")
    def _fits(self) -> Self:
        said = text("Give either the rows or the matrix of distances, and not both.")
        require_either(self, "rows", "matrix", said)
        key, table = ("rows", self.rows) if self.rows else ("matrix", self.matrix or ())
        limit_rows(table, key)
        if len(table) < 3:
            said = text("Give at least three rows.")
            raise Unusable(
                "there are too few rows to cluster", "give at least 3", (key,), said=said
            )
        if self.rows:
            require_length(self.features, len(table[0]), "features", "column of `rows`")
            return self
        require_length(table, len(table[0]), key, "column")
        for i, j in (*lower_pairs(len(table)), *((i, i) for i in range(len(table)))):
            if table[i][j] != (0 if i == j else abs(table[j][i])):
                cause = f"{plain(table[i][j])} cannot be the distance from row {i + 1} to {j + 1}"
                remedy = "give a symmetric table, with 0 on its diagonal and nothing negative"
                said = text(
                    "Check row %(row)s, column %(column)s. Distances are the same both ways, "
                    "never negative, and 0 on the diagonal.",
                    row=i + 1,
                    column=j + 1,
                )
                raise Unusable(cause, remedy, (key, i, j), said=said)
        return self


class LinkageShape(VectorShape):
    rows: int = Field(5, ge=3, le=30, description="How many rows.")
    given: Literal["rows", "matrix"] = Field(
        "rows", description="Whether the sheet gives the rows, or only their distances."
    )


def draw(stream: method.Draw, shape: LinkageShape, settings: LinkageSettings) -> LinkageData:
    if shape.given == "rows":
        rows = draw_points(stream, shape.columns(settings), shape.rows)
        return LinkageData(features=shape.names, rows=rows, matrix=None)
    # Sums of differences between hidden points, so that the table is that of a metric.
    features = shape.features or VectorShape.model_validate({"features": 3}).columns()
    points = draw_points(stream, features, shape.rows)
    table = symmetric(shape.rows, lambda i, j: manhattan(points[i], points[j]))
    return LinkageData.model_validate({"matrix": table})


def size(data: LinkageData, settings: object = None) -> int:
    return len(data.rows or data.matrix or ())


def validate(data: LinkageData, settings: LinkageSettings) -> None:
    if not settings.cut and settings.clusters >= size(data):
        cause = f"{settings.clusters} clusters of {size(data)} rows leave nothing to merge"
        said = text("Give more rows than clusters.")
        raise Unusable(cause, "lower `clusters` or add rows", ("settings", "clusters"), said=said)
    if data.rows:
        validate_metric(data, settings)
    elif (settings.metric, settings.scaling) != ("euclidean", "none"):
        cause = "the distances are given, so there is nothing to measure or scale"
        remedy = "remove `metric` and `scaling`, or give `rows`"
        said = text("The distances are given, so choose the Euclidean metric and no scaling.")
        raise Unusable(cause, remedy, ("settings",), said=said)


def question(data: Any, settings: LinkageSettings) -> Iterator[Block]:
    if data.matrix:
        names = symbols("P", size(data))
        yield say("The table gives the distance between each pair of rows.")
        rows = zip(names, data.matrix, strict=True)
        yield Table(("", *names), tuple((name, *numbers(row)) for name, row in rows))
    else:
        yield from training_set(data, settings)
    task = text("Start with each row as a cluster, and keep merging the two closest clusters.")
    tie = text(
        "Of equally close pairs, merge the one that holds the lowest row; if several do, the one "
        "whose other cluster holds the lowest."
    )
    metric = [metric_rule(settings)] if data.rows else []
    yield paragraph((task, *metric, _RULES[settings.linkage], tie))


_measured = replace(shared.matrix, when=lambda data, settings: bool(data.rows))


@step()
def link(settings: LinkageSettings) -> Link:
    return LINKS[settings.linkage]


def _other_linkage(name: str, feedback: Words) -> None:
    applies = setting("linkage", *LINKS.keys() - {name})
    link.mistake(f"{name}_linkage_used", feedback, when=applies)(lambda: LINKS[name])


_other_linkage("single", text("That is single linkage, which takes the closest pair of rows."))
_other_linkage("complete", text("That is complete linkage, which takes the farthest pair of rows."))
_other_linkage("average", text("That is average linkage, which takes the mean over all pairs."))
link.mistake(
    "mean_of_means",
    "You took the plain mean of two clusters' distances. Weight each by its number of rows.",
    when=setting("linkage", "average"),
)(lambda: lambda a, b, m, n: divide(a + b, 2))


def _merges(less: int) -> Axis:
    return Axis(
        lambda data, s: [text("Merge %(number)s", number=n) for n in range(1, size(data) - less)]
    )


def _closest(matrix: Matrix, link: Link, merges: Groups) -> Groups:
    """What each merge should make, after the student's own earlier ones."""
    each = islice(stages(matrix, link, merges), len(matrix) - 2)
    return tuple(stage.rows(stage.closest) for stage in each)


@step(
    MergedRows(size),
    _merges(1),
    prompt="List all the rows of the cluster that each merge makes. The last merge is not asked.",
    formula=lambda data, settings: _FORMULAS[settings.linkage],
)
def merges(matrix: Matrix, link: Link) -> Groups:
    return _closest(matrix, link, ())


merges.route(_closest)


@merges.ill_posed("distance_tie", "two pairs of clusters are equally close")
def _tied(matrix: Matrix, link: Link) -> bool:
    """A large table on a grid always has ties, and nobody works it by hand."""
    return len(matrix) <= _MOST_WORKED and any(
        list(stage.gaps.values()).count(stage.gaps[stage.closest]) > 1
        for stage in stages(matrix, link)
    )


def _link_working(show: Show, linkage: str, stage: Stage, other: int) -> Math:
    (a, b), (m, n) = stage.gaps_to(other), map(len, stage.halves)
    form = (r"\min" if linkage == "single" else r"\max") + show.vector((a, b))
    if linkage == "average":
        terms = (rf"{rows} \times " * (rows > 1) + show(d) for rows, d in ((m, a), (n, b)))
        form = frac(" + ".join(terms), m + n)
    return Math(show.equation(form, LINKS[linkage](a, b, m, n)))


@merges.explain
def _explain_merges(
    show: Show, settings: LinkageSettings, matrix: Matrix, link: Link
) -> Iterator[Block]:
    for number, stage in enumerate(stages(matrix, link), 1):
        left, right = stage.halves
        yield say(
            "Merge %(number)s: the smallest distance is $%(height)s$, between $%(left)s$ and "
            "$%(right)s$.",
            number=number,
            height=show(stage.gaps[stage.joined]),
            left=set_tex(left),
            right=set_tex(right),
        )
        rows = [
            (Math(set_tex(own)), _link_working(show, settings.linkage, stage, other))
            for other, own in stage.members.items()
            if other not in stage.joined and len(matrix) <= _MOST_WORKED
        ]
        if rows:
            heading = text("Distance to $%(cluster)s$", cluster=set_tex(left + right))
            yield Table((text("Cluster"), heading), tuple(rows), "ll")


@step(
    method.NON_NEGATIVE,
    _merges(0),
    prompt="Give the height of each merge: the distance between the two clusters that it joins.",
)
def heights(matrix: Matrix, link: Link, merges: Groups) -> Vector:
    return tuple(stage.gaps[stage.joined] for stage in stages(matrix, link, merges))


@heights.explain
def _explain_heights(
    show: Show, settings: LinkageSettings, matrix: Matrix, link: Link, heights: Vector
) -> Iterator[Block]:
    halves = [stage.halves for stage in stages(matrix, link)]
    rows = tuple(
        (str(n), Math(rf"{set_tex(a)} \cup {set_tex(b)}"), Math(show.answer(heights[n - 1])))
        for n, (a, b) in enumerate(halves, 1)
    )
    yield Table((text("Merge"), text("Cluster"), text("Height")), rows, "clc")
    cut = settings.cut or mean(heights[-settings.clusters :][:2])
    yield from dendrogram(halves, heights, float(cut), text("cut"))


@step(when=lambda data, settings: settings.cut is not None)
def count(settings: Any, heights: Vector) -> int:
    """How many clusters the cut leaves."""
    kept = next((n for n, height in enumerate(heights) if height > settings.cut), len(heights))
    return 1 + len(heights) - kept


def _cut_prompt(data: LinkageData, settings: LinkageSettings) -> Inline:
    cut = (
        text("Cut at the height $%(cut)s$, keeping every merge up to it.", cut=given(settings.cut))
        if settings.cut
        else text("Cut so that %(count)s clusters are left.", count=settings.clusters)
    )
    return cut, " ", text("List the rows of each cluster, with a slash between clusters.")


@step(Partition(size), prompt=_cut_prompt)
def clusters(matrix: Matrix, link: Link, merges: Groups, count: int) -> Groups:
    for stage in stages(matrix, link, merges):
        if len(stage.members) == count:
            return in_order(stage.members.values())
    return (tuple(range(1, len(matrix) + 1)),)


clusters.ill_posed("idle_cut", "the cut is above or below every merge")(
    lambda matrix, clusters: len(clusters) in (1, len(matrix))
)


@clusters.explain
def _explain_clusters(matrix: Matrix, clusters: Groups) -> Iterator[Block]:
    yield Paragraph(
        counted(
            "The cut keeps %(count)s merge, which leaves %(clusters)s.",
            "The cut keeps %(count)s merges, which leaves %(clusters)s.",
            len(matrix) - len(clusters),
            clusters=series([Math(set_tex(own)) for own in clusters]),
        )
    )


def _linkage_matters(work: method.Work) -> bool:
    single, complete = (work.under(linkage=name)["clusters"] for name in ("single", "complete"))
    return bool(single != complete)


KIND = method.Kind(
    title="Hierarchical clustering",
    steps=(
        *(*METRIC_STEPS, _measured, _measured.otherwise(lambda data: data.matrix)),
        *(link, merges, heights, count, count.otherwise(lambda settings: settings.clusters)),
        clusters,
    ),
    ask=("matrix", "merges", "heights", "clusters"),
    draw=draw,
    question=question,
    validate=validate,
    cases={
        "linkage_matters": method.Case(
            "Single and complete linkage leave different clusters at the cut.", _linkage_matters
        )
    },
)
