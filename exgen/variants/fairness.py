"""The rules that a drawn variant must meet. Each names its objection, or has none."""

from collections.abc import Collection, Iterable
from math import floor, inf, log10
from typing import Any

from exgen.exact import UNDEFINED, Fraction, Number, Real, Surd, absolute
from exgen.method import Draw, Mistake, cell_at
from exgen.method.cells import cells_in
from exgen.spec import Part
from exgen.spec.precision import numbers_in
from exgen.spec.rules import USUAL_DECIMALS
from exgen.variants.variant import Variant

Objection = str | None
_SPARE_PLACES = 2
_MOST_WORKING = 30
_NUDGE = Fraction(1, 1000)


def _has_undefined(value: Any) -> bool:
    if isinstance(value, (tuple, dict)):
        return any(map(_has_undefined, value.values() if isinstance(value, dict) else value))
    return value is UNDEFINED


def well_posed(variant: Variant, allowed: Collection[str]) -> Objection:
    key = variant.key
    if "undefined" not in allowed:
        for part in variant.setup.parts:
            if _has_undefined(key[part.name]):
                return f"well posed: `{part.name}` is undefined"
    if problem := variant.setup.ill_posed(key, allowed):
        return f"well posed: {problem}"
    if _has_twin_queries(variant):
        return "well posed: two queries have the same answers"
    for name, case in variant.problem.cases.items():
        keys = (b.key(variant.data) for b in variant.branches) if variant.branches[1:] else [key]
        if not any(map(case.holds, keys)):
            return f"case: `{name}` does not hold"
    return None


def _has_twin_queries(variant: Variant) -> bool:
    """Labels and rows may well agree, but not every number."""
    numbers: dict[int, list[Any]] = {}
    for part in variant.setup.parts:
        for way in part.step.fork.ways if part.step.fork else ():
            if way.is_query and part.name in variant.setup.plan.rounded:
                numbers.setdefault(way.value, []).append(variant.key[part.name])
    each = list(numbers.values())
    return any(own in each[:index] for index, own in enumerate(each))


def not_guessable(variant: Variant, stream: Draw) -> Objection:
    """Each variant aims at one value of its balanced answer, so over many they are even."""
    cases = variant.problem.cases.values()
    for part in variant.setup.parts if "balance" not in variant.problem.allowed else ():
        by_case = (case.balance.get(part.step.origin) for case in cases)
        if balance := next(filter(None, by_case), part.step.balance):
            aim = stream.aim(list(balance(variant.data, variant.settings)))
            is_met = variant.key[part.name] == aim
            return None if is_met else f"not guessable: `{part.name}` is seldom `{aim}`"
    return None


def survives_rounding(variant: Variant) -> bool:
    """Whether working to its decimals gives answers that are accepted."""
    for part in variant.setup.parts:
        if part.rests_on_rounding and (rule := part.rule).form != "exact":
            worked = variant.by_hand().unrounded(part.name)
            for cell, right in zip(variant.cells[part.name], variant.values(part), strict=True):
                got = cell_at(worked, cell.path)
                if not (
                    rule.accepts(rule.round(got), right)
                    if part.are_numbers(got, right)
                    else part.answer.same(got, right)
                ):
                    return False
    return True


def _numbers(value: Any) -> list[float]:
    return list(map(float, numbers_in(value)))


def places_for_small_steps(variant: Variant) -> int:
    """The working decimals that keep some figures of every small step, and of what is under its
    root: a square has twice as many leading zeros."""
    key, steps, places = variant.key, variant.setup.plan.steps, 0
    for name, suited in variant.setup.suited.items():
        if suited > USUAL_DECIMALS:
            given = numbers_in(tuple(key[need] for need in steps[name].recipe.needs))
            is_new_root = not any(isinstance(number, Real) for number in given)
            degree = max(map(_degree, numbers_in(key[name])), default=1) if is_new_root else 1
            under_root = (suited - USUAL_DECIMALS) * degree + 2 * USUAL_DECIMALS
            places = max(places, suited, min(under_root, _MOST_WORKING) if degree > 1 else 0)
    return places


def _degree(number: Number) -> int:
    """Which root it is; 1 if it is none."""
    if isinstance(number, Real) and number.operation == "power":
        return getattr(number.operands[1], "denominator", 1)
    return 2 if isinstance(number, Surd) else 1


def places_for_any_route(variant: Variant) -> int:
    """The working decimals that are safe in whatever order the arithmetic is done."""
    return max(_places_for_shares(variant), _places_for_inverses(variant))


