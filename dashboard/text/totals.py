"""Totals in money and the cost of waiting, with what they rest on. Plain text, like ``words``.

Each function takes a station's or a region's row, and gives "" where it has nothing to say.
"""

import pandas as pd

from dashboard.text import phrases, standards, words
from dashboard.text.phrases import amount
from data_pipelines.analysis.outlook.place import pathway_of
from data_pipelines.analysis.totals import given_amounts, unused_amounts
from data_pipelines.climate.pathways import PATHWAYS
from data_pipelines.results.columns import WAITS
from data_pipelines.results.grades import is_sound, of_damage
from data_pipelines.results.result import NEGLIGIBLE, Result
from data_pipelines.wording import listed

_MOST_NAMED = 5


def money(value: float) -> str:
    """Such as "200 million USD"."""
    return f"{'−' * bool(value < 0)}{amount(value)} USD"


def span(row: pd.Series, name: str, sign: int = 1) -> str:
    """A total's range, in brackets after a space."""
    if pd.isna(row[f"{name}_low"]):
        return ""
    low, high = sorted(sign * row[f"{name}_{end}"] for end in ("low", "high"))
    return f" ({money(low).removesuffix(' USD')} to {money(high).removesuffix(' USD')})"


def totals(row: pd.Series, result: Result) -> str:
    """The damage, and the part that another plan avoids. An observed change must be detected."""
    if pd.isna(damage := row["damage_total"]):
        return ""
    start = f"For {amount(row['exposure'])} {row['exposure_unit']}"
    if not is_sound(of_damage(row.to_frame().T.infer_objects())).item():
        return ""
    if result.is_observed and row["status"] != "detected":
        return _of_standard(row, result, f"{start}, keeping")
    sign = -1 if damage < 0 else 1
    verb = words.saves(result) if sign < 0 else words.costs(result)
    text = (
        f"{start}, the change in climate {verb} {money(abs(damage))} a year"
        f"{span(row, 'damage_total', sign)} under the old plan."
    )
    if is_advised := row["regret_total"] > 0 and standards.is_sound(row):
        text += (
            f" The best plan would {'gain a further' if sign < 0 else 'win back'} "
            f"{money(row['regret_total'])} a year{span(row, 'regret_total')}."
        )
    if pd.notna(row["damage_total_low"]):
        text += f" Brackets hold the middle 90% of the {words.members(result)}."
        if is_advised and row["regret_total_low"] < 0:
            text += " In some of them the old plan does better."
    return f"{text} {_of_standard(row, result, 'Keeping')}".strip()


def _of_standard(row: pd.Series, result: Result, start: str) -> str:
    if not row["current_cost_total"] > 0:
        return ""
    return (
        f"{start} {standards.standard_name(result)} {words.costs(result)} "
        f"{money(row['current_cost_total'])} a year more than the best plan."
    )


def assumptions(row: pd.Series, result: Result) -> str:
    """What a total rests on."""
    exposure = result.spec.decision.exposure()
    if exposure is None or pd.isna(row["exposure"]):
        return ""
    sentences = [exposure.assumptions, exposure.estimate * result.is_simulated]
    if given := given_amounts(result):
        sentences.append(f"You gave the amount for {_places(list(given), result)}.")
    if row.get("tested", 1) < row.get("stations", 1) or (given and not result.is_simulated):
        sentences.append(f"Only {words.place(result)}s with a result and an amount are counted.")
    return " ".join(filter(None, [*sentences, "Prices are today's."]))


def _places(keys: list[str], result: Result) -> str:
    names = [str(result.table["name"].get(key, key)) for key in keys[:_MOST_NAMED]]
    rest = len(keys) - len(names)
    return listed([*names, f"{rest:,} more"] if rest else names)


def unused(result: Result) -> str:
    """The amounts in the spec that no total uses."""
    if not (places := unused_amounts(result)):
        return ""
    return (
        f"The amount given for {_places(places, result)} is not used: this run has no result for a "
        "whole place of that name or code."
    )


def waiting(row: pd.Series, result: Result) -> str:
    """The present value of waiting. It needs ``with_waiting``, and a loss that adds up."""
    spec, name = result.spec, standards.standard_name(result)
    if pd.isna(row["waiting_20"]) or spec.decision.kind == "drainage":
        return ""
    if row["waiting_20"] < NEGLIGIBLE * row["stake"]:
        return f"Keeping {name} for another 20 years would cost next to nothing."
    if pd.notna(row["waiting_20_total"]):
        costs = [money(row[f"{column}_total"]) for column in WAITS]
    else:
        unit = result.unit.removesuffix(" a year").replace("/MWh", "/MWh of yearly demand")
        costs = [f"{phrases.number(row[column])} {unit}" for column in WAITS]
    has_margin = standards.is_generous(row, result) and not row["expires"] < spec.waiting_from + 10
    spare = " That includes paying for more than is needed." * has_margin
    each = listed(
        [f"{cost} for {years} years" for cost, years in zip(costs, WAITS.values(), strict=True)]
    )
    return (
        f"Waiting with {name} would cost {each}.{spare} These are present values in "
        f"{spec.waiting_from} at {spec.discount_percent:g}% a year, under "
        f"{phrases.continued(PATHWAYS[pathway_of(spec)])}, and leave out what the change costs."
    )


def findings(row: pd.Series, result: Result) -> list[str]:
    """All that there is to say of a place's standard and money, for a command or a report."""
    money_said = list(filter(None, [totals(row, result), waiting(row, result)]))
    basis = assumptions(row, result) if money_said else ""
    return list(
        filter(None, [*standards.findings(row, result), *money_said, basis, unused(result)])
    )
