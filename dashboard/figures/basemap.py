"""The ground under the stations, from the bundled outlines: no map server is asked."""

from dataclasses import dataclass
from functools import cache, lru_cache

import geopandas as gpd
import numpy as np
import plotly.graph_objects as go
import pyproj
import shapely
from numpy.typing import ArrayLike

from data_pipelines.places import geography
from hdiv_core.arrays import Floats

#: Stations spread over more longitude than this get a map of the world.
_WORLD_FROM = 185
#: The detail of outlines: twice a map's size on the page, so that they bear a little zooming.
_PIXELS = 1100
#: A map is wider than its view, by about this share of the view's size on each side.
_IN_SIGHT = 0.6
LAND = "rgba(138, 143, 152, 0.16)"


@cache
def _equal_earth() -> pyproj.Proj:
    return pyproj.Proj(proj="eqearth", R=180 / np.pi)


@dataclass(frozen=True)
class View:
    """A box in degrees. ``east`` may pass 180, so that a view can span the date line."""

    west: float = -180
    east: float = 180
    south: float = -58
    north: float = 84

    @classmethod
    def around(cls, lat: ArrayLike, lon: ArrayLike, *, widest: float = _WORLD_FROM) -> "View":
        lats, lons = np.asarray(lat), np.sort((np.asarray(lon) + 180) % 360 - 180)
        gaps = np.diff(lons, append=lons[0] + 360)
        west, width = lons[(gaps.argmax() + 1) % len(lons)], 360 - gaps.max()
        if width > widest:
            return cls(south=min(cls.south, lats.min() - 2))
        margin = max(0.06 * width, 0.06 * np.ptp(lats), 0.3 if len(lons) > 3 else 3)
        box = west - margin, west + width + margin, lats.min() - margin, lats.max() + margin
        return cls(*(round(float(edge), 2) for edge in box))

    @property
    def is_world(self) -> bool:
        return self.east - self.west == 360

    def project(self, lat: ArrayLike, lon: ArrayLike) -> tuple[Floats, Floats]:
        """Stations' places on the page, which has the same scale both ways."""
        middle = (self.west + self.east) / 2
        return self.flatten(np.asarray(lat), (np.asarray(lon) - middle + 180) % 360 - 180 + middle)

    def unproject(self, points: Floats) -> Floats:
        """From rows of x and y on the page to rows of longitude and latitude, kept on the globe."""
        x, y = points.T
        if self.is_world:
            pole = _equal_earth()(0, 89.9)[1]
            lat = np.array(
                _equal_earth()([0.0] * len(y), y.clip(-pole, pole).tolist(), inverse=True)[1]
            )
        else:
            lat = y.clip(-90, 90)
        middle, one_degree = (self.west + self.east) / 2, self.flatten(lat, np.ones(len(y)))[0]
        return np.column_stack([(x / one_degree).clip(middle - 180, middle + 180), lat])

    def flatten(self, lat: Floats, lon: Floats) -> tuple[Floats, Floats]:
        if self.is_world:
            x, y = _equal_earth()(lon.tolist(), lat.tolist())
            return np.array(x), np.array(y)
        return lon * np.cos(np.radians((self.south + self.north) / 2)), lat

    def ranges(self) -> tuple[list[float], list[float]]:
        lat = np.array([0, 0, self.south, self.north], dtype=float)
        x, y = self.flatten(lat, np.array([self.west, self.east, 0, 0], dtype=float))
        return x[:2].tolist(), y[2:].tolist()


@lru_cache(maxsize=16)
def _rings(view: View, kind: str, pixels: int) -> tuple[Floats, Floats]:
    if kind == "countries":
        return trace_outlines(geography.countries().geometry, view, beyond=2.5, pixels=pixels)
    return trace_outlines(geography.provinces().geometry, view, beyond=_IN_SIGHT, pixels=pixels)


def trace_outlines(
    shapes: gpd.GeoSeries,
    view: View,
    *,
    beyond: float,
    holes: bool = False,
    every: bool = False,
    pixels: int = _PIXELS,
) -> tuple[Floats, Floats]:
    """Outlines within ``beyond`` times a view's size of it, as one line with gaps.

    A browser's time goes by the points, so they are no finer than the view needs at a size of
    ``pixels``, and coarser out of sight. ``holes`` adds the inner rings, wound the other way.
    ``every`` keeps far smaller parts, so that a patchwork of small shapes has no gaps.
    """
    size = max(view.east - view.west, view.north - view.south)
    around = 0 if view.is_world else beyond * size
    middle = (view.west + view.east) / 2
    west, east = max(view.west - around, middle - 180), min(view.east + around, middle + 180)
    points = []
    for turn in (-360, 0, 360):
        box = west - turn, max(view.south - around, -90), east - turn, min(view.north + around, 90)
        near = shapes.iloc[shapes.sindex.query(shapely.box(*box))]
        parts = shapely.get_parts(shapely.clip_by_rect(near.to_numpy(), *box))
        seen = shapely.box(view.west - turn, view.south, view.east - turn, view.north)
        distant = shapely.distance(shapely.envelope(parts), seen) > _IN_SIGHT * size
        finest = np.where(distant, 4, 1) * size / pixels
        visible = shapely.area(parts) > finest**2 / (40 if every else 1)
        parts = shapely.orient_polygons(shapely.simplify(parts[visible], finest[visible]))
        outlines = shapely.get_rings(parts) if holes else shapely.get_exterior_ring(parts)
        for ring in shapely.segmentize(outlines, 3):
            points += [shapely.get_coordinates(ring) + np.array([turn, 0]), [[np.nan, np.nan]]]
    lon, lat = np.vstack(points or [[[np.nan, np.nan]]]).T
    x, y = view.flatten(lat, lon)
    return np.where(np.isnan(lon), np.nan, x), np.where(np.isnan(lon), np.nan, y)


def base_map(view: View, height: int, borders: gpd.GeoSeries | None = None) -> go.Figure:
    """Land and borders, and provinces when the view is small. ``borders`` replace all of ours."""
    figure = go.Figure()
    layers = {"countries": ("toself", 0.7, 0.6)}
    if view.east - view.west < 25 and view.north - view.south < 25:
        layers["provinces"] = ("none", 0.5, 0.3)
    if borders is not None:
        layers = {"countries": ("toself", 0, 0), "own": ("none", 0.9, 0.9)}
    for kind, (fill, width, opacity) in layers.items():
        if kind == "own":
            x, y = trace_outlines(borders, view, beyond=2.5)
        else:
            x, y = _rings(view, kind, 2 * height)
        figure.add_scatter(
            x=x.astype("f4"),
            y=y.astype("f4"),
            mode="lines",
            fill=fill,
            fillcolor=LAND,
            line={"width": width, "color": f"rgba(138, 143, 152, {opacity})"},
            hoverinfo="skip",
            showlegend=False,
        )
    x_range, y_range = view.ranges()
    figure.update_layout(
        height=height,
        margin={"l": 0, "r": 0, "t": 32, "b": 0},
        xaxis={"visible": False, "range": x_range},
        yaxis={"visible": False, "range": y_range, "scaleanchor": "x"},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemsizing": "constant"},
        dragmode="pan",
        hovermode="closest",
        uirevision=repr(view),
    )
    if view.is_world:  # nothing lies beyond it, and wider ranges would outlast a change of size
        figure.update_xaxes(constrain="domain").update_yaxes(constrain="domain")
    return figure
