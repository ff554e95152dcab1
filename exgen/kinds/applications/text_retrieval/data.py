"""Documents and a query, as texts or as counts of terms."""

from collections import Counter
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema, model_validator

from exgen.document import text
from exgen.method import MAX_COLUMNS, MAX_ROWS, Data, Draw, Settings, Shape, Text, Unusable
from exgen.method.model import IS_WORDS, Rectangular
from exgen.toolkit.checks import require_either, require_length
from exgen.toolkit.texts import words

_LONGEST = 5000
_SAMPLE = text("rain wind snow sun", context="Four search terms, each one word.")
_LIKELY_COUNTS = (1, 1, 1, 2, 2, 3)


def _as_text(given: object) -> object:
    parts = given if isinstance(given, list | tuple) else [given]
    if not all(type(part) in (str, int) for part in parts):
        raise Unusable("expected a text or whole numbers", "write a text in quotes if need be")
    return " ".join(" ".join(map(str, parts)).split())


def _distinct_words(terms: tuple[str, ...]) -> tuple[str, ...]:
    for index, term in enumerate(terms):
        if len(words(term)) != 1 or words(term) in map(words, terms[:index]):
            cause = f"the term `{term}` is not one word, or is listed twice"
            remedy = "list each once, and join words with a hyphen"
            said = text("Each term must be one word, and listed once.")
            raise Unusable(cause, remedy, (index,), said=said)
    return terms


_Passage = Annotated[
    str, Field(min_length=1, max_length=_LONGEST), BeforeValidator(_as_text), IS_WORDS
]
_Terms = Annotated[
    tuple[Text, ...], Field(min_length=2, max_length=MAX_COLUMNS), AfterValidator(_distinct_words)
]
_Counts = Annotated[
    tuple[Annotated[int, Field(ge=0, le=10**9)], ...], Field(min_length=2, max_length=MAX_COLUMNS)
]
_BASES = WithJsonSchema({"enum": [10, 2, "e"]})
_SOME_ROWS = Field(min_length=2, max_length=MAX_ROWS)


class RetrievalSettings(Settings):
    tf: Literal["count", "relative", "log"] = Field(
        "count", description="A term's count, its share of all the counts, or 1 + log(count)."
    )
    idf: Literal["plain", "smooth"] = Field(
        "plain", description="log(N/df), or 1 + log((1 + N)/(1 + df)) as in scikit-learn."
    )
    base: Annotated[Literal["10", "2", "e"], BeforeValidator(str), _BASES] = Field(
        "10", description="The base of the logarithms."
    )


class RetrievalData(Data):
    terms: _Terms | None = Field(
        None, description="The words to count, or the names of the columns. Default: all words."
    )
    documents: Annotated[tuple[_Passage, ...], _SOME_ROWS] | None = Field(
        None, description="The texts, one a line."
    )
    counts: Annotated[tuple[_Counts, ...], _SOME_ROWS, Rectangular] | None = Field(
        None, description="In place of texts: how often each document has each term."
    )
    query: _Passage = Field(description="The words searched for, or a count for each term.")

    @model_validator(mode="before")
    @classmethod
    def _counts_as_documents(cls, given: Any) -> Any:
        rows = given.get("documents") if isinstance(given, dict) else None
        if not isinstance(rows, list | tuple) or "counts" in given:
            return given
        counts = [_entries(str(row)) for row in rows]
        if all(row and not any(map(str.isalpha, "".join(row))) for row in counts):
            return given | {"documents": None, "counts": counts}
        return given

    @model_validator(mode="after")
    def _fits(self) -> Self:
        require_either(
            self, "documents", "counts", text("Give either the documents or the counts.")
        )
        if self.counts:
            require_length(self.terms, len(self.counts[0]), "terms", "column of counts")
        if len(self.vocabulary) > MAX_COLUMNS:
            cause = f"the documents have over {MAX_COLUMNS} different words"
            said = text("Give at most %(most)s entries.", most=MAX_COLUMNS)
            raise Unusable(cause, "list those to count in `terms`", ("documents",), said=said)
        for term, column in zip(self.vocabulary, zip(*self.rows, strict=True), strict=True):
            if not any(column):
                cause = f"no document has the term `{term}`"
                said = text("No document has the term “%(term)s”.", term=term)
                raise Unusable(cause, "remove it", ("terms",), said=said)
        return self

    @cached_property
    def _bags(self) -> list[Counter[str]]:
        return [Counter(words(document)) for document in self.documents or ()]

    @cached_property
    def vocabulary(self) -> tuple[str, ...]:
        if self.counts and not self.terms:
            return tuple(f"t{n + 1}" for n in range(len(self.counts[0])))
        return self.terms or tuple(dict.fromkeys(word for bag in self._bags for word in bag))

    @cached_property
    def rows(self) -> tuple[tuple[int, ...], ...]:
        """The documents' counts."""
        return self.counts or tuple(map(self._counted, self._bags))

    @cached_property
    def query_counts(self) -> tuple[int, ...]:
        parts = _entries(self.query)
        if self.counts and len(parts) == len(self.counts[0]) and all(map(str.isdecimal, parts)):
            return tuple(int(part[:10]) for part in parts)
        return self._counted(Counter(words(self.query)))

    @cached_property
    def _keys(self) -> list[str]:
        return [words(term)[0] for term in self.vocabulary]

    def _counted(self, bag: Counter[str]) -> tuple[int, ...]:
        return tuple([bag[key] for key in self._keys])


def _entries(written: str) -> list[str]:
    return written.replace(",", " ").strip("[]()").split()


class RetrievalShape(Shape):
    rows: int = Field(4, ge=3, le=30, description="How many documents.")
    terms: Annotated[_Terms, Field(min_length=3)] = Field(
        tuple(_SAMPLE.id.split()), description="The words that the documents are made of."
    )
    texts: bool = Field(True, description="Whether to print lists of words, not their counts.")


def draw(stream: Draw, shape: RetrievalShape, settings: RetrievalSettings) -> RetrievalData:
    """Some terms are rare and some common. Every document has two or more."""
    terms = shape.terms if "terms" in shape.model_fields_set else stream.worded(_SAMPLE).split()
    rows = [[0] * len(terms) for _ in range(shape.rows)]
    for column in range(len(terms)):
        for row in stream.sample(rows, stream.integer(1, shape.rows - 1)):
            row[column] = stream.choice(_LIKELY_COUNTS)
    for row in rows:
        while len(row) - row.count(0) < 2:
            row[stream.integer(0, len(row) - 1)] = stream.choice(_LIKELY_COUNTS)
    query = " ".join(stream.sample(terms, 2 + (len(terms) > 4)))
    if not shape.texts:
        return RetrievalData.model_validate({"terms": terms, "counts": rows, "query": query})
    bags = ([t for t, count in zip(terms, row, strict=True) for _ in range(count)] for row in rows)
    documents = tuple(" ".join(stream.shuffled(bag)) for bag in bags)
    return RetrievalData.model_validate({"terms": terms, "documents": documents, "query": query})
