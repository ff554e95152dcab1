"""The answer types that come with exgen."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from math import comb, perm
from random import Random
from typing import Any

from exgen import reading
from exgen.document import Inline
from exgen.errors import Unreadable
from exgen.exact import (
    NONE,
    Fraction,
    Number,
    Rational,
    Real,
    Special,
    exact_text,
    places_of,
    plain,
)
from exgen.messages import Language, Words, counted, text
from exgen.method.answers import AnswerType, Given, Posed, Printed

_NEAR = Fraction(1, 3)
_LARGEST_EASY_NUMBER = 10
_MOST_PERMUTED = 3
_LINES_FOR_AN_ORDER = 8  # it takes a tree or a trace


@dataclass(frozen=True)
class Numeric(AnswerType):
    """A number. Nothing follows through from a student's value outside `low` to `high`."""

    low: Rational | None = None
    high: Rational | None = None
    count: bool = False
    """A whole number, marked exactly."""

    is_number = True

    @property
    def is_rounded(self) -> bool:  # type: ignore[override]
        return not self.count

    def read(self, typed: str, question: Printed) -> reading.Reading | Special:
        try:
            return self._read_number(typed, question)
        except Unreadable:
            if special := reading.read_special(typed):
                return special
            raise

    def _read_number(self, typed: str, question: Printed) -> reading.Reading:
        """The sheet's own units and nouns are passed over."""
        may_be_in_percent = not self.count and (self.high is None or self.high > 1)
        if may_be_in_percent and reading.PERCENT.search(typed) and question.vocabulary.has_percent:
            return reading.read_percentage(
                typed, question.vocabulary, question.is_headed_in_percent
            )
        try:
            return reading.read_number(typed)
        except Unreadable:
            if not (any(map(str.isalpha, typed)) and any(map(str.isnumeric, typed))):
                raise
            return reading.read_number(typed, question.vocabulary)

    def write(self, value: Number, language: Language) -> str:
        """In full. Rounding is up to the part's rule."""
        return language.numerals(exact_text(value))

    def to_json(self, value: Any) -> Any:
        if isinstance(value, (Fraction, Real)):
            return int(value) if places_of(value) == 0 else float(value)  # type: ignore[arg-type]
        return value

    def is_in_range(self, value: Number) -> bool:
        return (not self.count or places_of(value) == 0) and self.is_within_bounds(value)

    def is_near(self, value: Number, right: Number, places: Callable[[Any], int]) -> bool:
        """Close in size, or with one digit wrong, or with the right digits in the wrong places."""
        if abs(value - right) <= max(abs(right) * _NEAR, int(self.count)):
            return True
        ours, theirs = (
            plain(abs(number), places(right)).replace(".", "").strip("0")
            for number in (right, value)
        )
        changed = sum(a != b for a, b in zip(ours, theirs, strict=False))
        return sorted(ours) == sorted(theirs) or (len(ours) == len(theirs) > 1 == changed)

    def strict_hint(self) -> Words:
        return text("Type the simplest form, in the style of 3/4 or 2*sqrt(3)/5.")


def is_small(number: Number) -> bool:
    """Whether it is a whole number that anyone might guess."""
    return places_of(number) == 0 and abs(number) <= _LARGEST_EASY_NUMBER


NUMBER = Numeric()
NON_NEGATIVE = Numeric(low=0)
PROPORTION = Numeric(low=0, high=1)
COUNT = Numeric(low=0, count=True)


class _Picked(AnswerType):
    """A name or row number, or a tuple of them."""

    def write(self, value: Any, language: Language) -> str:
        if isinstance(value, tuple):
            return ", ".join(map(str, value)) or self.text_of(NONE, language)
        return str(value)

    def to_json(self, value: Any) -> Any:
        return value


@dataclass(frozen=True)
class _Listed(_Picked):
    """Never diagnosed: a guess would match too."""

    options: Given[Sequence[str | int]]

    is_diagnosed = False

    def picks(self, question: Posed) -> Sequence[Any]:
        return self.options(question.data, question.settings)

    def working_lines(self, cells: int) -> int:
        return 0


