"""The choice of uploaded tables or the example, and the questions about how to read them."""

from dataclasses import dataclass, replace
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from dashboard import session
from dashboard.text.markup import plain
from dashboard.widgets.uploads import on_disk
from data_pipelines import limits
from data_pipelines.testbench.user_tables import examples
from data_pipelines.testbench.user_tables.columns import Table, read_table
from data_pipelines.testbench.user_tables.questions import (
    PAGE_FILE_CELLS,
    PAGE_FILE_MB,
    PAGE_UNPACKED_BYTES,
)

DROP_MISSING = "Leave out rows with a missing value"
_DECIMALS = {"point": "1.5", "comma": "1,5"}
#: The labels of the uploads for each question.
_UPLOADS = {
    "two-sample": ("First table", "Second table"),
    "independence": ("Table", "Second table with the same rows (optional)"),
    "fit": ("Table", "Table to fit the model to (optional)"),
    "ranking": ("Table",),
}


@dataclass(frozen=True)
class Given:
    tables: list[Table]
    origin: list[Any]  # all that decides the tables, for cache keys
    drop_missing: bool = False

    @property
    def key(self) -> str:
        """A widget key for these tables, so that a choice of columns is reset when they change."""
        return str([(table.name, table.columns) for table in self.tables])


def choose_tables(question: str) -> Given | None:
    """The chosen tables, or None until the user has supplied all that are needed."""
    if st.toggle("Try it on an example", help="The weather of Seoul, from the bundled sample."):
        tables = _example(question == "two-sample")
        names = " and ".join(table.name for table in tables)
        st.caption(f"{names}, with a row for each year. {examples.CREDIT}")
        given = Given(tables, [table.name for table in tables])
    else:
        labels = _UPLOADS[question]
        files = [
            column.file_uploader(label, key=f"own-file-{side}", max_upload_size=PAGE_FILE_MB)
            for side, (column, label) in enumerate(zip(st.columns(2), labels, strict=False))
        ]
        if not all(files if question == "two-sample" else files[:1]):
            st.caption(
                "CSV or Excel, with a row for each observation and a column for each thing "
                "measured. No other visitor can see your files."
            )
            return None
        with st.container(horizontal=True, vertical_alignment="bottom"):
            decimal = st.selectbox(
                "One and a half is",
                list(_DECIMALS),
                None,
                _DECIMALS.__getitem__,
                placeholder="As the file shows",
                width=180,
            )
            drop_missing = st.toggle(DROP_MISSING)
        origin = [*(file.file_id for file in files if file), decimal, drop_missing]
        given = Given([_read(file, decimal) for file in files if file], origin, drop_missing)
    with st.expander("The first rows"):
        for place, table in zip(st.columns(len(given.tables)), given.tables, strict=True):
            place.caption(f"{plain(table.name)}: {len(table):,} rows")
            top = table.sheet.cells.iloc[:5].astype("str").set_axis(table.columns, axis=1)
            place.dataframe(top, hide_index=True, alt="The table's first rows")
    return given


def _example(two_periods: bool) -> list[Table]:
    make = examples.two_periods if two_periods else examples.augusts
    return session.cached(make, make, shared=True)


def _read(file: UploadedFile, decimal: str | None) -> Table:
    """Read an uploaded table, cached by file in the session."""

    def read() -> Table:
        with (
            on_disk([file]) as (path,),
            limits.reading(
                replace(limits.files(), cells=PAGE_FILE_CELLS, unpacked_bytes=PAGE_UNPACKED_BYTES)
            ),
        ):
            return read_table(path, decimal=decimal)

    return session.cached(read, "table", file.file_id, decimal, heavy=True)
