"""The proximity kinds against scipy and scikit-learn, on random tables and on drawn variants."""

import itertools

import numpy as np
import pytest
from scipy import stats
from scipy.spatial import distance as sp
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import f1_score, jaccard_score
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from support import solved, variant_of

SEEDS = range(4)
BIT_METRICS = ("jaccard", "smc", "russell_rao", "dice")
SCIPY_NAMES = {"manhattan": "cityblock", "smc": "hamming", "russell_rao": "russellrao"}
METRICS = [
    *({"metric": name} for name in ("euclidean", "manhattan", "chebyshev", "cosine", "tanimoto")),
    *({"metric": "minkowski", "p": p} for p in (1, 1.5, 2, 3, 10)),
    *({"metric": "hamming", "hamming": unit} for unit in ("count", "fraction")),
    *(
        {"metric": "mahalanobis", "mahalanobis": form, "deviation": deviation}
        for form in ("rooted", "squared")
        for deviation in ("sample", "population")
    ),
]
SCALINGS = [
    {},
    {"scaling": "min_max"},
    {"scaling": "z_score"},
    {"scaling": "z_score", "deviation": "population"},
]
SETTINGS = [
    *({**scaling, **metric} for metric in METRICS for scaling in SCALINGS),
    *({"metric": name} for name in BIT_METRICS),
]
every_setting = pytest.mark.parametrize(
    "settings", SETTINGS, ids=lambda settings: "-".join(map(str, settings.values()))
)


def answers(kind, settings=None, **data):
    data = {key: np.asarray(value).tolist() for key, value in data.items()}
    return variant_of({"kind": kind, "settings": settings, "data": data}).to_json()["answers"]


def close(got, expected):
    np.testing.assert_allclose(got, expected, rtol=1e-9, atol=1e-9)


def table(seed, settings, count):
    rng = np.random.default_rng(seed)
    if settings.get("metric") in BIT_METRICS:
        return np.c_[rng.integers(0, 2, (count, 8)), np.ones(count, int)]
    rows = rng.integers(-60, 60, (count, 3)) / 10
    rows[-1, 0] = rows[-2, 0]  # something for Hamming to match
    return rows


def ddof(settings):
    return int(settings.get("deviation", "sample") == "sample")


def scaled(settings, rows, points):
    if settings.get("scaling") == "min_max":
        return MinMaxScaler().fit(rows).transform(points)
    if settings.get("scaling") == "z_score":
        correction = np.sqrt(1 - ddof(settings) / len(rows))
        return StandardScaler().fit(rows).transform(points) * correction
    return np.array(points, float)


def scipy_distances(settings, rows, left, right, covariance=None):
    left, right = scaled(settings, rows, left), scaled(settings, rows, right)
    metric = settings["metric"]
    if metric == "tanimoto":
        squares = sp.cdist(left, right, "sqeuclidean")
        return squares / (squares + left @ right.T)
    if metric == "minkowski":
        return sp.cdist(left, right, metric, p=settings["p"])
    if metric == "mahalanobis":
        if covariance is None:
            covariance = np.cov(scaled(settings, rows, rows).T, ddof=ddof(settings))
        rooted = sp.cdist(left, right, metric, VI=np.linalg.inv(covariance))
        return rooted ** (2 if settings["mahalanobis"] == "squared" else 1)
    if metric in BIT_METRICS:
        left, right = left.astype(bool), right.astype(bool)
    unit = left.shape[1] if metric == "hamming" and settings["hamming"] == "count" else 1
    return sp.cdist(left, right, SCIPY_NAMES.get(metric, metric)) * unit


@every_setting
def test_distance(settings):
    for seed in SEEDS:
        *rows, a, b = table(seed, settings, 8)
        got = answers("distance", settings, a=a, b=b, rows=rows)["distance"]
        close(got, scipy_distances(settings, rows, [a], [b])[0, 0])


@pytest.mark.parametrize("metric", sorted({settings["metric"] for settings in SETTINGS}))
def test_drawn_distance(metric):
    for shown in solved({"kind": "distance", "settings": {"metric": metric}}, 5):
        data = shown["data"]
        expected = scipy_distances(
            shown["settings"], None, [data["a"]], [data["b"]], data.get("covariance")
        )
        close(shown["answers"]["distance"], expected[0, 0])


def test_hamming_distance_of_strings():
    for a, b in itertools.combinations(["GATTACA", "GACTATA", "gattaca", "TTTTTTT"], 2):
        got = answers("distance", {"metric": "hamming"}, a=a, b=b)["distance"]
        close(got, 7 * sp.hamming(list(a), list(b)))


@every_setting
def test_distance_matrix_and_medoid(settings):
    points = table(1, settings, 7)
    rows, others = points[:5], points[5:]
    square = scipy_distances(settings, rows, rows, rows)
    close(answers("distance_matrix", settings, rows=rows)["matrix"], square)
    across = answers("distance_matrix", settings, rows=rows, others=others)["matrix"]
    close(across, scipy_distances(settings, rows, rows, others))
    totals = square.sum(axis=1) - square.diagonal()
    assert answers("exemplars", settings, rows=rows)["medoid"] == totals.round(9).argmin() + 1


def test_distance_matrix_with_a_given_covariance():
    settings = {"metric": "mahalanobis", "mahalanobis": "rooted"}
    rows, covariance = table(0, settings, 3), [[2, 1, 0], [1, 3, -1], [0, -1, 4]]
    got = answers("distance_matrix", settings, rows=rows, covariance=covariance)["matrix"]
    close(got, scipy_distances(settings, rows, rows, rows, covariance))


