"""Choose k by leave-one-out, k-fold or hold-out validation."""

from collections.abc import Iterator
from functools import partial

from pydantic import Field

from exgen.document import Block, Inline, Table, say, series, text
from exgen.document.blocks import paragraph
from exgen.kinds.neighbours.choose_k.method import (
    STEPS,
    contenders,
    fewest_errors,
    is_shared,
    k_name,
    ranked,
)
from exgen.kinds.neighbours.choose_k.validation import (
    ValidationSettings,
    count_errors,
    has_close_call,
    predict_all,
    validate_rounds,
)
from exgen.method import Case, Draw, Kind, Settings
from exgen.toolkit.attributes import MixedLabelledData
from exgen.toolkit.metrics import metric_conventions, metric_rule
from exgen.toolkit.mixed_sampling import MixedClassShape, draw_mixed
from exgen.toolkit.neighbours import LOWER_ROW_IS_NEARER
from exgen.toolkit.plots import scatter
from exgen.toolkit.sampling import MAX_DRAWN_ROWS, Feature, draw_classes
from exgen.toolkit.tables import LabelledData, data_table, with_columns
from exgen.toolkit.voting import casting_rule

_EXCHANGES_TRIED = 6
_WIDE = Feature.model_construct(max=20, trend="any")


class ValidationShape(MixedClassShape):
    rows: int = Field(9, ge=3, le=MAX_DRAWN_ROWS, description="How many rows.")

    def columns(self, settings: Settings | None = None, width: int = 2) -> tuple[Feature, ...]:
        """By default one feature, as every pair of rows must be measured by hand."""
        if self.features or not isinstance(settings, ValidationSettings):
            return super().columns(settings, width)
        if settings.wants_bits or settings.scaling != "none":
            return super().columns(settings, width)
        if settings.metric in ("euclidean", "squared_euclidean") and not self.centres:
            return (Feature.model_construct(min=1, max=max(60, self.rows**2 // 2), trend="any"),)
        return (_WIDE,) * (3 if settings.metric == "cosine" and not self.centres else width)


def draw(stream: Draw, shape: ValidationShape, settings: ValidationSettings) -> LabelledData:
    """Clusters, with a pair of labels exchanged if that lets the k aimed at win."""
    data = draw_mixed(
        MixedLabelledData, stream, shape, settings, partial(draw_classes, query=False)
    )
    if stream.cases:
        return data
    validate_rounds(data, settings)
    found, noisy = ranked.recipe.function(data, settings), data
    aim = stream.aim(contenders(data, settings))
    for _ in range(_EXCHANGES_TRIED):
        wrong = count_errors(noisy, list(found), predict_all(noisy, settings, found))
        wins = fewest_errors(settings, wrong)[0] == aim and not is_shared(noisy, settings, wrong)
        if wins and not has_close_call(noisy, settings, found):
            return noisy
        labels = list(data.labels)
        one = stream.integer(0, len(labels) - 1)
        other = stream.choice([row for row, name in enumerate(labels) if name != labels[one]])
        labels[one], labels[other] = labels[other], labels[one]
        noisy = data.model_copy(update={"labels": tuple(labels)})
    return noisy


def _table(data: LabelledData, settings: ValidationSettings) -> Table:
    table, blocks = data_table(data), settings.blocks(len(data.rows))
    cells: list[Inline]
    if settings.validation == "k_fold":
        heading, cells = text("Fold"), [str(n) for n, block in enumerate(blocks, 1) for _ in block]
    elif settings.validation == "hold_out":
        heading = text("Set", context="training or validation")
        cells = [*[text("training")] * blocks[0].start, *[text("validation")] * len(blocks[0])]
    else:
        return table
    return with_columns(table, [heading], cells)


def _procedure(settings: ValidationSettings) -> Block:
    ks = series(list(map(k_name, settings.ks)))
    if settings.validation == "leave_one_out":
        return say(
            "Compare %(ks)s by leave-one-out validation: classify each row from all the other "
            "rows.",
            ks=ks,
        )
    if settings.validation == "k_fold":
        return say(
            "Compare %(ks)s by cross-validation: classify each row from the rows of the other "
            "folds.",
            ks=ks,
        )
    return say(
        "Compare %(ks)s by hold-out validation: classify each validation row from the training "
        "rows.",
        ks=ks,
    )


def question(data: LabelledData, settings: ValidationSettings) -> Iterator[Block]:
    yield _table(data, settings)
    yield from scatter(data)
    yield _procedure(settings)
    yield from metric_conventions(data, settings)
    refit = text("The training rows are those not being validated, so fit afresh in each round.")
    yield paragraph(
        (
            *[refit] * (settings.is_fitted and settings.validation != "hold_out"),
            metric_rule(settings),
            text("Compare distances unrounded."),
            LOWER_ROW_IS_NEARER,
            casting_rule(settings),
            text("A tied vote counts as an error."),
        )
    )


KIND = Kind(
    title="Choosing k",
    settings=ValidationSettings,
    data=MixedLabelledData,
    shape=ValidationShape,
    steps=STEPS,
    ask=("errors", "best_k"),
    draw=draw,
    question=question,
    validate=validate_rounds,
    cases={
        "small_k_overfits": Case(
            "The smallest k is not the best.",
            lambda work: work["best_k"] != min(work["settings"].ks),
            allows=("balance",),
        ),
        "tied_best": Case(
            "Several values of k share the fewest errors.",
            lambda work: is_shared(work["data"], work["settings"], work["errors"]),
            allows=("tied_best", "balance"),
        ),
    },
)
