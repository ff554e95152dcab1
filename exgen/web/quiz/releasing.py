"""The instructor's side of a served build: closing it and releasing marks."""

from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from time import time
from typing import NamedTuple

from exgen.classroom.gate import current_marks
from exgen.classroom.publishing.results_folder import MARKS
from exgen.errors import InputError
from exgen.files import MEGABYTE, StrPath, read_bytes
from exgen.phrases import count_of, first_few
from exgen.reading.tables import read_table, unguard
from exgen.records.key import Key
from exgen.records.returned import default_results
from exgen.records.site_store import Released, Store, sheet_tag
from exgen.records.student import SAMPLE
from exgen.records.windows import GRACE_SECONDS, Window
from exgen.spec.schedule import Schedule
from exgen.web.quiz.builds import Build

_ABSENT = Released("absent", None)


class SiteStatus(NamedTuple):
    students: int
    submitted: int
    from_draft: int
    """How many of those submissions are drafts that closing handed in."""
    drafting: int
    """Students with a draft and no submission."""
    is_closed: bool
    released: int | None
    """How many students can see their marks; None before a release."""
    withheld: tuple[str, ...]
    """The ids whose marks await review."""
    dates: Schedule
    answering: Mapping[str, Window]
    """Those who can answer now or later, by id."""
    outdated: tuple[str, ...] = ()
    """The ids whose marks have changed since they were released."""


def release(
    folder: StrPath,
    action: str = "release",
    *,
    results: StrPath | None = None,
    clock: Callable[[], float] = time,
) -> SiteStatus:
    """Show students their graded marks on the build's site; or `close`, `open`, `withdraw`, or
    only report its `status`."""
    folder = Path(folder)
    results = default_results(folder) if results is None else Path(results)
    with closing(Build(folder, clock)) as build:
        key, store = build.key, build.store
        if action == "release":
            _refuse_until_over(store, key)
            with current_marks(results, folder) as listing:
                _release(store, key, listing)
        elif action == "close":
            store.close()
        elif action == "withdraw":
            store.withdraw()
        elif action == "open":
            if store.is_released:
                cause = "marks and solutions have been released"
                raise InputError(cause, "take them down first, with --withdraw", folder)
            if (due := store.times.dates.due) and due <= clock():
                cause = f"the quiz was due on {store.times.dates.shown(due)}"
                raise InputError(cause, "move that, with `exgen extend DIR --all --due`", folder)
            store.reopen()
        elif action != "status":
            remedy = "use release, close, open, withdraw or status"
            raise InputError(f"unknown action `{action}`", remedy)
        return site_status(build, results)


def _refuse_until_over(store: Store, key: Key) -> None:
    """The pages hold solutions. Releasing closes a site that has no dates, but it cuts short
    nobody who was promised time."""
    dates, answering = store.times.dates, store.still_answering(key.sheets)
    if ends := {who: window.ends for who, window in answering.items() if window.ends}:
        until = dates.shown(max(ends.values()) + GRACE_SECONDS)
        cause = (
            f"{count_of(len(ends), 'student')} can answer until {until} ({first_few(list(ends))})"
        )
        remedy = "wait, or end an extension with `exgen extend DIR ID --cancel`"
        if not store.is_closed:
            remedy = "wait, or end the quiz now with `exgen release DIR --close`"
        raise InputError(f"{cause}, and feedback shows solutions", remedy)


def _marks_in(listing: Path) -> dict[str, Released]:
    """By id, and without their pages."""
    table = read_table(listing, {"id", "status"}.issubset, "the marks.csv that `exgen grade` wrote")
    marks = {}
    for _, cells in table.rows:
        row = dict(zip(table.header, cells, strict=False))
        score = (row.get("score"), row.get("max_score")) if row["status"] == "marked" else ()
        marks[unguard(row["id"])] = Released(row["status"], None, *score)
    return marks


def _release(store: Store, key: Key, listing: Path) -> None:
    """Publishes the very pages that `grade` wrote, so corrections and regrades are in them."""
    by_id, marks = _marks_in(listing), {}
    for sheet in key.sheets:
        page = listing.parent / "feedback" / f"{sheet.stem}.html"
        marks[sheet_tag(sheet)] = mark = by_id.get(sheet.student.id, _ABSENT)
        if mark.status != "marked":
            continue
        if not page.is_file():
            raise InputError("is missing", "run `exgen grade` again, without --no-feedback", page)
        html = read_bytes(page, 100 * MEGABYTE).decode()
        marks[sheet_tag(sheet)] = mark._replace(page=html)

    def refusal(count: int) -> InputError:
        cause = f"the latest answers of {count_of(count, 'student')} are not in these marks"
        return InputError(cause, "run `exgen release DIR --close`, then `exgen grade DIR`", listing)

    with store.transaction():
        _refuse_until_over(store, key)
        store.close()
        if extended := list(store.still_answering(key.sheets)):
            cause = f"an extension outlasts the closing, for {first_few(extended)}"
            raise InputError(cause, "run `exgen release DIR --close`, and release when it is over")
        store.release(marks, refusal)


def _outdated(shown: Mapping[str, Released], results: Path) -> tuple[str, ...]:
    with suppress(InputError):  # the marks may have been released from another folder
        now = _marks_in(results if results.is_file() else results / MARKS)
        return tuple(who for who, old in shown.items() if now.get(who, _ABSENT)[2:] != old[2:])
    return ()


def site_status(build: Build, results: Path | None) -> SiteStatus:
    """`results` holds the marks to compare the released ones with."""
    key, store = build.key, build.store
    store.hand_in_drafts()
    latest = {row.sheet: row for row in store.submissions()}
    shown = {s.student.id: mark for s in key.sheets if (mark := store.released(s))}
    return SiteStatus(
        sum(s.student != SAMPLE or sheet_tag(s) in latest for s in key.sheets),
        len(latest),
        sum(row.from_draft for row in latest.values()),
        sum(row.sheet not in latest for row in store.drafts()),
        store.is_closed,
        sum(bool(mark.page) for mark in shown.values()) if store.is_released else None,
        tuple(who for who, mark in shown.items() if mark.status in ("review", "held")),
        store.times.dates,
        store.still_answering(key.sheets),
        _outdated(shown, results) if shown and results else (),
    )
