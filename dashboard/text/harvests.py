"""The harvest at risk as sentences and as a table for reading. Plain text, like ``words``."""

import numpy as np
import pandas as pd
import xarray as xr

from dashboard.text import phrases, words
from dashboard.text.phrases import amount
from data_pipelines.crops.season import name_season
from data_pipelines.crops.stress.traits import UNDERSTATED
from data_pipelines.decisions.crops.shares import CropShares
from data_pipelines.places import geography
from data_pipelines.results import harvests as sums
from data_pipelines.results.result import Result

HELD_FIXED = (
    "Carbon dioxide and prices are held fixed. New irrigation, other varieties and other sowing "
    "dates are not modelled, and could recover more than moving land does."
)
#: A change below this share of the harvest is no basis for a ratio.
SMALL_CHANGE = 0.005
#: A change below this share of the harvest would be printed as 0%.
NO_CHANGE = 0.0005
#: A season is named without "varies" when this share of the crop has it.
ONE_SEASON = 0.75


def unsigned(share: float) -> str:
    """Such as "8.2%" or "14%"."""
    return f"{abs(share):.{0 if abs(share) >= 0.0995 else 1}%}"


def signed(share: float) -> str:
    """Such as "−8.2%" or "+14%"."""
    return f"{'−' if share < 0 else '+'}{unsigned(share)}" if abs(share) >= NO_CHANGE else "0%"


def compared(share: float) -> str:
    """Such as "8.2% lower" or "almost unchanged"."""
    if abs(share) < NO_CHANGE:
        return "almost unchanged"
    return f"{unsigned(share)} {'lower' if share < 0 else 'higher'}"


def _total(value: float, result: Result) -> str:
    """A loss times hectares, with its unit."""
    if result.spec.decision.model_dump().get("value") == "calories":
        return f"{amount(value * 1e6)} kcal a year"
    return f"{amount(value)} USD a year"


def _country(result: Result, harvests: xr.Dataset) -> str:
    """The code of the one country that the harvests are in, or ""."""
    code, *others = result.table.loc[np.unique(harvests["station"]), "country"].unique()
    return "" if others else code


def headline(result: Result, harvests: xr.Dataset, place: str = "") -> str:
    """What happens to the harvest as a whole, if farming stays as it is.

    Without the name of a ``place``, one country's stations or provinces go by its name.
    """
    whole, code = sums.overall(harvests), _country(result, harvests)
    lost, size = whole["loss"] > 0, f"{amount(whole['loss'])} {result.unit}"
    if not np.isnan(whole["loss_total"]):
        size = f"{_total(whole['loss_total'], result)}, or {size.removesuffix(' a year')}"
    where = f" in {place}" if place else ""
    if not place and code:
        country = words.country_in_sentence(geography.country_name(code))
        if not result.is_simulated:
            where = f" at the stations in {country}"
        else:
            where = f" in {country if len(result.table) > 1 else result.table['name'].iloc[0]}"
    verb = "is" if words.is_past(result) else "would be"
    if whole["change_low"] < 0 < whole["change_high"]:
        return f"{words.span(result)}, the modelled harvest{where} shows no clear loss or gain."
    return (
        f"{words.span(result)}, the modelled harvest{where} {verb} {compared(whole['change'])}: "
        f"a {'loss' if lost else 'gain'} of {size}."
    )


def spread(result: Result, harvests: xr.Dataset) -> str:
    """The members' range, or why there is none."""
    whole = sums.overall(harvests)
    if result.is_observed:
        return "Some or all of that may be the luck of the weather in the two periods."
    if np.isnan(whole["change_low"]):
        return ""
    ends = f"{signed(whole['change_low'])} to {signed(whole['change_high'])}"
    if result.origin == "estimated":
        return f"The error in the estimated change of climate allows {ends}."
    return f"Nine in ten climate models give {ends}, which leaves out the crop model's own error."


def worst_crop(harvests: xr.Dataset) -> str:
    """The crop with most of the loss, or "" if there is only one or none loses."""
    crops = sums.by_crop(harvests)
    losses = crops["loss"] * crops["share"]
    if len(crops) < 2 or losses.max() <= 0:
        return ""
    name = losses.idxmax()
    if (change := crops.loc[name, "change"]) > -NO_CHANGE:
        return ""
    return f"The largest loss is in {name.lower()}, with {unsigned(change)} less on a hectare."


def recovered(result: Result, harvests: xr.Dataset) -> str:
    """What moving land would do about it, and how that depends on the elasticity."""
    decision, whole = result.spec.decision, sums.overall(harvests)
    if not isinstance(decision, CropShares) or not harvests["candidate"].any():
        return ""
    low, high = decision.parameters()["elasticity"].plausible or (0, 0)
    gains = [sums.recoverable(harvests, each) for each in (decision.elasticity, low, high)]
    is_loss = whole["change"] < -SMALL_CHANGE
    if is_loss and max(gains) < 0.01 * whole["loss"]:
        return "Moving land between crops would recover under 1% of that loss."
    if not is_loss and max(gains) <= 1e-4 * whole["value"]:
        return "Moving land between the main crops would gain next to nothing."
    if is_loss:
        found, least, most = (words.percent(gain / whole["loss"]) for gain in gains)
        start = f"Moving land between crops would recover {found} of that loss"
    else:
        found, least, most = (phrases.number(gain) for gain in gains)
        start = f"Moving land between crops would gain {found} {result.unit}"
    return (
        f"{start}: from {least} if land moves reluctantly to {most} if it moves readily "
        f"(elasticities of {decision.elasticity:g}, {low:g} and {high:g})."
    )


