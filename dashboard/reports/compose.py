"""From results and a region to the one document that every format renders."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from dashboard.reports import findings, front, rankings, reliability
from dashboard.reports.appendix import appendix
from dashboard.reports.document import Block, Chart, Heading, Report, Table, made_with
from dashboard.reports.subject import Subject
from dashboard.reports.summary import summary
from dashboard.text import words
from data_pipelines.errors import UserError
from data_pipelines.places.catalogue import Region, regions_of, regions_with_codes
from data_pipelines.results.exports import column_meanings
from data_pipelines.results.result import Result

_KINDS = {
    "observed": "observed years",
    "what-if": "what-if",
    "projection": "projection",
    "estimated": "simulated years",
}


def compose(results: Sequence[Result], region: Region, weighting: str | None = None) -> Report:
    """A report on a region. Without a ``weighting``, each result takes its own default."""
    subjects = subjects_of(results, region, weighting)
    body: list[Block] = []
    if len(subjects) == 1:
        first_page, subtitle = front.opening(subjects[0]), words.title(results[0].spec)
        if details := _details(subjects[0]):
            body = [Heading("The evidence"), *details]
    else:
        first_page, subtitle = summary(subjects), _subtitle(results)
        for number, subject in enumerate(subjects, 1):
            chapter = [
                Heading(f"{number}. {subject.name}", new_page=True),
                *front.opening(subject, alone=False),
            ]
            body += [_in_chapter(block, subject) for block in [*chapter, *_details(subject)]]
    kinds = {_KINDS[result.origin] for result in results}
    providers = dict.fromkeys(s.provider or s.title for result in results for s in result.sources)
    return Report(
        kicker=f"Weather and decisions: {kinds.pop() if len(kinds) == 1 else 'mixed evidence'}",
        title=region.full_name,
        subtitle=subtitle,
        footer=made_with(),
        credit=f"Sources: {'; '.join(providers)}." if providers else "",
        front=first_page,
        body=body + appendix(subjects),
        data=_data(subjects),
    )


def subjects_of(results: Sequence[Result], region: Region, weighting: str | None) -> list[Subject]:
    subjects = []
    for result, name, tag in zip(results, _distinctions(results), _tags(results), strict=True):
        # Each result has its own stations, and perhaps its own boundaries.
        if region.level == "own":
            own = [r for r in regions_of(result, "own", empty=True) if r.name == region.name]
            if not own:
                title = words.title(result.spec)
                raise UserError(
                    f"The result “{title}” does not have the boundary of {region.name}."
                )
            (here,) = own
        else:
            (here,) = regions_with_codes(result, region.level, pd.Index([region.code]))
        subjects.append(Subject(result, here, weighting or result.default_weighting, name, tag))
    return subjects


def _distinctions(results: Sequence[Result]) -> list[str]:
    """What sets each result apart from the others of its decision, or "" if there are none."""
    found = []
    for number, result in enumerate(results, 1):
        twins = [
            other for other in results if other.spec.decision.kind == result.spec.decision.kind
        ]
        ways = (_periods, lambda one: str(one.about["dataset_title"]))
        telling = (way(result) for way in ways if len(set(map(way, twins))) == len(twins))
        found.append(next(telling, f"version {number}") if len(twins) > 1 else "")
    return found


def _tags(results: Sequence[Result]) -> list[str]:
    """Short names such as "Water, ", since a sheet's name has only 31 characters."""
    kinds = [result.spec.decision.kind.replace("-", " ").capitalize() for result in results]
    return [
        f"{kind}{f' {number}' * (kinds.count(kind) > 1)}, " * (len(kinds) > 1)
        for number, kind in enumerate(kinds, 1)
    ]


def _periods(result: Result) -> str:
    return words.climates(result.spec)


def _subtitle(results: Sequence[Result]) -> str:
    periods = set(map(_periods, results))
    return (
        f"{len(results)} analyses, {periods.pop() if len(periods) == 1 else 'of different periods'}"
    )


def _details(subject: Subject) -> list[Block]:
    if subject.tested.empty:
        return reliability.data_quality(subject)
    sections = (
        findings.harvest,
        findings.costs,
        rankings.parts,
        rankings.stations,
        findings.weather,
        reliability.sensitivity,
        reliability.data_quality,
        reliability.model_skill,
    )
    return [block for section in sections for block in section(subject)]


def _in_chapter(block: Block, subject: Subject) -> Block:
    """Sheets and pictures say which chapter they belong to, as they may be seen alone."""
    if isinstance(block, Chart):
        block = replace(block, note=f"{subject.name}. {block.note}".strip())
    if isinstance(block, Table | Chart):
        return replace(block, name=subject.tag + block.name)
    return block


def _data(subjects: list[Subject]) -> dict[str, pd.DataFrame]:
    """Every column of the region's figures and of its stations, unrounded."""
    data = {}
    for subject in subjects:
        figures = pd.DataFrame([subject.figures.to_dict(), *subject.parts.to_dict("records")])
        data[f"{subject.tag}Region data"] = figures
        data[f"{subject.tag}{subject.noun.capitalize()} data"] = subject.rows.reset_index()
        if len(log := subject.result.log):
            data[f"{subject.tag}Data log"] = log
    meanings = pd.concat([column_meanings(subject.result) for subject in subjects])
    return data | {"Columns": meanings.drop_duplicates()}
