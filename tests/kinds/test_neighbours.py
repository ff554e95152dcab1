"""k-NN, radius, fuzzy and centroid kinds against scikit-learn and scipy."""

from collections import Counter

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import neighbors
from support import solved, variant_of, variants_of, verdicts

from exgen.errors import InputError
from exgen.marking import mark
from exgen.variants import question_text

SCIPY_METRIC = {"manhattan": "cityblock", "smc": "hamming", "russell_rao": "russellrao"}
WEIGHTS = {"uniform": "uniform", "inverse": "distance", "inverse_square": lambda d: d**-2.0}
REAL_METRICS = [
    {},
    {"metric": "manhattan", "scaling": "min_max"},
    {"metric": "chebyshev", "scaling": "z_score"},
    {"metric": "minkowski", "p": 1.5},
    {"scaling": "z_score", "deviation": "population"},
    {"metric": "mahalanobis"},
    {"metric": "mahalanobis", "deviation": "population", "mahalanobis": "squared"},
    {"metric": "cosine"},
    {"metric": "tanimoto"},
]
BIT_METRICS = [
    {"metric": "hamming", "hamming": "fraction"},
    *({"metric": name} for name in ("hamming", "jaccard", "smc", "russell_rao", "dice")),
]
METRICS = REAL_METRICS + BIT_METRICS
WEIGHTED = [{"weights": "inverse"}, {"weights": "inverse_square", "scaling": "min_max"}]


def scaled(settings, rows, others):
    rows, others = np.array(rows, float), np.array(others, float)
    offset, spread = {
        "none": (0, 1),
        "min_max": (rows.min(0), np.ptp(rows, axis=0)),
        "z_score": (rows.mean(0), rows.std(0, ddof=settings["deviation"] == "sample")),
    }[settings["scaling"]]
    return (rows - offset) / spread, (others - offset) / spread


def pairwise(settings, training, a, b):
    metric = settings["metric"]
    if metric == "tanimoto":
        return cdist(a, b, lambda u, v: 1 - u @ v / (u @ u + v @ v - u @ v))
    if metric == "minkowski":
        return cdist(a, b, metric, p=settings["p"])
    if metric == "mahalanobis":
        covariance = np.cov(training.T, ddof=int(settings["deviation"] == "sample"))
        rooted = cdist(a, b, metric, VI=np.linalg.inv(covariance))
        return rooted ** (2 if settings["mahalanobis"] == "squared" else 1)
    counts = metric == "hamming" and settings["hamming"] == "count"
    return cdist(a, b, SCIPY_METRIC.get(metric, metric)) * (a.shape[1] if counts else 1)


def checked(kind, settings, **generate):
    """Drawn variants whose distances agree with scipy, and those distances."""
    for shown in solved({"kind": kind, "settings": settings, "generate": generate}, 5):
        own, data, answers = shown["settings"], shown["data"], shown["answers"]
        rows, query = scaled(own, data["rows"], [data["query"]])
        distances = pairwise(own, rows, query, rows)
        assert answers["distances"] == pytest.approx(distances[0])
        yield own, data, answers, distances


def fitted(model, settings, outcomes, **options):
    model = model(metric="precomputed", weights=WEIGHTS[settings["weights"]], **options)
    return model.fit(np.zeros((len(outcomes),) * 2), outcomes)


@pytest.mark.parametrize("settings", [*METRICS, *WEIGHTED, {"k": 1}, {"k": 5}], ids=str)
def test_knn_classification_agrees(settings):
    for own, data, answers, distances in checked("knn_classification", settings):
        model = fitted(neighbors.KNeighborsClassifier, own, data["labels"], n_neighbors=own["k"])
        assert set(answers["neighbours"]) == set(model.kneighbors(distances)[1][0] + 1)
        shares = dict(zip(model.classes_, model.predict_proba(distances)[0], strict=True))
        assert answers["shares"] == pytest.approx(shares)
        assert answers["label"] == model.predict(distances)[0]


@pytest.mark.parametrize("settings", [*METRICS, *WEIGHTED, {"k": 1}, {"k": 4}], ids=str)
def test_knn_regression_agrees(settings):
    for own, data, answers, distances in checked("knn_regression", settings):
        model = fitted(neighbors.KNeighborsRegressor, own, data["targets"], n_neighbors=own["k"])
        assert answers["prediction"] == pytest.approx(model.predict(distances)[0])


