"""`{each: [...]}`: one table under several settings, or for several queries."""

import json
from functools import cached_property

import pytest
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.preprocessing import MinMaxScaler

from exgen.document import Items
from exgen.document.inline import unstyled
from exgen.errors import InputError
from exgen.marking import mark
from exgen.method import NUMBER, Data, Settings, Work, step
from exgen.method.branching import Branching
from exgen.method.step import Way
from exgen.practice.codes import check_code, read_code
from exgen.practice.own_numbers import takes_own_numbers
from exgen.spec import load_problem
from exgen.testing import check_kind
from exgen.variants import Variant, draw_variant, question_text
from exgen.variants.solutions import step_working
from exgen.variants.wording import words_in

ROWS = [[1, 1], [2, 4], [4, 1], [6, 6], [7, 3], [9, 9], [3, 8]]
DATA = {"rows": ROWS, "labels": list("ABABBAA"), "query": [3, 3.5]}
KS = {"k": {"each": [1, 3, 5]}}
METRICS = {"metric": {"each": ["euclidean", "manhattan", "chebyshev"]}}
DEVIATIONS = {"each": ["sample", "population"]}


def variant(settings, kind="knn_classification", **spec):
    spec = spec if "generate" in spec else {"data": DATA, **spec}
    return draw_variant(load_problem({"kind": kind, "settings": settings, **spec}), 1)


def parts(own):
    return [part.name for part in own.setup.parts]


def verdicts(own, answers):
    cells = mark(own, answers).parts.values()
    return {cell.part: cell.verdict for cell in cells if cell.verdict != "blank"}


def test_common_steps_are_asked_once():
    assert parts(variant(KS)) == [
        "distances", "neighbours_k1", "label_k1", "neighbours_k3", "label_k3",
        "neighbours_k5", "label_k5",
    ]  # fmt: skip
    weighted = variant({"weights": {"each": ["uniform", "inverse"]}}, ask=["neighbours", "label"])
    assert parts(weighted) == ["neighbours", "label_uniform", "label_inverse"]


def test_rounds_that_two_runs_share_are_asked_once():
    own = variant({"iterations": {"each": [1, 2]}}, "kmeans", generate={})
    assert {"centres_1", "centres_iterations1", "centres_iterations2"} <= set(parts(own))


@pytest.mark.parametrize(
    ("settings", "tags"),
    [
        (
            {"metric": {"each": ["euclidean", "minkowski"]}, "p": {"each": [1, 3]}},
            ["euclidean", "minkowski_p1", "minkowski_p3"],
        ),
        (
            {"deviation": DEVIATIONS, "scaling": {"each": ["none", "z_score"]}},
            ["scaling_none", "sample_z_score", "population_z_score"],
        ),
    ],
)
def test_a_setting_is_asked_again_only_where_it_takes_effect(settings, tags):
    assert parts(variant(settings, ask=["distances"])) == [f"distances_{tag}" for tag in tags]


@pytest.mark.parametrize("kind", ["nearest_centroid", "scaling"])
def test_no_further_query_is_a_row_of_the_printed_table(kind):
    table = {"rows": [[n, n * n % 13] for n in range(12)]}
    table |= {"labels": list("AB" * 6)} if kind == "nearest_centroid" else {}
    problem = load_problem({"kind": kind, "generate": {"sample": table, "queries": 2}})
    for data in (draw_variant(problem, seed).data for seed in range(10)):
        assert not {*data.queries} & {*data.rows}


def test_a_case_may_still_put_a_further_query_on_a_row():
    spec = {"kind": "knn_classification", "generate": {"case": "exact_match", "queries": 2}}
    problem = load_problem(spec | {"generate": spec["generate"] | {"rows": 20}, "ask": ["label"]})
    drawn = (draw_variant(problem, seed).data for seed in range(30))
    assert any(data.queries[1] in data.rows for data in drawn)


def test_every_branch_agrees_with_scikit_learn():
    settings = {"k": {"each": [1, 3]}, "metric": {"each": ["squared_euclidean", "manhattan"]}}
    own = variant(settings, "knn_regression", generate={"queries": 2})
    rows, targets = own.data.rows, own.data.targets
    for k in (1, 3):
        for ours, theirs in (("squared_euclidean", "sqeuclidean"), ("manhattan", "manhattan")):
            model = KNeighborsRegressor(k, metric=theirs, algorithm="brute").fit(rows, targets)
            for n, query in enumerate(own.data.queries, 1):
                found = own.key[f"prediction_k{k}_{ours}_q{n}"]
                assert float(found) == pytest.approx(model.predict([query])[0])


