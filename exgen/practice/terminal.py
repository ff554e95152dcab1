"""The practice loop in a terminal."""

from collections.abc import Sequence
from pathlib import Path

import click

from exgen.document import Block, Grid, Heading, Paragraph, PartText
from exgen.files import write_whole
from exgen.marking import mark
from exgen.marking.verdicts import VERDICT_NAMES
from exgen.messages import Message, Words, text
from exgen.phrases import text_width
from exgen.practice.boxes import box_labels, preview
from exgen.practice.coaching import (
    COMPARE,
    VERDICT_SIGNS,
    cells_of,
    hint,
    remarks,
    score_text,
    worked_step,
)
from exgen.practice.library import Exercise, Library, fresh_seed, topic_title
from exgen.practice.menus import Quit, ask, choose
from exgen.practice.mistakes import AttemptResult, mistakes_in, outcome_of
from exgen.practice.progress import Progress
from exgen.practice.targeting import Pick, Targets
from exgen.render.formats.text import text_blocks, text_inline
from exgen.render.formats.writer import option_letter
from exgen.spec import Part
from exgen.variants import Variant, question_text
from exgen.variants.entries import spread
from exgen.variants.solutions import solution

# Typed after a colon. The English is understood in every language.
_COMMANDS = {
    "hint": text("hint", context="command"),
    "step": text("step", context="command"),
    "solution": text("solution", context="command"),
    "quit": text("quit", context="command"),
}
_HELP = text(
    "In place of an answer, type :%(hint)s, :%(step)s (to see it worked), :%(solution)s "
    "or :%(quit)s.",
    context="",
    **_COMMANDS,
)
_COLOURS = {"correct": "green", "follow_through": "cyan", "mistake": "yellow", "wrong": "red"}
_AFTER_A_SLIP = ("retry", "hint", "step", "continue", "solution", "quit")


class _SolutionWanted(Exception):
    pass


def _box_order(grid: Grid) -> list[Message]:
    """Boxes come up one at a time but may be typed all at once, so their order is shown first."""
    boxes = [box for row in grid.fields for box in row]
    if len(boxes) == 1:
        return []
    rows, columns = (", ".join(map(text_inline, side)) for side in (grid.rows, grid.columns))
    how = text("Type them one at a time, or all on one line.")
    if not grid.rows:
        return [text("Boxes, in order: %(names)s.", names=columns), how]
    order = text("Boxes, row by row.")
    if None in boxes:
        order = text("Boxes, row by row, below the diagonal only.")
    return [order, text("Rows: %(rows)s. Columns: %(columns)s.", rows=rows, columns=columns), how]


class Lesson:
    """One question, worked part by part."""

    def __init__(self, variant: Variant) -> None:
        self._variant, self._language = variant, variant.language
        self._plain = variant.language.plain
        self._answers: dict[str, str] = {}
        self._made: list[str] = []
        self.saw_answers = False

    def run(self, title: str) -> AttemptResult:
        question = question_text(self._variant)
        click.secho(f"\n{title}\n{'═' * min(len(title), text_width())}", bold=True)
        self._show(*question.body, self._said(_HELP))
        try:
            for part, asked in zip(self._variant.setup.parts, question.parts, strict=True):
                self._work_on(part, asked)
        except _SolutionWanted:
            self.show_solution()
        marks = mark(self._variant, self._answers)
        if not marks.needs_review:
            score = text("Score: %(score)s", score=score_text(marks.parts, self._language))
            click.secho(f"\n{self._plain(score)}", bold=True)
        return outcome_of(self._variant, marks)._replace(made=tuple(self._made))

    def show_solution(self) -> None:
        self.saw_answers = True
        self._show(Heading(self._plain(text("Worked solution"))), *solution(self._variant))

    def _show(self, *blocks: Block) -> None:
        click.echo(f"\n{text_blocks(blocks, text_width(), self._language)}\n")

    def _said(self, *sentences: Words) -> Paragraph:
        return Paragraph(self._language.sentences(sentences))

    def _work_on(self, part: Part, asked: PartText) -> None:
        note = [part.answer.hint(self._variant)]
        if part.answer.takes_several and not asked.options:
            words = ", ".join(part.answer.words(self._variant))
            note.append(text("Choose from: %(words)s; or none.", words=words))
        self._show(
            Paragraph((f"({asked.letter}) ", asked.prompt, " ", " ".join(map(self._plain, note)))),
            *(Paragraph((f"{option_letter(n)}. ", o)) for n, o in enumerate(asked.options)),
            *([self._said(*order)] if (order := _box_order(asked.grid)) else []),
        )
        labels = box_labels(asked.grid)
        waiting = list(labels)
        if part.answer.is_marked_by_hand:
            if self._fill(part, waiting, labels):
                self._show(self._said(COMPARE), *solution(self._variant))
            return
        while self._fill(part, waiting, labels) and (waiting := self._report(part, labels)):
            while (action := choose(_AFTER_A_SLIP, self._language)) == "hint":
                self._help(part, action)
            if action != "retry":
                self._help(part, action)
                return

    def _help(self, part: Part, wanted: str) -> None:
        if wanted == "hint":
            self._show(*hint(self._variant, part) or [self._said(text("This part has no hint."))])
        elif wanted == "step":
            self.saw_answers = True
            self._show(*worked_step(self._variant, part))
        elif wanted == "solution":
            raise _SolutionWanted
        elif wanted == "quit":
            raise Quit
        elif wanted != "continue":
            click.echo(self._plain(_HELP))

    def _fill(self, part: Part, boxes: Sequence[str], labels: dict[str, str]) -> bool:
        """Ask for each box. False if the student chose to see the step instead."""
        waiting = list(boxes)
        while waiting:
            box = waiting[0]
            earlier = self._answers.get(box, "")
            kept = f" [{earlier}]" * bool(earlier)
            typed = ask(f"  {labels[box] or self._plain(text('Answer'))}{kept}") or earlier
            read = preview(self._variant, part, typed)
            if typed == "?" or (typed[:1] == ":" and not read.readable):
                commands = {self._plain(w).lower(): c for c, w in _COMMANDS.items()}
                wanted = commands.get(typed[1:].lower(), typed[1:].lower() or "hint")
                self._help(part, wanted)
                if wanted == "step":
                    return False
            elif read.readable:
                self._answers[waiting.pop(0)] = typed
                if read.text not in ("", typed):
                    read_as = text("read as %(answer)s", answer=read.text)
                    click.secho(f"    {self._plain(read_as)}", dim=True)
            elif labels[box] and self._fill_whole(part, typed):
                break
            else:
                advice = self._plain(_HELP) if typed.isalpha() else ""  # as for “quit”
                click.secho(f"    {read.text} {advice}".rstrip(), fg="yellow")
        return True

    def _fill_whole(self, part: Part, typed: str) -> bool:
        """Take the text as all of the part's boxes at once, if it can be that."""
        shared = spread(self._variant, {part.name: typed})
        if any(
            failure or not preview(self._variant, part, piece).readable
            for piece, failure in shared.values()
        ):
            return False
        self._answers |= {box: piece for box, (piece, _) in shared.items()}
        return True

    def _report(self, part: Part, labels: dict[str, str]) -> list[str]:
        """Print the part's verdicts, and return the boxes to try again."""
        cells = cells_of(mark(self._variant, self._answers), part)
        self._made += mistakes_in(self._variant, cells.values())
        widest = max(map(len, labels.values()))
        names = {verdict: self._plain(name) for verdict, name in VERDICT_NAMES.items()}
        longest = max(map(len, names.values()))
        click.echo()
        for box, cell in cells.items():
            sign, words = VERDICT_SIGNS[cell.verdict], names[cell.verdict]
            line = f"  {sign} {words:{longest}} {labels[box]:{widest}}  {cell.typed}"
            click.secho(line.rstrip(), fg=_COLOURS.get(cell.verdict))
        score = text("Marks: %(score)s", score=score_text(cells, self._language))
        self._show(*map(Paragraph, remarks(cells, labels)), self._said(score))
        return [box for box, c in cells.items() if c.verdict not in ("correct", "follow_through")]


