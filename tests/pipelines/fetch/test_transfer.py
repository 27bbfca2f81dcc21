"""Each way in which a server or a connection can fail."""

import gzip
import hashlib
import io
import random
import threading
import zipfile
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from data_pipelines import limits
from data_pipelines.errors import UserError
from data_pipelines.fetch import client
from data_pipelines.fetch.downloader import open_downloader
from data_pipelines.fetch.remote import Remote, days_ago, settled
from data_pipelines.fetch.services import GSOD

BODY = b"STATION,DATE\n" + random.Random(0).randbytes(40_000).hex().encode()
REQUESTS_AT_ONCE = GSOD.requests_at_once
NEWER = BODY.replace(b"a", b"b")


def remote(name="file.csv"):
    return Remote(GSOD, name, name, days_ago(1), starts="STATION")


def outdated(name="file.csv"):
    return replace(remote(name), fresh_after=days_ago(-1))


@pytest.fixture
def downloader(mirror):
    mirror.put(GSOD, "file.csv", BODY)
    with open_downloader() as opened:
        yield opened


def download(downloader, *remotes, progress=lambda *_: None):
    downloader.progress = progress
    return downloader.download(remotes or [remote()], len(BODY))


def cached(downloader, name="file.csv"):
    path = downloader.cache.path(remote(name))
    return path.read_bytes() if path.exists() else None


def test_address_date_and_checksum_are_recorded(downloader):
    (record,) = download(downloader).files
    assert cached(downloader) == BODY
    assert (record.url, record.size) == (remote().url, len(BODY))
    assert record.sha256 == hashlib.sha256(BODY).hexdigest()
    assert datetime.fromisoformat(record.retrieved) > days_ago(1)


def test_server_errors_are_retried_with_growing_pauses(downloader, mirror):
    mirror.fail("file", 500, 502, 503, 504)
    assert download(downloader).new == 1
    assert mirror.pauses == [1, 2, 4, 8]


def test_a_retry_and_a_silent_server_are_reported(downloader, mirror, monkeypatch):
    reports, told = [], threading.Event()

    def progress(done, total, what):
        reports.append(what.partition("\n")[2])
        if "attempt 2" in what:
            told.set()
        if "Still waiting" in what:
            mirror.released.set()

    monkeypatch.setattr(client, "QUIET_SECONDS", 0.1)
    monkeypatch.setattr(client.Client, "pause", lambda *_: told.wait(20))
    mirror.fail("file", 503, "stall")
    assert download(downloader, progress=progress).new == 1
    assert "Trying again, attempt 2 of 5: the address answered 503 Service Unavailable" in reports
    assert "The server is slow to answer. Still waiting" in reports


def test_retry_after_is_obeyed_as_seconds_or_a_date(downloader, mirror):
    date = format_datetime(datetime.now(UTC) + timedelta(seconds=200), usegmt=True)
    mirror.fail("file", *((429, {"Retry-After": wait}) for wait in ("17", date, "soon")))
    assert download(downloader).new == 1
    assert mirror.pauses == [17, pytest.approx(150, abs=50), 4]


@pytest.mark.parametrize(
    ("faults", "reason"),
    [
        ([503] * 5, "answered 503 Service Unavailable"),
        ([403], "answered 403 Forbidden"),
        ([(429, {"Retry-After": "7200"})], "asked for a pause of 120 minutes"),
        (["html"] * 2, "is a web page, not data"),
    ],
)
def test_a_lasting_failure_is_reported_and_not_remembered(downloader, mirror, faults, reason):
    mirror.fail("file", *faults)
    assert reason in download(downloader).failed[remote().url]
    assert cached(downloader) is None
    assert download(downloader).new == 1


def test_a_redirect_is_followed(downloader, mirror):
    mirror.fail("moved.csv", (301, {"Location": remote().url}))
    download(downloader, remote("moved.csv"))
    assert cached(downloader, "moved.csv") == BODY


def test_a_dropped_connection_resumes_for_as_long_as_it_advances(downloader, mirror):
    mirror.fail("file", *["drop"] * 7)
    download(downloader)
    assert cached(downloader) == BODY
    assert [asked.status for asked in mirror.asked] == [200] + [206] * 7
    assert mirror.asked[1].headers["Range"] == f"bytes={len(BODY) // 2}-"


def test_a_server_without_ranges_starts_over_but_not_for_ever(downloader, mirror):
    mirror.honours_ranges = False
    mirror.fail("file", *["drop"] * 7)
    assert download(downloader).failed == {remote().url: "dropped the connection"}
    download(downloader)
    assert cached(downloader) == BODY


def test_two_versions_are_never_spliced(downloader, mirror):
    mirror.fail("file", "drop", 403)
    download(downloader)
    assert downloader.to_download([remote()]) == (1, len(BODY) - len(BODY) // 2)
    mirror.put(GSOD, "file.csv", NEWER)
    download(downloader)
    assert cached(downloader) == NEWER


@pytest.mark.parametrize("fault", [416, (206, {"Content-Range": "bytes 0-9/10"})])
def test_a_refused_or_wrong_range_starts_over(downloader, mirror, fault):
    mirror.fail("file", "drop", fault)
    download(downloader)
    assert cached(downloader) == BODY


def zipped(body):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("table.csv", body)
    return buffer.getvalue()


@pytest.mark.parametrize(("name", "pack"), [("a.csv.gz", gzip.compress), ("a.zip", zipped)])
def test_a_truncated_archive_is_not_cached(downloader, mirror, name, pack):
    mirror.put(GSOD, name, whole := pack(BODY))
    wanted = replace(remote(name), starts="")
    mirror.fail(name, "truncate", "truncate", "truncate")
    assert download(downloader, wanted).failed == {wanted.url: "is damaged or cut short"}
    assert cached(downloader, name) is None
    download(downloader, wanted)
    assert cached(downloader, name) == whole


@pytest.mark.parametrize(
    ("name", "body", "reason"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b'{"error": "down"}', "is not in the expected format"),
        ("a.csv.gz", BODY, "is not in the expected format"),
        ("a.csv.gz", gzip.compress(b"<html>"), "is a web page, not data"),
        ("a.csv.gz", gzip.compress(BODY * 2), "expands past the limit"),
    ],
    ids=range(5),
)
def test_other_content_is_not_data(downloader, mirror, monkeypatch, name, body, reason):
    monkeypatch.setattr(limits, "MAX_DOWNLOAD_BYTES", len(BODY))
    mirror.put(GSOD, name, body)
    assert reason in download(downloader, remote(name)).failed[remote(name).url]


