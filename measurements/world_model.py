"""The world model against real years. It takes the three folders of the model's build.

python -m measurements.world_model DATA WHEELS NATURAL_EARTH

First the model is refitted without every fifth CLIMAT station, and run at those stations. Then the
bundled provinces are compared with the stations of South Korea and Japan that lie in them.
"""

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines import bundled
from data_pipelines.climate.counts import spread_of
from data_pipelines.climate.world import past_changes, world_dataset
from data_pipelines.climate.world.generator import simulate
from data_pipelines.decisions.base import InputData
from data_pipelines.decisions.cooling import RICH_WORK, STEP, Cooling
from data_pipelines.ingest import ingest
from data_pipelines.places.catalogue import nearest_provinces
from data_pipelines.weather.dataset import open_dataset, station_table
from data_pipelines.weather.sun import DAYS_IN_MONTH, monthly_daylight
from scripts.world.fit import fit_model
from scripts.world.inputs import Inputs
from scripts.world.stations import climat_coefficients, climat_months

EARLY, LATE = range(1961, 1991), range(1991, 2021)
#: The whole years that a station needs for a swing or a decision, and in a period for a change.
YEARS, PERIOD_YEARS = 10, 25
WARMING = 2.0
#: Errors of these are in their own unit, and those of the others in percent.
ABSOLUTE = ("temperature", "temperature_max", "temperature_min", "humidity")
COUNTS = ("hot_days", "frost_days")

Errors = dict[str, xr.DataArray]


def _percent(model: xr.DataArray, real: xr.DataArray) -> xr.DataArray:
    return 100 * (model / real.where(real > 0) - 1)


def _normal(weather: xr.Dataset, name: str) -> xr.DataArray:
    values = weather[name]
    return values.mean("year").where(values.count("year") >= YEARS)


def _swing(years: xr.DataArray) -> xr.DataArray:
    """The standard deviation about a straight line."""
    years = years.isel(station=(years.count("year") >= YEARS).to_numpy())
    line = xr.polyval(years["year"], years.polyfit("year", 1)["polyfit_coefficients"])
    return (years - line).std("year", ddof=2)


def _cooling(weather: xr.Dataset) -> tuple[xr.DataArray, xr.DataArray]:
    """The design temperature above the balance, and the regret of keeping it after warming."""
    decision, names = Cooling(work_value=RICH_WORK), ["temperature", "temperature_max"]
    months, spreads = weather[[f"{name}_monthly" for name in names]], spread_of(weather)
    whole = months.to_array().notnull().all(["variable", "month"])
    years = {name: months[f"{name}_monthly"].mean("month").where(whole) for name in names}
    weather = months.where(whole).assign(years).isel(station=whole.sum("year") >= YEARS)
    setup = decision.setup(InputData(weather))
    spread = {"daily_spread": spreads.sel(station=weather["station"])}
    now, warmer = (
        decision.problem((weather + degrees).assign(spread), setup).losses.mean("year")
        for degrees in (0, WARMING)
    )
    options = str(now.dims[-1])
    best = now.argmin([options])
    return STEP * best[options], warmer.isel(best).drop_vars(options) - warmer.min(options)


