"""A variant's question as HTML, with a place for each gap."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from exgen.document import (
    Block,
    Figure,
    Grid,
    Heading,
    Inline,
    Paragraph,
    PartText,
    Strong,
    in_words,
)
from exgen.exact import NONE, UNDEFINED, Rational, Special
from exgen.issuing.dealing import CODE_ALPHABET
from exgen.lms.export.answer_boxes import Gap, gaps_of
from exgen.lms.export.spellings import STAND_INS, shown_words
from exgen.messages import ENGLISH, Message, Numeral, Words, text
from exgen.method.answers import SPECIAL_WORDS
from exgen.render.formats.html import TABLE, HtmlWriter, MathJaxWriter
from exgen.render.formats.writer import bare_number, marks_text, option_letter, with_minus
from exgen.spec import Part
from exgen.variants import Variant, question_text
from exgen.variants.parts import prompt_of, usual_prompt
from exgen.variants.solutions import solution

_LETTERS = f"[{CODE_ALPHABET}]{{5}}-[{CODE_ALPHABET}]{{5}}"
# The dot after a code marks it in any language.
_CODE = re.compile(rf"(?<=Variant ){_LETTERS}|\b{_LETTERS}(?=\s+·)")
# Writers never let a control character through, so no text can pass for a gap.
_GAP = "\0"
_DECIMALS_ACROSS, _TEXTS_ACROSS = 4, 3
_SCROLLING = '<div style="overflow-x:auto;margin-bottom:1em">'
WITH_A_POINT = text(
    "Type each number as a decimal with a point, such as %(number)s, not as a fraction or root.",
    number="0.75",
)
_WITH_OWN_SIGN = text(
    "Type each number as a decimal, such as %(number)s, not as a fraction or root.",
    number=Numeral("0.75"),
)


class LmsQuestion(NamedTuple):
    """One variant as it goes into a package, or one of each problem that a pool picks."""

    variants: Mapping[str, Variant]
    """By code."""
    code: str
    """Unique in the package."""
    name: str
    """For the instructor's list of questions."""
    preamble: tuple[Block, ...]
    slot: int
    number: int
    """Its place in the whole package, from 0."""

    @property
    def marks(self) -> Rational:
        return sum(variant.setup.marks for variant in self.variants.values())

    @property
    def essay_lines(self) -> int:
        """The height of its box if it is a written answer, or else 0."""
        parts = [(v, part) for v in self.variants.values() for part in v.setup.parts]
        for variant, part in parts:
            if part.answer.is_marked_by_hand and parts[1:]:
                cause = "in an LMS, a written answer cannot share a question with other parts"
                raise variant.problem.source.error(cause, "give its pool `pick: 1`")
        return parts[0][1].answer.box_lines * parts[0][1].answer.is_marked_by_hand

    def gaps(self) -> list[Gap]:
        return [gap for variant in self.variants.values() for gap in gaps_of(variant)]

    def solution(self) -> Iterator[Block]:
        for variant in self.variants.values():
            if len(self.variants) > 1:
                yield Heading(variant.problem.title)
            yield from solution(variant)


class Style(NamedTuple):
    table: str = f'{_SCROLLING}<table cellpadding="4" style="text-align:center">'
    decimals: Message = _WITH_OWN_SIGN
    lists: bool = True
    """Whether gaps can be drop-down lists."""
    marks: bool = True
    """Whether the LMS weights the parts as we do."""


class LmsWriter(MathJaxWriter):
    """For a page that typesets maths but lacks our stylesheet."""

    table_start = _SCROLLING + TABLE

    def maths(self, tex: str) -> str:
        # A table's bare numbers would be most of the page's maths, and most of its size.
        if tex.isascii() and tex.isdecimal():
            return tex
        return (tex[:1] in "-0123456789" and with_minus(bare_number(tex))) or self.formula(tex)

    formula = MathJaxWriter.maths

    def heading(self, written: str) -> str:
        return f"<h5>{written}</h5>"


def codes_in(text: str) -> list[str]:
    return list(dict.fromkeys(_CODE.findall(text)))


