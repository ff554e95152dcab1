"""Marking one question: correct, then follow-through, then a named mistake, else wrong."""

from collections.abc import Mapping
from string import ascii_uppercase
from typing import Any, NamedTuple

from exgen.errors import Unreadable
from exgen.exact import UNDEFINED, Fraction, Rational, Special, places_of, round_to
from exgen.marking.accepted import hand_bands, hand_results
from exgen.marking.entries import Typed, read_answer, spread
from exgen.marking.line import Line, Settled
from exgen.marking.verdicts import FEEDBACK, WRONG_FORM, CellMark, Marks, Verdict
from exgen.method import Mistake, Numeric, Options, Work, cell_at
from exgen.reading import Reading
from exgen.spec import Part
from exgen.variants import Variant

_UNANSWERED = ("", None)


class _Fit(NamedTuple):
    hits: dict[int, tuple[Any, Any]]
    runs_through: bool
    misses: int
    """Answered cells that the mistake would have changed, but that do not show it."""


def mark(variant: Variant, answers: Mapping[str, str]) -> Marks:
    """Mark the text in each box, or in each whole part, by name. What is left out is blank."""
    typed = spread(variant, answers)
    line = Line(variant)
    cells: dict[str, CellMark] = {}
    for part in variant.setup.parts:
        if part.name in variant.choices:
            cells[part.name] = _mark_choice(variant, part, typed, line)
        else:
            cells |= _PartMarker(variant, part, line).mark(typed)
    return Marks(cells, sum([cell.score for cell in cells.values()]), variant.setup.marks)


def _read(
    variant: Variant, part: Part, entry: tuple[str, Unreadable | None], worth: Rational
) -> Any:
    """The value, or the `CellMark` of a box that has none."""
    text, failure = entry
    try:
        if not failure and text and (value := read_answer(variant, part, text)) is not None:
            return value
    except Unreadable as unreadable:
        failure = unreadable
    if failure:
        return CellMark(part.name, "unreadable", 0, worth, str(failure), typed=text)
    return CellMark(part.name, "blank", 0, worth, FEEDBACK["blank"], typed=text)


def _mark_choice(variant: Variant, part: Part, typed: Typed, line: Line) -> CellMark:
    rule, entry = part.rule, typed.get(part.name, _UNANSWERED)
    letter = _read(variant, part, entry, rule.marks)
    if isinstance(letter, CellMark):
        return letter
    choice = variant.choices[part.name][ascii_uppercase.index(letter)]
    settled = []
    for cell, text, right in zip(
        variant.cells[part.name], choice.cells, variant.values(part), strict=True
    ):
        value = Special(text) if text.isalpha() else Fraction(text)
        meant = right if choice.right else value if choice.mistake else None
        settled.append(Settled(cell.path, value, meant, choice.right))
    line.record(part, settled, len(settled))
    if choice.mistake:
        score = rule.marks * rule.mistake_credit
        return CellMark(
            part.name,
            "mistake",
            score,
            rule.marks,
            choice.feedback,
            choice.mistake,
            entry[0],
            letter,
        )
    verdict: Verdict = "correct" if choice.right else "wrong"
    return CellMark(
        part.name,
        verdict,
        rule.marks * choice.right,
        rule.marks,
        FEEDBACK[verdict],
        None,
        entry[0],
        letter,
    )


