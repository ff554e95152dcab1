"""QTI 1.2 for Canvas: a group for each question of the quiz, which draws one variant.

Groups draw independently, so a variant is always one Canvas question. One with several boxes has
to be "fill in multiple blanks", which compares text: each blank lists the decimals that pass.
"""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from itertools import accumulate, groupby
from math import ceil

from exgen.document import Figure, Items, Paragraph
from exgen.exact import Fraction, Rational, Special, fixed, magnitude, plain, round_to
from exgen.lms.export.answer_boxes import Gap, KnownAnswer
from exgen.lms.export.archive import Archive, Resource, png_pictures
from exgen.lms.export.layout import LmsQuestion, LmsWriter, Style, filled, layout
from exgen.lms.export.package import Contents, Drafts, Target, xml
from exgen.lms.export.ranges import Span, inwards
from exgen.lms.export.spellings import list_prefix
from exgen.lms.export.spool import Written
from exgen.messages import Language, Numeral, text
from exgen.render.formats.html import HtmlWriter
from exgen.spec import Quiz
from exgen.variants import Variant

# Canvas rounds a numerical question's answers to this many places.
_MOST_PLACES = 4
_MOST_LISTED = 250
# Canvas throws away a question's text above 16,384 characters, once it has lengthened the links.
_LONGEST_TEXT = 15_500
# It cannot save a question with a comment above 5,120, once its editor has respaced the styles.
_LONGEST_COMMENT = 4_800
_QUIZ = "quiz.xml"
_SETTINGS_TYPE = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
_CUT_SHORT = text(
    "The rest of the working is too long to show here. The answers, part by part, are:"
)
_AS_TEXT = text(
    "Type each number as a decimal, such as %(number)s, rounded exactly as asked and with no "
    "units.",
    number=Numeral("0.75"),
)


class _CanvasWriter(LmsWriter):
    """MathML is shown whichever features a Canvas account has on."""

    formula = HtmlWriter.maths
    equation = HtmlWriter.equation


def item(question: LmsQuestion) -> Written:
    gaps = question.gaps
    pictures = png_pictures(question.code)
    spans: list[Span] = []
    blanks: list[tuple[str, list[KnownAnswer]]] = []
    if question.essay_lines:
        kind, style = "essay_question", Style(marks=False)
    elif _is_numerical(gaps, question.language):
        kind, style = "numerical_question", Style(marks=False)
        own = (inwards(a.match.low, a.match.high, _MOST_PLACES) for a in gaps[0].spans if a.right)
        spans = [span for span in own if span]
    else:
        are_lists = all(gap.options for gap in gaps)
        kind = "multiple_dropdowns_question" if are_lists else "fill_in_multiple_blanks_question"
        style = Style(decimals=_AS_TEXT, lists=are_lists, marks=False)
        # The code keeps a blank's name from being anything that a story has in brackets.
        owned = ((own.variant, gap) for own in question.worked for gap in own.gaps)
        for number, (variant, gap) in enumerate(owned, 1):
            start = list_prefix(number, variant.language) if gaps[1:] else ""
            answers = (
                [option._replace(match=start + option.match) for option in gap.options]
                if are_lists
                else list(map(KnownAnswer, _accepted(variant, gap)))
            )
            blanks.append((f"box{number}x{question.code[:5].lower()}", answers))
    pieces = layout(question, _CanvasWriter(pictures), style)
    posed = filled(pieces, [f"[{name}]" for name, _ in blanks] or [""])
    if len(posed) > _LONGEST_TEXT:
        problem = question.worked[0].variant.problem
        pools = ", or pools with `pick: 1`" if question.worked[1:] else ""
        remedy = f"use fewer rows, features or parts{pools}"
        raise problem.source.error(f"“{problem.title}” is too long for Canvas", remedy)
    written = xml(
        "canvas-item",
        question=question,
        kind=kind,
        text=posed,
        solution=_comment(question),
        spans=spans,
        blanks=blanks,
        share=Fraction(100, len(gaps)),
    )
    return {_QUIZ: "".join(written).encode(), **pictures.files()}


def _comment(question: LmsQuestion) -> str:
    """The worked solution, or as much of it as fits before a list of the answers."""
    # A figure becomes a course file, which students may be able to browse.
    worked = [block for block in question.solution() if not isinstance(block, Figure)]
    # TeX is several times shorter than MathML.
    pieces = [LmsWriter().blocks([block]) for block in worked]
    if len(short := "".join(pieces)) <= _LONGEST_COMMENT:
        return full if len(full := _CanvasWriter().blocks(worked)) <= _LONGEST_COMMENT else short
    language = question.language
    parts = (own for one in question.worked for _, own in groupby(one.gaps, lambda gap: gap.part))
    keys = ([language.numerals(gap.key) if gap.spans else gap.key for gap in own] for own in parts)
    listed = Items(tuple((Paragraph("; ".join(own)),) for own in keys))
    answers = LmsWriter().blocks([Paragraph(language.plain(_CUT_SHORT)), listed])
    if (room := _LONGEST_COMMENT - len(answers)) < 0:
        return ""
    return "".join(pieces[: bisect(list(accumulate(map(len, pieces))), room)]) + answers


