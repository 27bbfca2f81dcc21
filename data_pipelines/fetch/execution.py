"""The second step: download, build the dataset, and refit the crop models."""

import shutil
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
import xarray as xr

from data_pipelines.crops.country_weather import MIN_YEARS
from data_pipelines.crops.harvests import MIN_COUNTRIES
from data_pipelines.crops.model import companion_path, open_model
from data_pipelines.errors import UserError
from data_pipelines.fetch import crop_data, weather
from data_pipelines.fetch.cache import Record, recipe
from data_pipelines.fetch.downloader import (
    Downloaded,
    Downloader,
    open_downloader,
    unavailable,
)
from data_pipelines.fetch.planning import Batch, Plan
from data_pipelines.fetch.station_choice import Selection
from data_pipelines.files.csv_writer import write_csv
from data_pipelines.ingest import log_of, yearly_table
from data_pipelines.progress import Progress
from data_pipelines.weather.dataset import open_dataset, save_dataset
from data_pipelines.weather.periods import format_years
from data_pipelines.wording import counted, size_in_words, years_in_words

TOLERATED_FAILURES = 0.1
"""The share of files that may fail before the rest would be a misleading dataset."""


@dataclass
class Outcome:
    """What a run made. ``summary`` says it in sentences; ``warnings`` need the user's attention.

    ``record`` is a CSV file with the URL, date, size and checksum of every download used.
    ``model`` is the refitted crop model, if there is one. ``failed`` maps a URL to the cause.
    """

    path: Path
    record: Path
    model: Path | None = None
    downloaded: int = 0
    failed: dict[str, str] = field(default_factory=dict)
    summary: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class _Run:
    def __init__(self, plan: Plan, downloader: Downloader) -> None:
        self.plan, self.downloader, self.progress = plan, downloader, downloader.progress
        self.cache = downloader.cache
        self.outcome = Outcome(plan.out, plan.out.with_suffix(".downloads.csv"))
        self.used: list[Record] = []

    def download(self, batch: Batch, *, needs_all: bool = False) -> Downloaded:
        free = shutil.disk_usage(self.cache.folder).free
        if batch.size and batch.size > free:
            raise UserError(
                f"The download is about {size_in_words(batch.size)}, and {self.cache.folder} has "
                f"{size_in_words(free)} free. Make room, or set HDIV_HOME to a larger disk."
            )
        got = self.downloader.download(batch.files, batch.size)
        self.outcome.downloaded += got.new
        self.outcome.failed |= got.failed
        lacking = len(batch.files) - len(got.files) - len(got.absent)
        tolerated = 0 if needs_all else max(1, TOLERATED_FAILURES * len(batch.files))
        if lacking > tolerated or not got.files or (needs_all and got.absent):
            others = "" if needs_all or len(batch.files) == 1 else ", nor is any other file"
            causes = got.failed or {got.absent[0]: f"is not on the server{others}"}
            raise unavailable(batch.files[0].service, *next(iter(causes.items())))
        if got.failed:
            url, reason = next(iter(got.failed.items()))
            self.outcome.warnings.append(
                f"{counted(len(got.failed), 'file')} could not be downloaded: {url} {reason}. "
                "The rest were used, with any earlier copies. Run it again to retry."
            )
        self.used += got.files
        return got

    def make_weather(self, selection: Selection, scheduler: str | None) -> None:
        plan, cache = self.plan, self.cache
        if station_list := selection.station_list:
            self.downloader.require(station_list)
            self.used += filter(None, [cache.record(station_list)])
        got = self.download(plan.weather)
        request, is_dataset = plan.request, plan.out.suffix.lower() == ".nc"
        ids = None if selection.stations is None else list(selection.stations.index)
        checksums = [record.sha256 for record in self.used]
        inputs = recipe(
            request.place, request.span, request.all_stations, ids, checksums, sorted(got.failed)
        )
        if is_dataset and cache.made_from(plan.out) == inputs:
            dataset, verb = open_dataset(plan.out), "Already up to date:"
        else:
            dataset = weather.build(plan, selection, cache, got, self.progress, scheduler)
            verb = "Wrote"
            self.save(dataset, inputs, is_dataset)
        self.describe(dataset, verb)
        if got.absent and station_list:
            self.outcome.summary.append(
                f"NOAA does not have {len(got.absent):,} of the {len(plan.weather.files):,} files. "
                "That is usual: its lists include years and stations without data."
            )
        if is_dataset:
            self.refit(dataset)

    def save(self, dataset: xr.Dataset, inputs: str, is_dataset: bool) -> None:
        out = self.plan.out
        if is_dataset:
            save_dataset(dataset, out)
            self.cache.note_product(out, inputs)
        elif (table := yearly_table(dataset)).empty:
            raise UserError("No station has a whole year. A dataset (.nc) keeps single months.")
        else:
            write_csv(table, out)

    def describe(self, dataset: xr.Dataset, verb: str) -> None:
        place = "province" if dataset.attrs.get("gridded") else "station"
        years, stations = dataset["year"].to_numpy(), counted(dataset.sizes["station"], place)
        outcome = self.outcome
        outcome.summary.append(
            f"{verb} {outcome.path}, with {stations} for {years_in_words(years[0], years[-1])}."
        )
        log = log_of(dataset)
        lost = log[(log["action"] == "dropped") & log["what"].isin(["file", "station"])]
        for _, what, reason, count, example in lost.itertuples(index=False):
            outcome.summary.append(f"Left out, {counted(count, what)}: {reason} ({example}).")
        for _, what, reason, count, example in log[log["action"] == "warning"].to_numpy():
            things = counted(count, place if what == "station" else what)
            outcome.warnings.append(f"{things}: {reason} ({'first: ' * (count > 1)}{example}).")
        first, last = self.plan.request.span
        if empty := sorted(set(range(first, last + 1)) - weather.years_with_values(dataset)):
            outcome.warnings.append(
                f"No station has a whole year of data in {format_years(empty)}."
            )

    def refit(self, dataset: xr.Dataset) -> None:
        """Refit the crop models. On failure, the dataset uses the bundled ones."""
        path, outcome = companion_path(self.plan.out), self.outcome
        if path.exists() and self.cache.made_from(path) is None:
            outcome.warnings.append(
                f"{path} is a crop model of your own, so it is kept and will be used with this "
                "dataset. Delete it to have it refitted."
            )
            return
        instead = "The bundled crop models will be used."
        if not self.plan.crops.files:
            needs = f"{MIN_YEARS} years of weather in {MIN_COUNTRIES} countries"
            outcome.summary.append(f"{instead} Refitting them takes {needs}.")
        else:
            try:
                records = self.download(self.plan.crops, needs_all=True).files
                crop_data.refit(self.cache, records, dataset, path, self.progress)
            except UserError as error:
                outcome.warnings.append(f"{instead} They could not be refitted. {error}")
            else:
                outcome.model = path
                skilled = open_model(path).has_skill
                outcome.summary.append(
                    f"Crop models fitted on this weather are in {path}. For {skilled.sum()} of "
                    f"their {counted(len(skilled), 'crop')}, weather helps to predict the yield."
                )
                return
        path.unlink(missing_ok=True)  # It was fitted on the dataset that this one replaced.

    def make_crop_tables(self) -> None:
        out, request = self.plan.out, self.plan.request
        records = self.download(self.plan.crops, needs_all=True).files
        production, prices = crop_data.read_tables(self.cache, records, self.progress)
        tables = {out: crop_data.requested_rows(production, request, "yields")}
        try:
            path = out.with_stem(f"{out.stem}-prices")
            tables[path] = crop_data.requested_rows(prices, request, "prices in US dollars")
        except UserError as error:
            self.outcome.warnings.append(str(error))
        for path, table in tables.items():
            write_csv(table, path)
            self.outcome.summary.append(f"Wrote {path}, with {counted(len(table), 'row')}.")

    def write_record(self) -> None:
        rows = [(file.url, file.retrieved, file.size, file.sha256) for file in self.used]
        table = pd.DataFrame(rows, columns=["url", "retrieved", "bytes", "sha256"])
        write_csv(table, self.outcome.record)


def run(plan: Plan, progress: Progress | None = None, *, scheduler: str | None = None) -> Outcome:
    """Carry out a plan. Whatever stops it, the next run goes on from there.

    ``progress(done, total, what)`` is called on this thread, and starts over with each step.
    ``scheduler`` is the address of a Dask cluster to summarise the files on.
    """
    with open_downloader(progress) as downloader:
        job = _Run(plan, downloader)
        if plan.selection:
            job.make_weather(plan.selection, scheduler)
        else:
            job.make_crop_tables()
        job.write_record()
    return job.outcome
