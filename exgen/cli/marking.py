"""From a class's answers to its marks."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import exgen
from exgen.cli.options import (
    PATH,
    build_argument,
    encoding_option,
    host_option,
    json_option,
    model_option,
    port_option,
)
from exgen.cli.output import announce, echo_json, listed, running, tell
from exgen.phrases import count_of, first_few

if TYPE_CHECKING:
    from exgen.classroom.results import Graded, Query
    from exgen.exact import Rational
    from exgen.paper.job import Scanned

_SYSTEMS = ["moodle", "canvas", "brightspace", "blackboard", "gradescope"]


@click.command()
@build_argument
@click.argument("files", metavar="FILE...", type=PATH, nargs=-1, required=True)
@model_option
@json_option
def scan(folder: Path, files: tuple[Path, ...], model: Path | None, as_json: bool) -> None:
    """Read handwritten scripts from scans or photos.

    DIR is the folder that `exgen build` wrote. Each FILE is a PDF, a picture or a folder of
    them, with pages in any order. Run it again to add more, then run `exgen grade DIR`.
    """
    with running() as runner:
        scanned = exgen.scan(folder, files, model=model, runner=runner)
    for box in scanned.boxes if as_json else ():
        echo_json(box._asdict())
    tell(*_scan_summary(scanned, folder), err=as_json)
    tell(*(f"Error: {error}" for error in scanned.errors), err=True)
    raise SystemExit(2 if scanned.errors else int(scanned.needs_review))


def _about(query: Query) -> str:
    where = query.id if query.code == "page.missing" else f"{query.place} {query.id}".strip()
    return f"{where}: {query.reason.in_words(with_remedy=False)}"


def _scan_summary(scanned: Scanned, folder: Path) -> Iterator[str]:
    others = {"read before": scanned.known_pages, "empty": scanned.empty_pages}
    skipped = " and ".join(f"{count:,} {what}" for what, count in others.items() if count)
    yield f"Read {count_of(scanned.new_pages, 'page')}{f', and skipped {skipped}' * bool(skipped)}."
    if scanned.boxes:
        counts = Counter(box.status for box in scanned.boxes)
        scripts = len({box.id for box in scanned.boxes} - {""})
        yield (
            f"Boxes so far, from {count_of(scripts, 'script')}: {counts['read']:,} read, "
            f"{counts['blank']:,} blank and {counts['check']:,} to check."
        )
        if scanned.unscanned:
            yield f"No pages yet from: {first_few(scanned.unscanned)}."
    missing = [query for query in scanned.queries if query.code == "page.missing"]
    for heading, queries in (
        ("missing", missing),
        ("to look at", [query for query in scanned.queries if query not in missing]),
    ):
        if queries:
            yield f"{count_of(len(queries), 'page')} {heading}:"
            yield from listed(list(map(_about, queries)))
    if scanned.needs_review:
        yield f"Next, settle what waits with `exgen desk {folder}`, or in review.csv after grading."
    elif scanned.boxes:
        yield f"Nothing waits. Next, run `exgen grade {folder}`."


@click.command()
@build_argument
@click.argument("responses", type=PATH, nargs=-1)
@click.option("--out", type=PATH, help="The folder to write. Default: DIR/results.")
@click.option(
    "--marks", metavar="FILE", type=PATH, multiple=True, help="A table of marks given by hand."
)
@click.option(
    "--withdraw", metavar="FILE", type=PATH, multiple=True, help="Stop marking a file given before."
)
@click.option("--quiz", metavar="EDITED", help="Regrade by this quiz's marking rules from now on.")
@click.option(
    "--attempts",
    type=click.Choice(["best", "last", "first"]),
    help="Which counts, from now on, if a student has several in one source.",
)
@click.option("--no-feedback", is_flag=True, help="Skip the students' pages, which take longest.")
@json_option
@encoding_option
def grade(folder: Path, no_feedback: bool, as_json: bool, **options: Any) -> None:
    """Mark a class, and write marks, feedback pages and a report.

    DIR is the folder that `exgen build` or `exgen export` wrote. RESPONSES are CSV or Excel
    files, or folders with one answer file for each student. They are marked together with those
    given before, with the scans, and with the answers that `exgen serve DIR` collected.
    """
    with running() as runner:
        graded = exgen.grade(folder, feedback=not no_feedback, runner=runner, **options)
    for result in graded.marked if as_json else ():
        echo_json(result.to_json())
    tell(*_grade_summary(graded), err=as_json)
    if graded.needs_review:
        desk = shlex.join(
            ["exgen", "desk", str(folder), *["--out", str(graded.out)] * bool(options["out"])]
        )
        tell(f"To settle them in a browser, run: {desk}", err=as_json)
    tell(*graded.notes, err=True)
    raise SystemExit(int(graded.needs_review))


def _score(score: tuple[Rational, Rational] | None) -> str:
    from exgen.exact import plain

    return f"{plain(score[0], 4)} of {plain(score[1], 4)}" if score else "no mark"


def _grade_summary(graded: Graded) -> Iterator[str]:
    out, marked = graded.out, graded.marked
    shares = [float(share) for result in marked if (share := result.share) is not None]
    so_far = " so far" * any(result.status == "review" for result in marked)
    mean = f"; the mean is {sum(shares) / len(shares):.0%}{so_far}" if shares else ""
    yield f"Marked {count_of(len(marked), 'student')}{mean}."
    sources = (f"{name} ({count_of(rows, 'attempt')})" for name, rows in graded.sources)
    yield f"  From:      {', '.join(sources) or 'nothing'}"
    yield f"  Marks:     {out / 'marks.csv'}"
    yield f"  Report:    {out / 'report.html'}"
    if any((out / "feedback").glob("*.html")):
        yield f"  Feedback:  {out / 'feedback'}"
    for status, words in (("absent", "Absent, with no mark"), ("held", "No mark until review")):
        if ids := [result.student.id for result in graded.results if result.status == status]:
            yield f"{words}: {first_few(ids)}."
    if graded.changes:
        yield f"{count_of(len(graded.changes), 'mark')} changed ({out / 'changes.csv'}):"
        yield from listed(
            [f"{c.student.id}: {_score(c.before)} → {_score(c.after)}" for c in graded.changes]
        )
    elif graded.changes is not None:
        yield "No mark has changed since the last run."
    if noted := sum(query.state == "note" for query in graded.queries):
        yield f"{count_of(noted, 'note')} in {out / 'review.csv'}."
    if queries := graded.open_queries:
        yield f"{count_of(len(queries), 'row')} to review in {out / 'review.csv'}:"
        yield from listed(
            [
                " ".join(filter(None, (q.place, q.id, q.part, q.answer and f"“{q.answer[:40]}”")))
                + f": {q.issue}"
                for q in queries
            ]
        )


@click.command()
@build_argument
@click.option("--out", type=PATH, help="The folder of results. Default: DIR/results.")
@port_option(8001)
@host_option
@encoding_option
def desk(folder: Path, out: Path | None, port: int, host: str) -> None:
    """Check handwriting, written answers and queries in a browser.

    DIR is the folder that `exgen build` or `exgen export` wrote. The marks in DIR/results follow
    your decisions. Anyone who has the link can see and change them.
    """
    exgen.desk(folder, out, host=host, port=port, ready=announce)


@click.command()
@click.argument("lms", type=click.Choice(_SYSTEMS, case_sensitive=False))
@click.argument("results", type=PATH)
@click.option("--into", type=PATH, help="A downloaded gradebook or Moodle offline worksheet.")
@click.option("--item", metavar="NAME", help="The grade item that takes the marks.")
@click.option("--out-of", metavar="N", help="The item's maximum. Needed if no download states it.")
@click.option("--roster", type=PATH, help="A class list that gives students' other identifiers.")
@click.option("--provisional", is_flag=True, help="Include marks with a row open in review.csv.")
@click.option("--out", type=PATH, help="The file to write. Default: RESULTS/LMS-upload.csv.")
@encoding_option
def gradebook(lms: str, results: Path, **options: Any) -> None:
    """Write the marks as a file that the LMS imports.

    RESULTS is the folder that `exgen grade` wrote. The file holds one grade item and only the
    students who have a mark, so no other grade changes. The download is left as it is.
    """
    from exgen.exact import plain

    upload = exgen.gradebook(lms, results, **options)
    grades = count_of(len(upload.grades), "grade")
    tell(f"Wrote {grades} out of {plain(upload.maximum)}: {upload.path}", *upload.notes)
    for heading, students in (("Left out", upload.left_out), ("Not matched", upload.unmatched)):
        if students:
            tell(f"{heading}:")
            tell(*(f"  {s.id}{f' ({s.name})' * bool(s.name)} {reason}" for s, reason in students))
    raise SystemExit(int(upload.needs_review))


@click.command()
@click.argument("folders", metavar="DIR...", type=PATH, nargs=-1, required=True)
@click.option("--out", type=PATH, default="term", show_default=True, help="The folder to write to.")
def term(folders: tuple[Path, ...], out: Path) -> None:
    """Add up several graded quizzes, and show which mistakes persist.

    Name their folders in the order in which the class took them.
    """
    from exgen.classroom.term_report import REPORT, TABLE

    term = exgen.term(*folders, out=out)
    tell(*term.notes, err=True)
    tell(f"Wrote {out / TABLE}, for {count_of(len(term.students), 'student')}, and {out / REPORT}.")
    if term.unsettled:
        tell(f"The totals leave out {count_of(term.unsettled, 'unsettled mark')}.")
    raise SystemExit(int(bool(term.unsettled)))
