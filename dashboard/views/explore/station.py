"""One station's result and the evidence for it."""

from collections.abc import Iterator

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import session
from dashboard.figures import station as figures
from dashboard.text import costs, statements, words
from dashboard.text.markup import plain
from dashboard.text.measures import MEASURES, measures_of
from dashboard.views.explore.drivers import show_drivers, show_tipping
from dashboard.views.explore.weather_kinds import show_station_kinds
from dashboard.widgets.charts import show
from dashboard.widgets.finding import show_costs
from dashboard.widgets.outlook import show_outlook
from dashboard.widgets.saved import needs_dataset
from dashboard.widgets.totals import show_totals
from data_pipelines.analysis.drivers import responds_to_warming
from data_pipelines.analysis.evidence import Evidence, evidence, station_record
from data_pipelines.places import geography
from data_pipelines.results.result import Result
from hdiv_core.periods.rules import Allocate


def point_to_station(result: Result, station: str) -> None:
    """One line above the map, since the station's panel may be out of sight below it."""
    st.markdown(f"[{words.status(result, station)}: see why](#station)", width="content")


def show_station(result: Result, station: str) -> None:
    row, spec = result.table.loc[station], result.spec
    names = words.period_names(spec)
    place = ", ".join(filter(None, [row["name"], geography.country_name(row["country"])]))
    st.header(plain(place), anchor="station")
    said = statements.station_finding(row, result, priced=False)
    st.markdown(f"**{words.status(result, station)}.** {plain(said)}")
    if not row["reason"]:
        show_costs(row, result)
        show_totals(result, row)
    show_outlook(result, lambda: {station: 1.0}, expanded=result.origin == "projection")

    st.markdown("#### The weather")
    if row["caution"]:
        st.caption(plain(f"{row['caution']}."))
    show_station_kinds(result, station)
    if session.opened() or result.is_simulated:
        _show_means(row, result)
    else:
        record = session.remembered(station_record, spec, station)
        for name, cell in zip(result.inputs, _two_abreast(), strict=False):
            with cell:
                about = result.variables[name]
                show(figures.weather(record, name, about, names), f"{about.label} by year")
    if session.opened():
        needs_dataset("Charting each year's weather and the choices", result)
    elif not row["reason"]:
        _show_evidence(row, result, station)


def _show_evidence(row: pd.Series, result: Result, station: str) -> None:
    """Charts that point to a choice are advice too, so a low grade withholds them."""
    spec, shuffles = result.spec, int(row["permutations"]) if result.is_observed else 0
    found, cells = session.remembered(evidence, spec, station, shuffles), _two_abreast()
    advised = spec.decision.has_action and costs.is_stated(row, MEASURES["regret"])
    if advised:
        with next(cells):
            _show_actions(found, result)
    if result.is_observed:
        with next(cells):
            _show_chance(found, row, result)
    if advised and row["changed"]:
        show_drivers(result, station, cells)
    # A projection has its own view of every warming, and the world model's past has that too.
    warms = responds_to_warming(result.inputs, spec.scaling)
    if advised and warms and result.origin in ("observed", "what-if"):
        with next(cells):
            show_tipping(result, station)


def _show_means(row: pd.Series, result: Result) -> None:
    """Show the means in place of yearly values, for simulated years or a saved result."""
    labels = [result.variables[name].heading for name in result.inputs]
    kind = "Simulated mean" if result.is_simulated else "Mean"
    means = {
        f"{kind}, {label}": [float(f"{row[f'{name}_{period}']:.4g}") for name in result.inputs]
        for period, label in words.period_names(result.spec).items()
    }
    st.dataframe(pd.DataFrame(means, labels), placeholder="Unknown", alt="Each period's weather")
    if not row["reason"] and result.is_observed:
        st.markdown(statements.chance(row, result))


def _two_abreast() -> Iterator[DeltaGenerator]:
    """Cells side by side, or stacked where the page is narrow."""
    grid = st.grid(2, min_column_width=340, gap=("small", "large"))
    while True:
        yield grid.cell()


def _show_actions(found: Evidence, result: Result) -> None:
    decision, names = result.spec.decision, words.period_names(result.spec)
    sign = -1 if decision.gain else 1
    title = f"{decision.gain or 'Expected loss'} ({result.unit})"
    st.markdown("#### The choices")
    st.caption("A star marks each period's best choice.")
    if isinstance(rule := found.problem.rule, Allocate):
        if len(found.plans) > 1:
            figure = figures.reallocation(found, rule.stiffness[0], result.unit, names)
            show(figure, "The cost of moving less or more land than is best, in each period")
        shares = (100 * found.plans).set_axis([f"{name} (%)" for name in names.values()], axis=1)
        means = found.mean_losses
        shares[f"Change in its value ({result.unit})"] = means["before"] - means["after"]
        table = shares.sort_values(shares.columns[0], ascending=False).rename_axis(None).round(1)
        st.dataframe(table, alt="Each crop's best share of the land, and its change in earnings")
    elif axes := decision.axes(list(found.mean_losses.index)):
        for axis, places in axes.items():
            figure = figures.profile(found, axis, places, sign, title, names)
            show(figure, f"{title} against {axis}")
    else:
        show(figures.options(found, sign, title, names), f"{title} of each option")


def _show_chance(found: Evidence, row: pd.Series, result: Result) -> None:
    st.markdown("#### Could it be chance?")
    tested = next(m for m in measures_of(result) if m.column == "h_divergence")
    label = f"{tested.label} ({result.unit})"
    figure = figures.chance(found.shuffled, row["h_divergence"], row["chance_level"], label)
    show(figure, "The real periods among shuffled ones")
    st.markdown(statements.chance(row, result))
