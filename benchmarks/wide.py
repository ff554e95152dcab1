"""Time every kind and bank problem through every job: python benchmarks/wide.py [SECTION...]

Times are CPU time on one core, through the API, except in `commands`.
The exit status is 1 if anything is flagged.
"""

import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from itertools import count, islice
from pathlib import Path
from time import process_time
from typing import Any

import click
from classes import has_table, with_rows, write_responses
from measuring import EXGEN, PROBLEM, Failed, duration, machine, run

import exgen
from exgen.issuing.papers import printed_answers
from exgen.kinds import kind_names
from exgen.practice.library import Exercise, Library
from exgen.spec import Problem, Spec
from exgen.web.practice.site import practice_app

_SLOWEST_VARIANT = 0.020
_STEEPEST_SCALING = 12
_TOO_SHORT_TO_JUDGE = 0.05
_LISTED = 8
_FORMATS = ("md", "tex", "html", "pdf")
_SYSTEMS = ("moodle", "canvas", "qti")
_seeds = count(1)

Work = Callable[[], object]
Job = Callable[[Spec, int, Path], Work]
"""Prepares, untimed, the work for so many variants of a spec in a scratch folder."""


def solve(spec: Spec, size: int, _: Path) -> Work:
    problems = exgen.load_quiz(spec).problems
    return lambda: [
        exgen.solve(problem, next(_seeds)).to_json() for problem in problems for _ in range(size)
    ]


def _attempts(problem: Problem, size: int) -> Iterator[tuple[int, exgen.Variant, dict[str, str]]]:
    """Seeds and their variants, each with the answers to the one before, so most are wrong."""
    variants = {seed: exgen.solve(problem, seed) for seed in islice(_seeds, size)}
    keys = [printed_answers([variant]) for variant in variants.values()]
    for place, (seed, variant) in enumerate(variants.items()):
        yield seed, variant, {box: keys[place - 1].get(box, "") for box in keys[place]}


def check(spec: Spec, size: int, _: Path) -> Work:
    pairs = [
        (variant, {box.removeprefix("Q1."): text for box, text in answers.items()})
        for problem in exgen.load_quiz(spec).problems
        for _, variant, answers in _attempts(problem, size)
    ]
    return lambda: [exgen.check(variant, answers) for variant, answers in pairs]


def web(spec: Spec, size: int, _: Path) -> Work:
    """A practice page, then its check with the worked solution, without the network."""
    exercises = [
        Exercise(f"p{number}", problem.title, "all", problem.kind_name, "medium", problem)
        for number, problem in enumerate(exgen.load_quiz(spec).problems)
    ]
    client = practice_app(Library(exercises), None).test_client()
    client.get("/problem/p0/0")  # compiles the templates
    visits = [
        (f"/problem/{exercise.name}/{seed}", {**answers, "do": "solution:Q1"})
        for exercise in exercises
        for seed, _, answers in _attempts(exercise.problem, size)
    ]

    def work() -> None:
        for address, form in visits:
            for page in (client.get(address), client.post(address, data=form)):
                if page.status_code != HTTPStatus.OK:
                    raise Failed(f"the site answered {page.status}")

    return work


def build(format: str, spec: Spec, size: int, out: Path) -> Work:
    seed = next(_seeds)
    return partial(exgen.build, spec, out, variants=size, seed=seed, formats=[format], repeats=True)


def export(lms: str, spec: Spec, size: int, out: Path) -> Work:
    return partial(exgen.export, lms, spec, out, variants=size, seed=next(_seeds), repeats=True)


def grade(spec: Spec, size: int, out: Path) -> Work:
    build("md", spec, size, out)()
    write_responses(out, out / "responses.csv")
    return partial(exgen.grade, out, out / "responses.csv")


def lint(spec: Spec, size: int, _: Path) -> Work:
    return partial(exgen.lint, spec, size)


JOBS: dict[str, Job] = {
    "solve": solve,
    "check": check,
    **{f"build-{format}": partial(build, format) for format in _FORMATS},
    **{f"export-{lms}": partial(export, lms) for lms in _SYSTEMS},
    "grade": grade,
    "lint": lint,
    "web": web,
}


def seconds_for(job: Job, spec: Spec, size: int) -> float | str:
    """Or why it was not done."""
    with tempfile.TemporaryDirectory() as scratch:
        start = process_time()
        try:
            work = job(spec, size, Path(scratch))
            start = process_time()
            work()
        except exgen.InputError as error:
            return f"refused in {duration(process_time() - start)}: {error.cause}"
        except Failed as failure:
            return str(failure)
        return process_time() - start


@dataclass
class Survey:
    jobs: dict[str, Job]
    only: str
    quick: bool
    show_all: bool
    flags: int = 0

    def flag(self, is_bad: bool, words: str) -> str:
        self.flags += is_bad
        return f"  <- {words}" * is_bad

    def kinds(self) -> dict[str, Spec]:
        return {f"kind {name}": {"kind": name} for name in kind_names() if self.only in name}

    def bank(self) -> dict[str, Spec]:
        entries = (entry for entry in exgen.list_bank(self.only) if entry.kind != "quiz")
        return {entry.name: entry.name for entry in entries}

    def scale(self, label: str, job: Job, case: Callable[[int], tuple[Spec, int]]) -> None:
        """`case(times)` is a spec and a number of variants that make so many times the work."""
        seconds_for(job, case(1)[0], 1)  # imports
        first, second = seconds_for(job, *case(1)), seconds_for(job, *case(10))
        if isinstance(first, str) or isinstance(second, str):
            click.echo(f"  {label:44}{first if isinstance(first, str) else second}")
            return
        ratio = second / max(first, 1e-6)
        is_steep = ratio > _STEEPEST_SCALING and second > _TOO_SHORT_TO_JUDGE
        click.echo(
            f"  {label:44}{duration(first):>10}{duration(second):>10}{ratio:7.1f} times"
            + self.flag(is_steep, f"over {_STEEPEST_SCALING}")
        )


