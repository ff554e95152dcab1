"""A variant's answer boxes as an LMS can mark them: by range, by spelling or by option."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from string import ascii_uppercase
from typing import Any, NamedTuple

from exgen.exact import UNDEFINED, Fraction, Rational, Special
from exgen.lms import spellings
from exgen.lms.ranges import Span, key_spans, margin_span
from exgen.marking import mark
from exgen.marking.accepted import accepted_bands
from exgen.method import Label, Mistake, Numeric, Options, Rows
from exgen.spec import Part
from exgen.variants import Variant, answer_text
from exgen.variants.fairness import differ

_MOST_COMBINED = 5
_Slip = tuple[Mistake, list[Any]]


class Answer(NamedTuple):
    """A text or a range that an LMS should recognise. The first that fits counts."""

    match: Any
    right: bool = True
    credit: Rational = 1
    feedback: str = ""


class Gap(NamedTuple):
    """One box. Its type depends on the part alone, so that it tells nothing of the answer."""

    box: str
    part: Part
    worth: Rational
    value: Any
    """The right answer itself."""
    texts: Sequence[Answer]
    """What may be typed, starting with the printed key."""
    spans: Sequence[Answer] = ()
    """For a decimal, the ranges."""
    options: Sequence[Answer] = ()
    """For a drop-down list, its entries."""

    @property
    def key(self) -> str:
        return str(self.texts[0].match)


def gaps_of(variant: Variant) -> list[Gap]:
    """In the order of `variant.boxes`."""
    gaps: list[Gap] = []
    for part in variant.setup.parts:
        if part.name in variant.choices:
            gaps.append(_choice_gap(variant, part))
            continue
        cells = variant.cells[part.name]
        worth = Fraction(part.rule.marks) / len(cells)
        make = (
            _number_answers
            if spellings.takes_decimals(part)
            else _word_answers
            if isinstance(part.answer, (Label, Options))
            else _typed_answers
        )
        gaps += (
            Gap(cell.name, part, worth, value, *answers)
            for cell, value, answers in zip(
                cells, variant.values(part), make(variant, part), strict=True
            )
        )
    return gaps


_Answers = Iterator[tuple[Sequence[Answer], Sequence[Answer], Sequence[Answer]]]


def _choice_gap(variant: Variant, part: Part) -> Gap:
    credit = part.rule.mistake_credit
    options = [
        Answer(letter, c.right, 1 if c.right else credit if c.mistake else 0, c.feedback)
        for letter, c in zip(ascii_uppercase, variant.choices[part.name], strict=False)
    ]
    key = next(option for option in options if option.right)
    return Gap(part.name, part, part.rule.marks, key.match, [key], (), options)


def _slips(variant: Variant, part: Part) -> list[_Slip]:
    """The mistakes that reach a part, with their values, bar any that another could pass for."""
    made = [
        (mistake, variant.values(part, variant.key.but([mistake])))
        for mistake, parts in variant.setup.reach.items()
        if part in parts
    ]
    return [
        (mistake, values)
        for mistake, values in made
        if all(
            other.code == mistake.code or _tell_apart(part, values, theirs)
            for other, theirs in made
        )
    ]


def _tell_apart(part: Part, ours: list[Any], theirs: list[Any]) -> bool:
    return differ(part, ours, theirs) or differ(part, theirs, ours)


def _number_answers(variant: Variant, part: Part) -> _Answers:
    slips = _slips(variant, part)
    rule = part.rule
    cells = zip(variant.values(part), accepted_bands(variant, part), strict=True)
    for index, (right, bands) in enumerate(cells):
        if isinstance(right, Special):
            stand_in = spellings.STAND_INS[right]
            key, spans = str(stand_in), [Span(stand_in, stand_in)]
        else:
            key, spans = answer_text(part, right), key_spans(rule, right, bands)
        mistaken = [
            (mistake, span)
            for mistake, values in slips
            if values[index] is not None
            and not isinstance(values[index], Special)
            and (span := margin_span(rule, values[index]))
            and not any(own.low <= span.low and span.high <= own.high for own in spans)
        ]
        answers = [Answer(span) for span in spans]
        for mistake, span in mistaken:
            # One box cannot tell two mistakes apart where they meet, so it names neither.
            meets = any(m.code != mistake.code and span.meets(other) for m, other in mistaken)
            answer = Answer(span, False, rule.mistake_credit, "" if meets else mistake.feedback)
            answers += [answer] * (answer not in answers)
        yield [Answer(key)], answers, ()


def _typed_answers(variant: Variant, part: Part) -> _Answers:
    """Rows, and numbers asked for exactly."""
    slips = _slips(variant, part)
    any_order = isinstance(part.answer, Rows) and not part.answer.ordered

    def spelt(value: Any) -> list[str]:
        if isinstance(part.answer, Numeric) and not isinstance(value, Special):
            return spellings.of_exact(value)
        if isinstance(value, tuple):
            return spellings.of_list(value, sorted(value) if any_order else None)
        return [str(value)]

    for index, right in enumerate(variant.values(part)):
        answers = {text: Answer(text) for text in spelt(right)}
        for mistake, values in slips:
            value = values[index]
            if value is not None and value is not UNDEFINED and not part.same(value, right):
                for text in spelt(value):
                    slip = Answer(text, False, part.rule.mistake_credit, mistake.feedback)
                    answers.setdefault(text, slip)
        yield list(answers.values()), (), ()


def _word_answers(variant: Variant, part: Part) -> _Answers:
    shown = {meant: text for text, meant in spellings.shown_words(variant, part).items()}
    answer = part.answer
    for cell, right in zip(variant.cells[part.name], variant.values(part), strict=True):
        picked = [str(word) for word in (right if isinstance(right, tuple) else (right,))]
        entries = [[word] for word in shown]
        if isinstance(answer, Options) and not answer.single:
            # Tick boxes would give part marks for part of a set, so each set is one entry.
            sizes = [*range(1, len(shown) + 1), 0] if len(shown) <= _MOST_COMBINED else []
            entries = [list(words) for size in sizes for words in combinations(shown, size)]
        options = []
        for words in entries:
            is_right = set(words) == set(picked)
            feedback = ""
            if isinstance(answer, Options) and answer.reasons and not is_right:
                typed = ", ".join(words) or "none"
                feedback = mark(variant, {cell.name: typed}).parts[cell.name].feedback
            text = ", ".join(shown[word] for word in words) or "none"
            options.append(Answer(text, is_right, int(is_right), feedback))
        listed = [text for word, text in shown.items() if word in picked]
        yield [Answer(text) for text in spellings.of_list(listed, listed)], (), options
