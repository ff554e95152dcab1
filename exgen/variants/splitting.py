"""A whole vector or matrix typed in one box, shared out among the cells of its part."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, groupby
from typing import Any

from exgen.document import Math
from exgen.errors import Unreadable
from exgen.messages import text as say
from exgen.method.answers import special_in
from exgen.reading import by_nouns, split_cells, split_line, split_triangle
from exgen.reading.glossary import list_in_english
from exgen.spec import Cell, Part
from exgen.variants import wording
from exgen.variants.variant import Variant
from exgen.variants.wording import words_in

_LINE = say("intercept"), say("slope")


def split_whole(
    variant: Variant, part: Part, cells: Sequence[Cell], depth: int, text: str
) -> list[str]:
    """The text for each cell of the part or, at `depth` 1, of one row. Raises `Unreadable`."""
    if special_in(text, variant.language):
        return [text] * len(cells)
    if part.answer.lists_rows and not re.search("[;\n]", text):
        # Slashes divide sets of rows, as they do clusters, if there is just one between each two.
        sets = re.split("[/|]", text)
        text = ";".join(sets) if len(sets) == len(cells) > 1 else text
    given, axes = (variant.data, variant.settings), part.step.over[depth:]
    rows = [len(list(run)) for _, run in groupby(cell.path[depth] for cell in cells)]
    headings, *inner = wording.headings(variant, part.step)[depth:]
    variables = axes[0].variables(*given) if axes[0].variables else ()
    names = [*map(words_in, headings), *chain(*variables), *part.answer.words(variant)]
    typed = list_in_english(text, variant.language, names, part.answer.is_number)
    if part.step.triangle and not depth:
        return list(map(typed.as_typed, split_triangle(typed.english, len(rows) + 1)))
    if variables:
        if coefficients := split_line(typed.english, variables):
            return list(map(typed.as_typed, coefficients))
        if len(cells) == 2:
            headings = tuple(map(variant.language.plain, _LINE))
    shape = rows if len(axes) == 2 else [len(cells)]
    texts = list(map(typed.as_typed, _split_named(typed.english, shape, headings, axes[0].keyed)))
    if part.step.triangle or not part.answer.is_number:
        return texts
    columns = [words_in(label) for label in (inner[0] if inner else headings)]
    starts = range(0, len(texts), len(columns))
    return [cell for at in starts for cell in by_nouns(texts[at : at + len(columns)], columns)]


def _split_named(text: str, shape: list[int], headings: Sequence[Any], keyed: bool) -> list[str]:
    """Classes name their cells first of all. Other headings may, with or without their units."""
    if keyed:
        return split_cells(text, shape, headings)
    names = [label.tex if isinstance(label, Math) else words_in(label) for label in headings]
    numbers = [re.findall(r"[0-9]+", name) for name in names]
    numbering = [int(found[0]) if len(found) == 1 else None for found in numbers]
    try:
        return split_cells(text, shape, numbering=numbering)
    except Unreadable:
        count = shape[0] if len(shape) == 1 else len(shape)
        if len(names) != count or any(re.search(r"[\\{]", name) for name in names):
            raise
    with suppress(Unreadable):
        return split_cells(text, shape, names)
    return split_cells(text, shape, [name.partition(" (")[0] for name in names])
