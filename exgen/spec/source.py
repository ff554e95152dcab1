"""YAML in which every value is text and remembers its line, and validation that points there."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from exgen.errors import InputError, suggest
from exgen.files import MEGABYTE, decode, read_bytes
from exgen.messages import text
from exgen.method import Unusable
from exgen.method.model import as_word

MAX_BYTES = 5 * MEGABYTE
MAX_DEPTH = 30
MAX_VALUES = 300_000

Key = str | int
Place = tuple[Path | None, int | None]
_Model = TypeVar("_Model", bound=BaseModel)


@dataclass(frozen=True)
class Source:
    """Plain lists, dicts and scalars, with the file and line of each path into them."""

    value: Any
    places: Mapping[tuple[Key, ...], Place] = field(default_factory=dict)

    def place(self, *path: Key) -> Place:
        """That of the longest start of the path that is known."""
        known: tuple[Key, ...] = ()
        for key in path:
            if (*known, key) in self.places:
                known = (*known, key)
        return self.places.get(known, (None, None))

    def error(self, cause: str, remedy: str, *path: Key) -> InputError:
        return InputError(cause, remedy, *self.place(*path))

    def folder(self, *path: Key) -> Path:
        """Where a file named at `path` is looked for."""
        file = self.place(*path)[0]
        return file.parent if file else Path()

    def at(self, key: Key, default: Any = None) -> Source:
        value = self.value[key] if isinstance(key, int) else self.value.get(key)
        places = {path[1:]: place for path, place in self.places.items() if path[:1] == (key,)}
        return Source(default if value is None else value, {(): self.place(), **places})

    def mapping(self, what: str) -> Source:
        """The same, checked to be a mapping, with its keys spelt as we do."""
        if not isinstance(self.value, Mapping):
            raise self.error(f"{what} must be a mapping", "write it as `key: value` lines")
        if all(key == as_word(key) for key in self.value):
            return self
        places = {(as_word(p[0]), *p[1:]) if p else p: place for p, place in self.places.items()}
        value = {as_word(key): item for key, item in self.value.items()}
        if len(value) < len(self.value):
            raise self.error(f"{what} gives one key in two spellings", "remove one")
        return Source(value, places)

    def section(self, key: str) -> Source:
        """The mapping under a key, which may be absent."""
        return self.at(key, {}).mapping(f"`{key}`")

    def has(self, *words: str) -> bool:
        """Whether it is a mapping with one of these keys, however that is spelt."""
        return isinstance(self.value, Mapping) and any(as_word(key) in words for key in self.value)

    def only(self, *keys: str) -> Source:
        return self.without(*self.value.keys() - set(keys))

    def without(self, *keys: str) -> Source:
        return Source({k: v for k, v in self.value.items() if k not in keys}, self.places)

    def put(self, key: str, inner: Source) -> Source:
        places = {(key, *path): place for path, place in inner.places.items()}
        return Source({**self.value, key: inner.value}, {**self.places, **places})

    def updated(self, other: Source) -> Source:
        places = {path: place for path, place in other.places.items() if path}
        return Source({**self.value, **other.value}, {**self.places, **places})

    def validate(self, model: type[_Model]) -> _Model:
        try:
            return model.model_validate(self.value)
        except ValidationError as failure:
            unusable = explain(failure)
            raise self.error(unusable.cause, unusable.remedy, *unusable.at) from None


def explain(failure: ValidationError) -> Unusable:
    """Pydantic's first complaint, in our words."""
    error = failure.errors()[0]
    path, context = error["loc"], error.get("ctx", {})
    name = next((f"`{key}`" for key in reversed(path) if isinstance(key, str)), "this")
    if isinstance(inner := context.get("error"), Unusable):
        is_placed = not path or inner.at or inner.cause.startswith(f"{name} is ")
        return inner.moved(*path, *inner.at, lead="" if is_placed else f"in {name}, ")
    if error["type"] == "missing":
        return Unusable(f"{name} is missing", "add it", path)
    written = str(error["input"])[:40]
    if error["type"] == "literal_error":
        known = re.findall(r"'([^']+)'", context["expected"])
        said = text(
            "Type one of %(known)s, and not “%(typed)s”.", known=", ".join(known), typed=written
        )
        return Unusable(f"{name} cannot be `{written}`", suggest(written, known), path, said=said)
    if error["type"] in ("too_long", "too_short"):
        size, is_long = context["actual_length"], error["type"] == "too_long"
        cause = f"{name} has {'the wrong number of' if size is None else size} entries"
        bound = "give at most {max_length}" if is_long else "give at least {min_length}"
        said = text("It has too many entries.") if is_long else text("It has too few entries.")
        return Unusable(cause, bound.format(**context), path, said=said)
    remedy = _REMEDIES.get(error["type"].split("_")[0]) or error["msg"].replace("Input", "it")
    said = text("“%(typed)s” is not one of the values that it can take.", typed=written)
    return Unusable(f"{name} cannot be `{written}`", remedy, path, said=said)


