"""Letters beyond ASCII for pdflatex, from the fonts that a stock TeX Live has.

Greek comes from the Symbol font and Cyrillic from the AMS fonts, so neither needs a language
package. The macros used here are defined in tex/style.tex.
"""

import unicodedata
from functools import cache

from exgen.document.tex import SYMBOLS
from exgen.render.maths.mathml import tree

_START = r"\begin{document}"
_ASCII = bytes(range(128))
# What LaTeX's UTF-8 input knows in the T1 and TS1 encodings.
_BUILT_IN = frozenset(map(chr, range(0xA0, 0x17F))).difference("ĦħĸĿŀŉŦŧ") | {*"–—‘’‚“”„†‡•…‰‹›€™№"}
_GREEK = dict(
    zip(
        "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩαβγδεζηθικλμνξοπρςστυφχψω",
        "ABGDEZHQIKLMNXOPRSTUFCYWabgdezhqiklmnxoprVstujcyw",
        strict=True,
    )
)
# Each letter's slot in the OT2 encoding.
_CYRILLIC = {
    letter: ord(slot)
    for letters, slots in (
        ("АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ", "ABVGDE\x11ZI\x12KLMNOPRSTUFHCQXW_Y^\x03\x10\x17"),
        ("абвгдежзийклмнопрстуфхцчшщъыьэюя", "abvgde\x19zi\x1aklmnoprstufhcqxw\x7fy~\x0b\x18\x1f"),
        ("ЊЉЏІЄЂЋЁЅЈ", "\x00\x01\x02\x04\x05\x06\x07\x13\x16J"),
        ("њљџієђћёѕј", "\x08\x09\x0a\x0c\x0d\x0e\x0f\x1b\x1ej"),
    )
    for letter, slot in zip(letters, slots, strict=True)
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0326\u0327\u0328\u0331",
        "`'^~=u.\"rHvdcckb",
        strict=True,
    )
)
_OTHERS = {
    "−": r"\textminus", "√": r"\ensuremath{\surd}", "ʼ": "'", "ʻ": "`", "‐": "-", "‑": "-",
    "\u2009": r"\,", "\u202f": r"\,", "\u200b": "", "\u200c": "", "\u200d": "", "\ufeff": "",
    "★": r"\ensuremath{\bigstar}", "Ї": r"\"I", "ї": r"\"\i",
    "Ħ": r"\barred{H}", "ħ": r"\barred{h}",
    "Ґ": r"\cyrillic{71}\upturn", "ґ": r"{\cyrillic{103}\raisebox{-.55ex}{\upturn}}",
    "ə": r"\rotatebox[origin=c]{180}{e}",
}  # fmt: skip


@cache  # typesets every symbol
def _signs() -> dict[str, str]:
    """The TeX command that prints each mathematical sign."""
    signs: dict[str, str] = {}
    for name in SYMBOLS:
        signs.setdefault("".join(tree(f"\\{name} x").itertext())[:-1], rf"\ensuremath{{\{name}}}")
    return signs


def spelling(letter: str) -> str | None:
    """LaTeX that prints the letter, or None if a stock pdflatex cannot."""
    if letter.isascii() or letter in _BUILT_IN:
        return letter
    if letter in _OTHERS:
        return _OTHERS[letter]
    if letter in _GREEK:
        return rf"\greek{{{_GREEK[letter]}}}"
    if letter in _CYRILLIC:
        return rf"\cyrillic{{{_CYRILLIC[letter]}}}"
    return _signs().get(letter) or _composed(letter)


def _composed(letter: str) -> str | None:
    """An accented, raised or lowered letter, built from its parts."""
    form = unicodedata.decomposition(letter)
    base, *marks = list(unicodedata.normalize("NFKD", letter))
    written = spelling(base) if form and base != letter else None
    if written and form.startswith(("<super>", "<sub>")) and not marks:
        return rf"\text{form[1 : form.index('>')]}script{{{written}}}"
    for mark in marks:
        if written is None:
            break
        if mark == "\u031b":
            written = rf"\horned{{{written}}}"
        elif mark == "\u0309":
            written = rf"\accented{{\raisebox{{1ex}}{{\tiny ?}}}}{{{written}}}"
        elif mark not in _ACCENTS:
            return None
        elif len(written) == 1 or _ACCENTS[mark] in "dckb":
            written = rf"\{_ACCENTS[mark]}{{{written}}}"
        else:
            written = rf"\accented{{\{_ACCENTS[mark]}{{}}}}{{{written}}}"
    return written


def with_declarations(source: str) -> str:
    """With a line in its preamble for each of its letters that LaTeX does not know."""
    lines = []
    for letter in sorted(set(source.encode().translate(None, _ASCII).decode())):
        written, code = spelling(letter), f"{ord(letter):04X}"
        if written != letter:
            shown = rf"\missingletter{{{code}}}" if written is None else written
            lines.append(rf"\letter{{{code}}}{{{shown}}}")
    return source.replace(_START, "\n".join([*lines, _START]), 1)
