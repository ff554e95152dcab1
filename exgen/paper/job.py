"""The `scan` job: add pages to a build's record, and say where its scripts now stand."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from exgen.classroom import regrading
from exgen.classroom.collecting.scanned_scripts import read_scans
from exgen.classroom.register import Register
from exgen.classroom.results import Query, Script
from exgen.classroom.review import Review
from exgen.classroom.scripts import mark_script
from exgen.errors import InputError
from exgen.paper.model import ModelFiles
from exgen.paper.pages import PageReader
from exgen.paper.stack import Leaf, files_in, leaves_of
from exgen.parallel import Runner
from exgen.records.decisions import Decisions
from exgen.records.key import Key, build_folder, load_key
from exgen.records.layouts import run_names
from exgen.records.locking import taking_turn
from exgen.records.returned import Returned, default_results
from exgen.records.scans import scanned_pages
from exgen.spec import Quiz

_SECONDS_PER_PAGE, _SECONDS_PER_SCRIPT = 0.1, 0.01


class ScannedBox(NamedTuple):
    id: str
    """Empty on a page that nobody has been named for."""
    box: str
    text: str
    status: Literal["read", "blank", "check"]


@dataclass(frozen=True)
class Scanned:
    """The counts of pages are this run's. The rest is about all that the folder holds."""

    new_pages: int
    known_pages: int
    empty_pages: int
    errors: tuple[InputError, ...]
    """For the files and pages that could not be read."""
    boxes: tuple[ScannedBox, ...]
    queries: tuple[Query, ...]
    """The open ones about whole pages: missing, doubled, unplaced or nameless."""
    unscanned: tuple[str, ...]
    """The ids of students with no page at all."""

    @property
    def needs_review(self) -> bool:
        return bool(self.queries) or any(box.status == "check" for box in self.boxes)


def printed_key(folder: Path) -> Key:
    key = load_key(folder)
    if not run_names(folder):
        remedy = (
            "build it with `pdf` among the formats, and print those; for sheets that are already "
            "filled in, type the answers into instructor/responses.csv"
        )
        raise InputError("this folder has no sheets with corner codes", remedy, folder)
    return key


def scan_files(
    folder: Path, key: Key, paths: Sequence[Path], model: ModelFiles | None, runner: Runner
) -> Scanned:
    leaves, errors = _leaves(paths)
    with taking_turn(build_folder(folder)):
        reader, jobs = PageReader(folder, key, model, time.time_ns()), list(enumerate(leaves))
        fates = list(runner.map("Reading", PageReader.read, reader, jobs, _SECONDS_PER_PAGE))
        errors += [fate for fate in fates if isinstance(fate, InputError)]
        counts = Counter(fates)
        pages = counts["read"], counts["known"], counts["empty"]
        return Scanned(*pages, tuple(errors), *_standing(folder, key, runner))


def _leaves(paths: Sequence[Path]) -> tuple[list[Leaf], list[InputError]]:
    leaves: dict[str, Leaf] = {}
    errors = [
        InputError("holds no files", "name the folder with the scans", path)
        for path in paths
        if not any(files_in([path]))
    ]
    for path in files_in(paths):
        try:
            leaves |= {leaf.id: leaf for leaf in leaves_of(path) if leaf.id not in leaves}
        except InputError as error:
            errors.append(error)
    return list(leaves.values()), errors


def _standing(
    folder: Path, key: Key, runner: Runner
) -> tuple[tuple[ScannedBox, ...], tuple[Query, ...], tuple[str, ...]]:
    out = default_results(folder)
    review = Review(out, Decisions(Returned(folder, key, out).decisions))
    found = read_scans(folder, key, review)
    queries = tuple(q for q in review.queries() if q.is_open and q.code.startswith("page."))
    scripts = [script for _, script in Register(key, found, review, None).attempts()]
    quiz = regrading.rules_in_force(key, folder).quiz
    marked = runner.map("Checking", _statuses, quiz, scripts, _SECONDS_PER_SCRIPT)
    boxes = [box for own in marked for box in own]
    for submission in (s for s in found.submissions if s.is_blank):
        boxes += (ScannedBox(submission.student.id, box, "", "blank") for box in submission.answers)
    boxes += _nameless(folder, queries)
    present = {submission.student for submission in found.submissions}
    unscanned = (s.student.id for s in key.sheets if s.student not in present)
    return tuple(boxes), queries, () if key.is_nameless else tuple(unscanned)


def _statuses(quiz: Quiz, script: Script) -> list[ScannedBox]:
    marked = mark_script(quiz, script)
    waiting = {finding.part: finding.answer for finding in marked.findings if finding.is_open}
    boxes = []
    for number, marks in enumerate(marked.questions, 1):
        for box, cell in marks.parts.items():
            if (name := f"Q{number}.{box}") in waiting:
                boxes.append(ScannedBox(script.student.id, name, waiting[name], "check"))
            elif name in script.handwriting:
                status: Literal["read", "blank"] = "blank" if cell.verdict == "blank" else "read"
                boxes.append(ScannedBox(script.student.id, name, cell.typed, status))
    return [box for box in boxes if box.box in script.handwriting]


def _nameless(folder: Path, queries: Sequence[Query]) -> Iterator[ScannedBox]:
    pages = {query.picture.partition("-")[0] for query in queries if query.asks_id}
    for page in scanned_pages(folder) if pages else ():
        if page.id in pages:
            yield from (ScannedBox("", box, own.text, "check") for box, own in page.boxes.items())
