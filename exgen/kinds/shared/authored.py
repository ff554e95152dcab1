"""Fields in which authors write their own words, maths and formulas."""

from collections.abc import Callable
from typing import Annotated

from pydantic import AfterValidator, PlainValidator, WithJsonSchema

from exgen.document.markdown import parse_inline
from exgen.document.tex import checked_tex
from exgen.method import Unusable

_LONGEST = 2000


def _line(value: object) -> str:
    if not isinstance(value, (str, int, float)):
        remedy = "write it in quotes if it holds `: ` or starts with a bracket"
        raise Unusable("expected a line of text", remedy)
    if not (written := " ".join(str(value).split())):
        raise Unusable("the text is empty", "fill it in")
    if len(written) > _LONGEST:
        raise Unusable(f"the text is over {_LONGEST:,} characters long", "shorten it")
    return written


def _printable(check: Callable[[str], object]) -> AfterValidator:
    def checked(written: str) -> str:
        try:
            check(written)
        except ValueError as error:
            raise Unusable(f"the text cannot be printed ({error})", "correct it") from None
        return written

    return AfterValidator(checked)


def _expression(value: object) -> str:
    """YAML reads `[a, b]` as a list before we see it, so it is written out again."""
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(map(_expression, value))}]"
    return _line(value)


Line = Annotated[
    str, PlainValidator(_line), WithJsonSchema({"type": ["string", "number", "boolean"]})
]
Wording = Annotated[Line, _printable(parse_inline)]
Symbol = Annotated[
    Line, AfterValidator(lambda written: written.strip("$")), _printable(checked_tex)
]
Expression = Annotated[
    str, PlainValidator(_expression), WithJsonSchema({"type": ["string", "number", "array"]})
]
