"""Held-out skill of the seasonal crop model beside the four-month one, and its response to warming.

python -m measurements.crop_skill DATA

Both are refitted without each block of five years, and predict the same swings around a trend that
never saw the block. Each reads the weather that its bundled file was fitted on.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from data_pipelines.crops.country_weather import country_weather
from data_pipelines.crops.fitting import fit_countries, in_season
from data_pipelines.crops.model import seasonal_model
from data_pipelines.crops.season import SEASON_VARIABLES
from data_pipelines.crops.stress import regression, warming
from data_pipelines.crops.stress.fitting import Training, held_out
from data_pipelines.crops.stress.model import StressModel
from data_pipelines.crops.stress.traits import MAIN_CROPS
from data_pipelines.ingest import ingest
from hdiv_core.arrays import Floats
from measurements.recorded import record
from scripts.build_crop_models import CRU_MONTHS, training
from scripts.fit_heat_slopes import us_states


def four_month_swings(data: Path, fitted: Training) -> dict[str, Floats]:
    """The four-month model's predictions for each main crop, as (country, year)."""
    features = list(SEASON_VARIABLES)
    weather = country_weather(in_season(ingest([data / CRU_MONTHS]), features), features)
    grid = (
        weather.set_index(["country", "year"]).to_xarray().to_dataarray().transpose(..., "variable")
    )
    codes = [code for code, crop in fitted.harvests.crops.items() if crop in MAIN_CROPS]
    rows = fitted.harvests.rows.query("crop_code in @codes", local_dict={"codes": codes})
    swings = {crop: np.zeros(fitted.panels[crop].known.shape) for crop in MAIN_CROPS}
    for held in regression.blocks(fitted.years):
        model = fit_countries(weather, rows[~rows["year"].isin(fitted.years[held])], None, "", [])
        for crop in MAIN_CROPS:
            countries, panel = fitted.fields[crop].country, fitted.panels[crop]
            values = grid.reindex(country=countries, year=fitted.years).to_numpy()
            effect = np.nan_to_num(
                model.response(values, countries)[..., [model.crops.index(crop)]]
            )
            guess = regression.swings(effect, fitted.years, panel.known & ~held)
            swings[crop][:, held] = guess[:, held, 0]
    return swings


def skill(data: Path) -> pd.DataFrame:
    fitted = training(data)
    tests, older = held_out(fitted.panels), four_month_swings(data, fitted)
    table = pd.DataFrame(
        {
            (name, kind): {
                crop: regression.explained(
                    tests[crop][0], guess[crop], fitted.panels[crop].production if by_size else None
                )
                for crop in MAIN_CROPS
            }
            for name, guess in [
                ("Four-month model", older),
                ("Seasonal model", {c: tests[c][1] for c in tests}),
            ]
            for kind, by_size in [("weighted", True), ("plain", False)]
        }
    )
    table.loc["Mean"] = table.mean()
    return 100 * table


def in_us_states(data: Path, model: StressModel, crop: str) -> float:
    """Weighted R² in % of the shared response in 1980-2011, from temperature alone."""
    fields, panel = us_states(data, crop, np.arange(1980, 2012))
    effect = model.response(crop, fields, panel.terms)[..., None]
    guess = regression.swings(effect, panel.years, panel.known)[..., 0]
    actual = regression.yield_swings(panel, panel.known)
    return 100 * regression.explained(actual, guess, panel.production)


def hottest_third(model: StressModel, crop: str) -> dict[str, float]:
    """Among the countries with the hottest seasons, from +1 to +5 °C."""
    table = warming.warmed_yields(model, crop, [1, 2, 3, 4, 5])
    hot = table[table["warmth"] >= table["warmth"].quantile(2 / 3)].iloc[:, :5]
    return {
        "countries": len(hot),
        "gain at +4": (hot[4] >= 0).sum(),
        "loss ever shrinks": (np.diff(hot, axis=1) >= 0).any(axis=1).sum(),
        "median % at +4": 100 * hot[4].median(),
    }


def main(data: Path) -> None:
    model = seasonal_model()
    print(
        {
            crop: round(in_us_states(data, model, crop), 1)
            for crop in ("Maize", "Soybeans", "Sorghum")
        }
    )
    table = pd.DataFrame({crop: hottest_third(model, crop) for crop in model.crops}).T
    table["% per global °C"] = warming.per_global_degree(model)
    print(table.round(1).to_string(), flush=True)
    responses = {
        "% per °C": table["% per global °C"],
        "Published (Zhao et al. 2017)": warming.PUBLISHED,
    }
    for crop, scores in skill(data).iterrows():
        row = {"Crop": crop}
        for name in scores.index.unique(0):
            row[name] = " / ".join(f"{score:.1f}" for score in scores[name])
        row |= {name: f"{of[crop]:.1f}" if crop in of else "" for name, of in responses.items()}
        record("crop_skill", row)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
