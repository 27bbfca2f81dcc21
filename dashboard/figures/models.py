"""Figures and tables about a crop model: its skill, its checks, its responses and its prices."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.figures.style import GREY, SERIES, chart
from dashboard.text.crop_models import VERDICTS
from dashboard.text.markup import chart_text
from data_pipelines.crops.base import CropModel
from data_pipelines.crops.calories import ENERGY
from data_pipelines.crops.mean_model import MeanWeatherModel
from data_pipelines.places import geography
from data_pipelines.weather.variables import VARIABLES
from hdiv_core.periods.comparison import FALSE_DISCOVERY_RATE

CURVE_POINTS = 80
CHECK_MARKS = {
    "p_yield": ("Harvests depend on the weather", "circle", SERIES[0]),
    "p_residual": ("The model's errors do", "diamond", SERIES[1]),
}


def skill_chart(model: CropModel) -> go.Figure:
    """Each crop's world score, and the score that it needs. Zero is a guess without weather."""
    score, needed = model.world_skill
    order = score.argsort()
    crops = [chart_text(model.crops[k]) for k in order]
    figure = chart("Ups and downs of the harvest explained (%)", height=90 + 24 * len(crops))
    hover = "%{y}: %{x:.1f}%"
    figure.add_bar(
        x=100 * score[order],
        y=crops,
        orientation="h",
        name="World score",
        marker_color=np.where(model.has_skill[order], SERIES[0], GREY),
        showlegend=False,
        hovertemplate=hover,
    )
    figure.add_scatter(
        x=100 * needed[order],
        y=crops,
        mode="markers",
        name="Score needed for some skill; crops below it are grey",
        marker={"symbol": "line-ns", "size": 16, "line": {"width": 2.5, "color": SERIES[1]}},
        hovertemplate=hover,
    )
    return figure.update_yaxes(dtick=1).update_layout(showlegend=True)


def checks_chart(checks: pd.DataFrame) -> go.Figure:
    """Each crop's two q-values, with stronger evidence further right. Filled marks are detected."""
    table = checks.sort_values("p_yield", ascending=False)
    figure = chart("Risk of a false alarm (q-value)", height=110 + 24 * len(table))
    for name, (label, symbol, colour) in CHECK_MARKS.items():
        symbols = np.where(table[name] <= FALSE_DISCOVERY_RATE, symbol, f"{symbol}-open")
        marker = {"color": colour, "size": 11, "line": {"width": 1.5, "color": colour}}
        # The legend would otherwise take the first crop's mark, which may be an open one.
        filled = marker | {"symbol": symbol}
        figure.add_scatter(x=[None], y=[None], mode="markers", name=label, marker=filled)
        figure.add_scatter(
            x=100 * table[name],
            y=[chart_text(crop) for crop in table.index],
            mode="markers",
            marker=marker | {"symbol": symbols},
            showlegend=False,
            hovertemplate=f"%{{y}}: %{{x:.2~r}}%<extra>{label}</extra>",
        )
    figure.add_vline(100 * FALSE_DISCOVERY_RATE, line={"color": GREY, "width": 1, "dash": "dot"})
    ticks = {100: "100%", 30: "30%", 10: "10%: detected →", 3: "3%", 1: "1%", 0.3: "0.3%"}
    figure.update_xaxes(
        type="log",
        range=[2.1, np.log10(min(100 * table.min(axis=None), 1)) - 0.15],
        tickvals=list(ticks),
        ticktext=list(ticks.values()),
    )
    figure.update_yaxes(type="category", showgrid=True, dtick=1)
    return figure.update_layout(legend_itemclick=False, legend_itemdoubleclick=False)


def skill_table(model: CropModel, country: str) -> pd.DataFrame:
    """Skill in percent, with the verdict that results go by in the country and what decides it."""
    arrays, (score, needed) = model.arrays.sel(country=country), model.world_skill
    columns = {
        "Verdict here": [VERDICTS[bool(has)] for has in model.has_skill_in(np.array([country]))[0]],
        "Score here": 100 * arrays["national_skill"],
        "Needed here": 100 * model.needed_in_country,
        "World score": 100 * score,
        "Needed in the world": 100 * needed,
        "Share of the area": 100 * arrays["area_share"],
    }
    table = pd.DataFrame({name: np.asarray(values) for name, values in columns.items()})
    table.index = pd.Index(model.crops, name="Crop")
    return table.sort_values("Share of the area", ascending=False)


def axis_title(model: CropModel, feature: str) -> str:
    variable = VARIABLES[feature]
    span = "growing season" if model.season_months else "year"
    return f"{variable.label} of the {span} ({variable.unit})"


def response_chart(model: MeanWeatherModel, crop: str, feature: str, country: str) -> go.Figure:
    """Yield across the training range of one feature, against that in the country's usual weather.

    The other features stay at the country's usual, or mid-range where that is unknown.
    """
    arrays, axis = model.arrays.sel(crop=crop, country=country), model.features.index(feature)
    low, high = arrays["low"].to_numpy(), arrays["high"].to_numpy()
    normal = arrays["normal"].to_numpy()
    weather = np.tile(np.where(np.isnan(normal), (low + high) / 2, normal), (CURVE_POINTS + 1, 1))
    weather[1:, axis] = np.linspace(low[axis], high[axis], CURVE_POINTS)
    lines = {"": ("Shared by all countries", {"color": GREY, "dash": "dash"})}
    if np.nan_to_num(arrays["national_slope"]).any():
        lines[country] = f"In {geography.country_name(country)}", {"color": SERIES[0]}

    figure = chart(axis_title(model, feature), "Change in yield (%)")
    for place, (name, line) in lines.items():
        effect = model.response(weather[None], np.array([place]))[0, :, model.crops.index(crop)]
        figure.add_scatter(
            x=weather[1:, axis],
            y=100 * np.expm1(effect[1:] - effect[0]),
            mode="lines",
            name=chart_text(name),
            line=line,
            hovertemplate="%{x:,.1f}: %{y:+.1f}%<extra></extra>",
        )
    if low[axis] <= normal[axis] <= high[axis]:
        figure.add_scatter(
            x=[normal[axis]],
            y=[0],
            mode="markers",
            name="Its usual weather",
            marker={"color": SERIES[1], "size": 10},
            hovertemplate="%{x:,.1f}<extra></extra>",
        )
    return figure.update_layout(showlegend=True)


def value_table(model: CropModel, country: str) -> pd.DataFrame:
    """What the crops that a country grows yield and fetch there, the most grown first."""
    arrays = model.arrays.sel(country=country)
    table = pd.DataFrame(
        {
            "Recent yield (t/ha)": arrays["recent_yield"].to_numpy().round(1),
            "Price used (USD/t)": model.prices(np.array([country]))[0].round(),
            "Price from": np.where(arrays["price"].notnull(), "FAO", "World median, scaled"),
            "World median (USD/t)": arrays["world_price"].to_numpy().round(),
            "Food energy (kcal/kg)": [1000 * ENERGY.get(crop, np.nan) for crop in model.crops],
        },
        pd.Index(model.crops, name="Crop"),
    )
    shares = arrays["area_share"].to_series().sort_values(ascending=False)
    return table.loc[shares.index[shares > 0]].rename_axis("Crop")
