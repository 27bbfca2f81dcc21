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
    from data_pipelines import bundled
    from data_pipelines.analysis.sensitivity import with_sensitivity
    from data_pipelines.analysis.stations import analyse
    from data_pipelines.crops.model import open_model
    from data_pipelines.errors import UserError
    from data_pipelines.library import load_input_data, load_weather, stored_dataset, world_data
    from data_pipelines.places.boundaries import read_outlines
    from data_pipelines.results.netcdf import check_result_path, save_result
    from data_pipelines.spec.spec import DEFAULT_DECISION, make_spec, read_toml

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
    second = load_weather(scenario_data) if scenario_data else None
    if second is not None and isinstance(fields.setdefault("scenario", {}), dict):
        fields["scenario"]["dataset"] = second.attrs["identity"]
    own_model = open_model(model) if model else None
    if own_model and isinstance(chosen, dict):
        chosen["model"] = own_model.arrays.attrs["identity"]
    spec = make_spec(fields)
    if second is None and spec.scenario and spec.scenario.dataset:
        second = stored_dataset(spec.scenario.dataset)

    with progress_bar("Reading the data") as progress:
        is_world = data == Path("world") and not Path("world").exists()
        on_hand = world_data(spec.region) if is_world else load_input_data(data or bundled.SAMPLE)
        # Only this command reads a model's name as a path. The dashboard never does.
        name, models = getattr(spec.decision, "model", None), dict(on_hand.crop_models)
        if own_model:
            models = {str(name): own_model}
        elif name and name not in models and (spec_file or Path()).parent.joinpath(name).exists():
            models = {name: open_model((spec_file or Path()).parent / name)}
        input_data = replace(on_hand, crop_models=models, second=second)
        spec, regions = make_spec(fields, input_data.dataset), out.suffix.lower() != ".csv"
        result = analyse(input_data, spec, progress, regions=regions, outlines=outlines)
        if result.boundaries is not None:
            if not any(result.boundaries["stations"]):
                raise UserError("No station of the dataset lies within these boundaries.")
            result = replace(result, about=result.about | {"own_borders": int(replace_borders)})
        if sensitivity:
            result = with_sensitivity(input_data, result, progress)
    save_result(result, out)
    print(words.finding(result), *words.qualifications(result), f"Wrote {out}.", sep="\n")
