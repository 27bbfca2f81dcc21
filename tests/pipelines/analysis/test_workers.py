"""An analysis gives the same on one core, on several, and on a cluster."""

import pickle
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest

from data_pipelines import bundled, library, limits, workers
from data_pipelines.analysis import losses, preparation
from data_pipelines.analysis.stations import analyse
from data_pipelines.errors import UserError
from data_pipelines.spec.spec import make_spec

OBSERVED = {"decision": {"kind": "crop-shares"}, "permutations": 99}
FORMULA = {"loss": "(temperature - a)**2", "actions": {"start": 5, "stop": 20, "step": 0.25}}
PROJECTED = {"decision": {"kind": "formula", **FORMULA}, "projection": {"period": "2041-2060"}}


@pytest.fixture(scope="module")
def sample():
    return library.load_input_data(bundled.SAMPLE)


def assert_same(one, other):
    pd.testing.assert_frame_equal(one.table, other.table, rtol=1e-9)
    pd.testing.assert_frame_equal(one.regions, other.regions, rtol=1e-9)


def test_cores_and_a_cluster_of_two_workers_give_the_same_result(sample, monkeypatch, tmp_path):
    from distributed import LocalCluster

    specs = [make_spec(fields) for fields in (OBSERVED, PROJECTED)]
    alone = [analyse(sample, spec, regions=True) for spec in specs]
    monkeypatch.setattr(preparation, "_SHUFFLES", 99 * 20)
    monkeypatch.setattr(losses, "_MOST_BYTES", 60_000)  # the first chunks are kept, not the rest
    assert_same(analyse(sample, specs[0], regions=True), alone[0])
    settings = {"threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with LocalCluster(n_workers=2, **settings) as two, workers.cluster(two.scheduler_address):
        for spec, expected in zip(specs, alone, strict=True):
            before = two.scheduler.n_tasks
            assert_same(analyse(sample, spec, regions=True), expected)
            assert two.scheduler.n_tasks > before
        with pytest.raises(UserError, match="There is no file"):
            workers.on_worker(library.open_dataset, bundled.FOLDER / "none.nc")

        before, tables = two.scheduler.n_tasks, []
        for flags in ([], ["--scheduler", two.scheduler_address]):
            out = tmp_path / f"{len(flags)}.csv"
            command = [sys.executable, "-m", "dashboard", "run", "--decision", "cooling", "-o", out]
            subprocess.run([*command, *flags], check=True, capture_output=True)
            assert (two.scheduler.n_tasks > before) == bool(flags)
            tables.append(pd.read_csv(out))
        pd.testing.assert_frame_equal(*tables, rtol=1e-9)


def test_a_chunk_holds_only_its_own_stations(sample):
    prepared = preparation.prepare(sample, make_spec(OBSERVED))
    part = prepared.at(np.array([3, 5]))
    assert part.dataset.sizes["station"] == len(part.setup.yields.stations) == 2
    model = len(pickle.dumps(prepared.setup.crop_model))
    assert len(pickle.dumps(part)) - model < (len(pickle.dumps(prepared)) - model) / 10


def test_only_the_caller_attends_and_reports_progress(sample, monkeypatch):
    monkeypatch.setattr(preparation, "_SHUFFLES", 99 * 20)
    threads, steps = set(), []

    def progress(done, total, what):
        threads.add(threading.current_thread())
        steps.append(done)

    with limits.spending(limits.Budget(attend=lambda: threads.add(threading.current_thread()))):
        analyse(sample, make_spec(OBSERVED), progress)
    assert threads == {threading.current_thread()}
    assert steps[:3] == [0, 20, 40]
