"""The two figures of a brief: the climate from 1951 to 2100, and the map."""

from dataclasses import replace
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dashboard.figures.area_map import round_classes, view_over
from dashboard.figures.outlook import PATHWAY_COLOURS
from dashboard.figures.style import UNKNOWN
from dashboard.reports import ground
from dashboard.reports.charts import number_ticks
from dashboard.reports.document import INK, MUTED, TINT
from dashboard.text import outlook as text
from data_pipelines.analysis.assessment.whole import Assessment
from data_pipelines.analysis.outlook.place import pathway_of
from data_pipelines.analysis.outlook.weather import WeatherOutlook
from data_pipelines.climate.pathways import PATHWAYS
from data_pipelines.climate.projection import FIRST_YEAR, LAST_OBSERVED, LAST_YEAR
from data_pipelines.places.catalogue import known_regions
from data_pipelines.weather.periods import parse_years

_TITLES = {"temperature": "Mean temperature (°C)", "precipitation": "Precipitation (mm a year)"}
_PAST, _AREA = "#8a8f98", "#8fbccb"
_MOST_NAMES = 5


def draw_climate(found: Assessment, figure: Figure) -> None:
    """A panel for each variable, with one legend."""
    keys: dict[str, Any] = {}
    for index, outlook in enumerate(found.weather.values()):
        axes = figure.add_axes((0.04 + 0.53 * index, 0.2, 0.413, 0.7))
        _draw_century(axes, outlook)
        figure.text(0.518 * index, 0.95, _TITLES[outlook.variable], color=MUTED)
        handles, labels = axes.get_legend_handles_labels()
        keys |= dict(zip(labels, handles, strict=True))
    look: dict[str, Any] = {
        "borderaxespad": 0,
        "borderpad": 0,
        "handlelength": 1.5,
        "columnspacing": 1.3,
    }
    figure.legend(
        [*keys.values()], [*keys], loc="lower left", ncols=len(keys), fontsize=7.5, **look
    )


def _draw_century(axes: Axes, outlook: WeatherOutlook) -> None:
    chosen, (lowest, *_, highest) = pathway_of(outlook.spec), PATHWAYS
    spread, colour = outlook.pathways[chosen], PATHWAY_COLOURS[chosen]
    if len(outlook.observed):
        axes.plot(outlook.observed, "o", color=INK, ms=1.9, mew=0, label="Observed years", zorder=4)
    if len(outlook.estimated) and outlook.variable == "temperature":  # past rain is graded low
        axes.plot(outlook.estimated, "--", color=INK, lw=1.1, label="Estimated trend", zorder=4)
    for years, shade in (spread.loc[:LAST_OBSERVED], _PAST), (spread.loc[LAST_OBSERVED:], colour):
        band = axes.fill_between(years.index, years["low"], years["high"], fc=shade, alpha=0.22)
        (line,) = axes.plot(years["mean"], color=shade, lw=1.9 if shade == colour else 1, zorder=3)
    line.set_label(text.pathway_code(chosen))
    band.set_label(text.MODEL_RANGE)
    for pathway, words in (lowest, "Very low emissions"), (highest, "Very high emissions"):
        if pathway != chosen:
            mean = outlook.pathways[pathway]["mean"].loc[LAST_OBSERVED:]
            axes.plot(mean, color=PATHWAY_COLOURS[pathway], lw=0.9, label=words)
    if outlook.spec.projection and (period := outlook.spec.projection.period):
        first, *_, last = parse_years(period)
        axes.axvspan(first, last, color=TINT, zorder=0, lw=0)
        axes.plot(
            (first + last) / 2, outlook.then["mean"], "o", color=colour, mec="white", zorder=5
        )
    axes.set(xlim=(FIRST_YEAR - 1, LAST_YEAR), xticks=range(1950, LAST_YEAR + 1, 25))
    axes.tick_params(labelsize=7.5, length=2)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="y")
    number_ticks(axes.yaxis)


def draw_provinces(found: Assessment, table: pd.DataFrame, priced: bool, figure: Figure) -> None:
    """The cost for each person if it is ``priced``, and else only where the place lies."""
    region, each = found.area.region, table["total"] / table["people"].where(table["people"] > 0)
    classes, weights, height = round_classes(each), table["people"], 0.994
    labels = dict(zip(classes.colours, classes.labels, strict=True))
    labels |= {UNKNOWN: "Not known"} if each.isna().any() else {}
    lines = 1 + sum(len(label) + 5 for label in labels.values()) // 66
    height -= priced * (0.025 + 0.04 * lines)
    if region.level == "province":
        provinces = known_regions("province")
        around = provinces.index[provinces["parent"] == region.parent]
        weights = pd.Series(1.0, around).mask(around == region.code, len(around) / 4)
    aspect = figure.get_figwidth() / (height * figure.get_figheight())
    zone = region.geometry if region.level == "own" else None
    view = ground.framed(view_over(weights) if zone is None else ground.around(zone), aspect)
    in_country = replace(region, parent=found.area.country)  # whose provinces are outlined
    axes = figure.add_axes((0.003, 0.997 - height, 0.994, height), anchor="N")
    ground.draw_ground(axes, view, ground.outlines_of(in_country, view))
    if not priced:
        ground.draw_areas(axes, view, pd.Series(_AREA, table.index), zone)
        ground.name_areas(
            axes, view, table.nlargest(_MOST_NAMES, "people")["name"], zone, centred=len(table) > 1
        )
        return
    ground.draw_areas(axes, view, ground.coloured(each, classes, UNKNOWN), zone)
    named = table.dropna(subset="total").head(_MOST_NAMES).index
    ground.name_areas(axes, view, table["name"][named], zone, centred=True)
    figure.legend(
        handles=ground.swatches(labels),
        loc="upper left",
        bbox_to_anchor=(0, 0.975 - height),
        ncols=-(-len(labels) // lines),
        fontsize=7.3,
        borderaxespad=0,
        borderpad=0,
        handlelength=1,
        handletextpad=0.4,
        columnspacing=1,
        labelspacing=0.35,
    )
