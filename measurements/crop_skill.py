"""Held-out skill of the crop model, for the plain recipe and for each step beyond it.

python measurements/crop_skill.py COUNTRY_MONTHS PRODUCTION
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from data_pipelines import faostat
from data_pipelines.crops.country_weather import country_weather
from data_pipelines.crops.fitting import fit_countries, in_season
from data_pipelines.crops.regression import Recipe
from data_pipelines.ingest import ingest

FEATURES = ["temperature", "precipitation"]
SHARED_ONLY = (np.inf,)
#: Each step keeps those before it: whether it reads the growing season, and its recipe.
STEPS = {
    "plain": (False, Recipe(level_weights=(1,), national_ridges=SHARED_ONLY)),
    "+ levels apart": (False, Recipe(national_ridges=SHARED_ONLY)),
    "+ season": (True, Recipe(national_ridges=SHARED_ONLY)),
    "+ own slopes": (True, Recipe()),
}
SKILLS = {
    "skill": "Mean yields of held-out countries",
    "skill_swings": "Swings from year to year in held-out countries",
    "skill_years": "Swings in held-out years",
}


def main(country_months: Path, production: Path) -> None:
    months, harvests = ingest([country_months]), faostat.read_production(production)
    weather = {
        False: country_weather(months, FEATURES),
        True: country_weather(in_season(months, FEATURES), FEATURES),
    }
    models = {
        step: fit_countries(weather[seasonal], harvests, None, step, [], recipe=recipe)
        for step, (seasonal, recipe) in STEPS.items()
    }
    for name, meaning in SKILLS.items():
        table = pd.DataFrame({step: m.arrays[name].to_series() for step, m in models.items()})
        table.loc["Mean"] = table.mean()
        print(f"{meaning}: % of the variance in log yield explained")
        print((100 * table).round(1).rename_axis(None).to_string(), end="\n\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
