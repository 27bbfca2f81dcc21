"""Explore by region: the map, one region's finding, and the ranking."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import session
from dashboard.figures.area_map import outline
from dashboard.figures.region_map import region_map, view_of
from dashboard.text import costs, verdicts, words
from dashboard.text import regions as region_words
from dashboard.text.markup import plain
from dashboard.text.measures import Measure
from dashboard.views.explore.table_columns import confidence_columns, ranked, show_rows
from dashboard.views.explore.weather_kinds import show_region_kinds
from dashboard.widgets.downloads import offer_csv
from dashboard.widgets.finding import show_costs
from dashboard.widgets.map import choose_place, draw, explain_colours
from dashboard.widgets.outlook import show_outlook
from dashboard.widgets.totals import show_totals
from data_pipelines.analysis.by_region import region_table
from data_pipelines.places.catalogue import Level, Region, regions_of
from data_pipelines.places.weights import station_weights, weightings_of
from data_pipelines.results.result import Result

_BY_LAND = (
    "By area or farmland, a station counts for the land that is nearer to it than to any other, so "
    "a cluster of airports does not outvote the rest."
)


def choose_level(result: Result) -> Level | None:
    """The kind of region to map, or None for the stations."""
    labels = {"station": f"{words.place(result).capitalize()}s"} | region_words.LEVEL_LABELS
    if words.is_unknown(result):
        return None
    if result.is_simulated:
        del labels["province"]
    if result.boundaries is None:
        del labels["own"]
    if result.table["country"].nunique() < 2:
        del labels["continent"]
    if st.session_state.get("level") not in labels:
        st.session_state.level = "station"
    st.segmented_control(
        "Map by",
        list(labels),
        required=True,
        format_func=labels.__getitem__,
        key="level",
        persist_state="session",
        label_visibility="collapsed",
    )
    return None if st.session_state.level == "station" else st.session_state.level


def choose_weighting(result: Result) -> str:
    usual, offered = result.default_weighting, list(weightings_of(result))
    return st.selectbox(
        f"Weigh {words.place(result)}s by",
        offered,
        offered.index(usual),
        lambda name: "Nothing: all equal" if name == "equal" else name.capitalize(),
        key=f"weighting-{usual}-{result.is_simulated}",
        persist_state="session",
        width=170,
        help=None if result.is_simulated else _BY_LAND,
    )


def show_figures(row: pd.Series, name: str, result: Result) -> None:
    """One region's finding, and what it rests on."""
    st.markdown(f"#### {plain(name)}")
    status = words.STATUS_LABELS[words.statuses(costs.frame(row), result).item()]
    st.markdown(f"**{status}.** {plain(region_words.finding(row, result))}")
    if row["tested"]:
        said = [region_words.evidence(row, result), f"{row['flag']}." * bool(row["flag"])]
        st.caption(plain(" ".join(said).strip()))
        show_costs(row, result)


def _in_area(result: Result, level: Level, stations: pd.Index) -> list[Region]:
    """The regions that have one of the stations, and the empty ones that belong beside them."""
    regions = regions_of(result, level, empty=True)
    countries = set(result.table.loc[stations, "country"])
    if level == "province":
        return [region for region in regions if region.parent in countries]
    if level == "own" or len(countries) > 20:
        return regions
    return [region for region in regions if region.stations.isin(stations).any()]


def _open(code: str) -> None:
    st.session_state.region = code


def _go_to_report(region: Region, weighting: str) -> None:
    session.report_on(session.region_key(region), weighting)
    st.switch_page("views/reports/reports.py")


def show_regions(
    result: Result, level: Level, stations: pd.Index, measure: Measure, choices: DeltaGenerator
) -> None:
    """``choices`` is the row of controls above the map."""
    with choices:
        weighting = choose_weighting(result)
    regions = _in_area(result, level, stations)
    if not regions:
        st.info("No station has a position on land, so none can be placed in a region.")
        return
    result = session.by_region(result)
    table = region_table(result, regions, weighting)
    table["name"] = [region.full_name for region in regions]
    if len({region.parent for region in regions}) == 1:
        table["name"] = [region.name for region in regions]
    with choices:
        code = choose_place("Find a region", table["name"], "region")
    chosen = {region.code: region for region in regions}.get(code or "")

    view = view_of([region for region in regions if len(region.stations)] or regions)
    figure = region_map(result, regions, table, measure, view)
    if chosen:
        outline(figure, view, chosen.geometry)
    figure.update_layout(dragmode="pan")
    draw(figure, "region-map", f"Map of regions: {measure.label}", _open)
    explain_colours(table, measure, result, region_words.weighted(weighting, result))
    if chosen or len(regions) == 1:
        chosen = chosen or regions[0]
        row = table.loc[chosen.code]
        with st.container(border=True, key="region-details"):
            show_figures(row, chosen.full_name, result)
            if row["tested"]:
                show_totals(result, row, chosen)
            show_region_kinds(result, chosen, weighting)
            if row["tested"]:
                show_outlook(result, lambda: station_weights(result, chosen, weighting).to_dict())
                if st.button("Get its report"):
                    _go_to_report(chosen, weighting)
    _show_ranking(result, table, measure)


def _show_ranking(result: Result, table: pd.DataFrame, measure: Measure) -> None:
    st.subheader("Ranking", anchor=False)
    st.caption("Only firm findings are ranked. Tick a row, or click the map, to read a region's.")
    ordered = ranked(table, result, measure)
    kinds, values = verdicts.of(ordered, result, measure), verdicts.stated(ordered, measure)
    ranges = ordered.apply(costs.span, axis=1, column=measure.column).where(values.notna(), "")
    is_ranked = verdicts.coloured(ordered, result, measure).notna()
    columns = {
        "Rank": is_ranked.cumsum().where(is_ranked),
        "Region": ordered["name"],
        "Status": kinds.map(verdicts.LABELS),
        measure.title(result): words.rounded(values),
        words.range_label(result): ranges if not measure.own_unit else "",
        "When": costs.timings(ordered, result),
        f"{words.place(result).capitalize()}s with a result": ordered["tested"],
        **confidence_columns(ordered, measure),
        "p-value": words.rounded(ordered["p_value"]),
        "q-value": words.rounded(ordered["q_value"]),
    }
    looks = {name: st.column_config.Column(pinned=True) for name in ("Rank", "Region")}
    show_rows(pd.DataFrame(columns), "ranking", "The regions, ranked", _open, looks)
    in_full = ordered.assign(unit=result.unit)
    name = f"hdiv-{result.spec.decision.kind}-regions.csv"
    offer_csv("Download the ranking as CSV", in_full, name)
