"""A region's figures: weighted means of its stations, with their ranges and a test."""

from collections.abc import Sequence
from dataclasses import replace

import geopandas as gpd
import numpy as np
import pandas as pd
from scipy import sparse

from data_pipelines.analysis.climates import weather_for
from data_pipelines.analysis.stations import problems
from data_pipelines.decisions.base import InputData
from data_pipelines.errors import UserError
from data_pipelines.places.boundaries import same_regions
from data_pipelines.places.catalogue import LEVELS, Region, regions_of
from data_pipelines.places.weights import REACH_KM, WEIGHTINGS, Ground, grounds
from data_pipelines.results.result import REGION_COLUMNS, Result
from hdiv_core.periods import regional
from hdiv_core.periods.comparison import conclude

#: Coverage below this is flagged.
THIN_COVERAGE = 0.5
#: A station with more of the weight than this is named.
DOMINANT_WEIGHT = 2 / 3

_MEANS = [*regional.COSTS, "stake"]
_VERDICT = ["q_value", "status"]
_NO_DATA = {"stations": 0, "tested": 0, "changed": 0, "coverage": 0.0, "status": "no_data"}
_NO_STATION = "No station"


def with_boundaries(
    result: Result, boundaries: gpd.GeoDataFrame, *, as_borders: bool = False
) -> Result:
    """The result with boundaries from ``own_regions`` or ``drawn_region``.

    They replace any earlier ones and their figures, unless they are the same regions.
    ``as_borders`` asks maps to draw them in place of our borders.
    """
    about = result.about | {"own_borders": int(as_borders)}
    if result.boundaries is not None and same_regions(result.boundaries, boundaries):
        return replace(result, about=about)
    ours = None if result.regions is None else result.regions[result.regions["level"] != "own"]
    about |= {str(name): value for name, value in boundaries.attrs.items()}
    return replace(result, boundaries=boundaries, regions=ours, about=about)


def with_regions(
    input_data: InputData | None, result: Result, boundaries: gpd.GeoDataFrame | None = None
) -> Result:
    """The result with the figures of every region that has a station, her own included.

    Figures that it already has are kept. Without input data, new ones have the status "untested"
    and no range. ``boundaries`` go to ``with_boundaries`` first.
    """
    if boundaries is not None:
        result = with_boundaries(result, boundaries)
    known = set() if result.regions is None else set(result.regions["level"])
    levels = LEVELS if not known else () if "own" in known else LEVELS[-1:]
    if not (regions := [region for level in levels for region in regions_of(result, level)]):
        return result
    parts = [result.regions, figures_of(input_data, result, regions)]
    return replace(result, regions=pd.concat(parts, ignore_index=True))


def region_table(
    result: Result, regions: Sequence[Region], weighting: str | None = None
) -> pd.DataFrame:
    """The figures of some regions, in their order and indexed by code, with or without data."""
    weighting = weighting or result.default_weighting
    if weighting not in WEIGHTINGS:
        raise UserError(f"There is no weighting '{weighting}'. Choose {', '.join(WEIGHTINGS)}.")
    known = result.regions
    if known is None:
        known = figures_of(None, result, regions)
    table = known[known["weighting"] == weighting].set_index("code", drop=False).rename_axis(None)
    table = table.reindex([region.code for region in regions])
    table = table.fillna(_NO_DATA | {"flag": _NO_STATION})
    for name in ("code", "level", "name"):
        table[name] = [getattr(region, name) for region in regions]
    counts = dict.fromkeys(["stations", "tested", "changed"], int)
    return table.assign(weighting=weighting).astype(counts)


def region_figures(result: Result, region: Region, weighting: str | None = None) -> pd.Series:
    """One region's ``REGION_COLUMNS``. Without a tested station, its status is "no_data"."""
    return region_table(result, [region], weighting).iloc[0]


