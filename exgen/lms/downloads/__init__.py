"""Reading an LMS's own download of a quiz's answers."""

from collections.abc import Sequence
from pathlib import Path

from exgen.classroom.collecting.submissions import Responses, Skipped
from exgen.classroom.reasons import because
from exgen.errors import InputError
from exgen.lms.downloads import canvas, moodle
from exgen.lms.downloads.issued import Issued, faulty
from exgen.reading.tables import read_table
from exgen.records.key import Key

_EXPECTED = (
    "Moodle's Responses report (Results > Responses, with “question text” ticked) or Canvas's "
    "Student Analysis (Quiz Statistics), since this folder is an export"
)


def read_download(path: Path, key: Key) -> Responses:
    def is_header(cells: Sequence[str]) -> bool:
        tests = canvas.is_from_new_quizzes, canvas.is_header, moodle.is_header
        return any(test(cells) for test in tests)

    table = read_table(path, is_header, _EXPECTED)
    if canvas.is_from_new_quizzes(table.header):
        remedy = "import the package as a Classic quiz, and download its Student Analysis"
        raise InputError("is a Canvas New Quizzes report, which exgen cannot mark", remedy, path)
    report = canvas if canvas.is_header(table.header) else moodle
    return _with_gaps_queried(report.read(table, Issued(key)), key, path)


def _with_gaps_queried(responses: Responses, key: Key, path: Path) -> Responses:
    """A question that has lost its column or its code would silently leave the total."""
    dealt = sum(pool.pick for pool in key.quiz.pools)
    most = max((len(one.questions or ()) for one in responses.submissions), default=0)
    check = "Check that no column is missing, and that each question has its “Variant” line."
    short = f"This attempt has fewer of the export's problems than others have. {check}"
    submissions = [
        faulty(one.student, one.place, short) if 0 < len(one.questions or ()) < most else one
        for one in responses.submissions
    ]
    reason = because("lms.missing_problems", dealt=dealt, most=most)
    skipped = [*responses.skipped, *[Skipped("", path.name, reason)] * (0 < most < dealt)]
    return responses._replace(submissions=submissions, skipped=skipped)
