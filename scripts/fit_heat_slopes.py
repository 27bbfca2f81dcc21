"""Fit the heat slopes of ``crops.stress.traits`` on US states in 1950-1979.

python -m scripts.fit_heat_slopes DATA

The states' file has no rain, so every state has the nation's normal rain in every year, and the
slopes include the drought that comes with heat.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from data_pipelines.crops import provinces
from data_pipelines.crops.country_weather import MIN_YEARS
from data_pipelines.crops.harvests import MIN_AREA_HA
from data_pipelines.crops.stress import regression
from data_pipelines.crops.stress.fitting import crop_panel
from data_pipelines.crops.stress.model import Fields
from data_pipelines.crops.stress.seasons import crop_season
from data_pipelines.crops.stress.traits import HEAT_SLOPES, traits_of
from data_pipelines.places import geography

ERA5 = "country-climate/country_months_era5_popweighted.csv.gz"
YEARS = np.arange(1950, 1980)


def us_states(data: Path, crop: str, years: np.ndarray) -> tuple[Fields, regression.Panel]:
    """The states that grew a crop, as places of no known country."""
    rows = pd.read_csv(data / "crops/us_state_yields.csv.gz").rename(columns={"state": "country"})
    months = pd.read_csv(data / "crops/us_state_months.csv.gz")
    rows = rows[rows["crop"] == crop.lower().removesuffix("s")]
    rows = rows[rows["year"].isin(years) & rows["country"].isin(months["state"])]
    rows = rows[rows["area_ha"] >= MIN_AREA_HA]
    rows = rows[rows.groupby("country")["year"].transform("size") >= MIN_YEARS]
    states = np.unique(rows["country"].to_numpy(str))

    table = months.set_index(["state", "year", "month"])["temperature"].to_xarray()
    warmth = table.reindex(state=states, year=range(years[0] - 1, years[-1] + 2)).to_numpy()
    national = pd.read_csv(data / ERA5).query("iso3 == 'USA'")
    rain = np.broadcast_to(national.groupby("month")["precipitation"].mean(), warmth.shape)
    outlines = geography.provinces("USA").set_index("name").loc[states]
    normals = np.nanmean(warmth, axis=1), rain[:, 0]
    irrigated = provinces.distribution(crop).loc[outlines["code"], "irrigated"].to_numpy(float)
    fields = Fields(
        states,
        outlines.representative_point().y.to_numpy(),
        *normals,
        crop_season(traits_of(crop).habit, *normals, irrigated),
        irrigated,
    )
    return fields, crop_panel(crop, rows, fields, np.stack([warmth, rain], axis=2), years)


def heat_slope(panel: regression.Panel) -> float:
    """Log yield per unit of heat stress, by weighted least squares on the swings."""
    known = panel.known
    target = regression.yield_swings(panel, known)
    heat = regression.swings(panel.terms, panel.years, known)[known][:, regression.HEAT]
    weighted = heat * regression.row_weights(target, panel.production, known)
    return round(float(weighted @ target[known] / (weighted @ heat)), 2)


def heat_slopes(data: Path) -> dict[str, float]:
    return {crop: heat_slope(us_states(data, crop, YEARS)[1]) for crop in HEAT_SLOPES}


if __name__ == "__main__":
    print(heat_slopes(Path(sys.argv[1])))
