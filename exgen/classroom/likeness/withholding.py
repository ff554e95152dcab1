"""What becomes of answers that fit another sheet: their marks, and what the student is told."""

from exgen.classroom.results import KEEP, OTHER, Likeness
from exgen.marking import CellMark, Marks
from exgen.messages import Message, Words, text

_WAITING = text("Any credit for this waits until your instructor has looked at the question.")
_KEPT = text("Your instructor looked at this question, and gave no credit for this.")
_NOTICES = {
    "": text(
        "These answers do not seem to go with the question on your sheet, as can happen when "
        "sheets or rows are mixed up. Your instructor has yet to look at them."
    ),
    KEEP: text(
        "These answers do not seem to go with the question on your sheet. Your instructor has "
        "looked at them, and this mark stands."
    ),
    OTHER: text(
        "Your instructor marked these answers against the version of the question shown here."
    ),
}


def withheld(marks: Marks, likeness: Likeness | None, place: int) -> Marks:
    """Only an answer that is right on the student's sheet alone shows work on it."""
    if not (likeness and likeness.withholds and place in likeness.shared):
        return marks
    feedback = _KEPT if likeness.decision else _WAITING
    cells = {
        box: _without_credit(cell, box in likeness.shared[place], feedback)
        for box, cell in marks.parts.items()
    }
    return marks.with_parts(cells)


def _without_credit(cell: CellMark, is_shared: bool, feedback: Message) -> CellMark:
    if cell.verdict == "correct":
        return cell._replace(score=0, remarks=(feedback,)) if is_shared else cell
    if cell.verdict in ("follow_through", "mistake"):
        return cell._replace(verdict="wrong", score=0, remarks=(feedback,), mistake=None)
    return cell


def notice(likeness: Likeness | None, place: int) -> Words:
    """What the student is told about a question. It says nothing of whose the other sheet is."""
    return _NOTICES.get(likeness.decision, "") if likeness and place in likeness.shared else ""
