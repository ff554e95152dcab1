"""What the models and steps of a kind say about it, for starter specs and the reference page."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, get_args, get_origin

import yaml
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from exgen.errors import InputError, suggest
from exgen.exact import Fraction
from exgen.kinds import find_kind, kind_names
from exgen.method import Kind, Step
from exgen.method.model import as_word, to_json_number
from exgen.spec import load_problem
from exgen.variants import Variant, draw_variant


class SpecKey(NamedTuple):
    name: str
    description: str
    required: bool = False
    default: str = ""
    """As YAML; empty if there is none."""
    example: str = ""
    """Likewise."""
    words: tuple[str, ...] = ()
    """The values that it can take, if they are few."""
    parts: tuple[type[BaseModel], ...] = ()
    """The models of the mappings inside it."""


def require_kind(written: str) -> tuple[str, Kind]:
    name = as_word(written)
    if (kind := find_kind(name)) is None:
        remedy = suggest(name, kind_names(), f"take a name from `exgen list {written}`")
        raise InputError(f"unknown kind `{written}`", remedy)
    return name, kind


def sections(kind: Kind) -> dict[str, type[BaseModel]]:
    return {"settings": kind.settings, "generate": kind.shape, "data": kind.data}


def keys_of(model: type[BaseModel]) -> list[SpecKey]:
    return [_key(field.alias or name, field) for name, field in model.model_fields.items()]


def _key(name: str, field: FieldInfo) -> SpecKey:
    types = list(_types_in(field.annotation))
    default = None if field.is_required() else _plain(field.get_default(call_default_factory=True))
    return SpecKey(
        name,
        field.description or "",
        field.is_required(),
        "" if default in (None, "", [], {}) else one_line(default),
        one_line(field.examples[0]) if field.examples else "",
        tuple(str(word) for t in types if get_origin(t) is Literal for word in get_args(t)),
        tuple(t for t in types if isinstance(t, type) and issubclass(t, BaseModel)),
    )


def _types_in(annotation: Any) -> Iterator[Any]:
    yield annotation
    for inner in get_args(annotation):
        yield from _types_in(inner)


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", exclude_defaults=True, by_alias=True)
    if isinstance(value, (tuple, list)):
        return list(map(_plain, value))
    return to_json_number(value) if isinstance(value, Fraction) else value


def one_line(value: Any) -> str:
    listed = yaml.safe_dump(
        [value], default_flow_style=True, allow_unicode=True, sort_keys=False, width=10**6
    )
    return listed.strip()[1:-1]


def example(name: str) -> Variant:
    """What `kind:` alone gives."""
    return draw_variant(load_problem({"kind": name}), "1")


def all_steps(kind: Kind, variant: Variant) -> list[Step]:
    """Under any settings or, if the spec decides the steps, those of this variant."""
    steps = kind.steps
    return list(steps(variant.data, variant.settings) if callable(steps) else steps)


def answer_names(steps: list[Step]) -> list[str]:
    return list(dict.fromkeys(step.name for step in steps if step.answer is not None))
