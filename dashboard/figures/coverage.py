"""Where and when a dataset has values."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import xarray as xr

from dashboard.figures import style
from dashboard.figures.basemap import View, base_map
from dashboard.figures.station_map import add_stations, marker_size
from dashboard.text import words
from dashboard.text.markup import chart_text
from data_pipelines.weather.dataset import variables_of
from data_pipelines.weather.variables import described


def coverage_map(stations: pd.DataFrame) -> go.Figure:
    """``stations`` has positions, ``years`` with a value, and ``broken`` for a suspected break."""
    view = View.around(stations["lat"], stations["lon"])
    figure, size = base_map(view, 460), marker_size(len(stations))
    empty, broken = stations["years"] == 0, stations["broken"]
    for label, members, symbol, relative in (
        ("No complete year", empty, "x-thin", 0.4),
        ("Suspected break", broken, "triangle-up", 0.8),
        ("No break found", ~empty & ~broken, "circle", 0.7),
    ):
        rows = stations[members]
        marker = {"symbol": symbol, "size": size * relative, "color": style.GREY}
        marker["line"] = {"width": 0.8, "color": style.GREY}
        hover = [f"{words.counted(years, 'year')}. {label}" for years in rows["years"]]
        add_stations(
            figure, view, rows, hover, label, marker, rows["years"] if rows["years"].any() else None
        )
    return figure.update_coloraxes(
        cmin=0,
        colorscale=style.SEQUENTIAL,
        colorbar={"title": "Years", "thickness": 12, "len": 0.75},
    )


def years_by_variable(dataset: xr.Dataset) -> go.Figure:
    """How many stations have each variable in each year."""
    names = variables_of(dataset)
    counts = np.array([dataset[name].count("station") for name in names], dtype=float)
    figure = style.chart(height=max(170, 70 + 24 * len(names)))
    figure.add_heatmap(
        x=dataset["year"].to_numpy(),
        y=[chart_text(described(dataset.attrs)[name].label) for name in names],
        z=np.where(counts > 0, counts, np.nan),
        zmin=0,
        ygap=3,
        colorscale=style.SEQUENTIAL,
        colorbar={"title": "Stations", "thickness": 12},
        hovertemplate="%{y} in %{x}: %{z:,} stations<extra></extra>",
        hoverongaps=False,
    )
    figure.update_xaxes(tickformat="d", dtick=1 if dataset.sizes["year"] < 10 else None)
    return figure.update_yaxes(autorange="reversed", showgrid=False)