def test_two_queries_share_their_scaling_and_one_table():
    queries = [[3, 3.5], [8, 4]]
    data = {**DATA, "query": {"each": queries}}
    own = variant({"scaling": "min_max"}, data=data, ask=["scaled_rows", "label"])
    assert parts(own) == ["scaled_rows", "label_q1", "label_q2"]
    theirs = KNeighborsClassifier(3).fit(ROWS, DATA["labels"]).predict(queries)  # equal ranges
    assert [own.key["label_q1"], own.key["label_q2"]] == list(theirs)
    [table] = [block for block in question_text(own).body if hasattr(block, "rows")]
    assert [row[0].tex for row in table.rows[-2:]] == ["{Q}_{1}", "{Q}_{2}"]


def test_what_data_keep_from_one_query_never_serves_another():
    class Kept(Data):
        query: int

        @cached_property
        def doubled(self):
            return 2 * self.query

    @step(NUMBER)
    def found(data):
        return data.doubled

    data = Kept(query=1).model_copy(update={"queries": (1, 5)})
    assert data.doubled == 2
    ways = [Way("query", n, f"q{n}", True) for n in (1, 2)]
    key = Work(Branching([found], [ways], lambda _: Settings()).plan(data), data)
    assert (key["found_q1"], key["found_q2"]) == (2, 10)


def test_a_slip_in_a_common_step_follows_through_into_each_branch():
    own = variant(KS)
    answers = own.printed_key() | {"distances.2": "11.2"}  # for 1.12
    answers |= {"neighbours_k1": "3", "label_k1": "A", "neighbours_k3": "3, 1, 4"}
    answers |= {"label_k3": "A", "neighbours_k5": "3, 1, 4, 5, 7", "label_k5": "A"}
    marks = mark(own, answers)
    assert marks.max_score - marks.score == marks.parts["distances.2"].max_score
    assert marks.parts["neighbours_k5"].verdict == "follow_through"


def test_a_habit_is_charged_in_one_branch():
    own = variant({"k": {"each": [2, 4]}})
    found = verdicts(own, {"neighbours_k2": "6, 7", "neighbours_k4": "6, 7, 5, 4"})
    assert found == {"neighbours_k2": "mistake", "neighbours_k4": "follow_through"}


def test_one_branch_copied_into_the_others_earns_nothing_there():
    own = variant(METRICS)
    key = own.printed_key()
    copied = {box: key[box.replace("manhattan", "euclidean").replace("chebyshev", "euclidean")]
              for box in key if "distances" in box}  # fmt: skip
    marks = mark(own, copied)
    excused = [
        cell for cell in marks.parts.values() if cell.verdict in ("mistake", "follow_through")
    ]
    assert not excused


def test_a_branch_may_have_rules_of_its_own():
    own = variant(KS, ask={"label": {"marks": 2}, "label_k5": {"prompt": "And with {{ k }}?"}})
    assert [part.rule.marks for part in own.setup.parts] == [2, 2, 2]
    assert words_in(question_text(own).parts[2].prompt).endswith("And with 5?")


def test_keys_and_check_codes_keep_every_query_and_name():
    own = variant(KS, generate={"queries": 2, "names": list("CDEFGHIJ")})
    record = json.loads(json.dumps(own.to_record()))
    assert record["data"]["names"] == list("CDEFGHIJ") and len(record["data"]["query"]["each"]) == 2
    for again in (Variant.from_record(own.problem, record), read_code(check_code(own))):
        assert again.printed_key() == own.printed_key()
        assert again.to_json()["data"]["names"] == record["data"]["names"]


@pytest.mark.parametrize(
    "kind, spec",
    [
        ("knn_regression", {"settings": {"scaling": {"each": ["none", "min_max"]}}}),
        ("kd_tree", {"generate": {"queries": 2}, "ask": ["preorder", "nearest_q1", "nearest_q2"]}),
        ("distance", {"settings": METRICS}),
    ],
)
def test_branches_pass_the_shared_test(kind, spec):
    check_kind(kind, spec, variants=2)


