"""What a page says first of a result. Plain text, like ``words``."""

from dataclasses import dataclass

import pandas as pd

from dashboard.text import (
    changes,
    costs,
    grades,
    harvests,
    phrases,
    standards,
    statements,
    totals,
    verdicts,
    words,
)
from dashboard.text.measures import MEASURES
from data_pipelines.analysis.by_region import overall_figures
from data_pipelines.results.grades import of_damage
from data_pipelines.results.harvests import at_stations
from data_pipelines.results.result import Result

_DAMAGE = MEASURES["damage"]
_ALIKE = "Storms are taken to grow alike everywhere, so no place stands out. "
_POINTS = "Costs are in points, where 100 is the usual cost of drains and floods."
Points = list[tuple[str, str]]


@dataclass(frozen=True)
class Headline:
    title: str
    points: Points  # each a label and its text, or "" for nothing to say
    doubts: list[str]

    def quotation(self, result: Result) -> str:
        """For someone who will not see the page: with its doubts and its source."""
        points = [f"{label}. {text}" for label, text in self.points if text]
        source = f"Source: hdiv, on the dataset “{result.about['dataset_title']}”."
        return " ".join([self.title, *points, *self.doubts, source])


def headline(result: Result, rows: pd.DataFrame | None = None) -> Headline:
    """The damage first if it is firm, and else the change of plan, for some ``rows`` or all."""
    view = result if rows is None else result.within(rows.index)
    said = _of_change(view)
    if view.spec.decision.standard is None or (row := overall_figures(view)) is None:
        return said
    found = " ".join(
        filter(None, [standards.failures(row, view), standards.current_cost(row, view)])
    )
    more = f"Open a {words.place(view)} for the decade in which it expires."
    label = "Your standard, on average" if row["tested"] > 1 else "Your standard"
    return Headline(said.title, [*said.points, (label, found and f"{found} {more}")], said.doubts)


def _of_change(view: Result) -> Headline:
    doubts, title = (
        [*statements.doubts(view), *statements.left_out(view)],
        statements.placed_finding(view),
    )
    if words.is_unknown(view):
        return Headline(title, [("What is known", _commonest_plan(view))], doubts)
    advice = [(changes.heading(view), change) for change in changes.changes(view, most=1)]
    if view.tested.empty or not view.spec.decision.has_action:
        return Headline(title, advice, doubts)
    if view.is_observed:
        return Headline(title, [*_observed_damage(view), *advice], doubts)

    row = overall_figures(view)
    assert row is not None
    if lead := standards.lead(row, view):
        advice = [(changes.heading(view), lead)] * bool(len(view.sound))
    when, why = costs.timing(row, view)
    timing = [(when, why)] if when else []
    if view.spec.decision.kind == "drainage" and lead:  # its costs are in points, not money
        title = statements.placed(f"{words.span(view)}, {phrases.continued(lead)}", view)
        alike = len(view.tested) > 1 and view.tested["damage"].round(6).nunique() == 1
        return Headline(title, [*timing, ("The map", _ALIKE * alike + _POINTS)], doubts)
    if (kind := costs.verdict(row, view, _DAMAGE)) != "firm":
        points = [("The damage", _no_damage(row, view, kind)), *advice, *timing]
        if view.spec.decision.options() and view.sound.empty:
            points.append(("What is known", _commonest_plan(view)))
        return Headline(title, points, doubts)

    title, detail = _harvest(view) if view.harvests is not None else _damage(row, view)
    gain = _gain(row, view)
    plan = f"{words.capitalised(statements.change_of_plan(view, priced=not gain))}."
    plan = " ".join(filter(None, [plan, *(text for _, text in advice), gain]))
    of_advice = statements.confidence(view)
    graded = costs.both_grades(costs.confidence(row, _DAMAGE), of_advice)
    doubts = [graded, *(doubt for doubt in doubts if doubt != of_advice)]
    return Headline(title, [("The damage", detail), ("The plan", plan), *timing], doubts)


def _commonest_plan(result: Result) -> str:
    plans = result.table["action_before"].loc[lambda names: names != ""].value_counts()
    start = f"For the weather of {phrases.period(result.spec.before)}, the best plan is"
    among = f"{plans.iloc[0]:,} of {words.counted(plans.sum(), words.place(result))}"
    where = f" {words.at(result)} {among}" * bool(plans.sum() > 1)
    return f"{start} {phrases.continued(plans.index[0])}{where}."


def _observed_damage(result: Result) -> Points:
    damage = verdicts.coloured(result.sound, result, _DAMAGE).dropna()
    if damage.empty:
        return []
    typically, size = "typically " * (len(damage) > 1), phrases.number(abs(damage.median()))
    verb = "costs" if damage.median() > 0 else "saves"
    said = f"Under the old plan, the whole change in weather there {typically}{verb} {size}"
    return [("The damage", f"{said} {result.unit}.")]


def _no_damage(row: pd.Series, result: Result, kind: str) -> str:
    """Why the damage does not lead, or "" if the title has said it."""
    whole = "For the area as a whole, it" if row["tested"] > 1 else "It"
    if kind == "slight":
        return f"{whole} is negligible."
    why = grades.reason(of_damage(costs.frame(row))["flags"].item())
    if result.sound.empty and why == grades.main_reason(result.tested):
        return ""
    return f"{whole} is not known: {why}."


def _harvest(result: Result) -> tuple[str, str]:
    assert result.harvests is not None
    found = at_stations(result.harvests, result.table.index)
    detail = filter(None, [harvests.spread(result, found), harvests.worst_crop(found)])
    return harvests.headline(result, found), " ".join(detail)


def _damage(row: pd.Series, result: Result) -> tuple[str, str]:
    """The headline, and the same figure by unit, as a share and with its range."""
    sign = 1 if row["damage"] > 0 else -1
    verb = words.saves(result) if sign < 0 else words.costs(result)
    each = f"{phrases.number(abs(row['damage']))} {result.unit}"
    share = f"{words.percent(abs(row['damage']) / row['stake'])} of {result.spec.decision.stake}"
    if pd.notna(row["damage_total"]):
        size, name, number = (
            f"{totals.money(abs(row['damage_total']))} a year",
            "damage_total",
            totals.money,
        )
        exposed = f"{phrases.amount(row['exposure'])} {row['exposure_unit']}"
        detail = f"That is {each} for {exposed}, or {share}."
    else:
        mean = f" {words.at(result)} the average {words.place(result)}"
        size, name, number = each + mean * bool(row["tested"] > 1), "damage", phrases.number
        detail = f"That is {share}."
    if pd.notna(row[f"{name}_low"]):
        low, high = map(number, sorted(sign * row[f"{name}_{end}"] for end in ("low", "high")))
        detail += f" {words.range_label(result)}: {low.removesuffix(' USD')} to {high}."
    said = f"{words.span(result)}, the change in climate {verb} {size} if the old plan is kept."
    return statements.placed(said, result), detail


def _gain(row: pd.Series, result: Result) -> str:
    """What keeping the old plan costs in all, where that is a finding."""
    if costs.verdict(row, result, MEASURES["regret"]) != "changes" or result.sound.empty:
        return ""
    if pd.isna(row["regret_total"]):
        ends = costs.span(row, "regret")
        size = f"{phrases.number(row['regret'])} {result.unit}{f' ({ends})' * bool(ends)}"
        size += " on average" * bool(row["tested"] > 1)
    else:
        size = f"{totals.money(row['regret_total'])} a year{totals.span(row, 'regret_total')}"
    return f"Keeping the old plan instead of the best {words.costs(result)} {size}."
