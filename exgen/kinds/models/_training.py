"""The steps of competitive learning.

A short run has `distances_1`, `winner_1`, `update_1` and so on for each turn, so that each turn
follows through from the student's own prototypes and a slip is charged only where it is made.
`winners` and `prototypes` sum up a run of any length.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from exgen import method
from exgen.document import Block, Equation, Inline, Math, Strong, Table, say, text
from exgen.document.blocks import paragraph
from exgen.errors import Unreadable
from exgen.exact import UNDEFINED, Special
from exgen.kinds.models import _prototypes as learning
from exgen.kinds.models._prototypes import LearningSettings, Moves, PrototypeData, Training, nearest
from exgen.messages import Language, Message
from exgen.method import NUMBER, Axis, Matrix, Recipe, Show, Unusable, Vector, Work, given, step
from exgen.method.repetition import MAX_ROUNDS, TOO_MANY_STEPS, Repetition
from exgen.method.step import incidental
from exgen.toolkit import metrics
from exgen.toolkit.metrics import Measure
from exgen.toolkit.neighbours import Space, space_without_query
from exgen.toolkit.scaling import scaling_step, scaling_steps
from exgen.toolkit.tables import (
    BY_FEATURE,
    by_columns,
    feature_names,
    labels_of,
    named_rows,
    row_name,
)

_MOST_WORKED_TURNS = 12
# Exact prototypes gain digits at every turn, and Python refuses to print over 4,300.
_MOST_BITS = 12_000
_MOST_GUARDED_TURNS = 6
_MOST_LISTED_TURNS = 40
_BY_PROTOTYPE = Axis(learning.prototype_names)
Winners = tuple[int, ...]


class _Prototype(method.Row):
    def rows(self, question: object) -> int:
        return 0

    def read(self, typed: str, question: method.Printed) -> int | Special:
        try:
            return super().read(typed, question)
        except Unreadable:
            last = len(self.picks(question))
            advice = text("Type the number of one prototype, from 1 to %(last)s.", last=last)
            raise Unreadable(advice) from None

    def read_as(self, value: int, language: Language) -> str:
        return language.plain(text("prototype %(number)s", number=value))

    def hint(self, question: method.Posed) -> Message:
        return text("Give the prototype's number.")


_A_PROTOTYPE = _Prototype(lambda data, settings: len(data.prototypes))


def _turn_count(data: PrototypeData, settings: LearningSettings) -> int:
    return len(data.rows) * settings.epochs


def _is_long(data: PrototypeData, settings: LearningSettings) -> bool:
    return _turn_count(data, settings) > _MOST_WORKED_TURNS


def following(pulls: method.Given[learning.Pulls], **habits: bool) -> Callable[..., Training]:
    """The function of a `rule` step, or of a mistake in it."""
    return lambda data, settings, scaled_rows, scaled_prototypes: Training(
        settings.rates, scaled_rows, scaled_prototypes, pulls(data, settings), **habits
    )


def rule_step(pulls: method.Given[learning.Pulls]) -> method.Step:
    """The step `rule`, with the mistakes that any competitive learning invites."""
    rule = step(name="rule")(following(pulls))
    feedback = text("You went back to the starting prototypes. Each step uses the latest ones.")
    stale = following(pulls, measures_from_start=True, moves_from_start=True)
    rule.mistake(
        "stale_prototypes", feedback, when=lambda d, s: _turn_count(d, s) > len(d.prototypes)
    )(stale)
    # With few rows, no prototype need win twice; and some students only measure from the start.
    for habit in (stale, following(pulls, measures_from_start=True)):
        rule.mistake("stale_prototypes", feedback, situational=True)(habit)
    rule.mistake(
        "row_for_difference",
        "You moved the prototype by α times the row. It moves by α times the difference P − W.",
        situational=True,
    )(following(pulls, adds_row=True))
    return rule


def update_formula(data: PrototypeData, settings: object = None) -> str:
    sign = r"\pm" if data.prototype_classes else "+"
    return rf"W \leftarrow W {sign} \alpha (P - W)"


def _plot_moves(space: Space, data: PrototypeData, *states: Matrix) -> Iterator[Block]:
    alt = text("Large markers show the final prototypes, and arrows their moves.")
    return space.plot(*learning.prototype_marks(data, *states), alt=alt)


def _name(number: int) -> Math:
    return Math(f"W_{{{number}}}")


def _heading(turn: int, data: PrototypeData) -> Inline:
    return text("Step %(step)s (%(row)s)", step=turn, row=row_name((turn - 1) % len(data.rows) + 1))


@step(
    metrics.distance_type,
    _BY_PROTOTYPE,
    title="Step %(round)s: distances and winner",
    prompt="Find the distance from the row to each prototype.",
    formula=metrics.distance_formula,
)
def distances(rule: Training, measure: Measure, round_number: int, current: Matrix) -> Vector:
    return rule.distances(measure, round_number, current)


@distances.explain
def _explain_contest(
    show: Show,
    rule: Training,
    measure: Measure,
    round_number: int,
    current: Matrix,
    distances: Vector,
) -> Iterator[Block]:
    index, won = (round_number - 1) % len(rule.rows), nearest(distances)
    row, name = rule.rows[index], Strong(_name(won))
    names = map(_name, range(1, len(current) + 1))
    cells = (Math(measure.working(show, row, *own)) for own in zip(current, distances, strict=True))
    header = text("Distance to %(row)s $= %(at)s$", row=row_name(index + 1), at=show.vector(row))
    yield by_columns((text("Prototype"), header), names, cells, align="cl", highlight=[won - 1])
    if _tied(distances):
        yield say("%(name)s is tied for nearest and has the lower number, so it wins.", name=name)
    else:
        yield say("%(name)s is nearest, so it wins.", name=name)


@step(
    _A_PROTOTYPE, title="Step %(round)s: winner", prompt="Give the number of the winning prototype."
)
def winner(distances: Vector) -> int:
    return nearest(distances)


@winner.ill_posed("distance_tie", "a tie for the winner")
def _tied(distances: Vector) -> bool:
    return distances.count(min(distances)) > 1


@step()
def moves(rule: Training, round_number: int, current: Matrix, winner: int) -> Moves:
    return rule.moves(round_number, current, winner)


def _reported(moves: Moves, winner: int) -> int:
    """Whose new place a student writes down: the winner's, unless they moved another instead."""
    return winner - 1 if winner - 1 in moves else next(iter(moves))


