"""Jinja, sandboxed, over our templates and the instructor's overrides."""

import traceback
from collections.abc import Mapping
from functools import lru_cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

from jinja2 import (
    Environment,
    FunctionLoader,
    StrictUndefined,
    TemplateNotFound,
    pass_context,
    select_autoescape,
)
from jinja2.loaders import split_template_path
from jinja2.runtime import Context
from markupsafe import Markup

from exgen.document import Code, Emphasis, Grid, Look, Math, Strong
from exgen.errors import InputError
from exgen.files import MEGABYTE, decode, noted, read_bytes
from exgen.messages import ENGLISH, Language, Message, counted, text
from exgen.render.formats.fitting import is_compact, is_long
from exgen.render.formats.html import html_blocks, html_inline
from exgen.render.formats.page_breaks import runs
from exgen.render.formats.qr import symbol
from exgen.render.formats.writer import marks_text, option_letter, printable
from exgen.sandbox import Sandbox

PLAIN_LOOK = Look()
WRITER = "the writer"
"""Its key among a template's values. With a space in it, no template can name it."""
_ALLOWANCE = 100_000_000, 20.0
_OF_WRITER = "answers", "apart", "blocks", "body", "breadth", "formulas", "grid", "inline", "room"
ANGLED: Mapping[str, Any] = {
    "block_start_string": "<%", "block_end_string": "%>",
    "variable_start_string": "<<", "variable_end_string": ">>",
    "comment_start_string": "<#", "comment_end_string": "#>",
}  # fmt: skip
"""In place of Jinja's braces, which TeX and Typst need."""
REMEDY = "correct the template, or remove it to use the built-in one"


def built_in() -> Path:
    return Path(str(import_module("exgen.templates").__file__)).parent


def override(look: Look, name: str) -> Path | None:
    """The instructor's own copy of a template, if there is one."""
    if look.templates is None:
        return None
    if not look.templates.is_dir():
        noted(look.templates)
        raise InputError("is not a folder of templates", "check the path", look.templates)
    return look.templates / name if noted(look.templates / name).is_file() else None


def source(look: Look, name: str) -> tuple[str, Path]:
    if path := override(look, name):
        return decode(read_bytes(path, MEGABYTE), path), path
    path = built_in() / name
    return path.read_text(encoding="utf-8"), path


def speak(jinja: Environment, language: Language, *, is_html: bool = True) -> None:
    """Give templates `text`, `counted`, the filters `marks` and `words`, and the tag `lang`."""

    def worded(message: Message) -> str | tuple[str, ...]:
        """It is escaped when printed. A value that is markup, such as a link, stays markup."""
        if not any(isinstance(value, Markup) for _, value in message.values):
            return language.plain(message)
        pieces = tuple(
            piece
            for run, value in language.pieces(message)
            for piece in (run, value if isinstance(value, Markup) else language.value(value))
        )
        return Markup().join(pieces) if is_html else pieces

    jinja.globals.update(
        text=lambda *given, **named: worded(text(*given, **named)),
        counted=lambda *given, **named: worded(counted(*given, **named)),
        lang="en-GB" if language is ENGLISH else language.code,
    )
    jinja.filters["words"] = language.value
    jinja.filters["marks"] = lambda marks: marks_text(marks, language)


def _new_environment(look: Look, **options: Any) -> Environment:
    def load(name: str) -> tuple[str, str, None] | None:
        # `exgen/NAME` is always ours, so that an override can extend the file it replaces.
        chosen = PLAIN_LOOK if name.startswith("exgen/") else look
        try:
            found, path = source(chosen, "/".join(split_template_path(name.removeprefix("exgen/"))))
        except OSError:
            return None
        return found, str(path), None

    # The sandbox checks every attribute, which our own templates need not pay for.
    made = (partial(Sandbox, _ALLOWANCE) if look.templates else Environment)(
        loader=FunctionLoader(load),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        **options,
    )
    made.filters.update(letter=option_letter, css_string=_css_string)
    return made


@lru_cache(maxsize=16)  # keeps its compiled templates
def environment(look: Look = PLAIN_LOOK, language: Language = ENGLISH) -> Environment:
    """For pages and exports, with the filters `blocks` and `inline`.

    `html/content.css` styles what those filters write inside an element of class `exgen`.
    """
    made = _new_environment(look, autoescape=select_autoescape(("html", "xml", "svg")))
    speak(made, language)
    made.filters.update(blocks=html_blocks, inline=html_inline)
    return made


def sheet_environment(look: Look, language: Language, angled: bool) -> Environment:
    """For sheets. Whatever a template prints goes through its writer, so text stays text."""

    @pass_context
    def written(context: Context, value: object) -> Markup:
        if isinstance(value, Markup):
            return value
        if isinstance(value, tuple) and any(isinstance(piece, Markup) for piece in value):
            return Markup().join(written(context, piece) for piece in value)
        is_inline = isinstance(value, str | tuple | Math | Strong | Emphasis | Code)
        return Markup(context[WRITER].inline(value if is_inline else str(value)))

    def of_writer(method: str, context: Context, *given: object) -> object:
        result = getattr(context[WRITER], method)(*given)
        return Markup(result) if isinstance(result, str) else result

    brackets = ANGLED if angled else {}
    made = _new_environment(look, autoescape=True, finalize=written, **brackets)
    speak(made, language, is_html=False)
    made.filters.update({n: pass_context(partial(of_writer, n)) for n in _OF_WRITER}, symbol=symbol)
    made.globals.update(runs=runs)
    made.tests.update(long=pass_context(_is_long), compact=is_compact)
    return made


def _is_long(context: Context, grid: Grid) -> bool:
    return is_long(grid, context[WRITER].line)


def _css_string(text: str | tuple[str, ...]) -> str:
    if isinstance(text, tuple):
        return Markup(" ").join(p if isinstance(p, Markup) else _css_string(p) for p in text if p)
    escaped = (c if c.isalnum() or c == " " else f"\\{ord(c):06x} " for c in printable(text))
    return Markup(f'"{"".join(escaped)}"')


def fill(jinja: Environment, name: str, values: Mapping[str, object], look: Look) -> str:
    """Render a template. A fault inside one of the instructor's is an InputError with its line."""
    try:
        return jinja.get_template(name).render(values)
    except InputError:
        raise
    except Exception as error:
        # Jinja rewrites tracebacks so that frames name the template's file and line.
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            if look.templates and Path(frame.filename).is_relative_to(look.templates):
                cause = (
                    f"there is no template `{error}`"
                    if isinstance(error, TemplateNotFound)
                    else str(error)
                )
                raise InputError(cause, REMEDY, frame.filename, frame.lineno) from None
        raise
