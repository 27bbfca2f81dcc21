import numpy as np
import pandas as pd
import pytest

from data_pipelines.weather.dataset import save_dataset
from tests.weather import made_up, series

REQUIRED = [
    "station",
    "name",
    "lat",
    "lon",
    "country",
    "status",
    "reason",
    "years_before",
    "years_after",
    "h_divergence",
    "regret",
    "impact",
    "unit",
    "action_before",
    "action_after",
    "action_pooled",
    "p_value",
    "q_value",
]
SPEC = """
[decision]
kind = "formula"
loss = "(temperature - a)**2"
actions = { start = 0, stop = 20, step = 0.5 }
unit = "°C²"
"""


@pytest.fixture
def files(tmp_path):
    years = range(1981, 2020)
    table = pd.DataFrame({"station": "007", "name": "=1+1", "year": years})
    table.assign(temperature=series(10, 11, 0.3)[0]).to_csv(tmp_path / "table.csv", index=False)
    (tmp_path / "spec.toml").write_text(SPEC, encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize("kind", ["crop-shares", "crop-choice", "energy-mix"])
def test_the_named_decisions_run_on_the_sample(hdiv, tmp_path, kind):
    done = hdiv("run", "--decision", kind, "-o", tmp_path / "r.csv")
    table = pd.read_csv(tmp_path / "r.csv")
    assert done.code == 0
    assert set(REQUIRED) <= set(table)
    assert len(table) == 95
    assert f"{table['p_value'].count()} stations tested" in done.out
    assert table["p_value"].count() >= 20


def test_a_spec_on_a_plain_table(hdiv, files):
    hdiv("run", files / "spec.toml", "--data", files / "table.csv", "-o", files / "r.csv")
    row = pd.read_csv(files / "r.csv", dtype=str).iloc[0]
    assert row[["station", "name", "status", "unit"]].tolist() == [
        "007",
        "'=1+1",
        "detected",
        "°C²",
    ]


def test_a_second_dataset_as_the_scenario(hdiv, files):
    for name, value in (("now", 10), ("then", 13)):
        dataset = made_up(temperature=np.where(np.arange(39) < 19, 10, value))
        save_dataset(dataset, files / f"{name}.nc")
    data = ["--data", files / "now.nc", "--scenario-data", files / "then.nc"]
    done = hdiv("run", files / "spec.toml", *data, "-o", files / "r.csv")
    assert done.out.startswith("What if:")
    assert pd.read_csv(files / "r.csv")["regret"].item() == 9


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--decision", "crops"], "There is no decision 'crops'"),
        (["--decision", "formula"], "'loss' is missing"),
        (["spec.toml", "--decision", "energy-mix", "--data", "table.csv"], "needs wind_speed"),
        (["--data", "absent.csv"], "absent.csv"),
        (["absent.toml"], "absent.toml"),
        (["table.csv"], "not valid TOML"),
        (["--model", "table.csv"], "not an hdiv crop model"),
        (["-o", "r.pdf"], "must end in"),
        (["--data", "table.csv", "-o", "table.csv"], "also an input"),
        (["spec.toml", "-o", "table.csv/r.csv"], "Cannot write"),
    ],
)
def test_a_mistake_gives_one_message_and_no_output(hdiv, files, monkeypatch, arguments, message):
    monkeypatch.chdir(files)
    before = {path: path.read_bytes() for path in files.iterdir()}
    done = hdiv("run", "-o", "r.csv", *arguments)
    assert (done.code, done.out) == (1, "")
    assert message in done.err
    assert len(done.err.splitlines()) == 1
    assert {path: path.read_bytes() for path in files.iterdir()} == before


@pytest.mark.parametrize(
    ("kind", "region", "projected"),
    [("crop-shares", "Kenya", True), ("water", "Haiti", True), ("cooling", "Haiti", False)],
)
def test_a_summary_grades_its_figures_once(hdiv, tmp_path, kind, region, projected):
    (tmp_path / "s.toml").write_text('[projection]\npathway = "ssp245"' * projected)
    options = "--data", "world", "--region", region, "--decision", kind
    lines = hdiv("run", tmp_path / "s.toml", *options, "-o", tmp_path / "r.csv").out.splitlines()
    assert sum("confidence:" in line for line in lines) == 1
    assert not any(line.endswith("together.") for line in lines)
    (whole,) = (line for line in lines if "provinces together: " in line)
    assert whole.partition(": ")[2][0].islower()
    assert ("the old plan does better" in " ".join(lines)) == ("(−" in " ".join(lines))
