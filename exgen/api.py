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
    from exgen.issuing.building import Built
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
