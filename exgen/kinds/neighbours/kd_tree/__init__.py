"""Build a k-d tree, and search it for the row nearest to a query."""

from collections.abc import Iterator

from exgen.document import Block, Paragraph, Strong, text
from exgen.kinds.neighbours.kd_tree.method import STEPS, KdTreeData, KdTreeSettings, one_descent
from exgen.method import Case, Draw, Kind, Settings, Work
from exgen.toolkit.metrics import metric_rule, validate_metric
from exgen.toolkit.neighbours import training_set
from exgen.toolkit.sampling import Feature, TableShape, draw_points
from exgen.toolkit.tables import feature_names


class KdTreeShape(TableShape):
    def columns(self, settings: Settings | None = None, width: int = 2) -> tuple[Feature, ...]:
        """On a grid of digits the nearest row would be √5 away in most variants."""
        if self.features or (isinstance(settings, KdTreeSettings) and settings.scaling != "none"):
            return super().columns(settings, width)
        return (Feature.model_construct(max=30, trend="any"),) * width


def draw(stream: Draw, shape: KdTreeShape, settings: KdTreeSettings) -> KdTreeData:
    """Where the grid has room, no two points share a coordinate."""
    features, count = shape.columns(settings), shape.rows + 1
    if all(feature.steps >= shape.rows for feature in features):
        picks = (stream.sample(range(f.steps + 1), count) for f in features)
        columns = (
            [f.min + f.step * n for n in own] for f, own in zip(features, picks, strict=True)
        )
        query, *rows = zip(*columns, strict=True)
    else:
        query, *rows = draw_points(stream, features, count)
    return KdTreeData(features=shape.names, rows=tuple(rows), query=query)


def question(data: KdTreeData, settings: KdTreeSettings) -> Iterator[Block]:
    yield from training_set(data, settings)
    split = text(
        "Split on the features in turn, starting with %(feature)s at the root. Sort a group on "
        "that feature, with equal values in row order. Its median row is the node; the rows "
        "before it go left and the rest right.",
        feature=feature_names(data)[0],
    )
    median = (
        text("In a group of even size, the median is the later of the two middle rows.")
        if settings.median == "upper"
        else text("In a group of even size, the median is the earlier of the two middle rows.")
    )
    yield Paragraph((Strong(text("Build.")), " ", split, " ", median))
    rule = text(
        "Go down on the side of $Q$ (right, if equal) as far as you can. Measure each "
        "node on the way back up; then search its far side in the same way, but only if its "
        "splitting plane is strictly nearer to $Q$ than the best row so far. Of equally distant "
        "measured rows, keep the one with the lower number."
    )
    yield Paragraph((Strong(text("Search.")), " ", metric_rule(settings), " ", rule))


def _must_backtrack(work: Work) -> bool:
    """And no other mistake measures the same rows as not backtracking, which would hide it."""
    hasty = work.but([one_descent])
    others = (work.but([m]) for m in work.plan.mistakes if m.code != one_descent.code)
    return bool(hasty["nearest"] != work["nearest"]) and all(
        other["visited"] != hasty["visited"] for other in others
    )


KIND = Kind(
    title="k-d tree",
    steps=STEPS,
    ask=("preorder", "visited", "nearest", "distance"),
    draw=draw,
    question=question,
    validate=lambda data, settings: validate_metric(data, settings, data.query),
    cases={
        "must_backtrack": Case(
            "The search must backtrack: the nearest row is on a far side.", _must_backtrack
        ),
        "all_pruned": Case(
            "The search skips every far side.",
            lambda work: not any(visit.crossed for visit in work["visits"]),
        ),
    },
)
