"""The `grade` job: add to a build's record, then mark all that it holds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Protocol

from exgen.classroom import regrading
from exgen.classroom.collecting.gathering import Files, dropped_rows, edits, own_sources, together
from exgen.classroom.collecting.pen_marks import PenFiles
from exgen.classroom.collecting.submissions import Responses
from exgen.classroom.gate import basis_of, note_results, turn_with
from exgen.classroom.grading import grade_class
from exgen.classroom.publishing.results_folder import require_ours
from exgen.classroom.results import Graded
from exgen.classroom.review import Review
from exgen.errors import InputError, suggest
from exgen.parallel import Runner
from exgen.records.decisions import Decisions
from exgen.records.key import Key, build_folder, is_build, load_key, store_path
from exgen.records.returned import Returned, default_results
from exgen.records.scans import withdraw_scan
from exgen.records.site_store import opened
from exgen.spec import Problem, Quiz, Spec, load_quiz

ATTEMPT_RULES = ("best", "last", "first")


class SourceReader(Protocol):
    """Reads a file of responses, or one of marks that a person gave."""

    def __call__(self, path: Path, key: Key, *, as_marks: bool = False) -> Responses: ...


def grade_record(
    folder: Path,
    given: Sequence[Path],
    out: Path | None,
    read: SourceReader,
    *,
    marks: Sequence[Path] = (),
    withdraw: Sequence[Path] = (),
    quiz: Spec | Problem | Quiz | None = None,
    quiz_file: str = "",
    attempts: str | None = None,
    feedback: bool | None = None,
    runner: Runner,
) -> Graded:
    if any(map(is_build, given)) and not is_build(folder):
        raise InputError("the two paths are swapped", "name the build's folder, then the responses")
    if attempts and attempts not in ATTEMPT_RULES:
        cause = f"unknown rule for attempts `{attempts}`"
        raise InputError(cause, suggest(attempts, ATTEMPT_RULES))
    out = out or default_results(folder)
    _check_paths(build_folder(folder).resolve(), given, out)
    with turn_with(folder, out):
        require_ours(out)
        key = load_key(folder)
        returned = Returned(folder, key, out)
        if not given:
            returned.start_from_default()
        files = Files(returned, returned.index.files, partial(read, key=key))
        pen = PenFiles(returned, returned.index.marks, partial(read, key=key, as_marks=True))
        for path in withdraw:
            if pen.withdraw(path) or files.withdraw(path):
                continue
            if aside := withdraw_scan(folder, path):
                files.notes.append(f"Withdrew the scan {path.name}. Its pages stay in {aside}")
            else:
                names = [kept.name for kept in returned.index.every]
                remedy = suggest(path.name, names) if names else "leave out --withdraw"
                raise InputError("is not among the files that are marked here", remedy, path)
        review = Review(out, Decisions(returned.decisions))
        own, store = own_sources(folder, key, review), store_path(folder).resolve()
        files.add((path for path in given if path.resolve() != store), beside_others=bool(own))
        sources = own | files.sources()
        if not (sources or withdraw or marks or returned.index.marks):
            remedy = "name a file of responses, or first run `exgen serve` or `exgen scan`"
            raise InputError("there are no answers to mark", remedy, folder)
        handed_in = together(sources)
        if quiz is None:
            rules = regrading.rules_in_force(key, folder)
        else:
            rules = regrading.regrade(key, folder, load_quiz(quiz, key.quiz), quiz_file, handed_in)
        for path in marks:
            pen.add(path, rules)
        handed_in = pen.added_to(handed_in, key.quiz, rules.quiz)
        notes = [*files.notes, *pen.notes, *handed_in.notes]
        if (earlier := returned.index.attempts) and not attempts:
            notes.append(f"Of several attempts the {earlier} counts, as an earlier run was told.")
        returned.index.attempts = attempts or earlier
        returned.save()
        note_results(folder, returned, out)
        skipped = [*edits(returned), *dropped_rows(returned, key, handed_in), *handed_in.skipped]
        handed_in = handed_in._replace(notes=notes, skipped=skipped)
        graded = grade_class(
            replace(key, quiz=rules.quiz),
            regrading.with_remarks(handed_in, key, rules),
            out,
            attempts=returned.index.attempts,
            feedback=feedback,
            runner=runner,
            review=review,
            basis=basis_of(folder, key, review, returned, own),
        )
        if graded.changes:
            graded = replace(graded, notes=(*graded.notes, *_sent_earlier(store, out)))
    counts = ((name, sum(not s.is_blank for s in r.submissions)) for name, r in sources.items())
    given_by_hand = Counter(row.marks.source for row in handed_in.pen_rows)
    return replace(graded, sources=(*counts, *given_by_hand.items()))


def _sent_earlier(store: Path, out: Path) -> Iterator[str]:
    """What went out before these marks changed does not follow them."""
    if store.is_file():
        with opened(store) as site:
            if site.is_released:
                yield "The site still shows the marks released earlier: run `exgen release` again."
    for upload in sorted([*out.glob("*-upload.csv"), *out.glob("gradescope")]):
        yield f"{upload} still has the earlier marks: run `exgen gradebook` again."


def _check_paths(built: Path, given: Sequence[Path], out: Path) -> None:
    if out.resolve().is_relative_to(built / "students"):
        cause = "is among the sheets to hand out, and results hold everyone's marks"
        raise InputError(cause, "choose another folder with --out", out)
    ours = {
        "the build's own sheets or solutions": (built / "students", built / "instructor/solutions"),
        "the folder of results": (out.resolve(), built / "instructor/returned"),
    }
    for path in given:
        for what, places in ours.items():
            if any(place.is_relative_to(path.resolve()) for place in places):
                remedy = (
                    "name a file of responses, or a folder with only the students' answer files"
                )
                raise InputError(f"holds {what}", remedy, path)
