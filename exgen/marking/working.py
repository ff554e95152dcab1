"""What the method makes of a student's own earlier answers."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from exgen.exact import Fraction, Number, Special, within
from exgen.exact.real import float_within
from exgen.marking.boxes import TypedBox, is_usable
from exgen.method import Mistake, Path, Recipe, Work, cells_at
from exgen.method.plan import trace
from exgen.spec import Part
from exgen.spec.rules import Band
from exgen.variants import Variant

# Each costs a run of the method, so in a large table the faulty boxes go first.
MOST_VARIED = 48
_WIDEST = 200  # tolerances
_NEGLIGIBLE = 1e-7  # of a tolerance
_Cells = dict[str, dict[Path, Any]]
_Way = tuple[list[Mistake], _Cells]


class Working:
    """One student's answers so far, in the order of the method."""

    def __init__(self, variant: Variant, is_lenient: bool = False) -> None:
        self.variant, self.is_lenient = variant, is_lenient
        self.boxes: dict[str, list[TypedBox]] = {}
        """The answered boxes of each part that has any."""
        self.mistakes: list[Mistake] = []
        """Those that ran through a part, and so may run on."""
        self.strayed: dict[str, bool] = {}
        """Whether each of those parts has a fault, or rests on one."""
        self._written: _Cells = {}
        self._meant: _Cells = {}
        self._ends: dict[str, list[tuple[bool, Path, list[Number]]]] = {}
        self._unread: dict[Part, bool] = {}

    def trace(self, part: Part, route: Recipe | None = None) -> tuple[tuple[str, ...], set[str]]:
        """The answered parts that a part rests on directly, and the steps worked from them."""
        needs = (route or part.step.recipe).needs
        sources, between = trace(self.variant.setup.plan, needs, frozenset(self.boxes))
        return sources, {part.name, *between}

    def has_strayed(self, part: Part, route: Recipe | None = None) -> bool:
        sources, steps = self.trace(part, route)
        earlier = (self.strayed[name] for name in sources if name != part.name)
        return bool(self._carried(steps)) or any(earlier)

    def _carried(self, steps: set[str]) -> list[Mistake]:
        return [mistake for mistake in self.mistakes if steps & mistake.recipes.keys()]

    def suspects(self, part: Part) -> list[Mistake]:
        """The mistakes that could newly show in a part."""
        steps, known = self.trace(part)[1], self.variant.setup.plan.mistakes
        return [m for m in known if not steps.isdisjoint(m.recipes) and m not in self.mistakes]

    def take_in(self, part: Part, boxes: list[TypedBox]) -> None:
        self.boxes[part.name] = boxes
        self._unread[part] = is_astray = self.has_strayed(part) or any(b.mistakes for b in boxes)
        self.strayed[part.name] = is_astray or any(box.verdict != "correct" for box in boxes)

    def _read(self, part: Part, is_astray: bool) -> None:
        """Note what each box says, what it stands for, and how far rounding may have moved it."""
        name, boxes = part.name, self.boxes[part.name]
        # An earlier number that passed, but was not the key's rounded, blurs these too.
        is_astray |= any(e[2][1:] for s in self.trace(part)[0] for e in self._ends[s])
        is_rounded = name in self.variant.setup.plan.rounded
        own = next(self.results(part)) if is_rounded and is_astray else None
        is_blurred = is_rounded and part.rule.form != "exact" and not _is_vague(part, boxes)
        self._written[name], self._meant[name], self._ends[name] = {}, {}, []
        for box in [box for box in boxes if is_usable(part, box)]:
            written, meant, path = box.value, box.meant, self.variant.cells[name][box.index].path
            if not part.answer.is_number and not isinstance(meant, Special):
                written = meant = part.answer.arranged(meant, partial(self._own, part, box))
            elif own and part.match(written, own[box.index]) is not None:
                meant = own[box.index]  # even a correct box carries a fault that barely shows
            self._written[name][path], self._meant[name][path] = written, meant
            if is_blurred:
                ends = _ends(part, box, is_astray)
                self._ends[name].append((box.verdict == "correct", path, ends))

    def _own(self, part: Part, box: TypedBox) -> Any:
        return next(self.results(part))[box.index]

    def results(self, part: Part, route: Recipe | None = None) -> Iterator[list[Any]]:
        """The part's cells, for each way in which the student may have gone on."""
        for way in self.ways(part, route):
            yield self.cells(part, self.variant.key.but(*way), route)

    def ways(self, part: Part, route: Recipe | None = None) -> Iterator[_Way]:
        """With earlier mistakes or without, and from exact values or from the digits written."""
        unread, self._unread = self._unread, {}  # most parts are never gone on from
        for taken_in in unread.items():
            self._read(*taken_in)
        sources, steps = self.trace(part, route)
        carried = self._carried(steps)
        for earlier in (carried, []) if carried else ([],):
            yield earlier, self._meant
            if any(self._written[name] != self._meant[name] for name in sources):
                yield earlier, self._written

    def rounded(self, part: Part, places: int, route: Recipe | None = None) -> list[Any]:
        """The part's cells, had the student gone on from the digits written, to so many places."""
        rounders = self.variant.setup.rounders(places)
        return self.cells(part, self.variant.key.but(self.mistakes, self._written, rounders), route)

    def ranges(self, part: Part, route: Recipe | None = None) -> Iterator[list[Any]]:
        """The part's cells as each earlier number in turn goes to the ends of all that it stands
        for, and last a `Band` for each cell, with their effects added up."""
        sources, steps = self.trace(part, route)
        varied = [(*end, name) for name in sources for end in self._ends.get(name, ()) if end[2]]
        key, plan = self.variant.key, self.variant.setup.plan
        picks = [n for n in steps & plan.answers.keys() if not plan.answers[n].is_number]
        middle = key.but(self.mistakes, self._meant)
        effects: list[list[list[Any]]] = []
        for _, path, ends, name in sorted(varied, key=lambda end: end[0])[:MOST_VARIED]:
            effects.append([])
            for end in ends:
                cells = {**self._meant, name: {**self._meant[name], path: end}}
                work = key.but(self.mistakes, cells)
                if any(work.unrounded(pick) != middle.unrounded(pick) for pick in picks):
                    yield self.cells(part, work, route)  # a jump, with nothing in between
                else:
                    effects[-1].append(self.cells(part, work, route))
        if (steps - {part.name}) & plan.rounded:
            yield self.rounded(part, self.variant.working_decimals, route)
        if part.answer.is_number:
            yield [
                _band(part, centre, [[cells[index] for cells in own] for own in effects])
                for index, centre in enumerate(self.cells(part, middle, route))
            ]

    def cells(self, part: Part, work: Work, route: Recipe | None = None) -> list[Any]:
        value = work.attempt(route) if route else work.unrounded(part.name)
        return cells_at(value, [cell.path for cell in self.variant.cells[part.name]])


