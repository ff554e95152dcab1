"""The commands' jobs as functions. Bad input raises `InputError`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from exgen.errors import InputError
from exgen.parallel import Runner
from exgen.spec import Problem, Quiz, Spec, load_problem, load_quiz
from exgen.variants import Variant, draw_variant

if TYPE_CHECKING:
    from exgen.classroom.results import Graded
    from exgen.classroom.submissions import Responses
    from exgen.issuing import Key
    from exgen.issuing.building import Built
    from exgen.lms.exporting import Exported
    from exgen.marking import Marks

StrPath = str | PathLike[str]
_ONE_CORE = Runner()


def solve(spec: Spec | Problem, seed: int = 1) -> Variant:
    """The variant of a problem for this seed. `spec` is a path, a bank name or a mapping."""
    return draw_variant(load_problem(spec), str(seed))


def check(spec: Spec | Problem | Variant, answers: Mapping[str, object], seed: int = 1) -> Marks:
    """Mark one student's answers, given by part (`distances`) or by cell (`distances.3`)."""
    from exgen.marking import mark

    variant = spec if isinstance(spec, Variant) else solve(spec, seed)
    return mark(
        variant, {name: "" if text is None else str(text) for name, text in answers.items()}
    )


def build(
    quiz: Spec | Problem | Quiz,
    out: StrPath,
    *,
    roster: StrPath | None = None,
    variants: int | None = None,
    versions: int | None = None,
    seed: int | None = None,
    formats: Sequence[str] = ("pdf", "html", "md", "tex"),
    repeats: bool = False,
    runner: Runner = _ONE_CORE,
) -> Built:
    """Write sheets, solutions and the key. Building again keeps what was issued."""
    from exgen.issuing.building import build_quiz, version_sheets
    from exgen.issuing.roster import numbered, read_roster

    if roster is not None and variants is not None:
        raise InputError("both a roster and a number of variants are given", "keep one")
    loaded = load_quiz(quiz).with_options(versions=versions, repeats=repeats)
    if roster is not None:
        students = read_roster(Path(roster))
    else:
        students = version_sheets(loaded) if variants is None else numbered(variants)
    names = formats.split(",") if isinstance(formats, str) else formats
    return build_quiz(
        loaded, students, Path(out), None if seed is None else str(seed), names, runner
    )


def export(
    lms: str,
    quiz: Spec | Problem | Quiz,
    out: StrPath,
    *,
    variants: int,
    seed: int | None = None,
    repeats: bool = False,
    runner: Runner = _ONE_CORE,
) -> Exported:
    """Write a package for `moodle`, `canvas` or `qti`, and the key that `grade` reads."""
    from exgen.lms.exporting import export_quiz

    loaded = load_quiz(quiz).with_options(repeats=repeats)
    return export_quiz(
        lms, loaded, variants, Path(out), None if seed is None else str(seed), runner
    )


def grade(
    folder: StrPath,
    responses: StrPath,
    out: StrPath | None = None,
    *,
    attempts: str | None = None,
    feedback: bool = True,
    runner: Runner = _ONE_CORE,
) -> Graded:
    """Mark a class against the key in `folder`. Results go to `out`, or to `folder/results`."""
    from exgen.classroom.grading import grade_class
    from exgen.issuing.key import build_folder, load_key

    key = load_key(Path(folder))
    return grade_class(
        key,
        _read_responses(Path(responses), key),
        build_folder(Path(folder)) / "results" if out is None else Path(out),
        attempts=attempts,
        feedback=feedback,
        runner=runner,
    )


def _read_responses(path: Path, key: Key) -> Responses:
    """The one place where the reader for a source of answers is chosen."""
    from exgen.classroom.responses import read_responses

    return read_responses(path, key)
