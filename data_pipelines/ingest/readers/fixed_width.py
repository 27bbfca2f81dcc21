"""Text files whose fields lie at fixed positions, which are counted from 1 as NOAA does."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from data_pipelines.errors import UserError
from data_pipelines.files.archives import Member
from data_pipelines.ingest.readers.noaa_tables import categorical


class FixedWidth:
    """The lines of a file, except empty ones and those that start with ``header``."""

    def __init__(self, member: Member, width: int, shortest: int, header: bytes = b"\0") -> None:
        lines = bytes(member.data).removeprefix(b"\xef\xbb\xbf").splitlines()
        self._name = member.name
        self._numbers = [
            i for i, line in enumerate(lines) if line.strip() and not line.startswith(header)
        ]
        if not self._numbers:
            raise UserError(f"{member.name} has a header but no rows of data.")
        for number in self._numbers:
            if len(lines[number]) < shortest:
                raise UserError(f"{member.name}, line {number + 1} is cut short.")
        padded = b"".join(lines[number][:width].ljust(width) for number in self._numbers)
        characters = np.frombuffer(padded, np.uint8).reshape(-1, width)
        self.characters = np.where(characters < 128, characters, np.uint8(ord("?")))

    def keep(self, lines: np.ndarray) -> None:
        """Go on with only the lines that a mask picks."""
        self.characters = self.characters[lines]
        self._numbers = list(np.compress(lines, self._numbers))

    def _strings(self, positions: np.ndarray) -> pa.Array:
        cells = np.ascontiguousarray(self.characters[:, positions - 1])
        strings = pa.array(cells.view(f"S{positions.shape[-1]}").ravel(), pa.binary())
        return pc.ascii_trim_whitespace(strings.cast(pa.string()))

    def text(self, first: int, last: int) -> pd.Categorical:
        """A field of every line, trimmed."""
        return categorical(self._strings(np.arange(first, last + 1)).dictionary_encode())

    def numbers(self, first: int, last: int, *, repeats: int = 1, stride: int = 0) -> np.ndarray:
        """A numeric field of every line; if it ``repeats`` along the line, line after line."""
        strings = self._strings(np.arange(first, last + 1) + stride * np.arange(repeats)[:, None])
        try:
            return strings.cast(pa.float64()).to_numpy()
        except pa.ArrowInvalid as error:
            cell = int(pd.to_numeric(strings.to_pandas(), errors="coerce").isna().argmax())
            line, repeat = divmod(cell, repeats)
            raise UserError(
                f"{self._name}, line {self._numbers[line] + 1}, position "
                f"{first + stride * repeat}: '{strings[cell]}' is not a number."
            ) from error
