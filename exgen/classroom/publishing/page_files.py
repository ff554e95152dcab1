"""The folder of feedback pages: which to write, and putting them in place."""

import shutil
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from exgen.classroom.findings import Marked
from exgen.classroom.publishing.feedback import FeedbackPages
from exgen.classroom.publishing.last_run import Run
from exgen.classroom.results import Result, Script
from exgen.files import file_stem

PAGES = "feedback"


class PageFiles(NamedTuple):
    """The desk marks a class again after each pause, and writing the pages is most of that. So a
    page has a seal, which stands for all that it is made from."""

    pages: FeedbackPages
    draft: Path
    shared: str
    """Stands for what every page is made from: the key, the marking rules and the rubrics."""
    reusable: Mapping[str, Path]
    """The last run's pages, by their seals."""

    def write(self, marked: Marked) -> str:
        """Returns the seal. The scores are in it, as another exgen may have made the last page."""
        own = marked.script._replace(number=0, rulings=tuple(marked.script.rulings))
        made_from = self.shared, own, [marks.score for marks in marked.questions]
        seal = sha256(ascii(made_from).encode()).hexdigest()[:20]
        page = self.reusable[seal].read_bytes() if seal in self.reusable else b""
        page = page or self.pages.html(marked).encode(errors="replace")
        _attempt_page(self.draft, marked.script).write_bytes(page)
        return seal


def sealed_pages(out: Path, run: Run) -> dict[str, Path]:
    return {run.pages[p.name]: p for p in (out / PAGES).glob("*.html") if p.name in run.pages}


def wants_pages(out: Path, run: Run | None) -> bool:
    """Unless the last run marked somebody, and left the students' pages out."""
    return not (run and run.scores) or any((out / PAGES).glob("*.html"))


def _attempt_page(draft: Path, script: Script) -> Path:
    """Where an attempt's page waits until it is known which attempt counts."""
    return draft / f"attempt-{script.number}.html"


def gather_pages(results: Sequence[Result], draft: Path) -> dict[str, str]:
    """Returns the seal of each, by its name."""
    (draft / PAGES).mkdir()
    seals, taken = {}, set[str]()
    for result in results:
        # Named as `build` names the sheets, so the absent take their turn too.
        name = f"{file_stem(result.student.id, taken)}.html"
        if result.script:
            _attempt_page(draft, result.script).rename(draft / PAGES / name)
            seals[name] = result.page_seal
    return seals


def swap_pages(pages: Path, draft: Path) -> None:
    """The old pages go even if there are no new ones. Files of any other kind stay."""
    if pages.exists():
        if any(path.suffix != ".html" for path in pages.iterdir()):

            def ours(folder: str, names: list[str]) -> list[str]:
                return [name for name in names if Path(folder) == pages and name.endswith(".html")]

            shutil.copytree(pages, draft / PAGES, ignore=ours, dirs_exist_ok=True)
        pages.rename(draft / "old")
    if (draft / PAGES).exists():
        (draft / PAGES).rename(pages)
