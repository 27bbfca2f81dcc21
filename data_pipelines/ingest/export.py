"""A dataset as the yearly plain table, which ``ingest`` reads back to the same values."""

import pandas as pd
import xarray as xr

from data_pipelines.ingest.stations import DETAILS
from data_pipelines.weather.dataset import variables_of
from data_pipelines.weather.variables import described


def yearly_table(dataset: xr.Dataset) -> pd.DataFrame:
    """One row for each station and year that has any value."""
    variables = variables_of(dataset)
    table = dataset[variables].to_dataframe(["station", "year"]).reset_index()
    table = table.dropna(subset=variables, how="all", ignore_index=True)
    about = described(dataset.attrs)
    own = {name: about[name].heading for name in variables if about[name].kind == "own"}
    return table[["station", "year", *variables, *DETAILS]].rename(columns=own)
