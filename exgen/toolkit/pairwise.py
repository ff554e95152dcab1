"""Symmetric matrices of a value for every pair of rows."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, starmap
from typing import Any, TypeVar

from exgen.document import Block, Inline, Math, Table, say, text
from exgen.exact import Number
from exgen.method import Matrix, Show, Unusable, step
from exgen.toolkit.metrics import Measure, distance_formula, distance_type, with_metric
from exgen.toolkit.tables import BY_ROW, named_rows, symbols

_T = TypeVar("_T")
MAX_PAIRED_ROWS = 200
MOST_WORKED = 15
"""A worked solution shows this many pairs in full."""
_MOST_TABULATED = 12


def limit_rows(rows: Sequence[Any], key: str = "rows", most: int = MAX_PAIRED_ROWS) -> None:
    if len(rows) > most:
        cause = f"`{key}` has {len(rows):,} rows, and every pair of them is compared"
        said = text("Use at most %(most)s rows.", most=most)
        raise Unusable(cause, f"keep at most {most:,}", (key,), said=said)


def lower_pairs(count: int) -> Iterator[tuple[int, int]]:
    """The places below the diagonal, row by row, counted from 0."""
    return ((i, j) for i in range(count) for j in range(i))


def symmetric(count: int, cell: Callable[[int, int], _T]) -> tuple[tuple[_T, ...], ...]:
    """The matrix whose cells on and below the diagonal are `cell(row, column)`."""
    lower = [[cell(i, j) for j in range(i + 1)] for i in range(count)]
    return tuple((*row, *[lower[j][i] for j in range(i + 1, count)]) for i, row in enumerate(lower))


def pair_tex(i: int, j: int, letter: str = "P") -> str:
    return f"P_{{{i + 1}}}, {letter}_{{{j + 1}}}"


def matrix_table(show: Show, matrix: Matrix, letter: str = "P") -> Iterator[Block]:
    """The whole matrix, if it fits a page."""
    if len(matrix[0]) <= _MOST_TABULATED:
        yield say("The whole matrix is:")
        cells = [[Math(show.answer(value)) for value in row] for row in matrix]
        yield named_rows(("", *symbols(letter, len(matrix[0]))), symbols("P", len(matrix)), cells)


def working_table(
    header: tuple[Inline, ...], rows: Iterator[tuple[Inline, ...]]
) -> Iterator[Block]:
    """The first of the rows, each the working for one pair."""
    yield Table(header, tuple(islice(rows, MOST_WORKED)), "c" * (len(header) - 1) + "l")
    if next(rows, None):
        yield say("The other pairs are worked in the same way.")


def distance_working(
    show: Show,
    measure: Measure,
    sides: tuple[Matrix, Matrix],
    pairs: Iterator[tuple[int, int]],
    matrix: Matrix,
    letter: str = "P",
) -> Iterator[Block]:
    def row(i: int, j: int) -> tuple[Inline, ...]:
        working = measure.working(show, sides[0][i], sides[1][j], matrix[i][j])
        return Math(pair_tex(i, j, letter)), Math(working)

    return working_table((text("Pair"), text("Distance")), starmap(row, pairs))


@step(
    distance_type,
    BY_ROW,
    BY_ROW,
    title="Distance matrix",
    prompt=with_metric(text("Fill in the distance between each pair of rows.")),
    formula=distance_formula,
    triangle=True,
)
def matrix(measure: Measure, scaled_rows: Matrix) -> Matrix:
    # Russell-Rao alone puts a row at a distance from itself.
    self_is_zero = measure.settings.metric != "russell_rao"

    def cell(i: int, j: int) -> Number:
        return 0 if i == j and self_is_zero else measure.between(scaled_rows[i], scaled_rows[j])

    return symmetric(len(scaled_rows), cell)


@matrix.explain
def _explain(show: Show, measure: Measure, scaled_rows: Matrix, matrix: Matrix) -> Iterator[Block]:
    yield say("The distance is the same both ways, so each pair is worked once.")
    pairs = lower_pairs(len(matrix))
    yield from distance_working(show, measure, (scaled_rows, scaled_rows), pairs, matrix)
    yield from matrix_table(show, matrix)
