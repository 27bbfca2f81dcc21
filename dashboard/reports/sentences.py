"""A region's finding in plain words. Nothing graded low or none is stated or recommended."""

import pandas as pd

from dashboard.reports.subject import DAMAGE, Subject
from dashboard.text import changes as change_words
from dashboard.text import costs, grades, harvests, phrases, standards, statements, totals, words
from data_pipelines.results.harvests import overall


def finding(subject: Subject) -> str:
    """The region's main finding, worded to stand alone."""
    if subject.tested.empty:
        return _no_finding(subject)
    span, lead = words.span(subject.result), standards.lead(subject.figures, subject.result)
    if subject.damage_verdict == "firm":
        plan = words.capitalised(_what_happened(subject, named=False))
        return f"{span}, {damage(subject)} {plan}."
    if subject.is_uniform and lead:
        return f"{span}, in {subject.place}, {phrases.continued(lead)}"
    return " ".join(filter(None, [f"{span}, {_what_happened(subject)}.", _price(subject)]))


def _no_finding(subject: Subject) -> str:
    count, noun = len(subject.rows), subject.noun
    done = "could be tested" if subject.is_observed else "has a result"
    why = f"none of its {count:,} {noun}s {done}"
    if words.is_unknown(subject.local):
        why = "the change in the weather that this decision reads is unknown"
    elif not count:
        why = "this result does not cover it"
        why = why if subject.result.is_simulated else "the dataset has no weather station there"
    elif count == 1:
        why = f"its one {noun} {'could not be tested' if subject.is_observed else 'has no result'}"
    return (
        f"There is no finding for {subject.place}: {why}. That does not mean that nothing changed."
    )


def size(subject: Subject, column: str) -> tuple[str, str, str]:
    """A cost without its sign, its unit and its range: in all if it has a total, else by unit."""
    figures, unit, form = subject.figures, subject.unit, phrases.number
    if pd.notna(figures.get(f"{column}_total")) and not subject.is_observed:
        column, unit = f"{column}_total", "USD a year"
        form = lambda value: totals.money(value).removesuffix(" USD")  # noqa: E731
    sign = -1 if figures[column] < 0 else 1
    ends = sorted(sign * figures.get(f"{column}_{end}", float("nan")) for end in ("low", "high"))
    return (
        form(abs(figures[column])),
        unit,
        "" if pd.isna(ends[0]) else " to ".join(map(form, ends)),
    )


def damage(subject: Subject) -> str:
    (value, unit, _), figures = size(subject, "damage"), subject.figures
    verb = words.saves(subject.result) if figures["damage"] < 0 else words.costs(subject.result)
    mean = "an average of " * bool(pd.isna(figures["damage_total"]) and len(subject.tested) > 1)
    said = f"the change in climate {verb} {subject.place} {mean}{value} {unit}"
    said += f" if the old {subject.result.spec.decision.choice} is kept"
    if subject.harvests is not None:
        change = overall(subject.harvests)["change"]
        said += f", with the modelled harvest {harvests.compared(change)}"
    return f"{said}."


def _what_happened(subject: Subject, *, named: bool = True) -> str:
    thing, noun, at, place = subject.thing, subject.noun, words.at(subject.result), subject.place
    happened = f"the weather changed {thing}" if subject.has_action else "the weather changed"
    nothing, done = f"no change in {thing} was detected", " tested"
    if not subject.is_observed:
        is_past, done = subject.result.origin == "estimated", ""
        happened = f"{thing} {'changed' if is_past else 'would change'}"
        nothing = f"{thing} {'did' if is_past else 'would'} not change by enough to matter"
    elif subject.verdict == "negligible" or words.statuses(subject.tested).eq("negligible").any():
        nothing = f"no change that matters in {thing} was detected"
    tested, changed, there = len(subject.tested), len(subject.changed), f" in {place}" * named
    if len(weak := subject.doubts):
        return f"it is not known whether {thing} changes{there}: {grades.main_reason(weak)}"
    if tested == 1:
        name = subject.tested["name"].iloc[0]
        where = f" {at} {name}, the only {noun}{done}{there}"
        is_itself = subject.result.is_simulated and subject.region.level == "province"
        return f"{happened if changed else nothing}{there if is_itself else where}"
    every = f"both {noun}s" if tested == 2 else f"all {tested:,} {noun}s"
    some = f"{every if changed == tested else f'{changed:,} of the {tested:,} {noun}s'}{done}"
    none = f"either of the two {noun}s" if tested == 2 else f"any of the {tested:,} {noun}s"
    match subject.verdict if subject.states(subject.of_plan) else "", bool(changed):
        case "detected", True:
            return f"{happened} in {place} as a whole, and at {some}"
        case "detected", False:
            return f"{happened} in {place} as a whole, though not firmly at {none} alone"
        case "not_detected", True:
            return f"{nothing} for {place} as a whole, but one was at {some}"
        case "not_detected", False:
            return f"{nothing} for {place} as a whole, or at {none}{done}"
    return f"{happened} {at} {some}{there}" if changed else f"{nothing} {at} {none}{there}"


