"""Which sheet a person from an LMS gets: their own from the roster, or else a new one."""

import threading
from collections.abc import Sequence

from exgen.errors import InputError
from exgen.issuing.dealing import Distinct, deal
from exgen.issuing.directory import Directory, loose_id, names_agree
from exgen.issuing.roster import MAX_STUDENTS, is_email
from exgen.lms.lti.launches import LmsPerson
from exgen.parallel import Runner
from exgen.records.key import Key, Sheet
from exgen.records.lti_store import LtiStore, Seat
from exgen.records.site_store import sheet_tag
from exgen.records.student import Student, placeholders
from exgen.web.quiz.builds import Build
from exgen.web.worksheet import ENGINE


class Seating:
    def __init__(self, store: LtiStore, build: Build) -> None:
        self._store, self._build, self._identity = store, build, build.key.identity
        self._lock = threading.Lock()
        self._distinct: tuple[Key, Distinct] | None = None
        """That of the key last saved. Making it again would double each newcomer's wait."""

    def seat(self, person: LmsPerson) -> Seat | None:
        """None if they have no sheet and it is too late for one. A new sheet changes the key,
        which would make every mark out of date."""
        if seat := self._held(person):
            return seat
        with self._lock:
            while True:
                if (key := self._build.current_key()).identity != self._identity:
                    cause = "the quiz was built anew"
                    raise InputError(cause, "restart the site", self._build.folder)
                if seat := self._held(person):
                    return seat
                taken = {seat.sheet for seat in self._store.seats(self._identity)}
                is_barred = self._store.is_unseated(self._identity, person.key)
                claimed = LmsPerson(person.key, "", ()) if is_barred else person
                sheet, note = _own_sheet(key.sheets, claimed, taken)
                if not sheet and (self._build.store.is_released or len(key.sheets) >= MAX_STUDENTS):
                    return None
                if sheet := sheet or self._new_sheet(key, person):
                    seat = Seat(sheet.student.id, sheet_tag(sheet), note)
                    self._store.set_seat(self._identity, person.key, seat)
                    return seat

    def _held(self, person: LmsPerson) -> Seat | None:
        """A key from a backup may lack their sheet."""
        seat = self._store.seat(self._identity, person.key)
        return seat if seat and self._build.tagged(seat.sheet) else None

    def _new_sheet(self, key: Key, person: LmsPerson) -> Sheet | None:
        """None if another command came first. They keep the id that they have in other builds, so
        that a term adds up."""
        issued = [sheet.student for sheet in key.sheets]
        used = {loose_id(name) for student in issued for name in (student.id, *student.aliases)}
        names = dict.fromkeys((*self._store.ids_of(person.key), *person.identifiers, person.key))
        own, *aliases = (name for name in names if name == person.key or loose_id(name) not in used)
        newcomer = Student(own, person.name, tuple(aliases))
        known, self._distinct = self._distinct, None  # until it is saved, it is ahead of the file
        distinct = known[1] if known and known[0] is key else Distinct.of(key)
        with ENGINE:
            dealt = deal(key, [*issued, newcomer], Runner(), distinct)
        # Drawing came first: holding both locks could stall, or deadlock, the site.
        if not self._build.replace_key(key, dealt):
            return None
        self._distinct = dealt, distinct
        return dealt.sheets[-1]


def _own_sheet(
    sheets: Sequence[Sheet], person: LmsPerson, taken: set[str]
) -> tuple[Sheet | None, str]:
    """A doubtful match is no match: it comes with a note for the instructor instead."""
    for sheet in sheets:
        if person.key in (sheet.student.id, *sheet.student.aliases):
            return sheet, ""
    nobodies = placeholders(sheet.student for sheet in sheets)
    listed = {s.student: s for s in sheets if s.student not in nobodies}
    known = Directory(listed)
    found = {student: name for name in person.identifiers for student in known.find(name)}
    if not found:
        namesakes = (s for s, sheet in listed.items() if sheet_tag(sheet) not in taken)
        alike = next((s for s in namesakes if names_agree(s.name, person.name)), None)
        return None, f"has the name of `{alike.id}`, but none of their ids" if alike else ""
    (student, name), *others = found.items()
    if others:
        return None, f"has ids of both `{student.id}` and `{others[0][0].id}`"
    if sheet_tag(listed[student]) in taken:
        return None, f"has the id of `{student.id}`, whose sheet another account had opened"
    # People can often edit their own number in the LMS, whereas an address must be confirmed.
    if not is_email(name) and person.name and known.doubt(student, person.name):
        return None, f"has the id of `{student.id}`, but another name"
    return listed[student], ""
