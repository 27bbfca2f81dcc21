"""What the commands share on the terminal."""

import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from data_pipelines.errors import UserError
from data_pipelines.progress import Progress


@contextmanager
def progress_bar(start: str) -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal, and the function that moves it."""
    if not sys.stderr.isatty():
        yield lambda done, total, what: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress as Bars

    with Bars(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(start, total=None)
        yield lambda done, total, what: bar.update(
            task, completed=done, total=total, description=escape(what)
        )


def protect_inputs(out: Path, *inputs: Path | None, rebuilds_dataset: bool = False) -> None:
    """Refuse to write over a file that the command reads, by name or as part of a folder.

    An earlier result or crop model in such a folder is never read as data, and may be replaced.
    So may a dataset, by a command that ``rebuilds_dataset`` and leaves the earlier one unread.
    """
    from data_pipelines.files.archives import list_files

    if not out.is_file():
        return
    given = [path for path in inputs if path and path.exists()]
    if any(map(out.samefile, given)):
        raise UserError(f"{out.name} is also an input. Choose another name, so as not to lose it.")
    # A table without positions takes them from a stations.csv beside it.
    beside = [path.with_name("stations.csv") for path in given if path.is_file()]
    unnamed = [*(file for path in given if path.is_dir() for file in list_files([path])), *beside]
    is_read = any(file.is_file() and out.samefile(file) for file in unnamed)
    if is_read and not _is_replaceable(out, rebuilds_dataset):
        raise UserError(
            f"{out.name} is also an input, since it lies with the files that are read. Choose "
            "another name or folder, so as not to lose it. If it is an earlier output, delete it."
        )


def _is_replaceable(path: Path, rebuilds_dataset: bool) -> bool:
    from data_pipelines.files.storage import stored_kind

    if kind := stored_kind(path):
        return kind != "dataset" or rebuilds_dataset
    texts = zipfile.Path(path, "xl/sharedStrings.xml") if zipfile.is_zipfile(path) else path
    if not texts.exists():
        return False
    with texts.open("rb") as file:
        return b"h_divergence" in file.read(2**20)  # a column of every result
