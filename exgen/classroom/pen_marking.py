"""From a student's rows of marks given with a pen to the parts of their sheet."""

import re
from collections.abc import Iterator, Sequence

from exgen.classroom.collecting.headings import Target, is_under, locate, question_of
from exgen.classroom.collecting.submissions import PenRow
from exgen.classroom.reasons import APPLIED, because
from exgen.classroom.results import MARK_PLACES, PenMark, Query, Script
from exgen.classroom.review import Review, read_mark, row_ref
from exgen.exact import Fraction, Rational, plain, round_to
from exgen.spec import Quiz
from exgen.variants import Variant

# As in `Q2 /3`, `Q2 (3 marks)`, `Q2 (out of 3)` and `Q2 mark`.
_MAXIMUM = re.compile(
    r"(?i) ?[(\[]?(?:(?:/|out of|max\.?) ?([\d.,]{1,9})|([\d.,]{1,9}) marks?|\bmarks?)[)\]]?$"
).search


class _Unusable(Exception):
    """Holds the reason why a cell needs a person."""


def with_pen_marks(script: Script, rows: Sequence[PenRow], quiz: Quiz, review: Review) -> Script:
    """Any cell that cannot be used is a query, and the others count."""
    given, student = list(script.pen_marks), script.student
    for row, then in rows:
        variants = script.variants(then)
        for heading, text in row.answers.items():
            ref = row_ref("pen", student.id, heading, text)
            query = Query(APPLIED, ref, student, row.place, "settled", heading.strip(), text)
            entered = review.correction(ref)
            try:
                if not review.is_ignored(ref):
                    target, share = _read(heading.strip(), entered or text, variants)
                    mark = PenMark(*target, share, row.source)
                    if replaced := _enter(mark, given, is_confirmed=bool(entered)):
                        reason = because("pen.replaces", file=replaced)
                        review.add(query._replace(state="note", reason=reason))
            except _Unusable as fault:
                review.add(query._replace(state="open", reason=fault.args[0]))
            if entered:
                review.add(query)
    has_answers = script.answers or script.handwriting or script.submission.source
    if not has_answers and any(_rest(script, given, quiz)):
        ref = row_ref("only pen", student.id)
        review.ask(Query(because("pen.no_answers"), ref, student, script.place))
    return script._replace(pen_marks=given)


def _worths(variant: Variant) -> Iterator[tuple[str, Rational]]:
    for part in variant.setup.parts:
        boxes = variant.boxes_of[part.name]
        yield from ((box, part.share(len(boxes))) for box in boxes)


def _read(heading: str, text: str, variants: Sequence[Variant]) -> tuple[Target, Rational]:
    stated = None
    if maximum := _MAXIMUM(heading):
        heading, stated = heading[: maximum.start()], read_mark(maximum[1] or maximum[2] or "")
    index = question_of(heading, len(variants))
    if (target := locate(heading, variants) if index is None else (index, "")) is None:
        raise _Unusable(because("pen.no_part"))
    worth = stated or sum(w for box, w in _worths(variants[target[0]]) if is_under(box, target[1]))
    # 2/3 may be two marks of three, or two thirds of a mark.
    mark = None if "/" in text else read_mark(text)
    if mark is None or round_to(mark, MARK_PLACES) > round_to(worth, MARK_PLACES):
        raise _Unusable(because("pen.not_a_mark", most=plain(worth, MARK_PLACES)))
    is_full = round_to(mark, MARK_PLACES) == round_to(worth, MARK_PLACES)
    return target, 1 if is_full else Fraction(mark) / worth


def _enter(mark: PenMark, given: list[PenMark], *, is_confirmed: bool) -> str:
    """A later file's mark replaces those that it covers. Returns the name of their file."""
    same = (old for old in given if old.question == mark.question)
    rivals = [o for o in same if is_under(o.name, mark.name) or is_under(mark.name, o.name)]
    if [old[:3] for old in rivals] == [mark[:3]]:
        return ""
    for old in rivals:
        if not is_confirmed and (old.source == mark.source or not is_under(old.name, mark.name)):
            name = f"Q{old.question + 1}.{old.name}".rstrip(".")
            raise _Unusable(because("pen.overlaps", file=old.source, part=name))
    given[:] = [*(old for old in given if old not in rivals), mark]
    return rivals[0].source if rivals else ""


def _rest(script: Script, given: Sequence[PenMark], quiz: Quiz) -> Iterator[Rational]:
    """What each box is worth that has no mark."""
    for index, variant in enumerate(script.variants(quiz)):
        names = [mark.name for mark in given if mark.question == index]
        yield from (w for box, w in _worths(variant) if not any(is_under(box, n) for n in names))
