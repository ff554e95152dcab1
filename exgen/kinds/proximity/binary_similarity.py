"""Simple matching, Russell-Rao, Jaccard, Dice, cosine and Hamming for two vectors of bits."""

from collections.abc import Callable, Iterator, Sequence
from operator import mul
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from exgen import method
from exgen.document import Block, Equation, Inline, Math, Message, Paragraph, say, text
from exgen.exact import UNDEFINED, Fraction, Number, Special, divide, sqrt, total
from exgen.kinds.proximity._vector_pairs import (
    DICE_USED,
    DISTANCE_FOR_SIMILARITY,
    JACCARD_USED,
    PairData,
    pair_table,
)
from exgen.method import PROPORTION, Show, Vector, frac, step
from exgen.toolkit.attributes import to_bit
from exgen.toolkit.metrics import BIT_INDEXES, NORMS_ADDED, BitCounts
from exgen.toolkit.tables import named_rows, numbers


class BitsSettings(method.Settings):
    hamming: Literal["count", "fraction"] = Field(
        "count", description="The positions that differ, or their share of all positions."
    )


def _spelt_out(given: Any) -> Any:
    return list(given.replace(",", " ").replace(" ", "")) if isinstance(given, str) else given


Bits = Annotated[
    tuple[Annotated[int, BeforeValidator(to_bit)], ...],
    Field(min_length=1, max_length=method.MAX_COLUMNS),
    BeforeValidator(_spelt_out, json_schema_input_type=list[int | bool | str] | str | int),
]


class BitsData(PairData):
    a: Bits = Field(description="The query: a list of 0s and 1s, or a string such as `10010`.")
    b: Bits = Field(description="Another of the same length.")


class BitsShape(method.Shape):
    features: (
        Annotated[int, Field(ge=4, le=30)]
        | Annotated[tuple[method.Text, ...], Field(min_length=4, max_length=30)]
    ) = Field(12, description="How many positions, or the name of each.")


_PATTERNS = ((1, 1), (1, 0), (0, 1), (0, 0))
_SYMBOLS = tuple(f"f_{{{x}{y}}}" for x, y in _PATTERNS)
_MEANINGS = (
    text("Co-presence"),
    text("Presence-absence"),
    text("Absence-presence"),
    text("Co-absence"),
)


