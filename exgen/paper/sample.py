"""A stack of scripts with made-up handwriting, as if from a copier."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from io import BytesIO
from itertools import groupby
from pathlib import Path
from random import Random

import pypdfium2
from PIL import Image

from exgen.document.layout import Area
from exgen.paper.pen import Pen
from exgen.paper.stack import rendered
from exgen.records.print_files import layout

DOTS_AN_INCH = 200
SCALE = DOTS_AN_INCH / 25.4


def filled_pages(
    folder: Path,
    answers: Mapping[str, Mapping[str, str]],
    samples: Mapping[str, Sequence[Image.Image]] | None = None,
) -> Iterator[tuple[str, Image.Image]]:
    """Each page with boxes of the students in `answers`, and whose it is."""
    wanted = (box for box in layout(folder) if box.id in answers)
    with closing(pypdfium2.PdfDocument(folder / "instructor" / "print.pdf")) as printed:
        for (who, number), boxes in groupby(wanted, lambda box: (box.id, box.page)):
            page, pen = (
                rendered(printed[number - 1], DOTS_AN_INCH / 72),
                Pen(number, SCALE, samples),
            )
            for box in boxes:
                area, text = Area(box.x, box.y, box.width, box.height), answers[who].get(box.box)
                if text and box.option is None:
                    pen.write(page, area, text)
                elif text and str(box.option).casefold() in text.casefold().split(", "):
                    pen.tick(page, area)
            yield who, page


def stack_pdf(folder: Path, answers: Mapping[str, Mapping[str, str]]) -> bytes:
    chance, content = Random(0), BytesIO()
    pages = [
        page.rotate(chance.uniform(-1, 1), Image.Resampling.BILINEAR, fillcolor=255)
        for _, page in filled_pages(folder, answers)
    ]
    chance.shuffle(pages)
    pages[0].save(content, "PDF", save_all=True, append_images=pages[1:], resolution=DOTS_AN_INCH)
    return content.getvalue()
