"""A build's tables of answers and sheets, and the blank forms for the class and each student."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from exgen.errors import InputError
from exgen.files import write_whole
from exgen.issuing.papers import answer_columns
from exgen.messages import text
from exgen.reading.tables import read_rows_of, write_csv
from exgen.records.key import Key, Sheet
from exgen.variants.wording import part_letter


def write_tables(key: Key, answers: Sequence[Mapping[str, str]], folder: Path) -> list[str]:
    columns = answer_columns(answers)
    ids = [sheet.student.id for sheet in key.sheets]
    filled = (
        [who, *(own.get(box, "") for box in columns)] for who, own in zip(ids, answers, strict=True)
    )
    write_whole(folder / "answers.csv", write_csv([["id", *columns], *filled]))
    listing = ([*s.student[:2], s.stem, s.code, s.private_code] for s in key.sheets)
    heading = ["id", "name", "file", "sheet_code", "private_code"]
    write_whole(folder / "sheets.csv", write_csv([heading, *listing]))
    blank = write_csv([["id", *columns], *([who, *[""] * len(columns)] for who in ids)])
    if key.is_nameless:
        blank = write_csv([["id", "name", "version", *columns]])
    form = folder / "responses.csv"
    if form.exists() and _is_in_use(form):
        write_whole(folder / "responses-blank.csv", blank)
        return [f"{form} has answers in it and was left alone; responses-blank.csv lists everyone."]
    write_whole(form, blank)
    return []


def _is_in_use(form: Path) -> bool:
    try:
        return any(any(row.cells[1:]) for row in read_rows_of(form)[1:])
    except InputError:
        return True


def write_answer_files(key: Key, folder: Path) -> None:
    """A file that exists may have answers in it, so it is left alone."""
    for sheet in key.sheets:
        path = folder / "answer-files" / f"{sheet.stem}.txt"
        if not path.exists():
            write_whole(path, "\n".join(_lines(key, sheet)) + "\n")


def _comment(*words: str) -> str:
    return " ".join(" ".join(("#", *words)).split())


def _lines(key: Key, sheet: Sheet) -> Iterable[str]:
    plain = key.quiz.language.plain
    yield _comment(key.quiz.title)
    advice = text(
        "Write each answer after its colon, on the same line. Lines with # are not marked."
    )
    yield _comment(plain(advice))
    nameless = "id: ", "name: ", f"version: {sheet.version}"
    yield from nameless if key.is_nameless else [f"id: {sheet.student.id}"]
    for number, variant in enumerate(sheet.variants(key.quiz), 1):
        yield ""
        yield _comment(
            plain(text("Question %(number)s", number=number)) + ":", variant.problem.title
        )
        for part in variant.setup.parts:
            yield _comment(f"({part_letter(variant, part)})", plain(part.step.title))
            yield from (f"Q{number}.{box}: " for box in variant.boxes_of[part.name])
