"""The base of every validated part of a spec, and the field types that kinds share."""

import re
from collections.abc import Generator, Mapping, Sequence
from functools import cache
from typing import Annotated, Any, Literal, TypeAlias, get_origin

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    WithJsonSchema,
    model_validator,
)

from exgen.errors import suggest
from exgen.exact import Fraction, Number, Rational, exact_text, places_of, plain
from exgen.messages import Message, Numeral, text

MAX_ROWS = 5000
MAX_COLUMNS = 100
QUERIES = "queries"
"""Where data that have several queries carry them all. The query's own field has the first."""
_LARGEST = 10**15
_LONGEST_TEXT = 200
_NUMERAL = re.compile(
    r"[-+]?((\d{1,40}\.?\d{0,40}|\.\d{1,40})([eE][-+]?\d{1,2})?|\d{1,40}/0*[1-9]\d{0,39})"
)

Vector: TypeAlias = tuple[Number, ...]
Matrix: TypeAlias = tuple[Vector, ...]


class Unusable(ValueError):
    """Data or settings that the method cannot work with. `at` is the path to them in the spec.

    In a spec's own numbers this is an error; in a random draw it causes another draw.
    `said` is the sentence for a student who entered the numbers, and has no spec to look at.
    """

    def __init__(
        self,
        cause: str,
        remedy: str = "",
        at: tuple[str | int, ...] = (),
        *,
        said: Message | None = None,
    ) -> None:
        super().__init__(cause)
        self.cause, self.remedy, self.at, self.said = cause, remedy, at, said

    def moved(self, *at: str | int, lead: str = "") -> "Unusable":
        """The same fault at another path, perhaps with words before its cause."""
        return Unusable(lead + self.cause, self.remedy, at, said=self.said)


class OnlyWith:
    """Annotates a field that matters only if one of these settings has the value given for it."""

    def __init__(self, **settings: str) -> None:
        self.settings = settings


def to_rational(value: object) -> Rational:
    """A number as written in a spec: `6.1` is 61/10."""
    if type(value) is int:
        number: Rational = value
    elif type(value) is Fraction:
        number = value if value.denominator > 1 else value.numerator
    else:
        written = str(value).strip().replace("−", "-")
        if not _NUMERAL.fullmatch(written):
            shown = "an empty value" if value is None else f"`{written[:40]}`"
            raise Unusable(
                f"{shown} is not a number",
                "write one such as 4, 6.1 or 1/3",
                said=text(
                    "“%(typed)s” is not one plain number, such as %(decimal)s or 1/3.",
                    typed=written[:40],
                    decimal=Numeral("6.1"),
                ),
            )
        return to_rational(Fraction(written))
    if not -_LARGEST <= number <= _LARGEST:
        said = text("A number is too large. Use a larger unit.")
        raise Unusable("numbers are limited to ±1e15", "use a larger unit", said=said)
    return number


def to_json_number(number: Rational) -> int | float | str:
    """JSON that `to_rational` reads back exactly."""
    if isinstance(number, int):
        return number
    if places_of(number) is None:
        return exact_text(number)
    written = plain(number)
    return float(written) if len(written) <= 15 else written


def _to_text(value: object) -> str:
    if type(value) is str and value.isalnum() and len(value) <= _LONGEST_TEXT:
        return value
    if isinstance(value, bool) or not isinstance(value, (str, int, float)):
        raise Unusable("expected a name or label", "write it as text, in quotes if need be")
    if not (written := " ".join(str(value).split())):
        raise Unusable("a name or label is empty", "fill it in")
    if len(written) > _LONGEST_TEXT:
        said = text("This is over %(most)s characters long.", most=_LONGEST_TEXT)
        raise Unusable(
            f"a name or label is over {_LONGEST_TEXT} characters long", "shorten it", said=said
        )
    return written


def _positive(number: Rational) -> Rational:
    if number <= 0:
        said = text("Give a number above 0.")
        raise Unusable(f"{plain(number)} is not above zero", "give a positive number", said=said)
    return number


def _rectangular(rows: tuple[tuple[Any, ...], ...]) -> tuple[tuple[Any, ...], ...]:
    for index, row in enumerate(rows):
        if len(row) != len(rows[0]):
            cause = f"row {index + 1} has {len(row)} values but row 1 has {len(rows[0])}"
            raise Unusable(cause, "give every row one value per column", (index,))
    return rows


