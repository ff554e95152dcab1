"""Choosing the next problem, so that it shows a mistake which the student has been making."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from exgen.messages import Words
from exgen.messages.message import as_message
from exgen.practice.library import Exercise, Library, fresh_seed
from exgen.practice.mistakes import keyed_mistakes, share_a_code, showing_parts
from exgen.practice.progress import Progress, variant_key
from exgen.spec.soundness import trial_setup

_DRAWS_EACH = 4
_MOST_PROBLEMS = 8


class Pick(NamedTuple):
    exercise: Exercise
    seed: int
    mistake: str | None = None
    """The key of the mistake that it was chosen for."""


class TargetedMistake(NamedTuple):
    feedback: Words
    exercises: list[Exercise]
    """Those in which the mistake may show: drawn numbers before fixed ones, easy before hard."""


class Targets:
    def __init__(self, library: Library) -> None:
        self._library = library

    @cached_property
    def known(self) -> dict[str, TargetedMistake]:
        """By key. It loads every problem, so it waits until a mistake has been made."""
        targets: dict[str, TargetedMistake] = {}
        exercises = self._library.exercises.values()
        for exercise in sorted(exercises, key=lambda e: (e.problem.data is not None, e.level)):
            problem = exercise.problem
            for option in range(len(problem.settings)):
                setup = trial_setup(problem, option)
                for key, forms in keyed_mistakes(setup).items():
                    if any(setup.reach[form] for form in forms):
                        target = targets.setdefault(
                            key, TargetedMistake(as_message(forms[0].feedback), [])
                        )
                        target.exercises.extend({exercise} - {*target.exercises})
        return targets

    def showing(
        self, key: str, progress: Progress, among: Sequence[Exercise] | None = None
    ) -> Pick | None:
        """Numbers on which the mistake gives a wrong answer. Once it has been avoided, a harder
        problem comes first."""
        target, habit = self.known.get(key), progress.habits.get(key)
        offered = [e for e in target.exercises if among is None or e in among] if target else []
        if habit and habit.avoided:
            offered = sorted(
                offered, key=lambda e: (bool(e.problem.data), e.level == offered[0].level)
            )
        for exercise in offered[:_MOST_PROBLEMS]:
            for _ in range(1 if exercise.problem.data else _DRAWS_EACH):
                variant = exercise.variant(seed := fresh_seed())
                is_new = not habit or habit.variant != variant_key(variant)
                if is_new and any(showing_parts(variant, key)):
                    return Pick(exercise, seed, key)
        return None

    def linked(self, key: str, progress: Progress) -> Pick | None:
        """A link may be older than the feedback's wording, or come from a kind that words it
        otherwise."""
        alike = sorted((own for own in self.known if share_a_code(own, key)), key=key.__ne__)
        return next(filter(None, (self.showing(own, progress) for own in alike)), None)

    def next_of(
        self, exercises: Sequence[Exercise], progress: Progress, last: Pick | None = None
    ) -> Pick:
        for key in progress.to_practise(last.exercise.variant(last.seed) if last else None):
            if pick := self.showing(key, progress, exercises):
                return pick
        onward = progress.after(last.exercise, exercises) if last else progress.next_of(exercises)
        return Pick(onward, fresh_seed())
