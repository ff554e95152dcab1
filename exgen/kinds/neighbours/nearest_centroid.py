"""Classify a query by the nearest of the classes' mean points."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from pydantic import Field

from exgen.document import Block, Line, Mark, Paragraph, Point, Strong, Table, say, series, text
from exgen.exact import TIE, Number, Special, divide, places_of, total
from exgen.method import Case, Draw, Kind, Label, Matrix, Show, Unusable, Vector, Work, step
from exgen.toolkit import metrics, sampling, tables
from exgen.toolkit.bounds import among_rows
from exgen.toolkit.linear import columns, mean
from exgen.toolkit.neighbours import Space, space, training_set
from exgen.toolkit.plots import xy
from exgen.toolkit.scaling import is_scaled, mean_workings, scaled_row_type
from exgen.toolkit.tables import QueriedData
from exgen.toolkit.voting import SCALING_FLIPS_LABEL, changes_label, conclusion

Centroids = Mapping[str, Vector]
Distances = Mapping[str, Number]


class CentroidSettings(metrics.MetricSettings):
    metric: Literal[
        "euclidean",
        "squared_euclidean",
        "manhattan",
        "chebyshev",
        "minkowski",
        "mahalanobis",
        "cosine",
        "tanimoto",
    ] = Field("euclidean", description="A centroid is not made of bits, so no metric on bits.")


class CentroidShape(sampling.ClassShape):
    rows: int = Field(6, ge=2, le=sampling.MAX_DRAWN_ROWS, description="How many training rows.")


def _make_means_whole(fields: dict[str, Any], features: Sequence[sampling.Feature]) -> None:
    """Nudge rows down a step until each class's mean lies on the features' grid."""
    rows = [list(row) for row in fields["rows"]]
    for name in fields["classes"]:
        own = [row for row, label in zip(rows, fields["labels"], strict=True) if label == name]
        for axis, feature in enumerate(features):
            lowered = sampling.lower_to_whole_mean([row[axis] for row in own], feature)
            for row, value in zip(own, lowered, strict=True):
                row[axis] = value
    fields["rows"] = list(map(tuple, rows))
    if len({*fields["rows"], fields["query"]}) <= len(rows):
        raise Unusable("a point is repeated", "widen the features")


def draw(stream: Draw, shape: CentroidShape, settings: CentroidSettings) -> QueriedData:
    fields = sampling.draw_classes(stream, shape, settings)
    if "whole_centroids" in stream.cases:
        _make_means_whole(fields, shape.columns(settings))
    return QueriedData(**fields)


def _members(data: QueriedData, rows: Matrix) -> Mapping[str, list[Vector]]:
    members: dict[str, list[Vector]] = {name: [] for name in tables.classes_of(data)}
    for row, name in zip(rows, data.labels, strict=True):
        members[name].append(row)
    return members


def _means(data: QueriedData, rows: Matrix) -> Centroids:
    return {name: tuple(map(mean, columns(own))) for name, own in _members(data, rows).items()}


def validate(data: QueriedData, settings: CentroidSettings) -> None:
    for name, own in _members(data, data.rows).items():
        if not own:
            cause = f"class `{name}` has no rows, so it has no centroid"
            said = text("The class “%(label)s” has no rows.", label=name)
            raise Unusable(cause, "add a row or remove the class", ("data", "classes"), said=said)
    metrics.validate_metric(data, settings, data.query, *_means(data, data.rows).values())


def question(data: QueriedData, settings: CentroidSettings) -> Iterator[Block]:
    yield from training_set(data, settings)
    centroid = (
        text("The centroid of a class is the mean of its scaled rows.")
        if is_scaled(data, settings)
        else text("The centroid of a class is the mean of its rows.")
    )
    rule = text(
        "Give $Q$ the class of the nearest centroid. If two are equally near, answer “tie”."
    )
    yield Paragraph((centroid, " ", metrics.metric_rule(settings), " ", rule))


@step(
    scaled_row_type,
    tables.BY_CLASS,
    tables.BY_FEATURE,
    prompt="Find the centroid of each class.",
    formula=r"\mu_c = \frac{1}{n_c} \sum_{i \in c} x_i",
)
def centroids(data: QueriedData, scaled_rows: Matrix) -> Centroids:
    return _means(data, scaled_rows)


@centroids.requires
def _among_the_rows(data: QueriedData, settings: CentroidSettings, centroids: Centroids) -> bool:
    return is_scaled(data, settings) or all(
        among_rows(centre, data.rows) for centre in centroids.values()
    )


@centroids.explain
def _explain_centroids(
    show: Show, data: QueriedData, scaled_rows: Matrix, centroids: Centroids
) -> Iterator[Block]:
    yield say("Average each feature over the rows of that class alone.")
    rows = []
    for name, own in _members(data, scaled_rows).items():
        each = zip(
            tables.feature_names(data), mean_workings(show, own, centroids[name]), strict=True
        )
        rows += [("" if index else name, *cells) for index, cells in enumerate(each)]
    yield Table((text("Class"), text("Feature"), text("Mean")), tuple(rows), "lll")


def _sums_over(data: QueriedData, rows: Matrix, divisor: int) -> Centroids:
    return {
        name: tuple(divide(total(column), divisor) for column in columns(own))
        for name, own in _members(data, rows).items()
    }


@centroids.mistake(
    "divided_by_all_rows",
    "You divided by the number of all rows. Divide by the number of rows in the class.",
)
def _over_all(data: QueriedData, scaled_rows: Matrix) -> Centroids:
    return _sums_over(data, scaled_rows, len(scaled_rows))


@centroids.mistake("sum_for_mean", "You added the rows of each class but did not divide.")
def _summed(data: QueriedData, scaled_rows: Matrix) -> Centroids:
    return _sums_over(data, scaled_rows, 1)


@step(
    metrics.distance_type,
    tables.BY_CLASS,
    prompt="Find the distance from $Q$ to each centroid.",
    formula=metrics.distance_formula,
)
def distances(measure: metrics.Measure, centroids: Centroids, scaled_query: Vector) -> Distances:
    return {name: measure.between(centre, scaled_query) for name, centre in centroids.items()}


@distances.explain
def _explain_distances(
    show: Show, space: Space, centroids: Centroids, distances: Distances
) -> Iterator[Block]:
    cells = space.measure.workings(show, centroids.values(), space.query, distances.values())
    header = text("Class"), text("Distance from its centroid to $Q$")
    yield tables.by_columns(header, centroids, cells, align="ll")


@distances.ill_posed("exact_match", "the query lies on a centroid")
def _touches(distances: Distances) -> bool:
    return 0 in distances.values()


@distances.mistake(
    "nearest_row_used",
    "You measured to the nearest row of each class. Measure to the class's centroid.",
)
def _to_nearest_row(data: QueriedData, space: Space) -> Distances:
    return {
        name: min(space.measure.between(row, space.query) for row in own)
        for name, own in _members(data, space.rows).items()
    }


def _nearest(distances: Distances) -> list[str]:
    least = min(distances.values())
    return [name for name, distance in distances.items() if distance == least]


@conclusion(
    Label(tables.classes_of, (TIE,)),
    text("Take the class whose centroid has the smallest distance."),
)
def label(distances: Distances) -> str | Special:
    first, *others = _nearest(distances)
    return TIE if others else first


@label.explain
def _explain_label(
    space: Space, centroids: Centroids, distances: Distances, label: str | Special
) -> Iterator[Block]:
    nearest = _nearest(distances)
    if label is TIE:
        yield say(
            "The centroids of %(level)s are equally near, so the answer is %(answer)s.",
            level=series(nearest),
            answer=Strong(text("tie")),
        )
    else:
        yield say(
            "The centroid of %(name)s is nearest, so $Q$ is classified as %(label)s.",
            name=label,
            label=Strong(nearest[0]),
        )
    marks: list[Mark] = []
    for index, (name, centre) in enumerate(centroids.items() if len(space.query) == 2 else ()):
        at = xy(centre)
        marks.append(Point(at, text("centroid"), index, "prototype", ringed=name in nearest))
        marks.append(Line((xy(space.query), at), "dashed", name=text("Q to a centroid")))
    alt = text("Each class's centroid is a large marker, and the nearest is ringed.")
    yield from space.plot(*marks, alt=alt)


label.ill_posed("distance_tie", "two centroids are equally near")(lambda label: label is TIE)


def _has_whole_centroids(work: Work) -> bool:
    return all(places_of(x) == 0 for centre in work["centroids"].values() for x in centre)


KIND = Kind(
    title="Nearest centroid",
    steps=(*metrics.METRIC_STEPS, space, centroids, distances, label),
    ask=("centroids", "distances", "label"),
    draw=draw,
    question=question,
    validate=validate,
    cases={
        "nearest_row_disagrees": Case(
            "The single nearest row is of another class.",
            lambda work: changes_label(work, work.but([_to_nearest_row])),
        ),
        "scaling_flips_label": SCALING_FLIPS_LABEL,
        "whole_centroids": Case("Every centroid has whole coordinates.", _has_whole_centroids),
    },
)