@pytest.mark.parametrize(
    "spec, cause",
    [
        ({"generate": {"rows": {"each": [5, 6]}}}, "no meaning in `generate`"),
        ({"settings": {"k": {"each": [3, 3]}}}, "twice"),
        ({"settings": {"k": {"each": 3}}}, "takes one list"),
        ({"settings": {"k": {"each": [1, 9]}}, "data": DATA}, "only 7 rows"),
        ({"settings": KS, "ask": ["distances"]}, "no part that is asked depends on `k`"),
        ({"settings": {"k": {"each": [1, 2, 3, 4, 5]}, **METRICS}}, "over 12"),
        ({"data": {**DATA, "labels": {"each": [["A"], ["B"]]}}}, "cannot take `each`"),
        ({"data": {**DATA, "query": {"each": [[1, 2], [1]]}}}, "1 entries, not 2"),
        ({"kind": "choice", "right": {"each": ["single", "several"]}}, "cannot take `each`"),
        ({"kind": "formula", "settings": {"table": {"each": [True, False]}}}, "cannot take `each`"),
    ],
)
def test_what_cannot_be_asked_is_refused(spec, cause):
    with pytest.raises(InputError, match=cause):
        load_problem({"kind": "knn_classification", **spec})


def test_a_form_for_own_numbers_is_offered_only_where_it_can_hold_the_problem():
    specs = "student-results", "one-table-three-ks", "cycle-to-work"
    assert [takes_own_numbers(load_problem(spec)) for spec in specs] == [True, False, True]


@pytest.mark.parametrize(
    ("settings", "rule"),
    [
        (KS, "Use the Euclidean distance. Use k = 1, k = 3 and k = 5 in turn."),
        (METRICS, "Manhattan distance and the Chebyshev distance in turn. Use k = 3."),
        ({"metric": "minkowski", "p": {"each": [1, 3]}}, "distance with p = 1 and p = 3 in turn."),
    ],
)
def test_the_question_says_once_what_to_use_in_turn(settings, rule):
    body = question_text(variant(settings)).body
    said = " ".join(unstyled(block.content) for block in body if hasattr(block, "content"))
    assert rule in said and not any(isinstance(block, Items) for block in body)


def test_a_prompt_that_names_its_setting_is_not_also_headed_by_it():
    settings = {
        "metric": "minkowski",
        "p": {"each": [1, 3]},
        "scaling": {"each": ["none", "min_max"]},
    }
    drawn = draw_variant(load_problem({"kind": "distance", "settings": settings}), 1)
    prompts = [unstyled(part.prompt) for part in question_text(drawn).parts]
    assert [prompt.count("p = ") for prompt in prompts] == [1] * 4
    assert len(set(prompts)) == 4


CLASSES = {"matrix": [[5, 2], [1, 7]], "classes": ["user", "pH"]}


@pytest.mark.parametrize(
    ("kind", "settings", "spec", "names"),
    [
        (
            "classifier_metrics",
            {"positive": {"each": ["user", "pH"]}},
            {"data": CLASSES},
            "user pH",
        ),
        ("rating_prediction", {"centred": {"each": [True, False]}}, {"generate": {}}, "ja nein"),
        ("knn_classification", {"min_votes": {"each": [3, None]}}, {}, "keine"),
    ],
)
def test_a_branchs_name_translates_our_words_but_not_the_authors(kind, settings, spec, names):
    asked = question_text(variant(settings, kind, language="de", **spec)).parts
    said = " ".join(unstyled(part.prompt) for part in asked)
    assert all(f"„{name}“: " in said for name in names.split())


def test_each_exponent_measures_its_own_distances():
    key = variant({"metric": "minkowski", "p": {"each": [1, 3]}}).key
    for p in (1, 3):
        right = cdist([DATA["query"]], ROWS, "minkowski", p=p)[0]
        assert list(map(float, key[f"distances_p{p}"])) == pytest.approx(right)


