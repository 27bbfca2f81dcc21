"""What a decision is: parameters that describe themselves, and losses for given weather."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel, ConfigDict, Field

from data_pipelines.crops.base import CropModel
from data_pipelines.limits import MAX_LABEL_LENGTH
from data_pipelines.sources import Source
from data_pipelines.weather.variables import VARIABLES, Variable
from hdiv_core.arrays import Floats, Integers
from hdiv_core.periods.rules import PickOne, Rule

#: Text of the user's that is repeated in every row of a result.
Label = Annotated[str, Field(max_length=MAX_LABEL_LENGTH)]
#: By code, a sentence for each station, or "" where the check has nothing to say.
Checks = dict[str, NDArray[np.str_]]
ASSUMPTION = "An assumption of this tool"
ExposureName = Literal["people", "hectares", "floor_m2", "mwh"]
EXPOSURE_UNITS: dict[ExposureName, str] = {
    "people": "people",
    "hectares": "hectares",
    "floor_m2": "m² of office floor",
    "mwh": "MWh a year",
}


@dataclass(frozen=True)
class Parameter:
    """How a field of a decision presents itself."""

    label: str
    description: str
    unit: str
    limits: tuple[float, float] | None
    plausible: tuple[float, float] | None
    choices: Mapping[Any, str] | None
    source: str


def parameter(
    default: Any,
    label: str,
    description: str,
    *,
    unit: str = "",
    limits: tuple[float, float] | None = None,
    plausible: tuple[float, float] | None = None,
    choices: Mapping[Any, str] | None = None,
    source: str = "",
) -> Any:
    """A field of a decision. Forms and documents are drawn from what is said here.

    Values beyond ``limits`` are refused. ``plausible`` is the range that a sensitivity test tries.
    ``choices`` gives the words for each of a fixed set of values.
    """
    low, high = limits or (None, None)
    field = Field(default, title=label, description=description, ge=low, le=high)
    field.metadata.append(Parameter(label, description, unit, limits, plausible, choices, source))
    return field


@dataclass(frozen=True)
class InputData:
    """What an analysis can draw on: a dataset, and crop models by name in order of preference."""

    dataset: xr.Dataset
    crop_models: Mapping[str, CropModel] = field(default_factory=dict)
    second: xr.Dataset | None = None  # for a scenario that takes its years from another dataset

    @property
    def fingerprint(self) -> list[str]:
        """Equal for input data that give the same results, under the same names and credits."""
        files = [self.dataset, *(model.arrays for model in self.crop_models.values())]
        files += [] if self.second is None else [self.second]
        return [file.attrs[name] for file in files for name in ("identity", "title", "sources")]


@dataclass(frozen=True)
class Setup:
    """How a decision will run on given input data."""

    inputs: list[str]  # the weather variables that it reads
    unit: str  # of its losses
    width: int  # options at a station, which bounds how many stations are held at once
    crop_model: CropModel | None = None
    #: What each variable is. ``prepare`` adds the user's own.
    variables: Mapping[str, Variable] = field(default_factory=VARIABLES.copy, kw_only=True)
    sources: list[Source] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what the reader should know about this run
    #: Variables that it reads besides, which a year need not have.
    also_reads: list[str] = field(default_factory=list)
    #: By flag, the advice that takes the place of one with a direction.
    undirected: dict[str, str] = field(default_factory=dict)
    #: Where ``inputs`` are those of a growing season and not of the year: its length.
    season_months: int = 0

    def at(self, stations: pd.Index) -> Self:
        """Without whatever it holds for other stations."""
        return self


@dataclass(frozen=True)
class Problem:
    """A decision at some stations."""

    losses: xr.DataArray  # (station, year, action); NaN for missing years and excluded actions
    refusals: Checks = field(default_factory=dict)  # why the decision does not apply
    rule: Rule = field(default_factory=PickOne)
    cautions: Checks = field(default_factory=dict)  # reasons for doubt; the codes are flags

    @property
    def applies(self) -> NDArray[np.bool_]:
        clear = np.ones(len(self.losses), dtype=bool)
        return np.all([clear, *(reasons == "" for reasons in self.refusals.values())], axis=0)

    def applying(self) -> "Problem":
        """At the stations where the decision applies."""
        applies = self.applies
        return self if applies.all() else self.at(applies)

    def at(self, stations: NDArray[Any]) -> "Problem":
        refusals, cautions = (
            {code: sentences[stations] for code, sentences in checks.items()}
            for checks in (self.refusals, self.cautions)
        )
        return Problem(self.losses[stations], refusals, self.rule.at(stations), cautions)


@dataclass(frozen=True)
class Exposure:
    """What a loss in USD is stated for one of. Times the amount, it is USD a year."""

    name: ExposureName
    assumptions: str  # sentences that go with every total
    estimate: str = ""  # a sentence on ``estimated_exposure``, for totals that use it


@dataclass(frozen=True)
class Variation:
    """One parameter at one end of its plausible range."""

    label: str
    unit: str
    value: float
    fields: dict[str, Any]  # the decision's fields that this changes


class Decision(BaseModel):
    """Subclasses declare their parameters as fields, with ``parameter``."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    kind: str
    title: ClassVar[str]
    #: One or two sentences for someone choosing among decisions.
    summary: ClassVar[str]
    #: What is chosen, as in "the best ... changed".
    choice: ClassVar[str]
    #: What costs are a share of, as in "0.2% of ...".
    stake: ClassVar[str]
    #: What a reader must know before trusting the numbers.
    limits: ClassVar[str]
    #: Set where the loss is minus something good, such as "Revenue": figures then show that.
    gain: ClassVar[str] = ""
    #: False where nothing is chosen: ``advice`` then says what changed, and nothing is a cost.
    has_action: ClassVar[bool] = True
    #: True where the action is an amount that guards against dry years.
    builds_for_drought: ClassVar[bool] = False
    #: True where an observed region takes one plan for all its stations; see ``analysis.pooling``.
    pools_regions: ClassVar[bool] = False
    #: Values that give the numbers of version 1, where today's defaults do not.
    version_1: ClassVar[dict[str, Any]] = {}

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return {
            name: about
            for name, declared in cls.model_fields.items()
            for about in declared.metadata
            if isinstance(about, Parameter)
        }

    @classmethod
    def offered(cls, name: str, input_data: InputData) -> list[str]:
        """The values or keys that a parameter can have, where those depend on the input data."""
        return []

    def variations(self) -> list[Variation]:
        """What a sensitivity test tries. A parameter that follows the place is left alone."""
        return [
            Variation(about.label, about.unit, value, {name: value})
            for name, about in self.parameters().items()
            if getattr(self, name) is not None
            for value in about.plausible or ()
        ]

    @abstractmethod
    def setup(self, input_data: InputData) -> Setup:
        """Check that the decision can run on the input data, and say how it will."""

    def pinned(self, setup: Setup) -> Self:
        """The decision with whatever ``setup`` chose for it, such as a model, set by identity."""
        return self

    def inputs(self, dataset: xr.Dataset, setup: Setup) -> xr.Dataset:
        """The weather that the decision reads, over all of the dataset's years.

        It has a yearly value for each of ``setup.inputs``, which is NaN in a year that cannot be
        used. Override this to read seasons instead of calendar years.
        """
        names = [
            name
            for base in [*setup.inputs, *setup.also_reads]
            for name in (base, f"{base}_monthly")
        ]
        return dataset[[name for name in names if name in dataset]]

    @abstractmethod
    def problem(self, weather: xr.Dataset, setup: Setup) -> Problem:
        """The losses for the years of both climates, which lie along one axis.

        A year that lacks one input lacks all. Nothing here may depend on which period a year is
        in, or on other stations: that is what makes shuffling a station's years a fair test.
        Whatever is sized to the station's climate is sized on ``observed_years``.

        A calendar year comes up once for each member, so work by position. By year, ``climate`` is
        0 in the first period, the member's number from 1 on, and −1 in years that only calibrate.
        """

    def mean_problem(self, weather: xr.Dataset, setup: Setup) -> Problem:
        """``problem`` with the mean losses as (station, climate, action), which need no test.

        Override this where the means can be had more cheaply than the years.
        """
        problem = self.problem(weather, setup)
        means = climate_means(problem.losses.to_numpy(), weather, known_years(weather, setup))
        return replace(problem, losses=mean_table(means, weather, problem.losses["action"].values))

    @property
    def standard(self) -> float | str | None:
        """The standard in force, for a decision that has a parameter ``current``."""
        return getattr(self, "current", None)

    def current_losses(self, means: xr.DataArray, weather: xr.Dataset, setup: Setup) -> Floats:
        """The mean losses of ``standard`` as (station, climate), given ``mean_problem``'s."""
        raise NotImplementedError

    def failures(self, old_plans: Floats, weather: xr.Dataset, setup: Setup) -> Floats | None:
        """How often ``standard``, or else the old plan, falls short, as (station, climate)."""
        return None

    def exposure(self) -> Exposure | None:
        """What turns a cost into a total, or None where the loss is not USD for each of them."""
        return None

    def estimated_exposure(self, places: pd.DataFrame, setup: Setup) -> pd.Series:
        """The amount in provinces of the world model, or NaN where it cannot be estimated.

        ``places`` has ``people``, ``cropland_ha``, ``country`` and ``income_usd`` by province code.
        """
        exposure = self.exposure()
        column = exposure and {"people": "people", "hectares": "cropland_ha"}.get(exposure.name)
        return places[column] if column else pd.Series(np.nan, places.index)

    def options(self) -> list[str]:
        """The options of a choice of several amounts, which ``amount_before`` cannot hold."""
        return []

    def axes(self, options: list[str]) -> dict[str, Floats]:
        """For actions that are amounts: each axis's label and every option's place on it."""
        return {}

    def name_plan(self, plan: Floats, options: list[str]) -> str:
        """An action in words. ``plan`` is its weight on each option."""
        return options[int(plan.argmax())]

    def advise(self, before: Floats, after: Floats, options: list[str]) -> str:
        """What to do differently, or "" if nothing."""
        old, new = self.name_plan(before, options), self.name_plan(after, options)
        return "" if old == new else f"Change from {old} to {new}"

    def directions(self, before: Floats, after: Floats, options: list[str]) -> list[str]:
        """For plans of (station, option), a code that is equal for changes that go the same way."""
        if axes := self.axes(options):
            amounts = np.column_stack(list(axes.values()))
            return ways(before @ amounts, after @ amounts)
        pairs = zip(before.argmax(axis=1), after.argmax(axis=1), strict=True)
        return ["" if old == new else f"{options[old]}>{options[new]}" for old, new in pairs]

    def harvest_rows(self, problem: Problem) -> xr.Dataset | None:
        """For a decision about crops: these stations' part of ``Result.harvests``."""
        return None

    def reword(self, tested: pd.DataFrame, setup: Setup) -> dict[str, list[str]]:
        """Columns of text to replace, given the tested stations with their mean weather."""
        return {}

    def cautions(self, before: Floats, after: Floats, problem: Problem, setup: Setup) -> Checks:
        """Warnings about the changes between plans of (station, option)."""
        return {}


