"""A variant as a Cloze question, which the backup and the XML are both written from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import ceil, gcd, lcm
from typing import NamedTuple

from exgen.document import Figure
from exgen.exact import Fraction, Rational, plain
from exgen.lms.export.answer_boxes import Gap
from exgen.lms.export.layout import LmsQuestion, LmsWriter, Style, layout
from exgen.lms.export.package import Pictures
from exgen.lms.export.ranges import Span
from exgen.render.figures.svg import figure_svg
from exgen.render.formats.writer import printable

_LIKE_A_GAP = re.compile(r"\{(?=\d*:|#)")
_SPECIAL_IN_GAP = re.compile(r"[&<>{}~#\\\"$]")
# A question's total weight goes into a column with five digits before the point.
_HEAVIEST = 90_000


class ClozeAnswer(NamedTuple):
    text: str
    """HTML in a list, and otherwise a number or a pattern."""
    percent: str
    feedback: str = ""
    """HTML."""
    tolerance: str = ""


@dataclass(eq=False, slots=True)
class ClozeGap:
    weight: int
    type: str
    answers: Sequence[ClozeAnswer]
    source: str
    """As it is written in a question's text."""


class Cloze(NamedTuple):
    name: str
    pieces: list[str]
    """The HTML before, between and after the gaps."""
    gaps: list[ClozeGap]
    solution: str
    pictures: dict[str, Pictures]
    """By the name that Moodle gives the text which shows them."""
    essay: str
    """For a written answer, which has no gaps, the options of an Essay question, as XML."""


Figures = dict[str, dict[str, bytes]]
"""The files of each of a question's `pictures`."""
# Moodle makes a box as wide as its longest answer, so a long worthless one is added.
_WIDE_NUMBER = ClozeAnswer("99999999", "0", "", "0")


def cloze_of(question: LmsQuestion) -> Cloze:
    asked, solved = (Pictures(_svg, "figure-{}.svg", "@@PLUGINFILE@@/") for _ in range(2))
    pieces, gaps = layout(question, LmsWriter(asked), Style()), question.gaps
    essay = {}
    if lines := question.essay_lines:
        # Moodle's form offers these heights.
        height = 5 * ceil(lines / 5)
        essay = {"responseformat": "plain", "responsefieldlines": height, "attachments": 0}
        pieces, gaps = ["".join(pieces)], []
    return Cloze(
        question.name,
        [_LIKE_A_GAP.sub("&#123;", piece) if "{" in piece else piece for piece in pieces],
        list(map(_gap, _weights(question.worths), gaps)),
        LmsWriter(solved).blocks(question.solution()),
        {"questiontext": asked, "generalfeedback": solved},
        "".join(f"<{name}>{value}</{name}>" for name, value in essay.items()),
    )


def _svg(figure: Figure) -> bytes:
    return figure_svg(figure).encode()


def _weights(worths: list[Rational]) -> list[int]:
    """Whole numbers in the same proportions, since Moodle takes no others."""
    scale = lcm(*(worth.denominator for worth in worths))
    whole = [worth.numerator * scale // worth.denominator for worth in worths]
    unit = max(gcd(*whole), sum(whole) / _HEAVIEST)
    return [max(1, round(weight / unit)) if weight else 0 for weight in whole]


@lru_cache(maxsize=4096)  # variants share many gaps
def _gap(weight: int, gap: Gap) -> ClozeGap:
    if gap.options:
        kind = "multichoice"
        answers = [_answer(_html(o.match), o.credit, o.feedback) for o in gap.options]
    elif gap.spans:
        # The first right answer is the one that Moodle shows afterwards.
        ranges = [_answer(a.match, a.credit, a.feedback) for a in gap.spans]
        kind, answers = "numerical", [ClozeAnswer(gap.key, "100", "", "0"), *ranges, _WIDE_NUMBER]
    else:
        # In a typed answer, `*` would match anything.
        texts = [_answer(a.match.replace("*", r"\*"), a.credit, a.feedback) for a in gap.texts]
        kind, answers = "shortanswer", [*texts, ClozeAnswer("?" * gap.part.answer.box_width, "0")]
    written = [
        ("=" if percent == "100" else f"%{percent}%")
        + (f"{text}:{tolerance}" if tolerance else _escaped(text))
        + (feedback and f"#{_escaped(feedback)}")
        for text, percent, feedback, tolerance in answers
    ]
    return ClozeGap(weight, kind, answers, f"{{{weight}:{kind.upper()}:{'~'.join(written)}}}")


def _answer(match: str | Span, credit: Rational, feedback: str) -> ClozeAnswer:
    percent = plain(100 * credit, 5)
    if isinstance(match, str):
        return ClozeAnswer(match, percent, _html(feedback))
    centre, tolerance = Fraction(match.low + match.high, 2), Fraction(match.high - match.low, 2)
    return ClozeAnswer(plain(centre), percent, _html(feedback), plain(tolerance))


def _html(text: str) -> str:
    return _SPECIAL_IN_GAP.sub(lambda sign: f"&#{ord(sign[0])};", printable(text))


def _escaped(text: str) -> str:
    """Moodle decodes a gap's text once."""
    return text.replace("&", "&amp;").replace("#", r"\#").replace("}", r"\}")
