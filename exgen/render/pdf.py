"""PDF and PNG through Typst, offline, and the combined file for printing.

Typst keeps a pool of threads, so a process forked after it has compiled anything hangs when it
compiles. Start worker processes with "spawn" or "forkserver".
"""

from __future__ import annotations

import re
import struct
from base64 import b64encode
from collections.abc import Iterable
from functools import cache, lru_cache
from io import BytesIO
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Literal, cast

from exgen.document import Figure
from exgen.errors import InputError
from exgen.files import MEGABYTE, read_bytes, write_whole
from exgen.render.maths_typst import quoted
from exgen.render.svg import figure_svg
from exgen.render.writer import printable

if TYPE_CHECKING:
    from typst import Compiler

PAPERS_PER_VOLUME = 1000
_LOGO_TYPES = (".png", ".jpg", ".jpeg", ".svg", ".pdf", ".gif", ".webp")
_BEYOND_LATIN = re.compile(r"[^\0-ž]")
_ONE_AT_A_TIME = Lock()  # A compiler refuses a second thread.
_CROPPED = "#set page(width: auto, height: auto, margin: 0pt)\n"
_LOGO_FITTED = """#context if measure(logo(height: 14mm)).width < 55mm { logo(height: 14mm) } else {
  block(height: 14mm, logo(width: 55mm))
}"""


@cache
def _compiler(system_fonts: bool) -> Compiler:
    import typst

    # Without a root, a template could read the working folder.
    root = Path(__file__).parent
    return typst.Compiler(root=root, font_paths=typst.Fonts(include_system_fonts=system_fonts))


def compile_typst(
    source: str,
    files: dict[str, bytes],
    format: Literal["pdf", "png"] = "pdf",
    ppi: float | None = None,
    system_fonts: bool = False,
) -> bytes:
    """The system's fonts are scanned only if asked for, or if Typst's own lack a letter."""
    system_fonts = system_fonts or any(not _has_glyph(c, False) for c in _rare_letters(source))
    project = cast(bytes, {"main.typ": source.encode(), **files})  # Typst's stub omits this form.
    with _ONE_AT_A_TIME:
        return cast(bytes, _compiler(system_fonts).compile(project, format=format, ppi=ppi))


def _rare_letters(text: str) -> set[str]:
    return {letter for letter in _BEYOND_LATIN.findall(text) if letter.isprintable()}


@lru_cache(maxsize=1 << 16)
def _has_glyph(letter: str, system_fonts: bool) -> bool:
    import typst

    # Typst draws an empty box without a word, unless the file is to be PDF/A.
    probe = f"#{quoted(letter)}".encode()
    try:
        with _ONE_AT_A_TIME:
            _compiler(system_fonts).compile(probe, format="pdf", pdf_standards="a-2b", timestamp=0)
    except typst.TypstError as error:
        return "could not be displayed" not in error.message
    return True


def missing_glyphs(text: str) -> set[str]:
    letters = _rare_letters(printable(text))
    return {c for c in letters if not _has_glyph(c, False) and not _has_glyph(c, True)}


def figure_png(figure: Figure) -> bytes:
    """At twice the resolution of a screen."""
    source = f'{_CROPPED}#image(bytes({quoted(figure_svg(figure))}), format: "svg")'
    return compile_typst(source, {}, "png", ppi=192)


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


def data_address(png: bytes) -> str:
    return f"data:image/png;base64,{b64encode(png).decode()}"


def png_as_svg(png: bytes) -> bytes:
    """Typst takes only text files from memory."""
    size = 'width="{}" height="{}"'.format(*struct.unpack(">II", png[16:24]))
    image = f'<image {size} href="{data_address(png)}"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{image}</svg>'.encode()


def join_pdfs(pdfs: Iterable[bytes], out: Path) -> list[Path]:
    """Join papers for double-sided printing, each starting on a fresh leaf.

    Returns the files written. Memory stays flat because, past `PAPERS_PER_VOLUME` papers,
    `print.pdf` continues in `print-2.pdf`, `print-3.pdf` and so on.
    """
    from pypdfium2 import PdfDocument

    waiting = iter(pdfs)
    volumes: list[Path] = []
    while papers := list(islice(waiting, PAPERS_PER_VOLUME)):
        joined, content = PdfDocument.new(), BytesIO()
        for paper in map(PdfDocument, papers):
            joined.import_pages(paper)
            if len(paper) % 2:
                joined.new_page(*paper.get_page_size(0)).close()
            paper.close()
        joined.save(content)
        joined.close()
        volumes.append(out.with_stem(f"{out.stem}-{len(volumes) + 1}") if volumes else out)
        write_whole(volumes[-1], content.getvalue())
    return volumes