def test_an_exact_match_decides_as_in_scikit_learn():
    drawn = checked("knn_regression", {"weights": "inverse"}, case="exact_match")
    for own, data, answers, distances in drawn:
        model = fitted(neighbors.KNeighborsRegressor, own, data["targets"], n_neighbors=3)
        assert answers["prediction"] == pytest.approx(model.predict(distances)[0])


@pytest.mark.filterwarnings("ignore:invalid value encountered in cast")  # inside scikit-learn
@pytest.mark.parametrize("settings", [*METRICS, *WEIGHTED, {"boundary": "exclusive"}], ids=str)
def test_radius_neighbours_agree(settings):
    slack = -1e-9 if "boundary" in settings else 1e-9
    for own, data, answers, distances in checked("radius_neighbours", settings):
        radius = own["radius"] + slack
        model = fitted(neighbors.RadiusNeighborsClassifier, own, data["labels"], radius=radius)
        assert set(answers["neighbours"]) == set(model.radius_neighbors(distances)[1][0] + 1)
        assert answers["label"] == model.predict(distances)[0]
    for own, data, answers, distances in checked("radius_neighbours", settings, target={"max": 50}):
        radius = own["radius"] + slack
        model = fitted(neighbors.RadiusNeighborsRegressor, own, data["targets"], radius=radius)
        assert answers["prediction"] == pytest.approx(model.predict(distances)[0])


@pytest.mark.parametrize("graded", [False, True])
@pytest.mark.parametrize("settings", [{}, {"m": 3}, {"m": 1.6, "k": 4}, METRICS[1]], ids=str)
def test_fuzzy_memberships_are_a_weighted_regression_on_grades(settings, graded):
    drawn = checked("fuzzy_knn", settings, graded=graded, classes=["A", "B", "C"])
    for own, data, answers, distances in drawn:
        grades = data.get("memberships") or [[c == x for c in "ABC"] for x in data["labels"]]
        exponent = -2 / (own["m"] - 1)
        model = neighbors.KNeighborsRegressor(
            own["k"], metric="precomputed", weights=lambda d, exponent=exponent: d**exponent
        ).fit(np.zeros((len(grades),) * 2), np.array(grades, float))
        expected = model.predict(distances)[0]
        assert list(answers["memberships"].values()) == pytest.approx(expected)
        assert answers["label"] == "ABC"[expected.argmax()]


@pytest.mark.filterwarnings("ignore:self.within_class_std_dev_")
@pytest.mark.parametrize("settings", REAL_METRICS, ids=str)
def test_centroids_agree(settings):
    generate = {"rows": 8, "classes": ["A", "B", "C"]}
    for shown in solved(
        {"kind": "nearest_centroid", "settings": settings, "generate": generate}, 5
    ):
        own, data, answers = shown["settings"], shown["data"], shown["answers"]
        rows, query = scaled(own, data["rows"], [data["query"]])
        centroids = neighbors.NearestCentroid().fit(rows, data["labels"]).centroids_
        distances = pairwise(own, rows, query, centroids)[0]
        assert np.array(list(answers["centroids"].values())) == pytest.approx(centroids)
        assert list(answers["distances"].values()) == pytest.approx(distances)
        assert answers["label"] == "ABC"[distances.argmin()]


# The distances from the query are 1, 2, 3 and 5.
LINE = {"rows": [[1], [-2], [3], [5]], "labels": ["A", "B", "B", "A"], "query": [0]}


