"""Problem kinds. In each family, a module or folder is one, is named after it and defines `KIND`.

Other packages add theirs through the entry point group `exgen.kinds`.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from exgen.errors import InputError

if TYPE_CHECKING:
    from exgen.method import Kind

_Made = TypeVar("_Made")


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


def for_each_kind(make: Callable[[str], _Made]) -> dict[str, _Made]:
    """By name. A plugin for which `make` fails is left out, with a warning. A fault in one of our
    own kinds is raised."""
    import logging

    made = {}
    for name in kind_names():
        try:
            made[name] = make(name)
        except Exception as error:
            if name in _modules():
                raise
            logging.getLogger(__name__).warning("Leaving out the kind `%s`: %s", name, error)
    return made


def find_kind(name: str) -> Kind | None:
    """The kind of that name. Only its own module is imported."""
    kind: Kind | None = None
    if name in _modules():
        family = _modules()[name].relative_to(Path(__file__).parent).parts[0]
        kind = import_module(f"{__name__}.{family}.{name}").KIND
    elif name in _plugins():
        kind = _plugin(name)
    return kind


def _plugin(name: str) -> Kind:
    from traceback import extract_tb

    from exgen.method import Kind

    try:
        if isinstance(kind := _plugins()[name].load(), Kind):
            return kind
        fault = "its entry point is not a `Kind`"
    except Exception as error:  # It is another package's code, and may fail in any way.
        frames = [f for f in extract_tb(error.__traceback__) if f.name == "<module>"]
        fault = f"{type(error).__name__}: {error}"
        fault += f", in {frames[-1].filename}:{frames[-1].lineno}" if frames else ""
    raise InputError(f"the plugin `{name}` is broken ({fault})", "mend or uninstall its package")


def kind_summary(name: str) -> str:
    """The first line of the module's docstring, read without the cost of importing it. For a
    plugin, its title or what is wrong with it."""
    if name in _modules():
        with _modules()[name].open(encoding="utf-8") as source:
            return source.readline().strip().strip('"')
    try:
        return str(_plugin(name).title)
    except InputError as error:
        return f"Cannot be used: {error}"
