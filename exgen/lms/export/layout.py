"""A variant's question as HTML, with a place for each gap."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from html import escape
from itertools import chain, repeat
from typing import NamedTuple

from exgen.document import (
    Block,
    Grid,
    Heading,
    Inline,
    Paragraph,
    PartText,
    QuestionText,
    Strong,
    in_words,
)
from exgen.exact import NONE, UNDEFINED, Rational, Special
from exgen.issuing.dealing import CODE_ALPHABET, code_for
from exgen.lms.export.answer_boxes import Gap
from exgen.lms.export.spellings import STAND_INS, shown_words
from exgen.messages import ENGLISH, Message, Numeral, Words, text
from exgen.method import Row, Rows
from exgen.method.answers import SPECIAL_WORDS
from exgen.records.key import Sheet
from exgen.render.formats.html import TABLE, HtmlWriter
from exgen.render.formats.writer import bare_number, marks_text, option_letter, with_minus
from exgen.spec import Part
from exgen.variants import Variant
from exgen.variants.parts import usual_prompt
from exgen.variants.wording import words_in

LONGEST_TITLE = 100
_LETTERS = f"[{CODE_ALPHABET}]{{5}}-[{CODE_ALPHABET}]{{5}}"
# The dot after a code marks it in any language.
_CODE = re.compile(rf"(?<=Variant ){_LETTERS}|\b{_LETTERS}(?=\s+·)")
# Writers never let a control character through, so no text can pass for a gap.
_GAP = "\0"
_DELIMITERS = re.compile(r"[\\$]")
# A wider table of boxes would pass the edge of Moodle's page on a phone.
_DECIMALS_ACROSS = 2
_SCROLLING = '<div style="overflow-x:auto;margin-bottom:1em">'
WITH_A_POINT = text(
    "Type each number as a decimal with a point, such as %(number)s, not as a fraction or root.",
    number="0.75",
)
_WITH_OWN_SIGN = text(
    "Type each number as a decimal, such as %(number)s, not as a fraction or root.",
    number=Numeral("0.75"),
)


class Worked(NamedTuple):
    """A variant, with all that a package needs of it."""

    sheet: Sheet
    variant: Variant
    gaps: list[Gap]
    posed: QuestionText
    solution: tuple[Block, ...]


class LmsQuestion:
    """One variant as it goes into a package, or one of each problem that a pool picks."""

    def __init__(
        self, worked: Sequence[Worked], preamble: tuple[Block, ...], slot: int, number: int
    ) -> None:
        self.worked, self.preamble, self.slot = worked, preamble, slot
        self.number = number
        """Its place in the whole package, from 0."""
        codes = tuple(own.sheet.code for own in worked)
        self.code = code_for(codes, 10) if codes[1:] else codes[0]
        """Unique in the package."""
        titles = " + ".join(own.posed.title for own in worked)
        self.name = f"{titles[:LONGEST_TITLE]} {' '.join(codes)[:LONGEST_TITLE]}"
        """For the instructor's list of questions."""
        self.language = worked[0].variant.language
        self.gaps = [gap for own in worked for gap in own.gaps]
        self.worths = [worth for own in worked for worth in own.variant.worths()]
        self.essay_lines = 0
        """The height of its box if it is a written answer."""
        parts = [(own.variant, part) for own in worked for part in own.variant.setup.parts]
        for variant, part in parts:
            if part.answer.is_marked_by_hand:
                self.essay_lines = part.answer.box_lines
                if parts[1:]:
                    cause = "in an LMS, a written answer cannot share a question with other parts"
                    raise variant.problem.source.error(cause, "give its pool `pick: 1`")

    @property
    def marks(self) -> Rational:
        return sum(own.variant.setup.marks for own in self.worked)

    def solution(self) -> Iterator[Block]:
        for own in self.worked:
            if self.worked[1:]:
                yield Heading(own.posed.title)
            yield from own.solution


class Style(NamedTuple):
    table: str = f'{_SCROLLING}<table cellpadding="4" style="text-align:center">'
    line: str = '<div style="display:flex;flex-wrap:wrap;gap:.5em;margin-bottom:1em">'
    """Holds boxes side by side, as many as the screen has room for."""
    decimals: Message = _WITH_OWN_SIGN
    lists: bool = True
    """Whether gaps can be drop-down lists."""
    marks: bool = True
    """Whether the LMS weights the parts as we do."""


class LmsWriter(HtmlWriter):
    """For a page that typesets TeX with MathJax, but lacks our stylesheet."""

    table_start = _SCROLLING + TABLE

    @staticmethod
    @lru_cache(maxsize=4096)  # variants share most of their words
    def literal(text: str) -> str:
        # MathJax does not match a delimiter across elements.
        return _DELIMITERS.sub(r"<span>\g<0></span>", escape(text))

    def maths(self, tex: str) -> str:
        # A table's bare numbers would be most of the page's maths, and most of its size.
        return with_minus(bare_number(tex)) or self.formula(tex)

    def formula(self, tex: str) -> str:
        return rf"\({escape(tex, quote=False)}\)"

    def equation(self, tex: str) -> str:
        return rf"<p>\[{escape(tex, quote=False)}\]</p>"

    def heading(self, written: str) -> str:
        return f"<h5>{written}</h5>"


def codes_in(text: str) -> list[str]:
    return list(dict.fromkeys(_CODE.findall(text)))


