import os
import sys
from contextlib import suppress
from itertools import chain
from pathlib import Path

import click

from exgen.cli._shared import language_option, text_width
from exgen.errors import InputError, suggest

_SHEETS = (".pdf", ".html", ".md", ".tex", ".txt")


@click.command("practice")
@click.argument("topic", nargs=-1)
@click.option("--seed", type=int, help="Which variant to start with. Default: a fresh one.")
@click.option("--question", type=click.IntRange(1), help="On a sheet, the question to start at.")
@language_option
def command(
    topic: tuple[str, ...], seed: int | None, question: int | None, language: str | None
) -> None:
    """Work problems step by step, with feedback at once.

    TOPIC is a topic, a name or words from `exgen list`, a problem file or a folder of them; or a
    practice sheet's file, or a check code printed on it. Without it, you choose a topic.
    """
    from exgen.practice.menus import Quit

    if sys.platform != "win32" and sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401 (gives `input` its arrow keys)
    words = " ".join(topic)
    with suppress(Quit):
        if not _check_sheet(words, question or 1, language):
            _practise(words, seed, language)


def _check_sheet(words: str, first: int, language: str | None) -> bool:
    from exgen.messages import ENGLISH, find_language, text
    from exgen.practice.codes import codes_on_sheet, is_code, read_code
    from exgen.practice.terminal import check_sheet
    from exgen.spec.loading import require_language

    own = find_language(language) if language else ENGLISH
    if words.lower().endswith(_SHEETS):
        codes = codes_on_sheet(Path(words), own)
    elif is_code(words):
        codes = [words]
    else:
        return False
    if first > len(codes):
        said = text(
            "There is no question %(number)s. Choose from 1 to %(last)s.",
            number=first,
            last=len(codes),
        )
        raise InputError(own.plain(said))
    variants = [read_code(code, own) for code in codes[first - 1 :]]
    require_language(variants[0].language, language)
    check_sheet(variants, text_width(), first)
    return True


def _practise(words: str, seed: int | None, language: str | None) -> None:
    from exgen.bank import bank_files
    from exgen.practice.library import bank_library, own_library, topic_title
    from exgen.practice.terminal import Course

    library = bank_library(language=language)
    as_listed = {library.language.value(topic_title(t)).lower(): t for t in library.topics}
    name = as_listed.get(words.lower(), words.lower().replace("_", "-"))
    if name in library.topics:
        pool = library.topics[name]
    elif name in library.exercises:
        pool = [library.exercises[name]]
    elif name in bank_files() or os.path.exists(words) or name.endswith((".yaml", ".yml")):  # noqa: PTH110 (Path.exists raises on an over-long name)
        library = own_library([words], language)
        pool = list(library.exercises.values())
    elif not (pool := [*chain(*bank_library(words, language).topics.values())]):
        remedy = suggest(name, (*library.topics, *library.exercises), suggest(name, library.topics))
        raise InputError(f"no topic or problem matches `{words}`", remedy)
    course = Course(library, Path(click.get_app_dir("exgen")) / "progress.txt", text_width())
    course.run(pool if words else course.choose_topic(), seed)
