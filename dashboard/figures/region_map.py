"""A result's provinces or regions as areas, coloured only where the figure is a finding."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go
import shapely

from dashboard.figures.area_map import Classes, area_map, round_classes, view_over
from dashboard.figures.basemap import View
from dashboard.figures.style import LOSSES, UNKNOWN
from dashboard.text import phrases, verdicts
from dashboard.text.markup import wrapped
from dashboard.text.measures import Measure
from data_pipelines.places.catalogue import Region, known_regions
from data_pipelines.places.exposure import province_exposure
from data_pipelines.results.result import Result

#: More regions without data than this are left as bare land.
_MOST_BLANKS = 400
#: A finding of little or no change is green, a doubt is grey, and no result is all but bare.
CALM, BARE = "#cfe3cf", "rgba(138, 143, 152, 0.22)"
_PAINTS = {
    label: CALM if kind in verdicts.CALM else UNKNOWN if kind in verdicts.DOUBTS else BARE
    for kind, label in verdicts.LABELS.items()
}


def view_of(regions: Sequence[Region]) -> View:
    """A view that holds all of the regions."""
    points = shapely.get_coordinates([region.geometry for region in regions])
    lon, lat = points[:: 1 + len(points) // 20_000].T
    view = View.around(lat, lon)
    return View() if view.is_world else view


def view_of_rows(result: Result, rows: pd.DataFrame) -> View:
    """A view of some of a result's stations or provinces."""
    view = View.around(rows["lat"], rows["lon"])
    if not result.is_simulated:
        return view
    if view.is_world and rows["country"].nunique() > 1:
        return View()
    return view_over(province_exposure()["people"][rows.index])


def province_shape(code: str) -> shapely.Geometry:
    return known_regions("province")["geometry"][code]


def _inner_point(shape: shapely.Geometry) -> shapely.Point:
    parts = shapely.get_parts(shape)
    return shapely.point_on_surface(parts[shapely.area(parts).argmax()])


def classes_of(values: pd.Series, measure: Measure) -> Classes:
    """Colour classes for the values, or a single class if they are all equal."""
    known = values.dropna()
    if len(known) and known.min() > 0 and known.max() <= 1.001 * known.min():
        return Classes([], [LOSSES[2]], [phrases.number(known.min())])
    return round_classes(values, measure.negative)


def province_map(
    result: Result,
    rows: pd.DataFrame,
    measure: Measure,
    view: View,
    *,
    shapes: pd.Series | None = None,
    classes: Classes | None = None,
    height: int = 560,
) -> go.Figure:
    """Map rows that have a position: the world model's provinces, or regions with ``shapes``."""
    kinds = verdicts.of(rows, result, measure)
    values = verdicts.coloured(rows, result, measure)
    names = rows["name"].map(wrapped)
    hover = [
        f"<b>{name}</b><br>{text}"
        for name, text in zip(names, verdicts.hover(rows, result, measure), strict=True)
    ]
    return area_map(
        values,
        classes or classes_of(values, measure),
        rows[["lat", "lon"]].assign(hover=hover),
        view,
        title=measure.title(result),
        unknown=kinds.map(verdicts.LABELS),
        height=height,
        shapes=shapes,
        borders=result.borders,
        paints=_PAINTS,
    )


def region_map(
    result: Result, regions: Sequence[Region], table: pd.DataFrame, measure: Measure, view: View
) -> go.Figure:
    """``table`` is the ``region_table`` of ``regions``."""
    shapes = pd.Series([region.geometry for region in regions], table.index)
    if (blank := table["status"] == "no_data").sum() > _MOST_BLANKS:
        table = table[~blank]
    lon, lat = shapely.get_coordinates([_inner_point(shape) for shape in shapes[table.index]]).T
    return province_map(result, table.assign(lat=lat, lon=lon), measure, view, shapes=shapes)
