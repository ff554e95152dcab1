"""Joining and splitting finished PDFs."""

from collections.abc import Iterable
from io import BytesIO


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
