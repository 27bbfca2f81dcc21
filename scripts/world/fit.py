"""The model's coefficients, for places that are each a set of weighted points."""

import numpy as np
import pandas as pd
import xarray as xr
from scipy.optimize import least_squares
from scipy.special import expit

from data_pipelines.climate.world.history import YEARS, trends
from data_pipelines.weather.sun import DAYS_IN_MONTH
from hdiv_core.arrays import Floats
from scripts.world.draws import standard_draws
from scripts.world.fields import monthly_coefficients
from scripts.world.history import cru_units, history_at
from scripts.world.inputs import Inputs
from scripts.world.maps import Maps
from scripts.world.stations import gsod_coefficients

#: The years that CLIMAT's normals stand for, as near as the trend reaches.
CLIMAT_YEARS = YEARS >= 2004
# Where CRU has no gauges it repeats its normal, and a large province averages away what its
# people live through. So stations bound the swing of a year:
#: for temperature, as multiples of what independent months would give;
TEMPERATURE_YEARS = (1.1, 2.9)
#: for rain, as multiples of a station's.
RAIN_YEARS = (0.8, 1.4)
LEAST_RAIN = 0.1  # mm in a month


def _rainy_share(settings: Floats, monthly: xr.Dataset) -> xr.DataArray:
    """Days with rain seen: more than wet days, as drizzle counts, but not those with snow."""
    power, freezing, width = settings
    liquid = expit((monthly["temperature"] - freezing) / width)
    return liquid * (1 - (1 - monthly["wet_share"]) ** power)


def _rainy_settings(inputs: Inputs, climat: xr.Dataset) -> Floats:
    """Fitted at the CLIMAT stations whose rainy days were counted in GSOD, from 2003."""
    years = pd.read_csv(inputs.data / "world/station_years.csv", dtype={"station": str})
    counted = years[years["year"] >= 2003].groupby("station")["rainy_days"].median()
    stations = climat[["temperature", "wet_share"]].dropna("station")
    seen = counted.reindex([f"{wmo}0" for wmo in stations["station"].to_numpy()]).to_numpy()

    def errors(settings: Floats) -> Floats:
        days = _rainy_share(settings, stations).to_numpy() @ DAYS_IN_MONTH
        return (days - seen)[np.isfinite(seen)]

    return least_squares(errors, [1.5, 0, 3], loss="soft_l1", f_scale=10).x


def _averaged(monthly: xr.Dataset, points: pd.DataFrame, places: xr.Dataset) -> xr.Dataset:
    row = places.indexes["station"].get_indexer(points["province"])

    def mean(values: Floats) -> tuple[tuple[str, str], Floats]:
        sums = [np.bincount(row, month * points["weight"]) for month in values.T]
        return ("station", "month"), np.column_stack(sums)

    means = {name: mean(values.to_numpy()) for name, values in monthly.items()}
    return xr.Dataset(means, {**places.coords, "month": monthly["month"]})


def _reconciled(model: xr.Dataset) -> xr.Dataset:
    """Make the months, which come from stations, agree with the years, which come from areas."""
    warming, wetness = (t[:, CLIMAT_YEARS].mean(axis=1, keepdims=True) for t in trends(model))
    rain = (model["precipitation"] / wetness).clip(LEAST_RAIN)
    variation = model["rain_swing"].clip(0.1, 2.5)
    heat_apart = np.sqrt((model["temperature_swing"] ** 2).sum("month")) / 12
    rain_apart = np.sqrt(((variation * rain) ** 2).sum("month")) / rain.sum("month")
    at_a_station = rain_apart * model["rain_coherence"].mean("month")
    heat_ratio = (model["yearly_temperature_swing"] / heat_apart).clip(*TEMPERATURE_YEARS)
    rain_ratio = (model["yearly_rain_swing"] / at_a_station).clip(*RAIN_YEARS)
    return model.drop_vars("rain_coherence").assign(
        temperature=model["temperature"] - warming,
        precipitation=rain,
        rain_swing=variation,
        yearly_temperature_swing=heat_ratio * heat_apart,
        yearly_rain_swing=rain_ratio * at_a_station,
        monthly_link=model["monthly_link"].clip(-0.8, 0.8),
    )


def fit_model(
    inputs: Inputs,
    climat: xr.Dataset,
    places: xr.Dataset,
    points: pd.DataFrame,
    outlines: np.ndarray | None = None,
) -> xr.Dataset:
    """What ``simulate`` needs for each of ``places``, from these CLIMAT stations' coefficients.

    ``points`` names its place in ``province``, and has the weights that add up to 1 in each.
    """
    position = ["lat", "lon", "elevation"]
    networks = [s.reset_coords(position) for s in (climat, gsod_coefficients(inputs))]
    stations = xr.merge(networks, join="outer", compat="no_conflicts").set_coords(position)
    spots = xr.Dataset(coords={name: ("station", points[name].to_numpy()) for name in position})
    monthly = monthly_coefficients(Maps(inputs), stations, spots)
    monthly["rainy_share"] = _rainy_share(_rainy_settings(inputs, climat), monthly)
    history = history_at(cru_units(inputs), places, outlines)
    model = _reconciled(_averaged(monthly, points, places).assign(history.data_vars))
    return model.assign(standard_draws().data_vars)
