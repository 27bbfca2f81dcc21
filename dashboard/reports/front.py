"""The first page, which stands alone: the finding, what to change, a map, and the doubts."""

from functools import partial

from dashboard.reports import maps, sentences
from dashboard.reports.document import (
    NO_NUMBER,
    Block,
    Bullets,
    Chart,
    Column,
    Heading,
    KeyFigure,
    KeyFigures,
    Paragraph,
    Table,
)
from dashboard.reports.subject import Subject
from dashboard.text import changes as change_words
from dashboard.text import reruns, words
from dashboard.text.regions import likely_range
from data_pipelines.places.boundaries import SELECTION
from data_pipelines.places.weights import weightings_of
from data_pipelines.results.result import NEGLIGIBLE

_LUCK_ONLY = (
    "Ranges and tests allow for the luck of which years' weather happened, not for errors in the "
    "model or the records."
)
_UNSEEN = "“No change detected” does not prove that there was none: a small one can go unseen."
_NOT_DAMAGE = "This is not an estimate of total climate damage."
_OVERALL = {
    "whole": "For {place} as a whole, a change was detected in {}.",
    "local": "A local change was detected in {}.",
    "none": "No change that matters was detected in {}.",
    "scenario_local": "In a scenario, {} would change in places.",
    "scenario_none": "In a scenario, {} would not change.",
    "no_data": "There is no data to judge {}.",
}
_OUTLINES = "Borders are for orientation only."


def brief(subject: Subject) -> list[Block]:
    """One decision on one page."""
    lead = Paragraph(sentences.finding(subject), "lead")
    if subject.tested.empty:
        return [lead, _map(subject), *_why_no_data(subject)]
    changes = sentences.changes(subject)
    return [
        lead,
        KeyFigures([_size(subject), _count(subject), _verdict(subject)]),
        Heading(change_words.heading(subject.result), 2),
        Bullets(changes) if len(changes) > 1 else Paragraph(changes[0]),
        _map(subject),
        Heading("How far to trust this", 2),
        Bullets(_doubts(subject)),
        Paragraph(sentences.not_damage([subject]), "callout", _NOT_DAMAGE),
    ]


def _size(subject: Subject) -> KeyFigure:
    figures, terms, details = subject.figures, subject.terms, []
    if figures["status"] == "not_detected":
        details.append("Could be chance alone.")
    if ends := likely_range(figures, terms.column):
        details.append(f"Likely range (90%): {ends}.")
    if len(subject.tested) > 1:
        details.append("Average of all stations, with a change or not.")
    elif not details:
        details.append("At the one station.")
    value = words.number(figures[terms.column])
    return KeyFigure(terms.measure, value, terms.unit, " ".join(details))


def _count(subject: Subject) -> KeyFigure:
    changed, tested, terms = subject.changed, len(subject.tested), subject.terms
    details = []
    if len(changed) and tested > 1:
        amount = words.number(changed[terms.column].median())
        typically = "typically " if len(changed) > 1 else ""
        what = f"the cost is {typically}{amount} {terms.unit}"
        details.append(
            f"There, {what if subject.has_action else f'the index is {typically}{amount}'}."
        )
    if left_out := len(subject.rows) - tested:
        details.append(f"{words.counted(left_out, 'more station')} could not be used.")
    detail = " ".join(details) or "No station was left out."
    label = "Stations that would change" if subject.scenario else "Stations with a detected change"
    return KeyFigure(label, f"{len(changed):,} of {tested:,}", "", detail)


def _verdict(subject: Subject) -> KeyFigure:
    figures, label = subject.figures, "A change beyond chance?"
    if len(subject.tested) > 1:
        label = "A change in the region as a whole?"
    if subject.scenario:
        detail = "Not an observation or a forecast, so it has no test and no ranges."
        return KeyFigure("What kind of result is this?", "A scenario", "", detail)
    if figures["status"] == "untested":
        detail = "Testing the region as a whole needs the dataset. Each station was tested."
        return KeyFigure(label, "Not tested", "", detail)
    detected, often = figures["status"] == "detected", words.percent(figures["p_value"])
    detail = f"Chance gives as large a difference {often} of the time."
    if figures["p_value"] == 1:
        detail = "Chance alone always gives as large a difference."
    elif not detected and len(subject.changed) > 1:
        detail += " Neighbours share their weather, so they are not separate evidence."
    elif not detected and figures["p_value"] <= 0.1:
        detail += " Among many places, some will by luck."
    return KeyFigure(label, "Yes, detected" if detected else "Not detected", "", detail)


def _map(subject: Subject) -> Chart:
    thing = (
        f"the best {subject.result.spec.decision.choice}" if subject.has_action else "the weather"
    )
    title = f"Where {thing} would change" if subject.scenario else f"Where {thing} changed"
    if subject.changed.empty:
        title = f"Weather stations in {subject.place}"
    notes = []
    if unplaced := int(subject.rows[["lat", "lon"]].isna().any(axis=1).sum()):
        notes.append(f"Not shown, for want of a position: {words.counted(unplaced, 'station')}.")
    notes += [f"Data: {subject.result.about['dataset_title']}.", _OUTLINES]
    height = 5.6 if subject.region.level == "world" else 7.6
    return Chart("map", title, " ".join(notes), height, partial(maps.draw_map, subject))


def _qualifications(subject: Subject) -> list[str]:
    """The run's notes come later in the report."""
    return [*words.left_out(subject.local), *words.doubts(subject.local)]


