"""A question as a form: what was typed in each box and, once checked, what came of it."""

import re
import threading
from collections.abc import Mapping
from typing import NamedTuple

from markupsafe import Markup

from exgen.document import PartText, QuestionText
from exgen.marking import CellMark, Marks, mark
from exgen.messages import text as say
from exgen.practice import coaching
from exgen.practice.boxes import Preview, box_labels, preview
from exgen.practice.mistakes import AttemptResult, mistakes_in, outcome_of
from exgen.render.formats.html import html_blocks, html_inline
from exgen.render.formats.writer import option_letter
from exgen.spec import Part
from exgen.variants import Variant, question_text
from exgen.variants.solutions import solution

ENGINE = threading.RLock()
"""Held while drawing, marking or typesetting: sympy and mpmath are not written for threads."""


class Attempt(NamedTuple):
    answers: Mapping[str, str] = {}
    """By names such as `Q1.distances.3`."""
    checked: bool = False
    shown: frozenset[str] = frozenset()
    """The help asked for so far: `hint:Q1.label`, `step:Q1.label`, `solution:Q1`."""
    pressed: str = ""
    """The part or question whose button was pressed."""
    overruled: Mapping[str, str] = {}
    """What was typed in boxes that have a newer answer from another page."""

    @property
    def saw_answers(self) -> bool:
        return any(not wanted.startswith("hint:") for wanted in self.shown)

    def within(self, question: str) -> "Attempt":
        is_own = re.compile(rf"(\w+:)?{question}\b").match
        return Attempt(
            {box: typed for box, typed in self.answers.items() if typed and is_own(box)},
            self.checked,
            frozenset(filter(is_own, self.shown)),
            self.pressed if is_own(self.pressed) else "",
            {box: typed for box, typed in self.overruled.items() if is_own(box)},
        )


class BoxForm(NamedTuple):
    name: str
    id: str
    label: str
    heading: Markup
    typed: str = ""
    preview: Preview = Preview("")
    verdict: str = ""
    overruled: str | None = None


class PartForm(NamedTuple):
    name: str
    id: str
    letter: str
    prompt: Markup
    marks: str
    note: str
    rows: tuple[tuple[Markup, tuple[BoxForm, ...]], ...]
    """Each row's heading and boxes."""
    options: tuple[tuple[str, Markup], ...]
    """The value and wording of each thing to tick, if the part is answered that way."""
    takes_several: bool
    words: tuple[str, ...]
    lines: int
    """The height of the box for a written answer, or else 0."""
    score: str = ""
    remarks: tuple[str, ...] = ()
    mistakes: tuple[str, ...] = ()
    """The keys of those that were recognised."""
    has_hint: bool = False
    hint: str = ""
    working: str = ""


class QuestionForm(NamedTuple):
    number: int
    title: str
    marks: str
    section: Markup
    """What stands before it on a sheet."""
    body: Markup
    parts: tuple[PartForm, ...]
    score: str = ""
    outcome: AttemptResult = AttemptResult()
    solution: str = ""


class Worksheet:
    """A variant as a form, typeset once for every check of it."""

    def __init__(
        self, variant: Variant, question: QuestionText | None = None, *, is_coached: bool = True
    ) -> None:
        with ENGINE:
            self.variant, question = variant, question or question_text(variant)
            self._name = f"Q{question.number}"
            self.boxes = {f"{self._name}.{box}": box for box in variant.boxes}
            """The variant's own name for each."""
            parts = (
                _blank_part(variant, part, text, question.number)._replace(
                    has_hint=is_coached and bool(coaching.hint(variant, part))
                )
                for part, text in zip(variant.setup.parts, question.parts, strict=True)
            )
            self._blank = QuestionForm(
                question.number,
                question.title,
                question.marks,
                html_blocks(question.section),
                html_blocks(question.body),
                tuple(parts),
            )
        self._last = Attempt(), self._blank

    def form(self, attempt: Attempt) -> QuestionForm:
        """Unless the attempt is `checked`, this is made without looking at any answer."""
        # A check changes one question of a sheet, and marking the rest again is most of its cost.
        own, last = attempt.within(self._name), self._last
        if own != last[0]:
            with ENGINE:
                last = self._last = own, self._filled(own)
        return last[1]

    def _filled(self, attempt: Attempt) -> QuestionForm:
        variant = self.variant
        typed = {box: attempt.answers.get(name, "") for name, box in self.boxes.items()}
        marks = mark(variant, typed) if attempt.checked else None
        parts = zip(variant.setup.parts, self._blank.parts, strict=True)
        form = self._blank._replace(
            parts=tuple(_filled_part(variant, *pair, attempt, marks) for pair in parts)
        )
        if not marks:
            return form
        is_marked = all(cell.verdict != "unmarked" for cell in marks.parts.values())
        if is_marked and any(typed.values()):
            form = form._replace(score=coaching.score_text(marks.parts, variant.language))
        if f"solution:{self._name}" in attempt.shown:
            form = form._replace(solution=html_blocks(solution(variant)))
        return form._replace(outcome=outcome_of(variant, marks))

    def preview(self, box: str, typed: str) -> Preview | None:
        """None if it has no such box."""
        for part in self.variant.setup.parts:
            if self.boxes.get(box) in self.variant.boxes_of[part.name]:
                with ENGINE:
                    return preview(self.variant, part, typed)
        return None


