"""Numbers and findings as sentences. Plain text: pages escape it before they show it."""

import math
import re

import numpy as np
import pandas as pd

from data_pipelines.places import geography
from data_pipelines.results.result import NEGLIGIBLE, Result
from data_pipelines.spec.spec import Spec
from data_pipelines.wording import NO_SKILL, SUSPECTED_BREAK, counted

STATUS_LABELS = {
    "detected": "Change detected",
    "not_detected": "No change detected",
    "scenario": "Scenario",
    "suspect": "Suspect record",
    "not_applicable": "Does not apply",
    "too_few_years": "Too few years",
}
#: Names of countries that take "the" in a sentence.
_WITH_ARTICLE = re.compile(
    "^United |Republic|Islands|Territor|^Isle "
    "|^(Netherlands|Philippines|Bahamas|Gambia|Maldives|Comoros|Seychelles)$"
)


def statuses(rows: pd.DataFrame) -> pd.Series:
    """Keys of ``STATUS_LABELS``. To a reader, a suspect record is not one that "does not apply"."""
    return rows["status"].mask(rows["reason"].str.startswith(SUSPECTED_BREAK), "suspect")


def status(result: Result, station: str) -> str:
    return STATUS_LABELS[statuses(result.table.loc[[station]]).iloc[0]]


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def continued(sentence: str) -> str:
    """One of our sentences, to follow a comma or a colon."""
    return sentence[:1].lower() + sentence[1:]


def country_in_sentence(name: str) -> str:
    return f"the {name}" if _WITH_ARTICLE.search(name) else name


def number(value: float) -> str:
    """Two significant digits, or all of a whole number from 100 on. No cost is known better."""
    if value == 0:
        return "0"
    if not 1e-6 <= abs(value) < 1e12:
        return f"{value:.1e}".replace("-", "−")
    decimals = max(0, 1 - math.floor(math.log10(abs(float(f"{value:.2g}")))))
    return f"{value:,.{decimals}f}".replace("-", "−")


def rounded(values: pd.Series) -> pd.Series:
    """Three significant digits, for a table whose columns must still sort as numbers."""
    return values.map(lambda value: float(f"{value:.3g}"))


def percent(share: float) -> str:
    return "under 0.001%" if 0 < share < 1e-5 else f"{number(100 * share)}%"


def period(years: str) -> str:
    """A period for a sentence or a legend. A long list of years is cut short."""
    parts = years.replace("-", "–").split(",")
    return ", ".join(parts if len(parts) <= 3 else [*parts[:2], "…", parts[-1]])


def scenario(spec: Spec) -> str:
    """Such as "2000–2019 made 2 °C warmer and 10% drier"."""
    assert spec.scenario
    shifts = [
        f"{abs(amount):g}{unit} {more if amount > 0 else less}"
        for amount, unit, more, less in (
            (spec.scenario.warming, " °C", "warmer", "cooler"),
            (spec.scenario.rain_percent, "%", "wetter", "drier"),
            (spec.scenario.wind_percent, "%", "windier", "calmer"),
        )
        if amount
    ]
    years = period(spec.after) + (" in the second dataset" if spec.scenario.dataset else "")
    return f"{years} made {listed(shifts)}" if shifts else years


def listed(things: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(things[:-1]), things[-1]]))


def period_names(spec: Spec) -> dict[str, str]:
    """The periods as a legend has them."""
    return {
        "before": period(spec.before),
        "after": "Scenario" if spec.scenario else period(spec.after),
    }


def title(spec: Spec) -> str:
    second = scenario(spec) if spec.scenario else period(spec.after)
    return f"{spec.decision.title}, {period(spec.before)} against {second}"


def cost(regret: float, share: float, result: Result) -> str:
    """Such as "0.35 USD/MWh (0.4% of the cost of electricity)"."""
    amount = f"{number(regret)} {result.unit}"
    if np.isnan(share):
        return amount
    negligible = ", which is negligible" if share < NEGLIGIBLE else ""
    return f"{amount} ({percent(share)} of {result.spec.decision.stake}){negligible}"


def placed_finding(result: Result) -> str:
    """The finding, which names the country if all the stations are in one."""
    code, *others = result.table["country"].unique()
    if others or not code or result.spec.scenario:
        return finding(result)
    return f"In {country_in_sentence(geography.country_name(code))}, {continued(finding(result))}"


def quotation(result: Result) -> str:
    """The finding for someone who will not see the page: with its doubts and its source."""
    source = f"Source: hdiv, on the dataset “{result.about['dataset_title']}”."
    priced = result.spec.decision.has_action and len(result.changed)
    scope = ["This is the cost of not adapting, not the whole damage."] if priced else []
    return " ".join([placed_finding(result), *doubts(result), *scope, source])


