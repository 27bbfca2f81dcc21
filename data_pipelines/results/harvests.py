"""The harvest at risk: a crop decision's facts by station and crop, and their sums.

``Result.harvests`` has ``FACTS`` by row, and ``change``, the relative change in yield, by row and
member. Land stays as it is today, whatever the decision would advise.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines.decisions.crops.shares import logit_regret
from hdiv_core.arrays import Floats
from hdiv_core.periods.block import TAIL

FACTS = {
    "station": "Identifier of the station or province",
    "crop": "Name of the crop",
    "season_start": "Start of the crop's season: 1 is the start of January, and 5.5 is mid-May",
    "season_months": "Length of the season",
    "share": "The crop's share of the area of the crops that count here",
    "area_ha": "Harvested area: estimated for a province of the world model, or from the exposure",
    "irrigated": "Irrigated share of the crop's area",
    "mapped": "Whether the share rests on a map of the crop, and not only on cropland and climate",
    "candidate": "Whether the decision may move land to the crop or from it",
    "skilled": "Whether the model has some skill for the crop in this country",
    "coverage": "The country's harvested area of all modelled crops, over its cropland",
    "yield_t_ha": "Mean yield in the first period",
    "value": "Yield times price or food energy in the first period, in the unit of the costs",
}
TEXTS = ("station", "crop")
#: Crops with less of both the area and the value are summed up under one name.
MAIN_SHARE, OTHERS = 0.02, "Other crops"
_FIGURES = {
    "change": "Change in yield, as a share of the first period's",
    "loss": "Value lost on a hectare, in the unit of the costs; negative for a gain",
    "loss_total": "loss times area_ha",
}
HARVEST_COLUMNS = FACTS | {
    f"{name}{suffix}": f"{meaning}{end}"
    for name, meaning in _FIGURES.items()
    for suffix, end in {
        "": "",
        "_low": "; 5th percentile of the members",
        "_high": "; 95th percentile of the members",
    }.items()
}


def facts_of(harvests: xr.Dataset) -> pd.DataFrame:
    return pd.DataFrame({name: harvests[name].to_numpy() for name in FACTS})


def _figures(table: pd.DataFrame, change: Floats) -> pd.DataFrame:
    """The table with ``_FIGURES``, from changes as (row, member). One member has no range."""
    loss = -change * table[["value"]].to_numpy()
    by_member = {"change": change, "loss": loss, "loss_total": loss * table[["area_ha"]].to_numpy()}
    columns: dict[str, Floats] = {}
    for name, values in by_member.items():
        ends = np.quantile(values, [TAIL, 1 - TAIL], axis=1) * (
            1 if change.shape[1] > 1 else np.nan
        )
        columns |= {name: values.mean(axis=1), f"{name}_low": ends[0], f"{name}_high": ends[1]}
    return table.assign(**columns)


def harvest_table(harvests: xr.Dataset) -> pd.DataFrame:
    """``HARVEST_COLUMNS`` for each station and crop."""
    return _figures(facts_of(harvests), harvests["change"].to_numpy().astype(float))


def at_stations(harvests: xr.Dataset, stations: Sequence[str] | pd.Index) -> xr.Dataset:
    return harvests.isel(row=pd.Index(harvests["station"].to_numpy()).isin(stations))


def _hectares(facts: pd.DataFrame) -> pd.Series:
    """Each row's weight. Where areas are unknown, every station counts alike."""
    return facts["area_ha"] if facts["area_ha"].notna().all() else facts["share"]


def _summed(harvests: xr.Dataset, groups: Floats | pd.Series) -> pd.DataFrame:
    """Sum by group, member by member, so that each range is that of the sum."""
    facts = facts_of(harvests)
    hectares = _hectares(facts)
    worth = hectares * facts["value"]

    def mean(values: pd.Series | pd.DataFrame, weights: pd.Series) -> pd.DataFrame:
        return (
            values.mul(weights, axis=0)
            .groupby(groups)
            .sum(min_count=1)
            .div(weights.groupby(groups).sum(), axis=0)
        )

    table = mean(facts[["value", "irrigated", "mapped"]].astype(float), hectares)
    table["skilled"] = mean(facts["skilled"].astype(float), worth)
    table["share"] = hectares.groupby(groups).sum() / hectares.sum()
    table["area_ha"] = facts["area_ha"].groupby(groups).sum(min_count=1)
    return _figures(table, mean(pd.DataFrame(harvests["change"].to_numpy()), worth).to_numpy())


def by_crop(harvests: xr.Dataset) -> pd.DataFrame:
    """A row for each main crop over all stations, the most valuable first, and one for the rest.

    ``mapped`` and ``skilled`` become shares. The season is that of most hectares, and
    ``season_share`` is the share whose season starts within a month of it.
    """
    facts = facts_of(harvests)
    hectares, crop = _hectares(facts), facts["crop"]
    sizes = pd.DataFrame({"area": hectares, "worth": hectares * facts["value"]}).groupby(crop).sum()
    main = (sizes / sizes.sum()).max(axis=1) >= MAIN_SHARE
    order = sizes["worth"][main].sort_values(ascending=False).index
    table = _summed(harvests, crop.where(crop.map(main), OTHERS))

    by_season = hectares.groupby([crop, facts["season_start"], facts["season_months"]]).sum()
    seasons = by_season.sort_values().to_frame("hectares").reset_index().groupby("crop").last()
    apart = (facts["season_start"] - crop.map(seasons["season_start"]) + 1) % 12
    seasons["season_share"] = hectares.where(apart <= 2, 0).groupby(crop).sum() / sizes["area"]
    table = table.join(seasons.drop(columns="hectares"))
    return table.loc[[*order, *table.index.intersection([OTHERS])]]


def overall(harvests: xr.Dataset) -> pd.Series:
    """All crops at all stations as one row of ``by_crop``, without a season."""
    return _summed(harvests, np.zeros(harvests.sizes["row"])).iloc[0]


def yield_changes(harvests: xr.Dataset) -> pd.Series:
    """By station, the relative change in the value of all its crops."""
    return _summed(harvests, facts_of(harvests)["station"])["change"]


def recoverable(harvests: xr.Dataset, elasticity: float) -> float:
    """What moving land would gain on a hectare, from today's shares and the values in the table."""
    facts = facts_of(harvests)
    facts["gain"] = facts["value"] * harvests["change"].to_numpy().mean(axis=1)
    facts["weight"] = _hectares(facts) / _hectares(facts).sum()
    movable = facts[facts["candidate"]].set_index(["station", "crop"])
    weight, value, gain = (
        movable[name].unstack().fillna(0).to_numpy() for name in ("weight", "value", "gain")
    )
    land = weight.sum(axis=1)
    return float(land @ logit_regret(weight / land[:, None], value, gain, elasticity))
