"""What stations say about each coefficient of the model, by calendar month."""

import io
import tarfile
import warnings

import pandas as pd
import xarray as xr

from data_pipelines.weather.sun import DAYS_IN_MONTH, monthly_daylight
from scripts.world.inputs import Inputs

#: Years that a normal needs, and that a spread or a correlation needs.
FOR_A_NORMAL, FOR_A_SPREAD = 5, 8
#: A value this many robust standard deviations from its month's median is a slip.
SLIP = 4.5
#: Days that a month of GSOD needs.
DAYS = 22
KNOT = 0.514444  # m/s


def _saturation(temperature: xr.DataArray) -> xr.DataArray:
    """Vapour pressure in hPa: Magnus form, Alduchov and Eskridge (1996)."""
    return 6.1094 * xr.ufuncs.exp(17.625 * temperature / (temperature + 243.04))


def _without_slips(values: xr.DataArray, least_spread: float) -> xr.DataArray:
    off = abs(values - values.median("year"))
    spread = 1.4826 * off.median("year").pad(month=1, mode="wrap").rolling(month=3).mean()[..., 2:]
    return values.where(off <= SLIP * spread.drop_vars("month").clip(least_spread))


def _sound_rain(rain: xr.DataArray) -> xr.DataArray:
    """Some stations report tenths of a mm for years on end, and others for a month."""
    usual = rain.median("year").where(rain.notnull())
    rain = rain.where(rain.sum("month") < 2.5 * usual.sum("month") + 300)
    return rain.where(rain < 5 * rain.median("year") + 2 * rain.mean(["year", "month"]) + 100)


def climat_months(inputs: Inputs) -> xr.Dataset:
    """CLIMAT reports without gross errors, as (station, year, month), under the dataset's names."""
    folder = inputs.data / "climat"
    table = pd.read_csv(folder / "station_months.csv.gz", dtype={"wmo": str})
    raw = table.rename(columns={"wmo": "station"}).set_index(["station", "year", "month"])
    raw = raw.to_xarray()
    places = pd.read_csv(folder / "stations.csv", dtype={"wmo": str}, index_col="wmo")
    places = places.loc[raw["station"], ["name", "lat", "lon", "elevation"]]
    days = xr.DataArray(DAYS_IN_MONTH, dims="month")
    daylight = xr.DataArray(monthly_daylight(places["lat"].to_numpy()), dims=("station", "month"))

    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        mean = _without_slips(raw["temperature"].where(raw["suspect_temperature"] == 0), 0.6)
        rise, fall = raw["tmax"] - mean, mean - raw["tmin"]
        humidity = 100 * raw["vapour_pressure"] / _saturation(mean)
        # Zero often stands for no recorder.
        sunny = raw["sunshine"].where((raw["sunshine"] > 0) | (daylight < 250)) / daylight.clip(1)
        rain = _sound_rain(raw["precipitation"].where(raw["suspect_rain"] == 0))
        wet = raw["wet_days"].where((raw["wet_days"] <= rain) & (rain < 80 * raw["wet_days"] + 5))
        months = {
            "temperature": mean,
            "rise": _without_slips(rise.where((rise > 0.3) & (rise < 15)), 0.4),
            "fall": _without_slips(fall.where((fall > 0.3) & (fall < 15)), 0.4),
            "precipitation": rain,
            "wet_share": wet / days,
            "humidity": _without_slips(humidity.where((humidity > 4) & (humidity < 103)), 3),
            "sunny_share": _without_slips(sunny.where(sunny <= 1), 0.05),
        }
    return xr.Dataset(months, {name: ("station", places[name].to_numpy()) for name in places})


def _coherence(rain: xr.DataArray) -> xr.DataArray:
    """The swing of yearly rain, over what independent months would give."""
    off = rain - rain.mean("year")
    return ((off.sum("month") ** 2).sum("year") / (off**2).sum(["year", "month"])) ** 0.5


def climat_coefficients(months: xr.Dataset) -> xr.Dataset:
    """Normals and swings as (station, month). The normals are those of the years reported."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        years = months.count("year")
        normals = months.mean("year").where(years >= FOR_A_NORMAL)
        swings = months.std("year", ddof=1).where(years >= FOR_A_SPREAD)
        link = xr.corr(months["temperature"], months["precipitation"] ** (1 / 3), "year")
        coherence = _coherence(months["precipitation"])
    rain = normals["precipitation"]
    return normals.assign(
        temperature_swing=swings["temperature"],
        humidity_swing=swings["humidity"],
        sunny_swing=swings["sunny_share"],
        rain_swing=swings["precipitation"] / rain.where(rain > 0),
        rain_coherence=coherence.where(swings["precipitation"].notnull()),
        monthly_link=link.fillna(0).where(swings["temperature"] + swings["precipitation"] > 0),
    )


def gsod_coefficients(inputs: Inputs) -> xr.Dataset:
    """Mean wind and the standard deviation of daily maxima in 2019, as (station, month)."""
    with tarfile.open(inputs.data / "noaa/gsod-2019.tar.gz") as archive:
        files = [file.read() for member in archive if (file := archive.extractfile(member))]
    header = files[0].partition(b"\n")[0]
    text = b"\n".join([header, *(file.partition(b"\n")[2] for file in files)])
    places = {"LATITUDE": "lat", "LONGITUDE": "lon", "ELEVATION": "elevation"}
    columns = ["STATION", "DATE", "WDSP", "MAX", *places]
    days = pd.read_csv(io.BytesIO(text), usecols=columns, dtype={"STATION": str})
    days = days[days["DATE"] < "2020"].dropna().rename(columns={"STATION": "station"})
    values = days[["WDSP", "MAX"]].where(lambda values: values < 999)
    groups = values.groupby([days["station"], days["DATE"].str[5:7].astype(int).rename("month")])
    table = pd.concat([KNOT * groups["WDSP"].mean(), groups["MAX"].std() / 1.8], axis=1)
    table = table.where((groups.count() >= DAYS) & (table > 0.2))
    found = table.rename(columns={"WDSP": "wind_speed", "MAX": "daily_spread"}).to_xarray()
    sites = days.groupby("station")[list(places)].first().rename(columns=places)
    found = found.assign_coords(sites.to_xarray())
    return found.isel(station=(found["elevation"] > -400).to_numpy())
