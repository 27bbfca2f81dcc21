"""``hdiv report``: results to a report on a region, or on every region of a level."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from dashboard.commands.console import progress_bar, protect_inputs
from data_pipelines.errors import UserError

if TYPE_CHECKING:
    from data_pipelines.places.catalogue import Region
    from data_pipelines.results.result import Result


def report(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="RESULT.nc...", help="From 'hdiv run'; one for each decision."),
    ],
    out: Annotated[
        Path,
        typer.Option(
            "--out",
            "-o",
            help="The report: .pdf, .docx or .xlsx. With --every: .zip for PDFs, or .docx.zip or "
            ".xlsx.zip.",
        ),
    ],
    region: Annotated[
        str | None,
        typer.Option(help="A country, province or continent by name or ISO code, or World."),
    ] = None,
    every: Annotated[
        Literal["continent", "country", "province", "own"] | None,
        typer.Option(help="Instead of --region: every region of this level that is covered."),
    ] = None,
    weighting: Annotated[
        Literal["equal", "area", "farmland", "people"] | None,
        typer.Option(help="By default farmland for crops, else people (world model) or area."),
    ] = None,
) -> None:
    """Write a report on a region, from one result or several."""
    if (region is None) == (every is None):
        raise UserError("Give either --region NAME for one report, or --every LEVEL for a zip.")
    protect_inputs(out, *files)
    from dashboard.reports import fonts, formats, sentences
    from dashboard.reports.compose import compose, subjects_of
    from data_pipelines.files.storage import replacing
    from data_pipelines.results.netcdf import open_result

    ending = out.suffix.lower()
    if every:
        if ending != ".zip":
            raise UserError(
                f"--every writes many reports, so the name must end in .zip: {out.name}"
            )
        inner = Path(out.stem).suffix.lower()
        ending = inner if inner in formats.FORMATS else ".pdf"
    elif ending not in formats.FORMATS:
        hint = " A .zip needs --every LEVEL instead of --region." if ending == ".zip" else ""
        raise UserError(f"A report's name must end in .pdf, .docx or .xlsx: {out.name}.{hint}")
    results = [open_result(path) for path in dict.fromkeys(files)]
    lines = []
    # Opened first, so that a folder that cannot be written to is found before the long work.
    with replacing(out) as temporary, temporary.open("wb") as file:
        if every:
            with progress_bar("Finding the regions") as progress:
                rendered = formats.all_regions(results, every, ending, weighting, progress)
        else:
            found = _find(results, region or "")
            rendered = formats.FORMATS[ending].render(compose(results, found, weighting))
            lines = [sentences.finding(one) for one in subjects_of(results, found, weighting)]
        file.write(rendered.content)
    if rendered.missing:
        typer.echo(f"Warning: {fonts.missing_notice(rendered.missing)}", err=True)
    print(*lines, f"Wrote {out}.", sep="\n")


def _find(results: list["Result"], text: str) -> "Region":
    """The region in the first result that knows it. Else the first result's suggestions."""
    from data_pipelines.places.search import find_region

    errors = []
    for result in results:
        try:
            return find_region(result, text)
        except UserError as error:
            errors.append(error)
    raise errors[0]
