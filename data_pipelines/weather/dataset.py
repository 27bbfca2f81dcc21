"""The dataset: yearly weather by station, and monthly weather where the source has it.

================================  ========================  ===================================
Name                              Dimensions                Holds
================================  ========================  ===================================
``name, lat, lon, elevation``     station                   "" or NaN where unknown
``country``                       station                   ISO 3166 alpha-3, or ""
``<variable>``                    station, year             NaN where missing
``<variable>_monthly``            station, year, month      optional
``<variable>_break``              station, year             optional; the estimated size of a
                                                            suspected step that starts in that
                                                            year, and 0 elsewhere
``daily_spread``                  station, month            optional; of daily maxima, in °C
================================  ========================  ===================================
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines.errors import Remedy, UserError, did_you_mean, remedies_from
from data_pipelines.files import storage
from data_pipelines.sources import Source, decode_sources, encode_sources
from data_pipelines.weather.checks import whole_dataset
from data_pipelines.weather.variables import (
    DAILY_SPREAD,
    EARLIER_VARIABLES,
    OWN_VARIABLES,
    VARIABLES,
    described,
)
from data_pipelines.workers import cores, in_threads

LOG_COLUMNS = ["action", "what", "reason", "count", "example"]
# Version 1 wrote these remedies at the end of a reason.
_VERSION_1_ADVICE = {
    "; if names look wrong, give --encoding": Remedy("encoding"),
    "; if that means dry, use --blank-rain-is-dry": Remedy("blank_rain_is_dry"),
}
STATION_ATTRIBUTES = {
    "station": {"long_name": "Station identifier", "cf_role": "timeseries_id"},
    "name": {"long_name": "Station name", "standard_name": "platform_name"},
    "lat": {"standard_name": "latitude", "units": "degrees_north"},
    "lon": {"standard_name": "longitude", "units": "degrees_east"},
    "elevation": {"standard_name": "surface_altitude", "units": "m"},
    "country": {"long_name": "Country, ISO 3166 alpha-3"},
}
_CELL_METHODS = {"mean": "mean", "total": "sum", "extreme": "maximum", "own": "point"}

_AT_ONCE, _LARGEST = 200_000, np.finfo(float).max


def describe(
    weather: xr.Dataset, *, title: str, sources: Iterable[Source], identity: str = ""
) -> xr.Dataset:
    """Make arrays in the layout above a dataset: add CF attributes, sources and an identity.

    The identity is a digest of the content, unless one is given.
    """
    dataset = weather.transpose("station", "year", ...).copy()
    for name, attributes in STATION_ATTRIBUTES.items():
        dataset[name].attrs = dict(attributes)
    dataset["year"].attrs = {"long_name": "Calendar year"}
    if "month" in dataset.coords:
        dataset["month"].attrs = {"long_name": "Month of the year"}
    for name in variables_of(dataset):
        variable = described(dataset.attrs)[name]
        attributes = {"long_name": variable.label, **variable.cf_attributes}
        if variable.standard_name:
            attributes["standard_name"] = variable.standard_name
        method = _CELL_METHODS[variable.kind]
        dataset[name].attrs = {**attributes, "cell_methods": f"year: {method}"}
        if f"{name}_monthly" in dataset:
            dataset[f"{name}_monthly"].attrs = {**attributes, "cell_methods": f"month: {method}"}
        if f"{name}_break" in dataset:
            dataset[f"{name}_break"].attrs = {
                "long_name": f"{variable.label}: size of a suspected break",
                "units": variable.cf_units,
            }
    if DAILY_SPREAD in dataset:
        about = "Standard deviation of daily maxima about their month's mean"
        dataset[DAILY_SPREAD].attrs = {"long_name": about, "units": "K"}
    dataset.attrs |= storage.stamp("dataset")
    dataset.attrs |= {"title": title, "sources": encode_sources(sources)}
    given = {"identity": identity, "earlier_identity": identity}
    dataset.attrs |= given if identity else _identities(dataset)
    return dataset


def _identities(dataset: xr.Dataset) -> dict[str, str]:
    """The dataset's identity, and the one that hdiv 0.1 gave to the same input."""
    counted = [str(name) for name in dataset if not str(name).endswith("_break")]
    added = [name for name in counted if name.removesuffix("_monthly") not in EARLIER_VARIABLES]
    contents = [dataset]
    if added or dataset.attrs.get(OWN_VARIABLES):
        contents.append(dataset.drop_vars(added).drop_attrs(deep=False))
    digests = list(in_threads(content_digest, contents, min(cores(), len(contents))))
    return {"identity": digests[0], "earlier_identity": digests[-1]}


