from fractions import Fraction

import pytest

from exgen import InputError, load_problem, load_quiz, solve

KNN = "kind: knn_classification\n"
ROWS = "data: {rows: [[1, 2], [3, 4], [5, 5]], labels: [A, B, A], query: [0, 1]}\n"
LAUGHS = "a: &a [1,1,1,1,1,1,1,1,1]\n" + "".join(
    f"{new}: &{new} [{','.join(['*' + old] * 9)}]\n"
    for old, new in zip("abcdefgh", "bcdefghi", strict=True)
)


@pytest.fixture
def write(tmp_path):
    def save(text, name="spec.yaml", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (
            KNN + "settings:\n  k: 3\n  metirc: manhattan",
            4,
            "unknown key `metirc`: did you mean `metric`?",
        ),
        (KNN + "settings:\n  metric: manhatan", 3, "did you mean `manhattan`?"),
        (KNN + "k: 3", 2, "move it under `settings`"),
        (KNN + "settings: {k: three}", 2, "write a whole number"),
        (KNN + "settings: {k: {choose: []}}", 2, "`choose` takes one list"),
        (KNN + "settings: {k: 4}\n" + ROWS, 2, "k is 4 but there are only 3 rows"),
        (KNN + "settings: {k: 9}", 2, "k is 9 but there are only 8 rows"),
        (KNN + "ask:\n  - distances\n  - lable", 4, "did you mean `label`?"),
        (KNN + "ask:\n  label: {mark: 2}", 3, "did you mean `marks`?"),
        (KNN + "title: a\ntitle: b", 3, "`title` is given twice"),
        (KNN + "generate: {rows: 5}\n" + ROWS, 2, "keep one"),
        (KNN + "generate: {case: tied}", 2, "unknown case"),
        (KNN + "generate: {classes: [Win, tie]}", 2, "a class is named `tie`"),
        (
            KNN + "data:\n  rows:\n    - [1, 2]\n    - [3]\n  labels: [A, B]\n  query: [1, 1]",
            5,
            "row 2 has 1 values",
        ),
        (
            KNN + "data:\n  rows: [[1], [x]]\n  labels: [A, B]\n  query: [1]",
            3,
            "`x` is not a number",
        ),
        (
            KNN + "data:\n  rows: [[1], [2]]\n  labels: [A]\n  query: [1]",
            4,
            "`labels` has 1 entries, not 2",
        ),
        (KNN + "data:\n  rows: [[1], [2]]\n  labels: [A, B]", 2, "`query` is missing"),
        (KNN + "story: Row {{ rowz }}", 2, "'rowz' is undefined"),
        (KNN + "story: \"{{ ''.__class__.__mro__ }}\"", 2, "unsafe"),
        (KNN + "story: '{{ 9**999 }}'", 2, "modest size"),
        (KNN + "story: $\\input{x}$", 2, "input"),
        (KNN + "tolerance: 0.001", 2, "would fail its own tolerance"),
        ("kind: distance\ndata: {a: [0], b: [1/3]}\ntolerance: 0.001", 3, "(0.33) would fail"),
        (
            "kind: distance\nsettings: {metric: cosine}\ndata: {a: [0, 0], b: [1, 2]}",
            3,
            "zero vector",
        ),
        (
            "kind: distance\nsettings: {metric: mahalanobis}\n"
            "data: {a: [0, 0], b: [1, 2], covariance: [[1, 2], [2, 4]]}",
            3,
            "singular",
        ),
        (
            KNN + "settings: {k: 1, scaling: z_score}\n"
            "data: {rows: [[1, 2], [3, 2]], labels: [A, B], query: [0, 0]}",
            3,
            "column 2 is constant",
        ),
        ("kind: knn_clasification", 1, "did you mean `knn_classification`?"),
        ("title: x\nknd: distance", 2, "`kind` is missing"),
        ("title: x\nquestions: [flat-rents]", 1, "under `problems`"),
        ("kind: written\nquestion: Why?", 2, "`prompt`"),
        ("- distance", 1, "must be a mapping"),
        (KNN + "settings: {k: 3\n", 3, "not valid YAML"),
        (KNN + "story: " + "[" * 50 + "]" * 50, 2, "nested over 30 deep"),
        (LAUGHS, 6, "counting aliases"),
        ("problems:\n  - {kind: distance}\n  - missing.yaml", 3, "no file or bank entry"),
        ("problems:\n  - {pick: 2, from: [{kind: distance}]}", 2, "picks 2 of 1"),
        (
            "problems:\n  - kind: distance\n    settings: {metrc: cosine}",
            3,
            "did you mean `metric`?",
        ),
        ("problems: [spec.yaml]", 1, "this is a quiz"),
    ],
)
def test_errors_give_file_line_and_remedy(write, text, line, message):
    path = write(text)
    with pytest.raises(InputError) as caught:
        load_quiz(path)
    assert message in str(caught.value)
    assert (caught.value.file, caught.value.line) == (path, line)
    assert caught.value.remedy


