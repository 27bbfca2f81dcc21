"""The first step: find the files, and say how large they are and on what terms they come."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from data_pipelines import faostat
from data_pipelines.crops.country_weather import MIN_YEARS
from data_pipelines.crops.harvests import MIN_COUNTRIES
from data_pipelines.errors import Remedy, UserError
from data_pipelines.fetch import crop_data
from data_pipelines.fetch.cache import fingerprint
from data_pipelines.fetch.downloader import Downloader, open_downloader
from data_pipelines.fetch.products import PRODUCTS
from data_pipelines.fetch.remote import Remote
from data_pipelines.fetch.request import Request
from data_pipelines.fetch.station_choice import LONG_RECORD, Selection
from data_pipelines.files import storage
from data_pipelines.ingest.options import require_choice
from data_pipelines.progress import Progress
from data_pipelines.sources import Source
from data_pipelines.wording import counted, size_in_words, years_in_words


@dataclass(frozen=True)
class Batch:
    """``due`` of the files need a request, for about ``size`` bytes (None if it is not known)."""

    files: list[Remote]
    due: int
    size: int | None


@dataclass(frozen=True)
class Plan:
    """What ``run`` will do. It holds plain values, so it can wait for the user's answer."""

    request: Request
    out: Path
    selection: Selection | None
    weather: Batch
    crops: Batch
    notes: list[str]

    @property
    def stations(self) -> pd.DataFrame | None:
        """Name, lat, lon and country by id. None for FAOSTAT, and for worldwide SSOD."""
        return self.selection.stations if self.selection else None

    @property
    def files(self) -> list[Remote]:
        """All the files, whether on hand or not."""
        return self.weather.files + self.crops.files

    @property
    def files_to_download(self) -> int:
        return self.weather.due + self.crops.due

    @property
    def size(self) -> int | None:
        """About how many bytes are left to download, or None if a server does not say."""
        weather, crops = self.weather.size, self.crops.size
        return None if weather is None or crops is None else weather + crops

    @property
    def terms(self) -> list[Source]:
        """The sources whose terms the user must see before the download."""
        own = PRODUCTS[self.request.source].source
        return list(dict.fromkeys([own, faostat.SOURCE] if self.crops.files else [own]))

    @property
    def summary(self) -> list[str]:
        """The plan in sentences, without the terms."""
        request = self.request
        lines = [f"{self.terms[0].title}: {request.place}, {years_in_words(*request.span)}."]
        if self.stations is not None and request.source == "power":
            lines.append(f"The centres of {counted(len(self.stations), 'province')}.")
        elif self.selection:
            count = "All stations"
            if self.stations is not None:
                # NOAA's lists name more stations than it has files for.
                count = f"Up to {counted(len(self.stations), 'station')}"
            long = f" with a record that spans at least {LONG_RECORD:.0%} of that time"
            lines.append(f"{count}{'' if request.all_stations else long}.")
        for batch, what in [(self.weather, "Weather"), (self.crops, "FAO's yields and prices")]:
            if batch.due:
                size = f"about {size_in_words(batch.size)}" if batch.size else "size not known"
                on_hand = len(batch.files) - batch.due
                rest = f"; {on_hand:,} already done" if on_hand else ""
                lines.append(f"{what} to download: {counted(batch.due, 'file')}, {size}{rest}.")
        if not self.files_to_download:
            lines.append("Nothing new to download.")
        return [*lines, *self.notes]


def _default_name(request: Request) -> str:
    """A name that differs whenever the requests do, so that one never replaces another."""
    countries = request.countries
    parts = [request.source]
    parts += countries if len(countries) <= 4 else ["countries", fingerprint(countries)[:6]]
    if request.box:
        signs = ["EW", "NS"] * 2
        edges = zip(request.box, signs, strict=True)
        parts += [f"{abs(edge):g}{sign[edge < 0]}" for edge, sign in edges]
    parts += ["world"] * request.is_worldwide + [years_in_words(*request.span)]
    return "-".join(parts + ["all"] * request.all_stations).replace(".", "_").lower()


def _output(request: Request, is_weather: bool) -> Path:
    if request.out is None:
        folder, ending = ("datasets", ".nc") if is_weather else ("crop-data", ".csv")
        return storage.home() / folder / (_default_name(request) + ending)
    out = Path(request.out).absolute()
    if out.suffix.lower() not in ((".nc", ".csv") if is_weather else (".csv",)):
        dataset = ".nc for a dataset or " if is_weather else ""
        raise UserError(f"{out.name} must end in {dataset}.csv for a table.")
    if out.is_dir() or not next(folder for folder in out.parents if folder.exists()).is_dir():
        raise UserError(f"Cannot write {out}: a folder or a file is in the way.")
    return out


def _can_refit(request: Request, selection: Selection) -> bool:
    """Whether there may be enough for a crop model, which is worth FAO's files."""
    stations, (first, last) = selection.stations, request.span
    countries = MIN_COUNTRIES if stations is None else len(set(stations["country"]) - {""})
    return countries >= MIN_COUNTRIES and last - first + 1 >= MIN_YEARS


def _batch(downloader: Downloader, files: list[Remote]) -> Batch:
    return Batch(files, *downloader.to_download(files))


def plan(request: Request, progress: Progress | None = None) -> Plan:
    """Choose the files of a request. This downloads station lists, but no weather."""
    require_choice(request.source, PRODUCTS, "a source")
    select, end = PRODUCTS[request.source].select, PRODUCTS[request.source].last_whole_year
    if end and not request.years:
        request = replace(request, years=(request.span[0], end))
    if select is None and (request.box or request.all_stations):
        raise UserError("FAOSTAT has figures by country, not by station.", Remedy("country"))
    out = _output(request, is_weather=select is not None)
    with open_downloader(progress) as downloader:
        selection = select(request, downloader) if select else None
        wants_crops = not selection or (
            out.suffix.lower() == ".nc" and _can_refit(request, selection)
        )
        weather = _batch(downloader, selection.files if selection else [])
        crops = _batch(downloader, crop_data.files() if wants_crops else [])
        return Plan(request, out, selection, weather, crops, downloader.notes)
