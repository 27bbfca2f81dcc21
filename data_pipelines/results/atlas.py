"""One plain figure for each sector in every province at mid-century, for the first page's map."""

from functools import cache

import pandas as pd

from data_pipelines import bundled

PATH = bundled.FOLDER / "results" / "world-2041-2060.parquet"


@cache
def atlas() -> pd.DataFrame:
    """The cached table that ``scripts/build_atlas.py`` writes. Callers must not change it."""
    return pd.read_parquet(PATH)
