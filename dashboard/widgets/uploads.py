"""Uploaded files on disk, for as long as it takes to read them."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from streamlit.typing import UploadedFile

from dashboard import session
from data_pipelines import limits
from data_pipelines.errors import UserError


@contextmanager
def as_visitor() -> Iterator[None]:
    """Process an upload in the queue, within the visitor's limits, with no path in errors."""
    allowed = limits.VISITORS_FILES if session.read_only() else limits.OWN_FILES
    try:
        with session.heavy_work(), limits.reading(allowed):
            yield
    except UserError as error:
        folder = re.escape(tempfile.gettempdir()) + r"[\\/]hdiv-[\w-]+[\\/](\d+[\\/])?"
        error.args = (re.sub(folder, "", str(error)),)
        raise


@contextmanager
def on_disk(files: Sequence[UploadedFile]) -> Iterator[list[Path]]:
    """Each file in a private folder of its own, under its name with any path taken out."""
    if (megabytes := sum(file.size for file in files) / 2**20) > limits.MAX_UPLOAD_MB:
        raise UserError(
            f"The files have {megabytes:,.0f} MB together, and the limit is "
            f"{limits.MAX_UPLOAD_MB} MB. Upload fewer, or read them with 'hdiv ingest'."
        )
    with as_visitor(), tempfile.TemporaryDirectory(prefix="hdiv-upload-") as scratch:
        paths = []
        for index, file in enumerate(files):
            name = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", file.name)[-60:].strip(". ") or "upload"
            path = Path(scratch, str(index), name)
            path.parent.mkdir()
            path.write_bytes(file.getbuffer())
            paths.append(path)
        yield paths
