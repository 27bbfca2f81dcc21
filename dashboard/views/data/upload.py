"""The user's own weather files: how they are to be read, and reading them."""

from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from dashboard import session
from dashboard.text.markup import plain
from dashboard.views.data.mapping import look_at, map_tables
from dashboard.widgets.progress import progress_bar
from dashboard.widgets.uploads import on_disk
from data_pipelines import ingest, limits
from data_pipelines.errors import UserError
from data_pipelines.files import storage
from data_pipelines.weather.dataset import open_dataset
from data_pipelines.wording import counted, listed

_QUESTIONS = {
    "date_order": (
        "01/02/2020 is",
        {"day-first": "1 February", "month-first": "January 2"},
    ),
    "decimal": ("One and a half is", {"point": "1.5", "comma": "1,5"}),
    "encoding": (
        "Letters with accents are",
        {
            "utf-8": "Unicode (UTF-8)",
            "cp1252": "Western European",
            "cp1250": "Central European",
            "cp1257": "Baltic",
            "cp1251": "Cyrillic",
            "cp1253": "Greek",
            "cp1254": "Turkish",
            "cp1255": "Hebrew",
            "cp1256": "Arabic",
            "cp874": "Thai",
            "cp1258": "Vietnamese",
            "cp932": "Japanese",
            "cp949": "Korean",
            "gb18030": "Chinese, simplified",
            "cp950": "Chinese, traditional",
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
        "Upload tables of weather as CSV or Excel, a weather service's export as it came, or "
        "NetCDF from a climate model. No other visitor can see them."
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
    stored = _stored_among(files)
    weather = [file for file in files if file not in stored]
    if stored and len(files) > 1:
        st.info(
            plain(f"Made by hdiv, and opened apart: {listed([file.name for file in stored])}.")
            + " The other files make one dataset together." * (len(weather) > 1)
        )
    options = _choose_reading(weather) if weather else {}
    if not st.button("Read the files", type="primary"):
        return
    if unknown := [key for key, unit in options.get("units", {}).items() if not unit]:
        raise UserError(f"Choose the unit of {unknown[0]}.")
    with on_disk(stored) as paths:
        datasets = list(map(open_dataset, paths))
    if weather:
        with (
            on_disk(weather) as paths,
            on_disk([places] if places else []) as lists,
            progress_bar("Reading") as progress,
        ):
            stations, workers = lists[0] if lists else None, 1 if session.read_only() else None
            datasets.append(
                ingest.ingest(
                    paths, stations=stations, workers=workers, progress=progress, **options
                )
            )
    session.keep_upload(*datasets)
    if len(datasets) > 1:
        st.toast(f"Opened {counted(len(datasets), 'dataset')}. Choose one under “Weather data”.")
    session.visit().next_data_tab = "Datasets"
    st.rerun()


def _stored_among(files: list[UploadedFile]) -> list[UploadedFile]:
    """The files that hdiv itself wrote, which need no questions."""

    def look() -> list[bool]:
        with on_disk(files) as paths:
            return [bool(storage.stored_kind(path)) for path in paths]

    marks = session.cached(look, "stored", [file.file_id for file in files], heavy=True)
    return [file for file, is_stored in zip(files, marks, strict=True) if is_stored]


def _ask(name: str) -> str | None:
    label, answers = _QUESTIONS[name]
    return st.selectbox(
        label, list(answers), None, answers.__getitem__, placeholder="As the file shows", width=190
    )


def _choose_reading(files: list[UploadedFile]) -> dict[str, Any]:
    """The arguments of ``ingest``. The encoding is asked first, since the previews need it."""
    above = st.container()
    st.caption("If the files can be read in two ways, you will be asked to settle one of these.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        encoding = _ask("encoding")
        with above:
            tables = look_at(files, encoding)
            options = map_tables(tables, encoding) | {"encoding": encoding}
        if any(found.columns for _, found in tables):
            options |= {name: _ask(name) for name in ("date_order", "decimal")}
        if not all(found.columns for _, found in tables):
            options["unit_system"] = _ask("unit_system")
        options["completeness"] = st.selectbox(
            "Days that a month may lack", list(_RULES), format_func=_RULES.__getitem__, width=270
        )
        options["blank_rain_is_dry"] = st.toggle("Empty daily rain means none fell")
    most = limits.MAX_LABEL_LENGTH
    title = st.text_input("A name for this dataset", Path(files[0].name).stem[:most], most)
    return options | {"title": title.strip()}
