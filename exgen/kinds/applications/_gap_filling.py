"""What the kinds share that fill one gap of a table from the rows most like its own."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from exgen.document import Block, Figure, Inline, Line, Math, Point, Scale, Strong, Table, text
from exgen.errors import suggest
from exgen.exact import UNDEFINED, Number, Rational
from exgen.messages import Words
from exgen.method import Axis, Given, Rows, Show, Step, Unusable, Vector, given, step
from exgen.toolkit.gaps import GappyRow
from exgen.toolkit.neighbours import Neighbours, is_tied_at, nearest_found
from exgen.toolkit.tables import BY_ROW, row_name

Ranked = Mapping[int, Number]
"""By row, the scores of those that can be neighbours, the nearest first."""
_MOST_PLOTTED = 30


class GapToFill(NamedTuple):
    """A table, and the row and column to fill, both from 1."""

    rows: Sequence[GappyRow]
    row: int
    column: int

    @property
    def own(self) -> GappyRow:
        """The gap's row. A value in the gap's place is held back."""
        return [None if n == self.column else x for n, x in enumerate(self.rows[self.row - 1], 1)]

    @property
    def shown(self) -> list[GappyRow]:
        return [self.own if n == self.row else row for n, row in enumerate(self.rows, 1)]

    @property
    def donors(self) -> Neighbours:
        """The other rows that have a value in the gap's column."""
        cells = enumerate((row[self.column - 1] for row in self.rows), 1)
        return tuple([n for n, value in cells if value is not None and n != self.row])

    @property
    def donor_rows(self) -> list[GappyRow]:
        return [self.rows[row - 1] for row in self.donors]

    def values(self, rows: Sequence[int]) -> list[Rational]:
        """Theirs in the gap's column."""
        found = [self.rows[row - 1][self.column - 1] for row in rows if row != self.row]
        if len(values := [x for x in found if x is not None]) < len(rows):
            raise ArithmeticError("one of the rows has no value to give")
        return values


def place(written: str, names: Sequence[str] | None, count: int, key: str) -> int:
    """The number of the row or column with that name, or else with that number."""
    folded = [name.casefold() for name in names or ()]
    if folded.count(written.casefold()) == 1:
        return folded.index(written.casefold()) + 1
    if (digits := written.lstrip("Pp")).isdecimal() and 1 <= int(digits) <= count:
        return int(digits)
    cause = f"`{key}` is `{written}`, which is not one {key} of the table"
    by_number = f"its number from 1 to {count}"
    remedy = (
        suggest(written, names, f"give its name, or {by_number}") if names else f"give {by_number}"
    )
    said = text("Give a number from %(low)s to %(high)s.", low=1, high=count)
    raise Unusable(cause, remedy, (key,), said=said)


def with_gap_named(data: Any, table: str, keys: Mapping[str, str]) -> Any:
    """Data as written, with the row and column to fill if they go without saying: those of the
    only gap or the only `?`. `keys` give each one's list of names."""
    rows = data.get(table) if isinstance(data, dict) else None
    if not isinstance(rows, list | tuple) or any(data.get(key) is not None for key in keys):
        return data
    if not rows or not all(row and isinstance(row, list | tuple) for row in rows):
        return data
    cells = {(i, j): x for i, row in enumerate(rows) for j, x in enumerate(row)}
    gaps = [at for at, x in cells.items() if not any(map(str.isdigit, str(x)))]
    found = [at for at in gaps if cells[at] == "?"] or gaps
    if len(found) != 1:
        return data

    def named(index: int, names: Any) -> Any:
        is_named = isinstance(names, list | tuple) and index < len(names)
        return names[index] if is_named and names.count(names[index]) == 1 else index + 1

    pairs = zip(keys.items(), found[0], strict=True)
    return data | {key: named(index, data.get(names)) for (key, names), index in pairs}


def require_named(data: Any, row: str, column: str) -> None:
    if None in (getattr(data, row), getattr(data, column)):
        remedy = f"write `?` in that cell alone, or give `{row}` and `{column}`"
        said = text("Say in which row and column the gap to fill is.")
        raise Unusable("it is not clear which gap to fill", remedy, said=said)


