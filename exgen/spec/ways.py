"""`{choose: [...]}` and `{each: [...]}`: the values that a spec offers for one key."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any

from exgen.exact import Fraction, plain
from exgen.method import Kind, Settings
from exgen.method.branching import Branching
from exgen.method.step import Way
from exgen.spec.source import Source

MAX_CHOICES = 200
MAX_BRANCHES = 12


def offered(section: Source, word: str) -> dict[str, list[Any]]:
    """The list of each key whose value is `{word: [...]}`."""
    lists = {}
    for key, value in section.value.items():
        if Source(value).has(word):
            lists[key] = next(iter(value.values()))
            if len(value) > 1 or not lists[key] or not isinstance(lists[key], list):
                raise section.error(f"`{word}` takes one list", f"write `{{{word}: [3, 5]}}`", key)
    return lists


def chosen(own: Source, defaults: dict[str, Any]) -> Iterator[tuple[dict[str, Any], Source]]:
    """Each combination of what a section offers to `choose`, and the section with those values."""
    written = Source(defaults, own.places).updated(own)
    choices = offered(written, "choose")
    if prod(map(len, choices.values())) > MAX_CHOICES:
        raise own.error(f"over {MAX_CHOICES} combinations to choose", "choose among fewer")
    for values in product(*choices.values()):
        pick = dict(zip(choices, values, strict=True))
        yield pick, written.updated(Source(pick))


def in_each(kind: Kind, section: Source) -> dict[tuple[Way, ...], Settings]:
    """The settings of each branch that a section asks for with `each`, by its ways."""
    lists = offered(section, "each")
    _require_few(section, prod(map(len, lists.values())))
    firsts = {key: values[0] for key, values in lists.items()}

    def validated(changes: Mapping[str, Any]) -> Settings:
        return section.updated(Source(firsts | dict(changes))).validate(kind.settings)

    varied: list[Sequence[Way]] = []
    written: dict[Way, Any] = {}
    for key, values in lists.items():
        each = [validated({key: value}) for value in values]
        read = [getattr(settings, key, ...) for settings in each]
        if not (each[0].takes_each and all(map(_is_plain, read))):
            raise section.error(f"`{key}` cannot take `each`", "set a problem for each value", key)
        if any(value in read[:index] for index, value in enumerate(read)):
            raise section.error(f"`each` lists one value of `{key}` twice", "remove one", key)
        ways = [Way(key, value, _tag(key, value)) for value in read]
        taken = [way.tag for own in (*varied, ways) for way in own]
        if len(set(taken)) < len(taken):
            ways = [way._replace(tag=f"{key}{n}") for n, way in enumerate(ways, 1)]
        written.update(zip(ways, values, strict=True))
        varied += [ways] * (len(ways) > 1)
    return {ways: validated({way.key: written[way] for way in ways}) for ways in product(*varied)}


def branching(
    kind: Kind, queries: Sequence[Way], section: Source, each: Mapping[tuple[Way, ...], Settings]
) -> Branching:
    """Those branches, for each of the queries."""
    _require_few(section, len(each) * len(queries))
    varied = [list(dict.fromkeys(ways)) for ways in zip(*each, strict=True)]
    all_varied = [*varied, queries] if queries[1:] else varied
    return Branching(kind.steps, all_varied, lambda ways: each[tuple(ways[: len(varied)])])


def _require_few(section: Source, count: int) -> None:
    if count > MAX_BRANCHES:
        cause = f"`each` makes over {MAX_BRANCHES} combinations of settings and queries"
        raise section.error(cause, "list fewer values, or set two problems")


def _is_plain(value: Any) -> bool:
    """Whether a sheet can name a branch by it."""
    if isinstance(value, tuple):
        return all(isinstance(item, int | Fraction) for item in value)
    return value is None or isinstance(value, str | int | Fraction)


def _tag(key: str, value: Any) -> str:
    """What a box's name ends in: `k3`, `radius2_5`, `manhattan`, `scaling_none`."""
    if type(value) in (int, Fraction):
        tag = key + plain(value).replace("-", "_minus_")
    elif isinstance(value, str) and value != "none" and value[:1].isalpha():
        tag = value
    else:
        tag = f"{key}_{value}"
    return re.sub(r"[\W_]+", "_", tag.lower()).strip("_")
