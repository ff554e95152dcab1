"""The `build` job: sheets for the students; key, solutions and forms for the instructor."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple, TypeVar

from exgen.document import Block, Handout, Paper
from exgen.errors import InputError
from exgen.files import write_whole
from exgen.issuing import papers
from exgen.issuing.changes import bank_notes, starting_key
from exgen.issuing.dealing import deal
from exgen.issuing.forms import write_answer_files, write_tables
from exgen.parallel import Runner
from exgen.records.key import Key, Sheet, save_key, store_path
from exgen.records.layouts import SHEETS_PER_VOLUME, SheetLayout, save_run
from exgen.records.page_codes import PageCode, new_run
from exgen.records.print_files import reprinting
from exgen.records.student import Student
from exgen.render.formats.page_codes import Payloads, Scannable
from exgen.render.formats.pdf_files import join_pdfs
from exgen.render.renderer import ALL_FORMATS, Renderer, known_formats
from exgen.spec import Quiz
from exgen.variants import Variant

_Item = TypeVar("_Item")

# Sheets set together share their fonts. Each size divides a volume.
_STACK_SIZES = (10, 5, 2, 1)
# Typst forgets what it has not used for ten documents, and each student's sheet is one.
_MOST_SOLUTIONS_STACKED = 5
_QUESTIONS_PER_STACK = 10
_SECONDS_PER_QUESTION = {"md": 0.002, "tex": 0.002, "html": 0.002, "pdf": 0.02, "docx": 0.1}
_SOLUTIONS = "instructor/solutions"


@dataclass(frozen=True)
class Built:
    folder: Path
    key: Key
    added: int
    """How many of the key's sheets are new."""
    notes: tuple[str, ...] = ()


def build_quiz(
    quiz: Quiz,
    students: Sequence[Student],
    folder: Path,
    seed: str | None,
    formats: Sequence[str],
    runner: Runner,
    *,
    quiz_file: str = "",
    answer_files: bool = False,
    print_only: bool = False,
) -> Built:
    formats = ("pdf",) if print_only else known_formats(formats)
    earlier, notes = starting_key(quiz, folder, seed)
    key = replace(deal(earlier, students, runner), quiz_file=quiz_file)
    sizes = papers.type_sizes(quiz, key.sheets)
    printer = _Printer(quiz, folder, formats, print_only, new_run(), sizes)
    if quiz.look.logo or quiz.look.templates:
        printer.try_out(key.sheets[0])
    # The key comes first: a sheet without one could never be marked.
    save_key(key, folder)
    if store_path(folder).is_file():
        from exgen.records.site_store import opened  # late: few builds have been served

        with opened(store_path(folder), quiz.schedule) as site:
            site.times.forget_lapsed()
    with reprinting(folder):
        printed = printer.print_all(key.sheets, runner)
        if "pdf" in formats:
            save_run(folder, printer.run, (own.layout for own in printed))
    if answer_files:
        write_answer_files(key, folder)
    notes += write_tables(key, [own.answers for own in printed], folder / "instructor")
    notes += _left_behind(key.sheets[0], folder, formats, print_only) + bank_notes(quiz)
    return Built(
        folder, key, len(key.sheets) - len(earlier.sheets), (*notes, *printer.glyph_notes(key))
    )


def _left_behind(first: Sheet, folder: Path, formats: Sequence[str], print_only: bool) -> list[str]:
    """Files of an earlier build lack any late student or new wording, but look as fresh."""
    files = [] if "pdf" in formats else ["instructor/print.pdf"]
    files += (f"students/{first.stem}.{n}" for n in ALL_FORMATS if print_only or n not in formats)
    old = ", ".join(n.replace(f"/{first.stem}.", "/*.") for n in files if (folder / n).exists())
    remedy = "To bring them up to date, build again with their formats."
    return [f"Left as an earlier build wrote them: {old}. {remedy}"] * bool(old)


def version_sheets(quiz: Quiz) -> list[Student]:
    """One nameless sheet for each version, to photocopy."""
    if not quiz.spec.versions:
        raise InputError("nobody to build for", "give --roster FILE or --variants N")
    return [Student(letter) for letter in ascii_uppercase[: quiz.spec.versions]]


class _Printed(NamedTuple):
    answers: Mapping[str, str]
    layout: SheetLayout
    entry: Sequence[Block]


