"""The formats that are read. A new one is a module here and a line in ``READERS``."""

from data_pipelines.files.archives import Member
from data_pipelines.ingest.file_head import FileHead
from data_pipelines.ingest.readers import (
    ghcn_daily,
    ghcn_wide,
    gsod,
    netcdf,
    plain,
    ssod,
    station_lists,
)
from data_pipelines.ingest.records import Reader

# The first that recognises a file reads it. The plain table takes whatever is left.
READERS: list[Reader] = [
    netcdf.NETCDF,
    gsod.OP,
    ghcn_daily.DLY,
    station_lists.GHCND,
    ghcn_daily.LONG,
    gsod.CSV,
    ssod.CSV,
    ghcn_wide.YEARLY,
    ghcn_wide.MONTHLY,
    ghcn_wide.DAILY,
    station_lists.ISD,
    station_lists.GHCNH,
    plain.PLAIN_TABLE,
]


def reader_for(member: Member) -> Reader:
    """The reader of a file, chosen by its content."""
    head = FileHead(member)
    return next(reader for reader in READERS if reader.recognises(head))
