"""Reading an LMS's own download of a quiz's answers."""

from collections.abc import Sequence
from pathlib import Path

from exgen.classroom.submissions import Responses
from exgen.issuing import Key
from exgen.lms import canvas_report, moodle_report
from exgen.lms.issued import Issued
from exgen.reading.tables import read_table

_EXPECTED = (
    "Moodle's Responses report (Results > Responses, with “question text” ticked) or Canvas's "
    "Student Analysis (Quiz Statistics), since this folder is an export"
)


def read_download(path: Path, key: Key) -> Responses:
    def is_header(cells: Sequence[str]) -> bool:
        return canvas_report.is_header(cells) or moodle_report.is_header(cells)

    table = read_table(path, is_header, _EXPECTED)
    report = canvas_report if canvas_report.is_header(table.header) else moodle_report
    responses: Responses = report.read(table, Issued(key))
    return responses
