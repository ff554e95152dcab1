"""A class as the desk sees it: the last run of `grade`, and every decision since.

A decision about an answer marks that one student again. The whole class is marked, and the
results are written, once the desk has been quiet for a moment. That gives way to any request.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context
from pathlib import Path

from exgen.classroom.findings import Marked, finding_at, seal_of
from exgen.classroom.job import grade_record
from exgen.classroom.results import Graded, Query, Ruling, Script
from exgen.classroom.review import FILE as REVIEW
from exgen.classroom.review import Review, owner_of
from exgen.classroom.scripts import mark_script
from exgen.errors import InputError
from exgen.lms.sources import read_source
from exgen.parallel import Runner
from exgen.records.decisions import Decision, Decisions
from exgen.records.key import find_key, load_key
from exgen.records.returned import Returned, default_results
from exgen.records.student import Student
from exgen.web.worksheet import ENGINE

_QUIET_SECONDS = 2.0
_ONE_CORE = Runner()


class Overtaken(Exception):
    """Someone else decided first, or what was shown is no longer there."""


class _GaveWay(Exception):
    """A request came while the results were being written unasked."""


class Desk:
    """Everything but `publish` and `close` is used within `in_use`."""

    def __init__(self, folder: Path, results: Path | None = None) -> None:
        self.folder, self.results = folder, results or default_results(folder)
        self.key = load_key(folder)
        self.decisions = Decisions(Returned(folder, self.key, self.results).decisions)
        self.trouble = ""
        """Why the last attempt to write the results failed."""
        self.queries: dict[str, Query] = {}
        self.scripts: dict[str, Script] = {}
        """The attempts that count, by the seal with which their refs start."""
        self._graded: Graded | None = None
        self._written: dict[Student, list[Ruling]] = {}
        self._published = self._applied = 0
        self._is_outdated = True
        self._stamps: dict[Path, int] = {}
        self._is_wanted = threading.Event()
        self._timer: threading.Timer | None = None
        self._context = copy_context()  # other threads must read files in the same code page

    @property
    def graded(self) -> Graded:
        assert self._graded
        return self._graded

    @property
    def is_published(self) -> bool:
        return self._published == len(self.decisions.lines) and not self._is_outdated

    @contextmanager
    def in_use(self, *, is_fresh: bool = True) -> Iterator[None]:
        """Unless `is_fresh`, what needs the whole class marked again is left for later."""
        self._is_wanted.set()
        with ENGINE:
            self._catch_up()
            stamps, entries = self._record_stamps(), self.results / REVIEW
            self._is_outdated |= stamps != self._stamps
            if self._graded is None:
                self.publish()
            elif self._is_outdated if is_fresh else stamps[entries] != self._stamps[entries]:
                self.write_marks()
            yield

    def _record_stamps(self) -> dict[Path, int]:
        """When each thing was last changed that the desk does not change itself."""
        record = find_key(self.folder).parent
        paths = [p for p in record.glob("[!.]*") if not p.name.endswith(("-wal", "-shm"))]
        stamps = {self.results / REVIEW: 0}
        for path in {*paths, *stamps} - {self.decisions.path, self.results}:
            with suppress(FileNotFoundError):
                stamps[path] = path.stat().st_mtime_ns
        return stamps

    def publish(self, runner: Runner = _ONE_CORE) -> Graded:
        """Mark the whole class, and write the results."""
        with ENGINE:
            self.decisions.refresh()
            count, stamps = len(self.decisions.lines), self._record_stamps()
            job = self.folder, (), self.results, read_source
            graded = self._context.run(grade_record, *job, runner=runner)
            entries = self.results / REVIEW
            stamps[entries] = entries.stat().st_mtime_ns
            review = Review(self.results, self.decisions)
            self._written = review.written_rulings([result.student for result in graded.results])
            self._graded, self.review, self._stamps = graded, review, stamps
            self.queries = {query.ref: query for query in graded.queries}
            self.scripts = {seal_of(r.student.id): r.script for r in graded.results if r.script}
            self._published = self._applied = count
            self._is_outdated, self.trouble = False, ""
            return graded

    def _publish_when_quiet(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._is_wanted.clear()
        self._timer = threading.Timer(_QUIET_SECONDS, self._write_if_quiet)
        self._timer.daemon = True
        self._timer.start()

    def _write_if_quiet(self) -> None:
        def give_way(*_: object) -> None:
            if self._is_wanted.is_set():
                raise _GaveWay

        with ENGINE:
            try:
                give_way()
                self.write_marks(Runner(progress=give_way))
            except _GaveWay:
                self._publish_when_quiet()

    def write_marks(self, runner: Runner = _ONE_CORE) -> None:
        """If there is anything new. A failure is kept in `trouble`."""
        with ENGINE:
            if self._graded and not self.is_published:
                try:
                    self.publish(runner)
                except (InputError, OSError) as error:
                    self.trouble = str(error)

    def close(self) -> None:
        with ENGINE:
            if self._timer:
                self._timer.cancel()
            if self._graded and self._published < len(self.decisions.lines):
                self.publish()

    def _catch_up(self) -> None:
        """Take in the new decisions, which may be another process's."""
        self.decisions.refresh()
        if self._graded is None:
            return
        new, self._applied = self.decisions.lines[self._applied :], len(self.decisions.lines)
        for ref in dict.fromkeys(d.ref for d in new if not d.ref.startswith("rubric-")):
            query = self.queries.get(ref)
            if script := self.script_of(query) if query else self.scripts.get(owner_of(ref)):
                self._mark_again(script)
                continue
            self._is_outdated = True
            if query:
                state = "settled" if ref in self.decisions.in_force else "open"
                self.queries[ref] = query._replace(state=state)  # type: ignore[arg-type]

    def script_of(self, query: Query) -> Script | None:
        """If the query is about an answer in an attempt that counts."""
        script = self.scripts.get(owner_of(query.ref))
        is_own = script and script.place_of(query.part) == query.place and not query.is_unused
        return script if is_own else None

    def marked(self, script: Script) -> Marked:
        start = f"{seal_of(script.student.id)}-"
        refs = [ref for ref in self.decisions.in_force if ref.startswith(start)]
        rulings = self.review.with_decisions(self._written.get(script.student, ()), refs)
        return mark_script(self.graded.quiz, script._replace(rulings=rulings))

    def _mark_again(self, script: Script) -> None:
        now = {query.ref: query for query in self.marked(script).findings}
        start = f"{seal_of(script.student.id)}-"
        for ref in [ref for ref in self.queries if ref.startswith(start) and ref not in now]:
            if self.script_of(self.queries[ref]):
                del self.queries[ref]
        # A column that fits nobody's sheet is one query for the class, and none for its students.
        self.queries |= {r: q for r, q in now.items() if q.out_of is not None or r in self.queries}

    def boxes(self, script: Script) -> dict[str, Query]:
        """A query for every box, whether or not it waits."""
        bare = Script(script.student, script.questions, script.answers)
        as_given = mark_script(self.graded.quiz, bare)._replace(script=script)
        queries = (
            finding_at(as_given, (index, box))
            for index, marks in enumerate(as_given.questions)
            for box in marks.parts
        )
        return {query.ref: self.queries.get(query.ref, query) for query in queries}

    def find(self, ref: str) -> Query:
        script = self.scripts.get(owner_of(ref))
        if query := self.queries.get(ref) or (script and self.boxes(script).get(ref)):
            return query
        raise Overtaken("This has changed since the page was loaded. Load it again.")

    def seen(self, ref: str) -> str:
        """Stands for all that has been entered about a query."""
        decision = self.decisions.in_force.get(ref)
        return f"{decision.number if decision else 0}{self.review.entered(ref)}"

    def decide(self, decision: Decision, who: str, seen: str) -> None:
        """`seen` is what the page knew. A request that is sent twice counts once."""
        ref = decision.ref
        decision = decision.model_copy(update={"replaces": self.review.entered(ref), "who": who})
        with self.decisions.turn():
            last = self.decisions.in_force.get(ref)
            if last and decision == last.model_copy(update={"number": 0, "time": ""}):
                return
            if seen != self.seen(ref):
                raise Overtaken(self._whose(ref))
            self.decisions.add(decision, who)
        self._changed()

    def _whose(self, ref: str) -> str:
        if last := self.review.decision(ref):
            return f"Not saved: {last.who} has just entered {self.review.describe(last)}."
        return "Not saved: someone has just changed the entry on this."

    def undo(self, number: int, who: str) -> None:
        with self.decisions.turn():
            if number in self.decisions.undone:
                return
            decision = self.decisions.lines[number - 1]
            if self.decisions.in_force.get(decision.ref) is not decision:
                raise Overtaken("Not undone: there is a later decision on this. Undo that first.")
            self.decisions.add(Decision(ref=decision.ref, undoes=number), who)
        self._changed()

    def _changed(self) -> None:
        self._catch_up()
        self._publish_when_quiet()
