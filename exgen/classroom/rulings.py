"""Applying what people entered about a script: corrections, and marks given by hand."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from exgen.classroom.collecting.headings import Target, is_under, locate, question_of
from exgen.classroom.findings import Marked, cells_under, finding_at
from exgen.classroom.likeness.withholding import withheld
from exgen.classroom.lost_points import lost_points
from exgen.classroom.reasons import APPLIED, Reason, because
from exgen.classroom.results import AS_READ, BLANK, IGNORE, MARK_PLACES, Query, Ruling
from exgen.exact import Fraction, Rational, plain, round_to
from exgen.marking import Marks, mark
from exgen.messages import ENGLISH
from exgen.messages import text as say
from exgen.variants import Variant

BY_INSTRUCTOR = say("Marked by your instructor.")


class Seen(NamedTuple):
    """What a person has dealt with. To give a mark is not to vouch for the machine's reading."""

    read: list[Target]
    marked: list[Target]


def believed(out_of: Rational | None, worth: Rational | None) -> Rational | None:
    """An `out_of` cell, unless it is the box's worth with the point lost, or a date's number."""
    if out_of and worth:
        digits = plain(worth, MARK_PLACES).replace(".", "")
        if out_of == int(digits) or out_of >= 100 * worth:
            return None
    return out_of


def apply_rulings(rulings: Iterable[Ruling], marked: Marked, answers: list[dict[str, str]]) -> Seen:
    """Changes `marked` and `answers`."""
    as_typed = list(marked.questions)
    current: list[tuple[Target, Ruling, Query]] = []
    for ruling in rulings:
        index = question_of(ruling.name, len(as_typed))
        target = locate(ruling.name, marked.variants) if index is None else (index, "")
        if target is None:
            continue
        finding = finding_at(marked, target)._replace(line=ruling.line)
        if not ruling.is_sealed:
            ruling = ruling._replace(out_of=believed(ruling.out_of, finding.out_of))
        if not ruling.seal or ruling.is_about(finding):
            current.append((target, ruling, finding))
    # A row that was added to review.csv is later than the desk's decision on that answer.
    written = {finding.part for _, ruling, finding in current if ruling.line > 0}
    current = [each for each in current if each[1].line > 0 or each[2].part not in written]
    valid = []
    for target, ruling, finding in current:
        if fault := _fault(ruling, target, finding, current):
            marked.findings.append(finding._replace(reason=fault, state="open"))
        else:
            valid.append((target, ruling, finding))
    corrected = set()
    for (index, name), ruling, finding in valid:
        if (text := _meant(ruling, finding, marked.variants[index])) is not None:
            answers[index] = _corrected(answers[index], as_typed[index], name, text)
            corrected.add(index)
    for index in corrected:
        marked.unruled[index] = mark(marked.variants[index], answers[index])
        marked.questions[index] = withheld(marked.unruled[index], marked.script.likeness, index)
    for index, name, share, _ in marked.script.pen_marks:
        given = Ruling(name, "", mark=share, out_of=1)
        marked.questions[index] = _ruled(marked.questions[index], None, name, given, 1)
    for (index, name), ruling, finding in sorted(valid, key=lambda v: v[1].mark is not None):
        # What the machine made of handwriting is not what the student wrote.
        before = None if marked.script.handwriting else as_typed[index]
        marks = marked.questions[index] = _ruled(
            marked.questions[index], before, name, ruling, finding.out_of or 0
        )
        verdicts = {cell.verdict: cell for cell in cells_under(marks, name).values()}
        reason = because("entry.needs_mark") if "unmarked" in verdicts else APPLIED
        if unread := verdicts.get("unreadable"):
            reason = because("entry.unreadable", why=ENGLISH.sentences(unread.said))
        is_from_the_file = ruling.line > 0 and ruling.mark is None
        if is_from_the_file and ruling.correction.casefold() not in ("", IGNORE):
            lost = lost_points(marked.variants[index], answers[index], marked.unruled[index])
            for meant in (lost[box] for box in lost if is_under(box, name)):
                reason = because("entry.lost_point", meant=meant)
        unsettled = finding._replace(reason=reason, state="open")
        marked.findings.append(finding if reason is APPLIED else unsettled)
    return Seen(
        [target for target, ruling, finding in valid if _is_a_reading(ruling, finding)],
        [target for target, ruling, _ in valid if ruling.mark is not None]
        + [given[:2] for given in marked.script.pen_marks],
    )