Exact = Annotated[
    Rational,
    PlainValidator(to_rational),
    PlainSerializer(to_json_number),
    WithJsonSchema({"type": ["number", "string"]}),
]
Positive = Annotated[Exact, AfterValidator(_positive)]
IS_WORDS = "words"
"""Marks a type whose text students read. In the bank, such text is translated."""
Text = Annotated[
    str,
    PlainValidator(_to_text),
    WithJsonSchema({"type": ["string", "number", "boolean"]}),
    IS_WORDS,
]
Coordinates = Annotated[tuple[Exact, ...], Field(min_length=1, max_length=MAX_COLUMNS)]
Rectangular = AfterValidator(_rectangular)
Points = Annotated[tuple[Coordinates, ...], Field(min_length=1, max_length=MAX_ROWS), Rectangular]


def as_word(written: object) -> str:
    """A key or keyword as we spell it: `Min-Max` is `min_max`."""
    return re.sub(r"[\s-]+", "_", str(written).strip().lower())


class Model(BaseModel):
    """Immutable; keys and keywords ignore case; an unknown key is an error with a suggestion."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        keys, keywords = _spelling(cls)
        if not isinstance(given, dict) or cls.model_config.get("extra") == "allow":
            return given
        if not keywords and keys.issuperset(given):
            return given
        tidy = {}
        for written, value in given.items():
            if (key := as_word(written)) not in keys:
                remedy = suggest(key, sorted(keys))
                if value is None:  # as in `{title: a, b}`
                    remedy = suggest(
                        key,
                        sorted(keys),
                        f"put quotes round any text that holds a comma, or {remedy}",
                    )
                raise Unusable(f"unknown key `{written}`", remedy, (written,))
            if key in tidy:
                raise Unusable(f"`{key}` is given twice", "remove one", (written,))
            tidy[key] = as_word(value) if key in keywords and isinstance(value, str) else value
        return tidy

    def _settle(self, key: str, value: object) -> None:
        """For a validator, while the model is being made: set a field that depends on others."""
        object.__setattr__(self, key, value)


@cache  # asked at every validation
def _spelling(model: type[Model]) -> tuple[frozenset[str], frozenset[str]]:
    fields = {field.alias or name: field for name, field in model.model_fields.items()}
    keywords = (key for key, field in fields.items() if get_origin(field.annotation) is Literal)
    return frozenset(fields), frozenset(keywords)


class Settings(Model):
    """The base of a kind's `settings`."""

    def story_values(self, data: Any) -> dict[str, Any]:
        """The names that a story's Jinja may use, besides those of the data."""
        return dict(self)

    @property
    def takes_words(self) -> bool:
        """Whether the rows may hold words. A table's file is read accordingly."""
        return False

    @property
    def takes_gaps(self) -> bool:
        """Likewise missing values."""
        return False

    @property
    def takes_each(self) -> bool:
        """Whether a spec may ask for several values at once. Not if they only change how one and
        the same question is put."""
        return True

    def data_labels(self) -> dict[str, str]:
        """What the author calls each value of the data, where the settings define them."""
        return {}

    def for_any_numbers(self, written: Mapping[str, Any]) -> Mapping[str, Any]:
        """These settings as written, without what holds only of the numbers that are drawn."""
        return written


class Data(Model):
    """The base of a kind's `data`: everything that differs between variants, bar settings."""

    def __iter__(self) -> Generator[tuple[str, Any], None, None]:
        """Its fields. Pydantic would also give whichever cached properties have been used."""
        fields, extra = type(self).model_fields, self.model_extra or ()
        own = {*fields, *extra, QUERIES}
        return (pair for pair in super().__iter__() if pair[0] in own)

    def story_values(self) -> dict[str, Any]:
        """The names that a story's Jinja may use."""
        return dict(self)

    @classmethod
    def names_kept(cls, names: Sequence[str], written: Mapping[str, Any]) -> Sequence[str]:
        """Of the names of the rows as written, those of the rows that stay in the table."""
        return names


def queries_of(data: object) -> tuple[Any, ...]:
    """Empty unless there are several."""
    return getattr(data, QUERIES, ())


class Shape(Model):
    """The base of a kind's `generate`. `case` and `sample` are added for every kind."""
