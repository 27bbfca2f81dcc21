"""Links made by the first release on the Korean sample give the numbers that it gave."""

import json
from urllib.parse import parse_qsl

import pytest

from data_pipelines import library
from data_pipelines.analysis.stations import analyse
from data_pipelines.spec.link import read_link
from scripts.build_format_samples import FOLDER

FROZEN = json.loads((FOLDER / "links-1.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def sample():
    return library.load_input_data(library.stored_datasets()[0].path)


@pytest.mark.parametrize("name", FROZEN)
def test_a_released_link_gives_its_numbers(sample, name):
    frozen = FROZEN[name]
    link = read_link(dict(parse_qsl(frozen["link"])))
    entry = library.find_entry(library.stored_datasets(), link.dataset_identity)
    assert entry.identity == sample.dataset.attrs["identity"]
    table = analyse(sample, link.spec).table
    assert table["status"].value_counts().to_dict() == frozen["statuses"]
    assert table[list(frozen["sums"])].sum().to_dict() == pytest.approx(frozen["sums"], rel=1e-6)
    assert table.loc[frozen["station"], "advice"] == frozen["advice"]
