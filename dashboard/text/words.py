"""Numbers, periods and places in words. Plain text: pages escape it before they show it."""

import re

import numpy as np
import pandas as pd

from dashboard.text.phrases import number, period, under_pathway
from data_pipelines.results.grades import OF_MEMBERS, has_flag, is_sound, without
from data_pipelines.results.result import NEGLIGIBLE, Result
from data_pipelines.spec.spec import Spec
from data_pipelines.wording import counted as counted
from data_pipelines.wording import listed

#: In the order of a ranking. "detected" to "undetectable" need observed years.
STATUS_LABELS = {
    "changes": "Clear change",
    "untested": "Needs the dataset",
    "detected": "Change detected",
    "not_detected": "No change detected",
    "doubtful": "Doubtful change",
    "undetectable": "Too little data to tell",
    "negligible": "Negligible change",
    "holds": "No change",
    "unsure": "Too uncertain to say",
    "unknown": "Change unknown",
    "suspect": "Suspect record",
    "not_applicable": "Does not apply",
    "too_few_years": "Too few years",
    "no_data": "No data",
}
WHAT_IF = "What if: "
#: Names of countries that take "the" in a sentence.
_WITH_ARTICLE = re.compile(
    "^United |Republic|Islands|Territor|^Isle "
    "|^(Netherlands|Philippines|Bahamas|Gambia|Maldives|Comoros|Seychelles)$"
)


def statuses(rows: pd.DataFrame, result: Result | None = None) -> pd.Series:
    """Keys of ``STATUS_LABELS``, for stations or, with their ``result``, for regions."""
    status, sound = rows["status"], is_sound(rows)
    if "reason_code" in rows:
        reasons, changed = rows["reason_code"], rows["changed"].astype(bool)
    else:
        assert result is not None
        least = NEGLIGIBLE * rows["stake"] * result.spec.decision.has_action
        reasons, changed = pd.Series("", rows.index), rows["regret"] > least
    by_construction, found = status == "scenario", status.isin(["detected", "untested"])
    cases = {
        "suspect": reasons == "break",
        "unknown": reasons == "unknown_change",
        "undetectable": (status == "not_detected") & has_flag(rows, "undetectable"),
        "doubtful": found & changed & ~sound,
        # That the old plan holds can be firm although members disagree on a tiny gain.
        "unsure": by_construction & ~sound.where(changed, is_sound(without(rows, OF_MEMBERS))),
        "changes": by_construction & changed,
        "holds": by_construction & (rows["regret"] == 0),
        "negligible": (found | by_construction) & ~changed,
    }
    masks = [case.to_numpy(bool) for case in cases.values()]
    return pd.Series(np.select(masks, list(cases), status.to_numpy(str)), rows.index)


def is_unknown(result: Result) -> bool:
    """Whether the change in the weather is unknown, so that there is only the first best plan."""
    return bool((result.table["reason_code"] == "unknown_change").any())


def members(result: Result) -> str:
    return "climate models" if result.origin == "projection" else "draws of the estimated change"


def place(result: Result) -> str:
    """What a row of the result stands for."""
    return "province" if result.is_simulated else "station"


def thing(result: Result) -> str:
    """What may have changed: the best choice, or the weather where there is nothing to choose."""
    decision = result.spec.decision
    return f"the best {decision.choice}" if decision.has_action else "the weather"


def at(result: Result) -> str:
    return "in" if result.is_simulated else "at"


def is_past(result: Result) -> bool:
    """Whether the change has happened, and is not only a possible one."""
    return result.origin in ("observed", "estimated")


def costs(result: Result) -> str:
    """The verb: "costs" for a past change, and "would cost" for a possible one."""
    return "costs" if is_past(result) else "would cost"


def saves(result: Result) -> str:
    return "saves" if is_past(result) else "would save"


def status(result: Result, station: str) -> str:
    return STATUS_LABELS[statuses(result.table.loc[[station]]).iloc[0]]


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def country_in_sentence(name: str) -> str:
    return f"the {name}" if _WITH_ARTICLE.search(name) else name


def rounded(values: pd.Series, digits: int = 3) -> pd.Series:
    """A few significant digits, for a table whose columns must still sort as numbers."""
    return values.map(lambda value: float(f"{value:.{digits}g}"))


def percent(share: float) -> str:
    return "under 0.001%" if 0 < share < 1e-5 else f"{number(100 * share)}%"


def second_climate(spec: Spec) -> str:
    """Such as "2000–2019", "2000–2019 made 2 °C warmer" or "a world 3 °C warmer"."""
    if projection := spec.projection:
        if projection.warming_level is not None:
            return f"a world {projection.warming_level:g} °C warmer than before industry"
        return under_pathway(str(projection.period), str(projection.pathway))
    if not spec.scenario:
        return period(spec.after)
    shifts = [
        f"{abs(amount):g}{unit} {more if amount > 0 else less}"
        for amount, unit, more, less in (
            (spec.scenario.warming, " °C", "warmer", "cooler"),
            (spec.scenario.rain_percent, "%", "wetter", "drier"),
            (spec.scenario.wind_percent, "%", "windier", "calmer"),
        )
        if amount
    ]
    years = "the same years" if spec.after == spec.before else period(spec.after)
    years += " in the second dataset" if spec.scenario.dataset else ""
    return f"{years} made {listed(shifts)}" if shifts else years


def period_names(spec: Spec) -> dict[str, str]:
    """The periods as a legend has them."""
    after = "What if" if spec.scenario else period(spec.after)
    if projection := spec.projection:
        after = period(projection.period or f"At {projection.warming_level:g} °C")
    return {"before": period(spec.before), "after": after}


def title(spec: Spec) -> str:
    return f"{spec.decision.title}, {climates(spec)}"


def climates(spec: Spec) -> str:
    return f"{period(spec.before)} against {second_climate(spec)}"


def span(result: Result) -> str:
    """The opening of a finding, which names the two climates."""
    text = f"from {period(result.spec.before)} to {second_climate(result.spec)}"
    lead = {"what-if": WHAT_IF, "estimated": "On simulated years, "}.get(result.origin, "")
    return capitalised(lead + text)


def cost(regret: float, share: float, result: Result) -> str:
    """Such as "0.35 USD/MWh (0.4% of the cost of electricity)"."""
    amount = f"{number(regret)} {result.unit}"
    if np.isnan(share):
        return amount
    negligible = ", which is negligible" if share < NEGLIGIBLE else ""
    return f"{amount} ({percent(share)} of {result.spec.decision.stake}){negligible}"


def range_label(result: Result) -> str:
    return "Range of the models (90%)" if result.origin == "projection" else "Likely range (90%)"


def advice(rows: pd.DataFrame) -> pd.Series:
    """What to change, kept back where the gain is negligible, may be chance or is graded low."""
    return rows["advice"].where(rows["changed"] & is_sound(rows), "")
