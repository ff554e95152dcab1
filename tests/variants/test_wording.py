"""What a sheet calls its rows, boxes, branches and formulas, and which boxes it gives."""

import pytest
from support import variant_of, verdicts

from exgen.errors import InputError
from exgen.render.formats.text import text_blocks
from exgen.variants.questions import question_text
from exgen.variants.solutions import formula_sheet
from exgen.variants.wording import words_in

NAMES = ["Ayr", "Bath", "Cork", "Derry", "Ely"]
RATINGS = [[5, 3, 4, 4, "?"], [3, 1, 2, 3, 3], [4, 3, 4, 3, 5], [3, 3, 1, 5, 4], [1, 5, 5, 2, 1]]
ROWS = [[0, 0], [1, 0], [0, 1], [7, 7], [9, 4]]
TWO_METRICS = {
    "kind": "knn_classification",
    "settings": {"metric": {"each": ["manhattan", "euclidean"]}},
    "data": {"rows": ROWS, "labels": list("AABBB"), "query": [2, 3]},
}


def parts_of(variant):
    return {part.name: part for part in question_text(variant).parts}


def test_boxes_that_skip_the_row_of_the_gap_keep_their_rows_numbers():
    data = {"rows": [[1, 5], [2, "?"], [5, 7], [9, 1]]}
    variant = variant_of(
        {"kind": "knn_imputation", "settings": {"metric": "manhattan"}, "data": data}
    )
    right = {"distances.1": "2", "Distances.3": "6", "distances.4": "14"}
    for answers in right, {"distances": "2, 6, 14"}:
        marked = verdicts(variant, answers)
        assert [marked[f"distances.{row}"] for row in (1, 3, 4)] == ["correct"] * 3
    with pytest.raises(InputError, match="not a part"):
        verdicts(variant, {"distances.2": "6"})


def test_a_full_table_is_refused_but_a_sample_of_it_gets_a_gap(tmp_path):
    table = tmp_path / "full.csv"
    table.write_text("a,b,c\n" + "".join(f"{n},{n * n % 11},{n * 7 % 13}\n" for n in range(12)))
    with pytest.raises(InputError, match="which gap to fill"):
        variant_of({"kind": "knn_imputation", "data": {"csv": str(table)}})
    drawn = variant_of({"kind": "knn_imputation", "generate": {"sample": str(table)}})
    assert (drawn.data.gap.row, drawn.data.gap.column) == (6, 3)


def test_each_branch_has_the_names_of_its_own_rows():
    data = {"ratings": RATINGS, "names": NAMES, "items": ["Up", "Heat", "Jaws", "Cars", "Big"]}
    settings = {"by": {"each": ["user", "item"]}}
    variant = variant_of({"kind": "rating_prediction", "settings": settings, "data": data})
    parts = parts_of(variant)
    assert words_in(parts["neighbours_user"].prompt) == "User: List the 2 rows most similar to Ayr."
    assert words_in(parts["neighbours_item"].prompt) == "Item: List the 2 rows most similar to Big."
    assert [words_in(name) for name in parts["similarities_item"].grid.columns] == data["items"][:4]
    marked = verdicts(variant, {"neighbours_user": "Bath, Cork", "neighbours_item": "Up, Cars"})
    assert marked["neighbours_user"] == marked["neighbours_item"] == "correct"


def test_named_rows_are_ticked_unless_they_are_ranked_or_grouped():
    data = {"rows": ROWS, "names": NAMES}
    parts = parts_of(variant_of({"kind": "dbscan", "data": data}))
    assert parts["core"].grid.ticks == (*NAMES, "none")
    assert not parts["clusters"].grid.ticks
    parts = parts_of(variant_of({"kind": "kd_tree", "data": data | {"query": [2, 3]}}))
    assert parts["nearest"].grid.ticks == tuple(NAMES)
    assert not parts["preorder"].grid.ticks
    merges = parts_of(variant_of({"kind": "hierarchical", "data": data}))["merges"]
    assert merges.grid.ticks == tuple(NAMES)


def test_the_box_for_clusters_holds_every_row():
    data = {"rows": [[n, 0] for n in range(10)]}
    box = parts_of(variant_of({"kind": "dbscan", "data": data}))["clusters"].grid
    assert box.characters >= len("1, 2, 3, 4, 5 / 6, 7, 8, 9, 10")


@pytest.mark.parametrize(("metric", "is_said"), [("manhattan", False), ("euclidean", True)])
def test_places_to_keep_are_given_only_if_something_is_rounded(metric, is_said):
    variant = variant_of({"kind": "dbscan", "settings": {"metric": metric}, "data": {"rows": ROWS}})
    assert ("decimal places" in words_in(question_text(variant).body)) == is_said


def test_formulas_of_one_title_say_where_they_belong():
    alone = {**TWO_METRICS, "settings": {}}
    printed = text_blocks(formula_sheet([variant_of(TWO_METRICS), variant_of(alone)]))
    assert "Distances in question 1 (Manhattan):" in printed
    assert "Distances in questions 1 (Euclidean) and 2:" in printed
    assert "Distances:" in text_blocks(formula_sheet([variant_of(alone)]))
