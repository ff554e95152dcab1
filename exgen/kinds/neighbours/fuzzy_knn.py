"""Give a query a degree of membership in each class, from its k nearest neighbours."""

from collections.abc import Iterator, Mapping
from functools import partial
from math import dist
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from exgen import method
from exgen.document import Block, Inline, Math, Strong, say, text
from exgen.document.blocks import paragraph
from exgen.exact import TIE, Fraction, Number, Rational, Special, divide, plain, total, within
from exgen.method import NON_NEGATIVE, PROPORTION, Show, Unusable, Vector, given, step
from exgen.toolkit import tables, voting
from exgen.toolkit.attributes import MixedQuery, MixedTable
from exgen.toolkit.checks import from_to, require_either, require_length
from exgen.toolkit.linear import columns, dot, mean
from exgen.toolkit.metrics import metric_conventions
from exgen.toolkit.mixed_sampling import MixedClassShape, draw_mixed, draw_queried
from exgen.toolkit.neighbours import (
    BY_PLACE,
    DISTANCE_STEPS,
    MATCHES_DECIDE,
    NOT_WEIGHTED,
    QUERY_CASES,
    NearestSettings,
    Neighbours,
    inverse_weights,
    neighbour_rule,
    neighbours,
    unweighted,
    validate_neighbours,
    weight_working,
)
from exgen.toolkit.plots import scatter

# Thirds written as 0.33 must pass.
_SUM_SLACK = Fraction(1, 50)
_TIE_RULE = text("If the largest membership of $Q$ is shared, answer “tie”.")


class FuzzySettings(NearestSettings):
    m: Annotated[method.Exact, from_to(Fraction(11, 10), 10)] = Field(
        2, description="The fuzzifier, from 1.1 to 10. Weights are d^(−2/(m − 1))."
    )

    @property
    def exponent(self) -> Number:
        return divide(2, self.m - 1)


class FuzzyData(MixedTable):
    labels: tables.Labels | None = Field(None, description="Each row's class, if it has just one.")
    memberships: Annotated[
        method.Points | None,
        Field(description="In place of `labels`: each row's grade in each class."),
    ] = None
    classes: tables.Classes = None
    outcome: tables.Outcome = None
    query: MixedQuery

    @model_validator(mode="before")
    @classmethod
    def _grades_by_name(cls, written: Any) -> Any:
        """A row's grades may be written `{A: 0.7, B: 0.3}`; a class left out has grade 0."""
        grades = written.get("memberships") if isinstance(written, dict) else None
        if not (isinstance(grades, list) and all(isinstance(row, Mapping) for row in grades)):
            return written
        listed = written.get("classes")
        named = [*(listed if isinstance(listed, list) else ()), *(c for row in grades for c in row)]
        classes = list(dict.fromkeys(map(str, named)))
        rows = [{str(name): grade for name, grade in row.items()} for row in grades]
        table = [[row.get(name, 0) for name in classes] for row in rows]
        return {**written, "classes": listed or classes, "memberships": table}

    @model_validator(mode="after")
    def _is_graded_once(self) -> Self:
        said = text("Give either a class for each row or its memberships, and not both.")
        require_either(self, "labels", "memberships", said)
        if self.memberships is None:
            return self
        if not self.classes or len(set(self.classes)) != len(self.memberships[0]):
            cause = "`classes` does not name the columns of `memberships`"
            said = text("Give each column of the memberships its own class.")
            raise Unusable(cause, "give each column its own name", ("classes",), said=said)
        require_length(self.memberships, len(self.rows), "memberships", "row")
        for index, grades in enumerate(self.memberships):
            if min(grades) < 0 or max(grades) > 1 or not within(total(grades), 1, _SUM_SLACK):
                cause = f"the memberships of row {index + 1} are not shares of 1"
                remedy = "give grades from 0 to 1 that add up to 1"
                said = text(
                    "The memberships of row %(row)s must lie from 0 to 1 and add up to 1.",
                    row=index + 1,
                )
                raise Unusable(cause, remedy, ("memberships", index), said=said)
        return self

    def grades(self, row: int) -> Mapping[str, Rational]:
        """The membership of a row, counted from 1, in each class."""
        if self.memberships:
            return dict(zip(tables.classes_of(self), self.memberships[row - 1], strict=True))
        assert self.labels
        return {name: int(name == self.labels[row - 1]) for name in tables.classes_of(self)}