def layout(
    question: LmsQuestion, gaps: Sequence[Gap], writer: HtmlWriter, style: Style
) -> list[str]:
    """The HTML before, between and after the gaps."""
    written: list[str] = []
    for code, variant in question.variants.items():
        own = [gap for gap in gaps if gap.variant is variant]
        written.append(_posed(code, own, () if written else question.preamble, writer, style))
    return "".join(written).split(_GAP)


def _posed(
    code: str, gaps: Sequence[Gap], preamble: Sequence[Block], writer: HtmlWriter, style: Style
) -> str:
    variant = gaps[0].variant
    posed, plain = question_text(variant), variant.language.plain
    # The code comes first, where a download that cuts the text short still has it.
    heading = Paragraph((f"{plain(text('Variant'))} {code} · ", Strong(posed.title)))
    body = writer.blocks((heading, *preamble, *posed.body))
    listed = {gap.part for gap in gaps if gap.options and style.lists}
    parts = "".join(
        writer.blocks(_asking(variant, part, own, part in listed, style))
        + _boxes(part, own.grid, writer, style)
        for part, own in zip(variant.setup.parts, posed.parts, strict=True)
    )
    if any(gap.spans for gap in gaps):
        are_whole = all(gap.part.rule.count for gap in gaps if gap.spans)
        advice = [style.decimals] * (not are_whole) + _stand_ins(variant, body)
        if advice:
            body += writer.paragraph(writer.inline(" ".join(map(plain, advice))))
    return body + parts


def filled(pieces: Sequence[str], gaps: Sequence[str]) -> str:
    return "".join([piece + gap for piece, gap in zip(pieces, (*gaps, ""), strict=True)])


def _stand_ins(variant: Variant, body: str) -> list[Message]:
    """Said wherever a number could be a word, whether or not one is."""
    parts = [part for part in variant.setup.parts if part.takes_decimals]
    asked: list[Block] = [
        Paragraph((usual_prompt(variant, part), prompt_of(variant, part))) for part in parts
    ]
    if variant.language is not ENGLISH:  # A translation may quote or inflect the word otherwise.
        question = variant.problem.kind.question(variant.data, variant.settings)
        asked += (block for block in question if not isinstance(block, Figure))
    wording = body + LmsWriter().blocks(in_words(tuple(asked), ENGLISH))
    allowed = variant.problem.allowed
    words = {word for word in (UNDEFINED, NONE) if f"“{word}”" in wording or word.value in allowed}
    for part in parts:
        words.update(value for value in variant.values(part) if isinstance(value, Special))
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
        strict = "" if part.takes_decimals or part.rule.choices else part.answer.strict_hint()
        hints += [strict] if strict else [text("Type the letter.")] * bool(options)
    notes = list(map(variant.language.plain, hints))
    if style.marks:
        notes.append(f"[{marks_text(own.marks, variant.language)}]".replace(" ", "\u00a0"))
    yield Paragraph((Strong(f"({own.letter})"), " ", own.prompt, " ".join(("", *notes))))
    for letter, option in options:
        yield Paragraph((Strong(f"{letter}."), " ", option))


def _boxes(part: Part, grid: Grid, writer: HtmlWriter, style: Style) -> str:
    """Gaps stay in the order of the cells, since an LMS numbers them by position."""
    if part.answer.is_marked_by_hand:
        return _GAP
    if not grid.columns:
        return f"<p>{_GAP}</p>"
    titles = [f'<th scope="col">{writer.inline(title)}</th>' for title in grid.columns]
    boxes = [[f"<td>{_GAP if field else ''}</td>" for field in row] for row in grid.fields]
    if grid.rows:
        names = [f'<th scope="row">{writer.inline(name)}</th>' for name in grid.rows]
        rows = [["<td></td>", *titles], *([n, *row] for n, row in zip(names, boxes, strict=True))]
    else:
        across = _DECIMALS_ACROSS if part.takes_decimals else _TEXTS_ACROSS
        starts = range(0, len(titles), across)
        rows = [line[at : at + across] for at in starts for line in (titles, boxes[0])]
    written = "".join([f"<tr>{''.join(row)}</tr>" for row in rows])
    return f"{style.table}<tbody>{written}</tbody></table></div>"
