"""A report's formats by file ending, and many files at once as a zip."""

import io
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from dashboard.reports.compose import compose, subjects_of
from dashboard.reports.document import Chart, Rendered, Report
from dashboard.reports.drawing import picture
from dashboard.reports.pdf import pdf
from data_pipelines import limits
from data_pipelines.errors import UserError
from data_pipelines.files.csv_writer import csv_text
from data_pipelines.places.catalogue import Level, Region, folded, regions_of
from data_pipelines.progress import Progress
from data_pipelines.results.result import Result


def _word(report: Report) -> Rendered:
    from dashboard.reports.word import word  # so that a PDF does not wait for these libraries

    return word(report)


def _excel(report: Report) -> Rendered:
    from dashboard.reports.excel import excel

    return excel(report)


@dataclass(frozen=True)
class Format:
    label: str
    render: Callable[[Report], Rendered]


FORMATS = {
    ".pdf": Format("PDF", pdf),
    ".docx": Format("Word", _word),
    ".xlsx": Format("Excel", _excel),
}


def file_stem(name: str) -> str:
    """A name that is safe on any file system, and cannot leave its folder."""
    return folded(name).replace(" ", "-")[:60] or "region"


def regions_to_report(results: Sequence[Result], level: Level) -> list[Region]:
    """The regions of a level that have a station in any of the results, by name."""
    key = "name" if level == "own" else "code"  # a zone's code is only its place in its file
    found = {getattr(region, key): region for r in results for region in regions_of(r, level)}
    return sorted(found.values(), key=lambda region: folded(region.full_name))


def all_regions(
    results: Sequence[Result],
    level: Level,
    ending: str = ".pdf",
    weighting: str | None = None,
    progress: Progress | None = None,
) -> Rendered:
    """A zip with a report for each region that has a station, and their figures as index.csv."""
    chosen = regions_to_report(results, level)
    if not chosen:
        raise UserError(f"No region of the level '{level}' has a station in this result.")
    limits.require_reports(len(chosen))
    file, index, missing = io.BytesIO(), [], frozenset[str]()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for done, region in enumerate(chosen):
            limits.checkpoint()
            if progress:
                progress(done, len(chosen), region.full_name)
            name = file_stem(region.full_name) + ending
            if name in archive.namelist():
                name = f"{file_stem(region.full_name)}-{done + 1}{ending}"
            rendered = FORMATS[ending].render(compose(results, region, weighting))
            archive.writestr(name, rendered.content)
            missing |= rendered.missing
            index += [
                {"file": name, "analysis": one.name, "unit": one.result.unit, **one.figures}
                for one in subjects_of(results, region, weighting)
            ]
        archive.writestr("index.csv", csv_text(pd.DataFrame(index)))
    return Rendered(file.getvalue(), missing)


def figure(report: Report, chart: Chart, kind: Literal["png", "svg"]) -> Rendered:
    """One of a report's figures, with the words that it needs to stand alone."""
    credit = f"{report.title}. {report.subtitle}. {report.credit} {report.footer}."
    return picture(chart, kind, credit=credit)
