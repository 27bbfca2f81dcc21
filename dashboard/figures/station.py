"""One station: its weather, what each action would have cost, and its result against chance."""

import numpy as np
import plotly.graph_objects as go
from scipy.special import xlogy

from dashboard.figures import style
from dashboard.text import phrases
from dashboard.text.markup import chart_text
from data_pipelines.analysis.evidence import Evidence, Record
from data_pipelines.weather.variables import Variable
from hdiv_core.arrays import Floats

Names = dict[str, str]  # "before" and "after" as the legend has them


def weather(record: Record, name: str, about: Variable, names: Names) -> go.Figure:
    """Every observed year of a variable, with each period's mean and the suspected breaks.

    A changed climate has only its mean drawn, since its years are the first period's, shifted.
    """
    unit, observed = chart_text(about.unit), record.years[name].dropna()
    shape = ".3g" if about.kind == "own" and observed.abs().max() < 10 else ",.1f"
    figure = style.chart("", chart_text(about.heading), height=250)
    dots = {"mode": "markers", "hovertemplate": f"%{{x}}: %{{y:{shape}}} {unit}<extra></extra>"}
    for period, table in record.periods.items():
        values, colour = table[name].dropna(), style.PERIOD_COLOURS[period]
        if values.empty:
            continue
        mean = f"{values.mean():{shape if abs(values.mean()) < 100 else ',.0f'}}".replace("-", "−")
        if happened := period == "before" or record.is_observed:
            marker = {"color": colour, "size": 6}
            figure.add_scatter(x=values.index, y=values, marker=marker, showlegend=False, **dots)
            observed = observed.drop(values.index, errors="ignore")
        figure.add_scatter(
            x=[values.index.min(), values.index.max()],
            y=[values.mean()] * 2,
            mode="lines",
            line={"color": colour, "width": 2, "dash": "solid" if happened else "dash"},
            name=f"{names[period]}: mean {mean} {unit}",
            hoverinfo="skip",
        )
    if len(observed):
        marker = {"color": style.GREY, "size": 5}
        figure.add_scatter(x=observed.index, y=observed, marker=marker, name="Other years", **dots)
    if breaks := record.breaks.get(name):
        low, high = record.years[name].min(), record.years[name].max()
        figure.add_scatter(
            x=np.repeat(breaks, 3) - 0.5,
            y=[low, high, None] * len(breaks),
            mode="lines",
            line={"color": style.SERIES[5], "dash": "dot", "width": 1.5},
            name="Suspected break",
            hoverinfo="skip",
        )
    return figure


def _add_best(figure: go.Figure, x: object, y: object, period: str) -> None:
    figure.add_scatter(
        x=[x],
        y=[y],
        mode="markers",
        marker={"symbol": "star", "size": 16, "color": style.PERIOD_COLOURS[period]},
        hovertext="Best in this period",
        hoverinfo="text",
        showlegend=False,
    )


def _add_curve(figure: go.Figure, x: Floats, y: Floats, period: str, names: Names) -> None:
    figure.add_scatter(
        x=x,
        y=y,
        mode="lines",
        line={"color": style.PERIOD_COLOURS[period]},
        name=names[period],
        hovertemplate="%{x:,.4~g}: %{y:,.4~g}<extra></extra>",
    )


def options(found: Evidence, sign: int, title: str, names: Names) -> go.Figure:
    """The expected loss of each named option, or with ``sign`` −1 its gain."""
    means = sign * found.mean_losses.sort_values("after").head(15).iloc[::-1]
    labels = dict(zip(means.index, map(chart_text, means.index), strict=True))
    figure = style.chart(chart_text(title), height=110 + 36 * len(means))
    for period, size in (("before", 12), ("after", 8)):
        figure.add_scatter(
            x=means[period].to_numpy(),
            y=list(labels.values()),
            mode="markers",
            marker={"color": style.PERIOD_COLOURS[period], "size": size},
            name=names[period],
            hovertemplate="%{x:,.4~g}<extra></extra>",
        )
    for period in means:
        if (best := found.plans[period].idxmax()) in labels:
            _add_best(figure, means.loc[best, period], labels[best], period)
    return figure.update_yaxes(type="category")


def profile(
    found: Evidence, axis: str, places: Floats, sign: int, title: str, names: Names
) -> go.Figure:
    """The lowest expected loss at each place on an axis, around the two optima."""
    lowest = found.mean_losses.groupby(places).min()
    best = {period: places[found.plans[period].argmax()] for period in lowest}
    first, last = sorted(lowest.index.get_indexer(list(best.values())))
    margin = max(4, last - first)
    shown = sign * lowest.iloc[max(0, first - margin) : last + margin + 1]
    figure = style.chart(chart_text(axis), chart_text(title), height=260)
    for period, place in best.items():
        _add_curve(figure, shown.index.to_numpy(), shown[period].to_numpy(), period, names)
        _add_best(figure, place, shown.loc[place, period], period)
    return figure


def reallocation(found: Evidence, stiffness: float, unit: str, names: Names) -> go.Figure:
    """The loss of shares on the line through the old and the new, above each period's best."""
    old, new = (found.plans[period].to_numpy() for period in ("before", "after"))
    steps = np.linspace(-0.6, 1.6, 45)
    shares = old + steps[:, None] * (new - old)
    possible = (shares >= 0).all(axis=1)
    moved = 100 * np.abs(new - old).sum() / 2

    def loss(plans: Floats, period: str) -> Floats:
        return plans @ found.mean_losses[period] + stiffness * xlogy(plans, plans).sum(axis=-1)

    figure = style.chart(
        "Land moved as advised (%)", f"Extra loss ({chart_text(unit)})", height=260
    )
    for period, best, place in (("before", old, 0), ("after", new, moved)):
        extra = loss(shares[possible], period) - loss(best, period)
        _add_curve(figure, steps[possible] * moved, extra, period, names)
        _add_best(figure, place, 0, period)
    return figure.update_yaxes(exponentformat="none")


def chance(shuffled: Floats, observed: float, level: float, label: str) -> go.Figure:
    """Where the observed divergence falls among those of shuffled years."""
    top = max(observed, float(np.quantile(shuffled, 0.999))) * 1.05 or 1
    bottom = min(0, observed, shuffled.min())
    counts, edges = np.histogram(shuffled.clip(max=top), bins=30, range=(bottom, top))
    heights = 100 * counts / len(shuffled)
    figure = style.chart(chart_text(label), "Shuffles (%)", height=260)
    figure.add_bar(
        x=(edges[:-1] + edges[1:]) / 2,
        y=heights,
        marker_color=style.GREY,
        name="Shuffled years",
        hovertemplate="%{y:.1f}% of shuffles<extra></extra>",
    )
    lines = {"Chance level": (level, style.GREY, "dot"), "Observed": (observed, "#D55E00", "solid")}
    for name, (value, colour, dash) in lines.items():
        figure.add_scatter(
            x=[value, value],
            y=[0, heights.max()],
            mode="lines",
            line={"color": colour, "dash": dash},
            name=f"{name}: {phrases.number(value)}",
            hoverinfo="skip",
        )
    return figure.update_layout(bargap=0.05, xaxis_exponentformat="none")
