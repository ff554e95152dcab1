"""Fill a gap in a table with the mean of the nearest rows' values."""

from collections.abc import Iterator
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from exgen import method
from exgen.document import Block, Equation, Paragraph, counted, say, text
from exgen.document.blocks import paragraph
from exgen.exact import UNDEFINED, Number, Special, divide, sqrt, total
from exgen.kinds.applications import _gap_filling as filling
from exgen.kinds.applications._gap_filling import GapToFill, Ranked
from exgen.method import NON_NEGATIVE, NUMBER, Draw, Show, Text, Vector, frac, setting, step
from exgen.toolkit.averaging import averaging_rule
from exgen.toolkit.bounds import among
from exgen.toolkit.checks import require_length
from exgen.toolkit.gaps import GappyPoints, GappyRow, in_common
from exgen.toolkit.linear import dot, mean
from exgen.toolkit.metrics import metric_name
from exgen.toolkit.metrics.definitions import gaps, power_sum
from exgen.toolkit.metrics.steps import k_rule
from exgen.toolkit.neighbours import LOWER_ROW_IS_NEARER, MATCHES_DECIDE, Neighbours, WeightSettings
from exgen.toolkit.sampling import MAX_DRAWN_ROWS, VectorShape
from exgen.toolkit.tables import Features, by_row, row_name, symbols

_GAP = {"row": "names", "feature": "features"}


class ImputationSettings(method.Settings):
    k: int = Field(2, ge=1, description="How many neighbours.")
    metric: Literal["euclidean", "manhattan"] = Field(
        "euclidean", description="Measured over the features that both rows have."
    )
    gaps: Literal["scaled_up", "left_out"] = Field(
        "scaled_up",
        description="Whether the sum is scaled up to all the features, as scikit-learn does.",
    )
    weights: Literal["uniform", "inverse"] = Field(
        "uniform", description="1 or 1/d. At distance 0 the exact matches alone decide."
    )

    @property
    def p(self) -> int:
        return 2 if self.metric == "euclidean" else 1


class ImputationData(method.Data):
    features: Features = None
    rows: GappyPoints = Field(description='The table. A gap is `null`, `"?"`, `"-"` or `NA`.')
    row: Text | None = Field(None, description="The row of the gap to fill, if there are several.")
    feature: Text | None = Field(None, description="Its column, by name or number.")

    @model_validator(mode="before")
    @classmethod
    def _name_the_gap(cls, given: Any) -> Any:
        return filling.with_gap_named(given, "rows", _GAP)

    @model_validator(mode="after")
    def _fits(self) -> Self:
        require_length(self.features, len(self.rows[0]), "features", "column of `rows`")
        filling.require_named(self, *_GAP)
        assert self.gap
        return self

    @property
    def gap(self) -> GapToFill:
        row = filling.place(self.row or "", None, len(self.rows), "row")
        column = filling.place(self.feature or "", self.features, len(self.rows[0]), "feature")
        return GapToFill(self.rows, row, column)


class ImputationShape(VectorShape):
    rows: int = Field(6, ge=3, le=MAX_DRAWN_ROWS, description="How many rows.")
    missing: int = Field(
        1, ge=0, description="With three features or more: how many other rows also lack a value."
    )

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if len(self.columns(width=4)) < 2:
            cause = "there are too few features to leave gaps in"
            raise method.Unusable(cause, "add one", ("features",))
        return self


def draw(stream: Draw, shape: ImputationShape, settings: ImputationSettings) -> ImputationData:
    """The features vary together, or no row could tell of another. The gap is in the last row."""
    features = shape.columns(width=4)
    pairs = [(f, stream.choice(f.signs)) for f in features]
    rows: list[list[Any]] = [
        [f.at(stream.normal(0.5 + sign * size, 0.15)) for f, sign in pairs]
        for size in (0.8 * stream.uniform() - 0.4 for _ in range(shape.rows))
    ]
    column, *others = stream.shuffled(range(len(features)))
    rows[-1][column] = None
    for row in stream.sample(rows[:-1], shape.missing if others[1:] else 0):
        row[stream.choice(others)] = None
    table = {"features": shape.names, "rows": rows, "row": len(rows), "feature": column + 1}
    return ImputationData.model_validate(table)


