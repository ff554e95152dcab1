"""Ratings, retrieval, imputation, boundaries and kernel machines, against libraries and books."""

import numpy as np
import pytest
from scipy.spatial.distance import cosine
from scipy.stats import pearsonr
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import KNNImputer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from support import variant_of, verdicts

import exgen
from exgen.kinds.applications.decision_boundary.regions import patches
from exgen.practice.own_numbers import form_for
from exgen.practice.own_variants import own_variant

# Jannach and others, Recommender Systems: An Introduction, table 2.1.
ALICE = [[5, 3, 4, 4, "?"], [3, 1, 2, 3, 3], [4, 3, 4, 3, 5], [3, 3, 1, 5, 4], [1, 5, 5, 2, 1]]
# Aggarwal, Recommender Systems: The Textbook, table 2.1.
SPARSE = [
    [7, 6, 7, 4, 5, 4],
    [6, 7, None, 4, 3, 4],
    [None, 3, 3, 1, 1, None],
    [1, 2, 2, 3, 3, 4],
    [1, None, 1, 2, 3, 3],
]
# Grossman and Frieder, Information Retrieval: Algorithms and Heuristics.
SHIPMENTS = [
    "Shipment of gold damaged in a fire.",
    "Delivery of silver arrived in a silver truck.",
    "Shipment of gold arrived in a truck.",
]


def answers(kind, data, **settings):
    return exgen.solve({"kind": kind, "data": data, "settings": settings}).to_json()["answers"]


def with_gaps(table):
    return np.where(np.isnan(table), None, table).tolist()


@pytest.mark.parametrize(("seed", "weights"), [(0, "uniform"), (1, "inverse"), (2, "inverse")])
def test_imputation(seed, weights):
    rng = np.random.default_rng(seed)
    table = rng.uniform(0, 9, (12, 4)).round(2)
    table[rng.random(table.shape) < 0.2] = table[4, 1] = np.nan
    data = {"rows": with_gaps(table), "row": 5, "feature": 2}
    imputer = KNNImputer(n_neighbors=3, weights=weights.replace("inverse", "distance"))
    ours = answers("knn_imputation", data, k=3, weights=weights)
    assert ours["value"] == pytest.approx(imputer.fit_transform(table)[4, 1])


def test_imputation_without_scaling_up():
    rows = [[1, 2, "NA"], [4, 6, 1], ["-", 3, 8], [9, 9, None]]
    data = {"rows": rows, "row": 1, "feature": 3}
    ours = answers("knn_imputation", data, k=1, gaps="left_out", metric="manhattan")
    assert ours == {"distances": (7, 1), "neighbours": (3,), "value": 8}


def test_published_ratings():
    ours = answers("rating_prediction", {"ratings": ALICE})
    assert ours["similarities"] == pytest.approx([0.85, 0.70, 0, -0.79], abs=0.01)
    assert ours["prediction"] == pytest.approx(4.87, abs=0.005)
    data = {"ratings": SPARSE, "user": 3, "item": 1}
    for centred, printed in ((True, 3.35), (False, 6.49)):
        ours = answers("rating_prediction", data, pearson_means="all", centred=centred)
        assert ours["similarities"] == pytest.approx([0.894, 0.939, -1, -0.817], abs=0.001)
        assert ours["prediction"] == pytest.approx(printed, abs=0.01)


@pytest.mark.parametrize("measure", ["pearson", "cosine"])
def test_similar_items(measure):
    columns = np.array(SPARSE, float).T
    pairs = [np.array([columns[0], other]) for other in columns[1:5]]
    shared = [pair[:, ~np.isnan(pair).any(axis=0)] for pair in pairs]
    theirs = [pearsonr(*p).statistic if measure == "pearson" else 1 - cosine(*p) for p in shared]
    data = {"ratings": SPARSE, "user": 3, "item": 1}
    ours = answers("rating_prediction", data, by="item", measure=measure)
    assert ours["similarities"] == pytest.approx(theirs)