def has_identity(attributes: Mapping[str, Any], identity: str) -> bool:
    """Whether a link, spec or result that names ``identity`` means this dataset."""
    return identity in (attributes.get("identity"), attributes.get("earlier_identity"))


def _canonical(values: np.ndarray) -> np.ndarray:
    """Rounded, so that the order of a sum or the sign of a NaN makes no difference."""
    numbers = values.astype("<f8")
    numbers.round(6, out=numbers).clip(-_LARGEST, _LARGEST, out=numbers)
    numbers += 0.0
    return np.fmin(numbers, np.inf, out=numbers)


def content_digest(dataset: xr.Dataset) -> str:
    """A digest of the content alone, so that the same data has one identity under any name."""
    digest = hashlib.sha256(dataset.attrs.get(OWN_VARIABLES, "").encode())
    # Breaks are judgements about the data. A better test for them must not orphan saved links.
    for name in sorted(str(n) for n in dataset.variables if not str(n).endswith("_break")):
        values = dataset[name].to_numpy()
        digest.update(name.encode())
        if values.dtype.kind in "fiub":
            pieces = np.split(values.ravel(), range(_AT_ONCE, values.size, _AT_ONCE))
            for numbers in in_threads(_canonical, pieces, min(2, cores(), len(pieces))):
                digest.update(numbers.data)
        else:
            digest.update("\0".join(map(str, values)).encode())
    return digest.hexdigest()[:16]


def is_simulated(dataset: xr.Dataset) -> bool:
    """Whether the years come from the world model. Its stations are provinces."""
    return bool(dataset.attrs.get("simulated"))


def variables_of(dataset: xr.Dataset) -> list[str]:
    """The weather variables that the dataset has yearly values for, in the usual order."""
    return [name for name in described(dataset.attrs) if name in dataset]


def station_table(dataset: xr.Dataset) -> pd.DataFrame:
    """Name, position, elevation and country, indexed by station."""
    columns = {name: dataset[name].to_numpy() for name in STATION_ATTRIBUTES}
    return pd.DataFrame(columns).set_index("station")


def require_variables(dataset: xr.Dataset, names: Iterable[str], user: str) -> None:
    """Refuse a dataset that lacks variables which ``user``, such as a decision, needs."""
    present = variables_of(dataset)
    if missing := [name for name in names if name not in present]:
        raise UserError(
            f"{user} needs {' and '.join(missing)}, which the dataset lacks. "
            f"It has {', '.join(present)}."
            + ("" if missing[0] in VARIABLES else did_you_mean(missing[0], present))
        )


def sources_of(stored: xr.Dataset) -> list[Source]:
    """The sources of a dataset, a crop model or a result."""
    return decode_sources(stored.attrs["sources"])


def save_dataset(dataset: xr.Dataset, path: Path) -> None:
    """Write a dataset as NetCDF."""
    storage.write_netcdf(dataset, path)


def advised_log(stored: xr.Dataset) -> pd.DataFrame:
    """A dataset's log, with the ``remedies`` of each entry."""
    entries = json.loads(stored.attrs.get("log", "[]"))
    log = pd.DataFrame(entries, columns=[*LOG_COLUMNS, "remedies"]).astype(object).fillna("")
    log = log.astype(dict.fromkeys(LOG_COLUMNS, str) | {"count": int})
    remedies = [remedies_from(stored) for stored in log["remedies"]]
    for ending, remedy in _VERSION_1_ADVICE.items():
        for row in np.flatnonzero(log["reason"].str.endswith(ending)):
            remedies[row] = (remedy,)
        log["reason"] = log["reason"].str.removesuffix(ending)
    return log.assign(remedies=pd.Series(remedies, dtype=object))


def log_of(stored: xr.Dataset) -> pd.DataFrame:
    """A dataset's log: action (dropped, assumed or noted), what, reason, count and example."""
    return advised_log(stored)[LOG_COLUMNS]


def checked_dataset(data: xr.Dataset, name: str) -> xr.Dataset:
    """The content of a dataset file, once nothing in it can make a page stumble."""
    with storage.damage_explained(name):
        sources_of(data), log_of(data)
        return whole_dataset(data).assign_attrs(title=str(data.attrs["title"]))


def open_dataset(path: Path) -> xr.Dataset:
    """Read a dataset that ``save_dataset`` wrote."""
    dataset = checked_dataset(storage.read_netcdf(path, "dataset"), path.name)
    # Caches trust the identity, and a file that was edited elsewhere still carries its old one.
    return dataset.assign_attrs(_identities(dataset))
