"""One place up to 2100: its weather, its best action in any climate, and its cost by decade."""

import calendar

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from dashboard.figures import style
from dashboard.text import outlook as text
from dashboard.text import phrases
from dashboard.text.markup import chart_text
from data_pipelines.analysis.outlook.place import pathway_of
from data_pipelines.analysis.outlook.plane import Plane
from data_pipelines.analysis.outlook.surfaces import Surface
from data_pipelines.analysis.outlook.weather import WeatherOutlook
from data_pipelines.climate.projection import FIRST_YEAR, LAST_OBSERVED, LAST_YEAR
from data_pipelines.results.result import NEGLIGIBLE
from data_pipelines.weather.variables import VARIABLES

#: From cool to hot, like the IPCC's, but visible on a dark page too.
PATHWAY_COLOURS = {
    "ssp119": "#56B4E9",
    "ssp126": "#2F7FC1",
    "ssp245": "#E69F00",
    "ssp370": "#D55E00",
    "ssp585": "#C2417A",
}
HEIGHT = 340
#: A smaller % of the land, if it moves, stays pale.
_LARGE_SHARE = 5
#: The plane is light in both themes, and its points and labels are dark.
_INK = "#1f2933"
_LESS, _SAME, _MORE = "#67a9cf", "#f7f5f0", "#ef8a4c"
_OPTION_COLOURS = ("#a6cee3", "#fdbf6f", "#b2df8a", "#cab2d6", "#fb9a99", "#ffed8f", "#8dd3c7")


def _faint(colour: str, opacity: float = 0.2) -> str:
    return "rgba({}, {}, {}, {})".format(*hex_to_rgb(colour), opacity)


def _add_band(figure: go.Figure, x: list, spread: pd.DataFrame, colour: str, name: str) -> None:
    figure.add_scatter(
        x=x + x[::-1],
        y=[*spread["high"], *spread["low"].iloc[::-1]],
        mode="none",
        fill="toself",
        fillcolor=_faint(colour),
        hoverinfo="skip",
        name=name,
        showlegend=bool(name),
    )


def _add_mean(figure: go.Figure, x: list, spread: pd.DataFrame, unit: str, **look: object) -> None:
    digits = ",.1f" if unit == "°C" else ",.0f"
    figure.add_scatter(
        x=x,
        y=spread["mean"].to_numpy(),
        customdata=spread[["low", "high"]].to_numpy(),
        mode="lines",
        hovertemplate=f"%{{x}}: %{{y:{digits}}} {unit} (%{{customdata[0]:{digits}}} to "
        f"%{{customdata[1]:{digits}}})<extra>%{{fullData.name}}</extra>",
        **look,
    )


def _apart(values: list[float], gap: float) -> np.ndarray:
    """Places for labels near the values and in their order, at least ``gap`` apart."""
    order, steps = np.argsort(values), gap * np.arange(len(values))
    bare = np.sort(values) - steps
    level = (np.maximum.accumulate(bare) + np.minimum.accumulate(bare[::-1])[::-1]) / 2
    return (level + steps)[np.argsort(order)]


def century(outlook: WeatherOutlook) -> go.Figure:
    """The past, every pathway's mean, and the spread of the models on the chosen one."""
    about, chosen = VARIABLES[outlook.variable], pathway_of(outlook.spec)
    figure = style.chart("", f"{about.label} ({about.unit})", height=HEIGHT)
    past = outlook.pathways[chosen].loc[:LAST_OBSERVED]
    _add_band(figure, list(past.index), past, style.GREY, "")
    look = {"line": {"color": style.GREY, "width": 1.5}, "name": "Models", "showlegend": False}
    _add_mean(figure, list(past.index), past, about.unit, **look)
    future = outlook.pathways[chosen].loc[LAST_OBSERVED:]
    label = f"{text.MODEL_RANGE}, {text.pathway_code(chosen)}"
    _add_band(figure, list(future.index), future, PATHWAY_COLOURS[chosen], label)
    for pathway, spread in outlook.pathways.items():
        line = {"color": PATHWAY_COLOURS[pathway], "width": 3 if pathway == chosen else 1.3}
        look = {"line": line, "name": text.pathway_code(pathway), "showlegend": False}
        _add_mean(figure, list(future.index), spread.loc[LAST_OBSERVED:], about.unit, **look)
    records = {
        "Observed years": (outlook.observed, "markers"),
        "Estimated trend": (outlook.estimated, "lines"),
    }
    for name, (values, mode) in records.items():
        if len(values):
            figure.add_scatter(
                x=values.index,
                y=values.to_numpy(),
                mode=mode,
                name=name,
                marker={"color": style.TEXT, "size": 4.5, "opacity": 0.75},
                line={"color": style.TEXT, "width": 2, "dash": "dash"},
                hovertemplate=f"%{{x}}: %{{y:,.1f}} {about.unit}<extra>{name}</extra>",
            )
    drawn = np.concatenate([trace.y for trace in figure.data])
    ends = [spread["mean"].iloc[-1] for spread in outlook.pathways.values()]
    for pathway, y in zip(outlook.pathways, _apart(ends, np.ptp(drawn) / 17), strict=True):
        font = {"color": PATHWAY_COLOURS[pathway], "size": 12}
        figure.add_annotation(
            x=1, y=y, xref="paper", xanchor="left", text=text.pathway_code(pathway), font=font
        )
    figure.update_annotations(showarrow=False)
    figure.update_layout(margin_r=62, legend_traceorder="reversed", yaxis_tickformat=",~g")
    return figure.update_xaxes(range=[FIRST_YEAR - 2, LAST_YEAR], tick0=1950, dtick=25)


