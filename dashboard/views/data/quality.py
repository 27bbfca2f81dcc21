"""A dataset's sources, coverage, breaks, and what was left out of it."""

import numpy as np
import pandas as pd
import streamlit as st
import xarray as xr

from dashboard import session
from dashboard.figures import coverage
from dashboard.text import words
from dashboard.text.markup import plain
from dashboard.text.remedies import for_page
from dashboard.widgets import charts
from dashboard.widgets.downloads import offer_file
from dashboard.widgets.map import draw, placed
from data_pipelines import library
from data_pipelines.weather.dataset import advised_log, sources_of, station_table, variables_of
from data_pipelines.weather.variables import described


def show_dataset(dataset: xr.Dataset) -> None:
    years, names = dataset["year"].to_numpy(), variables_of(dataset)
    countries = len(set(dataset["country"].to_numpy()) - {""})
    monthly = any(f"{name}_monthly" in dataset for name in names)
    place = f" in {countries} countries" if countries > 1 else ""
    with st.container(key="dataset-summary"):
        st.markdown(
            f"**{words.counted(dataset.sizes['station'], 'station')}{place}**, {years[0]} to "
            f"{years[-1]}, {'by month and by year' if monthly else 'by year'}."
        )
        for source in sources_of(dataset):
            st.caption(plain(source))
        st.caption(
            f"Reports name this dataset by its identity, {plain(dataset.attrs['identity'][:16])}."
        )
    if dataset.attrs["identity"] in session.visit().uploads:
        _offer_keeping(dataset)

    st.subheader("Coverage", anchor=False)
    charts.show(coverage.years_by_variable(dataset), "Stations with each variable in each year")
    about = described(dataset.attrs)
    name = st.selectbox("Map the years of", names, format_func=lambda name: about[name].label)
    breaks = _breaks(dataset)
    stations = station_table(dataset).assign(years=dataset[name].count("year").to_numpy())
    stations["broken"] = stations.index.isin(breaks.index[breaks["Variable"] == about[name].label])
    if len(rows := placed(stations)):
        draw(coverage.coverage_map(rows), "coverage", "Map of years with values", None)
    with st.expander("The same as a list"):
        _list_coverage(stations, dataset[name])
    _show_breaks(breaks)
    _show_log(dataset)


def _list_coverage(stations: pd.DataFrame, values: xr.DataArray) -> None:
    years = values["year"].where(values.notnull())
    table = {
        "Station": stations["name"],
        "Years with a value": stations["years"],
        "First": years.min("year").to_numpy(),
        "Last": years.max("year").to_numpy(),
        "Suspected break": np.where(stations["broken"], "Yes", ""),
    }
    st.dataframe(
        pd.DataFrame(table).sort_values("Station"),
        hide_index=True,
        column_config=dict.fromkeys(["First", "Last"], st.column_config.NumberColumn(format="%d")),
        placeholder="",
        alt="Each station's years",
    )


def _offer_keeping(dataset: xr.Dataset) -> None:
    identity = dataset.attrs["identity"]

    def save() -> None:
        library.store(dataset)
        del session.visit().uploads[identity]

    st.info("This upload is yours alone, and lasts until you close or reload the page.")
    with st.container(horizontal=True):
        if not session.read_only():
            st.button("Keep it on this computer", icon=":material/save:", on_click=save)
        offer_file(
            "Download it as a dataset",
            lambda: dataset.to_netcdf(engine="h5netcdf").tobytes(),
            "dataset.nc",
        )
        st.button(
            "Remove it", icon=":material/delete:", on_click=session.drop_upload, args=[identity]
        )


def _breaks(dataset: xr.Dataset) -> pd.DataFrame:
    tables, about = [], described(dataset.attrs)
    for name in variables_of(dataset):
        sizes = dataset.get(f"{name}_break", xr.zeros_like(dataset[name])).fillna(0).to_numpy()
        station, year = np.nonzero(sizes)
        columns = {
            "Station": dataset["name"].to_numpy()[station],
            "Variable": about[name].label,
            "From": dataset["year"].to_numpy()[year],
            "Step": sizes[station, year].round(1),
            "Unit": about[name].unit,
        }
        tables.append(pd.DataFrame(columns, index=dataset["station"].to_numpy()[station]))
    return pd.concat(tables).sort_values(["Station", "From"])


def _show_breaks(breaks: pd.DataFrame) -> None:
    st.subheader("Suspected breaks", anchor=False)
    st.markdown(
        "A break is a sudden step that a station's neighbours do not share, or one too large to be "
        "climate. It usually means a new instrument, a moved station or a change in reporting. An "
        "analysis leaves a station out when a variable that it uses has a break within its years. "
        f"Here: **{words.counted(len(breaks), 'break')} at "
        f"{words.counted(breaks.index.nunique(), 'station')}**."
    )
    if len(breaks):
        year = st.column_config.NumberColumn(format="%d")
        st.dataframe(breaks, hide_index=True, column_config={"From": year}, alt="Suspected breaks")


def _show_log(dataset: xr.Dataset) -> None:
    st.subheader("Left out or assumed", anchor=False)
    log = advised_log(dataset)
    if log.empty:
        st.markdown("Every value was read as it stood.")
        return
    table = pd.DataFrame(
        {
            "What happened": log["action"].str.capitalize(),
            "To": [words.counted(*pair) for pair in zip(log["count"], log["what"], strict=True)],
            "Why": list(map(for_page, log["reason"], log["remedies"])),
            "First case": log["example"],
        }
    )
    with st.container(key="log"):
        st.table(table.map(plain), hide_index=True, alt="What was left out or assumed, and why")
