"""Who made which mistake, and who had the chance to. A mistake is the same in every problem that
names it, and a wrong option is a mistake too."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from exgen.document import Inline, Math, in_words
from exgen.document.inline import unstyled
from exgen.marking import Marks
from exgen.marking.diagnosis import ROUNDED_EARLY
from exgen.messages import ENGLISH
from exgen.messages.message import as_message
from exgen.spec import Part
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

    made: Sequence[Slip] = ()
    possible: frozenset[str] = frozenset()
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


def slips_in(questions: Iterable[tuple[int, Variant, Marks]]) -> Slips:
    """Each question comes with the index of its problem."""
    made: list[Slip] = []
    possible: set[str] = set()
    for problem, variant, marks in questions:
        made += _named(problem, variant, marks)
        tried = {cell.part for cell in marks.parts.values() if cell.verdict != "blank"}
        for part in variant.setup.parts:
            if part.name in tried:
                possible.update([mistake.code for mistake in variant.setup.reaching[part]])
                possible.update([ROUNDED_EARLY.code] * part.rests_on_rounding)
            for code, is_misjudged in _options(variant, part, marks):
                possible.add(code)
                if is_misjudged:
                    made.append(Slip(code, tuple(code.split("\0")), (problem, part.name)))
    return Slips(made, frozenset(possible.union(slip.code for slip in made)))


def _named(problem: int, variant: Variant, marks: Marks) -> Iterable[Slip]:
    """Two mistakes at once, `a+b`, are one of each."""
    found: dict[str, Slip] = {}
    for cell in marks.parts.values():
        for code in cell.mistake.split("+") if cell.mistake else ():
            if code not in found:
                known = (*variant.setup.reach, ROUNDED_EARLY)
                forms = [as_message(mistake.feedback) for mistake in known if mistake.code == code]
                said = [*(form for form in forms if form in cell.remarks), *forms, *cell.said]
                found[code] = Slip(code, (ENGLISH.plain(said[0]),), (problem, cell.part))
    return found.values()


def _options(variant: Variant, part: Part, marks: Marks) -> Iterator[tuple[str, bool]]:
    """For each option of an answered part, what it is to misjudge it, with a NUL on each side of
    any TeX, and whether they did. Where just one is right, missing it is no further fault."""
    answer, boxes = part.answer, variant.boxes_of[part.name]
    if len(boxes) != 1 or not isinstance((cell := marks.parts[boxes[0]]).value, tuple):
        return
    if not (answer.words(variant) and isinstance(right := variant.right[part.name][0], tuple)):
        return
    texts = answer.option_texts(variant) or [
        f"{variant.problem.title}: {word}" for word in answer.words(variant)
    ]
    # An answer that follows through, or that a person accepted, shows no wrong belief.
    is_faulty = cell.score < cell.max_score and cell.verdict in ("wrong", "mistake")
    for option, text in zip(answer.picks(variant), texts, strict=True):
        if answer.takes_several or option not in right:
            lead = "Left out a right option" if option in right else "Picked a wrong option"
            words = unstyled(in_words(text, variant.language), lambda tex: f"\0{tex}\0")
            yield f"{lead}: “{words}”", is_faulty and (option in right) != (option in cell.value)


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
