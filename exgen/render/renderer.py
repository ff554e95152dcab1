"""Whole papers and handouts as files."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cache, cached_property, lru_cache, partial
from pkgutil import resolve_name
from typing import Any
from unicodedata import normalize

from exgen.document import Handout, Illustration, Look, Paper
from exgen.document.paper import USUAL_TYPE_SIZE
from exgen.errors import InputError, suggest
from exgen.messages import Language
from exgen.render import templates
from exgen.render.figures.svg import bitmap_svg
from exgen.render.formats import pdf
from exgen.render.formats.heading import heading_of
from exgen.render.formats.page_codes import SPOTS, Payloads, Scannable, with_codes
from exgen.render.formats.pdf_files import split_pdf
from exgen.render.formats.writer import Writer, printable

FORMATS = ("md", "tex", "pdf", "html")
ALL_FORMATS = (*FORMATS, "docx")
"""With the one that needs an extra."""
_REMEMBERED = {"inline": 2048, "cell": 2048, "equation": 256, "grid": 256, "table": 64}
# Each is imported when first asked for, with the suffix of the templates that it fills.
_WRITERS = {
    "md": ("markdown:MarkdownWriter", "md"),
    "docx": ("word:PandocMarkdown", "md"),
    "html": ("html:SheetWriter", "html"),
    "tex": ("latex:LatexWriter", "tex"),
    "pdf": ("typst:TypstWriter", "typ"),
    "form": ("typst_forms:FormWriter", "typ"),
}
_LOGO = "logo.png"
_TYPST_STYLE = "typst/style.typ"
_SHEETS_PAGES = """query(<sheet-start>).zip(query(<sheet-end>)).map(
  ends => ends.map(end => end.location().page()))"""
_TYPST_PLACE = re.compile(r"┌─ .*?([\w.-]+):(\d+):\d+")


def known_formats(formats: Iterable[str]) -> tuple[str, ...]:
    """Those that a user names, each once. It refuses any that cannot be written here."""
    names = tuple(dict.fromkeys(name.strip().lower() for name in formats))
    for name in names or ("",):
        if name not in ALL_FORMATS:
            raise InputError(f"unknown format `{name}`", suggest(name, ALL_FORMATS))
    if "docx" in names:
        from exgen.render.formats import word

        word.require_extra()
    return names


class Renderer:
    """Make one and reuse it: it keeps compiled templates and the logo."""

    def __init__(self, look: Look = templates.PLAIN_LOOK) -> None:
        self.look = look
        self._environment = cache(partial(templates.sheet_environment, look))
        self._typesetter = cache(self._new_typesetter)
        self._writer = cache(_remembering)

    def render(self, document: Paper | Handout, format: str, stem: str) -> dict[str, bytes]:
        """File names and their contents: `stem.format` first, then any pictures it refers to."""
        name = f"{stem}.{format}"
        if format == "pdf":
            return {name: self._typeset([document], tagged=_is_form(document))[0]}
        if format == "docx":
            return {name: self._docx(document)}
        text, pictures = self._fill(document, format, stem)
        if format == "tex":
            from exgen.render.formats.latex_letters import with_declarations

            text = with_declarations(text)
        logo = {_LOGO: self._logo.content} if self._logo and format != "html" else {}
        return {name: text.encode(), **pictures, **logo}

    @property
    def can_stack(self) -> bool:
        """Whether papers can be set together. An instructor's template may count the pages."""
        return not self._own_typst("paper")

    def scannable(
        self, papers: Sequence[Paper], codes: Sequence[Payloads], *, tagged: bool = True
    ) -> Scannable:
        """A few students' papers as one PDF with corner codes, each starting on a fresh leaf."""
        content, (spots, spans) = self._typeset(papers, f"({SPOTS}, {_SHEETS_PAGES})", tagged)
        return with_codes(content, spots, spans, codes)

    def solutions(self, papers: Sequence[Paper]) -> list[bytes]:
        """A PDF of each. Set together, they share the work of embedding their fonts."""
        content, spans = self._typeset(papers, _SHEETS_PAGES if papers[1:] else "")
        return split_pdf(content, spans) if spans else [content]

    def missing_glyphs(self, text: str, format: str = "pdf") -> set[str]:
        """The characters of `text` that the format cannot print on this machine."""
        if format == "tex":
            from exgen.render.formats.latex_letters import spelling

            return {c for c in set(normalize("NFC", printable(text))) if spelling(c) is None}
        return pdf.missing_glyphs(text) if format == "pdf" else set()

    @cached_property
    def _logo(self) -> Illustration | None:
        return pdf.as_picture(pdf.logo_png(self.look.logo)) if self.look.logo else None

    def _new_typesetter(self, language: Language, system_fonts: bool) -> pdf.Typesetter:
        from exgen.render.formats.typst import POSITIONS_FILE

        jinja = self._environment(language, True)
        values = {templates.WRITER: self._writer("pdf", language, USUAL_TYPE_SIZE)}
        files = {
            "words.typ": templates.fill(jinja, "typst/words.typ", values, self.look).encode(),
            "style.typ": templates.source(self.look, _TYPST_STYLE)[0].encode(),
            "positions.typ": POSITIONS_FILE.encode(),
            "forms.typ": (templates.built_in() / "typst/forms.typ").read_bytes(),
        }
        if self._logo:
            files["logo.svg"] = bitmap_svg(self._logo.address, *self._logo.pixels).encode()
        return pdf.Typesetter(files, system_fonts)

    def _fill(
        self, document: Paper | Handout, format: str, stem: str = ""
    ) -> tuple[str, dict[str, bytes]]:
        """The document's source, and the pictures that go beside it."""
        size, suffix = _type_size(document), _WRITERS[format][1]
        size = max(size, USUAL_TYPE_SIZE) if format == "tex" else size  # it has no compact layout
        writer = self._writer(format, document.language, size)
        writer.start(stem)
        logo = self._logo and (self._logo.address if suffix == "html" else _LOGO)
        kind = _kind(document)
        # Not the Look itself: through its paths, a template could read and write any file.
        look = {"course": self.look.course, "header": self.look.header, "paper": self.look.paper}
        values: dict[str, object] = {
            kind: document,
            "look": look,
            "logo": logo or "",
            "is_built_in": not self.look.templates,
            templates.WRITER: writer,
        }
        if isinstance(document, Paper):
            values["heading"] = heading_of(document)
        name = f"{'typst' if suffix == 'typ' else suffix}/{kind}.{suffix}"
        jinja = self._environment(document.language, suffix in ("tex", "typ"))
        return templates.fill(jinja, name, values, self.look), writer.files

    def _docx(self, document: Paper | Handout) -> bytes:
        from exgen.render.formats import word

        size, language = _type_size(document), document.language
        text, _ = self._fill(document, "docx")
        heading = heading_of(document) if isinstance(document, Paper) else None
        owner = " · ".join(filter(None, (heading.owner, heading.code))) if heading else ""
        values = {"paper": self.look.paper, "type_size": size, "owner": printable(owner)}
        jinja = templates.environment(language=language)
        return word.docx(text, lambda name: jinja.get_template(name).render(values), self._logo)

    def _own_typst(self, kind: str) -> list[str]:
        names = _TYPST_STYLE, f"typst/{kind}.typ"
        return [name for name in names if templates.override(self.look, name)]

    def _typeset(
        self, documents: Sequence[Paper | Handout], asked: str = "", tagged: bool = False
    ) -> tuple[bytes, Any]:
        """Tags serve screen readers, and are most of the file."""
        from typst import TypstError

        from exgen.render.formats.typst import at_position

        source, *others = (self._fill(d, "form" if _is_form(d) else "pdf")[0] for d in documents)
        if others:
            leaves = "".join(f"[{sheet}]" for sheet in (source, *others))
            source = f'#import "style.typ": leaves\n#leaves("{self.look.paper}"){leaves}'
        source = f'#import "forms.typ";{source}'  # on the first line, to keep the lines' numbers
        own = self._own_typst(_kind(documents[0]))  # They may name any font on the system.
        setter = self._typesetter(
            documents[0].language, bool(own) or pdf.needs_system_fonts(source)
        )
        if not own:
            return setter.export(at_position(source), asked, pdf_tags=tagged)
        try:
            return setter.export(source, asked, pdf_tags=tagged)
        except TypstError as error:
            raise self._located(error.message, error.diagnostic, source, own) from None

    def _located(self, message: str, diagnostic: str, source: str, own: list[str]) -> InputError:
        """Typst's complaint, placed in the instructor's file."""
        place = _TYPST_PLACE.search(diagnostic)
        in_style = bool(place and place[1] == "style.typ")
        name = own[0] if in_style else own[-1]
        text, path = templates.source(self.look, name)
        line = None
        if place and in_style and name == _TYPST_STYLE:
            line = int(place[2])
        elif place and not in_style and name != _TYPST_STYLE:
            # Typst counts the lines of the filled-in template, so look for its origin.
            lines = text.split("\n")
            faulty = source.split("\n")[int(place[2]) - 1]
            line = next(
                (lines.index(x) + 1 for x in get_close_matches(faulty, lines, 1, 0.5)), None
            )
        return InputError(message, templates.REMEDY, path, line)


def _remembering(format: str, language: Language, type_size: float) -> Writer:
    """Sheets share most of their words and boxes, and each shares its tables with its solution."""
    writer: Writer = resolve_name(f"exgen.render.formats.{_WRITERS[format][0]}")(
        language, type_size
    )
    for method, most in _REMEMBERED.items():
        setattr(writer, method, lru_cache(most)(getattr(writer, method)))
    return writer


def _type_size(document: Paper | Handout) -> float:
    return document.type_size if isinstance(document, Paper) else USUAL_TYPE_SIZE


def _is_form(document: Paper | Handout) -> bool:
    return isinstance(document, Paper) and not document.is_solution


def _kind(document: Paper | Handout) -> str:
    return "paper" if isinstance(document, Paper) else "handout"