def _places_for_inverses(variant: Variant) -> int:
    """The error in a rounded inverse is multiplied by the right-hand sides, and then again by
    whatever later steps do with the solution."""
    key, places = variant.key, variant.working_decimals
    for step in variant.setup.steps:
        if not step.solves or key[step.name] is UNDEFINED:
            continue
        error = key.call(step.solves)
        nudged = [
            key.but(given={step.name: {(index,): value + _NUDGE}})
            for index, value in enumerate(key[step.name])
        ]
        for part in variant.setup.parts:
            if part.name not in variant.setup.plan.rounded or part.rule.form == "exact":
                continue
            rows = zip(
                variant.values(part), *(variant.values(part, w) for w in nudged), strict=True
            )
            for right, *moved in rows:
                if part.are_numbers(right, *moved) and (margin := part.rule.margin(right)):
                    # To prove that an irrational less itself is 0 takes long intervals.
                    shifts = (value - right for value in moved if value is not right)
                    gain = sum(abs(float(shift / _NUDGE)) for shift in shifts)
                    while error * gain / 10**places > float(margin) and places < _MOST_WORKING:
                        places += 1
    return places


def _places_for_shares(variant: Variant) -> int:
    """A student may round a share, and only then multiply it by a large number."""
    key, replay, plan = variant.key, variant.by_hand(), variant.setup.plan
    places = variant.working_decimals
    for part in variant.setup.parts:
        rule = part.rule
        if not (part.rests_on_rounding and part.name in plan.rounded) or rule.form == "exact":
            continue
        inputs = plan.rounded.intersection(part.step.recipe.needs)
        has_shares = any(0 < abs(number) < 1 for name in inputs for number in _numbers(key[name]))
        sizes = [
            abs(exact)
            for name in (part.name, *inputs)
            for exact, worked in zip(
                _numbers(key[name]), _numbers(replay.unrounded(name)), strict=False
            )
            if exact != worked
            or (has_shares and name == part.name and round(exact, places) != exact)
        ]
        if sizes and (numbers := [v for v in variant.values(part) if part.are_numbers(v)]):
            margin = float(rule.margin(max(numbers, key=absolute)))
            if margin and 0 < (spread := max(sizes) / margin) < inf:
                places = max(places, floor(log10(spread)) + _SPARE_PLACES)
    return places


def safe_as_printed(variant: Variant) -> Objection:
    """The printed answers pass, and a student who goes on from them meets no tie or upset."""
    setup, key = variant.setup, variant.key
    for part in setup.parts:
        values = variant.values(part)
        if part.rule.form == "exact":
            if part.failing_as_printed(values):
                return f"can be typed: the exact answer to `{part.name}` is too long"
        elif part.rule.tolerance and part.failing_as_printed(values):
            return f"safe by hand: the printed `{part.name}` misses its tolerance"
        elif part.name in setup.suited and _passes_as_zero(part, values) and any(values):
            return f"safe by hand: `{part.name}` is so small that 0 would pass"
    replay = variant.by_hand(as_printed=True)
    for step in setup.steps:
        answer = setup.plan.answers.get(step.name)
        if answer and not answer.is_number:
            got, right = (cells_in(work[step.name], len(step.over)) for work in (replay, key))
            if len(got) != len(right) or not all(map(answer.same, got, right)):
                return f"safe by hand: rounding changes `{step.name}`"
    if problem := setup.ill_posed(replay, variant.problem.allowed):
        return f"safe by hand: once rounded, {problem}"
    return None


def differ(part: Part, mistaken: Iterable[Any], other: Iterable[Any]) -> bool:
    """Whether some cell shows a mistake beyond tolerance."""
    for a, b in zip(mistaken, other, strict=True):
        if a is None or a is UNDEFINED or (isinstance(a, tuple) and not a):
            continue
        if part.rule.tells_apart(a, b) if part.are_numbers(a, b) else not part.answer.same(a, b):
            return True
    return False


def _passes_as_zero(part: Part, values: list[Any]) -> bool:
    """Whether writing 0 in every box would look like the mistake that gives these values."""
    return all(part.are_numbers(value) and part.rule.accepts(0, value) for value in values)


def telling(variant: Variant, mistakes: Iterable[Mistake]) -> set[Mistake]:
    """Those of the mistakes that change an asked answer, each in a way of its own."""
    signs: dict[Part, list[tuple[Mistake, list[Any]]]] = {}
    # Going on from the printed answers is marked correct, so a mistake must not give the same.
    replay = variant.by_hand(as_printed=True)
    for mistake in mistakes:
        for part in variant.setup.reach[mistake]:
            if differ(part, values := variant.mistaken(part, mistake), variant.values(part)):
                if not _passes_as_zero(part, values) and (
                    not part.rests_on_rounding or differ(part, values, variant.values(part, replay))
                ):
                    signs.setdefault(part, []).append((mistake, values))
                break
    return {
        mistake
        for part, seen in signs.items()
        for mistake, values in seen
        if all(other.code == mistake.code or differ(part, values, theirs) for other, theirs in seen)
    }
