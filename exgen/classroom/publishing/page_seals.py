"""Which feedback pages would come out as they are. The desk marks a class again after each pause,
and writing the pages is three quarters of that."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from exgen.classroom.results import Script
from exgen.marking import Marks


class PageSeals(NamedTuple):
    shared: str
    """Stands for what every page is made from: the key, the marking rules and the rubrics."""
    reusable: dict[str, Path]
    """The last run's pages, by their seals."""

    def of(self, script: Script, questions: Sequence[Marks]) -> str:
        """The scores are in it because another version of exgen may have made the page."""
        own = script._replace(number=0, rulings=tuple(script.rulings))
        made_from = self.shared, own, [marks.score for marks in questions]
        return sha256(ascii(made_from).encode()).hexdigest()[:20]

    def earlier_page(self, seal: str) -> bytes:
        """Empty if there is none."""
        return self.reusable[seal].read_bytes() if seal in self.reusable else b""
