"""Predict a missing rating from the most similar users or items: collaborative filtering."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeAlias

from exgen import method
from exgen.document import Block, Equation, Inline, Math, counted, say, text
from exgen.document.blocks import paragraph
from exgen.exact import Number, absolute, divide, ratio, sqrt, total
from exgen.kinds.applications import _gap_filling as filling
from exgen.kinds.applications._gap_filling import GapToFill, Ranked
from exgen.kinds.applications.rating_prediction.data import RatingData, RatingSettings, draw
from exgen.method import NUMBER, Show, Vector, frac, setting, step
from exgen.toolkit.bounds import among
from exgen.toolkit.gaps import GappyRow, in_common, known
from exgen.toolkit.linear import centred, dot, mean
from exgen.toolkit.metrics.steps import k_rule
from exgen.toolkit.names import fault_in_names
from exgen.toolkit.neighbours import Neighbours
from exgen.toolkit.tables import BY_ROW, by_row, row_name, symbols

Pair: TypeAlias = tuple[Sequence[Number], Sequence[Number]]


def names(data: RatingData, settings: RatingSettings) -> tuple[str, ...]:
    return (data.names if settings.by == "user" else data.items) or ()


def validate(data: RatingData, settings: RatingSettings) -> None:
    if fault := fault_in_names(names(data, settings)):
        raise fault.moved("data")
    usable = [any(a) and any(b) for a, b in _compared(data.gap(settings), settings)]
    filling.require_donors(sum(usable), settings.k)


def _comparing(data: RatingData, settings: RatingSettings) -> Iterator[Inline]:
    gap = data.gap(settings)
    if settings.by == "user":
        yield text("Each row holds one user's ratings, and a dash means no rating.")
    else:
        yield text("Each row holds one item's ratings, and a dash means no rating.")
    if settings.measure == "cosine":
        yield text("Compare two rows by their cosine similarity, in the columns that both have.")
    else:
        yield text("Compare two rows by Pearson's correlation, in the columns that both have.")
        if settings.pearson_means == "shared":
            yield text("Take its means over those columns alone.")
        else:
            yield text("Take its means over all the ratings of each row.")
    if len(gap.donors) < len(gap.rows) - 1:
        yield text("A row that also lacks the value wanted is no neighbour.")
    yield k_rule(settings.k)
    yield text("Of equally similar rows, take the lower number.")


def _predicting(settings: RatingSettings) -> Iterator[Inline]:
    if settings.centred:
        yield text(
            "To predict, add to the row's own mean the neighbours' differences from their means, "
            "weighted by similarity."
        )
        yield text("Take these means over all the ratings of each row.")
    else:
        yield text("To predict, take the neighbours' ratings, weighted by similarity.")
    yield text("Divide the weighted sum by the sum of the similarities' absolute values.")


def question(data: RatingData, settings: RatingSettings) -> Iterator[Block]:
    gap, is_by_user = data.gap(settings), settings.by == "user"
    headings = data.items if is_by_user else data.names
    yield filling.gap_table(gap, headings or symbols("I" if is_by_user else "U", len(gap.own)))
    yield paragraph(_comparing(data, settings))
    yield paragraph(_predicting(settings))


@step()
def gap(data: RatingData, settings: RatingSettings) -> GapToFill:
    return data.gap(settings)


_is_pearson = setting("measure", "pearson")


def _takes_row_means(data: RatingData, settings: RatingSettings) -> bool:
    return _is_pearson(data, settings) and (settings.centred or settings.pearson_means == "all")


@step(
    NUMBER,
    method.Axis(lambda data, settings: BY_ROW.labels(data.gap(settings), settings)),
    title="Mean ratings",
    prompt="Find the mean of all the ratings in each row.",
    formula=r"\bar{r} = \frac{1}{n} \sum_{j=1}^{n} r_j",
    when=lambda data, settings: settings.centred or _takes_row_means(data, settings),
)
def means(gap: GapToFill) -> tuple[Any, ...]:
    return tuple([ratio(total(values), len(values)) for values in map(known, gap.shown)])


def _scale(data: RatingData) -> tuple[Number, Number]:
    ratings = [rating for row in data.ratings for rating in known(row)]
    return min(ratings), max(ratings)


means.requires(lambda data, means: all(map(partial(among, values=_scale(data)), means)))
_GAPS_AS_ZERO = "gaps_as_zero", text("You took a gap as a rating of 0. Leave it out.")
means.mistake(*_GAPS_AS_ZERO, situational=True)(
    lambda gap: tuple(divide(total(known(row)), len(row)) for row in gap.shown)
)


@means.explain
def _explain_means(show: Show, gap: GapToFill, means: Vector) -> Iterator[Block]:
    each = zip(map(known, gap.shown), means, strict=True)
    yield by_row([text("Mean")], (show.cell(show.mean(row), value=value) for row, value in each))


def _compared(gap: GapToFill, settings: RatingSettings, means: Vector = ()) -> list[Pair]:
    """For each donor, the two vectors whose cosine is its similarity. The rows' `means` are used
    wherever they are the ones needed, so that a slip in one follows through."""
    shown = gap.shown

    def less_mean(values: Sequence[Number], row: int) -> Sequence[Number]:
        if settings.measure == "cosine" or not values:
            return values
        whole = known(shown[row - 1])
        if settings.pearson_means == "shared" and len(values) < len(whole):
            return centred(values)
        centre = means[row - 1] if means else mean(whole)
        return [value - centre for value in values]

    pairs = ((row, in_common(shown[gap.row - 1], shown[row - 1])) for row in gap.donors)
    return [(less_mean(a, gap.row), less_mean(b, row)) for row, (a, b) in pairs]


def _cosines(pairs: Sequence[Pair], root: Callable[[Number], Number] = sqrt) -> tuple[Any, ...]:
    return tuple([ratio(dot(a, b), root(dot(a, a) * dot(b, b))) for a, b in pairs])


@step(when=_takes_row_means)
def row_means(means: Vector) -> Vector:
    return means


@step()
def vectors(gap: GapToFill, settings: RatingSettings, row_means: Vector) -> list[Pair]:
    return _compared(gap, settings, row_means)


def _zero_filled(gap: GapToFill, settings: RatingSettings, whole: bool) -> list[Pair]:
    def filled(row: GappyRow) -> Sequence[Number]:
        values = [x or 0 for n, x in enumerate(row, 1) if whole or n != gap.column]
        return centred(values) if settings.measure == "pearson" else values

    return [(filled(gap.own), filled(row)) for row in gap.donor_rows]


_OTHER_MEANS = {
    "shared": RatingSettings.model_construct(pearson_means="all"),
    "all": RatingSettings.model_construct(),
}
vectors.mistake(*_GAPS_AS_ZERO)(lambda gap, settings: _zero_filled(gap, settings, True))
vectors.mistake(*_GAPS_AS_ZERO, situational=True, isolated=True)(
    lambda gap, settings: _zero_filled(gap, settings, False)
)
vectors.mistake(
    "not_centred", "You used the raw values. Subtract each vector's mean first.", when=_is_pearson
)(lambda gap: _compared(gap, RatingSettings.model_construct(measure="cosine")))
vectors.mistake(
    "other_means",
    "You subtracted the wrong means. Check which ratings the question takes them over.",
    when=_is_pearson,
    situational=True,
)(lambda gap, settings: _compared(gap, _OTHER_MEANS[settings.pearson_means]))


def _similarity_formula(data: RatingData, settings: RatingSettings) -> str:
    cosine = r"s = \frac{u \cdot v}{\lVert u \rVert \, \lVert v \rVert}"
    centring = r", \quad u_j = a_j - \bar{a}, \quad v_j = b_j - \bar{b}"
    return cosine + centring * _is_pearson(data, settings)


@step(
    method.Numeric(-1, 1),
    filling.by_donor(RatingData.gap),
    prompt=lambda data, settings: text(
        "Find the similarity of %(row)s to each of these rows.",
        row=row_name(data.gap(settings).row),
    ),
    formula=_similarity_formula,
)
def similarities(vectors: list[Pair]) -> Vector:
    return _cosines(vectors)


similarities.mistake("no_square_root", "You left out the square root.", situational=True)(
    lambda vectors: _cosines(vectors, lambda product: product)
)


@similarities.explain
def _explain_similarities(
    show: Show, settings: RatingSettings, gap: GapToFill, vectors: list[Pair], similarities: Vector
) -> Iterator[Block]:
    own = row_name(gap.row)
    if settings.measure == "pearson":
        yield say(
            "Keep the columns that both rows have, and subtract each row's mean. That gives $u$ "
            "for %(row)s and $v$ for the other row.",
            row=own,
        )
    else:
        yield say(
            "Keep the columns that both rows have. That gives $u$ for %(row)s and $v$ for the "
            "other row.",
            row=own,
        )
    cells = []
    for (a, b), value in zip(vectors, similarities, strict=True):
        lengths = rf"\sqrt{{{show(dot(a, a))} \times {show(dot(b, b))}}}"
        working = show.cell(frac(show(dot(a, b)), lengths), value=value)
        cells.append((Math(show.vector(a)), Math(show.vector(b)), working))
    header = Math("u"), Math("v"), text("Similarity")
    yield by_row(header, *zip(*cells, strict=True), rows=gap.donors)


@step()
def ranked(gap: GapToFill, similarities: Vector) -> Ranked:
    return filling.ranked_by(gap, similarities, -1)


neighbours = filling.neighbours_step(
    RatingData.gap,
    prompt=lambda data, settings: counted(
        "Which row is most similar to %(row)s?",
        "List the %(count)s rows most similar to %(row)s.",
        settings.k,
        row=row_name(data.gap(settings).row),
    ),
    hint=text("Sort the rows by their similarity, largest first, and take the first $k$."),
    heading=text("Similarity"),
    wrong_end=text("You took the least similar rows. The nearest have the largest similarities."),
)


@neighbours.ill_posed("negative_neighbour", "a neighbour's similarity is not above 0")
def _has_negative(ranked: Ranked, neighbours: Neighbours) -> bool:
    return any(ranked[row] <= 0 for row in neighbours)


@neighbours.ill_posed("idle_neighbour", "a neighbour's similarity is nearly 0")
def _has_idle(ranked: Ranked, neighbours: Neighbours) -> bool:
    return any(5 * absolute(ranked[row]) < 1 for row in neighbours)


weights = step(name="weights")(filling.scores_of)
weights.mistake(
    "wrong_weighting",
    "You gave the neighbours equal weight. Weight them by similarity.",
    when=lambda data, settings: settings.k > 1,
    situational=True,
)(lambda neighbours: (1,) * len(neighbours))


@step()
def divisor(weights: Vector) -> Number:
    return total(map(absolute, weights))


divisor.mistake(
    "signed_denominator",
    "You kept the signs in the denominator. Add up the similarities' absolute values.",
    situational=True,
)(lambda weights: total(weights))
divisor.mistake(
    "weighted_sum_over_k",
    "You divided the weighted sum by the number of neighbours. Divide by the sum of the weights.",
    situational=True,
)(lambda weights: len(weights))


@step(when=setting("centred", True))
def levels(means: Vector) -> Vector:
    """What each row's rating is measured from."""
    return means


