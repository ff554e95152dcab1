"""What the site keeps: drafts, submissions, whether it is closed, and released marks."""

import json
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from time import time
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from exgen.messages import Words, text
from exgen.records.database import Database
from exgen.records.key import Sheet
from exgen.records.merging import Revision, Sent, merge
from exgen.records.sessions import Sessions
from exgen.records.timekeeping import Timekeeper
from exgen.records.windows import Window
from exgen.spec.schedule import Schedule

MOST_SUBMISSIONS = 200
# Format 2 only added tables, so running this is also the migration from format 1.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS drafts (
    sheet TEXT PRIMARY KEY, student TEXT NOT NULL, time REAL NOT NULL, answers TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS submissions (
    receipt INTEGER PRIMARY KEY AUTOINCREMENT, sheet TEXT NOT NULL, student TEXT NOT NULL,
    time REAL NOT NULL, answers TEXT NOT NULL, from_draft INTEGER NOT NULL DEFAULT 0);
CREATE INDEX IF NOT EXISTS submissions_by_sheet ON submissions (sheet);
CREATE TABLE IF NOT EXISTS marks (sheet TEXT PRIMARY KEY, status TEXT NOT NULL, page TEXT);
CREATE TABLE IF NOT EXISTS revisions (sheet TEXT PRIMARY KEY, boxes TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS sessions (
    id TEXT PRIMARY KEY, sheet TEXT NOT NULL, ended INTEGER NOT NULL DEFAULT 0);
CREATE INDEX IF NOT EXISTS sessions_by_sheet ON sessions (sheet);
CREATE TABLE IF NOT EXISTS allowances (
    sheet TEXT PRIMARY KEY, started REAL, opens REAL, due REAL, extra REAL NOT NULL);
CREATE TABLE IF NOT EXISTS scores (sheet TEXT PRIMARY KEY, score TEXT NOT NULL, most TEXT NOT NULL);
"""
_SUBMISSIONS = "SELECT sheet, student, time, answers, receipt, from_draft FROM submissions"
_DRAFTS = "SELECT sheet, student, time, answers, 0, 0 FROM drafts"
_UNSUBMITTED = "sheet NOT IN (SELECT sheet FROM submissions WHERE NOT from_draft)"
_NO_DATES = Schedule()
_STANDING = f"""
SELECT latest.*, draft.*,
    coalesce((SELECT boxes FROM revisions WHERE sheet=?), '{{}}'),
    EXISTS (SELECT 1 FROM state WHERE name='released' AND value != '')
FROM (SELECT 1)
LEFT JOIN ({_SUBMISSIONS} WHERE sheet=? ORDER BY receipt DESC LIMIT 1) AS latest
LEFT JOIN (SELECT sheet, student, time, answers FROM drafts WHERE sheet=?) AS draft
"""


class Stored(NamedTuple):
    """A submission or, with receipt 0, a draft."""

    sheet: str
    student: str
    time: float
    answers: dict[str, str]
    receipt: int
    from_draft: bool
    """It was a draft when the site closed, and the student had submitted nothing."""


class Released(NamedTuple):
    status: str
    page: str | None
    score: str | None = None
    out_of: str | None = None
    """Both as in marks.csv, for a mark that is settled."""


class Standing(NamedTuple):
    """One sheet at one moment. All that a student is told comes from this."""

    latest: Stored | None
    draft: Stored | None
    """The answers as last typed, if they differ from the latest submission."""
    revisions: dict[str, Revision]
    window: Window
    is_released: bool

    @property
    def is_closed(self) -> bool:
        return self.window.phase == "closed"

    @property
    def answers(self) -> dict[str, str]:
        stored = self.draft or self.latest
        return stored.answers if stored else {}

    @property
    def has_submitted(self) -> bool:
        return bool(self.latest and not self.latest.from_draft)


class Outcome(NamedTuple):
    standing: Standing
    unsaved: Mapping[str, str]
    """Changes that came after closing, or after a newer one from another page."""
    refusal: Words = ""
    """Why the answers were not submitted, although the site is open."""


_STORED, _RELEASED = TypeAdapter(Stored), TypeAdapter(Released)
_REVISIONS, _RECEIPT = TypeAdapter(dict[str, Revision]), TypeAdapter(float)


def sheet_tag(sheet: Sheet) -> str:
    """Tells a sheet from any in another build, even one for the same student."""
    return sha256(f"{sheet.student.id}\n{sheet.private_code}".encode()).hexdigest()[:32]


class Store(Database):
    format, schema = 2, _SCHEMA

    def __init__(self, path: Path, planned: Schedule, clock: Callable[[], float]) -> None:
        super().__init__(path)
        self.times = Timekeeper(self, planned, clock)

    @property
    def sessions(self) -> Sessions:
        return Sessions(self)

    def _stored(self, row: Sequence[Any]) -> Stored:
        return self.checked(_STORED, (*row[:3], self.decoded(row[3]), *row[4:]))

    def name(self) -> str:
        """Tells this site's cookie from another's."""
        with self.transaction():
            if not self.state("name"):
                self.set_state("name", secrets.token_hex(4))
        return self.state("name")

    @property
    def is_closed(self) -> bool:
        """For the class. Some may have an extension, or be in the grace."""
        return self.times.window().phase == "closed"

    @property
    def is_released(self) -> bool:
        return bool(self.state("released"))

    def submissions(self) -> list[Stored]:
        return list(map(self._stored, self.run(f"{_SUBMISSIONS} ORDER BY receipt")))

    def drafts(self) -> list[Stored]:
        return list(map(self._stored, self.run(f"{_DRAFTS} ORDER BY time")))

    def _standing(self, tag: str) -> Standing:
        with self.one_moment():
            [row] = self.run(_STANDING, tag, tag, tag)
            window = self.times.window(tag)
        latest, draft, (boxes, is_released) = row[:6], row[6:10], row[10:]
        return Standing(
            self._stored(latest) if latest[0] else None,
            self._stored((*draft, 0, False)) if draft[0] else None,
            self.checked(_REVISIONS, self.decoded(boxes)),
            window,
            bool(is_released),
        )

    def standing(self, sheet: Sheet) -> Standing:
        standing = self._standing(tag := sheet_tag(sheet))
        if standing.is_closed and standing.draft and not standing.has_submitted:
            self.hand_in_drafts()
            return self._standing(tag)
        return standing

    def save(
        self, sheet: Sheet, sent: Sent, *, submit: bool = False, is_practice: bool = False
    ) -> Outcome:
        """Merge a page's changes. With `submit`, hand in the result if it is what the page
        shows. In practice, whatever is saved counts, and only the latest is kept."""
        with self.transaction(durable=submit):
            before = self.standing(sheet)
            if before.window.phase != "open":
                late = {box: text for box, (_, text) in sent.changes.items()}
                return Outcome(before, dict(late.items() - _all(before.answers, late).items()))
            answers, revisions, overruled = merge(before.answers, before.revisions, sent)
            is_changed = revisions != before.revisions
            if not (is_changed or submit):
                return Outcome(before, overruled)
            tag, answers = sheet_tag(sheet), _filled(answers)
            self.run("REPLACE INTO revisions VALUES (?, ?)", tag, json.dumps(revisions))
            refusal = self._objection(tag, answers, sent.texts) if submit else ""
            if is_practice:
                self.run("DELETE FROM submissions WHERE sheet=?", tag)
            if is_practice or (submit and not refusal):
                self.submit(sheet, answers)
            elif answers == (before.latest.answers if before.latest else {}):
                self.run("DELETE FROM drafts WHERE sheet=?", tag)
            else:
                row = tag, sheet.student.id, self.times.clock(), json.dumps(answers)
                self.run("REPLACE INTO drafts VALUES (?, ?, ?, ?)", *row)
            return Outcome(self.standing(sheet), overruled, refusal)

    def _objection(self, tag: str, answers: Mapping[str, str], shown: Mapping[str, str]) -> Words:
        if _all(answers, shown) != shown:
            return text("Newer answers came from another tab or device. Check them, then submit.")
        if not answers:
            return text("Every box is empty.")
        [(count,)] = self.run("SELECT count(*) FROM submissions WHERE sheet=?", tag)
        if count >= MOST_SUBMISSIONS:
            return text(
                "You have submitted %(most)s times, which is the limit.", most=MOST_SUBMISSIONS
            )
        return ""

    def submit(self, sheet: Sheet, typed: Mapping[str, str]) -> None:
        """The same answers again add nothing."""
        tag, answers = sheet_tag(sheet), _filled(typed)
        with self.transaction():
            self.run("DELETE FROM drafts WHERE sheet=?", tag)
            latest = self._standing(tag).latest
            if not latest or latest.answers != answers or latest.from_draft:
                self.run(
                    "INSERT INTO submissions (sheet, student, time, answers) VALUES (?, ?, ?, ?)",
                    *(tag, sheet.student.id, self.times.clock(), json.dumps(answers)),
                )

    def hand_in_drafts(self) -> None:
        """Of those whose time is over and who have submitted nothing, as of when they last typed.
        An empty draft is one that cleared what an earlier closing handed in, so it goes in too."""
        with self.transaction():
            waiting = self.run(f"SELECT sheet FROM drafts WHERE {_UNSUBMITTED} ORDER BY time")
            for tag, window in self.times.windows(tag for (tag,) in waiting).items():
                if window.phase == "closed":
                    self.run(
                        "INSERT INTO submissions (sheet, student, time, answers, from_draft) "
                        "SELECT sheet, student, time, answers, 1 FROM drafts WHERE sheet=?",
                        tag,
                    )
                    self.run("DELETE FROM drafts WHERE sheet=?", tag)

    def close(self) -> None:
        """Take no more answers, except under an extension."""
        with self.transaction():
            if self.times.closed is None:
                self.set_state("closed", self.times.clock())
            self.hand_in_drafts()

    def still_answering(self, sheets: Iterable[Sheet]) -> dict[str, Window]:
        """Those who can answer now or later, by id."""
        ids = {sheet_tag(sheet): sheet.student.id for sheet in sheets}
        with self.one_moment():
            windows = self.times.windows(ids)
        return {ids[tag]: window for tag, window in windows.items() if window.phase != "closed"}

    def has_answers(self, tag: str) -> bool:
        standing = self._standing(tag)
        return bool(standing.latest or standing.draft)

    def wipe(self, tag: str) -> None:
        """Forget a sheet's answers, their mark, and when its clock was started."""
        with self.transaction():
            for table in ("drafts", "submissions", "revisions", "marks", "scores"):
                self.run(f"DELETE FROM {table} WHERE sheet=?", tag)
            self.times.allow(tag, self.times.allowance(tag)._replace(started=None))

    def reopen(self) -> None:
        with self.transaction():
            self.set_state("closed", "")

    def for_grading(self) -> tuple[list[Stored], list[Stored]]:
        """The submissions and drafts at one moment. How far they went is remembered."""
        with self.transaction(durable=False):
            self.hand_in_drafts()
            submissions = self.submissions()
            self.set_state("graded", submissions[-1].receipt if submissions else 0)
            return submissions, self.drafts()

    def release(self, marks: Mapping[str, Released], refusal: Callable[[int], Exception]) -> None:
        """Close, and publish marks by sheet tag; or do neither if any answers are ungraded."""
        with self.transaction():
            self.close()
            last_read = self.checked(_RECEIPT, self.state("graded") or "inf")
            if late := {s.sheet for s in self.submissions() if s.receipt > last_read}:
                raise refusal(len(late))
            self.withdraw()
            for tag, (status, page, score, out_of) in marks.items():
                self.run("INSERT INTO marks VALUES (?, ?, ?)", tag, status, page)
                if score is not None:
                    self.run("INSERT INTO scores VALUES (?, ?, ?)", tag, score, out_of)
            self.set_state("released", self.times.clock())

    def withdraw(self) -> None:
        with self.transaction():
            self.run("DELETE FROM marks")
            self.run("DELETE FROM scores")
            self.set_state("released", "")

    def released(self, sheet: Sheet) -> Released | None:
        found = self.run(
            "SELECT status, page, score, most FROM marks LEFT JOIN scores USING (sheet) "
            "WHERE sheet=?",
            sheet_tag(sheet),
        )
        return self.checked(_RELEASED, found[0]) if found else None

    def released_scores(self) -> dict[str, tuple[str, str]]:
        """Each settled score and its maximum, by sheet tag."""
        return {tag: (score, most) for tag, score, most in self.run("SELECT * FROM scores")}


def _filled(answers: Mapping[str, str]) -> dict[str, str]:
    return {box: text for box, text in answers.items() if text}


def _all(answers: Mapping[str, str], boxes: Mapping[str, str]) -> dict[str, str]:
    return {box: answers.get(box, "") for box in boxes}


@contextmanager
def opened(
    path: Path, planned: Schedule = _NO_DATES, clock: Callable[[], float] = time
) -> Iterator[Store]:
    store = Store(path, planned, clock)
    try:
        yield store
    finally:
        store.disconnect()
