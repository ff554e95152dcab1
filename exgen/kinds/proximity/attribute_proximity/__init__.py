"""The dissimilarity of objects with nominal, ordinal, numeric and asymmetric attributes."""

from collections.abc import Callable, Iterator
from itertools import combinations, islice
from typing import Any, TypeAlias

from exgen.document import Block, Inline, Math, say, text
from exgen.exact import UNDEFINED, Number, Special, divide, ratio, total
from exgen.kinds.proximity.attribute_proximity.attributes import MixedData, MixedShape, draw
from exgen.method import (
    PROPORTION,
    Axis,
    Case,
    Kind,
    Matrix,
    Settings,
    Show,
    Vector,
    Work,
    frac,
    given,
    step,
)
from exgen.toolkit.attributes import Attribute, Value
from exgen.toolkit.metrics.mixed import (
    LEFT_OUT_COUNTED,
    MEAN_CONTRIBUTION,
    NOT_AVERAGED,
    Coded,
    attribute_names,
    contribution,
    contribution_rules,
    counted_terms,
    has_type,
    is_left_out,
    known_values,
    ranked,
    spans,
)
from exgen.toolkit.pairwise import (
    MOST_WORKED,
    lower_pairs,
    matrix_table,
    pair_tex,
    symmetric,
    working_table,
)
from exgen.toolkit.tables import BY_ROW, named_rows, symbols

Cells: TypeAlias = tuple[tuple[Number | Special, ...], ...]


def _shown(value: Value) -> Inline:
    return "?" if value is None else value if isinstance(value, str) else Math(given(value))


def question(data: MixedData, settings: Settings) -> Iterator[Block]:
    rows = (map(_shown, row) for row in data.rows)
    yield named_rows((text("Row"), *attribute_names(data)), symbols("P", len(data.rows)), rows)
    yield from contribution_rules(data)
    if any(all(map(is_left_out, data.features, *pair)) for pair in combinations(data.rows, 2)):
        yield say("If a pair has no feature left, answer “undefined”.")


@step(
    PROPORTION,
    Axis(lambda data, settings: [Math(pair_tex(*pair)) for pair in lower_pairs(len(data.rows))]),
    Axis(attribute_names),
    prompt="Give what each feature contributes to each pair, or “none” if it is left out.",
)
def contributions(data: MixedData, ranked: Coded, spans: Vector) -> Cells:
    return tuple(
        tuple(map(contribution, data.features, ranked[i], ranked[j], spans))
        for i, j in lower_pairs(len(ranked))
    )


@contributions.explain
def _explain_contributions(
    show: Show, data: MixedData, ranked: Coded, spans: Vector, contributions: Cells
) -> Iterator[Block]:
    def cell(feature: Attribute, x: Any, y: Any, span: Number, value: Number | Special) -> Inline:
        if isinstance(value, Special):
            return text("left out: missing") if None in (x, y) else text("left out: both 0")
        if feature.type in ("nominal", "asymmetric"):
            return text("differ: $1$") if value else text("equal: $0$")
        gap = rf"\lvert {show(x)} - {show.term(y)} \rvert"
        return show.cell(frac(gap, show(span)), value=value)

    pairs = list(islice(lower_pairs(len(ranked)), MOST_WORKED))
    rows = (
        map(cell, data.features, ranked[i], ranked[j], spans, values)
        for (i, j), values in zip(pairs, contributions, strict=False)
    )
    yield named_rows(
        (text("Pair"), *attribute_names(data)), [Math(pair_tex(*p)) for p in pairs], rows
    )


def _combined(
    data: MixedData, contributions: Cells, combine: Callable[[list[Number]], Number | Special]
) -> Cells:
    return symmetric(
        len(data.rows),
        lambda i, j: 0 if i == j else combine(counted_terms(contributions[i * (i - 1) // 2 + j])),
    )


@step(
    PROPORTION,
    BY_ROW,
    BY_ROW,
    title="Dissimilarity matrix",
    prompt="Fill in the dissimilarity $d$ of each pair of rows.",
    formula=f"d = {MEAN_CONTRIBUTION}",
    triangle=True,
)
def matrix(data: MixedData, contributions: Cells) -> Cells:
    return _combined(data, contributions, lambda values: ratio(total(values), len(values)))


@matrix.explain
def _explain_matrix(show: Show, contributions: Cells, matrix: Matrix) -> Iterator[Block]:
    rows = (
        (Math(pair_tex(i, j)), show.cell(show.mean(counted_terms(values)), value=matrix[i][j]))
        for (i, j), values in zip(lower_pairs(len(matrix)), contributions, strict=True)
    )
    yield from working_table((text("Pair"), text("Dissimilarity")), rows)
    yield from matrix_table(show, matrix)


matrix.mistake("not_averaged", NOT_AVERAGED, when=lambda data, settings: len(data.features) > 1)(
    lambda data, contributions: _combined(data, contributions, total)
)


@matrix.mistake("left_out_counted", LEFT_OUT_COUNTED, situational=True)
def _over_all_features(data: MixedData, contributions: Cells) -> Cells:
    return _combined(data, contributions, lambda values: divide(total(values), len(data.features)))


@contributions.mistake(
    "left_out_counted", LEFT_OUT_COUNTED, when=has_type("asymmetric"), situational=True
)
def _zeros_counted(data: MixedData, ranked: Coded, spans: Vector) -> Cells:
    as_nominal = Attribute(name=None, type="nominal", levels=None)
    features = tuple(as_nominal if f.type == "asymmetric" else f for f in data.features)
    symmetrical = data.model_copy(update={"features": features})
    cells: Cells = contributions.recipe.function(symmetrical, ranked, spans)
    return cells


def _complement(matrix: Cells) -> Cells:
    return tuple(
        tuple(UNDEFINED if isinstance(d, Special) else 1 - d for d in row) for row in matrix
    )


matrix.mistake(
    "complement", "You mixed up similarity and dissimilarity. Each is 1 minus the other."
)(_complement)


@step(
    PROPORTION,
    BY_ROW,
    BY_ROW,
    prompt="Fill in the similarity $s = 1 - d$ of each pair of rows.",
    formula="s = 1 - d",
    triangle=True,
)
def similarities(matrix: Cells) -> Cells:
    return _complement(matrix)


@similarities.explain
def _explain_similarities(show: Show, similarities: Matrix) -> Iterator[Block]:
    yield say("Subtract each dissimilarity from 1.")
    yield from matrix_table(show, similarities)


def _shares_an_absence(work: Work) -> bool:
    data = work["data"]
    return any(
        feature.type == "asymmetric" and known_values(data, column).count(0) > 1
        for column, feature in enumerate(data.features)
    )


KIND = Kind(
    title="Proximity with mixed attributes",
    data=MixedData,
    shape=MixedShape,
    steps=(ranked, spans, contributions, matrix, similarities),
    ask=("matrix",),
    draw=draw,
    question=question,
    cases={
        "missing_value": Case(
            "A value is missing.",
            lambda work: any(None in row for row in work["data"].rows),
            shape={"missing": 1},
        ),
        "shared_absence": Case("Two rows are both 0 in an asymmetric feature.", _shares_an_absence),
    },
)