class _PartMarker:
    def __init__(self, variant: Variant, part: Part, line: Line) -> None:
        self._variant, self._part, self._line = variant, part, line
        self._cells = variant.cells[part.name]
        self._right = variant.values(part)
        self._pending: dict[int, Any] = {}
        """The answers, by cell, that have no verdict yet."""
        self._found: dict[int, tuple[Verdict, Any, Any, Mistake | None]] = {}
        """The verdict, the value read, the exact value that it stands for, and the mistake."""

    def mark(self, typed: Typed) -> dict[str, CellMark]:
        part, cells, pending = self._part, self._cells, self._pending
        worth = Fraction(part.rule.marks) / len(cells) if cells[1:] else part.rule.marks
        marks: dict[str, Any] = {}
        for index, cell in enumerate(cells):
            answer = marks[cell.name] = _read(
                self._variant, part, typed.get(cell.name, _UNANSWERED), worth
            )
            if not isinstance(answer, CellMark):
                right = self._right[index]
                if (value := self._match(answer, right)) is None:
                    pending[index] = answer
                else:
                    self._found[index] = "correct", value, right, None
        for attempt in (self._accept_hand_rounding, self._follow_through, self._diagnose):
            if pending:
                attempt()
        settled = []
        for index, (verdict, value, meant, mistake) in self._found.items():
            name, path = cells[index]
            score = worth if verdict == "correct" else worth * self._credit(verdict)
            feedback, code = (
                (mistake.feedback, mistake.code) if mistake else (FEEDBACK[verdict], None)
            )
            marks[name] = CellMark(
                part.name, verdict, score, worth, feedback, code, typed[name][0], value
            )
            settled.append(Settled(path, value, meant, verdict == "correct"))
        for index, answer in pending.items():
            name, path = cells[index]
            value, meant, feedback = self._wrong(answer, self._right[index])
            marks[name] = CellMark(
                part.name, "wrong", 0, worth, feedback, None, typed[name][0], value
            )
            settled.append(Settled(path, value, meant, False))
        if part is not self._variant.setup.parts[-1]:
            self._line.record(part, settled, len(cells))
        return marks

    def _credit(self, verdict: Verdict) -> Rational:
        rule = self._part.rule
        return rule.follow_through if verdict == "follow_through" else rule.mistake_credit

    def _match(self, answer: Any, expected: Any) -> Any:
        """The value of the answer if it passes for `expected`; otherwise None."""
        if type(answer) is not Reading:
            return answer if expected is not None and self._part.same(answer, expected) else None
        rule = self._part.rule
        if expected is None or isinstance(expected, Special) or not self._has_form(answer):
            return None
        for value in answer.values:
            if value == expected if rule.form == "exact" else rule.accepts(value, expected):
                return value
        return None

    def _has_form(self, answer: Reading) -> bool:
        return answer.is_decimal or self._part.rule.form != "decimal"

    def _settle(
        self, index: int, verdict: Verdict, value: Any, meant: Any, mistake: Mistake | None = None
    ) -> None:
        del self._pending[index]
        self._found[index] = verdict, value, meant, mistake

    def _expected(self, work: Work) -> list[Any]:
        value = work.unrounded(self._part.name)
        return [cell_at(value, cell.path) for cell in self._cells]

    def _accept_hand_rounding(self) -> None:
        part = self._part
        if not part.rests_on_rounding or part.rule.form == "exact":
            return
        results = hand_results(self._variant, part)
        for index, answer in list(self._pending.items()):
            right = self._right[index]
            if type(answer) is not Reading:
                # Only the stated precision counts here: coarser rounding can make a tie.
                if answer is not UNDEFINED and part.same(answer, results[index][0]):
                    self._settle(index, "correct", answer, answer)
            elif self._has_form(answer) and not isinstance(right, Special):
                bands = hand_bands(part, right, results[index])
                for value in answer.values:
                    if index in self._pending and any(low <= value <= high for low, high in bands):
                        self._settle(index, "correct", value, right)

    def _follow_through(self) -> None:
        part, line = self._part, self._line
        strayed = line.has_strayed(part)
        if not line.can_follow(part) or not (strayed or part.rests_on_rounding):
            return
        for work in line.works(part):
            expected = self._expected(work)
            for index, answer in list(self._pending.items()):
                own = expected[index]
                if own is UNDEFINED or (value := self._match(answer, own)) is None:
                    continue
                if type(answer) is not Reading or (strayed and own != self._right[index]):
                    self._settle(index, "follow_through", value, own)
                elif self._is_rounding_of(value, own):
                    # Their earlier answers were right: this is rounding, with no second margin.
                    self._settle(index, "correct", value, self._right[index])
            if not self._pending:
                return

    def _is_rounding_of(self, value: Any, exact: Any) -> bool:
        places = max(places_of(value) or 0, self._part.rule.places(exact))
        return bool(value == exact or value == round_to(exact, places))

    def _diagnose(self) -> None:
        part, line = self._part, self._line
        if not (mistakes := line.open_mistakes(part)):
            return
        follows = line.can_follow(part)
        own_line = line if follows else Line(self._variant)
        unmistaken = self._expected(next(own_line.works(part)))
        fits = {mistake: self._fit(mistake, own_line, unmistaken) for mistake in mistakes}
        charged = {mistake.code for mistake in line.mistakes} if follows else set()
        for index in list(self._pending):
            rivals = [((len(f.hits), -f.misses), m) for m, f in fits.items() if index in f.hits]
            best = [mistake for count, mistake in rivals if count == max(n for n, _ in rivals)]
            if best[1:]:
                best = [mistake for mistake in best if not line.rules_out(mistake)] or best
            if len({mistake.code for mistake in best}) == 1:
                hits, runs_through, _ = fits[best[0]]
                if best[0].code in charged:  # another form of a mistake already paid for
                    self._settle(index, "follow_through", *hits[index])
                else:
                    self._settle(index, "mistake", *hits[index], best[0])
                if runs_through and best[0] not in line.mistakes:
                    line.mistakes.append(best[0])

    def _fit(self, mistake: Mistake, line: Line, unmistaken: list[Any]) -> _Fit:
        """The unexplained cells that the mistake accounts for, and whether it runs through the
        part. One cell of many may match by chance, so that alone names only an isolated slip."""
        hits: dict[int, tuple[Any, Any]] = {}
        expected: list[Any] = []
        for work in line.works(self._part, mistake):
            worked = self._expected(work)
            expected = expected or worked
            for index, answer in self._pending.items():
                own = worked[index]
                if own is UNDEFINED or (isinstance(own, tuple) and not own):
                    continue  # an answer of `none` is too easy a guess to earn credit
                if (value := self._match(answer, own)) is not None:
                    hits.setdefault(index, (value, own))
            if len(hits) == len(self._pending):
                break
        if not hits:
            return _Fit({}, False, 0)
        answered = [*self._pending, *self._found]
        either_way = {i for i, found in self._found.items() if self._alike(found[1], expected[i])}
        showing = sum(
            i in hits or not (i in either_way or self._alike(expected[i], unmistaken[i]))
            for i in answered
        )
        if 2 * len(hits) > showing:
            return _Fit(hits, True, showing - len(hits))
        mostly_sound = 2 * (len(hits) + len(self._found)) >= len(answered)
        return _Fit(hits if mistake.isolated and mostly_sound else {}, False, showing - len(hits))

    def _alike(self, a: Any, b: Any) -> bool:
        numbers = not any(value is None or isinstance(value, Special) for value in (a, b))
        if numbers and isinstance(self._part.answer, Numeric):
            return self._part.rule.accepts(a, b)
        return self._part.same(a, b)

    def _wrong(self, answer: Any, right: Any) -> tuple[Any, Any, str]:
        """The value of a wrong answer, what it stands for if only its form is wrong, and why."""
        part, variant = self._part, self._variant
        if type(answer) is Reading:
            if isinstance(right, Special):
                return answer.values[0], None, FEEDBACK["wrong"]
            value = min(answer.values, key=lambda v: abs(float(v) - float(right)))
            if part.rule.accepts(value, right):
                return value, right, WRONG_FORM[part.rule.form]
            return value, None, FEEDBACK["wrong"]
        if isinstance(part.answer, Options) and part.answer.reasons and isinstance(right, tuple):
            reasons = part.answer.reasons(variant.data, variant.settings)
            notes = [f"{option}: {reasons[option]}" for option in answer if option not in right]
            missed = ["You left out a true statement."] * (
                not part.answer.single and bool(set(right) - set(answer))
            )
            return answer, None, " ".join([FEEDBACK["wrong"], *notes, *missed])
        return answer, None, FEEDBACK["wrong"]
