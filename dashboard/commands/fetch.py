"""``hdiv fetch``: download weather or crop statistics, and make them ready to use."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from dashboard.commands.console import progress_bar
from data_pipelines.progress import Progress


def fetch(
    source: Annotated[
        str,
        typer.Argument(
            help="power (NASA's monthly grid, for a country's provinces); NOAA's stations: gsoy "
            "(yearly), gsom (monthly), ghcn-daily, gsod or ssod (daily, with wind); or faostat "
            "(crop yields and prices)."
        ),
    ],
    years: Annotated[
        str | None,
        typer.Option(metavar="FIRST-LAST", help="By default 1981 to the last complete year."),
    ] = None,
    country: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name or ISO code. Repeatable. By default the world."),
    ] = None,
    box: Annotated[
        str | None, typer.Option(metavar="W,S,E,N", help="Edges in degrees, as in 5,45,15,55.")
    ] = None,
    all_stations: Annotated[
        bool, typer.Option("--all-stations", help="Take stations with short records too.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out",
            "-o",
            help="A dataset (.nc) or a table (.csv). By default where the dashboard finds it.",
        ),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Start without asking.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the size and the terms, and stop.")
    ] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Summarise on this Dask cluster.")
    ] = None,
) -> None:
    """Download from NASA, NOAA or FAO, build a checked dataset, and refit the crop models."""
    from data_pipelines import fetch as downloads

    request = downloads.Request(
        source.lower(),
        years=None if years is None else downloads.parse_years(years),
        countries=tuple(country or ()),
        box=None if box is None else downloads.parse_box(box),
        all_stations=all_stations,
        out=out,
    )
    with _showing_progress() as progress:
        plan = downloads.plan(request, progress)
    print(*plan.summary, *(f"Terms: {terms}" for terms in plan.terms), sep="\n", flush=True)
    if dry_run:
        return
    if plan.files_to_download and not yes and _someone_can_answer():
        typer.confirm("Download?", default=True, abort=True)
    with _showing_progress() as progress:
        outcome = downloads.run(plan, progress, scheduler=scheduler)
    print(*outcome.summary, f"Addresses, dates and checksums are in {outcome.record}.", sep="\n")
    for warning in outcome.warnings:
        print(f"Warning: {warning}", file=sys.stderr)


def _someone_can_answer() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()


@contextmanager
def _showing_progress() -> Iterator[Progress]:
    """A bar on a terminal. In a log, a line at each quarter of a step and for any trouble."""
    logged: set[tuple[str, int]] = set()
    with progress_bar("Starting") as bar:

        def show(done: int, total: int, what: str) -> None:
            bar(done, total, what)
            retry = what.partition("\n")[2]
            if not sys.stderr.isatty() and retry and (retry, 0) not in logged:
                logged.add((retry, 0))
                print(f"{retry}.", file=sys.stderr, flush=True)
            step, quarter = what.partition(":")[0], 4 * done // max(total, 1)
            if not sys.stderr.isatty() and 0 < quarter < 4 and (step, quarter) not in logged:
                logged.add((step, quarter))
                print(f"{step}: {25 * quarter}%", flush=True)

        yield show
