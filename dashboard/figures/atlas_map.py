"""The first page's map of provinces, as paths and colours that a browser draws without Plotly.

Plotly's script alone takes longer to load than this map takes to draw.
"""

import bisect
import itertools
from typing import Any

from dashboard.figures.style import GAINS, LOSSES, UNKNOWN
from dashboard.text import atlas as text
from data_pipelines.results.atlas import atlas, atlas_outlines


def atlas_map(kind: str) -> dict[str, Any]:
    """What ``widgets/atlas_map.js`` draws: the outlines and one layer. All text in it is plain.

    ``figures`` and ``classes`` go by province. A class is a place in ``legend``, whose entries
    have a colour and a label.
    """
    outlines, layer = atlas_outlines(), text.LAYERS[kind]
    values = list(map(atlas()["sectors"][kind]["provinces"].get, outlines["codes"]))
    spans = [f"{low:g}–{high:g}" for low, high in itertools.pairwise(layer.edges)]
    labels = ["Better off", *spans, f"Over {layer.edges[-1]:g}", text.UNKNOWN]
    return outlines | {
        "title": layer.legend,
        "legend": list(zip([GAINS[0], *LOSSES, UNKNOWN], labels, strict=True)),
        "classes": [
            len(labels) - 1 if value is None else bisect.bisect(layer.edges, value)
            for value in values
        ],
        "figures": [text.province(value, kind) for value in values],
    }
