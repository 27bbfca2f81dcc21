"""The files inside files, folders and archives, one at a time.

Nothing is unpacked under a name that an archive chooses, so no archive can write anywhere.
"""

import bz2
import gzip
import io
import lzma
import mmap
import re
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pyarrow as pa

from data_pipelines import limits
from data_pipelines.errors import UserError

MEBIBYTE = 2**20
IN_MEMORY_BYTES = 64 * MEBIBYTE
HEAD_BYTES = 65536

_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
)


@dataclass(frozen=True)
class Member:
    """A file's content. A large one is mapped from disk; ``path`` is set if it lies there as is."""

    name: str
    data: bytes | mmap.mmap
    path: Path | None = None
    is_joined: bool = False

    @property
    def stem(self) -> str:
        """The file's name without folders and endings."""
        return re.sub(r"(\.[A-Za-z]\w*)+$", "", PurePosixPath(self.name).name)

    @property
    def first_line(self) -> bytes:
        """The first line, or its first 16 KiB."""
        end = self.data.find(b"\n", 0, 16384)
        return self.data[: end if end >= 0 else 16384].partition(b"\r")[0]

    def head(self) -> "Member":
        """The first whole lines, up to 64 KiB. A workbook cannot be cut, and stays whole."""
        end = self.data.rfind(b"\n", 0, HEAD_BYTES) + 1
        if len(self.data) <= HEAD_BYTES or not end or is_workbook(self):
            return self
        # In UTF-16 a zero byte can belong to the end of the line.
        return Member(self.name, self.data[: end + end % 2 * (self.data[end] == 0)])


@dataclass(frozen=True)
class Unreadable:
    """A file that is left out, with a message that names it and the cause."""

    name: str
    message: str


class _TooLarge(Exception):
    """An archive went past the limit of its expansion."""


def list_files(paths: Sequence[Path], leave_out: Sequence[Path] = ()) -> list[Path]:
    """The files named, and those under the folders named except hidden ones, each once.

    ``leave_out`` names files and folders to pass over inside those folders.
    """
    files: list[Path] = []
    for path in paths:
        if path.is_dir():
            root, places = path.resolve(), [place.resolve() for place in leave_out]
            skipped = {path / p.relative_to(root) for p in places if root in p.parents}
            inside = (
                f for f in path.rglob("*") if f.is_file() and skipped.isdisjoint([f, *f.parents])
            )
            files += sorted(f for f in inside if not _is_hidden(f.relative_to(path).as_posix()))
        elif path.is_file():
            files.append(path)
        else:
            raise UserError(f"There is no file or folder {path}.")
    if not files:
        raise UserError(f"There are no files to read in {', '.join(map(str, paths)) or 'nothing'}.")
    return list(dict.fromkeys(file.absolute() for file in files))


def _is_hidden(name: str) -> bool:
    """Whether a system or an office program left this file beside the user's own."""
    return bool(re.search(r"(^|/)(\.[^./]|~\$|__MACOSX/)", name))


def members_of(path: Path) -> Generator[Member | Unreadable]:
    """The file itself or, through any compression, the files that it holds."""
    limit = 0
    try:
        size = path.stat().st_size
        limit = min(
            max(size * limits.MAX_EXPANSION, 4 * IN_MEMORY_BYTES), limits.files().unpacked_bytes
        )
        with path.open("rb") as file:
            data = _mapped(file) if size > IN_MEMORY_BYTES else file.read()
        yield from _Unpacker(limit).unpack(Member(path.name, data, path), 0)
    except OSError as error:
        yield Unreadable(path.name, f"{path.name} cannot be opened: {error.strerror}.")
    except _TooLarge:
        yield Unreadable(
            path.name,
            f"{path.name} expands past the limit of {limit // limits.MB:,} MB for an archive of "
            "its size, and was not read further. If you trust it, unpack it yourself.",
        )


def _mapped(file: IO[bytes]) -> mmap.mmap:
    return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def stream_of(member: Member) -> IO[bytes]:
    """The content as a file, without a copy."""
    data = member.data
    return io.BytesIO(data) if isinstance(data, bytes) else pa.BufferReader(pa.py_buffer(data))