def _price(subject: Subject) -> str:
    """The region's cost if its change is firm, else that of the stations whose change is."""
    figures, changed, result = subject.figures, subject.changed, subject.result
    is_whole = len(subject.tested) > 1 and subject.verdict in ("detected", "changes")
    if not subject.has_action or (changed.empty and not (is_whole and subject.is_observed)):
        return ""
    verb, where = words.costs(result), " there"
    if is_whole:
        verb, where = f"{verb} an average of", " everywhere"
    elif len(changed) == 1:
        figures = changed.iloc[0]
    else:
        price = words.cost(changed["regret"].median(), changed["regret_share"].median(), result)
        return f"Keeping the old one there {verb} {price} at the median."
    price = words.cost(figures["regret"], figures["regret_share"], result)
    ends = costs.span(figures, "regret") * (subject.verdict not in ("detected", "changes"))
    span = f" {words.range_label(result)}: {ends} {result.unit}." * bool(ends)  # else a key figure
    return f"Keeping the old one{where} {verb} {price}.{span}"


def changes(subject: Subject, most: int = 3) -> list[str]:
    """What should change, or why nothing should."""
    advised = subject.advised
    if subject.is_uniform and len(advised):
        return [f"{advised['advice'].iloc[0]}."]
    if len(advised):
        return change_words.changes(subject.result.within(advised.index), most)
    if len(subject.changed):
        return [f"No advice is given, because {grades.REASONS['no_direction']}."]
    if subject.verdict == "detected":
        what = "recommended" if subject.has_action else "reported"
        return [
            "The change shows only when the stations are taken together, so no particular change "
            f"is {what}."
        ]
    if len(subject.doubts):
        return ["The evidence is too weak to say."]
    if subject.is_observed and words.statuses(subject.tested).eq("not_detected").all():
        return ["Nothing, on this evidence. Any difference between the periods could be chance."]
    return ["Nothing, on this evidence: no change is both firm and large enough to matter."]


def confidence(subject: Subject) -> str:
    """One grade and its main reason for the region, and its stations' if that is all there is."""
    figures = subject.figures
    advice = costs.confidence(figures, subject.of_plan)
    if subject.damage_verdict == "firm":
        advice = statements.confidence(subject.local)
        return costs.both_grades(costs.confidence(figures, DAMAGE), advice)
    if subject.states(subject.of_plan):
        return advice
    whole = f"For {subject.place} as a whole, {phrases.continued(advice)}"
    if local := statements.confidence(subject.local):
        return f"{whole} For the {subject.noun}s that change, {phrases.continued(local)}"
    return advice


def not_damage(subjects: list[Subject]) -> str:
    """How these numbers differ from an estimate of total climate damage."""
    if not any(subject.has_action for subject in subjects):
        return "It says where the weather differs, not what that costs, what to do, or why."
    if any(subject.damage_verdict for subject in subjects):
        return "It counts one decision at a time, and any harm outside that decision is left out."
    return (
        "The cost of keeping the old plan is only the loss that a different choice would avoid. "
        "Harm that no choice avoids can be large where that cost is zero."
    )
