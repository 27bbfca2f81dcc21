"""Crop models as NetCDF files, and those that ship with the program."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from data_pipelines import bundled
from data_pipelines.crops.base import CropModel
from data_pipelines.crops.mean_model import MeanWeatherModel
from data_pipelines.crops.stress.model import METHOD, StressModel
from data_pipelines.errors import UserError
from data_pipelines.files import storage
from data_pipelines.weather.dataset import sources_of
from data_pipelines.weather.variables import VARIABLES

#: The bundled model that monthly data takes by default.
SEASONAL = "crop-seasons"
MEAN_WEATHER = ("growing-season", "temperature-precipitation", "temperature-rainy-days")


def save_model(model: CropModel, path: Path) -> None:
    storage.write_netcdf(model.arrays, path)


def open_model(path: Path) -> CropModel:
    arrays = storage.read_netcdf(path, "crop model")
    model = (StressModel if str(arrays.attrs.get("method")) == METHOD else MeanWeatherModel)(arrays)
    if missing := [name for name in model.ARRAYS if name not in arrays]:
        raise UserError(f"The crop model {path.name} lacks '{missing[0]}'. Fit it again.")
    with storage.damage_explained(path.name):
        _check_whole(model)
    return model


def _check_whole(model: CropModel) -> None:
    """Raise now what an analysis would otherwise stumble on later."""
    arrays = model.arrays
    for name in model.ARRAYS:
        if arrays.variables[name].dtype.kind not in "fiu":
            raise ValueError(f"'{name}' does not hold numbers")
    if unknown := set(model.features) - set(VARIABLES):
        raise ValueError(f"'{min(unknown)}' is not a weather variable")
    if not all(arrays.indexes[name].is_unique for name in ("crop", "country")):
        raise ValueError("a crop or a country is in it twice")
    _ = model.title, model.season_months, arrays.attrs["identity"], sources_of(arrays)


def companion_path(dataset_path: Path) -> Path:
    """Where the model fitted on a dataset is kept, and looked for when that dataset is used."""
    return dataset_path.with_suffix(".crops.nc")


@cache
def _bundled(name: str) -> CropModel:
    return open_model(bundled.CROP_MODELS / f"{name}.nc")


class _Models(Mapping[str, CropModel]):
    """A bundled model is opened when it is first asked for, since most runs need none."""

    def __init__(self, first: Mapping[str, CropModel]) -> None:
        self._first, self._names = first, [*first, SEASONAL, *MEAN_WEATHER]

    def __getitem__(self, name: str) -> CropModel:
        if name not in self._names:
            raise KeyError(name)
        return self._first.get(name) or _bundled(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def bundled_models(**first: CropModel) -> Mapping[str, CropModel]:
    """The models that ship with the program, after any others, by name in order of preference."""
    return _Models(first)


def seasonal_model() -> StressModel:
    model = bundled_models()[SEASONAL]
    assert isinstance(model, StressModel)
    return model
