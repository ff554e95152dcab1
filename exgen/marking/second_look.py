"""Answers that miss the key may yet be hand rounding, follow-through or a named mistake."""

from typing import Any

from exgen.exact import UNDEFINED, Special, places_of, round_to
from exgen.marking.accepted import hand_bands, hand_results
from exgen.marking.diagnosis import diagnose
from exgen.marking.line import Line
from exgen.marking.matching import has_form, match
from exgen.marking.verdicts import FEEDBACK, WRONG_FORM, CellMark, Verdict
from exgen.method import Mistake, Options, Row
from exgen.reading import Reading
from exgen.spec import Part

_CELLS_PER_FURTHER_SLIP = 10


class SecondLook:
    """Revises `marks`, in which each of the `pending` answers, by cell, stands as wrong."""

    def __init__(self, part: Part, line: Line, marks: list[CellMark], pending: dict[int, Any]):
        self._part, self._line, self._marks, self._pending = part, line, marks, pending
        self._right = line.variant.right[part.name]

    def revise(self) -> None:
        excuses = self._hand_rounding, self._follow_through, self._knock_on, self._diagnose
        for attempt in (*excuses, self._explain):
            if self._pending:
                attempt()

    def _settle(
        self, index: int, verdict: Verdict, value: Any, meant: Any, mistake: Mistake | None = None
    ) -> None:
        if verdict != "correct" and self._line.is_copy(self._part, value):
            return
        del self._pending[index]
        rule, mark = self._part.rule, self._marks[index]
        credit = {"follow_through": rule.follow_through, "mistake": rule.mistake_credit}
        if mistake and self._is_either_or():
            credit["mistake"] = 0
        self._marks[index] = mark._replace(
            verdict=verdict,
            score=mark.max_score * credit.get(verdict, 1),
            feedback=mistake.feedback if mistake else FEEDBACK[verdict],
            mistake=mistake.code if mistake else None,
            value=value,
            meant=meant,
        )

    def _is_either_or(self) -> bool:
        """With one of two rows to name, every wrong guess looks like the mistake."""
        answer, variant = self._part.answer, self._line.variant
        given = variant.data, variant.settings
        return isinstance(answer, Row) and len(self._marks) == 1 and answer.count(*given) == 2

    def _hand_rounding(self) -> None:
        part = self._part
        if not part.rests_on_rounding or part.rule.form == "exact":
            return
        results = hand_results(self._line.variant, part)
        for index, answer in list(self._pending.items()):
            right = self._right[index]
            if type(answer) is not Reading:
                # Only the stated precision counts here: coarser rounding can make a tie.
                if answer is not UNDEFINED and part.same(answer, results[index][0]):
                    self._settle(index, "correct", answer, answer)
            elif has_form(part, answer) and not isinstance(right, Special):
                bands = hand_bands(part, right, results[index])
                for value in answer.values:
                    if index in self._pending and any(low <= value <= high for low, high in bands):
                        self._settle(index, "correct", value, right)

    def _follow_through(self) -> None:
        part, line = self._part, self._line
        strayed = line.has_strayed(part)
        if not (strayed or part.rests_on_rounding) or not line.can_follow(part):
            return
        for results in line.results(part):
            for index, answer in list(self._pending.items()):
                own, right = results[index], self._right[index]
                if own is UNDEFINED or (value := match(part, answer, own)) is None:
                    continue
                if type(answer) is not Reading or (strayed and own != right):
                    self._settle(index, "follow_through", value, own)
                elif value in (
                    own,
                    round_to(own, max(places_of(value) or 0, part.rule.places(own))),
                ):
                    # Their earlier answers were right: this is rounding, with no second margin.
                    self._settle(index, "correct", value, right)
            if not self._pending:
                return

    def _knock_on(self) -> None:
        """Within one part. A guess strays from its own line again and again; a slip does not."""
        part, line = self._part, self._line
        if not part.step.onward or not line.can_follow(part):
            return
        written = [mark.value for mark in self._marks]
        if len(set(written) - {None}) == 1 or any(
            all(results[index] == written[index] for index in self._pending)
            for mistake in line.open_mistakes(part)
            for results in line.results(part, mistake)
        ):
            return  # a constant guess, or wholly a named mistake
        for results in line.knock_ons(part, written):
            slips = [i for i, own in enumerate(results) if written[i] not in (None, own)]
            if len(slips) <= 1 + len(written) // _CELLS_PER_FURTHER_SLIP:
                for index in set(self._pending).difference(slips):
                    self._settle(index, "follow_through", written[index], results[index])
                return

    def _diagnose(self) -> None:
        sound = {i: mark.value for i, mark in enumerate(self._marks) if mark.meant is not None}
        for index, value, own, mistake in list(
            diagnose(self._part, self._line, self._pending, sound)
        ):
            self._settle(index, "mistake" if mistake else "follow_through", value, own, mistake)

    def _explain(self) -> None:
        """What is left is wrong, though there may be more to say about it."""
        part, variant = self._part, self._line.variant
        for index, answer in self._pending.items():
            mark, right = self._marks[index], self._right[index]
            if isinstance(right, Special):
                continue
            if type(answer) is Reading and (part.rule.form != "any" or answer.values[1:]):
                value = min(answer.values, key=lambda v: abs(float(v) - float(right)))
                mark = mark._replace(value=value)
                if part.rule.accepts(value, right):
                    mark = mark._replace(meant=right, feedback=WRONG_FORM[part.rule.form])
            elif isinstance(part.answer, Options) and part.answer.reasons:
                reasons = part.answer.reasons(variant.data, variant.settings)
                notes = [f"{option}: {reasons[option]}" for option in answer if option not in right]
                if not part.answer.single and set(right) - set(answer):
                    notes.append("You left out a true statement.")
                mark = mark._replace(feedback=" ".join([mark.feedback, *notes]))
            self._marks[index] = mark
