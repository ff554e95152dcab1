"""From a confusion matrix to a classifier's scores, for one positive class or for each class."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from operator import itemgetter
from typing import Any

from exgen import method
from exgen.document import Block, Equation, Inline, Math, Message, Paragraph, text
from exgen.exact import UNDEFINED, Number, Special, divide, ratio, total
from exgen.kinds.evaluation.classifier_metrics.predictions import PredictedClasses, ScoringSettings
from exgen.method import COUNT, PROPORTION, Axis, Matrix, Show, Step, Vector, frac, step
from exgen.toolkit.linear import columns, mean
from exgen.toolkit.tables import by_columns, named_rows, numbers

SWAPPED = "precision_recall_swapped"
Score = Number | Special
_COUNT_NAMES = (text("TP"), text("FP"), text("FN"), text("TN"))
_TP, _FP, _FN, _TN = range(4)
_BY_CLASS = Axis(lambda data, settings: data.names, keyed=True)


def _each(function: Callable[..., Any], *values: Any) -> Any:
    """Apply `function` to the positive class's values or, if they are by class, to each one's."""
    if isinstance(values[0], dict):
        return {name: function(*(value[name] for value in values)) for name in values[0]}
    return function(*values)


def _working(symbol: str, lines: str | Mapping[str, str]) -> Block:
    if isinstance(lines, str):
        return Equation(f"{symbol} = {lines}")
    return by_columns((text("Class"), Math(symbol)), lines, map(Math, lines.values()), align="ll")


def _asking(of_positive: Message, of_each: Message) -> method.Given[Inline]:
    return lambda data, settings: of_positive if settings.positive else of_each


def _diagonal(matrix: Matrix) -> Vector:
    return tuple(row[index] for index, row in enumerate(matrix))


@step(
    PROPORTION,
    prompt="Find the accuracy.",
    formula=r"\text{accuracy} = \frac{\text{right predictions}}{\text{all cases}}",
)
def accuracy(matrix: Matrix) -> Number:
    return divide(total(_diagonal(matrix)), total(map(total, matrix)))


accuracy.route(lambda data, matrix: divide(total(_diagonal(matrix)), data.case_count))


@accuracy.worked
def _accuracy_forms(show: Show, matrix: Matrix) -> tuple[str, str]:
    hits, cases = _diagonal(matrix), total(map(total, matrix))
    return frac(show.sum(map(show, hits)), cases), frac(total(hits), cases)


accuracy.mistake("error_rate", "That is the error rate. Accuracy counts the right predictions.")(
    lambda accuracy: 1 - accuracy
)


def _class_counts(
    data: PredictedClasses, settings: ScoringSettings, matrix: Matrix
) -> dict[str, Vector]:
    by_actual = matrix if settings.matrix_rows == "actual" else columns(matrix)
    cases = total(map(total, matrix))
    sums = map(total, by_actual), map(total, columns(by_actual))
    return {
        name: (hits, predicted - hits, actual - hits, cases - actual - predicted + hits)
        for name, hits, actual, predicted in zip(data.names, _diagonal(matrix), *sums, strict=True)
    }


@step(
    COUNT,
    Axis(lambda data, settings: _COUNT_NAMES),
    title="Positives and negatives",
    prompt=_asking(
        text("Find the numbers of true and false positives and negatives."),
        text("Find the numbers of true and false positives and negatives of each class."),
    ),
    total=lambda data, settings: data.case_count * (1 if settings.positive else len(data.names)),
)
def counts(data: PredictedClasses, settings: ScoringSettings, matrix: Matrix) -> Any:
    by_class = _class_counts(data, settings, matrix)
    return by_class[settings.positive] if settings.positive else by_class


@counts.requires
def _within_the_cases(data: PredictedClasses, settings: ScoringSettings, counts: Any) -> bool:
    return bool(max(counts if settings.positive else map(max, counts.values())) <= data.case_count)


@counts.explain
def _explain_counts(settings: ScoringSettings, counts: Any) -> Iterator[Block]:
    errors = (
        text(
            "The rest of its column are false positives (FP), and the rest of its row false "
            "negatives (FN)."
        )
        if settings.matrix_rows == "actual"
        else text(
            "The rest of its row are false positives (FP), and the rest of its column false "
            "negatives (FN)."
        )
    )
    hits = text("A class's true positives (TP) are on the diagonal.")
    yield Paragraph((hits, " ", errors, " ", text("All other cases are true negatives (TN).")))
    by_class = {settings.positive: counts} if settings.positive else counts
    yield named_rows(
        (text("Class"), *_COUNT_NAMES), by_class, map(numbers, by_class.values()), "lcccc"
    )


counts.mistake(
    SWAPPED, "You mixed up false positives and false negatives, which swaps precision and recall."
)(lambda counts: _each(itemgetter(_TP, _FN, _FP, _TN), counts))
counts.mistake(
    "other_class_positive",
    "You took the other class as positive. Precision, recall and the rest depend on which it is.",
    when=lambda data, settings: bool(settings.positive) and len(data.names) == 2,
    situational=True,
)(lambda counts: counts[::-1])


def _share(counts: Any, part: int, rest: int) -> Any:
    return _each(lambda own: ratio(own[part], own[part] + own[rest]), counts)


def _share_step(
    symbol: Message,
    part: int,
    rest: int,
    title: Message,
    prompt: method.Given[Inline],
    meaning: Message,
) -> Step:
    """A score of the form part / (part + rest)."""
    name, tex = symbol.id, rf"\text{{{symbol.id}}}"
    top, other = (rf"\text{{{_COUNT_NAMES[index].id}}}" for index in (part, rest))
    formula = rf"{tex} = \frac{{{top}}}{{{top} + {other}}}"
    made = step(PROPORTION, name=name, title=title, prompt=prompt, formula=formula)(
        lambda counts: _share(counts, part, rest)
    )
    made.routes.append(made.recipe.through("counts", counts.recipe))

    @made.explain
    def _explain(show: Show, counts: Any) -> Iterator[Block]:
        def line(own: Vector) -> str:
            working = frac(own[part], f"{own[part]} + {own[rest]}")
            return show.chain(working, value=_share(own, part, rest))

        yield Paragraph(meaning)
        yield _working(tex, _each(line, counts))

    return made


precision = _share_step(
    text("precision"),
    _TP,
    _FP,
    text("Precision"),
    _asking(text("Find the precision."), text("Find the precision of each class.")),
    text("Of the cases predicted positive, how many are?"),
)
recall = _share_step(
    text("recall"),
    _TP,
    _FN,
    text("Recall"),
    _asking(text("Find the recall."), text("Find the recall of each class.")),
    text("Of the positive cases, how many were found?"),
)
specificity = _share_step(
    text("specificity"),
    _TN,
    _FP,
    text("Specificity"),
    _asking(text("Find the specificity."), text("Find the specificity of each class.")),
    text("Of the negative cases, how many were cleared?"),
)
precision.mistake(
    SWAPPED,
    "You swapped precision and recall. Precision divides by the predicted positives, and recall "
    "by the actual ones.",
)(lambda counts: _share(counts, _TP, _FN)).also(recall)(lambda counts: _share(counts, _TP, _FP))
specificity.mistake(
    "false_positive_rate", "That is the false positive rate. Specificity counts true negatives."
)(lambda counts: _share(counts, _FP, _TN))


def _harmonic_mean(a: Score, b: Score) -> Score:
    if isinstance(a, Special) or isinstance(b, Special):
        return UNDEFINED
    return ratio(2 * a * b, a + b) if a or b else 0


def _f1_working(show: Show, p: Score, r: Score) -> str:
    value = _harmonic_mean(p, r)
    if isinstance(value, Special) or not (p or r):
        return show(value)
    working = frac(rf"2 \times {show(p)} \times {show(r)}", f"{show(p)} + {show(r)}")
    return show.chain(working, value=value)


_F1 = (
    r"F_1 = \frac{2 \times \text{precision} \times \text{recall}}{\text{precision} + \text{recall}}"
)


@step(
    PROPORTION,
    title="F1 score",
    prompt=_asking(text("Find the $F_1$ score."), text("Find the $F_1$ score of each class.")),
    formula=_F1,
)
def f1(precision: Any, recall: Any) -> Any:
    return _each(_harmonic_mean, precision, recall)


@f1.route
def _f1_from_counts(counts: Any) -> Any:
    return _each(_harmonic_mean, _share(counts, _TP, _FP), _share(counts, _TP, _FN))


@f1.explain
def _explain_f1(show: Show, precision: Any, recall: Any) -> Iterator[Block]:
    yield _working("F_1", _each(lambda p, r: _f1_working(show, p, r), precision, recall))


@f1.mistake(
    "arithmetic_mean_f1",
    "You took the plain mean of precision and recall. F1 is their harmonic mean.",
)
def _arithmetic(precision: Any, recall: Any) -> Any:
    return _each(lambda p, r: UNDEFINED if UNDEFINED in (p, r) else mean((p, r)), precision, recall)


f1.mistake("factor_left_out", "You left out the factor 2 in F1.", situational=True)(
    lambda f1: _each(lambda own: ratio(own, 2), f1)
)


def _precisions_and_recalls(
    data: PredictedClasses, settings: ScoringSettings, matrix: Matrix
) -> tuple[Any, Any]:
    by_class = _class_counts(data, settings, matrix)
    return _share(by_class, _TP, _FP), _share(by_class, _TP, _FN)


@step(
    PROPORTION,
    _BY_CLASS,
    title="F1 score of each class",
    prompt="Take each class as positive in turn, and find its $F_1$ score.",
    formula=_F1,
)
def class_f1(data: PredictedClasses, settings: ScoringSettings, matrix: Matrix) -> Any:
    return _each(_harmonic_mean, *_precisions_and_recalls(data, settings, matrix))


@class_f1.route
def _with_own_f1(data: PredictedClasses, settings: ScoringSettings, matrix: Matrix, f1: Any) -> Any:
    """The positive class's score has been found already."""
    return class_f1.recipe.function(data, settings, matrix) | {settings.positive: f1}


