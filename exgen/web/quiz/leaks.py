"""Keeping a practice build from showing the solutions to an assessed one beside it."""

import json
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress

from exgen.errors import InputError
from exgen.practice.own_numbers import is_in_words
from exgen.records.key import Key
from exgen.spec import Problem, Quiz
from exgen.variants import Variant
from exgen.web.quiz.builds import Build
from exgen.web.worksheet import ENGINE

_Signs = dict[Hashable, tuple[Problem, str]]
"""With the problem that has each, and the remedy if a practice build has it too."""
_REPLACE = "take that problem out of one of them, or serve the practice once marks are released"
_REDRAW = "build the practice again in a new folder, without that seed"


class Leaks:
    """Hiding the solution would not do, as a practice sheet's check codes also give it."""

    def __init__(self, builds: Sequence[Build]) -> None:
        self._builds = builds
        self._known: dict[Build, tuple[Quiz, _Signs]] = {}
        for build in builds:
            self.refuse(build)

    def refuse(self, build: Build) -> None:
        """Asked at each request, as either may be built again, or have its marks withdrawn."""
        for exam in self._builds if build.is_practice else ():
            with suppress(InputError):
                exam.refresh()
            if exam.is_practice:
                continue
            own, assessed = self._signs_of(build), self._signs_of(exam)
            if not own.keys().isdisjoint(assessed) and not exam.store.is_released:
                problem, remedy = next(assessed[sign] for sign in assessed if sign in own)
                cause = f"would give away “{problem.title}”, which {exam.folder} assesses"
                raise InputError(f"this practice {cause}", remedy, build.folder)

    def _signs_of(self, build: Build) -> _Signs:
        key = build.key
        if build not in self._known or self._known[build][0] is not key.quiz:
            with ENGINE:
                signs = {
                    sign: (problem, remedy)
                    for index, problem in enumerate(key.quiz.problems)
                    for sign, remedy in _signs(key, index)
                }
            self._known[build] = key.quiz, signs
        return self._known[build][1]


def _signs(key: Key, index: int) -> Iterator[tuple[Hashable, str]]:
    """Two problems with a sign in common have answers in common."""
    problem = key.quiz.problems[index]
    kind = problem.kind_name
    records = [q for sheet in key.sheets for q in sheet.questions if q["problem"] == index]
    if problem.data is not None:  # other settings still share much of the working
        yield (kind, json.dumps(problem.question["data"], sort_keys=True, default=str)), _REPLACE
    elif key.quiz.spec.repeats:  # so few variants that some are sure to be in both
        for record in records:
            yield (problem.identity, json.dumps(record["data"], sort_keys=True)), _REPLACE
    if is_in_words(problem):
        yield problem.identity, _REPLACE
        # An edited copy of a pool has some of its statements.
        for record in records:
            variant = Variant.from_record(problem, record)
            for part in variant.setup.parts:
                for option in part.answer.option_texts(variant):
                    yield (kind, variant.settings, option), _REPLACE
    # The seed also decides the sheets that are yet to be dealt.
    yield (problem.identity, key.seed), _REDRAW
