"""A student's feedback page: their answers, the verdicts and their own worked solution."""

from base64 import b64encode
from collections.abc import Collection, Mapping
from fractions import Fraction
from functools import lru_cache
from html import escape
from typing import Any, NamedTuple

from markupsafe import Markup

from exgen.classroom.findings import Marked
from exgen.classroom.likeness.withholding import notice
from exgen.classroom.results import Script
from exgen.document import Inline, Math, PartText
from exgen.document.markdown import escape_markdown
from exgen.exact import Rational, neat_tex, places_of, plain, rational_total
from exgen.marking import CellMark, Marks
from exgen.marking.verdicts import VERDICT_NAMES
from exgen.messages import Language, text
from exgen.practice.coaching import VERDICT_SIGNS
from exgen.practice.mistakes import mistakes_in
from exgen.records.decisions import Rubric, rubric_ref
from exgen.records.scans import cut_outs
from exgen.render.formats.html import html_blocks, html_inline
from exgen.render.templates import environment, fill
from exgen.spec import Part, Quiz
from exgen.variants import Variant, question_text
from exgen.variants.solutions import solution
from exgen.variants.variant import answer_text
from exgen.variants.wording import marks_text

_LONGEST_SHOWN, _LONGEST_WRITTEN = 300, 20_000
_READ_PLACES = 4
_MOST_KEPT = 300
_Box = tuple[str, str, str]
"""Its name, and its label and right answer as HTML."""


class _SolvedVariant(NamedTuple):
    """What is the same for all who have a variant."""

    title: str
    marks: str
    body: Markup
    solution: Markup
    parts: list[tuple[PartText, list[_Box]]]


class _Part(NamedTuple):
    text: PartText
    score: str
    """Empty if the part does not count."""
    rows: Markup
    comments: dict[str, list[str]]
    """Each with the keys of the mistakes that it names."""
    is_written: bool


class FeedbackPages:
    def __init__(self, quiz: Quiz, rubrics: Mapping[str, Rubric]) -> None:
        """`rubrics` are those that were edited at the desk, by `rubric_ref`."""
        self._quiz, self._rubrics, language = quiz, rubrics, quiz.language
        self._printed: dict[str, _SolvedVariant] = {}
        self._verdicts = {
            verdict: f'<td class="{verdict}">{VERDICT_SIGNS[verdict]} {escape(words)}</td>'
            for verdict, name in VERDICT_NAMES.items()
            for words in [language.plain(name)]
        }

    def html(self, marked: Marked) -> str:
        """One self-contained page."""
        quiz, script = self._quiz, marked.script
        pictures, questions = _handwriting(script), []
        for index, record in enumerate(script.questions):
            variant, marks = marked.variants[index], marked.questions[index]
            printed = self._print(record, variant)
            parts = [
                self._part(variant, part, *own, marks, pictures.get(f"Q{index + 1}", {}))
                for part, own in zip(variant.setup.parts, printed.parts, strict=True)
            ]
            score = _score(marks.parts.values(), printed.marks, quiz.language)
            is_right = marks.score == marks.max_score and not any(
                cell.verdict == "unmarked" for cell in marks.parts.values()
            )
            questions.append((printed, score, is_right, notice(script.likeness, index), parts))
        total = rational_total(marks.score for marks in marked.questions)
        most = rational_total(marks.max_score for marks in marked.questions)
        values = {
            "title": quiz.title,
            "course": quiz.look.course,
            "student": script.student,
            "total": _out_of(total, marks_text(most, quiz.language), quiz.language),
            "is_provisional": any(finding.is_open for finding in marked.findings)
            or bool(script.likeness and not script.likeness.decision),
            "strays": [f for f in marked.findings if f.is_open and f.out_of is None],
            "questions": questions,
            "practice_site": quiz.spec.practice_site,
        }
        jinja = environment(quiz.look, quiz.language)
        return fill(jinja, "results/feedback.html", values, quiz.look)

    def _print(self, record: Mapping[str, Any], variant: Variant) -> _SolvedVariant:
        """Versions, an LMS's variants and questions with fixed data each go to many students."""
        if (key := repr(record)) not in self._printed:
            question = question_text(variant, solved=True)
            working = question.solution
            if edited := self._rubrics.get(rubric_ref(record["problem"])):
                points = edited.scaled(Fraction(variant.setup.marks)).points
                working = solution(
                    variant, tuple((escape_markdown(p.text), p.marks) for p in points)
                )
            if len(self._printed) >= _MOST_KEPT:
                del self._printed[next(iter(self._printed))]
            parts = [(part, _boxes(part)) for part in question.parts]
            blocks = html_blocks(question.body), html_blocks(working)
            self._printed[key] = _SolvedVariant(question.title, question.marks, *blocks, parts)
        return self._printed[key]

    def _part(
        self,
        variant: Variant,
        part: Part,
        wording: PartText,
        boxes: list[_Box],
        marks: Marks,
        pictures: Mapping[str, str],
    ) -> _Part:
        """Its rows are written here, as a template takes four times as long over each."""
        language, is_written = variant.language, part.answer.is_marked_by_hand
        cells, rows, comments = [], [], {}
        for box, label, right in boxes:
            cells.append(cell := marks.parts[box])
            typed = escape(cell.typed[: _LONGEST_WRITTEN if is_written else _LONGEST_SHOWN])
            read = "" if cell.value is None else _read_as(variant, part, cell.value)
            if picture := pictures.get(box):
                alt = escape(language.plain(text("Your handwriting")))
                image = (
                    f'<img class="handwriting" src="data:image/jpeg;base64,{picture}" alt="{alt}">'
                )
                typed = image if read else image + typed
            rows.append(
                f'<tr><th scope="row">{label}</th><td class="typed">{typed}</td><td>{read}</td>'
                f"<td>{right}</td>{self._verdicts[cell.verdict]}</tr>\n"
            )
            if not cell.is_self_evident:
                has_link = self._quiz.spec.practice_site
                comments[cell.feedback] = mistakes_in(variant, [cell]) if has_link else []
        score = _score(cells, wording.marks, language) if part.rule.marks else ""
        return _Part(wording, score, Markup("".join(rows)), comments, is_written)


