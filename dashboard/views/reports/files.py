"""The files that the Reports page hands out."""

import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from dashboard import session
from dashboard.reports import fonts, formats
from dashboard.reports.compose import compose
from dashboard.reports.document import Report
from dashboard.reports.pdf import first_page, missing_characters
from dashboard.text import words
from dashboard.text.markup import plain
from dashboard.text.regions import LEVEL_LABELS
from dashboard.views.reports.choices import Order
from dashboard.widgets.downloads import offer_file
from dashboard.widgets.finding import offer_copy
from dashboard.widgets.progress import progress_bar
from dashboard.widgets.reruns import run_reruns
from data_pipelines.results.netcdf import save_result
from data_pipelines.results.result import Result

_DATA_FORMATS = {
    ".csv": "CSV",
    ".xlsx": "Excel",
    ".geojson": "GeoJSON",
    ".gpkg": "GeoPackage",
    ".nc": "NetCDF",
}


def _warn_of_missing(characters: frozenset[str]) -> None:
    if characters:
        st.warning(plain(fonts.missing_notice(characters)), icon=":material/translate:")


def offer_report(order: Order) -> Report:
    """The file itself is made when the user asks for it, so that the page answers quickly."""
    with st.spinner("Writing the report"):
        write = partial(compose, order.results, order.region, order.weighting)
        report = session.cached(write, "report", *write.args, heavy=True)
    kind, name = formats.FORMATS[order.ending], formats.file_stem(report.title) + order.ending
    label = f"Download the {kind.label} report"
    with st.container(horizontal=True):
        offer_file(label, lambda: kind.render(report).content, name, type="primary")
        offer_copy(report.lead)
    _warn_of_missing(missing_characters(report))
    return report


def show_preview(order: Order, report: Report) -> None:
    with st.spinner("Drawing the first page"):
        inputs = order.results, order.region, order.weighting
        page = session.cached(lambda: first_page(report), "first page", *inputs, heavy=True)
    with st.container(key="preview", border=True, width=800):
        st.image(page.content, "The first page", "stretch", output_format="PNG", alt=report.lead)


def offer_reruns() -> None:
    """Only the live analysis has the dataset that reruns need."""
    if session.CURRENT not in session.report_choice().results:
        return
    result = session.current_result()
    if result.sensitivity is None and st.button(
        "Add the sensitivity test",
        icon=":material/tune:",
        help="Reruns the analysis with other periods and assumptions, and reports what holds.",
    ):
        run_reruns(result)


def offer_all_regions(order: Order) -> None:
    counts: dict[Any, int] = {}
    for level in LEVEL_LABELS:
        tables = [result.regions for result in order.results if result.regions is not None]
        if codes := {code for t in tables for code in t["code"][t["level"] == level].tolist()}:
            counts[level] = len(codes)
    if not counts:
        st.markdown("No station of these results lies in a known region.")
        return
    usual = "country" if counts.get("country", 0) > 1 else list(counts)[-1]
    level = st.selectbox(
        "A report for each of the",
        list(counts),
        list(counts).index(usual),
        lambda level: f"{LEVEL_LABELS[level]} ({counts[level]:,})",
        help="Those that the results cover, in the format chosen above.",
    )
    inputs = order.results, level, order.ending, order.weighting

    def write() -> formats.Rendered:
        with session.heavy_work(), progress_bar("Starting") as progress:
            return formats.all_regions(*inputs, progress)

    asked = st.button(f"Write {words.counted(counts[level], 'report')}")
    if archive := session.on_request(asked, write, "all reports", *inputs):
        offer_file("Download the zip", archive.content, f"hdiv-{level}-reports.zip", type="primary")
        _warn_of_missing(archive.missing)


def offer_figures(report: Report) -> None:
    if not report.charts:
        st.markdown("This report has no figure.")
        return
    kind: Any = st.segmented_control(
        "Save figures as",
        ("png", "svg"),
        default="png",
        required=True,
        format_func=str.upper,
        key="chart_format",
        persist_state="session",
        help="This also sets the format of the camera button on the other pages' charts.",
    )
    charts = {f"{number}. {chart.title}": chart for number, chart in enumerate(report.charts, 1)}
    chart = charts[st.selectbox("Figure", list(charts))]
    name = f"{formats.file_stem(report.title)}-{formats.file_stem(chart.name)}.{kind}"
    offer_file("Download the figure", lambda: formats.figure(report, chart, kind).content, name)


def _as_file(result: Result, ending: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"result{ending}")
        save_result(result, path)
        return path.read_bytes()


def offer_data(results: dict[str, Result]) -> None:
    title = st.selectbox("Result", list(results)) if len(results) > 1 else next(iter(results))
    result = results[title]
    st.caption(
        f"All {words.counted(len(result.table), words.place(result))}, whatever the region, "
        "with ranges and status. A colleague can open the NetCDF file here without the dataset."
    )
    with st.container(horizontal=True, key="data-files"):
        for ending, label in _DATA_FORMATS.items():
            name = f"hdiv-{result.spec.decision.kind}{ending}"
            offer_file(label, partial(_as_file, result, ending), name)


def explain_address() -> None:
    """Say what a reload or a copied address would bring back."""
    state, chosen = session.visit(), session.report_choice().results
    lost = {
        "your result file": any(key in state.result_uploads for key in chosen),
        "your uploaded dataset": session.CURRENT in chosen
        and not session.is_shared(session.current_spec()),
        "your boundaries, which are too detailed": not session.zones_fit_address(),
    }
    if names := [name for name, is_lost in lost.items() if is_lost]:
        st.caption(
            f"The page's address cannot hold {words.listed(names)}. After a reload you will be "
            "asked to add what is missing."
        )
    else:
        also = ", your boundaries included" if state.zones else ""
        st.caption(f"The page's address holds this report{also}: copy it to come back or share it.")
