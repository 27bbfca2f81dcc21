"""Codes for a result of version 1, which stored only sentences.

This is the only code that reads hdiv's own text. The patterns match what that version wrote, and
must not follow later changes of wording.
"""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from data_pipelines.decisions.base import ways
from data_pipelines.places.catalogue import LEVELS, regions_of
from data_pipelines.results.grades import flag_column, graded, has_flag
from data_pipelines.results.result import NEGLIGIBLE, Result, completed

_REASONS = {
    "break": "^Suspected break",
    "too_few_years": "^Has .* years of the two periods",
    "no_position": "^No position",
    "no_farmland": "^No farmland",
    "no_crops": "^No (crop )?statistics|^No .* crop is grown",
    "outside_model": "^Weather outside",
    "desert": "^Under .* mm of rain",
    "undefined": "^The formula has no value",
}
_CAUTIONS = {
    "break": "Suspected break",
    "no_skill": "The crop model has no skill",
    "outside_model": "where yields are held flat",
    "crops_left_out": "and so left out|Left out, as",
    "edge_of_choices": "largest on offer|the most on offer|lowest or highest",
    "doubtful_year": "weighs heavily",
    "beyond_table": "beyond the table's",
    "snow": "Snow and winter cloud",
}
_REGION_FLAGS = {
    "one_station": "Rests on one station",
    "dominant_station": "Rests mostly on one station",
    "thin_coverage": "Thin coverage",
    "no_farmland": "No farmland is mapped",
    "unplaced": "cannot be placed",
    "includes_russia": "Includes all of Russia",
}
#: How many numbers an action's name begins with, by decision.
_AMOUNTS = {"cooling": 1, "water": 1, "formula": 1, "energy-mix": 2, "energy-capacity": 2}
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?")


def upgraded(result: Result) -> Result:
    """A result of version 1 with today's columns."""
    table = result.table.copy()
    table["flags"] = _flags(result, table, "caution", _CAUTIONS)
    found = [table["reason"].str.contains(re.sub(r"\(", "(?:", p)) for p in _REASONS.values()]
    table["reason_code"] = np.select(found, list(_REASONS), "")
    moves = [_move(result, row) for row in table.to_dict("records")]
    table[["direction", "amount_before", "amount_after"]] = pd.DataFrame(moves, table.index)
    origin = "what-if" if result.spec.scenario else "observed"
    result = replace(result, about=result.about | {"origin": origin})
    result = replace(result, table=completed(table, result.inputs, result.spec))
    if reruns := result.sensitivity:
        material = reruns.regret.ge(NEGLIGIBLE * table["stake"].fillna(0), axis=0)
        result = replace(result, sensitivity=replace(reruns, changed=reruns.changed & material))
    return result if result.regions is None else replace(result, regions=_regions(result))


def _flags(
    result: Result, rows: pd.DataFrame, column: str, patterns: dict[str, str], **more: pd.Series
) -> list[str]:
    checks = {code: rows[column].str.contains(pattern) for code, pattern in patterns.items()} | more
    reads_wind = "wind_speed" in result.inputs and not result.spec.scenario
    return flag_column(checks | {"station_wind": rows["regret"].notna() & reads_wind}, len(rows))


def _move(result: Result, row: dict) -> tuple[str, float, float]:
    """The direction, and the amounts before and after."""
    kind, old, new = result.spec.decision.kind, row["action_before"], row["action_after"]
    if np.isnan(row["regret"]):
        return "", np.nan, np.nan
    if count := _AMOUNTS.get(kind):
        before, after = (
            np.array(_NUMBER.findall(action)[:count] or [0] * count, float) for action in (old, new)
        )
        first, second = (before[0], after[0]) if count == 1 else (np.nan, np.nan)
        return ways(np.array([before]), np.array([after]))[0], first, second
    direction = "" if old == new else f"{old}>{new}"
    if kind == "any-change":
        means = [[row[f"{n}_{p}"] for n in result.inputs] for p in ("before", "after")]
        (direction,) = ways(*np.array(means)[:, None])
    elif kind == "crop-shares" and (flow := re.search(" from (.*) to (.*)", row["advice"])):
        direction = ">".join(re.split(", | and ", crops)[0].capitalize() for crops in flow.groups())
    return direction, np.nan, np.nan


def _regions(result: Result) -> pd.DataFrame:
    assert result.regions is not None
    regions, changed = result.regions.copy(), result.table["changed"]
    stations = {r.code: r.stations for level in LEVELS for r in regions_of(result, level)}
    counts = {code: int(changed[ids].sum()) for code, ids in stations.items()}
    regions["changed"] = regions["code"].map(counts).fillna(0).astype(int)
    regions["damage"] = regions["regret"] + regions["impact"]
    # The stations' weights are not stored, so a region takes on a flag that half of them have.
    flagged = pd.DataFrame({code: has_flag(result.tested, code) for code in _CAUTIONS})
    shares = {code: flagged[flagged.index.isin(ids)].mean() for code, ids in stations.items()}
    shared = pd.DataFrame(shares, list(_CAUTIONS)).T.reindex(regions["code"]) >= 0.5
    regions["flags"] = _flags(result, regions, "flag", _REGION_FLAGS, **shared)
    return regions.assign(grade=graded(regions), exposure_unit="")
