"""Text as people type it, turned into values. Nothing is guessed and nothing is executed."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from exgen.reading.cells import by_nouns, split_cells
    from exgen.reading.equations import split_line
    from exgen.reading.formula import Formula, parse_formula
    from exgen.reading.groups import read_groups
    from exgen.reading.notation import is_blank
    from exgen.reading.numbers import Reading, read_number, read_percentage
    from exgen.reading.qualifiers import PERCENT
    from exgen.reading.triangles import split_triangle
    from exgen.reading.units import Vocabulary
    from exgen.reading.words import find_label, read_label, read_options, read_rows, read_special

__all__ = [
    "PERCENT", "Formula", "Reading", "Vocabulary", "by_nouns", "find_label", "is_blank",
    "parse_formula", "read_groups", "read_label", "read_number", "read_options", "read_percentage",
    "read_rows", "read_special", "split_cells", "split_line", "split_triangle",
]  # fmt: skip

# Imported on first use, since compiling the grammars is a fifteenth of a command's start. The code
# that sets questions therefore writes `reading.read_number`, and imports none of these names.
_MODULES = (
    "qualifiers", "notation", "words", "numbers", "formula", "cells", "equations", "triangles",
    "groups",
)  # fmt: skip

if not TYPE_CHECKING:  # so that a type checker still reports a misspelt name

    def __getattr__(name: str) -> object:
        for module in _MODULES if name in __all__ else ():
            if hasattr(found := import_module(f"{__name__}.{module}"), name):
                return globals().setdefault(name, getattr(found, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