def small(survey: Survey) -> None:
    size = 2 if survey.quick else 10
    specs = {**survey.kinds(), **survey.bank()}
    specs = dict([*specs.items()][:: 25 if survey.quick and not survey.only else 1])
    for name, job in survey.jobs.items():
        click.echo(f"\n{name}: the time for each of {size} variants, slowest first")
        times = {}
        for label, spec in specs.items():
            seconds_for(job, spec, 1)  # imports
            if isinstance(seconds := seconds_for(job, spec, size), str):
                click.echo(f"  {label:44}{seconds}")
            else:
                times[label] = seconds / size
        for place, label in enumerate(sorted(times, key=times.__getitem__, reverse=True)):
            is_slow = name == "solve" and times[label] > _SLOWEST_VARIANT
            if is_slow or survey.show_all or place < _LISTED:
                flag = survey.flag(is_slow, f"over {duration(_SLOWEST_VARIANT)}")
                click.echo(f"  {label:44}{duration(times[label]):>10}{flag}")
        if times:
            median = duration(statistics.median(times.values()))
            click.echo(f"  {f'median of {len(times)}':44}{median:>10}")


def students(survey: Survey) -> None:
    size = 3 if survey.quick else 1000
    click.echo(f"\nOne question: {size:,} and {10 * size:,} students")
    for name, job in survey.jobs.items():
        survey.scale(name, job, lambda times: (PROBLEM, size * times))


def quiz(survey: Survey) -> None:
    size = 1 if survey.quick else 30
    click.echo(f"\nA class of {size}: 2 and 20 questions")
    pair = [str(PROBLEM), {"kind": "knn_regression"}]
    for name, job in survey.jobs.items():
        survey.scale(name, job, lambda times: ({"problems": pair * times}, size))


def table(survey: Survey) -> None:
    size = 10 if survey.quick else 100
    click.echo(f"\nOne variant of a fixed table: {size:,} and {10 * size:,} rows")

    def case(shown: dict[str, Any], times: int) -> tuple[Spec, int]:
        return with_rows(shown, size * times, next(_seeds)), 1  # new rows, so no cache helps

    variants = [exgen.solve(spec).to_json() for spec in survey.kinds().values()]
    for shown in [*filter(has_table, variants)][:: 6 if survey.quick else 1]:
        for name, job in survey.jobs.items():
            # Loading a fixed table already solves it, so that is timed too.
            timed = partial(_with_loading, job) if name == "solve" else job
            survey.scale(f"{shown['kind']} {name}", timed, partial(case, shown))


def _with_loading(job: Job, spec: Spec, size: int, out: Path) -> Work:
    return lambda: job(spec, size, out)()


def commands(survey: Survey) -> None:
    click.echo("\nWhole commands on one problem and 30 students: wall time and peak memory")
    with tempfile.TemporaryDirectory() as scratch:
        for label, words in _command_lines(Path(scratch)):
            try:
                seconds, _, megabytes = run([*EXGEN, *words], watch_memory=True)
                click.echo(f"  {label:44}{duration(seconds):>10}{megabytes:7.0f} MB")
            except Failed as failure:
                click.echo(f"  {label:44}{survey.flag(True, str(failure))}")


def _command_lines(scratch: Path) -> Iterator[tuple[str, list[object]]]:
    """Each is run before the next is made."""
    yield "list", ["list"]
    yield "new", ["new", "knn_classification"]
    yield "solve", ["solve", PROBLEM]
    yield "check", ["check", PROBLEM, "-a", "distances.1=sqrt(2)"]
    yield "lint", ["lint", PROBLEM]
    class_of = [PROBLEM, "--variants", 30, "--out"]
    for format in _FORMATS:
        yield f"build {format}", ["build", *class_of, scratch / format, "--format", format]
    for lms in _SYSTEMS:
        yield f"export {lms}", ["export", lms, *class_of, scratch / lms]
    write_responses(scratch / "md", scratch / "responses.csv")
    yield "grade", ["grade", scratch / "md", scratch / "responses.csv"]
    yield "gradebook", ["gradebook", "moodle", scratch / "md", "--out-of", "10"]
    yield "demo", ["demo", "--out", scratch / "demo"]


SECTIONS = {section.__name__: section for section in (small, commands, students, quiz, table)}


@click.command(help=__doc__)
@click.argument("sections", nargs=-1, type=click.Choice(list(SECTIONS)))
@click.option("--job", "jobs", multiple=True, type=click.Choice(list(JOBS)), help="Default: all.")
@click.option("--only", default="", help="The kinds and bank problems that have this word.")
@click.option("--all", "show_all", is_flag=True, help="List every problem, not just the slowest.")
@click.option("--quick", is_flag=True, help="A few small inputs, to see that it works.")
def main(
    sections: tuple[str, ...], jobs: tuple[str, ...], only: str, show_all: bool, quick: bool
) -> None:
    click.echo(machine())
    survey = Survey({name: JOBS[name] for name in jobs or JOBS}, only, quick, show_all)
    for name in sections or SECTIONS:
        SECTIONS[name](survey)
    click.echo(f"\n{survey.flags} flagged.")
    sys.exit(bool(survey.flags))


if __name__ == "__main__":
    main()
