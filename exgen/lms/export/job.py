"""The `export` job: a package for an LMS, and the key that marks what comes back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from itertools import chain, combinations, cycle, islice
from math import ceil, comb
from pathlib import Path
from typing import NamedTuple

from exgen.document import Heading
from exgen.errors import InputError, suggest
from exgen.exact import Rational
from exgen.files import drafting
from exgen.issuing.changes import bank_notes, starting_key
from exgen.issuing.dealing import Distinct, Record, code_for, draw_for, draw_record, record_of
from exgen.issuing.roster import numbered
from exgen.lms.export.answer_boxes import gaps_of
from exgen.lms.export.layout import LONGEST_TITLE, LmsQuestion, Worked
from exgen.lms.export.package import Contents, Drafts, Slot, Target
from exgen.lms.export.spool import Spool, Spooled, Written, spooled
from exgen.messages import Language, text
from exgen.parallel import Runner
from exgen.records.key import Key, Sheet, save_key
from exgen.records.student import Student
from exgen.spec import Problem, Quiz
from exgen.spec.quiz import Pool
from exgen.spec.soundness import trial_setup
from exgen.variants import Variant, question_text
from exgen.variants.solutions import solution

TARGETS = "moodle", "canvas", "qti"
_MOST_IN_ALL_SETS = 2000
_SECONDS_A_BATCH = 0.06


@dataclass(frozen=True)
class Exported:
    package: Path
    """The file with every question: for Moodle, the XML."""
    key: Key
    slots: tuple[Slot, ...]
    """The quiz's questions, each drawn by the LMS from its variants."""
    steps: tuple[str, ...]
    """How to import the package and get the answers back."""
    limits: tuple[str, ...]
    """What the LMS cannot do."""
    notes: tuple[str, ...]
    files: tuple[Path, ...]
    """Starting with the one to upload: for Moodle, the backup."""


class _Wanted(NamedTuple):
    problem: int
    owner: str

    @property
    def id(self) -> str:
        return f"{self.problem + 1}.{self.owner}"


class _Order(NamedTuple):
    """One question to be written."""

    number: int
    slot: int
    wanted: tuple[_Wanted, ...]


def export_quiz(
    target_name: str,
    quiz: Quiz,
    variants: int,
    folder: Path,
    seed: str | None,
    runner: Runner,
    quiz_file: str = "",
) -> Exported:
    if target_name not in TARGETS:
        raise InputError(f"cannot export to `{target_name}`", suggest(target_name, TARGETS))
    target: Target = import_module(f"exgen.lms.export.{target_name}").TARGET
    owners = [student.id for student in numbered(variants)]
    earlier, rule_notes = starting_key(quiz, folder, seed, exported=True)
    slots = tuple(_slots(quiz, variants))
    dealt = ((index, own) for index, slot in enumerate(slots) for own in _dealt(slot, owners))
    orders = [_Order(number, *own) for number, own in enumerate(dealt)]
    samples = [draw_record(quiz, earlier.seed, owners[0], n) for n in range(len(quiz.problems))]
    tag = code_for((quiz.raw, samples), 6)
    sheets = {sheet.student.id: sheet for sheet in earlier.sheets}
    with drafting(folder, "exporting") as waiting, Spool(waiting) as spool:
        drafts = Drafts(folder, waiting)
        maker = _Maker(target.items, quiz, earlier.seed, slots, sheets, waiting)
        questions = maker.make_distinct(orders, runner, target.seconds_each)
        filled = [(slot, list(islice(questions, slot.size))) for slot in slots]
        contents = Contents(quiz, tag, filled, spool.read, runner.workers)
        notes = [*rule_notes, *target.write(drafts, contents)]
        # The key comes first: a package without one could never be marked.
        key = replace(earlier, sheets=tuple(sheets.values()), quiz_file=quiz_file)
        save_key(key, folder)
        files = drafts.put_in_place()
    for stale in {path for own in target.sometimes for path in folder.glob(own)}.difference(files):
        stale.unlink()
    steps = tuple(step.format(file=files[0], folder=folder) for step in target.steps)
    if earlier.sheets:
        notes.append("The variants exported to this folder before keep their numbers and codes.")
    notes += bank_notes(quiz)
    package = folder / target.file_name
    return Exported(package, key, slots, steps, target.limits, tuple(notes), files)


def _dealt(slot: Slot, owners: Sequence[str]) -> Iterator[tuple[_Wanted, ...]]:
    """The variants in each of a slot's questions. Every set of problems comes equally often."""
    turns = {problem: cycle(owners[: slot.variants]) for problem in slot.problems}
    for chosen in combinations(slot.problems, slot.pick):
        for _ in range(slot.rounds):
            yield tuple(_Wanted(problem, next(turns[problem])) for problem in chosen)