def finding(result: Result) -> str:
    """The result in one sentence."""
    spec, tested, detected = result.spec, len(result.tested), result.changed
    if not tested:
        reasons = result.table["reason"]
        passed = reasons[result.table["status"] == "not_applicable"]
        reason = (passed if len(passed) else reasons).mode()[0]
        return f"No station could be tested. The usual reason: {continued(reason)}."
    span = f"From {period(spec.before)} to {period(spec.after)}"
    among = "the one station" if tested == 1 else f"the {tested:,} stations"
    if spec.scenario:
        span = f"Scenario: from {period(spec.before)} to {scenario(spec)}"
    if spec.scenario and not spec.decision.has_action:
        size = number(result.tested["h_divergence"].median())
        return f"{span}, the typical change in weather at {among} would be {size} on a scale to 2."
    subject = f"the best {spec.decision.choice}" if spec.decision.has_action else "the weather"
    if detected.empty:
        where = among if tested == 1 else f"any of {among}"
        if spec.scenario:
            return f"{span}, the best {spec.decision.choice} would not change at {where}."
        return f"{span}, no change in {subject} was detected at {where} tested."
    if len(detected) < tested:
        among = f"{len(detected):,} of {among}"
    elif tested > 1:
        among = f"all of {among}"
    if not spec.decision.has_action:
        return f"{span}, the weather changed by more than chance at {among} tested."
    price = cost(detected["regret"].median(), detected["regret_share"].median(), result)
    typically = "" if len(detected) == 1 else "typically "
    if spec.scenario:
        return (
            f"{span}, the best {spec.decision.choice} would change at {among}; keeping the old one "
            f"there would {typically}cost {price}."
        )
    return (
        f"{span}, the weather changed the best {spec.decision.choice} at {among} tested; keeping "
        f"the old one there {typically}costs {price}."
    )


def qualifications(result: Result) -> list[str]:
    """All that must be read with the finding."""
    return [*left_out(result), *doubts(result), *notes(result)]


def left_out(result: Result) -> list[str]:
    """A sentence that counts the stations without a result, if there are any."""
    counts = statuses(result.table).value_counts()
    reasons = {
        "too_few_years": "with too few years",
        "suspect": "with a suspected change of instrument or reporting",
        "not_applicable": "where the decision does not apply",
    }
    parts = [f"{counted(counts[s], 'station')} {why}" for s, why in reasons.items() if s in counts]
    return [f"Not tested: {'; '.join(parts)}."] if parts else []


def notes(result: Result) -> list[str]:
    """How the analysis was run, such as with which model and over which months."""
    return [comment] if (comment := str(result.about["comment"])) else []


def doubts(result: Result) -> list[str]:
    """Reasons not to believe the changes that were detected."""
    detected, sentences = result.changed, []
    if weak := int(detected["caution"].str.contains(NO_SKILL).sum()):
        sentences.append(
            f"At {_some_of(weak, len(detected))}, the change rests on a crop for which the "
            "model has shown no skill: it may do no better than a guess without weather."
        )
    if kept := int(detected["caution"].str.contains(SUSPECTED_BREAK).sum()):
        sentences.append(
            f"At {_some_of(kept, len(detected))}, the record has a suspected change of instrument "
            "or reporting, which may be all that was detected."
        )
    if not result.spec.comparison.statistic.is_cost:
        sentences.append(
            "With the advanced choice of φ or estimator, the number that is tested is not a cost "
            "of not adapting, and a detected change need not mean a new best choice."
        )
    return sentences


def _some_of(count: int, detected: int) -> str:
    if count < detected:
        return f"{count:,} of the {detected:,} stations with a change"
    return "the station with a change" if count == 1 else "every station with a change"


def station_finding(row: pd.Series, result: Result) -> str:
    """What happened at one station."""
    choice = result.spec.decision.choice
    if row["reason"]:
        return f"{row['reason']}."
    if not result.spec.decision.has_action:
        doubt = ", which could be chance" if row["status"] == "not_detected" else ""
        return f"{row['advice']}{doubt}."
    if not row["advice"]:
        return f"The best {choice} is the same in both periods."
    if row["status"] != "not_detected":
        costs = "would cost" if result.spec.scenario else "costs"
        price = cost(row["regret"], row["regret_share"], result)
        return f"{row['advice']}. Not doing so {costs} {price}."
    if row["p_value"] <= 0.05:
        return (
            f"The best {choice} differs between the periods, but among {len(result.tested):,} "
            "stations some will differ this much by chance."
        )
    return f"The best {choice} differs between the periods, but no more than it could by chance."


def chance(row: pd.Series, result: Result) -> str:
    """A station's test, explained."""
    shuffles = int(row["permutations"])
    matches = round(row["p_value"] * (shuffles + 1)) - 1
    redraws = f" The best choice changed in {row['change_share']:.0%} of redraws of each period."
    how_many = {0: "None", shuffles: "All"}.get(matches, f"{matches:,}")
    return (
        f"The years were dealt to the two periods at random {counted(shuffles, 'time')}. "
        f"{how_many} of those shuffles gave a number as large as the real one "
        f"(p = {number(row['p_value'])}). Among stations with this much evidence or more, about "
        f"{percent(row['q_value'])} would be false alarms; a change counts as detected at 10% or "
        f"less.{redraws if result.spec.decision.has_action else ''}"
    )


def cost_context(row: pd.Series, name: str, result: Result) -> str:
    """What goes with one of a station's three costs: its share, its range and its chance level."""
    parts = []
    if row["stake"] > 0 and row[name] and result.spec.decision.has_action:
        parts.append(f"{percent(row[name] / row['stake'])} of {result.spec.decision.stake}.")
    if not result.spec.scenario:
        low, high = number(row[f"{name}_low"]), number(row[f"{name}_high"])
        parts.append(f"Likely range (90%): {low} to {high} {result.unit}.")
        if name == "h_divergence":
            parts.append(f"Chance alone can give {number(row['chance_level'])} {result.unit}.")
    return " ".join(parts)


def advice(rows: pd.DataFrame) -> pd.Series:
    """What to change, kept back where the difference may be chance."""
    return rows["advice"].where(rows["status"] != "not_detected", "")
