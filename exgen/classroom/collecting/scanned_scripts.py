"""The scanned pages, put together as scripts. A page that cannot be placed is a query."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from exgen.classroom.collecting.submissions import Handwriting, Responses, Submission
from exgen.classroom.findings import seal_of
from exgen.classroom.reasons import ON_A_SCAN, Reason, because
from exgen.classroom.results import BLANK, IGNORE, Query, State
from exgen.classroom.review import Review, row_ref
from exgen.document.layout import PageLayout
from exgen.issuing.directory import Directory, loose_id
from exgen.records.key import Key
from exgen.records.layouts import PrintRun, load_run, run_names
from exgen.records.scans import NAME, BoxReading, ScannedPage, have_same_ink, scanned_pages
from exgen.records.student import NOBODY, Student

_NUMBERED = re.compile(r"(.+?)[\s,;:]+(?:p(?:age|\.)?\s*)?([0-9]{1,3})", re.IGNORECASE).fullmatch
_UNREAD = BoxReading(doubt="named_by_hand")
_UNCOPIED = "No box was filled in, but there is writing on page {0.number} ({0.place})."


class _Placed(NamedTuple):
    page: ScannedPage
    student: Student


def read_scans(folder: Path, key: Key, review: Review) -> Responses:
    pages = scanned_pages(folder)
    return _Sorter(folder, key, review).sort(pages) if pages else Responses([])


def _names(layout: PageLayout) -> list[str]:
    return list(dict.fromkeys(box.box for box in layout.boxes))


class _Sorter:
    def __init__(self, folder: Path, key: Key, review: Review) -> None:
        self._folder, self._key, self._review = folder, key, review
        self._is_nameless = key.is_nameless
        self._directory = Directory(sheet.student for sheet in key.sheets)
        self._sheets = {sheet.student: number for number, sheet in enumerate(key.sheets)}
        self._run_names = run_names(folder)
        self._runs: dict[str, PrintRun | None] = {}
        self._printed_in: dict[int, str] = {}

    def sort(self, pages: Sequence[ScannedPage]) -> Responses:
        self._printed_in = {page.sheet: page.run for page in pages if not page.fault}
        scripts: dict[str, list[_Placed]] = {}
        for page in pages:
            placed = self._named_by_hand(page) if page.fault else self._owned(page)
            # Working on a page without boxes shows that the other pages should be there.
            if placed and (placed.page.boxes or placed.page.has_ink):
                who = placed.student.id
                scripts.setdefault(loose_id(who) if self._is_nameless else who, []).append(placed)
        submissions = [found for own in scripts.values() if (found := self._script(own))]
        stamp = seal_of(*(page.id for page in pages))
        return Responses(submissions, stamp=stamp)

    def _layouts(self, run: str, sheet: int) -> Sequence[PageLayout]:
        if run not in self._runs:
            self._runs[run] = load_run(self._folder, run)
        printed = self._runs[run]
        return printed.sheets[sheet].pages if printed and sheet < len(printed.sheets) else ()

    def _ask_whose(
        self, page: ScannedPage, ref: str, reason: Reason, picture: str, is_known: bool
    ) -> None:
        query = Query(reason, ref, NOBODY, page.place, picture=picture, asks_id=True)
        self._review.ask(query, is_answered=is_known)

    def _owned(self, page: ScannedPage) -> _Placed | None:
        issued = self._key.sheets[page.sheet].student
        if not self._is_nameless:
            return _Placed(page, issued)
        if not (page.has_ink and page.boxes):
            return None
        entered = self._review.correction(ref := row_ref("name", page.id))
        reason = because("page.nameless", number=page.number, version=issued.id)
        self._ask_whose(page, ref, reason, page.picture(NAME), bool(entered))
        return None if entered.casefold() in ("", IGNORE) else _Placed(page, Student(entered))

    def _named_by_hand(self, page: ScannedPage) -> _Placed | None:
        entered = self._review.correction(ref := row_ref("page", page.id))
        placed = self._as_named(page, entered)
        example = {"version" if self._is_nameless else "id": self._key.sheets[0].student.id}
        is_wrong = entered and not (placed or self._review.is_ignored(ref))
        unknown = entered if is_wrong else None
        reason = because("page.unplaced", fault=ON_A_SCAN[page.fault], entered=unknown, **example)
        self._ask_whose(page, ref, reason, page.id, bool(placed))
        return placed

    def _as_named(self, page: ScannedPage, entered: str) -> _Placed | None:
        if not ((named := _NUMBERED(entered)) and self._run_names):
            return None
        who, number = named[1], int(named[2])
        writer, _, version = who.rpartition(" ")
        found = self._directory.find(version if self._is_nameless else who)
        if len(found) != 1 or (self._is_nameless and not writer):
            return None
        sheet = self._sheets[found[0]]
        run = self._printed_in.get(sheet, self._run_names[-1])
        layouts = self._layouts(run, sheet)
        if not 0 < number <= len(layouts):
            return None
        boxes = dict.fromkeys(_names(layouts[number - 1]), _UNREAD)
        known = {"run": run, "sheet": sheet, "number": number, "boxes": boxes}
        student = Student(writer.strip()) if self._is_nameless else found[0]
        return _Placed(page.model_copy(update=known), student)

    def _script(self, own: Sequence[_Placed]) -> Submission | None:
        student, distinct = own[0].student, list[ScannedPage]()
        used = {box for page, _ in own if page.has_ink for box in page.boxes}
        for page, _ in own:
            is_spare = not page.has_ink and used.issuperset(page.boxes)
            if not (is_spare or any(have_same_ink(self._folder, old, page) for old in distinct)):
                distinct.append(page)
        pages, is_held = self._one_copy_each(student, distinct)
        if not pages:
            return None
        answers, handwriting = {}, {}
        readings = (reading for page in pages for reading in page.boxes.values())
        working = next((page for page in pages if not page.boxes), None)
        is_uncopied = working and not any(reading.text for reading in readings)
        uncopied = _UNCOPIED.format(working) if is_uncopied else ""
        for page in pages:
            for number, (box, reading) in enumerate(page.boxes.items()):
                answers[box] = reading.text
                doubt = ON_A_SCAN[reading.doubt] if reading.doubt else uncopied
                handwriting[box] = Handwriting(page.picture(number), doubt, page.place)
        is_held |= any(list(self._gaps(student, pages)))
        first = pages[0]
        return Submission(
            student,
            answers,
            "; ".join(page.place for page in pages),
            version=self._key.sheets[first.sheet].version,
            handwriting=handwriting,
            picture=first.picture(NAME),
            is_held=is_held,
            scanned_into=self._folder,
        )

    def _one_copy_each(
        self, student: Student, pages: Sequence[ScannedPage]
    ) -> tuple[list[ScannedPage], bool]:
        """The pages that count, in order, and whether some of them still clash."""

        def clashes(page: ScannedPage, among: Sequence[ScannedPage]) -> list[ScannedPage]:
            return [
                other
                for other in among
                if other is not page
                and (other.sheet != page.sheet or other.boxes.keys() & page.boxes)
            ]

        refs = {page.id: row_ref("copy", page.id) for page in pages}
        kept = [p for p in pages if not self._review.is_ignored(refs[p.id])]
        for page in pages:
            others = clashes(page, pages)
            if others or page not in kept:
                places = ", ".join(other.place for other in others[:5]) or "other pages"
                reason = because("page.doubled", number=page.number, others=places)
                query = Query(reason, refs[page.id], student, page.place, picture=page.id)
                self._review.ask(query, is_answered=not clashes(page, kept))
        return sorted(kept, key=lambda p: p.number), any(clashes(page, kept) for page in kept)

    def _gaps(self, student: Student, pages: Sequence[ScannedPage]) -> Iterator[bool]:
        """For each page whose boxes are lacking, whether that still needs a person."""
        first, present = pages[0], {box for page in pages for box in page.boxes}
        for number, layout in enumerate(self._layouts(first.run, first.sheet), 1):
            if set(_names(layout)) - present:
                ref = row_ref("missing", student.id, number)
                is_open = self._review.correction(ref).casefold() != BLANK
                query = Query(because("page.missing", number=number), ref, student, first.place)
                state: State = "open" if is_open else "settled"
                self._review.add(query._replace(state=state, choices=(BLANK,)))
                yield is_open
