"""Previews of the analyst's own decisions."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go
import xarray as xr

from dashboard.figures import style
from dashboard.text.markup import chart_text
from data_pipelines.decisions.custom.formula import MAX_LOSS, Formula
from data_pipelines.weather.variables import VARIABLES


def formula_preview(formula: Formula, dataset: xr.Dataset, inputs: list[str]) -> go.Figure:
    """The loss against the choice, in a low, a middle and a high year of the first input."""
    actions = np.sort(formula.action_values())
    middle = {name: float(dataset[name].median()) for name in inputs}
    about = VARIABLES[inputs[0]]
    figure = style.chart("Your choice, a", f"Loss ({chart_text(formula.unit)})", height=260)
    levels = dataset[inputs[0]].quantile([0.1, 0.5, 0.9]).to_numpy()
    for level, colour in zip(levels, style.SERIES, strict=False):
        losses = formula.evaluate(actions, {**middle, inputs[0]: level})
        figure.add_scatter(
            x=actions,
            y=np.where(np.abs(losses) < MAX_LOSS, losses, np.nan),
            mode="lines" if len(actions) > 12 else "lines+markers",
            line_color=colour,
            name=f"{level:,.4g} {about.unit}" if level > 100 else f"{level:.1f} {about.unit}",
        )
    return figure.update_layout(legend_title=about.label)


def payoff_preview(
    variable: str, unit: str, points: Sequence[float], payoffs: Mapping[str, Sequence[float]]
) -> go.Figure:
    about = VARIABLES[variable]
    figure = style.chart(
        f"{about.label} ({about.unit})", f"Payoff ({chart_text(unit)})", height=260
    )
    for index, (option, values) in enumerate(payoffs.items()):
        colour = style.SERIES[index % len(style.SERIES)]
        figure.add_scatter(
            x=list(points), y=list(values), name=chart_text(option), line_color=colour
        )
    return figure
