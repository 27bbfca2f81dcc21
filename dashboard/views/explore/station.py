"""One station's result and the evidence for it."""

from collections.abc import Iterator

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import session
from dashboard.figures import station as figures
from dashboard.text import words
from dashboard.text.markup import plain
from dashboard.text.measures import measures_of
from dashboard.views.explore.drivers import show_drivers, show_tipping
from dashboard.views.explore.weather_kinds import show_station_kinds
from dashboard.widgets.charts import show
from dashboard.widgets.outlook import show_outlook
from dashboard.widgets.saved import needs_dataset
from dashboard.widgets.totals import show_totals
from data_pipelines.analysis.drivers import responds_to_warming
from data_pipelines.analysis.evidence import Evidence, evidence, station_weather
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
    st.markdown(f"**{words.status(result, station)}.** {plain(words.station_finding(row, result))}")
    if row["caution"]:
        st.warning(plain(f"{row['caution']}."), icon=":material/warning:")
    if not row["reason"]:
        _show_costs(row, result)
        show_totals(result, row)
    show_outlook(result, lambda: {station: 1.0}, expanded=result.origin == "projection")

    st.markdown("#### The weather")
    show_station_kinds(result, station)
    if session.opened():
        _show_means(row, result)
        return
    periods = session.remembered(station_weather, spec, station)
    for name, cell in zip(result.inputs, _two_abreast(), strict=False):
        values = {period: table[name] for period, table in periods.items()}
        with cell:
            about = result.variables[name]
            show(figures.weather(values, about, names), f"{about.label} by year")
    if row["reason"]:
        return

    shuffles = int(row["permutations"]) if result.is_observed else 0
    found, cells = session.remembered(evidence, spec, station, shuffles), _two_abreast()
    costed = spec.decision.has_action
    if costed:
        with next(cells):
            _show_actions(found, result)
    if result.is_observed:
        with next(cells):
            _show_chance(found, row, result)
    if costed and row["regret"] > 0:
        with next(cells):
            show_drivers(result, station)
    if costed and responds_to_warming(result.inputs, spec.scaling):
        with next(cells):
            show_tipping(result, station)


def _show_means(row: pd.Series, result: Result) -> None:
    """What a saved result knows of a station's weather, and of its test."""
    labels = [result.variables[name].heading for name in result.inputs]
    means = {
        f"Mean of {label}": [float(f"{row[f'{name}_{period}']:.4g}") for name in result.inputs]
        for period, label in words.period_names(result.spec).items()
    }
    st.dataframe(pd.DataFrame(means, labels), placeholder="", alt="The weather of each period")
    if not row["reason"] and result.is_observed:
        st.markdown(words.chance(row, result))
    needs_dataset("Charting each year's weather and the choices", result)


def _two_abreast() -> Iterator[DeltaGenerator]:
    """Or one below the other, where the page is narrow."""
    grid = st.grid(2, min_column_width=340, gap=("small", "large"))
    while True:
        yield grid.cell()


def _show_costs(row: pd.Series, result: Result) -> None:
    costs = [measure for measure in measures_of(result) if not measure.percent_of]
    grid = st.grid(3, min_column_width=280, border=True)
    for measure in costs:
        name = measure.column
        with grid.container(gap="xxsmall"):
            value = plain(f"{words.number(row[name])} {result.unit}")
            st.metric(measure.label, value, help=measure.explanation)
            st.caption(plain(words.cost_context(row, name, result)))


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
    st.markdown(words.chance(row, result))
