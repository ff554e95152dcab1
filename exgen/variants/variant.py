"""One student's version of a problem."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from string import ascii_uppercase
from typing import Any, NamedTuple

from exgen.exact import Fraction, Rational, Special, fixed, plain
from exgen.messages import ENGLISH, Language, Words
from exgen.method import AnswerType, Data, Mistake, Settings, Work, cells_at, map_cells
from exgen.method.branching import Branch
from exgen.method.step import Way
from exgen.spec import Cell, Part, Problem, Quiz, Setup
from exgen.spec.carried import row_names
from exgen.variants.notation import feedback_on


class Choice(NamedTuple):
    """One option of a number asked as multiple choice."""

    cells: tuple[str, ...]
    """As keys store them, in any language: `0.5`, `undefined`."""
    right: bool = False
    mistake: str | None = None

    def value(self, cell: int) -> Rational | Special:
        return Special(text) if (text := self.cells[cell]).isalpha() else Fraction(text)


@dataclass(frozen=True, eq=False)
class Variant:
    problem: Problem
    option: int
    """Which of the problem's choices of settings."""
    data: Data
    working_decimals: int
    choices: Mapping[str, tuple[Choice, ...]] = field(default_factory=dict)

    @property
    def language(self) -> Language:
        return self.problem.language

    @property
    def settings(self) -> Settings:
        return self.problem.settings[self.option]

    @property
    def branches(self) -> tuple[Branch, ...]:
        return self.problem.branches(self.option)

    def row_names(self, ways: Sequence[Way] = ()) -> tuple[str, ...]:
        """Those that the branches which take these ways agree on."""
        if not (own := self.problem.kind.names):
            return row_names(self.data)
        branches = (b for b in self.branches if all(way in b.ways for way in ways))
        names, *others = {tuple(own(self.data, branch.settings)) for branch in branches}
        return () if others else names

    def names_in(self, part: Part) -> tuple[str, ...]:
        """The rows' names, if they have any and the part's answer is made of rows."""
        names = self.row_names(part.step.fork.ways if part.step.fork else ())
        return names if names and part.answer.rows(self) == len(names) else ()

    def by_name(self, part: Part, written: str) -> str:
        """One of the part's answers as we write it, with any rows' names for their numbers."""
        names = self.names_in(part)
        return re.sub(r"\d+", lambda row: names[int(row[0]) - 1], written) if names else written

    @cached_property
    def setup(self) -> Setup:
        return self.problem.setup(self.option, self.data)

    @cached_property
    def key(self) -> Work:
        """The exact value of any step, by name."""
        return self.problem.key(self.option, self.data)

    @cached_property
    def cells(self) -> Mapping[str, tuple[Cell, ...]]:
        """The cells of each asked part."""
        return {part.name: part.cells(self.data, self.settings) for part in self.setup.parts}

    @cached_property
    def boxes_of(self) -> Mapping[str, list[str]]:
        """The names of each part's answer boxes. Multiple choice has one, however many cells."""
        return {
            name: [name] if name in self.choices else [cell.name for cell in cells]
            for name, cells in self.cells.items()
        }

    @cached_property
    def boxes(self) -> tuple[str, ...]:
        return tuple(box for boxes in self.boxes_of.values() for box in boxes)

    def worths(self) -> list[Rational]:
        """Of each of the `boxes`."""
        counts = {part: len(self.boxes_of[part.name]) for part in self.setup.parts}
        return [worth for part, count in counts.items() for worth in [part.share(count)] * count]

    def by_hand(self, as_printed: bool = False) -> Work:
        """The work of a student who rounds each step as the sheet says."""
        if (way := (self.working_decimals, as_printed)) not in self._works:
            self._works[way] = self.key.but(rounders=self.setup.rounders(*way))
        return self._works[way]

    def mistaken(self, part: Part, mistake: Mistake) -> list[Any]:
        """A part's value in each of its cells, for a student who makes this one mistake."""
        if mistake not in self._works:
            self._works[mistake] = self.key.but([mistake])
        return self.values(part, self._works[mistake])

    @cached_property
    def _works(self) -> dict[object, Work]:
        """Several rules of fairness ask for the same ones, and so do marking and an export."""
        return {}

    def but(self, **changes: Any) -> Variant:
        """With other `working_decimals` or `choices`. What has been worked out is kept."""
        other = replace(self, **changes)
        vars(other).update(setup=self.setup, key=self.key, _works=self._works)
        return other

    def hand_results(self, part: Part) -> list[tuple[Any, Any]]:
        """For each cell, the result of keeping the working decimals throughout, and that of going
        on from the printed answers to earlier parts."""
        paths = [cell.path for cell in self.cells[part.name]]
        ways = (cells_at(self.by_hand(way).unrounded(part.name), paths) for way in (False, True))
        return list(zip(*ways, strict=True))

    @cached_property
    def right(self) -> Mapping[str, list[Any]]:
        """The key's value in each cell of each asked part."""
        return {part.name: self.values(part, self.key) for part in self.setup.parts}

    def values(self, part: Part, work: Work | None = None) -> list[Any]:
        """A part's value in each of its cells, by the key or by some other work."""
        if work is None:
            return self.right[part.name]
        return cells_at(work[part.name], [cell.path for cell in self.cells[part.name]])

    @cached_property
    def printed_runs(self) -> list[list[Any]]:
        """Each number, row, column and table of the data."""
        return [run for _, field in self.data for run in _runs(field)]

    def printed_key(self, language: Language | None = None) -> dict[str, str]:
        """What to write in each box for full marks, in the variant's language or another."""
        answers = {}
        for part in self.setup.parts:
            if options := self.choices.get(part.name):
                answers[part.name] = ascii_uppercase[[o.right for o in options].index(True)]
                continue
            for cell, value in zip(self.cells[part.name], self.values(part), strict=True):
                answers[cell.name] = answer_text(part, value, language or self.language)
        return answers

    def choice_remarks(self, part: Part, choice: Choice) -> tuple[Words, ...]:
        """The feedback of the mistake which gives the option, if one does."""
        made = next((m for m in self.setup.reaching[part] if m.code == choice.mistake), None)
        return (feedback_on(made, self.problem),) if made else ()

    def to_record(self) -> dict[str, Any]:
        """Plain JSON from which `from_record` restores it without drawing."""
        record: dict[str, Any] = {"working_decimals": self.working_decimals}
        if picks := self.problem.picks[self.option]:
            record["settings"] = picks
        if self.problem.data is None:
            record["data"] = self.problem.form.write(self.data)
        if self.choices:
            record["choices"] = {
                name: [o._asdict() for o in options] for name, options in self.choices.items()
            }
        return record

    @classmethod
    def from_record(cls, problem: Problem, record: Mapping[str, Any]) -> Variant:
        choices = {
            name: tuple(Choice(tuple(o["cells"]), o["right"], o["mistake"]) for o in options)
            for name, options in record.get("choices", {}).items()
        }
        return cls(
            problem,
            problem.picks.index(record.get("settings", {})),
            problem.data or problem.form.restored(record["data"]),
            record["working_decimals"],
            choices,
        )

    @classmethod
    def in_quiz(cls, quiz: Quiz, record: Mapping[str, Any]) -> Variant:
        """From a key's record, which also says which of the problems it is."""
        return cls.from_record(quiz.problems[record["problem"]], record)

    def to_json(self) -> dict[str, Any]:
        """Every answer of the kind, asked or not, as `solve --json` prints them."""
        plan = self.setup.plan

        def answers(write: Any) -> dict[str, Any]:
            return {
                name: map_cells(self.key[name], len(plan.steps[name].over), partial(write, answer))
                for name, answer in plan.answers.items()
            }

        return {
            "kind": self.problem.kind_name,
            "settings": self.problem.written_settings(self.option, exclude_none=True),
            "data": self.problem.form.write(self.data),
            "answers": answers(_json_value),
            "exact": answers(_exact_value),
        }


def _runs(field: Any) -> Iterator[list[Any]]:
    if isinstance(field, (int, Fraction)):
        yield [field]
    elif isinstance(field, tuple) and field and isinstance(field[0], tuple):
        yield [cell for row in field for cell in row]
        yield from map(list, (*field, *zip(*field, strict=False)))
    elif isinstance(field, tuple):
        yield list(field)


def _json_value(answer: AnswerType, value: Any) -> Any:
    return str(value) if isinstance(value, Special) else answer.to_json(value)


def _exact_value(answer: AnswerType, value: Any) -> Any:
    plain_value = value if answer.is_number else _json_value(answer, value)
    return list(map(str, plain_value)) if isinstance(plain_value, tuple) else answer.text_of(value)


def answer_text(part: Part, value: Any, language: Language = ENGLISH) -> str:
    """One cell as the key prints it, and as a student might type it."""
    if part.are_numbers(value) and part.rule.form != "exact":
        write = fixed if part.answer.is_rounded else plain
        return language.numerals(write(value, part.rule.places(value)))
    return part.answer.text_of(value, language)