def _errors(model: xr.Dataset, real: xr.Dataset) -> Errors:
    """Simulated less real, at each station and for normals in each month."""
    errors: Errors = {}
    for name in (name for name in ABSOLUTE if f"{name}_monthly" in real):
        monthly = f"{name}_monthly"
        errors[f"{name}, monthly normals"] = _normal(model, monthly) - _normal(real, monthly)
    for name in ("precipitation", "wet_days", "rainy_days", "sunshine_hours", "wind_speed"):
        if (monthly := f"{name}_monthly") in real:
            totals = (_normal(w, monthly).sum("month", skipna=False) for w in (model, real))
            errors[f"{name}, yearly normal, %"] = _percent(*totals)
    for name in (name for name in COUNTS if name in real):
        errors[f"{name}, yearly normal"] = _normal(model, name) - _normal(real, name)
    for name in ("temperature", "precipitation", "sunshine_hours", "wind_speed"):
        if (monthly := f"{name}_monthly") in real:
            swings = (_swing(w[monthly].mean("month", skipna=False)) for w in (model, real))
            errors[f"{name}, yearly swing, %"] = _percent(*swings)
    if "daily_spread" in real:
        errors["daily_spread"] = model["daily_spread"] - real["daily_spread"]
    (design, regret), (real_design, real_regret) = _cooling(model), _cooling(real)
    errors["cooling, design temperature"] = design - real_design
    errors[f"cooling, regret at +{WARMING:g} °C, %"] = _percent(regret, real_regret)
    # Monthly reports do not say how far days stray, so that spread is only a guess by latitude.
    same_design, same_regret = _cooling(real.assign(daily_spread=spread_of(model)))
    errors["cooling, one spread: design temperature"] = design - same_design
    errors["cooling, one spread: regret, %"] = _percent(regret, same_regret)
    return errors


def held_out(inputs: Inputs) -> Errors:
    """Simulated 1991-2020 at each station's position and height, against its reports."""
    months = climat_months(inputs)
    unseen = np.arange(months.sizes["station"]) % 5 == 0
    seen, months = climat_coefficients(months.isel(station=~unseen)), months.isel(station=unseen)
    places = xr.Dataset(coords=months["station"].coords)
    points = places.to_dataframe().rename_axis("province").reset_index().assign(weight=1.0)
    model = simulate(fit_model(inputs, seen, places, points)).sel(year=LATE)
    real = {
        "temperature": months["temperature"],
        "temperature_max": months["temperature"] + months["rise"],
        "temperature_min": months["temperature"] - months["fall"],
        "humidity": months["humidity"],
        "precipitation": months["precipitation"],
        "wet_days": months["wet_share"] * DAYS_IN_MONTH,
        "sunshine_hours": months["sunny_share"] * monthly_daylight(months["lat"].values)[:, None],
    }
    return _errors(model, xr.Dataset({f"{name}_monthly": v for name, v in real.items()}))


def in_provinces(real: xr.Dataset) -> Errors:
    """Each station's own years against its province's, and its change against the estimate."""
    codes = list(nearest_provinces(station_table(real)))
    labels = {"station": real["station"].to_numpy()}
    errors = _errors(world_dataset(codes).assign_coords(labels).sel(year=LATE), real.sel(year=LATE))
    yearly = real[["temperature", "precipitation"]]
    before, after = (
        years.mean("year").where(years.count("year") >= PERIOD_YEARS)
        for years in (yearly.sel(year=EARLY), yearly.sel(year=LATE))
    )
    estimate = past_changes(codes, EARLY, LATE).assign_coords(labels).mean("member")
    wetter = _percent(after["precipitation"], before["precipitation"])
    errors["warming since 1961-1990"] = estimate["warming"] - (after - before)["temperature"]
    errors["change in rain since 1961-1990, points"] = estimate["rain_percent"] - wetter
    return errors


def summary(errors: Errors) -> pd.DataFrame:
    whole = {label: error.dropna("station") for label, error in errors.items()}
    rows = {
        label: {
            "stations": error.sizes["station"],
            "median size": float(abs(error).median()),
            "90th percentile": float(abs(error).quantile(0.9)),
            "median, signed": float(error.median()),
        }
        for label, error in whole.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index").round(2)


def main() -> None:
    inputs = Inputs.from_command_line()
    japan = ingest([inputs.data / "japan/station_months.csv.gz"])
    print("Unseen CLIMAT stations", summary(held_out(inputs)).to_string(), sep="\n")
    for country, real in {"South Korea": open_dataset(bundled.SAMPLE), "Japan": japan}.items():
        print(f"\n{country}", summary(in_provinces(real)).to_string(), sep="\n")


if __name__ == "__main__":
    main()
