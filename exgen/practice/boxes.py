"""What to tell a student about an answer box. Nothing here looks at the key."""

from typing import Any, NamedTuple

from exgen.document import Grid, Math
from exgen.errors import Unreadable
from exgen.exact import Number, Special, exact_tex, fixed, places_of, plain
from exgen.messages import text
from exgen.reading import Reading
from exgen.render.formats.text import text_inline
from exgen.spec import Part
from exgen.variants import Variant
from exgen.variants.entries import read_answer

_LONGEST_EXACT = 120


class Preview(NamedTuple):
    text: str
    """How the box was read, or what to retype. Empty for a blank box."""
    readable: bool = True


def preview(variant: Variant, part: Part, typed: str) -> Preview:
    try:
        value = read_answer(variant, part, typed) if typed else None
    except Unreadable as unreadable:
        return Preview(variant.language.sentences(unreadable.args), readable=False)
    return Preview("" if value is None else _value_text(variant, part, value))


def _value_text(variant: Variant, part: Part, value: Any) -> str:
    if isinstance(value, Reading):
        first, *other = (_number_text(variant, part, number) for number in value.values)
        either = text("%(first)s or %(second)s", first=first, second="".join(other))
        return variant.language.plain(either) if other else first
    if part.name in variant.choices:
        return str(value)
    write = part.answer.text_of if isinstance(value, Special) else part.answer.read_as
    return variant.by_name(part, write(value, variant.language))


def _number_text(variant: Variant, part: Part, number: Number) -> str:
    if places_of(number) is not None:
        return variant.language.numerals(plain(number).replace("-", "−"))
    tex, rounded = exact_tex(number), rf"\approx {fixed(number, max(2, part.rule.places(number)))}"
    tex = f"{tex} {rounded}" if len(tex) <= _LONGEST_EXACT else rounded
    return text_inline(Math(variant.language.maths(tex))).strip()


def box_labels(grid: Grid) -> dict[str, str]:
    """Each box's row and column in plain text, by its name. Empty for a lone box."""
    return {
        field.name: ", ".join(
            text_inline(title) for title in (*grid.rows[r : r + 1], *grid.columns[c : c + 1])
        )
        for r, row in enumerate(grid.fields)
        for c, field in enumerate(row)
        if field
    }
