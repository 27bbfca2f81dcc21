"""NASA POWER: monthly weather on a grid, asked for at the centre of each province."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines.climate.world import world_dataset
from data_pipelines.errors import Remedy, UserError
from data_pipelines.fetch.cache import Cache, Record
from data_pipelines.fetch.downloader import Downloader
from data_pipelines.fetch.remote import Remote, days_ago
from data_pipelines.fetch.request import Request
from data_pipelines.fetch.services import POWER
from data_pipelines.fetch.station_choice import Selection
from data_pipelines.ingest import ingest
from data_pipelines.ingest.log import Log
from data_pipelines.places.catalogue import known_regions
from data_pipelines.sources import Source
from data_pipelines.weather import sun
from data_pipelines.weather.dataset import station_table
from data_pipelines.weather.variables import VARIABLES

SOURCE = Source(
    "NASA POWER",
    "NASA Langley Research Center",
    "From the Prediction Of Worldwide Energy Resources project, which NASA's Earth Science "
    "Division funds. Values are those of grid cells about 50 km wide, not of stations.",
    "https://power.larc.nasa.gov",
)
#: The months of a year are published well after it ends.
FIRST_YEAR, LAST_YEAR = 1981, (date.today() - timedelta(days=183)).year - 1
#: Radiation comes from one satellite product until this year, and from another since.
NEW_RADIATION_YEAR = 2001
#: Each parameter's variable, and the factor for each unit that a reply may state. Rain is then in
#: mm a day and radiation in kWh/m² a day. Monthly T2M_MAX and T2M_MIN are extremes, not means.
PARAMETERS: dict[str, tuple[str, dict[str, float]]] = {
    "T2M": ("temperature", {"C": 1}),
    "PRECTOTCORR": ("precipitation", {"mm/day": 1}),
    "WS10M": ("wind_speed", {"m/s": 1}),
    "RH2M": ("humidity", {"%": 1}),
    "ALLSKY_SFC_SW_DWN": (
        "sunshine_hours",
        {"kW-hr/m^2/day": 1, "MJ/m^2/day": 1 / 3.6, "W/m^2": 0.024, "W m-2": 0.024},
    ),
}
MISSING = -999
SOLAR_CONSTANT = 1.367  # kW/m²
#: A cell this far above or below its province's people is about 2 °C colder or warmer than they.
FAR_OFF_METRES = 300
REPLY_DAYS = 30
"""How long a reply is used. NASA revises its series, and may block requests that repeat."""


def _remote(lat: float, lon: float, first: int, last: int) -> Remote:
    query = (
        f"parameters={','.join(PARAMETERS)}&community=RE&latitude={lat:.4f}&longitude={lon:.4f}"
        f"&start={first}&end={last}&format=JSON"
    )
    return Remote(
        POWER,
        f"api/temporal/monthly/point?{query}",
        f"power/{lat:.4f}_{lon:.4f}_{first}-{last}.json",
        days_ago(REPLY_DAYS),
        estimate=1000 * (last - first + 2),
    )


def select(request: Request, downloader: Downloader) -> Selection:
    """One request for each grid cell. Small provinces share one, and so have the same weather."""
    if request.is_worldwide:
        raise UserError("NASA POWER is asked place by place, so name a country.", Remedy("country"))
    first, last = max(request.span[0], FIRST_YEAR), min(request.span[1], date.today().year - 1)
    if first > last:
        raise UserError(
            f"NASA POWER's whole years are {FIRST_YEAR}-{LAST_YEAR}. Choose among them."
        )
    countries = known_regions("province")["parent"]
    codes = countries.index[countries.isin(request.countries)] if request.countries else None
    places = station_table(world_dataset(None if codes is None else list(codes)))
    if request.box:
        places = places[request.box.holds(places["lat"], places["lon"])]
    if places.empty:
        raise UserError(f"No province has its centre in {request.place}.")
    lat, lon = places["lat"], places["lon"]
    # The weather's cells are 0.5° by 0.625° about their centres, and the radiation's are 1°.
    cells = [(lat / 0.5).round(), (lon / 0.625).round(), lat // 1, lon // 1]
    asked = places[["lat", "lon"]].groupby(cells).transform("first")
    files = [_remote(north, east, first, last) for north, east in asked.to_numpy()]
    places = places.assign(file=[file.name for file in files])
    return Selection(list({file.name: file for file in files}.values()), None, places)


def _months(reply: dict[str, Any], place: str, log: Log) -> pd.DataFrame:
    """A reply's values by year and month, in the units of ``PARAMETERS``."""
    columns = {}
    for code, (name, factors) in PARAMETERS.items():
        values = pd.Series(reply["properties"]["parameter"].get(code, {}), dtype=float)
        unit = reply.get("parameters", {}).get(code, {}).get("units")
        label = VARIABLES[name].label.lower()
        if values.empty:
            log.warn("station", f"NASA POWER sent no {label}", place)
        elif unit not in factors:
            log.warn("station", f"{label} is left out, since its unit '{unit}' is unknown", place)
        else:
            columns[name] = values.mask(values == MISSING) * factors[unit]
    table = pd.DataFrame(columns)
    year, month = np.divmod(table.index.to_numpy(int), 100)
    return table.assign(year=year, month=month)[month <= 12]  # month 13 is the year


