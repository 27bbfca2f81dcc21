"""A plan or standard as an engineer asks about it. Plain text, like ``words``.

Each function takes a station's or a region's row, and gives "" where it has nothing to say.
"""

import pandas as pd

from dashboard.text import phrases, words
from data_pipelines.analysis.outlook.place import as_projection, pathway_of
from data_pipelines.climate.pathways import PATHWAYS
from data_pipelines.decisions.cooling import Cooling
from data_pipelines.decisions.drainage import Drainage
from data_pipelines.decisions.water import Water
from data_pipelines.results import grades
from data_pipelines.results.result import NEGLIGIBLE, Result

_STANDARDS = {
    "cooling": "the design temperature of {:g} °C",
    "water": "a backup for {:g}% of demand",
    "drainage": "a design for the 1-in-{:g}-year storm",
    "table": "the option “{}”",
    "formula": "the choice a = {:g}",
}
#: What fails where no standard is stated, and how it fails.
_FAILURES = {
    "cooling": ("the old design temperature", "{} is exceeded in"),
    "water": ("the old backup", "with {}, supply falls short of demand in"),
    "drainage": ("", "{} overflows in"),
    "table": ("", "another option beats {} in"),
    "formula": ("", "with {}, the loss is as bad as in the first period's worst tenth in"),
}


def standard_name(result: Result) -> str:
    """The standard in force, or else today's plan, to stand in a sentence."""
    decision = result.spec.decision
    if decision.standard is None:
        return f"the plan made for {phrases.period(as_projection(result.spec).before)}"
    return _STANDARDS[decision.kind].format(decision.standard)


def is_sound(row: pd.Series) -> bool:
    """Whether a row's advice may be given. An observed change must have been detected."""
    trusted = grades.is_sound(row.to_frame().T).item()
    return bool(trusted) and row["status"] in ("detected", "scenario")


def _hours(count: float) -> str:
    return "under 1" if count < 1 else f"{float(f'{count:.2g}'):,.0f}"


def _share(share: float) -> str:
    return words.percent(share) if share < 0.1 else f"{share:.0%}"


def _one_in(chance: float) -> str:
    years = 1 / max(chance, 1e-6)
    return f"1-in-{years:.1f}".removesuffix(".0") if years < 10 else f"1-in-{years:,.0f}"


def lead(row: pd.Series, result: Result) -> str:
    """What water, cooling and drainage lead with."""
    decision, old, new = result.spec.decision, row["amount_before"], row["amount_after"]
    if pd.isna(new) or not is_sound(row):
        return ""
    is_past = words.is_past(result)
    if isinstance(decision, Drainage):
        storm = f"The {_one_in(row['failure_before'])}-year storm"
        becomes = f"{'has' if is_past else 'would'} become {_one_in(row['failure_after'])}"
        if abs(change := new / old - 1) < 0.005:
            return f"{storm} {'has stayed' if is_past else 'would stay'} about as rare."
        if change < 0:
            return f"{storm} {becomes}; drains {-change:.0%} smaller would be as safe as before."
        return f"{storm} {becomes}; build drains {change:.0%} larger."
    if isinstance(decision, Water):
        subject, unit, digits = "The backup supply needed", "% of demand", 0
    elif isinstance(decision, Cooling):
        subject, unit, digits = "The best design temperature", " °C", 1
        old, new = map(decision.design_temperature, (old, new))
    else:
        return ""
    if row.get("tested", 1) > 1:
        subject = f"On average, {phrases.continued(subject)}"
    old, new = round(old, digits), round(new, digits)
    if old == new:
        return f"{subject} {'has stayed' if is_past else 'would stay'} at {new:g}{unit}."
    verb = [["would fall", "would rise"], ["has fallen", "has risen"]][is_past][int(new > old)]
    size = words.counted(int(abs(new - old)), "point") if not digits else f"{abs(new - old):.1f} °C"
    start = f"{old:.1f}" if digits else f"{old:.0f}%"
    return f"{subject} {verb} by {size}, from {start} to {new:.{digits}f}{unit}."


def failures(row: pd.Series, result: Result) -> str:
    """How often the standard, or else the old plan, fails in each period."""
    decision, before, after = result.spec.decision, row["failure_before"], row["failure_after"]
    if pd.isna(after) or (isinstance(decision, Drainage) and decision.standard is None):
        return ""
    name = standard_name(result) if decision.standard is not None else ""
    fallback, start = _FAILURES[decision.kind]
    start = start.format(name or fallback)
    rate, unit = (
        (_hours, " working hours a year") if decision.kind == "cooling" else (_share, " of years")
    )
    first, second = phrases.period(result.spec.before), words.second_climate(result.spec)
    unproven = (
        result.changed.empty if row["status"] == "untested" else row["status"] == "not_detected"
    )
    chance = " The difference may be chance." * bool(unproven)
    return (
        f"{words.capitalised(start)} {rate(before)}{unit} in {first}, and in {rate(after)} in "
        f"{second}.{chance}"
    )


def is_generous(row: pd.Series, result: Result) -> bool:
    """Whether the standard in force is above today's best plan, by enough to cost something."""
    decision, is_past = result.spec.decision, words.is_past(result)
    best = row["amount_after" if is_past else "amount_before"]
    if isinstance(decision, Cooling):
        best = decision.design_temperature(best)
    elif isinstance(decision, Drainage):
        best = decision.design_years
    elif not isinstance(decision, Water):
        return False
    costly = row["current_cost" if is_past else "current_cost_before"] > NEGLIGIBLE * row["stake"]
    return bool(decision.current is not None and decision.current > best and costly)


def current_cost(row: pd.Series, result: Result) -> str:
    """What the standard in force costs against the best plan."""
    if pd.isna(cost := row["current_cost"]):
        return ""
    name, before = standard_name(result), row["current_cost_before"]
    if max(cost, before) <= NEGLIGIBLE * row["stake"]:
        return f"In both periods, keeping {name} is as good as the best plan, or nearly."
    earlier = phrases.number(before) if before > NEGLIGIBLE * row["stake"] else "next to nothing"
    spare = " For the recent climate it is more than is needed." * is_generous(row, result)
    return (
        f"Against the best plan, keeping {name} {words.costs(result)} {phrases.number(cost)} "
        f"{result.unit}; in {phrases.period(result.spec.before)} it cost {earlier}.{spare}"
    )


def expiry(row: pd.Series, result: Result) -> str:
    """The decade in which the climate moves against the standard. It needs ``with_waiting``."""
    if pd.isna(row["waiting_5"]):
        return ""
    start = f"Under {phrases.continued(PATHWAYS[pathway_of(result.spec)])}, the climate"
    name, several = standard_name(result), bool(row.get("tested", 1) > 1)
    if pd.isna(decade := row["expires"]):
        where = " in most of the region" * several
        return f"{start} does not outgrow {name}{where} before 2100."
    where = " in half of the region or more" * several
    if decade <= result.spec.waiting_from:
        return f"{start} has already outgrown {name}{where}: it expires in the {decade:.0f}s."
    return f"{start} outgrows {name}{where} in the {decade:.0f}s: it expires then."


def findings(row: pd.Series, result: Result) -> list[str]:
    """What follows the ``lead``."""
    said = (say(row, result) for say in (failures, current_cost, expiry))
    return list(filter(None, said))