def _is_numerical(gaps: Sequence[Gap], language: Language) -> bool:
    """One box, for a number that cannot be too small for Canvas. Such a box reads the decimal
    sign of each student's own settings, so with a decimal comma it is a blank, which takes both."""
    rule = gaps[0].part.rule
    is_coarse = not rule.significant_figures and rule.decimals <= _MOST_PLACES
    return len(gaps) == 1 and bool(gaps[0].spans) and is_coarse and language.decimal_sign == "."


def _accepted(variant: Variant, gap: Gap) -> list[str]:
    """Right answers only: Canvas gives full marks for anything that a blank lists."""
    if not gap.spans:
        return [answer.match for answer in gap.texts if answer.right]
    language = variant.language
    if isinstance(gap.value, Special):
        return [gap.key, gap.part.answer.text_of(gap.value, language)]
    rule = gap.part.rule
    spans = [answer.match for answer in gap.spans if answer.right]
    places = rule.places(gap.value)
    finer = range(places + 1, max(places + 2, variant.working_decimals) + 1)
    closer = (round_to(gap.value, more) for more in finer)
    numbers = [
        (Fraction(gap.key), places),
        *((n, places) for span in spans for n in _decimals_in(span, places)),
        *(
            (number, more)
            for number, more in zip(closer, finer, strict=True)
            if any(low <= number <= high for low, high in spans)
        ),
    ]
    written = [notation for pair in numbers for notation in _notations(*pair)]
    return list(dict.fromkeys([*map(language.numerals, written), *written]))


def _decimals_in(span: Span, places: int) -> Iterator[Rational]:
    """Those nearest the middle, if there are too many."""
    if inside := inwards(*span, places):
        unit = Fraction(10) ** -places
        count = int((inside.high - inside.low) / unit) + 1
        first = max(0, (count - _MOST_LISTED) // 2)
        yield from (inside.low + step * unit for step in range(count)[first:][:_MOST_LISTED])


def _notations(number: Rational, places: int) -> Iterator[str]:
    shortest = plain(number)
    for padded in range(len(shortest.partition(".")[2]), max(places, 0) + 1):
        yield (text := fixed(number, padded))
        if text.lstrip("-").startswith("0."):
            yield text.replace("0.", ".", 1)
    if (power := magnitude(number)) < -_MOST_PLACES + 1:
        yield f"{plain(number * 10**-power)}e{power}"


def write(drafts: Drafts, contents: Contents) -> Iterator[str]:
    quiz = f"exgen_{contents.tag}"
    # Canvas finds a quiz's settings by this path.
    settings = Resource(f"{quiz}_settings", _SETTINGS_TYPE, (f"{quiz}/assessment_meta.xml",))
    resources = [Resource(quiz, "imsqti_xmlv1p2", (_QUIZ,), (settings.identifier,)), settings]
    with drafts.open(TARGET.file_name) as file, Archive(file, "w") as archive:
        files = {name: own[name] for _, items in contents.slots for own in items for name in own}
        del files[_QUIZ]
        for name, piece in files.items():
            archive.add(name, [contents.read(piece)])
            resources.append(Resource(f"{quiz}_{len(resources)}", "webcontent", (name,)))
        groups = (
            (slot, (contents.read(own[_QUIZ]).decode() for own in items))
            for slot, items in contents.slots
        )
        archive.add(_QUIZ, xml("canvas-quiz", id=quiz, title=contents.quiz.title, groups=groups))
        archive.add(settings.files[0], _settings(quiz, contents.quiz))
        archive.add_manifest(contents.tag, resources)
    if any(section.shuffle for section in contents.quiz.sections):
        yield "The package does not shuffle the questions: Canvas keeps its groups in order."


def _settings(identifier: str, quiz: Quiz) -> Iterable[str]:
    def utc(moment: float | None) -> str | None:
        return (
            None if moment is None else f"{datetime.fromtimestamp(moment, UTC):%Y-%m-%dT%H:%M:%SZ}"
        )

    schedule = quiz.schedule
    return xml(
        "canvas-settings",
        id=identifier,
        title=quiz.title,
        instructions=_CanvasWriter().blocks(quiz.instructions),
        opens=utc(schedule.opens),
        due=utc(schedule.due),
        minutes=schedule.time_limit and ceil(schedule.time_limit / 60),
    )


TARGET = Target(
    "canvas.zip",
    partial(map, item),
    write,
    seconds_each=0.02,
    steps=(
        "In the course, open Settings > Import Course Content, choose QTI .zip file and upload "
        "{file}. Leave it a Classic quiz: do not convert it to New Quizzes.",
        "Open the quiz under Quizzes, check its dates, preview it and publish it. It allows one "
        "attempt, and hides the solutions until you tick “Let Students See Their Quiz Responses”.",
        "When it has closed, open Quiz Statistics > Student Analysis and run: "
        "exgen grade {folder} FILE.csv",
        "Export the gradebook, and send those marks back in place of Canvas's own: "
        "exgen gradebook canvas {folder} --into GRADES.csv --item NAME",
    ),
    limits=(
        "give follow-through marks, or marks or feedback for a named mistake",
        "weight the parts of a question: each box gets an equal share of its marks",
        "apply a tolerance in a question with several boxes: it compares text, so each box lists "
        "the decimals that pass at the precision asked for",
        "read fractions or roots, or rows in any but their usual spellings",
    ),
)
