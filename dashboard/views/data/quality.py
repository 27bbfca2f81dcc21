"""A dataset's sources, coverage, breaks, and what was left out of it."""

import numpy as np
import pandas as pd
import streamlit as st
import xarray as xr

from dashboard.figures import coverage
from dashboard.text import words
from dashboard.text.markup import plain
from dashboard.views.data.log import show_log, show_warnings
from dashboard.widgets import charts
from dashboard.widgets.map import draw, placed
from data_pipelines.weather.dataset import is_simulated, sources_of, station_table, variables_of
from data_pipelines.weather.variables import described


def show_dataset(dataset: xr.Dataset) -> None:
    years, names = dataset["year"].to_numpy(), variables_of(dataset)
    countries = len(set(dataset["country"].to_numpy()) - {""})
    monthly = any(f"{name}_monthly" in dataset for name in names)
    place = f" in {countries} countries" if countries > 1 else ""
    show_warnings(dataset)
    simulated = is_simulated(dataset)
    thing = "province" if simulated or dataset.attrs.get("gridded") else "station"
    count = words.counted(dataset.sizes["station"], thing)
    with st.container(key="dataset-summary"):
        st.markdown(
            f"**{count}{place}**, {years[0]} to "
            f"{years[-1]}, {'by month and by year' if monthly else 'by year'}."
        )
        for source in sources_of(dataset):
            st.caption(plain(source))
        st.caption(
            f"Reports name this dataset by its identity, {plain(dataset.attrs['identity'][:16])}."
        )

    if simulated:
        st.markdown("Its years are simulated, so it has no gaps or breaks.")
        return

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
    show_log(dataset)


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