def _blank_part(variant: Variant, part: Part, text: PartText, number: int) -> PartForm:
    grid, labels, anchor = text.grid, box_labels(text.grid), f"q{number}{text.letter}"
    rows = tuple(
        (
            html_inline(grid.rows[r : r + 1]),
            tuple(
                BoxForm(
                    f"Q{number}.{cell.name}",
                    f"{anchor}-{r}-{c}",
                    labels[cell.name],
                    html_inline(grid.columns[c : c + 1]),
                )
                for c, cell in enumerate(cells)
                if cell
            ),
        )
        for r, cells in enumerate(grid.fields)
    )
    words = part.answer.words(variant)
    several = part.answer.takes_several
    options = [
        (option_letter(n), html_inline((f"{option_letter(n)}. ", option)))
        for n, option in enumerate(text.options)
    ]
    if several and not options and len(labels) == 1:
        options = [(word, html_inline(word.replace("_", " "))) for word in words]
        options.append(("none", html_inline(variant.language.plain(say("none of these")))))
    return PartForm(
        f"Q{number}.{part.name}",
        anchor,
        text.letter,
        html_inline(text.prompt),
        text.marks,
        variant.language.plain(part.answer.hint(variant)),
        rows,
        tuple(options),
        several,
        tuple(words),
        part.answer.box_lines,
    )


def _filled_part(
    variant: Variant, part: Part, form: PartForm, attempt: Attempt, marks: Marks | None
) -> PartForm:
    prefix = form.name.removesuffix(part.name)
    cells: dict[str, CellMark] = {}
    if marks:
        own = {prefix + name: cell for name, cell in coaching.cells_of(marks, part).items()}
        if attempt.pressed == f"check:{form.name}" or any(c.typed for c in own.values()):
            cells = own
    if is_self_marked := any(cell.verdict == "unmarked" for cell in cells.values()):
        cells, form = {}, form._replace(note=variant.language.plain(coaching.COMPARE))

    def box_with_text(box: BoxForm) -> BoxForm:
        typed = attempt.answers.get(box.name, "")
        verdict = cells[box.name].verdict if cells else ""
        read, overruled = preview(variant, part, typed), attempt.overruled.get(box.name)
        return box._replace(typed=typed, preview=read, verdict=verdict, overruled=overruled)

    form = form._replace(
        rows=tuple((heading, tuple(map(box_with_text, boxes))) for heading, boxes in form.rows)
    )
    if cells:
        labels = {box.name: box.label for _, boxes in form.rows for box in boxes}
        form = form._replace(
            score=coaching.score_text(cells, variant.language),
            remarks=tuple(coaching.remarks(_as_ticked(cells) if form.options else cells, labels)),
            mistakes=tuple(mistakes_in(variant, cells.values())),
        )
    if marks and f"hint:{form.name}" in attempt.shown:
        form = form._replace(hint=html_blocks(coaching.hint(variant, part)))
    if is_self_marked or (marks and f"step:{form.name}" in attempt.shown):
        form = form._replace(working=html_blocks(coaching.worked_step(variant, part)))
    return form


def _as_ticked(cells: Mapping[str, CellMark]) -> dict[str, CellMark]:
    """Ticks are unreadable in one way only, and advice on what to type would not help."""
    advice = (say("Tick either “none of these” or some of the others, not both."),)
    return {
        name: cell._replace(remarks=advice) if cell.verdict == "unreadable" else cell
        for name, cell in cells.items()
    }
