"""What `exgen practice` starts with: a sheet's questions, a topic or one problem."""

import os
import sys
from contextlib import suppress
from itertools import chain
from pathlib import Path

from exgen.bank import bank_files
from exgen.errors import InputError, suggest
from exgen.messages import ENGLISH, find_language, text
from exgen.practice.codes import codes_on_sheet, is_code, read_code
from exgen.practice.library import Exercise, Library, bank_library, own_library, topic_title
from exgen.practice.menus import Quit
from exgen.practice.terminal import Course, check_sheet
from exgen.spec.loading import require_language

_SHEETS = (".pdf", ".html", ".md", ".tex", ".txt", ".docx")


def practise(
    words: str, first: int, seed: int | None, language: str | None, progress: Path
) -> None:
    """`first` is the number of a sheet's question, and `seed` is for any other problem."""
    if sys.platform != "win32" and sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401 (gives `input` its arrow keys)
    with suppress(Quit):
        if words.lower().endswith(_SHEETS) or is_code(words):
            _check_sheet(words, first, language)
        else:
            library, pool = _named(words, language)
            course = Course(library, progress)
            course.run(pool if words else course.choose_topic(), seed)


def _check_sheet(words: str, first: int, language: str | None) -> None:
    own = find_language(language) if language else ENGLISH
    codes = codes_on_sheet(Path(words), own) if words.lower().endswith(_SHEETS) else [words]
    if first > len(codes):
        said = text(
            "There is no question %(number)s. Choose from 1 to %(last)s.",
            number=first,
            last=len(codes),
        )
        raise InputError(own.plain(said))
    variants = [read_code(code, own) for code in codes[first - 1 :]]
    require_language(variants[0].language, language)
    check_sheet(variants, first)


def _named(words: str, language: str | None) -> tuple[Library, list[Exercise]]:
    library = bank_library(language=language)
    as_listed = {library.language.value(topic_title(t)).lower(): t for t in library.topics}
    name = as_listed.get(words.lower(), words.lower().replace("_", "-"))
    if name in library.topics:
        return library, library.topics[name]
    if name in library.exercises:
        return library, [library.exercises[name]]
    if name in bank_files() or os.path.exists(words) or name.endswith((".yaml", ".yml")):  # noqa: PTH110 (Path.exists raises on an over-long name)
        library = own_library([words], language)
        return library, list(library.exercises.values())
    if pool := [*chain(*bank_library(words, language).topics.values())]:
        return library, pool
    remedy = suggest(name, (*library.topics, *library.exercises), suggest(name, library.topics))
    raise InputError(f"no topic or problem matches `{words}`", remedy)
