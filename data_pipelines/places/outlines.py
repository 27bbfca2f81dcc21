"""Which outline a position is in, or nearest to. Outlines are in degrees, within ±180."""

from functools import cache

import numpy as np
import pandas as pd
import shapely

from data_pipelines.places import geography
from hdiv_core.arrays import Floats, Integers, Mask


def wrapped(lon: Floats) -> Floats:
    """Longitudes from −180 to 180."""
    return (lon + 180) % 360 - 180


class Outlines:
    """Shapes, indexed by each of their mainlands and islands."""

    def __init__(self, shapes: np.ndarray) -> None:
        self.parts, self.owner = shapely.get_parts(shapes, return_index=True)
        shapely.prepare(self.parts)
        self.tree = shapely.STRtree(self.parts)

    def containing(self, lat: Floats, lon: Floats) -> tuple[Integers, Integers]:
        """Pairs of a position and a shape that it is in."""
        lon = wrapped(lon)
        point, part = self.tree.query(shapely.points(lon, lat))
        inside = shapely.intersects_xy(self.parts[part], lon[point], lat[point])
        return point[inside], self.owner[part[inside]]

    def cover(self, lat: Floats, lon: Floats) -> Mask:
        return np.isin(np.arange(len(lat)), self.containing(lat, lon)[0])

    def near(self, lat: Floats, lon: Floats, within_km: float) -> pd.DataFrame:
        """Each ``point`` and ``shape`` within reach, and the ``km`` between; nearest first."""
        # Each position is also looked at from the other side of the date line.
        lon = wrapped(lon)
        x, y = np.concatenate([lon, lon - np.copysign(360, lon)]), np.tile(lat, 2)
        tall = within_km / geography.KM_PER_DEGREE
        wide = tall / np.maximum(np.cos(np.radians(y)), 0.05)
        point, part = self.tree.query(shapely.box(x - wide, y - tall, x + wide, y + tall))
        gaps = shapely.shortest_line(self.parts[part], shapely.points(x[point], y[point]))
        shore = shapely.get_coordinates(gaps)[::2]
        km = geography.distance_km(y[point], x[point], shore[:, 1], shore[:, 0])
        pairs = pd.DataFrame(
            {"point": point % max(len(lat), 1), "shape": self.owner[part], "km": km}
        )
        return pairs[km <= within_km].sort_values("km", kind="stable")


@cache
def land() -> Outlines:
    """The countries, in the order of ``geography.countries``."""
    return Outlines(geography.countries().geometry.to_numpy())
