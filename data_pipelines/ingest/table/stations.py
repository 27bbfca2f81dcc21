"""Which station each row of a table belongs to, and what the table says about it."""

import numpy as np
import pandas as pd

from data_pipelines.files.sheets import Sheet
from data_pipelines.ingest.log import Log
from data_pipelines.ingest.table.headers import KEYS, TIME, guess
from data_pipelines.ingest.table.preamble import POSITION
from data_pipelines.ingest.table.tables import Table


def _labels(sheet: Sheet, column: int) -> pd.Categorical:
    """A column's texts, without the marks that keep text as text in spreadsheets."""
    texts, codes = sheet.distinct(column)
    texts = texts.str.replace(r"""^'([=+\-@\t\r])|^="(.*)"$""", r"\1\2", regex=True)
    return pd.Categorical(texts.str.normalize("NFC")).take(codes)


def _joined(sheet: Sheet, columns: list[int]) -> pd.Series:
    first, second = (pd.Series(_labels(sheet, column)).astype("str") for column in columns)
    return first + ", " + second


def station_codes(table: Table, at: dict[str, int]) -> tuple[np.ndarray, list[str]]:
    """Each row's station, and the stations' ids. There are no ids if no column tells them."""
    sheet = table.sheet
    key = next((name for name in KEYS if name in at), None)
    labels: pd.Series | None = None if key is None else pd.Series(_labels(sheet, at[key]))
    if labels is not None and key == "province" and "country" in at:
        in_country = _joined(sheet, [at[key], at["country"]])
        labels = in_country if in_country.nunique() > labels.nunique() else labels
    elif key in (None, "province", "country") and {"lat", "lon"} <= at.keys():
        # Rows of one time at several positions are the points of a grid.
        points = _joined(sheet, [at["lat"], at["lon"]])
        times = sheet.cells[[at[name] for name in (*TIME, "hour", key) if name in at]]
        if times.duplicated().sum() > times.assign(at=points.to_numpy()).duplicated().sum():
            labels = points
    if labels is None:
        return np.zeros(len(sheet.cells), int), []
    codes, ids = pd.factorize(labels)
    return codes, list(ids)


def describe(
    table: Table,
    at: dict[str, int],
    codes: np.ndarray,
    ids: list[str],
    positions: dict[str, np.ndarray],
    lone_station: str,
    log: Log,
) -> pd.DataFrame:
    """A row for each station, from the table's columns and from the lines above it."""
    sheet, above = table.sheet, table.stations
    details = pd.DataFrame(positions).reindex(range(len(codes)))
    key = next((name for name in KEYS if name in at), "")
    for name in {"name", "country"} & at.keys():
        details[name] = _labels(sheet, at[name])
    if key == "province":
        details["name"] = _labels(sheet, at[key])
    stations = details.mask(details.isin([""])).groupby(codes).last()
    stations = stations.astype({name: "str" for name in stations if name not in POSITION})
    if ids:
        stations["station"] = ids
    if ids and "station" in above:
        listed = above.drop_duplicates("station").set_index("station").reindex(ids)
        stations = stations.combine_first(listed.reset_index(drop=True))
    if len(above) == len(stations) == 1 and not (ids and "station" in above):
        stations = stations.combine_first(above)
    _note_moves(details, codes, ids or [lone_station], log)
    _warn_of_namesakes(ids, log)

    if table.provider.places == "points" and {"lat", "lon"} <= set(stations):
        # Numbers start again in each file, and the files of one point belong together.
        if len(stations) == 1 and "name" not in stations:
            stations["name"] = lone_station
        if stations[["lat", "lon"]].notna().all(axis=None):
            stations["station"] = [f"{s.lat:g}, {s.lon:g}" for s in stations.itertuples()]
    if "station" not in stations:
        if "name" not in stations:
            reason = (
                "there is no station column, so all rows are one station, named after the table"
            )
            log.assume("file", reason, sheet.origin)
        stations["station"] = stations.get("name", lone_station)
    if table.provider.places == "regions" and key == "station":
        # A province's code is its country's, a full stop and a number.
        stations["country"] = stations["station"].str[:3]
        stations["network"] = np.where(stations["station"].str.len() > 3, "province", "country")
    elif key in ("province", "country"):
        stations["network"] = key
    elif key and guess(sheet.header[at[key]]).name == "country":
        stations["network"] = "country"
    return stations


def _warn_of_namesakes(ids: list[str], log: Log) -> None:
    plain = pd.Series(ids, dtype="str").str.normalize("NFKC").str.casefold().str.rstrip(". ")
    again = plain.duplicated().to_numpy()
    if again.any():
        reason = "differs from another only in case or a full stop, and is kept apart from it"
        log.warn("station", reason, f"station {ids[again.argmax()]}", int(again.sum()))


def _note_moves(details: pd.DataFrame, codes: np.ndarray, ids: list[str], log: Log) -> None:
    positions = details.filter(["lat", "lon"]).groupby(codes)
    moved = ((positions.max() - positions.min()) > 0.25).any(axis=1).to_numpy()
    reason = "has positions over a quarter of a degree apart; the last is used"
    log.note("station", reason, f"station {ids[moved.argmax()]}", moved.sum())