def validate(data: ImputationData, settings: ImputationSettings) -> None:
    own = data.gap.own
    usable = [row for row in data.gap.donor_rows if in_common(own, row)[0]]
    filling.require_donors(len(usable), settings.k)


def question(data: ImputationData, settings: ImputationSettings) -> Iterator[Block]:
    gap, headings = data.gap, data.features or symbols("x", len(data.rows[0]))
    yield filling.gap_table(gap, headings)
    shared = WeightSettings.model_construct(metric=settings.metric, weights=settings.weights)
    shared_only = text("Compare two rows on only the features that both have.")
    scaling_up = text(
        "If those are $c$ of the $m = %(m)s$ features, multiply the sum in the distance "
        "by $m / c$.",
        m=len(headings),
    )
    rules = [k_rule(settings.k, metric_name(shared)), shared_only]
    if settings.gaps == "scaled_up":
        rules.append(scaling_up)
    if len(gap.donors) < len(data.rows) - 1:
        rules.append(text("A row that also lacks the value wanted is no neighbour."))
    yield paragraph((*rules, LOWER_ROW_IS_NEARER, averaging_rule(shared)))


def _sum(a: GappyRow, b: GappyRow, p: int, scaled_up: bool) -> Number | Special:
    if not (differences := gaps(*in_common(a, b))):
        return UNDEFINED
    return power_sum(differences, p) * (divide(len(a), len(differences)) if scaled_up else 1)


def _measured(gap: GapToFill, settings: ImputationSettings, rooted: bool = True) -> tuple[Any, ...]:
    own, p, scaled_up = gap.own, settings.p, settings.gaps == "scaled_up"
    sums = [_sum(own, row, p, scaled_up) for row in gap.donor_rows]
    return tuple([x if isinstance(x, Special) or p == 1 or not rooted else sqrt(x) for x in sums])


def _form(settings: ImputationSettings, factor: str, terms: str) -> str:
    inside = terms if settings.gaps == "left_out" else f"{factor} {terms}"
    return rf"\sqrt{{{inside}}}" if settings.p == 2 else inside


_TERM = {1: r"\lvert %s \rvert", 2: "(%s)^2"}


@step(
    NON_NEGATIVE,
    filling.by_donor(lambda data, settings: data.gap),
    prompt=lambda data, settings: text(
        "Find the distance from %(row)s to each of these rows.", row=row_name(data.gap.row)
    ),
    formula=lambda data, s: (
        "d(a, b) = " + _form(s, r"\frac{m}{c}", r"\sum_j " + _TERM[s.p] % "a_j - b_j")
    ),
)
def distances(data: ImputationData, settings: ImputationSettings) -> Vector:
    return _measured(data.gap, settings)


distances.ill_posed("exact_match", "a row is at distance 0")(lambda distances: 0 in distances)


@distances.mistake("gap_as_zero", "You took a gap as 0. Leave that feature out for both rows.")
def _zeros(data: ImputationData, settings: ImputationSettings) -> Vector:
    own, *others = ([x or 0 for x in row] for row in (data.gap.own, *data.gap.donor_rows))
    sums = [power_sum(gaps(own, row), settings.p) for row in others]
    return tuple(map(sqrt, sums) if settings.p == 2 else sums)


distances.mistake(
    "not_scaled_up",
    "You did not scale up for the features left out. Multiply the sum by m/c.",
    when=setting("gaps", "scaled_up"),
)(lambda data, settings: _measured(data.gap, settings.model_copy(update={"gaps": "left_out"})))
distances.mistake(
    "no_square_root", "You left out the square root.", when=setting("p", 2), isolated=True
)(lambda data, settings: _measured(data.gap, settings, rooted=False))


@distances.explain
def _explain_distances(
    show: Show, data: ImputationData, settings: ImputationSettings, distances: Vector
) -> Iterator[Block]:
    own, cells = data.gap.own, []
    for row, distance in zip(data.gap.donor_rows, distances, strict=True):
        a, b = in_common(own, row)
        differences = (f"{show(x)} - {show.term(y)}" for x, y in zip(a, b, strict=True))
        terms = show.sum(_TERM[settings.p] % difference for difference in differences)
        factor = frac(len(own), len(a))
        forms = (
            _form(settings, factor, terms if settings.gaps == "left_out" else f"[{terms}]"),
            _form(settings, factor + r" \times", show(power_sum(gaps(a, b), settings.p))),
        )
        cells.append(show.cell(*forms if a else (), value=distance))
    yield by_row([text("Distance")], cells, rows=data.gap.donors)


