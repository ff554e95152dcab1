"""From a file, a bank name or a mapping to a problem or a quiz. Wherever a quiz is taken, a
single problem is too."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import repeat
from typing import Any

from exgen.bank import bank_files
from exgen.document import Block, Look
from exgen.document.markdown import parse_markdown
from exgen.errors import InputError, suggest
from exgen.exact import exact_text
from exgen.files import noted
from exgen.kinds import kind_names
from exgen.messages import ENGLISH, Language, find_language
from exgen.method.model import as_word
from exgen.spec.pictures import refuse_stray_pictures
from exgen.spec.problem import Problem, language_of
from exgen.spec.quiz import GroupSpec, Pool, PoolSpec, Quiz, QuizSpec, Section, SectionSpec, Spec
from exgen.spec.shelf import Shelf, is_in_bank
from exgen.spec.soundness import check_problem, trial_setup
from exgen.spec.source import Source, read_yaml

MAX_PROBLEMS = 200
_Suited = Iterator[Mapping[str, int] | None]
"""The places of each problem in turn, if they are known."""


def load_problem(spec: Spec | Problem, *, language: str | None = None) -> Problem:
    """A problem from a file, a bank name or a mapping. A `language` replaces its own."""
    if isinstance(spec, Problem):
        require_language(spec.language, language)
        return spec
    problem = Problem(_problem_source(*_opened(spec, language)))
    check_problem(problem)
    return problem


def require_language(loaded: Language, wanted: str | None) -> None:
    if wanted and find_language(wanted).code != loaded.code:
        cause = f"this is already in `{loaded.code}`, not `{wanted}`"
        raise InputError(cause, "give the language when it is first loaded or built")


def load_quiz(
    spec: Spec | Problem | Quiz, issued: Quiz | None = None, *, language: str | None = None
) -> Quiz:
    """A quiz, or a single problem as one, from a file, a bank name or a mapping.

    If it has been `issued` before, it keeps that quiz's bank entries and default precision.
    """
    if isinstance(spec, Quiz):
        require_language(spec.language, language)
        if not issued:
            return spec
        origin = spec.origin if spec.bank else None
        quiz = read_quiz(origin, issued, spec.language.code) if origin else spec
    else:
        quiz = read_quiz(spec, issued, language)
    if issued:
        problems = (_as_issued(new, n, issued.problems) for n, new in enumerate(quiz.problems))
        quiz = replace(quiz, problems=tuple(problems))
    for problem in quiz.problems:
        check_problem(problem)
    return quiz


def _as_issued(problem: Problem, index: int, issued: tuple[Problem, ...]) -> Problem:
    alike = (old for old in issued[index : index + 1] + issued if old.identity == problem.identity)
    return next((Problem(problem.source, old.places) for old in alike), problem)


def read_quiz(spec: Spec | Problem, issued: Quiz | None, language: str | None = None) -> Quiz:
    """Without the checks that draw numbers. The `issued` bank entries stand in for today's."""
    if isinstance(spec, Problem):
        require_language(spec.language, language)
        return _assembled(spec.source, Shelf({}, spec.language), repeat(None), issued)
    source, shelf = _opened(spec, language, issued)
    refuse_stray_pictures(source, "instructions")
    return replace(_assembled(source, shelf, repeat(None), issued), origin=spec)


def restore_quiz(source: Source, places: Iterable[Mapping[str, int]] = repeat({})) -> Quiz:
    """A quiz that has been issued, with the places of each of its problems."""
    return _assembled(source, Shelf({}, language_of(source)), iter(places))


def _assembled(source: Source, shelf: Shelf, suited: _Suited, issued: Quiz | None = None) -> Quiz:
    if "kind" in source.value or not source.has("problems", "instructions"):
        title = Problem(source := _problem_source(source, shelf)).title
        places = {("problems", 0, *path): place for path, place in source.places.items()}
        source = Source(
            {"title": title, "problems": [source.value]},
            {(): source.place(), ("problems",): source.place(), **places},
        )
    return _Assembly(_in_language(source, shelf), shelf, suited, issued).quiz


def _opened(spec: Spec, language: str | None, issued: Quiz | None = None) -> tuple[Source, Shelf]:
    """With the bank in the language that is asked for, or else its own, or else as issued."""
    asked = find_language(language) if language else None
    shelf = Shelf(issued.bank if issued else {}, asked or (issued.language if issued else None))
    source = Source(spec) if isinstance(spec, Mapping) else _open(Source(os.fspath(spec)), shelf)
    source = source.mapping("a spec")
    shelf.language = asked or language_of(source) or shelf.language
    return source, shelf


def _in_language(source: Source, shelf: Shelf) -> Source:
    """Each problem states its language, so that it goes wherever the problem's spec does."""
    own = language_of(source) or ENGLISH
    if shelf.language is None and own is not ENGLISH:
        cause = f"this problem is in `{own.code}`, but what lists it names no language"
        raise source.error(cause, f"add `language: {own.code}` there", "language")
    if shelf.language is None or shelf.language is ENGLISH:
        return source.without("language")
    return source.updated(Source({"language": shelf.language.code}))


