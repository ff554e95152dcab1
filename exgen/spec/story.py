"""A problem's story: Markdown with `$maths$`, and Jinja over the variant's data."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from exgen.document import Block
from exgen.document.markdown import escape_markdown, parse_markdown
from exgen.exact import Fraction, Real, places_of, plain


def tell(story: str, values: Mapping[str, Any]) -> tuple[Block, ...]:
    """Raises ValueError, saying what is wrong with the story."""
    if "{{" not in story and "{%" not in story:
        return parse_markdown(story)
    from jinja2 import TemplateError

    try:
        return parse_markdown(_template(story).render(values))
    except (TemplateError, ArithmeticError, LookupError, TypeError, RecursionError) as error:
        raise ValueError(str(error)) from None


def _printed(value: Any) -> Any:
    if isinstance(value, (Fraction, Real)):
        return plain(value, 4 if isinstance(value, Real) else places_of(value))
    if isinstance(value, float):
        return f"{value:.10g}"
    if isinstance(value, (tuple, list)):
        return "(" + ", ".join(str(_printed(item)) for item in value) + ")"
    return escape_markdown(value) if isinstance(value, str) else value


@lru_cache(maxsize=256)
def _template(story: str) -> Any:
    return _environment().from_string(story)


@cache
def _environment() -> Any:
    from jinja2 import StrictUndefined
    from jinja2.exceptions import SecurityError
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    class Bounded(ImmutableSandboxedEnvironment):
        intercepted_binops = frozenset(["*", "**"])

        def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
            numbers = all(isinstance(side, (int, float, Fraction)) for side in (left, right))
            if not numbers or (operator == "**" and max(abs(right), abs(left) / 10**15) > 20):
                raise SecurityError(f"`{operator}` takes numbers of a modest size only")
            return super().call_binop(context, operator, left, right)

    return Bounded(undefined=StrictUndefined, finalize=_printed)
