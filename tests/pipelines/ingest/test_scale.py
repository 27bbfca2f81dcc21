import gzip
import io
import os
import signal
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from data_pipelines import limits
from data_pipelines.errors import UserError
from data_pipelines.files import archives
from data_pipelines.ingest import batches, ingest, jobs, log_of
from tests.pipelines.ingest.made_up import gsod, tar_gz

FILES = {f"{n}.csv": gsod(STATION=f"{n}0000099999", TEMP=f"{50 + n}.0") for n in range(1, 7)}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def dropped_files(dataset):
    log = log_of(dataset)
    return log[(log["action"] == "dropped") & (log["what"] == "file")]


@pytest.fixture
def years(write):
    """Three folders, which make three jobs."""
    return [write(gsod(year), f"in/{year}/a.csv").parent for year in (2017, 2018, 2019)]


@pytest.fixture
def summarised(monkeypatch):
    """The folders of the jobs that were really computed."""
    folders = []

    def spy(paths, *rest):
        folders.append(paths[0].parent.name)
        return batches.summarise_files(paths, *rest)

    monkeypatch.setattr(jobs, "summarise_files", spy)
    return folders


def test_folders_archives_batches_and_threads_give_one_dataset(read, write, monkeypatch):
    folder = [write(text, f"folder/{name}") for name, text in FILES.items()][-1].parent
    write("junk", "folder/.DS_Store")
    expected = ingest([folder], workers=1)
    assert expected.sizes["station"] == 6
    assert dropped_files(expected).empty
    monkeypatch.setattr(batches, "BATCH_BYTES", 100_000)
    nested = zipped({"year.tar.gz": tar_gz(FILES), "__MACOSX/._year": "junk"})
    for content in (tar_gz(FILES), zipped(FILES), nested):
        assert read(content, workers=3).attrs["identity"] == expected.attrs["identity"]


def test_large_files_are_read_from_disk(read, monkeypatch):
    files = FILES | {"padded.csv": gsod() + "\n" * 3 * archives.MEBIBYTE}
    expected = read(tar_gz(files)).attrs["identity"]
    monkeypatch.setattr(archives, "IN_MEMORY_BYTES", archives.MEBIBYTE)
    assert read(gzip.decompress(tar_gz(files))).attrs["identity"] == expected


@pytest.mark.parametrize(
    "damaged",
    [
        FILES["3.csv"][:5000],
        FILES["3.csv"].replace("53.0", "5x.0", 1),
        gzip.compress(FILES["3.csv"].encode())[:300],
        bytes(range(256)) * 9,
        "<html><body>Not found</body></html>",
        "",
    ],
    ids=["cut", "garbled", "cut gzip", "binary", "web page", "empty"],
)
def test_one_corrupt_file_does_not_lose_the_rest(read, damaged):
    dataset = read(tar_gz(FILES | {"3.csv": damaged}))
    assert [station[0] for station in dataset["station"].values] == list("12456")
    assert dropped_files(dataset)["example"].tolist() == ["table.csv/3.csv"]


def test_a_cut_archive_keeps_the_files_before_the_cut(read):
    archive = tar_gz(FILES)
    dataset = read(archive[: len(archive) * 3 // 4])
    assert 0 < dataset.sizes["station"] < 6
    assert "cut short" in dropped_files(dataset)["reason"].item()


@pytest.mark.parametrize("pack", [tar_gz, zipped])
def test_an_archive_writes_nothing_under_its_own_names(write, tmp_path, monkeypatch, pack):
    names = ["../escaped.csv", str(tmp_path / "absolute.csv")]
    path = write(pack(dict(zip(names, FILES.values(), strict=False))), "inner/archive")
    monkeypatch.chdir(path.parent)
    assert ingest([path]).sizes["station"] == 2
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == [path]


@pytest.mark.parametrize("pack", [tar_gz, zipped, lambda files: gzip.compress(files["a"])])
def test_an_archive_cannot_expand_past_the_limit(read, pack):
    small = replace(limits.OWN_FILES, unpacked_bytes=2 * limits.MB)
    with limits.reading(small), pytest.raises(UserError, match="expands past the limit of 2 MB"):
        read(pack({"a": b"0" * 3 * archives.MEBIBYTE}))


def test_archives_cannot_nest_without_end(read):
    content = b"year,temp\n2000,1\n"
    for _ in range(limits.MAX_NESTING + 1):
        content = gzip.compress(content)
    with pytest.raises(UserError, match="nested in too many"):
        read(content)


def test_a_rerun_computes_only_what_is_new_changed_or_damaged(years, summarised, tmp_path):
    cache = tmp_path / "cache"
    ingest(years[:1], cache=cache)
    (first,) = cache.iterdir()
    whole = ingest(years, cache=cache, workers=1)
    assert summarised == ["2017", "2018", "2019"]
    assert ingest(years, cache=cache).identical(whole)

    first.write_bytes(first.read_bytes()[:-100])
    (years[2] / "a.csv").write_text(gsod(2019, TEMP="50.0"))
    changed = ingest(years, cache=cache, workers=1)
    assert summarised[3:] == ["2017", "2019"]
    assert changed["temperature"].values.tolist() == [[20, 20, 10]]


def test_other_options_do_not_reuse_a_summary(read, tmp_path):
    table, cache = "year,temperature\n2000,41\n", tmp_path / "cache"
    assert read(table, cache=cache)["temperature"].item() == 41
    assert read(table, cache=cache, units={"temperature": "F"})["temperature"].item() == 5


def test_a_new_file_in_a_large_folder_changes_few_jobs(write):
    files = [write("", f"many/{number:04}.csv") for number in range(1000)]
    before, after = jobs.plan(files[:300] + files[301:]), jobs.plan(files)
    assert len(after) > 3
    assert sum(job not in before for job in after) <= 2


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_rerun_after_a_kill_finishes_the_job(years, summarised, tmp_path):
    script = (
        "import os, sys; from pathlib import Path; from data_pipelines.ingest import ingest\n"
        "kill = lambda done, total, what: done == 2 and os.kill(os.getpid(), 9)\n"
        "ingest([Path('in')], cache=Path('cache'), workers=1, progress=kill)"
    )
    environment = os.environ | {
        "TMPDIR": str(tmp_path),
        "PYTHONPATH": str(Path(__file__).parents[3]),
    }
    killed = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment)
    assert killed.returncode == -signal.SIGKILL
    assert ingest(years, cache=tmp_path / "cache")["temperature"].count() == 3
    assert summarised == ["2019"]


def test_progress_counts_the_jobs(years):
    calls = []
    ingest(years, progress=lambda done, total, what: calls.append((done, total)))
    assert calls == [(0, 3), (1, 3), (2, 3), (3, 3)]


def test_a_cluster_of_two_workers_gives_the_same_dataset(years, write):
    from distributed import LocalCluster

    paths = [*years, write("<html>", "broken/a.csv")]
    settings = {"threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with LocalCluster(n_workers=2, **settings) as cluster:
        remote = ingest(paths, scheduler=cluster.scheduler_address)
        assert cluster.scheduler.n_tasks == 4
    assert remote.identical(ingest(paths))
