"""The answers that the quiz site stored, as responses to mark."""

from pathlib import Path

from exgen.classroom.collecting.submissions import Responses, Skipped, Submission
from exgen.classroom.reasons import because
from exgen.errors import InputError
from exgen.phrases import first_few
from exgen.records.key import Key
from exgen.records.site_store import opened, sheet_tag
from exgen.records.student import Student


def read_site(path: Path, key: Key) -> Responses:
    if not path.is_file():
        raise InputError("there is no such file", "check the path", path)
    with opened(path, key.quiz.schedule) as store:
        stored, drafts = store.for_grading()
        answering = store.still_answering(key.sheets) if key.quiz.spec.mode == "assessed" else {}
        is_open, dates = not store.is_closed, store.times.dates
    tags = set(map(sheet_tag, key.sheets))
    notes = ["The site is still open: `exgen release DIR --close` closes it."]
    if not (answering and is_open):
        notes = [f"Still able to answer on the site: {first_few(list(answering))}."] * bool(
            answering
        )
    if key.quiz.spec.mode == "practice":
        # Whatever practice has saved counts, and format 1 kept some of that as drafts.
        stored, drafts = [*stored, *drafts], []
    latest = {row.sheet: row for row in stored}
    submissions, skipped = [], []
    for row in stored:
        # A draft handed in by one closing is no attempt once the student has gone on with it.
        last = latest[row.sheet]
        if not (row.answers and last.answers) or (row.from_draft and row is not last):
            continue
        place = f"{path.name}:{row.receipt}"
        if row.sheet not in tags:
            skipped.append(Skipped(row.student, place, because("site.other_build")))
            continue
        received = dates.local(row.time).isoformat(" ", "seconds")
        submissions.append(Submission(Student(row.student), row.answers, place, received=received))
        if row.from_draft:
            skipped.append(Skipped(row.student, place, because("site.handed_in"), False))
    for row in drafts:
        has_submitted = row.sheet in latest and not latest[row.sheet].from_draft
        reason = because("site.later_draft" if has_submitted else "site.only_draft")
        skipped.append(Skipped(row.student, path.name, reason, not has_submitted))
    return Responses(submissions, skipped, notes, attempts="last")