@step(
    NUMBER,
    BY_FEATURE,
    title="Step %(round)s: update",
    prompt="Where is the winner after the update?",
    formula=update_formula,
    when=lambda data, settings: not settings.moves_several,
)
def update(moves: Moves, winner: int) -> Vector:
    return moves[_reported(moves, winner)]


@update.explain
def _explain_update(
    show: Show,
    data: PrototypeData,
    rule: Training,
    round_number: int,
    current: Matrix,
    winner: int,
    moves: Moves,
    space: Space,
    every_winner: Winners,
) -> Iterator[Block]:
    epoch, index = divmod(round_number - 1, len(rule.rows))
    pulls, row = rule.pulls(index, winner - 1), rule.rows[index]
    if classes := data.prototype_classes:
        both = text(
            "%(row)s has class %(label)s and %(winner)s has class %(own)s.",
            row=row_name(index + 1),
            label=labels_of(data)[index],
            winner=_name(winner),
            own=classes[winner - 1],
        )
        towards = text("So the winner moves towards the row.")
        away = text("So the winner moves away from the row.")
        yield paragraph((both, towards if pulls[winner - 1] > 0 else away))
    elif len(pulls) > 1:
        yield say("The winner and its neighbours on the line move towards the row.")
    for unit, place in moves.items():
        old, sign = show.vector(current[unit]), "+" if pulls[unit] > 0 else "-"
        working = rf"{old} {sign} {given(rule.rates[epoch])}\, [{show.vector(row)} - {old}]"
        new = show.vector(place)
        yield Equation(
            rf"{_name(unit + 1).tex} \leftarrow {working} {show.equals(working, new)} {new}"
        )
    if round_number == len(every_winner):
        yield from _plot_moves(space, data, *rule.replay(every_winner))


_update_of_all = replace(
    update,
    recipe=Recipe.of(lambda current, moves: learning.with_moves(current, moves)),
    over=(_BY_PROTOTYPE, BY_FEATURE),
    prompt="Where is each prototype after the update?",
    when=lambda data, settings: settings.moves_several,
)


@step()
def state(
    settings: LearningSettings, current: Matrix, moves: Moves, winner: int, update: Any
) -> Matrix:
    if settings.moves_several:
        return tuple(update)
    return learning.with_moves(current, moves | {_reported(moves, winner): update})


@step(
    _A_PROTOTYPE,
    Axis(lambda data, s: [_heading(turn + 1, data) for turn in range(_turn_count(data, s))]),
    prompt="Give the number of the winning prototype at each step.",
    formula=lambda data, settings: update_formula(data) if _is_long(data, settings) else "",
)
def winners(every_winner: Winners) -> Winners:
    return every_winner


winners.fixed_size = True  # saves two fifths of the time to mark a long run
winners.route(lambda rule, measure, winners: rule.winners(measure, winners))


@winners.explain
def _explain_winners(
    show: Show, data: PrototypeData, rule: Training, winners: Winners
) -> Iterator[Block]:
    listed = winners[:_MOST_LISTED_TURNS]
    states = list(rule.replay(listed))
    if len(listed) < len(winners):
        yield say(
            "These are the first %(n)s of the %(all)s steps.", n=len(listed), all=len(winners)
        )
    rows = tuple(
        (_heading(turn, data), _name(won), Math(show.vector(states[turn][won - 1])))
        for turn, won in enumerate(listed, 1)
    )
    yield Table(("", text("Winner"), text("It moves to")), rows, "lcl")
    yield say("In order, the winners are %(all)s.", all=Strong(", ".join(map(str, winners))))


