"""From downloaded files to the dataset of a request."""

import gzip
import shutil
from functools import partial
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines.errors import Remedy, UserError
from data_pipelines.fetch import power
from data_pipelines.fetch.cache import Cache, Record, fingerprint
from data_pipelines.fetch.downloader import Downloaded
from data_pipelines.fetch.planning import Plan
from data_pipelines.fetch.products import PRODUCTS
from data_pipelines.fetch.station_choice import LONG_RECORD, Selection
from data_pipelines.files import storage
from data_pipelines.files.archives import Member, members_of
from data_pipelines.ingest import ingest
from data_pipelines.ingest.log import Log, station_label, stored_rows
from data_pipelines.progress import Progress
from data_pipelines.weather.breaks import mark_breaks
from data_pipelines.weather.dataset import describe, sources_of, station_table, variables_of
from data_pipelines.wording import years_in_words

EARLY_END_YEARS = 3
"""A year may lack a summary, and the inventory may be newer. This many years are suspect."""


def _unbundled(cache: Cache, bundle: Record, ids: set[str], progress: Progress) -> list[Path]:
    """The files of these stations, out of an archive that holds several times as many."""
    folder = cache.path(bundle).with_name("unpacked")
    receipt, inputs = folder / ".complete", fingerprint(bundle.sha256, sorted(ids))
    if cache.made_from(receipt) != inputs:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        done = 0
        for member in members_of(cache.path(bundle)):
            if not isinstance(member, Member):
                raise UserError(member.message)
            if (station := PurePosixPath(member.name).name[:11]) in ids:
                packed = gzip.compress(member.data, compresslevel=1, mtime=0)
                (folder / f"{station}.csv.gz").write_bytes(packed)
                progress(done := done + 1, len(ids), "Unpacking the chosen stations")
        with storage.replacing(receipt) as temporary:
            temporary.write_text(inputs)
        cache.note_product(receipt, inputs)
    return sorted(folder.glob("*.csv.gz"))


def _narrowed(dataset: xr.Dataset, plan: Plan, selection: Selection, log: Log) -> xr.Dataset:
    """The requested years and stations, without what is empty in them."""
    first, last = plan.request.span
    years = years_in_words(first, last)
    breaks = [f"{name}_break" for name in variables_of(dataset)]
    weather = dataset.drop_vars(breaks, errors="ignore").sel(year=slice(first, last))
    has_value = np.zeros((weather.sizes["station"], weather.sizes["year"]), bool)
    for name in variables_of(weather):
        arrays = [array for array in (name, f"{name}_monthly") if array in weather]
        finite = [np.isfinite(np.atleast_3d(weather[array])).any(axis=2) for array in arrays]
        has_value |= finite[0] | finite[-1]
        if not finite[-1].any():
            weather = weather.drop_vars(arrays[1:] if finite[0].any() else arrays)
    if not has_value.any():
        raise UserError(f"The stations have no complete month or year in {years}.")
    place = partial(station_label, station_table(weather))
    kept, used = np.asarray(has_value.any(axis=1)), np.flatnonzero(has_value.any(axis=0))
    log.drop_where(~kept, "station", f"has no complete month or year in {years}", place)
    if selection.holds_short_records:
        span = has_value.shape[1] - has_value[:, ::-1].argmax(axis=1) - has_value.argmax(axis=1)
        short = kept & (span < LONG_RECORD * (used[-1] - used[0] + 1))
        reason = f"its record spans less than {LONG_RECORD:.0%} of the years"
        log.drop_where(short, "station", reason, place)
        kept &= ~short
        if not kept.any():
            raise UserError(f"No station has a long record in {years}.", Remedy("all_stations"))
    return weather.isel(station=kept, year=slice(used[0], used[-1] + 1))


def _warn_of_early_ends(dataset: xr.Dataset, promised: pd.Series, log: Log) -> None:
    """Warn of stations that end before the inventory says, as in an outdated or cut file."""
    present = dataset[[name for name in dataset if not str(name).endswith("_break")]].notnull()
    yearly = [each.any("month") if "month" in each.dims else each for each in present.values()]
    has_value = xr.concat(
        [each for each in yearly if "year" in each.dims], "array", coords="minimal"
    )
    ends = dataset["year"].where(has_value.any("array")).max("year").to_series()
    short = promised.reindex(ends.index) - ends >= EARLY_END_YEARS
    for station, end in ends[short].items():
        reason = "its data ends well before NOAA's inventory says, so the file may be incomplete"
        log.warn("station", reason, f"station {station}, {end:.0f} against {promised[station]}")


def years_with_values(dataset: xr.Dataset) -> set[int]:
    """The years in which any station has a yearly value."""
    counts = sum(dataset[name].count("station").to_numpy() for name in variables_of(dataset))
    return set(dataset["year"].to_numpy()[counts > 0].tolist())


def _read_noaa(
    plan: Plan,
    selection: Selection,
    cache: Cache,
    downloaded: Downloaded,
    progress: Progress,
    scheduler: str | None,
    log: Log,
) -> xr.Dataset:
    """Summarise the files, of which only new ones are read."""
    paths = [cache.path(record) for record in downloaded.files]
    if selection.is_bundle and selection.stations is not None:
        ids = set(selection.stations.index)
        paths = _unbundled(cache, downloaded.files[0], ids, progress)
        for station in sorted(ids - {path.name[:11] for path in paths}):
            log.drop("station", "is not in NOAA's archive", f"station {station}")
    dataset = ingest(
        paths,
        stations=cache.path(selection.station_list) if selection.station_list else None,
        sources=[PRODUCTS[plan.request.source].source],
        units=selection.units,
        cache=cache.folder / "summaries",
        scheduler=scheduler,
        progress=lambda done, total, _: progress(done, total, "Summarising the weather"),
    )
    for url in downloaded.absent:
        log.note("file", "is not on the server, as is usual for a gap in a record", url)
    if selection.last_years is not None:
        _warn_of_early_ends(dataset, selection.last_years.clip(upper=plan.request.span[1]), log)
    return dataset


def build(
    plan: Plan,
    selection: Selection,
    cache: Cache,
    downloaded: Downloaded,
    progress: Progress,
    scheduler: str | None,
) -> xr.Dataset:
    """Read the files, and keep what was requested."""
    log = Log()
    if plan.request.source == "power":
        dataset, provider = power.read(selection.stations, cache, downloaded.files, log), ""
    else:
        dataset = _read_noaa(plan, selection, cache, downloaded, progress, scheduler, log)
        provider = "NOAA "
    log.extend(stored_rows(dataset))
    for url, reason in downloaded.failed.items():
        log.drop("file", f"could not be downloaded: it {reason}", url)
    progress(0, 1, "Checking for breaks")
    # Breaks are sought afresh, so that they do not depend on other years that the files hold.
    weather = mark_breaks(_narrowed(dataset, plan, selection, log))
    source, years = sources_of(dataset)[0], weather["year"].to_numpy()
    title = f"{provider}{source.title}: {plan.request.place}, {years_in_words(years[0], years[-1])}"
    return describe(weather.assign_attrs(log.attributes()), title=title, sources=[source])