@class_f1.explain
def _explain_class_f1(
    show: Show, data: PredictedClasses, settings: ScoringSettings, matrix: Matrix
) -> Iterator[Block]:
    yield from _explain_f1(show, *_precisions_and_recalls(data, settings, matrix))


@step(
    PROPORTION,
    title="Macro F1",
    prompt="Find the macro $F_1$: the plain mean of the classes' $F_1$ scores.",
    formula=r"\text{macro } F_1 = \frac{1}{C} \sum_{c=1}^{C} F_{1,c}",
)
def macro_f1(class_f1: Mapping[str, Number]) -> Number:
    return mean(list(class_f1.values()))


macro_f1.worked(lambda show, class_f1: show.mean(list(class_f1.values())))
macro_f1.mistake(
    "micro_for_macro",
    "You pooled all the cases, which gives the micro F1. Average the classes' F1 scores.",
)(accuracy.recipe.function)


@macro_f1.mistake(
    "f1_of_means",
    "You found the F1 of the mean precision and the mean recall. Find each class's F1 first, "
    "then average those.",
    situational=True,
)
def _f1_of_means(
    data: PredictedClasses, settings: ScoringSettings, matrix: Matrix, precision: Any, recall: Any
) -> Score:
    if settings.positive:
        precision, recall = _precisions_and_recalls(data, settings, matrix)
    return _harmonic_mean(mean(list(precision.values())), mean(list(recall.values())))


@macro_f1.route
def _macro_from_own_scores(
    data: PredictedClasses, settings: ScoringSettings, matrix: Matrix, precision: Any, recall: Any
) -> Number:
    scores = _each(_harmonic_mean, precision, recall)
    return _macro_from_own_f1(data, settings, matrix, scores)


@macro_f1.route
def _macro_from_own_f1(
    data: PredictedClasses, settings: ScoringSettings, matrix: Matrix, f1: Any
) -> Number:
    by_class = _with_own_f1(data, settings, matrix, f1) if settings.positive else f1
    return mean(list(by_class.values()))


_PER_CLASS = (counts, precision, recall, specificity, f1)
POSITIVE_CLASS_STEPS = (accuracy, *_PER_CLASS, class_f1, macro_f1)
BY_CLASS_STEPS = (
    accuracy,
    *(replace(own, over=(_BY_CLASS, *own.over)) for own in _PER_CLASS),
    step(name="class_f1")(lambda f1: f1),
    macro_f1,
)
