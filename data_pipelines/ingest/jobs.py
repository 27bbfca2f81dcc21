"""Dividing the input into jobs, running them, and keeping their summaries for the next run."""

import hashlib
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from data_pipelines.errors import UserError
from data_pipelines.files.archives import MEBIBYTE
from data_pipelines.ingest.batches import summarise_files
from data_pipelines.ingest.options import Options
from data_pipelines.ingest.summary import Summary, is_whole
from data_pipelines.progress import Progress
from data_pipelines.workers import cluster, in_threads, on_worker, slots

Job = list[Path]

_ALONE_BYTES = MEBIBYTE
_FILES_PER_JOB = 128


def plan(files: Sequence[Path]) -> list[Job]:
    """One job for each large file, and one for each run of small files in a folder.

    A run ends at a file picked by its name and not by a count, so a new file changes one job.
    """
    jobs: list[Job] = []
    run: Job = []
    for file in files:
        if file.stat().st_size >= _ALONE_BYTES:
            jobs.append([file])
            continue
        if not run or run[-1].parent != file.parent:
            run = []
            jobs.append(run)
        run.append(file)
        if zlib.crc32(file.name.encode(errors="replace")) % _FILES_PER_JOB == 0:
            run = []
    return jobs


def _digest(paths: Sequence[Path], start: str) -> str:
    digest = hashlib.sha256(start.encode())
    for path in paths:
        digest.update(path.name.encode(errors="replace"))
        # A file that cannot be opened is reported when it is read.
        with suppress(OSError), path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:32]


@cache
def _code_version() -> str:
    """A digest of the code that reads files, so that a mended reader meets no old summaries."""
    pipelines = Path(__file__).parents[1]
    folders = (pipelines / name for name in ("files", "weather", "ingest"))
    return _digest(sorted(path for folder in folders for path in folder.rglob("*.py")), "")


def _summarise_on_worker(job: Sequence[Path], options: Options) -> Summary:
    for path in job:
        if not path.is_file():
            raise UserError(f"A Dask worker cannot see {path}. Workers need the same folders.")
    return summarise_files(job, options)


def run(
    jobs: Sequence[Job],
    options: Options,
    folder: Path,
    *,
    reuse: bool,
    workers: int,
    scheduler: str | None,
    progress: Progress | None,
) -> list[Path]:
    """Store each job's summary in ``folder``, unless it is there, and return their paths."""
    settings = _code_version() + repr(options)
    # A grid's summary also depends on the points at which it was sampled.
    points = "" if options.points is None else _digest([], options.points.to_csv())

    def summarise(job: Job) -> Summary:
        if scheduler is None:
            return summarise_files(job, options, -(-workers // len(jobs)))
        return on_worker(partial(_summarise_on_worker, options=options), job)

    with cluster(scheduler):
        at_once = min(workers if scheduler is None else slots(), len(jobs))

        def store(numbered: tuple[int, Job]) -> Path:
            number, job = numbered
            key = _digest(job, settings) if reuse else number
            plain, sampled = folder / f"{key}.parquet", folder / f"{key}-{points}.parquet"
            for path in (plain, sampled):
                if is_whole(path):
                    return path
            summary = summarise(job)
            path = sampled if summary.uses_station_list else plain
            summary.save(path)
            return path

        report = progress or (lambda done, total, what: None)
        report(0, len(jobs), jobs[0][0].name)
        stored: list[Path] = []
        for path in in_threads(store, enumerate(jobs), at_once):
            stored.append(path)
            report(len(stored), len(jobs), jobs[len(stored) - 1][0].name)
    return list(dict.fromkeys(stored))
