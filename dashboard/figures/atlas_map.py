"""The first page's map of provinces, as paths and colours that a browser draws without Plotly.

Plotly's script alone takes longer to load than this map takes to draw.
"""

import itertools
import threading
from functools import cache
from typing import Any

import numpy as np
import shapely

from dashboard.figures.area_map import GAINS, LOSSES, UNKNOWN, Classes
from dashboard.figures.basemap import View
from dashboard.text import atlas as text
from data_pipelines.places import geography
from data_pipelines.places.catalogue import known_regions
from data_pipelines.results.atlas import atlas

#: How far an outline may stray, in degrees: half a pixel on a laptop.
_TOLERANCE = 0.15
#: Paths are in whole steps, of which a degree at the equator has about so many.
_STEPS = 30
_lock = threading.Lock()


def svg_paths(shapes: np.ndarray) -> list[str]:
    """Each shape in degrees as an SVG path on the map of the world, with y downwards."""
    # A small shape keeps more of its form, or a patchwork of small provinces would have gaps.
    tolerance = np.minimum(_TOLERANCE, np.sqrt(shapely.area(shapes)) / 5)
    edges = shapely.simplify(shapely.boundary(shapes), tolerance, preserve_topology=False)
    rings, shape_of = shapely.get_parts(edges, return_index=True)
    rings[shapely.length(rings) == 0] = None  # islets that have shrunk to a point
    points, ring_of = shapely.get_coordinates(shapely.segmentize(rings, 3), return_index=True)
    x, y = View().flatten(points[:, 1], points[:, 0])
    places = np.rint(_STEPS * np.column_stack([x, -y])).astype(int)
    starts = np.flatnonzero(np.diff(ring_of, prepend=-1))
    moves = np.diff(places, axis=0, prepend=0)
    moves[starts] = places[starts]
    numbers, paths = list(map(str, moves.ravel().tolist())), [""] * len(shapes)
    spans = itertools.pairwise([*(2 * starts).tolist(), len(numbers)])
    for shape, (start, end) in zip(shape_of[ring_of[starts]], spans, strict=True):
        first, rest = numbers[start : start + 2], numbers[start + 2 : end]
        paths[shape] += f"M{' '.join(first)}l{' '.join(rest)}z"
    return paths


@cache
def _ground() -> dict[str, Any]:
    table, countries = atlas(), geography.countries().set_index("country")
    (west, east), (south, north) = _STEPS * np.array(View().ranges())
    return {
        "box": [round(edge) for edge in (west, -north, east - west, north - south)],
        "borders": dict(
            zip(countries.index, svg_paths(countries.geometry.to_numpy()), strict=True)
        ),
        "paths": svg_paths(known_regions("province")["geometry"][table.index].to_numpy()),
        "countries": table["country"].tolist(),
        "names": (table["name"] + ", " + table["country"].map(countries["name"])).tolist(),
    }


def atlas_map(kind: str) -> dict[str, Any]:
    """What ``widgets/atlas_map.js`` draws. All text in it is plain.

    ``paths``, ``countries``, ``names``, ``figures`` and ``classes`` go by province. A class is a
    place in ``legend``, whose entries have a colour and a label. ``borders`` are paths by country.
    """
    with _lock:  # the first visitor waits for the preload, and does not repeat it
        ground = _ground()
    values, layer = atlas()[kind], text.LAYERS[kind]
    spans = [f"{low:g}–{high:g}" for low, high in itertools.pairwise(layer.edges)]
    labels = ["Better off", *spans, f"Over {layer.edges[-1]:g}"]
    classes = Classes(layer.edges, [GAINS[0], *LOSSES], labels)
    return ground | {
        "title": layer.legend,
        "legend": [*zip(classes.colours, labels, strict=True), (UNKNOWN, text.UNKNOWN)],
        "classes": classes.of(values).replace(-1, len(labels)).tolist(),
        "figures": [text.province(value, kind) for value in values.tolist()],
    }
