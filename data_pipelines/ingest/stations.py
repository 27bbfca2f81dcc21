"""One row for each station: its name, position and country, from the data and from lists."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from data_pipelines.errors import UserError
from data_pipelines.ingest.batches import summarise_files
from data_pipelines.ingest.log import Log
from data_pipelines.ingest.options import Options
from data_pipelines.ingest.positions import country_named, place_regions, warn_of_wrong_country
from data_pipelines.limits import MAX_NAME_LENGTH
from data_pipelines.places import geography

DETAILS = ["name", "lat", "lon", "elevation", "country"]
LOWEST_M, HIGHEST_M = -430, 7000
_FAR_KM = 50
# NOAA's GHCN list has lost the minus sign of some longitudes within this many degrees of 0°.
_NEAR_GREENWICH = 1.0


def read_station_list(path: Path, options: Options) -> pd.DataFrame:
    """A list of stations, the user's own or one of NOAA's."""
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    # A header row that is stated for all tables is meant for those of weather.
    header_rows = {table: row for table, row in options.header_rows.items() if table}
    summary = summarise_files([path], replace(options, header_rows=header_rows))
    if summary.failures:
        cause, remedies = summary.failures[0]
        raise UserError(cause, *remedies)
    table = summary.station_table().assign(last=np.nan, months=np.nan)
    table.attrs["headers"] = sorted(summary.headers)
    return table


def describe_stations(found: pd.DataFrame, listed: pd.DataFrame | None, log: Log) -> pd.DataFrame:
    """The details of every id that has weather, indexed by id, with ``last`` and ``months``.

    Each detail comes from the list that the user named, else from the latest data, else from a
    list among the inputs.
    """
    has_weather = found["last"].notna()
    if len(long := found["station"][found["station"].str.len() > MAX_NAME_LENGTH]):
        raise UserError(
            f"The station '{long.iloc[0][:40]}…' has an id of over {MAX_NAME_LENGTH} characters. "
            "Check which column holds the stations."
        )
    observed = found[has_weather].sort_values("last", ascending=False, kind="stable")
    ids = pd.Index(observed["station"].unique())
    named = None if listed is None else _matched(listed, ids, log)
    rows = pd.concat([named, observed, _matched(found[~has_weather], ids, log)], ignore_index=True)
    rows = _without_false_positions(rows, log)
    table = rows.groupby("station").first()
    table["months"] = observed.groupby("station")["months"].sum()
    _reconcile_positions(table, rows, log)
    table["name"] = table["name"].fillna(table.index.to_series()).str[:MAX_NAME_LENGTH]
    is_stated = table["country"].notna() & table["fips"].isna()
    table["country"] = _countries(table, log)
    warn_of_wrong_country(table[is_stated], log)
    place_regions(table, log)
    _note(log, table, table["lat"].isna(), "has no position, so it cannot be on the map")
    return table


def _note(log: Log, table: pd.DataFrame, which: pd.Series, reason: str) -> None:
    if which.any():
        log.note("station", reason, f"station {table.index[which][0]}", int(which.sum()))


def _matched(listed: pd.DataFrame, ids: pd.Index, log: Log) -> pd.DataFrame:
    """The list's rows for these ids, also where a spreadsheet has cut one side's leading zeros."""
    exact = listed["station"].isin(ids)
    unmatched = pd.Series(ids.difference(pd.Index(listed["station"])))
    by_digits = unmatched.set_axis(unmatched.str.lstrip("0").to_numpy())
    by_digits = by_digits[~by_digits.index.duplicated(keep=False)]
    rest = listed[~exact].drop_duplicates("station")
    rest = rest.assign(station=rest["station"].str.lstrip("0").map(by_digits).astype("str"))
    rest = rest.dropna(subset="station").drop_duplicates("station", keep=False)
    if len(rest):
        reason = "is the listed station whose id differs only in leading zeros"
        log.assume("station", reason, f"station {rest['station'].iloc[0]}", len(rest))
    return pd.concat([listed[exact], rest])


def _without_false_positions(rows: pd.DataFrame, log: Log) -> pd.DataFrame:
    lat, lon, elevation = rows["lat"], rows["lon"], rows["elevation"]
    on_globe = lat.between(-90, 90) & lon.between(-180, 360) & ((lat != 0) | (lon != 0))
    on_land = elevation.between(LOWEST_M, HIGHEST_M)
    for false, reason in [
        ((lat.notna() | lon.notna()) & ~on_globe, "a position is 0, 0, partial or off the globe"),
        (elevation.notna() & ~on_land, "an elevation is a code for missing, or impossible"),
    ]:
        ids = rows["station"][false].unique()
        log.drop("value", reason, f"station {ids[0]}" if len(ids) else "", len(ids))
    lon = lon.mask(lon > 180, (lon - 360).round(9))
    return rows.assign(
        lat=lat.where(on_globe), lon=lon.where(on_globe), elevation=elevation.where(on_land)
    )


def _reconcile_positions(table: pd.DataFrame, rows: pd.DataFrame, log: Log) -> None:
    """Restore lost minus signs near Greenwich, and report ids that stand for two places."""
    chosen = table.loc[rows["station"]]
    lat, lon = chosen["lat"].to_numpy(), chosen["lon"].to_numpy()
    apart = geography.distance_km(lat, lon, rows["lat"], rows["lon"])
    mirrored = (geography.distance_km(lat, -lon, rows["lat"], rows["lon"]) < 2) & (apart > 4)

    suspect = table[table["lon"].between(0, _NEAR_GREENWICH) & table["fips"].notna()]
    home = suspect["fips"].map(_alpha3("fips"))
    here = geography.country_at(suspect["lat"], suspect["lon"], within_km=10)
    there = geography.country_at(suspect["lat"], -suspect["lon"], within_km=10)
    witnessed = suspect.index.isin(rows["station"][mirrored])
    flipped = suspect.index[witnessed | ((here != home) & (there == home))]
    if len(flipped):
        table.loc[flipped, "lon"] *= -1
        reason = "lies west of Greenwich, although its longitude has no minus sign"
        log.assume("station", reason, f"station {flipped[0]}", len(flipped))

    moved = table.index.to_series().isin(rows["station"][(apart > _FAR_KM) & ~mirrored])
    _note(log, table, moved, f"has positions over {_FAR_KM} km apart, and may be two places")


def _alpha3(column: str) -> dict[str, str]:
    """Alpha-3 codes by another column of the table of countries, in capitals."""
    countries = geography.countries()
    pairs = zip(countries[column].str.upper(), countries["country"], strict=True)
    return {code: country for code, country in pairs if code}


def _countries(table: pd.DataFrame, log: Log) -> pd.Series:
    """The stated country, else the one at the position, else the one of NOAA's FIPS code."""
    stated = table["country"].str.upper()
    country = stated.map(_alpha3("name") | _alpha3("iso2") | _alpha3("country")).astype("str")
    country = country.fillna(stated[country.isna()].dropna().map(country_named).astype("str"))
    _note(log, table, stated.notna() & country.isna(), "has an unknown country, which is ignored")

    as_fips = stated.map(_alpha3("fips")).astype("str")
    in_doubt = country.isna() | (as_fips.notna() & (as_fips != country))
    doubtful = table[in_doubt]
    at_position = pd.Series(geography.country_at(doubtful["lat"], doubtful["lon"]), doubtful.index)
    at_position = at_position.mask(at_position == "").astype("str").reindex(table.index)
    is_fips = in_doubt & (as_fips == at_position)
    _note(log, table, is_fips, "has a FIPS country code, not an ISO one, to judge by its position")
    by_code = table["fips"].map(_alpha3("fips")).astype("str")
    return country.mask(is_fips).fillna(at_position).fillna(by_code).fillna("")
