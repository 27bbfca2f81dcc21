"""``hdiv brief``: a place's name to its two-page brief."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dashboard.commands.console import progress_bar, protect_inputs
from data_pipelines.errors import UserError

if TYPE_CHECKING:
    from data_pipelines.analysis.assessment.area import Area
    from data_pipelines.decisions.base import InputData


def brief(
    region: Annotated[
        str,
        typer.Argument(help="A country or province by name or ISO code, or one of your zones."),
    ],
    out: Annotated[Path, typer.Option("--out", "-o", help="The brief: .pdf or .docx.")],
    pathway: Annotated[
        str, typer.Option(help="Future emissions: ssp119, ssp126, ssp245, ssp370 or ssp585.")
    ] = "ssp245",
    period: Annotated[str, typer.Option(help="Any 20 years up to 2100.")] = "2041-2060",
    boundaries: Annotated[
        Path | None, typer.Option(help="Your own zones: GeoJSON, GeoPackage or zipped shapefile.")
    ] = None,
    name_column: Annotated[
        str | None, typer.Option(help="The column that names them; by default the likeliest.")
    ] = None,
    layer: Annotated[str | None, typer.Option(help="Their layer, if the file has several.")] = None,
) -> None:
    """Write two pages on a place: its climate ahead, the costs, and what should change."""
    if (ending := out.suffix.lower()) not in (".pdf", ".docx"):
        raise UserError(f"A brief's name must end in .pdf or .docx: {out.name}.")
    if (name_column or layer) and not boundaries:
        raise UserError("--name-column and --layer need --boundaries FILE.")
    protect_inputs(out, boundaries)
    from dashboard.reports import fonts
    from dashboard.reports.brief import compose_brief
    from dashboard.reports.formats import FORMATS
    from data_pipelines.analysis.assessment.area import find_area
    from data_pipelines.analysis.assessment.whole import assess
    from data_pipelines.climate.projection import Projection
    from data_pipelines.files.storage import replacing
    from data_pipelines.places.boundaries import read_outlines

    projection = Projection(pathway=pathway, period=period)
    area = find_area(region, read_outlines(boundaries, name_column, layer) if boundaries else None)
    given = {
        "--boundaries": boundaries and boundaries.name,
        "--name-column": name_column,
        "--layer": layer,
    }
    with replacing(out) as temporary, temporary.open("wb") as file:
        with progress_bar("Reading your stations") as progress:
            found = assess(area, projection, _stored(area), progress)
        report = compose_brief(found, {option: str(v) for option, v in given.items() if v})
        rendered = FORMATS[ending].render(report)
        file.write(rendered.content)
    if rendered.missing:
        typer.echo(f"Warning: {fonts.missing_notice(rendered.missing)}", err=True)
    print(report.lead, f"Wrote {out}.", sep="\n")


def _stored(area: "Area") -> Iterator["InputData"]:
    """The stored datasets that may have stations in the place."""
    from data_pipelines.analysis.assessment.area import may_reach
    from data_pipelines.decisions.base import InputData
    from data_pipelines.files.storage import stored_kind
    from data_pipelines.library import stored_paths
    from data_pipelines.weather.dataset import open_dataset

    for path in stored_paths():
        try:
            if stored_kind(path) == "dataset" and may_reach(path, area):
                yield InputData(open_dataset(path))
        except UserError as error:
            typer.echo(f"Warning: a stored dataset is left out. {error}", err=True)
