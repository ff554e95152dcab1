"""The sheets of an Excel or OpenDocument workbook, as text."""

import io
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from pathlib import Path

from exgen.errors import InputError
from exgen.files import MEGABYTE

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_LARGEST_UNPACKED = 400 * MEGABYTE
_TOO_MANY_CELLS = "spans too many cells", "delete any stray cells far from the table, or split it"


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def read_sheets(
    content: bytes, path: Path, most_cells: int
) -> Iterator[tuple[str, list[list[str]]]]:
    """The name and the cells of each visible sheet, from A1."""
    import python_calamine as calamine

    try:
        if content.startswith(_ZIP):
            _check_archive(content, path)
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        for about in workbook.sheets_metadata:
            is_visible = about.visible == calamine.SheetVisibleEnum.Visible
            if is_visible and about.typ == calamine.SheetTypeEnum.WorkSheet:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                last_row, last_column = sheet.end or (0, 0)
                most_cells -= (last_row + 1) * (last_column + 1)
                if most_cells < 0:
                    raise InputError(*_TOO_MANY_CELLS, path)
                grid = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                yield about.name, [[_text(cell) for cell in row] for row in grid]
    except calamine.PasswordError:
        raise InputError("is locked with a password", "save a copy without one", path) from None
    except (calamine.CalamineError, zipfile.BadZipFile, NotImplementedError) as error:
        if "Cell limit" in str(error):
            raise InputError(*_TOO_MANY_CELLS, path) from None
        raise InputError(
            "is not a workbook, or is damaged", "save it again, or as CSV", path
        ) from None


def _check_archive(content: bytes, path: Path) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > _LARGEST_UNPACKED:
            limit = _LARGEST_UNPACKED // MEGABYTE
            raise InputError(
                f"unpacks to more than {limit} MB", "split it, or save it as CSV", path
            )


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return f"{cell:.0f}" if cell.is_integer() and abs(cell) < 1e18 else f"{cell:.15g}"
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return str(getattr(cell, "value", cell))  # an error cell holds its text, such as #DIV/0!
