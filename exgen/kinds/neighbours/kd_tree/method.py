"""The steps of building and searching a k-d tree, with their workings and mistakes."""

from collections.abc import Callable, Iterator, Sequence
from operator import lt
from typing import Any, Literal, NamedTuple

from pydantic import Field

from exgen.document import (
    Block,
    Equation,
    Inline,
    Math,
    Paragraph,
    Strong,
    Table,
    counted,
    say,
    text,
)
from exgen.document.inline import joined
from exgen.exact import UNDEFINED, Number, Special
from exgen.kinds.neighbours.kd_tree.figures import partition, tree_figure
from exgen.kinds.neighbours.kd_tree.tree import (
    Splitting,
    TreeNode,
    Visit,
    build_order,
    search,
    sides,
    sorted_on,
    tree_of,
)
from exgen.method import NON_NEGATIVE, Matrix, Row, Rows, Show, Vector, given, step
from exgen.toolkit.metrics import METRIC_STEPS, Measure, MetricSettings, distance_formula
from exgen.toolkit.neighbours import Space, space
from exgen.toolkit.tables import Query, TableData, feature_names, named_rows, row_count, row_name

Order = tuple[int, ...]
# Lengths closer than this could swap places in rounded working.
_CLOSE = 0.01
_MOST_DRAWN = 15
_MOST_PARTITIONED = 63


class KdTreeSettings(MetricSettings):
    metric: Literal["euclidean", "manhattan", "chebyshev", "minkowski"] = Field(
        "euclidean", description="Only these let a search rule out the far side of a plane."
    )
    median: Literal["upper", "lower"] = Field(
        "upper", description="Which of the two middle rows of an even group is the node."
    )


class KdTreeData(TableData):
    query: Query


class Splittings(NamedTuple):
    """The rule in force, and the two ways of getting it wrong."""

    right: Splitting
    other_median: Splitting
    one_axis: Splitting


@step()
def splittings(data: KdTreeData, settings: KdTreeSettings) -> Splittings:
    upper, axes = settings.median == "upper", len(data.rows[0])
    return Splittings(Splitting(upper, axes), Splitting(not upper, axes), Splitting(upper, 1))


# Scaling keeps each feature's order, so the raw rows give the same tree.
@step(
    Rows(row_count, ordered=True),
    title="The tree",
    prompt="Build the tree. List its rows in preorder: a node, its left subtree, then its right.",
    hint=text(
        "Sort the rows by the first feature: the median is the root. Do the same with the rows on "
        "each side of it, by the next feature, and so on in turn."
    ),
)
def preorder(data: KdTreeData, splittings: Splittings) -> Order:
    return build_order(data.rows, splittings.right)


def _in_order(rows: Sequence[int]) -> Inline:
    return joined(map(row_name, rows))


def _split_row(data: KdTreeData, node: TreeNode) -> tuple[Inline, ...]:
    def members(child: TreeNode | None) -> Inline:
        rows = sorted(below.row for below in child.walk()) if child else []
        if len(rows) > 7:
            return counted("%(count)s row", "%(count)s rows", len(rows))
        return _in_order(rows) or text("none")

    group = sorted_on(data.rows, [below.row for below in node.walk()], node.axis)
    values = r",\ ".join(given(data.rows[row - 1][node.axis]) for row in group[:_MOST_DRAWN])
    return (
        str(node.depth),
        feature_names(data)[node.axis],
        Math(values)
        if len(group) <= _MOST_DRAWN
        else counted("%(count)s value", "%(count)s values", len(group)),
        row_name(node.row),
        members(node.left),
        members(node.right),
    )


@preorder.explain
def _explain_preorder(data: KdTreeData, preorder: Order, tree: TreeNode) -> Iterator[Block]:
    if splits := [_split_row(data, node) for node in tree.walk() if node.left or node.right]:
        yield say("Split each group at its median. A group of one row is a leaf.")
        group = text("Depth"), text("Feature"), text("Sorted values")
        yield Table((*group, text("Node"), text("Left"), text("Right")), tuple(splits))
    if 1 < len(preorder) <= _MOST_DRAWN:
        yield tree_figure(tree, data.features or ("x₁", "x₂", "x₃"))
    yield say("In preorder: %(rows)s.", rows=Strong(_in_order(preorder)))


def _has_even_group(data: KdTreeData, settings: KdTreeSettings) -> bool:
    return (len(data.rows) + 1).bit_count() > 1


@preorder.mistake(
    "other_median",
    "You took the other of the two middle rows as the median. Check the rule in the question.",
    when=_has_even_group,
)
def _other_median(data: KdTreeData, splittings: Splittings) -> Order:
    return build_order(data.rows, splittings.other_median)


@preorder.mistake(
    "axis_never_changed",
    "You split on the first feature at every level. Take the features in turn.",
    when=lambda data, settings: len(data.rows[0]) > 1 and len(data.rows) > 3,
)
def _first_axis_only(data: KdTreeData, splittings: Splittings) -> Order:
    return build_order(data.rows, splittings.one_axis)


@step()
def tree(data: KdTreeData, splittings: Splittings, preorder: Order) -> TreeNode | None:
    """A student searches their own tree, so it is rebuilt by whichever rule gave their list."""
    rule = next((s for s in splittings if build_order(data.rows, s) == preorder), splittings.right)
    return tree_of(preorder, rule)


def _searching(crosses: Callable[[Number, Number], bool], most: int | None = None) -> Any:
    """A search with this rule for entering a far side, cut short after the `most` visits."""
    return lambda tree, space: search(tree, space, crosses)[:most]


visits = step(name="visits")(_searching(lt))