@pytest.mark.parametrize("kind", ["distance", "lvq"])
def test_a_value_that_keeps_the_settings_for_later_is_not_shared(kind):
    settings = {"metric": "minkowski", "p": {"each": [1, 3]}}
    data = draw_variant(load_problem({"kind": kind}), 1).to_json()["data"]
    own = variant(settings, kind, data=data)
    asked = [step for step in own.setup.plan.steps.values() if step.answer]
    for branch in own.branches:
        alone = branch.key(own.data)
        steps = [step for step in asked if set(step.fork.ways) <= set(branch.ways)]
        assert steps and [own.key[s.name] for s in steps] == [alone[s.origin] for s in steps]


def test_a_prompt_sees_the_default_that_follows_its_branch():
    metrics = {"metric": {"each": ["euclidean", "squared_euclidean"]}}
    ask = {"neighbours": {"prompt": "Within {{ radius }}?"}}
    drawn = variant(metrics, "radius_neighbours", ask=ask)
    prompts = [unstyled(part.prompt) for part in question_text(drawn).parts]
    assert prompts == ["Euclidean: Within 3?", "Squared euclidean: Within 10?"]


def test_a_prompt_that_names_several_values_is_headed_by_its_own():
    drawn = variant(KS, ask={"label": {"prompt": "Is it the same for $k = 1$ and $k = 3$?"}})
    assert unstyled(question_text(drawn).parts[0].prompt).startswith("k = 1: ")


@pytest.mark.parametrize(
    ("kind", "settings", "step"),
    [
        ("dbscan", {"min_points": {"each": [2, 3]}, "radius": 3.2}, "counts"),
        ("hierarchical", {"clusters": {"each": [2, 3]}}, "heights"),
    ],
)
def test_a_shared_step_is_shown_as_each_branch_would_show_it(kind, settings, step):
    def working(own):
        drawn = variant(own, kind, data={"rows": ROWS})
        return step_working(drawn, drawn.setup.plan.steps[step])[1:]

    (key, values), together = next(iter(settings.items())), working(settings)
    first, second = (working(settings | {key: value}) for value in values["each"])
    assert first != second and all(together.count(block) == 1 for block in (*first, *second))


QUERIES = [[12, 3], [5, -4]]


@pytest.mark.parametrize("fitted", [[QUERIES] * 2, [QUERIES[:1], QUERIES[1:]], [QUERIES[1:]] * 2])
def test_a_scaler_fitted_with_either_query_or_both_is_one_mistake(fitted):
    data = DATA | {"query": {"each": QUERIES}}
    own, answers = variant({"scaling": "min_max"}, data=data, ask=["distances"]), {}
    for number, (query, others) in enumerate(zip(QUERIES, fitted, strict=True), 1):
        scale = MinMaxScaler().fit(ROWS + others).transform
        distances = cdist(scale([query]), scale(ROWS))[0]
        answers[f"distances_q{number}"] = "; ".join(f"{d:.2f}" for d in distances)
    marks = mark(own, answers)
    assert {cell.mistake for cell in marks.parts.values()} == {"scaler_fitted_on_all", None}
    assert "wrong" not in {cell.verdict for cell in marks.parts.values()} and marks.score >= 1.5


def test_a_rule_that_only_some_branches_share_names_them_all():
    metrics = {"metric": {"each": ["euclidean", "squared_euclidean", "chebyshev"]}}
    body = question_text(variant(metrics, "radius_neighbours")).body
    listed = next(block for block in body if isinstance(block, Items))
    said = [unstyled(item[0].content) for item in listed.items]
    assert [own.partition(":")[0] for own in said] == ["Euclidean; Chebyshev", "Squared euclidean"]


def test_a_figure_of_one_branch_is_left_out_with_the_others():
    metrics, spec = (
        {"metric": {"each": ["euclidean", "squared_euclidean"]}},
        {"data": {"rows": ROWS}},
    )
    shown = (variant(metrics, "distance_matrix", figure=own, **spec) for own in (True, False))
    assert ["Figure" in repr(question_text(own).body) for own in shown] == [True, False]


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("kmeans", {"k": {"each": [2, 3]}}),
        ("knn_classification", {"metric": {"each": ["euclidean", "mixed"]}}),
    ],
)
def test_values_that_no_one_draw_suits_are_blamed_on_each(kind, settings, monkeypatch):
    monkeypatch.setattr("exgen.spec.soundness._TRIAL_DRAWS", 5)
    with pytest.raises(InputError, match=r"every value of `each`.*use `choose`"):
        load_problem({"kind": kind, "settings": settings})
