"""Checks that need a problem's data: made when a spec is loaded, before any variant is issued."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from exgen.exact import Number, plain
from exgen.messages import ENGLISH, Language
from exgen.method import AnswerType, Data, Settings, Unusable, Work, cells_at
from exgen.spec.problem import Problem
from exgen.spec.setup import Part, Setup

_TRIAL_DRAWS = 2000
# A part that so many draws lack is probably misspelt, or ruled out by the settings.
_DRAWS_FOR_A_PART = 100


class _Trial(NamedTuple):
    data: Data
    settings: Settings
    language: Language


def trial_data(problem: Problem, option: int = 0) -> Data:
    """The fixed data, or a draw that is usable though perhaps not fair."""
    stream = problem.stream("trial")
    for attempt in range(_TRIAL_DRAWS if problem.data is None else 1):
        try:
            return problem.candidate(stream, option, to_issue=False)
        except Unusable as unusable:
            last = unusable
            if last.at[:1] == ("ask",) and attempt >= _DRAWS_FOR_A_PART:
                break
    raise problem.error(last)


@lru_cache(maxsize=512)  # saves a draw for every variant
def trial_setup(problem: Problem, option: int = 0) -> Setup:
    """It has the marks of every variant, though perhaps other parts."""
    return problem.setup(option, trial_data(problem, option))


def check_problem(problem: Problem) -> None:
    if not problem.is_issued:
        _check_own_content(problem)
    for option, settings in enumerate(problem.settings):
        data = trial_data(problem, option)
        setup = problem.setup(option, data)
        problem.story(option, data)
        _check_branches(problem, option, setup)
        for answer in setup.plan.answers.values():
            if answer.specials:
                _check_specials(problem, answer, _Trial(data, settings, problem.language))
        for part in setup.parts:
            problem.prompt(option, data, part.step)
            if not part.cells(data, settings):
                raise problem.source.error(f"`{part.name}` has no cells", "add rows", "data")
            if part.answer.is_number and part.rule.form != "exact":
                _check_precision(problem, part, problem.key(option, data))
            elif part.answer.is_number and problem.data and not problem.is_issued:
                _check_exact_form(problem, part, problem.key(option, data))


def _check_branches(problem: Problem, option: int, setup: Setup) -> None:
    asked = {way.key for part in setup.parts if part.step.fork for way in part.step.fork.ways}
    for way in problem.branches(option)[0].ways:
        if way.key not in asked:
            cause = f"no part that is asked depends on `{way.key}`, so one value is enough"
            at = ("settings", way.key) if not way.is_query else ("ask",)
            raise problem.source.error(cause, "give one, or ask for a part that does", *at)


def _check_own_content(problem: Problem) -> None:
    """A kind that authors fill in has a sample, which must never stand under their words."""
    kind, settings = problem.kind, problem.settings[0]
    models = {"settings": kind.settings} | ({} if problem.data else {"generate": kind.shape})
    content = {
        name: section
        for section, model in models.items()
        for name, field in model.model_fields.items()
        if field.examples and name in kind.shorthand and (field.is_required() or not field.default)
    }
    if not content or any(name in (problem.raw.get(at) or ()) for name, at in content.items()):
        return
    wording: list[tuple[str, ...]] = [
        (key,) for key in ("story", "title") if getattr(problem.spec, key)
    ]
    wording += (
        ("settings", name)
        for name, field in kind.settings.model_fields.items()
        if field.default is None and isinstance(getattr(settings, name), str)
    )
    if wording:
        keys = ", ".join(f"`{name}`" for name in content)
        cause = f"there is a `{wording[0][-1]}` but no question: none of {keys} is given"
        remedy = f"write your own; `exgen new {problem.kind_name}` shows how"
        raise problem.source.error(cause, remedy, *wording[0])


def _check_specials(problem: Problem, answer: AnswerType, trial: _Trial) -> None:
    names = {str(name).casefold() for name in answer.picks(trial)}
    for word, language in product(answer.specials, (ENGLISH, trial.language)):
        if (special := answer.text_of(word, language)).casefold() in names:
            cause = f"a class is named `{special}`, which is also an answer this problem can give"
            raise problem.error(Unusable(cause, "rename the class", ("data", problem.table.labels)))


def _failing(part: Part, key: Work) -> list[Number]:
    paths = [cell.path for cell in part.cells(key["data"], key["settings"])]
    return part.failing_as_printed(cells_at(key[part.name], paths))


def _check_exact_form(problem: Problem, part: Part, key: Work) -> None:
    if _failing(part, key):
        cause = f"the exact answer to `{part.name}` is too long to type"
        raise problem.source.error(cause, "give that part `form: any`", "form")


def _check_precision(problem: Problem, part: Part, key: Work) -> None:
    """The printed answer must pass its own tolerance."""
    rule = part.rule
    if rule.tolerance is None or rule.count:
        return
    if problem.data is None:
        size, relative = rule.tolerance
        # With a tolerance of 0, or a relative one, the fairness rules redraw instead.
        is_absolute = size and not (relative or rule.significant_figures)
        examples = [""] * bool(is_absolute and 2 * size * 10**rule.decimals < 1)
    else:
        examples = [f" ({plain(rule.round(value))})" for value in _failing(part, key)]
    if examples:
        cause = f"the printed answer to `{part.name}`{examples[0]} would fail its own tolerance"
        raise problem.source.error(cause, "widen `tolerance` or raise `decimals`", "tolerance")
