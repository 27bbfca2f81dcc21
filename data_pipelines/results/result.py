"""The result: one row for every station, with the spec and sources that made it."""

import json
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Literal

import geopandas as gpd
import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines.climate.projection import patterns_identity
from data_pipelines.crops.base import CropModel
from data_pipelines.decisions.base import Setup
from data_pipelines.files import storage
from data_pipelines.results.columns import CODE_COLUMNS, COLUMNS, FIRST_COLUMNS, TEXT_COLUMNS
from data_pipelines.results.grades import graded, is_sound
from data_pipelines.sources import Source, encode_sources
from data_pipelines.spec.spec import Spec
from data_pipelines.weather.dataset import is_simulated, log_of, sources_of
from data_pipelines.weather.variables import Variable, described, own_attribute

#: A cost below this share of what is at stake is negligible.
NEGLIGIBLE = 0.001
#: How the second climate was made. "estimated" is a past period of the world model.
Origin = Literal["observed", "what-if", "projection", "estimated"]
#: What ``Result.members`` holds. A member's regret is what the switch of plans gains in it.
MEMBER_COSTS = ("regret", "impact", "damage")
_SKILLS = ["skill", "skill_swings", "skill_margin", "skill_years", "skill_weighted"]
_SKILLS += ["countries", "country_years"]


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
    user's own, with code, name, stations (a list) and geometry. ``with_sensitivity`` adds
    ``sensitivity``. With several members, ``members`` has ``MEMBER_COSTS`` by tested station.
    A decision about crops has ``harvests``; see ``results.harvests``.
    """

    table: pd.DataFrame
    spec: Spec
    about: dict[str, str | int]
    regions: pd.DataFrame | None = None
    boundaries: gpd.GeoDataFrame | None = None
    sensitivity: Reruns | None = None
    members: xr.Dataset | None = None
    harvests: xr.Dataset | None = None

    @property
    def origin(self) -> str:
        """One of ``Origin``."""
        return str(self.about["origin"])

    @property
    def is_observed(self) -> bool:
        """Whether both climates were observed. Only then is there a test."""
        return self.origin == "observed"

    @property
    def is_simulated(self) -> bool:
        """Whether the years are the world model's, and the stations are provinces."""
        return bool(self.about.get("simulated"))

    @property
    def unit(self) -> str:
        return str(self.about["unit"])

    @property
    def inputs(self) -> list[str]:
        return str(self.about["inputs"]).split()

    @property
    def variables(self) -> dict[str, Variable]:
        """What each of the ``inputs`` is, among others."""
        return described(self.about)

    @property
    def sources(self) -> list[Source]:
        return sources_of(xr.Dataset(attrs=self.about))

    @property
    def default_weighting(self) -> str:
        """Farmland for a decision about crops, else people where they are known, else area."""
        if "crop_model_identity" in self.about:
            return "farmland"
        return "people" if self.is_simulated else "area"

    @property
    def borders(self) -> gpd.GeoSeries | None:
        """The user's own outlines, if maps are to show them in place of the bundled borders."""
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

    def within(self, stations: pd.Index) -> "Result":
        """The result at some of its stations, whose verdicts stay those of the whole."""
        table, members = self.table.loc[stations], self.members
        if members is not None:
            members = members.sel(station=table.index[table["regret"].notna()].to_numpy(str))
        return replace(self, table=table, members=members)

    @property
    def tested(self) -> pd.DataFrame:
        """The stations that have numbers."""
        return self.table[self.table["regret"].notna()]

    @property
    def changed(self) -> pd.DataFrame:
        """The stations where the best action moves and the gain is not negligible."""
        return self.table[self.table["changed"]]

    @property
    def sound(self) -> pd.DataFrame:
        """The ``changed`` stations whose grade allows a headline or advice."""
        return self.changed[is_sound(self.changed)]


def _encode_skills(model: CropModel, countries: pd.Series) -> str:
    """Columns by crop as JSON: the model's under "", and each country's own under its code."""

    def columns(arrays: xr.Dataset, names: list[str], has_skill: np.ndarray) -> dict[str, list]:
        numbers = {
            name: arrays[name].to_numpy().round(4).tolist() for name in names if name in arrays
        }
        return numbers | {"has_skill": has_skill.tolist()}

    skills = {"": {"crop": model.crops} | columns(model.arrays, _SKILLS, model.has_skill)}
    codes = np.intersect1d(countries.to_numpy(str), model.arrays["country"])
    for code, has_skill in zip(codes, model.has_skill_in(codes), strict=True):
        arrays = model.arrays[["national_skill", "area_share"]].sel(country=code)
        skills[code] = columns(arrays, ["national_skill", "area_share"], has_skill)
    return json.dumps(skills)


def regret_share(rows: pd.DataFrame) -> pd.Series:
    """The regret as a share of the stake, at stations or in regions."""
    return (rows["regret"] / rows["stake"].replace(0, np.nan)).mask(rows["regret"] == 0, 0.0)


def completed(table: pd.DataFrame, inputs: list[str], spec: Spec) -> pd.DataFrame:
    """A table of stations with every column, those that follow from others filled in."""
    means = [f"{name}_{period}" for name in inputs for period in ("before", "after")]
    order = ["name", "lat", "lon", "country", *FIRST_COLUMNS, *means, *COLUMNS]
    table = table.reindex(columns=list(dict.fromkeys(order)))
    for name in (*TEXT_COLUMNS, *CODE_COLUMNS):
        table[name] = table[name].astype(object).fillna("").astype(str)
    table["stake"] = (table["loss_after"] + table["regret"]).abs()
    table["regret_share"] = regret_share(table)
    table["damage"] = table["regret"] + table["impact"]
    # A what-if must not take credit for what had changed already.
    gain = table[["regret", "regret_shift"]].min(axis=1)
    material = (gain > 0) & (gain >= NEGLIGIBLE * table["stake"] * spec.decision.has_action)
    table["changed"] = material & table["status"].isin(["detected", "scenario"])
    return table.assign(grade=graded(table))


def make_result(
    table: pd.DataFrame, spec: Spec, dataset: xr.Dataset, setup: Setup, origin: Origin
) -> Result:
    """Complete a table of stations, and attach its spec and metadata."""
    table = completed(table.assign(unit=setup.unit), setup.inputs, spec)
    second = spec.after
    if spec.projection:
        second = spec.projection.period or f"{spec.projection.warming_level:g} °C of global warming"
    about = {
        **storage.stamp("result"),
        "title": f"{spec.decision.title}, {spec.before} against {second}",
        "origin": origin,
        "simulated": int(is_simulated(dataset)),
        "source": f"hdiv {version('hdiv-atlas')}",
        "spec": spec.to_toml(),
        "unit": setup.unit,
        "inputs": " ".join(setup.inputs),
        **own_attribute({name: setup.variables[name] for name in setup.inputs}),
        "comment": " ".join(setup.notes),
        "dataset_title": dataset.attrs["title"],
        "dataset_identity": dataset.attrs["identity"],
        "log": dataset.attrs.get("log", "[]"),
        "sources": encode_sources([*sources_of(dataset), *setup.sources]),
    }
    if spec.projection:
        about["projection_identity"] = patterns_identity()
    if setup.season_months:
        about["season_months"] = str(setup.season_months)
    if setup.crop_model:
        about["crop_model_title"] = setup.crop_model.title
        about["crop_model_identity"] = setup.crop_model.arrays.attrs["identity"]
        about["crop_skills"] = _encode_skills(
            setup.crop_model, table["country"][table["regret"] >= 0]
        )
    return Result(table, spec, about)
