"""The sea, land and borders under a report's maps, and provinces as coloured areas."""

from functools import cache

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from matplotlib.axes import Axes
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from matplotlib.patheffects import withStroke

from dashboard.figures.area_map import Classes
from dashboard.figures.basemap import View, trace_outlines
from dashboard.reports.charts import short
from dashboard.reports.document import MUTED, RULE
from data_pipelines.places import geography
from data_pipelines.places.catalogue import Region, known_regions
from data_pipelines.sources import Source

OUTLINES = Source("Borders and coastlines", "Natural Earth", "Public domain")
BORDERS = "Borders imply no position on any territory."
_SEA, _LAND, _REGION = "#f1f6f9", "#e2e4e7", "#ffffff"
_PROVINCES_UNDER_DEGREES = 45
#: A province whose largest part spans less of the map's height than this is drawn as a dot.
_SPECK = 0.012

Outlines = dict[str, Path]


@cache
def _countries() -> gpd.GeoSeries:
    return geography.countries().geometry


def framed(view: View, aspect: float) -> View:
    """A view widened to a frame ``aspect`` times as wide as high."""
    if view.is_world:
        return View(south=max(view.south, -90))
    shrink = np.cos(np.radians((view.south + view.north) / 2))
    height = max(view.north - view.south, (view.east - view.west) * shrink / aspect)
    half_width = min(height * aspect / shrink, 340) / 2
    x, y = (view.west + view.east) / 2, (view.south + view.north) / 2
    return View(x - half_width, x + half_width, y - height / 2, y + height / 2)


def _traced(shapes: gpd.GeoSeries, view: View, every: bool = False) -> Path:
    """Outlines as one path that can be filled."""
    x, y = trace_outlines(shapes, view, beyond=0.02, holes=True, every=every)
    gap = np.isnan(x)
    codes = np.where(np.r_[True, gap[:-1]], Path.MOVETO, Path.LINETO)
    return Path(np.column_stack([x, y])[~gap], codes[~gap])


def outlines_of(region: Region, view: View, borders: gpd.GeoDataFrame | None = None) -> Outlines:
    """``borders`` are the user's, in place of the bundled ones."""
    land = _traced(_countries(), view)
    outlines = {"land": land, "borders": land}
    if borders is not None:
        outlines["borders"] = _traced(borders.geometry, view)
        if region.level != "own":  # its outline would bring our borders back
            return outlines
    elif region.level == "country" and view.north - view.south < _PROVINCES_UNDER_DEGREES:
        outlines["provinces"] = _traced(geography.provinces(region.code).geometry, view)
    elif region.level in ("province", "own") and region.parent:
        outlines["provinces"] = _traced(geography.provinces(region.parent).geometry, view)
    return outlines | {"region": _traced(gpd.GeoSeries([region.geometry]), view)}


def draw_ground(axes: Axes, view: View, outlines: Outlines) -> None:
    """Areas that are drawn later lie over its fills and under its lines."""
    for name, fill, line, width in (
        ("land", _LAND, "none", 0),
        ("region", _REGION, "none", 0),
        ("provinces", "none", RULE, 0.3),
        ("borders", "none", "#b4bac1", 0.35),
        ("region", "none", "#7d868f", 0.45 if view.east - view.west < 100 else 0.25),
    ):
        if name in outlines and len(outlines[name]):
            patch = PathPatch(outlines[name], fc=fill, ec=line, lw=width, joinstyle="round")
            axes.add_artist(patch).set_zorder(2 if width else 1)
    x_range, y_range = view.ranges()
    axes.set(xlim=x_range, ylim=y_range, xticks=[], yticks=[], facecolor=_SEA, aspect="equal")
    axes.spines[:].set_visible(True)


def _shapes(provinces: pd.Index, within: shapely.Geometry | None) -> gpd.GeoSeries:
    shapes = gpd.GeoSeries(known_regions("province")["geometry"][provinces])
    return shapes if within is None else shapes.make_valid().intersection(within)


