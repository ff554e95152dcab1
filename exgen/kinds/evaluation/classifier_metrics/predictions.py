"""A classifier's predictions as a spec gives them, and how they are to be scored."""

from functools import cached_property
from typing import Annotated, Literal, Self, TypeVar

from pydantic import Field, model_validator

from exgen import method
from exgen.exact import Number, total
from exgen.messages import text
from exgen.method import MAX_ROWS, Matrix, Points, Text, Unusable
from exgen.toolkit.checks import require_classes, require_different, require_length
from exgen.toolkit.tables import Classes

_T = TypeVar("_T")
MAX_CLASSES = 100
_Column = Annotated[tuple[Text, ...], Field(min_length=1, max_length=MAX_ROWS)]


class ScoringSettings(method.Settings):
    positive: Text | None = Field(
        None, description="The class to score. Without it, every class is scored."
    )
    matrix_rows: Literal["actual", "predicted"] = Field(
        "actual", description="Which classes are in the rows of the matrix, given or asked."
    )

    def in_order(self, actual: _T, predicted: _T) -> tuple[_T, _T]:
        """What goes with the rows, and then what goes with the columns."""
        return (actual, predicted) if self.matrix_rows == "actual" else (predicted, actual)


class PredictedClasses(method.Data):
    actual: _Column | None = Field(None, description="Each test case's true class.")
    predicted: _Column | None = Field(None, description="The class predicted for each.")
    classes: Classes = None
    matrix: Points | None = Field(None, description="The counts, in place of the two lists.")

    @cached_property
    def names(self) -> tuple[str, ...]:
        return self.classes or tuple(dict.fromkeys((*(self.actual or ()), *(self.predicted or ()))))

    @property
    def case_count(self) -> Number:
        return total(map(total, self.matrix)) if self.matrix else len(self.actual or ())

    @model_validator(mode="after")
    def _fits(self) -> Self:
        lists = {"actual": self.actual, "predicted": self.predicted}
        if any(lists.values()) if self.matrix else not all(lists.values()):
            cause = "the data need either `actual` and `predicted`, or `classes` and `matrix`"
            said = text(
                "Give either the actual and the predicted classes or the matrix, and not both."
            )
            raise Unusable(cause, "give exactly one of the two pairs", said=said)
        if self.matrix:
            self._check_matrix(self.matrix)
        require_different(self.names, "a class", "classes")
        if not 2 <= len(self.names) <= MAX_CLASSES:
            cause = f"the number of classes is {len(self.names)}"
            said = text("There must be 2 to %(most)s classes.", most=MAX_CLASSES)
            raise Unusable(cause, f"list 2 to {MAX_CLASSES} in `classes`", said=said)
        require_length(self.predicted, len(self.actual or ()), "predicted", "actual class")
        for key, labels in lists.items():
            require_classes(labels, self.names, key)
        return self

    def _check_matrix(self, matrix: Matrix) -> None:
        if len(matrix) != len(matrix[0]):
            cause = f"the matrix has {len(matrix)} rows but {len(matrix[0])} columns"
            remedy = "give a row and a column per class, and no totals"
            said = text("Give one row and one column for each class, without totals.")
            raise Unusable(cause, remedy, ("matrix",), said=said)
        require_length(self.classes or (), len(matrix), "classes", "row of `matrix`")
        said = text("Give counts: whole numbers, 0 or more, and not all 0.")
        for index, row in enumerate(matrix):
            if not all(isinstance(count, int) and count >= 0 for count in row):
                cause = f"row {index + 1} of the matrix holds something other than counts"
                raise Unusable(cause, "give whole numbers, 0 or more", ("matrix", index), said=said)
        if not any(map(any, matrix)):
            raise Unusable(
                "the matrix holds no cases", "fill in the counts", ("matrix",), said=said
            )
