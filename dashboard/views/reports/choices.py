"""What to report on. Another page may set it up beforehand, with ``session.report_on``."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.reports.formats import FORMATS
from dashboard.text import words
from dashboard.text.markup import plain
from dashboard.widgets.saved import offer_result_upload, saved_titles
from data_pipelines.analysis.by_region import with_boundaries
from data_pipelines.errors import UserError
from data_pipelines.places import geography
from data_pipelines.places.boundaries import SELECTION, drawn_region
from data_pipelines.places.catalogue import (
    WORLD,
    Level,
    Region,
    folded,
    known_regions,
    regions_of,
    regions_with_codes,
)
from data_pipelines.places.search import find_region
from data_pipelines.places.weights import weightings_of
from data_pipelines.results.result import Result

_USUAL = "usual"


@dataclass(frozen=True)
class Order:
    """Everything that decides a report's file. The results are by title."""

    titled: dict[str, Result]
    region: Region
    weighting: str | None
    ending: str

    @property
    def results(self) -> list[Result]:
        return list(self.titled.values())


def _titles() -> dict[str, str]:
    if session.opened():
        return saved_titles()
    live = "Explore's analysis"
    with suppress(UserError):  # which is shown if this one is chosen
        live = f"Explore: {words.title(session.current_spec())}"
    return {session.CURRENT: live} | saved_titles()


def choose_results() -> dict[str, Result]:
    """The chosen results by title, each with its regions."""
    choice, titles = session.report_choice(), _titles()

    def use(keys: list[str]) -> None:
        choice.results, choice.weighting, choice.looked_up = keys, None, False
        session.redraw()

    choice.results = [key for key in choice.results if key in titles]
    st.multiselect(
        "Results",
        list(titles),
        choice.results,
        titles.__getitem__,
        help="Several results make one report, with a summary and a chapter for each.",
        **session.control(use, "report-results"),
    )
    return {titles[key]: _result(key) for key in choice.results}


def offer_upload() -> None:
    def use(name: str) -> None:
        session.report_on(results=[name])
        session.report_choice().looked_up = False

    with st.popover("A colleague's result", icon=":material/upload_file:"):
        offer_result_upload(use)


def _result(key: str) -> Result:
    if key == session.CURRENT:
        return session.current_result()
    return session.by_region(session.with_zones(session.saved_result(key)), saved=True)


def _region_names(results: list[Result], chosen: str | None) -> dict[str, tuple[Level, str]]:
    """By key: the user's own, the large regions, and the provinces that have a station."""
    names: dict[str, tuple[Level, str]] = {}
    if session.visit().selection is not None:
        names[SELECTION] = "own", "Your selection on the map"
    for result in results:
        for own in regions_of(result, "own", empty=True):
            names.setdefault(session.region_key(own), ("own", own.name))
    wanted = {code for r in results if r.regions is not None for code in r.regions["code"].tolist()}
    # An analysis of one region says nothing of any other, not even that it has no station.
    everywhere = not all(result.spec.region for result in results)
    for level in ("world", "continent", "country"):
        known = known_regions(level)["name"].items()
        names |= {code: (level, name) for code, name in known if everywhere or code in wanted}
    provinces = known_regions("province")
    provinces = provinces[provinces.index.isin([*wanted, everywhere and chosen])]
    full = provinces["name"] + ", " + provinces["parent"].map(geography.country_name)
    ordered = sorted(full.items(), key=lambda pair: folded(pair[1]))
    return names | {code: ("province", name) for code, name in ordered}


def _usual_region(results: list[Result]) -> str:
    if all(result.spec.region for result in results):
        return find_region(replace(results[0], boundaries=None), str(results[0].spec.region)).code
    countries = {code for result in results for code in result.table["country"].unique()} - {""}
    return countries.pop() if len(countries) == 1 else WORLD


def _choose_region(results: list[Result]) -> tuple[Level, str] | None:
    """A region's level and key, or None while the one that was asked for is not on hand."""
    choice = session.report_choice()
    names = _region_names(results, choice.region)
    key = choice.region or _usual_region(results)
    known = key in names
    st.selectbox(
        "Region",
        list(names),
        list(names).index(key) if known else None,
        lambda key: names[key][1],
        filter_mode="contains",
        **session.control(partial(setattr, choice, "region"), "report-region", str(known)),
    )
    if known:
        return names[key][0], key
    missing = "your selection on the map" if key == SELECTION else f"“{key.removeprefix('own:')}”"
    st.warning(
        plain(f"The report was on {missing}, which is not among these regions. Choose another."),
        icon=":material/polyline:",
    )
    return None


def _with_selection(result: Result, *, saved: bool) -> Result:
    if (shape := session.visit().selection) is None:  # the result has one of its own
        return result
    return session.by_region(with_boundaries(result, drawn_region(result, shape)), saved=saved)


def _choose_weighting(results: list[Result]) -> None:
    choice = session.report_choice()

    def use(name: str) -> None:
        choice.weighting = None if name == _USUAL else name

    usual = words.listed(sorted({result.default_weighting for result in results}))
    labels = {_USUAL: f"The usual: {usual}"} | {
        name: "Nothing: all equal" if name == "equal" else name.capitalize()
        for name in weightings_of(results[0])
        if all(name in weightings_of(result) for result in results)
    }
    choice.weighting = choice.weighting if choice.weighting in labels else None
    st.selectbox(
        f"Weigh {words.place(results[0])}s by",
        list(labels),
        list(labels).index(choice.weighting or _USUAL),
        labels.__getitem__,
        **session.control(use, "report-weighting"),
    )


def choose_order(results: dict[str, Result]) -> Order | None:
    choice = session.report_choice()
    found = _choose_region(list(results.values()))
    _choose_weighting(list(results.values()))
    choice.ending = choice.ending if choice.ending in FORMATS else ".pdf"
    st.segmented_control(
        "Format",
        list(FORMATS),
        default=choice.ending,
        required=True,
        format_func=lambda ending: FORMATS[ending].label,
        **session.control(partial(setattr, choice, "ending"), "report-format"),
    )
    if found is None:
        return None
    level, key = found
    if key == SELECTION:
        results = {
            title: _with_selection(result, saved=source != session.CURRENT)
            for source, (title, result) in zip(choice.results, results.items(), strict=True)
        }
    if level == "own":
        own = (one for result in results.values() for one in regions_of(result, level, empty=True))
        region = next(one for one in own if session.region_key(one) == key)
    else:
        region = regions_with_codes(next(iter(results.values())), level, pd.Index([key]))[0]
    return Order(results, region, choice.weighting, choice.ending)
