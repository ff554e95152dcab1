"""The reference page of kinds, written from their models and steps."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from exgen.authoring.describing import (
    SpecKey,
    all_steps,
    answer_names,
    example,
    keys_of,
    sections,
)
from exgen.kinds import for_each_kind, kind_summary
from exgen.method import Kind
from exgen.variants import Variant

_SHARED_BY = 3
_INTRODUCTION = """\
# Kinds

What each `kind:` takes and gives. [Specs](specs.md) covers the keys that all problems share.
This page is written from the code by `exgen schema --markdown --out docs/kinds.md`.

Defaults are in **bold**: a key's value, or the answers asked when there is no `ask`. A starred key
of `data` is required. Some answers and mistakes apply only under some settings;
`exgen solve --json` prints the answers of your spec."""

# A key under `settings`, `generate` or `data`.
Placed = tuple[str, SpecKey]


def reference_page() -> str:
    examples = for_each_kind(example)
    shared = _shared(variant.problem.kind for variant in examples.values())
    index = [(f"[`{name}`](#{name})", kind_summary(name)) for name in examples]
    blocks = [
        _INTRODUCTION,
        _table(("Kind", "Problem"), index),
        "## Shared keys",
        "These mean the same in every kind that lists them as shared.",
        _key_table(shared),
        *(block for name, variant in examples.items() for block in _kind(name, variant, shared)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _placed(kind: Kind) -> list[Placed]:
    return [(name, key) for name, model in sections(kind).items() for key in keys_of(model)]


def _shared(kinds: Iterable[Kind]) -> list[Placed]:
    """Of each key that several kinds define alike, the commonest definition."""
    counts = Counter(placed for kind in kinds for placed in _placed(kind))
    commonest: dict[tuple[str, str], Placed] = {}
    for (section, key), count in counts.most_common():
        if count >= _SHARED_BY:
            commonest.setdefault((section, key.name), (section, key))
    return [commonest[name] for name in sorted(commonest)]


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows] if rows else []
    return "\n".join(f"| {' | '.join(c.replace('|', '&#124;') for c in line)} |" for line in lines)


def _codes(names: Iterable[str], bold: Sequence[str] = ()) -> str:
    return ", ".join(f"**`{name}`**" if name in bold else f"`{name}`" for name in names)


def _name(section: str, key: SpecKey) -> str:
    return f"`{key.name}`" + r"\*" * (key.required and section == "data")


def _meaning(key: SpecKey) -> str:
    values = _codes(key.words or filter(None, [key.default]), [key.default])
    inner = [f"Keys: {_codes(k.name for k in keys_of(part))}." for part in key.parts]
    return " ".join(filter(None, (values and f"{values}.", key.description, *inner)))


def _key_table(keys: Sequence[Placed]) -> str:
    rows = [(section, _name(section, key), _meaning(key)) for section, key in keys]
    return _table(("Under", "Key", "Values and meaning"), rows)


def _kind(name: str, variant: Variant, shared: Sequence[Placed]) -> Iterator[str]:
    kind = variant.problem.kind
    keys, steps = _placed(kind), all_steps(kind, variant)
    yield f"## {name}"
    yield kind_summary(name)
    yield _key_table([placed for placed in keys if placed not in shared])
    facts = {
        f"Shared `{section}`": ", ".join(
            _name(*placed) for placed in keys if placed in shared and placed[0] == section
        )
        for section in sections(kind)
    }
    facts["Also allowed at the top of the spec"] = _codes(kind.shorthand)
    own = " of the default problem" * callable(kind.steps)
    facts[f"Answers{own}"] = _codes(answer_names(steps), [p.name for p in variant.setup.parts])
    facts[f"Mistakes{own}"] = _codes(dict.fromkeys(m.code for step in steps for m in step.mistakes))
    facts |= {f"Case `{case}`": about.description for case, about in kind.cases.items()}
    yield "\n".join(f"- {label}: {fact}" for label, fact in facts.items() if fact)
