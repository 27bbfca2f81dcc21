"""Running cells and experiments in parallel, and keeping finished work so that a run resumes."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from data_pipelines.files.storage import replacing
from data_pipelines.progress import Progress
from data_pipelines.testbench.benchmarks.cells import Cell
from data_pipelines.testbench.benchmarks.inputs import Unavailable
from data_pipelines.testbench.benchmarks.rates import summary
from data_pipelines.testbench.benchmarks.trials import Batch, Trials, batches, run_batch
from data_pipelines.testbench.questions import methods


def run_cells(
    cells: Sequence[Cell],
    seed: int,
    progress: Progress,
    *,
    jobs: int = 1,
    store: Path | None = None,
    again: bool = False,
) -> Iterator[tuple[Cell, dict[str, Any]]]:
    """Each cell with its summary, as it finishes. Batches found in ``store`` are not run again."""
    work = [batches(cell, seed) for cell in cells]
    everything = [batch for own in work for batch in own]
    if again and store:
        for batch in everything:
            _path(batch, store).unlink(missing_ok=True)
    total, done = sum(batch.count for batch in everything), 0
    finished = Parallel(jobs, return_as="generator", batch_size=1)(
        delayed(_kept_batch)(batch, store) for batch in everything
    )
    for cell, own in zip(cells, work, strict=True):
        power: list[Trials] = []
        null: list[Trials] = []
        for batch in own:
            progress(done, total, f"{cell.problem.title}, {cell.method} at {cell.value:g}")
            (null if batch.null else power).append(next(finished))
            done += batch.count
        yield cell, summary(cell, power, null)
    next(finished, None)  # lets the workers go


def check_method(cell: Cell) -> None:
    try:
        methods(cell.problem.question)[cell.method].function({})
    except ModuleNotFoundError as error:
        raise Unavailable(str(error)) from None


def run_experiment(name: str, seed: int, progress: Progress, store: Path, again: bool) -> Any:
    path = store / f"{name}-{seed}.json"
    if again or (found := _read(path)) is None:
        module = import_module(
            f"data_pipelines.testbench.benchmarks.experiments.{name.replace('-', '_')}"
        )
        with threadpool_limits(1):
            found = module.run(seed, progress)
        _write(found, path)
    return found


def _kept_batch(batch: Batch, store: Path | None) -> Trials:
    if store and (found := _read(_path(batch, store))):
        return Trials(**found)
    trials = run_batch(batch)
    if store:
        _write(asdict(trials), _path(batch, store))
    return trials


def _path(batch: Batch, store: Path) -> Path:
    cell = batch.cell
    settings = [cell.options, cell.n_resamples, cell.trials_per_training, batch.seed]
    digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:12]
    name = f"{'null' if batch.null else 'power'}-{batch.start}-{batch.count}.json"
    return store / cell.problem.name / f"{cell.method}-{cell.value:g}-{digest}" / name


def _read(path: Path) -> Any:
    try:
        return json.loads(path.read_text("utf-8"))
    except (OSError, ValueError):
        return None


def _write(value: object, path: Path) -> None:
    with replacing(path) as temporary:
        temporary.write_text(json.dumps(value), "utf-8")
