"""From weighted neighbours to a class."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from pydantic import Field

from exgen.document import Block, Inline, Math, Paragraph, Strong, Table, counted, say, series, text
from exgen.exact import NONE, REJECT, TIE, Number, Special, ratio, total
from exgen.method import (
    NON_NEGATIVE,
    PROPORTION,
    Case,
    Given,
    Label,
    Numeric,
    Recipe,
    Show,
    Step,
    Vector,
    Work,
    frac,
    step,
)
from exgen.toolkit.neighbours import (
    LOWER_ROW_IS_NEARER,
    MATCHES_DECIDE,
    Neighbours,
    WeightSettings,
    is_weighted,
    weight_tex,
)
from exgen.toolkit.tables import BY_CLASS, HasClasses, by_columns, classes_of, labels_of, row_list

Tally = Mapping[str, Number]
_TIE_RULES = {
    "tie": text("If the vote is tied, answer “tie”."),
    "nearest": text("If the vote is tied, the nearest tied class wins."),
}


class VoteSettings(WeightSettings):
    vote_ties: Literal["tie", "nearest"] = Field(
        "tie", description="A tied vote is `tie`, or goes to the nearest of the tied classes."
    )

    @property
    def votes_needed(self) -> int:
        """A winner with fewer gives `reject`."""
        return 0


def casting_rule(settings: WeightSettings) -> Inline:
    if settings.weights == "uniform":
        return text("Each neighbour has one vote.")
    rule = text("Each neighbour votes with weight $%(w)s$.", w=weight_tex(settings))
    return rule, " ", MATCHES_DECIDE


def voting_rule(settings: VoteSettings) -> Inline:
    return casting_rule(settings), " ", _TIE_RULES[settings.vote_ties]


def _casts_k_votes(data: object, settings: VoteSettings) -> bool:
    return bool(settings.fixed_k) and not is_weighted(data, settings)


@step(
    lambda data, settings: (
        NON_NEGATIVE if is_weighted(data, settings) else Numeric(0, len(data.rows), count=True)
    ),
    BY_CLASS,
    prompt=lambda data, settings: (
        text("Find the total weight of each class among the neighbours.")
        if is_weighted(data, settings)
        else text("Count the votes for each class.")
    ),
    when=lambda data, settings: not _casts_k_votes(data, settings),
    hint=text("Only the neighbours vote, each for its own class."),
)
def votes(data: HasClasses, neighbours: Neighbours, weights: Vector) -> Tally:
    cast: dict[str, list[Number]] = {name: [] for name in classes_of(data)}
    for row, weight in zip(neighbours, weights, strict=True):
        cast[labels_of(data)[row - 1]].append(weight)
    return {name: total(own) for name, own in cast.items()}


@votes.explain
def _explain_votes(
    show: Show,
    data: HasClasses,
    settings: VoteSettings,
    neighbours: Neighbours,
    weights: Vector,
    votes: Tally,
) -> Iterator[Block]:
    weight_of = dict(zip(neighbours, weights, strict=True))
    weighted = is_weighted(data, settings)
    rows = []
    for name, vote in votes.items():
        own = [row for row in neighbours if labels_of(data)[row - 1] == name]
        terms = [show.sum(show(weight_of[row]) for row in own)] if weighted and own[1:] else []
        result = show.chain(*terms, value=vote) if terms else show.answer(vote)
        rows.append((name, row_list(own) or text("none"), Math(result)))
    heading = text("Total weight") if weighted else text("Votes")
    yield Table((text("Class"), text("Neighbours"), heading), tuple(rows), "lll")


_k_votes = replace(votes, when=_casts_k_votes, total=lambda data, settings: settings.k)


@step(
    PROPORTION,
    BY_CLASS,
    title="Shares of the vote",
    prompt="Give each class's share of the vote, from 0 to 1.",
    total=lambda data, settings: 1,
)
def shares(votes: Tally) -> Mapping[str, Number | Special]:
    whole = total(votes.values())
    return {name: ratio(vote, whole) for name, vote in votes.items()}


@shares.route
def _over_the_weights(votes: Tally, weights: Vector) -> Mapping[str, Number | Special]:
    return {name: ratio(vote, total(weights)) for name, vote in votes.items()}


def share_table(show: Show, votes: Tally, whole: Number, heading: Inline) -> Table:
    cells = [show.cell(frac(show(v), show(whole)), value=ratio(v, whole)) for v in votes.values()]
    return by_columns((text("Class"), heading), votes, cells, align="ll")


shares.explain(lambda show, votes: [share_table(show, votes, total(votes.values()), text("Share"))])


def leaders(tally: Tally) -> list[str]:
    """The classes with the most; none if nobody voted."""
    if any(isinstance(value, Special) for value in tally.values()):
        return []
    most = max(tally.values())
    return [name for name, value in tally.items() if value == most and most > 0]


def _decide(
    data: HasClasses, settings: VoteSettings, tally: Tally, nearest_first: Neighbours = ()
) -> str | Special:
    if not (leading := leaders(tally)):
        return NONE
    if tally[leading[0]] < settings.votes_needed:
        return REJECT
    if len(leading) == 1:
        return leading[0]
    names = (labels_of(data)[row - 1] for row in nearest_first)
    return next((name for name in names if name in leading), TIE)


def _label_type(data: HasClasses, settings: VoteSettings) -> Label:
    specials = (TIE,) * (settings.vote_ties == "tie") + (REJECT,) * bool(settings.votes_needed)
    return Label(classes_of, specials + (NONE,) * (not settings.fixed_k))


def _possible_labels(data: HasClasses, settings: VoteSettings) -> Sequence[str | Special]:
    classes = classes_of(data)
    can_reject = settings.votes_needed > (settings.fixed_k or 0) // len(classes) + 1
    return (*classes, REJECT) if can_reject else classes


def tie_between(classes: Sequence[str]) -> Block:
    level, tie = series(classes), Strong(text("tie"))
    return say("Classes %(level)s are level, so the answer is %(answer)s.", level=level, answer=tie)


def _explain_label(settings: VoteSettings, votes: Tally, label: str | Special) -> Iterator[Block]:
    leading, winner = leaders(votes), Strong(str(label))
    named = {"name": label, "label": winner}
    if label is NONE:
        none = Strong(text("none"))
        yield say("There are no neighbours to vote, so the answer is %(answer)s.", answer=none)
    elif label is REJECT:
        yield Paragraph(
            counted(
                "No class has the %(count)s vote needed, so the answer is %(answer)s.",
                "No class has the %(count)s votes needed, so the answer is %(answer)s.",
                settings.votes_needed,
                answer=Strong(text("reject")),
            )
        )
    elif label is TIE:
        yield tie_between(leading)
    elif len(leading) > 1:
        yield say(
            "Classes %(level)s are level. The nearest of their rows decides: %(label)s.",
            level=series(leading),
            label=winner,
        )
    elif settings.weights == "uniform":
        yield say("Class %(name)s has the most votes, so $Q$ is classified as %(label)s.", **named)
    else:
        yield say(
            "Class %(name)s has the largest share, so $Q$ is classified as %(label)s.", **named
        )


def changes_label(work: Work, other: Work) -> bool:
    return isinstance(other["label"], str) and other["label"] != work["label"]


SCALING_FLIPS_LABEL = Case(
    "Without scaling, another class would win.",
    lambda work: changes_label(work, work.under(scaling="none")),
    settings={"scaling": "min_max"},
)
LARGEST_WINS = text(
    "The class with the largest value wins. If several share it, use the rule for ties in the "
    "question."
)


def conclusion(
    answer: Label | Given[Label], hint: Inline, balance: Given[Any] = classes_of
) -> Callable[[Callable[..., Any]], Step]:
    """Decorates the step `label`."""
    prompt = text("Which class is predicted for $Q$?")
    return step(answer, name="label", title="Conclusion", prompt=prompt, hint=hint, balance=balance)


def _label_step(weighted: bool, by_nearest: bool) -> Step:
    """The label needs only what a student would decide it from, so that it follows from that."""
    needs = ("data", "settings", "shares" if weighted else "votes", *("neighbours",) * by_nearest)
    label = replace(
        conclusion(_label_type, LARGEST_WINS, _possible_labels)(_decide),
        recipe=Recipe(_decide, needs),
        when=lambda d, s: (is_weighted(d, s), s.vote_ties == "nearest") == (weighted, by_nearest),
    )
    if weighted:
        label.routes.append(Recipe(_decide, ("data", "settings", "votes", *needs[3:])))
    label.explain(_explain_label)
    for rule in (_TIE_RULES["nearest"], LOWER_ROW_IS_NEARER) if by_nearest else [_TIE_RULES["tie"]]:
        label.ill_posed("vote_tie", "a tied vote", rule)(
            lambda votes, label: label is not REJECT and len(leaders(votes)) > 1
        )
    return label


VOTING_STEPS = (
    votes,
    _k_votes,
    shares,
    *(_label_step(w, n) for w in (False, True) for n in (False, True)),
)
