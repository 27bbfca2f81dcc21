"""The model's response to warming alone, and published figures to set beside it."""

import numpy as np
import pandas as pd

from data_pipelines.crops.stress.fitting import national_fields
from data_pipelines.crops.stress.model import TEMPERATURE, StressModel
from data_pipelines.sources import Source

#: Degrees over farmland for each degree of global warming: the median of the studies collected by
#: Hasegawa et al. (2022).
LOCAL_PER_GLOBAL = 1.14
#: Percent change in world yield per degree of global warming, without CO2 or adaptation.
PUBLISHED = {"Maize": -7.4, "Wheat": -6.0, "Rice": -3.2, "Soybeans": -3.1}
PUBLISHED_SOURCE = Source(
    title="Temperature increase reduces global yields of major crops in four independent estimates",
    provider="Zhao et al. 2017",
    url="https://doi.org/10.1073/pnas.1701762114",
)


def warmed_yields(model: StressModel, crop: str, degrees: list[float]) -> pd.DataFrame:
    """By fitted country: ``tonnes``, the season's ``warmth``, and the relative change in yield for
    each of ``degrees`` of local warming, with rain unchanged.
    """
    arrays = model.arrays.sel(crop=crop)
    arrays = arrays.sel(country=arrays["gain"].notnull())
    fields = national_fields(
        crop, arrays["country"].to_numpy().astype(str), arrays["normal"].values
    )
    change = np.expm1(model.shifted(crop, fields, np.array(degrees), np.ones(len(degrees))))
    tonnes = (arrays["area_ha"] * arrays["recent_yield"]).fillna(0).to_numpy()
    table = pd.DataFrame(change, fields.country, degrees)
    return table.assign(tonnes=tonnes, warmth=fields.usual(crop)[:, 0, TEMPERATURE])


def per_global_degree(model: StressModel) -> pd.Series:
    """Percent change in the world's production of each crop for the first degree."""
    tables = {crop: warmed_yields(model, crop, [LOCAL_PER_GLOBAL]) for crop in model.crops}
    change = {c: (t.iloc[:, 0] * t["tonnes"]).sum() / t["tonnes"].sum() for c, t in tables.items()}
    return 100 * pd.Series(change)