@pytest.mark.parametrize("seed", SEEDS)
def test_similarity(seed):
    a, b = table(seed, {}, 6).T[:2]
    expected = {
        "cosine": 1 - sp.cosine(a, b),
        "pearson": stats.pearsonr(a, b).statistic,
        "tanimoto": a @ b / (sp.sqeuclidean(a, b) + a @ b),
    }
    for measure, value in expected.items():
        close(answers("similarity", {"measure": measure}, a=a, b=b)["similarity"], value)


@pytest.mark.parametrize("unit", ["count", "fraction"])
def test_binary_similarity(unit):
    for shown in solved({"kind": "binary_similarity", "settings": {"hamming": unit}}, 20):
        a, b = (np.array(shown["data"][key], bool) for key in "ab")
        expected = {
            "counts": [sum(a & b), sum(a & ~b), sum(~a & b), sum(~a & ~b)],
            "smc": 1 - sp.hamming(a, b),
            "russell_rao": 1 - sp.russellrao(a, b),
            "jaccard": jaccard_score(a, b),
            "jaccard_distance": sp.jaccard(a, b),
            "dice": 1 - sp.dice(a, b),
            "cosine": 1 - sp.cosine(a * 1.0, b * 1.0),
            "hamming": sp.hamming(a, b) * (len(a) if unit == "count" else 1),
        }
        for name, value in expected.items():
            close(shown["answers"][name], value)


@pytest.mark.parametrize("spec", [{"kind": "set_similarity"}, "garden-birds"], ids=str)
def test_set_similarity(spec):
    for shown in solved(spec, 20):
        given = [shown["data"][key] for key in "ab"]
        split = {"token_pattern": r"\w+"} if isinstance(given[0], str) else {"analyzer": list}
        a, b = CountVectorizer(binary=True, **split).fit_transform(given).toarray()
        close(
            [shown["answers"][name] for name in ("intersection", "union", "jaccard", "dice")],
            [a @ b, len(a), jaccard_score(a, b), f1_score(a, b)],
        )


def gower(features, rows):
    """Each column as numbers from 0 to 1, then the mean gap over the comparable ones."""
    gaps = []
    for feature, column in zip(features, zip(*rows, strict=True), strict=True):
        levels = feature.get("levels")
        x = np.array([levels.index(v) if levels and v else v for v in column], float)
        gap = abs(x[:, None] - x)
        if feature["type"] == "asymmetric":
            gap[x[:, None] + x == 0] = np.nan
        elif feature["type"] == "nominal":
            gap = np.sign(gap)
        else:
            gap /= len(levels) - 1 if levels else np.nanmax(gap)
        gaps.append(gap)
    return np.nanmean(gaps, axis=0)


@pytest.mark.parametrize("missing", [0, 2])
def test_attribute_proximity(missing):
    spec = {"kind": "attribute_proximity", "generate": {"rows": 5, "missing": missing}}
    for shown in solved(spec, 10):
        expected = gower(**shown["data"])
        close(shown["answers"]["matrix"], expected)
        close(shown["answers"]["similarities"], 1 - expected)


@pytest.mark.parametrize(
    ("transform", "function"),
    [
        ("reciprocal", lambda d: 1 / (1 + d)),
        ("complement", lambda d: 1 - d),
        ("exponential", lambda d: np.exp(-d)),
        ("min_max", lambda d: MinMaxScaler().fit_transform(-d[:, None])[:, 0]),
    ],
)
def test_similarity_transform(transform, function):
    for shown in solved({"kind": "similarity_transform", "settings": {"transform": transform}}, 5):
        close(shown["answers"]["similarities"], function(np.array(shown["data"]["values"])))


def test_metric_axioms():
    rng = np.random.default_rng(0)
    drawn = [shown["data"]["matrix"] for shown in solved({"kind": "metric_axioms"}, 40)]
    for d in (*map(np.array, drawn), *rng.integers(-1, 6, (40, 2, 2))):
        broken = {
            "non_negativity": d.min() < 0,
            "identity": ((d == 0) != np.eye(len(d), dtype=bool)).any(),
            "symmetry": (d != d.T).any(),
            "triangle": (d > (d[:, :, None] + d[None]).min(axis=1)).any(),
        }
        got = answers("metric_axioms", matrix=d)["violated"]
        assert set(got) == {axiom for axiom, fails in broken.items() if fails}


@pytest.mark.parametrize("settings", SCALINGS[1:], ids=str)
def test_scaling(settings):
    for seed in SEEDS:
        *rows, query = table(seed, settings, 6)
        got = answers("scaling", settings, rows=rows, query=query)
        close(got["scaled_rows"], scaled(settings, rows, rows))
        close(got["scaled_query"], scaled(settings, rows, [query])[0])


@pytest.mark.parametrize("count", [1, 2, 7, 150])
def test_exemplars(count):
    rows = np.random.default_rng(count).integers(1, 9000, (count, 2)) / 10
    got = answers("exemplars", rows=rows)
    close(got["centroid"], rows.mean(axis=0))
    close(got["geometric_mean"], stats.gmean(rows))
    assert got["medoid"] == sp.cdist(rows, rows).sum(axis=1).argmin() + 1
