"""``hdiv test``: a hypothesis test on any two tables."""

import json
import sys
import textwrap
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from dashboard.commands.console import progress_bar, protect_inputs
from data_pipelines.errors import UserError
from data_pipelines.limits import MAX_PERMUTATIONS


def own_test(
    x: Annotated[Path, typer.Argument(help="A CSV file or workbook, a row for each observation.")],
    y: Annotated[
        Path | None, typer.Argument(help="The other table. For a fit, the model is fitted to it.")
    ] = None,
    question: Annotated[
        str | None,
        typer.Option(
            help="two-sample (do they differ?), independence (are paired rows related?) or fit "
            "(does a Gaussian model fit?). By default the method's, or else two-sample."
        ),
    ] = None,
    method: Annotated[
        str | None, typer.Option(help="Such as hdiv, mmd, me, hsic, nfsic, ksd or fssd.")
    ] = None,
    column: Annotated[
        list[str] | None, typer.Option(help="Test only this column. Can be repeated.")
    ] = None,
    against: Annotated[
        list[str] | None,
        typer.Option(help="For independence, a column of the second side. Can be repeated."),
    ] = None,
    components: Annotated[
        int | None, typer.Option(min=1, help="For a fit, the Gaussians in the model; by default 1.")
    ] = None,
    drop_missing: Annotated[
        bool, typer.Option("--drop-missing", help="Leave out rows with a missing value.")
    ] = False,
    decimal: Annotated[
        str | None, typer.Option(help="point or comma, where the file does not show which.")
    ] = None,
    permutations: Annotated[
        int | None,
        typer.Option(min=19, max=MAX_PERMUTATIONS, help="By default 999, or 199 if each refits."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON in place of words.")] = False,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="A picture: .png, .svg or .pdf.")
    ] = None,
) -> None:
    """Test whether two tables differ or are related, or whether a model fits."""
    from dashboard.testbench.findings import findings
    from dashboard.testbench.verdict import INDEPENDENT_ROWS, verdict
    from data_pipelines.testbench.user_tables import questions, samples
    from data_pipelines.testbench.user_tables.columns import read_table
    from data_pipelines.testbench.user_tables.outcome import answer

    implied = "independence" if against else "fit" if components else None
    request = partial(questions.request, question or implied, method, components=components)
    asked = request()
    if against and asked.question != "independence":
        raise UserError("--against is for --question independence. Choose columns with --column.")
    if y is None and asked.question == "two-sample":
        raise UserError("Name a second table to compare it with, or choose another --question.")
    if out:
        protect_inputs(out, x, y)
        if out.suffix.lower() not in (".png", ".svg", ".pdf"):
            raise UserError(f"{out.name} must end in .png, .svg or .pdf. For data, use --json.")
    with progress_bar("Testing") as progress:
        tables = [read_table(path, decimal=decimal) for path in (x, y) if path]
        chosen = samples.choose(asked.question, tables, column or [], against or [], drop_missing)
        outcome = answer(
            chosen, request(rows=len(chosen.x), resamples=permutations, seed=seed), progress
        )
    found = findings(outcome)
    said = verdict(outcome, found)
    if out:
        from dashboard.testbench.picture import save_picture
        from dashboard.testbench.plots import plots

        save_picture(plots(outcome, found), said, outcome.samples.warnings, out)
    warnings = [f"Warning: {warning}" for warning in outcome.samples.warnings]
    if as_json:
        print(json.dumps({**outcome.record(), "verdict": said.headline}, indent=2))
        sys.stderr.writelines(f"{warning}\n" for warning in warnings)
        return
    paragraphs = [f"{said.headline}.", said.evidence, said.where, *warnings, said.basis]
    paragraphs += [" ".join([*outcome.samples.notes, INDEPENDENT_ROWS])]
    paragraphs += [f"Wrote {out}."] if out else []
    wrapper = textwrap.TextWrapper(100, break_long_words=False, break_on_hyphens=False)
    print("\n\n".join(map(wrapper.fill, filter(None, paragraphs))))