@visits.ill_posed("close_call", "the search meets a tie")
def _has_close_call(visits: list[Visit]) -> bool:
    least, *others = sorted(float(visit.distance) for visit in visits)
    margins = [least, *(other - least for other in others[:1])]
    for visit in visits:
        if visit.node.left or visit.node.right:
            margins.append(float(visit.gap))
        if visit.far:
            margins.append(abs(float(visit.gap) - float(visit.best)))
    return min(margins) < _CLOSE


one_descent = visits.mistake(
    "no_backtracking",
    "You never entered a far side. Do so when its plane is nearer than the best row so far.",
    situational=True,
)(_searching(lambda gap, best: False))
visits.mistake(
    "no_backtracking",
    "You stopped at the first leaf. Go back up, measuring each node and checking its plane.",
    situational=True,
)(_searching(lt, 1))
visits.mistake(
    "never_pruned",
    "You searched every far side. Skip one whose plane is no nearer than the best row so far.",
    situational=True,
)(_searching(lambda gap, best: True))


@step(
    Rows(row_count, ordered=True, fixed_size=False),
    title="The search",
    prompt="Search the tree for $Q$. List the rows in the order in which they are measured.",
    hint=text(
        "Go down to a leaf, always on the side of $Q$, then measure the rows on the way back up. "
        "Cross a split only if its line is nearer to $Q$ than the best row so far."
    ),
)
def visited(visits: list[Visit]) -> Order:
    return tuple(visit.node.row for visit in visits)


visited.requires(lambda visited: bool(visited))


@visited.route
def _with_cycling_axes(splittings: Splittings, preorder: Order, space: Space) -> Order:
    """A slip in the list may happen to give the tree of a wrong rule, which was never used."""
    own = tree_of(preorder, splittings.right)
    return tuple(visit.node.row for visit in search(own, space, lt)) if own else ()


def _descent(show: Show, tree: TreeNode, space: Space) -> Iterator[Inline]:
    node: TreeNode | None = tree
    while node and (node.left or node.right):
        own, split = space.query[node.axis], space.rows[node.row - 1][node.axis]
        row, q, x = row_name(node.row), show(own), show(split)
        if own < split:
            yield text("At %(row)s, $Q$ goes left ($%(q)s < %(x)s$).", row=row, q=q, x=x)
        else:
            yield text(r"At %(row)s, $Q$ goes right ($%(q)s \ge %(x)s$).", row=row, q=q, x=x)
        if not (node := sides(node, space)[0]):
            yield text("There is no child on that side.")


def _decision(show: Show, visit: Visit) -> Inline:
    if not visit.far:
        return text("none")
    gap, best = show(visit.gap), show(visit.best)
    if visit.crossed:
        return text("plane at $%(gap)s < %(best)s$: enter", gap=gap, best=best)
    return text(r"plane at $%(gap)s \ge %(best)s$: skip", gap=gap, best=best)


@visited.explain
def _explain_visited(
    show: Show, space: Space, tree: TreeNode, visits: list[Visit], visited: Order
) -> Iterator[Block]:
    if turns := list(_descent(show, tree, space)):
        yield Paragraph((*[(turn, " ") for turn in turns], text("Now work back up.")))
    rows = []
    for visit in visits:
        working = Math(space.working(show, visit.node.row, visit.distance))
        rows.append((working, Math(show(visit.best)), _decision(show, visit)))
    header = text("Row"), text("Distance to $Q$"), text("Best"), text("Far side")
    yield named_rows(header, map(row_name, visited), rows, "clcl")
    yield say("The rows measured are %(rows)s.", rows=Strong(_in_order(visited)))


@visited.mistake(
    "listed_on_the_way_down",
    "You listed the rows as you first reached them. A row is measured on the way back up.",
    situational=True,
)
def _as_reached(visits: list[Visit], space: Space) -> Order:
    measured = {visit.node.row for visit in visits}

    def reached(node: TreeNode | None) -> Order:
        if not node or node.row not in measured:
            return ()
        near, far = sides(node, space)
        return (node.row, *reached(near), *reached(far))

    return reached(min((visit.node for visit in visits), key=lambda node: node.depth))


@step(
    Row(row_count),
    title="Nearest row",
    prompt="Which row is nearest to $Q$?",
    hint=text("Of the rows that the search measured, take the one with the smallest distance."),
)
def nearest(space: Space, visited: Order) -> int | Special:
    away = {row: space.measure.between(space.rows[row - 1], space.query) for row in sorted(visited)}
    return min(away, key=away.__getitem__) if away else UNDEFINED


@nearest.explain
def _explain_nearest(
    space: Space, tree: TreeNode, visited: Order, nearest: int, distance: Number
) -> Iterator[Block]:
    yield say(
        "The nearest measured row is %(row)s, and no skipped side can hold a nearer one. Rows "
        "measured: %(measured)s of %(all)s.",
        row=Strong(row_name(nearest)),
        measured=len(visited),
        all=len(space.rows),
    )
    if len(space.query) == 2 and len(space.rows) <= _MOST_PARTITIONED:
        alt = text("Lines show the tree's splitting planes, and the measured rows are ringed.")
        marks = *partition(tree, space.rows), *space.ball(distance)
        yield from space.plot(*marks, alt=alt, ringed=visited)


@step(NON_NEGATIVE, prompt="How far is that row from $Q$?", formula=distance_formula)
def distance(measure: Measure, scaled_rows: Matrix, scaled_query: Vector, nearest: int) -> Number:
    return measure.between(scaled_rows[nearest - 1], scaled_query)


@distance.explain
def _explain_distance(show: Show, space: Space, nearest: int, distance: Number) -> Iterator[Block]:
    yield Equation(f"d(P_{{{nearest}}}, Q) = {space.working(show, nearest, distance)}")


STEPS = (*METRIC_STEPS, space, splittings, preorder, tree, visits, visited, nearest, distance)