_FORMULAS = {
    False: r"\hat{r} = \frac{\sum_i s_i r_i}{\sum_i \lvert s_i \rvert}",
    True: r"\hat{r} = \bar{r} + \frac{\sum_i s_i (r_i - \bar{r}_i)}{\sum_i \lvert s_i \rvert}",
}


@step()
def weighted_sum(gap: GapToFill, levels: Vector, neighbours: Neighbours, weights: Vector) -> Number:
    each = zip(gap.values(neighbours), neighbours, strict=True)
    return dot(weights, [rating - levels[row - 1] for rating, row in each])


@step(
    NUMBER,
    title="Predicted rating",
    prompt="Predict the rating marked “?”.",
    formula=lambda data, settings: _FORMULAS[settings.centred],
)
def prediction(gap: GapToFill, levels: Vector, weighted_sum: Number, divisor: Number) -> Number:
    return levels[gap.row - 1] + divide(weighted_sum, divisor)


prediction.mistake(
    "mean_not_added",
    "That is only the difference from the row's own mean. Add that mean.",
    when=levels.when,
)(lambda weighted_sum, divisor: divide(weighted_sum, divisor))
prediction.mistake(
    "raw_ratings_averaged",
    "You averaged the raw ratings. Subtract each neighbour's mean first.",
    when=levels.when,
)(lambda gap, neighbours, weights, divisor: divide(dot(weights, gap.values(neighbours)), divisor))


