"""Previews of the user's own decisions."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go
import xarray as xr

from dashboard.figures import style
from dashboard.text import phrases
from dashboard.text.markup import chart_text
from data_pipelines.decisions.base import Setup
from data_pipelines.decisions.custom.formula import MAX_LOSS, Formula
from data_pipelines.weather.variables import Variable, described

_PLACES = np.array([0.1, 0.5, 0.9])


def formula_preview(formula: Formula, dataset: xr.Dataset, setup: Setup) -> go.Figure:
    """The mean loss of each choice, where the first input is low, middling and high."""
    first, about = dataset[setup.inputs[0]], described(dataset.attrs)[setup.inputs[0]]
    years = dataset[setup.inputs].to_dataarray().notnull().all("variable").sum("year")
    means = (first.sum("year") / first.count("year")).to_numpy()
    long = np.flatnonzero(years >= max(int(years.max()) / 2, 1))
    figure = style.chart("Your choice, a", f"Mean loss ({chart_text(formula.unit)})", height=260)
    if not len(long):
        return figure
    stations = long[np.argsort(means[long])][np.unique((len(long) * _PLACES).astype(int))]
    weather = formula.inputs(dataset.isel(station=stations), setup)
    weather.coords["observed"] = "year", np.ones(weather.sizes["year"], bool)
    losses = formula.problem(weather, setup).losses
    actions = np.array(formula.action_values())
    order = np.argsort(actions)
    curves = losses.where(abs(losses) < MAX_LOSS).mean("year").to_numpy()
    for station, curve, colour in zip(stations, curves, style.SERIES, strict=False):
        place = dataset["name"].item(station) or dataset["station"].item(station)
        figure.add_scatter(
            x=actions[order],
            y=curve[order],
            mode="lines" if len(actions) > 12 else "lines+markers",
            line_color=colour,
            name=chart_text(f"{place}, {phrases.number(means[station])} {about.unit}"),
        )
    return figure.update_layout(legend_title=chart_text(about.label))


def payoff_preview(
    about: Variable, unit: str, points: Sequence[float], payoffs: Mapping[str, Sequence[float]]
) -> go.Figure:
    figure = style.chart(chart_text(about.heading), f"Payoff ({chart_text(unit)})", height=260)
    for index, (option, values) in enumerate(payoffs.items()):
        colour = style.SERIES[index % len(style.SERIES)]
        figure.add_scatter(
            x=list(points), y=list(values), name=chart_text(option), line_color=colour
        )
    return figure
