import doctest

import matplotlib
import pandas as pd
import pytest

import data_pipelines
from data_pipelines import api
from data_pipelines.spec.spec import make_spec
from tests.weather import made_up, series

matplotlib.use("agg")
GRID = {"start": 0, "stop": 30, "step": 0.5}
SPEC = {"decision": {"kind": "formula", "loss": "(temperature - a)**2", "actions": GRID}}


def test_the_examples_run():
    failed, attempted = doctest.testmod(api)
    assert (failed, attempted > 5) == (0, True)


def test_every_form_of_spec_and_data_gives_the_command_s_table(hdiv, tmp_path):
    dataset = made_up(temperature=series(10, 11, 0.3, stations=3).round(2))
    dataset = dataset.assign_coords(station=["a", "b", "c"])
    frame = dataset["temperature"].to_dataframe()
    frame.to_csv(tmp_path / "weather.csv")
    (tmp_path / "spec.toml").write_text(make_spec(SPEC).to_toml())
    hdiv(
        "run", tmp_path / "spec.toml", "--data", tmp_path / "weather.csv", "-o", tmp_path / "a.csv"
    )
    expected = pd.read_csv(tmp_path / "a.csv", index_col="station")[["regret", "p_value"]]
    assert expected["regret"].min() > 0.5
    foreign = dataset[["temperature"]].drop_attrs(deep=False)
    foreign = foreign.rename(year="time").assign_coords(
        time=pd.date_range("1981", periods=39, freq="YS")
    )
    for spec, data in [
        (tmp_path / "spec.toml", str(tmp_path / "weather.csv")),
        (SPEC, frame),
        (SPEC, frame.reset_index()),
        (SPEC, dataset),
        (SPEC, foreign),
    ]:
        table = data_pipelines.run(spec, data=data).to_pandas()
        pd.testing.assert_frame_equal(table[expected.columns], expected, atol=1e-4)


def test_provinces_are_areas_and_can_be_saved(tmp_path):
    fiji = data_pipelines.run({"projection": {}} | SPEC, "world", "Fiji")
    assert set(fiji.to_geopandas().geom_type) <= {"Polygon", "MultiPolygon"}
    fiji.save(tmp_path / "fiji.gpkg")
    assert (tmp_path / "fiji.gpkg").stat().st_size
    assert fiji.plot().get_title().endswith("on simulated years")
    with pytest.raises(data_pipelines.UserError, match="Did you mean 'regret'"):
        fiji.plot("regrets")
