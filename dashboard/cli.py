"""The ``hdiv`` command. A new command is one module in ``commands`` and one line here."""

import atexit
import gc
import os
import sys

import typer

from dashboard.commands.benchmark import benchmark
from dashboard.commands.brief import brief
from dashboard.commands.dashboard import dashboard
from dashboard.commands.fetch import fetch
from dashboard.commands.fit_crops import fit_crops
from dashboard.commands.ingest import ingest
from dashboard.commands.report import report
from dashboard.commands.run import run
from dashboard.commands.table_test import own_test
from dashboard.text.remedies import for_command
from data_pipelines.errors import UserError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback()
def hdiv() -> None:
    """Find where a change in weather changed the best decision, and what not adapting costs."""


app.command()(dashboard)
app.command()(brief)
app.command()(run)
app.command()(report)
app.command()(fit_crops)
app.command()(ingest)
app.command()(fetch)
app.command("test")(own_test)
app.command()(benchmark)


def _prepare_libraries() -> None:
    # The matrices here are small. Threads gain nothing on them, and stall when cores are busy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if "xarray" in sys.modules:  # within another program, whose settings these are
        return
    # Searching the libraries' objects for garbage, as they load and at the end, takes a fifth of
    # a short run.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # xarray loads these wherever they are installed, which takes as long as loading itself.
    if not any(argument.startswith("--scheduler") for argument in sys.argv):
        sys.modules.update(dict.fromkeys(["dask", "distributed", "pint"]))  # type: ignore[arg-type]


def main() -> None:
    """Run the command line, and turn a user's mistake into one message on standard error."""
    _prepare_libraries()
    try:
        app(prog_name="hdiv")
    except UserError as error:
        print(f"Error: {for_command(str(error), error.remedies)}", file=sys.stderr)
        sys.exit(1)