def _is_a_reading(ruling: Ruling, finding: Query) -> bool:
    """Retyping a written answer does not mark it."""
    word = ruling.correction.casefold()
    return word == IGNORE or bool(word and finding.problem is None)


def _meant(ruling: Ruling, finding: Query, variant: Variant) -> str | None:
    """The text to mark in place of the answer, if any."""
    word = ruling.correction.casefold()
    if word in ("", IGNORE) or (finding.picture and word == AS_READ):
        return None
    if word == BLANK and finding.picture:
        names = (name for part in variant.setup.parts for name in part.answer.words(variant))
        return ruling.correction if BLANK in map(str.casefold, names) else ""
    return ruling.correction


def _fault(
    ruling: Ruling, target: Target, finding: Query, every: list[tuple[Target, Ruling, Query]]
) -> Reason | None:
    for (index, name), theirs, other in every:
        overlaps = is_under(name, target[1]) or is_under(target[1], name)
        # A mark for a question goes together with the readings of its boxes.
        agree = any(
            (a.line < 0 or about.picture) and a.mark is None and not b.correction
            for a, about, b in ((ruling, finding, theirs), (theirs, other, ruling))
        )
        if other is not finding and index == target[0] and overlaps and not agree:
            return because("entry.overlaps", other=other.part)
    if ruling.correction and not target[1]:
        return because("entry.needs_part")
    most = round_to(ruling.out_of or finding.out_of or 0, MARK_PLACES)
    if ruling.mark is not None and round_to(ruling.mark, MARK_PLACES) > most:
        return because("entry.too_high")
    return None


def _corrected(answers: Mapping[str, str], marks: Marks, name: str, text: str) -> dict[str, str]:
    """The answers with `name` retyped. A vector that held it is taken apart, cell by cell."""
    kept: dict[str, str] = {}
    for written, answer in answers.items():
        if is_under(name, written.strip()) and not is_under(written, name):
            cells = cells_under(marks, written.strip())
            kept |= {box: cell.typed for box, cell in cells.items() if not is_under(box, name)}
        elif not is_under(written, name):
            kept[written] = answer
    return {**kept, name: text}


def _ruled(
    marks: Marks, as_typed: Marks | None, name: str, ruling: Ruling, worth: Rational
) -> Marks:
    cells = dict(marks.parts)
    for box, cell in cells_under(marks, name).items():
        said = cell.said
        if ruling.mark is not None or ruling.correction.casefold() == IGNORE:
            score = cell.score if ruling.mark is None else cell.max_score * _share(ruling, worth)
            if score == cell.max_score != cell.score:
                cell = cell._replace(verdict="correct", mistake=None)
            elif score and cell.verdict in ("unmarked", "blank", "partial"):
                cell = cell._replace(verdict="partial")
            elif cell.verdict in ("unreadable", "unmarked", "partial"):
                cell = cell._replace(verdict="wrong")
            cell, said = cell._replace(score=score), (BY_INSTRUCTOR,)
        elif ruling.correction and as_typed and cell.verdict != "unreadable":
            said = say("Your instructor read this as %(answer)s.", answer=cell.typed), *said
        elif not ruling.feedback:
            said = cell.remarks
        remarks = (*said, ruling.feedback) if ruling.feedback else said
        cells[box] = cell._replace(remarks=remarks, typed=(as_typed or marks).parts[box].typed)
    return marks.with_parts(cells)


def _share(ruling: Ruling, worth: Rational) -> Rational:
    """A mark keeps its share if a regrade changes what the part is worth."""
    shown = round_to(worth, MARK_PLACES)
    out_of, given = ruling.out_of or shown, ruling.mark or 0
    if round_to(given, MARK_PLACES) >= out_of:
        return 1
    return Fraction(given) / (worth if out_of == shown else out_of)
