"""Writing the results folder, so that a run that is cut short leaves the last one whole."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from exgen.classroom.publishing import details
from exgen.classroom.publishing.last_run import FILE as LAST_RUN
from exgen.classroom.publishing.last_run import Basis, Run
from exgen.classroom.publishing.mistakes import common_mistakes
from exgen.classroom.publishing.page_files import PAGES, gather_pages, swap_pages
from exgen.classroom.publishing.report import report_html
from exgen.classroom.results import MARK_PLACES, OTHER_ID, Change, Graded, Result
from exgen.classroom.review import Review
from exgen.errors import InputError
from exgen.exact import Rational, plain
from exgen.files import write_whole
from exgen.issuing.papers import answer_columns
from exgen.reading.tables import read_table, unguard, write_csv
from exgen.records.returned import digest_of
from exgen.records.student import Student

MARKS = "marks.csv"


def _score(result: Result) -> tuple[Rational, Rational] | None:
    return None if result.score is None else (result.score, result.max_score or 0)


def changes_since(run: Run | None, results: Sequence[Result]) -> tuple[Change, ...] | None:
    if run is None:
        return None
    before = run.marks
    changes = [Change(r.student, before.pop(r.student.id, None), _score(r)) for r in results]
    changes += [Change(Student(who), score, None) for who, score in before.items()]
    return tuple(change for change in changes if change.before != change.after)


def require_ours(out: Path) -> None:
    for path in (out / PAGES, out / MARKS, out / "report.html"):
        if path.exists() and not (out / LAST_RUN).exists():
            cause = f"would be replaced, but there is no {LAST_RUN} to show that exgen wrote it"
            raise InputError(cause, "move it, or choose another folder with --out", path)


def keep_edited_marks(out: Path, run: Run | None) -> list[str]:
    """Set a copy of a hand-edited marks.csv aside, and say so."""
    path = out / MARKS
    if run is None or not path.is_file() or digest_of(path) == run.written.get(MARKS):
        return []
    try:
        table = read_table(path, {"id", "score"}.issubset, "")
        who, score = map(table.header.index, ("id", "score"))
        found = {unguard(cells[who]): cells[score] for _, cells in table.rows if cells[score]}
    except InputError:
        found = {}
    written = {student: _number(own) for student, (own, _) in run.marks.items()}
    # Of a run that recorded no digests, only the totals are known.
    if not run.written and found == written:
        return []
    copy = out / f"marks-edited-{digest_of(path)[:6]}.csv"
    write_whole(copy, path.read_bytes(), durable=True)
    changed = [s for s in found if found[s].replace(",", ".") != written.get(s)]
    whose = f" (the score of {', '.join(changed[:10])}{', …' * bool(changed[10:])})" * bool(changed)
    return [
        f"{MARKS} was edited by hand{whose}. The edits do not count, and are kept in {copy}. "
        "To change a mark, add a row to review.csv and grade again."
    ]


def publish(
    graded: Graded, review: Review, draft: Path, basis: Basis | None, *, has_pages: bool
) -> None:
    out = graded.out
    scores = {r.student.id: (str(s[0]), str(s[1])) for r in graded.results if (s := _score(r))}
    mistakes = common_mistakes([result.slips for result in graded.results])
    files = {
        review.path.name: review.to_csv(),
        MARKS: write_csv(_marks_rows(graded.results)),
        "changes.csv": write_csv(_change_rows(graded.changes or ())),
        "report.html": report_html(graded, mistakes).encode(errors="replace"),
        details.FILE: details.details_json(graded, mistakes),
    }
    for name, content in files.items():
        write_whole(draft / name, content, durable=name == review.path.name)
        if (out / name).exists():
            # On Windows, a file that is open in a spreadsheet cannot be replaced.
            (out / name).open("ab").close()
    pages = gather_pages(graded.results, draft) if has_pages else {}
    review.check_unchanged()
    written = {name: digest_of(draft / name) for name in (MARKS, review.path.name, details.FILE)}
    run = Run(scores=scores, basis=basis, written=written, pages=pages)
    # Until every file is in place, the gate must not take the folder for a finished run.
    write_whole(out / LAST_RUN, json.dumps(run.model_dump(exclude={"basis", "pages"})))
    for name in files:
        (draft / name).replace(out / name)
    swap_pages(out / PAGES, draft)
    write_whole(out / LAST_RUN, json.dumps(run.model_dump()))


def _number(value: Rational | None, places: int = MARK_PLACES) -> str:
    return "" if value is None else plain(value, places)


def _percent(share: Rational | None) -> str:
    return _number(None if share is None else 100 * share, 2)


def _marks_rows(results: Sequence[Result]) -> Iterable[list[str]]:
    """A column that is not always there is there if someone has a value for it."""
    rows = list(map(_marks_row, results))
    used = dict.fromkeys(name for row in rows for name in row)
    header = ["id", "name", "status", "score", "max_score", "percent"]
    header += (name for name in ("lms_percent", "lms_out_of") if name in used)
    header += (name for name in used if name[1:].isdecimal())
    header += answer_columns({name: "" for name in row if "." in name} for row in rows)
    header += ["received"] * ("received" in used)
    header += (name for name in used if name.startswith(OTHER_ID))
    return [header, *([row.get(name, "") for name in header] for row in rows)]


def _marks_row(result: Result) -> dict[str, str]:
    row = {"id": result.student.id, "name": result.student.name, "status": result.status}
    row |= {"score": _number(result.score), "max_score": _number(result.max_score)}
    row["percent"] = _percent(result.share)
    row |= {f"Q{n}": _number(marks.score) for n, marks in enumerate(result.questions, 1)}
    for part in result.parts:
        row[f"Q{part.question}.{part.name}"] = "" if part.is_waiting else _number(part.score)
        if part.is_waiting:
            row[f"Q{part.question}"] = ""
    if given := result.script and result.script.submission:
        known = {
            "lms_percent": _percent(given.lms_share),
            "lms_out_of": _number(given.lms_out_of or None),
            "received": given.received,
        }
        row |= {name: value for name, value in known.items() if value}
    aliases = filter(None, result.student.aliases)
    return row | {f"{OTHER_ID}{number}": name for number, name in enumerate(aliases, 1)}


def _change_rows(changes: Iterable[Change]) -> Iterable[list[str]]:
    yield ["id", "name", "score_before", "max_before", "score", "max_score"]
    for student, *scores in changes:
        yield [*student[:2], *(_number(n) for score in scores for n in score or (None, None))]