def seasons(outlook: WeatherOutlook) -> go.Figure:
    """Each month today, and in the projection with the spread of the models."""
    about, table = VARIABLES[outlook.variable], outlook.seasons
    colour = PATHWAY_COLOURS[pathway_of(outlook.spec)]
    months = [calendar.month_abbr[month] for month in table.index]
    unit = about.unit + (" a month" if about.kind == "total" else "")
    figure = style.chart("", f"{about.label} ({unit})", height=HEIGHT)
    _add_band(figure, months, table, colour, "")
    figure.add_scatter(
        x=months,
        y=table["today"].to_numpy(),
        mode="lines+markers",
        line={"color": style.TEXT, "width": 1.5},
        marker_size=5,
        name=phrases.period(outlook.spec.before),
        hovertemplate=f"%{{x}}: %{{y:,.1f}} {about.unit}<extra></extra>",
    )
    look = {"line": {"color": colour, "width": 3}, "name": text.target(outlook.spec)}
    _add_mean(figure, months, table, about.unit, **look)
    figure.update_xaxes(tickangle=0, tickvals=months, ticktext=[month[0] for month in months])
    return figure.update_yaxes(rangemode="tozero" if about.kind == "total" else "normal")


def _add_amounts(figure: go.Figure, surface: Surface, grid: dict) -> None:
    reach = float(np.nanmax(abs(surface.values - surface.today))) or 1
    if not surface.axis:
        reach = max(reach, _LARGE_SHARE)
    figure.add_contour(
        **grid,
        zmin=surface.today - reach,
        zmax=surface.today + reach,
        colorscale=[_LESS, _SAME, _MORE],
        showscale=False,
        ncontours=16,
        contours={"coloring": "heatmap", "showlabels": True, "labelfont": {"color": _INK}},
        line={"color": _faint(_INK, 0.35), "width": 0.7, "smoothing": 1.3},
        hovertemplate="%{x:+.1f} °C, %{y:+.0f}% rain: %{z:,.3~g}<extra></extra>",
    )


def _add_options(figure: go.Figure, surface: Surface, grid: dict) -> None:
    for number, name in enumerate(map(chart_text, surface.options)):
        colour = _OPTION_COLOURS[number % len(_OPTION_COLOURS)]
        figure.add_heatmap(
            **grid | {"z": np.where(surface.values == number, 1, np.nan)},
            colorscale=[colour, colour],
            showscale=False,
            showlegend=True,
            hoverongaps=False,
            name=name,
            hovertemplate="%{x:+.1f} °C, %{y:+.0f}% rain<extra>%{fullData.name}</extra>",
        )


def action_plane(plane: Plane, surface: Surface) -> go.Figure:
    """The best action by warming and change in rain, with today and each model as a point."""
    figure = style.chart("Warming here (°C)", "Change in yearly rain (%)", height=HEIGHT + 30)
    x, y = plane.plans["warming"].to_numpy(), plane.plans["rain_percent"].to_numpy()
    add = _add_options if surface.options else _add_amounts
    add(figure, surface, {"x": x, "y": y, "z": surface.values})
    figure.add_scatter(
        x=plane.models["warming"].to_numpy(),
        y=plane.models["rain_percent"].to_numpy(),
        text=plane.models.index,
        mode="markers",
        marker={"color": _INK, "size": 8, "line": {"color": "white", "width": 1}},
        name="Models",
        hovertemplate="%{text}: %{x:+.1f} °C, %{y:+.0f}% rain<extra></extra>",
    )
    figure.add_scatter(
        x=[0],
        y=[0],
        mode="markers",
        marker={
            "symbol": "star",
            "size": 16,
            "color": "white",
            "line": {"color": _INK, "width": 1},
        },
        name="Today",
        hoverinfo="name",
        cliponaxis=False,
    )
    axis = {"showgrid": False, "zeroline": False, "tickformat": "+~g", "labelalias": {"+0": "0"}}
    figure.update_xaxes(range=x[[0, -1]], **axis)
    return figure.update_yaxes(range=y[[0, -1]], ticklabelstandoff=8, **axis)


def decades(costs: pd.DataFrame, pathway: str, unit: str) -> go.Figure:
    """The cost of keeping today's plan in each decade, against what counts as negligible."""
    figure = style.chart("", f"Cost ({chart_text(unit)})", height=HEIGHT + 30)
    labels, colour = [f"{decade}s" for decade in costs.index], PATHWAY_COLOURS[pathway]
    figure.add_bar(
        x=labels,
        y=costs["regret"].to_numpy(),
        marker_color=np.where(text.firm_decades(costs), colour, style.GREY),
        hovertext=[chart_text(text.decade_detail(row, unit)) for _, row in costs.iterrows()],
        hoverinfo="text",
        showlegend=False,
    )
    ends = costs[["regret_low", "regret_high"]].assign(gap=np.nan)
    figure.add_scatter(
        x=np.repeat(labels, 3),
        y=ends.to_numpy().ravel(),
        mode="lines+markers",
        line={"color": style.TEXT, "width": 1},
        marker={"symbol": "line-ew-open", "size": 8, "color": style.TEXT},
        name=text.MODEL_RANGE,
        hoverinfo="skip",
    )
    figure.add_scatter(
        x=labels,
        y=NEGLIGIBLE * costs["stake"].to_numpy(),
        mode="lines",
        line={"color": style.GREY, "dash": "dot"},
        name="Negligible below this",
        hoverinfo="skip",
    )
    return figure.update_layout(bargap=0.35, yaxis_exponentformat="none", yaxis_rangemode="tozero")
