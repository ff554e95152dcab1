"""The one place where the reader for a source of answers is chosen."""

from pathlib import Path

from exgen.classroom.collecting.answer_files import read_answer_files
from exgen.classroom.collecting.pen_marks import read_pen_table
from exgen.classroom.collecting.response_tables import read_responses
from exgen.classroom.collecting.site_answers import read_site
from exgen.classroom.collecting.submissions import Responses
from exgen.errors import InputError
from exgen.records.key import Key


def read_source(path: Path, key: Key, *, as_marks: bool = False) -> Responses:
    if as_marks and key.exported:
        from exgen.lms.downloads.moodle_grades import read_grades

        return read_grades(path) or read_pen_table(path, key)
    if as_marks:
        return read_pen_table(path, key)
    if path.suffix == ".sqlite3":
        return read_site(path, key)
    if key.exported:
        from exgen.lms.downloads import read_download  # it brings in the whole export

        return read_download(path, key)
    if path.is_dir():
        return read_answer_files(path, key)
    if path.suffix.lower() == ".zip":
        raise InputError("is an archive", "unpack it, and name the folder", path)
    if path.suffix.lower() in (".pdf", ".jpg", ".jpeg", ".png", ".tif", ".tiff"):
        raise InputError("is not a table", "give scanned scripts to `exgen scan`", path)
    return read_responses(path, key)
