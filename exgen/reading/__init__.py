"""Text as people type it, turned into values. Nothing is guessed and nothing is executed."""

from exgen.reading.cells import split_cells
from exgen.reading.formula import Formula, parse_formula
from exgen.reading.notation import is_blank
from exgen.reading.numbers import Reading, read_number
from exgen.reading.triangles import split_triangle
from exgen.reading.words import read_label, read_options, read_rows, read_special

__all__ = [
    "Formula", "Reading", "is_blank", "parse_formula", "read_label", "read_number", "read_options",
    "read_rows", "read_special", "split_cells", "split_triangle",
]  # fmt: skip
