"""A spec and a dataset's identity as the query of a link.

``v`` is the link's version, and ``data`` the identity. ``spec`` is the spec's JSON, compressed with
zlib and in URL-safe base 64. ``versus`` is a second spec, for the Compare page.
"""

import base64
import json
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass

from data_pipelines.errors import UserError, require_known_version
from data_pipelines.limits import MAX_SPEC_BYTES
from data_pipelines.spec.spec import Spec, make_spec

LINK_VERSION = 1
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
    packed = zlib.compress(json.dumps(spec.fields(), separators=(",", ":")).encode(), 9)
    return base64.urlsafe_b64encode(packed).decode().rstrip("=")


def _unpack(text: str) -> Spec:
    unpacker = zlib.decompressobj()
    try:
        fields = json.loads(
            unpacker.decompress(base64.urlsafe_b64decode(text + "==="), MAX_SPEC_BYTES)
        )
    except (ValueError, RecursionError, zlib.error):
        raise UserError(_DAMAGED) from None
    if not unpacker.eof or not isinstance(fields, dict):
        raise UserError(_DAMAGED)
    return make_spec({"version": 1} | fields)