def test_a_negative_similarity_counts_by_its_size():
    variant = variant_of(
        {"kind": "rating_prediction", "data": {"ratings": ALICE}, "settings": {"k": 4}}
    )
    top = 0.8528 * 0.6 + 0.7071 * 1.2 + 0.7921 * 1.8
    assert verdicts(variant, {"prediction": f"{4 + top / 2.352:.2f}"})["prediction"] == "correct"
    signed = exgen.check(variant, {"prediction": f"{4 + top / 0.7678:.2f}"})
    assert signed.parts["prediction"].mistake == "signed_denominator"


@pytest.mark.parametrize("tf", ["count", "relative", "log"])
def test_retrieval(tf):
    query = "Gold, gold and a silver truck"
    vectorizer = TfidfVectorizer(token_pattern=r"\w+", sublinear_tf=tf == "log")
    theirs = vectorizer.fit_transform(SHIPMENTS) @ vectorizer.transform([query]).T
    data = {"documents": SHIPMENTS, "query": query}
    ours = answers("text_retrieval", data, tf=tf, idf="smooth", base="e")
    assert ours["scores"] == pytest.approx(theirs.toarray().ravel())
    assert sorted(ours["idf"]) == pytest.approx(sorted(vectorizer.idf_))


def test_published_retrieval_from_texts_or_counts():
    ours = answers("text_retrieval", {"documents": SHIPMENTS, "query": "gold silver truck"})
    assert ours["scores"] == pytest.approx([0.08, 0.82, 0.33], abs=0.005)
    assert ours["ranking"] == (2, 3, 1)
    *documents, query = ours["counts"]
    counted = answers("text_retrieval", {"documents": documents, "query": query})
    assert counted["scores"] == ours["scores"]


@pytest.mark.parametrize("k", [1, 3])
def test_boundary(k):
    rng = np.random.default_rng(k)
    rows, probes = rng.uniform(0, 9, (2, 10, 2)).round(2)
    labels = list("AB" * 5)
    data = {"rows": rows.tolist(), "labels": labels, "probes": probes.tolist(), "pair": [1, 2]}
    ours = answers("decision_boundary", data, k=k)
    assert ours["labels"] == tuple(KNeighborsClassifier(k).fit(rows, labels).predict(probes))
    for x in (0, 5):
        on_line = x, ours["bisector"][0] + ours["bisector"][1] * x
        assert np.linalg.norm(rows[0] - on_line) == pytest.approx(np.linalg.norm(rows[1] - on_line))


@pytest.mark.parametrize("k", [1, 3, 5])
def test_regions_tile_the_plot_even_on_a_grid(k):
    rows, labels = [(x, y) for x in range(4) for y in range(3)], list("AABABBABAABB")
    found = patches(rows, labels, k, (-1, -1), (4, 3))
    corners = [np.array(patch.corners) for patch in found]
    areas = [np.sum(x * np.roll(y, -1) - y * np.roll(x, -1)) / 2 for x, y in (c.T for c in corners)]
    assert sum(areas) == pytest.approx(20)
    theirs = KNeighborsClassifier(k).fit(rows, labels).predict([c.mean(axis=0) for c in corners])
    assert [patch.label for patch in found] == list(theirs)


def test_a_bisector_may_be_typed_as_an_equation_or_be_upright():
    data = {"rows": [[1, 1], [5, 3], [9, 9]], "labels": list("ABB")}
    variant = variant_of({"kind": "decision_boundary", "data": data, "ask": ["bisector"]})
    for typed in ("x2 = 8 - 2x1", "y = -2x + 8", "8, -2"):
        assert set(verdicts(variant, {"bisector": typed}).values()) == {"correct"}
    assert (
        answers("decision_boundary", {**data, "rows": [[1, 1], [4, 1], [9, 9]]})["bisector"] == 2.5
    )


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"kernel": "polynomial", "degree": 3}, {"kernel": "poly", "gamma": 1, "coef0": 1}),
        ({"kernel": "gaussian", "sigma": 2}, {"gamma": 1 / 8}),
        ({"kernel": "gaussian", "gamma": 0.5}, {"gamma": 0.5}),
    ],
)
def test_kernel_machine(ours, theirs):
    query, *rows = np.random.default_rng(0).uniform(-2, 2, (11, 2)).round(1)
    model = SVC(**theirs).fit(rows, [1, -1] * 5)
    [weights] = model.dual_coef_.round(10)
    data = {
        "rows": model.support_vectors_.tolist(),
        "labels": np.sign(weights).tolist(),
        "multipliers": abs(weights).tolist(),
        "bias": float(model.intercept_[0].round(10)),
        "query": query.tolist(),
    }
    assert answers("svm", data, **ours)["score"] == pytest.approx(model.decision_function([query]))


