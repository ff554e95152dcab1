"""Accounting for every submission: whose it is, which sheet it answers, and whether it counts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from exgen.classroom.collecting.submissions import PenRow, Responses, Submission
from exgen.classroom.reasons import Reason, because
from exgen.classroom.results import PenMark, Query, Result, Script, State
from exgen.classroom.review import Review, row_ref
from exgen.issuing.directory import Directory, loose_id
from exgen.records.key import Key
from exgen.records.student import SAMPLE, Student

_MOST_NAMED = 5
_Questions = Sequence[Mapping[str, Any]]


@dataclass
class Entrant:
    student: Student
    attempts: list[Script] = field(default_factory=list)
    """Those that could count."""
    is_held: bool = False
    pen_rows: list[PenRow] = field(default_factory=list)


class Register:
    def __init__(self, key: Key, responses: Responses, review: Review, rule: str | None) -> None:
        self._review = review
        self._sheets = {sheet.student.id: sheet for sheet in key.sheets}
        self._versions = {sheet.version: sheet.questions for sheet in key.sheets if sheet.version}
        self._is_nameless = key.is_nameless
        students = [sheet.student for sheet in key.sheets]
        self._directory = Directory(students)
        is_class_list = not (key.is_nameless or key.exported) and all(
            submission.questions is None for submission in responses.submissions
        )
        self._entrants = {student.id: Entrant(student) for student in students if is_class_list}
        self._refs: set[str] = set()
        self._retyped: list[str] = []
        self._with_unread_rows: set[Student] = set()
        for who, place, reason, needs_review in responses.skipped:
            ref = self._ref(who, reason.identity)
            query = Query(reason, ref, Student(who), place, "open" if needs_review else "note")
            if review.ask(query) and who:
                self._with_unread_rows.update(self._directory.find(who))
        for submission in responses.submissions:
            self._enter(submission)
        for entrant in self._entrants.values():
            if entrant.attempts[1:]:
                self._choose(entrant, rule)
        if key.exported:
            self._directory = Directory(entrant.student for entrant in self.entrants)
        for row in responses.pen_rows:
            self._enter_marks(row)

    @property
    def entrants(self) -> list[Entrant]:
        return list(self._entrants.values())

    @property
    def notes(self) -> list[str]:
        count, named = len(self._retyped), ", ".join(self._retyped[:_MOST_NAMED])
        more = f" and {count - _MOST_NAMED:,} more (see review.csv)" * (count > _MOST_NAMED)
        return [f"Matched ids that were retyped: {named}{more}."] * bool(count)

    def attempts(self) -> Iterator[tuple[Entrant, Script]]:
        """Each that could count, with what people have entered about its student."""
        rulings = self._review.rulings([entrant.student for entrant in self.entrants])
        for entrant in self.entrants:
            for script in entrant.attempts:
                yield entrant, script._replace(rulings=rulings.get(entrant.student, ()))

    def unmarked(self) -> Iterator[Result]:
        """Each student's result if they have no mark. Nobody is absent while a row that is open in
        review may turn out to be theirs."""
        is_ownerless = any(query.is_open and query.asks_id for query in self._review.queries())
        for entrant in self._entrants.values():
            is_held = entrant.is_held or is_ownerless or entrant.student in self._with_unread_rows
            if entrant.attempts or entrant.is_held or entrant.student != SAMPLE:
                yield Result(entrant.student, "held" if is_held else "absent")

    def _ref(self, *identity: object) -> str:
        """It rests on what a row says and not on where it is, so rows can be added or sorted."""
        ref = row_ref(*identity)
        while ref in self._refs:
            ref = row_ref(ref)
        self._refs.add(ref)
        return ref

    def _row_ref(self, submission: Submission, purpose: str) -> str:
        answers = sorted(submission.answers.items())
        return self._ref(purpose, loose_id(submission.student.id), answers)

    def _note(self, row: Submission, purpose: str, reason: Reason) -> None:
        self._review.ask(_query(row, self._row_ref(row, purpose), reason, "note"))

    def _is_held_by_fault(self, row: Submission) -> bool:
        reason = because("row.faulty", fault=row.fault)
        return self._review.ask(_query(row, self._row_ref(row, "fault"), reason))

    def _entrant(self, student: Student, *, is_as_written: bool) -> Entrant:
        handle = loose_id(student.id) if is_as_written else student.id
        return self._entrants.setdefault(handle, Entrant(student))

    def _enter(self, row: Submission) -> None:
        is_own = row.questions is not None
        if row.is_blank:
            if not self._directory.find(row.student.id):
                self._note(row, "", because("row.blank"))
            return
        if (student := row.student if is_own else self._identify(row)) is None:
            return
        entrant = self._entrant(student, is_as_written=self._is_nameless and not is_own)
        entrant.is_held |= row.is_held
        if row.fault:
            entrant.is_held |= self._is_held_by_fault(row)
        elif (questions := row.questions if is_own else self._questions(row, entrant)) is not None:
            essays = ((i, share) for i, share in row.essay_marks.items() if share is not None)
            given = [PenMark(index, "", share, "the LMS") for index, share in essays]
            script = Script(entrant.student, questions, row.answers, row, pen_marks=given)
            entrant.attempts.append(script)

    def _enter_marks(self, row: PenRow) -> None:
        """A student who has marks but no answers gets an empty script."""
        if (marks := row.marks).fault:
            self._is_held_by_fault(marks)
        elif marks.answers and (student := self._identify(marks)):
            entrant = self._entrant(student, is_as_written=self._is_nameless)
            entrant.pen_rows.append(row)
            is_absent = not (entrant.attempts or entrant.is_held)
            if is_absent and (own := self._questions(marks, entrant)):
                empty = Submission(entrant.student, {}, marks.place)
                entrant.attempts.append(Script(entrant.student, own, {}, empty))

    def _identify(self, row: Submission) -> Student | None:
        written = row.student
        if self._is_nameless and written.id:
            return written
        named = list(filter(None, map(self._directory.find, (written.id, *written.aliases))))
        candidates = list(dict.fromkeys(student for found in named for student in found))
        fitting = [student for student in candidates if all(student in found for found in named)]
        doubt = self._directory.doubt(fitting[0], written.name) if len(fitting) == 1 else ""
        if len(fitting) == 1 and not doubt:
            student = fitting[0]
            if written.id not in (student.id, *student.aliases):
                self._retyped.append(f"`{written.id}` as `{student.id}`")
                self._note(row, "retyped", because("id.retyped", id=student.id))
            return student
        entered = self._review.correction(ref := self._row_ref(row, "who"))
        chosen = [Student(entered)] if self._is_nameless else self._directory.find(entered)
        is_named = bool(entered) and not self._review.is_ignored(ref) and len(chosen) == 1
        if is_named:
            reason = because("id.corrected", id=chosen[0].id)
        elif candidates:
            ids = " or ".join(f"`{student.id}`" for student in candidates[:_MOST_NAMED])
            reason = because("id.doubtful", **{"doubt": doubt} if doubt else {"candidates": ids})
        else:
            reason = because("id.unknown" if written.id else "id.missing")
        query = _query(row, ref, reason)._replace(asks_id=True)
        self._review.ask(query, is_answered=is_named)
        return chosen[0] if is_named else None

    def _questions(self, row: Submission, entrant: Entrant) -> _Questions | None:
        sheet = self._sheets.get(entrant.student.id)
        if sheet and not (row.version and self._versions):
            return sheet.questions
        letter = _letter(row.version)
        if letter in self._versions:
            if sheet and sheet.version != letter:
                reason = because("version.swapped", given=letter, issued=sheet.version)
                self._note(row, "swap", reason)
            return self._versions[letter]
        ref = self._row_ref(row, "version")
        questions = self._versions.get(_letter(self._review.correction(ref)))
        code = "version.unknown" if letter else "version.missing"
        reason = because(code, given=row.version, letters=", ".join(self._versions))
        query = _query(row, ref, reason)._replace(choices=tuple(self._versions))
        entrant.is_held |= self._review.ask(query, is_answered=questions is not None)
        return questions

    def _choose(self, entrant: Entrant, rule: str | None) -> None:
        by_source: dict[str, list[Script]] = {}
        for script in entrant.attempts:
            by_source.setdefault(script.submission.source, []).append(script)
        counting = [
            kept
            for own in by_source.values()
            if (kept := self._within(entrant, own, rule or own[0].submission.attempts))
        ]
        if counting[1:]:
            counting = self._between(entrant, counting)
        entrant.attempts = [script for own in counting for script in own]

    def _within(self, entrant: Entrant, own: list[Script], rule: str | None) -> list[Script]:
        """Which of the attempts in one source could count."""
        if not own[1:]:
            return own
        rows = [script.submission for script in own]
        refs = [self._row_ref(row, "doubled") for row in rows]
        kept = [s for s, ref in zip(own, refs, strict=True) if not self._review.is_ignored(ref)]
        places = "; ".join(row.place for row in rows[:_MOST_NAMED])
        reason = because("row.doubled", count=len(rows), places=places, rule=rule)
        for row, ref in zip(rows, refs, strict=True):
            query = _query(row, ref, reason, "note" if rule else "open")
            entrant.is_held |= self._review.ask(query, is_answered=not kept[1:])
        return {"first": kept[:1], "last": kept[-1:]}.get(rule or "", kept)

    def _between(self, entrant: Entrant, sources: list[list[Script]]) -> list[list[Script]]:
        """No rule says which source is right, so a person does, unless the sources agree."""
        rows = [own[-1].submission for own in sources]
        refs = [self._ref("source", entrant.student.id, list(map(_given, own))) for own in sources]
        kept = [s for s, ref in zip(sources, refs, strict=True) if not self._review.is_ignored(ref)]
        contents = [[(_given(script), script.questions) for script in own] for own in kept]
        agree = bool(kept[1:]) and all(content == contents[0] for content in contents)
        names = " and ".join(row.source for row in rows[:_MOST_NAMED])
        reason = because("row.same_twice" if agree else "row.two_sources", sources=names)
        for row, ref in zip(rows, refs, strict=True):
            query = _query(row, ref, reason, "note" if agree else "open")
            entrant.is_held |= self._review.ask(query, is_answered=not kept[1:])
        return kept[-1:]


def _query(row: Submission, ref: str, reason: Reason, state: State = "open") -> Query:
    return Query(reason, ref, row.student, row.place, state, picture=row.picture)


def _given(script: Script) -> list[tuple[str, str]]:
    return sorted((box.strip(), text) for box, text in script.answers.items() if text)


def _letter(version: str) -> str:
    return version.upper().removeprefix("VERSION").strip()