def _open(reference: Source, shelf: Shelf) -> Source:
    """The file, bank entry or kind (with its defaults) that a path or name refers to."""
    name = str(reference.value)
    path = noted(reference.folder() / name)
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on an over-long name)
        if (entry := name.removesuffix(".yaml").replace("_", "-").lower()) in shelf:
            return shelf.open(entry)
        if as_word(name) in kind_names():
            return Source({"kind": name}, reference.places)
        if os.path.isdir(path):  # noqa: PTH112 (as above)
            raise reference.error(f"`{name}` is a folder", "name the YAML file or files in it")
        remedy = suggest(entry, bank_files(), "check the path, or see `exgen list`")
        raise reference.error(f"no file or bank entry is named `{name}`", remedy)
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".xls", ".ods"):
        raise reference.error(f"`{name}` is a table, not a spec", "name a YAML file here")
    return shelf.open(path.stem) if is_in_bank(path) else read_yaml(path)


def _problem_source(source: Source, shelf: Shelf) -> Source:
    """The spec of an entry: a reference, a reference with keys to override, or the spec itself."""
    if not isinstance(source.value, Mapping):
        source = _open(source, shelf)
    source = source.mapping("a problem")
    if "problem" in source.value:
        base = _open(source.at("problem"), shelf).mapping("a problem")
        changes = source.without("problem")
        if "settings" in changes.value:
            own = base.section("settings").updated(changes.section("settings"))
            changes = changes.put("settings", own)
        if changes.has("data", "generate"):
            base = base.without("data", "generate")
        source = base.updated(changes)
    if "problems" in source.value:
        cause = "this is a quiz, where one problem is needed"
        raise source.error(cause, "name one of its problems")
    return _in_language(source, shelf)


class _Assembly:
    """Walks a quiz's entries, collecting its problems and writing each one out in `raw`."""

    def __init__(self, source: Source, shelf: Shelf, suited: _Suited, issued: Quiz | None) -> None:
        self._shelf, self._suited = shelf, suited
        self._issued = issued.problems if issued else ()
        spec = source.validate(QuizSpec)
        self._problems: list[Problem] = []
        sections: list[Section] = []
        entries = []
        for entry in _entries(source, "problems"):
            if entry.has("section", "problems"):
                own = (entry := entry.mapping("a section")).validate(SectionSpec)
                pools, raws = zip(*map(self._pool, _entries(entry, "problems")), strict=True)
                shuffle = own.shuffle if "shuffle" in own.model_fields_set else spec.shuffle
                sections.append(Section(own.section, _instructions(entry, own), pools, shuffle))
                entries.append({**entry.value, "problems": list(raws)})
                continue
            pool, raw = self._pool(entry)
            earlier = sections.pop().pools if sections and not sections[-1].title else ()
            sections.append(Section("", (), (*earlier, pool), spec.shuffle))
            entries.append(raw)
        logo, templates = (source.folder() / n if n else None for n in (spec.logo, spec.templates))
        look = Look(spec.course or "", spec.header or "", logo, spec.paper, templates)
        instructions, problems = _instructions(source, spec), tuple(self._problems)
        raw = {**source.value, "problems": entries}
        self.quiz = Quiz(spec, instructions, problems, tuple(sections), look, raw, shelf.used)

    def _add(self, problem: Problem) -> int:
        if len(self._problems) == MAX_PROBLEMS:
            raise problem.source.error(f"the quiz has over {MAX_PROBLEMS} problems", "split it")
        self._problems.append(problem)
        return len(self._problems) - 1

    def _evened(self, problem: Problem) -> Problem:
        """Worth the same whichever settings are drawn, unless sheets already say otherwise."""
        if problem.is_issued or not problem.settings[1:]:
            return problem
        if any(old.identity == problem.identity and old.spec.marks is None for old in self._issued):
            return problem
        totals = {trial_setup(problem, option).marks for option in range(len(problem.settings))}
        share = Source({"marks": exact_text(max(totals))})
        return Problem(problem.source.updated(share)) if len(totals) > 1 else problem

    def _pool(self, entry: Source) -> tuple[Pool, Any]:
        if not entry.has("pick", "from"):
            problem = self._evened(Problem(_problem_source(entry, self._shelf), next(self._suited)))
            return Pool((self._add(problem),)), problem.raw
        spec = (entry := entry.mapping("a pool")).validate(PoolSpec)
        if spec.pick > len(spec.members):
            cause = f"the pool picks {spec.pick} of {len(spec.members)} problems"
            raise entry.error(cause, "lower `pick` or add problems", "pick")
        sources = [_problem_source(member, self._shelf) for member in _entries(entry, "from")]
        # Marks do not depend on the places, so none are looked for yet.
        members = [Problem(source, {}) for source in sources]
        # Whatever a student draws, the sheet's total is the same.
        marks = spec.marks
        if marks is None:
            marks = max(trial_setup(p).marks for p in members)
        share = Source({"marks": exact_text(marks)})
        sources = [p.source if p.spec.marks == 0 else p.source.updated(share) for p in members]
        members = [Problem(source, next(self._suited)) for source in sources]
        raw = {"pick": spec.pick, "from": [p.raw for p in members], **share.value}
        return Pool(tuple(map(self._add, members)), spec.pick), raw


def _entries(source: Source, key: str) -> list[Source]:
    listed = source.at(key)
    if len(listed.value) > MAX_PROBLEMS:
        raise listed.error(f"the list has over {MAX_PROBLEMS} entries", "split the quiz")
    return [listed.at(index, {}) for index in range(len(listed.value))]


def _instructions(source: Source, spec: GroupSpec) -> tuple[Block, ...]:
    try:
        return parse_markdown(spec.instructions)
    except ValueError as error:
        cause = f"the instructions cannot be written ({error})"
        raise source.error(cause, "correct them", "instructions") from None