def _without_seam(table: pd.DataFrame, log: Log) -> pd.Series:
    """Radiation, with each calendar month's earlier years scaled to the mean of its later ones."""
    radiation, early = table["sunshine_hours"], table["year"] < NEW_RADIATION_YEAR
    before, since = (
        radiation.where(part).groupby([table["station"], table["month"]]).transform("mean")
        for part in (early, ~early)
    )
    factor = (since / before).where(early & (before > 0))
    reason = (
        f"the source of radiation changes in {NEW_RADIATION_YEAR}, so earlier sunshine is scaled "
        "to the mean since then, and no change in sunshine across that year can be found"
    )
    log.assume("station", reason, "every province", table["station"][factor.notna()].nunique())
    return radiation * factor.fillna(1)


def sunshine_hours(radiation: pd.Series, lat: pd.Series, month: pd.Series) -> pd.Series:
    """A month's sunshine from its radiation in kWh/m² a day, by Ångström's formula backwards."""
    day = sun.MID_MONTH[month - 1]
    clearness = radiation / (SOLAR_CONSTANT * sun.full_sun_hours(lat.to_numpy(), day)).clip(1e-6)
    overcast, clear = sun.clearness([0, 1])
    share = ((clearness - overcast) / (clear - overcast)).clip(0, 1)
    return share * sun.daylight_hours(lat.to_numpy(), day) * sun.DAYS_IN_MONTH[month - 1]


def _monthly_table(places: pd.DataFrame, replies: dict[str, Any], log: Log) -> pd.DataFrame:
    """The plain table of the provinces whose reply arrived."""
    tables = []
    for code, place in places.iterrows():
        label = f"{place['name']} ({code})"
        if (reply := replies.get(place["file"])) is None:
            log.drop("station", "NASA POWER sent nothing for it", label)
            continue
        height = reply["geometry"]["coordinates"][2]
        if abs(above := height - place["elevation"]) > FAR_OFF_METRES:
            side, felt = ("above", "colder") if above > 0 else ("below", "warmer")
            reason = f"its grid cell lies well {side} where people live, and so is {felt}"
            log.warn("station", reason, f"{label}, by {abs(above):,.0f} m")
        details = {**place.drop("file"), "station": code, "elevation": height}
        tables.append(_months(reply, label, log).assign(**details))
    table = pd.concat(tables, ignore_index=True)
    if "precipitation" in table:
        months = pd.to_datetime(table[["year", "month"]].assign(day=1))
        table["precipitation"] *= months.dt.days_in_month
    if "sunshine_hours" in table:
        radiation = _without_seam(table, log)
        table["sunshine_hours"] = sunshine_hours(radiation, table["lat"], table["month"])
        reason = "sunshine is worked out from radiation, by Ångström's formula"
        log.assume("column", reason, "ALLSKY_SFC_SW_DWN")
    return table


def read(places: pd.DataFrame, cache: Cache, records: Sequence[Record], log: Log) -> xr.Dataset:
    """The replies as a dataset, checked like any other table. Its credit has their version."""
    replies = {record.name: json.loads(cache.path(record).read_bytes()) for record in records}
    try:
        table = _monthly_table(places, replies, log)
        versions = sorted({reply["header"]["api"]["version"] for reply in replies.values()})
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise UserError(f"NASA POWER's replies are not in the expected form ({error}).") from error
    if table.empty:
        raise UserError("NASA POWER's replies hold no weather.")
    day = max(record.retrieved for record in records)[:10]
    terms = f"{SOURCE.terms} Monthly service {', '.join(versions)}, accessed on {day}."
    with tempfile.TemporaryDirectory(prefix="hdiv-") as scratch:
        table.to_csv(path := Path(scratch, "power.csv"), index=False, float_format="%.4f")
        units = {name: VARIABLES[name].unit for name in VARIABLES if name in table}
        sources = [replace(SOURCE, terms=terms)]
        dataset = ingest([path], sources=sources, units=units, decimal="point", encoding="utf-8")
    return dataset.assign_attrs(gridded=1)