def _drawn_together(pool: Pool) -> list[Pool]:
    """An LMS draws each question by itself, and so could give a student one problem twice. A
    pool's picks therefore make one question, unless everyone gets every problem."""
    size = len(pool.members)
    if pool.pick == size:
        return [Pool((member,)) for member in pool.members]
    if pool.pick * comb(size, pool.pick) > _MOST_IN_ALL_SETS:
        cause = f"a pool with `pick: {pool.pick}` of {size} has too many sets to export them all"
        raise InputError(cause, "split it into smaller pools")
    return [pool]


def _slots(quiz: Quiz, variants: int) -> Iterator[Slot]:
    shares = [
        (index, section, own.members, own.pick)
        for index, section in enumerate(quiz.sections)
        for pool in section.pools
        for own in _drawn_together(pool)
    ]
    for number, (index, section, members, pick) in enumerate(shares, 1):
        problems = [quiz.problems[member] for member in members]
        # Copies of a fixed problem keep it as likely as the others in its pool.
        are_fixed = all(problem.data and not problem.settings[1:] for problem in problems)
        titles = _titles(problems, pick, quiz.language)
        yield Slot(
            f"Q{number:0{len(str(len(shares)))}} {titles[:LONGEST_TITLE]}",
            members,
            pick * max(map(_most_marks, problems)),
            1 if are_fixed else variants,
            (Heading(section.title), *section.instructions) if section.instructions else (),
            pick,
            index,
        )


def _most_marks(problem: Problem) -> Rational:
    return max(trial_setup(problem, option).marks for option in range(len(problem.settings)))


def _titles(problems: Sequence[Problem], pick: int, language: Language) -> str:
    titles, *others = dict.fromkeys(problem.title for problem in problems)
    for other in others:
        titles = language.plain(text("%(first)s or %(last)s", first=titles, last=other))
    if pick > 1:
        return language.plain(text("%(count)s of %(titles)s", count=pick, titles=titles))
    return titles


@dataclass
class _Maker:
    """Draws a variant and writes it in one pass, while its working is at hand."""

    items: Callable[[Sequence[LmsQuestion]], Iterable[Written]]
    quiz: Quiz
    seed: str
    slots: Sequence[Slot]
    issued: dict[str, Sheet]
    """By id. Variants are added as they are found to be distinct."""
    spool: Path

    def make_distinct(
        self, orders: Sequence[_Order], runner: Runner, seconds_each: float
    ) -> Iterator[Spooled]:
        """A question whose variant turns out to repeat another is drawn and written again."""
        distinct = Distinct(self.quiz, self.seed, (s.questions[0] for s in self.issued.values()))
        orders = sorted(orders, key=lambda order: not order.wanted[1:])  # Sets have first choice.
        size = min(len(orders), ceil(_SECONDS_A_BATCH / seconds_each))
        batches = [orders[start : start + size] for start in range(0, len(orders), size)]
        questions = {}
        made = runner.map("Writing questions", _Maker.make, self, batches, size * seconds_each)
        with closing(made):  # No worker may outlast the spool.
            for order, (sheets, question) in zip(orders, chain.from_iterable(made), strict=True):
                for wanted, sheet in zip(order.wanted, sheets, strict=True):
                    if wanted.id not in self.issued:
                        record = distinct.admit(wanted.owner, drawn := sheet.questions[0])
                        is_new = record is drawn
                        self.issued[wanted.id] = sheet if is_new else self._sheet(wanted, record)
                is_settled = sheets == [self.issued[wanted.id] for wanted in order.wanted]
                questions[order.number] = question if is_settled else self.make([order])[0][1]
        return map(questions.__getitem__, range(len(orders)))

    def make(self, orders: Sequence[_Order]) -> list[tuple[list[Sheet], Spooled]]:
        """Each stage is done for the whole batch, which takes a fifth less time than doing every
        stage for one variant: the processor keeps the stage's code at hand."""
        sheets, variants = zip(*[self._drawn(one) for o in orders for one in o.wanted], strict=True)
        stages = [list(map(stage, variants)) for stage in (gaps_of, question_text, solution)]
        worked = map(Worked, sheets, variants, *stages)
        questions = [
            LmsQuestion(list(islice(worked, len(wanted))), self.slots[slot].preamble, slot, number)
            for number, slot, wanted in orders
        ]
        written = spooled(self.spool, list(self.items(questions)))
        return list(zip(([own.sheet for own in q.worked] for q in questions), written, strict=True))

    def _drawn(self, wanted: _Wanted) -> tuple[Sheet, Variant]:
        if sheet := self.issued.get(wanted.id):
            return sheet, sheet.variants(self.quiz)[0]
        variant = draw_for(self.quiz, self.seed, wanted.owner, wanted.problem)
        return self._sheet(wanted, record_of(variant, wanted.problem)), variant

    def _sheet(self, wanted: _Wanted, record: Record) -> Sheet:
        # Two exports share a code only for the very same question.
        letters = code_for((wanted.owner, self._specs[wanted.problem], record), 10)
        return Sheet(Student(wanted.id), "", f"{letters[:5]}-{letters[5:]}", "", (record,))

    @cached_property
    def _specs(self) -> list[str]:
        return [code_for((problem.raw,), 20) for problem in self.quiz.problems]
