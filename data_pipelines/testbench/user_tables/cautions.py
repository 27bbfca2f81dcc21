"""Warnings about data that break a test's assumptions."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from data_pipelines.testbench.questions import Question
from data_pipelines.testbench.user_tables.columns import quoted
from data_pipelines.testbench.user_tables.samples import Samples

#: A weaker correlation between successive rows does little harm.
_HARMFUL_CORRELATION = 0.15
#: How often independent rows may be taken for a series.
_FALSE_WARNINGS = 0.02
_MISSING_CODES = (-99, -99.9, -99.99, -999, -999.9, -9999, -9999.9, -99999, 999.9, 9999, 99999)
#: A smooth model cannot fit a column in which one value has more than this share of the rows.
_TIED_SHARE = 0.2


def cautions(samples: Samples, question: Question) -> list[str]:
    named = list(zip(samples.names, samples.frames, strict=False))
    columns = sum(frame.shape[1] for frame in samples.frames)
    series = [_serial(name, frame, columns) for name, frame in named]
    # Shuffling one side is a valid test of independence if either side's rows are independent.
    found = series[:1] if all(series) else [] if question == "independence" else series
    found = list(filter(None, found))
    for name, frame in named:
        found += _codes(name, frame)
    if question == "fit":
        tied = [c for c, v in samples.x.items() if v.value_counts().max() > _TIED_SHARE * len(v)]
        if tied:
            found.append(
                f"Many rows have the very same value of {quoted(list(map(str, tied)))}. A smooth "
                "model cannot produce that, so it can fail for this reason alone."
            )
    return found


def _serial(name: str, frame: pd.DataFrame, columns: int) -> str:
    """A warning if a column's ranks follow those of the row before, or else nothing."""
    ranks = frame.rank().to_numpy() - (len(frame) + 1) / 2
    lagged = (ranks[1:] * ranks[:-1]).sum(axis=0) / np.maximum((ranks**2).sum(axis=0), 1e-9)
    chance = (-ndtri(_FALSE_WARNINGS / columns) - len(frame) ** -0.5) / np.sqrt(len(frame))
    if lagged.max() <= max(chance, _HARMFUL_CORRELATION):
        return ""
    return (
        f"In {name}, each row's '{frame.columns[lagged.argmax()]}' resembles that of the row "
        f"before (correlation {lagged.max():.2f}). If the table is only sorted, that is harmless. "
        "If the rows are successive days or years, they are not independent, and the test can "
        "raise a false alarm. Then keep rows that lie further apart, or average over longer spans."
    )


def _codes(name: str, frame: pd.DataFrame) -> list[str]:
    found = []
    for column, values in frame.items():
        coded = values.isin(_MISSING_CODES)
        if coded.any() and 2 * values[~coded].abs().max() < abs(code := values[coded].iloc[0]):
            found.append(
                f"In {name}, row {coded.idxmax()}, '{column}' is {code:g}, which is tested as a "
                "number. If it stands for a missing value, empty those cells."
            )
    return found