def require_donors(usable: int, k: int) -> None:
    if usable < k:
        cause = f"k is {k} but only {usable} of the rows can be compared and have the value wanted"
        said = text(
            "k is %(k)s, but the number of rows that can be neighbours is %(rows)s.",
            k=k,
            rows=usable,
        )
        raise Unusable(cause, "lower `k` or add rows", ("settings", "k"), said=said)


def gap_table(gap: GapToFill, headings: Sequence[Inline]) -> Table:
    def cell(row: int, column: int, value: Rational | None) -> Inline:
        if (row, column) == (gap.row, gap.column):
            return Strong("?")
        return "–" if value is None else Math(given(value))

    rows = tuple(
        (label, *(cell(i, j, value) for j, value in enumerate(row, 1)))
        for i, (label, row) in enumerate(zip(BY_ROW.labels(gap, None), gap.rows, strict=True), 1)
    )
    return Table((text("Row"), *headings), rows, highlight=frozenset([gap.row - 1]))


def by_donor(gap: Given[GapToFill]) -> Axis:
    def labels(data: Any, settings: Any) -> list[Inline]:
        every = BY_ROW.labels(own := gap(data, settings), None)
        return [every[row - 1] for row in own.donors]

    return Axis(labels, numbers=lambda data, settings: gap(data, settings).donors)


def ranked_by(gap: GapToFill, scores: Sequence[Any], sign: int) -> Ranked:
    """The least first, or with -1 the greatest."""
    pairs = [pair for pair in zip(gap.donors, scores, strict=True) if pair[1] is not UNDEFINED]
    return dict(sorted(pairs, key=lambda pair: sign * pair[1]))


def scores_of(ranked: Ranked, neighbours: Neighbours) -> Vector:
    if not ranked.keys() >= set(neighbours):
        raise ArithmeticError("one of the rows has no score")
    return tuple([ranked[row] for row in neighbours])


def neighbours_step(
    gap: Given[GapToFill], prompt: Given[Inline], hint: Inline, heading: Inline, wrong_end: Words
) -> Step:
    """The first k of the step `ranked`. `wrong_end` is the feedback for taking the last k."""
    rows = Rows(lambda data, settings: len(gap(data, settings).rows))

    @step(rows, title="Nearest neighbours", prompt=prompt, hint=hint)
    def neighbours(settings: Any, ranked: Ranked) -> Neighbours:
        return tuple(ranked)[: settings.k]

    @neighbours.ill_posed("distance_tie", "a tie for the k-th place")
    def is_tied(settings: Any, ranked: Ranked) -> bool:
        return is_tied_at(settings.k, list(ranked.values()))

    neighbours.mistake("farthest_rows", wrong_end)(
        lambda settings, ranked: tuple(ranked)[-settings.k :]
    )
    neighbours.mistake("wrong_k", "You took one neighbour too many. Check k.")(
        lambda settings, ranked: tuple(ranked)[: settings.k + 1]
    )
    neighbours.mistake(
        "wrong_k", "You took one neighbour too few. Check k.", when=lambda data, s: s.k > 1
    )(lambda settings, ranked: tuple(ranked)[: settings.k - 1])

    @neighbours.explain
    def _explain(
        show: Show, settings: Any, ranked: Ranked, neighbours: Neighbours
    ) -> Iterator[Block]:
        listed = enumerate(list(ranked.items())[: settings.k + 3], 1)
        yield Table(
            (text("Rank"), text("Row"), heading),
            tuple((str(rank), row_name(row), Math(show(score))) for rank, (row, score) in listed),
            highlight=frozenset(range(settings.k)),
        )
        yield nearest_found(neighbours, is_tied(settings, ranked))

    return neighbours


def plot(
    gap: GapToFill, ranked: Ranked, neighbours: Neighbours, result: Number, x: Words, y: Words
) -> Iterator[Figure]:
    """Each row's value against its score, and the result as a line."""
    rows = list(ranked)[:_MOST_PLOTTED]
    points = [
        Point((float(ranked[row]), float(value)), f"P{row}", ringed=row in neighbours)
        for row, value in zip(rows, gap.values(rows), strict=True)
    ]
    level = tuple((point.at[0], float(result)) for point in (points[0], points[-1]))
    yield Figure(
        text("Scatter plot of the rows, %(y)s against %(x)s.", x=x, y=y),
        (*points, Line(level, "dashed", name=text("Value for the gap"))),
        Scale(x),
        Scale(y),
    )
