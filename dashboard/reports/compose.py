"""From results and a region to the one document that every format renders."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from dashboard.reports import findings, front, reliability
from dashboard.reports.appendix import appendix
from dashboard.reports.document import Block, Chart, Heading, Report, Table, made_with
from dashboard.reports.subject import Subject
from dashboard.text import words
from data_pipelines.errors import UserError
from data_pipelines.places.catalogue import Region, regions_of, regions_with_codes
from data_pipelines.results.exports import column_meanings
from data_pipelines.results.result import Result


def compose(results: Sequence[Result], region: Region, weighting: str | None = None) -> Report:
    """A report on a region. Without a ``weighting``, each result takes its own default."""
    subjects = subjects_of(results, region, weighting)
    body: list[Block] = []
    if len(subjects) == 1:
        first_page, subtitle = front.brief(subjects[0]), words.title(results[0].spec)
        if details := _details(subjects[0]):
            body = [Heading("The evidence"), *details]
    else:
        first_page, subtitle = front.summary(subjects), _subtitle(results)
        for number, subject in enumerate(subjects, 1):
            chapter = [Heading(f"{number}. {subject.name}", new_page=True), *front.brief(subject)]
            body += [
                _in_chapter(block, number, subject) for block in [*chapter, *_details(subject)]
            ]
    scenarios = all(subject.scenario for subject in subjects)
    providers = dict.fromkeys(s.provider or s.title for result in results for s in result.sources)
    return Report(
        kicker="Weather and decisions: " + ("scenario" if scenarios else "regional report"),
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
    for result, name in zip(results, _distinctions(results), strict=True):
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
        subjects.append(Subject(result, here, weighting or result.default_weighting, name))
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
        findings.weather,
        findings.costs,
        findings.parts,
        findings.stations,
        reliability.sensitivity,
        reliability.data_quality,
        reliability.model_skill,
    )
    return [block for section in sections for block in section(subject)]


def _in_chapter(block: Block, number: int, subject: Subject) -> Block:
    """Sheets and pictures say which chapter they belong to, as they may be seen alone."""
    if isinstance(block, Chart):
        block = replace(block, note=f"{subject.name}. {block.note}".strip())
    if isinstance(block, Table | Chart):
        return replace(block, name=f"{number} {block.name}")
    return block


def _data(subjects: list[Subject]) -> dict[str, pd.DataFrame]:
    """Every column of the region's figures and of its stations, unrounded."""
    data = {}
    for number, subject in enumerate(subjects, 1):
        chapter = f"{number} " if len(subjects) > 1 else ""
        figures = pd.DataFrame([subject.figures.to_dict(), *subject.parts.to_dict("records")])
        data[f"{chapter}Region data"] = figures
        data[f"{chapter}Station data"] = subject.rows.reset_index()
    meanings = pd.concat([column_meanings(subject.result) for subject in subjects])
    return data | {"Columns": meanings.drop_duplicates()}
