"""Reading users' files, and writing ours so that a crash never leaves half of one."""

import codecs
import os
import re
import shutil
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import wraps
from pathlib import Path
from typing import ParamSpec, TypeVar

from exgen.errors import InputError, notice

MEGABYTE = 1 << 20
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp932", "cp949", "gb18030")
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1f]")  # in UTF-16, or in what is not text
_named_code_page: ContextVar[str | None] = ContextVar("code page", default=None)
StrPath = str | os.PathLike[str]
FileStamp = tuple[int, ...]
_noted: ContextVar[dict[Path, FileStamp] | None] = ContextVar("files in use", default=None)
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def file_stamp(path: Path) -> FileStamp:
    """It differs after each save, in place or by renaming. A missing file has an empty one."""
    try:
        found = path.stat()
    except (OSError, ValueError):
        return ()
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


@contextmanager
def noting_files(stamps: dict[Path, FileStamp]) -> Iterator[None]:
    """Meanwhile, each file that is read or looked for is added, with its stamp from just before."""
    token = _noted.set(stamps)
    try:
        yield
    finally:
        _noted.reset(token)


def noted(path: Path) -> Path:
    if (stamps := _noted.get()) is not None:
        stamps.setdefault(path, file_stamp(path))
    return path


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with noted(path).open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", "check the path", path) from None
    if len(content) > limit:
        raise InputError(f"is larger than {limit // MEGABYTE} MB", "split it", path)
    return content


def decode(content: bytes, path: Path) -> str:
    if not _CONTROL.search(content):
        with suppress(UnicodeError):  # Most files are UTF-8, and guessing is slow to start.
            return content.decode("utf-8-sig")
    import chardet

    found = chardet.detect(
        content,
        max_bytes=len(content) + 1,
        include_encodings=_UNICODE + _CODE_PAGES,
        compat_names=False,
    )["encoding"]
    named = None if found in _UNICODE else _named_code_page.get()
    try:
        text = content.decode(named or found or "no encoding")
    except (LookupError, UnicodeError):
        cause = f"is not text in {named}" if named else "is not a text file"
        raise InputError(cause, "save it as UTF-8 text", path) from None
    if not (named or found in _UNICODE or text.isascii()):
        notice(
            path,
            f"is not UTF-8, and was read as {found}, which gives {_sample(text)}. If that is "
            "wrong, save it as UTF-8, or name its code page with --encoding (in a spec, "
            "`encoding` beside `csv`).",
        )
    return text


def _sample(text: str) -> str:
    """A few cells that between them show the most of the code page."""
    cells = [cell.strip()[:60] for cell in re.split(r'[,;"\t\r\n]', text) if not cell.isascii()]
    unseen = {letter for cell in cells[:200] for letter in cell if not letter.isascii()}
    shown: list[str] = []
    while len(shown) < 3 and (unseen or not shown):
        shown.append(max(cells[:200], key=lambda cell: len(unseen.intersection(cell))))
        unseen.difference_update(shown[-1])
    return ", ".join(f"“{cell}”" for cell in shown)


@contextmanager
def code_page(name: str | None) -> Iterator[None]:
    """Meanwhile, files that are not Unicode are in this code page. One job reads many files,
    and those that exgen wrote are UTF-8 unless a spreadsheet has saved them since."""
    try:
        "".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding `{name}`", "name one such as cp1250") from None
    token = _named_code_page.set(codecs.lookup(name).name if name else _named_code_page.get())
    try:
        yield
    finally:
        _named_code_page.reset(token)


def takes_encoding(job: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Runs a job with its keyword `encoding` as the code page."""

    @wraps(job)
    def run(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> _Result:
        with code_page(str(options.get("encoding") or "")):
            return job(*arguments, **options)

    return run


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the file's place in one step unless the block fails."""
    draft = path.parent / f".{path.name}.{os.getpid()}.tmp"
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def drafting(out: Path, job: str) -> Iterator[Path]:
    """A private folder in which everything is written before it is moved into `out`. The job must
    have `out` to itself, for any such folder that a killed run left there is removed."""
    for abandoned in out.glob(f".{job}-[0-9]*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    draft = out / f".{job}-{os.getpid()}"
    draft.mkdir(0o700, parents=True)
    try:
        yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)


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
