"""Locally weighted regression, LVQ, SOM, RBF networks and the SVM."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.spatial.distance import cdist
from sklearn.linear_model import LinearRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC
from support import solved, variant_of, variants_of, verdicts

from exgen.document import Figure, Line
from exgen.errors import InputError
from exgen.marking import mark
from exgen.variants import question_text

LWR = "locally_weighted_regression"


def answers(kind, data, **settings):
    return variant_of({"kind": kind, "settings": settings, "data": data}).to_json()["answers"]


def named(variant, given):
    return {cell.mistake for cell in mark(variant, given).parts.values() if cell.mistake}


@pytest.mark.parametrize("width", [1, 2, 4])
@pytest.mark.parametrize("model", ["line", "mean"])
@pytest.mark.parametrize(("kernel", "divisor"), [("with_2", 18), ("without_2", 9)])
def test_local_regression_agrees_with_scikit_learn(width, model, kernel, divisor):
    rng = np.random.default_rng(width)
    rows, targets = rng.integers(0, 90, (14, width)) / 10, rng.integers(0, 50, 14)
    query = np.full((1, width), 4.37)
    data = {"rows": rows.tolist(), "targets": targets.tolist(), "query": query[0].tolist()}
    got = answers(LWR, data, tau=3, k=10, model=model, kernel=kernel)
    distances = cdist(rows, query)[:, 0]
    weights = np.exp(-(distances**2) / divisor)
    weights[np.argsort(distances, kind="stable")[10:]] = 0
    line = LinearRegression().fit(rows, targets, weights).predict(query)[0]
    assert got["weights"] == pytest.approx(weights)
    expected = line if model == "line" else np.average(targets, weights=weights)
    assert got["prediction"] == pytest.approx(expected)
    overall = LinearRegression().fit(rows, targets).predict(query)[0]
    assert got["global_prediction"] == pytest.approx(overall)


def test_the_lectures_swapped_line_is_recognised():
    variant = variant_of("salary-expenditure-lecture")
    assert named(variant, {"global_prediction": "5.96"}) == {"slope_intercept_swapped"}


@pytest.mark.parametrize(
    ("weights", "mistake"),
    [
        ("0.8948, 0.6412, 0.1690", "factor_two_left_out"),
        ("0.8465, 0.5134, 0.0695", "width_not_squared"),
        ("0.9460, 0.8948, 0.8007", "distance_not_squared"),
    ],
)
def test_wrong_kernels_are_named(weights, mistake):
    data = {"rows": [[1], [4], [6]], "targets": [1, 5, 4], "query": [2]}
    assert named(variant_of({"kind": LWR, "data": data}), {"weights": weights}) == {mistake}


@pytest.mark.parametrize("settings", [{"tau": 0.1}, {"tau": 0.5}, {"tau": 40}])
def test_drawn_features_suit_the_bandwidth(settings):
    for shown in solved({"kind": LWR, "settings": settings}, 3):
        assert sum(0.05 <= weight <= 0.9 for weight in shown["answers"]["weights"]) >= 2


@pytest.mark.parametrize(
    ("settings", "gamma"),
    [({"sigma": 2}, 1 / 8), ({"sigma": 3, "kernel": "without_2"}, 1 / 9), ({"gamma": 4}, 4)],
)
def test_rbf_network_agrees_with_scikit_learn(settings, gamma):
    for shown in solved({"kind": "rbf_network", "settings": settings}, 6):
        data, got = shown["data"], shown["answers"]
        activations = rbf_kernel(data["centres"], [data["query"]], gamma=gamma)[:, 0]
        assert got["activations"] == pytest.approx(activations)
        assert got["output"] == pytest.approx(activations @ data["weights"] + data["bias"])


def train(data, rate, epochs, decay=1, neighbourhood=0, metric="euclidean"):
    units, winners = np.array(data["prototypes"], float), []
    for epoch in range(epochs):
        for index, row in enumerate(np.array(data["rows"], float)):
            won = cdist(units, [row], metric.replace("manhattan", "cityblock")).argmin()
            repels = "labels" in data and data["labels"][index] != data["prototype_labels"][won]
            moving = slice(max(0, won - neighbourhood), won + neighbourhood + 1)
            units[moving] += (-1 if repels else 1) * rate * decay**epoch * (row - units[moving])
            winners.append(won + 1)
    return winners, units


@pytest.mark.parametrize("count", [4, 60])
@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("lvq", {"rate": 0.3, "epochs": 1}),
        ("lvq", {"rate": 0.2, "epochs": 3, "decay": 0.5, "metric": "manhattan"}),
        ("som", {"rate": 0.6, "epochs": 2, "metric": "cosine"}),
        ("som", {"rate": 0.25, "epochs": 1, "neighbourhood": 1}),
    ],
)
def test_training_agrees_with_a_plain_loop(kind, settings, count):
    rng = np.random.default_rng(count)
    points = rng.integers(1, 999, (count + 4, 3)).tolist()
    data = {"prototypes": points[:4], "rows": points[4:]}
    if kind == "lvq":
        data |= {"prototype_labels": list("ABAB"), "labels": rng.choice(["A", "B"], count).tolist()}
    got = answers(kind, data, **settings)
    winners, units = train(data, **settings)
    assert list(got["winners"]) == winners
    assert np.allclose(got["prototypes"], units)


# W1 goes to (1, 1), is repelled to (0, 0.5), and is repelled again to (-1, 0.25).
LVQ = {
    "prototypes": [[0, 0], [20, 20]],
    "prototype_labels": ["A", "B"],
    "rows": [[2, 2], [3, 2], [2, 1]],
    "labels": ["A", "B", "B"],
}
UPDATES = ["update_1", "update_2", "update_3"]


def score(ask, *written):
    variant = variant_of({"kind": "lvq", "data": LVQ, "ask": ask})
    return mark(variant, dict(zip(ask, written, strict=True))).score


def test_an_early_slip_costs_only_its_own_box():
    assert score(UPDATES, "1, 1", "0, 0.5", "-1, 0.25") == 3
    assert score(UPDATES, "1.4, 1", "0.6, 0.5", "-0.1, 0.25") == Fraction(5, 2)
    assert score(["winners", "prototypes"], "1, 1, 1", "-0.1, 0.25, 20, 20") == Fraction(7, 4)


def test_not_repelling_is_charged_once_whether_or_not_it_recurs():
    assert score(UPDATES, "1, 1", "2, 1.5", "2, 1.25") == Fraction(5, 2)
    assert score(UPDATES, "1, 1", "2, 1.5", "2, 1.75") == Fraction(5, 2)


def test_prototypes_follow_through_from_a_wrong_winner():
    assert score(["winners", "prototypes"], "1, 1, 2", "0, 0.5, 11, 10.5") == Fraction(5, 3)


def test_a_slip_that_changes_the_next_winner_is_not_charged_again():
    data = {"prototypes": [[0, 0], [8, 0]], "rows": [[2, 2], [5, 1]]}
    given = {"update_1": "3, 1", "winner_2": "1", "update_2": "4, 1"}
    variant = variant_of({"kind": "som", "data": data, "ask": list(given)})
    assert mark(variant, given).score == Fraction(5, 2)


@pytest.mark.parametrize(
    ("final", "mistake"),
    [("1.5, 0.5, 8, 0", "stale_prototypes"), ("2, 1, 4, 1", "loser_updated")],
)
def test_som_mistakes_are_named(final, mistake):
    data = {"prototypes": [[0, 0], [8, 0]], "rows": [[2, 2], [3, 1]]}
    variant = variant_of({"kind": "som", "data": data})
    assert named(variant, {"winners": "1, 1", "prototypes": final}) == {mistake}


def test_lvq_can_be_made_to_repel():
    for shown in solved({"kind": "lvq", "generate": {"case": "repels"}}, 10):
        data = shown["data"]
        classes = [data["prototype_labels"][won - 1] for won in shown["answers"]["winners"]]
        assert classes != data["labels"]


def test_prototypes_default_to_the_first_rows():
    data = {"rows": [[0], [2], [9], [7]], "labels": list("AABB")}
    assert answers("lvq", data)["prototypes"] == ((1,), (8,))
    assert answers("som", {"rows": [[0], [9], [2]]})["prototypes"] == ((1,), (9,))


@pytest.mark.parametrize("seed", range(60))
def test_svm_agrees_with_scikit_learn_or_is_refused_rightly(seed):
    rng = np.random.default_rng(seed)
    labels = np.resize([1, -1], 4 + seed % 9)
    rows = rng.integers(0, 5, (len(labels), 1 + seed % 4)) + (labels[:, None] > 0) * 2
    data = {"rows": rows.tolist(), "labels": labels.tolist()}
    signed = labels[:, None] * np.c_[rows, np.ones(len(rows))]
    if not linprog(signed[0] * 0, -signed, -np.ones(len(rows)), bounds=(None, None)).success:
        with pytest.raises(InputError, match="not linearly separable"):
            answers("svm", data)
        return
    got, oracle = answers("svm", data), SVC(kernel="linear", C=1e6, tol=1e-8).fit(rows, labels)
    assert got["w"] == pytest.approx(oracle.coef_[0], abs=1e-3)
    assert got["b"] == pytest.approx(oracle.intercept_[0], abs=1e-2)
    assert got["margin"] == pytest.approx(2 / np.linalg.norm(oracle.coef_), rel=1e-3)
    on_margin = np.flatnonzero(labels * oracle.decision_function(rows) < 1.001) + 1
    assert list(got["support_vectors"]) == on_margin.tolist()


THREE_POINTS = {"rows": [[3, 3], [4, 3], [1, 1]], "labels": ["+1", 1, -1], "query": [1, 2]}


@pytest.mark.parametrize(
    ("convention", "given", "mistake"),
    [
        ("full", {"margin": "1.41"}, "half_margin"),
        ("half", {"margin": "2.83"}, "full_margin"),
        ("full", {"margin": "4"}, "no_square_root"),
        ("full", {"w": "0.5, 0.5", "b": "2"}, "sign_of_b"),
        ("full", {"w": "-0.5, -0.5", "b": "2"}, "classes_swapped"),
    ],
)
def test_svm_mistakes_are_named(convention, given, mistake):
    variant = variant_of({"kind": "svm", "settings": {"margin": convention}, "data": THREE_POINTS})
    assert named(variant, given) == {mistake}


def test_svm_follows_through_from_the_wrong_support_vectors():
    given = {"support_vectors": "2, 3", "w": "6/13, 4/13", "b": "-23/13", "margin": "3.61"}
    marked = verdicts(variant_of({"kind": "svm", "data": THREE_POINTS}), given)
    assert {marked[box] for box in ("w.1", "w.2", "b", "margin")} == {"follow_through"}


@pytest.mark.parametrize(("query", "typed"), [([1, 2], "−1"), ([5, 2], "+1"), ([2, 2], "tie")])
def test_svm_labels_are_read_as_typed(query, typed):
    variant = variant_of({"kind": "svm", "data": {**THREE_POINTS, "query": query}})
    assert verdicts(variant, {"label": typed})["label"] == "correct"


@pytest.mark.parametrize(
    ("kind", "answer"), [("svm", "label"), ("lvq", "winner_1"), ("som", "winner_3")]
)
def test_answers_are_spread_evenly(kind, answer):
    counts = Counter(variant.key[answer] for variant in variants_of({"kind": kind}, 100))
    assert len(counts) == 2
    assert min(counts.values()) >= 35


@pytest.mark.parametrize("kind", [LWR, "lvq", "som", "svm"])
def test_only_the_solution_draws_the_fit(kind):
    def solid_lines(blocks):
        marks = [mark for block in blocks if isinstance(block, Figure) for mark in block.marks]
        return [mark for mark in marks if isinstance(mark, Line) and mark.style == "solid"]

    variant = variant_of({"kind": kind})
    assert not solid_lines(question_text(variant).body)
    assert solid_lines(question_text(variant, solved=True).solution)


FLAT = {"rows": [[1], [1], [5]], "targets": [1, 2, 3], "query": [2]}
SQUARE = [[0, 0], [2, 2], [0, 2], [2, 0]]
RBF = {"centres": [[0, 0], [1, 1]], "weights": [1, 2], "query": [0, 1]}


@pytest.mark.parametrize(
    ("kind", "data", "settings", "cause"),
    [
        (LWR, FLAT, {"k": 2}, "all have the same value"),
        (LWR, FLAT, {"k": 4}, "only 3 rows"),
        (LWR, FLAT, {"tau": 0.01}, "practically 0"),
        (LWR, FLAT, {"tau": 0}, "not above zero"),
        (LWR, {**FLAT, "rows": [[1, 1], [2, 2], [3, 3]], "query": [1, 2]}, {}, "collinear"),
        ("svm", {"rows": SQUARE, "labels": [1, 1, -1, -1]}, {}, r"a point between rows 1, 2 \("),
        ("svm", {"rows": [[0], [1], [2]], "labels": [1, -1, 1]}, {}, "row 2 .* between rows 1, 3"),
        ("svm", {"rows": [[0], [0]], "labels": [1, -1]}, {}, "the same point"),
        ("svm", {"rows": [[0], [1]], "labels": [1, 1]}, {}, "every row has the label 1"),
        ("svm", {"rows": [[0], [1]], "labels": [1, 0]}, {}, "`0` is not 1 or -1"),
        ("lvq", {**LVQ, "labels": list("ABC")}, {}, "no prototype has the class `C`"),
        ("lvq", {**LVQ, "prototype_labels": ["A"]}, {}, "1 entries, not 2"),
        ("lvq", {**LVQ, "prototypes": [[1], [2]]}, {}, "1 columns, not 2"),
        ("lvq", LVQ, {"rate": 1.5}, "`rate` is 1.5"),
        ("lvq", LVQ, {"epochs": 100, "decay": 0.123456}, "digits"),
        ("som", {"prototypes": [[1]], "rows": [[-1], [2]]}, {"metric": "cosine"}, "zero vector"),
        ("som", {"prototypes": [[1]], "rows": [[1]] * 30}, {"epochs": 100}, "limit is 2,000"),
        ("rbf_network", RBF, {"sigma": 1, "gamma": 1}, "both `sigma` and `gamma`"),
        ("rbf_network", {**RBF, "weights": [1]}, {}, "1 entries, not 2"),
    ],
)
def test_bad_data_name_the_cause(kind, data, settings, cause):
    with pytest.raises(InputError, match=cause):
        answers(kind, data, **settings)


def test_an_undefined_global_line_is_explained():
    data = {**FLAT, "rows": [[1], [1], [1]]}
    spec = {"kind": LWR, "settings": {"model": "mean"}, "data": data}
    variant = variant_of({**spec, "ask": ["global_prediction", "prediction"]})
    assert variant.printed_key()["global_prediction"] == "undefined"
    assert "undefined" in str(question_text(variant, solved=True).solution)
