"""Every sheet that answers could have come from, and a quick way to the likeliest few."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from exgen.classroom.likeness.sheet_index import MOST_HOLDERS, Index
from exgen.classroom.likeness.traces import Trace, key_of
from exgen.classroom.results import Script
from exgen.parallel import Runner
from exgen.records.key import Key
from exgen.spec import Quiz
from exgen.variants import Variant

_CANDIDATES = 4
_SECONDS_PER_KEY = 0.0002


class Question(NamedTuple):
    record: Mapping[str, Any]
    trace: Trace
    sheet: int
    """The number of the sheet that it is on."""

    @property
    def problem(self) -> int:
        return int(self.record["problem"])


Source = Sequence[Question]
"""An issued sheet or, with the slips in it, an attempt at one. In an export, a sheet is one
variant, and an attempt has several."""


def _solved(quiz: Quiz, record: Mapping[str, Any]) -> Trace:
    return Trace(key_of(Variant.in_quiz(quiz, record)), {})


class Sources:
    """Sources are known by number: the sheets come first, and then the attempts."""

    def __init__(
        self,
        key: Key,
        scripts: Sequence[Script],
        traces: Sequence[Sequence[Trace]],
        runner: Runner,
    ) -> None:
        self.is_export = key.exported
        self._sheets = sheets = list({s.version or id(s): s for s in key.sheets}.values())
        self.fewest_rivals = 1 if key.exported else len(sheets)
        numbers = {sheet.version or id(sheet): n for n, sheet in enumerate(sheets)}
        # Scripts hold the key's very records, so each is known by its identity.
        homes = {id(r): numbers[s.version or id(s)] for s in key.sheets for r in s.questions}
        self.attempts = [
            [Question(r, trace, homes[id(r)]) for r, trace in zip(s.questions, own, strict=True)]
            for s, own in zip(scripts, traces, strict=True)
        ]
        sat = [(n, q) for n, own in enumerate(self.attempts, len(sheets)) for q in own]
        keys = {id(q.record): Trace(q.trace.key, {}) for _, q in sat}
        unsat = [record for s in sheets for record in s.questions if id(record) not in keys]
        solved = runner.map("Solving", _solved, key.quiz, unsat, _SECONDS_PER_KEY)
        keys.update(zip(map(id, unsat), solved, strict=True))
        blank = [[Question(r, keys[id(r)], n) for r in s.questions] for n, s in enumerate(sheets)]
        self._all = [*blank, *self.attempts]
        self.keys = Index((q.sheet, q.problem, q.trace.key) for q in chain.from_iterable(blank))
        self.slips = Index((n, q.problem, q.trace.slips) for n, q in sat)
        self._problems_at: dict[int, set[int]] = defaultdict(set)
        for own in () if key.exported else blank:
            for place, question in enumerate(own):
                self._problems_at[place].add(question.problem)
        self._sitters: dict[int, list[int]] = defaultdict(list)
        for n, sheet in dict.fromkeys((n, question.sheet) for n, question in sat):
            self._sitters[sheet].append(n)

    def name(self, questions: Sequence[Question]) -> str:
        """Of the sheet that has these questions."""
        first, *others = sheets = [self._sheets[q.sheet] for q in questions]
        if self.is_export:
            return f"variant{'s' * bool(others)} {', '.join(sheet.code for sheet in sheets)}"
        return f"version {first.version}" if first.version else f"the sheet of `{first.student.id}`"

    def problems(self, place: int, question: Question) -> list[int]:
        """Those that a question's answers could belong to."""
        return sorted({question.problem, *self._problems_at.get(place, ())})

    def hits(self, place: int, question: Question) -> Counter[int]:
        """How many of a question's rarest unexplained answers each source has."""
        answers = question.trace.answers or {}
        hits: Counter[int] = Counter()
        for problem in self.problems(place, question):
            lists = [
                index.holders(problem, box, answer)
                for box, answer in answers.items()
                if answer.if_own == 0
                for index in (self.keys, self.slips)
            ]
            room = MOST_HOLDERS
            for holders in sorted(lists, key=len):
                if room > 0:
                    hits.update(holders)
                    room -= len(holders)
        return hits

    def candidates(self, hits: Sequence[Counter[int]]) -> list[tuple[Source, int]]:
        """The sources to try for a script, each with how many of its sort there are."""
        overall = Counter(chain.from_iterable(own.elements() for own in hits))
        # One value in common is never enough.
        chosen = [n for own in (overall, *hits) for n in self._leaders(own, 2)]
        if self.is_export:
            variants = (n for own in hits for n in self._leaders(own, 1)[:1])
            sitters = chain.from_iterable(self._sitters.get(n, [])[:MOST_HOLDERS] for n in variants)
            chosen += self._leaders(Counter(sitters), 1)
        else:
            # Whoever sat a sheet may have made slips that came with its answers.
            chosen = [m for n in chosen for m in (*self._sitters.get(n, [])[:_CANDIDATES], n)]
        sheets, attempts = len(self._sheets), len(self.attempts)
        return [
            (self._all[n], sheets if n < sheets else max(attempts, sheets))
            for n in dict.fromkeys(chosen)
        ]

    def variants(self, hits: Counter[int], problem: int) -> list[Question]:
        """In an export, the variants to try for one question."""
        leaders = chain.from_iterable(self._all[n] for n in self._leaders(hits, 1))
        return [question for question in leaders if question.problem == problem]

    def _leaders(self, hits: Counter[int], least: int) -> list[int]:
        """The best sheets and then the best attempts, so that copies do not hide their source."""
        ranked = sorted((n for n in hits if hits[n] >= least), key=hits.__getitem__, reverse=True)
        sheets = [n for n in ranked if n < len(self._sheets)]
        return sheets[:_CANDIDATES] + [n for n in ranked if n >= len(self._sheets)][:_CANDIDATES]
