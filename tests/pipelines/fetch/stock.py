"""Files for the mirror, at the paths and in the layouts of NOAA, NASA and FAO.

``real_gsoy``, ``real_gsod`` and ``real_faostat`` serve real data. The others invent it.
"""

import csv
import gzip
import io
import json
import tarfile
import zipfile
from dataclasses import dataclass

import numpy as np
import pandas as pd

from data_pipelines.fetch import crop_data
from data_pipelines.fetch.services import FAOSTAT, GHCN, GSOD, ISD, NCEI, POWER

YEARS = range(2001, 2005)
SSOD_ROOT = "oa/synoptic-summary-of-the-day/v2"
GSOD_ARCHIVES = "data/global-summary-of-the-day/archive"


@dataclass(frozen=True)
class Station:
    """A station whose every day has the same temperature, in °C."""

    ghcn: str
    gsod: str
    name: str
    lat: float
    lon: float
    temperature: float
    years: range = YEARS


LINDEN = Station("GM000000001", "01000199999", "LINDEN", 51.0, 10.0, 10)
NEUDORF = Station("GM000000002", "01000299999", "NEUDORF", 49.0, 11.0, 5, range(2004, 2005))
WATTLE = Station("AS000000003", "90000399999", "WATTLE", -30.0, 145.0, 20)
STATIONS = (LINDEN, NEUDORF, WATTLE)


def table(rows):
    return pd.DataFrame(rows).to_csv(index=False, quoting=csv.QUOTE_ALL)