def figures_of(
    input_data: InputData | None, result: Result, regions: Sequence[Region]
) -> pd.DataFrame:
    """A row for each region and weighting. The regions of a level are one family of tests."""
    tested = result.tested
    changed, names = tested.index.isin(result.changed.index), tested["name"].to_numpy()
    russian = (tested["country"] == "RUS").to_numpy()
    rows, entries = [], []
    for region, ground in zip(regions, grounds(result, regions), strict=True):
        for weighting in WEIGHTINGS:
            flags = _flags(region, ground, weighting, names)
            if region.code == "europe" and russian[ground.stations].any():
                flags.append("Includes all of Russia")
            counts = len(region.stations), len(ground.stations), changed[ground.stations].sum()
            label = region.code, region.level, region.name, weighting
            rows.append([*label, *counts, ground.coverage(weighting), ". ".join(flags)])
            entries.append((ground.weights(weighting), ground.stations))
    table = pd.DataFrame(rows, columns=[*list(REGION_COLUMNS)[:8], "flag"])
    table = table.reindex(columns=list(REGION_COLUMNS)).assign(status="no_data")
    if not table["tested"].any():
        return table
    shares, stations = map(np.concatenate, zip(*entries, strict=True))
    starts = np.append(0, table["tested"].cumsum())
    weights = sparse.csr_array((shares, stations, starts), shape=(len(table), len(tested)))

    some = table["tested"] > 0
    table.loc[some, _MEANS] = (weights @ tested[_MEANS].to_numpy())[some]
    table["regret_share"] = table["regret"] / table["stake"].replace(0, np.nan)
    table.loc[table["regret"] == 0, "regret_share"] = 0.0
    table.loc[some, "status"] = "scenario" if result.spec.scenario else "untested"
    # A region with one station is that station, and must not seem to contradict it.
    alone, copied = np.flatnonzero(table["tested"] == 1), [*regional.NUMBERS, *_VERDICT]
    table.loc[alone, copied] = tested[copied].iloc[stations[starts[alone]]].set_axis(alone)
    several = np.flatnonzero(table["tested"] > 1)
    if input_data and len(several) and not result.spec.scenario:
        found = _resampled(input_data, result, weights[several]).set_axis(several)
        table.loc[several, found.columns] = found
        for _, family in table.loc[several].groupby(["level", "weighting"]):
            verdicts = conclude(family[["p_value"]].rename_axis("station").to_xarray())
            table.loc[family.index, _VERDICT] = verdicts.to_dataframe()[_VERDICT]
    return table


def _resampled(input_data: InputData, result: Result, weights: sparse.csr_array) -> pd.DataFrame:
    """Ranges and p-values for weights of (region, tested station)."""
    spec, needed = result.spec, np.unique(weights.indices)
    setup, stations = spec.decision.setup(input_data), result.tested.index[needed]
    weather = weather_for(input_data, spec, setup).sel(station=stations.to_numpy(str))
    parts = ((part.losses, part.rule) for part in problems(weather, spec.decision, setup))
    return pd.DataFrame(regional.compare_regions(spec.comparison, parts, weights[:, needed]))


def _flags(region: Region, ground: Ground, weighting: str, names: np.ndarray) -> list[str]:
    count, basis, flags = len(ground.stations), ground.basis(weighting), []
    if not count:
        return ["No station could be tested" if len(region.stations) else _NO_STATION]
    weights = ground.weights(weighting)
    if count == 1:
        flags.append("Rests on one station")
    elif weights.max() > DOMINANT_WEIGHT:
        name = names[ground.stations[weights.argmax()]]
        flags.append(f"Rests mostly on one station, {name}, with {weights.max():.0%} of the weight")
    if (coverage := ground.coverage(weighting)) < THIN_COVERAGE:
        share = f"{int(100 * coverage)}%" if coverage >= 0.01 else "under 1%"
        what = "farmland" if basis == "farmland" else "land"
        flags.append(
            f"Thin coverage: {share} of its {what} is within {REACH_KM:g} km of a tested station"
        )
    if count > 1 and basis == "area" != weighting:
        flags.append("No farmland is mapped near its stations, so they are weighted by area")
    elif count > 1 and basis != weighting:
        flags.append("Its stations cannot be placed on its land, so they count equally")
    return flags
