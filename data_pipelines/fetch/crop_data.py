"""FAO's two bulk files, as tables of their own or as the input of a crop model."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd
import xarray as xr

from data_pipelines import faostat
from data_pipelines.crops.fitting import fit_crop_model
from data_pipelines.crops.model import save_model
from data_pipelines.errors import UserError
from data_pipelines.fetch.cache import Cache, Record, recipe
from data_pipelines.fetch.remote import Remote, days_ago
from data_pipelines.fetch.request import Request
from data_pipelines.fetch.services import FAOSTAT
from data_pipelines.files import storage
from data_pipelines.progress import Progress
from data_pipelines.wording import years_in_words

RELEASE_DAYS = 30
"""How long FAO's files are used before the server is asked for a newer release."""
_PRODUCTION = "Production_Crops_Livestock_E_All_Data_(Normalized).zip"
_PRICES = "Prices_E_All_Data_(Normalized).zip"


def files() -> list[Remote]:
    """Production, then prices."""
    age = days_ago(RELEASE_DAYS)
    return [Remote(FAOSTAT, name, f"faostat/{name}", age) for name in (_PRODUCTION, _PRICES)]


def _table(cache: Cache, record: Record, read: Callable[[Path], pd.DataFrame]) -> pd.DataFrame:
    """A bulk file's table, which is kept because the file has millions of rows."""
    kept, inputs = cache.path(record).with_suffix(".parquet"), recipe(record.sha256)
    if cache.made_from(kept) != inputs:
        table = read(cache.path(record))
        with storage.replacing(kept) as temporary:
            table.to_parquet(temporary)
        cache.note_product(kept, inputs)
    return pd.read_parquet(kept)


def read_tables(
    cache: Cache, records: list[Record], progress: Progress
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Production and prices, from the downloads of ``files``."""
    progress(0, 2, "Reading FAO's yields")
    production = _table(cache, records[0], faostat.read_production)
    progress(1, 2, "Reading FAO's prices")
    return production, _table(cache, records[1], faostat.read_prices)


def requested_rows(table: pd.DataFrame, request: Request, what: str) -> pd.DataFrame:
    """The rows of the requested years and countries. Raises ``UserError`` if there are none."""
    table = table[table["year"].between(*request.span)]
    if request.countries:
        table = table[table["country"].isin(request.countries)]
    if table.empty:
        years = years_in_words(*request.span)
        raise UserError(f"FAOSTAT has no {what} for {request.place} in {years}.")
    return table


def refit(
    cache: Cache, records: list[Record], weather: xr.Dataset, path: Path, progress: Progress
) -> None:
    """Fit and save a crop model, unless the one at ``path`` came from the same data."""
    inputs = recipe(weather.attrs["identity"], [record.sha256 for record in records])
    if cache.made_from(path) == inputs:
        return
    model = fit_crop_model(
        weather,
        *read_tables(cache, records, progress),
        progress=lambda done, total, crop: progress(done, total, f"Fitting crop models: {crop}"),
    )
    save_model(model, path)
    cache.note_product(path, inputs)
