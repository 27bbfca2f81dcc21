"""Refit the bundled crop models. NOTICE.md describes the input files.

python -m scripts.build_crop_models DATA [NAME ...]
"""

import sys
from pathlib import Path

import pandas as pd

from data_pipelines import bundled, faostat
from data_pipelines.crops.country_weather import country_weather
from data_pipelines.crops.fitting import fit_countries, in_season
from data_pipelines.crops.mean_model import MeanWeatherModel
from data_pipelines.crops.model import SEASONAL, save_model
from data_pipelines.crops.season import SEASON_VARIABLES
from data_pipelines.crops.stress.fitting import Training, fit_training
from data_pipelines.crops.stress.model import StressModel
from data_pipelines.ingest import ingest
from data_pipelines.ingest.noaa_sources import GSOD
from data_pipelines.sources import Source

CRU = Source(
    title="CRU TS country means, through the World Bank's Climate Change Knowledge Portal",
    provider="Climatic Research Unit, University of East Anglia",
)
RAINY_DAYS = Source(title="Rainy days counted from GSOD", provider="Zhao et al. 2022")
ERA5 = Source(
    title="ERA5 weighted by population, from the Weighted Climate Dataset",
    provider="Copernicus Climate Change Service; Gortan et al. 2024",
)
US_STATES = Source(
    title="Yields and temperatures of US states", provider="USDA NASS; NOAA nClimDiv"
)
ERA5_MONTHS = "country-climate/country_months_era5_popweighted.csv.gz"
CRU_MONTHS = "country-climate/country_months.csv.gz"


def fao_tables(data: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    production = faostat.read_production(data / "fao/production.csv.gz")
    return production, faostat.read_prices(data / "fao/prices.csv.gz")


def training(data: Path) -> Training:
    """What the seasonal model is fitted on."""
    months = country_weather(ingest([data / ERA5_MONTHS]), SEASON_VARIABLES, monthly=True)
    return Training(months, *fao_tables(data))


def build_seasonal(data: Path) -> StressModel:
    return fit_training(training(data), "Heat and water in each crop's season", [ERA5, US_STATES])


def build_mean_weather(data: Path) -> dict[str, MeanWeatherModel]:
    """The models of mean weather, by name."""
    months, features = ingest([data / CRU_MONTHS]), ["temperature", "precipitation"]
    climate = country_weather(months, features)
    # Only a third of the countries with rainy days also have temperatures at their stations.
    rainy_days = country_weather(ingest([data / "world/station_years.csv"]), ["rainy_days"])
    tables = fao_tables(data)
    return {
        "growing-season": fit_countries(
            country_weather(in_season(months, features), features),
            *tables,
            "Growing-season temperature and precipitation",
            [CRU],
            seasonal=True,
        ),
        "temperature-precipitation": fit_countries(
            climate, *tables, "Yearly temperature and precipitation", [CRU]
        ),
        "temperature-rainy-days": fit_countries(
            climate.drop(columns="precipitation").merge(rainy_days),
            *tables,
            "Yearly temperature and rainy days",
            [CRU, RAINY_DAYS, GSOD],
        ),
    }


if __name__ == "__main__":
    folder, names = Path(sys.argv[1]), sys.argv[2:] or [SEASONAL]
    models = {} if names == [SEASONAL] else build_mean_weather(folder)
    for name in names:
        model = build_seasonal(folder) if name == SEASONAL else models[name]
        save_model(model, bundled.CROP_MODELS / f"{name}.nc")
