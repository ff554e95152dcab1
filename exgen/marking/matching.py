"""Whether one answer passes for one value."""

from typing import Any

from exgen.exact import Special
from exgen.reading import Reading
from exgen.spec import Part


def has_form(part: Part, answer: Reading) -> bool:
    return answer.is_decimal or part.rule.form != "decimal"


def match(part: Part, answer: Any, expected: Any) -> Any:
    """The value of the answer if it passes for `expected`; otherwise None."""
    if expected is None:
        return None
    if type(answer) is not Reading:
        return answer if part.same(answer, expected) else None
    if type(expected) is Special or not has_form(part, answer):
        return None
    rule = part.rule
    for value in answer.values:
        if value == expected if rule.form == "exact" else rule.accepts(value, expected):
            return value
    return None
