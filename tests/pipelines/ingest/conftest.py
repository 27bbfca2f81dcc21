import re
from contextlib import contextmanager

import pytest
import xlsxwriter

from dashboard.text.remedies import for_command
from data_pipelines.errors import UserError
from data_pipelines.ingest import ingest
from data_pipelines.weather.dataset import advised_log


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a file, and return its path."""

    def to_file(content, name="table.csv", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return to_file


@pytest.fixture
def read(write):
    """Ingest one file with this content."""
    return lambda content, **options: ingest([write(content)], **options)


@pytest.fixture
def logged():
    """The total count of the log's entries whose reason holds some words."""

    def count(dataset, words):
        log = advised_log(dataset)
        reasons = map(for_command, log["reason"], log["remedies"])
        return int(log["count"][[words in reason for reason in reasons]].sum())

    return count


@pytest.fixture
def refused():
    """Expect an error that, in the command's words, matches a pattern."""

    @contextmanager
    def expect(pattern, kind=UserError):
        with pytest.raises(kind) as raised:
            yield
        assert re.search(pattern, for_command(str(raised.value), raised.value.remedies))

    return expect


@pytest.fixture
def workbook(tmp_path):
    """Write sheets, given as rows by title, and return the workbook's path."""

    def to_file(**sheets):
        with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
            for title, rows in sheets.items():
                sheet = book.add_worksheet(title)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        return tmp_path / "book.xlsx"

    return to_file
