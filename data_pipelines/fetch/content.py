"""Whether what arrived is the data that was asked for. Servers send error pages as status 200."""

import gzip
import json
import re
import zipfile
import zlib
from pathlib import Path
from typing import IO

from data_pipelines import limits
from data_pipelines.fetch.remote import Remote

_CHUNK = 1 << 20


class BadContent(Exception):
    """What is wrong with a download, in words that follow its address."""


def _read_through(stream: IO[bytes] | gzip.GzipFile) -> bytes:
    """Read to the end, where the checksum is compared, and return the first chunk."""
    start, size = b"", 0
    while chunk := stream.read(_CHUNK):
        start = start or chunk
        size += len(chunk)
        if size > (most := limits.MAX_DOWNLOAD_BYTES):
            raise BadContent(f"expands past the limit of {most / 1e9:g} GB")
    return start


def _expanded_start(path: Path, start: bytes) -> bytes:
    try:
        if start.startswith(b"\x1f\x8b"):
            with gzip.open(path) as stream:
                return _read_through(stream)
        if start.startswith(b"PK"):
            with zipfile.ZipFile(path) as archive:
                for member in archive.infolist():
                    with archive.open(member) as inside:
                        _read_through(inside)
    except (EOFError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error) as error:
        raise BadContent("is damaged or cut short") from error
    return start


def _check_json(path: Path) -> None:
    """Check that a reply of NASA POWER parses and has its values."""
    try:
        json.loads(path.read_bytes())["properties"]["parameter"]
    except ValueError as error:
        raise BadContent("is damaged or cut short") from error
    except (LookupError, TypeError) as error:
        raise BadContent("is not in the expected format") from error


def check(path: Path, remote: Remote) -> None:
    """Raise ``BadContent`` unless the file at ``path`` is whole and of the expected kind."""
    with path.open("rb") as stream:
        start = stream.read(4096)
    text = _expanded_start(path, start).removeprefix(b"\xef\xbb\xbf").lstrip()
    if not text:
        raise BadContent("is empty")
    if text.startswith(b"<"):
        raise BadContent("is a web page, not data")
    if remote.name.endswith(".json"):
        _check_json(path)
    magic = {".gz": b"\x1f\x8b", ".zip": b"PK"}.get(Path(remote.name).suffix, b"")
    first_line = text.partition(b"\n")[0].decode("latin-1")
    if not start.startswith(magic) or not re.search(remote.starts, first_line, re.IGNORECASE):
        raise BadContent("is not in the expected format")
