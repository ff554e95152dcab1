"""What must hold of every kind, for its author's tests. It needs no test library."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path
from random import Random
from typing import Any, Literal, get_args, get_origin

from exgen.authoring.describing import one_line, require_kind
from exgen.exact import UNDEFINED, Special, total
from exgen.marking import mark
from exgen.method import Step, Work
from exgen.method.cells import cells_in
from exgen.method.model import OnlyWith
from exgen.render.formats.html import html_blocks
from exgen.spec import Part, load_problem
from exgen.variants import Variant, answer_text, draw_variant, question_text
from exgen.variants.fairness import telling

__all__ = ["check_kind", "specs_for"]

_CLOSELY_CHECKED = 8
_WILD = ("0", "1", "2", "-3", "0.5", "1e90", "1e-90", "1, 2", "undefined", "none", "tie", "")
_Faults = Iterator[str]


def check_kind(name: str, *specs: Mapping[str, Any] | str | Path, variants: int = 8) -> None:
    """Raise `AssertionError` at the first fault of an installed kind, with the data that show it.

    It draws so many `variants` of each of the `specs`, which are `specs_for(name)` unless given.
    """
    for spec in specs or specs_for(name).values():
        problem = load_problem({"kind": name, **spec} if isinstance(spec, Mapping) else spec)
        drawn = [draw_variant(problem, seed) for seed in range(variants)]
        for variant, fault in _faults(drawn):
            shown = {key: variant.to_json()[key] for key in ("kind", "settings", "data")}
            raise AssertionError(f"{fault}, in {one_line(shown)}")


def specs_for(name: str) -> dict[str, dict[str, Any]]:
    """By a label: the kind's default, each case, and each other word that a setting can be,
    along with any setting that it needs to take effect."""
    name, kind = require_kind(name)
    specs: dict[str, dict[str, Any]] = {name: {}}
    specs |= {f"{name}-{case}": {"generate": {"case": case}} for case in kind.cases}
    fields = kind.settings.model_fields
    words = {
        key: get_args(field.annotation)
        for key, field in fields.items()
        if get_origin(field.annotation) is Literal
    }
    for key, values in words.items():
        needs = [m.settings for m in fields[key].metadata if isinstance(m, OnlyWith)]
        ways = [{k: v} for need in needs for k, v in need.items() if v in words.get(k, ())]
        for value, way in product(values, ways if needs else [{}]):
            if value != fields[key].default:
                settings = {key: value, **way}
                label = ",".join(f"{k}={v}" for k, v in settings.items())
                specs[f"{name}-{label}"] = {"settings": settings}
    return {label: {"kind": name, **spec} for label, spec in specs.items()}


def _faults(drawn: Sequence[Variant]) -> Iterator[tuple[Variant, str]]:
    first, closely, pasted = drawn[0], drawn[:_CLOSELY_CHECKED], _with_every_answer_asked(drawn[0])
    random = Random(str(first.printed_key()))
    for check, variants in (
        (_has_no_floats, [first]),
        (_printed_key_earns_full_marks, [*drawn, pasted]),
        (_key_meets_its_declarations, drawn),
        (_routes_lead_to_the_key, closely),
        (_stated_precision_is_accepted, drawn),
        (_is_explained, [*drawn, pasted]),
        (partial(_takes_any_answer, random=random), [*closely, *[pasted] * len(closely)]),
    ):
        yield from ((variant, fault) for variant in variants for fault in check(variant))
    if pasted.to_json()["exact"] != first.to_json()["exact"]:
        yield first, "the answers change when the data are written out and read back"
    unnamed: list[str] = []
    for variant in closely:
        yield from ((variant, fault) for fault in _mistakes_are_charged_once(variant, unnamed))
        if unnamed[1:]:  # once may be a coincidence
            yield variant, f"the mistake `{unnamed[-1]}` gives what another does, so is not named"


def _with_every_answer_asked(variant: Variant) -> Variant:
    """The same numbers as fixed data, pasted back from `solve --json`."""
    shown = variant.to_json()
    kept = {
        key: value
        for key, value in variant.problem.raw.items()
        if key in ("kind", "story", "pictures")
    }
    spec = {**kept, "settings": shown["settings"], "data": shown["data"]}
    return draw_variant(load_problem({**spec, "ask": list(shown["answers"])}))


def _written(variant: Variant, work: Work, parts: Sequence[Part]) -> dict[str, str]:
    """What a student whose working is `work` puts in the boxes."""
    return {
        cell.name: answer_text(part, value)
        for part in parts
        if not part.rule.choices
        for cell, value in zip(variant.cells[part.name], variant.values(part, work), strict=True)
        if value is not None
    }


def _has_no_floats(variant: Variant) -> _Faults:
    plan = variant.setup.plan
    for name in plan.answers:
        if float in map(type, cells_in(variant.key[name], len(plan.steps[name].over))):
            yield f"`{name}` is a float: use `divide` and `sqrt` from `exgen.exact`"


def _printed_key_earns_full_marks(variant: Variant) -> _Faults:
    marks = mark(variant, variant.printed_key())
    for box, cell in marks.parts.items():
        if cell.verdict not in ("correct", "unmarked"):
            yield f"the key's own `{cell.typed}` for `{box}` is marked {cell.verdict}"
    if not (marks.needs_review or marks.score == marks.max_score > 0):
        yield f"the key earns {marks.score} of {marks.max_score}"


def _stated_precision_is_accepted(variant: Variant) -> _Faults:
    for part in variant.setup.parts:
        if not (part.rule.form == "exact" or part.rule.choices or part.answer.is_marked_by_hand):
            marks = mark(variant, _written(variant, variant.by_hand(), [part]))
            if marks.score != part.rule.marks:
                yield f"work at the stated precision loses marks in `{part.name}`"


def _key_meets_its_declarations(variant: Variant) -> _Faults:
    plan = variant.setup.plan
    for name in plan.answers:
        if variant.key[name] is not UNDEFINED:
            yield from _breaches(variant, plan.steps[name])


def _breaches(variant: Variant, step: Step) -> _Faults:
    """Of a range or requirement, also by the key once rounded; of a total, by the key itself."""
    key, name, answer = variant.key, step.name, variant.setup.plan.answers[step.name]
    cells = cells_in(key[name], len(step.over))
    fits = answer.is_within_bounds if answer.is_number else answer.is_in_range
    if (
        step.total
        and UNDEFINED not in cells
        and total(cells) != step.total(key["data"], key["settings"])
    ):
        yield f"`{name}` does not add up to its `total`"
    rounders = [variant.setup.rounders(places, True).get(name) for places in (0, 2)]
    for work in (key, *(key.but(rounders={name: rounder}) for rounder in rounders if rounder)):
        for cell in cells_in(work[name], len(step.over)):
            if not isinstance(cell, Special) and not fits(cell):
                yield f"`{name}` is {cell}, outside the range of its answer type"
        if not all(map(work.call, step.requirements)):
            yield f"`{name}` fails a test that it `requires`, perhaps only once rounded"


def _routes_lead_to_the_key(variant: Variant) -> _Faults:
    key = variant.key
    for name, step in variant.setup.plan.steps.items():
        for route in step.routes if key[name] is not UNDEFINED else ():
            with suppress(ArithmeticError):  # a route need not be open in every variant
                if key.call(route) != key[name]:
                    yield f"a route to `{name}` does not give the key's value"


def _mistakes_are_charged_once(variant: Variant, unnamed: list[str]) -> _Faults:
    reach, parts = variant.setup.reach, variant.setup.parts
    for mistake in telling(variant, [mistake for mistake in reach if reach[mistake]]):
        work, code = variant.key.but([mistake]), mistake.code
        cells = mark(variant, _written(variant, work, parts)).parts.values()
        if variant.choices or mistake.situational or _looks_like_a_guess(variant, work):
            continue
        named = {(cell.part, cell.mistake) for cell in cells if cell.mistake}
        if not named:
            unnamed.append(code)
            named = {(cell.part, code) for cell in cells if cell.verdict == "mistake"}
        if [found for _, found in named] != [code]:
            yield f"the mistake `{code}` should be charged once, and is marked as {sorted(named)}"
        wrong = [cell.part for cell in cells if cell.verdict == "wrong"]
        if wrong and not any(UNDEFINED in variant.values(part, work) for part in parts):
            yield f"after the mistake `{code}`, honest work in `{wrong[0]}` is marked wrong"


def _looks_like_a_guess(variant: Variant, work: Work) -> bool:
    """One wrong value in three or more boxes of a part is named only beside other work, and
    the answers of another branch not at all."""
    written = [(part.step.origin, variant.values(part, work)) for part in variant.setup.parts]
    return any(
        (values[2:] and values.count(values[0]) == len(values))
        or written.count((origin, values)) > 1
        for part, (origin, values) in zip(variant.setup.parts, written, strict=True)
        if values != variant.values(part)
    )


def _is_explained(variant: Variant) -> _Faults:
    question = question_text(variant, solved=True)
    if not question.solution[1:]:
        yield "there is no worked solution: give the steps an `explain`"
    try:
        html_blocks((*question.body, *question.solution))
    except Exception as error:  # whatever the author's blocks make the renderer raise
        yield f"the question or its solution cannot be typeset ({error})"


def _takes_any_answer(variant: Variant, random: Random) -> _Faults:
    """Mostly, that no step raises an exception on a student's wild numbers."""
    key = variant.printed_key()
    share, pool = random.random(), [*_WILD, *random.choices(list(key.values()), k=6)]
    answers = {box: random.choice(pool) if random.random() < share else key[box] for box in key}
    marks = mark(variant, answers)
    if not 0 <= marks.score <= marks.max_score:
        yield f"the answers {answers} earn {marks.score} of {marks.max_score}"
