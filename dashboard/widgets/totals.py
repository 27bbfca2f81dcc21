"""A place's standard, its totals in money and the cost of waiting, with the user's own amounts."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.text import costs, standards, totals, words
from dashboard.text.markup import plain
from dashboard.text.measures import MEASURES
from dashboard.text.phrases import amount
from dashboard.widgets.messages import show_error
from dashboard.widgets.outlook import can_advise
from dashboard.widgets.saved import needs_dataset
from data_pipelines.analysis.by_region import figures_of
from data_pipelines.analysis.outlook.decades import costs_by_decade
from data_pipelines.analysis.outlook.place import as_projection
from data_pipelines.analysis.totals import given_amounts
from data_pipelines.analysis.waiting import with_waiting
from data_pipelines.decisions.base import EXPOSURE_UNITS
from data_pipelines.errors import UserError
from data_pipelines.places.catalogue import Region
from data_pipelines.results.result import Result
from data_pipelines.spec.spec import MOST_DISCOUNT_PERCENT, Spec


def show_totals(result: Result, row: pd.Series, region: Region | None = None) -> None:
    """For a station's row, or for a region's."""
    decision, is_stated = result.spec.decision, costs.is_stated(row, MEASURES["damage"])
    if not decision.has_action:
        return
    if not is_stated and decision.standard is None:  # a total may still be wanted for a region
        _edit_amount(result, row, region)
        return
    is_new = region is not None or decision.kind != "cooling"  # else it is the advice
    if is_new and (lead := standards.lead(row, result)):
        st.markdown(f"**{plain(lead)}**")
    for sentences in (
        [standards.failures(row, result), standards.current_cost(row, result)],
        [totals.totals(row, result)],
    ):
        if any(sentences):
            st.markdown(plain(" ".join(sentences).strip()))
    basis = totals.assumptions(row, result) if totals.totals(row, result) else ""
    if notes := f"{basis} {totals.unused(result)}".strip():
        st.caption(plain(notes))
    _edit_amount(result, row, region)
    _show_waiting(result, row, region)


def _edit_amount(result: Result, row: pd.Series, region: Region | None) -> None:
    if (exposure := result.spec.decision.exposure()) is None or session.opened():
        return
    place, name = str(row.name), row["name"]
    if region is not None:
        place, name = region.name if region.level == "own" else region.code, region.name
    given, unit = given_amounts(result), EXPOSURE_UNITS[exposure.name]
    usual = "Needed for a total" if pd.isna(row["exposure"]) else f"About {amount(row['exposure'])}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input(
            plain(f"Your figure for {name} ({unit})"),
            0.0,
            1e13,
            given.get(place),
            1000.0,
            "%.0f",
            placeholder=usual,
            width=340,
            help="It replaces any estimate, and the page's address and the settings keep it. A "
            "country's or province's amount is shared among the places in it.",
            **session.bound("exposure", exposure.name, place),
        )
        if given:
            st.button(f"Forget your {words.counted(len(given), 'figure')}", on_click=_forget)


def _forget() -> None:
    session.choose(("exposure",), None)
    session.redraw()


def _show_waiting(result: Result, row: pd.Series, region: Region | None) -> None:
    """Worked out only once the user opens it, unless the result has it."""
    title, icon = "When the plan expires, and what waiting costs", ":material/hourglass_top:"
    is_asked = result.spec.decision.standard is not None and region is None
    with (box := st.expander(title, is_asked, key="waiting", on_change="rerun", icon=icon)):
        if not box.open:
            return
        if not session.opened():
            try:
                stations = [str(row.name)] if region is None else region.stations
                if not can_advise(as_projection(result.spec), dict.fromkeys(stations, 1.0)):
                    return
                row = _with_waiting(result, row, region)
            except UserError as error:
                show_error(error)
                return
        elif pd.isna(row["waiting_5"]):
            needs_dataset("The cost of waiting", result)
            return
        said = f"{standards.expiry(row, result)} {totals.waiting(row, result)}".strip()
        st.markdown(plain(said or "There is no projection for this decision here."))
        if totals.waiting(row, result) and not session.opened():
            st.number_input(
                "Discount rate (% a year)",
                0.0,
                MOST_DISCOUNT_PERCENT,
                result.spec.discount_percent,
                0.5,
                "%g",
                width=200,
                **session.bound("discount_percent"),
            )


def _with_waiting(result: Result, row: pd.Series, region: Region | None) -> pd.Series:
    stations = [row.name] if region is None else result.tested.index.intersection(region.stations)
    # The costs by decade do not depend on these, so a change of them finds the costs in the cache.
    usual = {name: Spec.model_fields[name].default for name in ("discount_percent", "exposure")}
    with st.spinner("Projecting each decade", show_time=True):
        spec, heavy = result.spec.model_copy(update=usual), len(stations) > 1
        costs = session.remembered(costs_by_decade, spec, list(stations), heavy=heavy)
    result = with_waiting(replace(result, regions=None), costs)
    if region is None:
        return result.table.loc[row.name]
    return figures_of(None, result, [region]).set_index("weighting").loc[row["weighting"]]
