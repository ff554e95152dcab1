"""Everything needed to write a problem kind, and the evaluator that runs one."""

from exgen.method.answer_types import (
    COUNT,
    NON_NEGATIVE,
    NUMBER,
    PROPORTION,
    Label,
    Numeric,
    Options,
    Row,
    Rows,
)
from exgen.method.answers import AnswerType, Given, Posed, Printed
from exgen.method.cells import Axis, Path, cell_at, cells_at, map_cells
from exgen.method.draw import Draw
from exgen.method.kind import Case, Kind
from exgen.method.model import (
    MAX_COLUMNS,
    MAX_ROWS,
    Coordinates,
    Data,
    Exact,
    Matrix,
    Model,
    OnlyWith,
    Points,
    Positive,
    Rectangular,
    Settings,
    Shape,
    Text,
    Unusable,
    Vector,
    to_rational,
)
from exgen.method.partitions import Partition
from exgen.method.plan import Plan
from exgen.method.repetition import Repetition
from exgen.method.show import Show, frac, given, point
from exgen.method.step import Mistake, Recipe, Step, setting, step
from exgen.method.table_fields import TableFields
from exgen.method.work import Work

__all__ = [
    "COUNT",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "NON_NEGATIVE",
    "NUMBER",
    "PROPORTION",
    "AnswerType",
    "Axis",
    "Case",
    "Coordinates",
    "Data",
    "Draw",
    "Exact",
    "Given",
    "Kind",
    "Label",
    "Matrix",
    "Mistake",
    "Model",
    "Numeric",
    "OnlyWith",
    "Options",
    "Partition",
    "Path",
    "Plan",
    "Points",
    "Posed",
    "Positive",
    "Printed",
    "Recipe",
    "Rectangular",
    "Repetition",
    "Row",
    "Rows",
    "Settings",
    "Shape",
    "Show",
    "Step",
    "TableFields",
    "Text",
    "Unusable",
    "Vector",
    "Work",
    "cell_at",
    "cells_at",
    "frac",
    "given",
    "map_cells",
    "point",
    "setting",
    "step",
    "to_rational",
]  # fmt: skip
