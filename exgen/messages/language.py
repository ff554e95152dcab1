"""A language: its catalogue, plural rule and decimal sign."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from gettext import c2py
from pathlib import Path
from typing import Any

from exgen.errors import InputError, suggest
from exgen.exact import Fraction, Real, plain
from exgen.messages.message import Message, Numeral, Words

LOCALE = Path(__file__).with_name("locale")
PLACEHOLDER = re.compile(r"%(?:\((\w+)\))?s")
WORDS_IN_MATHS = re.compile(r"(?<=\\text\{)[^{}\\]*[A-Za-z][^{}]*(?=\})")
_PLACE = b"#:"  # where a message is used: for translators, and slow to read
_POINT = re.compile(r"(?<=\d)\.(?=\d)(?!\d+(?:em|ex|pt|mu)\b)")  # not in a length of TeX
_COMMA_BETWEEN_NUMBERS = re.compile(r"(?<=[\d}]),(?=\\? (?:[-−\d]|\\frac|\\sqrt))")


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    decimal_sign: str = "."
    catalogue: Mapping[tuple[str, str], Sequence[str]] = field(default_factory=dict, repr=False)
    """The forms of each message, by context and id. What it lacks stays in English."""
    plural_form: Callable[[int], int] = lambda count: int(count != 1)
    spared: frozenset[str] = frozenset()
    """Words in maths that are an author's own, and so stay as they are."""

    def __reduce__(self) -> tuple[Any, ...]:
        return find_language, (self.code,)

    @property
    def list_sign(self) -> str:
        """What parts the numbers of a list."""
        return ", " if self.decimal_sign == "." else "; "

    def template(self, message: Message) -> str:
        forms = self.catalogue.get((message.context, message.id))
        if not message.plural:
            return forms[0] if forms else message.id
        count = message.values[0][1]
        # gettext knows whole numbers only, and 0.5 marks are plural.
        whole = int(count) if count == int(count) else 2
        return forms[self.plural_form(whole)] if forms else (message.plural, message.id)[whole == 1]

    def pieces(self, message: Message) -> list[tuple[str, Any]]:
        """Each run of its wording, with the value that comes after it, or ``."""
        if not message.values:
            return [(self.template(message), "")]
        runs, last = _runs(self.template(message))
        named = dict(message.values)
        positional = [v for name, v in reversed(message.values) if not name] if "" in named else []
        pieces = [(run, named[name] if name else positional.pop()) for run, name in runs]
        if positional:
            raise TypeError(f"too many values for {message.id!r}")
        return [*pieces, (last, "")]

    def plain(self, words: Words) -> str:
        """As plain text, in which a dollar is a dollar. A `str` is taken as an id."""
        if isinstance(words, str):
            return self.catalogue.get(("", words), (words,))[0]
        if isinstance(words, Numeral):
            return self.numerals(words.written)
        if not words.values:
            return self.template(words)
        return "".join([run + self.value(value) for run, value in self.pieces(words)])

    def sentences(self, said: Iterable[Words]) -> str:
        """As one plain text. A `str` is someone's own words, and stays as it is."""
        return " ".join(filter(None, map(self.value, said)))

    def value(self, value: object) -> str:
        if type(value) is str:
            return value
        if isinstance(value, (Message, Numeral)):
            return self.plain(value)
        if isinstance(value, tuple):
            return "".join(map(self.value, value))
        return self.numerals(plain(value, 4)) if isinstance(value, Fraction | Real) else str(value)

    def numerals(self, written: str, sign: str = "") -> str:
        """Beside decimal commas, the numbers of a list are parted by semicolons."""
        if self.decimal_sign == ".":
            return written
        return _POINT.sub(sign or self.decimal_sign, _COMMA_BETWEEN_NUMBERS.sub(";", written))

    def maths(self, tex: str) -> str:
        if self.catalogue and "\\text" in tex:
            tex = WORDS_IN_MATHS.sub(self._in_maths, tex)
        return self.numerals(tex, f"{{{self.decimal_sign}}}")

    def _in_maths(self, words: re.Match[str]) -> str:
        return words[0] if words[0] in self.spared else self.plain(words[0])

    def sparing(self, written: str) -> "Language":
        """The same language, for a problem whose author has written this."""
        own = frozenset(WORDS_IN_MATHS.findall(written))
        return replace(self, spared=own) if own else self


ENGLISH = Language("en")


@lru_cache(maxsize=4096)  # variants share their sentences
def _runs(template: str) -> tuple[list[tuple[str, str | None]], str]:
    """The wording before each placeholder, with its name, and the wording after the last."""
    *runs, last = PLACEHOLDER.split(template)
    return list(zip(runs[::2], runs[1::2], strict=True)), last


def language_codes() -> list[str]:
    return [ENGLISH.code, *sorted(path.stem for path in LOCALE.glob("*.po"))]


@cache  # reads the catalogue
def find_language(written: str) -> Language:
    """By code (`de`), code and region (`es-MX`, which has a decimal point) or name (`German`)."""
    if written == ENGLISH.code:
        return ENGLISH
    from babel import Locale, UnknownLocaleError
    from babel.numbers import get_decimal_symbol

    name, _, region = written.strip().casefold().replace("_", "-").partition("-")
    codes = {code: code for code in language_codes()}
    if name not in codes:  # The names cost each language's data.
        for locale in map(Locale, language_codes()):
            names = locale.english_name, locale.language_name
            codes.update({str(own).casefold(): locale.language for own in names})
    if name not in codes:
        raise InputError(f"unknown language `{written[:40]}`", suggest(name, codes))
    if (code := codes[name]) == ENGLISH.code:
        return ENGLISH
    try:
        locale = Locale(code, region.upper() or None)
    except (UnknownLocaleError, ValueError, OSError):
        raise InputError(f"unknown region in `{written[:40]}`", f"write `{code}`") from None
    if (tag := str(locale).replace("_", "-")) != written:
        return find_language(tag)
    return _read_catalogue(tag, get_decimal_symbol(locale), LOCALE / f"{code}.po")


def _read_catalogue(code: str, decimal_sign: str, path: Path) -> Language:
    from babel.messages.pofile import read_po

    with path.open("rb") as file:
        entries = read_po((line for line in file if not line.startswith(_PLACE)), path.stem)
    catalogue = {}
    for entry in entries:
        ids, forms = ((x,) if isinstance(x, str) else x for x in (entry.id, entry.string))
        if ids and ids[0] and forms and all(forms) and not entry.fuzzy:
            catalogue[entry.context or "", ids[0]] = tuple(forms)
    return Language(code, decimal_sign, catalogue, c2py(entries.plural_expr))
