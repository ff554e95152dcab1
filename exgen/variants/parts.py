"""One part of a question: its prompt, its options and its boxes."""

from string import ascii_uppercase
from typing import Any

from exgen.document import Field, Grid, Inline, Math, PartText, Strong, in_words, text
from exgen.document.inline import unstyled
from exgen.exact import NONE, Special, exact_tex
from exgen.method.step import Way
from exgen.spec import Part
from exgen.variants.precision_notes import precisions_of
from exgen.variants.variant import Choice, Variant, answer_text
from exgen.variants.wording import (
    branch_name,
    headings,
    in_branch,
    marks_text,
    part_letter,
    resolved,
)

_MOST_WORKING_LINES = 8
_MOST_TICKS = 12
_WIDEST_BOX = 32  # characters
_Headings = tuple[Inline, ...]


def usual_prompt(variant: Variant, part: Part) -> Inline:
    """The kind's own, not yet put into words."""
    if own := part.step.prompt:
        return text(own) if isinstance(own, str) else resolved(variant, own)
    return text("Find the %(title)s.", title=variant.language.plain(part.step.title).lower())


def _states(variant: Variant, prompt: Inline, way: Way) -> bool:
    """Whether it already has the formula, such as p = 3, that would head it, and no other value."""
    name, said = (unstyled(own, "${}$".format) for own in (branch_name(variant, [way]), prompt))
    return name.startswith("$") and name in said and said.count(name.partition("=")[0] + "=") == 1


def prompt_of(variant: Variant, part: Part) -> Inline:
    prompt = variant.problem.prompt(variant.option, variant.data, part.step)
    if prompt is None:
        prompt = in_branch(variant, part.step, usual_prompt(variant, part))
    else:
        prompt = in_words(prompt, variant.language)
    ways = part.step.fork.ways if part.step.fork else ()
    if unsaid := [way for way in ways if way.is_query or not _states(variant, prompt, way)]:
        prompt = Strong((branch_name(variant, unsaid), ":")), " ", prompt
    precisions = precisions_of(variant)
    if part.name in precisions and len(set(precisions.values())) > 1:
        return prompt, " ", in_words(precisions[part.name], variant.language)
    return prompt


def answer_inline(variant: Variant, part: Part, value: Any) -> Inline:
    """One cell's value, typeset."""
    if not part.are_numbers(value):
        return variant.by_name(part, answer_text(part, value, variant.language))
    tex = exact_tex(value) if part.rule.form == "exact" else answer_text(part, value)
    return Math(variant.language.maths(tex))


def _option_text(variant: Variant, part: Part, choice: Choice) -> str:
    language = variant.language
    rows: dict[Any, list[str]] = {}
    for cell, stored in zip(variant.cells[part.name], choice.cells, strict=True):
        label = f"{cell.path[-1]}: " if cell.path and isinstance(cell.path[-1], str) else ""
        if stored.isalpha():
            written = part.answer.text_of(Special(stored), language)
        else:
            written = language.numerals(stored.replace("-", "−"))
        rows.setdefault(cell.path[:-1], []).append(label + written)
    if len(rows) == 1:
        return language.list_sign.join(*rows.values())
    return "; ".join(
        (f"{start[0]}: " if isinstance(start[0], str) else "") + f"({language.list_sign.join(row)})"
        for start, row in rows.items()
    )


def part_text(variant: Variant, number: int, part: Part, solved: bool) -> PartText:
    options: tuple[Inline, ...]
    if choices := variant.choices.get(part.name):
        options = tuple(_option_text(variant, part, choice) for choice in choices)
        field = Field(part.name, variant.printed_key()[part.name] if solved else None)
        ticks = () if solved else tuple(ascii_uppercase[: len(choices)])
        grid = Grid(((field,),), question=number, ticks=ticks)
    else:
        options = in_words(tuple(part.answer.option_texts(variant)), variant.language)
        room = () if solved else _room(variant, part)
        grid = Grid(*_boxes(variant, part, solved), number, *room)
    lines = min(part.answer.working_lines(len(variant.cells[part.name])), _MOST_WORKING_LINES)
    own = variant.problem.working_lines(part.step)
    lines = own if own is not None else 0 if grid.lines else lines
    prompt, marks = prompt_of(variant, part), marks_text(part.rule.marks, variant.language)
    letter = part_letter(variant, part)
    return PartText(part.name, letter, prompt, marks, grid, options, lines, own is not None)


def _room(variant: Variant, part: Part) -> tuple[tuple[str, ...], int, int]:
    """What its boxes offer to tick, and the lines and characters that they hold."""
    answer, rule = part.answer, part.rule
    ticks, are_letters = answer.words(variant), bool(answer.option_texts(variant))
    if ticks and answer.takes_several and not are_letters:
        ticks = [*ticks, answer.text_of(NONE, variant.language)]  # no tick at all is no answer
    characters = answer.written_width(variant)
    if names := variant.names_in(part):
        characters = characters * (max(map(len, names)) + 2) // 3
        ticks = answer.row_ticks(names, variant.language) or ticks
    characters = min(characters, _WIDEST_BOX)
    if answer.is_rounded:
        characters = 9 if rule.form == "exact" else 4 + (rule.significant_figures or rule.decimals)
    offered = tuple(ticks) if are_letters or len(ticks) <= _MOST_TICKS else ()
    return offered, answer.box_lines, max(characters, 6)


def _boxes(variant: Variant, part: Part, solved: bool) -> tuple[Any, _Headings, _Headings]:
    """Its rows of boxes, and the headings of their columns and rows."""
    cells = variant.cells[part.name]
    answers = (
        [answer_inline(variant, part, v) for v in variant.values(part)]
        if solved
        else [None] * len(cells)
    )
    fields = [Field(cell.name, answer) for cell, answer in zip(cells, answers, strict=True)]
    labels = headings(variant, part.step)
    if len(labels) < 2:
        return (tuple(fields),), labels[0] if labels else (), ()
    rows, columns = (labels[0][1:], labels[1][:-1]) if part.step.triangle else labels
    grouped: dict[Any, list[Field]] = {}
    for cell, field in zip(cells, fields, strict=True):
        grouped.setdefault(cell.path[0], []).append(field)
    padded = tuple((*row, *[None] * (len(columns) - len(row))) for row in grouped.values())
    return padded, columns, rows