@pytest.mark.parametrize(
    ("kind", "settings", "part", "typed", "code"),
    [
        ("radius_neighbours", {"radius": 3}, "neighbours", "1, 2", "edge_left_out"),
        ("radius_neighbours", {"boundary": "exclusive"}, "neighbours", "1, 2, 3", "edge_kept"),
        ("radius_neighbours", {"radius": 4.5}, "neighbours", "1, 2", "no_square_root"),
        (
            "radius_neighbours",
            {"weights": "inverse"},
            "row_weights",
            "1 .25 .11 0",
            "wrong_weighting",
        ),
        ("fuzzy_knn", {}, "memberships", "6/11, 5/11", "wrong_exponent"),
        ("fuzzy_knn", {}, "memberships", "1/3, 2/3", "plain_vote_fractions"),
        ("nearest_centroid", {}, "centroids", "1.5; 0.25", "divided_by_all_rows"),
        ("nearest_centroid", {}, "distances", "1, 2", "nearest_row_used"),
    ],
)
def test_mistakes_worked_by_hand_are_named(kind, settings, part, typed, code):
    variant = variant_of({"kind": kind, "settings": settings, "data": LINE, "ask": [part]})
    cells = mark(variant, {part: typed}).parts.values()
    assert {cell.mistake for cell in cells if cell.verdict != "correct"} == {code}


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize(("outcome", "part"), [("labels", "label"), ("targets", "prediction")])
def test_an_empty_ball_gives_none(weights, outcome, part):
    data = {"rows": LINE["rows"], outcome: [1, 2, 2, 1], "query": [0]}
    settings = {"radius": 0.5, "weights": weights}
    variant = variant_of({"kind": "radius_neighbours", "settings": settings, "data": data})
    marked = verdicts(variant, {"neighbours": "none", part: "none"})
    assert (marked["neighbours"], marked[part]) == ("correct", "correct")
    assert question_text(variant, solved=True).solution


def test_guessing_none_earns_nothing():
    for variant in variants_of({"kind": "radius_neighbours"}, 30):
        assert mark(variant, {"neighbours": "none", "label": "none"}).score == 0


def test_the_radius_is_compared_exactly():
    data = {"rows": [[0.1, 0], [0.4, 0.8], [0.8, 0.9]], "targets": [1, 3, 9], "query": [0.4, 0.4]}
    spec = {"kind": "radius_neighbours", "settings": {"radius": 0.5}, "data": data}
    assert variant_of(spec).key["neighbours"] == (2, 1)


def test_memberships_may_be_written_by_class():
    data = {"rows": [[1], [2]], "memberships": [{"A": 1}, {"B": 0.5, "A": 0.5}], "query": [0]}
    answers = solved({"kind": "fuzzy_knn", "settings": {"k": 2}, "data": data}, 1)[0]["answers"]
    assert answers["memberships"] == {"A": 0.9, "B": 0.1}


@pytest.mark.parametrize("kind", ["radius_neighbours", "fuzzy_knn", "nearest_centroid"])
def test_labels_are_spread_evenly(kind):
    spec = {"kind": kind, "generate": {"rows": 9, "classes": ["A", "B", "C"]}}
    counts = Counter(variant.key["label"] for variant in variants_of(spec, 120))
    assert set(counts) == set("ABC")
    assert min(counts.values()) >= 25


GRADED = {"labels": None, "classes": ["A", "B"]}


@pytest.mark.parametrize(
    ("kind", "settings", "changes", "message"),
    [
        ("knn_classification", {"k": 5}, {}, "k is 5 but there are only 4 rows"),
        ("radius_neighbours", {"radius": 0}, {}, "not above zero"),
        ("radius_neighbours", {}, {"targets": [1, 2, 3, 4]}, "either `labels` or `targets`"),
        ("radius_neighbours", {}, {"labels": ["none", "A", "A", "A"]}, "a class is named `none`"),
        ("fuzzy_knn", {"m": 1}, {}, "`m` is 1"),
        ("fuzzy_knn", {}, {"labels": None}, "either `labels` or `memberships`"),
        ("fuzzy_knn", {}, {**GRADED, "memberships": [[1, 1]] * 4}, "row 1 are not shares of 1"),
        ("fuzzy_knn", {}, {**GRADED, "memberships": [[1, 0, 0]] * 4}, "does not name the columns"),
        ("fuzzy_knn", {}, {**GRADED, "memberships": [[1, 0]]}, "has 1 entries, not 4"),
        ("fuzzy_knn", {"metric": "tanimoto", "scaling": "min_max"}, {"query": [-2]}, "0/0"),
        ("nearest_centroid", {}, {"classes": ["A", "B", "C"]}, "class `C` has no rows"),
        ("nearest_centroid", {"metric": "cosine"}, {}, "zero vector"),
    ],
)
def test_bad_data_are_refused_with_the_cause(kind, settings, changes, message):
    with pytest.raises(InputError, match=message):
        variant_of({"kind": kind, "settings": settings, "data": LINE | changes})