class FuzzyShape(MixedClassShape):
    graded: bool = Field(False, description="Give each row a grade in every class, not a label.")


def _graded(stream: method.Draw, shape: FuzzyShape, settings: FuzzySettings) -> dict[str, Any]:
    """Grades in tenths: most stay with a row's own class, and some go to the next nearest."""
    fields = draw_queried(stream, shape, settings)
    if not shape.graded:
        return fields
    classes, pairs = fields["classes"], list(zip(fields["rows"], fields["labels"], strict=True))
    centres = {
        name: [float(mean(column)) for column in columns([r for r, own in pairs if own == name])]
        for name in classes
    }
    table = []
    for row, own in pairs:
        away = {name: dist(row, centre) for name, centre in centres.items()}
        rival = min((name for name in classes if name != own), key=away.__getitem__)
        doubt = away[own] / (away[own] + away[rival] or 1)
        lent = min(4, int(7 * doubt + stream.uniform()))
        tenths = {own: 10 - lent, rival: lent}
        table.append([Fraction(tenths.get(name, 0), 10) for name in classes])
    return fields | {"memberships": table, "labels": None}


def question(data: FuzzyData, settings: FuzzySettings) -> Iterator[Block]:
    classes = tables.classes_of(data) if data.memberships else ()
    grades: list[list[Inline]] = [
        [*tables.numbers(own), "?"] for own in columns(data.memberships or ())
    ]
    yield tables.with_columns(
        tables.data_table(data), [(Math("u"), f"({name})") for name in classes], *grades
    )
    yield from scatter(data)
    yield from metric_conventions(data, settings)
    grading = (
        text("The table gives each row's membership $u$ in each class.")
        if data.memberships
        else text("Each row has membership 1 in its own class and 0 in the others.")
    )
    weight = text(
        "Weight each neighbour by $d^{-2/(m - 1)}$, with $m = %(m)s$.", m=given(settings.m)
    )
    yield paragraph((neighbour_rule(settings), weight, MATCHES_DECIDE, grading, _TIE_RULE))


@step(
    NON_NEGATIVE,
    BY_PLACE,
    prompt="Find the weight of each neighbour, nearest first.",
    formula=r"w = \frac{1}{d^{2/(m - 1)}}",
)
def weights(settings: FuzzySettings, distances: Vector, neighbours: Neighbours) -> Vector:
    return inverse_weights(distances, neighbours, settings.exponent)


@weights.explain
def _explain_weights(
    show: Show, settings: FuzzySettings, distances: Vector, neighbours: Neighbours
) -> Iterator[Block]:
    if all(distances[row - 1] != 0 for row in neighbours):
        m, e = given(settings.m), plain(settings.exponent)
        yield say("With $m = %(m)s$ the exponent is $2/(m - 1) = %(exponent)s$.", m=m, exponent=e)
    yield from weight_working(show, distances, neighbours, settings.exponent, "w")


@weights.mistake("wrong_exponent", "You used the exponent 1/(m − 1). It is 2/(m − 1).")
def _half_exponent(settings: FuzzySettings, distances: Vector, neighbours: Neighbours) -> Vector:
    return inverse_weights(distances, neighbours, divide(settings.exponent, 2))


_unweighted = weights.mistake("plain_vote_fractions", NOT_WEIGHTED)(unweighted)


@step(
    NON_NEGATIVE,
    tables.BY_CLASS,
    title="Weighted votes",
    prompt="For each class, add up weight times membership over the neighbours.",
    formula=r"v_c = \sum_i w_i \, u_{ic}",
)
def votes(data: FuzzyData, neighbours: Neighbours, weights: Vector) -> voting.Tally:
    grades = [data.grades(row) for row in neighbours]
    return {name: dot(weights, [own[name] for own in grades]) for name in tables.classes_of(data)}