@dataclass(frozen=True)
class Label(_Listed):
    """One of a few names, or one of `specials`."""

    specials: tuple[Special, ...] = ()

    def read(self, typed: str, question: Posed) -> str | int | Special:
        options = {str(option): option for option in self.picks(question)}
        label = reading.read_label(typed, list(options))
        return options[label] if isinstance(label, str) else label

    def is_blank(self, typed: str, question: Posed) -> bool:
        """A class may be named `-`."""
        if not reading.is_blank(typed):
            return False
        try:
            self.read(typed, question)
        except Unreadable:
            return True
        return False

    def words(self, question: Posed) -> list[str]:
        return [self.text_of(w, question.language) for w in (*self.picks(question), *self.specials)]


@dataclass(frozen=True)
class Numbered(_Picked):
    """It is made of row numbers from 1 to `count`."""

    count: Given[int]

    def rows(self, question: Posed) -> int:
        return len(self.picks(question))

    def picks(self, question: Posed) -> range:
        return range(1, self.count(question.data, question.settings) + 1)

    def _rows(self, typed: str, question: Printed) -> tuple[int, ...]:
        count = len(self.picks(question))
        try:
            return reading.read_rows(typed, count)
        except Unreadable:
            return reading.read_rows(typed, count, question.vocabulary)

    def read_as(self, value: Any, language: Language) -> str:
        rows, count = self.write(value, language), len(value) if isinstance(value, tuple) else 1
        named = counted("row %(rows)s", "rows %(rows)s", count, rows=rows)
        return language.plain(named) if count else rows


@dataclass(frozen=True)
class Row(Numbered):
    """The number of one row, from 1 to `count`."""

    box_width = 4

    def read(self, typed: str, question: Printed) -> int | Special:
        rows = self._rows(typed, question)
        return only_one(rows) if rows else NONE

    def row_ticks(self, names: Sequence[str], language: Language) -> list[str]:
        return list(names)

    def hint(self, question: Posed) -> Words:
        return text("Give the row's number.")

    def strict_hint(self) -> Words:
        return text("Type just the number.")


