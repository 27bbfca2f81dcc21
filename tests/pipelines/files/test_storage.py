import numpy as np
import pytest
import xarray as xr

from data_pipelines import bundled, library
from data_pipelines.errors import UserError
from data_pipelines.files import storage
from data_pipelines.weather.dataset import open_dataset, save_dataset, sources_of
from tests.weather import made_up, series


@pytest.fixture
def dataset():
    return made_up(temperature=series(10, 11, 1, stations=3))


def test_a_dataset_comes_back_whole_and_described(dataset, tmp_path):
    save_dataset(dataset, tmp_path / "d.nc")
    back = open_dataset(tmp_path / "d.nc")
    xr.testing.assert_identical(back, dataset)
    assert back["temperature"].attrs["standard_name"] == "air_temperature"
    assert sources_of(back)[0].title == "Made up for a test"


def test_an_edited_dataset_has_another_identity(dataset, tmp_path):
    save_dataset(dataset.assign(temperature=dataset["temperature"] + 0.001), tmp_path / "d.nc")
    assert open_dataset(tmp_path / "d.nc").attrs["identity"] != dataset.attrs["identity"]


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out" / "kept.csv"
    path.parent.mkdir()
    path.write_text("old")

    def write_half():
        with storage.replacing(path) as temporary:
            temporary.write_text("half")
            raise OSError(28, "No space left on device")

    with pytest.raises(UserError, match="No space left"):
        write_half()
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


def test_the_wrong_file_is_explained(dataset, tmp_path):
    path = tmp_path / "d.nc"
    with pytest.raises(UserError, match="no file"):
        open_dataset(path)
    save_dataset(dataset.assign_attrs(format_version=99), path)
    with pytest.raises(UserError, match="Upgrade hdiv"):
        open_dataset(path)
    path.write_bytes(path.read_bytes()[:2000])
    with pytest.raises(UserError, match="damaged"):
        open_dataset(path)
    with pytest.raises(UserError, match="it holds a crop model"):
        open_dataset(next(bundled.CROP_MODELS.glob("*.nc")))


def test_the_library_lists_datasets_and_passes_over_other_files(dataset):
    library.store(dataset)
    (library.datasets_folder() / "junk.nc").write_text("junk")
    titles = [entry.title for entry in library.stored_datasets()]
    assert titles == ["South Korea (sample)", "Made up"]


def test_the_bundled_data_is_at_most_15_mb():
    assert sum(file.stat().st_size for file in bundled.FOLDER.rglob("*.*")) <= 15e6


def test_a_large_array_is_compressed_only_if_it_has_many_gaps(tmp_path):
    full = np.random.default_rng(0).random(1_300_000)
    data = xr.Dataset(
        {"full": ("row", full), "sparse": ("row", np.where(full < 0.5, full, np.nan))}
    )
    storage.write_netcdf(data, path := tmp_path / "large.nc")
    found = storage.read_group(path)
    xr.testing.assert_identical(found, data)
    assert [found[name].encoding["zlib"] for name in data] == [False, True]
