"""``hdiv benchmark``: its problems, its statistics, and that a stopped run resumes."""

import json
import sys

import numpy as np
import pytest
from scipy.stats import binom, binomtest

from data_pipelines.errors import UserError
from data_pipelines.testbench.benchmarks import running
from data_pipelines.testbench.benchmarks.cells import Cell
from data_pipelines.testbench.benchmarks.inputs import SETTING
from data_pipelines.testbench.benchmarks.plan import CELLS, EXPERIMENTS, PROBLEMS
from data_pipelines.testbench.benchmarks.problems import paper
from data_pipelines.testbench.benchmarks.rates import rate
from data_pipelines.testbench.benchmarks.results import bundled_cells, bundled_experiment, read
from data_pipelines.testbench.benchmarks.trials import batches

SMALL = ("benchmark", "blob", "--method", "mmd", "--trials", 3, "--jobs", 1)
CELL = Cell(paper.BLOB, 10, "hdiv-kde", trials=30, null_trials=5, n_resamples=19)


@pytest.fixture(autouse=True)
def no_inputs(monkeypatch):
    monkeypatch.setenv(SETTING, "")


def record(cell, seed=1, **options):
    ((_, found),) = running.run_cells([cell], seed, lambda *_: None, **options)
    return found["power"], found["type_1"]


def test_blob_has_the_covariance_of_the_published_samplers():
    x, y = paper.blob(20_000, False, np.random.default_rng(0))
    first, second = (np.cov(s[(np.round(s) == (1, 2)).all(axis=1)].T) for s in (x, y))
    assert first == pytest.approx(0.03 * np.eye(2), abs=2e-3)
    assert second.ravel() == pytest.approx([0.04333, 0.01491, 0.01491, 0.01667], abs=3e-3)


def test_hdgm_differs_within_its_modes_alone():
    x, y = paper.hdgm(200_000, False, np.random.default_rng(0))
    assert x.shape == y.shape == (100_000, 10)
    assert np.cov(y.T) == pytest.approx(np.cov(x.T), abs=0.025)
    lower = y[y[:, 2:].mean(axis=1) < -0.3]
    assert np.cov(lower.T)[0, 1] == pytest.approx(0.45, abs=0.07)


def test_higgs_is_in_radians_and_its_null_shares_no_event(shared, monkeypatch):
    monkeypatch.setenv(SETTING, str(shared / "benchmarks"))
    x, y = paper.higgs(4000, True, np.random.default_rng(0))
    assert np.abs(x).max() == pytest.approx(np.pi, abs=0.01)
    assert not set(map(tuple, x)) & set(map(tuple, y))
    halves = paper.HIGGS.halves(rng := np.random.default_rng(0))
    training, trial = (set(map(tuple, np.vstack(draw(3000, False, rng)))) for draw in halves)
    assert not training & trial


def test_the_interval_is_wilsons_and_widens_when_trainings_disagree():
    groups = [[0.05] * 20, [0.5] * 20, [0.01] * 10 + [0.06] * 10]
    plain, expected = rate(groups, 0.05, False), binomtest(30, 60).proportion_ci(method="wilson")
    assert (plain["low"], plain["high"]) == pytest.approx(expected, abs=1e-4)
    assert rate(groups, 0.05, True)["low"] < plain["low"] - 0.15


def test_every_trial_has_its_own_samples_and_all_methods_share_them():
    draws = [
        batch.generator(trial, "sample").random()
        for cell in (CELL, Cell(paper.BLOB, 10, "me", 30, 5, trials_per_training=7))
        for batch in batches(cell, 0)
        for trial in range(batch.start, batch.start + batch.count)
    ]
    assert len(set(draws)) == 35
    assert draws[:35] == draws[35:]


def test_a_stopped_run_resumes_and_agrees_with_a_parallel_one(tmp_path, monkeypatch):
    run_batch, ran = running.run_batch, []

    def stopping_once(batch):
        ran.append((batch.null, batch.start))
        if len(ran) == 2:
            raise KeyboardInterrupt
        return run_batch(batch)

    with monkeypatch.context() as patch:
        patch.setattr(running, "run_batch", stopping_once)
        with pytest.raises(KeyboardInterrupt):
            record(CELL, store=tmp_path)
        resumed = record(CELL, store=tmp_path)
    assert ran == [(False, 0), (False, 25), (False, 25), (True, 0)]
    assert resumed == record(CELL, jobs=2)


def test_the_command_adds_to_earlier_results(hdiv, home):
    assert "blob 10 mmd: power" in hdiv(*SMALL).out
    assert hdiv(*SMALL[:3], "hdiv-kde", *SMALL[4:]).code == 0
    cells = read(home / "benchmarks" / "blob.json")["cells"]
    assert {(c["method"], c["trials"]) for c in cells} == {("mmd", 3), ("hdiv-kde", 3)}
    assert "--trials 3" in cells[0]["command"]


def test_what_cannot_run_is_named_and_the_rest_runs(hdiv, home, monkeypatch):
    paper._higgs_pools.cache_clear()
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "hdiv_core.inference.neural.classifier", raising=False)
    finished = hdiv(*SMALL, "higgs", "--method", "c2st-l")
    assert finished.code == 1
    assert "higgs_jet_angles.csv.gz" in finished.err
    assert ".[deep]" in finished.err
    assert (home / "benchmarks" / "blob.json").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["blobb"], "Did you mean 'blob'"), (["blob", "--method", "t-test"], "They use c2st-l")],
)
def test_a_wrong_name(hdiv, arguments, message):
    assert message in hdiv("benchmark", *arguments).err


def test_a_newer_file_is_refused(tmp_path):
    (tmp_path / "blob.json").write_text(json.dumps({"format_version": 2}))
    with pytest.raises(UserError, match="Upgrade"):
        read(tmp_path / "blob.json")


@pytest.mark.parametrize("problem", PROBLEMS)
def test_the_bundled_results_are_those_of_the_plan(problem):
    fields = ["label", "value", "trials", "null_trials", "n_resamples", "trials_per_training"]
    planned = [tuple(getattr(c, f) for f in fields) for c in CELLS if c.problem.name == problem]
    cells = bundled_cells(problem)
    assert sorted(cells[fields].itertuples(index=False, name=None)) == sorted(planned)
    assert set(cells["command"]) == {f"hdiv benchmark {problem} --seed 0"}
    nulls = cells[cells["null_trials"] > 0]
    assert (nulls["type_1_count"] <= binom.ppf(0.9999, nulls["null_trials"], 0.05)).all()


def test_every_experiment_has_a_bundled_result():
    assert all(bundled_experiment(name) for name in EXPERIMENTS)


def test_a_bundled_cell_is_reproduced():
    cell = next(c for c in CELLS if (c.problem.name, c.label, c.value) == ("blob", "hdiv-kde", 5))
    saved = bundled_cells("blob").set_index(["label", "value"]).loc[("hdiv-kde", 5)]
    assert record(cell, seed=0)[0]["0.05"]["rate"] == pytest.approx(saved["power"], abs=0.011)
