"""The sidebar's choice of where to look and of which two climates to compare."""

from contextlib import suppress
from typing import Any

import streamlit as st
import xarray as xr

from dashboard import session
from dashboard.text import phrases
from data_pipelines.climate import projection
from data_pipelines.climate.what_if import SHIFT_LIMITS
from data_pipelines.errors import UserError
from data_pipelines.places import geography
from data_pipelines.places.catalogue import folded, known_regions, regions_of
from data_pipelines.places.network import Stations
from data_pipelines.places.search import find_region
from data_pipelines.weather.dataset import station_table
from data_pipelines.weather.periods import latest_period

_COMPARED = {"past": "Past", "projection": "Projection", "scenario": "What if?"}
_MEANINGS = {
    "past": "Two past periods.",
    "projection": "Recent years against the same years as climate models would change them.",
    "scenario": "Recent years against the same years made warmer, wetter or windier.",
}
_LEVEL = "level"
_FIRST_LEVEL = 2.0


def _region_names() -> dict[str, str]:
    """By code: the continents, countries and provinces that the dataset has, if it has several."""
    names: dict[str, str] = {}
    for level in ("continent", "country", "province"):
        known = known_regions(level)
        if not session.uses_world():
            network = Stations(station_table(session.input_data().dataset))
            known = known.loc[[region.code for region in regions_of(network, level)]]
        full = known["name"]
        if level == "province":
            full = full + ", " + known["parent"].map(geography.country_name)
        if len(full) > 1:
            names |= dict(sorted(full.items(), key=lambda pair: folded(pair[1])))
    return names


def choose_region(fields: dict[str, Any], dataset: xr.Dataset) -> None:
    inputs = "region names", session.dataset_identity()
    names = dict(session.cached(_region_names, *inputs, shared=session.is_shared()))
    if chosen := fields.get("region"):
        name = chosen  # a spec may have a name for its region, or one that is not on offer
        with suppress(UserError):
            found = find_region(Stations(station_table(dataset)), chosen)
            chosen, name = found.code, found.full_name
        names.setdefault(chosen, name)
    if not names:
        return
    everywhere = "The whole world" if session.uses_world() else "All stations"
    names = {"": everywhere} | names
    st.selectbox(
        "Region",
        list(names),
        list(names).index(chosen or ""),
        names.__getitem__,
        filter_mode="contains",
        help="Type the name of a continent, country or province. Only its places are analysed.",
        **session.control(lambda code: session.choose(("region",), code or None), "region"),
    )


def choose_climates(fields: dict[str, Any], dataset: xr.Dataset) -> None:
    compared = session.compared(fields)
    st.segmented_control(
        "What to compare",
        list(_COMPARED),
        default=compared,
        required=True,
        format_func=_COMPARED.__getitem__,
        width="stretch",
        **session.control(session.compare, "compared"),
    )
    st.caption(_MEANINGS[compared])
    years = dataset["year"].to_numpy()
    hint = (
        f"Years from {years[0]} to {years[-1]}: a range such as 1981-1999, or a list such as "
        "1981,1983,1990-1995. About 20 years or more are enough to see past the weather's swings."
    )
    if compared == "projection":
        _choose_pathway(fields["projection"])
    first, second = st.columns(2)
    first.text_input("First period", fields["before"], help=hint, **session.bound("before"))
    with second:
        if compared == "past":
            st.text_input("Second period", fields["after"], help=hint, **session.bound("after"))
        elif compared == "projection":
            _choose_future(fields["projection"])
        else:
            st.text_input(
                "Years to shift",
                fields.get("after", ""),
                placeholder="The same",
                help="By default the first period's own, so that only the shift differs. With "
                "other years, the change that has already happened counts too.",
                **session.control(_use_years, "shifted"),
            )
    if compared == "scenario":
        _choose_shifts(fields["scenario"])


def _use_years(text: str) -> None:
    session.choose(("after",), text.strip() or None)
    if not text.strip() and session.draft()["scenario"].get("dataset"):
        _use_second(session.draft()["scenario"]["dataset"])


def _choose_pathway(chosen: dict[str, Any]) -> None:
    def use(pathway: str) -> None:
        period = chosen.get("period", projection.DEFAULT_PERIOD)
        by_pathway = {"pathway": pathway, "period": period}
        level = {"warming_level": _FIRST_LEVEL}
        session.choose(("projection",), level if pathway == _LEVEL else by_pathway)

    names = {code: name.replace(" emissions", "") for code, name in projection.PATHWAYS.items()}
    names[_LEVEL] = "Any: a warming level"
    usual = _LEVEL if "warming_level" in chosen else projection.DEFAULT_PATHWAY
    st.selectbox(
        "Emissions",
        list(names),
        list(names).index(chosen.get("pathway", usual)),
        names.__getitem__,
        **session.control(use, "pathway"),
    )


def _choose_future(chosen: dict[str, Any]) -> None:
    if "warming_level" in chosen:
        st.number_input(
            "Warming (°C)",
            *projection.WARMING_LEVELS,
            float(chosen["warming_level"]),
            0.5,
            "%g",
            help="Global warming above 1850–1900.",
            **session.bound("projection", "warming_level"),
        )
        return
    period, length = chosen.get("period", projection.DEFAULT_PERIOD), projection.PERIOD_YEARS
    ends = range(projection.LAST_OBSERVED + length, projection.LAST_YEAR + 1, 10)
    periods = sorted({period, *(f"{end - length + 1}-{end}" for end in ends)})
    st.selectbox(
        "Future period",
        periods,
        periods.index(period),
        phrases.period,
        **session.bound("projection", "period"),
    )


def _use_second(identity: str) -> None:
    """Set the scenario's second dataset, and take its latest years as the second period."""
    entry, years = session.find_dataset(identity or None), None
    if entry:
        years = latest_period(session.open_entry(entry).dataset)
    session.choose(("scenario", "dataset"), identity or None)
    session.choose(("after",), years)
    session.redraw()


def _choose_shifts(scenario: dict[str, Any]) -> None:
    for name, label, step in (
        ("warming", "Warmer by (°C)", 0.5),
        ("rain_percent", "Wetter by (%)", 5.0),
        ("wind_percent", "Windier by (%)", 5.0),
    ):
        low, high = map(float, SHIFT_LIMITS[name])
        value = float(scenario.get(name, 0))
        st.number_input(label, low, high, value, step, "%g", **session.bound("scenario", name))
    titles = {identity: entry.title for identity, entry in session.datasets().items()}
    titles.pop(session.dataset_identity(), None)
    if session.uses_world():  # no dataset has its provinces
        titles.clear()
    if chosen := scenario.get("dataset"):
        entry = session.find_dataset(chosen)
        titles.setdefault(chosen, entry.title if entry else "A dataset that is not on hand")
    if titles:
        names = {"": "The same dataset"} | titles
        st.selectbox(
            "Take the years from",
            list(names),
            list(names).index(chosen or ""),
            names.__getitem__,
            help="Such as a climate model's output for the same stations, added on the Data page.",
            **session.control(_use_second, "second-dataset"),
        )
