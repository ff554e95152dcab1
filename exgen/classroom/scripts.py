"""Marking one student's script, and finding what in it needs a person."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches

from exgen.classroom.collecting.headings import Target, is_under, locate, split_heading
from exgen.classroom.findings import Marked, finding_at, query_about
from exgen.classroom.likeness.withholding import withheld
from exgen.classroom.lost_points import is_from_a_table, lost_points
from exgen.classroom.reasons import because
from exgen.classroom.results import IGNORE, Likeness, Query, Ruling, Script, State
from exgen.classroom.rulings import apply_rulings
from exgen.classroom.waiting import hold_back
from exgen.marking import mark
from exgen.messages import ENGLISH
from exgen.spec import Quiz
from exgen.variants import Variant


def mark_script(quiz: Quiz, script: Script) -> Marked:
    variants = script.variants(quiz)
    answers: list[dict[str, str]] = [{} for _ in variants]
    findings = []
    rulings = list(script.rulings)
    for heading, text in script.answers.items():
        if not text or text.isspace():
            continue
        target = locate(heading, variants)
        if target is None:
            target, finding = _stray(script, heading.strip(), text, variants, rulings)
            findings.append(finding)
        if target:
            own, name = answers[target[0]], target[1]
            while name in own:
                name += " "  # the marker compares two answers to one box
            own[name] = text
    unruled, likeness = list(map(mark, variants, answers)), script.likeness
    questions = [withheld(marks, likeness, index) for index, marks in enumerate(unruled)]
    marked = Marked(script, variants, questions, unruled, findings)
    waiting = list(hold_back(marked, apply_rulings(rulings, marked, answers)))
    findings += _unreadable(marked, answers)
    if is_from_a_table(script.place):
        findings += _without_points(marked, answers)
    if likeness and likeness.withholds:
        findings[:] = [finding for finding in findings if not _is_explained(finding, likeness)]
    if waiting:
        # A comment alone settles nothing.
        lines = {finding.part: finding.line for finding in findings if not finding.is_open}
        asked = {finding.part for finding in findings if finding.is_open}
        new = {
            f.part: f._replace(line=lines.get(f.part, 0)) for f in waiting if f.part not in asked
        }
        findings[:] = [*(f for f in findings if f.part not in new), *new.values()]
    return marked


def _is_explained(finding: Query, likeness: Likeness) -> bool:
    """Another sheet's answers need not suit this one's boxes, and one query covers them all."""
    number = split_heading(finding.part)[0] or 1
    is_stray = finding.out_of is None
    return not finding.line and (number - 1 in likeness.shared or (is_stray and likeness.is_whole))


def _stray(
    script: Script, heading: str, text: str, variants: Sequence[Variant], rulings: list[Ruling]
) -> tuple[Target | None, Query]:
    """Where the instructor sent an answer that fits no box. Their ruling is used up."""
    names = (f"q{n}.{box}" for n, v in enumerate(variants, 1) for box in (*v.cells, *v.boxes))
    close = next((f"Q{n[1:]}" for n in get_close_matches(heading.lower(), list(names), 1)), None)
    finding = query_about(script, heading, text, because("answer.no_box", close=close))
    for ruling in rulings:
        if ruling.is_about(finding):
            rulings.remove(ruling)
            target = locate(ruling.correction, variants)
            state: State = "settled" if target or ruling.correction.casefold() == IGNORE else "open"
            return target, finding._replace(state=state, line=ruling.line)
    return None, finding


def _is_ruled(marked: Marked, index: int, box: str) -> bool:
    ruled = (finding for finding in marked.findings if finding.line and finding.out_of)
    return any(is_under(f"Q{index + 1}.{box}", finding.part) for finding in ruled)


def _without_points(marked: Marked, answers: Sequence[Mapping[str, str]]) -> Iterable[Query]:
    for index, marks in enumerate(marked.unruled):
        for box, meant in lost_points(marked.variants[index], answers[index], marks).items():
            if not _is_ruled(marked, index, box):
                yield finding_at(marked, (index, box), because("answer.lost_point", meant=meant))


def _unreadable(marked: Marked, answers: Sequence[Mapping[str, str]]) -> Iterable[Query]:
    """One finding for each unreadable entry, however many boxes it was meant to fill."""
    for index, marks in enumerate(marked.questions):
        entries = {}
        for box, cell in marks.parts.items():
            if (
                cell.verdict == "unreadable"
                and cell.max_score
                and not _is_ruled(marked, index, box)
            ):
                whole = (
                    name.strip()
                    for name, text in answers[index].items()
                    if text == cell.typed and is_under(box, name.strip())
                )
                entries[next(whole, box)] = ENGLISH.sentences(cell.said)
        for name, why in entries.items():
            yield finding_at(marked, (index, name), because("answer.unreadable", why=why))
