"""Dealing each student their own problems and distinct variants."""

import json
import secrets
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from string import ascii_uppercase
from typing import Any, Self

from exgen.errors import InputError
from exgen.files import file_stem
from exgen.issuing.directory import Directory
from exgen.issuing.roster import is_email
from exgen.method import Draw
from exgen.parallel import Runner
from exgen.records.key import Key, Sheet
from exgen.records.student import Student
from exgen.spec import Quiz
from exgen.variants import Variant, draw_variant
from exgen.variants.fair_draws import Verdicts

Record = Mapping[str, Any]
# No 0, O, 1, I or L: codes are read from paper.
CODE_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
_LEAST_REDRAWS = 100
_SECONDS_PER_VARIANT = 0.001


def new_seed() -> str:
    return secrets.token_hex(16)


def code_for(names: tuple[object, ...], length: int) -> str:
    """A code fixed by `names`, which must not include the seed: a code would confirm a guess."""
    digest = sha256(repr(names).encode()).digest()[:length]
    return "".join(CODE_ALPHABET[byte % len(CODE_ALPHABET)] for byte in digest)


def _random_code(length: int) -> str:
    return "".join(secrets.choice(CODE_ALPHABET) for _ in range(length))


def _private_code() -> str:
    return "-".join(_random_code(4) for _ in range(3))


def _sheet_code(taken: set[str]) -> str:
    while (code := _random_code(6)) in taken:
        pass
    taken.add(code)
    return code


def pick_problems(quiz: Quiz, seed: str, owner: str) -> list[int]:
    """The problems on one sheet, in its order."""
    stream = Draw(seed, owner, "order")
    order = []
    for section in quiz.sections:
        picked = [
            index
            for pool in section.pools
            for index in (
                sorted(stream.sample(pool.members, pool.pick)) if pool.members[1:] else pool.members
            )
        ]
        order += stream.shuffled(picked) if section.shuffle else picked
    return order


def draw_for(
    quiz: Quiz, seed: str, owner: str, index: int, attempt: int = 0, known: Verdicts | None = None
) -> Variant:
    problem = quiz.problems[index]
    # A problem listed twice gives two variants; its place in the quiz matters no further.
    copy = sum(other.identity == problem.identity for other in quiz.problems[:index])
    return draw_variant(problem, seed, owner, copy, attempt, verdicts=known)


def record_of(variant: Variant, index: int) -> Record:
    return {"problem": index, **variant.to_record()}


def draw_record(quiz: Quiz, seed: str, owner: str, index: int) -> Record:
    return record_of(draw_for(quiz, seed, owner, index), index)


def _draw_sheet(shared: tuple[Quiz, str], owner: str) -> list[Record]:
    quiz, seed = shared
    return [draw_record(quiz, seed, owner, index) for index in pick_problems(quiz, seed, owner)]


class Distinct:
    """Keeps the variants of one build different. On a clash, the later one is drawn again."""

    def __init__(self, quiz: Quiz, seed: str, issued: Iterable[Record] = ()) -> None:
        self._quiz, self._seed = quiz, seed
        self._seen: dict[str, set[bytes]] = defaultdict(set)
        self._exhausted: set[str] = set()
        # As a problem's variants run out, nearly every draw repeats an earlier one.
        self._verdicts: Verdicts = {}
        for record in issued:
            self._is_new(record)

    @classmethod
    def of(cls, key: Key) -> Self:
        return cls(key.quiz, key.seed, (record for s in key.sheets for record in s.questions))

    def _is_new(self, record: Record) -> bool:
        if "data" not in record:
            return True
        seen = self._seen[self._quiz.problems[record["problem"]].identity]
        before = len(seen)
        seen.add(sha256(json.dumps(record["data"], sort_keys=True).encode()).digest()[:12])
        return len(seen) > before

    def admit(self, owner: str, record: Record) -> Record:
        problem = self._quiz.problems[index := record["problem"]]
        attempt = 0
        while not self._is_new(record) and problem.identity not in self._exhausted:
            attempt += 1
            found = len(self._seen[problem.identity])
            if attempt <= min(_LEAST_REDRAWS + 10 * found, 20 * _LEAST_REDRAWS):
                variant = draw_for(self._quiz, self._seed, owner, index, attempt, self._verdicts)
                record = record_of(variant, index)
            elif self._quiz.spec.repeats:
                self._exhausted.add(problem.identity)
            else:
                cause = f"only {found:,} distinct fair variants of “{problem.title}” could be drawn"
                remedy = "widen its ranges, or allow sharing with --repeats"
                raise problem.source.error(cause, remedy, "generate")
        return record


