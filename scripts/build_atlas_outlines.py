"""Trace the first page's map: python scripts/build_atlas_outlines.py. It takes about a minute.

``box`` is the SVG view box. ``codes``, ``names``, ``countries`` and ``paths`` go by province.
``borders`` and ``country_names`` go by a country's code, in the order of the names.
"""

import gzip
import json
from typing import Any

import numpy as np
import shapely

from dashboard.figures.basemap import View
from data_pipelines.places.catalogue import known_regions
from data_pipelines.results.atlas import OUTLINES

#: In degrees: the detail that is kept (half a pixel on a laptop), and the gaps that are closed.
TOLERANCE, GAP = 0.15, 0.05
#: A smaller island or lake, in square degrees, is left out unless it is its shape's largest part.
SPECK = 0.01
#: Paths are in whole steps, of which a degree at the equator has about so many.
STEPS = 30


def on_page(points: np.ndarray) -> np.ndarray:
    """From rows of longitude and latitude to rows of x and y, with y downwards."""
    x, y = View().flatten(points[:, 1], points[:, 0])
    return np.rint(STEPS * np.column_stack([x, -y])).astype(int)


def svg_path(shape: shapely.Geometry) -> str:
    rings = shapely.get_rings(shapely.get_parts(shape))
    areas, path = shapely.area(shapely.polygons(rings)), ""
    for ring in shapely.segmentize(rings[areas >= min(SPECK, areas.max())], 3):
        places = on_page(shapely.get_coordinates(ring)[:-1])
        moves = " ".join(map(str, np.diff(places, axis=0).ravel())).replace(" -", "-")
        path += f"M{places[0, 0]} {places[0, 1]}l{moves}z"
    return path


def build() -> dict[str, Any]:
    provinces, countries = known_regions("province"), known_regions("country")
    # As one coverage, so that neighbours keep a common edge.
    shapes = shapely.coverage_clean(provinces["geometry"].to_numpy(), gap_width=GAP)
    shapes = shapely.coverage_simplify(shapes, TOLERANCE)
    (west, east), (south, north) = STEPS * np.array(View().ranges())
    return {
        "box": [round(edge) for edge in (west, -north, east - west, north - south)],
        "codes": provinces.index.tolist(),
        "names": provinces["name"].tolist(),
        "countries": provinces["parent"].tolist(),
        "paths": list(map(svg_path, shapes)),
        "borders": {
            code: svg_path(shapely.union_all(shapes[provinces["parent"] == code]))
            for code in countries.index
        },
        "country_names": countries["name"].to_dict(),
    }


if __name__ == "__main__":
    OUTLINES.write_bytes(gzip.compress(json.dumps(build()).encode(), mtime=0))
