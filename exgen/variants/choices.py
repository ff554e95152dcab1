"""A number asked as multiple choice, with its named mistakes as the distractors."""

from typing import Any

from exgen.exact import UNDEFINED, Fraction, Special, absolute
from exgen.method import Draw, Mistake
from exgen.spec import Part
from exgen.variants.fairness import differ
from exgen.variants.variant import Choice, Variant, answer_text

_FILLER_TRIES = 200
_SIDED_TRIES = 60
_Option = tuple[list[Any], Mistake | None]


def draw_choices(variant: Variant, stream: Draw) -> dict[str, tuple[Choice, ...]]:
    return {
        part.name: _options(variant, part, part.rule.choices, stream)
        for part in variant.setup.parts
        if part.rule.choices
    }


def _options(variant: Variant, part: Part, count: int, stream: Draw) -> tuple[Choice, ...]:
    """Mistakes tend to fall on known sides of the answer, so its rank by size is drawn first."""
    right = variant.values(part)
    mistaken = _mistaken(variant, part, stream)
    # At least one distractor is a mistake, if there is any.
    sides = {_is_below(values, right) for values, _ in mistaken}
    below = stream.integer(sides == {True}, count - 1 - (sides == {False}))
    room = {True: below, False: count - 1 - below}
    taken: list[_Option] = [(right, None)]

    def offer(values: list[Any], mistake: Mistake | None, any_side: bool = False) -> None:
        side = _is_below(values, right)
        fits = len(taken) < count and (any_side or room[side] > 0)
        if fits and all(differ(part, values, other) for other, _ in taken):
            taken.append((values, mistake))
            room[side] -= 1

    for values, mistake in mistaken:
        # With fixed data there is just one question, and so no pattern to learn.
        offer(values, mistake, any_side=variant.problem.data is not None)
    for attempt in range(_FILLER_TRIES):
        if len(taken) < count:
            reach = 3 + attempt // 10
            near = [_near(part, v, stream.integer(-reach, reach), stream) for v in right]
            if all(differ(part, near, values) for values, _ in mistaken):
                # An answer at the end of its range has no room on one side.
                offer(near, None, any_side=attempt >= _SIDED_TRIES)
    for values, mistake in mistaken:
        offer(values, mistake, any_side=True)
    return tuple(
        Choice(
            tuple(answer_text(part, value) for value in values),
            values is right,
            made.code if made else None,
        )
        for values, made in stream.shuffled(taken)
    )


def _mistaken(variant: Variant, part: Part, stream: Draw) -> list[_Option]:
    """The different wrong answers that mistakes give, in random order."""
    found: list[_Option] = []
    for mistake in stream.shuffled(variant.setup.reaching[part]):
        values = variant.mistaken(part, mistake)
        is_whole = not any(value is None or value is UNDEFINED for value in values)
        if not is_whole or not differ(part, values, variant.values(part)):
            continue
        twins = [i for i, (other, _) in enumerate(found) if not differ(part, values, other)]
        if not twins:
            found.append((values, mistake))
        elif (named := found[twins[0]][1]) and named.code != mistake.code:
            found[twins[0]] = found[twins[0]][0], None  # two mistakes give it, so name neither
    return found


def _is_below(values: list[Any], right: list[Any]) -> bool:
    own, key = ([0 if isinstance(v, Special) else v for v in cells] for cells in (values, right))
    return own < key


def _near(part: Part, value: Any, steps: int, stream: Draw) -> Any:
    """A possible value some way from the right one, and written to the same precision."""
    answer, rule = part.answer, part.rule
    value = 1 if isinstance(value, Special) else rule.round(value)
    stride = max(absolute(value) * Fraction(stream.integer(8, 16), 100), 3 * rule.margin(value))
    if rule.count or (value.denominator == 1 and answer.high is None):
        stride = max(1, round(float(stride)))
    moved = rule.round(value + steps * stride)
    return moved if answer.is_within_bounds(moved) else value
