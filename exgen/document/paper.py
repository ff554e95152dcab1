"""A whole sheet as a renderer gets it. A student's paper holds no answer, so none can leak."""

from pathlib import Path
from typing import Literal

from exgen.document.blocks import Block
from exgen.document.inline import Inline
from exgen.messages import ENGLISH, Language
from exgen.messages.value import value_class

USUAL_TYPE_SIZE = 11.0
"""In points."""


@value_class
class Field:
    """One answer box."""

    name: str
    """The cell, such as `distances.3`."""
    answer: Inline | None = None
    """Filled in on solutions only."""


@value_class
class Grid:
    """A part's answer boxes: one box, a row under `columns`, or a table with `rows` too.

    A row of boxes too long for the page wraps. None is a cell that is not asked.
    """

    fields: tuple[tuple[Field | None, ...], ...]
    columns: tuple[Inline, ...] = ()
    rows: tuple[Inline, ...] = ()
    question: int = 1
    """The number of its question, which completes each box's name."""
    ticks: tuple[str, ...] = ()
    """The answers that each box offers, if they can be ticked."""
    lines: int = 0
    """For prose or a sketch: the height of a box as wide as the page."""
    characters: int = 6
    """How much a hand must be able to write in each box."""


@value_class
class PartText:
    name: str
    letter: str
    prompt: Inline
    marks: str
    grid: Grid
    options: tuple[Inline, ...] = ()
    """For multiple choice, lettered A, B, C... The box takes the letters."""
    working_lines: int = 0
    """Room to leave for working on a question sheet."""
    is_room_set: bool = False
    """The author asked for those lines, so none is given up."""


@value_class
class QuestionText:
    number: int
    title: str
    marks: str
    body: tuple[Block, ...]
    parts: tuple[PartText, ...]
    solution: tuple[Block, ...] = ()
    section: tuple[Block, ...] = ()
    """The heading and instructions of a section that starts with this question."""
    footnote: Inline = ""
    """Small print, such as the command that checks a practice question."""
    link: str = ""
    """What a QR code holds that stands in for the footnote."""
    link_caption: Inline = ""


@value_class
class Look:
    """What an instructor may change about the page."""

    course: str = ""
    header: str = ""
    logo: Path | None = None
    paper: Literal["a4", "letter"] = "a4"
    templates: Path | None = None
    """A folder whose files override ours, one by one."""


@value_class
class Paper:
    title: str
    questions: tuple[QuestionText, ...]
    marks: str
    is_solution: bool = False
    student_id: str = ""
    student_name: str = ""
    """Without a name, the sheet has lines on which to write name and id."""
    sheet_code: str = ""
    """Printed on every page."""
    private_code: str = ""
    """Printed once: what the student enters on the quiz's site."""
    instructions: tuple[Block, ...] = ()
    formula_sheet: tuple[Block, ...] = ()
    version: str = ""
    """Its letter, if many students share the paper. It is then printed for the sheet's code."""
    language: Language = ENGLISH
    """That of its content, and so of the words that a template adds."""
    is_compact: bool = False
    has_answer_sheet: bool = False
    """In the PDF, all boxes are then on pages of their own, at the end."""
    type_size: float = USUAL_TYPE_SIZE


@value_class
class Handout:
    """A document of plain blocks, such as the compact answer key."""

    title: str
    blocks: tuple[Block, ...]
    language: Language = ENGLISH
