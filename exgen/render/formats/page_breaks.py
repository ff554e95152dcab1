"""Where a question may break across pages, so that no page is left with a single box."""

from collections.abc import Iterator
from typing import NamedTuple

from exgen.document import Paper, PartText, QuestionText
from exgen.document.paper import USUAL_TYPE_SIZE
from exgen.render.formats.fitting import grid_panels, is_compact, width
from exgen.render.formats.writer import LINE

_PAGE = 60  # its height in ems, on Letter


class PartGroup(NamedTuple):
    """Parts that are never parted."""

    parts: tuple[PartText, ...]
    is_kept: bool
    """Whether it stays with what follows, as far as the page allows."""


def runs(paper: Paper, question: QuestionText) -> Iterator[PartGroup]:
    if not (parts := question.parts):
        return
    at = next(n for n, own in enumerate(paper.questions) if own is question)
    before, after = paper.questions[at - 1 : at] if at else (), paper.questions[at + 1 :]
    is_form = not (paper.is_solution or paper.has_answer_sheet)
    leads_to_last = is_form and len(after) == 1 and _has_one_box(*after[0].parts)
    follows_one_box = is_form and any(_has_one_box(*own.parts) for own in before)
    is_large = paper.type_size > USUAL_TYPE_SIZE
    # With its room for working, a whole question seldom fits under the last boxes of another.
    may_split = is_form or not before or paper.is_compact or is_large
    is_whole = not may_split and is_compact(question)
    groups: list[tuple[PartText, ...]] = [(part,) for part in parts]
    must_start = follows_one_box and bool(after)  # or that box may have its page to itself
    if is_form and len(parts) > 1 + must_start and _can_pair(paper, *parts[-2:]):
        groups[-2:] = [parts[-2:]]
    for index, group in enumerate(groups[:-1]):
        # To move the first question on would leave the title alone on its page.
        is_lonely = (index == 0 and bool(before) and _has_one_box(*group)) or (
            index == len(groups) - 2 and _has_one_box(*groups[-1])
        )
        yield PartGroup(group, is_whole or (is_lonely and not (must_start and index == 0)))
    yield PartGroup(groups[-1], leads_to_last or bool(question.link))


def _has_one_box(*parts: PartText) -> bool:
    """A box for prose fills enough of a page."""
    boxes = [part for part in parts for row in part.grid.fields for field in row if field]
    return len(boxes) == 1 and not boxes[0].grid.lines


def _can_pair(paper: Paper, first: PartText, last: PartText) -> bool:
    """Typst gives up keeping things together once they exceed a page, so two that are sure to
    fit one are set as one block."""
    zoom = paper.type_size / USUAL_TYPE_SIZE
    height = sum(_most_height(part, LINE / zoom) for part in (first, last))
    return _has_one_box(last) and not first.grid.lines and height * zoom < _PAGE


def _most_height(part: PartText, line: float) -> float:
    """In ems."""
    grid = part.grid
    rows = len(grid.fields) * len(grid_panels(grid, line, grid.characters))
    options = sum(1 + width(option) // (line - 8) for option in part.options)
    return 5 + rows * (4 + len(grid.ticks)) + 2 * options + part.working_lines * 1.8
