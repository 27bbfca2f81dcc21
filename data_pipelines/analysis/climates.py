"""The weather that an analysis compares: a decision's inputs in the years of the two periods."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr

from data_pipelines.climate.shifts import LATER, Scenario, as_made_up, move_means
from data_pipelines.decisions.base import Decision, InputData, Setup
from data_pipelines.errors import UserError
from data_pipelines.spec.spec import Spec
from data_pipelines.weather.dataset import has_identity, require_variables
from data_pipelines.weather.periods import format_years, parse_years


def inputs_in(
    dataset: xr.Dataset, years: Sequence[int], decision: Decision, setup: Setup
) -> xr.Dataset:
    """A decision's inputs in some years, missing in any year that lacks one of them."""
    known = dataset["year"].to_numpy()
    wanted = np.intersect1d(years, known)
    if not len(wanted):
        raise UserError(
            f"'{dataset.attrs['title']}' has no year of the period {format_years(years)}. "
            f"It covers {known.min()} to {known.max()}."
        )
    weather = decision.inputs(dataset, setup).sel(year=wanted)
    weather = weather.assign_coords(observed=("year", np.ones(len(wanted), dtype=bool)))
    return weather.where(weather[setup.inputs].to_dataarray().notnull().all("variable"))


def join_years(*parts: xr.Dataset) -> xr.Dataset:
    """Periods of the same stations as one dataset, with the variables that all of them have."""
    names = [name for name in parts[0].data_vars if all(name in part for part in parts)]
    return xr.concat([part[names] for part in parts], "year", coords="minimal", compat="override")


def weather_for(input_data: InputData, spec: Spec, setup: Setup) -> xr.Dataset:
    """Both periods. Under a scenario, the second has the years of ``spec.comparison.after``."""
    first = inputs_in(input_data.dataset, parse_years(spec.before), spec.decision, setup)
    if spec.scenario is None:
        second = inputs_in(input_data.dataset, parse_years(spec.after), spec.decision, setup)
    else:
        second = as_made_up(_scenario_years(input_data, spec, spec.scenario, setup, first))
    return join_years(first, second)


def second_dataset(input_data: InputData, scenario: Scenario) -> xr.Dataset:
    """The dataset that a scenario takes its years from."""
    if scenario.dataset is None:
        return input_data.dataset
    if input_data.second is None or not has_identity(input_data.second.attrs, scenario.dataset):
        raise UserError(
            f"The scenario's dataset, with the identity {scenario.dataset[:16]}, is not on hand."
        )
    return input_data.second


def corrects_bias(input_data: InputData, spec: Spec) -> bool:
    """Whether a scenario's own dataset covers the first period, and so can be matched to it."""
    if spec.scenario is None or spec.scenario.dataset is None:
        return False
    years = second_dataset(input_data, spec.scenario)["year"]
    return bool(np.isin(parse_years(spec.before), years).sum() >= spec.comparison.years_needed[0])


def _scenario_years(
    input_data: InputData, spec: Spec, scenario: Scenario, setup: Setup, first: xr.Dataset
) -> xr.Dataset:
    scenario.check(setup.inputs)
    source, stations = second_dataset(input_data, scenario), input_data.dataset["station"]
    if scenario.dataset:
        require_variables(source, setup.inputs, "The scenario")
        spec.decision.setup(InputData(source, input_data.crop_models))  # it may need months too
        if stations.size > 1 and not stations.isin(source["station"]).any():
            raise UserError(f"'{source.attrs['title']}' has none of this dataset's station ids.")
        places = stations.coords
        source = (
            source.reset_coords(drop=True).reindex(station=stations.values).assign_coords(places)
        )
    years = inputs_in(scenario.shift(source), parse_years(spec.after), spec.decision, setup)
    if corrects_bias(input_data, spec):
        # A model's climate is not the station's. Only its change since the first period counts.
        modelled = inputs_in(source, parse_years(spec.before), spec.decision, setup)
        years = move_means(years, modelled[[name for name in modelled if name in first]], first)
    return years


def station_weather(input_data: InputData, spec: Spec, station: str) -> dict[str, pd.DataFrame]:
    """One station's inputs by calendar year, for "before" and "after"."""
    setup = spec.decision.setup(input_data)
    weather = weather_for(input_data.at(station), spec, setup)
    table = pd.DataFrame({name: weather[name][0].to_series() for name in setup.inputs})
    first = table.index.isin(spec.comparison.before)
    table.index %= LATER
    return {"before": table[first], "after": table[~first]}
