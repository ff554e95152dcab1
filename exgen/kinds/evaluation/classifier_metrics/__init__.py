"""Score a classifier from its confusion matrix: accuracy, precision, recall, specificity and F1."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count

from pydantic import Field

from exgen import method
from exgen.document import Block, Box, Figure, Message, Paragraph, Scale, Table, text
from exgen.errors import suggest
from exgen.exact import UNDEFINED, Fraction
from exgen.kinds.evaluation.classifier_metrics.predictions import PredictedClasses, ScoringSettings
from exgen.kinds.evaluation.classifier_metrics.scores import (
    BY_CLASS_STEPS,
    POSITIVE_CLASS_STEPS,
    SWAPPED,
)
from exgen.method import (
    COUNT,
    Axis,
    Case,
    Draw,
    Kind,
    Matrix,
    TableFields,
    Text,
    Unusable,
    Work,
    step,
)
from exgen.toolkit.linear import columns
from exgen.toolkit.tables import by_columns, named_rows, numbers

_MOST_PLOTTED = 8
_MOST_LISTED = 200


class ConfusionShape(method.Shape):
    rows: int = Field(40, ge=4, le=100_000, description="How many test cases.")
    classes: tuple[Text, ...] | None = Field(
        None,
        min_length=2,
        max_length=10,
        description="Their names, any rare one first. Default: A, B, C; or positive and Other.",
    )
    listed: bool = Field(
        False, description="List each case's actual and predicted class, not the matrix."
    )


def _counts(stream: Draw, size: int, rows: int, rare: int) -> list[list[int]]:
    """Actual classes in rows. Classes differ in size and in how often they are recognised."""
    lopsided = "accuracy_misleads" in stream.cases
    ignored = rare if "class_never_predicted" in stream.cases else None
    shares = [0.4 + stream.uniform() for _ in range(size)]
    if lopsided or ignored is not None:
        shares[rare] = (0.06 + 0.08 * stream.uniform()) * (sum(shares) - shares[rare])
    sizes = [1 + int((rows - size) * share / sum(shares)) for share in shares]
    sizes[sizes.index(max(sizes))] += rows - sum(sizes)
    counts = []
    for actual, left in enumerate(sizes):
        low, high = (0.5, 0.95) if not lopsided else (0.15, 0.45) if actual == rare else (0.93, 1)
        row = [0] * size
        if actual != ignored:
            row[actual] = round(left * (low + (high - low) * stream.uniform()))
        others = [c for c in stream.shuffled(range(size)) if c not in (actual, ignored)] or [actual]
        for predicted in others[:-1]:
            row[predicted] = stream.integer(0, left - sum(row))
        row[others[-1]] += left - sum(row)
        counts.append(row)
    return counts


def draw(stream: Draw, shape: ConfusionShape, settings: ScoringSettings) -> PredictedClasses:
    positive = settings.positive
    classes = shape.classes or (
        (positive, stream.worded(text("Other"))) if positive else ("A", "B", "C")
    )
    if not 2 * len(classes) <= shape.rows <= (_MOST_LISTED if shape.listed else shape.rows):
        remedy = f"give at least 2 per class, and at most {_MOST_LISTED} if they are listed"
        raise Unusable(f"`rows` is {shape.rows}", remedy, ("generate", "rows"))
    rare = classes.index(positive if positive in classes else classes[0])
    counts = _counts(stream, len(classes), shape.rows, rare)
    if not shape.listed:
        laid_out = counts if settings.matrix_rows == "actual" else columns(counts)
        return PredictedClasses.model_validate({"classes": classes, "matrix": laid_out})
    pairs = [
        (actual, predicted)
        for actual, row in zip(classes, counts, strict=True)
        for predicted, count in zip(classes, row, strict=True)
        for _ in range(count)
    ]
    actual, predicted = zip(*stream.shuffled(pairs), strict=True)
    return PredictedClasses(classes=classes, actual=actual, predicted=predicted, matrix=None)


def validate(data: PredictedClasses, settings: ScoringSettings) -> None:
    if (positive := settings.positive) and positive not in data.names:
        cause = f"the positive class `{positive}` is not one of the classes"
        said = text("“%(label)s” is not among the classes.", label=positive)
        raise Unusable(cause, suggest(positive, data.names), ("settings", "positive"), said=said)


def _headings(data: PredictedClasses, settings: ScoringSettings) -> tuple[list[Message], ...]:
    """Those of the rows, and those of the columns."""
    return settings.in_order(
        [text("Actual %(label)s", label=name) for name in data.names],
        [text("Predicted %(label)s", label=name) for name in data.names],
    )


def _matrix_table(data: PredictedClasses, settings: ScoringSettings, matrix: Matrix) -> Table:
    down, across = _headings(data, settings)
    return named_rows(("", *across), down, map(numbers, matrix), "l" + "c" * len(matrix))


def question(data: PredictedClasses, settings: ScoringSettings) -> Iterator[Block]:
    if data.actual and data.predicted:
        header = text("Case"), text("Actual"), text("Predicted")
        yield by_columns(header, map(str, count(1)), data.actual, data.predicted)
    elif data.matrix:
        yield _matrix_table(data, settings, data.matrix)
    layout = (
        text("The confusion matrix has a row for each actual class.")
        if settings.matrix_rows == "actual"
        else text("The confusion matrix has a row for each predicted class.")
    )
    positive = (
        text("The positive class is %(label)s.", label=settings.positive)
        if settings.positive
        else text("To score a class, take it as positive and all others as negative.")
    )
    zeros = text(
        "Give scores from 0 to 1. Write “undefined” for 0/0 and whatever is computed from it, "
        "but take $F_1 = 0$ if precision and recall are both 0."
    )
    yield Paragraph((layout, " ", positive, " ", zeros))


@step(
    COUNT,
    Axis(lambda data, settings: _headings(data, settings)[0]),
    Axis(lambda data, settings: _headings(data, settings)[1]),
    title="Confusion matrix",
    prompt="Fill in the confusion matrix.",
    hint=text(
        "Go through the cases one by one, and tally each under its actual and its predicted class."
    ),
    total=lambda data, settings: data.case_count,
)
def matrix(data: PredictedClasses, settings: ScoringSettings) -> Matrix:
    if data.matrix:
        return data.matrix
    pairs = Counter(zip(*settings.in_order(data.actual or (), data.predicted or ()), strict=True))
    return tuple(tuple(pairs[row, column] for column in data.names) for row in data.names)


@matrix.requires
def _within_the_cases(data: PredictedClasses, matrix: Matrix) -> bool:
    return max(map(max, matrix)) <= data.case_count


def _heat_map(data: PredictedClasses, settings: ScoringSettings, matrix: Matrix) -> Figure:
    size, most = len(matrix), float(max(map(max, matrix)))
    boxes = tuple(
        Box((x, size - y - 1), (x + 1, size - y), 0.5 * float(count) / most, str(count))
        for y, row in enumerate(matrix)
        for x, count in enumerate(row)
    )
    down, across = settings.in_order(text("Actual"), text("Predicted"))
    names = list(enumerate(data.names))
    return Figure(
        text(
            "The confusion matrix, shaded by count. Its rows are headed “%(heading)s”.",
            heading=down,
        ),
        boxes,
        Scale(across, (0, size), tuple((x + 0.5, name) for x, name in names)),
        Scale(down, (0, size), tuple((size - y - 0.5, name) for y, name in names)),
    )


@matrix.explain
def _explain_matrix(
    data: PredictedClasses, settings: ScoringSettings, matrix: Matrix
) -> Iterator[Block]:
    counting = text("Count the cases with each pair of actual and predicted class.")
    diagonal = text("The diagonal counts the right predictions; the rest are errors.")
    yield Paragraph(diagonal if data.matrix else (counting, " ", diagonal))
    yield _matrix_table(data, settings, matrix)
    if len(matrix) <= _MOST_PLOTTED:
        yield _heat_map(data, settings, matrix)


matrix.mistake(
    SWAPPED,
    "You mixed up the actual and the predicted classes, which swaps precision and recall.",
    when=lambda data, settings: not data.matrix,
)(lambda matrix: columns(matrix))


def ask(data: PredictedClasses, settings: ScoringSettings) -> Sequence[str]:
    scores = "accuracy", "precision", "recall", "f1"
    last = "specificity" if settings.positive else "macro_f1"
    return (*("matrix",) * (not data.matrix), *scores, last)


def _scores(work: Work, name: str) -> list[object]:
    return list(work[name].values()) if isinstance(work[name], dict) else [work[name]]


def _accuracy_misleads(work: Work) -> bool:
    recalls = _scores(work, "recall")
    missed = any(isinstance(r, (int, Fraction)) and 2 * r < 1 for r in recalls)
    return missed and work["accuracy"] >= Fraction(17, 20)


KIND = Kind(
    title="Classifier metrics",
    steps=lambda data, s: (matrix, *(POSITIVE_CLASS_STEPS if s.positive else BY_CLASS_STEPS)),
    ask=ask,
    draw=draw,
    table=TableFields(
        word_columns=("actual", "predicted"), size="rows", class_tables={"matrix": "classes"}
    ),
    question=question,
    validate=validate,
    cases={
        "accuracy_misleads": Case(
            "Accuracy is at least 0.85, yet most of a rare class is missed.",
            _accuracy_misleads,
            shape={"rows": 200},
        ),
        "class_never_predicted": Case(
            "One class is never predicted, so its precision is undefined.",
            lambda work: UNDEFINED in _scores(work, "precision"),
            allows=("undefined", "telling"),
        ),
    },
)
