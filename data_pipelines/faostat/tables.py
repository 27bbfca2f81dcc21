"""Tables with one row per country, crop and year.

``attrs["dropped"]`` counts, by reason, the file's values that are not behind any row. A value is
a row of a long file, or one year's cell of a wide one.
"""

from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from data_pipelines.errors import UserError
from data_pipelines.faostat.codes import CHINA_TOTAL, CROPS
from data_pipelines.faostat.elements import LOCAL_CURRENCY, PRICE_INDEX, Measure
from data_pipelines.faostat.files import find_table
from data_pipelines.faostat.layout import KEY_COLUMNS
from data_pipelines.faostat.observations import Observations, read_observations

YIELD_TOLERANCE = 0.05
"""How far a published yield may be from production ÷ area, beyond the rounding of those two."""


def is_faostat(path: Path) -> bool:
    """Whether the file starts like a FAOSTAT table, of any subject, or like one of ours."""
    try:
        return bool(find_table(Path(path)))
    except UserError:
        return False


def read_production(path: Path, *, official_only: bool = False) -> pd.DataFrame:
    """Columns country (alpha-3), crop_code (FAO item), year, area_ha and yield_t_ha.

    The yield is the published one, or else production ÷ area. The area is NaN where the file has
    a yield alone. ``official_only`` leaves out estimated and imputed values, which may not
    respond to weather.
    """
    path = Path(path)
    return _production(read_observations(path), path.name, official_only=official_only)


def read_prices(path: Path) -> pd.DataFrame:
    """Columns country, crop_code, year and price_usd_t: yearly farm-gate prices, nominal."""
    path = Path(path)
    return _prices(read_observations(path), path.name)


def read_table(path: Path) -> pd.DataFrame:
    """Production or prices, whichever the file holds."""
    path = Path(path)
    found = read_observations(path)
    is_price = found.values["measure"] == Measure.PRICE
    if is_price.any() and not is_price.all():
        raise UserError(f"{path.name} holds both production and prices. Save each on its own.")
    if is_price.any() or _has_other_prices(found.dropped):
        return _prices(found, path.name)
    return _production(found, path.name, official_only=False)


def _has_other_prices(dropped: Counter[str]) -> bool:
    return bool(dropped[LOCAL_CURRENCY.reason] or dropped[PRICE_INDEX.reason])


def _keep(values: pd.DataFrame, kept: pd.Series, reason: str, found: Observations) -> pd.DataFrame:
    found.dropped[reason] += int((~kept).sum())
    return values if kept.all() else values[kept]


def _by_measure(values: pd.DataFrame, found: Observations, name: str) -> pd.DataFrame:
    """One column for each measure. Repeats must agree, since nothing says which is right."""
    values = _keep(values, values["value"] > 0, "zero or negative", found)
    keys = [*KEY_COLUMNS, "measure"]
    repeated = values.duplicated(keys)
    if repeated.any():
        first = values.groupby(keys, observed=True)[["value", "line"]].transform("first")
        differs = ~np.isclose(values["value"], first["value"], rtol=1e-9, atol=0)
        if differs.any():
            row, other = values[differs].iloc[0], first[differs].iloc[0]
            raise UserError(
                f"{name}, rows {other['line']:.0f} and {row['line']}: two different values for "
                f"the {Measure(row['measure']).name.lower()} of "
                f"{CROPS[row['crop_code']].name.lower()} in {row['country']} in {row['year']}. "
                "Keep one of them."
            )
    values = _keep(values, ~repeated, "repeated", found)
    wide = values.pivot(index=KEY_COLUMNS, columns="measure", values="value")
    return wide.reindex(columns=list(map(int, Measure)))


def _finish(table: pd.DataFrame, found: Observations, name: str, wanted: str) -> pd.DataFrame:
    dropped = dict((+found.dropped).most_common())
    if table.empty:
        counts = "; ".join(f"{reason} ({count:,})" for reason, count in list(dropped.items())[:5])
        advice = " Choose 'China, mainland' for China." if CHINA_TOTAL.reason in dropped else ""
        left_out = f" Left out: {counts}." if counts else ""
        raise UserError(f"{name} has no {wanted}.{left_out}{advice}")
    table = table.reset_index().astype({"country": "str", "crop_code": "int64", "year": "int64"})
    table = table.sort_values(KEY_COLUMNS, ignore_index=True)
    table.attrs["dropped"] = dropped
    return table


def _production(found: Observations, name: str, *, official_only: bool) -> pd.DataFrame:
    values = _keep(found.values, found.values["measure"] != Measure.PRICE, "price", found)
    if values.empty and (found.dropped["price"] or _has_other_prices(found.dropped)):
        raise UserError(
            f"{name} holds prices, not yields. Use FAOSTAT's 'Crops and livestock products' (QCL)."
        )
    if official_only:
        if not found.has_flags:
            raise UserError(f"{name} has no flags, so its official figures cannot be told apart.")
        values = _keep(values, values["official"], "not an official figure", found)
    wide = _by_measure(values, found, name)
    area, tonnes, published = (wide[m] for m in (Measure.AREA, Measure.PRODUCTION, Measure.YIELD))
    # Area and production are published in whole units, which matters for the smallest harvests.
    lowest = (tonnes - 0.5) / (area + 0.5) * (1 - YIELD_TOLERANCE)
    highest = (tonnes + 0.5) / (area - 0.5).clip(lower=0) * (1 + YIELD_TOLERANCE)
    contradicted = (published < lowest) | (published > highest)
    yields = published.fillna(tonnes / area)
    for reason, lost in [
        ("yield disagrees with production ÷ area", contradicted),
        ("area or production without the other", yields.isna()),
    ]:
        found.dropped[reason] += int(wide[lost].count().sum())
    table = pd.DataFrame({"area_ha": area, "yield_t_ha": yields.round(6)})
    wanted = "yield, or area harvested and production, of a crop in a present-day country"
    return _finish(table[~contradicted & yields.notna()], found, name, wanted)


def _prices(found: Observations, name: str) -> pd.DataFrame:
    values = _keep(found.values, found.values["measure"] == Measure.PRICE, "not a price", found)
    if values.empty and _has_other_prices(found.dropped):
        raise UserError(
            f"{name} has prices only in local currency or as an index, which cannot be compared "
            "between countries. From FAOSTAT's 'Producer Prices' (PP), choose 'Producer Price "
            "(USD/tonne)'."
        )
    if values.empty and found.dropped["not a price"]:
        raise UserError(
            f"{name} holds production, not prices. Use FAOSTAT's 'Producer Prices' (PP)."
        )
    table = pd.DataFrame({"price_usd_t": _by_measure(values, found, name)[Measure.PRICE]})
    wanted = "yearly price in US dollars of a crop in a present-day country"
    return _finish(table, found, name, wanted)
