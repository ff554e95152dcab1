"""The `build` job: sheets for the students; key, solutions and forms for the instructor."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple, TypeVar

from exgen.document import Block, Handout, Paper
from exgen.errors import InputError, suggest
from exgen.files import write_whole
from exgen.issuing import papers
from exgen.issuing.blank_answer_files import write_answer_files
from exgen.issuing.changes import (
    bank_notes,
    starting_key,
)
from exgen.issuing.dealing import deal
from exgen.parallel import Runner
from exgen.reading.tables import read_rows_of, write_csv
from exgen.records.key import Key, Sheet, save_key, store_path
from exgen.records.layouts import SHEETS_PER_VOLUME, SheetLayout, save_run
from exgen.records.page_codes import PageCode, new_run
from exgen.records.print_files import reprinting
from exgen.records.student import Student
from exgen.render.formats import word
from exgen.render.formats.page_codes import Payloads
from exgen.render.formats.pdf import join_pdfs
from exgen.render.renderer import ALL_FORMATS, Renderer
from exgen.spec import Quiz
from exgen.variants import Variant

_Item = TypeVar("_Item")

# Sheets set together share their fonts. Each size divides a volume.
_STACK_SIZES = (10, 5, 2)
# Typst forgets what it has not used for ten documents, and each student's sheet is one.
_MOST_SOLUTIONS_STACKED = 5
_QUESTIONS_PER_STACK = 10
_SECONDS_PER_QUESTION = {"md": 0.002, "tex": 0.002, "html": 0.002, "pdf": 0.02, "docx": 0.1}
_SOLUTIONS = "instructor/solutions"
_NO_CODES = (
    "These sheets cannot be scanned: your template sets the page's `foreground`, which holds the "
    "corner codes. Use `background` for a watermark."
)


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
    formats = ("pdf",) if print_only else _known(formats)
    earlier, rule_notes = starting_key(quiz, folder, seed)
    key = replace(deal(earlier, students, runner), quiz_file=quiz_file)
    printer = _Printer(quiz, folder, formats, new_run(), papers.type_sizes(quiz, key.sheets))
    if quiz.look.logo or quiz.look.templates:
        printer.try_out(key.sheets[0])
    # The key comes first: a sheet without one could never be marked.
    save_key(key, folder)
    if store_path(folder).is_file():
        from exgen.records.site_store import opened  # late: few builds have been served

        with opened(store_path(folder), quiz.schedule) as site:
            site.times.forget_lapsed()
    write = _write_print_file if print_only else _write_everything
    with reprinting(folder):
        printed = write(printer, key.sheets, runner)
        if "pdf" in formats:
            save_run(folder, printer.run, (own.layout for own in printed))
    answers = [own.answers for own in printed]
    if "pdf" in formats and not all(own.layout.pages for own in printed):
        rule_notes.append(_NO_CODES)
    if answer_files:
        write_answer_files(key, folder)
    notes = rule_notes + _write_forms(key, answers, folder / "instructor")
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


def _known(formats: Iterable[str]) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(name.strip().lower() for name in formats))
    for name in names or ("",):
        if name not in ALL_FORMATS:
            raise InputError(f"unknown format `{name}`", suggest(name, ALL_FORMATS))
    if "docx" in names:
        word.require_extra()  # before the key is written
    return names


class _Printed(NamedTuple):
    answers: Mapping[str, str]
    layout: SheetLayout
    entry: Sequence[Block] = ()


_Numbered = tuple[int, Sheet]
"""A sheet with its index in the key."""


@dataclass
class _Printer:
    quiz: Quiz
    folder: Path
    formats: Sequence[str]
    run: str
    type_sizes: Mapping[str, int]

    @cached_property
    def _renderer(self) -> Renderer:
        return Renderer(self.quiz.look)

    def __reduce__(self) -> tuple[object, ...]:
        return _Printer, (self.quiz, self.folder, self.formats, self.run, self.type_sizes)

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

    def write_sheets(self, sheets: Sequence[_Numbered]) -> list[_Printed]:
        written = [self._write_sheet(*numbered) for numbered in sheets]
        if "pdf" in self.formats:
            pdfs = self._renderer.solutions([solution for _, solution in written])
            for (_, sheet), pdf in zip(sheets, pdfs, strict=True):
                write_whole(self.folder / _SOLUTIONS / f"{sheet.stem}.pdf", pdf)
        return [printed for printed, _ in written]

    def _write_sheet(self, index: int, sheet: Sheet) -> tuple[_Printed, Paper]:
        """Everything but the solution's PDF. It gives that solution too."""
        variants = sheet.variants(self.quiz)
        paper, solution = (self._paper(sheet, variants, solved=way) for way in (False, True))
        layout = SheetLayout(sheet.student.id, ())
        if "pdf" in self.formats:
            pdf, (pages,) = self._renderer.scannable([paper], [self._codes(index)])
            write_whole(self.folder / "students" / f"{sheet.stem}.pdf", pdf)
            layout = layout._replace(pages=pages)
        self._write(paper, "students", sheet.stem, but="pdf")
        self._write(solution, _SOLUTIONS, sheet.stem, but="pdf")
        entry = papers.key_entry(sheet, variants)
        return _Printed(papers.printed_answers(variants), layout, entry), solution

    def stack(self, sheets: Sequence[_Numbered]) -> tuple[bytes, list[_Printed]]:
        drawn = [(sheet, sheet.variants(self.quiz)) for _, sheet in sheets]
        pdf, layouts = self._renderer.scannable(
            [self._paper(*own, solved=False) for own in drawn],
            [self._codes(index) for index, _ in sheets],
            tagged=False,  # joining drops the tags
        )
        return pdf, [
            _Printed(papers.printed_answers(variants), SheetLayout(sheet.student.id, pages))
            for (sheet, variants), pages in zip(drawn, layouts, strict=True)
        ]

    def write_print_file(self, pdfs: Iterable[bytes], per_volume: int) -> None:
        for stem, volume in _volumes("print", pdfs, per_volume):
            write_whole(self.folder / "instructor" / f"{stem}.pdf", join_pdfs(volume))

    def write_answer_key(self, entries: Iterable[Sequence[Block]]) -> None:
        for stem, volume in _volumes("answer-key", entries, SHEETS_PER_VOLUME):
            self._write(papers.answer_key(self.quiz, volume), "instructor", stem)

    def glyph_notes(self, key: Key) -> Iterable[str]:
        words = str(self.quiz.raw) + "".join(s.student.id + s.student.name for s in key.sheets)
        remedies = {
            "pdf": "install a font that has them, such as Noto",
            "tex": "use the PDF sheets",
        }
        for format, remedy in remedies.items():
            if format in self.formats and (missing := self._renderer.missing_glyphs(words, format)):
                yield f"The {format} sheets lack {' '.join(sorted(missing)[:20])}: {remedy}."


