import click
import pytest
from click.testing import CliRunner
from web.serving import build

from exgen.cli import main

TISSUES = "tissue-quality-lecture"


@pytest.fixture(autouse=True)
def _own_progress(tmp_path, monkeypatch):
    monkeypatch.setattr(click, "get_app_dir", lambda name: str(tmp_path / name))


def practise(*arguments, typing=(), status=0):
    lines = "".join(f"{line}\n" for line in typing)
    result = CliRunner().invoke(main, ["practice", *arguments], lines, catch_exceptions=False)
    assert result.exit_code == status
    return result.output


def test_a_mistake_is_named_and_retried():
    typing = ["16, 25, 9, 13", "h", "r", "4", "five?", "5", "3", "sqrt13", "1 3 4", "good"]
    said = practise(TISSUES, typing=typing)
    assert "You left out the square root." in said and "read as √13 ≈ 3.61" in said
    assert "Score: 3 of 3" in said
    assert " 1 of " in practise(typing=["q"])


def test_later_steps_follow_through():
    said = practise(TISSUES, typing=["4, 2, 3, 3.61", "c", "2 3 4", "Good"])
    assert "Follows through" in said and "Score: 2.75 of 3" in said


@pytest.mark.parametrize(
    ("problem", "order"),
    [
        ("wheat-varieties", "row by row. Rows: Durum, Spelt, Emmer. Columns: Length, Width."),
        (
            "weather-stations-matrix",
            "below the diagonal only. Rows: P₂, P₃, P₄. Columns: P₁, P₂, P₃.",
        ),
        (TISSUES, "in order: P₁, P₂, P₃, P₄."),
    ],
)
def test_the_order_of_the_boxes_is_shown_before_the_first_is_asked(problem, order):
    assert order in " ".join(practise(problem, "--seed", "1", typing=[":quit"]).split())


def test_answers_come_only_on_request():
    assert "3.61" not in practise(TISSUES, typing=["?", ":hint", ":quit"])
    assert "3.61" in practise(TISSUES, typing=[":step"])
    said = practise(TISSUES, typing=[":solution"])
    assert "Rank the rows" in said and "0 of" in said


def test_another_like_this_has_new_numbers():
    said = practise("fruit-sorter", "--seed", "0", typing=[":solution", "a"])
    assert said.count("(fruit-sorter, seed ") == 2 and said.count("seed 0)") == 1


def test_a_sheet_is_checked_from_its_file(tmp_path):
    key = build(tmp_path, 1, "practice")
    answer = key.sheets[0].variants(key.quiz)[2].printed_key()["distance"]
    said = practise(str(tmp_path / "students" / "1.md"), "--question", "3", typing=[answer])
    assert "Question 3" in said and "Score: 1 of 1" in said


def test_an_unknown_topic_gets_a_suggestion():
    assert "did you mean `neighbours`?" in practise("nieghbours", status=2)


def test_a_topic_can_be_named_as_the_menu_lists_it():
    assert "Distanz" in practise("nachbarn", "--language", "de")


def test_a_word_in_place_of_a_number_brings_the_commands():
    assert practise("city-blocks-lecture", typing=["quit"]).count(":quit") == 2
