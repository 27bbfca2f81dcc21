"""The analyst's own weather files: a preview, what each column holds, and reading them."""

from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from dashboard import session
from dashboard.text.markup import plain
from dashboard.widgets.progress import progress_bar
from dashboard.widgets.uploads import on_disk
from data_pipelines import ingest, limits
from data_pipelines.errors import UserError
from data_pipelines.files import storage
from data_pipelines.ingest.table.own_columns import OWN
from data_pipelines.weather.dataset import open_dataset
from data_pipelines.weather.variables import VARIABLES

_QUESTIONS = {
    "date_order": (
        "01/02/2020 is",
        {"day-first": "1 February", "month-first": "January 2"},
    ),
    "decimal": ("One and a half is", {"point": "1.5", "comma": "1,5"}),
    "encoding": (
        "Letters with accents are",
        {
            "cp1252": "Western European",
            "cp1250": "Central European",
            "cp1251": "Cyrillic",
            "cp1254": "Turkish",
            "cp932": "Japanese",
            "cp949": "Korean",
            "gb18030": "Chinese",
        },
    ),
    "unit_system": (
        "A NOAA export is in",
        {"metric": "°C and mm", "standard": "°F and inches", "tenths": "Tenths of °C and mm"},
    ),
}
_RULES = {
    "wmo": "10, and 4 in a row (WMO)",
    "wmo-3-5": "5, and 3 in a row (WMO's older rule)",
    "every-day": "None",
}


def show_upload() -> None:
    st.markdown(
        "Upload a table with a row for each station and day, month or year, as CSV or Excel, or "
        "files from NOAA, or NetCDF from a climate model. No other visitor can see them."
    )
    left, right = st.columns(2)
    files = left.file_uploader("Weather files", accept_multiple_files=True)
    places = right.file_uploader(
        "Station positions, if they are in a separate file",
        help="A table with the columns station, name, lat and lon. For a NetCDF grid, these are "
        "the points to take.",
    )
    if not files:
        return
    found = _preview(files[0])
    options = _choose_reading(found, files[0].file_id) if found else {}
    if found:
        options["title"] = st.text_input(
            "A name for this dataset", Path(files[0].name).stem, limits.MAX_LABEL_LENGTH
        )
    if st.button("Read the files", type="primary"):
        if unknown := [header for header, unit in options.get("units", {}).items() if not unit]:
            raise UserError(f"Choose the unit of {unknown[0]}.")
        with on_disk(files) as paths, on_disk([places] if places else []) as lists:
            if found is None:
                dataset = open_dataset(paths[0])
            else:
                with progress_bar("Reading") as progress:
                    stations = lists[0] if lists else None
                    options["workers"] = 1 if session.read_only() else None
                    dataset = ingest.ingest(paths, stations=stations, progress=progress, **options)
        session.keep_upload(dataset)
        session.visit().next_data_tab = "Datasets"
        st.rerun()


def _preview(file: UploadedFile) -> ingest.Preview | None:
    """A look at the file, taken once. None for a dataset of ours, which needs no questions."""

    def look() -> ingest.Preview | None:
        with on_disk([file]) as (path,):
            return None if storage.stored_kind(path) else ingest.preview(path, rows=5)

    return session.cached(look, "preview", file.file_id, heavy=True)


def _choose_reading(found: ingest.Preview, file_id: str) -> dict[str, Any]:
    st.markdown(f"Recognised as: **{plain(found.format)}**")
    if len(found.rows):
        st.dataframe(found.rows, hide_index=True, height="content", alt="The file's first rows")
    options: dict[str, Any] = _map_columns(found.columns, file_id) if found.columns else {}
    st.caption("If the files can be read in two ways, you will be asked to settle one of these.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name, (label, answers) in _QUESTIONS.items():
            if (name == "unit_system") != bool(found.columns):
                options[name] = st.selectbox(
                    label, list(answers), None, answers.__getitem__, placeholder="As the file shows"
                )
        options["completeness"] = st.selectbox(
            "Days that a month may lack", list(_RULES), format_func=_RULES.__getitem__
        )
        options["blank_rain_is_dry"] = st.toggle("Empty daily rain means none fell")
    return options


def _column_label(name: str) -> str:
    spelled = {"lat": "latitude", "lon": "longitude", OWN: "keep under its own name"}.get(
        name, name.replace("_", " ")
    )
    return VARIABLES[name].label if name in VARIABLES else spelled.capitalize()


def _map_columns(columns: list[ingest.Column], file_id: str) -> dict[str, dict[str, str]]:
    """Her corrections to what the headers were taken for."""
    if len(columns) > (most := limits.MAX_MAPPED_COLUMNS):
        raise UserError(f"The table has {len(columns)} columns. Keep at most {most} that matter.")
    st.markdown("#### What each column holds")
    names, units = {}, {}
    with st.container(horizontal=True):
        for index, column in enumerate(columns):
            with st.container(width=190, gap="xxsmall"):
                meanings = [ingest.IGNORE, *[OWN] * (column.name == OWN), *ingest.COLUMN_NAMES]
                guess = column.name if column.name in meanings else ingest.IGNORE
                key = f"column-{file_id}-{index}"
                name = st.selectbox(
                    plain(column.header), meanings, meanings.index(guess), _column_label, key=key
                )
                if name != guess:
                    names[column.header] = name
                if offer := ingest.UNITS_ON_OFFER.get(name):
                    stated = column.unit if name == guess and column.unit in offer else None
                    unit = st.selectbox(
                        f"Unit of {plain(column.header)}",
                        offer,
                        offer.index(stated) if stated else None,
                        key=f"{key}-{name}",
                        placeholder="Choose its unit",
                        label_visibility="collapsed",
                    )
                    if unit != stated or not unit:
                        units[column.header] = unit or ""
    return {"columns": names, "units": units}
