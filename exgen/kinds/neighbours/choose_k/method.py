"""The steps of validating each k, with their workings and mistakes."""

from collections import Counter
from collections.abc import Iterator, Sequence

from exgen.document import (
    Block,
    Figure,
    Inline,
    Line,
    Mark,
    Math,
    Point,
    Scale,
    Strong,
    Table,
    say,
    series,
    text,
)
from exgen.exact import TIE, divide
from exgen.kinds.neighbours.choose_k.validation import (
    Predictions,
    Rankings,
    ValidationSettings,
    count_errors,
    has_close_call,
    leaving_out,
    predict_all,
    rankings,
)
from exgen.method import PROPORTION, Axis, Given, Label, Numeric, Show, Vector, frac, step
from exgen.toolkit.scaling import LEAKED, is_scaled
from exgen.toolkit.tables import LabelledData, by_columns, classes_of, numbers, row_name


def validated_rows(data: LabelledData, settings: ValidationSettings) -> list[int]:
    return [row for block in settings.blocks(len(data.rows)) for row in block]


def k_name(k: int) -> Inline:
    return Math(f"k = {k}")


@step()
def ranked(data: LabelledData, settings: ValidationSettings) -> Rankings:
    return rankings(data, settings, settings.rounds(len(data.rows)))


ranked.ill_posed("distance_tie", "a tie decides a prediction")(has_close_call)


@ranked.mistake(
    "own_row_kept",
    "You let the rows being validated vote for themselves. Take them out of the training rows.",
)
def _nothing_left_out(
    data: LabelledData, settings: ValidationSettings, self_ranked: Rankings
) -> Rankings:
    if settings.validation != "hold_out":
        return self_ranked
    return rankings(data, settings, [(validated_rows(data, settings), range(len(data.rows)))])


@ranked.mistake(
    "leave_one_out_used",
    "You left out one row at a time. Rows validated together must not vote for each other.",
    when=lambda data, settings: settings.validation != "leave_one_out",
    situational=True,
)
def _one_left_out(data: LabelledData, settings: ValidationSettings) -> Rankings:
    rows = validated_rows(data, settings)
    return rankings(data, settings, [leaving_out(range(n, n + 1), len(data.rows)) for n in rows])


@ranked.mistake(
    LEAKED,
    "You worked out the scaling from the whole table. Leave out the rows being validated.",
    when=is_scaled,
    situational=True,
)
def _fitted_once(data: LabelledData, settings: ValidationSettings) -> Rankings:
    return rankings(data, settings, settings.rounds(len(data.rows)), leak=True)


BY_K = Axis(lambda data, settings: list(map(k_name, settings.ks)))


@step(
    Label(classes_of, (TIE,)),
    Axis(lambda data, settings: [row_name(row + 1) for row in validated_rows(data, settings)]),
    BY_K,
    prompt="Give the class predicted for each validated row, or “tie”.",
    hint=text(
        "Set aside the rows being validated. For each of them, rank the other rows by distance "
        "once, then let the first $k$ vote, for each $k$."
    ),
)
def predictions(data: LabelledData, settings: ValidationSettings, ranked: Rankings) -> Predictions:
    return predict_all(data, settings, ranked)


def _prediction_table(
    show: Show, data: LabelledData, settings: ValidationSettings, ranked: Rankings
) -> Table:
    rows = []
    for (row, ranking), guesses in zip(
        ranked.items(), predict_all(data, settings, ranked), strict=True
    ):
        own, shown = data.labels[row], ranking[: min(max(settings.ks), 7)]
        nearest = r",\ ".join(f"P_{{{n.row + 1}}}\\,({show(n.distance)})" for n in shown)
        nearest += r",\ \dots" * (len(shown) < max(settings.ks))
        cells = (
            own if guess == own else Strong((text("tie") if guess is TIE else str(guess), "*"))
            for guess in guesses
        )
        rows.append((row_name(row + 1), own, Math(nearest), *cells))
    header = text("Row"), text("Class"), text("Nearest rows (distance)")
    return Table((*header, *map(k_name, settings.ks)), tuple(rows), "ccl" + "c" * len(settings.ks))


