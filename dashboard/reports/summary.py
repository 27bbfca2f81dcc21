"""The first page of a report on several results."""

from functools import partial

from dashboard.reports import maps, sentences
from dashboard.reports.document import NO_NUMBER, Block, Chart, Column, Paragraph, Table
from dashboard.reports.front import NOT_DAMAGE, origin_note
from dashboard.reports.ground import BORDERS
from dashboard.reports.subject import DAMAGE, Subject
from dashboard.text import grades, standards, words

_OVERALL = {
    "whole": "For {place} as a whole, a change was detected in {}.",
    "local": "A local change was detected in {}.",
    "none": "No change that matters was detected in {}.",
    "projection": "In the projection, {} would change in places.",
    "what-if": "In a what-if, {} would change in places.",
    "estimated": "On simulated years, {} changed in places.",
    "holds": "No new plan is both firm and worth making for {}.",
    "unknown": "The evidence is too weak to judge {}.",
    "no_data": "There is no data to judge {}.",
}


def summary(subjects: list[Subject]) -> list[Block]:
    rows, _ = maps.grid_shape(len(subjects))
    drawing = partial(maps.draw_maps, subjects)
    notes = dict.fromkeys(map(origin_note, subjects))
    return [
        Paragraph(_overall(subjects), "lead"),
        _table(subjects),
        Chart("maps", "Where each analysis has a finding", BORDERS, 0.7 + 4.6 * rows, drawing),
        Paragraph(" ".join([sentences.not_damage(subjects), *notes]), "callout", NOT_DAMAGE),
    ]


def _kind(subject: Subject) -> str:
    """A key of ``_OVERALL``."""
    if subject.tested.empty:
        return "no_data"
    if subject.verdict == "detected" and len(subject.tested) > 1:
        return "whole"
    if len(subject.changed):
        return "local" if subject.is_observed else subject.result.origin
    if len(subject.doubts):
        return "unknown"
    return "none" if subject.is_observed else "holds"


def _overall(subjects: list[Subject]) -> str:
    """The largest firm damage, and then the analyses sorted by verdict."""
    groups: dict[str, list[str]] = {kind: [] for kind in _OVERALL}
    things = [subject.thing for subject in subjects]
    for subject, thing in zip(subjects, things, strict=True):
        apart = f" ({subject.distinction or subject.name})" * (things.count(thing) > 1)
        groups[_kind(subject)].append(thing + apart)
    said = [
        _OVERALL[kind].format(words.listed(named), place=subjects[0].place)
        for kind, named in groups.items()
        if named
    ]
    firm = [s for s in subjects if s.damage_verdict == "firm" and s.figures["damage_total"] > 0]
    if top := max(firm, key=lambda subject: subject.figures["damage_total"], default=None):
        said.insert(0, f"{words.span(top.result)}, {sentences.damage(top)}")
    return " ".join(said)


def _cost(subject: Subject) -> tuple[str, str]:
    """The region's leading figure if it is a finding, or else its verdict; and the grade."""
    if subject.tested.empty:
        return "No data", NO_NUMBER
    measure = DAMAGE if subject.damage_verdict else subject.of_plan
    grade = grades.GRADE_LABELS[subject.graded(measure)["grade"]]
    if not subject.states(measure):
        return "Not known", f"{grade}: {grades.reason(subject.graded(measure)['flags'])}"
    if subject.is_uniform and (lead := standards.lead(subject.figures, subject.result)):
        return lead, grade
    if subject.damage_verdict == "slight":
        return "Negligible damage", grade
    if not subject.damage_verdict and subject.verdict not in ("detected", "changes", "untested"):
        return words.STATUS_LABELS[subject.verdict], grade
    value, unit, ends = sentences.size(subject, measure.column)
    label = measure.label if subject.figures[measure.column] >= 0 else "Gain under the old plan"
    return f"{label}: {value} {unit}{f' ({ends})' * bool(ends)}", grade


def _table(subjects: list[Subject]) -> Table:
    whole, sure = zip(*map(_cost, subjects), strict=True)
    counts = [f"{len(s.changed):,} of {len(s.tested):,}" for s in subjects]
    advice = [sentences.changes(s, most=1)[0] if len(s.tested) else NO_NUMBER for s in subjects]
    columns = [
        Column.of_text("Analysis", [subject.name for subject in subjects], 1.5),
        Column.of_text("The region as a whole", whole, 2),
        Column.of_text("Grade", sure, 2.6),
        Column.of_text("Places with a change", counts, 1.1),
        Column.of_text("What should change", advice, 2.8),
    ]
    weightings = " or ".join(dict.fromkeys(subject.weighting for subject in subjects))
    note = (
        f"Averages have {weightings} weights, and brackets hold 90% ranges. The analyses overlap, "
        "so their costs cannot be added up. Each has a chapter with its own limits."
    )
    return Table("Summary", "The findings", columns, note)
