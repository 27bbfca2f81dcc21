"""``hdiv run``: a spec and a dataset to a result."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dashboard.commands.console import progress_bar, protect_inputs

if TYPE_CHECKING:
    from data_pipelines.decisions.base import InputData
    from data_pipelines.progress import Progress
    from data_pipelines.results.result import Result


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
    waiting: Annotated[
        bool | None,
        typer.Option(
            help="Project each decade, for the cost of waiting and the year that a plan expires. "
            "It takes eight projections, so by default it is done only for a current standard."
        ),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Analyse on this Dask cluster.")
    ] = None,
) -> None:
    """Compare two climates at every station or province, for one decision."""
    from data_pipelines.analysis.sensitivity import with_sensitivity
    from data_pipelines.analysis.stations import analyse
    from data_pipelines.errors import UserError
    from data_pipelines.places.boundaries import read_outlines
    from data_pipelines.places.weights import load_maps_meanwhile
    from data_pipelines.request import resolve
    from data_pipelines.results.netcdf import check_result_path, save_result
    from data_pipelines.spec.spec import DEFAULT_DECISION, read_toml
    from data_pipelines.workers import cluster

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
    if regions:
        load_maps_meanwhile()

    with cluster(scheduler), progress_bar("Reading the data") as progress:
        spec, input_data = resolve(
            fields, data, folder=folder, model=model, scenario_data=scenario_data
        )
        result = analyse(input_data, spec, progress, regions=regions, outlines=outlines)
        if result.boundaries is not None:
            if not any(result.boundaries["stations"]):
                raise UserError("No station of the dataset lies within these boundaries.")
            result = replace(result, about=result.about | {"own_borders": int(replace_borders)})
        result, skipped = _with_waiting(input_data, result, waiting, progress)
        if sensitivity:
            result = with_sensitivity(input_data, result, progress)
    save_result(result, out)
    print(*_summary(result), *skipped, f"Wrote {out}.", sep="\n")


def _with_waiting(
    input_data: "InputData", result: "Result", asked: bool | None, progress: "Progress"
) -> tuple["Result", list[str]]:
    """Add the cost of waiting, with a note if it is left out by default."""
    from data_pipelines.analysis.outlook.decades import costs_by_decade
    from data_pipelines.analysis.waiting import with_waiting
    from data_pipelines.errors import UserError

    spec, stations = result.spec, result.tested.index.tolist()
    wanted = spec.decision.standard is not None if asked is None else asked
    if not (stations and spec.decision.has_action):
        return result, []
    if not wanted:
        return result, ["For the cost of waiting, add --waiting."] * bool(
            spec.projection and asked is None
        )
    try:
        costs = costs_by_decade(input_data, spec, stations, progress=progress)
    except UserError as error:
        if asked:
            raise
        return result, [f"The cost of waiting is left out. {error}"]
    return with_waiting(result, costs), []


def _summary(result: "Result") -> list[str]:
    from dashboard.text import (
        costs,
        grades,
        harvests,
        phrases,
        standards,
        statements,
        totals,
        words,
    )
    from dashboard.text.measures import MEASURES
    from data_pipelines.analysis.by_region import overall_figures

    lead, said, row = [], [], overall_figures(result)
    after = statements.qualifications(result)
    if row is not None and costs.is_stated(row, MEASURES["damage"]):
        lead = [*harvests.summary(result), standards.lead(row, result)]
        said, (when, why) = totals.findings(row, result), costs.timing(row, result)
        said += [f"{when}. {why}"] * bool(when)
        if said and row["tested"] > 1:
            places = words.counted(row["tested"], words.place(result))
            said[0] = f"Taking the {places} together: {phrases.continued(said[0])}"
        if said and not result.is_observed:
            # The figures are of the whole, so its grades replace the typical one of its parts.
            typical = statements.confidence(result)
            of_advice = grades.confidence(row) if standards.is_sound(row) else typical
            said.append(costs.both_grades(costs.confidence(row, MEASURES["damage"]), of_advice))
            after = [sentence for sentence in after if sentence != typical]
    return list(filter(None, [*lead, statements.finding(result), *said, *after]))
