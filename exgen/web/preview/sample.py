"""One sheet of a quiz as `build` prints it, and its pages as pictures."""

from hashlib import sha256
from io import BytesIO
from threading import Lock
from typing import NamedTuple

from pypdfium2 import PdfDocument

from exgen.issuing.dealing import pick_problems, record_of
from exgen.issuing.papers import paper
from exgen.records.key import Sheet
from exgen.records.page_codes import PageCode, new_run
from exgen.records.student import Student
from exgen.render.renderer import Renderer
from exgen.spec import Quiz
from exgen.variants import draw_variant

_PIXELS_PER_POINT = 2
_PDFIUM = Lock()  # It must never run in two threads, even on two documents.


class Selection(NamedTuple):
    seed: int = 1
    solved: bool = False


class Sample:
    def __init__(self, quiz: Quiz, choice: Selection, renderer: Renderer) -> None:
        """With the numbers that `solve` and `lint` have for this seed.
        No key holds it, so its codes lead nowhere."""
        seed, version = str(choice.seed), "A" * bool(quiz.spec.versions)
        picked = pick_problems(quiz, seed, "1")
        questions = tuple(record_of(draw_variant(quiz.problems[n], seed), n) for n in picked)
        sheet = Sheet(Student("1"), "1", "SAMPLE", "XXXX-XXXX-XXXX", questions, version)
        content = paper(quiz, sheet, sheet.variants(quiz), solved=choice.solved)
        if choice.solved:
            (self.pdf,) = renderer.solutions([content])
        else:
            run = new_run()
            codes = [lambda page, corner: PageCode(run, 0, page, corner).payload]
            self.pdf = renderer.scannable([content], codes, tagged=False).pdf
        self.name = sha256(self.pdf).hexdigest()[:20]
        with _PDFIUM, PdfDocument(self.pdf) as document:
            self.sizes = [document.get_page_size(index) for index in range(len(document))]

    def png(self, index: int) -> bytes:
        with _PDFIUM, PdfDocument(self.pdf) as document:
            bitmap = document[index].render(_PIXELS_PER_POINT)
            bitmap.to_pil().save(file := BytesIO(), "PNG", compress_level=1)
            bitmap.close()
        return file.getvalue()
