"""A variant's question, as content for any format."""

from collections.abc import Iterable, Iterator, Sequence

from exgen.document import (
    Block,
    Figure,
    Inline,
    Items,
    Paragraph,
    QuestionText,
    Strong,
    Table,
    in_words,
)
from exgen.document.blocks import paragraph
from exgen.exact import UNDEFINED
from exgen.messages import Message
from exgen.method.branching import Branch
from exgen.method.step import Way
from exgen.variants.merging import sentences, shared_and_own
from exgen.variants.parts import part_text
from exgen.variants.precision_notes import precision_note
from exgen.variants.solutions import solution
from exgen.variants.variant import Variant
from exgen.variants.wording import (
    common_ways,
    group_name,
    marks_text,
    notation_of,
    with_wanted_figures,
    worded,
)


def question_text(variant: Variant, number: int = 1, *, solved: bool = False) -> QuestionText:
    """Unless `solved`, it is made without looking at any answer."""
    working = solution(variant) if solved else ()
    # A figure in the solution is the question's with more on it.
    body = question_body(variant, figures=not any(isinstance(block, Figure) for block in working))
    return QuestionText(
        number,
        variant.problem.title,
        marks_text(variant.setup.marks, variant.language),
        body,
        tuple(part_text(variant, number, part, solved) for part in variant.setup.parts),
        working,
    )


def question_body(variant: Variant, *, figures: bool = True) -> tuple[Block, ...]:
    story = in_words(variant.problem.story(variant.option, variant.data), variant.language)
    precision = [Paragraph(note) for note in [precision_note(variant)] if note]
    return *with_wanted_figures(variant, story, figures), *_task(variant, figures), *precision


def _task(variant: Variant, figures: bool) -> list[Block]:
    """The kind's own question. What differs between branches is listed under each."""
    needless, ask = _needless_conventions(variant), variant.problem.kind.question

    def asked(branch: Branch) -> Sequence[Block]:
        blocks = _without(ask(branch.data(variant.data), branch.settings), needless)
        return with_wanted_figures(variant, blocks, figures)

    if not variant.branches[1:]:
        return _numbered(variant, worded(variant, asked(variant.branches[0])))
    # Sentences are compared as messages, and rows by their names.
    shared, own = shared_and_own(
        [
            [
                block if isinstance(block, Paragraph) else worded(variant, block, branch.ways)
                for block in asked(branch)
            ]
            for branch in variant.branches
        ]
    )
    listed: dict[tuple[Block, ...], list[tuple[Way, ...]]] = {}
    for branch, rest in zip(variant.branches, own, strict=True):
        listed.setdefault(tuple(rest), []).append(branch.ways)
    items = []
    for said, branches in listed.items():
        if said:
            head, *more = _finished(variant, said, common_ways(branches))
            items.append((*_led(group_name(variant, branches), head), *more))
    blocks = _finished(variant, shared)
    return [*blocks, Items(tuple(items))] if items else blocks


def _finished(variant: Variant, blocks: Iterable[Block], ways: Sequence[Way] = ()) -> list[Block]:
    said = (worded(variant, b, ways) if isinstance(b, Paragraph) else b for b in blocks)
    return _numbered(variant, said, ways)


def _numbered(variant: Variant, blocks: Iterable[Block], ways: Sequence[Way] = ()) -> list[Block]:
    notation, language = notation_of(variant, ways), variant.language
    return [notation.numbered(b, language) if isinstance(b, Table) else b for b in blocks]


def _led(name: Inline, block: Block) -> tuple[Block, ...]:
    if isinstance(block, Paragraph):
        return (Paragraph((Strong((name, ":")), " ", block.content)),)
    return Paragraph(Strong((name, ":"))), block


def _needless_conventions(variant: Variant) -> set[Message]:
    """With drawn numbers this goes by the problem alone, lest a sheet hint at its answer."""
    problem, setup = variant.problem, variant.setup
    if problem.spec.conventions == "all":
        return set()
    needed = {
        check.convention
        for step in setup.steps
        for check in step.checks
        if (
            variant.key[step.name] is UNDEFINED or variant.key.call(check.recipe)
            if problem.data
            else check.code in problem.allowed
        )
    }
    checks = (check for step in setup.plan.steps.values() for check in step.checks)
    return {check.convention for check in checks if check.convention} - needed


def _without(blocks: Iterable[Block], needless: set[Message]) -> Iterator[Block]:
    for block in blocks:
        if not needless or not isinstance(block, Paragraph):
            yield block
        elif kept := [said for said in sentences(block.content) if said not in needless]:
            yield paragraph(kept)
