"""Each uploaded table: a preview, the row of its header, and what each column holds."""

from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from dashboard import session
from dashboard.text.markup import plain
from dashboard.widgets.messages import show_error
from dashboard.widgets.uploads import on_disk
from data_pipelines import ingest, limits
from data_pipelines.errors import UserError
from data_pipelines.ingest.table.own_columns import OWN
from data_pipelines.weather.variables import VARIABLES

Table = tuple[UploadedFile, ingest.Preview]
#: Among more tables than this, those with the same headers are mapped as one.
_MOST_APART = 12
_MOST_FILES = 40
_SPELLED = {"lat": "latitude", "lon": "longitude", OWN: "keep under its own name"}


def _previews(
    file: UploadedFile, encoding: str | None, header_rows: dict[str, int]
) -> list[ingest.Preview]:
    def look() -> list[ingest.Preview]:
        with on_disk([file]) as (path,):
            return ingest.previews(path, header_rows=header_rows, encoding=encoding, rows=30)

    return session.cached(look, "previews", file.file_id, encoding, header_rows, heavy=True)


def look_at(files: list[UploadedFile], encoding: str | None) -> list[Table]:
    """Every sheet of the first files. A file that cannot be read says why."""
    tables = []
    for file in files[:_MOST_FILES]:
        try:
            tables += [(file, found) for found in _previews(file, encoding, {})]
        except UserError as error:
            show_error(error)
    if len(files) > _MOST_FILES:
        st.caption(f"Only the first {_MOST_FILES} files are previewed. All of them will be read.")
    return tables


def map_tables(tables: list[Table], encoding: str | None) -> dict[str, Any]:
    """The user's corrections to how the tables were understood, as arguments of ``ingest``."""
    are_apart = 1 < len(tables) <= _MOST_APART
    groups: dict[object, list[Table]] = {}
    for file, found in tables:
        headers = found.format, *(column.header for column in found.columns)
        groups.setdefault(found.table if are_apart and found.columns else headers, []).append(
            (file, found)
        )
    options: dict[str, Any] = {"columns": {}, "units": {}, "header_rows": {}}
    for group in list(groups.values())[:_MOST_FILES]:
        file, found = group[0]
        key = f"table-{file.file_id}-{found.table}"
        with st.container(border=True):
            more = f" and {len(group) - 1} more like it" if len(group) > 1 else ""
            st.markdown(f"**{plain(found.table)}**{more}. Recognised as: {plain(found.format)}")
            if not found.columns:
                if len(found.rows):
                    st.dataframe(
                        found.rows[:5], hide_index=True, height="content", alt="First rows"
                    )
                continue
            shown, chooser = st.container(), st.container()
            row = chooser.number_input(
                "The header is in row", 1, None, found.header_row, key=key, width=190
            )
            if row != found.header_row:
                names = [""] if len(groups) == 1 else [each.table for _, each in group]
                options["header_rows"] |= dict.fromkeys(names, row)
                again = _previews(file, encoding, {found.table: row})
                found = next((each for each in again if each.table == found.table), found)
            _show_top(shown, found)
            scope = f"{found.table}:" if are_apart else ""
            for name, chosen in _map_columns(found.columns, f"{key}-{row}").items():
                options[name] |= {scope + header: value for header, value in chosen.items()}
    return options


def _show_top(place: Any, found: ingest.Preview) -> None:
    """The rows about the header, under their numbers in the file, with the header marked."""
    top = found.top.loc[found.header_row - 4 :].rename(columns=lambda position: str(position + 1))
    marked = top.style.set_properties(
        subset=([found.header_row], top.columns),
        **{"background-color": "rgba(70, 140, 200, 0.25)"},
    )
    place.dataframe(marked, height=250 if len(top) > 6 else "content", alt="The table's first rows")


def _column_label(name: str) -> str:
    spelled = _SPELLED.get(name, name.replace("_", " "))
    return VARIABLES[name].label if name in VARIABLES else spelled.capitalize()


def _map_columns(columns: list[ingest.Column], table_key: str) -> dict[str, dict[str, str]]:
    """Ask for each column's name and unit. A required unit that is not yet chosen is ""."""
    if len(columns) > (most := limits.MAX_MAPPED_COLUMNS):
        raise UserError(f"The table has {len(columns)} columns. Keep at most {most} that matter.")
    st.markdown("**What each column holds**")
    names, units = {}, {}
    with st.container(horizontal=True):
        for index, column in enumerate(columns):
            with st.container(width=190, gap="xxsmall"):
                guess, key = column.name or ingest.IGNORE, f"{table_key}-{index}"
                meanings = list(dict.fromkeys([ingest.IGNORE, *ingest.COLUMN_NAMES, guess]))
                header = plain(column.header[: limits.MAX_LABEL_LENGTH])
                name = st.selectbox(header, meanings, meanings.index(guess), _column_label, key=key)
                if name != guess:
                    names[column.header] = name
                if not (offer := ingest.UNITS_ON_OFFER.get(name)):
                    continue
                known = column.unit if name == guess and column.unit in offer else None
                stated = None if column.is_presumed else known
                unstated = f"Usually {known}" if known else "Unit not stated"
                unit = st.selectbox(
                    f"Unit of {header}",
                    offer,
                    offer.index(stated) if stated else None if len(offer) > 1 else 0,
                    key=f"{key}-{name}",
                    placeholder=unstated if name == guess else "Choose its unit",
                    label_visibility="collapsed",
                )
                if name != guess or (unit != stated and len(offer) > 1):
                    units[column.header] = unit or ""
    return {"columns": names, "units": units}