@step()
def ranked(data: ImputationData, distances: Vector) -> Ranked:
    return filling.ranked_by(data.gap, distances, 1)


neighbours = filling.neighbours_step(
    lambda data, settings: data.gap,
    prompt=lambda data, settings: counted(
        "Which row is nearest to %(row)s?",
        "List the %(count)s rows nearest to %(row)s.",
        settings.k,
        row=row_name(data.gap.row),
    ),
    hint=text("Sort the rows by their distance, smallest first, and take the first $k$."),
    heading=text("Distance"),
    wrong_end=text("You took the farthest rows. The nearest have the smallest distances."),
)


@step(when=setting("weights", "inverse"))
def weights(ranked: Ranked, neighbours: Neighbours) -> Vector:
    near = filling.scores_of(ranked, neighbours)
    return tuple(int(d == 0) if 0 in near else divide(1, d) for d in near)


_equal_weights = weights.otherwise(lambda neighbours: (1,) * len(neighbours))
_MEANS = {
    "uniform": r"\hat{x} = \frac{1}{k} \sum_{i=1}^{k} x_i",
    "inverse": r"\hat{x} = \frac{\sum_i x_i / d_i}{\sum_i 1 / d_i}",
}


@step(
    NUMBER,
    title="Value for the gap",
    prompt="Find the value for the gap marked “?”.",
    formula=lambda data, settings: _MEANS[settings.weights],
)
def value(data: ImputationData, neighbours: Neighbours, weights: Vector) -> Number:
    return divide(dot(weights, data.gap.values(neighbours)), total(weights))


@value.explain
def _explain_value(
    show: Show,
    data: ImputationData,
    settings: ImputationSettings,
    ranked: Ranked,
    neighbours: Neighbours,
    value: Number,
) -> Iterator[Block]:
    gap, matches = data.gap, [row for row in neighbours if ranked[row] == 0]
    yield say("Take the neighbours' values from the column of the gap.")
    if settings.weights == "uniform":
        working = show.mean(gap.values(neighbours))
    elif matches:
        yield Paragraph(MATCHES_DECIDE)
        working = show.mean(gap.values(matches))
    else:
        pairs = list(zip(gap.values(neighbours), (ranked[row] for row in neighbours), strict=True))
        top = show.sum(f"{show.term(x)} / {show(d)}" for x, d in pairs)
        working = frac(top, show.sum(f"1 / {show(d)}" for _, d in pairs))
    yield Equation(show.chain(r"\hat{x}", working, value=value))
    heading = data.features[gap.column - 1] if data.features else text("Value")
    yield from filling.plot(gap, ranked, neighbours, value, text("Distance"), heading)


value.mistake(
    "sum_for_mean",
    "You added the values but did not divide.",
    when=lambda data, settings: settings.k > 1 and settings.weights == "uniform",
)(lambda data, neighbours: total(data.gap.values(neighbours)))
value.mistake(
    "wrong_weighting",
    "You gave the neighbours equal weight. Weight them by distance.",
    when=lambda data, settings: settings.k > 1 and settings.weights == "inverse",
)(lambda data, neighbours: mean(data.gap.values(neighbours)))
value.mistake(
    "column_mean", "That is the mean of the whole column. Take only the neighbours' values."
)(lambda data: mean(data.gap.values(data.gap.donors)))
value.ill_posed("equal_values", "the neighbours all have one value")(
    lambda data, neighbours: len(neighbours) > 1 == len(set(data.gap.values(neighbours)))
)
value.requires(lambda data, value: among(value, data.gap.values(data.gap.donors)))

KIND = method.Kind(
    title="Filling a gap from the nearest rows",
    steps=(distances, ranked, neighbours, weights, _equal_weights, value),
    ask=("distances", "neighbours", "value"),
    draw=draw,
    question=question,
    validate=validate,
    table=method.TableFields(
        rows="rows", features="features", size="rows", gaps=True, needs_headings=True
    ),
)