def _is_vague(part: Part, boxes: list[TypedBox]) -> bool:
    """Made-up weights of 0.01 or so would stand for any weighting at all."""
    sizes = (box.value for box in boxes if part.are_numbers(box.value))
    is_small = all(abs(size) < 20 * part.rule.half_unit(size) for size in sizes)
    return sum(box.verdict != "correct" for box in boxes) > 1 and is_small


def _ends(part: Part, box: TypedBox, is_astray: bool) -> list[Number]:
    """A written number stands for all that rounds to it. Where we know the value behind it, the
    student went on from that, from the digits, or from something between."""
    value, answer = box.value, part.answer
    if not part.are_numbers(value):
        return []
    half = part.rule.half_unit(value)
    if box.verdict == "correct" and not is_astray and within(value, box.meant, half):
        return [value] * (value != box.meant)
    low, high = value - half, value + half
    return [low if answer.low is None else max(low, answer.low), high]


def _band(part: Part, centre: Any, effects: Sequence[Sequence[Any]]) -> Band | None:
    if not isinstance(centre, Number):
        return None
    # This sum of effects is only a first-order estimate, so floats serve.
    margin = float(part.rule.margin(centre))
    rough = partial(float_within, error=margin * _NEGLIGIBLE)
    middle = rough(centre)
    shifts = [[0, *(rough(c) - middle for c in own if isinstance(c, Number))] for own in effects]
    down, up = (sum(map(end, shifts)) for end in (min, max))
    # Near a division by zero the effects would cover any guess.
    most = max(abs(middle) / 2, _WIDEST * margin)
    return Band(Fraction(middle + max(down, -most)), Fraction(middle + min(up, most)))
