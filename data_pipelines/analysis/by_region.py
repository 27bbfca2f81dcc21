"""A region's figures: weighted means of its stations, with their ranges and a test."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import geopandas as gpd
import numpy as np
import pandas as pd
from scipy import sparse

from data_pipelines.analysis.losses import YearlyLosses
from data_pipelines.analysis.pooling import pooled_figures
from data_pipelines.analysis.preparation import prepare
from data_pipelines.analysis.totals import plan_means, region_totals
from data_pipelines.decisions.base import InputData
from data_pipelines.errors import UserError
from data_pipelines.places.boundaries import same_regions
from data_pipelines.places.catalogue import LEVELS, Level, Region, regions_of
from data_pipelines.places.search import find_region
from data_pipelines.places.weights import REACH_KM, Ground, grounds, weightings_of
from data_pipelines.results.columns import REGION_COLUMNS
from data_pipelines.results.grades import FLAGS, agreement_checks, flag_column, graded, has_flag
from data_pipelines.results.result import Result, regret_share
from hdiv_core.periods import ensemble, regional
from hdiv_core.periods.comparison import conclude

#: Coverage below this is flagged.
THIN_COVERAGE = 0.5
#: A station with more of the weight than this is named.
DOMINANT_WEIGHT = 2 / 3
#: A region takes on a flag from stations that have this share of its weight.
SHARED_FLAG = 0.5

_MEANS = [*regional.COSTS, "stake", "damage", "information_value"]
_VERDICT = ["q_value", "status"]
_NO_STATION = "No station"
_NO_DATA = {"stations": 0, "tested": 0, "changed": 0, "coverage": 0.0, "status": "no_data"}
_NO_DATA |= {"flag": _NO_STATION, "flags": "", "grade": "none", "exposure_unit": ""}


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
    input_data: InputData | None,
    result: Result,
    boundaries: gpd.GeoDataFrame | None = None,
    *,
    losses: YearlyLosses | None = None,
) -> Result:
    """The result with the figures of every region that has a station, the user's own included.

    Figures that it already has are kept. On observed years without the data, new ones have the
    status "untested" and no range. ``boundaries`` go to ``with_boundaries`` first. ``losses`` are
    those that the stations were tested on, if they are still on hand.
    """
    if boundaries is not None:
        result = with_boundaries(result, boundaries)
    if not (regions := [r for level in _levels_wanted(result) for r in regions_of(result, level)]):
        return result
    parts = [result.regions, figures_of(input_data, result, regions, losses)]
    return replace(result, regions=pd.concat(parts, ignore_index=True))


def _levels_wanted(result: Result) -> Sequence[Level]:
    """The levels that lack figures, except those above the region that was run."""
    if result.regions is not None and len(result.regions):
        return () if (result.regions["level"] == "own").any() else LEVELS[-1:]
    if not result.spec.region:
        return LEVELS
    return LEVELS[
        LEVELS.index(find_region(replace(result, boundaries=None), result.spec.region).level) :
    ]


def region_table(
    result: Result, regions: Sequence[Region], weighting: str | None = None
) -> pd.DataFrame:
    """The figures of some regions, in their order and indexed by code, with or without data."""
    weighting = weighting or result.default_weighting
    if weighting not in (offered := weightings_of(result)):
        raise UserError(f"There is no weighting '{weighting}'. Choose {', '.join(offered)}.")
    known = result.regions
    if known is None:
        known = figures_of(None, result, regions)
    table = known[known["weighting"] == weighting].set_index("code", drop=False).rename_axis(None)
    table = table.reindex([region.code for region in regions]).fillna(_NO_DATA)
    for name in ("code", "level", "name"):
        table[name] = [getattr(region, name) for region in regions]
    counts = dict.fromkeys(["stations", "tested", "changed"], int)
    return table.assign(weighting=weighting).astype(counts)


def region_figures(result: Result, region: Region, weighting: str | None = None) -> pd.Series:
    """One region's ``REGION_COLUMNS``. Without a tested station, its status is "no_data"."""
    return region_table(result, [region], weighting).iloc[0]


def overall_figures(result: Result, stations: pd.Index | None = None) -> pd.Series | None:
    """All or some stations as one region, untested. None if none of them has numbers.

    It is quick, since no land is surveyed: stations count by their exposure if all have one, and
    otherwise equally.
    """
    stations, tested = result.table.index if stations is None else stations, result.tested
    if not len(rows := np.flatnonzero(stations.unique().get_indexer(tested.index) >= 0)):
        return None
    amounts = tested["exposure"].to_numpy()[rows]
    shares = amounts / amounts.sum() if amounts.sum() > 0 else np.full(len(rows), 1 / len(rows))
    weights = sparse.csr_array((shares, rows, [0, len(rows)]), shape=(1, len(tested)))
    table = pd.DataFrame([_NO_DATA | {"stations": len(stations), "tested": len(rows), "flag": ""}])
    table = _with_means(table.reindex(columns=list(REGION_COLUMNS)), result, weights)
    return _with_grades(table, result, weights, [{}]).iloc[0]


