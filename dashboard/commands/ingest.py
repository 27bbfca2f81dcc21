"""``hdiv ingest``: weather files to a dataset, or FAOSTAT files to a plain table."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dashboard.commands.console import progress_bar, protect_inputs
from dashboard.text.remedies import for_command
from data_pipelines.errors import UserError
from data_pipelines.wording import counted

if TYPE_CHECKING:
    import xarray as xr


def ingest(
    paths: Annotated[list[Path], typer.Argument(help="Files, folders or archives.")],
    out: Annotated[
        Path, typer.Option("--out", "-o", help="A dataset (.nc) or the yearly table (.csv).")
    ],
    stations: Annotated[
        Path | None,
        typer.Option(help="Names and positions of stations, or the points to take from a grid."),
    ] = None,
    title: Annotated[str | None, typer.Option(help="The dataset's title.")] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="HEADER=NAME", help="What a column holds, or 'ignore'. Repeatable."),
    ] = None,
    unit: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=UNIT", help="A column's unit, as in temperature=F. Repeatable."),
    ] = None,
    units: Annotated[
        str | None,
        typer.Option(help="The units of a Climate Data Online export: metric, standard or tenths."),
    ] = None,
    date_order: Annotated[
        str | None, typer.Option(help="How to read 01/02/2020: day-first or month-first.")
    ] = None,
    decimal: Annotated[str | None, typer.Option(help="The decimal mark: point or comma.")] = None,
    encoding: Annotated[
        str | None, typer.Option(help="The encoding of tables that are not UTF-8, such as cp1250.")
    ] = None,
    header_row: Annotated[
        list[str] | None,
        typer.Option(metavar="[TABLE=]ROW", help="The row of a table's header. Repeatable."),
    ] = None,
    blank_rain_is_dry: Annotated[
        bool, typer.Option("--blank-rain-is-dry", help="Read empty daily precipitation as zero.")
    ] = False,
    completeness: Annotated[
        str, typer.Option(help="The days that a month may lack: wmo, wmo-3-5 or every-day.")
    ] = "wmo",
    workers: Annotated[int | None, typer.Option(help="Cores to use; all by default.")] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Read on this Dask cluster.")
    ] = None,
    cache: Annotated[
        Path | None,
        typer.Option(help="A folder for summaries, so that a rerun reads only what is new."),
    ] = None,
) -> None:
    """Read NOAA's, FAO's or your own files, check them, and say what was left out."""
    from data_pipelines import faostat
    from data_pipelines import ingest as weather
    from data_pipelines.files.csv_writer import write_csv
    from data_pipelines.weather.dataset import save_dataset

    ending = out.suffix.lower()
    if ending not in (".nc", ".csv"):
        raise UserError(f"{out.name} must end in .nc for a dataset or .csv for a table.")
    protect_inputs(out, *paths, stations, rebuilds_dataset=True)
    if paths[0].is_file() and faostat.is_faostat(paths[0]):
        _ingest_faostat(paths, out)
        return
    with progress_bar("Reading") as progress:
        dataset = weather.ingest(
            paths,
            stations=stations,
            title=title,
            columns=_pairs(column, "--column"),
            units=_pairs(unit, "--unit"),
            unit_system=units,
            date_order=date_order,
            decimal=decimal,
            encoding=encoding,
            header_rows=_header_rows(header_row or []),
            blank_rain_is_dry=blank_rain_is_dry,
            completeness=completeness,
            workers=workers,
            scheduler=scheduler,
            cache=cache,
            output=out,
            progress=progress,
        )
    if ending == ".nc":
        if out.is_file() and any(path.resolve() in out.resolve().parents for path in paths):
            _require_rebuilt(out, dataset)
        save_dataset(dataset, out)
    else:
        table = weather.yearly_table(dataset)
        if table.empty:
            raise UserError(
                "No station has all twelve months of a year, so the yearly table would be empty. "
                "A dataset (.nc) keeps the months."
            )
        write_csv(table, out)
    _report(dataset, out)


def _require_rebuilt(out: Path, dataset: "xr.Dataset") -> None:
    """Refuse to replace a dataset in an input folder that holds more than the other files do."""
    from data_pipelines.weather.dataset import open_dataset, variables_of

    earlier = open_dataset(out)
    lost = {
        name: set(earlier[name].values) - set(dataset[name].values) for name in ("station", "year")
    }
    lost["variable"] = set(variables_of(earlier)) - set(variables_of(dataset))
    for what, missing in lost.items():
        if missing:
            raise UserError(
                f"{out.name} holds the {what} {min(missing)}, which the other files lack. Choose "
                "another name, so as not to lose it. If that is no longer wanted, delete the file."
            )


def _pairs(texts: list[str] | None, flag: str) -> dict[str, str]:
    pairs = {}
    for text in texts or []:
        key, _, value = text.rpartition("=")
        if not key or not value:
            raise UserError(f"{flag} needs two parts with = between them, not '{text}'.")
        pairs[key.strip()] = value.strip()
    return pairs


def _header_rows(texts: list[str]) -> dict[str, int]:
    rows = {}
    for text in texts:
        table, _, row = text.rpartition("=")
        if not (row.strip().isdecimal() and len(row) < 9):
            raise UserError(f"--header-row needs the number of a row, not '{text}'.")
        rows[table.strip()] = int(row)
    return rows


def _report(dataset: "xr.Dataset", out: Path) -> None:
    from data_pipelines.weather.dataset import advised_log, sources_of, variables_of

    for action, what, reason, count, example, remedies in advised_log(dataset).itertuples(
        index=False
    ):
        place = example if count == 1 else f"first: {example}"
        entry = f"{action.capitalize()}, {counted(count, what)}: {reason} ({place})"
        print(for_command(entry, remedies))
    years = dataset["year"].to_numpy()
    span = f"{years[0]}-{years[-1]}" if len(years) > 1 else years[0]
    print(f"Wrote {out}: {counted(dataset.sizes['station'], 'station')}, {span}.")
    for name in variables_of(dataset):
        complete = int(dataset[name].notnull().any("year").sum())
        line = f"  {name}: {counted(complete, 'station')} with a complete year"
        breaks = dataset.get(f"{name}_break")
        broken = 0 if breaks is None else int((breaks != 0).any("year").sum())
        print(f"{line}, {broken:,} with a suspected break" if broken else line)
    for source in sources_of(dataset):
        print(f"Source: {source}")


def _ingest_faostat(paths: list[Path], out: Path) -> None:
    from data_pipelines import faostat
    from data_pipelines.files.csv_writer import write_csv

    if len(paths) > 1:
        raise UserError(f"{paths[0].name} is from FAOSTAT. Give one such file at a time.")
    if out.suffix.lower() != ".csv":
        raise UserError(f"{paths[0].name} is from FAOSTAT, so the output must end in .csv.")
    table = faostat.read_table(paths[0])
    write_csv(table, out)
    for reason, count in table.attrs["dropped"].items():
        print(f"Dropped, {count:,}: {reason}")
    print(f"Wrote {out}: {counted(len(table), 'row')}.")
    print(f"Source: {faostat.SOURCE}")
