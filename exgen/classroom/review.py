"""What needs a person, and what was entered in review.csv or at the desk. No entry is dropped."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from exgen.classroom.findings import seal_of
from exgen.classroom.reasons import APPLIED, because
from exgen.classroom.results import IGNORE, MARK_PLACES, Query, Ruling
from exgen.classroom.rulings import believed
from exgen.errors import InputError
from exgen.exact import Fraction, Rational, plain
from exgen.issuing.directory import Directory
from exgen.issuing.roster import heading_key
from exgen.reading.tables import read_table, write_csv
from exgen.records.decisions import Decision, Decisions
from exgen.records.student import Student

FILE = "review.csv"
_ENTERED = ("correction", "mark", "feedback")
_TOLD = ("state", "id", "name", "part", "answer", "issue", "place", "ref")
_COLUMNS = (*_TOLD[:6], "correction", "mark", "out_of", "feedback", *_TOLD[6:], "issue_code")
_MARK = re.compile(r"[0-9]{0,9}[.,]?[0-9]{1,20}|[0-9]{1,9}/[1-9][0-9]{0,9}").fullmatch
_ORDER = ("open", "settled", "note")
_ROW = "row"
"""Starts the `ref` of a whole input row or column. An answer's starts with its student's seal."""
_WORTH = "-of"
"""Ends a `ref` with the row's `out_of`, as in `-of0p125`: a spreadsheet may make 0.125 into 125."""


def read_mark(text: str) -> Rational | None:
    return Fraction(text.replace(",", ".")) if _MARK(text) else None


def row_ref(*identity: object) -> str:
    return f"{_ROW}-{seal_of(*identity)}"


def owner_of(ref: str) -> str:
    """The seal of the student's id, if it is an answer's."""
    return ref.partition("-")[0]


class _Entry(NamedTuple):
    line: int
    cells: dict[str, str]
    sealed_out_of: Rational | None

    @property
    def out_of(self) -> Rational | None:
        """As the cell has it. One that is no longer a number, such as a date, says nothing."""
        return read_mark(self.cells["out_of"])

    @property
    def is_ruling(self) -> bool:
        return any(self.cells[name] for name in _ENTERED)

    @property
    def ref(self) -> str:
        """A row that was added by hand has none in the file, but the desk needs one."""
        return self.cells["ref"] or row_ref(
            "added", self.cells["id"], self.cells["part"], self.seal
        )

    @property
    def seal(self) -> str:
        """It outlasts a spreadsheet's change of the decimal sign."""
        entered = [read_mark(self.cells[name]) or self.cells[name] for name in _ENTERED]
        return seal_of(*map(str, entered)) if self.is_ruling else ""


