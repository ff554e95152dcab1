"""The cosine, Pearson or Tanimoto similarity of two vectors."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal

from pydantic import Field

from exgen import method
from exgen.document import Block, Equation, Inline, Math, say, text
from exgen.exact import UNDEFINED, Number, Special, divide, places_of, sqrt
from exgen.kinds.proximity._vector_pairs import (
    BY_VECTOR,
    DISTANCE_FOR_SIMILARITY,
    PairData,
    entry_names,
    pair_table,
)
from exgen.method import NON_NEGATIVE, NUMBER, Matrix, Show, Unusable, Vector, frac, setting, step
from exgen.toolkit import sampling
from exgen.toolkit.bounds import among
from exgen.toolkit.linear import dot, mean
from exgen.toolkit.metrics import NORMS_ADDED
from exgen.toolkit.sampling import Drawn, Feature, VectorShape
from exgen.toolkit.tables import named_rows


class SimilaritySettings(method.Settings):
    measure: Literal["cosine", "pearson", "tanimoto"] = Field(
        "cosine", description="Pearson's correlation is the cosine of the centred vectors."
    )


_uses = partial(setting, "measure")


def _letters(settings: SimilaritySettings) -> tuple[str, str]:
    """What the working calls the vectors, which Pearson's correlation centres first."""
    return ("u", "v") if settings.measure == "pearson" else ("a", "b")


def _correlated(stream: method.Draw, features: tuple[Feature, ...]) -> tuple[Drawn, Drawn]:
    a = sampling.with_whole_mean(lambda: sampling.draw_point(stream, features))
    slope = -0.7 if "negative_correlation" in stream.cases else stream.choice((0.7, -0.7))
    centres = [0.5 + slope * (share - 0.5) for share in map(Feature.share, features, a)]
    return a, sampling.with_whole_mean(lambda: sampling.draw_near(stream, features, centres, 0.2))


def draw(stream: method.Draw, shape: VectorShape, settings: SimilaritySettings) -> PairData:
    features = shape.columns(width=5 if settings.measure == "pearson" else 3)
    if settings.measure == "pearson":
        a, b = _correlated(stream, features)
    elif "whole_norms" in stream.cases:
        whole = sampling.whole_distance_from((0,) * len(features), features)
        off_axes = [point for point in whole if sum(map(bool, point)) > 1]
        if len(off_axes) < 2:
            raise Unusable("too few vectors have a whole length", "widen the features")
        a, b = stream.sample(off_axes, 2)
    else:
        a, b = sampling.draw_points(stream, features, 2)
    return PairData(features=shape.names, a=a, b=b)


def question(data: PairData, settings: SimilaritySettings) -> Iterator[Block]:
    yield pair_table(data)
    if settings.measure == "tanimoto":
        yield say("The Tanimoto similarity is:")
        yield Equation(_formula(data, settings))


@step(
    NUMBER,
    BY_VECTOR,
    prompt="Find the mean of the entries of each vector.",
    formula=r"\bar{a} = \frac{1}{m} \sum_j a_j",
    when=_uses("pearson"),
)
def means(data: PairData) -> Vector:
    return mean(data.a), mean(data.b)


means.requires(lambda data, means: all(map(among, means, (data.a, data.b))))


@means.explain
def _explain_means(show: Show, data: PairData, means: Vector) -> Iterator[Block]:
    for letter, vector, value in zip("ab", (data.a, data.b), means, strict=True):
        yield Equation(rf"\bar{{{letter}}} = {show.chain(show.mean(vector), value=value)}")


_VECTORS = method.Axis(lambda data, settings: tuple(map(Math, _letters(settings))))


@step(
    NUMBER,
    _VECTORS,
    method.Axis(entry_names),
    title="Centred vectors",
    prompt=r"Centre the vectors: find $u = a - \bar{a}$ and $v = b - \bar{b}$.",
    formula=r"u_j = a_j - \bar{a}, \quad v_j = b_j - \bar{b}",
    when=_uses("pearson"),
)
def centred(data: PairData, means: Vector) -> Matrix:
    return tuple(x - means[0] for x in data.a), tuple(x - means[1] for x in data.b)


