"""Marks that a careful examiner would give, worked out by hand."""

from fractions import Fraction

import pytest
from support import variant_of, variants_of, verdicts

from exgen.errors import InputError
from exgen.lms.export.answer_boxes import gaps_of
from exgen.marking import mark
from exgen.variants import Variant

# Distances from the origin: 5, √2, √8, √10, 10, √61.
ROWS = [[3, 4], [1, 1], [2, 2], [1, 3], [6, 8], [5, 6]]
RIGHT = "5, 1.41, 2.83, 3.16, 10, 7.81"


def classification(**spec):
    data = {"rows": ROWS, "labels": list("BABABB"), "query": [0, 0]}
    return variant_of({"kind": "knn_classification", "data": data, **spec})


def regression(weights="inverse", **spec):
    data = {"rows": ROWS, "targets": [50, 10, 20, 60, 70, 80], "query": [0, 0]}
    return variant_of(
        {"kind": "knn_regression", "settings": {"weights": weights}, "data": data, **spec}
    )


def test_six_sixths_are_exactly_one():
    assert mark(classification(), {"distances": RIGHT}).score == 1


def test_one_slip_costs_one_cell():
    slipped = {"distances": "5, 1.41, 2.83, 6.16, 10, 7.81", "neighbours": "2 3 1", "label": "B"}
    marks = mark(classification(), slipped)
    assert marks.score == 3 - Fraction(1, 6)
    assert marks.parts["distances.4"].verdict == "wrong"
    assert marks.parts["neighbours"].verdict == marks.parts["label"].verdict == "follow_through"


def test_a_mistake_through_a_part_costs_half_of_it():
    # Weights 1/2, 1/8 and 1/10: (5 + 2.5 + 6) / 0.725.
    answers = {"distances": "25, 2, 8, 10, 100, 61", "neighbours": "2,3,4", "prediction": "18.62"}
    marks = mark(regression(), answers)
    assert marks.score == Fraction(5, 2)
    assert {cell.mistake for cell in marks.parts.values()} == {"no_square_root", None}


def test_a_second_mistake_on_top_of_a_slip_is_named():
    answers = {"neighbours": "2, 3, 1", "prediction": "80"}
    assert mark(regression("uniform"), answers).parts["prediction"].mistake == "sum_for_mean"


def test_a_missing_root_is_named_in_one_cell_but_another_metric_is_not():
    marks = mark(classification(), {"distances": "25, 1.41, 2.83, 3.16, 14, 7.81"})
    assert marks.parts["distances.1"].mistake == "no_square_root"
    assert marks.parts["distances.5"].verdict == "wrong"


def test_a_match_with_two_mistakes_earns_the_credit_and_names_neither():
    variant = variant_of({"kind": "distance", "data": {"a": [0, 0], "b": [1, 1]}})
    cell = mark(variant, {"distance": "2"}).parts["distance"]  # unrooted, and Manhattan
    assert (cell.verdict, cell.mistake, cell.score) == ("mistake", None, Fraction(1, 2))


def test_a_right_answer_gets_no_diagnosis():
    variant = variant_of({"kind": "distance", "data": {"a": [0, 0], "b": [3, 0]}})
    assert mark(variant, {"distance": "3"}).parts["distance"][1:3] == ("correct", 1)


def test_right_distances_rule_out_another_metric_later():
    answers = {"distances": RIGHT, "neighbours": "2,3,4", "prediction": "18.62"}
    assert mark(regression(), answers).parts["prediction"].mistake == "wrong_weighting"


@pytest.mark.parametrize("value", ["0", "1", "7"])
def test_uniform_nonsense_earns_nothing(value):
    answers = {"distances": " ".join([value] * 6), "neighbours": "1, 2, 3"}
    assert mark(classification(), {**answers, "label": "B"}).parts["neighbours"].score == 0
    for weights in ("uniform", "inverse"):
        assert mark(regression(weights), {**answers, "prediction": "26.67"}).score == 0


def test_a_label_does_not_follow_from_mostly_wrong_rows():
    assert verdicts(classification(), {"neighbours": "1, 3, 5", "label": "B"})["label"] == "wrong"


def test_a_number_does_not_follow_from_a_negative_distance():
    answers = {"distances": "5, -2, 2.83, 3.16, 10, 7.81", "prediction": "123.98"}
    assert verdicts(regression(), answers)["prediction"] == "wrong"


def test_one_neighbour_makes_no_free_prediction():
    assert mark(regression("uniform"), {"neighbours": "5", "prediction": "70"}).score == 0


def test_blank_and_unreadable_steps_block_nothing():
    assert mark(classification(), {"label": "a"}).score == 1
    answers = {"distances": "4 or 5", "neighbours": "2, 3, 1", "label": "B"}
    assert verdicts(classification(), answers)["label"] == "follow_through"


def test_weights_follow_the_distances_not_the_order_typed():
    variant = regression(ask=["neighbours", "weights"])
    marks = mark(variant, {"neighbours": "1, 3, 2", "weights": "0.71, 0.35, 0.2"})
    assert marks.score == 1


@pytest.mark.parametrize(
    ("spec", "earlier"),
    [({"working_decimals": 2, "ask": ["weights"]}, {}), ({"ask": ["distances", "weights"]}, {}),
     ({"ask": ["distances", "weights"]}, {"distances.1": "0.14"})],
)  # fmt: skip
def test_rounded_working_is_accepted(spec, earlier):
    data = {"rows": [[0.1, 0.1], [1, 1]], "targets": [1, 2], "query": [0, 0]}
    settings = {"k": 1, "weights": "inverse"}
    variant = variant_of({"kind": "knn_regression", "settings": settings, "data": data, **spec})
    typed = ("7.07", "7.14", "7.16", "7.00")
    got = [verdicts(variant, {**earlier, "weights.1": text})["weights.1"] for text in typed]
    assert got == ["correct", "correct", "wrong", "wrong"]
    bands = [answer.match for answer in gaps_of(variant)[-1].spans if answer.right]
    assert any(low <= Fraction("7.14") <= high for low, high in bands)


