"""The downloads folder: checked files, and a ledger of where and when each came from."""

import hashlib
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import filelock

from data_pipelines.errors import UserError
from data_pipelines.fetch.remote import Remote, days_ago
from data_pipelines.files import storage

ABSENCE_DAYS = 30
"""How long "not on the server" is believed."""

_TABLES = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS files (
    name TEXT PRIMARY KEY, url TEXT, retrieved TEXT, confirmed TEXT, size INTEGER, sha256 TEXT,
    validator TEXT
);
CREATE TABLE IF NOT EXISTS products (path TEXT PRIMARY KEY, inputs TEXT, sha256 TEXT);
"""


@dataclass(frozen=True, slots=True)
class Record:
    """One download. Times are ISO 8601. An empty ``sha256`` means that the server had no file.

    ``validator`` is the server's ETag or, failing that, its Last-Modified date.
    """

    name: str
    url: str
    retrieved: str
    confirmed: str
    size: int = 0
    sha256: str = ""
    validator: str = ""


def now() -> str:
    """The time, as the ledger keeps it."""
    return datetime.now(UTC).isoformat(timespec="seconds")


def checksum(path: Path) -> str:
    """SHA-256 of a file, in hexadecimal."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


class Cache:
    """Safe to share between threads. Open it with ``open_cache``."""

    def __init__(self, folder: Path, ledger: sqlite3.Connection) -> None:
        self.folder = folder
        self._ledger = ledger
        self._turn = threading.Lock()

    def _execute(self, statement: str, *values: object) -> tuple | None:
        with self._turn:
            return self._ledger.execute(statement, values).fetchone()

    def path(self, file: Remote | Record) -> Path:
        """Where the checked copy is kept."""
        return self.folder / file.name

    def record(self, remote: Remote) -> Record | None:
        """What is known of a file, unless its copy has since been removed or resized."""
        row = self._execute("SELECT * FROM files WHERE name = ?", remote.name)
        if row is None:
            return None
        record, path = Record(*row), self.path(remote)
        if record.sha256:
            return record if path.is_file() and path.stat().st_size == record.size else None
        return record if record.url == remote.url else None

    def holds(self, remote: Remote) -> bool:
        """Whether there is a copy, however old."""
        record = self.record(remote)
        return bool(record and record.sha256)

    def is_fresh(self, remote: Remote) -> bool:
        """Whether the server need not be asked about this file."""
        record = self.record(remote)
        if record is None or remote.size not in (None, record.size):
            return False
        confirmed = datetime.fromisoformat(record.confirmed)
        expired = not record.sha256 and confirmed < days_ago(ABSENCE_DAYS)
        return confirmed >= remote.fresh_after and not expired

    def enter(self, record: Record) -> Record:
        """Write a record to the ledger, and return it."""
        self._execute("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?)", *astuple(record))
        return record

    def made_from(self, product: Path) -> str | None:
        """The inputs noted by ``note_product``, if the file is still the one made from them."""
        row = self._execute("SELECT * FROM products WHERE path = ?", str(product.resolve()))
        return row[1] if row and product.is_file() and checksum(product) == row[2] else None

    def note_product(self, product: Path, inputs: str) -> None:
        """Remember what a computed file was made from, so that a rerun can skip it."""
        values = (str(product.resolve()), inputs, checksum(product))
        self._execute("REPLACE INTO products VALUES (?, ?, ?)", *values)


def fingerprint(*inputs: object) -> str:
    """A short digest of plain values, to tell whether any of them changed."""
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]


def recipe(*inputs: object) -> str:
    """The fingerprint of something that this release of hdiv computes from these inputs."""
    return fingerprint(version("hdiv-atlas"), inputs)


@contextmanager
def open_cache() -> Iterator[Cache]:
    """The cache, for one download at a time. The system frees the lock of a killed process."""
    folder = storage.home() / "downloads"
    ledger_path = folder / "ledger.sqlite"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with (
            filelock.FileLock(folder / "lock", timeout=0),
            closing(
                sqlite3.connect(ledger_path, isolation_level=None, check_same_thread=False)
            ) as ledger,
        ):
            ledger.executescript(_TABLES)
            yield Cache(folder, ledger)
    except filelock.Timeout as error:
        raise UserError("Another download is running. Try again when it has finished.") from error
    except sqlite3.OperationalError as error:
        raise UserError(f"Cannot write {ledger_path}: {error}.") from error
    except sqlite3.DatabaseError as error:
        raise UserError(f"{ledger_path} is damaged. Delete it to download afresh.") from error
    except OSError as error:
        raise UserError(
            f"Cannot use {error.filename or folder}: {error.strerror or error}. "
            "HDIV_HOME sets the folder for downloads."
        ) from error
