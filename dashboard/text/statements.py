"""What a result found, and what must be read with it. Plain text, like ``words``."""

import pandas as pd

from dashboard.text import grades
from dashboard.text.phrases import continued, number, period
from dashboard.text.words import (
    WHAT_IF,
    at,
    cost,
    costs,
    country_in_sentence,
    is_unknown,
    percent,
    place,
    span,
    statuses,
    thing,
)
from data_pipelines.climate.shifts import moving_with
from data_pipelines.places import geography
from data_pipelines.results.grades import OF_MEMBERS, is_sound, without
from data_pipelines.results.result import Result
from data_pipelines.wording import counted, listed


def placed(sentence: str, result: Result) -> str:
    """A finding, with the country's name if all the stations are in one."""
    code, *others = result.table["country"].unique()
    if others or not code:
        return sentence
    name = country_in_sentence(geography.country_name(code))
    if result.is_simulated and len(result.table) == 1:
        name = result.table["name"].iloc[0]
    if result.origin == "what-if":
        return f"{WHAT_IF}in {name}, {sentence.removeprefix(WHAT_IF)}"
    return f"In {name}, {continued(sentence)}"


def placed_finding(result: Result) -> str:
    is_dated = len(result.tested) or is_unknown(result)
    return placed(finding(result), result) if is_dated else finding(result)


def finding(result: Result) -> str:
    """The result in one sentence."""
    if result.tested.empty:
        return _no_finding(result)
    return f"{span(result)}, {change_of_plan(result)}."


def change_of_plan(result: Result, *, priced: bool = True) -> str:
    """The ``finding`` after its periods, and without the cost unless it is ``priced``."""
    decision, tested, changed = result.spec.decision, result.tested, result.sound
    count = f"one {place(result)}" if len(tested) == 1 else counted(len(tested), place(result))
    among, where, observed = f"the {count}", at(result), result.is_observed
    if not (decision.has_action or observed):
        if 2 * len(weak := tested[~is_sound(tested)]) > len(tested):
            return f"the size of the change in weather is not known: {grades.main_reason(weak)}"
        size = number(tested["h_divergence"].drop(weak.index).median())
        scale = "on a scale from 0 (the same weather) to 2 (nothing in common)"
        return f"the typical change in weather {where} {among} is {size}, {scale}"
    subject = thing(result)
    if changed.empty and len(result.changed):
        some = _part_of(len(result.changed), len(tested), among) + " tested" * observed
        return (
            f"no change in {subject} can be stated with confidence. "
            f"A change shows {where} {some}, but {grades.main_reason(result.changed)}"
        )
    if changed.empty:
        return _no_change(result, subject, among)
    among = f"{where} {_part_of(len(changed), len(tested), among)}{' tested' * observed}"
    if not decision.has_action:
        return f"the weather changed by more than chance {among}"
    happened = {"observed": f"the weather changed {subject}", "estimated": f"{subject} changed"}
    said = f"{happened.get(result.origin, f'{subject} would change')} {among}"
    price = cost(changed["regret"].median(), changed["regret_share"].median(), result)
    verb = costs(result)
    if len(changed) > 1:
        verb = "typically costs" if verb == "costs" else "would typically cost"
    return f"{said}; keeping the old one there {verb} {price}" if priced else said


def _part_of(count: int, total: int, among: str) -> str:
    return f"{count:,} of {among}" if count < total else f"all of {among}" if total > 1 else among


def _no_finding(result: Result) -> str:
    reasons = result.table["reason"]
    passed = reasons[result.table["status"] == "not_applicable"]
    reason = (passed if len(passed) else reasons).mode()[0]
    if is_unknown(result):
        what = listed([result.variables[name].in_sentence for name in result.inputs])
        why = "has no projection" if result.spec.projection else "has no estimate of it"
        return (
            f"{span(result)}, the change in {what} is unknown, which does not mean zero: the "
            f"{'data' if result.spec.projection else 'world model'} {why}."
        )
    done = "tested" if result.is_observed else "analysed"
    return f"No {place(result)} could be {done}. The usual reason: {continued(reason)}."