def ways(before: Floats, after: Floats) -> list[str]:
    """For amounts of (station, axis), such as "up" or "down same", or "" if none moves."""
    return [
        " ".join(("same", "up", "down")[sign] for sign in signs) if any(signs) else ""
        for signs in np.sign(after - before).astype(int).tolist()
    ]


def climate_starts(weather: xr.Dataset) -> Integers:
    """Where each climate's years begin, with those that only calibrate last."""
    return np.flatnonzero(np.diff(weather["climate"].to_numpy(), prepend=-2))


def between(means: xr.DataArray, amounts: Floats, amount: float) -> Floats:
    """Mean losses at an amount, on a straight line between those of the options beside it."""
    place = np.interp(amount, amounts, np.arange(len(amounts)))
    return means.to_numpy() @ (1 - abs(np.arange(len(amounts)) - place)).clip(0)


def known_years(weather: xr.Dataset, setup: Setup) -> NDArray[np.bool_]:
    """(station, year): the years that have their inputs. A year that lacks one lacks all."""
    return weather[setup.inputs[0]].notnull().to_numpy()


def climate_means(values: Floats, weather: xr.Dataset, known: NDArray[np.bool_]) -> Floats:
    """The means of (station, year, x) over each climate's known years, as (station, climate, x)."""
    climate = weather["climate"].to_numpy()
    shares = (climate == np.arange(climate.max() + 1)[:, None]) & known[:, None]
    if not known.all():
        values = np.where(known[..., None], values, 0)
    with np.errstate(invalid="ignore"):  # a refused station may have infinite losses
        return (shares / shares.sum(axis=2, keepdims=True).clip(1)) @ values