def figures_of(
    input_data: InputData | None,
    result: Result,
    regions: Sequence[Region],
    losses: YearlyLosses | None = None,
) -> pd.DataFrame:
    """A row for each region and weighting. The regions of a level are one family of tests."""
    tested, rows, entries, flagged = result.tested, [], [], []
    changed, names = tested["changed"].to_numpy(), tested["name"].to_numpy()
    russian, weightings = (tested["country"] == "RUS").to_numpy(), weightings_of(result)
    for region, ground in zip(regions, grounds(result, regions), strict=True):
        counts = len(region.stations), len(ground.stations), changed[ground.stations].sum()
        for weighting in weightings:
            flags = dict(_flags(region, ground, weighting, names, result.is_simulated))
            if region.code == "europe" and russian[ground.stations].any():
                flags["includes_russia"] = "Includes all of Russia"
            label = region.code, region.level, region.name, weighting
            rows.append([*label, *counts, ground.coverage(weighting), ". ".join(flags.values())])
            entries.append((ground.weights(weighting), ground.stations))
            flagged.append(flags)
    table = pd.DataFrame(rows, columns=[*list(REGION_COLUMNS)[:8], "flag"])
    table = table.reindex(columns=list(REGION_COLUMNS))
    table = table.assign(status="no_data", flags="", grade="none", exposure_unit="")
    if not table["tested"].any():
        return table
    shares, stations = map(np.concatenate, zip(*entries, strict=True))
    starts = np.append(0, table["tested"].cumsum())
    weights = sparse.csr_array((shares, stations, starts), shape=(len(table), len(tested)))

    table = _with_means(table, result, weights)
    if result.is_observed:
        if input_data and not losses:
            losses = YearlyLosses(prepare(input_data, result.spec))
        _add_tests(table, losses, result, weights)
    return _with_grades(table, result, weights, flagged)


def _with_means(table: pd.DataFrame, result: Result, weights: sparse.csr_array) -> pd.DataFrame:
    """The rows with all that needs no test, for weights of (row, tested station)."""
    some = (table["tested"] > 0).to_numpy()
    table.loc[some, _MEANS] = (weights @ result.tested[_MEANS].to_numpy())[some]
    table.loc[some, "status"] = "untested" if result.is_observed else "scenario"
    if result.members is not None:
        by_member = {str(n): (weights @ a.to_numpy())[some] for n, a in result.members.items()}
        for name, values in ensemble.spread(by_member).items():
            table.loc[some, name] = values
    table = table.assign(regret_share=regret_share(table), **plan_means(result, weights))
    return table.assign(**region_totals(table, result, weights))


def _with_grades(
    table: pd.DataFrame, result: Result, weights: sparse.csr_array, flagged: list[dict[str, str]]
) -> pd.DataFrame:
    """``flagged`` has each row's own flags, to which its stations' are added."""
    tested = result.tested
    checks = {
        code: (weights @ has_flag(tested, code).to_numpy(float) >= SHARED_FLAG)
        | np.array([code in flags for flags in flagged])
        for code in FLAGS
    }
    table["flags"] = flag_column(checks | agreement_checks(table), len(table))
    return table.assign(grade=graded(table))


def _add_tests(
    table: pd.DataFrame, losses: YearlyLosses | None, result: Result, weights: sparse.csr_array
) -> None:
    """Fill in ranges and verdicts, for weights of (row, tested station)."""
    # A region with one station is that station, and must not seem to contradict it.
    alone, copied = np.flatnonzero(table["tested"] == 1), [*regional.NUMBERS, *_VERDICT]
    own = result.tested[copied].iloc[weights.indices[weights.indptr[alone]]]
    table.loc[alone, copied] = own.set_axis(alone)
    several = np.flatnonzero(table["tested"] > 1)
    if losses is None or not len(several):
        return
    needed = np.unique(weights[several].indices)
    if losses.has_kept:
        needed = np.arange(weights.shape[1])
    positions = losses.prepared.positions(result.tested.index)
    needed = needed[losses.prepared.order(positions[needed])]
    stations, shares = result.tested.index[needed], weights[several][:, needed]
    if result.spec.decision.pools_regions:
        found = pooled_figures(losses.prepared, stations, shares)
    else:
        parts = losses.sums(positions[needed], shares)
        found = pd.DataFrame(regional.compare_regions(result.spec.comparison, parts, shares))
    table.loc[several, found.columns] = found.set_axis(several)
    table["regret_share"] = regret_share(table)
    for _, family in table.loc[several].groupby(["level", "weighting"]):
        verdicts = conclude(family[["p_value"]].rename_axis("station").to_xarray())
        table.loc[family.index, _VERDICT] = verdicts.to_dataframe()[_VERDICT]


def _flags(
    region: Region, ground: Ground, weighting: str, names: np.ndarray, of_provinces: bool
) -> Iterator[tuple[str, str]]:
    """Codes and sentences."""
    count, basis = len(ground.stations), ground.basis(weighting)
    if not count:
        yield "", "No station could be tested" if len(region.stations) else _NO_STATION
        return
    weights, coverage = ground.weights(weighting), ground.coverage(weighting)
    what = basis if basis in ("farmland", "people") else "land"
    share = f"{int(100 * coverage)}%" if coverage >= 0.01 else "under 1%"
    if of_provinces:
        if coverage < THIN_COVERAGE:
            yield (
                "thin_coverage",
                f"Thin coverage: provinces with a result have {share} of its {what}",
            )
        return
    if count == 1:
        yield "one_station", "Rests on one station"
    elif (most := weights.max()) > DOMINANT_WEIGHT:
        name = names[ground.stations[weights.argmax()]]
        yield (
            "dominant_station",
            f"Rests mostly on one station, {name}, with {most:.0%} of the weight",
        )
    if coverage < THIN_COVERAGE:
        reach = f"is within {REACH_KM:g} km of a tested station"
        yield "thin_coverage", f"Thin coverage: {share} of its {what} {reach}"
    if count > 1 and basis == "area" != weighting:
        yield "no_farmland", "No farmland is mapped near its stations, so they are weighted by area"
    elif count > 1 and basis != weighting:
        yield "unplaced", "Its stations cannot be placed on its land, so they count equally"