def draw_areas(
    axes: Axes, view: View, colours: pd.Series, within: shapely.Geometry | None = None
) -> None:
    """Fill provinces with their ``colours``, or only their parts ``within`` a zone."""
    shapes = _shapes(colours.index, within)
    for colour, group in shapes.groupby(colours):
        if len(path := _traced(group, view, every=True)):
            edge = colour if view.is_world else "white"
            axes.add_artist(PathPatch(path, fc=colour, ec=edge, lw=0.25, zorder=1.5))
    parts, owner = shapely.get_parts(shapes.to_numpy(), return_index=True)
    areas = pd.Series(shapely.area(parts)).groupby(owner)
    specks = areas.idxmax()[np.sqrt(areas.max()) < _SPECK * (view.north - view.south)]
    if len(specks) == len(shapes) == 1:  # a state of atolls has a dot for each
        specks = pd.Series(range(len(parts)), owner)
    if len(specks) and not view.is_world:
        lon, lat = shapely.get_coordinates(shapely.centroid(parts[specks])).T
        fills, few = colours.iloc[specks.index].tolist(), len(shapes) < 40
        size, line = (16, 0.3) if few else (3, 0)
        axes.scatter(*view.project(lat, lon), size, fills, edgecolors=MUTED, lw=line, zorder=3)


def name_areas(
    axes: Axes, view: View, names: pd.Series, within: shapely.Geometry | None, *, centred: bool
) -> None:
    """Write provinces' names where each has most room."""
    circles = shapely.maximum_inscribed_circle(_shapes(names.index, within).to_numpy())
    lon, lat = shapely.get_coordinates(shapely.get_point(circles, 0)).T
    name_places(axes, view, names.to_frame("name").assign(lat=lat, lon=lon), centred=centred)


def name_places(axes: Axes, view: View, rows: pd.DataFrame, *, centred: bool = False) -> None:
    """Write each ``name`` at its ``lat`` and ``lon``, where an earlier one leaves room."""
    (west, east), (south, north) = view.ranges()
    named: list[tuple[float, float, float]] = []
    for name, x, y in zip(rows["name"], *view.project(rows["lat"], rows["lon"]), strict=True):
        across, up = (x - west) / (east - west), (y - south) / (north - south)
        half = 0.04 + 0.009 * min(len(name), 22)  # of its width, as a share of the map's
        crowded = any(abs(across - a) < half + h and abs(up - b) < 0.05 for a, b, h in named)
        if crowded or not (0 < across < 1 and 0 < up < 0.97):
            continue
        named.append((across, up, half))
        side, offset = ("right", -5) if across > 0.75 else ("left", 5)
        if centred and 0.15 < across < 0.85:
            side, offset = "center", 0
        axes.annotate(
            short(name, 22),
            (x, y),
            (offset, 2 if offset else -2),
            textcoords="offset points",
            ha=side,
            size=7.5,
            zorder=4,
            path_effects=[withStroke(linewidth=1.8, foreground="white", alpha=0.85)],
        )


def coloured(values: pd.Series, classes: Classes, unknown: str) -> pd.Series:
    """Each value's colour, and ``unknown`` for NaN."""
    return classes.of(values).map(dict(enumerate(classes.colours))).fillna(unknown)


def swatches(labels: dict[str, str]) -> list[Patch]:
    """A legend's keys, from each colour's words."""
    return [Patch(fc=colour, ec=RULE, lw=0.4, label=label) for colour, label in labels.items()]


def around(shape: shapely.Geometry) -> View:
    """A view of a zone, with enough round it to tell where it lies."""
    lon, lat = shapely.get_coordinates(shape).T
    if (view := View.around(lat, lon)).is_world:
        return view
    more = 0.2 * (view.north - view.south)
    return View(view.west - more, view.east + more, view.south - more, view.north + more)
