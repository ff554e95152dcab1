"""How answers are written in an LMS, which compares text, and what that text means to us."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from string import ascii_uppercase

from exgen import reading
from exgen.errors import Unreadable
from exgen.exact import NONE, REJECT, TIE, UNDEFINED, Number, Special, Surd, exact_text, plain
from exgen.messages import ENGLISH, Language
from exgen.spec import Part
from exgen.variants import Variant

# Were a box to take a word only when the answer is one, the LMS's "enter a number" would tell.
STAND_INS = {UNDEFINED: -999, NONE: -888, TIE: -777, REJECT: -666}
_STOOD_FOR = {number: word for word, number in STAND_INS.items()}
# Filters and downloads change other text: Moodle's report drops everything after `<`.
_SURVIVES = re.compile(r"[\w.+#~{}%/'=-]+(?: [\w.+#~{}%/'=-]+)*").fullmatch


def of_exact(value: Number, language: Language) -> list[str]:
    forms = [exact_text(value), plain(value), language.numerals(plain(value))]
    if isinstance(value, Surd):
        forms.append(f"{'-' * (value < 0)}sqrt({abs(value.signed_square)})")
    return list(dict.fromkeys(text for form in forms for text in _notations(form)))


def _notations(form: str) -> Iterator[str]:
    for text in (form, form.replace(" ", "")):
        yield text
        yield (implied := text.replace("**", "^").replace("*sqrt", "sqrt"))
        yield re.sub(r"sqrt\((\d+)\)", r"√\1", implied)


def shown_words(variant: Variant, part: Part) -> dict[str, str]:
    """What a student picks or types for each of a part's words: the word, or else a letter."""
    answer = part.answer
    words = list(dict.fromkeys(answer.words(variant)))
    if words and any(type(v) is Special and v not in answer.specials for v in variant.values(part)):
        specials = (answer.text_of(word, variant.language) for word in Special)
        words = list(dict.fromkeys([*words, *specials]))
    if all(map(_SURVIVES, words)) and len({word.casefold() for word in words}) == len(words):
        return {word: word for word in words}
    return {ascii_uppercase[n % 26] * (1 + n // 26): word for n, word in enumerate(words)}


def list_prefix(number: int, language: Language) -> str:
    """Canvas's report leaves out an unanswered list, so an entry has to say whose it is.

    It is read back, so it has no translation that could be mended in the meantime.
    """
    return f"List {number}: " if language is ENGLISH else f"{number}: "


def meanings(variant: Variant, texts: Sequence[str]) -> dict[str, str]:
    """The answer in each box, from the text that an LMS recorded for each in turn."""
    answers = dict(zip(variant.boxes, texts, strict=True))
    for part in variant.setup.parts:
        cells = variant.cells[part.name]
        if part.takes_decimals:
            for index, cell in enumerate(cells):
                if word := _stood_for(answers[cell.name]):
                    right = variant.values(part)[index]
                    if isinstance(right, Special) or not part.rule.accepts(STAND_INS[word], right):
                        answers[cell.name] = str(word)
        elif (shown := shown_words(variant, part)) and list(shown) != list(shown.values()):
            for cell in cells:
                letters = re.split(r"[, ]+", answers[cell.name].upper())
                if all(letter in shown for letter in letters):
                    answers[cell.name] = ", ".join(shown[letter] for letter in letters)
    return answers


def _stood_for(text: str) -> Special | None:
    if any(str(-number) in text for number in _STOOD_FOR):
        with suppress(Unreadable):
            value = reading.read_number(text).values[0]
            return next((word for number, word in _STOOD_FOR.items() if value == number), None)
    return None
