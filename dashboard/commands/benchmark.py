"""``hdiv benchmark``: measure the power, false alarms and speed of the hypothesis tests."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dashboard.commands.console import progress_bar
from dashboard.text.remedies import for_command
from data_pipelines.errors import UserError, did_you_mean

if TYPE_CHECKING:
    from data_pipelines.testbench.benchmarks.cells import Cell


def benchmark(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="Problems and experiments. By default all."),
    ] = None,
    method: Annotated[
        list[str] | None, typer.Option(help="Only this method. May be given several times.")
    ] = None,
    trials: Annotated[
        int | None, typer.Option(min=1, help="At most this many trials in a cell.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Processes. By default one for each core.")
    ] = None,
    inputs: Annotated[
        Path | None, typer.Option(help="The folder with the HIGGS and CIFAR files.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="The folder for results. By default in the data folder."),
    ] = None,
    again: Annotated[
        bool, typer.Option("--again", help="Start afresh instead of resuming.")
    ] = False,
    show: Annotated[bool, typer.Option("--list", help="List the benchmarks and stop.")] = False,
) -> None:
    """Measure the hypothesis tests. A run that is stopped resumes where it was."""
    from data_pipelines.files.storage import home
    from data_pipelines.testbench.benchmarks import results, running
    from data_pipelines.testbench.benchmarks.inputs import SETTING
    from data_pipelines.testbench.benchmarks.plan import EXPERIMENTS, PROBLEMS

    titles = {name: f"{p.title} ({p.question})" for name, p in PROBLEMS.items()} | EXPERIMENTS
    if show:
        print(*(f"{name:22}{title}" for name, title in titles.items()), sep="\n")
        return
    chosen = list(dict.fromkeys(names or titles))
    if unknown := [name for name in chosen if name not in titles]:
        hint = did_you_mean(unknown[0], titles)
        raise UserError(f"There is no benchmark {unknown[0]!r}.{hint} --list names them all.")
    if inputs:
        os.environ[SETTING] = str(inputs)
    folder, store = out or home() / "benchmarks", home() / "benchmark-trials"
    options = f"--seed {seed}" + (f" --trials {trials}" if trials else "")
    left_out: dict[str, str] = {}
    cells = _cells(chosen, method or [], trials, left_out)
    with progress_bar("Starting") as progress:
        settings: dict[str, Any] = {"jobs": jobs or -1, "store": store, "again": again}
        for cell, record in running.run_cells(cells, seed, progress, **settings):
            results.save_cell(folder, cell.problem.name, record, options)
            print(_line(cell, record), flush=True)
        for name in [name for name in chosen if name in EXPERIMENTS and not method]:
            try:
                found = running.run_experiment(name, seed, progress, store, again)
            except UserError as error:
                left_out[name] = for_command(str(error), error.remedies)
                continue
            results.save_experiment(folder, name, found, options)
            print(f"{name}: done", flush=True)
    if left_out:
        reasons = "".join(f"\n  {name}: {why}" for name, why in left_out.items())
        raise UserError(f"These could not run. Any others are in {folder}.{reasons}")
    print(f"The results are in {folder}.")


def _cells(
    names: list[str], methods: list[str], trials: int | None, left_out: dict[str, str]
) -> list["Cell"]:
    """The chosen cells that can run here. The reasons for the others go into ``left_out``."""
    import numpy as np

    from data_pipelines.testbench.benchmarks.plan import CELLS
    from data_pipelines.testbench.benchmarks.running import check_method

    cells = [cell for name in names for cell in CELLS if cell.problem.name == name]
    known = sorted({cell.method for cell in cells})
    if unknown := [name for name in methods if name not in known]:
        raise UserError(
            f"The chosen benchmarks do not use the method {unknown[0]!r}. They use "
            f"{', '.join(known) or 'no methods to choose from'}."
        )
    cells = [cell for cell in cells if not methods or cell.method in methods]
    for name, cell in {cell.problem.name: cell for cell in reversed(cells)}.items():
        try:
            cell.problem.draw(cell.value, False, np.random.default_rng(0))
        except UserError as error:
            left_out[name] = for_command(str(error), error.remedies)
    for name, cell in {cell.method: cell for cell in cells}.items():
        try:
            check_method(cell)
        except UserError as error:
            left_out[name] = for_command(str(error), error.remedies)
    return [
        replace(c, trials=min(c.trials, trials), null_trials=min(c.null_trials, trials))
        if trials
        else c
        for c in cells
        if not {c.problem.name, c.method} & set(left_out)
    ]


def _line(cell: "Cell", record: dict[str, Any]) -> str:
    parts = [
        f"{words} {found['rate']:.3f} ({found['low']:.2f} to {found['high']:.2f}, {count} trials)"
        for words, kind, count in (
            ("power", "power", cell.trials),
            ("type I", "type_1", cell.null_trials),
        )
        if (found := record[kind].get("0.05"))
    ]
    name = f"{cell.problem.name} {cell.value:g} {cell.label}"
    return f"{name}: {', '.join(parts)}, {record['seconds']:g} s"