def _doubts(subject: Subject) -> list[str]:
    basis = [f"{subject.figures['flag']}."] if subject.figures["flag"] else []
    if subject.region.code == SELECTION:
        basis.append("The region was drawn by hand, and no test allows for how it was chosen.")
    if len(subject.tested) > 1:
        basis.append(f"Averages are taken with {weightings_of(subject.result)[subject.weighting]}.")
    tests = [
        _LUCK_ONLY,
        _UNSEEN if subject.changed.empty else "",
        reruns.robustness(subject.sensitivity),
    ]
    figures = subject.figures
    if figures["status"] == "detected" and figures[f"{subject.terms.column}_low"] <= 0:
        tests[1] = (
            "A change was detected, but its size is so uncertain that the range reaches zero."
        )
    if subject.scenario:
        tests[:2] = [str(subject.result.about["comment"])]
    groups = [[*basis, *_qualifications(subject)], tests, [subject.result.spec.decision.limits]]
    return [text for group in groups if (text := " ".join(filter(None, group)))]


def _why_no_data(subject: Subject) -> list[Block]:
    blocks: list[Block] = []
    if reasons := _qualifications(subject):
        blocks += [Heading("Why there is no finding", 2), Paragraph(" ".join(reasons))]
    advice = (
        f"The analysis needs weather records from {subject.place} for both periods. The "
        "dashboard's Data page downloads NOAA's stations, and reads a national weather service's "
        "own files."
    )
    if (subject.rows["status"] == "too_few_years").any():
        advice += " Other periods may also suit the records that there are."
    return [*blocks, Heading("How to get a finding", 2), Paragraph(advice)]


def summary(subjects: list[Subject]) -> list[Block]:
    """Several decisions on one page."""
    rows, _ = maps.grid_shape(len(subjects))
    drawing = partial(maps.draw_maps, subjects)
    doubts = [
        f"{_LUCK_ONLY} {_UNSEEN}",
        "The decisions have different units and overlap, so their costs cannot be added up. Each "
        "has a chapter with its own limits.",
    ]
    for subject in subjects:
        flag = f"{subject.figures['flag']}." if subject.figures["flag"] else ""
        rest = words.doubts(subject.local)  # the maps show the stations that were left out
        if len(subject.tested) and (flag or rest):
            doubts.append(f"{subject.name}. {' '.join([flag, *rest]).strip()}")
    return [
        Paragraph(_overall(subjects), "lead"),
        _summary_table(subjects),
        Chart("maps", "Each station's verdict", _OUTLINES, 0.7 + 4.6 * rows, drawing),
        Heading("How far to trust this", 2),
        Bullets(doubts),
        Paragraph(sentences.not_damage(subjects), "callout", _NOT_DAMAGE),
    ]


def _overall(subjects: list[Subject]) -> str:
    """Sorts the analyses by verdict, and names what each is about."""
    groups: dict[str, list[str]] = {verdict: [] for verdict in _OVERALL}
    things = [subject.result.spec.decision.choice for subject in subjects]
    for subject, choice in zip(subjects, things, strict=True):
        thing = f"the best {choice}" if subject.has_action else "the weather itself"
        if things.count(choice) > 1:
            thing += f" ({subject.distinction})"
        verdict = "local" if len(subject.changed) else "none"
        if subject.tested.empty:
            verdict = "no_data"
        elif subject.scenario:
            verdict = f"scenario_{verdict}"
        elif subject.figures["status"] == "detected" and len(subject.tested) > 1:
            verdict = "whole"
        groups[verdict].append(thing)
    return " ".join(
        _OVERALL[verdict].format(words.listed(named), place=subjects[0].place)
        for verdict, named in groups.items()
        if named
    )


def _summary_table(subjects: list[Subject]) -> Table:
    def size(subject: Subject) -> str:
        figures, terms = subject.figures, subject.terms
        if subject.tested.empty:
            return NO_NUMBER
        ends = likely_range(figures, terms.column)
        amount = words.number(figures[terms.column])
        amount = f"{amount} {terms.unit}" if subject.has_action else f"Not a cost: index {amount}"
        chance = ", could be chance" if figures["status"] == "not_detected" else ""
        if subject.has_action and not chance and 0 < figures["regret_share"] < NEGLIGIBLE:
            chance = ", negligible"
        return f"{amount}{f' ({ends})' if ends else ''}{chance}"

    def verdict(subject: Subject) -> str:
        said = subject.verdict(subject.figures)
        return f"Scenario: {said.lower()}" if subject.scenario else said

    def count(subject: Subject) -> str:
        return (
            f"{len(subject.changed):,} of {len(subject.tested):,}"
            if len(subject.tested)
            else NO_NUMBER
        )

    advice = [sentences.changes(s, most=1)[0] if len(s.tested) else NO_NUMBER for s in subjects]
    columns = [
        Column.of_text("Analysis", [subject.name for subject in subjects], 1.5),
        Column.of_text("The region as a whole", map(verdict, subjects), 1.25),
        Column.of_text("Stations with a change", map(count, subjects), 1.15),
        Column.of_text("Cost of keeping the old plan (likely range)", map(size, subjects), 1.9),
        Column.of_text("What should change", advice, 3.9),
    ]
    weightings = " or ".join(dict.fromkeys(subject.weighting for subject in subjects))
    note = f"Costs are averages over all stations tested, with {weightings} weights."
    return Table("Summary", "The findings", columns, note)
