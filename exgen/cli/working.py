"""One problem at a time: its solution, checking answers to it, and practice."""

from pathlib import Path

import click

import exgen
from exgen.cli.options import json_option, language_option, seed_option
from exgen.cli.output import echo_json, tell
from exgen.errors import InputError
from exgen.phrases import text_width


@click.command()
@click.argument("specs", nargs=-1, required=True)
@seed_option
@click.option(
    "--count", type=click.IntRange(1, 100_000), default=1, help="How many seeds, from --seed up."
)
@click.option("--question", is_flag=True, help="Print the question alone, to try it first.")
@language_option
@json_option
def solve(
    specs: tuple[str, ...],
    seed: int,
    count: int,
    question: bool,
    language: str | None,
    as_json: bool,
) -> None:
    """Print a question and its worked solution.

    Each of SPECS is a problem file, a quiz file or a name from `exgen list`.
    """
    from exgen.render.formats.text import text_question
    from exgen.spec import load_quiz
    from exgen.variants import question_text

    quizzes = [load_quiz(spec, language=language) for spec in specs]
    for problem in (problem for quiz in quizzes for problem in quiz.problems):
        for own_seed in range(seed, seed + count):
            variant = exgen.solve(problem, own_seed)
            if as_json:
                echo_json(variant.to_json())
                continue
            text = question_text(variant, solved=not question)
            click.echo(text_question(text, text_width(), variant.language) + "\n")
            if question:
                options = f"--seed {own_seed}" + f" --language {language}" * bool(language)
                tell(f"Parts for `exgen check {options}`: {', '.join(variant.cells)}")


@click.command()
@click.argument("spec")
@seed_option
@click.option(
    "-a",
    "--answer",
    "answers",
    multiple=True,
    metavar="PART=TEXT",
    help="Such as label=Pass, distances.3=2√5 or 'distances=4, 5, 3'.",
)
@language_option
@json_option
def check(
    spec: str, seed: int, answers: tuple[str, ...], language: str | None, as_json: bool
) -> None:
    """Mark one student's answers to a problem."""
    from exgen.exact import plain
    from exgen.variants.wording import marks_text

    given: dict[str, str] = {}
    for answer in answers:
        name, equals, text = answer.partition("=")
        if not equals:
            raise InputError(f"`{answer}` names no part", "write -a PART=TEXT")
        if given.setdefault(name.strip(), text) != text:
            raise InputError(f"`{name}` is answered twice", "keep one")
    marks = exgen.check(spec, given, seed, language=language)
    if as_json:
        echo_json(marks.to_json())
    else:
        width = max(map(len, marks.parts))
        for name, cell in marks.parts.items():
            score = f"{plain(cell.score, 3)}/{plain(cell.max_score, 3)}"
            note = cell.language.sentences(cell.remarks)
            tell(f"{name:{width}}  {cell.verdict:14}  {score:11}  {note}".rstrip())
        tell(f"Score: {marks_text(marks.score)} of {marks_text(marks.max_score)}")
    raise SystemExit(int(marks.needs_review))


@click.command()
@click.argument("topic", nargs=-1)
@click.option("--seed", type=int, help="Which variant to start with. Default: a fresh one.")
@click.option("--question", type=click.IntRange(1), help="On a sheet, the question to start at.")
@language_option
def practice(
    topic: tuple[str, ...], seed: int | None, question: int | None, language: str | None
) -> None:
    """Work problems step by step, with feedback at once.

    TOPIC is a topic, a name or words from `exgen list`, a problem file or a folder of them; or a
    practice sheet's file, or a check code printed on it. Without it, you choose a topic.
    """
    from exgen.practice.starting import practise

    progress = Path(click.get_app_dir("exgen")) / "progress.txt"
    practise(" ".join(topic), question or 1, seed, language, progress)
