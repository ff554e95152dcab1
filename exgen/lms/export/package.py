"""What every kind of package is made from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from html import escape
from math import ceil, comb
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO, NamedTuple

from exgen.document import Block, Figure, Illustration, Words
from exgen.exact import Rational, plain
from exgen.lms.export.layout import LmsQuestion
from exgen.lms.export.spool import Piece, Spooled, Written
from exgen.render.formats.writer import printable
from exgen.render.templates import environment
from exgen.spec import Quiz


class Slot(NamedTuple):
    """One question of the quiz, which the LMS draws from the variants of these problems."""

    name: str
    problems: tuple[int, ...]
    marks: Rational
    variants: int
    """Of each problem."""
    preamble: tuple[Block, ...]
    pick: int
    """How many of the problems are set together in each of the LMS's questions."""
    section: int
    """Its index in the quiz's sections."""

    @property
    def rounds(self) -> int:
        """How often each set of problems is written, so that every variant is used."""
        return ceil(self.variants / comb(len(self.problems) - 1, self.pick - 1))

    @property
    def size(self) -> int:
        """How many questions the LMS draws from."""
        return self.rounds * comb(len(self.problems), self.pick)


Filled = Sequence[tuple[Slot, Sequence[Spooled]]]
"""Each slot with its questions."""


class Contents(NamedTuple):
    quiz: Quiz
    tag: str
    """Keeps this export apart from others with the same title."""
    slots: Filled
    read: Callable[[Piece], bytes]
    workers: int

    @property
    def name(self) -> str:
        return f"exgen {self.tag} {self.quiz.title}"

    def joined(self, pieces: Iterable[bytes | Piece]) -> Iterator[bytes]:
        return (self.read(piece) if isinstance(piece, Piece) else piece for piece in pieces)


class Drafts:
    """An export's files, which wait in another folder until all are written."""

    def __init__(self, folder: Path, waiting: Path) -> None:
        self._folder, self._waiting = folder, waiting
        self.paths: list[Path] = []

    def open(self, name: str) -> BinaryIO:
        self.paths.append(self._folder / name)
        return (self._waiting / f"draft-{len(self.paths)}").open("wb")

    def write(self, name: str, pieces: Iterable[bytes]) -> Path:
        with self.open(name) as file:
            file.writelines(pieces)
        return self.paths[-1]

    def put_in_place(self) -> tuple[Path, ...]:
        for number, path in enumerate(self.paths, 1):
            path.parent.mkdir(exist_ok=True)
            (self._waiting / f"draft-{number}").replace(path)
        return tuple(self.paths)


class Target(NamedTuple):
    file_name: str
    items: Callable[[Sequence[LmsQuestion]], Iterable[Written]]
    write: Callable[[Drafts, Contents], Iterable[str]]
    """Gives notes for the instructor. The first file that it writes is the one to upload."""
    seconds_each: float
    steps: Sequence[str]
    """How to import it. `{file}` and `{folder}` are filled in."""
    limits: tuple[str, ...]
    sometimes: Sequence[str] = ()
    """Patterns of the files that only some exports have."""


@dataclass
class Pictures:
    """Collects a text's figures as files, and writes the element that refers to each."""

    draw: Callable[[Figure], bytes]
    name: str
    """With `{}` for the figure's number."""
    prefix: str = ""
    width: Callable[[bytes], int] | None = None
    """Of a drawn figure, for a format that does not scale. Others wait until `files` is called."""
    _shown: dict[str, Figure | bytes] = field(default_factory=dict)

    def __call__(self, figure: Figure | Illustration) -> str:
        name, size = self.name.format(len(self._shown) + 1), 'class="img-fluid"'
        if isinstance(figure, Illustration):
            name = str(PurePosixPath(name).with_name(figure.file_name))
            self._shown[name], size = figure.content, f'width="{figure.screen_width}" {size}'
        elif self.width:
            self._shown[name] = picture = self.draw(figure)
            size = f'width="{self.width(picture)}"'
        else:
            self._shown[name] = figure
        return f'<img src="{self.prefix}{name}" alt="{xml_text(figure.alt)}" {size}/>'

    def files(self) -> dict[str, bytes]:
        shown = self._shown.items()
        return {name: self.draw(own) if isinstance(own, Figure) else own for name, own in shown}


def xml(template: str, **values: Any) -> Iterable[str]:
    """The pieces of a file from `templates/lms`."""
    values.update(decimal=partial(plain, most=40), points=partial(plain, most=10))
    return environment().get_template(f"lms/{template}.xml").generate(values, printable=printable)


def xml_text(text: Words) -> str:
    return escape(printable(text))
