"""The bundled coefficients, and what they give for a choice of provinces."""

from collections.abc import Sequence
from functools import cache

import xarray as xr

from data_pipelines import bundled
from data_pipelines.climate.world.generator import simulate
from data_pipelines.climate.world.history import change_draws
from data_pipelines.errors import UserError
from data_pipelines.files import storage
from data_pipelines.weather.dataset import describe, sources_of

TITLE = "World model (simulated years)"


@cache
def _bundled() -> xr.Dataset:
    return storage.read_group(bundled.WORLD_MODEL)


def _coefficients(stations: Sequence[str] | None) -> xr.Dataset:
    model = _bundled()
    if stations is None:
        return model.copy()
    rows = model.indexes["station"].get_indexer(list(stations))
    if (rows < 0).any():
        unknown = list(stations)[rows.argmin()]
        raise UserError(f"The world model has no province with the code '{unknown}'.")
    return model.isel(station=rows)


def world_dataset(stations: Sequence[str] | None = None) -> xr.Dataset:
    """Simulated years 1951-2020 for the provinces with these codes, in that order, or for all.

    It is an ordinary dataset with the attribute ``simulated``, and with ``daily_spread``
    (station, month): the standard deviation in °C of daily maxima about their month's mean. Its
    identity is that of the model, whichever provinces it has.
    """
    model = _coefficients(stations)
    dataset = describe(
        simulate(model), title=TITLE, sources=sources_of(model), identity=model.attrs["identity"]
    )
    return dataset.assign_attrs(simulated=1)


def past_changes(
    stations: Sequence[str] | None, before: Sequence[int], after: Sequence[int]
) -> xr.Dataset:
    """Draws of the change between two periods, each given as all of its years.

    ``warming`` (°C) and ``rain_percent`` are (member, station). Over the members, their mean is
    the estimate and their standard deviation is its error.
    """
    return change_draws(_coefficients(stations), before, after)
