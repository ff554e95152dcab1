"""Making a quiz for a class."""

import sys
from pathlib import Path
from textwrap import TextWrapper
from typing import Any

import click

import exgen
from exgen.cli.options import PATH, encoding_option, language_option, model_option
from exgen.cli.output import running, tell
from exgen.phrases import count_of, text_width

_seed_option = click.option(
    "--seed", type=int, help="Makes the draw repeatable. Default: a secret one, kept in the key."
)
_repeats_option = click.option(
    "--repeats", is_flag=True, help="Allow shared variants if too few exist."
)


@click.command()
@click.option("--out", type=PATH, default="exgen-demo", show_default=True, help="Where to write.")
@model_option
def demo(out: Path, model: Path | None) -> None:
    """Build a quiz for a sample class, and mark made-up answers.

    With the extra `scan`, some are handwritten, and the desk then opens on what is doubtful.
    """
    from exgen.paper import is_installed

    with running() as runner:
        graded = exgen.demo(out, paper=is_installed() or bool(model), model=model, runner=runner)
    marked = graded.marked
    # The page with the most kinds of verdict shows the most.
    shown = max(
        (result for result in marked if result.status == "marked"),
        key=lambda r: len({c.verdict for q in r.questions for c in q.parts.values()}),
    ).student.id
    tell(f"Built a quiz for {len(graded.results)} students and marked {len(marked)}. Open:")
    for what, path in (
        ("A student's sheet", out / "students" / f"{shown}.pdf"),
        ("Its solution", out / "instructor" / "solutions" / f"{shown}.pdf"),
        ("The class's answers", out / "sample-responses.csv"),
        ("That student's feedback", graded.out / "feedback" / f"{shown}.html"),
        ("The marks", graded.out / "marks.csv"),
        ("The class report", graded.out / "report.html"),
    ):
        tell(f"  {what + ':':25}{path}")
    waiting = count_of(len(graded.open_queries), "answer")
    if not graded.needs_review:
        tell("Next, `exgen list` shows the problems that you can set.")
    elif not (sys.stdin.isatty() and sys.stdout.isatty()):
        tell(f"Next, `exgen desk {out}` shows {waiting} to check in the scanned scripts.")
    else:
        tell(f"Some scripts were scanned, and have {waiting} for you to check at the desk.")
        exgen.desk(out, port=0, ready=_open)


def _open(address: str, _: str) -> None:
    tell(f"Open {address} (Ctrl+C stops it)")
    click.launch(address)


@click.command()
@click.argument("quiz")
@click.option("--roster", type=PATH, help="A CSV or Excel file with an `id` column.")
@click.option("--variants", type=int, help="Sheets with ids 1 to N, in place of a roster.")
@click.option("--lti", is_flag=True, help="Only a sample: students will come from your LMS.")
@click.option("--versions", type=click.IntRange(1, 26), help="Share N versions, A, B, ...")
@click.option("--out", type=PATH, required=True, help="The folder to write.")
@_seed_option
@click.option(
    "--format",
    "formats",
    default="pdf,html,md,tex",
    show_default=True,
    help="Which to write. There is also docx, for Word.",
)
@click.option("--print-only", is_flag=True, help="Only the print file, the key and the tables.")
@click.option("--compact", is_flag=True, help="Leave no room for working, to save paper.")
@click.option("--answer-sheet", is_flag=True, help="Put all the boxes on the last pages.")
@click.option(
    "--large-print", metavar="ID", multiple=True, help="A student who needs 18 pt; can repeat."
)
@_repeats_option
@click.option("--answer-files", is_flag=True, help="Also write a blank file for each to fill in.")
@language_option
@encoding_option
def build(quiz: str, out: Path, **options: Any) -> None:
    """Make each student's sheet, the solutions and the key.

    QUIZ is a quiz file, a problem file or a name from `exgen list`. Building again into the same
    folder keeps the issued variants and adds new students.
    """
    with running() as runner:
        built = exgen.build(quiz, out, runner=runner, **options)
    print_only = options["print_only"]
    total = len(built.key.sheets)
    kept = f" ({built.added} new)" * (built.added < total)
    tell(f"Built {total} sheet{'s' * (total != 1)}{kept}.")
    if not print_only:
        tell(f"  {'Look over:' if options['lti'] else 'Hand out:':12}{out / 'students'}")
    if options["answer_files"]:
        tell(f"  To fill in: {out / 'answer-files'}")
    if print_only or "pdf" in options["formats"].lower():
        stack = out / "instructor" / "print.pdf"
        tell(f"  {'Print:' if print_only else 'Or print:':12}{stack}")
    held = "key" if print_only else "key, solutions"
    tell(f"  Keep safe:  {out / 'instructor'} ({held}, responses.csv to fill in)")
    tell(*built.notes, err=True)


@click.command()
@click.argument("lms", type=click.Choice(["moodle", "canvas", "qti"], case_sensitive=False))
@click.argument("quiz")
@click.option("--variants", type=int, required=True, help="How many of each problem.")
@click.option("--out", type=PATH, required=True, help="The folder to write.")
@_seed_option
@_repeats_option
@language_option
def export(lms: str, quiz: str, out: Path, **options: Any) -> None:
    """Make a quiz for Moodle, Canvas or a QTI 2.1 system.

    QUIZ is a quiz file, a problem file or a name from `exgen list`. Keep the folder: `exgen grade`
    needs its key to mark the LMS's download. Exporting to it again keeps the issued variants.
    """
    from exgen.render.formats.writer import marks_text
    from exgen.variants import wording

    wrapper = TextWrapper(text_width(), break_long_words=False, break_on_hyphens=False)

    def listed(start: str, text: str) -> None:
        wrapper.initial_indent, wrapper.subsequent_indent = f"  {start} ", " " * (len(start) + 3)
        tell(*wrapper.wrap(text))

    with running() as runner:
        done = exgen.export(lms, quiz, out, runner=runner, **options)
    tell(f"Wrote {done.files[0]}. It holds the answers: keep this folder from students.")
    for slot in done.slots:
        marks = marks_text(wording.marks_text(slot.marks))
        listed("-", f"{slot.name}: {count_of(slot.size, 'variant')}, {marks}")
    tell("", "To use it:")
    for number, step in enumerate(done.steps, 1):
        listed(f"{number}.", step)
    tell("", f"{'A QTI system' if lms == 'qti' else lms.capitalize()} cannot:")
    for limit in done.limits:
        listed("-", limit)
    if lms != "qti":
        tell("`exgen grade` does all of these, so finish with the last two steps.")
    tell(*done.notes, err=True)