_REMEDIES = {
    "tuple": "write a list, such as [1, 2]",
    "model": "write `key: value` pairs",
    "dict": "write `key: value` pairs",
    "int": "write a whole number",
    "bool": "write true or false",
}


def read_yaml(path: Path) -> Source:
    return parse_yaml(decode(read_bytes(path, MAX_BYTES), path), path)


def parse_yaml(text: str, path: Path | None = None) -> Source:
    builder = _Builder(path, yaml.parse(text, yaml.CBaseLoader))
    try:
        return builder.document()
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or getattr(error, "reason", "")
        remedy = "indent with spaces, close each bracket, and quote text with `: ` or a symbol"
        raise InputError(
            f"not valid YAML ({problem})", remedy, path, mark and mark.line + 1
        ) from None


class _Builder:
    """Builds from parser events, so that limits apply before anything large or deep exists."""

    def __init__(self, file: Path | None, events: Iterator[Any]) -> None:
        self._file, self._events = file, events
        self._places: dict[tuple[Key, ...], Place] = {}
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._count = self._deepest = 0

    def document(self) -> Source:
        values = []
        for event in self._events:
            if isinstance(event, yaml.NodeEvent) and (value := self._node(event, ())) is not None:
                values.append(value)
                if values[1:]:
                    raise self._error("a second YAML document starts", "list both in a quiz", event)
        if not values:
            raise InputError("the file is empty", "start one with `exgen new KIND`", self._file)
        return Source(values[0], self._places)

    def _place(self, event: Any) -> Place:
        return self._file, event.start_mark.line + 1

    def _error(self, cause: str, remedy: str, event: Any) -> InputError:
        return InputError(cause, remedy, *self._place(event))

    def _node(self, event: Any, path: tuple[Key, ...]) -> Any:
        self._places.setdefault(path, self._place(event))
        is_alias = isinstance(event, yaml.AliasEvent)
        if is_alias and event.anchor not in self._anchors:
            raise self._error(f"`*{event.anchor}` names no anchor", "quote it if it is text", event)
        value, size, depth = self._anchors[event.anchor] if is_alias else (None, 1, 0)
        before, outer_deepest = self._count, self._deepest
        self._count += size
        self._deepest = len(path) + depth
        if self._count > MAX_VALUES:
            raise self._error(f"over {MAX_VALUES:,} values, counting aliases", "use fewer", event)
        if self._deepest > MAX_DEPTH:
            raise self._error(f"nested over {MAX_DEPTH} deep", "flatten it", event)
        if isinstance(event, yaml.ScalarEvent):
            value = None if not event.style and event.value in ("", "~") else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._node(item, (*path, i)) for i, item in enumerate(self._children())]
        elif not is_alias:
            value = self._mapping(path)
        if event.anchor and not is_alias:
            self._anchors[event.anchor] = value, self._count - before, self._deepest - len(path)
        self._deepest = max(self._deepest, outer_deepest)
        return value

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _mapping(self, path: tuple[Key, ...]) -> dict[str, Any]:
        own: dict[str, Any] = {}
        for event in self._children():
            if not isinstance(event, yaml.ScalarEvent):
                raise self._error("a key must be a word", "quote text that starts with `{`", event)
            if event.value in own:
                raise self._error(f"`{event.value}` is given twice", "remove one", event)
            self._places[*path, event.value] = self._place(event)
            own[event.value] = self._node(next(self._events), (*path, event.value))
        merged = own.pop("<<", [])
        for base in merged if isinstance(merged, list) else [merged]:
            if not isinstance(base, dict):
                raise self._error("`<<` merges mappings only", "give it an alias of one", event)
            own = {**base, **own}
        return own
