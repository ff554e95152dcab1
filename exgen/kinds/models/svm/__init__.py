"""A hard-margin linear support vector machine, solved exactly, or a given kernel machine."""

import math
from collections.abc import Iterator

from exgen.document import Block, say
from exgen.kinds.models.svm import kernel_machine as machine
from exgen.kinds.models.svm import method
from exgen.kinds.models.svm.data import MOST_FEATURES, SIDES, SvmData, SvmSettings, SvmShape
from exgen.kinds.models.svm.widest_gap import require_separable
from exgen.method import Case, Draw, Kind, Unusable
from exgen.toolkit.plots import scatter
from exgen.toolkit.sampling import Drawn, draw_point
from exgen.toolkit.tables import data_table


def draw(stream: Draw, shape: SvmShape, settings: SvmSettings) -> SvmData:
    """Rows on either side of a random band through the middle."""
    if settings.kernel != "linear":
        return machine.draw(stream, shape, settings)
    features = shape.columns()
    slopes = [stream.choice(f.signs) * (0.2 + stream.uniform()) for f in features]
    taken: list[Drawn] = []

    def beyond(side: int, clearance: float) -> Drawn:
        for _ in range(200):
            row = draw_point(stream, features)
            parts = zip(slopes, row, features, strict=True)
            offset = sum(s * (f.share(x) - 0.5) for s, x, f in parts)
            if side * offset >= clearance * math.hypot(*slopes) and row not in taken:
                taken.append(row)
                return row
        raise Unusable("the features allow too few different rows", "widen them or lower `rows`")

    labels = stream.shuffled((stream.shuffled(SIDES) * shape.rows)[: shape.rows])
    return SvmData(
        features=shape.names,
        rows=tuple(beyond(label, 0.1) for label in labels),
        labels=tuple(labels),
        query=beyond(stream.aim(SIDES), 0) if shape.query else None,
        outcome=shape.outcome,
        multipliers=None,
        bias=None,
    )


def validate(data: SvmData, settings: SvmSettings) -> None:
    if settings.kernel != "linear":
        machine.validate(data, settings)
        return
    if data.multipliers or data.bias is not None:
        cause = "the linear machine is solved from its rows, so it takes no multipliers or bias"
        remedy = "remove them, or set `kernel: polynomial`; with `degree: 1` that is linear"
        raise Unusable(cause, remedy, ("data",))
    if len(data.rows[0]) > MOST_FEATURES:
        cause = f"the exact solver takes at most {MOST_FEATURES} features"
        raise Unusable(cause, "use fewer columns", ("data", "rows"))
    require_separable(data.rows, data.labels)


def question(data: SvmData, settings: SvmSettings) -> Iterator[Block]:
    if settings.kernel != "linear":
        yield from machine.question(data, settings)
        return
    yield data_table(data.with_classes())
    yield from scatter(data.with_classes())
    yield say(
        r"A hard-margin linear SVM separates the classes $y = \pm 1$ by the boundary "
        r"$w \cdot x + b = 0$. The support vectors are all the rows with $y (w \cdot x + b) = 1$, "
        r"and every other row has a greater value. The margin is $%(n)s / \lVert w \rVert$.",
        n=settings.span,
    )


KIND = Kind(
    title="Support vector machine",
    steps=(*method.STEPS, *machine.STEPS, method.label),
    ask=lambda data, settings: (
        ("support_vectors", "w", "b", "margin", "label")
        if settings.kernel == "linear"
        else ("kernel_values", "score", "label")
    ),
    draw=draw,
    question=question,
    validate=validate,
    cases={
        "two_support_vectors": Case(
            "One row of each class fixes the boundary.",
            lambda work: len(work["support_vectors"]) == 2,
        ),
        "three_support_vectors": Case(
            "Three rows fix the boundary.", lambda work: len(work["support_vectors"]) == 3
        ),
        "query_in_margin": Case(
            "The query lies between the margin lines.",
            lambda work: work["data"].query is not None and abs(work["score"]) < 1,
        ),
    },
)
