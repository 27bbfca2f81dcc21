"""TopoJSON, in which polygons are lists of shared arcs.

GDAL reads it too, but a user's JSON must not reach GDAL: ``boundary_files`` says why.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import shapely

from data_pipelines import limits
from hdiv_core.arrays import Floats

Json = dict[str, Any]


def layers_of(topology: Json, name: str) -> dict[str, list[Json]]:
    """The polygons of each of the topology's objects, as GeoJSON features."""
    arcs = [np.array([point[:2] for point in arc], dtype=float) for arc in topology["arcs"]]
    if transform := topology.get("transform"):  # whole-number steps from the point before
        arcs = [arc.cumsum(axis=0) * transform["scale"] + transform["translate"] for arc in arcs]
    allowed, corners = limits.files(), 0

    def ring(numbers: list[int]) -> Floats:
        nonlocal corners
        # A negative number is the ones' complement of an arc that is followed backwards.
        parts = [arcs[number] if number >= 0 else arcs[~number][::-1] for number in numbers]
        corners += sum(map(len, parts))
        allowed.require(corners, allowed.corners, name + " has {} corners", "Simplify the outlines")
        return np.concatenate([parts[0][:1], *(part[1:] for part in parts)])

    def features(item: Json, inherited: Json) -> Iterator[Json]:
        properties = inherited | (item.get("properties") or {})
        if "id" in item:
            properties.setdefault("id", item["id"])
        if item["type"] == "GeometryCollection":
            for part in item["geometries"]:
                yield from features(part, properties)
        elif item["type"] in ("Polygon", "MultiPolygon"):
            polygons = []
            for rings in [item["arcs"]] if item["type"] == "Polygon" else item["arcs"]:
                # Rounding to whole steps can leave an islet too few corners to enclose anything.
                outer, *holes = list(map(ring, rings)) or [np.empty((0, 2))]
                if len(outer) > 3:
                    polygons.append(shapely.Polygon(outer, [h for h in holes if len(h) > 3]))
            yield {"geometry": shapely.MultiPolygon(polygons), "properties": properties}

    return {key: list(features(item, {})) for key, item in topology["objects"].items()}


def topology_of(names: Sequence[str], shapes: Sequence[shapely.Geometry], step: float) -> Json:
    """Named areas with an arc for each ring, and corners rounded to ``step``."""
    arcs, areas = [], []

    def arc(ring: shapely.LinearRing) -> list[int]:
        points = np.rint(shapely.get_coordinates(ring) / step).astype(np.int64)
        arcs.append(np.diff(points, axis=0, prepend=[[0, 0]]).tolist())
        return [len(arcs) - 1]

    for name, shape in zip(names, shapes, strict=True):
        rings = [list(map(arc, shapely.get_rings(part))) for part in shapely.get_parts(shape)]
        areas.append({"type": "MultiPolygon", "arcs": rings, "properties": {"name": name}})
    return {
        "type": "Topology",
        "transform": {"scale": [step, step], "translate": [0, 0]},
        "arcs": arcs,
        "objects": {"areas": {"type": "GeometryCollection", "geometries": areas}},
    }
