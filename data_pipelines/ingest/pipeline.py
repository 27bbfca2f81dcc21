"""From files to a checked dataset."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines.errors import Remedy, UserError
from data_pipelines.files.archives import list_files
from data_pipelines.ingest import jobs
from data_pipelines.ingest.assemble import assemble
from data_pipelines.ingest.completeness import COMPLETENESS_RULES, Rule
from data_pipelines.ingest.log import Log, station_label
from data_pipelines.ingest.options import Options, require_choice
from data_pipelines.ingest.sites import site_of_each_id
from data_pipelines.ingest.stations import DETAILS, describe_stations, read_station_list
from data_pipelines.ingest.summary import Summary, has_months, load_without_tables
from data_pipelines.ingest.sums import Grid
from data_pipelines.ingest.table.headers import check_headers_exist, check_mapping
from data_pipelines.progress import Progress
from data_pipelines.sources import Source
from data_pipelines.weather.breaks import mark_breaks
from data_pipelines.weather.checks import require_room
from data_pipelines.weather.dataset import describe
from data_pipelines.workers import cores

STATIONS_BESIDE = "stations.csv"
#: Leaving out this share of the rows is worth a warning, unless they could be footnotes.
LARGE_LOSS, FEW_ROWS = 0.1, 9


def ingest(
    paths: Sequence[Path],
    *,
    stations: Path | None = None,
    title: str | None = None,
    sources: Sequence[Source] = (),
    units: Mapping[str, str] | None = None,
    unit_system: str | None = None,
    columns: Mapping[str, str] | None = None,
    date_order: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header_rows: Mapping[str, int] | None = None,
    blank_rain_is_dry: bool = False,
    completeness: str = "wmo",
    workers: int | None = None,
    scheduler: str | None = None,
    cache: Path | None = None,
    output: Path | None = None,
    progress: Progress | None = None,
) -> xr.Dataset:
    """Read weather files, folders and archives into a dataset. ``log_of`` tells what was dropped.

    ``stations`` is a list of names and positions, and also the points at which a grid is sampled.
    ``columns`` maps a header to one of ``COLUMN_NAMES`` or "ignore", and ``units`` maps a header
    or a variable to one of ``UNITS_ON_OFFER``. ``unit_system`` is for NOAA's Climate Data Online
    exports. ``date_order`` and ``decimal`` settle what a table leaves open; without them such a
    table raises ``Question``. ``encoding`` is for tables that are not UTF-8. ``header_rows``
    gives the row of a table's header. A table is named by its file or its sheet, and "" stands
    for all. A key of ``columns`` or ``units`` can be TABLE:HEADER, to hold for that table alone.

    ``workers`` threads (all cores by default) or the Dask cluster at ``scheduler`` do the reading.
    ``cache`` is a folder that keeps each input's summary under a digest of its content.
    Neither it nor ``output``, where the dataset will be saved, is read as part of a folder.
    ``progress(done, total, what)`` is called from the calling thread.
    """
    require_choice(completeness, COMPLETENESS_RULES, "a completeness rule")
    if workers is not None and workers < 1:
        raise UserError("The number of workers must be at least 1.")
    options = Options(
        units=dict(sorted((units or {}).items())),
        columns=dict(sorted((columns or {}).items())),
        unit_system=unit_system,
        date_order=date_order,
        decimal=decimal,
        encoding=encoding,
        header_rows=dict(sorted((header_rows or {}).items())),
        blank_rain_is_dry=blank_rain_is_dry,
    )
    check_mapping(options)
    files = list_files(paths, leave_out=[path for path in (output, cache) if path])
    listed = read_station_list(stations, options) if stations else None
    if listed is not None:
        options = replace(options, points=listed[["station", "lat", "lon"]])
    with tempfile.TemporaryDirectory(prefix="hdiv-") as scratch:
        stored = jobs.run(
            jobs.plan(files),
            options,
            cache or Path(scratch),
            reuse=cache is not None,
            workers=workers or cores(),
            scheduler=scheduler,
            progress=progress,
        )
        summary = Summary()
        for path in stored:
            summary.extend(load_without_tables(path))
            summary.require_room()
        found = summary.station_table()
        _require_weather(found["last"].notna().any(), summary)
        if not summary.failures:
            in_list = [] if listed is None else listed.attrs["headers"]
            check_headers_exist(options, summary.headers.union(in_list))
        if listed is None and found["lat"].isna().all():
            listed = _list_beside(files, options, summary.log)
        weather = _weather(stored, found, listed, COMPLETENESS_RULES[completeness], summary)
    _require_weather(weather.sizes["station"] > 0, summary)
    _warn_of_lost_rows(summary)
    weather = mark_breaks(weather).assign_attrs(summary.log.attributes())
    name = paths[0].absolute().name + (f" and {len(paths) - 1} more" if len(paths) > 1 else "")
    credits = [*sources, *summary.sources] or [Source(name, "supplied by the user")]
    return describe(weather, title=title or name, sources=credits)


def _require_weather(has_weather: bool, summary: Summary) -> None:
    if has_weather:
        return
    if summary.failures:
        others = len(summary.failures) - 1
        more = f" {others:,} more could not be read either." if others else ""
        cause, remedies = summary.failures[0]
        raise UserError(cause + more, *remedies)
    dropped = [row for row in summary.log.rows() if row[0] == "dropped" and row[1] != "column"]
    stations = summary.station_table()
    is_only_a_list = len(stations) and stations["last"].isna().all()
    if dropped and not is_only_a_list:
        _, _, reason, _, example, remedies, _ = min(dropped, key=lambda row: row[1] == "row")
        raise UserError(
            f"No complete month or year of weather is left. {example}: {reason}.", *remedies
        )
    raise UserError("The input holds no weather.", Remedy("stations"))


def _warn_of_lost_rows(summary: Summary) -> None:
    lost = [row for row in summary.log.rows() if row[:2] == ["dropped", "row"]]
    count = sum(row[3] for row in lost)
    if count > FEW_ROWS and (share := count / (count + summary.rows)) >= LARGE_LOSS:
        _, _, cause, _, example, *_ = max(lost, key=lambda row: row[3])
        reason = f"left out, which is {share:.0%} of the input. The commonest cause: {cause}"
        summary.log.warn("row", reason, example, count)


def _list_beside(files: Sequence[Path], options: Options, log: Log) -> pd.DataFrame | None:
    beside = files[0].with_name(STATIONS_BESIDE)
    if beside in files or not beside.is_file():
        return None
    try:
        listed = read_station_list(beside, options)
    except UserError as error:
        log.add("dropped", "file", str(error), 1, beside.name, error.remedies)
        return None
    log.assume("file", f"positions come from the {beside.name} beside the table", beside.name)
    return listed


def _add_midpoint(weather: xr.Dataset, log: Log) -> None:
    """Give a mean temperature to extremes that came in files or sheets of their own."""
    if "temperature_max" not in weather or "temperature_min" not in weather:
        return
    wanted = (weather["temperature_max"] + weather["temperature_min"]).notnull().any("year")
    for name in {"temperature", "temperature_monthly"} & set(weather.data_vars):
        wanted &= weather[name].isnull().all(weather[name].dims[1:])
    if not wanted.any():
        return
    for suffix in ("", "_monthly"):
        highest, lowest = (weather.get(f"temperature_{end}{suffix}") for end in ("max", "min"))
        if highest is not None and lowest is not None and (highest + lowest).notnull().any():
            name = f"temperature{suffix}"
            weather[name] = ((highest + lowest) / 2).where(wanted, weather.get(name, np.nan))
    reason = "temperature is the midpoint of the maximum and the minimum"
    log.assume("station", reason, "from separate tables", int(wanted.sum()))


def _weather(
    stored: Sequence[Path],
    found: pd.DataFrame,
    listed: pd.DataFrame | None,
    rule: Rule,
    summary: Summary,
) -> xr.Dataset:
    """The arrays of every station that has a value."""
    log = summary.log
    years = np.arange(int(found["first"].min()), int(found["last"].max()) + 1)
    monthly = any(map(has_months, stored))
    require_room(found["station"][found["last"].notna()].nunique(), len(years), monthly=monthly)
    details = describe_stations(found, listed, log)
    sites = site_of_each_id(details, log)
    details = details.loc[sorted(set(sites))]
    grid = Grid(details.index, years, sites, monthly)
    weather = assemble(stored, grid, rule, log, summary.own)
    _add_midpoint(weather, log)
    for name in DETAILS:
        weather.coords[name] = ("station", details[name].to_numpy())

    has_value = np.zeros((len(details), len(years)), bool)
    for array in (array for array in weather.data_vars.values() if "year" in array.dims):
        has_value |= np.isfinite(array.to_numpy()).reshape(*has_value.shape, -1).any(axis=2)
    kept, used = np.asarray(has_value.any(axis=1)), np.flatnonzero(has_value.any(axis=0))
    reason = "has no complete month or year"
    log.drop_where(~kept, "station", reason, lambda row: station_label(details, row))
    span = slice(used[0], used[-1] + 1) if len(used) else slice(0)
    trimmed = weather.isel(year=span)
    if not kept.all():
        # One array at a time, so that a large dataset is never in memory twice.
        names = list(map(str, weather.data_vars))
        arrays = {name: trimmed[name].variable for name in names}
        trimmed, weather = trimmed.drop_vars(names).isel(station=kept), xr.Dataset()
        for name in names:
            trimmed[name] = arrays.pop(name).isel(station=kept)
    return trimmed
