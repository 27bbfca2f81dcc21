"""Excel and OpenDocument workbooks, as rows of text."""

import datetime
import io
import mmap
from collections.abc import Iterator

from python_calamine import CalamineWorkbook

from data_pipelines import limits
from data_pipelines.errors import UserError
from data_pipelines.files.guards.sandbox import size_on_trial


def _cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, datetime.date) else str(cell)


def sheets_as_text(
    content: bytes | mmap.mmap, name: str, most_rows: int | None = None
) -> Iterator[tuple[str, str, list[list[str]]]]:
    """Each sheet that has cells: where it is, in words, its title, and its rows from the first.

    A cell that is merged downwards is repeated in each of its rows.
    """
    # Everyone's workbooks go on trial: one stray cell in a far corner can fill the memory.
    allowed, cells = limits.files(), size_on_trial("workbook", content, name)
    remedy = "Delete stray cells far below or beside the table, or save it as CSV"
    allowed.require(cells, allowed.workbook_cells, name + " spans {} cells", remedy)
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    for title in workbook.sheet_names:
        origin = name if len(workbook.sheet_names) == 1 else f"{name}, sheet '{title}'"
        sheet = workbook.get_sheet_by_name(title)
        try:
            found = sheet.to_python(skip_empty_area=False, nrows=most_rows)
        except (ValueError, OverflowError) as error:
            raise UserError(f"{origin} has a cell that cannot be read: {error}.") from error
        rows = [list(map(_cell_text, row)) for row in found]
        for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
            limits.checkpoint()
            for row in rows[top + 1 : bottom + 1]:
                row[left : left + 1] = rows[top][left : left + 1]
        if rows:
            yield origin, title, rows