def mean_table(
    means: Floats, weather: xr.Dataset, options: Sequence[str] | NDArray
) -> xr.DataArray:
    """Label an array of (station, climate, action)."""
    coords = {"station": weather["station"].values, "action": options}
    return xr.DataArray(means, coords, ("station", "climate", "action"))


def loss_table(losses: Floats, weather: xr.Dataset, options: list[str]) -> xr.DataArray:
    """Label an array of (station, year, action)."""
    coords = {"station": weather["station"].values, "year": weather["year"].values}
    return xr.DataArray(losses, dims=[*coords, "action"], coords={**coords, "action": options})


def observed_years(values: Floats, weather: xr.Dataset) -> Floats:
    """An array of (station, year, ...) with NaN in the years that were shifted."""
    shape = (1, -1) + (1,) * (values.ndim - 2)
    return np.where(weather["observed"].to_numpy().reshape(shape), values, np.nan)


def usual(values: Floats, weather: xr.Dataset) -> Floats:
    """The mean of (station, year, ...) over the observed years of both periods."""
    observed = weather["observed"].to_numpy()
    return known_mean(values if observed.all() else values[:, observed])


def known_mean(values: Floats) -> Floats:
    """The mean of (station, year, ...) over the years that have a number, or NaN if none has."""
    known = np.isfinite(values)
    with np.errstate(invalid="ignore"):
        return np.where(known, values, 0).sum(axis=1) / known.sum(axis=1)


def said_where(condition: ArrayLike, sentence: str) -> NDArray[np.str_]:
    """One of ``Checks``: the sentence at the stations where the condition is true."""
    return np.where(condition, sentence, "")