@winners.ill_posed("slip_spreads", "one wrong winner would change a later one")
def _slip_spreads(rule: Training, measure: Measure, winners: Winners) -> bool:
    """Whether taking the runner-up at one turn would change a later winner, and so cost twice."""
    if len(winners) > _MOST_GUARDED_TURNS or len(rule.start) == 1:
        return False
    for turn, state in enumerate(rule.replay(winners[:-2]) if winners[1:] else (), 1):
        distances = rule.distances(measure, turn, state)
        second = 1 + sorted(range(len(state)), key=distances.__getitem__)[1]
        slipped = (*winners[: turn - 1], second, *winners[turn:])
        if rule.winners(measure, slipped)[turn:] != winners[turn:]:
            return True
    return False


@step(
    NUMBER,
    _BY_PROTOTYPE,
    BY_FEATURE,
    title="Final prototypes",
    prompt="Give the prototypes after the last step.",
    when=lambda data, settings: not _is_long(data, settings),
)
def prototypes(rule: Training, winners: Winners, every_winner: Winners, current: Matrix) -> Matrix:
    """A student's `winners` may differ from those that their own updates lead to."""
    return current if winners == every_winner else rule.end(winners)


@prototypes.explain
def _explain_prototypes(
    show: Show,
    data: PrototypeData,
    settings: LearningSettings,
    rule: Training,
    space: Space,
    prototypes: Matrix,
) -> Iterator[Block]:
    yield say("Each prototype stays where its last update left it.")
    rows = (map(Math, map(show.answer, place)) for place in prototypes)
    yield named_rows(
        (text("Prototype"), *feature_names(data)), learning.prototype_names(data), rows
    )
    if _is_long(data, settings):  # a short run is plotted at its last update
        yield from _plot_moves(space, data, rule.start, prototypes)


_replayed = replace(
    prototypes, recipe=Recipe.of(lambda rule, winners: rule.end(winners)), when=_is_long
)


def _start(data: PrototypeData, settings: LearningSettings) -> Matrix:
    return data.prototypes


_scaled = scaling_step(
    "scaled_prototypes",
    _start,
    _BY_PROTOTYPE,
    text("Prototype"),
    title=text("Scaled prototypes"),
    prompt=text("Scale the starting prototypes."),
)


def kind_fields(rule: method.Step) -> dict[str, Any]:
    """What a `Kind` that learns by this rule has for its method."""
    measuring = (*incidental(metrics.MEASURE_STEPS), space_without_query)
    steps = Repetition(
        before=(*scaling_steps(_scaled, _start), *measuring, rule),
        each=(distances, winner, moves, update, _update_of_all, state),
        after=(winners, prototypes, _replayed),
        state="current",
        start="scaled_prototypes",
        then="state",
        count=_turn_count,
        gather=("winner",),
        most_worked=_MOST_WORKED_TURNS,
        heading=_heading,
    )
    return {"steps": steps, "ask": ("winners", "prototypes"), "validate": partial(_validate, steps)}


def _validate(steps: Repetition, data: PrototypeData, settings: LearningSettings) -> None:
    if (turns := _turn_count(data, settings)) > MAX_ROUNDS:
        cause = f"training takes {turns:,} steps, and the limit is {MAX_ROUNDS:,}"
        remedy = "use fewer rows or `epochs`"
        raise Unusable(cause, remedy, ("settings", "epochs"), said=TOO_MANY_STEPS)
    if len(data.rows) * sum(rate.denominator.bit_length() for rate in settings.rates) > _MOST_BITS:
        remedy = "use fewer rows or `epochs`, or fewer decimals in `rate` and `decay`"
        cause = "the exact prototypes would run to over 3,600 digits"
        raise Unusable(cause, remedy, ("settings", "rate"), said=TOO_MANY_STEPS)
    metrics.validate_metric(data, settings, *data.prototypes)
    may_run_off = bool(data.prototype_classes) and _is_long(data, settings)  # by being repelled
    if not may_run_off and settings.metric not in ("cosine", "tanimoto"):
        return
    if Work(method.Plan(steps(data, settings), data, settings), data)["winners"] is UNDEFINED:
        cause = "a prototype reaches the zero vector or runs off, so its distance is undefined"
        said = text(
            "A prototype reaches the origin or runs off, so its distance is undefined. "
            "Check the rate and the prototypes."
        )
        raise Unusable(cause, "change `rate` or the starting prototypes", ("data",), said=said)


def _winner_changes(work: Work) -> bool:
    unmoved = replace(work["rule"], measures_from_start=True)
    return bool(unmoved.winners(work["measure"], work["winners"]) != work["winners"])


WINNER_CHANGES = method.Case(
    "An earlier update changes which prototype wins a later row.",
    _winner_changes,
    allows=("slip_spreads",),
)
