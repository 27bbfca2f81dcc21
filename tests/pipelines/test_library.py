"""The datasets in the user's data folder."""

import h5py

from data_pipelines import library
from tests.weather import made_up, series


def test_a_dataset_edited_elsewhere_loses_its_identity_and_is_not_overwritten():
    dataset = made_up(precipitation=series(900, 700, 100, stations=2))
    old = dataset.attrs["identity"]
    library.store(dataset)
    entry = library.stored_datasets()[-1]
    assert entry.identity == old
    with h5py.File(entry.path, "r+") as file:
        file["precipitation"][0, 0] = 5.0
    new = library.stored_datasets()[-1].identity
    assert new != old
    assert library.stored_dataset(old) is None

    library.store(dataset)
    library.store(dataset)
    assert [entry.identity for entry in library.stored_datasets()[1:]] == [new, old]
    assert library.stored_dataset(new)["precipitation"][0, 0] == 5.0
