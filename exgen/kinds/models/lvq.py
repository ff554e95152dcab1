"""Learning vector quantisation: the nearest prototype moves towards or away from each row."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from exgen.document import Block, say, text
from exgen.kinds.models import _prototypes as learning
from exgen.kinds.models import _training as training
from exgen.kinds.models._prototypes import LearningSettings, PrototypeData, Prototypes, Pulls
from exgen.kinds.models._training import following
from exgen.method import Case, Draw, Given, Kind, Unusable, Work
from exgen.toolkit.checks import require_classes, require_length
from exgen.toolkit.sampling import MAX_DRAWN_ROWS, ClassShape, draw_classes
from exgen.toolkit.tables import Classes, Labels, Outcome


class LvqData(PrototypeData):
    prototypes: Prototypes = Field(
        description="Where they start. Default: the first row of each class, taken out of `rows`."
    )
    prototype_labels: Labels = Field(description="Each prototype's class.")
    labels: Labels
    classes: Classes = Field(None, validate_default=True)
    outcome: Outcome = None

    @classmethod
    def _taken_out(cls, rows: Sequence[Any], labels: Any) -> dict[str, Any]:
        if not isinstance(labels, list | tuple):
            return {}
        require_length(labels, len(rows), "labels", "row")
        names = list(map(str, labels))
        first = [names.index(name) for name in dict.fromkeys(names)]
        rest = sorted(set(range(len(rows))) - set(first))
        return {
            "prototypes": [rows[n] for n in first],
            "prototype_labels": [labels[n] for n in first],
            "rows": [rows[n] for n in rest],
            "labels": [labels[n] for n in rest],
        }

    @field_validator("classes")
    @classmethod
    def _or_as_they_appear(cls, classes: Classes, earlier: ValidationInfo) -> Classes:
        """The plot's legend needs the class of a prototype that no row shares, too."""
        labels = (*earlier.data.get("prototype_labels", ()), *earlier.data.get("labels", ()))
        return classes or tuple(dict.fromkeys(labels))

    @model_validator(mode="after")
    def _classes_agree(self) -> Self:
        require_length(self.prototype_labels, len(self.prototypes), "prototype_labels", "prototype")
        for index, label in enumerate(self.labels):
            if label not in self.prototype_labels:
                cause = f"no prototype has the class `{label}`"
                remedy = "correct the label or add a prototype"
                said = text("No prototype has the class “%(label)s”.", label=label)
                raise Unusable(cause, remedy, ("labels", index), said=said)
        require_classes(self.prototype_labels, self.classes or (), "prototype_labels")
        return self

    @property
    def prototype_classes(self) -> tuple[str, ...]:
        return self.prototype_labels


class LvqShape(ClassShape):
    rows: int = Field(4, ge=2, le=MAX_DRAWN_ROWS, description="How many training rows.")
    prototypes_per_class: int = Field(1, ge=1, le=5, description="How many prototypes each has.")


def draw(stream: Draw, shape: LvqShape, settings: LearningSettings) -> LvqData:
    count = shape.prototypes_per_class * len(shape.classes)
    larger = shape.model_copy(update={"rows": shape.rows + count})
    fields = draw_classes(stream, larger, settings, spread=0.26, query=False)
    rows, labels = fields["rows"], fields["labels"]
    names, prototypes = stream.shuffled(shape.classes * shape.prototypes_per_class), []
    for name in names:
        prototypes.append(rows.pop(labels.index(name)))
        labels.remove(name)
    return LvqData(**fields, prototypes=tuple(prototypes), prototype_labels=tuple(names))


def question(data: LvqData, settings: LearningSettings) -> Iterator[Block]:
    yield from learning.training_question(data, settings)
    yield say(
        r"Use LVQ1: only the winner moves, to $W + \alpha (P - W)$ if it has the row's class and "
        r"to $W - \alpha (P - W)$ if it has not."
    )


def _pulls(same: int, other: int) -> Given[Pulls]:
    """The rule that moves the winner by these signs, for a row of its class and of another."""
    return lambda data, settings: (
        lambda row, winner: {
            winner: same if data.labels[row] == data.prototype_labels[winner] else other
        }
    )


rule = training.rule_step(_pulls(1, -1))
rule.mistake(
    "never_repelling",
    "You moved a winner of the wrong class towards the row. It moves away.",
    situational=True,
)(following(_pulls(1, 1)))
rule.mistake(
    "never_repelling",
    "You left a winner of the wrong class where it was. It moves away from the row.",
    situational=True,
)(following(_pulls(1, 0)))
rule.mistake(
    "directions_swapped",
    "You moved the winner the wrong way. It moves towards a row of its class, away from others.",
)(following(_pulls(-1, 1)))


def _repels(work: Work) -> bool:
    data = work["data"]
    turns = zip(data.labels * work["settings"].epochs, work["winners"], strict=True)
    return any(label != data.prototype_labels[winner - 1] for label, winner in turns)


KIND = Kind(
    title="Learning vector quantisation",
    draw=draw,
    question=question,
    **training.kind_fields(rule),
    cases={
        "repels": Case("A winner has the wrong class, and is pushed away.", _repels),
        "only_attracts": Case("Every winner has its row's class.", lambda work: not _repels(work)),
        "winner_changes": training.WINNER_CHANGES,
    },
)
