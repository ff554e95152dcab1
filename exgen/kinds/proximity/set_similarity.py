"""The Jaccard and Dice similarity of two texts or sets."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Self

from pydantic import Field, WrapValidator, model_validator

from exgen import method
from exgen.document import Block, Equation, Inline, Math, Paragraph, say, text
from exgen.exact import UNDEFINED, Number, Special, divide, total
from exgen.kinds.proximity._vector_pairs import (
    AS_WRITTEN,
    DICE_USED,
    DISTANCE_FOR_SIMILARITY,
    JACCARD_USED,
    require_alike,
)
from exgen.method import COUNT, PROPORTION, Show, Unusable, Vector, frac, step
from exgen.toolkit.checks import require_different
from exgen.toolkit.texts import joining_rule, words

MAX_CHARACTERS = 50_000
_MOST_LISTED = 60
Members = tuple[tuple[str, ...], tuple[str, ...]]


def _text_or_list(value: Any, as_list: Any) -> Any:
    if not isinstance(value, str):
        return as_list(value)
    if len(value) > MAX_CHARACTERS:
        raise Unusable(f"the text is over {MAX_CHARACTERS:,} characters long", "shorten it")
    return " ".join(value.split())


Collection = Annotated[
    tuple[method.Text, ...],
    Field(max_length=method.MAX_ROWS),
    WrapValidator(_text_or_list, json_schema_input_type=list[method.Text] | str),
    AS_WRITTEN,
]


class SetsData(method.Data):
    a: Collection = Field(description="A text, taken as its words in lower case; or a list.")
    b: Collection = Field(description="Another text, or another list.")

    @model_validator(mode="after")
    def _alike(self) -> Self:
        cause = "one of `a` and `b` is a text and the other a list"
        require_alike(self.a, self.b, cause, "give two texts or two lists")
        return self


def _are_texts(data: SetsData, settings: method.Settings | None = None) -> bool:
    return isinstance(data.a, str)


_SAMPLE = text(
    "The|A / fox|dog|young fox|hungry dog|very hungry young fox|tired old dog / "
    "chased|watched|ran after|slowly crept after / the|a / "
    "rabbit|goose|young rabbit|small grey goose|very small grey rabbit / "
    "across the|into the|through a / field.|garden.|field at dawn.|garden at dusk.",
    context="A sentence takes any one phrase from each group, so all must agree in grammar.",
)


def _phrases(sample: str) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(group.split("|")) for group in sample.split(" / "))


class SetsShape(method.Shape):
    phrases: tuple[Annotated[tuple[method.Text, ...], Field(min_length=1)], ...] = Field(
        _phrases(_SAMPLE.id),
        min_length=1,
        max_length=50,
        description="Lists of phrases. Each text takes one phrase from each list, in order.",
    )
    items: Annotated[tuple[method.Text, ...], Field(min_length=4, max_length=60)] | None = Field(
        None, description="Draw two overlapping lists of these, in place of texts."
    )

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.items and self.phrases != _phrases(_SAMPLE.id):
            raise Unusable("both `phrases` and `items` are given", "keep one", ("items",))
        require_different(self.items or (), "an item", "items")
        return self


def draw(stream: method.Draw, shape: SetsShape, settings: method.Settings) -> SetsData:
    if not shape.items:
        is_own = "phrases" in shape.model_fields_set
        phrases = shape.phrases if is_own else _phrases(stream.worded(_SAMPLE))
        return SetsData.model_validate({key: " ".join(map(stream.choice, phrases)) for key in "ab"})
    # Three cuts part the items: only in A, in both, only in B, and unused.
    items = stream.shuffled(shape.items)
    first, second, third = sorted(stream.sample(range(1, len(items) + 1), 3))
    a, b = stream.shuffled(items[:second]), stream.shuffled(items[first:third])
    return SetsData(a=tuple(a), b=tuple(b))


def _braced(members: Iterable[str]) -> str:
    listed = list(dict.fromkeys(members))
    return "{" + ", ".join(listed[:_MOST_LISTED] + ["…"] * (len(listed) > _MOST_LISTED)) + "}"


def question(data: SetsData, settings: method.Settings) -> Iterator[Block]:
    for name, given in (("A", data.a), ("B", data.b)):
        shown = text("“%(words)s”", words=given) if isinstance(given, str) else ", ".join(given)
        yield Paragraph((Math(name), ": ", shown or text("(nothing)")))
    if not _are_texts(data):
        yield say("Treat $A$ and $B$ as sets.")
        return
    rule = text("Treat each text as a set of words, ignoring capitals and punctuation.")
    yield Paragraph((rule, joining_rule(f"{data.a} {data.b}")))


@step()
def members(data: SetsData) -> Members:
    """With their repeats."""
    a, b = (words(given) if isinstance(given, str) else given for given in (data.a, data.b))
    return a, b


def _asking(of_texts: Inline, of_lists: Inline) -> method.Given[Inline]:
    return lambda data, settings: of_texts if _are_texts(data) else of_lists


@step(
    COUNT,
    method.Axis(lambda data, settings: (Math(r"\lvert A \rvert"), Math(r"\lvert B \rvert"))),
    title="The two sets",
    prompt=_asking(
        text("How many words are in each set?"), text("How many items are in each set?")
    ),
)
def sizes(members: Members) -> Vector:
    return tuple(len(set(listed)) for listed in members)


def _lengths(members: Members) -> Vector:
    return tuple(map(len, members))


def _written_lengths(data: SetsData) -> Vector:
    return _lengths(members.recipe.function(data))


# One text's own length would be too tight: a miscount by one passes it.
sizes.requires(lambda data, sizes: max(sizes) <= total(_written_lengths(data)))


def _listed(name: str, members: Iterable[str], size: Number) -> Block:
    count, braced = rf"\lvert {name} \rvert = {size}", _braced(members)
    return say("$%(set)s$ is %(members)s, so $%(size)s$.", set=name, members=braced, size=count)


@sizes.explain
def _explain_sizes(members: Members, sizes: Vector) -> Iterator[Block]:
    yield say("A set holds each member once, however often it occurs.")
    for name, listed, size in zip("AB", members, sizes, strict=True):
        yield _listed(name, listed, size)


@step(
    COUNT,
    prompt=_asking(
        text(r"How many words are in both sets? That is $\lvert A \cap B \rvert$."),
        text(r"How many items are in both sets? That is $\lvert A \cap B \rvert$."),
    ),
    hint=text(
        "List the members of each set without repeats, then count those that are in both lists."
    ),
)
def intersection(members: Members) -> Number:
    return len(set(members[0]) & set(members[1]))


intersection.requires(lambda data, intersection: intersection <= min(_written_lengths(data)))


@intersection.explain
def _explain_intersection(members: Members, intersection: int) -> Iterator[Block]:
    yield _listed(r"A \cap B", filter(set(members[1]).__contains__, members[0]), intersection)


_REPEATS = text("You counted a repeat. A set holds each member once.")
sizes.mistake("repeats_counted", _REPEATS, when=_are_texts)(_lengths)
sizes.mistake("repeats_counted", _REPEATS, when=lambda d, s: not _are_texts(d), situational=True)(
    _lengths
)
intersection.mistake("repeats_counted", _REPEATS, situational=True)(
    lambda members: (Counter(members[0]) & Counter(members[1])).total()
).also(sizes)(_lengths)
_SIZES = r"\lvert A \rvert + \lvert B \rvert"
_SHARED = r"\lvert A \cap B \rvert"
_EITHER = r"\lvert A \cup B \rvert"


@step(
    COUNT,
    prompt=_asking(
        text(r"How many words are in at least one of the sets? That is $\lvert A \cup B \rvert$."),
        text(r"How many items are in at least one of the sets? That is $\lvert A \cup B \rvert$."),
    ),
    formula=f"{_EITHER} = {_SIZES} - {_SHARED}",
)
def union(sizes: Vector, intersection: Number) -> Number:
    return total(sizes) - intersection


union.requires(lambda data, union: union <= total(_written_lengths(data)))


union.worked(lambda sizes, intersection: f"{sizes[0]} + {sizes[1]} - {intersection}")
union.mistake("sizes_added", "You added the two sizes, which counts the shared members twice.")(
    lambda sizes: total(sizes)
)


def _ratio(show: Show, top: object, bottom: object, value: Number | Special) -> Iterator[Block]:
    yield Equation("s = " + show.chain(frac(top, bottom), value=value))
    if value is UNDEFINED:
        yield say("Both sets are empty, so this is 0/0.")


@step(
    PROPORTION,
    title="Jaccard similarity",
    prompt="Find the Jaccard similarity of $A$ and $B$.",
    formula=rf"s = \frac{{{_SHARED}}}{{{_EITHER}}}",
)
def jaccard(intersection: Number, union: Number) -> Number:
    return divide(intersection, union)


@jaccard.route
def _jaccard_from_sizes(sizes: Vector, intersection: Number) -> Number:
    return divide(intersection, total(sizes) - intersection)


jaccard.explain(
    lambda show, intersection, union, jaccard: _ratio(show, intersection, union, jaccard)
)
jaccard.mistake("distance_for_similarity", DISTANCE_FOR_SIMILARITY)(lambda jaccard: 1 - jaccard)


def _dice_from_union(intersection: Number, union: Number) -> Number:
    return divide(2 * intersection, union + intersection)


jaccard.mistake(*DICE_USED)(_dice_from_union)


@step(
    PROPORTION,
    title="Dice similarity",
    prompt="Find the Dice similarity of $A$ and $B$.",
    formula=rf"s = \frac{{2 {_SHARED}}}{{{_SIZES}}}",
)
def dice(sizes: Vector, intersection: Number) -> Number:
    return divide(2 * intersection, total(sizes))


dice.route(_dice_from_union)
dice.route(lambda jaccard: divide(2 * jaccard, 1 + jaccard))


@dice.explain
def _explain_dice(show: Show, sizes: Vector, intersection: int, dice: Number) -> Iterator[Block]:
    yield from _ratio(show, rf"2 \times {intersection}", f"{sizes[0]} + {sizes[1]}", dice)


dice.mistake("not_doubled", "You left out the 2. Dice counts the shared members twice.")(
    lambda dice: divide(dice, 2)
)
dice.mistake(*JACCARD_USED)(_jaccard_from_sizes)


KIND = method.Kind(
    title="Similarity of two sets",
    steps=(members, sizes, intersection, union, jaccard, dice),
    ask=("intersection", "union", "jaccard", "dice"),
    draw=draw,
    question=question,
    cases={
        "indexes_disagree": method.Case(
            "Dice is above one half while Jaccard is below it.",
            lambda work: 2 * work["jaccard"] < 1 < 2 * work["dice"],
        )
    },
)