def is_workbook(member: Member) -> bool:
    """Whether this is an Excel or OpenDocument workbook, the newer of which are zip archives."""
    if member.data[:4] != b"PK\x03\x04":
        return member.data[:4] == b"\xd0\xcf\x11\xe0"
    try:
        names = zipfile.ZipFile(stream_of(member)).namelist()
    except zipfile.BadZipFile:
        return False
    return not {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}.isdisjoint(names)


class _Unpacker:
    """Opens one file and the archives inside it, within a budget of expanded bytes."""

    def __init__(self, budget: int) -> None:
        self._budget = budget

    def unpack(self, member: Member, depth: int) -> Iterator[Member | Unreadable]:
        try:
            inside = self._open(member)
            if inside is None:
                yield member
            elif depth >= limits.MAX_NESTING:
                yield Unreadable(member.name, f"{member.name} is nested in too many archives.")
            else:
                for item in inside:
                    yield from self.unpack(item, depth + 1) if isinstance(item, Member) else [item]
        except _DAMAGE as error:
            yield _damaged(member.name, error)

    def _open(self, member: Member) -> Iterator[Member | Unreadable] | None:
        """What a container holds, or None for any other file."""
        head = member.data[:512]
        for magic, decompressor in _DECOMPRESSORS.items():
            if head.startswith(magic):
                return self._decompressed(member.name, decompressor(stream_of(member)))
        if _is_tar(head):
            return self._tar(member.name, stream_of(member))
        if head.startswith(b"PK\x03\x04"):
            archive = zipfile.ZipFile(stream_of(member))
            if not is_workbook(member):
                return self._zip(member.name, archive)
            self._spend(sum(entry.file_size for entry in archive.infolist()))
        return None

    def _decompressed(self, name: str, stream: IO[bytes]) -> Iterator[Member]:
        head = stream.read(512)
        stream.seek(0)
        if _is_tar(head):
            yield from self._tar(name, stream)
        else:
            yield self._load(name, stream)

    def _tar(self, name: str, stream: IO[bytes]) -> Iterator[Member]:
        with tarfile.open(fileobj=stream, mode="r:") as archive:
            for entry in archive:
                self._spend(tarfile.BLOCKSIZE)
                if not entry.isfile() or _is_hidden(entry.name):
                    self._spend(entry.size)
                elif content := archive.extractfile(entry):
                    yield self._load(f"{name}/{entry.name}", content)
        # tarfile stops quietly at a bad header, and a checksum is only tested at the stream's end.
        while rest := stream.read(MEBIBYTE):
            self._spend(len(rest))
            if rest.strip(b"\0"):
                raise tarfile.ReadError("an entry has a bad header")

    def _zip(self, name: str, archive: zipfile.ZipFile) -> Iterator[Member | Unreadable]:
        for entry in archive.infolist():
            if not entry.is_dir() and not _is_hidden(entry.filename):
                try:
                    yield self._load(f"{name}/{entry.filename}", archive.open(entry))
                except _DAMAGE as error:
                    yield _damaged(f"{name}/{entry.filename}", error)

    def _load(self, name: str, stream: IO[bytes]) -> Member:
        chunk = self._read(stream)
        if len(chunk) < MEBIBYTE:
            return Member(name, chunk)
        with tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES) as spool:
            while chunk:
                spool.write(chunk)
                chunk = self._read(stream)
            is_large = spool.tell() > IN_MEMORY_BYTES
            spool.seek(0)
            return Member(name, _mapped(spool) if is_large else spool.read())

    def _read(self, stream: IO[bytes]) -> bytes:
        chunk = stream.read(MEBIBYTE)
        self._spend(len(chunk))
        return chunk

    def _spend(self, size: int) -> None:
        limits.checkpoint()
        self._budget -= size
        if self._budget < 0:
            raise _TooLarge


def _is_tar(head: bytes) -> bool:
    return head[257:262] == b"ustar"


def _damaged(name: str, error: Exception) -> Unreadable:
    return Unreadable(
        name, f"{name} is damaged or cut short ({error}). Download or save it once more."
    )
