"""A visitor's work in the address bar: read on arrival, and written as it changes.

Beside the fields of a ``Link``, an address may have:

``saved``      the saved result that is open, in place of a link
``tested``     1 if the sensitivity test is attached
``zones``      the user's boundaries, and ``borders`` = 1 if they replace ours
``selection``  the shape drawn on the map
``place``      a place's page, with its ``pathway`` and ``period``
``report``     the results of the Reports page, with its ``region``, ``weighting`` and ``format``
"""

from collections.abc import Mapping
from contextlib import suppress

import geopandas as gpd
import streamlit as st

from dashboard.session.cache import cached
from dashboard.session.choices import current_spec, load, pin
from dashboard.session.data import dataset_identity, find_dataset, is_shared, pinned, use_dataset
from dashboard.session.place import place_projection
from dashboard.session.report import CURRENT, report_choice, report_on
from dashboard.session.results import ask_for_sensitivity, has_sensitivity
from dashboard.session.saved import open_saved
from dashboard.visit import Zones, visit
from data_pipelines.analysis.assessment.area import Area
from data_pipelines.errors import UserError
from data_pipelines.limits import MAX_NAME_LENGTH
from data_pipelines.results.world_results import WORLD_RESULTS
from data_pipelines.spec.link import Link, pack_outlines, read_link, unpack_outlines
from data_pipelines.spec.spec import Spec, make_spec

#: Stands for a result that the visitor uploaded, which no address can hold.
_FILE = "file"
_LIVE = "live"


def start() -> None:
    """On a visitor's first page, restore the session from the address."""
    state, query = visit(), st.query_params
    if state.started:
        return
    reported = query["report"].split(",") if query.get("report") else []
    try:
        link = read_link(query)
        _read_shapes(query)
        if "place" in query:
            state.place = query["place"][:MAX_NAME_LENGTH]
            ahead = make_spec({"projection": {n: query.get(n) for n in ("pathway", "period")}})
            state.ahead = ahead.projection
        if link and not find_dataset(link.dataset_identity):
            st.button("Use its settings on another dataset", on_click=load, args=[link.spec])
            raise UserError(
                "It was made with a dataset that is not on this machine, or that has changed "
                f"since. That dataset's identity is {link.dataset_identity[:16]}."
            )
        if _FILE in (query.get("saved"), *reported):
            raise UserError(
                "It showed a result file, which lasts only until the page is closed or reloaded. "
                "Start afresh, and open the file again on Explore or Reports."
            )
    except UserError as error:
        st.button("Start afresh", on_click=load)
        raise UserError(f"This link cannot be opened. {error}") from None
    load(link.spec if link else None)
    if link:
        use_dataset(link.dataset_identity, keep_periods=True)
        if link.versus:
            pin(link.versus)
        if query.get("tested") == "1":
            ask_for_sensitivity(pinned(link.spec))
    if query.get("saved") in WORLD_RESULTS:
        open_saved(query["saved"])
    if reported:
        report_on(query.get("region"), query.get("weighting"))
        choice = report_choice()
        choice.results = [CURRENT if key == _LIVE else key for key in reported]
        choice.ending = query.get("format", choice.ending)
        choice.looked_up = choice.results != [state.saved or CURRENT]


def _read_shapes(query: Mapping[str, str]) -> None:
    state = visit()
    if "zones" in query:
        if len(outlines := unpack_outlines(query["zones"])):
            state.zones = Zones({}, "", None, outlines, query.get("borders") == "1")
        else:
            state.lost_zones = outlines
    if "selection" in query:
        state.selection = next(iter(unpack_outlines(query["selection"]).geometry), None)


def _packed(outlines: gpd.GeoDataFrame) -> tuple[str, bool]:
    return cached(lambda: pack_outlines(outlines), "packed", outlines, outlines.attrs)


def zones_fit_address() -> bool:
    """Whether the user's boundaries, if there are any, would survive a reload."""
    zones = visit().zones
    return zones is None or zones.outlines is None or _packed(zones.outlines)[1]


def _shapes() -> dict[str, str]:
    state, query = visit(), {}
    if state.zones and state.zones.outlines is not None:
        query["zones"] = _packed(state.zones.outlines)[0]
        query |= {"borders": "1"} if state.zones.as_borders else {}
    elif state.lost_zones is not None:
        query["zones"] = _packed(state.lost_zones)[0]
    if state.selection is not None:
        drawn = gpd.GeoDataFrame({"name": ["Selection"]}, geometry=[state.selection])
        query["selection"] = _packed(drawn)[0]
    return query


def _public(key: str) -> str:
    return _LIVE if key == CURRENT else key if key in WORLD_RESULTS else _FILE


def _analysis(spec: Spec, versus: Spec | None = None) -> dict[str, str]:
    if saved := visit().saved:
        return {"saved": _public(saved)}
    tested = {"tested": "1"} if has_sensitivity(spec) else {}
    return Link(dataset_identity(), spec, versus and pinned(versus)).query() | tested


def publish(spec: Spec, versus: Spec | None = None) -> None:
    """Put the analysis in the address bar."""
    st.query_params.from_dict(_analysis(spec, versus) | _shapes())


def publish_place(area: Area) -> None:
    """Put a place's page in the address bar. A zone goes by its name, with the boundaries."""
    region = area.region
    place = {"place": region.name if region.level == "own" else region.code}
    st.query_params.from_dict(place | place_projection().model_dump(exclude_none=True) | _shapes())


def publish_report() -> None:
    """Put the choices of the Reports page in the address bar, with the analysis of Explore."""
    choice, saved, query = report_choice(), visit().saved, {}
    # An upload that the report does not need must not keep its address from opening.
    if saved in WORLD_RESULTS or (not saved and (CURRENT in choice.results or is_shared())):
        with suppress(UserError):  # the page says so, if the report needs these settings
            query = _analysis(current_spec())
    own = {
        "report": ",".join(map(_public, choice.results)),
        "region": choice.region,
        "weighting": choice.weighting,
        "format": choice.ending,
    }
    st.query_params.from_dict(query | {k: value for k, value in own.items() if value} | _shapes())
