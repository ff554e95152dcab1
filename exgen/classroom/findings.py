"""A marked script, and the queries about its answers."""

from hashlib import blake2s
from typing import NamedTuple

from exgen.classroom.collecting.headings import Target, is_under
from exgen.classroom.reasons import APPLIED, Reason
from exgen.classroom.results import Query, Script
from exgen.marking import CellMark, Marks
from exgen.variants import Variant


class Marked(NamedTuple):
    script: Script
    variants: list[Variant]
    questions: list[Marks]
    unruled: list[Marks]
    """With the instructor's corrections, but no mark withheld or given by hand."""
    findings: list[Query]
    """What needs a person, and what a person has ruled on."""


def seal_of(*texts: object) -> str:
    """A digest that a spreadsheet takes for neither a number nor a date."""
    return "x" + blake2s(repr(texts).encode(errors="replace"), digest_size=5).hexdigest()


def written_parts(variant: Variant) -> set[str]:
    return {part.name for part in variant.setup.parts if part.answer.is_marked_by_hand}


def cells_under(marks: Marks, name: str) -> dict[str, CellMark]:
    return {box: cell for box, cell in marks.parts.items() if is_under(box, name)}


def query_about(script: Script, heading: str, answer: str, reason: Reason) -> Query:
    picture = ink.picture if (ink := script.handwriting.get(heading)) else ""
    ref = f"{seal_of(script.student.id)}-{seal_of(heading, picture or answer)}"
    place = script.place_of(heading)
    return Query(reason, ref, script.student, place, part=heading, answer=answer, picture=picture)


def finding_at(marked: Marked, target: Target, reason: Reason = APPLIED) -> Query:
    """The one box of a written answer is always named in full."""
    index, name = target
    boxes = cells_under(marked.questions[index], name)
    texts = [cell.typed for cell in boxes.values()]
    is_written = len(boxes) == 1 and boxes.keys() <= written_parts(marked.variants[index])
    heading = f"Q{index + 1}.{next(iter(boxes)) if is_written else name}".rstrip(".")
    answer = texts[0] if len(set(texts)) == 1 else "; ".join(texts)
    return query_about(marked.script, heading, answer, reason)._replace(
        state="settled" if reason is APPLIED else "open",
        out_of=sum(cell.max_score for cell in boxes.values()),
        problem=marked.script.questions[index]["problem"] if is_written else None,
    )