@votes.explain
def _explain_votes(
    show: Show, data: FuzzyData, neighbours: Neighbours, weights: Vector, votes: voting.Tally
) -> Iterator[Block]:
    pairs = list(zip(weights, map(data.grades, neighbours), strict=True))
    terms = (
        show.sum(rf"{show(weight)} \times {given(own[name])}" for weight, own in pairs)
        for name in votes
    )
    cells = [show.cell(own, value=vote) for own, vote in zip(terms, votes.values(), strict=True)]
    yield tables.by_columns((text("Class"), text("Weighted vote")), votes, cells, align="ll")


@votes.mistake(
    "grades_ignored",
    "You gave each neighbour wholly to its main class. Share its weight by its memberships.",
    when=lambda data, settings: bool(data.memberships),
)
def _hardened(data: FuzzyData, neighbours: Neighbours, weights: Vector) -> voting.Tally:
    main = [voting.leaders(data.grades(row))[0] for row in neighbours]
    return {
        name: dot(weights, [int(own == name) for own in main]) for name in tables.classes_of(data)
    }


# Grades need only add up to about 1, and then the votes do not quite add up to the weights.
@step(when=lambda data, settings: bool(data.memberships))
def total_weight(weights: Vector) -> Number:
    return total(weights)


_total_vote = total_weight.otherwise(lambda votes: total(votes.values()))


def _membership_total(data: FuzzyData, settings: FuzzySettings) -> Number:
    """It is 1, unless the rows' own grades fall a little short of that or pass it."""
    if all(total(grades) == 1 for grades in data.memberships or ()):
        return 1
    return total(method.Work(method.Plan(_STEPS, data, settings), data)["memberships"].values())


@step(
    PROPORTION,
    tables.BY_CLASS,
    prompt="Find the membership of $Q$ in each class.",
    formula=r"u_c(Q) = \frac{\sum_i w_i \, u_{ic}}{\sum_i w_i}",
    total=_membership_total,
)
def memberships(votes: voting.Tally, total_weight: Number) -> voting.Tally:
    return {name: divide(vote, total_weight) for name, vote in votes.items()}


memberships.route(lambda votes, weights: memberships.recipe.function(votes, total(weights)))


@memberships.explain
def _explain_memberships(
    show: Show, weights: Vector, votes: voting.Tally, total_weight: Number
) -> Iterator[Block]:
    terms = show.sum(map(show, weights))
    summed = f"{terms} {show.equals(terms)} {show(total_weight)}"
    yield say("The weights add up to $%(sum)s$.", sum=summed)
    yield voting.share_table(show, votes, total_weight, text("Membership of $Q$"))


@memberships.mistake("not_normalised", "You did not divide by the sum of the weights.")
def _undivided(votes: voting.Tally) -> voting.Tally:
    return votes


@voting.conclusion(method.Label(tables.classes_of, (TIE,)), voting.LARGEST_WINS)
def label(memberships: voting.Tally) -> str | Special:
    leading = voting.leaders(memberships)
    return leading[0] if len(leading) == 1 else TIE


label.route(lambda votes: label.recipe.function(votes))


@label.explain
def _explain_label(memberships: voting.Tally, label: str | Special) -> Iterator[Block]:
    if label is TIE:
        yield voting.tie_between(voting.leaders(memberships))
    else:
        yield say("The membership is largest in class %(label)s.", label=Strong(str(label)))


label.ill_posed("vote_tie", "two classes share the largest membership", _TIE_RULE)(
    lambda label: label is TIE
)

_STEPS = (
    *DISTANCE_STEPS,
    *(neighbours, weights, votes, total_weight, _total_vote, memberships, label),
)
KIND = method.Kind(
    title="Fuzzy k-nearest neighbours",
    settings=FuzzySettings,
    data=FuzzyData,
    shape=FuzzyShape,
    steps=_STEPS,
    ask=("distances", "neighbours", "memberships", "label"),
    draw=partial(draw_mixed, FuzzyData, draw_numbers=_graded),
    question=question,
    validate=validate_neighbours,
    cases={
        "weighting_overturns_majority": method.Case(
            "An unweighted vote would go to another class.",
            lambda work: voting.changes_label(work, work.but([_unweighted])),
        ),
        **QUERY_CASES,
    },
)