def tarred(files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(body := text.encode())
            archive.addfile(entry, io.BytesIO(body))
    return gzip.compress(buffer.getvalue(), compresslevel=1, mtime=0)


def _days(first, last):
    return pd.date_range(f"{first}-01-01", f"{last}-12-31")


def _place(station):
    return {"LATITUDE": station.lat, "LONGITUDE": station.lon, "ELEVATION": 100.0}


def _gsod_year(station, year):
    row = {"STATION": station.gsod, "DATE": _days(year, year), **_place(station)}
    row |= {"NAME": f"{station.name}, XX"}
    means = {"TEMP": station.temperature * 1.8 + 32, "DEWP": 9999.9, "SLP": 1013.0, "STP": 990.0}
    for name, value in (means | {"VISIB": 9.0, "WDSP": 999.9}).items():
        row |= {name: f"{value:6.1f}", f"{name}_ATTRIBUTES": "24"}
    row |= {"MXSPD": " 12.0", "GUST": "999.9", "MAX": "9999.9", "MAX_ATTRIBUTES": " "}
    row |= {"MIN": "9999.9", "MIN_ATTRIBUTES": " ", "PRCP": "99.99", "PRCP_ATTRIBUTES": " "}
    return table(row | {"SNDP": "999.9", "FRSHTT": "010000"})


def gsod(mirror, stations=STATIONS):
    rows = [
        {"USAF": s.gsod[:6], "WBAN": s.gsod[6:], "STATION NAME": s.name, "CTRY": s.ghcn[:2]}
        | {"STATE": "", "ICAO": "", "LAT": f"{s.lat:+07.3f}", "LON": f"{s.lon:+08.3f}"}
        | {"ELEV(M)": "+0100.0", "BEGIN": f"{s.years[0]}0101", "END": f"{s.years[-1]}1231"}
        for s in stations
    ]
    mirror.put(ISD, "isd-history.csv", table(rows))
    for year in YEARS:
        files = {f"{s.gsod}.csv": _gsod_year(s, year) for s in stations if year in s.years}
        mirror.put(NCEI, f"{GSOD_ARCHIVES}/{year}.tar.gz", tarred(files))
        for name, text in files.items():
            mirror.put(GSOD, f"{year}/{name}", text)


def _ssod_year(station, year):
    days = _days(year, year)
    row = {"STATION": station.ghcn, "Station_name": station.name, "DATE": days}
    row |= {"Year": year, "Month": days.month, "Day": days.day, **_place(station)}
    missing = ["mean_dew_point_temperature", "mean_wind_speed", "total_precipitation"]
    values = {"mean_temperature": station.temperature} | dict.fromkeys(missing, -9999.9)
    for name, value in values.items():
        row |= {name: float(value), f"{name}_Measurement_Code": 24}
    return table(row | {"observed_pres_wx": "010000"})


def ssod(mirror, stations=STATIONS):
    heading = "GHCN_ID,LATITUDE,LONGITUDE,ELEVATION,STATE,NAME,GSN,(US)HCN_(US)CRN,WMO_ID,ICAO\n"
    rows = "".join(f"{s.ghcn},{s.lat},{s.lon},100.0,,{s.name},,,,\n" for s in stations)
    folder = "oa/global-historical-climatology-network/hourly/doc"
    mirror.put(NCEI, f"{folder}/ghcnh-station-list.csv", heading + rows)
    for year in YEARS:
        files = {
            f"SSOD_{s.ghcn}_{year}.csv": _ssod_year(s, year) for s in stations if year in s.years
        }
        mirror.put(NCEI, f"{SSOD_ROOT}/archive/ssod_v2.0.0_d{year}_c20200101.tar.gz", tarred(files))
        for name, text in files.items():
            mirror.put(NCEI, f"{SSOD_ROOT}/access/by-year/{year}/csv/{name}", text)


def ghcn_lists(mirror, stations):
    places = [(f"{s.ghcn} {s.lat:8.4f} {s.lon:9.4f}", s) for s in stations]
    names = [f"{place}  100.0    {s.name:<44.30}\n" for place, s in places]
    years = [f"{place} TMAX {s.years[0]} {s.years[-1]}\n" for place, s in places]
    mirror.put(GHCN, "ghcnd-stations.txt", "".join(names))
    mirror.put(GHCN, "ghcnd-inventory.txt", "".join(years))


def _summaries(mirror, product, files):
    mirror.put(NCEI, f"data/{product}/archive/{product}-latest.tar.gz", tarred(files))
    for name, text in files.items():
        mirror.put(NCEI, f"data/{product}/access/{name}", text)


def ghcn(mirror, stations=STATIONS):
    """GHCN-Daily, GSOM and GSOY."""
    ghcn_lists(mirror, stations)
    months, years = {}, {}
    for s in stations:
        days = _days(s.years[0], s.years[-1])
        lines = [f"{s.ghcn},{day:%Y%m%d},TAVG,{s.temperature * 10:.0f},,,E,\n" for day in days]
        packed = gzip.compress("".join(lines).encode(), mtime=0)
        mirror.put(GHCN, f"csv.gz/by_station/{s.ghcn}.csv.gz", packed)
        for files, form in ((months, "%Y-%m"), (years, "%Y")):
            row = {"STATION": s.ghcn, "DATE": days.strftime(form).unique(), **_place(s)}
            row |= {"NAME": s.name, "PRCP": 60.5, "PRCP_ATTRIBUTES": ",E"}
            files[f"{s.ghcn}.csv"] = table(
                row | {"TAVG": f"{s.temperature:.2f}", "TAVG_ATTRIBUTES": "E"}
            )
    _summaries(mirror, "gsom", months)
    _summaries(mirror, "gsoy", years)


def power_reply(query):
    """Made-up weather: 1 °C warmer from 2001, when the radiation's new source adds a tenth."""
    years = range(int(query["start"]), int(query["end"]) + 1)
    year, month = np.repeat(years, 13), np.tile(range(1, 14), len(years))
    rng = np.random.default_rng(abs(round(1e4 * float(query["latitude"]))))
    sun = np.where(year >= 2001, 5.5, 5) + rng.normal(0, 0.1, len(year))
    series = {
        "T2M": ("C", 20 + (year >= 2001) + rng.normal(0, 1, len(year))),
        "PRECTOTCORR": ("mm/day", np.full(len(year), 2)),
        "WS10M": ("m/s", rng.normal(5, 0.3, len(year))),
        "RH2M": ("%", rng.normal(70, 3, len(year))),
        "ALLSKY_SFC_SW_DWN": ("kW-hr/m^2/day", np.where(year < 1984, -999, sun)),
    }
    keys = (100 * year + month).tolist()
    values = {
        code: dict(zip(keys, s[1].round(2).tolist(), strict=True)) for code, s in series.items()
    }
    return {
        "geometry": {"coordinates": [float(query["longitude"]), float(query["latitude"]), 1600]},
        "properties": {"parameter": values},
        "header": {"api": {"version": "v2.9.8"}, "fill_value": -999.0},
        "parameters": {code: {"units": unit} for code, (unit, _) in series.items()},
    }


def power(mirror, reply=power_reply):
    mirror.put(POWER, "api/temporal/monthly/point", lambda query: json.dumps(reply(query)).encode())


def _put_faostat(mirror, production, prices):
    for remote, body in zip(crop_data.files(), (production, prices), strict=True):
        with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(remote.path.replace(".zip", ".csv"), body)
        mirror.put(FAOSTAT, remote.path, buffer.getvalue())


def faostat(mirror):
    def rows(element, unit, value):
        lines = [f"{area},15,{element},{y},{unit},{value}\n" for area in (79, 10) for y in YEARS]
        return "".join(lines)

    heading = "Area Code,Item Code,Element Code,Year,Unit,Value\n"
    production = heading + rows(5312, "ha", 2000) + rows(5510, "t", 7000)
    _put_faostat(mirror, production, heading + rows(5532, "USD", 150))


def real_faostat(mirror, shared):
    paths = [shared / "fao" / f"{name}.csv.gz" for name in ("production", "prices")]
    _put_faostat(mirror, *(gzip.decompress(path.read_bytes()) for path in paths))


def _members(path):
    with tarfile.open(path) as archive:
        for entry in archive:
            if entry.isfile():
                yield entry.name, archive.extractfile(entry).read().decode()


def real_gsoy(mirror, shared):
    """No real station list or inventory is on hand, so both are made from the stations' files."""
    files, stations = {}, []
    for name, text in _members(shared / "noaa" / "gsoy.tar.gz"):
        files[f"{name[:11]}.csv"] = text
        if rows := [row for row in csv.DictReader(text.splitlines()) if row.get("TMAX")]:
            row, years = rows[0], range(int(rows[0]["DATE"]), int(rows[-1]["DATE"]) + 1)
            place = float(row["LATITUDE"]), float(row["LONGITUDE"])
            stations.append(Station(row["STATION"], "", row["NAME"], *place, 0, years))
    ghcn_lists(mirror, stations)
    _summaries(mirror, "gsoy", files)


def real_gsod(mirror, shared):
    """The year 2019."""
    archive = shared / "noaa" / "gsod-2019.tar.gz"
    mirror.put(ISD, "isd-history.csv", shared / "noaa" / "isd-history.csv")
    mirror.put(NCEI, f"{GSOD_ARCHIVES}/2019.tar.gz", archive)
    for name, text in _members(archive):
        mirror.put(GSOD, f"2019/{name}", text)