def layout(question: LmsQuestion, writer: HtmlWriter, style: Style) -> list[str]:
    """The HTML before, between and after the gaps."""
    preambles = chain([question.preamble], repeat(()))
    return "".join(map(partial(_posed, writer, style), question.worked, preambles)).split(_GAP)


def _posed(writer: HtmlWriter, style: Style, worked: Worked, preamble: Sequence[Block]) -> str:
    sheet, variant, gaps, posed, _ = worked
    plain = variant.language.plain
    # The code comes first, where a download that cuts the text short still has it.
    heading = Paragraph((f"{plain(text('Variant'))} {sheet.code} · ", Strong(posed.title)))
    body = writer.blocks((heading, *preamble, *posed.body))
    listed = {gap.part for gap in gaps if gap.options and style.lists}
    parts = "".join(
        writer.blocks(_asking(variant, part, own, part in listed, style))
        + _boxes(part, own.grid, writer, style)
        for part, own in zip(variant.setup.parts, posed.parts, strict=True)
    )
    numbers = [part for part in variant.setup.parts if part.takes_decimals]
    advice = [style.decimals] * any(not part.rule.count for part in numbers)
    if advice := advice + (_stand_ins(worked, numbers, body) if numbers else []):
        body += writer.paragraph(writer.inline(" ".join(map(plain, advice))))
    return body + parts


def filled(pieces: Sequence[str], gaps: Sequence[str]) -> str:
    return "".join([piece + gap for piece, gap in zip(pieces, (*gaps, ""), strict=True)])


def _stand_ins(worked: Worked, parts: Sequence[Part], body: str) -> list[Message]:
    """Said wherever a number could be a word, whether or not one is."""
    variant, names = worked.variant, {part.name for part in parts}
    asked: list[object] = [own.prompt for own in worked.posed.parts if own.name in names]
    asked += [usual_prompt(variant, part) for part in parts]
    if variant.language is not ENGLISH:  # A translation may quote or inflect the word otherwise.
        asked += variant.problem.kind.question(variant.data, variant.settings)
    wording = body + words_in(in_words(tuple(asked), ENGLISH))
    allowed = variant.problem.allowed
    words = {word for word in (UNDEFINED, NONE) if f"“{word}”" in wording or word.value in allowed}
    words |= {value for part in parts for value in variant.values(part) if type(value) is Special}
    told = [
        text("Type %(number)s for “%(word)s”.", number=number, word=SPECIAL_WORDS[word])
        for word, number in STAND_INS.items()
        if word in words
    ]
    return told and [text("A box for a number takes no words."), *told]


def _asking(
    variant: Variant, part: Part, own: PartText, is_listed: bool, style: Style
) -> Iterator[Block]:
    options: list[tuple[str, Inline]] = [(option_letter(n), o) for n, o in enumerate(own.options)]
    hints: list[Words] = []
    if not options and (shown := shown_words(variant, part)):
        if list(shown) != list(shown.values()):
            options += shown.items()
        elif not is_listed:
            hints.append(text("The options are: %(options)s.", options=", ".join(shown)))
    if not is_listed:
        strict = "" if part.takes_decimals or part.rule.choices else _how_to_type(variant, part)
        hints += [strict] if strict else [text("Type the letter.")] * bool(options)
    notes = list(map(variant.language.plain, hints))
    if style.marks:
        notes.append(f"[{marks_text(own.marks, variant.language)}]".replace(" ", "\u00a0"))
    yield Paragraph((Strong(f"({own.letter})"), " ", own.prompt, " ".join(("", *notes))))
    for letter, option in options:
        yield Paragraph((Strong(f"{letter}."), " ", option))


def _how_to_type(variant: Variant, part: Part) -> Words:
    """Told to list rows in order, a student who was asked for the nearest may rank them all."""
    answer = part.answer
    are_single = (isinstance(rows, tuple) and len(rows) == 1 for rows in variant.values(part))
    if isinstance(answer, Rows) and answer.fixed_size and all(are_single):
        answer = Row(answer.count)
    return answer.strict_hint()


def _boxes(part: Part, grid: Grid, writer: HtmlWriter, style: Style) -> str:
    """Gaps stay in the order of the cells, since an LMS numbers them by position."""
    if part.answer.is_marked_by_hand:
        return _GAP
    if not grid.columns:
        return f"<p>{_GAP}</p>"
    titles, names = (list(map(writer.inline, own)) for own in (grid.columns, grid.rows))
    if names and len(titles) <= (_DECIMALS_ACROSS if part.takes_decimals else 1):
        rows = ["<td></td>" + "".join([f'<th scope="col">{title}</th>' for title in titles])]
        for name, fields in zip(names, grid.fields, strict=True):
            cells = "".join([f"<td>{_GAP if field else ''}</td>" for field in fields])
            rows.append(f'<th scope="row">{name}</th>{cells}')
        return f"{style.table}<tbody><tr>{'</tr><tr>'.join(rows)}</tr></tbody></table></div>"
    # Many screens show no scroll bar, so a box past the edge would be left blank.
    lines = (
        "".join(
            f"<div><b>{start}{title}</b><br/>{_GAP}</div>"
            for title, field in zip(titles, fields, strict=True)
            if field
        )
        for start, fields in zip([f"{name}, " for name in names] or [""], grid.fields, strict=True)
    )
    return "".join([f"{style.line}{line}</div>" for line in lines if line])