def test_labels_stay_text_and_decimals_exact(write):
    spec = KNN + "generate: {classes: [yes, no, on, 010, null], rows: 10}"
    assert solve(write(spec)).data.classes == ("yes", "no", "on", "010", "null")
    assert solve(write("kind: distance\ndata: {a: [6.1], b: [010]}")).key["distance"] == Fraction(
        39, 10
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_spec_as_people_save_it(write, encoding):
    text = "Kind: KNN-Classification\r\nTitle: Café für Zoë\r\nSettings: {Metric: Manhattan}\r\n"
    problem = load_problem(write(text, encoding=encoding))
    assert (problem.title, problem.settings[0].metric) == ("Café für Zoë", "manhattan")


def test_the_story_sees_the_data_as_text(write):
    data = "data: {rows: [[1], [3], [4]], labels: ['*A*', B, B], query: [0.25]}\n"
    variant = solve(write(KNN + data + "story: Is {{ query }} {{ labels[0] }} at k = {{ k }}?"))
    from exgen.render.formats.text import text_blocks

    assert (
        text_blocks(variant.problem.story(variant.option, variant.data))
        == "Is (0.25) *A* at k = 3?"
    )


def test_an_instructors_own_table(write):
    write(
        "Term one\n\nName;Hours;Sleep;Result\nAl;1,5;7;Fail\nBo;6;8;Pass\nCy;7;6;Pass\n", "own.csv"
    )
    data = solve(write(KNN + "data: {csv: own.csv, query: [5, 5]}")).to_json()["data"]
    assert data["features"] == ["Hours", "Sleep"]
    assert (data["rows"], data["labels"]) == ([[1.5, 7], [6, 8], [7, 6]], ["Fail", "Pass", "Pass"])
    write("x,y,c\n1,2,A\n3,,B\n", "own.csv")
    with pytest.raises(InputError, match=r"own.csv:3: column `y` is empty"):
        solve(write(KNN + "data: {csv: own.csv, query: [5, 5]}"))


def test_a_table_of_mixed_types(write):
    write("id,Colour,Size\n1,red,2\n2,blue,\n3,red,6\n", "own.csv")
    features = "[{name: Colour, type: nominal}, {name: Size, type: numeric}]"
    spec = write(f"kind: attribute_proximity\ndata: {{csv: own.csv, features: {features}}}")
    assert solve(spec).to_json()["answers"]["matrix"][0] == (0, 1, 0.5)


def test_sampling_balances_a_lopsided_table(write):
    table = {(n * 7 % 31, n * 11 % 37): "rare" if n * 7 % 31 > 26 else "usual" for n in range(200)}
    write("x,y,class\n" + "".join(f"{x},{y},{c}\n" for (x, y), c in table.items()), "big.csv")
    problem = load_problem(write(KNN + "generate: {sample: big.csv, rows: 6}"))
    variants = [solve(problem, seed) for seed in range(60)]
    assert 20 <= [variant.key["label"] for variant in variants].count("rare") <= 40
    for data in (variant.data for variant in variants):
        assert [table[row] for row in data.rows] == list(data.labels)
        assert data.query in table.keys() - set(data.rows)


def test_a_quiz_overrides_marks_and_evens_out_a_pool(write):
    write(KNN + "settings: {metric: manhattan}", "one.yaml")
    quiz = load_quiz(
        write(
            "problems:\n  - {problem: one.yaml, marks: 6, settings: {k: 5}}\n"
            "  - {pick: 1, from: [one.yaml, {kind: distance}]}"
        )
    )
    variants = [solve(problem) for problem in quiz.problems]
    assert [variant.setup.marks for variant in variants] == [6, 3, 3]
    assert (variants[0].settings.k, variants[0].settings.metric) == (5, "manhattan")


@pytest.mark.parametrize("twin", ["CAFÉ", "Café."])
def test_a_class_spelt_two_ways_in_a_table_is_refused(write, twin):
    write(f"x,y,c\n1,2,Café\n3,4,Bar\n5,1,{twin}\n", "own.csv")
    with pytest.raises(InputError, match=r"own\.csv:4: .* would be two classes"):
        solve(write(KNN + "data: {csv: own.csv, query: [5, 5]}"))
