"""``hdiv run``: a spec and a dataset to a result."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from dashboard.commands.console import progress_bar, protect_inputs


def run(
    out: Annotated[
        Path, typer.Option("--out", "-o", help="The result: .csv, .nc, .xlsx, .geojson or .gpkg.")
    ],
    spec_file: Annotated[
        Path | None, typer.Argument(metavar="[SPEC.toml]", help="Periods, decision and settings.")
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(help="A dataset, a plain table, or 'world'; by default the Korean sample."),
    ] = None,
    region: Annotated[
        str | None, typer.Option(help="Only this continent, country or province.")
    ] = None,
    decision: Annotated[
        str | None, typer.Option(help="A decision's name, in place of the spec's.")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(help="A crop model from 'hdiv fit-crops', for a crop decision.")
    ] = None,
    scenario_data: Annotated[
        Path | None, typer.Option(help="Take the second period from this dataset, as a scenario.")
    ] = None,
    boundaries: Annotated[
        Path | None, typer.Option(help="Your own regions: GeoJSON, GeoPackage or zipped shapefile.")
    ] = None,
    name_column: Annotated[
        str | None, typer.Option(help="The column that names them; by default the likeliest.")
    ] = None,
    layer: Annotated[str | None, typer.Option(help="Their layer, if the file has several.")] = None,
    replace_borders: Annotated[
        bool, typer.Option("--replace-borders", help="Draw them in place of our borders on maps.")
    ] = False,
    sensitivity: Annotated[
        bool,
        typer.Option(
            "--sensitivity", help="Also rerun with other periods and assumptions, for reports."
        ),
    ] = False,
) -> None:
    """Compare two climates at every station or province, for one decision."""
    from dashboard.text import words
    from data_pipelines.analysis.sensitivity import with_sensitivity
    from data_pipelines.analysis.stations import analyse
    from data_pipelines.errors import UserError
    from data_pipelines.places.boundaries import read_outlines
    from data_pipelines.request import resolve
    from data_pipelines.results.netcdf import check_result_path, save_result
    from data_pipelines.spec.spec import DEFAULT_DECISION, read_toml

    check_result_path(out)
    if (name_column or layer or replace_borders) and not boundaries:
        raise UserError("--name-column, --layer and --replace-borders need --boundaries FILE.")
    if boundaries and out.suffix.lower() == ".csv":
        raise UserError("A .csv result holds only stations. For --boundaries, write a .nc result.")
    if sensitivity and out.suffix.lower() != ".nc":
        raise UserError("Only a .nc result can hold the reruns of --sensitivity.")
    protect_inputs(out, data, model, scenario_data, boundaries)
    outlines = read_outlines(boundaries, name_column, layer) if boundaries else None
    fields = read_toml(spec_file) if spec_file else {}
    chosen = fields.setdefault("decision", {"kind": decision or DEFAULT_DECISION})
    if decision and not (
        isinstance(chosen, dict) and chosen.setdefault("kind", decision) == decision
    ):
        chosen = fields["decision"] = {"kind": decision}
    if region:
        fields["region"] = region
    folder, regions = (spec_file or Path()).parent, out.suffix.lower() != ".csv"

    with progress_bar("Reading the data") as progress:
        spec, input_data = resolve(
            fields, data, folder=folder, model=model, scenario_data=scenario_data
        )
        result = analyse(input_data, spec, progress, regions=regions, outlines=outlines)
        if result.boundaries is not None:
            if not any(result.boundaries["stations"]):
                raise UserError("No station of the dataset lies within these boundaries.")
            result = replace(result, about=result.about | {"own_borders": int(replace_borders)})
        if sensitivity:
            result = with_sensitivity(input_data, result, progress)
    save_result(result, out)
    print(words.finding(result), *words.qualifications(result), f"Wrote {out}.", sep="\n")
