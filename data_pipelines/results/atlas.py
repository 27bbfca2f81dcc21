"""The first page's map: one plain figure for each sector in every province at mid-century.

Its files are JSON, because pandas and GeoPandas take longer to load than the map takes to draw.
Both are cached, and callers must not change them.
"""

import gzip
import json
from functools import cache
from typing import Any

from data_pipelines import bundled

FIGURES = bundled.FOLDER / "results" / "world-2041-2060.json"
OUTLINES = bundled.FOLDER / "world-map.json.gz"


@cache
def atlas() -> dict[str, Any]:
    """The figures, as ``scripts/build_atlas.py`` describes them."""
    return json.loads(FIGURES.read_bytes())


@cache
def atlas_outlines() -> dict[str, Any]:
    """The shapes and their names, as ``scripts/build_atlas_outlines.py`` describes them."""
    return json.loads(gzip.decompress(OUTLINES.read_bytes()))
