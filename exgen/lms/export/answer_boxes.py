"""A variant's answer boxes as an LMS can mark them: by range, by spelling or by option."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, repeat
from math import ceil, floor
from string import ascii_uppercase
from typing import Any, NamedTuple

from exgen.exact import NONE, UNDEFINED, Fraction, Rational, Real, Special, Surd
from exgen.lms.export import spellings
from exgen.lms.export.ranges import Span, key_spans, margin_span
from exgen.method import Mistake
from exgen.method.answer_types import is_small, list_spellings
from exgen.spec import Part, Problem, Setup
from exgen.variants import Variant, answer_text
from exgen.variants.notation import feedback_on

_MOST_COMBINED = 5


class _Slip(NamedTuple):
    """What a named mistake gives in one box."""

    mistake: Mistake
    value: Any
    is_later: bool
    """It may have shown in an earlier part, and then we pay for following through instead."""

    def credit(self, part: Part) -> Rational:
        return min(part.rule.mistake_credit, part.rule.follow_through if self.is_later else 1)


class KnownAnswer(NamedTuple):
    """A text or a range that an LMS should recognise. The first that fits counts."""

    match: Any
    right: bool = True
    credit: Rational = 1
    feedback: str = ""


@dataclass(eq=False, slots=True)
class Gap:
    """One box. Its type depends on the part alone, so that it tells nothing of the answer."""

    part: Part
    value: Any
    """The right answer itself."""
    texts: Sequence[KnownAnswer]
    """What may be typed, starting with the printed key."""
    spans: Sequence[KnownAnswer] = ()
    """For a decimal, the ranges."""
    options: Sequence[KnownAnswer] = ()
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
        elif part.takes_decimals:
            gaps += _number_gaps(variant, part)
        else:
            gaps += (_word_gaps if part.answer.words(variant) else _typed_gaps)(variant, part)
    return gaps


def _choice_gap(variant: Variant, part: Part) -> Gap:
    credit = part.rule.mistake_credit
    options = [
        KnownAnswer(
            letter,
            c.right,
            1 if c.right else credit if c.mistake else 0,
            variant.language.sentences(variant.choice_remarks(part, c)),
        )
        for letter, c in zip(ascii_uppercase, variant.choices[part.name], strict=False)
    ]
    key = next(option for option in options if option.right)
    return Gap(part, key.match, [key], (), options)


def _by_cell(variant: Variant, part: Part) -> Iterator[tuple[Any, ...]]:
    """For each cell the key, and then what each mistake that reaches the part gives there."""
    mistaken = [variant.mistaken(part, m) for m in variant.setup.reaching[part]]
    return zip(variant.values(part), *mistaken, strict=True)


def _slips(setup: Setup, part: Part, values: Iterable[Any]) -> list[_Slip]:
    """The mistakes that `mark` could name in a cell."""
    return [
        _Slip(mistake, value, part is not setup.reach[mistake][0])
        for mistake, value in zip(setup.reaching[part], values, strict=True)
        if value is not None and value is not UNDEFINED and value != ()
    ]


def _is_easy_number(span: Span, is_alone: bool) -> bool:
    """An LMS sees no other work, so it cannot pay for what a guess would give: 0, 1 or, where we
    would look for the mistake in the other boxes too, any small whole number."""
    if (whole := max(ceil(span.low), min(0, floor(span.high)))) > span.high:
        return False
    return whole in (0, 1) or (not is_alone and is_small(whole))


def _named(slip: _Slip, rivals: Iterable[_Slip], problem: Problem) -> str:
    """An answer that two mistakes give earns the credit, but names neither."""
    is_shared = any(rival.mistake.code != slip.mistake.code for rival in rivals)
    return "" if is_shared else problem.language.value(feedback_on(slip.mistake, problem))


def _number_gaps(variant: Variant, part: Part) -> Iterator[Gap]:
    place = variant.setup, part, len(variant.boxes) == 1, variant.problem
    by_hand = variant.hand_results(part) if part.rests_on_rounding else repeat(None)
    for values, results in zip(_by_cell(variant, part), by_hand, strict=False):
        if results or Real in map(type, values):
            yield _number_gap(*place, values, results)
        else:
            surds = [(v.coefficient, v.radicand) if type(v) is Surd else v for v in values]
            yield _usual_number_gap(place, *surds)


@lru_cache(maxsize=4096)  # small grids give the same few cells again and again
def _usual_number_gap(place: tuple[Setup, Part, bool, Problem], *values: Any) -> Gap:
    """A surd cannot be hashed, so it comes as a pair."""
    return _number_gap(*place, [Surd(*v) if type(v) is tuple else v for v in values], None)


def _number_gap(
    setup: Setup,
    part: Part,
    is_alone: bool,
    problem: Problem,
    values: Sequence[Any],
    by_hand: tuple[Any, Any] | None,
) -> Gap:
    right, made = values[0], _slips(setup, part, values[1:])
    rule = part.rule
    if isinstance(right, Special):
        stand_in = spellings.STAND_INS[right]
        key, spans = str(stand_in), [Span(stand_in, stand_in)]
    else:
        key, spans = answer_text(part, right), key_spans(rule, right, by_hand)
    mistaken = [
        (slip, span)
        for slip in made
        if not isinstance(slip.value, Special)
        and (span := margin_span(rule, slip.value))
        and not any(own.low <= span.low and span.high <= own.high for own in spans)
    ]
    answers = [KnownAnswer(span) for span in spans]
    for slip, span in mistaken:
        credit = 0 if _is_easy_number(span, is_alone) else slip.credit(part)
        rivals = (rival for rival, (low, high) in mistaken if span.low <= high and low <= span.high)
        feedback = _named(slip, rivals, problem)
        answers += [KnownAnswer(span, False, credit, feedback)] * bool(credit or feedback)
    return Gap(part, right, [KnownAnswer(key)], list(dict.fromkeys(answers)))


def _right_values(variant: Variant, part: Part) -> list[list[Any]]:
    """For each cell that is marked exactly: the key, and what the stated working leads to."""
    keys = variant.values(part)
    if not part.rests_on_rounding or part.rule.form == "exact" or not variant.problem.data:
        return [[key] for key in keys]  # a drawn variant is one where they agree
    return [
        [key] if worked is None or worked is UNDEFINED else [key, worked]
        for key, (worked, _) in zip(keys, variant.hand_results(part), strict=True)
    ]


def _typed_gaps(variant: Variant, part: Part) -> Iterator[Gap]:
    """Whatever is typed, but for decimals."""

    def spelt(value: Any) -> list[str]:
        if isinstance(value, Special):
            return [part.answer.text_of(value, variant.language)]
        if part.answer.is_number:
            return spellings.of_exact(value, variant.language)
        return part.answer.spellings(value, variant.language)

    def is_easy(value: Any, made: Sequence[_Slip]) -> bool:
        is_alone = len(variant.boxes) == 1
        if not part.are_numbers(value):
            return part.answer.is_easy_guess(value, variant, 1 if is_alone else len(made))
        return value in (0, 1) or (not is_alone and is_small(value))

    for rights, values in zip(_right_values(variant, part), _by_cell(variant, part), strict=True):
        answers = {text: KnownAnswer(text) for right in rights for text in spelt(right)}
        made = _slips(variant.setup, part, values[1:])
        for slip in made:
            if not any(part.answer.same(slip.value, right) for right in rights):
                credit = 0 if is_easy(slip.value, made) else slip.credit(part)
                rivals = (rival for rival in made if part.answer.same(rival.value, slip.value))
                feedback = _named(slip, rivals, variant.problem)
                for text in spelt(slip.value) if credit or feedback else ():
                    answers.setdefault(text, KnownAnswer(text, False, credit, feedback))
        yield Gap(part, rights[0], list(answers.values()))


def _word_gaps(variant: Variant, part: Part) -> Iterator[Gap]:
    shown = {meant: text for text, meant in spellings.shown_words(variant, part).items()}
    answer, language = part.answer, variant.language
    none = answer.text_of(NONE, language)

    def words_in(right: Any) -> set[str]:
        each = [(option,) for option in right] if isinstance(right, tuple) else [right]
        return {answer.text_of(pick, language) for pick in each}

    entries = [[word] for word in shown]
    if answer.takes_several:
        # Tick boxes would give part marks for part of a set, so each set is one entry.
        sizes = [*range(1, len(shown) + 1), 0] if len(shown) <= _MOST_COMBINED else []
        entries = [list(words) for size in sizes for words in combinations(shown, size)]
    for cell, rights in zip(variant.cells[part.name], _right_values(variant, part), strict=True):
        picks = list(map(words_in, rights))
        options = []
        for words in entries:
            is_right = set(words) in picks
            credit: Rational = int(is_right)
            feedback = ""
            if answer.option_texts(variant) and not is_right:
                from exgen.marking import mark  # late: few questions need the marker

                marked = mark(variant, {cell.name: ", ".join(words) or none}).parts[cell.name]
                feedback, credit = marked.feedback, Fraction(marked.score, marked.max_score or 1)
            text = ", ".join(shown[word] for word in words) or none
            options.append(KnownAnswer(text, is_right, credit, feedback))
        lists = ([text for word, text in shown.items() if word in pick] for pick in picks)
        texts = (text for own in lists for text in (list_spellings(own, own) if own else [none]))
        yield Gap(part, rights[0], list(map(KnownAnswer, dict.fromkeys(texts))), (), options)
