"""The k-d tree, against scipy and searches traced by hand."""

from collections import Counter

import numpy as np
import pytest
from scipy.spatial import KDTree
from support import solved, variant_of, variants_of, verdicts

from exgen.errors import InputError
from exgen.marking import mark

POWERS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf, "minkowski": 3}
SIX = {"rows": [[2, 3], [5, 4], [9, 6], [4, 7], [8, 1], [7, 2]], "query": [2, 4.5]}


def answers_for(rows, query, **settings):
    spec = {"kind": "kd_tree", "settings": settings, "data": {"rows": rows, "query": query}}
    return solved(spec, 1)[0]["answers"]


@pytest.mark.parametrize("median", ["upper", "lower"])
@pytest.mark.parametrize("metric", POWERS)
def test_the_search_finds_the_true_nearest_row_despite_repeats(metric, median):
    rng = np.random.default_rng(1)
    for count in (1, 2, 3, 5, 8, 13, 40, 100):
        query, *rows = rng.integers(0, 12, (count + 1, rng.integers(1, 5))).tolist()
        answers = answers_for(rows, query, metric=metric, median=median)
        distance = KDTree(rows).query(query, p=POWERS[metric])[0]
        gap = np.subtract(rows[answers["nearest"] - 1], query)
        assert answers["distance"] == pytest.approx(distance)
        assert np.linalg.norm(gap, POWERS[metric]) == pytest.approx(distance)
        assert sorted(answers["preorder"]) == list(range(1, count + 1))


def test_a_large_search_measures_few_rows():
    query, *rows = np.random.default_rng(2).random((1001, 2)).round(4).tolist()
    answers = answers_for(rows, query)
    assert answers["nearest"] == KDTree(rows).query(query)[1] + 1
    assert len(answers["visited"]) < 50


def test_searches_traced_by_hand():
    assert answers_for(**SIX)["visited"] == (4, 2, 1, 6)
    lower = answers_for(**SIX, median="lower")
    assert (lower["preorder"], lower["visited"]) == ((2, 1, 4, 6, 5, 3), (4, 1, 2))


def test_equal_values_sort_by_row_and_a_plane_as_far_as_the_best_is_skipped():
    assert answers_for([[1, 0], [1, 1], [1, 2]], [0, 0])["preorder"] == (2, 1, 3)
    assert answers_for([[0], [2], [4]], [1])["visited"] == (1, 2)


@pytest.mark.parametrize(
    ("part", "typed", "code"),
    [
        ("preorder", "2, 1, 4, 6, 5, 3", "other_median"),
        ("preorder", "6, 4, 1, 2, 3, 5", "axis_never_changed"),
        ("visited", "4, 2, 6", "no_backtracking"),
        ("visited", "6, 2, 4, 1", "listed_on_the_way_down"),
    ],
)
def test_mistakes_worked_by_hand_are_named(part, typed, code):
    answers = {"preorder": "6, 2, 1, 4, 3, 5", part: typed}
    assert mark(variant_of("kd-tree-lecture"), answers).parts[part].mistake == code


def test_a_search_of_the_students_own_tree_follows_through():
    answers = {"preorder": "2, 1, 4, 6, 5, 3", "visited": "4, 1, 2"}
    assert verdicts(variant_of("kd-tree-lecture"), answers)["visited"] == "follow_through"


def test_when_the_search_must_backtrack_one_descent_finds_the_wrong_row():
    for variant in variants_of({"kind": "kd_tree", "generate": {"case": "must_backtrack"}}, 20):
        hasty = next(m for m in variant.setup.reach if m.code == "no_backtracking")
        work = variant.key.but([hasty])
        answers = {"visited": str(list(work["visited"])), "nearest": str(work["nearest"])}
        cells = mark(variant, answers).parts
        assert cells["visited"].mistake == "no_backtracking"
        assert cells["nearest"].verdict == "follow_through"


def test_the_nearest_row_is_spread_evenly():
    counts = Counter(variant.key["nearest"] for variant in variants_of({"kind": "kd_tree"}, 240))
    assert len(counts) == 6
    assert min(counts.values()) >= 22


def test_a_metric_that_cannot_prune_is_refused():
    with pytest.raises(InputError, match="cosine"):
        answers_for(**SIX, metric="cosine")
