"""A region's finding in plain words. Only a change that was detected is ever recommended."""

from dashboard.reports.subject import Subject
from dashboard.text import changes as change_words
from dashboard.text import words
from dashboard.text.regions import likely_range


def finding(subject: Subject) -> str:
    """What a reader who reads nothing else should know."""
    if subject.tested.empty:
        return _no_finding(subject)
    span = words.span(subject.result)
    return " ".join(filter(None, [f"{span}, {_what_happened(subject)}.", _price(subject)]))


def _no_finding(subject: Subject) -> str:
    count = len(subject.rows)
    why = {
        0: "the dataset has no weather station there",
        1: "its one weather station could not be tested",
    }.get(count, f"none of its {count:,} weather stations could be tested")
    return (
        f"There is no finding for {subject.place}: {why}. That does not mean that nothing changed."
    )


def _what_happened(subject: Subject) -> str:
    thing = (
        f"the best {subject.result.spec.decision.choice}" if subject.has_action else "the weather"
    )
    happened = f"the weather changed {thing}" if subject.has_action else "the weather changed"
    nothing, done = f"no change in {thing} was detected", "tested"
    if subject.scenario:
        happened, nothing, done = f"{thing} would change", f"{thing} would not change", "studied"
    tested, changed, place = len(subject.tested), len(subject.changed), subject.place
    if tested == 1:
        where = f"at {subject.tested['name'].iloc[0]}, the only station {done} in {place}"
        return f"{happened if changed else nothing} {where}"
    every = "both stations" if tested == 2 else f"all {tested:,} stations"
    some = f"{every if changed == tested else f'{changed:,} of the {tested:,} stations'} {done}"
    none = "either of the two stations" if tested == 2 else f"any of the {tested:,} stations"
    match subject.figures["status"], bool(changed):
        case "detected", True:
            return f"{happened} in {place} as a whole, and at {some}"
        case "detected", False:
            return f"{happened} in {place} as a whole, though too little to detect at {none} alone"
        case "not_detected", True:
            return f"{nothing} for {place} as a whole, but one was at {some}"
        case "not_detected", False:
            return f"{nothing} for {place} as a whole, or at {none} {done}"
    return f"{happened} at {some} in {place}" if changed else f"{nothing} at {none} in {place}"


def _price(subject: Subject) -> str:
    """The region's cost if its change is real, else that of the stations whose change is."""
    figures, changed, result = subject.figures, subject.changed, subject.result
    if not subject.has_action or (changed.empty and figures["status"] != "detected"):
        return ""
    costs, where = "would cost" if subject.scenario else "costs", " there"
    if len(subject.tested) > 1 and figures["status"] in ("detected", "scenario"):
        where = " everywhere"
        costs += " an average of"
    elif len(changed) == 1:
        figures = changed.iloc[0]
    else:
        price = words.cost(changed["regret"].median(), changed["regret_share"].median(), result)
        least, most = map(words.number, changed["regret"].agg(["min", "max"]))
        spread = f" It ranges from {least} to {most} among them." if least != most else ""
        return f"Keeping the old one at those stations typically costs {price}.{spread}"
    price, span = words.cost(figures["regret"], figures["regret_share"], result), ""
    if ends := likely_range(figures, "regret"):
        span = f" The likely range is {ends} {result.unit}."
    return f"Keeping the old one{where} {costs} {price}.{span}"


def changes(subject: Subject, most: int = 3) -> list[str]:
    """What should change, or why nothing should."""
    return change_words.changes(subject.local, most) or [_nothing_to_change(subject)]


def _nothing_to_change(subject: Subject) -> str:
    if subject.scenario:
        return "Nothing: this scenario changes nothing here."
    if subject.figures["status"] == "detected":
        said = "recommended" if subject.has_action else "reported"
        return (
            "The change shows only when the stations are taken together. At no single one is the "
            f"evidence strong enough, so no particular change is {said}."
        )
    if not subject.has_action:
        return "Nothing that stands out from the usual swings between years."
    return "Nothing, on this evidence. Any difference between the periods could be chance."


def not_damage(subjects: list[Subject]) -> str:
    """How these numbers differ from an estimate of total climate damage."""
    cause = " Nor does it say what caused the weather to change."
    if all(subject.scenario for subject in subjects):
        cause = " Nor does it say how likely the scenario is."
    if not any(subject.has_action for subject in subjects):
        return f"It says where the weather differs, not what that costs or what to do.{cause}"
    return (
        "It counts only the loss that a different choice would avoid, one decision at a time. "
        f"Harm that no choice avoids is not in it, and can be large where this cost is zero.{cause}"
    )
