"""The result: one row for every station, with the spec and sources that made it."""

import json
from dataclasses import dataclass
from importlib.metadata import version

import geopandas as gpd
import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines.crops.model import CropModel
from data_pipelines.decisions.base import Setup
from data_pipelines.files import storage
from data_pipelines.sources import Source, encode_sources
from data_pipelines.spec.spec import Spec
from data_pipelines.weather.dataset import log_of, sources_of

#: A detected cost below this share of what is at stake is called negligible.
NEGLIGIBLE = 0.001

TEXT_COLUMNS = {
    "status": "detected, not_detected, too_few_years, not_applicable, or scenario (untested)",
    "reason": "Why the station was not tested",
    "unit": "Unit of the costs",
    "action_before": "Best action in the first period",
    "action_after": "Best action in the second period",
    "action_pooled": "Best single action for both periods",
    "advice": "The change from the old best action to the new",
    "caution": "A reason to doubt this station's result",
}
_COSTS = {
    "h_divergence": "Cost of one plan for both periods",
    "regret": "Cost of keeping the old plan",
    "impact": "Change that adapting cannot remove",
}
#: Columns that are in the decision's unit.
IN_UNIT = {
    **_COSTS,
    **{
        f"{name}_{end}": f"{meaning}, {end} end of the 90% range"
        for name, meaning in _COSTS.items()
        for end in ("low", "high")
    },
    "chance_level": "The h_divergence that 5% of shuffles of the years exceed",
    "loss_before": "Expected loss of the best action in the first period",
    "loss_after": "Expected loss of the best action in the second period",
    "stake": "Size of the second period's loss under the old plan",
}
COLUMNS = {
    **{name: TEXT_COLUMNS[name] for name in ("status", "reason")},
    "years_before": "Years of the first period with every input",
    "years_after": "Years of the second period with every input",
    **_COSTS,
    **TEXT_COLUMNS,
    "p_value": "Share of shuffles of the years with as large an h_divergence",
    "q_value": "Benjamini-Hochberg false discovery rate over all tested stations",
    **IN_UNIT,
    "regret_share": "regret as a share of stake",
    "change_share": "Share of bootstrap draws in which the best action changes",
    "permutations": "Shuffles behind the p-value",
    "serial_correlation": "Lag-1 correlation that the test allowed for",
}
#: A region's costs are weighted means over its tested stations.
REGION_COLUMNS = {
    "code": "Identifier of the region, unique across levels",
    "level": "world, continent, country, province or own",
    "name": "Name of the region",
    "weighting": "equal, area or farmland",
    "stations": "Stations in the region",
    "tested": "Stations that have numbers",
    "changed": "Stations with a detected change or, in a scenario, a new best action",
    "coverage": "Share of the land, or of the farmland, within reach of a tested station",
    **{name: meaning for name, meaning in IN_UNIT.items() if not name.startswith("loss_")},
    "regret_share": COLUMNS["regret_share"],
    "p_value": "Share of shuffles, the same at every station, with as large an h_divergence",
    "q_value": "Benjamini-Hochberg false discovery rate over the regions of the level",
    "status": "detected, not_detected, scenario, no_data, or untested (for want of the dataset)",
    "flag": "A reason to read the figure with care",
}
_SKILLS = ["skill", "skill_swings", "skill_margin", "skill_years", "countries", "country_years"]


@dataclass(frozen=True)
class Reruns:
    """A sensitivity test by station. ``sensitivity_of`` sums it up for any of them."""

    trials: pd.DataFrame  # by rerun: setting, value, and problem (why it could not run, or "")
    regret: pd.DataFrame  # station by rerun; NaN where the rerun could not test the station
    changed: pd.DataFrame  # station by rerun


