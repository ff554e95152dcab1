"""Written questions wait on disk: there may be gigabytes, and workers need not send them."""

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from itertools import accumulate
from pathlib import Path
from typing import BinaryIO, NamedTuple


class Piece(NamedTuple):
    process: int
    start: int
    size: int


Written = Mapping[str, bytes]
"""What one question adds to each of a package's files, by name."""
Spooled = Mapping[str, Piece]


def spooled(folder: Path, questions: Sequence[Written]) -> list[Spooled]:
    """Each process has a file of its own in the spool's folder."""
    with (folder / str(process := os.getpid())).open("ab") as file:
        pieces = [piece for own in questions for piece in own.values()]
        starts = accumulate(map(len, pieces), initial=file.tell())
        file.writelines(pieces)
    return [
        {name: Piece(process, next(starts), len(piece)) for name, piece in own.items()}
        for own in questions
    ]


class Spool(ExitStack):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self._files: dict[int, BinaryIO] = {}

    def read(self, piece: Piece) -> bytes:
        if piece.process not in self._files:
            path = self._folder / str(piece.process)
            self._files[piece.process] = self.enter_context(path.open("rb"))
        (file := self._files[piece.process]).seek(piece.start)
        return file.read(piece.size)
