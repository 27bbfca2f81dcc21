"""CF NetCDF: time series at stations, or a reanalysis or model grid sampled at given points."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines import limits
from data_pipelines.errors import Question, Remedy, UserError
from data_pipelines.files import storage
from data_pipelines.files.archives import Member, stream_of
from data_pipelines.files.guards import hdf5
from data_pipelines.ingest.hours import whole_days
from data_pipelines.ingest.readers.netcdf_amounts import Calendar, settle
from data_pipelines.ingest.readers.netcdf_places import Places, find, places_in
from data_pipelines.ingest.records import Reader, Reading, Records, Step, calendar_dates
from data_pipelines.ingest.table import headers
from data_pipelines.ingest.table.headers import WEATHER, Column
from data_pipelines.ingest.units import UNITS, UNITS_ON_OFFER, convert, find_unit
from data_pipelines.sources import Source
from data_pipelines.weather.dataset import checked_dataset, sources_of, variables_of
from data_pipelines.weather.variables import DAILY_SPREAD, described

ENGINES = {b"\x89HDF": "h5netcdf", b"CDF\x01": "scipy", b"CDF\x02": "scipy"}
STANDARD_NAMES = {
    "air_temperature": "temperature",
    "dew_point_temperature": "dew_point",
    "relative_humidity": "humidity",
    "wind_speed": "wind_speed",
    "precipitation_flux": "precipitation",
    "precipitation_amount": "precipitation",
    "lwe_precipitation_rate": "precipitation",
    "lwe_thickness_of_precipitation_amount": "precipitation",
    "duration_of_sunshine": "sunshine_hours",
}
# ERA5's names, which come without standard names.
SHORT_NAMES = {
    "d2m": "dew_point",
    "mx2t": "temperature_max",
    "mn2t": "temperature_min",
    "si10": "wind_speed",
    "tp": "precipitation",
    "mtpr": "precipitation",
    "avg_tprate": "precipitation",
}
_EXTREMES = {"time: maximum": "temperature_max", "time: minimum": "temperature_min"}
# Step: the least and most days between two times.
_SPACINGS: dict[Step, tuple[float, float]] = {"day": (0, 1), "month": (28, 31), "year": (360, 366)}
_COMPONENTS = [("u10", "v10"), ("uas", "vas")]
_VALUES_AT_ONCE, _TIMES_TO_JUDGE = 8_000_000, 8784
_NOISE_MM_A_DAY, _MOST_HUMID = 0.1, 105


def _read(member: Member, reading: Reading) -> Iterator[Records]:
    engine = ENGINES[member.data[:4]]
    source = member.path or stream_of(member)
    try:
        if engine == "h5netcdf":
            _check_hdf5(member)
        with xr.open_dataset(source, engine=engine, decode_timedelta=False, cache=False) as data:
            if engine == "h5netcdf" and "hdiv_kind" in data.attrs:
                yield from _read_own(data, member.name, reading)
            else:
                yield from _read_cf(data, member, reading)
    except hdf5.DAMAGE as error:
        cause = str(error).replace(str(source), member.name)[:300]
        raise UserError(f"{member.name} cannot be read as CF NetCDF: {cause}") from error


def _check_hdf5(member: Member) -> None:
    """Check an HDF5 file. Only our own are read whole, so only their size is limited."""
    hdf5.try_if_foreign(member.data, member.name)
    about = hdf5.attributes(member.path or stream_of(member))
    if is_ours := "hdiv_kind" in about:
        storage.check_stamp(about, "dataset", member.name)
    size = hdf5.contained_bytes(member.path or stream_of(member), member.name)
    if is_ours:
        limits.files().require_loadable(size, member.name)


def _read_own(data: xr.Dataset, origin: str, reading: Reading) -> Iterator[Records]:
    """One of our datasets, so that it can be joined to others or written as a table."""
    data = checked_dataset(data.load(), origin)
    reading.sources += sources_of(data)
    reading.own += [item for item in described(data.attrs).items() if item[1].kind == "own"]
    details = ["station", "name", "lat", "lon", "elevation", "country"]
    stations = pd.DataFrame({name: data[name].to_numpy() for name in details})
    years = (data["year"].to_numpy() - 1970).astype("datetime64[Y]")
    months = (years[:, None] + np.arange(12).astype("timedelta64[M]")).ravel()
    layers: list[tuple[Step, str, np.ndarray]] = [
        ("year", "", years),
        ("month", "_monthly", months),
    ]
    for step, suffix, dates in layers:
        names = [name for name in variables_of(data) if name + suffix in data]
        values = {name: data[name + suffix].to_numpy().astype(float).ravel() for name in names}
        if "temperature_max" in values and step == "month" and DAILY_SPREAD in data:
            known = data["temperature_max_monthly"].notnull()
            spread = data[DAILY_SPREAD].where(known).transpose(*known.dims)
            values[DAILY_SPREAD] = spread.to_numpy().ravel()
        codes = np.arange(len(stations)).repeat(len(dates))
        if values:
            yield Records(step, stations, codes, np.tile(dates, len(stations)), values, origin)


def _meaning(key: str, variable: xr.Variable, reading: Reading) -> str | None:
    if headers.said_about(key, reading.options.columns):
        return headers.interpret(key, reading.options).name
    name = SHORT_NAMES.get(key) or headers.guess(key).name
    name = name if name in WEATHER else STANDARD_NAMES.get(variable.attrs.get("standard_name", ""))
    if name == "temperature":
        methods = variable.attrs.get("cell_methods", "")
        return next((_EXTREMES[method] for method in _EXTREMES if method in methods), name)
    return name


def _columns(
    data: xr.Dataset, origin: str, components: Collection[str], reading: Reading
) -> list[Column]:
    """The variables that are weather, each with its unit."""
    columns = []
    reading.headers.update(map(str, data.data_vars))
    for key, array in data.data_vars.items():
        name = _meaning(str(key), array.variable, reading)
        if name not in WEATHER:
            if key in components:
                continue
            if array.ndim > 1 and not str(key).endswith(("bnds", "bounds")):
                reading.log.drop("column", f"'{key}' is not a variable that hdiv uses", origin)
            continue
        text = str(array.attrs.get("units", ""))
        unit = headers.with_unit(Column("", name), text).unit
        if len(UNITS[name]) == 1:
            unit = UNITS_ON_OFFER[name][0]
        elif name == "humidity" and not text and array[(slice(50),) * array.ndim].max() <= 1.5:
            unit = "fraction"
        column = headers.with_stated_unit(Column(str(key), name, unit), reading.options)
        if column.unit is None:
            raise Question(
                f"In {origin}, the units of '{key}' are '{text}', which does not settle them.",
                Remedy("units", str(key), tuple(UNITS_ON_OFFER[name])),
            )
        columns.append(column)
    if {"tp", "mtpr"} <= (found := {c.header for c in columns}) or {"tp", "avg_tprate"} <= found:
        columns = [column for column in columns if column.header != "tp"]
    if not columns and not components:
        listed = ", ".join(map(str, data.data_vars))
        raise UserError(
            f"{origin} has no weather that hdiv knows; it has {listed}.",
            Remedy("columns", "VARIABLE", ("precipitation", "temperature", "another")),
        )
    headers.by_name(columns, origin)
    return columns


def _calendar(data: xr.Dataset, origin: str) -> tuple[str, Calendar]:
    """The dimension of time, and its calendar."""
    time = find(data, "time")
    if time is None or time.dtype.kind not in "MO" or time.ndim != 1:
        raise UserError(f"{origin} has no axis of time with units such as 'days since 1950-01-01'.")
    bounds = data.variables.get(time.attrs.get("bounds") or time.encoding.get("bounds"))
    moments = time.to_numpy()
    if bounds is not None:
        # A time can stand at the end of its period, which is the first instant of the next.
        start, end = bounds.to_numpy().T
        moments, gaps = start + (end - start) / 2, end - start
    else:
        gaps = np.diff(np.unique(moments))
    spacing = pd.to_timedelta(gaps).median() / pd.Timedelta(days=1)
    steps = [step for step, (least, most) in _SPACINGS.items() if least <= spacing <= most]
    if not steps:
        raise UserError(f"The times of {origin} are not hours, days, months or years apart.")
    clock = xr.DataArray(moments).dt
    day = clock.day.to_numpy() if steps[0] == "day" else np.ones(len(moments), int)
    dates = calendar_dates(clock.year.to_numpy(), clock.month.to_numpy(), day)
    minutes = 60 * clock.hour.to_numpy() + clock.minute.to_numpy()
    return str(time.dims[0]), Calendar(dates, minutes, steps[0], spacing, bounds is not None)


def _ragged_codes(data: xr.Dataset, observations: int) -> np.ndarray | None:
    """Each observation's station, where CF's ragged arrays put all series along one dimension."""
    for variable in data.variables.values():
        if "sample_dimension" in variable.attrs:
            counts = variable.to_numpy().astype(int)
            if counts.sum(dtype=float) != observations:
                raise ValueError("its counts of observations do not add up")
            return np.arange(variable.size).repeat(counts)
        if "instance_dimension" in variable.attrs:
            return variable.to_numpy().astype(int)
    return None


def _read_cf(data: xr.Dataset, member: Member, reading: Reading) -> Iterator[Records]:
    along, calendar = _calendar(data, member.name)
    dates, components = calendar.dates, _wind_components(data, calendar, reading)
    columns = _columns(data, member.name, components, reading)
    arrays = [data[key] for key in (*(column.header for column in columns), *components)]
    places = places_in(data, arrays[0], along, member, reading)
    said = {key: str(data.attrs.get(key, "")) for key in ("title", "institution", "license")}
    reading.sources.append(
        Source(said["title"] or member.name, said["institution"], said["license"])
    )

    ragged, count = _ragged_codes(data, len(dates)), len(places.stations)
    allowed, rows = limits.files(), len(dates) * (count if ragged is None else 1)
    remedy = "Give fewer stations or times"
    allowed.require(rows, allowed.rows, member.name + " has {} rows of weather", remedy)
    if ragged is None:
        # Blocks end with a day, so that no day's readings are parted.
        size = max(rows, *(array.size for array in arrays))
        parts = np.array_split(np.unique(dates), -(-size // _VALUES_AT_ONCE))
        days = dates.astype(int)
        blocks = [np.flatnonzero(np.isin(days, part.astype(int))) for part in parts if len(part)]
    else:
        places, blocks = Places(places.stations, {}), [np.arange(len(dates))]
    running = None
    for position, column in enumerate(columns):
        if column.name == "precipitation" and len(dates):
            first = np.arange(min(len(dates), _TIMES_TO_JUDGE))
            sample = np.array(
                [one.sample(data[column.header], along, first) for one in places.few()]
            )
            settled = settle(column, data[column.header], sample, calendar, member.name, reading)
            columns[position], running = settled[0], column.name if settled[1] else None
    for times in blocks:
        codes = np.arange(count).repeat(len(times)) if ragged is None else ragged
        if not ((codes >= 0) & (codes < count)).all():
            raise ValueError("an observation belongs to no station")
        when, minutes = (np.resize(a[times], len(codes)) for a in (dates, calendar.minutes))
        records = Records(calendar.step, places.stations, codes, when, {}, member.name)
        samples = {str(array.name): places.sample(array, along, times) for array in arrays}
        if short := [key for key, values in samples.items() if len(values) != len(codes)]:
            raise ValueError(f"'{short[0]}' has no value for each place and time")
        for column in columns:
            name = str(column.name)
            values = convert(samples[column.header], name, str(column.unit), records.days)
            records.values[name] = _without_overshoot(name, values, records)
        if components:
            records.values["wind_speed"] = np.hypot(*(samples[key] for key in components))
        if running:
            totals = replace(records, values={running: records.values.pop(running)})
            totals = totals.take(minutes == 0)
            yield replace(totals, dates=totals.dates - 1)
        if records.values and calendar.is_within_days:
            rates = [str(c.name) for c in columns if UNITS[str(c.name)][str(c.unit)].per_day]
            yield whole_days(records, minutes, rates, reading.log)
        elif records.values:
            yield records


def _wind_components(data: xr.Dataset, calendar: Calendar, reading: Reading) -> Collection[str]:
    """The wind's two components, only below daily steps: daily means understate the speed."""
    names = {_meaning(str(key), data[key].variable, reading) for key in data.data_vars}
    if "wind_speed" in names or not calendar.is_within_days:
        return ()
    in_our_unit = {
        key
        for key, array in data.data_vars.items()
        if find_unit("wind_speed", str(array.attrs.get("units"))) == "m/s"
        and key not in reading.options.columns
    }
    return next((pair for pair in _COMPONENTS if in_our_unit.issuperset(pair)), ())


def _without_overshoot(name: str, values: np.ndarray, records: Records) -> np.ndarray:
    """Clip rain just below 0 and humidity just above 100%, artefacts of packing."""
    if name == "precipitation":
        return np.where((values < 0) & (values > -_NOISE_MM_A_DAY * records.days), 0, values)
    if name == "humidity":
        return np.where((values > 100) & (values <= _MOST_HUMID), 100, values)
    return values


NETCDF = Reader("CF NetCDF", lambda head: head.first_line[:4] in ENGINES, _read)
