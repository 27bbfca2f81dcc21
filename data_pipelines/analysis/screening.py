"""Which stations can be analysed, and the checks on what was found at them."""

from functools import cache

import numpy as np
import pandas as pd

from data_pipelines.analysis.neighbours import neighbour_checks
from data_pipelines.analysis.preparation import Preparation
from data_pipelines.results.grades import FLAGS, agreement_checks, flag_column, has_flag
from data_pipelines.weather.breaks import suspected_breaks
from data_pipelines.weather.dataset import station_table
from data_pipelines.wording import listed
from hdiv_core.periods.comparison import FALSE_DISCOVERY_RATE
from hdiv_core.periods.resampling import smallest_p_value

#: What is known of a station even where the change in its weather is not.
_TODAY = ["action_before", "amount_before", "loss_before"]


def screen(prepared: Preparation) -> pd.DataFrame:
    """Every station with its numbers of years, and a status where it cannot be analysed."""
    table, inputs = station_table(prepared.dataset), prepared.setup.inputs
    table["years_before"] = prepared.first[inputs[0]].count("year")
    table["years_after"] = prepared.unshifted[inputs[0]].count("year")
    needed = prepared.years_needed
    short = (table[["years_before", "years_after"]] < np.array(needed)).any(axis=1).to_numpy()
    what = " and ".join(prepared.setup.variables[name].in_sentence for name in inputs)
    shortage = np.full(len(table), "", dtype=object)
    shortage[short] = [
        f"Has {what} for {first} and {second} years of the two periods; needs "
        f"{needed[0]} and {needed[1]}"
        for first, second in table.loc[short, ["years_before", "years_after"]].to_numpy()
    ]
    breaks = np.full(len(table), "", dtype=object)
    breaks[~short] = _breaks(prepared, ~short)
    excluded = (breaks != "") & prepared.spec.exclude_breaks
    unplaced = np.zeros(len(table), dtype=bool)
    for amount in prepared.change.data_vars.values():
        if "station" in amount.dims:
            unplaced |= amount.isnull().any(set(amount.dims) - {"station"}).to_numpy()
    out = [short, excluded, unplaced]
    table["status"] = np.select(out, ["too_few_years", "not_applicable", "not_applicable"], "")
    table["reason"] = np.select(out, [shortage, breaks, "No position, so no projection"], "")
    table["reason_code"] = np.select(out, ["too_few_years", "break", "no_position"], "")
    table["caution"] = np.where(table["status"] == "", breaks, "")
    return table


def _breaks(prepared: Preparation, stations: np.ndarray) -> np.ndarray:
    """Suspected breaks among the years that are read from the dataset itself."""
    dataset, inputs = prepared.dataset, prepared.setup.inputs
    years = prepared.first["year"].to_numpy()
    if prepared.source is dataset:
        years = np.append(years, prepared.unshifted["year"])
    judged = dataset[[n for name in inputs for n in (name, f"{name}_break") if n in dataset]]
    return suspected_breaks(judged.isel(station=stations), inputs, years.min(), years.max())


def station_checks(
    found: pd.DataFrame, screened: pd.DataFrame, prepared: Preparation
) -> pd.DataFrame:
    """The findings with the flags and cautions that hold for any decision."""
    if prepared.holds_all:
        return _without_change(found, prepared)
    checks = {code: has_flag(found, code) for code in FLAGS}
    checks |= {
        "break": screened["caution"] != "",
        "held": pd.Series(bool(prepared.held), found.index),
    }
    checks |= _weather_checks(found, screened, prepared)
    cautions = [screened["caution"], found["caution"]]
    if "agreement" in found:
        checks |= agreement_checks(found)
    if prepared.is_observed:
        sizes = screened["years_before"], screened["years_after"], found["permutations"]
        least = list(map(cache(smallest_p_value), *(size.astype(int).tolist() for size in sizes)))
        checks["undetectable"] = pd.Series(least, found.index) > FALSE_DISCOVERY_RATE * (1 + 1e-9)
        sentence = "With so few years or shuffles, no change could be detected, however large"
        cautions.append(checks["undetectable"].map({True: sentence, False: ""}))
    for code, advice in prepared.setup.undirected.items():
        found.loc[checks[code] & (found["advice"] != ""), ["advice", "direction"]] = advice, ""
    return found.assign(
        flags=flag_column(checks, len(found)),
        caution=[
            ". ".join(filter(None, texts))
            for texts in zip(*map(pd.Series.tolist, cautions), strict=True)
        ],
    )


def _weather_checks(
    found: pd.DataFrame, screened: pd.DataFrame, prepared: Preparation
) -> dict[str, pd.Series]:
    """How far the change in the weather itself can be believed. A what-if's is the user's own."""
    inputs, origin = prepared.setup.inputs, prepared.origin
    measured = origin == "observed" and not prepared.dataset.attrs.get("gridded")
    everywhere = {
        "station_wind": measured and "wind_speed" in inputs,
        "projected_wind": origin == "projection" and "wind_speed" in inputs,
        "past_rain": origin == "estimated" and "precipitation" in inputs,
    }
    checks = {code: pd.Series(failed, found.index) for code, failed in everywhere.items()}
    if measured:
        detected = found.index[found["status"] == "detected"]
        checks |= dict(neighbour_checks(prepared, detected).reindex(found.index, fill_value=False))
    if origin == "projection" and prepared.spec.decision.builds_for_drought:
        wetter = screened["precipitation_after"] > screened["precipitation_before"]
        relief = (found["direction"] == "down") | (found["regret"] + found["impact"] < 0)
        checks["less_for_more_rain"] = wetter & relief
    return checks


def _without_change(found: pd.DataFrame, prepared: Preparation) -> pd.DataFrame:
    """Keep only the first period's plan, since a cost of zero would claim no change."""
    what = listed([prepared.setup.variables[name].in_sentence for name in prepared.held])
    reason = f"The change in {what} is unknown, so only the first period's best choice is given"

    return found[found.columns.intersection(_TODAY)].assign(
        status="not_applicable", reason=reason, reason_code="unknown_change"
    )
