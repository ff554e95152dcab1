"""The decimal places that suit a problem's numbers, where its spec asks for none."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from exgen.exact import Fraction, Number, Real, absolute, magnitude
from exgen.method import Step, Work
from exgen.spec.rules import FIGURES, USUAL_DECIMALS
from exgen.spec.setup import Setup

_SMALL = Fraction(1, 10)
# Within this of each other, one number passes for both at the usual places.
_ALIKE = Fraction(2, 10**USUAL_DECIMALS)
_FIRST_LOOK = 8
_CLOSE_LOOK = 40
_MOST_PLACES = 140


def numbers_in(value: Any) -> list[Number]:
    if isinstance(value, (tuple, dict)):
        cells = value.values() if isinstance(value, dict) else value
        return [number for cell in cells for number in numbers_in(cell)]
    return [value] if isinstance(value, (int, Real, Fraction)) else []


def suited_places(keys: Iterator[tuple[Setup, Work]]) -> list[tuple[Step, int]]:
    """For each rounded step, given the one key of fixed data or the keys of some trial draws.

    Everyone gets the same places, so a sheet's own say nothing about its answers.
    """
    seen = [_sizes(*pair) for pair in islice(keys, _FIRST_LOOK)]
    if any(0 < size < _SMALL for sizes in seen for size in sizes.values()):
        seen += (_sizes(*pair) for pair in islice(keys, _CLOSE_LOOK - _FIRST_LOOK))
    steps = {step.name: step for sizes in seen for step in sizes}
    named = [{step.name: size for step, size in sizes.items()} for sizes in seen]
    return [(step, _places([own[n] for own in named if own.get(n)])) for n, step in steps.items()]


def _places(sizes: list[Number]) -> int:
    """More than usual if most draws are small, or a fifth of them would pass as 0."""
    sizes.sort()
    if not sizes or (sizes[len(sizes) // 2] >= _SMALL and sizes[len(sizes) // 5] >= _ALIKE / 2):
        return USUAL_DECIMALS
    return min(FIGURES - 1 - magnitude(sizes[len(sizes) // 10]), _MOST_PLACES)


def _sizes(setup: Setup, key: Work) -> Mapping[Step, Number]:
    steps = [step for step in setup.steps if step.name in setup.plan.rounded]
    narrow = list(_narrow_columns(key["data"]))
    return {step: _size(numbers_in(key[step.name]), narrow) for step in steps}


def _size(cells: Sequence[Number], narrow: Sequence[tuple[Number, Number]]) -> Number:
    """How large the differences are that these answers must show; 0 if there is no telling."""
    if not cells:
        return 0
    low, high = min(cells), max(cells)
    sizes = [max(absolute(low), absolute(high))]
    if 0 < sizes[0] < _SMALL:
        return sizes[0]
    if high - low <= _ALIKE:
        sizes.append(high - low)
    # Such as the mean of readings from 7.001 to 7.009, or their standard deviation.
    sizes += (
        most - least
        for least, most in narrow
        if any(least <= cell <= most or 0 < absolute(cell) <= most - least for cell in cells)
    )
    return min((size for size in sizes if size), default=0)


def _narrow_columns(data: Any) -> Iterator[tuple[Number, Number]]:
    """The ends of each column of given numbers that differ, but only a little."""
    for _, field in data:
        if isinstance(field, tuple) and field:
            for column in zip(*field, strict=False) if isinstance(field[0], tuple) else [field]:
                values: Any = set(numbers_in(column))
                if len(values) > 2 and max(values) - min(values) < _SMALL:
                    yield min(values), max(values)