def _write_everything(printer: _Printer, sheets: Sequence[Sheet], runner: Runner) -> list[_Printed]:
    results: list[_Printed] = []
    entries: dict[str, Sequence[Block]] = {}
    seconds = sum(_SECONDS_PER_QUESTION[name] for name in printer.formats)
    stacks = _stacks(sheets, _MOST_SOLUTIONS_STACKED)
    seconds *= len(sheets[0].questions) * len(stacks[0])

    def written() -> Iterator[Path]:
        done = runner.map("Writing sheets", _Printer.write_sheets, printer, stacks, seconds)
        for sheet, printed in zip(sheets, chain.from_iterable(done), strict=True):
            results.append(printed)
            entries[sheet.version or sheet.stem] = printed.entry
            yield printer.folder / "students" / f"{sheet.stem}.pdf"

    # Joining the papers as they come keeps every core busy.
    pdfs = (path.read_bytes() for path in written() if "pdf" in printer.formats)
    printer.write_print_file(pdfs, SHEETS_PER_VOLUME)
    printer.write_answer_key(list(entries.values()))
    return results


def _write_print_file(printer: _Printer, sheets: Sequence[Sheet], runner: Runner) -> list[_Printed]:
    results: list[_Printed] = []
    stacks = _stacks(sheets)
    size = len(stacks[0])
    seconds = _SECONDS_PER_QUESTION["pdf"] / 2 * len(sheets[0].questions) * size

    def printed() -> Iterator[bytes]:
        for pdf, own in runner.map("Writing stacks", _Printer.stack, printer, stacks, seconds):
            results.extend(own)
            yield pdf

    printer.write_print_file(printed(), SHEETS_PER_VOLUME // size)
    return results


def _stacks(sheets: Sequence[Sheet], most: int = _STACK_SIZES[0]) -> list[list[_Numbered]]:
    room = min(most, _QUESTIONS_PER_STACK // len(sheets[0].questions))
    size = next((n for n in _STACK_SIZES if n <= room), 1)
    numbered = list(enumerate(sheets))
    return [numbered[start : start + size] for start in range(0, len(sheets), size)]


def _volumes(stem: str, items: Iterable[_Item], size: int) -> Iterator[tuple[str, Iterator[_Item]]]:
    """The items, `size` at a time, under the names `stem`, `stem-2` and so on."""
    waiting = iter(items)
    for number, first in enumerate(waiting, 1):
        yield stem + f"-{number}" * (number > 1), chain([first], islice(waiting, size - 1))


def _write_forms(key: Key, answers: Sequence[Mapping[str, str]], folder: Path) -> list[str]:
    columns = papers.answer_columns(answers)
    ids = [sheet.student.id for sheet in key.sheets]
    filled = (
        [who, *(own.get(box, "") for box in columns)] for who, own in zip(ids, answers, strict=True)
    )
    write_whole(folder / "answers.csv", write_csv([["id", *columns], *filled]))
    listing = ([*s.student[:2], s.stem, s.code, s.private_code] for s in key.sheets)
    heading = ["id", "name", "file", "sheet_code", "private_code"]
    write_whole(folder / "sheets.csv", write_csv([heading, *listing]))
    blank = write_csv([["id", *columns], *([who, *[""] * len(columns)] for who in ids)])
    if key.is_nameless:
        blank = write_csv([["id", "name", "version", *columns]])
    form = folder / "responses.csv"
    if form.exists() and _is_in_use(form):
        write_whole(folder / "responses-blank.csv", blank)
        return [f"{form} has answers in it and was left alone; responses-blank.csv lists everyone."]
    write_whole(form, blank)
    return []


def _is_in_use(form: Path) -> bool:
    try:
        return any(any(row.cells[1:]) for row in read_rows_of(form)[1:])
    except InputError:
        return True
