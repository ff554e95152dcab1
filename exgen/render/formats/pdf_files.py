"""Work on finished PDFs: joining them, splitting them, and drawing on Typst's pages."""

import re
import struct
import zlib
from collections.abc import Iterable
from io import BytesIO
from itertools import accumulate, pairwise

_NUMBER = rb"(-?[\d.]+)"
_PAGE_SIZE = re.compile(rb"/MediaBox\[\S+ \S+ %b %b\]" % (_NUMBER, _NUMBER))
_REFERENCE = re.compile(rb"(\d+) 0 R")
_IN_FILE, _IN_STREAM = 1, 2  # the kinds of entry in a cross-reference stream (ISO 32000, 7.5.8)


def join_pdfs(pdfs: Iterable[bytes]) -> bytes:
    """Join papers for double-sided printing, each starting on a fresh leaf."""
    from pypdfium2 import PdfDocument  # late: other formats start sooner without it

    with PdfDocument.new() as joined:
        for content in pdfs:
            with PdfDocument(content) as paper:
                joined.import_pages(paper)
                if len(paper) % 2:
                    joined.new_page(*paper.get_page_size(0)).close()
        joined.save(file := BytesIO())
    return file.getvalue()


def split_pdf(content: bytes, spans: Iterable[tuple[int, int]]) -> list[bytes]:
    """A file for each first and last page, counted from 1."""
    from pypdfium2 import PdfDocument

    files = []
    with PdfDocument(content) as whole:
        for first, last in spans:
            with PdfDocument.new() as part:
                part.import_pages(whole, list(range(first - 1, last)))
                part.save(file := BytesIO())
            files.append(file.getvalue())
    return files


class TypstPdf:
    """A file that Typst wrote, cut into its objects, none of which need be parsed.

    A PDF library would parse them all, and a sheet's tags for screen readers are over a thousand:
    that takes as long as Typst's whole export.
    """

    def __init__(self, content: bytes) -> None:
        table = int(content[content.rindex(b"startxref") :].split()[1])
        entries, trailer = content[table:].split(b"trailer")
        starts = [int(start) for start in re.findall(rb"(\d{10}) 00000 n", entries)]
        ends = dict(pairwise([*sorted(starts), table]))
        self._header = content[: min(starts)]
        self._trailer = trailer[trailer.index(b"/Root") : trailer.rindex(b">>")]
        self._objects = {
            number: content[content.index(b"obj", at) + 4 : content.rindex(b"endobj", at, ends[at])]
            for number, at in enumerate(starts, 1)
        }
        tree = next(body for body in self._objects.values() if body.startswith(b"<</Type/Pages"))
        self._pages = [int(number) for number in _REFERENCE.findall(tree)]
        self._saving_state = self._add_stream(b"q")

    @property
    def page_sizes(self) -> list[tuple[float, float]]:
        """In points."""
        sizes = (_PAGE_SIZE.findall(self._objects[page])[0] for page in self._pages)
        return [(float(width), float(height)) for width, height in sizes]

    def draw(self, index: int, operators: bytes) -> None:
        """Over everything on that page. As an artifact, it is passed over by a screen reader."""
        drawing = self._add_stream(b"Q /Artifact BMC %b EMC" % operators)
        contents = rb"/Contents[%d 0 R \1 %d 0 R]" % (self._saving_state, drawing)
        page = self._pages[index]
        self._objects[page] = re.sub(rb"/Contents (\d+ 0 R)", contents, self._objects[page])

    def _add_stream(self, content: bytes, keys: bytes = b"") -> int:
        number = len(self._objects) + 1
        self._objects[number] = _stream(content, keys)
        return number

    def packed(self) -> bytes:
        """The file again, at half the size: all but its streams go into one compressed stream."""
        plain = {n: body for n, body in self._objects.items() if not body.endswith(b"endstream\n")}
        offsets = accumulate(map(len, plain.values()), initial=0)
        index = b"".join([b"%d %d " % pair for pair in zip(plain, offsets, strict=False)])
        keys = b"/Type/ObjStm/N %d/First %d" % (len(plain), len(index))
        holder = self._add_stream(index + b"".join(plain.values()), keys)
        entries = {number: (_IN_STREAM, holder, at) for at, number in enumerate(plain)}
        file = bytearray(self._header)
        for number, body in self._objects.items():
            if number not in plain:
                entries[number] = _IN_FILE, len(file), 0
                file += b"%d 0 obj\n%bendobj\n" % (number, body)
        start, last = len(file), holder + 1
        entries |= {0: (0, 0, 65535), last: (_IN_FILE, start, 0)}
        table = b"".join([struct.pack(">BII", *entries[number]) for number in range(last + 1)])
        listing = _stream(table, b"/Type/XRef/W[1 4 4]/Size %d%b" % (last + 1, self._trailer))
        return bytes(file) + b"%d 0 obj\n%bendobj\nstartxref\n%d\n%%%%EOF" % (last, listing, start)


def _stream(content: bytes, keys: bytes) -> bytes:
    small = zlib.compress(content, 2)
    return b"<<%b/Filter/FlateDecode/Length %d>>\nstream\n%b\nendstream\n" % (
        keys,
        len(small),
        small,
    )
