"""What a decision is: parameters that describe themselves, and losses for given weather."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, ClassVar

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from data_pipelines.crops.model import CropModel
from data_pipelines.limits import MAX_LABEL_LENGTH
from data_pipelines.sources import Source
from hdiv_core.arrays import Floats
from hdiv_core.periods.rules import PickOne, Rule

#: Text of her own that is repeated in every row of a result.
Label = Annotated[str, Field(max_length=MAX_LABEL_LENGTH)]
ASSUMPTION = "An assumption of this tool"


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

    def at(self, station: str) -> "InputData":
        return replace(self, dataset=self.dataset.sel(station=[station]))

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
    sources: list[Source] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what the reader should know about this run


@dataclass(frozen=True)
class Problem:
    """A decision at some stations."""

    losses: xr.DataArray  # (station, year, action); NaN for missing years and excluded actions
    refusals: NDArray[np.str_]  # why the decision does not apply at a station, or ""
    rule: Rule = field(default_factory=PickOne)
    cautions: NDArray[np.str_] | None = None  # a reason to doubt a station's result, or ""

    def at(self, stations: NDArray[Any]) -> "Problem":
        cautions = None if self.cautions is None else self.cautions[stations]
        rule = self.rule.at(stations)
        return Problem(self.losses[stations], self.refusals[stations], rule, cautions)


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
        """What a sensitivity test tries."""
        return [
            Variation(about.label, about.unit, value, {name: value})
            for name, about in self.parameters().items()
            for value in about.plausible or ()
        ]

    @abstractmethod
    def setup(self, input_data: InputData) -> Setup:
        """Check that the decision can run on the input data, and say how it will."""

    def inputs(self, dataset: xr.Dataset, setup: Setup) -> xr.Dataset:
        """The weather that the decision reads, over all of the dataset's years.

        It has a yearly value for each of ``setup.inputs``, which is NaN in a year that cannot be
        used. Override this to read seasons instead of calendar years.
        """
        names = [name for base in setup.inputs for name in (base, f"{base}_monthly")]
        return dataset[[name for name in names if name in dataset]]

    @abstractmethod
    def problem(self, weather: xr.Dataset, setup: Setup) -> Problem:
        """The losses for the years of both periods.

        A year that lacks one input lacks all. Nothing here may depend on which period a year is
        in, or on other stations: that is what makes shuffling a station's years a fair test.
        Whatever is sized to the station's climate is sized on ``observed_years``.
        """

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

    def reword(self, tested: pd.DataFrame, setup: Setup) -> dict[str, list[str]]:
        """Columns of text to replace, given the tested stations with their mean weather."""
        return {}

    def caution(self, before: Floats, after: Floats, setup: Setup) -> str:
        """A warning about the change between these two plans, or ""."""
        return ""

    def cautions(self, before: Floats, after: Floats, problem: Problem, setup: Setup) -> list[str]:
        """``caution`` for plans of (station, option). Override this if it depends on the place."""
        return [self.caution(old, new, setup) for old, new in zip(before, after, strict=True)]


def loss_table(losses: Floats, weather: xr.Dataset, options: list[str]) -> xr.DataArray:
    """Label an array of (station, year, action)."""
    coords = {"station": weather["station"].values, "year": weather["year"].values}
    return xr.DataArray(losses, dims=[*coords, "action"], coords={**coords, "action": options})


def observed_years(values: Floats, weather: xr.Dataset) -> Floats:
    """An array of (station, year, ...) with NaN in the years that a scenario made up."""
    shape = (1, -1) + (1,) * (values.ndim - 2)
    return np.where(weather["observed"].to_numpy().reshape(shape), values, np.nan)


def usual(values: Floats, weather: xr.Dataset) -> Floats:
    """The mean of (station, year, ...) over the observed years of both periods."""
    return np.ma.masked_invalid(observed_years(values, weather)).mean(axis=1).filled(np.nan)


def first_reason(*checks: tuple[NDArray[np.bool_], str]) -> NDArray[np.str_]:
    """For each station, the reason of the first check that is true there, or ""."""
    return np.select([where for where, _ in checks], [reason for _, reason in checks], "")
