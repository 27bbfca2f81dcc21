"""Rebuild the bundled world results. The NOTICE.md beside them describes the input.

python scripts/build_world_results.py STATION_YEARS
"""

import itertools
import sys
from pathlib import Path

from data_pipelines.analysis.by_region import with_regions
from data_pipelines.analysis.sensitivity import with_sensitivity
from data_pipelines.analysis.stations import analyse
from data_pipelines.crops.model import bundled_models
from data_pipelines.decisions.base import InputData
from data_pipelines.ingest import ingest
from data_pipelines.ingest.noaa_sources import GSOD, GSOY
from data_pipelines.results.netcdf import save_result
from data_pipelines.results.result import Result
from data_pipelines.results.world_results import WORLD_RESULTS, bundled_path
from data_pipelines.sources import Source, encode_sources
from data_pipelines.spec.spec import make_spec
from data_pipelines.weather.dataset import log_of

TITLE = "World stations, 1981-2019"
SOURCES = [
    GSOD,
    Source("Rainy days counted from GSOD", "Zhao et al. 2022"),
    Source(
        "Yearly wind speeds from GSOD and HadISD, to 2017",
        "Zeng et al. 2019; Met Office",
        url="https://doi.org/10.1038/s41558-019-0622-6",
    ),
    GSOY,
    Source("GHCN-Monthly version 3, and the ISD station list", GSOD.provider),
    Source("CLIMAT reports", "Deutscher Wetterdienst"),
    Source("Monthly observations of Japan's stations", "Japan Meteorological Agency"),
]
#: The observations may not be passed on. A mean of few years comes close to one, and two exact
#: means that differ by one year give that year away. So the first go, and the others are rounded.
FEWEST_YEARS = 10
STEPS = {"temperature": 0.1, "wind_speed": 0.1, "rainy_days": 1, "precipitation": 5}


def world_input_data(station_years: Path) -> InputData:
    """The table, credited to those whose observations it was assembled from."""
    dataset = ingest([station_years]).assign_attrs(title=TITLE, sources=encode_sources(SOURCES))
    # An example of a dropped value would tell one station's value in one year.
    dataset.attrs["log"] = log_of(dataset).assign(example="").to_json(orient="records")
    return InputData(dataset, bundled_models())


def build(input_data: InputData, kind: str) -> Result:
    """A decision with its default settings, at the stations and by region."""
    result = with_regions(input_data, analyse(input_data, make_spec({"decision": {"kind": kind}})))
    table = result.table
    for name, period in itertools.product(result.inputs, ("before", "after")):
        means = (table[f"{name}_{period}"] / STEPS[name]).round() * STEPS[name]
        table[f"{name}_{period}"] = means.round(1).where(table[f"years_{period}"] >= FEWEST_YEARS)
    return result


if __name__ == "__main__":
    world = world_input_data(Path(sys.argv[1]))
    for key, decision in WORLD_RESULTS.items():
        save_result(with_sensitivity(world, build(world, decision)), bundled_path(key))
