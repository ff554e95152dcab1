"""Boxes that only a person can settle: written answers, and handwriting that would cost a mark.

The machine's reading can earn a mark. Only a person's can cost one.
"""

from collections.abc import Iterable, Iterator, Sequence

from exgen.classroom.collecting.headings import Target, is_under, locate
from exgen.classroom.collecting.submissions import Handwriting
from exgen.classroom.findings import Marked, finding_at, written_parts
from exgen.classroom.reasons import Reason, because
from exgen.classroom.results import Query, Script
from exgen.classroom.rulings import Seen
from exgen.marking import CellMark, Marks
from exgen.marking.bearing import boxes_bearing_on
from exgen.marking.verdicts import VERDICT_NAMES
from exgen.messages import ENGLISH
from exgen.spec import Quiz
from exgen.variants import Variant


def hold_back(marked: Marked, seen: Seen) -> Iterator[Query]:
    """Takes the marks from the boxes that wait, unless a person gave them."""
    script = marked.script
    for index, (variant, marks) in enumerate(zip(marked.variants, marked.questions, strict=True)):
        if not (script.handwriting or written_parts(variant)):
            continue
        read, given = (_covered(marks, index, targets) for targets in seen)
        unruled = marked.unruled[index]
        doubts = {box: why for box, why in _doubts(script, index, variant, marks, unruled) if why}
        reasons = {box: why for box, why in doubts.items() if box not in read | given}
        inks = {box: script.handwriting.get(f"Q{index + 1}.{box}") for box in marks.parts}
        unread = {
            box
            for box, ink in inks.items()
            if ink and box not in read and (ink.doubt or marks.parts[box].typed)
        }
        for box, lost in _behind_losses(variant, unruled, read - given, unread):
            reasons.setdefault(box, because("answer.handwriting", lost=f"Q{index + 1}.{lost}"))
        # Of two ways to read a digit, an examiner allows the one that is right.
        key = _key_by_name(variant) if reasons else {}
        for box in filter(reasons.__contains__, marks.parts):
            code, values = reasons[box]
            yield finding_at(marked, (index, box), because(code, **values, key=key[box]))
        unsure = (doubts.keys() & unread & given) - written_parts(variant)
        if reasons or unsure:
            marked.questions[index] = _unread(_unmarked(marks, reasons.keys() - given), unsure)
            marked.unruled[index] = _unmarked(unruled, reasons.keys() | unsure)


def _covered(marks: Marks, index: int, targets: Sequence[Target]) -> set[str]:
    return {box for i, name in targets if i == index for box in marks.parts if is_under(box, name)}


def _doubts(
    script: Script, index: int, variant: Variant, marks: Marks, unruled: Marks
) -> Iterator[tuple[str, Reason | None]]:
    """Why each box cannot be marked unseen, if it cannot."""
    written = written_parts(variant)
    for box, cell in marks.parts.items():
        ink = script.handwriting.get(f"Q{index + 1}.{box}")
        if cell.part in written and cell.max_score:
            if cell.verdict == "unmarked" or (ink and ink.doubt):
                yield box, because("answer.written")
            elif not ink and script.questions[index]["problem"] in script.elsewhere:
                yield box, because("answer.elsewhere")
        elif ink and cell.part not in written and _counts(variant, cell):
            yield box, _doubt(ink, cell) or _doubt(ink, unruled.parts[box])


def _counts(variant: Variant, cell: CellMark) -> bool:
    """A box that is worth nothing still counts if later ones may follow through from it."""
    ancestors = variant.setup.plan.ancestors
    later = (part for part in variant.setup.parts if cell.part in ancestors[part.name])
    return bool(cell.max_score) or any(part.rule.marks for part in later)


def _doubt(ink: Handwriting, cell: CellMark) -> Reason | None:
    if ink.doubt:
        return because("answer.handwriting", doubt=ink.doubt)
    is_right = cell.verdict in ("correct", "follow_through") and cell.score == cell.max_score
    if is_right or not cell.typed:
        return None
    return because("answer.handwriting", verdict=ENGLISH.plain(VERDICT_NAMES[cell.verdict]).lower())


def _behind_losses(
    variant: Variant, marks: Marks, read: set[str], unread: set[str]
) -> Iterator[tuple[str, str]]:
    """Each `unread` box on which a loss in a `read` one rests, with that one. A slip that is
    misread as the key would otherwise cost the follow-through after it."""
    for lost, cell in marks.parts.items() if unread else ():
        if lost in read and cell.score < cell.max_score:
            yield from ((box, lost) for box in unread & boxes_bearing_on(variant, marks, lost))


def _unread(marks: Marks, boxes: Iterable[str]) -> Marks:
    """What the machine made of handwriting is not what the student wrote."""
    cells = {box: marks.parts[box]._replace(typed="", value=None, mistake=None) for box in boxes}
    return marks._replace(parts={**marks.parts, **cells})


def _unmarked(marks: Marks, boxes: Iterable[str]) -> Marks:
    cells = dict(marks.parts)
    for box in boxes:
        cell = cells[box]
        typed = cell.typed if cell.verdict == "unmarked" else ""
        cells[box] = CellMark(cell.part, "unmarked", 0, cell.max_score, cell.language, typed=typed)
    return marks.with_parts(cells)


def with_gaps_known(quiz: Quiz, scripts: Sequence[Script]) -> list[Script]:
    """A table may leave the written answers on paper. So a blank one is taken for no answer only
    if its source has somebody's answer to that problem."""
    examples = {record["problem"]: record for script in scripts for record in script.questions}
    written = frozenset(
        index
        for index, record in examples.items()
        if written_parts(Variant.from_record(quiz.problems[index], record))
    )
    gaps = {script.submission.source: written for script in scripts}
    for script in scripts:
        if gaps[source := script.submission.source] and not script.handwriting:
            variants = script.variants(quiz)
            targets = (locate(name, variants) for name, text in script.answers.items() if text)
            gaps[source] -= {script.questions[t[0]]["problem"] for t in targets if t}
    return [script._replace(elsewhere=gaps[script.submission.source]) for script in scripts]


def _key_by_name(variant: Variant) -> dict[str, str]:
    key = variant.printed_key()
    boxes = ((part, box) for part in variant.setup.parts for box in variant.boxes_of[part.name])
    return {box: variant.by_name(part, key[box]) for part, box in boxes}