@dataclass(frozen=True)
class Result:
    """``table`` is indexed by station. ``about`` holds the attributes of the NetCDF file.

    ``with_regions`` adds ``regions``, with ``REGION_COLUMNS``, and any ``boundaries`` of the
    analyst's own, with code, name, stations (a list) and geometry. ``with_sensitivity`` adds
    ``sensitivity``.
    """

    table: pd.DataFrame
    spec: Spec
    about: dict[str, str | int]
    regions: pd.DataFrame | None = None
    boundaries: gpd.GeoDataFrame | None = None
    sensitivity: Reruns | None = None

    @property
    def unit(self) -> str:
        return str(self.about["unit"])

    @property
    def inputs(self) -> list[str]:
        return str(self.about["inputs"]).split()

    @property
    def sources(self) -> list[Source]:
        return sources_of(xr.Dataset(attrs=self.about))

    @property
    def default_weighting(self) -> str:
        """Farmland for a decision about crops, and area for any other."""
        return "farmland" if "crop_model_identity" in self.about else "area"

    @property
    def borders(self) -> gpd.GeoSeries | None:
        """The analyst's own outlines, if she wants maps to show them in place of our borders."""
        if self.boundaries is None or not self.about.get("own_borders"):
            return None
        return self.boundaries.geometry

    @property
    def log(self) -> pd.DataFrame:
        """What was dropped or assumed when the dataset was made, as ``log_of`` has it."""
        return log_of(xr.Dataset(attrs=self.about))

    def crop_skills(self, country: str = "") -> pd.DataFrame:
        """By crop: the skills in the crop model's ``ARRAYS``, and ``has_skill``. Empty without one.

        For a country (alpha-3) with a tested station, ``has_skill`` is the verdict there, and
        ``national_skill`` and ``area_share`` are filled in.
        """
        stored = json.loads(str(self.about.get("crop_skills", "{}")))
        columns = stored.get("", {}) | stored.get(country, {})
        skills = pd.DataFrame(columns, columns=["crop", *_SKILLS, "national_skill", "area_share"])
        skills = skills.set_index("crop").astype(float)
        return skills.assign(has_skill=np.array(columns.get("has_skill", []), dtype=bool))

    @property
    def tested(self) -> pd.DataFrame:
        """The stations that have numbers."""
        return self.table[self.table["regret"].notna()]

    @property
    def changed(self) -> pd.DataFrame:
        """The stations with a detected change or, in a scenario, with a new best action."""
        if self.spec.scenario:
            return self.table[self.table["regret"] > 0]
        return self.table[self.table["status"] == "detected"]


def _encode_skills(model: CropModel, countries: pd.Series) -> str:
    """Columns by crop as JSON: the model's under "", and each country's own under its code."""

    def columns(arrays: xr.Dataset, names: list[str], has_skill: np.ndarray) -> dict[str, list]:
        numbers = {name: arrays[name].to_numpy().round(4).tolist() for name in names}
        return numbers | {"has_skill": has_skill.tolist()}

    skills = {"": {"crop": model.crops} | columns(model.arrays, _SKILLS, model.has_skill)}
    codes = np.intersect1d(countries.to_numpy(str), model.arrays["country"])
    for code, has_skill in zip(codes, model.has_skill_in(codes), strict=True):
        arrays = model.arrays[["national_skill", "area_share"]].sel(country=code)
        skills[code] = columns(arrays, ["national_skill", "area_share"], has_skill)
    return json.dumps(skills)


def make_result(table: pd.DataFrame, spec: Spec, dataset: xr.Dataset, setup: Setup) -> Result:
    """Put a table of stations in its lasting shape."""
    means = [f"{name}_{period}" for name in setup.inputs for period in ("before", "after")]
    table = table.reindex(columns=["name", "lat", "lon", "country", *COLUMNS, *means])
    table["unit"] = setup.unit
    for name in TEXT_COLUMNS:
        table[name] = table[name].astype(object).fillna("").astype(str)
    table["stake"] = (table["loss_after"] + table["regret"]).abs()
    table["regret_share"] = table["regret"] / table["stake"].replace(0, np.nan)
    table.loc[table["regret"] == 0, "regret_share"] = 0.0
    about = {
        **storage.stamp("result"),
        "title": f"{spec.decision.title}, {spec.before} against {spec.after}",
        "source": f"hdiv {version('hdiv-atlas')}",
        "spec": spec.to_toml(),
        "unit": setup.unit,
        "inputs": " ".join(setup.inputs),
        "comment": " ".join(setup.notes),
        "dataset_title": dataset.attrs["title"],
        "dataset_identity": dataset.attrs["identity"],
        "log": dataset.attrs.get("log", "[]"),
        "sources": encode_sources([*sources_of(dataset), *setup.sources]),
    }
    if setup.crop_model:
        about["crop_model_title"] = setup.crop_model.title
        about["crop_model_identity"] = setup.crop_model.arrays.attrs["identity"]
        about["crop_skills"] = _encode_skills(
            setup.crop_model, table["country"][table["regret"] >= 0]
        )
    return Result(table, spec, about)
