"""A result as a matplotlib map, for a notebook."""

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes

from data_pipelines.errors import UserError
from data_pipelines.places import geography
from data_pipelines.results.columns import IN_UNIT
from data_pipelines.results.exports import column_meanings, located
from data_pipelines.results.grades import is_sound
from data_pipelines.results.result import Result


def draw_map(result: Result, column: str, ax: Axes | None) -> Axes:
    """Colour the sound findings by a column, over the outlines of the countries."""
    rows = located(result).dropna(subset="geometry")
    if rows.empty:
        raise UserError("No station has a latitude and longitude, so there is no map.")
    ax = ax or pyplot.figure(figsize=(8, 6), layout="constrained").add_subplot()
    geography.countries().plot(ax=ax, color="#f1f1ee", edgecolor="#b5b8bd", linewidth=0.4)
    shown = is_sound(rows) & rows[column].notna()
    if not shown.all():
        rows[~shown].plot(ax=ax, color="#c4c7cc", markersize=8)
    if shown.any():
        values = rows.loc[shown, column]
        top, signed = values.abs().max(), values.min() < 0
        scale = {"cmap": "RdBu_r", "vmin": -top, "vmax": top} if signed else {"cmap": "viridis_r"}
        bar = {"label": _literal(result.unit) if column in IN_UNIT else "", "shrink": 0.7}
        rows[shown].plot(column, ax=ax, markersize=30, legend=True, legend_kwds=bar, **scale)
    west, south, east, north = rows.total_bounds
    margin = max(0.5, 0.05 * max(east - west, north - south))
    ax.set(xlim=(west - margin, east + margin), ylim=(south - margin, north + margin))
    ax.set_aspect(1 / np.cos(np.radians((south + north) / 2)))
    meaning = column_meanings(result).set_index("column")["meaning"][column]
    simulated = ", on simulated years" if result.is_simulated else ""
    ax.set_title(_literal(f"{meaning}\n{result.about['title']}{simulated}"), fontsize=10)
    ax.set_axis_off()
    return ax


def _literal(text: str) -> str:
    """Escape dollar signs, which matplotlib reads as mathematics."""
    return text.replace("$", r"\$")
