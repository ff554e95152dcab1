"""Building a k-d tree and searching it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from exgen.exact import Number, absolute
from exgen.method import Matrix
from exgen.toolkit.neighbours import Space


class Splitting(NamedTuple):
    """The rule by which a group of rows is split."""

    upper: bool
    axes: int

    def middle(self, count: int) -> int:
        return count // 2 if self.upper else (count - 1) // 2


class TreeNode(NamedTuple):
    row: int
    """Counted from 1."""
    depth: int
    axis: int
    left: TreeNode | None
    right: TreeNode | None

    def walk(self) -> Iterator[TreeNode]:
        """In preorder."""
        yield self
        for child in (self.left, self.right):
            if child:
                yield from child.walk()


def sorted_on(rows: Matrix, group: Collection[int], axis: int) -> list[int]:
    return sorted(group, key=lambda row: (rows[row - 1][axis], row))


def build_order(rows: Matrix, splitting: Splitting) -> tuple[int, ...]:
    """The row numbers in the preorder of their tree."""

    def build(group: Sequence[int], depth: int) -> list[int]:
        if not group:
            return []
        ordered = sorted_on(rows, group, depth % splitting.axes)
        middle = splitting.middle(len(group))
        left, right = ordered[:middle], ordered[middle + 1 :]
        return [ordered[middle], *build(left, depth + 1), *build(right, depth + 1)]

    return tuple(build(range(1, len(rows) + 1), 0))


def tree_of(preorder: Sequence[int], splitting: Splitting, depth: int = 0) -> TreeNode | None:
    """The median rule fixes the size of each subtree, so the preorder alone gives the tree."""
    if not preorder:
        return None
    cut = 1 + splitting.middle(len(preorder))
    left, right = (
        tree_of(part, splitting, depth + 1) for part in (preorder[1:cut], preorder[cut:])
    )
    return TreeNode(preorder[0], depth, depth % splitting.axes, left, right)


class Visit(NamedTuple):
    node: TreeNode
    distance: Number
    best: Number
    """The least distance so far, this one included."""
    gap: Number
    """From the query to the node's plane."""
    far: TreeNode | None
    crossed: bool


def sides(node: TreeNode, space: Space) -> tuple[TreeNode | None, TreeNode | None]:
    """The child on the query's side, and the other."""
    is_left = space.query[node.axis] < space.rows[node.row - 1][node.axis]
    return (node.left, node.right) if is_left else (node.right, node.left)


def search(root: TreeNode, space: Space, crosses: Callable[[Number, Number], bool]) -> list[Visit]:
    """The nodes in the order in which they are measured."""
    visits: list[Visit] = []

    def enter(node: TreeNode) -> None:
        near, far = sides(node, space)
        if near:
            enter(near)
        point = space.rows[node.row - 1]
        distance = space.measure.between(point, space.query)
        best = min(distance, visits[-1].best) if visits else distance
        gap = absolute(space.query[node.axis] - point[node.axis])
        crossed = far is not None and crosses(gap, best)
        visits.append(Visit(node, distance, best, gap, far, crossed))
        if far and crossed:
            enter(far)

    enter(root)
    return visits
