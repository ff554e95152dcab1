"""Drawing until a variant is fair."""

from collections import Counter
from functools import lru_cache
from hashlib import sha256
from time import process_time

from exgen.method import Data, Draw, Mistake, Unusable
from exgen.spec import Problem, Setup
from exgen.spec.soundness import trial_setup
from exgen.variants import fairness
from exgen.variants.choices import draw_choices
from exgen.variants.variant import Variant

MAX_DRAWS = 10_000
MAX_SECONDS = 4
# Working keeps two places more than the answers, and further ones if that is not safe.
_LEAST_EXTRA = 2
_PRECISIONS_FOR_A_DRAW, _PRECISIONS_FOR_FIXED_DATA = 4, 40
_PILOT_VARIANTS = 60
_PILOT_DRAWS = 1500
_PILOT_LEAST = 4

Verdicts = dict[tuple[Problem, int, bytes], int | str]
"""By problem, option and data: a fair draw's working decimals, or the objection to it."""

_REMEDIES = {
    "well posed": "widen the ranges or change the settings",
    "case": "widen the ranges, change the settings or drop the case",
    "not guessable": "change the ranges or settings so that every answer can occur",
    "safe by hand": "raise `decimals` or `working_decimals`, or widen `tolerance`",
    "can be typed": "give that part `form: any`",
    "telling": "widen the ranges, or ask for earlier steps too",
}


def draw_variant(
    problem: Problem,
    *names: object,
    tally: Counter[str] | None = None,
    verdicts: Verdicts | None = None,
) -> Variant:
    """The variant that `names`, such as a seed and a student, always get.

    `tally` counts why draws were rejected. `verdicts` saves time where the same data come up often.
    """
    stream = problem.stream(problem.identity, *names)
    # Settings are chosen once, or those that are easier to satisfy would come up more often.
    option = stream.integer(0, len(problem.settings) - 1) if problem.settings[1:] else 0
    if problem.data:
        variant = fixed_variant(problem, option)
    else:
        variant = _fair(problem, option, stream, tally, verdicts)
    choices = draw_choices(variant, stream)
    return variant.but(choices=choices) if choices else variant


def _check_total(variant: Variant) -> None:
    """Drawn numbers may decide which parts a student gets, but never what the question is worth."""
    own, usual = variant.setup, trial_setup(variant.problem, variant.option)
    if own.marks != usual.marks:
        names = {part.name for part in own.parts} ^ {part.name for part in usual.parts}
        cause = f"only some variants ask for `{min(names)}`, so students' totals would differ"
        remedy = "set `marks`, which each variant's parts then share, or name the parts in `ask`"
        raise variant.problem.source.error(cause, remedy)


@lru_cache(maxsize=256)  # everyone gets the same
def fixed_variant(problem: Problem, option: int) -> Variant:
    assert problem.data is not None
    variant = _first_precision(problem, option, problem.data)
    return _with_headroom(_safe_precision(variant, _PRECISIONS_FOR_FIXED_DATA) or variant)


def _with_headroom(variant: Variant) -> Variant:
    if variant.problem.spec.working_decimals is not None:
        return variant
    places = fairness.places_for_any_route(variant)
    if places == variant.working_decimals:
        return variant
    return _safe_precision(variant.but(working_decimals=places)) or variant


def _first_precision(problem: Problem, option: int, data: Data) -> Variant:
    variant = Variant(problem, option, data, problem.spec.working_decimals or 0)
    problem.check_limits(variant.setup, variant.key)
    if problem.spec.working_decimals is not None:
        return variant
    rules = [part.rule for part in variant.setup.parts]
    usual = max(rule.significant_figures or rule.decimals for rule in rules) + _LEAST_EXTRA
    return variant.but(working_decimals=max(usual, fairness.places_for_small_steps(variant)))


def _safe_precision(variant: Variant, tries: int = _PRECISIONS_FOR_A_DRAW) -> Variant | None:
    """The variant with the fewest working decimals that are safe, unless the spec fixes them."""
    for _ in range(tries if variant.problem.spec.working_decimals is None else 1):
        if fairness.survives_rounding(variant):
            return variant
        variant = variant.but(working_decimals=variant.working_decimals + 1)
    return None


def _sound(problem: Problem, option: int, data: Data, aimed: Draw | None = None) -> Variant | str:
    """A variant that meets every rule but `telling`, or the objection to it. It is balanced only
    if a stream gives its aim."""
    variant = _first_precision(problem, option, data)
    if objection := fairness.well_posed(variant, problem.allowed):
        return objection
    if aimed and (objection := fairness.not_guessable(variant, aimed)):
        return objection
    if not (safe := _safe_precision(variant)):
        return "safe by hand: rounded working misses the tolerance"
    return fairness.safe_as_printed(safe) or safe