@centred.explain
def _explain_centred(show: Show, data: PairData, centred: Matrix) -> Iterator[Block]:
    rows = (map(Math, map(show, vector)) for vector in centred)
    yield named_rows(("", *entry_names(data)), map(Math, "uv"), rows)


_as_given = centred.otherwise(lambda data: (data.a, data.b))
centred.mistake("not_centred", "You used the raw values. Subtract each vector's mean first.")(
    _as_given.recipe.function
)


def _of_pair(template: str) -> method.Given[str]:
    """TeX in which A and B stand for the vectors."""
    return lambda data, s: template.replace("A", _letters(s)[0]).replace("B", _letters(s)[1])


def _asking(prompt: Callable[[str, str], Inline]) -> method.Given[Inline]:
    """`prompt` is given the letters of the two vectors."""
    centring = " ", text("Here $u$ and $v$ are $a$ and $b$ less their means.")
    return lambda data, s: (prompt(*_letters(s)), centring if s.measure == "pearson" else "")


@step(
    NUMBER,
    prompt=_asking(lambda a, b: text(r"Find the dot product $%(a)s \cdot %(b)s$.", a=a, b=b)),
    formula=_of_pair(r"A \cdot B = \sum_j A_j B_j"),
)
def dot_product(centred: Matrix) -> Number:
    return dot(*centred)


@dot_product.requires
def _negative_only_from_negatives(
    data: PairData, settings: SimilaritySettings, dot_product: Number
) -> bool:
    return dot_product >= 0 or settings.measure == "pearson" or min(*data.a, *data.b) < 0


dot_product.worked(lambda show, centred: show.dot(*centred))


@step(
    NON_NEGATIVE,
    _VECTORS,
    title="Squared lengths",
    prompt=_asking(
        lambda a, b: text(
            r"Find the squared lengths $\lVert %(a)s \rVert^2$ and $\lVert %(b)s \rVert^2$.",
            a=a,
            b=b,
        )
    ),
    formula=_of_pair(r"\lVert A \rVert^2 = \sum_j A_j^2"),
)
def squared_norms(centred: Matrix) -> Vector:
    return tuple(dot(vector, vector) for vector in centred)


@squared_norms.explain
def _explain_squares(
    show: Show, settings: SimilaritySettings, centred: Matrix, squared_norms: Vector
) -> Iterator[Block]:
    for letter, vector, value in zip(_letters(settings), centred, squared_norms, strict=True):
        terms = show.sum(f"{show.term(x)}^2" for x in vector)
        yield Equation(rf"\lVert {letter} \rVert^2 = {show.chain(terms, value=value)}")


@step(
    NON_NEGATIVE,
    _VECTORS,
    title="Lengths",
    prompt=_asking(
        lambda a, b: text(
            r"Find the lengths $\lVert %(a)s \rVert$ and $\lVert %(b)s \rVert$.", a=a, b=b
        )
    ),
    when=_uses("cosine", "pearson"),
)
def norms(squared_norms: Vector) -> Vector:
    return tuple(map(sqrt, squared_norms))


@norms.explain
def _explain_norms(
    show: Show, settings: SimilaritySettings, squared_norms: Vector, norms: Vector
) -> Iterator[Block]:
    for letter, square, value in zip(_letters(settings), squared_norms, norms, strict=True):
        working = show.chain(rf"\sqrt{{{show(square)}}}", value=value)
        yield Equation(rf"\lVert {letter} \rVert = {working}")


norms.mistake("no_square_root", "You left out the square roots in the lengths of the vectors.")(
    lambda squared_norms: squared_norms
)


def _formula(data: PairData, settings: SimilaritySettings) -> str:
    if settings.measure == "tanimoto":
        return r"s = \frac{a \cdot b}{\lVert a \rVert^2 + \lVert b \rVert^2 - a \cdot b}"
    ratio = _of_pair(r"\frac{A \cdot B}{\lVert A \rVert \, \lVert B \rVert}")(data, settings)
    return f"{_symbol(settings)} = {ratio}"


def _symbol(settings: SimilaritySettings) -> str:
    return "r" if settings.measure == "pearson" else "s"