def test_right_earlier_answers_do_not_widen_the_tolerance():
    # The key is 24.0512; going on from 1.41, 2.83 and 3.16 gives 24.0361.
    def verdict(text):
        return verdicts(regression(), {"distances": RIGHT, "prediction": text})["prediction"]

    assert [verdict(text) for text in ("24.06", "24.04", "24.015")] == [
        "correct",
        "correct",
        "wrong",
    ]


def test_fixed_data_are_solved_once_for_a_whole_class():
    first = regression()
    second = Variant.from_record(first.problem, first.to_record())
    mistake = first.setup.plan.mistakes[0]
    assert second.key.but([mistake]) is first.key.but([mistake])
    assert second.key.but([mistake])["distances"][0] == 25


def test_floats_hide_no_tie():
    data = {"rows": [[0.3], [0.1]], "labels": ["A", "B"], "query": [0.2]}
    spec = {"kind": "knn_classification", "data": data}
    assert variant_of({**spec, "settings": {"k": 1}}).key["label"] == "A"
    assert (
        str(variant_of({**spec, "settings": {"k": 2, "weights": "inverse"}}).key["label"]) == "tie"
    )


def test_credits_and_marks_are_the_instructors():
    ask = {
        "distances": {"marks": 4, "mistake_credit": "25%"},
        "prediction": {"follow_through": 0.5},
    }
    answers = {"distances": "25, 2, 8, 10, 100, 61", "prediction": "18.62"}
    marks = mark(regression(ask=ask), answers)
    assert (marks.score, marks.max_score) == (Fraction(3, 2), 5)


def test_a_class_named_dash_is_not_blank():
    data = {"rows": [[0], [5]], "labels": ["-", "+"], "query": [1]}
    variant = variant_of({"kind": "knn_classification", "settings": {"k": 1}, "data": data})
    assert verdicts(variant, {"label": "−"})["label"] == "correct"


def test_boxes_by_class_in_any_spelling():
    variant = classification(ask=["votes"])
    for answers in (
        {"votes": "A: 2, B: 1"},
        {"votes.a": "2", "Votes.B": "1"},
        {"votes.2": "2", "votes.1": "1"},
    ):
        assert mark(variant, answers).score == 1
    assert verdicts(variant, {"votes": "A: 2, B: 1", "votes.A": "3"})["votes.A"] == "unreadable"
    with pytest.raises(InputError, match="did you mean `votes`"):
        mark(variant, {"vote": "1"})


def test_our_own_fault_is_never_the_students(monkeypatch):
    variant = classification()
    step = variant.setup.plan.steps["neighbours"]
    monkeypatch.setattr(step, "recipe", step.recipe._replace(function=lambda *_: [][0]))
    with pytest.raises(IndexError):
        mark(classification(decimals=3), {"neighbours": "1"})


def test_multiple_choice_offers_the_mistakes_and_marks_each_students_order():
    variants = variants_of({"kind": "distance", "choices": 4}, 80)
    letters = [variant.printed_key()["distance"] for variant in variants]
    assert min(map(letters.count, "ABCD")) >= 10
    for variant in variants:
        cells = [mark(variant, {"distance": letter}).parts["distance"] for letter in "ABCD"]
        assert sorted(cell.score for cell in cells) == [0, 0, 0, 1]
        assert any(cell.mistake for cell in cells)
        assert len({option.cells for option in variant.choices["distance"]}) == 4
    fixed = variant_of({"kind": "distance", "choices": 4, "data": {"a": [0, 0], "b": [2, 4]}})
    assert {"no_square_root", "manhattan_used"} <= {o.mistake for o in fixed.choices["distance"]}


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("0.37 0.3 0.3 0.6", "0.37 0.3 0.3 0.6", ["follow_through", *["correct"] * 3]),
        ("0.37 0.3 0.3 0.6", "0.41 0.3 0.3 0.6", ["wrong", *["correct"] * 3]),
        ("0.37 0.3 0.3 0.6", "0.3 0.37 0.3 0.6", ["correct", "wrong", "correct", "correct"]),
        ("0.37 0.21 0.45 0.83", "0.37 0.21 0.45 0.83", ["wrong"] * 4),
    ],
)
def test_a_slip_in_what_two_queries_share_costs_one_box(first, second, expected):
    documents = ["red cat", "red dog", "cat dog", "blue"]
    data = {"documents": documents, "query": {"each": ["red cat", "dog"]}}
    variant = variant_of({"kind": "text_retrieval", "data": data, "ask": ["idf"]})
    names = [part.name for part in variant.setup.parts]
    marks = mark(variant, dict(zip(names, (first, second), strict=True)))
    assert [cell.verdict for cell in marks.parts.values()][4:] == expected


def test_the_same_wrong_number_for_another_querys_own_distance_is_wrong_again():
    data = {"rows": ROWS, "labels": list("AABBAB"), "query": {"each": [[0, 0], [1, 0]]}}
    variant = variant_of({"kind": "knn_classification", "data": data, "ask": ["distances"]})
    answers = variant.printed_key()
    firsts = [variant.boxes_of[part.name][0] for part in variant.setup.parts]
    marks = mark(variant, answers | dict.fromkeys(firsts, "5.83"))
    assert [marks.parts[box].verdict for box in firsts] == ["wrong", "wrong"]
