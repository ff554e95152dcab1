"""The one gate for whatever sends marks out: they must be what the record gives today."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from exgen.classroom import regrading, review
from exgen.classroom.collecting.gathering import edits, own_sources
from exgen.classroom.collecting.submissions import Responses
from exgen.classroom.publishing.last_run import Basis, last_run
from exgen.classroom.publishing.results_folder import MARKS
from exgen.errors import InputError
from exgen.files import write_whole
from exgen.records.decisions import Decisions
from exgen.records.key import Key, build_folder, find_key, load_key
from exgen.records.locking import taking_turn
from exgen.records.returned import Returned, default_results, digest_of

_NOTED = ".graded-into.json"
_AGAIN = "run `exgen grade` again"
_EDITED = {
    MARKS: f"enter such changes in {review.FILE}, then {_AGAIN}",
    review.FILE: _AGAIN,
}


@contextmanager
def turn_with(folder: Path, results: Path) -> Iterator[None]:
    """No other run writes to the build or to these results meanwhile."""
    with ExitStack() as turns:
        turns.enter_context(taking_turn(built := build_folder(folder)))
        if not results.resolve().is_relative_to(built.resolve()):
            turns.enter_context(taking_turn(results))
        yield


def note_results(folder: Path, returned: Returned, results: Path) -> None:
    """So that a site's staff page, which has no `--out`, does not release other marks."""
    known = _noted(folder)
    if returned.is_apart and (place := returned.origin_of(results)) not in known:
        with suppress(OSError):  # a build that is only read
            write_whole(find_key(folder).with_name(_NOTED), json.dumps([*known, place]))


def _noted(folder: Path) -> list[str]:
    with suppress(OSError, ValueError, TypeError):
        return list(map(str, json.loads(find_key(folder).with_name(_NOTED).read_bytes())))
    return []


def graded_into(folder: Path, identity: str) -> list[Path]:
    """The folders that still hold marks of this build, starting with the default one."""
    places = default_results(folder), *(build_folder(folder) / place for place in _noted(folder))
    return [place for place in places if _holds_marks(place, identity)]


def _holds_marks(results: Path, identity: str) -> bool:
    try:
        run = last_run(results)
    except InputError:
        return True  # Grading there will say what is wrong.
    return bool(run and (not run.basis or run.basis.build == identity))


def basis_of(
    folder: Path, key: Key, entries: review.Review, returned: Returned, own: Mapping[str, Responses]
) -> Basis:
    path, results = find_key(folder).resolve(), entries.path.parent
    files = [(k.name, k.replaced_by, digest_of(returned.copy(k))) for k in returned.index.files]
    parts = {
        "the key": digest_of(path),
        "the marking rules": digest_of(regrading.rules_path(folder)),
        "the files of responses": _digest((files, returned.index.attempts)),
    }
    if pen := [(kept.name, digest_of(returned.copy(kept))) for kept in returned.index.marks]:
        parts["the files of marks"] = _digest(pen)
    if decided := entries.decisions.digest:
        parts["the decisions at the desk"] = decided
    for name, responses in own.items():
        if answers := [(s.student.id, s.answers) for s in responses.submissions]:
            parts[f"the answers on {name}"] = _digest(answers)
        if responses.stamp:
            boxes = [(s.handwriting, s.is_held) for s in responses.submissions]
            parts[name] = _digest((responses.stamp, boxes))
    paths = [str(path)]
    if path.drive == results.resolve().drive:
        paths.insert(0, Path(os.path.relpath(path, results.resolve())).as_posix())
    return Basis(build=key.identity, paths=paths, is_apart=returned.is_apart, parts=parts)


def _digest(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()[:20]


@contextmanager
def current_marks(results: Path, folder: Path | None = None) -> Iterator[Path]:
    """The path of marks.csv, once it is known to be current. It stays so until the block ends,
    except that the site may store more answers.

    `results` is the results folder or its marks.csv. `folder` is the build that they must belong
    to; without it, they are checked against the one that they were made from.
    """
    marks = results if results.is_file() else results / MARKS
    if not marks.is_file():
        raise InputError("there are no marks here yet", "run `exgen grade` first", results)
    folder = folder or _origin(marks)
    with turn_with(folder, marks.parent):
        _check(marks, folder)
        yield marks


def _recorded(marks: Path) -> tuple[Basis, Mapping[str, str]]:
    run = last_run(marks.parent)
    if run is None or marks.name != MARKS:
        remedy = "name the folder of results that `exgen grade` wrote"
        raise InputError("is not a file of marks as `exgen grade` left it", remedy, marks)
    if run.basis is None:
        cause = "these marks are from an earlier exgen or an unfinished run, and cannot be checked"
        raise InputError(cause, f"{_AGAIN}, with any file of responses that you gave it", marks)
    return run.basis, run.written


def _origin(marks: Path) -> Path:
    basis = _recorded(marks)[0]
    paths = ((marks.parent / path).resolve() for path in basis.paths)
    found = list(dict.fromkeys(path for path in paths if path.is_file()))
    if not found:
        cause = f"these marks were made from {basis.paths[-1]}, which is no longer there"
        raise InputError(cause, f"{_AGAIN}, with the build's present path", marks)
    if found[1:] and load_key(found[0]).identity != basis.build:
        return found[1]
    return found[0]


def _check(marks: Path, folder: Path) -> None:
    (then, written), key, results = _recorded(marks), load_key(folder), marks.parent
    if then.build != key.identity:
        remedy = "name this build's own results, or run `exgen grade` on it"
        raise InputError("these marks are for another build", remedy, marks)
    for name, remedy in _EDITED.items():
        if digest_of(results / name) != written.get(name):
            raise InputError("was changed after grading", remedy, results / name)
    returned = Returned(folder, key, results if then.is_apart else default_results(folder))
    entries = review.Review(results, Decisions(returned.decisions))
    now = basis_of(folder, key, entries, returned, own_sources(folder, key, entries))
    for name in then.parts | now.parts:
        if then.parts.get(name) != now.parts.get(name):
            raise InputError(f"{name} changed after grading", _AGAIN, marks)
    for edit in edits(returned):
        if not entries.is_ignored(review.row_ref(edit.who, edit.reason.identity)):
            remedy = f"name it to `exgen grade` to use the change; if not, {_AGAIN} without it "
            remedy += f"and settle its row in {review.FILE}"
            raise InputError("was changed after it was marked", remedy, edit.place)