class Review:
    """People's entries, and this run's queries as they are raised. Where the file and the desk
    both have an entry for one query, the later counts."""

    def __init__(self, folder: Path, decisions: Decisions) -> None:
        self.path, self.decisions = folder / FILE, decisions
        self._stamp = self._modified()
        self._columns: list[str] = list(_COLUMNS)
        self._entries = {entry.line: entry for entry in self._read()} if self._stamp else {}
        self._by_ref = {entry.ref: entry for entry in self._entries.values()}
        self._raised: dict[int | str, tuple[Query, _Entry | None]] = {}
        self._owners: dict[int, str] = {}

    def _modified(self) -> int:
        return self.path.stat().st_mtime_ns if self.path.exists() else 0

    def _read(self) -> Iterable[_Entry]:
        for copy in (self.path.with_suffix(suffix) for suffix in (".xlsx", ".xls", ".ods")):
            if copy.exists() and copy.stat().st_mtime_ns >= self._stamp:
                remedy = f"save it as {FILE}, or move it away"
                raise InputError(f"is newer than {FILE}, but is not read", remedy, copy)
        own = {heading_key(name): name for name in _COLUMNS}

        def is_header(cells: Sequence[str]) -> bool:
            return {"id", "part", "ref"} <= set(map(heading_key, cells))

        table = read_table(self.path, is_header, "the columns `id`, `part` and `ref`")
        header = [
            own.get(heading_key(cell), cell or f"column {n}")
            for n, cell in enumerate(table.header, 1)
        ]
        if len(set(header)) < len(header):
            raise InputError("two columns have one name", "rename one", self.path)
        added = [name for name in header if name not in _COLUMNS]
        self._columns += added
        for line, row in table.rows:
            if len(row) > len(header):
                remedy = "put quotes round an entry with a comma, and a heading above any notes"
                raise InputError("this row has more cells than the header", remedy, self.path, line)
            cells = dict.fromkeys(_COLUMNS, "") | dict(zip(header, row, strict=True))
            cells["ref"], _, worth = cells["ref"].partition(_WORTH)
            if any(cells[name] for name in (*_ENTERED, *added)):
                yield _Entry(line, cells, self._number(worth.replace("p", "."), line))

    def correction(self, ref: str) -> str:
        """What was entered about a whole row or column."""
        if decision := self.decision(ref):
            return decision.correction
        return self._by_ref[ref].cells["correction"] if ref in self._by_ref else ""

    def is_ignored(self, ref: str) -> bool:
        return self.correction(ref).casefold() == IGNORE

    def entered(self, ref: str) -> str:
        """Stands for the file's entry on a query, if it has one."""
        return self._by_ref[ref].seal if ref in self._by_ref else ""

    def decision(self, ref: str) -> Decision | None:
        """The desk's, unless the file's row has been filled in since."""
        decision = self.decisions.in_force.get(ref)
        return decision if decision and self.entered(ref) in ("", decision.replaces) else None

    def rulings(self, students: Sequence[Student]) -> dict[Student, list[Ruling]]:
        """For these students, who are the whole class."""
        written, refs = self.written_rulings(students), defaultdict(list)
        for ref in self.decisions.in_force:
            refs[owner_of(ref)].append(ref)
        return {
            student: self.with_decisions(written.get(student, ()), refs[seal_of(student.id)])
            for student in (students if refs else written)
        }

    def with_decisions(self, written: Iterable[Ruling], refs: Iterable[str]) -> list[Ruling]:
        """One student's rulings from the file, and those from the desk under their `refs`."""
        decided = [self.as_ruling(decision) for ref in refs if (decision := self.decision(ref))]
        seals = {ruling.seal for ruling in decided}
        # An empty decision only sets the file's entry aside.
        said = (r for r in decided if r.correction or r.feedback or r.mark is not None)
        return [*(ruling for ruling in written if ruling.seal not in seals), *said]

    def as_ruling(self, decision: Decision) -> Ruling:
        """Ticks are worth what the rubric now says."""
        mark, out_of, said = decision.mark, decision.out_of, [decision.feedback]
        rubric = None if decision.problem is None else self.decisions.rubric(decision.problem)
        if rubric and decision.ticks is not None:
            if mark is None:
                mark, out_of = rubric.mark(decision.ticks), rubric.out_of
            met = (point.text for point in rubric.met(decision.ticks))
            said[:0] = (f"{text}{'.' * (text[-1:] not in '.!?')}" for text in met)
        seal, feedback = decision.ref.partition("-")[2], " ".join(said).strip()
        entered = decision.correction, mark, out_of, feedback
        return Ruling(decision.part, seal, *entered, -decision.number, is_sealed=True)

    def describe(self, decision: Decision) -> str:
        if decision.rubric:
            points = (f"{p.text} ({plain(p.marks, MARK_PLACES)})" for p in decision.rubric.points)
            return f"the rubric: {'; '.join(points) or 'no points'}"
        ruling = self.as_ruling(decision)
        said = [f"`{ruling.correction}`"] * bool(ruling.correction)
        if ruling.mark is not None:
            said.append(
                f"{plain(ruling.mark, MARK_PLACES)} of {plain(ruling.out_of or 0, MARK_PLACES)}"
            )
        return " and ".join(said) or ("a comment" if ruling.feedback else "nothing")

    def written_rulings(self, students: Sequence[Student]) -> dict[Student, list[Ruling]]:
        entries = [
            entry
            for entry in self._entries.values()
            if entry.is_ruling and not entry.cells["ref"].startswith(_ROW)
        ]
        sealed = {seal_of(student.id): student for student in students} if entries else {}
        directory = Directory(students)
        copies = Counter(entry.cells["ref"] for entry in entries)
        found = defaultdict(list)
        for entry in entries:
            line, cells = entry.line, entry.cells
            owner, _, seal = cells["ref"].partition("-")
            ruling = Ruling(
                cells["part"],
                seal,
                cells["correction"],
                self._number(cells["mark"], line),
                entry.sealed_out_of or entry.out_of,
                cells["feedback"],
                line,
                bool(entry.sealed_out_of),
            )
            named = directory.find(cells["id"])
            # A spreadsheet may mangle the id, but leaves the ref alone.
            student = sealed.get(owner) if owner else named[0] if len(named) == 1 else None
            is_copy = named or copies[cells["ref"]] > 1
            if student and is_copy and not Directory([student]).find(cells["id"]):
                cause = f"this row is for `{cells['id']}`, but its `ref` is that of `{student.id}`"
                raise InputError(cause, "clear `ref` in a row that you add", self.path, line)
            if student:
                found[student].append(ruling)
                self._owners[line] = student.id
        return found

    def _number(self, text: str, line: int) -> Rational | None:
        if text and not _MARK(text):
            remedy = "write a decimal such as 0.5, as a spreadsheet turns 1/2 into a date"
            raise InputError(f"`{text}` is not a mark", remedy, self.path, line)
        return read_mark(text)

    def add(self, query: Query) -> None:
        """Raise a query, beside the entry on its line or else the entry with its ref."""
        entry = self._entries.get(query.line) if query.line > 0 else self._by_ref.get(query.ref)
        self._raised.setdefault(entry.line if entry else query.ref, (query, entry))

    def ask(self, query: Query, *, is_answered: bool = False) -> bool:
        """Raise a query that `ignore` also settles, and say whether it is open."""
        if query.is_open and (is_answered or self.is_ignored(query.ref)):
            query = query._replace(state="settled")
        self.add(query._replace(choices=(*query.choices, IGNORE)))
        return query.is_open

    def _rows(self) -> list[tuple[Query, _Entry | None]]:
        rows = list(self._raised.values())
        for entry in self._entries.values():
            if entry.line in self._raised:
                continue
            cells = entry.cells
            student = Student(self._owners.get(entry.line, cells["id"]), cells["name"])
            reason = because("entry.stale" if cells["ref"] else "entry.no_target")
            query = Query(reason, entry.ref, student, cells["place"], "open", cells["part"])
            if cells["ref"].startswith(_ROW) or not entry.is_ruling or self.decision(entry.ref):
                query = query._replace(reason=because("entry.unused"), state="note")
            rows.append((query._replace(answer=cells["answer"], is_unused=True), entry))
        listed = {query.ref for query, _ in rows}
        for ref, decision in self.decisions.in_force.items():
            if ref not in listed and not decision.rubric:
                query = Query(because("entry.outdated"), ref, Student(decision.id), state="note")
                query = query._replace(part=decision.part, answer=decision.answer, is_unused=True)
                rows.append((query, None))
        return sorted(rows, key=lambda row: _ORDER.index(row[0].state))

    def queries(self) -> tuple[Query, ...]:
        return tuple(query for query, _ in self._rows())

    def to_csv(self) -> bytes:
        lines = [self._columns]
        for query, entry in self._rows():
            cells = {**(entry.cells if entry else {}), "issue_code": query.code}
            cells |= {name: getattr(query, name) for name in _TOLD}
            if decision := self.decision(query.ref):
                instead = ", in place of this row's entry" * bool(entry and entry.is_ruling)
                told = f"At the desk, {decision.who} entered {self.describe(decision)}{instead}."
                cells["issue"] = told if query.reason == APPLIED else f"{query.issue} {told}"
            if entry and query.is_unused:
                cells["ref"] = entry.cells["ref"]
            worth = query.out_of
            if entry and entry.cells["mark"]:
                # A mark stays beside the maximum that it was given out of.
                worth = entry.sealed_out_of or believed(entry.out_of, worth) or worth
            cells["out_of"] = "" if worth is None else plain(worth, MARK_PLACES)
            if worth and cells["ref"] and (query.out_of or (entry and entry.sealed_out_of)):
                cells["ref"] += _WORTH + cells["out_of"].replace(".", "p")
            lines.append([cells.get(name, "") for name in self._columns])
        return write_csv(lines)

    def check_unchanged(self) -> None:
        if self._modified() != self._stamp:
            raise InputError("was saved while marking was under way", "grade again", self.path)
