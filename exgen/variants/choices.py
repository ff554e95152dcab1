"""A number asked as multiple choice, with its named mistakes as the distractors."""

from typing import Any

from exgen.exact import UNDEFINED, Fraction, Special, absolute
from exgen.method import Draw, Mistake, Numeric
from exgen.spec import Part
from exgen.variants.fairness import differ
from exgen.variants.variant import Choice, Variant, answer_text

_FILLER_TRIES = 200


def draw_choices(variant: Variant, stream: Draw) -> dict[str, tuple[Choice, ...]]:
    return {
        part.name: _options(variant, part, part.rule.choices, stream)
        for part in variant.setup.parts
        if part.rule.choices
    }


def _options(variant: Variant, part: Part, count: int, stream: Draw) -> tuple[Choice, ...]:
    right = variant.values(part)
    taken: list[tuple[list[Any], Mistake | None]] = [(right, None)]

    def offer(values: list[Any], mistake: Mistake | None) -> None:
        if len(taken) == count or any(v is None or v is UNDEFINED for v in values):
            return
        twins = [i for i, (other, _) in enumerate(taken) if not differ(part, values, other)]
        if not twins:
            taken.append((values, mistake))
        elif mistake and (named := taken[twins[0]][1]) and named.code != mistake.code:
            taken[twins[0]] = taken[twins[0]][0], None  # two mistakes give it, so name neither

    reaching = [mistake for mistake, parts in variant.setup.reach.items() if part in parts]
    for mistake in stream.shuffled(reaching):
        offer(variant.values(part, variant.key.but([mistake])), mistake)
    # Fillers lie to one side or round a shifted centre, lest the right option be the middle one.
    shift = stream.integer(-2, 2)
    for attempt in range(_FILLER_TRIES):
        if len(taken) < count:
            reach = 2 + attempt // 10
            offer(
                [_near(part, v, shift + stream.integer(-reach, reach), stream) for v in right], None
            )
    return tuple(
        Choice(
            tuple(answer_text(part, value) for value in values),
            values is right,
            *((made.code, made.feedback) if made else ()),
        )
        for values, made in stream.shuffled(taken)
    )


def _near(part: Part, value: Any, steps: int, stream: Draw) -> Any:
    """A possible value some way from the right one, and written to the same precision."""
    answer, rule = part.answer, part.rule
    assert isinstance(answer, Numeric)
    value = 1 if isinstance(value, Special) else rule.round(value)
    stride = max(absolute(value) * Fraction(stream.integer(8, 16), 100), 3 * rule.margin(value))
    if rule.count or (value.denominator == 1 and answer.high is None):
        stride = max(1, round(float(stride)))
    moved = rule.round(value + steps * stride)
    too_low = answer.low is not None and moved < answer.low
    return value if too_low or (answer.high is not None and moved > answer.high) else moved
