"""Saved results: opening one, and what it cannot do without its dataset."""

from collections.abc import Callable

import streamlit as st

from dashboard import session
from dashboard.text import words
from dashboard.text.markup import plain
from dashboard.widgets.messages import show_error
from dashboard.widgets.uploads import on_disk
from data_pipelines.analysis.by_region import with_regions
from data_pipelines.decisions import DECISIONS
from data_pipelines.errors import UserError
from data_pipelines.results.netcdf import open_result
from data_pipelines.results.result import Result
from data_pipelines.results.world_results import WORLD_RESULTS


def saved_titles() -> dict[str, str]:
    """The saved results' titles by key, without reading the bundled files."""
    titles = {key: f"{DECISIONS[kind].title} (world)" for key, kind in WORLD_RESULTS.items()}
    return titles | {key: key for key in session.visit().result_uploads}


def choose_saved() -> None:
    """A list of the saved results, and a way to add one."""
    titles, current = saved_titles(), session.visit().saved
    st.selectbox(
        "Saved result",
        list(titles),
        list(titles).index(current) if current else None,
        titles.__getitem__,
        **session.control(session.open_saved, "saved"),
    )
    offer_result_upload(session.open_saved)


def offer_result_upload(use: Callable[[str], None]) -> None:
    """``use`` gets the key of the result, once it has been read."""
    file = st.file_uploader(
        "Open a result file",
        type="nc",
        key=session.key("result-file"),
        help="A NetCDF result from 'hdiv run' or from a colleague. Nobody else here can see it.",
    )
    if file:
        try:
            with on_disk([file]) as (path,):
                session.keep_result(path.name, with_regions(None, open_result(path)))
            use(path.name)
        except UserError as error:
            show_error(error)
        else:
            st.rerun()


def _rerun_live(result: Result) -> None:
    session.explore(result.spec, str(result.about["dataset_identity"]))


def show_saved_controls(result: Result) -> None:
    """The sidebar while a saved result is open."""
    choose_saved()
    on_hand = session.find_dataset(str(result.about["dataset_identity"]))
    limit = "Run it on that dataset to change its periods or assumptions."
    if not on_hand:
        limit = "That dataset is not here, so it cannot be computed again or given other settings."
    title = f"{words.title(result.spec)}, on '{result.about['dataset_title']}'"
    st.info(plain(f"This is a saved result: {title}. {limit}"), icon=":material/inventory_2:")
    if on_hand:
        st.button("Run it on its dataset", type="primary", on_click=_rerun_live, args=[result])
    st.button("Close it and use weather data", on_click=session.open_saved, args=[None])


def needs_dataset(what: str, result: Result) -> None:
    """Say that a view cannot be had from a saved result, and what would help."""
    if session.find_dataset(str(result.about["dataset_identity"])):
        remedy = "You have it: choose “Run it on its dataset” in the sidebar."
    elif session.visit().saved in WORLD_RESULTS:
        remedy = "You can download worldwide weather data on the Data page."
    else:
        remedy = "Ask whoever made it for the dataset, and upload that on the Data page."
    st.info(
        f"{what} needs the dataset: a saved result has no yearly values. {remedy}",
        icon=":material/database:",
    )


def choose_other_saved(result: Result) -> Result | None:
    """Another saved result of the same stations, if there is one."""
    titles = {
        key: title
        for key, title in saved_titles().items()
        if key != session.visit().saved
        and session.saved_result(key).table.index.equals(result.table.index)
    }
    if not titles:
        return None
    key = st.selectbox(
        "Compare with", list(titles), format_func=titles.__getitem__, key=session.key("versus")
    )
    return session.with_zones(session.saved_result(key))
