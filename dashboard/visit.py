"""Everything that the server holds for one visitor, apart from the widgets' own values.

The first screen reads this before the analysis is loaded, so its types are imported by name only.
"""

from __future__ import annotations

import uuid
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import streamlit as st

if TYPE_CHECKING:
    import geopandas as gpd
    import shapely
    import xarray as xr

    from data_pipelines.climate.projection import Projection
    from data_pipelines.errors import UserError
    from data_pipelines.places.boundary_files import Layers
    from data_pipelines.results.result import Result
    from data_pipelines.spec.spec import Spec


@dataclass
class Zones:
    """The user's own boundaries, and how they were read."""

    layers: Layers  # empty if they came with the address
    layer: str
    column: str | None = None
    outlines: gpd.GeoDataFrame | None = None  # None if that layer and column give no regions
    as_borders: bool = False


@dataclass
class ReportChoice:
    """What the Reports page is set to. None stands for the usual region or weighting."""

    results: list[str]
    region: str | None
    weighting: str | None
    ending: str
    made_for: tuple[str, str]  # what Explore showed then
    looked_up: bool = False  # another page chose the results, not the user


@dataclass
class Visit:
    """One visitor's choices and uploads. Whatever is computed from them is in the cache."""

    #: Marks the cache entries that no other visitor may read.
    owner: str = field(default_factory=lambda: uuid.uuid4().hex)
    #: Whether the link that the visitor came by has been read.
    started: bool = False
    #: The identity of the chosen dataset.
    dataset: str | None = None
    #: The fields of the spec that have been chosen. They may be wrong while the user types.
    draft: dict[str, Any] = field(default_factory=dict)
    #: By kind, the fields of the decisions that were chosen earlier.
    set_aside: dict[str, dict[str, Any]] = field(default_factory=dict)
    #: Likewise the periods and shifts, by what was compared.
    climates_set_aside: dict[str, dict[str, Any]] = field(default_factory=dict)
    #: Part of the controls' keys. A new edition makes them read the draft again.
    edition: int = 0
    #: The analysis on the right of the Compare page.
    pinned: Spec | None = None
    #: The kind of decision that was chosen for the right in place of the pinned analysis.
    versus: str | None = None
    #: The keys of the analyses whose sensitivity test was asked for.
    tested: set[str] = field(default_factory=set)
    #: The saved result that is shown in place of the draft's: a bundled key or an upload's name.
    saved: str | None = None
    #: Uploaded datasets by identity, and uploaded results by file name.
    uploads: dict[str, xr.Dataset] = field(default_factory=dict)
    upload_keys: dict[str, str] = field(default_factory=dict)  # ``key_of`` each of ``uploads``
    result_uploads: dict[str, Result] = field(default_factory=dict)
    zones: Zones | None = None
    #: No rows, but the ``attrs`` of boundaries that were too detailed for the address.
    lost_zones: gpd.GeoDataFrame | None = None
    zones_error: UserError | None = None
    #: The shape drawn on the map of stations, in degrees.
    selection: shapely.Geometry | None = None
    report: ReportChoice | None = None
    #: The name or code of the place whose page is open, and one that was chosen on the first page.
    place: str | None = None
    next_place: str | None = None
    #: The pathway and period of a place's page, unless they are the usual ones.
    ahead: Projection | None = None
    #: Part of the search boxes' keys. A new count empties them.
    searches: int = 0
    #: The tab that the Data page opens on its next run.
    next_data_tab: str | None = None


def visit() -> Visit:
    """The state of the visitor whose page is running."""
    if "visit" not in st.session_state:
        st.session_state.visit = Visit()
    return st.session_state.visit
