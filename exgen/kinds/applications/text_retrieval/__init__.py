"""Rank documents for a query by the cosine of their TF-IDF vectors."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from exgen import method
from exgen.document import Block, Box, Figure, Math, Scale, Strong, Table, say, series, text
from exgen.document.blocks import Paragraph, paragraph
from exgen.exact import Number, divide, log, power, sqrt, total
from exgen.kinds.applications.text_retrieval.data import RetrievalData, RetrievalSettings, draw
from exgen.method import NON_NEGATIVE, Axis, Matrix, Show, Vector, frac, step
from exgen.toolkit import neighbours
from exgen.toolkit.linear import columns, dot
from exgen.toolkit.tables import BY_ROW, by_columns, by_row, row_count, row_list
from exgen.toolkit.texts import joining_rule

BY_TERM = Axis(lambda data, settings: data.vocabulary)
BY_ROW_AND_QUERY = Axis(lambda data, settings: (*BY_ROW.labels(data, settings), Math("Q")))
_MOST_PLOTTED = 10
_LOGS = {"10": r"\log_{10}", "2": r"\log_2", "e": r"\ln"}


def _log(number: Number, base: str) -> Number:
    """Exact for a whole power of the base, which then prints without a sign of rounding."""
    if base == "e":
        return log(number)
    value = divide(log(number), log(int(base)))
    return whole if power(int(base), whole := round(float(value))) == number else value


def _idf_tex(settings: RetrievalSettings, rows: object = "N", df: object = r"\mathit{df}") -> str:
    if settings.idf == "plain":
        return rf"{_LOGS[settings.base]} \frac{{{rows}}}{{{df}}}"
    return rf"1 + {_LOGS[settings.base]} \frac{{1 + {rows}}}{{1 + {df}}}"


def _tf_tex(settings: RetrievalSettings) -> str:
    return {
        "count": "n",
        "relative": r"\frac{n}{\sum n}",
        "log": f"(1 + {_LOGS[settings.base]} n)",
    }[settings.tf]


def _term_table(data: RetrievalData, rows: Matrix, write: Callable[[Number], str] = str) -> Table:
    """A line for each document and for the query."""
    cells = (map(Math, map(write, column)) for column in columns(rows))
    names = BY_ROW_AND_QUERY.labels(data, None)
    return by_columns((text("Row"), *data.vocabulary), names, *cells, highlight=[len(data.rows)])


def _is_weightless(data: RetrievalData, settings: RetrievalSettings) -> list[bool]:
    """For each document and the query."""
    telling = [settings.idf == "smooth" or 0 in column for column in zip(*data.rows, strict=True)]
    return [not any(map(min, row, telling)) for row in (*data.rows, data.query_counts)]


def validate(data: RetrievalData, settings: RetrievalSettings) -> None:
    if _is_weightless(data, settings)[-1]:
        cause = "the query has no term that tells the documents apart"
        remedy = "use a term that only some have, or give one count for each term"
        said = text("Give the query a term that some documents have and others lack.")
        raise method.Unusable(cause, remedy, ("data", "query"), said=said)


def _texts(data: RetrievalData) -> Iterator[Block]:
    texts = (*(data.documents or ()), data.query)
    header, names = (text("Row"), text("Words")), BY_ROW_AND_QUERY.labels(data, None)
    yield by_columns(header, names, texts, align="cl", highlight=[len(texts) - 1])
    rule = text("Every word of the documents is a term. Ignore capitals and punctuation.")
    if data.terms:
        terms = series(data.terms)
        rule = text("The terms are %(terms)s. Ignore capitals and any other words.", terms=terms)
    yield Paragraph((rule, joining_rule(" ".join(texts))))


def question(data: RetrievalData, settings: RetrievalSettings) -> Iterator[Block]:
    yield from _texts(data) if data.documents else [_term_table(data, counts.recipe.function(data))]
    rules = [
        text(
            r"A term that is in $\mathit{df}$ of the $N = %(rows)s$ documents has "
            r"$\mathit{idf} = %(idf)s$.",
            rows=len(data.rows),
            idf=_idf_tex(settings),
        ),
        text(
            r"If it occurs $n > 0$ times in a document or in the query $Q$, its weight there is "
            r"$%(tf)s \times \mathit{idf}$, and otherwise 0.",
            tf=_tf_tex(settings),
        ),
        text("A document's score is the cosine similarity of its weights to the query's."),
    ]
    if any(_is_weightless(data, settings)):
        rules.append(text("If all its weights are 0, it scores 0."))
    yield paragraph(rules)


@step(
    method.COUNT,
    BY_ROW_AND_QUERY,
    BY_TERM,
    prompt="Count each term in each document and in the query.",
    when=lambda data, settings: data.documents is not None,
)
def counts(data: RetrievalData) -> Matrix:
    return (*data.rows, data.query_counts)


counts.explain(lambda data, counts: [_term_table(data, counts)])


def _frequencies(counts: Matrix) -> list[int]:
    return [len(column) - column.count(0) for column in columns(counts[:-1])]


def _idf(settings: RetrievalSettings, counts: Matrix, base: str, df: Vector = ()) -> Vector:
    """Without a `base`, no logarithm is taken."""
    one = int(settings.idf == "smooth")
    shares = (divide(one + len(counts) - 1, one + n) for n in df or _frequencies(counts))
    return tuple([one + (_log(share, base) if base else share) for share in shares])


@step(
    NON_NEGATIVE,
    BY_TERM,
    title="Inverse document frequencies",
    prompt="Find the idf of each term.",
    formula=lambda data, settings: r"\mathit{idf} = " + _idf_tex(settings),
)
def idf(settings: RetrievalSettings, counts: Matrix) -> Vector:
    return _idf(settings, counts, settings.base)


@idf.ill_posed("flat_idf", "the terms are all equally common")
def _is_flat(counts: Matrix) -> bool:
    return len(set(_frequencies(counts))) == 1


def _in_base(base: str) -> None:
    idf.mistake(
        "wrong_base",
        "You took the logarithm to another base. Check which the question uses.",
        when=lambda data, settings: settings.base != base,
    )(lambda settings, counts: _idf(settings, counts, base))


for _base in _LOGS:
    _in_base(_base)
idf.mistake("log_left_out", "You left out the logarithm.", situational=True)(
    lambda settings, counts: _idf(settings, counts, base="")
)


@idf.mistake(
    "occurrences_counted",
    "You counted every occurrence of a term. Count the documents that have it, each once.",
    situational=True,
)
def _by_occurrences(settings: RetrievalSettings, counts: Matrix) -> Vector:
    return _idf(settings, counts, settings.base, tuple(map(total, columns(counts[:-1]))))


@idf.explain
def _explain_idf(
    show: Show, data: RetrievalData, settings: RetrievalSettings, counts: Matrix, idf: Vector
) -> Iterator[Block]:
    rows = tuple(
        (term, Math(str(df)), show.cell(_idf_tex(settings, len(data.rows), df), value=value))
        for term, df, value in zip(data.vocabulary, _frequencies(counts), idf, strict=True)
    )
    yield Table((text("Term"), Math(r"\mathit{df}"), Math(r"\mathit{idf}")), rows, "lcl")


def _tf_of(row: Vector, settings: RetrievalSettings) -> Vector:
    if settings.tf == "log":
        return tuple([n and 1 + _log(n, settings.base) for n in row])
    length = total(row) if settings.tf == "relative" else 1
    return tuple([n and divide(n, length) for n in row])


@step(
    NON_NEGATIVE,
    BY_ROW_AND_QUERY,
    BY_TERM,
    prompt="Find the weight of each term in each document and in the query.",
    formula=lambda data, settings: rf"w = {_tf_tex(settings)} \times \mathit{{idf}}",
)
def weights(settings: RetrievalSettings, counts: Matrix, idf: Vector) -> Matrix:
    return tuple(
        tuple([tf and tf * own for tf, own in zip(_tf_of(row, settings), idf, strict=True)])
        for row in counts
    )


weights.mistake("idf_left_out", "You left out the idf. Multiply each term's frequency by it.")(
    lambda settings, counts: tuple(_tf_of(row, settings) for row in counts)
)
weights.mistake(
    "query_not_weighted",
    "You left the idf out of the query. Weight it as you do the documents.",
    situational=True,
)(lambda settings, counts, weights: (*weights[:-1], _tf_of(counts[-1], settings)))
weights.explain(lambda show, data, weights: [_term_table(data, weights, show)])


def _squares(weights: Matrix) -> Vector:
    return tuple([total([w * w for w in row if w]) for row in weights])


@step(
    NON_NEGATIVE,
    BY_ROW_AND_QUERY,
    title="Lengths",
    prompt="Find the length of each document's vector of weights, and of the query's.",
    formula=r"\lVert w \rVert = \sqrt{\sum_j w_j^2}",
)
def norms(weights: Matrix) -> Vector:
    return tuple(map(sqrt, _squares(weights)))


norms.mistake("no_square_root", "You left out the square root.", situational=True)(_squares)


@norms.explain
def _explain_norms(
    show: Show, data: RetrievalData, weights: Matrix, norms: Vector
) -> Iterator[Block]:
    sums = (show.sum(f"{show(w)}^2" for w in row if w) for row in weights)
    each = zip(BY_ROW_AND_QUERY.labels(data, None), sums, norms, strict=True)
    rows = ((name, show.cell(rf"\sqrt{{{own}}}", value=norm)) for name, own, norm in each)
    yield Table((text("Row"), text("Length")), tuple(rows), "cl")


def _products(weights: Matrix) -> Vector:
    asked = [column for column, weight in enumerate(weights[-1]) if weight]
    query = [weights[-1][column] for column in asked]
    return tuple([dot([row[column] for column in asked], query) for row in weights[:-1]])


def _over(products: Vector, norms: Vector, query_norm: Number) -> Vector:
    each = zip(products, norms, strict=False)
    return tuple([product and divide(product, norm * query_norm) for product, norm in each])


@step(
    method.PROPORTION,
    BY_ROW,
    prompt="Find the score of each document.",
    formula=r"s = \frac{w \cdot q}{\lVert w \rVert \, \lVert q \rVert}",
)
def scores(weights: Matrix, norms: Vector) -> Vector:
    return _over(_products(weights), norms, norms[-1])


scores.mistake("norms_left_out", "That is the dot product. Divide it by both lengths.")(_products)
scores.mistake(
    "query_norm_left_out",
    "You divided by the document's length only. Divide by the query's too.",
    situational=True,
)(lambda weights, norms: _over(_products(weights), norms, 1))


@scores.explain
def _explain_scores(show: Show, weights: Matrix, norms: Vector, scores: Vector) -> Iterator[Block]:
    def working(row: Vector, norm: Number, score: Number) -> Math:
        pairs = ((w, q) for w, q in zip(row, weights[-1], strict=True) if w and q)
        top = show.sum(rf"{show(w)} \times {show(q)}" for w, q in pairs)
        form = frac(top, rf"{show(norm)} \times {show(norms[-1])}")
        return show.cell(form, value=score) if score else Math("0")

    yield say("Only the terms that a document shares with the query add to the dot product.")
    yield by_row([text("Score", context="of a document")], map(working, weights, norms, scores))


@step(
    method.Rows(row_count, ordered=True),
    prompt="Rank all the documents, best first. Of equal scores, the lower number comes first.",
    hint=text("Sort the documents by their score, largest first."),
)
def ranking(scores: Vector) -> tuple[int, ...]:
    return neighbours.ranking([-score for score in scores])


@ranking.ill_posed("score_tie", "two documents have the same score")
def _is_tied(scores: Vector, ranking: tuple[int, ...]) -> bool:
    """Among many documents, only the first few places are of interest."""
    best = [scores[row - 1] for row in ranking[:5]]
    return any(a == b for a, b in pairwise(best))


ranking.mistake("order_reversed", "You put the lowest score first. The best match scores most.")(
    lambda scores: neighbours.ranking(scores)
)


@ranking.explain
def _explain_ranking(scores: Vector, ranking: tuple[int, ...]) -> Iterator[Block]:
    order = Strong(row_list(ranking))
    yield say("From the highest score down, the order is %(rows)s.", rows=order)
    best = list(enumerate(ranking[:_MOST_PLOTTED]))
    yield Figure(
        text("Bar chart of the best documents' scores, highest first."),
        tuple(Box((n - 0.3, 0), (n + 0.3, float(scores[row - 1]))) for n, row in best),
        Scale("", (-0.6, len(best) - 0.4), tuple((n, f"P{row}") for n, row in best)),
        Scale(text("Score", context="of a document"), (0, 1)),
    )


KIND = method.Kind(
    title="Text retrieval by TF-IDF",
    steps=(counts, counts.otherwise(counts.recipe.function), idf, weights, norms, scores, ranking),
    ask=("idf", "norms", "scores", "ranking"),
    draw=draw,
    question=question,
    validate=validate,
    table=method.TableFields(
        rows="counts", features="terms", points=("query",), size="rows", needs_headings=True
    ),
)
