"""What to report on. Another page may set ``report_results`` and ``report_region`` beforehand."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.reports.formats import FORMATS
from data_pipelines.places import geography
from data_pipelines.places.catalogue import (
    WORLD,
    Level,
    Region,
    folded,
    known_regions,
    regions_of,
    regions_with_codes,
)
from data_pipelines.places.weights import WEIGHTINGS
from data_pipelines.results.result import Result
from data_pipelines.results.world_results import WORLD_RESULTS

#: No file can have this name, so no upload has it.
CURRENT = "/current"
_USUAL = "usual"
_WEIGHTING_LABELS = {_USUAL: "Farmland for crops, else area", "equal": "Nothing: all equal"}


@dataclass(frozen=True)
class Order:
    """Everything that decides a report's file."""

    results: list[Result]
    region: Region
    weighting: str | None
    ending: str


def choose_results() -> dict[str, Result]:
    """The chosen results by title, each with its regions."""
    saved, state = session.saved_results(), st.session_state
    titles = {CURRENT: "The analysis on the Explore page"} | {
        key: f"World: {result.spec.decision.title}" if key in WORLD_RESULTS else key
        for key, result in saved.items()
    }
    state.report_results = [key for key in state.get("report_results", [CURRENT]) if key in titles]
    keys = st.multiselect(
        "Results",
        list(titles),
        format_func=titles.__getitem__,
        key="report_results",
        persist_state="session",
        help="Several results make one report, with a summary and a chapter for each.",
    )
    chosen: dict[str, Result] = {}
    for key in keys:
        result = session.current_result() if key == CURRENT else _with_zones(saved[key])
        if not any(result.about == other.about for other in chosen.values()):
            chosen[titles[key]] = result
    return chosen


def _with_zones(saved: Result) -> Result:
    return session.by_region(session.with_zones(saved), saved=True)


def _region_names(results: list[Result]) -> dict[str, tuple[Level, str]]:
    """By code: the analyst's own, the large regions, and the provinces that have a station."""
    names: dict[str, tuple[Level, str]] = {}
    for result in results:
        names |= {own.code: ("own", own.name) for own in regions_of(result, "own", empty=True)}
    for level in ("world", "continent", "country"):
        names |= {code: (level, name) for code, name in known_regions(level)["name"].items()}
    wanted = {code for r in results if r.regions is not None for code in r.regions["code"].tolist()}
    provinces = known_regions("province")
    provinces = provinces[provinces.index.isin([*wanted, st.session_state.get("report_region")])]
    full = provinces["name"] + ", " + provinces["parent"].map(geography.country_name)
    ordered = sorted(full.items(), key=lambda pair: folded(pair[1]))
    return names | {code: ("province", name) for code, name in ordered}


def _choose_region(results: list[Result]) -> Region:
    names, state = _region_names(results), st.session_state
    if state.get("report_region") not in names:
        countries = {code for result in results for code in result.table["country"].unique()} - {""}
        state.report_region = countries.pop() if len(countries) == 1 else WORLD
    code = st.selectbox(
        "Region",
        list(names),
        format_func=lambda code: names[code][1],
        key="report_region",
        persist_state="session",
        filter_mode="contains",
    )
    if (level := names[code][0]) != "own":
        return regions_with_codes(results[0], level, pd.Index([code]))[0]
    own = (region for result in results for region in regions_of(result, "own", empty=True))
    return next(region for region in own if region.code == code)


def choose_order(results: dict[str, Result]) -> Order:
    chosen = list(results.values())
    region = _choose_region(chosen)
    weighting = st.selectbox(
        "Weigh stations by",
        [_USUAL, *WEIGHTINGS],
        format_func=lambda name: _WEIGHTING_LABELS.get(name, name.capitalize()),
        key="report_weighting",
        persist_state="session",
    )
    ending = st.segmented_control(
        "Format",
        list(FORMATS),
        default=".pdf",
        required=True,
        format_func=lambda ending: FORMATS[ending].label,
        key="report_format",
        persist_state="session",
    )
    return Order(chosen, region, None if weighting == _USUAL else weighting, ending)
