"""Reading files into a summary, with small files of one format joined into bounded batches."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from data_pipelines import limits
from data_pipelines.errors import Question, UserError
from data_pipelines.files.archives import MEBIBYTE, Member, Unreadable, members_of
from data_pipelines.ingest.options import Options
from data_pipelines.ingest.readers import reader_for
from data_pipelines.ingest.records import Reader, Reading
from data_pipelines.ingest.summary import Summary
from data_pipelines.workers import in_threads

BATCH_BYTES = 24 * MEBIBYTE

Batch = tuple[Reader, list[Member]]


def summarise_files(paths: Sequence[Path], options: Options, threads: int = 1) -> Summary:
    """Read files and archives. One that cannot be read is counted, and the rest are kept."""
    summary = Summary()
    for part in in_threads(partial(_summarise, options=options), _batches(paths), threads):
        summary.extend(part)
        summary.require_room()
    return summary


def _batches(paths: Sequence[Path]) -> Iterator[Batch | Unreadable]:
    waiting: dict[tuple[Reader, bytes], list[Member]] = {}
    size = 0
    for member in (member for path in paths for member in members_of(path)):
        if isinstance(member, Unreadable):
            yield member
            continue
        reader = reader_for(member)
        if reader.header_lines is None or len(member.data) > BATCH_BYTES:
            yield reader, [member]
            continue
        header = member.first_line if reader.header_lines else b""
        waiting.setdefault((reader, header), []).append(member)
        size += len(member.data)
        if size >= BATCH_BYTES:
            yield from ((reader, members) for (reader, _), members in waiting.items())
            waiting, size = {}, 0
    yield from ((reader, members) for (reader, _), members in waiting.items())


def _joined(members: list[Member], header_lines: int | None) -> Member:
    if len(members) == 1:
        return members[0]
    parts: list[bytes | memoryview] = []
    for member in members:
        start = len(member.first_line) if header_lines and parts else 0
        parts += [memoryview(member.data)[start:], b"" if member.data[-1:] == b"\n" else b"\n"]
    return Member(f"{members[0].name} and others", b"".join(parts), is_joined=True)


def _summarise(batch: Batch | Unreadable, options: Options) -> Summary:
    summary = Summary()
    if isinstance(batch, Unreadable):
        summary.fail(batch.message, batch.name)
        return summary
    limits.checkpoint()
    reader, members = batch
    try:
        return _read(reader, _joined(members, reader.header_lines), options)
    except limits.OutOfTime:
        raise
    except UserError as error:
        if len(members) > 1:
            # Halving finds the bad file at about twice the cost of reading the batch.
            for half in (members[: len(members) // 2], members[len(members) // 2 :]):
                summary.extend(_summarise((reader, half), options))
        elif isinstance(error, Question):
            raise
        else:
            summary.fail(str(error), members[0].name, error.remedies)
    return summary


def _read(reader: Reader, member: Member, options: Options) -> Summary:
    reading = Reading(options, sources=[reader.source] if reader.source else [])
    summary = Summary(log=reading.log, sources=reading.sources, own=reading.own)
    for part in reader.read(member, reading):
        if isinstance(part, pd.DataFrame):
            summary.stations.append(part)
        else:
            summary.add_records(part)
    summary.uses_station_list, summary.headers = reading.uses_station_list, reading.headers
    return summary
