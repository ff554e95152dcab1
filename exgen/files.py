"""Reading users' files, and writing ours so that a crash never leaves half of one."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from exgen.errors import InputError

MEGABYTE = 1 << 20


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", "check the path", path) from None
    if len(content) > limit:
        raise InputError(f"is larger than {limit // MEGABYTE} MB", "split it", path)
    return content


def decode(content: bytes, path: Path) -> str:
    import chardet

    # Windows-1250 is left out: in a short list of names it cannot be told from Windows-1252.
    encodings = (
        "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 "
        "cp1252 cp1251 cp1253 cp1254 cp932 cp949 gb18030"
    )
    found = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=encodings.split()
    )["encoding"]
    try:
        return content.decode(found or "no encoding")
    except (LookupError, UnicodeError):
        raise InputError("is not a text file", "save it as UTF-8 text", path) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the file's place in one step unless the block fails."""
    draft = path.parent / f".{path.name}.{os.getpid()}.tmp"
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, content: str | bytes, *, durable: bool = False) -> None:
    """Replace the file in one step. A `durable` one also survives a power cut."""
    if path.is_dir():
        raise InputError("is a folder", "name a file", path)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with replacing(path) as draft, draft.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
    except OSError as error:
        # It names the draft or, on a full disk, no file at all.
        raise OSError(error.errno, error.strerror, str(path)) from None


def file_stem(name: str, taken: set[str]) -> str:
    """A file name for `name` that every system allows. It is added to `taken`, and differs from
    those already there even where file names ignore case."""
    stem = re.sub(r"[^\w@+-]+", "_", unicodedata.normalize("NFC", name))[:60].lstrip("-") or "_"
    if re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", stem):  # Windows devices
        stem += "_"
    unique, copy = stem, 1
    while unique.casefold() in taken:
        copy += 1
        unique = f"{stem}~{copy}"
    taken.add(unique.casefold())
    return unique
