"""What the grader, sheets, sites and exports ask of an answer type. They know no kind."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from random import Random
from typing import Any, Protocol, TypeAlias, TypeVar

from exgen import reading
from exgen.document import Inline
from exgen.errors import Unreadable
from exgen.exact import NONE, REJECT, TIE, UNDEFINED, Rational, Special
from exgen.messages import ENGLISH, Language, Words, text

_T = TypeVar("_T")
# A function of a variant's data and settings.
Given: TypeAlias = Callable[[Any, Any], _T]
Points = tuple[tuple[str, Rational | None], ...]
"""What earns marks, in Markdown, and how many. Without numbers they share the marks equally."""


SPECIAL_WORDS = {
    UNDEFINED: text("undefined"),
    TIE: text("tie"),
    REJECT: text("reject"),
    NONE: text("none"),
}
_FEWEST_WAYS_BEYOND_A_GUESS = 20


def special_in(typed: str, language: Language) -> Special | None:
    """The special answer that a text names, in the language or in English."""
    if (special := reading.read_special(typed)) or language is ENGLISH:
        return special
    words = {language.plain(word): special for special, word in SPECIAL_WORDS.items()}
    try:
        return words.get(reading.find_label(typed, list(words)) or "")
    except Unreadable:
        return None


class Posed(Protocol):
    """The question that an answer belongs to. A `Variant` is one."""

    @property
    def data(self) -> Any: ...
    @property
    def settings(self) -> Any: ...
    @property
    def language(self) -> Language: ...


class Printed(Posed, Protocol):
    """The same with the words on its sheet, which a student may repeat beside an answer."""

    @property
    def vocabulary(self) -> reading.Vocabulary: ...
    @property
    def is_headed_in_percent(self) -> bool: ...


class AnswerType(ABC):
    """What one box holds. A new type needs only `read` and `write`: the rest have safe defaults.

    A `value` is what `read` or a step gave. It is a special answer only where that is said.
    """

    is_number = False
    """It is compared within a tolerance. Only `Numeric` is."""
    is_rounded = False
    low: Rational | None = None
    high: Rational | None = None
    """The bounds of a number."""
    is_diagnosed = True
    """Whether a named mistake can be told from it."""
    is_marked_by_hand = False
    """Whether only a person can judge it."""
    rubric: Points = ()
    """What that person looks for."""
    usual_marks: Rational = 1
    """What its part is worth unless the spec says."""
    specials: tuple[Special, ...] = ()
    """The special answers that later steps can go on from."""
    takes_several = False
    """Whether several of its `words` may be picked at once."""
    partial_credit = False
    """Whether some of the right `words`, with no wrong one, earn their share."""
    lists_rows = False
    """Whether it is one list of row numbers."""
    has_groups = False
    """Whether slashes divide it into several lists."""
    box_width = 13
    """In characters."""
    box_lines = 0
    """For prose or a sketch: the height of a box as wide as the page."""

    # Reading and printing

    @abstractmethod
    def read(self, typed: str, question: Printed) -> Any:
        """The value, without a look at the key. Raises `Unreadable`, saying what to retype."""

    @abstractmethod
    def write(self, value: Any, language: Language) -> str:
        """Plain text that `read` takes back."""

    def is_blank(self, typed: str, question: Posed) -> bool:
        return reading.is_blank(typed)

    def text_of(self, value: Any, language: Language = ENGLISH) -> str:
        """Like `write`, for special answers too."""
        if isinstance(value, Special):
            return language.plain(SPECIAL_WORDS[value])
        return self.write(value, language)

    def read_as(self, value: Any, language: Language) -> str:
        """What a student is shown of how their text was taken."""
        return self.write(value, language)

    def to_json(self, value: Any) -> Any:
        return self.write(value, ENGLISH)

    def written_width(self, question: Posed) -> int:
        """How many handwritten characters its box on paper must hold."""
        return self.box_width // 2

    # Comparing

    def essence(self, value: Any) -> Hashable:
        """What is equal in two values that are the same answer."""
        plain: Hashable = value
        return plain

    def same(self, a: Any, b: Any) -> bool:
        """Either may be a special answer, or None for a cell that is missing."""
        if a is None or b is None or isinstance(a, Special) or isinstance(b, Special):
            return a is b
        return bool(a == b) or self.essence(a) == self.essence(b)

    # Marking what is wrong

    def is_usable(self, value: Any, right: Any) -> bool:
        """Whether later steps can be worked from it at all."""
        return True

    def is_in_range(self, value: Any) -> bool:
        """If not, it is impossible however it came about."""
        return self.is_within_bounds(value)

    def is_within_bounds(self, value: Any) -> bool:
        is_low = self.low is not None and value < self.low
        return not (is_low or (self.high is not None and value > self.high))

    def has_right_size(self, value: Any, right: Any) -> bool:
        """If not, it is impossible unless it is a near miss."""
        return True

    def is_trivial(self, value: Any, right: Any, question: Posed) -> bool:
        """Whether it would let a student answer later parts without working them."""
        return False

    def is_near(self, value: Any, right: Any, places: Callable[[Any], int]) -> bool:
        """Whether it looks like one slip. `places` gives the decimals asked of a number."""
        return False

    def ways(self, value: Any, question: Posed) -> int:
        """How many answers like it there are to guess among. With few, it is no sign of work."""
        return 1

    def is_easy_guess(self, value: Any, question: Posed, targets: int = 1) -> bool:
        """Whether a guess could well hit it, or one of so many like it. It may be special."""
        ways = 1 if isinstance(value, Special) else self.ways(value, question)
        return ways < targets * _FEWEST_WAYS_BEYOND_A_GUESS

    def arranged(self, value: Any, own: Callable[[], Any]) -> Any:
        """The value as later steps take it. `own()` is what the student's numbers lead to."""
        return value

    def share(self, value: Any, right: Any) -> Rational:
        """The part of the marks that it earns all the same."""
        return 0

    def feedback(self, value: Any, right: Any, question: Posed) -> Sequence[Words]:
        """Sentences on what is wrong with it."""
        return []

    # The input that it needs

    def picks(self, question: Posed) -> Sequence[Any]:
        """What an answer is picked from, if it is."""
        return ()

    def rows(self, question: Posed) -> int:
        """If it is made of row numbers, how many rows there are. Their names may then stand in."""
        return 0

    def words(self, question: Posed) -> list[str]:
        """The entries of a list to choose from; none if the answer is typed."""
        return []

    def row_ticks(self, names: Sequence[str], language: Language) -> list[str]:
        """What paper offers to tick where the rows have these names; none if it is written."""
        return []

    def option_texts(self, question: Posed) -> Sequence[Inline]:
        """In multiple choice, the statement beside each letter."""
        return ()

    def hint(self, question: Posed) -> Words:
        """How to answer, in a sentence."""
        words = ", ".join(self.words(question))
        return text("One of: %(words)s.", words=words) if words else ""

    def strict_hint(self) -> Words:
        """How to type it where only its `spellings` pass, as in an LMS."""
        return ""

    def spellings(self, value: Any, language: Language) -> list[str]:
        """The texts that an LMS should take for it, the usual one first."""
        return [self.write(value, language)]

    def working_lines(self, cells: int) -> int:
        """How much room its working needs on paper."""
        return 2 + cells

    def guess(self, question: Posed, right: Any, usual: str, random: Random | None) -> Any:
        """What a student picks without working: at random, or else the first that is offered.

        `usual` is the key to another variant. Of `right`, use only what the question tells.
        """
        return random.choice(self.picks(question)) if random else self.picks(question)[0]