def deal(
    key: Key, students: Sequence[Student], runner: Runner, distinct: Distinct | None = None
) -> Key:
    """The key with a sheet for each student who has none. Issued variants stay as they are.
    Whoever deals one sheet after another keeps the key's `distinct`, which is slow to make."""
    quiz, seed = key.quiz, key.seed
    listed = {student.id.casefold(): student for student in students}
    again = {s.student.id: listed.pop(s.student.id.casefold(), None) for s in key.sheets}
    unlisted = Directory(Student(*s.student[:2]) for s in key.sheets if not again[s.student.id])
    newcomers = []
    for student in listed.values():
        if issued := _issued_as(student, unlisted):
            # An id that replaces an address is another name, which a response may bear.
            new_id = (student.id,) if is_email(issued.id) else ()
            again[issued.id] = student._replace(aliases=(*student.aliases, *new_id))
        else:
            newcomers.append(student)
    sheets = [_renamed(s, again[s.student.id] or s.student) for s in key.sheets]
    count = quiz.spec.versions
    versions = [
        ascii_uppercase[n % count] if count else ""
        for n in range(len(sheets), len(sheets) + len(newcomers))
    ]
    owners = [f"version {v}" if v else s.id for s, v in zip(newcomers, versions, strict=True)]

    dealt = {f"version {sheet.version}": sheet.questions for sheet in sheets if sheet.version}
    distinct = distinct or Distinct.of(key)
    waiting = [owner for owner in dict.fromkeys(owners) if owner not in dealt]
    seconds = _SECONDS_PER_VARIANT * sum(p.pick for p in quiz.pools)
    drawn = runner.map("Drawing", _draw_sheet, (quiz, seed), waiting, seconds)
    for owner, records in zip(waiting, drawn, strict=True):
        dealt[owner] = tuple(distinct.admit(owner, record) for record in records)

    stems = {sheet.stem.casefold() for sheet in sheets}
    codes = {sheet.code for sheet in sheets}
    for student, owner, version in zip(newcomers, owners, versions, strict=True):
        code = f"Version {version}" if version else _sheet_code(codes)
        stem = file_stem(student.id, stems)
        sheets.append(Sheet(student, stem, code, _private_code(), dealt[owner], version))
    return replace(key, sheets=tuple(sheets))


def _issued_as(student: Student, unlisted: Directory) -> Student | None:
    """Who they were in the key, if a spreadsheet has retyped their id or it was their address.

    With a second sheet, their answers would be marked against numbers that they never saw.
    """
    names = (student.id, *filter(is_email, student.aliases))
    found = list(dict.fromkeys(issued for name in names for issued in unlisted.find(name)))
    if not found:
        return None
    first = found[0]
    if found[1:] or (first.name and student.name and first.name != student.name):
        cause = f"`{student.id}` may be `{first.id}`, who has a sheet already"
        raise InputError(cause, f"write the id as `{first.id}` or, if they are two, list both")
    return first


def _renamed(sheet: Sheet, listed: Student) -> Sheet:
    old = sheet.student
    details = (now or then for now, then in zip(listed[1:], old[1:], strict=True))
    return sheet._replace(student=Student._make((old.id, *details)))