def _handwriting(script: Script) -> dict[str, dict[str, str]]:
    """Pictures in base 64, by question and box."""
    if not (folder := script.submission.scanned_into):
        return {}
    jpegs = cut_outs(folder, [ink.picture for ink in script.handwriting.values()])
    found: dict[str, dict[str, str]] = {}
    for name, ink in script.handwriting.items():
        question, _, box = name.partition(".")
        found.setdefault(question, {})[box] = b64encode(jpegs.get(ink.picture, b"")).decode()
    return found


def _score(cells: Collection[CellMark], most: str, language: Language) -> str:
    is_waiting = "unmarked" in [cell.verdict for cell in cells]
    return _out_of(None if is_waiting else rational_total([c.score for c in cells]), most, language)


@lru_cache(maxsize=1024)  # a class has few different scores
def _out_of(score: Rational | None, most: str, language: Language) -> str:
    earned = VERDICT_SIGNS["unmarked"] if score is None else marks_text(score, language)
    return language.plain(text("%(score)s of %(most)s", score=earned, most=most))


def _boxes(part: PartText) -> list[_Box]:
    grid, boxes = part.grid, list[_Box]()
    for row, fields in enumerate(grid.fields):
        for column, field in enumerate(fields):
            if field:
                label: Inline = grid.columns[column] if grid.columns else ""
                label = (grid.rows[row], ", ", label) if grid.rows else label or f"({part.letter})"
                boxes.append((field.name, html_inline(label), _right(field.answer or "")))
    return boxes


def _right(answer: Inline) -> str:
    """A plain decimal is set like the student's own."""
    if isinstance(answer, Math) and not answer.tex.replace("{,}", "").strip("-.0123456789"):
        return escape(answer.tex.replace("{,}", ",").replace("-", "−"))
    return html_inline(answer)


def _read_as(variant: Variant, part: Part, value: Any) -> str:
    language = variant.language
    if part.name in variant.choices:
        return html_inline(str(value))
    if not part.are_numbers(value):
        return html_inline(variant.by_name(part, answer_text(part, value, language)))
    if places_of(value) is not None:
        return language.numerals(plain(value).replace("-", "−"))
    tex = rf"{neat_tex(value) or ''} \approx {plain(value, _READ_PLACES)}"
    return html_inline(Math(language.maths(tex)))
