"""last-run.json: the marks that a run wrote, and what they were made from."""

import json
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from exgen.errors import InputError
from exgen.exact import Fraction, Rational

FILE = "last-run.json"


class Basis(BaseModel):
    """The record as a run found it. Each part is a digest of its content."""

    build: str
    """The key's identity."""
    paths: list[str]
    """To the key: from the results folder, in case both have moved, and in full."""
    is_apart: bool
    """Whether the results folder is not the build's default one."""
    parts: dict[str, str]
    """By what a message calls each."""

    @property
    def rules(self) -> tuple[str, str]:
        return self.parts["the key"], self.parts["the marking rules"]


class Run(BaseModel):
    format: Literal[2] = 2
    scores: dict[str, tuple[str, str]]
    basis: Basis | None = None
    """None for a run of exgen 0.1.0, or one that was cut short."""
    written: dict[str, str] = {}
    """The digests of what it wrote, by name."""
    pages: dict[str, str] = {}
    """The seal of each feedback page, by name."""

    @property
    def marks(self) -> dict[str, tuple[Rational, Rational]]:
        return {who: (Fraction(own), Fraction(most)) for who, (own, most) in self.scores.items()}


def last_run(out: Path) -> Run | None:
    path = out / FILE
    if not path.exists():
        return None
    try:
        stored = json.loads(path.read_bytes())
        is_bare = not isinstance(stored.get("format"), int)
        run = Run.model_validate({"scores": stored} if is_bare else stored)
        run.marks  # noqa: B018
    except (ValueError, AttributeError, ZeroDivisionError, RecursionError):
        raise InputError("is damaged", "replace its contents with {}", path) from None
    return run
