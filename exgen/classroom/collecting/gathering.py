"""Every source of answers in a build's record, brought together for marking."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Generic, TypeVar

from exgen.classroom.collecting.corrected_files import TwoFiles
from exgen.classroom.collecting.scanned_scripts import read_scans
from exgen.classroom.collecting.site_answers import read_site
from exgen.classroom.collecting.submissions import Responses, Skipped
from exgen.classroom.reasons import because
from exgen.classroom.review import Review
from exgen.errors import InputError
from exgen.issuing.directory import Directory, loose_id
from exgen.records.key import Key, store_path
from exgen.records.returned import Kept, Returned, check_size, digest_of

SITE, SCANS = "the site", "the scans"
_PRINTED_KEY = "instructor/answers.csv"
_Kept = TypeVar("_Kept", bound=Kept)


def own_sources(folder: Path, key: Key, review: Review) -> dict[str, Responses]:
    """The answers that the folder collects by itself, by name. They are always marked, and the
    gate watches them: any other source of that kind belongs here."""
    store = store_path(folder)
    found = {SITE: read_site(store, key)} if store.is_file() else {}
    found[SCANS] = read_scans(folder, key, review)
    return {name: own for name, own in found.items() if own.submissions or own.skipped or own.stamp}


def _has_answers(responses: Responses) -> bool:
    return bool(responses.skipped) or not all(s.is_blank for s in responses.submissions)


class KeptFiles(Generic[_Kept]):
    """Files of one sort in the record, as one run adds and withdraws them."""

    def __init__(
        self, returned: Returned, kept: list[_Kept], read: Callable[[Path], Responses]
    ) -> None:
        self._returned, self._kept, self._reader = returned, kept, read
        self._read: dict[tuple[str, str], Responses] = {}
        self.notes: list[str] = []

    def withdraw(self, path: Path) -> bool:
        """By its name in the record, or else by where it was read from. False if it is not here."""
        origin = self._returned.origin_of(path)
        found = [kept for kept in self._kept if kept.name == str(path)]
        found = found or [kept for kept in self._kept if kept.origin == origin]
        for gone in found[:1]:
            self._remove(gone)
            self.notes.append(f"Withdrew {gone.name}. Its copy stays: {self._returned.copy(gone)}")
        return bool(found)

    def _remove(self, gone: _Kept) -> None:
        self._kept.remove(gone)
        for kept in self._kept:
            kept.replaced_by = [name for name in kept.replaced_by if name != gone.name]

    def _arrival(self, path: Path) -> tuple[Responses, str, str]:
        """What a file holds, its digest and its origin."""
        check_size(path)
        digest, responses = digest_of(path), self._reader(path)
        if path.suffix == ".sqlite3":
            digest = digest_of(path)  # reading a database writes to it
        if not digest:
            raise InputError("cannot be kept in the record", "save it as an ordinary file", path)
        return responses, digest, self._returned.origin_of(path)

    def _hold(self, kept: _Kept, path: Path, responses: Responses) -> None:
        self._returned.expect(kept, path)
        self._read[kept.name, kept.digest] = _placed(responses, path.name, kept.name)

    def _free_name(self, path: Path) -> str:
        taken = {kept.name.casefold() for kept in self._returned.index.every} | {SITE, SCANS}
        names = (f"{path.stem}{f'~{n}' * (n > 1)}{path.suffix}" for n in count(1))
        return next(name for name in names if name.casefold() not in taken)

    def _is_lost(self, kept: _Kept) -> bool:
        return not self._returned.readable(kept).exists()

    def _of(self, kept: _Kept) -> Responses:
        if (kept.name, kept.digest) not in self._read:
            path = self._returned.readable(kept)
            if self._is_lost(kept):
                remedy = f"name the original again, or give --withdraw {kept.name}"
                raise InputError("this copy is missing", remedy, path)
            self._read[kept.name, kept.digest] = self._reader(path)
        return self._read[kept.name, kept.digest]


class Files(KeptFiles[Kept]):
    """Those of responses."""

    def add(self, paths: Iterable[Path], *, beside_others: bool) -> None:
        """Files that are named together never replace each other. `beside_others` says that the
        folder has collected answers of its own."""
        paths, named = list(paths), list[Kept]()
        if paths or beside_others or self._kept[1:]:
            self._drop_printed_key(paths)
        for path in paths:
            named.append(self._admit(path, [kept for kept in self._kept if kept not in named]))

    def _drop_printed_key(self, named: Sequence[Path]) -> None:
        """Marking it is a trial. Left among real answers, it would give the absent full marks."""
        trial = next((kept for kept in self._kept if kept.origin == _PRINTED_KEY), None)
        if trial and _PRINTED_KEY not in map(self._returned.origin_of, named):
            self._remove(trial)
            self.notes.append(f"{trial.name} is the printed key, and is no longer marked.")

    def _admit(self, path: Path, earlier: Sequence[Kept]) -> Kept:
        responses, digest, origin = self._arrival(path)
        previous = next((kept for kept in self._kept if kept.digest == digest), None)
        if previous and not previous.replaced_by:
            for kept in self._kept:
                kept.origin = "" if kept.origin == origin else kept.origin
            previous.origin = origin
            self._hold(previous, path, responses)
            return previous
        if not _has_answers(responses) and any(_has_answers(self._of(k)) for k in earlier):
            raise InputError("holds no answers", "name the file that was filled in", path)
        previous = previous or self._earlier_version(origin, responses)
        if previous:
            self._remove(previous)
        new = Kept(name=self._free_name(Path(origin)), digest=digest, origin=origin)
        if previous:
            gone = (
                [] if self._is_lost(previous) else TwoFiles(self._of(previous), responses).missing
            )
            new.dropped = previous.dropped | dict.fromkeys(gone, previous.digest)
        for kept in self._kept:
            if kept.origin == origin:
                kept.origin = ""
            elif kept in earlier and TwoFiles(self._of(kept), responses).is_correction:
                kept.replaced_by.append(new.name)
                self.notes.append(f"{new.name} is taken for a corrected {kept.name}.")
        self._kept.append(new)
        self._hold(new, path, responses)
        return new

    def _earlier_version(self, origin: str, responses: Responses) -> Kept | None:
        """A name may also be used again for other students, as a browser does with downloads."""
        kept = next((kept for kept in self._kept if kept.origin == origin), None)
        if kept is None or self._is_lost(kept):
            return kept
        if TwoFiles(self._of(kept), responses).is_unrelated:
            path = Path(origin)
            self.notes.append(
                f"This {path.name} has none of the students of the earlier one, so both "
                f"are marked. The earlier is {kept.name}, and this is {self._free_name(path)}."
            )
            return None
        return kept

    def sources(self) -> dict[str, Responses]:
        """A corrected file still speaks for any student whom its later versions lack."""
        by_name = {kept.name: kept for kept in self._kept}
        found = {}
        for kept in self._kept:
            responses, changed = self._of(kept), []
            for name in filter(by_name.__contains__, kept.replaced_by):
                responses, more = TwoFiles(responses, self._of(by_name[name])).remainder(name)
                changed += more
            responses = responses._replace(skipped=[*responses.skipped, *changed])
            if _has_answers(responses) or not kept.replaced_by:
                found[kept.name] = responses
        return found


def edits(returned: Returned) -> Iterator[Skipped]:
    """A query for each file that has changed since it was copied. The change is not taken up
    unasked: the file may now be another quiz's."""
    for kept in returned.index.every:
        command = "exgen grade --marks" if kept in returned.index.marks else "exgen grade"
        is_watched = kept.origin and not (kept.replaced_by or kept.name.endswith(".sqlite3"))
        digest = digest_of(path := returned.original(kept)) if is_watched else ""
        if digest not in ("", kept.digest):
            yield Skipped("", str(path), because("file.changed", command=command, digest=digest))