@prediction.ill_posed("idle_weights", "the weights hardly change the prediction")
def _is_plain_mean(
    data: RatingData, settings: RatingSettings, neighbours: Neighbours, prediction: Number
) -> bool:
    """Then a plain mean would pass for early rounding. Cosines of ratings are all near 1."""
    (low, high), plain = _scale(data), mean(data.gap(settings).values(neighbours))
    is_close = absolute(prediction - plain) < divide(high - low, 400)
    return is_close and len(neighbours) > 1 and not settings.centred


@prediction.ill_posed("off_the_scale", "the prediction lies beyond every rating")
def _is_off_the_scale(data: RatingData, prediction: Number) -> bool:
    low, high = _scale(data)
    return not low <= prediction <= high


@prediction.explain
def _explain_prediction(
    show: Show,
    settings: RatingSettings,
    gap: GapToFill,
    ranked: Ranked,
    levels: Vector,
    neighbours: Neighbours,
    weighted_sum: Number,
    divisor: Number,
    prediction: Number,
) -> Iterator[Block]:
    terms = []
    for row, rating in zip(neighbours, gap.values(neighbours), strict=True):
        offset = f"({show(rating)} - {show.term(levels[row - 1])})"
        factor = offset if settings.centred else show.term(rating)
        terms.append(rf"{show.term(ranked[row])} \times {factor}")
    forms = [frac(show.sum(terms), show.sum(show(absolute(ranked[row])) for row in neighbours))]
    if settings.centred:
        forms.append(frac(show(weighted_sum), show(divisor)))
        forms = [f"{show(levels[gap.row - 1])} + {form}" for form in forms]
    yield Equation(show.chain(r"\hat{r}", *forms, value=prediction))
    yield from filling.plot(gap, ranked, neighbours, prediction, text("Similarity"), text("Rating"))


KIND = method.Kind(
    title="Predicting a rating",
    steps=(
        *(gap, means, row_means, row_means.otherwise(lambda: ()), vectors, similarities, ranked),
        *(neighbours, weights, divisor, levels, levels.otherwise(lambda gap: (0,) * len(gap.rows))),
        *(weighted_sum, prediction),
    ),
    ask=("means", "similarities", "neighbours", "prediction"),
    draw=draw,
    question=question,
    validate=validate,
    names=names,
    table=method.TableFields(rows="ratings", features="items", gaps=True, needs_headings=True),
    cases={
        "negative_neighbour": method.Case(
            "One of the neighbours has the opposite taste.",
            lambda work: _has_negative(work["ranked"], work["neighbours"]),
            settings={"k": 3},
            allows=("negative_neighbour",),
        )
    },
)
