"""PDF and PNG through Typst, offline.

Typst keeps a pool of threads, so a process forked after it has compiled anything hangs when it
compiles. It is imported only to compile, which tells `exgen.parallel` to stop forking.
"""

from __future__ import annotations

import json
import re
import struct
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, cast

from exgen.document import Figure, Illustration
from exgen.errors import InputError
from exgen.files import MEGABYTE, read_bytes
from exgen.render.figures.svg import figure_svg
from exgen.render.formats.writer import printable
from exgen.render.maths.typst import quoted

if TYPE_CHECKING:
    from typst import Fonts

_LOGO_TYPES = (".png", ".jpg", ".jpeg", ".svg", ".pdf", ".gif", ".webp")
_BEYOND_LATIN = re.compile(r"[^\0-ž]")
_CROPPED = "#set page(width: auto, height: auto, margin: 0pt)\n"
_LOGO_FITTED = """#context if measure(logo(height: 14mm)).width < 55mm { logo(height: 14mm) } else {
  block(height: 14mm, logo(width: 55mm))
}"""


@cache
def _fonts(of_system: bool) -> Fonts:
    import typst

    return typst.Fonts(include_system_fonts=of_system)


class Typesetter:
    """Sets documents that use these files, and can read no others. It parses them only once."""

    def __init__(self, files: Mapping[str, bytes], system_fonts: bool) -> None:
        import typst

        self._files, self._compiler = files, typst.Compiler(font_paths=_fonts(system_fonts))

    def export(self, source: str, asked: str = "", **options: Any) -> tuple[bytes, Any]:
        """The file, and the value in that document of the expression `asked`."""
        # Given in memory, the source is parsed afresh: Typst may panic as it compares a file on
        # disk with the one before. `eval` reads only from disk, where it finds no change.
        main: Any = {"main.typ": source.encode()}  # Typst's stub omits this form.
        with TemporaryDirectory() as root:
            for name, content in {**main, **self._files}.items():
                Path(root, name).write_bytes(content)
            exported = cast(bytes, self._compiler.compile(main, root=root, **options))
            return exported, json.loads(self._compiler.eval(asked)) if asked else None


def needs_system_fonts(source: str) -> bool:
    """They are slow to scan, and Typst's own have most letters."""
    return any(not _has_glyph(letter, False) for letter in _rare_letters(source))


def _rare_letters(text: str) -> set[str]:
    return {letter for letter in _BEYOND_LATIN.findall(text) if letter.isprintable()}


@lru_cache(maxsize=1 << 16)  # compiles a document
def _has_glyph(letter: str, system_fonts: bool) -> bool:
    import typst

    # Typst draws an empty box without a word, unless the file is to be PDF/A.
    try:
        Typesetter({}, system_fonts).export(f"#{quoted(letter)}", pdf_standards="a-2b", timestamp=0)
    except typst.TypstError as error:
        return "could not be displayed" not in error.message
    return True


def missing_glyphs(text: str) -> set[str]:
    letters = _rare_letters(printable(text))
    return {c for c in letters if not _has_glyph(c, False) and not _has_glyph(c, True)}


def figure_png(figure: Figure) -> bytes:
    """At twice the resolution of a screen."""
    source = f'{_CROPPED}#image(bytes({quoted(figure_svg(figure))}), format: "svg")'
    return Typesetter({}, needs_system_fonts(source)).export(source, format="png", ppi=192)[0]


def logo_png(path: Path) -> bytes:
    """The logo at the size it is printed, in the one format that every output takes."""
    import typst

    if path.suffix.lower() not in _LOGO_TYPES:
        raise InputError("is not a picture that can be a logo", "use PNG, JPEG, SVG or PDF", path)
    read_bytes(path, 20 * MEGABYTE)  # Refuses a missing or huge file in our own words.
    file = path.resolve()
    source = f"{_CROPPED}#let logo = image.with({quoted(file.name)})\n{_LOGO_FITTED}".encode()
    try:
        return cast(bytes, typst.Compiler(root=file.parent).compile(source, format="png", ppi=400))
    except typst.TypstError as error:
        raise InputError(f"cannot be drawn ({error.message})", "save it as PNG", path) from None


def as_picture(png: bytes) -> Illustration:
    return Illustration("", png, struct.unpack(">II", png[16:24]))