@dataclass(frozen=True)
class Rows(Numbered):
    """A tuple of row numbers from 1 to `count`, marked as a set unless `ordered`."""

    ordered: bool = False
    fixed_size: bool = True
    """Whether the question settles how many there are, as k does."""

    lists_rows = True
    box_width = 30

    def read(self, typed: str, question: Printed) -> tuple[int, ...]:
        return self._rows(typed, question)

    @property
    def may_be_empty(self) -> bool:
        return not self.fixed_size

    def written_width(self, question: Posed) -> int:
        return max(self.box_width // 2, 0 if self.fixed_size else 2 * self.rows(question))

    def essence(self, value: tuple[int, ...]) -> Hashable:
        return value if self.ordered else frozenset(value)

    def is_usable(self, value: tuple[int, ...], right: Any) -> bool:
        """An order must have each of its rows once."""
        return not self.ordered or sorted(value) == sorted(right if self.fixed_size else set(value))

    def has_right_size(self, value: tuple[int, ...], right: Any) -> bool:
        return not self.fixed_size or len(set(value)) == len(right)

    def is_trivial(self, value: tuple[int, ...], right: Any, question: Posed) -> bool:
        """One row, or every row, where the question is which."""
        return len(value) in {1, len(self.picks(question))} - {len(right)}

    def is_near(self, value: tuple[int, ...], right: Any, places: object) -> bool:
        """One row is wrong, extra or missing, and another is right."""
        extra, missing = set(value) - set(right), set(right) - set(value)
        return len(extra) <= 1 >= len(missing) and not (extra == set(value) and missing)

    def ways(self, value: tuple[int, ...], question: Posed) -> int:
        return (perm if self.ordered else comb)(len(self.picks(question)), len(value))

    def arranged(self, value: tuple[int, ...], own: Callable[[], Any]) -> tuple[int, ...]:
        """A set is taken in the order of the student's own numbers."""
        if self.ordered:
            return value
        order = [*(rows if isinstance(rows := own(), tuple) else ()), *value]
        return tuple(sorted(set(value), key=order.index))

    def row_ticks(self, names: Sequence[str], language: Language) -> list[str]:
        if self.ordered:
            return []
        return [*names, self.text_of(NONE, language)] if self.may_be_empty else list(names)

    def hint(self, question: Posed) -> Words:
        if self.ordered:
            return text("Give row numbers in order, with commas between them.")
        return text("Give row numbers in any order, with commas between them.")

    def strict_hint(self) -> Words:
        if self.ordered and self.fixed_size:
            return text("Type just the row numbers, with commas between them.")
        if self.ordered:
            return text("Type just the row numbers, with commas between them, or “none”.")
        if self.fixed_size:
            return text("Type just the row numbers in increasing order, with commas between them.")
        return text(
            "Type just the row numbers in increasing order, with commas between them, or “none”."
        )

    def spellings(self, value: tuple[int, ...], language: Language) -> list[str]:
        if not value:
            return [self.write(value, language)]
        return list_spellings(value, None if self.ordered else sorted(value))

    def working_lines(self, cells: int) -> int:
        return _LINES_FOR_AN_ORDER * self.ordered

    def guess(self, question: Posed, right: Any, usual: str, random: Random | None) -> Any:
        rows, is_told = self.picks(question), self.fixed_size and isinstance(right, tuple)
        size = len(right) if is_told else min(usual.count(",") + 1 if random else 2, len(rows))
        return tuple(random.sample(rows, size) if random else rows[:size])


@dataclass(frozen=True)
class Options(_Listed):
    """A tuple of words picked from a list, marked as a set. Each word is also a message id.

    With `texts` it is multiple choice, and the options are the letters A, B, C...
    """

    texts: Given[Sequence[Inline]] | None = None
    reasons: Given[Mapping[str, str]] | None = None
    """The feedback for each option, should it be picked wrongly."""
    single: bool = False
    partial_credit: bool = False

    @property
    def takes_several(self) -> bool:  # type: ignore[override]
        return not self.single

    def read(self, typed: str, question: Posed) -> tuple[str, ...]:
        options, words = self.picks(question), self.words(question)
        try:
            picked = [options[words.index(word)] for word in reading.read_options(typed, words)]
        except Unreadable as unreadable:
            try:
                picked = list(reading.read_options(typed, options))
            except Unreadable:
                raise unreadable from None
        return (only_one(picked),) if self.single else tuple(o for o in options if o in picked)

    def write(self, value: tuple[str, ...], language: Language) -> str:
        return super().write(value if self.texts else tuple(map(language.plain, value)), language)

    def essence(self, value: tuple[str, ...]) -> Hashable:
        return frozenset(value)

    def share(self, value: tuple[str, ...], right: Any) -> Rational:
        """Any one tick then earns, on average, what a guess at a single choice does."""
        is_part = self.partial_credit and value and set(value) < set(right)
        return Fraction(len(value), len(right)) if is_part else 0

    def feedback(self, value: tuple[str, ...], right: Any, question: Posed) -> list[Words]:
        if not self.reasons:
            return []
        reasons = self.reasons(question.data, question.settings)
        said: list[Words] = [f"{o}: {reasons[o]}" for o in value if o not in right]
        if not self.single and set(right) - set(value):
            said.append(text("You left out a true statement."))
        return said

    def words(self, question: Posed) -> list[str]:
        return [self.write((option,), question.language) for option in self.picks(question)]

    def option_texts(self, question: Posed) -> Sequence[Inline]:
        return self.texts(question.data, question.settings) if self.texts else ()

    def hint(self, question: Posed) -> Words:
        if not self.single:
            return text("Give all that apply.")
        return "" if self.texts else super().hint(question)

    def strict_hint(self) -> Words:
        several = text("Type them in the order listed, with commas between them, or “none”.")
        return "" if self.single else several

    def guess(self, question: Posed, right: Any, usual: str, random: Random | None) -> Any:
        if self.single or not random:
            return (super().guess(question, right, usual, random),)
        options = self.picks(question)
        picked = random.randrange(1, 2 ** len(options))
        return tuple(option for n, option in enumerate(options) if picked >> n & 1)


def only_one(picked: Any) -> Any:
    if len(picked) != 1:
        raise Unreadable(text("Give exactly one answer here."))
    return next(iter(picked))


def list_spellings(items: Sequence[object], usual: Sequence[object] | None) -> list[str]:
    """A list as it may be typed. A set comes with the `usual` order that students are asked for."""
    orders: list[Sequence[object]] = [items] if usual is None else [usual, items]
    if usual is not None and len(items) <= _MOST_PERMUTED:
        orders += permutations(items)
    are_letters = all(isinstance(item, str) and len(item) == 1 for item in items)
    separators = (", ", ",", " ", "") if are_letters else (", ", ",", " ")
    return list(
        dict.fromkeys(sign.join(map(str, order)) for order in orders for sign in separators)
    )