def _no_change(result: Result, subject: str, among: str) -> str:
    tested, kinds = result.tested, statuses(result.tested)
    anywhere = f"{at(result)} {among if len(tested) == 1 else f'any of {among}'}"
    if 2 * (kinds == "unsure").sum() > len(tested):
        why = grades.main_reason(without(tested[kinds == "unsure"], OF_MEMBERS))
        return f"it is not known whether {subject} changes: {why}"
    if not result.is_observed:
        enough = " by enough to matter" if (tested["regret"] > 0).any() else ""
        if tested["regret_shift"].notna().any():
            return f"the shift itself would not change {subject}{enough} {anywhere}"
        verb = "did" if result.origin == "estimated" else "would"
        return f"{subject} {verb} not change{enough} {anywhere}"
    if (kinds == "undetectable").all():
        return (
            f"nothing can be said of {subject}: with so few years or shuffles, the test could not "
            "detect a change of any size"
        )
    if (small := tested[kinds == "negligible"]).empty:
        return f"no change in {subject} was detected {anywhere} tested"
    price = cost(small["regret"].median(), small["regret_share"].median(), result)
    return (
        f"{subject} did not change by enough to matter {anywhere} tested; a small change was "
        f"detected at {len(small):,}, where keeping the old one typically costs {price}"
    )


def what_if_parts(result: Result) -> list[str]:
    """What a what-if's own shift did, where its total could mislead."""
    scenario, tested, sentences = result.spec.scenario, result.tested, []
    if not scenario or tested.empty:
        return []
    moving = [moving_with(name, result.spec.scaling) for name in result.inputs]
    if idle := [name for name in scenario.shifts if name not in moving]:
        names = {"warming": "temperature", "rain_percent": "rain", "wind_percent": "wind"}
        read = listed([result.variables[name].in_sentence for name in result.inputs])
        sentences.append(
            f"The shift in {listed([names[name] for name in idle])} changes nothing here, since "
            f"this decision reads only {read}."
        )
    if tested["regret_shift"].notna().any() and result.spec.decision.has_action:
        past, shift = (number(tested[f"regret_{part}"].mean()) for part in ("past", "shift"))
        sentences.append(
            f"This mixes two changes. On average, the past one, up to {period(result.spec.after)}, "
            f"costs {past} {result.unit} and may be chance; the shift on its own costs {shift}."
        )
    return sentences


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
    parts = [f"{counted(counts[s], place(result))} {w}" for s, w in reasons.items() if s in counts]
    if not parts or is_unknown(result):
        return []
    return [f"{'Not tested' if result.is_observed else 'Left out'}: {'; '.join(parts)}."]


def notes(result: Result) -> list[str]:
    """How the analysis was run, such as with which model and over which months."""
    return [comment] if (comment := str(result.about["comment"])) else []


def confidence(result: Result) -> str:
    """The typical grade of the changes that count, with its main reason, or "" without any."""
    if (sound := result.sound).empty:
        return ""
    medium = sound[sound["grade"] == "medium"]
    typical = medium if 2 * len(medium) > len(sound) else sound.drop(medium.index)
    return f"{grades.GRADE_LABELS[typical['grade'].iloc[0]]}: {grades.main_reason(typical)}."


def doubts(result: Result) -> list[str]:
    """Reasons not to believe the changes that were detected."""
    sound, sentences = (
        result.sound,
        list(filter(None, [*what_if_parts(result), confidence(result)])),
    )
    if len(sound) and len(weak := result.changed.drop(sound.index)):
        sentences.append(
            f"A change {at(result)} {counted(len(weak), f'more {place(result)}')} is not counted, "
            f"as confidence in it is low: {grades.main_reason(weak)}."
        )
    if not result.spec.statistic.is_cost:
        sentences.append(
            "With the advanced choice of φ or estimator, the number that is tested is not a cost "
            "of not adapting, and a detected change need not mean a new best choice."
        )
    return sentences


def station_finding(row: pd.Series, result: Result, *, priced: bool = True) -> str:
    """What happened at one station."""
    choice = result.spec.decision.choice
    if row["reason_code"] == "unknown_change":
        return f"{row['reason']}: {continued(row['action_before'])}."
    if row["reason"]:
        return f"{row['reason']}."
    if statuses(row.to_frame().T.infer_objects()).item() in ("doubtful", "unsure"):
        return f"It is not known whether {thing(result)} really changes, so no advice is given."
    if not result.spec.decision.has_action:
        doubt = ", which could be chance" if row["status"] == "not_detected" else ""
        return f"{row['advice']}{doubt}."
    if not row["advice"]:
        return f"The best {choice} is the same in both periods."
    price = cost(row["regret"], row["regret_share"], result)
    if row["status"] != "not_detected" and not row["changed"]:
        return f"A new {choice} would gain too little to matter."
    if row["status"] != "not_detected":
        return f"{row['advice']}." + f" Not doing so {costs(result)} {price}." * priced
    if "undetectable" in row["flags"].split():
        return f"The best {choice} differs between the periods, but they cannot show if by chance."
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
