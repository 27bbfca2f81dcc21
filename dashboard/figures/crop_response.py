"""How the seasonal crop model answers a change of climate, as figures and tables."""

from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.figures.style import GREY, SERIES, chart
from dashboard.text.markup import chart_text
from data_pipelines.crops.stress import warming
from data_pipelines.crops.stress.fitting import national_fields
from data_pipelines.crops.stress.model import Fields, StressModel
from data_pipelines.places import geography

DEGREES, RAIN_PERCENT = np.linspace(-1, 5, 13), np.linspace(-40, 40, 17)
#: Each curve's axis, its values, and the warming and the factor of rain that they stand for.
CURVES = {
    "temperature": ("Local warming (°C)", DEGREES, DEGREES, 1 + 0 * DEGREES),
    "precipitation": ("Change in rain (%)", RAIN_PERCENT, 0 * RAIN_PERCENT, 1 + RAIN_PERCENT / 100),
}


def country_fields(model: StressModel, crop: str, country: str) -> Fields | None:
    """A country as one place, or None if the model lacks its weather."""
    normal = model.arrays["normal"].sel(country=[country]).to_numpy()
    return None if np.isnan(normal).any() else national_fields(crop, np.array([country]), normal)


def shift_chart(model: StressModel, crop: str, feature: str, fields: Fields) -> go.Figure:
    """Yield against a change in a country's usual weather, with and without its own terms."""
    title, x, degrees, rain = CURVES[feature]
    own = f"In {geography.country_name(fields.country[0])}", fields, {"color": SERIES[0]}
    nowhere = replace(fields, country=np.array([""]))
    shared = "Any country with this weather", nowhere, {"color": GREY, "dash": "dash"}
    figure = chart(title, "Change in yield (%)")
    for name, place, line in (shared, own):
        figure.add_scatter(
            x=x,
            y=100 * np.expm1(model.shifted(crop, place, degrees, rain)[0]),
            mode="lines",
            name=chart_text(name),
            line=line,
            hovertemplate="%{x:+.1f}: %{y:+.1f}%<extra></extra>",
        )
    return figure


def per_degree_table(model: StressModel) -> pd.DataFrame:
    """Percent change in world production for a degree of global warming, ours and published."""
    ours, published = warming.per_global_degree(model), pd.Series(warming.PUBLISHED)
    table = pd.DataFrame({"This model": ours.round(1), "Published": published.reindex(ours.index)})
    return table.sort_values(["Published", "This model"]).rename_axis("Crop")


def per_degree_chart(table: pd.DataFrame) -> go.Figure:
    """``per_degree_table`` as bars, with the published figures as marks."""
    title = "Change in world production per °C of global warming (%)"
    figure, crops = chart(title, height=90 + 24 * len(table)), [chart_text(c) for c in table.index]
    hover = "%{y}: %{x:+.1f}%"
    figure.add_bar(
        x=table["This model"],
        y=crops,
        orientation="h",
        name="This model",
        marker_color=SERIES[0],
        hovertemplate=hover,
    )
    figure.add_scatter(
        x=table["Published"],
        y=crops,
        mode="markers",
        name="Published (Zhao et al. 2017)",
        marker={"color": SERIES[1], "size": 12, "symbol": "diamond"},
        hovertemplate=hover,
    )
    return figure.update_yaxes(autorange="reversed", dtick=1)