@predictions.explain
def _explain_predictions(
    show: Show, data: LabelledData, settings: ValidationSettings, ranked: Rankings
) -> Iterator[Block]:
    yield say(
        "For each validated row, rank the rows that it may learn from and let the first $k$ "
        "vote. Errors are starred."
    )
    yield _prediction_table(show, data, settings, ranked)


@step(
    lambda data, settings: Numeric(0, len(validated_rows(data, settings)), count=True),
    BY_K,
    title="Validation errors",
    prompt="Count the validation errors for each $k$.",
    hint=text(
        "For each $k$, count the validated rows whose predicted class is not their own class."
    ),
)
def errors(data: LabelledData, settings: ValidationSettings, predictions: Predictions) -> Vector:
    return count_errors(data, validated_rows(data, settings), predictions)


def _curves(ks: Sequence[int], y: Scale, *curves: Vector) -> Figure:
    """The curve of validation, and perhaps that of training."""
    marks: list[Mark] = []
    for index, values in enumerate(curves):
        through = tuple(sorted(zip(map(float, ks), map(float, values), strict=True)))
        marks.append(Line(through, "dashed" if index else "solid"))
        marks += (Point(at, series=index) for at in through)
    ticks = tuple((k, str(k)) for k in sorted(ks)) if len(ks) <= 12 else None
    legend = (text("Validation"), text("Training")) if len(curves) > 1 else ()
    alt = text("%(quantity)s against k.", quantity=y.title)
    return Figure(alt, tuple(marks), Scale("k", ticks=ticks), y, legend)


@errors.explain
def _explain_errors(settings: ValidationSettings, errors: tuple[int, ...]) -> Iterator[Block]:
    yield say("Count the starred predictions in each column.")
    yield by_columns((Math("k"), text("Errors")), numbers(settings.ks), numbers(errors))
    top = max(errors) + 1
    ticks = tuple((n, str(n)) for n in range(top + 1)) if top <= 10 else None
    yield _curves(settings.ks, Scale(text("Errors"), (0, top), ticks), errors)


@errors.mistake("hits_for_errors", "You counted the right predictions. Count the wrong ones.")
def _hits(data: LabelledData, settings: ValidationSettings, errors: Vector) -> Vector:
    return tuple(len(validated_rows(data, settings)) - count for count in errors)


def accuracies(errors: Vector, count: int) -> Vector:
    return tuple(1 - divide(wrong, count) for wrong in errors)


@step(
    PROPORTION,
    BY_K,
    prompt="Find the validation accuracy, from 0 to 1, for each $k$.",
    hint=text("Accuracy is the share of the rows that are predicted correctly."),
)
def validation_accuracy(data: LabelledData, settings: ValidationSettings, errors: Vector) -> Vector:
    return accuracies(errors, len(validated_rows(data, settings)))


def _accuracy_table(show: Show, settings: ValidationSettings, errors: Vector, count: int) -> Table:
    each = zip(errors, accuracies(errors, count), strict=True)
    cells = [show.cell(f"1 - {frac(wrong, count)}", value=value) for wrong, value in each]
    return by_columns((Math("k"), text("Accuracy")), numbers(settings.ks), cells, align="cl")


@validation_accuracy.explain
def _explain_validation(
    show: Show, data: LabelledData, settings: ValidationSettings, errors: Vector
) -> Iterator[Block]:
    yield _accuracy_table(show, settings, errors, len(validated_rows(data, settings)))


def _training_size(data: LabelledData, settings: ValidationSettings) -> int:
    count = len(data.rows)
    return settings.blocks(count)[0].start if settings.validation == "hold_out" else count


@step()
def self_ranked(data: LabelledData, settings: ValidationSettings) -> Rankings:
    rows = range(_training_size(data, settings))
    return rankings(data, settings, [(rows, rows)])


self_ranked.ill_posed("distance_tie", "a tie decides a prediction")(
    lambda data, settings, self_ranked: has_close_call(data, settings, self_ranked)
)


def _training_prompt(task: Inline) -> Given[Inline]:
    held_out = text("Classify each training row from the training rows, leaving the row itself in.")
    whole = text("Classify each row from the whole table, leaving the row itself in.")
    return lambda data, s: (task, " ", held_out if s.validation == "hold_out" else whole)


