"""A spec and a dataset's identity as the query of a link.

``v`` is the link's version, and ``data`` the identity. ``spec`` is the spec's JSON, compressed with
zlib and in URL-safe base 64. ``versus`` is a second spec, for the Compare page. Outlines
are TopoJSON, packed in the same way.
"""

import base64
import json
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import geopandas as gpd
import shapely

from data_pipelines import limits
from data_pipelines.errors import UserError, require_known_version
from data_pipelines.limits import MAX_SPEC_BYTES
from data_pipelines.places import topojson
from data_pipelines.places.boundaries import LAYER, NAME_COLUMN, named_outlines
from data_pipelines.places.boundary_files import DAMAGE
from data_pipelines.spec.spec import Spec, make_spec

LINK_VERSION = 1
#: Many web servers refuse an address of over 8,000 characters, and the specs need some of those.
_MOST_CHARACTERS = 6000
_MOST_CORNERS = 20_000
_STEP = 1e-5  # degrees, or about a metre
_DAMAGED = "It is incomplete or damaged. Check that it was copied whole."


@dataclass(frozen=True)
class Link:
    dataset_identity: str
    spec: Spec
    versus: Spec | None = None

    def query(self) -> dict[str, str]:
        query = {"v": str(LINK_VERSION), "data": self.dataset_identity, "spec": _pack(self.spec)}
        return query | {"versus": _pack(self.versus)} if self.versus else query


def read_link(query: Mapping[str, str]) -> Link | None:
    """What a link asks for, or None if it asks for nothing."""
    if re.fullmatch("[0-9]{1,9}", version := query.get("v", "1")):
        require_known_version("It", int(version), LINK_VERSION)
    if not any(name in query for name in ("data", "spec", "versus")):
        return None
    if "data" not in query or "spec" not in query:
        raise UserError(_DAMAGED)
    versus = _unpack(query["versus"]) if "versus" in query else None
    return Link(query["data"], _unpack(query["spec"]), versus)


def _pack(spec: Spec) -> str:
    return _packed(spec.fields())


def _unpack(text: str) -> Spec:
    return make_spec({"version": 1} | _unpacked(text))


def pack_outlines(outlines: gpd.GeoDataFrame) -> tuple[str, bool]:
    """Named outlines for an address, and whether they fit. If not, only their ``attrs`` go in."""
    about = {name: outlines.attrs.get(name, "") for name in (NAME_COLUMN, LAYER)}
    shapes = outlines.geometry.to_numpy()
    if 0 < shapely.get_num_coordinates(shapes).sum() <= _MOST_CORNERS:
        topology = topojson.topology_of(outlines["name"].tolist(), shapes.tolist(), _STEP)
        if len(text := _packed(about | topology)) <= _MOST_CHARACTERS:
            return text, True
    return _packed(about), False


def unpack_outlines(text: str) -> gpd.GeoDataFrame:
    """What ``pack_outlines`` was given, or no rows if they did not fit."""
    content = _unpacked(text)
    outlines = gpd.GeoDataFrame({"name": []}, geometry=[])
    if "objects" in content:
        try:
            with limits.reading(replace(limits.files(), corners=_MOST_CORNERS)):
                (features,) = topojson.layers_of(content, "It").values()
            layer = gpd.GeoDataFrame.from_features(features, 4326)
            outlines = named_outlines({"": layer}, "", "name")
        except DAMAGE:
            raise UserError(_DAMAGED) from None
    outlines.attrs = {name: str(content.get(name, "")) for name in (NAME_COLUMN, LAYER)}
    return outlines


def _packed(content: Mapping[str, Any]) -> str:
    packed = zlib.compress(json.dumps(content, separators=(",", ":")).encode(), 9)
    return base64.urlsafe_b64encode(packed).decode().rstrip("=")


def _unpacked(text: str) -> dict[str, Any]:
    unpacker = zlib.decompressobj()
    try:
        content = json.loads(
            unpacker.decompress(base64.urlsafe_b64decode(text + "==="), MAX_SPEC_BYTES)
        )
    except (ValueError, RecursionError, zlib.error):
        raise UserError(_DAMAGED) from None
    if not unpacker.eof or not isinstance(content, dict):
        raise UserError(_DAMAGED)
    return content