def _judged(problem: Problem, option: int, data: Data, aimed: Draw | None = None) -> Variant | str:
    """Likewise with `telling`, and ready to issue."""
    if isinstance(outcome := _sound(problem, option, data, aimed), str):
        return outcome
    if hidden := _untold(outcome):
        return f"telling: the mistake `{hidden}` would not show"
    return _with_headroom(outcome)


def _next(problem: Problem, option: int, stream: Draw, verdicts: Verdicts | None) -> Variant | str:
    try:
        data = problem.candidate(stream, option)
    except Unusable as unusable:
        return f"well posed: {unusable.cause}"
    if verdicts is None:
        return _judged(problem, option, data, stream)
    # Of all the rules, only balance depends on whose draw it is.
    key = problem, option, sha256(repr(problem.form.write(data)).encode()).digest()
    if key not in verdicts:
        outcome = _judged(problem, option, data)
        verdicts[key] = outcome if isinstance(outcome, str) else outcome.working_decimals
    if isinstance(verdict := verdicts[key], str):
        return verdict
    variant = Variant(problem, option, data, verdict)
    return fairness.not_guessable(variant, stream) or variant


def _fair(
    problem: Problem,
    option: int,
    stream: Draw,
    tally: Counter[str] | None,
    verdicts: Verdicts | None,
) -> Variant:
    objections: Counter[str] = Counter()
    deadline = None
    for attempt in range(MAX_DRAWS):
        if isinstance(outcome := _next(problem, option, stream, verdicts), Variant):
            if tally is not None:
                tally += objections
            _check_total(outcome)
            return outcome
        objections[outcome] += 1
        # The clock starts late and only ever ends in an error, so it cannot change a variant.
        if attempt >= 200 and process_time() > (
            deadline := deadline or process_time() + MAX_SECONDS
        ):
            break
    objection, count = objections.most_common(1)[0]
    rule, _, detail = objection.partition(": ")
    cause = (
        f"no fair variant of “{problem.title}” in {objections.total():,} draws; "
        f"the rule “{rule}” rejected {count / objections.total():.0%} of them ({detail})"
    )
    raise problem.source.error(cause, _REMEDIES[rule], "generate")


# A mistake's code, and which of that code's forms it is. It means the same in any plan.
_Form = tuple[str, int]


@lru_cache(maxsize=512)  # variants share their setup
def _demanding(setup: Setup) -> dict[_Form, Mistake]:
    mistakes = [m for m, parts in setup.reach.items() if parts and not m.situational]
    codes = [mistake.code for mistake in mistakes]
    return {(m.code, codes[:index].count(m.code)): m for index, m in enumerate(mistakes)}


def _hidden(variant: Variant) -> set[_Form]:
    told = fairness.telling(variant, variant.setup.reach)
    return {form for form, mistake in _demanding(variant.setup).items() if mistake not in told}


def _untold(variant: Variant) -> str | None:
    """The code of a mistake that should show in this variant but does not."""
    if "telling" in variant.problem.allowed or not (hidden := _hidden(variant)):
        return None
    return next((f[0] for f in _showable(variant.problem, variant.option) if f in hidden), None)


@lru_cache(maxsize=512)  # the pilot takes many draws
def _showable(problem: Problem, option: int) -> tuple[_Form, ...]:
    """The mistakes that the asked parts can show together, found by a pilot with its own seed.

    With only the neighbours asked, say, no draw can show a missing square root.
    """
    stream = problem.stream(problem.identity, "pilot")
    pilot: list[set[_Form]] = []
    forms: dict[_Form, Mistake] = {}
    for _ in range(_PILOT_DRAWS):
        try:
            data = problem.candidate(stream, option)
        except Unusable:
            continue
        if isinstance(variant := _sound(problem, option, data), Variant):
            forms |= _demanding(variant.setup)
            pilot.append(_hidden(variant))
            if pilot.count(set()) == _PILOT_LEAST:
                return tuple(forms)
            if len(pilot) == _PILOT_VARIANTS:
                break
    required = []
    for form in sorted(forms, key=lambda form: sum(form in hidden for hidden in pilot)):
        showing = [hidden for hidden in pilot if form not in hidden]
        if len(showing) >= _PILOT_LEAST:
            pilot = showing
            required.append(form)
    return tuple(required)