@step(
    lambda data, settings: Numeric(0, _training_size(data, settings), count=True),
    BY_K,
    prompt=_training_prompt(text("Count the training errors for each $k$.")),
    hint=text(
        "Classify each training row with that row left in, so that it is its own nearest neighbour."
    ),
)
def training_errors(
    data: LabelledData, settings: ValidationSettings, self_ranked: Rankings
) -> Vector:
    return count_errors(data, list(self_ranked), predict_all(data, settings, self_ranked))


@training_errors.explain
def _explain_training_errors(
    show: Show,
    data: LabelledData,
    settings: ValidationSettings,
    self_ranked: Rankings,
    training_errors: Vector,
) -> Iterator[Block]:
    yield _prediction_table(show, data, settings, self_ranked)
    counts = zip(training_errors, map(k_name, settings.ks), strict=True)
    listed = series(
        [text("$%(errors)s$ for %(k)s", errors=show(count), k=k) for count, k in counts]
    )
    yield say("Now each row votes for itself. The starred errors number %(counts)s.", counts=listed)


@step(
    PROPORTION,
    BY_K,
    prompt=_training_prompt(text("Find the training accuracy, from 0 to 1, for each $k$.")),
    hint=text("Accuracy is the share of the rows that are predicted correctly."),
)
def training_accuracy(self_ranked: Rankings, training_errors: Vector) -> Vector:
    return accuracies(training_errors, len(self_ranked))


@training_accuracy.explain
def _explain_training(
    show: Show,
    settings: ValidationSettings,
    self_ranked: Rankings,
    training_errors: Vector,
    training_accuracy: Vector,
    validation_accuracy: Vector,
) -> Iterator[Block]:
    yield _accuracy_table(show, settings, training_errors, len(self_ranked))
    yield say("Training accuracy flatters a small $k$, so it is no guide to choosing one.")
    scale = Scale(text("Accuracy"), (0, 1.05))
    yield _curves(settings.ks, scale, validation_accuracy, training_accuracy)


def contenders(data: LabelledData, settings: ValidationSettings) -> list[int]:
    """The values of k that could be the best in a table of this size."""
    largest, count = max(Counter(data.labels).values()), len(data.rows)
    limit = min(2 * largest - 3, count - len(settings.blocks(count)[0]) - 1)
    # Between two classes, one more vote on an odd number can only turn a win into a tie.
    can_only_tie = settings.weights == "uniform" and len(classes_of(data)) == 2

    def is_outdone(k: int) -> bool:
        return k - 1 in settings.ks and (k == 2 or (can_only_tie and k % 2 == 0))

    return [k for k in settings.ks if k <= limit and not is_outdone(k)] or [min(settings.ks)]


def fewest_errors(settings: ValidationSettings, errors: Vector) -> list[int]:
    return sorted(k for k, n in zip(settings.ks, errors, strict=True) if n == min(errors))


@step(
    Label(lambda data, settings: settings.ks),
    title="Conclusion",
    prompt="Which $k$ has the fewest validation errors? If several do, give the smallest.",
    balance=contenders,
    hint=text("Compare the validation errors only. Training errors always favour a small $k$."),
)
def best_k(settings: ValidationSettings, errors: Vector) -> int:
    return fewest_errors(settings, errors)[0]


@best_k.route
def _most_accurate(settings: ValidationSettings, validation_accuracy: Vector) -> int:
    return fewest_errors(settings, tuple(1 - share for share in validation_accuracy))[0]


@best_k.explain
def _explain_best(settings: ValidationSettings, errors: Vector, best_k: int) -> Iterator[Block]:
    answer = Strong(k_name(best_k))
    if len(best := fewest_errors(settings, errors)) > 1:
        level = series(list(map(k_name, best)))
        yield say(
            "%(ks)s share the fewest errors, so take the smallest: %(k)s.", ks=level, k=answer
        )
    else:
        yield say("The errors are fewest at %(k)s.", k=answer)


@best_k.ill_posed("tied_best", "several values of k share the fewest errors")
def is_shared(data: LabelledData, settings: ValidationSettings, errors: Vector) -> bool:
    return len(set(fewest_errors(settings, errors)).intersection(contenders(data, settings))) > 1


STEPS = (
    *(ranked, predictions, errors, validation_accuracy),
    *(self_ranked, training_errors, training_accuracy, best_k),
)
