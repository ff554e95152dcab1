"""A marked script, and the things in it that need a person."""

from collections.abc import Mapping
from hashlib import blake2s
from typing import NamedTuple

from exgen.classroom.collecting.headings import Target, is_under
from exgen.classroom.results import Handwriting, Likeness, Script
from exgen.exact import Rational
from exgen.marking import CellMark, Marks
from exgen.variants import Variant

_TYPED = Handwriting("")


class Finding(NamedTuple):
    """Something in a script that needs a person, or that a person has ruled on."""

    name: str
    answer: str
    issue: str
    out_of: Rational | None = None
    """None for an answer that fits no box."""
    is_open: bool = True
    line: int = 0
    """That of the ruling, if there is one."""
    picture: str = ""
    problem: int | None = None
    """Its index in the quiz, if this is a written answer."""

    @property
    def seal(self) -> str:
        return seal_of(self.name, self.picture or self.answer)


class Marked(NamedTuple):
    variants: list[Variant]
    questions: list[Marks]
    findings: list[Finding]
    unruled: list[Marks]
    """With the instructor's corrections, but no mark withheld or given by hand."""
    likeness: Likeness | None
    script: Script

    @property
    def handwriting(self) -> Mapping[str, Handwriting]:
        return self.script.handwriting


def seal_of(*texts: object) -> str:
    """A digest that a spreadsheet takes for neither a number nor a date."""
    return "x" + blake2s(repr(texts).encode(errors="replace"), digest_size=5).hexdigest()


def written_parts(variant: Variant) -> set[str]:
    return {part.name for part in variant.setup.parts if part.answer.is_marked_by_hand}


def cells_under(marks: Marks, name: str) -> dict[str, CellMark]:
    if name in marks.parts:
        return {name: marks.parts[name]}
    return {box: cell for box, cell in marks.parts.items() if is_under(box, name)}


def finding_at(marked: Marked, target: Target, issue: str = "") -> Finding:
    """The one box of a written answer is always named in full."""
    index, name = target
    boxes = cells_under(marked.questions[index], name)
    cells, texts = boxes.values(), [cell.typed for cell in boxes.values()]
    is_written = len(boxes) == 1 and boxes.keys() <= written_parts(marked.variants[index])
    heading = f"Q{index + 1}.{next(iter(boxes)) if is_written else name}".rstrip(".")
    return Finding(
        heading,
        texts[0] if len(set(texts)) == 1 else "; ".join(texts),
        issue,
        sum(cell.max_score for cell in cells),
        picture=marked.handwriting.get(heading, _TYPED).picture,
        problem=marked.script.questions[index]["problem"] if is_written else None,
    )