def _prompt(data: PairData, settings: SimilaritySettings) -> Inline:
    find = {
        "cosine": text("Find the cosine similarity of $a$ and $b$."),
        "pearson": text("Find the Pearson correlation of $a$ and $b$."),
        "tanimoto": text("Find the Tanimoto similarity of $a$ and $b$."),
    }
    return find[settings.measure], " ", text("If it has no value, answer “undefined”.")


@step(method.Numeric(-1, 1), prompt=_prompt, formula=_formula, when=_uses("cosine", "pearson"))
def similarity(dot_product: Number, norms: Vector) -> Number:
    return divide(dot_product, norms[0] * norms[1])


@step(
    method.Numeric(-1, 1),
    name="similarity",
    prompt=_prompt,
    formula=_formula,
    when=_uses("tanimoto"),
)
def tanimoto(dot_product: Number, squared_norms: Vector) -> Number:
    return divide(dot_product, squared_norms[0] + squared_norms[1] - dot_product)


def _meaning(settings: SimilaritySettings, value: Number | Special) -> Block:
    if settings.measure == "pearson":
        if isinstance(value, Special):
            return say(
                "A constant vector does not vary, so its correlation with another is undefined."
            )
        if value == 0:
            return say("There is no linear relation between the two.")
        if value > 0:
            return say("Where $a$ is above its mean, $b$ tends to be above its own.")
        return say("Where $a$ is above its mean, $b$ tends to be below its own.")
    if value is UNDEFINED:
        return say("A zero vector makes this 0/0, so the similarity is undefined.")
    if settings.measure == "tanimoto":
        return say("It is 1 only for equal vectors: both direction and length count.")
    return say("It is 1 for the same direction and 0 at right angles, whatever the lengths.")


@tanimoto.explain
@similarity.explain
def _explain(
    show: Show,
    settings: SimilaritySettings,
    dot_product: Number,
    squared_norms: Vector,
    similarity: Number | Special,
) -> Iterator[Block]:
    a, b = map(show, squared_norms)
    bottom = (
        f"{a} + {b} - {show.term(dot_product)}"
        if settings.measure == "tanimoto"
        else rf"\sqrt{{{a}}} \times \sqrt{{{b}}}"
    )
    working = show.chain(frac(show(dot_product), bottom), value=similarity)
    yield Equation(f"{_symbol(settings)} = {working}")
    yield _meaning(settings, similarity)


for _final in (similarity, tanimoto):
    _final.mistake("bare_dot_product", "That is the dot product alone. It is still to be divided.")(
        lambda dot_product: dot_product
    )
    _final.mistake("distance_for_similarity", DISTANCE_FOR_SIMILARITY)(
        lambda similarity: 1 - similarity
    )
similarity.mistake(
    "r_squared", "That is r², the square of the correlation.", when=_uses("pearson")
)(lambda similarity: similarity * similarity)
similarity.mistake(*NORMS_ADDED, situational=True)(
    lambda dot_product, norms: divide(dot_product, norms[0] + norms[1])
)


@tanimoto.mistake("no_square", "You used the lengths. The Tanimoto similarity uses their squares.")
def _rooted(dot_product: Number, squared_norms: Vector) -> Number:
    return divide(dot_product, sqrt(squared_norms[0]) + sqrt(squared_norms[1]) - dot_product)


@similarity.route
def _cosine(dot_product: Number, squared_norms: Vector) -> Number:
    return divide(dot_product, sqrt(squared_norms[0] * squared_norms[1]))


tanimoto.mistake("cosine_used", "That is the cosine similarity, which is not the one asked for.")(
    _cosine
)
tanimoto.mistake("dot_not_subtracted", "You did not subtract the dot product in the denominator.")(
    lambda dot_product, squared_norms: divide(dot_product, squared_norms[0] + squared_norms[1])
)


KIND = method.Kind(
    title="Similarity of two vectors",
    steps=(means, centred, _as_given, dot_product, squared_norms, norms, similarity, tanimoto),
    ask=("similarity",),
    draw=draw,
    question=question,
    cases={
        "negative_correlation": method.Case(
            "The correlation is below zero.",
            lambda work: work["dot_product"] < 0,
            settings={"measure": "pearson"},
        ),
        "whole_norms": method.Case(
            "Both vectors have a whole length.",
            lambda work: all(places_of(sqrt(square)) == 0 for square in work["squared_norms"]),
        ),
    },
)
