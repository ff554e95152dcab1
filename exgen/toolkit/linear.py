"""Exact statistics and linear algebra on small tables, and how an inverse goes wrong by hand."""

from collections.abc import Callable, Sequence
from operator import mul, sub
from typing import NamedTuple

from exgen.document import Words, text
from exgen.exact import Number, divide, total
from exgen.method import Matrix, Vector


def dot(a: Sequence[Number], b: Sequence[Number]) -> Number:
    return total(map(mul, a, b))


def difference(a: Sequence[Number], b: Sequence[Number]) -> Vector:
    return tuple(map(sub, a, b))


def columns(rows: Sequence[Sequence[Number]]) -> Matrix:
    return tuple(zip(*rows, strict=True))


def mean(values: Sequence[Number]) -> Number:
    return divide(total(values), len(values))


def median(values: Sequence[Number]) -> Number:
    ordered = sorted(values)
    return mean(ordered[(len(ordered) - 1) // 2 : len(ordered) // 2 + 1])


def centred(values: Sequence[Number]) -> Vector:
    centre = mean(values)
    return tuple([value - centre for value in values])


def squares_about(values: Sequence[Number], centre: Number) -> Number:
    deviations = [value - centre for value in values]
    return dot(deviations, deviations)


def squares_by_shortcut(values: Sequence[Number], centre: Number) -> Number:
    """The same about the mean `centre`, worked as Σx² − n x̄²."""
    return dot(values, values) - len(values) * centre * centre


def solve(matrix: Sequence[Sequence[Number]], right: Sequence[Sequence[Number]]) -> Matrix:
    """X such that `matrix` X = `right`, by Gauss-Jordan. Raises ZeroDivisionError if singular."""
    size = len(matrix)
    rows = [[*row, *extra] for row, extra in zip(matrix, right, strict=True)]
    for column in range(size):
        pivot = next((r for r in range(column, size) if rows[r][column] != 0), column)
        rows[column], rows[pivot] = rows[pivot], rows[column]
        scale = divide(1, rows[column][column])
        unit = rows[column] = [value * scale for value in rows[column]]
        for index, row in enumerate(rows):
            if index != column:
                rows[index] = [value - row[column] * u for value, u in zip(row, unit, strict=True)]
    return tuple(tuple(row[size:]) for row in rows)


def inverse(matrix: Sequence[Sequence[Number]]) -> Matrix:
    size = range(len(matrix))
    return solve(matrix, [[int(i == j) for j in size] for i in size])


class WrongInverse(NamedTuple):
    code: str
    feedback: Words
    of: Callable[[Matrix], Matrix]


def _undivided(matrix: Matrix) -> Matrix:
    (a, b), (c, d) = matrix
    return (d, -b), (-c, a)


def _unsigned(matrix: Matrix) -> Matrix:
    (a, b), (c, d) = matrix
    scale = divide(1, a * d - b * c)
    return (d * scale, b * scale), (c * scale, a * scale)


def _reciprocals(matrix: Matrix) -> Matrix:
    return tuple(tuple(divide(1, x) if x else 0 for x in row) for row in matrix)


NO_DETERMINANT = WrongInverse(
    "determinant_left_out",
    text("You left the determinant out of the inverse. Divide every entry by ad − bc."),
    _undivided,
)
SIGNS_KEPT = WrongInverse(
    "inverse_signs_kept",
    text("You kept the signs in the inverse. The two entries off the diagonal change sign."),
    _unsigned,
)
BY_ENTRY = WrongInverse(
    "inverted_by_entry",
    text(
        "You took 1 over each entry, which is not the inverse. Swap the diagonal entries, change "
        "the signs of the other two, and divide by the determinant."
    ),
    _reciprocals,
)
WRONG_INVERSES = NO_DETERMINANT, SIGNS_KEPT, BY_ENTRY
