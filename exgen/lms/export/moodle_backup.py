"""A backup of one activity, which Moodle restores as the finished quiz."""

import zlib
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, groupby
from tarfile import BLOCKSIZE

from exgen.lms.export.layout import LmsWriter
from exgen.lms.export.moodle_records import CONTEXT, FILES, NULL, QUESTIONS, category_id, in_tar
from exgen.lms.export.moodle_xml import category_name, shown_name
from exgen.lms.export.package import Contents, Filled, xml
from exgen.lms.export.spool import Piece

_ACTIVITY = "activities/quiz_1"
_OF_THE_ACTIVITY = "module", "quiz", "grades", "inforef"
# Moodle refuses a backup without these files. Each has its root element.
_EMPTY = {
    f"{_ACTIVITY}/roles": "roles",
    "roles": "roles_definition",
    "groups": "groups",
    "scales": "scales_definition",
    "outcomes": "outcomes_definition",
}
_BATCH = 2_000_000
_GZIP = 16 + zlib.MAX_WBITS
_QUESTIONS = "\0"


def backup(contents: Contents, filled: Filled) -> bytes:
    """A tar file, since it compresses the figures together, and a zip file each by itself."""
    quiz, slots = contents.quiz, [slot for slot, _ in filled]
    sections = groupby(enumerate(slots, 1), lambda numbered: numbered[1].section)
    values = {
        "quiz": quiz,
        "name": contents.name,
        "tag": contents.tag,
        "instructions": LmsWriter().blocks(quiz.instructions),
        "slots": slots,
        "sections": [(next(own)[0], quiz.sections[index]) for index, own in sections],
        "total": sum(slot.marks for slot in slots),
        "context": CONTEXT,
        "null": NULL,
        "category_id": category_id,
        "category_name": category_name,
        "shown_name": shown_name,
        "questions": _QUESTIONS,
    }

    def written(template: str) -> bytes:
        return "".join(xml(f"moodle/{template}", **values)).encode()

    def entry(name: str, *pieces: bytes | Piece) -> Iterator[bytes]:
        size = sum(piece.size if isinstance(piece, Piece) else len(piece) for piece in pieces)
        return in_tar(name, size, contents.joined(pieces))

    *starts, end = written("questions").split(_QUESTIONS.encode())
    questions: list[bytes | Piece] = []
    for start, (_, own) in zip(starts, filled, strict=True):
        questions += start, *(question[QUESTIONS] for question in own)
    every = [question for _, own in filled for question in own]
    figures = {name: own[name] for own in every for name in own if name.startswith("files/")}
    tar = chain(
        entry("moodle_backup.xml", written("moodle_backup")),
        *(entry(f"{_ACTIVITY}/{name}.xml", written(name)) for name in _OF_THE_ACTIVITY),
        *(entry(f"{name}.xml", f"<{root}/>".encode()) for name, root in _EMPTY.items()),
        entry(QUESTIONS, *questions, end),
        entry(FILES, b"<files>\n", *(question[FILES] for question in every), b"</files>"),
        map(contents.read, figures.values()),
        [bytes(2 * BLOCKSIZE)],
    )
    # A gzip file may be several in a row, so the cores share the work. Nothing carries a time,
    # so the same seed gives the same bytes.
    with ThreadPoolExecutor(contents.workers) as pool:
        return b"".join(pool.map(partial(zlib.compress, wbits=_GZIP), _batches(tar)))


def _batches(pieces: Iterable[bytes]) -> Iterator[bytearray]:
    batch = bytearray()
    for piece in pieces:
        if len(batch) > _BATCH:
            yield batch
            batch = bytearray()
        batch += piece
    yield batch
