"""The jobs that join several packages, as functions. The others lie with their own code.

Each imports its own machinery: all of it would add half to the start of `solve` and `check`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from exgen.bank import bank_files
from exgen.errors import InputError
from exgen.files import StrPath, takes_encoding, write_whole
from exgen.parallel import Runner
from exgen.spec import Problem, Quiz, Spec, load_problem, load_quiz
from exgen.spec.loading import require_language
from exgen.variants import Variant, draw_variant

if TYPE_CHECKING:
    from exgen.classroom.results import Graded
    from exgen.issuing.building import Built
    from exgen.lms.export.job import Exported
    from exgen.marking import Marks
    from exgen.paper.job import Scanned

_ONE_CORE = Runner()


def solve(spec: Spec | Problem, seed: int = 1, *, language: str | None = None) -> Variant:
    """The variant of a problem for this seed. `spec` is a path, a bank name or a mapping."""
    return draw_variant(load_problem(spec, language=language), str(seed))


def check(
    spec: Spec | Problem | Variant,
    answers: Mapping[str, object],
    seed: int = 1,
    *,
    language: str | None = None,
) -> Marks:
    """Mark one student's answers, given by part (`distances`) or by cell (`distances.3`)."""
    variant = spec if isinstance(spec, Variant) else solve(spec, seed, language=language)
    require_language(variant.language, language)
    from exgen.marking import mark

    return mark(
        variant, {name: "" if text is None else str(text) for name, text in answers.items()}
    )


@takes_encoding
def build(
    quiz: Spec | Problem | Quiz,
    out: StrPath,
    *,
    roster: StrPath | None = None,
    variants: int | None = None,
    lti: bool = False,
    versions: int | None = None,
    seed: int | None = None,
    formats: Sequence[str] = ("pdf", "html", "md", "tex"),
    repeats: bool = False,
    answer_files: bool = False,
    print_only: bool = False,
    compact: bool = False,
    answer_sheet: bool = False,
    large_print: Sequence[str] = (),
    language: str | None = None,
    runner: Runner = _ONE_CORE,
    encoding: str | None = None,
) -> Built:
    """Write sheets, solutions and the key. Building again keeps what was issued."""
    from exgen.issuing.building import build_quiz, version_sheets
    from exgen.issuing.roster import numbered, read_roster
    from exgen.records.key import issued_quiz
    from exgen.records.locking import taking_turn
    from exgen.records.student import SAMPLE

    if roster is not None and variants is not None:
        raise InputError("both a roster and a number of variants are given", "keep one")
    with taking_turn(Path(out)):
        loaded = load_quiz(quiz, issued_quiz(Path(out)), language=language)
        loaded = loaded.with_options(
            versions=versions,
            repeats=repeats,
            layout="compact" if compact else None,
            answer_sheet=answer_sheet,
            large_print=large_print,
        )
        if roster is not None:
            students = read_roster(Path(roster))
        elif variants is not None:
            students = numbered(variants)
        else:
            students = [SAMPLE] if lti else version_sheets(loaded)
        names = formats.split(",") if isinstance(formats, str) else formats
        return build_quiz(
            loaded,
            students,
            Path(out),
            None if seed is None else str(seed),
            names,
            runner,
            quiz_file=_file_of(quiz),
            answer_files=answer_files,
            print_only=print_only,
        )


def _file_of(quiz: Spec | Problem | Quiz) -> str:
    is_file = isinstance(quiz, str | PathLike) and Path(quiz).is_file()
    return str(Path(str(quiz)).resolve()) if is_file else ""


def export(
    lms: str,
    quiz: Spec | Problem | Quiz,
    out: StrPath,
    *,
    variants: int,
    seed: int | None = None,
    repeats: bool = False,
    language: str | None = None,
    runner: Runner = _ONE_CORE,
) -> Exported:
    """Write a package for `moodle`, `canvas` or `qti`, and the key that `grade` reads."""
    from exgen.lms.export.job import export_quiz
    from exgen.records.key import issued_quiz
    from exgen.records.locking import taking_turn

    with taking_turn(Path(out)):
        loaded = load_quiz(quiz, issued_quiz(Path(out)), language=language).with_options(
            repeats=repeats
        )
        return export_quiz(
            lms,
            loaded,
            variants,
            Path(out),
            None if seed is None else str(seed),
            runner,
            _file_of(quiz),
        )


def scan(
    folder: StrPath,
    files: StrPath | Iterable[StrPath],
    *,
    model: StrPath | None = None,
    runner: Runner = _ONE_CORE,
) -> Scanned:
    """Read handwritten scripts from PDFs, pictures and folders of them, for `grade` to mark. A
    file that cannot be read is listed in the result's `errors`, and the rest are kept."""
    from exgen.paper import require_extra

    require_extra()
    from exgen.paper.job import printed_key, scan_files
    from exgen.paper.model import makers_model, model_in

    key = printed_key(Path(folder))
    recogniser = makers_model() if model is None else model_in(Path(model))
    return scan_files(Path(folder), key, _paths(files), recogniser, runner)


@takes_encoding
def grade(
    folder: StrPath,
    responses: StrPath | Iterable[StrPath] | None = None,
    out: StrPath | None = None,
    *,
    marks: StrPath | Iterable[StrPath] | None = None,
    withdraw: StrPath | Iterable[StrPath] | None = None,
    quiz: Spec | Problem | Quiz | None = None,
    attempts: str | None = None,
    feedback: bool = True,
    runner: Runner = _ONE_CORE,
    encoding: str | None = None,
) -> Graded:
    """Mark a class against the key in `folder`. Results go to `out`, or to `folder/results`.

    `responses`, one path or several, are marked together with those given before and with what
    the build's site collected. `withdraw` takes files out again. Later runs keep the rule for
    `attempts`, and the marking rules of an edited `quiz`. `marks` are tables of marks that were
    given by hand, and are kept like `responses`.
    """
    from exgen.classroom.job import grade_record
    from exgen.lms.sources import read_source

    return grade_record(
        Path(folder),
        _paths(responses),
        None if out is None else Path(out),
        read_source,
        marks=_paths(marks),
        withdraw=_paths(withdraw),
        quiz=quiz,
        quiz_file="" if quiz is None else _file_of(quiz),
        attempts=attempts,
        feedback=feedback,
        runner=runner,
    )


def _paths(given: StrPath | Iterable[StrPath] | None) -> list[Path]:
    return [Path(given)] if isinstance(given, str | PathLike) else list(map(Path, given or ()))


def demo(
    out: StrPath = "exgen-demo",
    *,
    paper: bool = False,
    model: StrPath | None = None,
    runner: Runner = _ONE_CORE,
) -> Graded:
    """Build a bank quiz for a sample class, and mark made-up answers. With `paper`, some students
    write theirs by hand, and those are scanned."""
    from exgen.classroom import demo as sample

    roster, responses = sample.prepare(Path(out))
    built = build(bank_files()[sample.QUIZ], out, roster=roster, seed=sample.SEED, runner=runner)
    answers, stack = sample.sample_answers(built.key), Path(out) / sample.STACK
    has_stack = paper or stack.exists()
    by_hand = {who: answers.pop(who) for who in sample.ON_PAPER if has_stack}
    if paper:
        from exgen.paper import require_extra

        require_extra()
        from exgen.paper.sample import stack_pdf

        if not stack.exists():
            write_whole(stack, stack_pdf(Path(out), by_hand))
        scan(out, stack, model=model, runner=runner)
    write_whole(responses, sample.responses_csv(answers))
    return grade(out, responses, runner=runner)