def test_a_missing_file_is_normal_and_is_not_asked_for_again(downloader, mirror):
    for new in (1, 0):
        outcome = download(downloader, remote(), remote("none.csv"))
        assert (outcome.new, len(outcome.absent), outcome.failed) == (new, 1, {})
    assert len(mirror.asked) == 2


def test_an_old_copy_is_sent_again_only_if_it_changed(downloader, mirror):
    download(downloader)
    assert download(downloader, outdated()).new == 0
    assert mirror.asked[-1].status == 304
    mirror.put(GSOD, "file.csv", NEWER)
    assert download(downloader, outdated()).new == 1
    assert cached(downloader) == NEWER


@pytest.mark.parametrize("faults", [["html"] * 2, [404], [500] * 5])
def test_an_old_copy_outlives_a_broken_server(downloader, mirror, faults):
    download(downloader)
    mirror.fail("file", *faults * 2)
    assert len(download(downloader, outdated()).files) == 1
    assert downloader.require(outdated()).read_bytes() == BODY


def test_a_copy_that_was_damaged_on_disk_is_replaced(downloader):
    download(downloader)
    downloader.cache.path(remote()).write_bytes(BODY[:100])
    download(downloader)
    assert cached(downloader) == BODY


def test_only_a_year_that_is_not_over_goes_stale():
    assert settled(2000) == datetime(2001, 3, 1, tzinfo=UTC)
    assert days_ago(2) < settled(datetime.now(UTC).year) < days_ago(0)


def test_a_few_requests_run_at_once(downloader, mirror):
    together = threading.Barrier(REQUESTS_AT_ONCE, timeout=20)
    mirror.on_request = together.wait
    remotes = [remote(f"{n}.csv") for n in range(3 * REQUESTS_AT_ONCE)]
    assert len(download(downloader, *remotes).absent) == len(remotes)
    assert not together.broken


def test_a_server_that_is_down_stops_the_download_early(downloader, mirror):
    mirror.fail("", *[503] * 1000)
    with pytest.raises(UserError, match=r"answered 503.*run it again.*HDIV_URL_GSOD"):
        download(downloader, *(remote(f"{n}.csv") for n in range(200)))
    assert len({asked.path for asked in mirror.asked}) < 20


def test_progress_is_told_on_the_calling_thread(downloader):
    calls = []

    def progress(done, total, _):
        calls.append((done / total, threading.current_thread()))

    download(downloader, remote(), remote("none.csv"), progress=progress)
    assert calls[-1][0] == 1
    assert {thread for _, thread in calls} == {threading.current_thread()}


def test_an_interruption_cuts_a_silent_connection_and_keeps_what_arrived(downloader, mirror):
    def interrupt(done, total, _):
        if done:
            raise KeyboardInterrupt

    mirror.fail("file", "stall")
    with pytest.raises(KeyboardInterrupt):
        download(downloader, progress=interrupt)
    assert mirror.stalled.is_set()
    assert cached(downloader) is None
    download(downloader)
    assert (cached(downloader), mirror.asked[-1].status) == (BODY, 206)


def test_the_size_is_estimated_from_a_sample(downloader, mirror):
    remotes = [remote(f"{n}.csv") for n in range(160)]
    for present in remotes[:80]:
        mirror.put(GSOD, present.path, BODY)
    assert downloader.to_download(remotes) == (160, pytest.approx(80 * len(BODY), rel=1e-3))
    assert [asked.method for asked in mirror.asked] == ["HEAD"] * 16
    mirror.fail("", 405, method="HEAD")
    assert downloader.to_download([remote()]) == (1, None)


def test_a_listing_is_followed_through_its_pages_and_faults(downloader, mirror):
    for n in range(7):
        mirror.put(GSOD, f"2019/{n}.csv", "x" * n)
    mirror.page_size = 2
    mirror.fail("continuation-token", None, "html", 503, "drop")
    entries = downloader.listed(GSOD, "", ["2019/"])
    assert [(e.key, e.size) for e in entries] == [(f"2019/{n}.csv", n) for n in range(7)]


def test_a_listing_that_breaks_off_is_not_taken_for_the_whole(downloader, mirror):
    mirror.put(GSOD, "file2.csv", BODY)
    mirror.page_size = 1
    mirror.fail("continuation-token", *["html"] * 5)
    with pytest.raises(UserError, match="is not a list of files"):
        downloader.listed(GSOD, "", ["file"])


def test_one_download_runs_at_a_time(downloader):
    with pytest.raises(UserError, match="Another download is running"), open_downloader():
        pass


def test_a_bad_setting_is_named(monkeypatch):
    monkeypatch.setenv(GSOD.setting, "my mirror")
    with pytest.raises(UserError, match="HDIV_URL_GSOD must be an address"):
        GSOD.url("file.csv")
