"""Who made which mistake, and who had the chance to. A mistake is the same in every problem that
names it, and a wrong option is a mistake too."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from exgen.classroom.results import Judged, Result
from exgen.document import Inline, Math, in_words
from exgen.document.inline import unstyled
from exgen.marking import CellMark
from exgen.marking.diagnosis import ROUNDED_EARLY
from exgen.messages import ENGLISH
from exgen.messages.message import as_message
from exgen.method import Mistake
from exgen.spec import Part, Quiz
from exgen.variants import Variant

Wording = tuple[str, ...]
"""Text and TeX by turns, which JSON can hold."""
Place = tuple[int, str]
"""A problem, by its index, and one of its parts."""


class Slip(NamedTuple):
    code: str
    wording: Wording
    place: Place
    """The first part of that problem in which it shows."""


class Slips(NamedTuple):
    """One student's."""

    made: Sequence[Slip]
    possible: set[str]
    """The codes of all that could have shown in what they answered."""


class MistakeCount(NamedTuple):
    code: str
    wordings: Sequence[Wording]
    """The commonest first."""
    students: int
    out_of: int
    places: Mapping[Place, int]

    @property
    def share(self) -> float:
        return self.students / self.out_of


def typeset(wording: Wording) -> Inline:
    return tuple(Math(piece) if index % 2 else piece for index, piece in enumerate(wording))


def judged_options(
    variant: Variant, part: Part, cells: Mapping[str, CellMark]
) -> tuple[Judged, ...]:
    """The options of an answered part. Where just one is right, missing it is no further fault."""
    if not (answer := part.answer).words(variant) or len(variant.boxes_of[part.name]) != 1:
        return ()
    cell, [right] = cells[variant.boxes_of[part.name][0]], variant.right[part.name]
    if not (isinstance(cell.value, tuple) and isinstance(right, tuple)):
        return ()
    texts = answer.option_texts(variant) or [
        f"{variant.problem.title}: {word}" for word in answer.words(variant)
    ]
    # An answer that follows through, or that a person accepted, shows no wrong belief.
    is_faulty = cell.score < cell.max_score and cell.verdict in ("wrong", "mistake")
    return tuple(
        Judged(
            unstyled(in_words(text, variant.language), lambda tex: f"\0{tex}\0"),
            option in right,
            is_faulty and (option in right) != (option in cell.value),
        )
        for option, text in zip(answer.picks(variant), texts, strict=True)
        if answer.takes_several or option not in right
    )


class SlipFinder:
    def __init__(self, quiz: Quiz) -> None:
        self._quiz = quiz
        self._known: dict[tuple[int, str], dict[str, dict[str, list[Mistake]]]] = {}

    def _named(self, result: Result, question: int) -> dict[str, dict[str, list[Mistake]]]:
        """By part and code. One variant stands for all that have its settings."""
        assert result.script
        record = result.script.questions[question - 1]
        if (key := (record["problem"], str(record.get("settings")))) not in self._known:
            setup = Variant.in_quiz(self._quiz, record).setup
            known = self._known[key] = defaultdict(lambda: defaultdict(list))
            rounded = tuple(part for part in setup.parts if part.rests_on_rounding)
            for mistake, parts in (*setup.reach.items(), (ROUNDED_EARLY, rounded)):
                known[""][mistake.code].append(mistake)
                for part in parts:
                    known[part.name][mistake.code].append(mistake)
        return self._known[key]

    def _made(self, result: Result, question: int, problem: int) -> Iterator[Slip]:
        """Two mistakes at once, `a+b`, are one of each."""
        seen = set()
        for cell in result.questions[question - 1].parts.values():
            for code in cell.mistake.split("+") if cell.mistake else ():
                if code not in seen:
                    seen.add(code)
                    forms = [
                        as_message(m.feedback) for m in self._named(result, question)[""][code]
                    ]
                    said = [*(form for form in forms if form in cell.remarks), *forms, *cell.said]
                    yield Slip(code, (ENGLISH.plain(said[0]),), (problem, cell.part))

    def of(self, result: Result) -> Slips:
        made: list[Slip] = []
        possible: set[str] = set()
        for question, problem in {part.question: part.problem for part in result.parts}.items():
            cells, named = (
                result.questions[question - 1].parts.values(),
                self._named(result, question),
            )
            made += self._made(result, question, problem)
            for name in {cell.part for cell in cells if cell.verdict != "blank"}:
                possible.update(named[name])
        for part in result.parts:
            for text, is_true, is_misjudged in part.options:
                lead = "Left out a right option" if is_true else "Picked a wrong option"
                possible.add(code := f"{lead}: “{text}”")
                if is_misjudged:
                    made.append(Slip(code, tuple(code.split("\0")), (part.problem, part.name)))
        return Slips(made, possible | {slip.code for slip in made})


def common_mistakes(slips: Sequence[Slips]) -> list[MistakeCount]:
    """The commonest first. A student counts once, in however many boxes and problems."""
    possible = Counter(code for own in slips for code in own.possible)
    students = Counter(code for own in slips for code in dict.fromkeys(s.code for s in own.made))
    wordings: dict[str, Counter[Wording]] = defaultdict(Counter)
    places: dict[str, Counter[Place]] = defaultdict(Counter)
    for own in slips:
        for code, wording, place in own.made:
            wordings[code][wording] += 1
            places[code][place] += 1
    counts = (
        MistakeCount(
            code,
            [wording for wording, _ in wordings[code].most_common()],
            count,
            possible[code],
            dict(places[code].most_common()),
        )
        for code, count in students.items()
    )
    return sorted(counts, key=lambda count: (-count.students, count.out_of))