def coverage(result: Result, harvests: xr.Dataset) -> str:
    """How much of the country's farming the modelled crops are."""
    code = _country(result, harvests)
    return coverage_of(code, float(harvests["coverage"][0]) if code else np.nan)


def coverage_of(code: str, share: float) -> str:
    """``coverage`` for a country, from its share or NaN."""
    if np.isnan(share):
        return "Only the crops listed are counted."
    country = words.country_in_sentence(geography.country_name(code))
    if share > 1:
        return (
            f"The modelled crops are harvested on an area {share:.0%} the size of the cropland of "
            f"{country}, as some fields give two harvests a year. Other crops are not counted."
        )
    part = f"{share:.0%}" if share >= 0.005 else "under 1%"
    return f"The modelled crops cover {part} of the cropland of {country}. The rest is not counted."


def doubts(harvests: xr.Dataset) -> list[str]:
    """On the main crops for which the model has little skill, or is known to be off."""
    crops = sums.by_crop(harvests).drop(sums.OTHERS, errors="ignore")
    worth = crops["share"] * crops["value"]
    crops, sentences = crops[worth >= 0.1 * worth.sum()], []
    if weak := crops.index[crops["skilled"] < 0.5].str.lower().tolist():
        sentences.append(
            f"The model has little skill here for {words.listed(weak)}, so "
            f"{'that figure rests' if len(weak) == 1 else 'those figures rest'} on how crops "
            "answer the weather elsewhere."
        )
    seasonal = crops[crops["irrigated"].notna()]
    if low := seasonal.index.intersection(UNDERSTATED).str.lower().tolist():
        sentences.append(
            f"Published studies put the world's loss of {words.listed(low)} from warming at about "
            "twice this model's."
        )
    return sentences


def findings(result: Result, harvests: xr.Dataset) -> list[str]:
    """What to read under the ``headline``."""
    said = spread(result, harvests), worst_crop(harvests), recovered(result, harvests)
    return list(filter(None, said))


def summary(result: Result, stations: pd.Index | None = None) -> list[str]:
    """All of it as two paragraphs, for some stations or all. Empty without harvests there."""
    harvests = result.harvests
    if harvests is not None and stations is not None:
        harvests = sums.at_stations(harvests, stations)
    if harvests is None or not harvests.sizes["row"]:
        return []
    lead = [headline(result, harvests), *findings(result, harvests)]
    return [" ".join(lead), " ".join(caveats(result, harvests))]


def caveats(result: Result, harvests: xr.Dataset) -> list[str]:
    """What must be read with the findings."""
    return [*doubts(harvests), coverage(result, harvests), HELD_FIXED]


def season(row: pd.Series) -> str:
    """A row of ``by_crop``'s season, such as "May to September"."""
    if np.isnan(row["season_start"]):
        return ""
    if (row["season_start"], row["season_months"]) == (1, 12):
        return "Whole year"
    name = name_season(row["season_start"], int(row["season_months"]))
    return words.capitalised(name if row["season_share"] >= ONE_SEASON else f"varies; often {name}")


def crop_table(result: Result, harvests: xr.Dataset) -> pd.DataFrame:
    """A row of text for each crop. Columns that are unknown are left out."""
    crops = sums.by_crop(harvests)

    def lost(value: float) -> str:
        return amount(value) if value >= 0 else f"gain of {amount(value)}"

    table = pd.DataFrame({"Season": crops.apply(season, axis=1)})
    estimated = np.where(crops["mapped"] < 0.5, " (estimated)", "")
    if has_area := crops["area_ha"].notna().all():
        table["Area (ha)"] = crops["area_ha"].map(amount) + estimated
    else:
        table["Share of the land"] = crops["share"].map(words.percent)
    if crops["irrigated"].notna().all():
        table["Irrigated"] = crops["irrigated"].map("{:.0%}".format)
    table["Change in yield"] = crops["change"].map(signed)
    if crops["change_low"].notna().all():
        table["Range"] = crops["change_low"].map(signed) + " to " + crops["change_high"].map(signed)
    table[f"Lost ({result.unit})"] = crops["loss"].map(lost)
    if has_area:
        table[f"Lost in all ({result.unit.replace('/ha', '')})"] = crops["loss_total"].map(lost)
    table["Model's skill"] = np.where(crops["skilled"] >= 0.5, "Some", "Little")
    return table.rename_axis("Crop")
