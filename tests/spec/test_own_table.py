import warnings
from pathlib import Path

import pytest

from exgen import InputError, InputWarning, load_problem, solve

FILES = Path(__file__).parents[1] / "reading" / "files"


def whole(path, **keys):
    data = {"csv": str(path), "query": [1, 1], **keys}
    problem = load_problem({"kind": "knn_classification", "settings": {"k": 1}, "data": data})
    return solve(problem).to_json()["data"]


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (path := tmp_path / "own.csv").write_text(text, encoding)
        return path

    return save


def test_without_a_header_every_row_is_data():
    with pytest.warns(InputWarning, match="no header"):
        data = whole(FILES / "no-header.csv")
    assert (len(data["rows"]), data["rows"][0], data["labels"][0]) == (6, [2.1, 7.3], "oak")


def test_numbers_as_headings(saved):
    rows = "1,2,A\n3,5,B\n6,9,B\n"
    assert whole(saved("2019,2020,Kind\n" + rows))["features"] == ["2019", "2020"]
    path = saved("450,550,Kind\n" + rows)
    with pytest.raises(InputError, match=r":1: this row may be headings or data"):
        whole(path)
    assert [len(whole(path, header=header)["rows"]) for header in (True, False)] == [3, 4]


def test_an_id_is_no_feature_unless_it_is_named():
    with pytest.warns(InputWarning, match="left out `Customer ID`"):
        assert whole(FILES / "id-column.csv")["features"] == ["Age", "Income"]
    named = whole(FILES / "id-column.csv", features=["Customer ID", "Age"])
    assert named["rows"][0] == [70418233, 21]


@pytest.mark.parametrize("heading", ["Account number", "Kundennummer", "Nº de cliente"])
def test_long_serial_numbers_are_no_feature(saved, heading):
    with pytest.warns(InputWarning, match=f"left out `{heading}`"):
        assert whole(saved(f"{heading},x,y,c\n70418,1,2,A\n70955,3,5,B\n"))["features"] == [
            "x",
            "y",
        ]
    assert whole(saved(f"{heading},y,c\n7041,2,A\n70955,5,B\n"))["features"] == [heading, "y"]


@pytest.mark.parametrize("heading", ["Acid", "HUMID", "Atomic number", "Body mass index"])
def test_a_measurement_is_not_taken_for_an_id(saved, heading):
    assert whole(saved(f"{heading},y,c\n1,2,A\n2,5,B\n3,9,B\n"))["features"] == [heading, "y"]


@pytest.mark.parametrize("gap", ["", "NA", "?"])
def test_a_sample_is_drawn_from_the_complete_rows(saved, gap):
    text = (FILES / "missing-values.csv").read_text("utf-8").replace(",,", f",{gap},{gap}")
    path = saved(text + f"{gap},1,2\n")
    with pytest.warns(InputWarning) as said:
        problem = load_problem({"kind": "knn_classification", "generate": {"sample": str(path)}})
    assert "lines 6, 13 are missing a value" in str(said[-1].message)
    sample = problem.raw["generate"]["sample"]
    assert (len(sample["rows"]), set(sample["labels"])) == (10, {"Tern", "Gull"})
    with pytest.raises(InputError, match=r"own.csv:6: column `mass` is"):
        whole(path, outcome="bird")


@pytest.mark.parametrize("classes", [("NA", "EU"), ("-", "+")])
def test_a_class_may_look_like_a_missing_value(saved, classes):
    assert whole(saved("x,y,c\n1,2,{}\n3,5,{}\n".format(*classes)))["labels"] == list(classes)


def test_arff():
    data = whole(FILES / "cones.arff")
    assert (data["features"], data["labels"]) == (["width", "height"], ["pine"] * 2 + ["fir"] * 2)
    assert data["rows"] == [[1, 2], [1.5, 2.6], [6, 7.1], [6.8, 6.2]]


@pytest.mark.parametrize(
    ("cells", "value"),
    [
        ("1.168;2,5;A\n950;3;B", 1168),
        ("1.168,5;2,5;A\n950;3;B", 1168.5),
        ("1.168.000;2,5;A\n950;3;B", 1168000),
        ("1,168;2,5;A\n2;3;B", 1.168),
        ("1,168;2.5;A\n950;3;B", 1168),
        ("1.168;2;A\n950;3;B", 1.168),
        ("1.168;2,5;A\n2.25;3;B", 1.168),
        ("1.168;2,5;A\n2;3;B", None),
        ("1.168;2;A\n2,25;3;B", None),
        ("1,168;2;A\n950;3;B", None),
    ],
)
def test_a_number_is_read_as_the_rest_of_its_table_is_written(saved, cells, value):
    path = saved("x;y;c\n" + cells)
    if value is None:
        with pytest.raises(InputError, match=r":2: column `x`.*thousands or decimals"):
            whole(path)
    else:
        assert whole(path)["rows"][0][0] == value


@pytest.mark.parametrize(
    "text",
    [
        "x y c\n1.5  2 A\n3 4   B\n",
        "| x | y | c |\n|--|--|--|\n| 1.5 | 2 | A |\n| 3 | 4 | B |\n",
        "Lab 2, spring\nx,y,c\n1.5,2,A\n3,4,B\n",
        "```csv\nx,y,c\n1.5,2,A\n3,4,B\n```\n",
        "x,y,c,Notes\n1.5,2,A,\n3,4,B,weighed twice\n",
        ",x,y,c\n0,1.5,2,A\n1,3,4,B\n",
    ],
)
def test_other_layouts(saved, text):
    data = whole(saved(text))
    assert (data["features"], data["rows"]) == (["x", "y"], [[1.5, 2], [3, 4]])


def test_brackets_are_not_dropped_from_a_negative_number(saved):
    with pytest.raises(InputError, match=r":3: column `x` is `\(6.4\)`"):
        whole(saved("x,y,c\n1,2,A\n(6.4),5,B\n"))


def test_an_accent_stored_two_ways_is_one_class(saved):
    labels = whole(saved("x,y,c\n1,2,Café\n3,5,Cafe\u0301\n7,9,Bar\n"))["labels"]
    assert labels == ["Café", "Café", "Bar"]


def test_a_named_code_page(saved):
    path = saved("x,y,c\n1,2,Łąka\n3,5,Las\n", "iso8859-2")
    with warnings.catch_warnings(action="error"):
        assert whole(path, encoding="latin2")["labels"] == ["Łąka", "Las"]
    with pytest.raises(InputError, match="unknown encoding `polish`"):
        whole(path, encoding="polish")


@pytest.mark.parametrize("kind", ["lvq", "som"])
@pytest.mark.parametrize(("section", "key"), [("data", "csv"), ("generate", "sample")])
def test_names_stay_with_their_rows_when_prototypes_are_taken_out(saved, kind, section, key):
    rows = (f"R{x},{x},{x * x % 7}" + f",{'AB'[x > 4]}" * (kind == "lvq") for x in range(1, 9))
    path = saved("\n".join(("name,x,y" + ",Kind" * (kind == "lvq"), *rows)))
    variant = solve({"kind": kind, section: {key: str(path)}})
    data = variant.to_json()["data"]
    assert data["names"] == [f"R{x}" for x, _ in data["rows"]]
    assert variant.from_record(variant.problem, variant.to_record()).to_json()["data"] == data


def test_a_kind_without_a_table_says_so(saved):
    with pytest.raises(InputError, match="this kind takes no table"):
        solve({"kind": "similarity", "generate": {"sample": str(saved("x,y\n1,2\n3,5\n4,4\n"))}})