@dataclass
class _Printer:
    quiz: Quiz
    folder: Path
    formats: Sequence[str]
    print_only: bool
    run: str
    type_sizes: Mapping[str, int]

    @cached_property
    def _renderer(self) -> Renderer:
        return Renderer(self.quiz.look)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_renderer"}

    def _paper(self, sheet: Sheet, variants: Sequence[Variant], *, solved: bool) -> Paper:
        size = self.type_sizes.get(sheet.student.id)
        return papers.paper(self.quiz, sheet, variants, solved=solved, type_size=size)

    def _write(self, document: Paper | Handout, place: str, stem: str, but: str = "") -> None:
        for format in (name for name in self.formats if name != but):
            for name, content in self._renderer.render(document, format, stem).items():
                write_whole(self.folder / place / name, content)

    def try_out(self, sheet: Sheet) -> None:
        """Meet a fault in the instructor's logo or templates before anything is written."""
        variants = sheet.variants(self.quiz)
        samples = [self._paper(sheet, variants, solved=way) for way in (True, False)]
        for format in self.formats:
            for sample in samples:
                self._renderer.render(sample, format, sheet.stem)
            self._renderer.render(papers.answer_key(self.quiz, ()), format, sheet.stem)

    def _codes(self, index: int) -> Payloads:
        return lambda page, corner: PageCode(self.run, index, page, corner).payload

    def print_all(self, sheets: Sequence[Sheet], runner: Runner) -> list[_Printed]:
        questions = len(sheets[0].questions)
        room = max(_QUESTIONS_PER_STACK // questions, 1) if self._renderer.can_stack else 1
        room = room if self.print_only else min(room, _MOST_SOLUTIONS_STACKED)
        size = next(n for n in _STACK_SIZES if n <= room)
        numbered, results = list(enumerate(sheets)), []
        stacks = [numbered[start : start + size] for start in range(0, len(sheets), size)]
        seconds = sum(_SECONDS_PER_QUESTION[name] for name in self.formats) * questions * size

        def printed() -> Iterator[bytes]:
            for pdfs, own in runner.map("Writing sheets", _Printer.stack, self, stacks, seconds):
                results.extend(own)
                yield from pdfs

        # Joining the papers as they come keeps every core busy.
        per_volume = SHEETS_PER_VOLUME // (size if self.print_only else 1)
        for stem, volume in _volumes("print", printed(), per_volume):
            write_whole(self.folder / "instructor" / f"{stem}.pdf", join_pdfs(volume))
        entries = {s.version or s.stem: own.entry for s, own in zip(sheets, results, strict=True)}
        if not self.print_only:
            for stem, listed in _volumes("answer-key", entries.values(), SHEETS_PER_VOLUME):
                self._write(papers.answer_key(self.quiz, listed), "instructor", stem)
        return results

    def stack(self, numbered: Sequence[tuple[int, Sheet]]) -> tuple[list[bytes], list[_Printed]]:
        """Writes a few sheets, given with their indices in the key. It gives their PDFs too."""
        drawn = [(sheet, sheet.variants(self.quiz)) for _, sheet in numbered]
        forms = [self._paper(*own, solved=False) for own in drawn]
        codes = [self._codes(index) for index, _ in numbered]
        if self.print_only:
            coded = [self._renderer.scannable(forms, codes, tagged=False)]  # joining drops the tags
        else:
            solved = [self._paper(*own, solved=True) for own in drawn]
            coded = self._write_each([sheet.stem for sheet, _ in drawn], forms, solved, codes)
        layouts = (pages for own in coded for pages in own.layouts)
        return [own.pdf for own in coded], [
            _Printed(
                papers.printed_answers(variants),
                SheetLayout(sheet.student.id, next(layouts, ())),
                () if self.print_only else papers.key_entry(sheet, variants),
            )
            for sheet, variants in drawn
        ]

    def _write_each(
        self, stems: list[str], forms: list[Paper], solved: list[Paper], codes: list[Payloads]
    ) -> list[Scannable]:
        coded = []
        for stem, form, solution, own in zip(stems, forms, solved, codes, strict=True):
            self._write(form, "students", stem, but="pdf")
            self._write(solution, _SOLUTIONS, stem, but="pdf")
            if "pdf" in self.formats:
                coded.append(self._renderer.scannable([form], [own]))
                write_whole(self.folder / "students" / f"{stem}.pdf", coded[-1].pdf)
        if "pdf" in self.formats:
            for stem, pdf in zip(stems, self._renderer.solutions(solved), strict=True):
                write_whole(self.folder / _SOLUTIONS / f"{stem}.pdf", pdf)
        return coded

    def glyph_notes(self, key: Key) -> Iterable[str]:
        words = str(self.quiz.raw) + "".join(s.student.id + s.student.name for s in key.sheets)
        remedies = {
            "pdf": "install a font that has them, such as Noto",
            "tex": "use the PDF sheets",
        }
        for format, remedy in remedies.items():
            if format in self.formats and (missing := self._renderer.missing_glyphs(words, format)):
                yield f"The {format} sheets lack {' '.join(sorted(missing)[:20])}: {remedy}."


def _volumes(stem: str, items: Iterable[_Item], size: int) -> Iterator[tuple[str, Iterator[_Item]]]:
    """The items, `size` at a time, under the names `stem`, `stem-2` and so on."""
    waiting = iter(items)
    for number, first in enumerate(waiting, 1):
        yield stem + f"-{number}" * (number > 1), chain([first], islice(waiting, size - 1))
