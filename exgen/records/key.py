"""The key: the quiz, and the data that each student was given. Marking never draws again."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

from exgen.errors import InputError
from exgen.files import MEGABYTE, read_bytes, write_whole
from exgen.records.key_checks import check_fields, check_questions
from exgen.records.student import Student
from exgen.spec import Quiz, Source, restore_quiz
from exgen.variants import Variant

FORMAT = 2
# A key of format 1 does not hold the bank entries that it was made from. They were these.
_FORMAT_1_BANK = Path(__file__).with_name("format-1-bank.json")
_LARGEST = 1000 * MEGABYTE


class Sheet(NamedTuple):
    student: Student
    stem: str
    """The name of its files."""
    code: str
    """Printed on every page, to tell whose a stray page is."""
    private_code: str
    questions: tuple[Mapping[str, Any], ...]
    """In the student's order: each a variant's record, with its `problem` by index."""
    version: str = ""

    def variants(self, quiz: Quiz) -> list[Variant]:
        return [Variant.in_quiz(quiz, q) for q in self.questions]


@dataclass(frozen=True)
class Key:
    quiz: Quiz
    seed: str
    sheets: tuple[Sheet, ...]
    """In the order in which they were issued."""
    exported: bool = False
    """An LMS deals the questions: each sheet is then one variant, known by its code."""
    quiz_file: str = ""
    """Where the quiz was read from, so that `grade` can point out a later edit."""

    @property
    def is_nameless(self) -> bool:
        """Whether its sheets are versions to photocopy, which belong to no one."""
        return bool(self.sheets) and all(s.student.id == s.version for s in self.sheets)

    @property
    def identity(self) -> str:
        """Tells this build from any other, and stays the same when students are added."""
        first = [(s.code, s.private_code, s.questions) for s in self.sheets[:1]]
        return sha256(_line([self.seed, first]).encode(errors="replace")).hexdigest()[:12]


def key_path(folder: Path) -> Path:
    return folder / "instructor" / "key.json"


def _line(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)


def _body(stored: Mapping[str, Any]) -> bytes:
    """All that follows the checksum. One sheet a line, so that a person can find a student."""
    fields = (name for name in stored if name not in ("checksum", "sheets"))
    head = "".join(f'"{name}":{_line(stored[name])},\n' for name in fields)
    sheets = ",\n".join(map(_line, stored["sheets"]))
    # A path that is not valid text is written as JSON's own escapes.
    return f'{head}"sheets":[\n{sheets}\n]}}\n'.encode(errors="backslashreplace")


def save_key(key: Key, folder: Path) -> None:
    def record(sheet: Sheet) -> dict[str, Any]:
        fields = sheet._asdict()
        return {**fields.pop("student")._asdict(), **fields}

    body = _body(
        {
            "format": FORMAT,
            "seed": key.seed,
            "quiz": key.quiz.raw,
            "places": [problem.places for problem in key.quiz.problems],
            "bank": key.quiz.bank,
            "exported": key.exported,
            "quiz_file": key.quiz_file,
            "sheets": map(record, key.sheets),
        }
    )
    key_path(folder).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    first = f'{{"checksum":"{sha256(body).hexdigest()}",\n'
    write_whole(key_path(folder), first.encode() + body, durable=True)


def load_key(folder: Path) -> Key:
    """From a build's folder, its `instructor` folder or the file itself."""
    path = find_key(folder)
    content = read_bytes(path, _LARGEST)
    try:
        stored = json.loads(content)
        if stored["format"] > FORMAT:
            cause = f"the key has format {stored['format']}, and this exgen reads up to {FORMAT}"
            raise InputError(cause, "upgrade exgen", path)
        if "checksum" in stored:
            _check_sum(stored, content)
            return _restored(stored, path)
        check_fields(stored)
        key = _restored(stored, path)
        check_questions(key.quiz, (q for sheet in key.sheets for q in sheet.questions))
        return key
    except (ValueError, LookupError, TypeError, AttributeError, StopIteration, RecursionError):
        raise InputError("the key is damaged", "restore it from a backup", path) from None


def _check_sum(stored: Mapping[str, Any], content: bytes) -> None:
    """A changed digit leaves a key that reads well and marks wrongly. A new layout is harmless."""
    as_written = sha256(content.partition(b"\n")[2]).hexdigest()
    if stored["checksum"] != as_written and stored["checksum"] != sha256(_body(stored)).hexdigest():
        raise ValueError


def _restored(stored: dict[str, Any], path: Path) -> Key:
    if stored["format"] == 1:
        stored |= {"places": repeat({}), "bank": json.loads(_FORMAT_1_BANK.read_bytes())}
    places = ({name: int(count) for name, count in own.items()} for own in stored["places"])
    quiz = restore_quiz(Source(stored["quiz"], {(): (path, None)}), places)
    file = stored.get("quiz_file", "")
    quiz = _with_look_from(replace(quiz, bank=dict(stored["bank"])), Path(file).parent)
    sheets = tuple(_sheets(stored["sheets"]))
    return Key(quiz, stored["seed"], sheets, stored.get("exported", False), file)


def issued_quiz(folder: Path) -> Quiz | None:
    """The quiz that an earlier build or export into this folder dealt from."""
    return load_key(folder).quiz if key_path(folder).exists() else None


def _with_look_from(quiz: Quiz, folder: Path) -> Quiz:
    """The logo and templates lie beside the quiz file, and not beside the key."""
    logo, templates = (folder / n if n else None for n in (quiz.spec.logo, quiz.spec.templates))
    return replace(quiz, look=replace(quiz.look, logo=logo, templates=templates))


def store_path(folder: Path) -> Path:
    return find_key(folder).with_name("submissions.sqlite3")


def find_key(folder: Path) -> Path:
    for path in (key_path(folder), folder / "key.json", folder):
        if path.is_file() and path.suffix == ".json":
            return path
    remedy = "name the folder that `exgen build` or `exgen export` wrote"
    raise InputError("there is no instructor/key.json here", remedy, folder)


def is_build(folder: Path) -> bool:
    try:
        find_key(folder)
    except (InputError, OSError):
        return False
    return True


def build_folder(folder: Path) -> Path:
    """The folder that `build` wrote, from any path that `load_key` takes."""
    holder = find_key(folder).parent
    if holder.name == "instructor":
        return holder.parent
    return holder / ".." if holder.resolve().name == "instructor" else holder


def _sheets(records: Iterable[Mapping[str, Any]]) -> Iterable[Sheet]:
    for r in records:
        student = Student(r["id"], r["name"], tuple(r["aliases"]), r.get("section", ""))
        questions = tuple(r["questions"])
        yield Sheet(student, r["stem"], r["code"], r["private_code"], questions, r["version"])