@pytest.mark.parametrize("gap", ["", "-", "NA"])
def test_gaps_in_a_file_and_in_a_pasted_table(gap, tmp_path):
    table = f",Up,Heat,Cars,Jaws\nAl,5,3,1,?\nBo,4,{gap},2,5\nCy,1,2,5,1\nDi,{gap},4,1,3\n"
    clean = [[5, 3, 1, None], [4, None, 2, 5], [1, 2, 5, 1], [None, 4, 1, 3]]
    (tmp_path / "own.csv").write_text(table)
    spec = {"kind": "rating_prediction"}
    named = {
        "csv": str(tmp_path / "own.csv"),
    }
    pasted = own_variant(form_for(exgen.load_problem(spec)), {"data.ratings": table})
    for variant in (exgen.solve({**spec, "data": named}), pasted):
        assert variant.to_json()["data"]["ratings"] == clean
        assert (variant.data.user, variant.data.item) == ("Al", "Jaws")
        assert variant.to_json()["answers"]["neighbours"] == (2, 4)


@pytest.mark.parametrize(("by", "typed"), [("user", "Bo and Cy"), ("item", "Up, Cars")])
def test_neighbours_may_be_given_by_name(by, typed):
    names = {
        "names": ["Al", "Bo", "Cy", "Di", "Ed"],
        "items": ["Up", "Heat", "Jaws", "Cars", "Big"],
    }
    spec = {
        "kind": "rating_prediction",
        "settings": {"by": by},
        "data": {"ratings": ALICE, **names},
    }
    assert verdicts(variant_of(spec), {"neighbours": typed})["neighbours"] == "correct"


def test_named_texts_are_ranked_for_each_query():
    queries = {"each": ["silver", "fire"]}
    data = {"documents": SHIPMENTS, "names": ["Loss", "Van", "Lorry"], "query": queries}
    rankings = [v for name, v in answers("text_retrieval", data).items() if "ranking" in name]
    assert rankings == [(2, 1, 3), (1, 2, 3)]


@pytest.mark.parametrize(
    ("kind", "data", "cause"),
    [
        ("rating_prediction", {"ratings": SPARSE}, "which gap to fill"),
        ("rating_prediction", {"ratings": ALICE, "user": "Bob", "item": 5}, "`user` is `Bob`"),
        ("knn_imputation", {"rows": [[1, "?"], [2, 3]]}, "only 1 of the rows"),
        ("text_retrieval", {"documents": SHIPMENTS, "query": "of lead"}, "no term that tells"),
        ("decision_boundary", {"rows": [[1, 1], [2, 2]], "labels": ["A", "A"]}, "no two rows"),
        ("svm", {"rows": [[1], [2]], "labels": [1, -1], "bias": 1}, "takes no multipliers"),
    ],
)
def test_refusals_name_the_cause(kind, data, cause):
    with pytest.raises(exgen.InputError, match=cause):
        answers(kind, data)


def test_a_refusal_asks_for_a_rows_name_only_where_one_is_taken():
    data = {"names": ["An", "Bo", "Cy"], "rows": [[1, 2], [2, 3], [3, "?"]], "feature": 2}
    with pytest.raises(exgen.InputError, match="table: give its number from 1 to 3"):
        exgen.solve({"kind": "knn_imputation", "data": data | {"row": "Cy"}})