def dropped_rows(returned: Returned, key: Key, handed_in: Responses) -> Iterator[Skipped]:
    """A query for each student whose only answers went when a file was replaced."""
    dropped = [(kept, *row) for kept in returned.index.files for row in kept.dropped.items()]
    if not dropped:
        return
    directory = Directory(sheet.student for sheet in key.sheets)

    def owners(written: str) -> set[str]:
        if key.is_nameless or key.exported:
            return {loose_id(written)}
        return {student.id for student in directory.find(written)}

    ids = [submission.student.id for submission in handed_in.submissions if not submission.is_blank]
    ids += [skipped.who for skipped in handed_in.skipped if skipped.needs_review]
    present = {owner for written in ids for owner in owners(written)}
    for kept, who, digest in dropped:
        if owners(who) - present:
            yield Skipped(who, kept.name, because("row.dropped", copy=returned.within(digest)))


def _placed(responses: Responses, old: str, new: str) -> Responses:
    """With places under the name that the record gives the file."""
    if old == new:
        return responses

    def place(text: str) -> str:
        return new + text.removeprefix(old) if text.startswith(f"{old}:") else text

    return responses._replace(
        submissions=[s._replace(place=place(s.place)) for s in responses.submissions],
        skipped=[s._replace(place=place(s.place)) for s in responses.skipped],
    )


def together(sources: dict[str, Responses]) -> Responses:
    several = len(sources) > 1
    return Responses(
        [
            submission._replace(source=name, attempts=own.attempts)
            for name, own in sources.items()
            for submission in own.submissions
        ],
        [skipped for own in sources.values() for skipped in own.skipped],
        [
            f"{name}: {note}" if several and name != SITE else note
            for name, own in sources.items()
            for note in own.notes
        ],
    )