def draw(stream: method.Draw, shape: BitsShape, settings: BitsSettings) -> BitsData:
    names = None if isinstance(shape.features, int) else shape.features
    width = shape.features if isinstance(shape.features, int) else len(shape.features)
    # Three cuts share the positions out: every pattern occurs, or two indexes would agree.
    reach = max(4, width // 2 + 1) if "sparse" in stream.cases else width
    cuts = (0, *sorted(stream.sample(range(1, reach), 3)), width)
    pairs = [pair for n, pair in enumerate(_PATTERNS) for _ in range(cuts[n], cuts[n + 1])]
    a, b = zip(*stream.shuffled(pairs), strict=True)
    return BitsData(features=names, a=a, b=b)


def question(data: BitsData, settings: BitsSettings) -> Iterator[Block]:
    yield pair_table(data)
    yield say("A 1 means present and a 0 absent. If an index is 0/0, answer “undefined”.")


def _positions(data: BitsData, settings: BitsSettings | None = None) -> method.Numeric:
    return method.Numeric(0, len(data.a), count=True)


@step(
    _positions,
    method.Axis(lambda data, settings: tuple(map(Math, _SYMBOLS))),
    prompt="Count the positions of each sort: $f_{11}$ (1 in both), $f_{10}$ (1 in $a$ only), "
    "$f_{01}$ (1 in $b$ only) and $f_{00}$ (0 in both).",
    total=lambda data, settings: len(data.a),
    hint=text(
        "Go through the positions one by one, and tally each under its pair of bits. The four "
        "counts add up to the length."
    ),
)
def counts(data: BitsData) -> Vector:
    return tuple(BitCounts.of(data.a, data.b))


@counts.explain
def _explain_counts(data: BitsData, counts: Vector) -> Iterator[Block]:
    pairs = list(enumerate(zip(data.a, data.b, strict=True), 1))
    rows = (
        (
            *numbers(pattern),
            ", ".join(str(position) for position, pair in pairs if pair == pattern) or text("none"),
            Math(f"{symbol} = {count}"),
        )
        for pattern, symbol, count in zip(_PATTERNS, _SYMBOLS, counts, strict=True)
    )
    header = "", Math("a"), Math("b"), text("Positions"), text("Count")
    yield named_rows(header, _MEANINGS, rows, "lccll")


counts.mistake(
    "mismatches_swapped",
    "You swapped the two sorts of mismatch. The first digit is that of a.",
    situational=True,
)(lambda data: tuple(BitCounts.of(data.b, data.a)))


def _squared_lengths(counts: Vector) -> Vector:
    return counts[0] + counts[1], counts[0] + counts[2]


def _index(name: str) -> Callable[[Vector], Number]:
    if name == "cosine":
        return lambda counts: divide(counts[0], sqrt(mul(*_squared_lengths(counts))))
    return lambda counts: BIT_INDEXES[name].of(counts)


def _cosine_tex(f: Sequence[object]) -> str:
    return frac(f[0], rf"\sqrt{{({f[0]} + {f[1]})({f[0]} + {f[2]})}}")


def _similarity(name: str, title: Message, prompt: Message, remark: Message) -> method.Step:
    function, working = _index(name), _cosine_tex if name == "cosine" else BIT_INDEXES[name].tex
    formula = f"s = {working(_SYMBOLS)}"
    made = step(PROPORTION, name=name, title=title, prompt=prompt, formula=formula)(function)

    @made.explain
    def _explain(show: Show, counts: Vector) -> Iterator[Block]:
        try:
            yield Equation(f"s = {show.chain(working(counts), value=function(counts))}")
            yield Paragraph(remark)
        except ZeroDivisionError:
            yield Equation(f"s = {show.chain(working(counts), value=UNDEFINED)}")
            yield say("With no 1s to compare, this is 0/0.")

    made.mistake("complement", DISTANCE_FOR_SIMILARITY if name != "jaccard" else _MIXED_UP)(
        lambda counts: 1 - function(counts)
    )
    return made


_MIXED_UP = text("You mixed up the similarity and the distance. Each is 1 minus the other.")
smc = _similarity(
    "smc",
    text("Simple matching coefficient (Sokal-Michener)"),
    text("Find the simple matching coefficient (Sokal-Michener)."),
    text("Shared 0s count as agreement, just as shared 1s do."),
)
russell_rao = _similarity(
    "russell_rao",
    text("Russell-Rao similarity"),
    text("Find the Russell-Rao similarity."),
    text("Only shared 1s count as agreement, out of all the positions."),
)
jaccard = _similarity(
    "jaccard",
    text("Jaccard similarity"),
    text("Find the Jaccard similarity."),
    text("Positions where both are 0 are left out altogether."),
)
dice = _similarity(
    "dice",
    text("Dice similarity"),
    text("Find the Dice similarity."),
    text("Shared 0s are left out, and shared 1s count twice."),
)
cosine = _similarity(
    "cosine",
    text("Cosine similarity"),
    text("Find the cosine similarity."),
    text("For bits, the dot product counts the shared 1s, and a squared length a vector's own 1s."),
)
smc.route(lambda data, counts: divide(counts[0] + counts[3], len(data.a)))
russell_rao.route(lambda data, counts: divide(counts[0], len(data.a)))
jaccard.route(lambda data, counts: divide(counts[0], len(data.a) - counts[3]))
dice.route(lambda jaccard: divide(2 * jaccard, 1 + jaccard))
for _asked in (smc, russell_rao, dice, cosine):
    _asked.mistake(*JACCARD_USED)(_index("jaccard"))
smc.mistake(
    "russell_rao_used", "That is the Russell-Rao similarity, which is not the index asked for."
)(_index("russell_rao"))
jaccard.mistake(*DICE_USED)(_index("dice"))
for _asked in (russell_rao, jaccard, dice):
    _asked.mistake(
        "shared_zeros_counted", "You counted shared 0s as agreement. This index does not."
    )(_index("smc"))
jaccard.mistake(
    "russell_rao_used",
    "You divided by all the positions, which gives Russell-Rao. Leave out the shared 0s.",
)(_index("russell_rao"))
cosine.mistake(*NORMS_ADDED, situational=True)(
    lambda counts: divide(counts[0], total(map(sqrt, _squared_lengths(counts))))
)
cosine.mistake("no_square_root", "You left out the square root in the denominator.")(
    lambda counts: divide(counts[0], mul(*_squared_lengths(counts)))
)


@step(
    PROPORTION, title="Jaccard distance", prompt="Find the Jaccard distance.", formula="d = 1 - s"
)
def jaccard_distance(jaccard: Number) -> Number:
    return 1 - jaccard


@jaccard_distance.explain
def _explain_distance(
    show: Show, jaccard: Number | Special, jaccard_distance: Number | Special
) -> Iterator[Block]:
    if isinstance(jaccard, Special):
        yield say("The Jaccard similarity is undefined, so the distance is too.")
    else:
        yield Equation(f"d = {show.chain(f'1 - {method.given(jaccard)}', value=jaccard_distance)}")


jaccard_distance.route(lambda counts: divide(counts[1] + counts[2], total(counts[:3])))
jaccard_distance.mistake("complement", _MIXED_UP)(lambda jaccard: jaccard)


def _hamming_tex(settings: BitsSettings, f: Sequence[object]) -> str:
    differing = f"{f[1]} + {f[2]}"
    return differing if settings.hamming == "count" else frac(differing, " + ".join(map(str, f)))


def _hamming_prompt(data: BitsData, settings: BitsSettings) -> Inline:
    if settings.hamming == "count":
        return text("Find the Hamming distance, as a count.")
    return text("Find the Hamming distance, as a fraction of the positions.")


def _in_units(settings: BitsSettings, positions: Number, counts: Vector) -> Number:
    return positions if settings.hamming == "count" else divide(positions, total(counts))


@step(
    lambda data, settings: _positions(data) if settings.hamming == "count" else PROPORTION,
    title="Hamming distance",
    prompt=_hamming_prompt,
    formula=lambda data, settings: f"d = {_hamming_tex(settings, _SYMBOLS)}",
)
def hamming(settings: BitsSettings, counts: Vector) -> Number:
    return _in_units(settings, counts[1] + counts[2], counts)


@hamming.route
def _from_simple_matching(data: BitsData, settings: BitsSettings, smc: Number) -> Number:
    return (1 - smc) * (len(data.a) if settings.hamming == "count" else 1)


@hamming.route
def _over_the_length(data: BitsData, settings: BitsSettings, counts: Vector) -> Number:
    return divide(counts[1] + counts[2], 1 if settings.hamming == "count" else len(data.a))


hamming.worked(lambda settings, counts: _hamming_tex(settings, counts))
hamming.mistake(
    "matches_counted",
    "You counted the positions that match. The Hamming distance counts those that differ.",
)(lambda settings, counts: _in_units(settings, counts[0] + counts[3], counts))


KIND = method.Kind(
    title="Similarity of binary vectors",
    steps=(counts, smc, russell_rao, jaccard, jaccard_distance, dice, cosine, hamming),
    ask=("counts", "smc", "russell_rao", "jaccard"),
    draw=draw,
    question=question,
    cases={
        "sparse": method.Case(
            "Shared 0s make simple matching high while Jaccard is low.",
            lambda work: work["smc"] > Fraction(3, 5) and work["jaccard"] < Fraction(1, 2),
            shape={"features": 16},
        )
    },
)
