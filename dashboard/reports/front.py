"""The first page, which stands alone: the finding, what to change, a map, and its grade."""

from functools import partial

from dashboard.reports import maps, sentences
from dashboard.reports.document import (
    Block,
    Bullets,
    Chart,
    Heading,
    KeyFigure,
    KeyFigures,
    Paragraph,
)
from dashboard.reports.ground import BORDERS
from dashboard.reports.subject import DAMAGE, Subject
from dashboard.text import changes as change_words
from dashboard.text import costs, phrases, reruns, standards, statements, words
from dashboard.text.measures import Measure
from data_pipelines.places.boundaries import SELECTION
from data_pipelines.places.weights import weightings_of

NOT_DAMAGE = "This is not an estimate of total climate damage."
_ORIGINS = {
    "observed": "Ranges and tests allow for the luck of the weather, not for errors in the model "
    "or the records, and a small change can go unseen.",
    "what-if": "A what-if is no observation or forecast, so it has no test and no ranges.",
    "projection": "Ranges cover the climate models alone, not the model of costs.",
    "estimated": "Ranges cover the error in the estimated change alone.",
}


def opening(subject: Subject, *, alone: bool = True) -> list[Block]:
    """One decision on one page. In a chapter it is not ``alone``, and omits what all share."""
    lead = Paragraph(sentences.finding(subject), "lead")
    if subject.tested.empty:
        return [lead, *_map(subject), *_why_no_data(subject)]
    changes, figures = _changes(subject), _key_figures(subject)
    blocks: list[Block] = [
        lead,
        *([KeyFigures(figures)] if figures else []),
        Heading(change_words.heading(subject.result), 2),
        Bullets(changes) if len(changes) > 1 else Paragraph(changes[0]),
        *_map(subject),
        Heading("How far to trust this", 2),
        Bullets(_doubts(subject, alone)),
    ]
    return blocks + [Paragraph(sentences.not_damage([subject]), "callout", NOT_DAMAGE)] * alone


def _changes(subject: Subject) -> list[str]:
    figures, result = subject.figures, subject.result
    lead = standards.lead(figures, result) * (len(subject.changed) > 1 and not subject.is_uniform)
    label, timing = costs.timing(figures, result)
    said = [lead, *sentences.changes(subject), f"{label}. {timing}" * bool(label)]
    return list(filter(None, said))


def _key_figures(subject: Subject) -> list[KeyFigure]:
    """The figures for large type, which are only those that are findings."""
    if subject.is_uniform:
        return []
    figures = [_size(subject, DAMAGE)] if subject.damage_verdict == "firm" else []
    if subject.verdict in ("detected", "changes", "untested"):
        figures.append(_size(subject, subject.of_plan))
    if len(subject.tested) > 1 and (figures or len(subject.changed)):
        figures.append(_count(subject))
    if subject.is_observed and subject.verdict in ("detected", "not_detected"):
        figures += [_test(subject)] if subject.states(subject.of_plan) else []
    return figures


def _size(subject: Subject, measure: Measure) -> KeyFigure:
    value, unit, ends = sentences.size(subject, measure.column)
    details = [f"{words.range_label(subject.result)}: {ends}."] if ends else []
    if unit == subject.unit and len(subject.tested) > 1:
        details.append(f"Average of all {subject.noun}s.")
    label = measure.label if subject.figures[measure.column] >= 0 else "Gain under the old plan"
    return KeyFigure(label, value, unit, " ".join(details))


def _count(subject: Subject) -> KeyFigure:
    changed, noun, detail = subject.changed, subject.noun, ""
    if len(changed):
        typical = phrases.number(changed[subject.of_plan.column].median())
        what = f"cost is {typical} {subject.unit}" if subject.has_action else f"index is {typical}"
        detail = f"There, the {'typical ' * (len(changed) > 1)}{what}."
    label = f"{noun.capitalize()}s where {subject.thing} changes"
    if subject.is_observed:
        label = "Stations with a detected change"
    return KeyFigure(label, f"{len(changed):,} of {len(subject.tested):,}", "", detail)


def _test(subject: Subject) -> KeyFigure:
    p_value, detected = subject.figures["p_value"], subject.verdict == "detected"
    detail = f"Chance gives as large a difference {words.percent(p_value)} of the time."
    if p_value == 1:
        detail = "Chance alone always gives as large a difference."
    elif not detected and len(subject.changed) > 1:
        detail += " Neighbours share their weather, so they are not separate evidence."
    elif not detected and p_value <= 0.1:
        detail += " Among many places, some will by luck."
    label = "A change in the region as a whole?"
    label = label if len(subject.tested) > 1 else "A change beyond chance?"
    return KeyFigure(label, "Yes, detected" if detected else "Not detected", "", detail)


def _map(subject: Subject) -> list[Chart]:
    if subject.is_uniform:
        return []
    title = f"Where {subject.thing} {'changed' if subject.is_observed else 'changes'}"
    if subject.measure == DAMAGE:
        title = f"The damage by {subject.noun}"
    if not (subject.marks == "found").any():
        title = f"The {subject.noun}s in {subject.place}"
    notes = []
    if unplaced := int(subject.rows[["lat", "lon"]].isna().any(axis=1).sum()):
        notes.append(f"Not shown, for want of a position: {words.counted(unplaced, 'station')}.")
    notes += [f"Data: {subject.result.about['dataset_title']}.", BORDERS]
    height = 5.6 if subject.region.level == "world" else 7.6
    return [Chart("map", title, " ".join(notes), height, partial(maps.draw_map, subject))]


def origin_note(subject: Subject) -> str:
    """What kind of evidence a result is."""
    simulated = "The years are simulated by the world model, not observed. "
    return simulated * subject.result.is_simulated + _ORIGINS[subject.result.origin]


def _doubts(subject: Subject, alone: bool) -> list[str]:
    local = subject.local
    grade = [sentences.confidence(subject)]
    grade += [doubt for doubt in statements.doubts(local) if doubt != statements.confidence(local)]
    if subject.figures["status"] == "untested":
        grade.append("The region as a whole was not tested, since that needs the dataset.")
    if subject.region.code == SELECTION:
        grade.append("The region was drawn by hand, and no test allows for how it was chosen.")
    basis = [*statements.left_out(local), origin_note(subject) * alone]
    if len(subject.tested) > 1 and not subject.is_uniform:
        basis.insert(0, f"Averages are taken with {weightings_of(local)[subject.weighting]}.")
    grade.append(reruns.robustness(subject.sensitivity, subject.noun))
    groups = [grade, basis, [local.spec.decision.limits]]
    return [text for group in groups if (text := " ".join(filter(None, group)))]


def _why_no_data(subject: Subject) -> list[Block]:
    blocks: list[Block] = []
    if len(subject.rows):
        reasons = statements.left_out(subject.local) or [statements.finding(subject.local)]
        blocks += [Heading("Why there is no finding", 2), Paragraph(" ".join(reasons))]
    if subject.result.is_simulated:
        return blocks
    advice = (
        f"The analysis needs weather records from {subject.place} for both periods. The "
        "dashboard's Data page downloads NOAA's stations, and reads a national weather service's "
        "own files. The world model covers every province without any download."
    )
    if (subject.rows["status"] == "too_few_years").any():
        advice += " Other periods may also suit the records that there are."
    return [*blocks, Heading("How to get a finding", 2), Paragraph(advice)]
