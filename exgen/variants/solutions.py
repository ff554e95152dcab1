"""A variant's worked solution, and the formulas that it uses."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from exgen.document import (
    Block,
    Equation,
    Heading,
    Inline,
    Math,
    Paragraph,
    Strong,
    in_words,
    series,
)
from exgen.messages import counted
from exgen.method import Show, Step
from exgen.method.answers import Points
from exgen.method.by_hand import rubric_listing
from exgen.method.step import Way
from exgen.spec import Part
from exgen.variants.variant import Variant
from exgen.variants.wording import (
    branch_of,
    group_name,
    in_branch,
    notation_of,
    part_letter,
    resolved,
    with_wanted_figures,
    worded,
)


def step_working(
    variant: Variant, step: Step, *, with_formula: bool = True, rubric: Points | None = None
) -> tuple[Block, ...]:
    """One step of the worked solution, under its heading; nothing if it explains nothing."""
    if not step.explanation:
        return ()
    part = next((part for part in variant.setup.parts if part.step is step), None)
    wants_exact = any(own.rule.form == "exact" for own in variant.setup.parts)
    places = part.rule.places if part else None
    told: dict[tuple[Way, ...], Sequence[Block]] = {}
    explanations = step.fork.explanations if step.fork else {(): step.explanation}
    for ways, (function, needs) in explanations.items():
        show = Show(variant.working_decimals, places, wants_exact=wants_exact)
        given = [show if need == "show" else variant.key[need] for need in needs]
        told[ways] = with_wanted_figures(variant, function(*given))
    first, *others = told.values()
    blocks = [block for block in first if all(block in own for own in others)]
    apart = [*_told_apart(variant, told, blocks)] if others else []
    if part and part.answer.is_marked_by_hand:
        blocks += rubric_listing(part.answer.rubric if rubric is None else rubric)
    formula = resolved(variant, step.formula) if with_formula else ""
    title = variant.language.plain(step.title)
    title = f"({part_letter(variant, part)}) {title}" if part else title
    branch = branch_of(variant, step)
    working = in_branch(variant, step, (*([Equation(formula)] if formula else []), *blocks))
    heading = Heading((title, " (", branch, ")") if branch else title)
    return heading, *working, *apart


def _told_apart(
    variant: Variant, told: Mapping[tuple[Way, ...], Sequence[Block]], common: Sequence[Block]
) -> Iterator[Block]:
    """What only some of the branches that share a step say of it, under their name."""
    for ways, blocks in told.items():
        alike = [other for other in told if told[other] == blocks]
        if ways == alike[0] and (own := tuple(block for block in blocks if block not in common)):
            yield Paragraph(Strong((group_name(variant, alike), ":")))
            yield from worded(variant, own, ways)


def solution(variant: Variant, rubric: Points | None = None) -> tuple[Block, ...]:
    """`rubric` replaces that of a written answer."""
    blocks: list[Block] = []
    in_branches: set[str] = set()
    last = None
    for step in variant.setup.steps:
        formula = resolved(variant, step.formula)
        is_new = formula not in (last, *in_branches)
        blocks += step_working(variant, step, with_formula=is_new, rubric=rubric)
        last = formula
        in_branches |= {formula} if step.fork else set()
    return tuple(blocks)


def formulas(variant: Variant, part: Part) -> Iterator[tuple[str, str]]:
    """The title and TeX of each formula that the part needs."""
    needed = {part.name, *variant.setup.plan.ancestors[part.name]}
    return ((title, tex) for title, tex, step in _formulas(variant) if step.name in needed)


def _formulas(variant: Variant) -> Iterator[tuple[str, str, Step]]:
    language, notation = variant.language, notation_of(variant)
    for step in variant.setup.steps:
        if formula := resolved(variant, step.formula):
            # A round's title would tie the formula to that round.
            title = variant.problem.kind.title if step.is_repeated else step.title
            yield language.plain(title), notation.tex(language.maths(formula)), step


def formula_sheet(variants: Sequence[Variant]) -> tuple[Block, ...]:
    """Formulas that share a title say which questions they are for."""
    titles: dict[str, str] = {}
    places: dict[str, list[Inline]] = {}
    for number, variant in enumerate(variants, 1):
        uses: dict[str, list[tuple[Way, ...]]] = {}
        for title, formula, step in _formulas(variant):
            titles.setdefault(formula, title)
            uses.setdefault(formula, []).append(step.fork.ways if step.fork else ())
        for formula, branches in uses.items():
            branch = group_name(variant, branches)
            place = (str(number), " (", branch, ")") if branch else str(number)
            places.setdefault(formula, []).append(place)
    counts, blocks = Counter(titles.values()), []
    for formula, title in titles.items():
        name: Inline = title
        if counts[title] > 1:
            name = counted(
                "%(title)s in question %(numbers)s",
                "%(title)s in questions %(numbers)s",
                len(places[formula]),
                title=title,
                numbers=series(places[formula]),
            )
        name = in_words(name, variants[0].language)
        blocks.append(Paragraph((Strong((name, ": ")), Math(rf"\displaystyle {formula}"))))
    return tuple(blocks)
