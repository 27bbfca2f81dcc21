"""What can be downloaded. A new weather source is a ``select`` function and a line here."""

from collections.abc import Callable
from dataclasses import dataclass

from data_pipelines import faostat
from data_pipelines.fetch import ghcn, gsod, power, ssod
from data_pipelines.fetch.downloader import Downloader
from data_pipelines.fetch.request import Request
from data_pipelines.fetch.station_choice import Selection
from data_pipelines.ingest import noaa_sources
from data_pipelines.sources import Source


@dataclass(frozen=True)
class Product:
    """``about`` helps a person choose. ``select`` is None for the product that is not weather."""

    source: Source
    about: str
    select: Callable[[Request, Downloader], Selection] | None
    last_whole_year: int | None = None


PRODUCTS: dict[str, Product] = {
    "power": Product(
        power.SOURCE,
        "Monthly temperature, rain, humidity, wind and sun for every province of any country. "
        "From satellites and a weather model, not from stations.",
        power.select,
        last_whole_year=power.LAST_YEAR,
    ),
    "gsoy": Product(
        noaa_sources.GSOY,
        "Yearly temperature and precipitation. The quickest; enough for crops and water.",
        ghcn.select_summaries,
    ),
    "gsom": Product(
        noaa_sources.GSOM,
        "Monthly temperature and precipitation, which also serves cooling.",
        ghcn.select_summaries,
    ),
    "ghcn-daily": Product(
        noaa_sources.GHCN_DAILY,
        "Daily temperature and the best precipitation. Few stations have wind.",
        ghcn.select_daily,
    ),
    "gsod": Product(
        noaa_sources.GSOD,
        "Daily temperature, humidity, wind and rainy days, until August 2025. Serves energy.",
        gsod.select,
        last_whole_year=gsod.LAST_YEAR - 1,
    ),
    "ssod": Product(noaa_sources.SSOD, "The successor of GSOD, up to today.", ssod.select),
    "faostat": Product(faostat.SOURCE, "Crop yields, areas and prices by country.", None),
}
