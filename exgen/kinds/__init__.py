"""Problem kinds. In each family, a module or folder is one, is named after it and defines `KIND`.

Other packages add theirs through the entry point group `exgen.kinds`.
"""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from exgen.method import Kind


@cache  # reads the disk
def _modules() -> dict[str, Path]:
    """Each kind's source file."""
    root = Path(__file__).parent
    folders = {path.parent.name: path for path in root.glob("[a-z]*/[a-z]*/__init__.py")}
    return {path.stem: path for path in root.glob("[a-z]*/[a-z]*.py")} | folders


@cache  # reads the disk
def _plugins() -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {entry.name: entry for entry in entry_points(group="exgen.kinds")}


def kind_names() -> list[str]:
    return sorted(_modules().keys() | _plugins().keys())


def find_kind(name: str) -> Kind | None:
    """The kind of that name. Only its own module is imported."""
    kind: Kind | None = None
    if name in _modules():
        family = _modules()[name].relative_to(Path(__file__).parent).parts[0]
        kind = import_module(f"{__name__}.{family}.{name}").KIND
    elif name in _plugins():
        kind = _plugins()[name].load()
    return kind


def kind_summary(name: str) -> str:
    """The first line of the module's docstring, read without the cost of importing it."""
    if name in _modules():
        with _modules()[name].open(encoding="utf-8") as source:
            return source.readline().strip().strip('"')
    return str(_plugins()[name].load().title)
