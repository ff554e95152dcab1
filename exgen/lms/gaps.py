"""A variant's answer boxes as an LMS can mark them: by range, by spelling or by option."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from string import ascii_uppercase
from typing import Any, NamedTuple

from exgen.exact import UNDEFINED, Rational, Real, Special, Surd
from exgen.lms import spellings
from exgen.lms.ranges import Span, key_spans, margin_span
from exgen.marking import mark
from exgen.marking.accepted import Band, accepted_bands, hand_results
from exgen.method import Label, Mistake, Numeric, Options, Rows
from exgen.spec import Part
from exgen.variants import Variant, answer_text
from exgen.variants.fairness import differ

_MOST_COMBINED = 5
_Slip = tuple[Mistake, list[Any]]
_Made = tuple[tuple[Mistake, Any], ...]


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
        worth = part.share(len(cells))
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


_CellAnswers = tuple[Sequence[Answer], Sequence[Answer], Sequence[Answer]]
_Answers = Iterator[_CellAnswers]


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
    bands = accepted_bands(variant, part) if part.rests_on_rounding else None
    for index, right in enumerate(variant.values(part)):
        made = tuple([(mistake, _hashable(values[index])) for mistake, values in slips])
        if bands and (further := bands[index][1:]):
            yield _ranges(part, right, further, made)
        elif type(right) is Real or any(type(value) is Real for _, value in made):
            yield _ranges(part, right, (), made)
        else:
            yield _usual_ranges(part, _hashable(right), made)


def _hashable(value: Any) -> Any:
    return (value.coefficient, value.radicand) if isinstance(value, Surd) else value


def _number(value: Any) -> Any:
    return Surd(*value) if isinstance(value, tuple) else value


@lru_cache(maxsize=4096)
def _usual_ranges(part: Part, right: Any, made: _Made) -> _CellAnswers:
    """Small grids give the same few cells again and again."""
    return _ranges(part, _number(right), (), made)


def _ranges(part: Part, right: Any, by_hand: Sequence[Band], made: _Made) -> _CellAnswers:
    rule = part.rule
    if isinstance(right, Special):
        stand_in = spellings.STAND_INS[right]
        key, spans = str(stand_in), [Span(stand_in, stand_in)]
    else:
        key, spans = answer_text(part, right), key_spans(rule, right, by_hand)
    mistaken = [
        (mistake, span)
        for mistake, value in made
        if value is not None
        and not isinstance(value, Special)
        and (span := margin_span(rule, _number(value)))
        and not any(own.low <= span.low and span.high <= own.high for own in spans)
    ]
    answers = [Answer(span) for span in spans]
    for mistake, span in mistaken:
        # One box cannot tell two mistakes apart where they meet, so it names neither.
        meets = any(m.code != mistake.code and span.meets(other) for m, other in mistaken)
        answers.append(Answer(span, False, rule.mistake_credit, "" if meets else mistake.feedback))
    return (Answer(key),), tuple(dict.fromkeys(answers)), ()


def _right_values(variant: Variant, part: Part) -> list[list[Any]]:
    """For each cell that is marked exactly: the key, and what the stated working leads to."""
    keys = variant.values(part)
    if not part.rests_on_rounding or part.rule.form == "exact" or not variant.problem.data:
        return [[key] for key in keys]  # a drawn variant is one where they agree
    return [
        [key] if worked is None or worked is UNDEFINED else [key, worked]
        for key, (worked, _) in zip(keys, hand_results(variant, part), strict=True)
    ]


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

    for index, rights in enumerate(_right_values(variant, part)):
        answers = {text: Answer(text) for right in rights for text in spelt(right)}
        for mistake, values in slips:
            value = values[index]
            if (
                value is not None
                and value is not UNDEFINED
                and not any(part.same(value, r) for r in rights)
            ):
                for text in spelt(value):
                    slip = Answer(text, False, part.rule.mistake_credit, mistake.feedback)
                    answers.setdefault(text, slip)
        yield list(answers.values()), (), ()


def _word_answers(variant: Variant, part: Part) -> _Answers:
    shown = {meant: text for text, meant in spellings.shown_words(variant, part).items()}
    answer = part.answer
    for cell, rights in zip(variant.cells[part.name], _right_values(variant, part), strict=True):
        picks = [set(map(str, right if isinstance(right, tuple) else [right])) for right in rights]
        entries = [[word] for word in shown]
        if isinstance(answer, Options) and not answer.single:
            # Tick boxes would give part marks for part of a set, so each set is one entry.
            sizes = [*range(1, len(shown) + 1), 0] if len(shown) <= _MOST_COMBINED else []
            entries = [list(words) for size in sizes for words in combinations(shown, size)]
        options = []
        for words in entries:
            is_right = set(words) in picks
            feedback = ""
            if isinstance(answer, Options) and answer.reasons and not is_right:
                typed = ", ".join(words) or "none"
                feedback = mark(variant, {cell.name: typed}).parts[cell.name].feedback
            text = ", ".join(shown[word] for word in words) or "none"
            options.append(Answer(text, is_right, int(is_right), feedback))
        lists = ([text for word, text in shown.items() if word in pick] for pick in picks)
        texts = dict.fromkeys(text for own in lists for text in spellings.of_list(own, own))
        yield list(map(Answer, texts)), (), options
