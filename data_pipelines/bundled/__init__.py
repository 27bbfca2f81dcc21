"""Data that ships with the program. NOTICE.md credits each file and says how to rebuild it."""

from pathlib import Path

FOLDER = Path(__file__).parent
SAMPLE = FOLDER / "south-korea.nc"
CROP_MODELS = FOLDER / "crop-models"
WORLD_MODEL = FOLDER / "world-model.nc"
PROVINCE_EXPOSURE = FOLDER / "province-exposure.csv"
COUNTRY_FIGURES = FOLDER / "country-figures.csv"