def check_sheet(variants: Sequence[Variant], first: int) -> None:
    for number, variant in enumerate(variants, first):
        lesson = Lesson(variant)
        title = variant.language.plain(text("Question %(number)s", number=number))
        lesson.run(title if variants[1:] or first > 1 else variant.problem.title)
        onward = "next question" if variant is not variants[-1] else "finish"
        while choose((onward, "solution", "quit"), variant.language) != onward:
            lesson.show_solution()


class Course:
    """Problem after problem from a library, with progress kept in a file."""

    def __init__(self, library: Library, progress_file: Path) -> None:
        self._library, self._file = library, progress_file
        self._language, self._targets = library.language, Targets(library)
        kept = progress_file.read_text("ascii", "ignore") if progress_file.is_file() else ""
        self._progress = Progress(kept)

    def choose_topic(self) -> Sequence[Exercise]:
        language, topics = self._language, self._library.topics
        menu = [(language.value(topic_title(name)), members) for name, members in topics.items()]
        width = max(len(name) for name, _ in menu)
        for number, (name, members) in enumerate(menu, 1):
            summary = language.plain(self._progress.summary(members))
            click.echo(f"{number:3}. {name:{width}}  {summary}")
        prompt = language.plain(text("Topic (its number, or q to quit)"))
        while (typed := ask(prompt).casefold()) not in ("q", "quit", ":quit"):
            for number, (name, members) in enumerate(menu, 1):
                if typed and (typed == str(number) or name.casefold().startswith(typed)):
                    return members
        raise Quit

    def run(self, pool: Sequence[Exercise], seed: int | None) -> None:
        pick = Pick(self._progress.next_of(pool), fresh_seed() if seed is None else seed)
        if seed is None and pool[1:]:
            pick = self._targets.next_of(pool, self._progress)
        while True:
            exercise = pick.exercise
            lesson = Lesson(variant := exercise.variant(pick.seed))
            title = text(
                "%(title)s (%(name)s, seed %(seed)s)",
                title=exercise.title,
                name=exercise.name,
                seed=pick.seed,
            )
            outcome = lesson.run(self._language.plain(title))
            if lesson.saw_answers:
                self._progress.saw_answers(variant)
            self._progress.record(exercise, variant, outcome)
            self._save(exercise)
            like = self._library.like(exercise)
            others = pool if pool[1:] else self._library.topics[exercise.topic]
            actions = ["another"] * bool(like) + ["next problem"] * bool(others[1:])
            while (action := choose((*actions, "solution", "quit"), self._language)) not in actions:
                lesson.show_solution()
                self._progress.saw_answers(variant)
            if like and action == actions[0]:
                pick = Pick(like, fresh_seed())
            else:
                pick = self._targets.next_of(others, self._progress, pick)

    def _save(self, exercise: Exercise) -> None:
        members = self._library.topics[exercise.topic]
        summary = topic_title(exercise.topic), ": ", self._progress.summary(members), "\n"
        click.echo(self._language.value(summary))
        try:
            write_whole(self._file, str(self._progress))
        except OSError as error:
            unsaved = text(
                "%(file)s: progress is not saved: %(cause)s", file=self._file, cause=error.strerror
            )
            click.echo(self._language.plain(unsaved))
