"""Write the manual's tables from the bundled benchmark results and the recorded measurements.

python -m scripts.build_benchmark_tables

Each table follows a comment ``<!-- benchmark table: NAME -->`` in docs/measurements.md.
"""

import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from data_pipelines.testbench.benchmarks.paper_table import like_for_like
from data_pipelines.testbench.benchmarks.plan import PROBLEMS
from data_pipelines.testbench.benchmarks.published import PUBLISHED
from data_pipelines.testbench.benchmarks.results import bundled_cells, bundled_experiment
from measurements.recorded import FOLDER, recorded

PAGE = Path(__file__).parents[1] / "docs" / "measurements.md"
Rows = Iterable[dict[str, Any]]


def _best(cells: pd.DataFrame) -> str:
    if cells.empty:
        return ""
    best = cells.loc[cells["power"].idxmax()]
    return f"{best['power']:.2f} `{best['method']}`{' *' if best['trials_per_training'] else ''}"


def _interval(rate: dict[str, float]) -> str:
    return "{rate:.2f} ({low:.2f} to {high:.2f})".format(**rate)


def _span(values: pd.Series, form: str) -> str:
    return f"{values.min():{form}} to {values.max():{form}}"


def power() -> Rows:
    for problem in ("blob", "hdgm", "hdgm-dimension", "higgs", "rings", "digits"):
        for size, cells in bundled_cells(problem).groupby("value"):
            default = cells[cells["method"] == "hdiv"]
            baselines = cells[~cells["method"].str.startswith("hdiv")]
            if default.empty or baselines.empty:
                continue
            found = default[["power", "power_low", "power_high"]].iloc[0]
            published = [
                (c.power[size], c.method) for c in PUBLISHED.get(problem, []) if size in c.power
            ]
            yield {
                "Problem": f"`{problem}` {size:,g}",
                "`hdiv`": _interval(dict(zip(("rate", "low", "high"), found, strict=True))),
                "Best other H-divergence": _best(cells[cells["method"].str.startswith("hdiv-")]),
                "Best baseline": _best(baselines),
                "Best published": "{:g} {}".format(*max(published)) if published else "",
            }


def higgs() -> Rows:
    return like_for_like().reset_index(names="Power").to_dict("records")


def false_alarms() -> Rows:
    cells = pd.concat(
        bundled_cells(name).assign(
            question=problem.question, strict=bundled_cells(name, 0.01)["type_1_count"]
        )
        for name, problem in PROBLEMS.items()
    )
    for question, own in cells.groupby("question"):
        every = own.groupby("method")[["type_1_count", "null_trials"]].sum()
        fine = own[own["n_resamples"] >= 99].groupby("method")[["strict", "null_trials"]].sum()
        fine = fine[fine["null_trials"] >= 100]
        yield {
            "Question": question,
            "Trials of a method": _span(every["null_trials"], ","),
            "At 0.05": _span(every["type_1_count"] / every["null_trials"], ".3f"),
            "At 0.01": _span(fine["strict"] / fine["null_trials"], ".3f"),
        }


def linear_power(*problems: str) -> Rows:
    """Each problem at the smallest size where some method has a power of 0.8."""
    for problem in problems:
        cells = bundled_cells(problem)
        size = cells.loc[cells["power"] >= 0.8, "value"].min()
        cells = cells[cells["value"] == size]
        found = {f"`{c.method}`": f"{c.power:.2f}" for c in cells.itertuples()}
        yield {"Problem": f"`{problem}` {size:,g}", **found}


def speed() -> Rows:
    for one in bundled_experiment("speed")["ratios"]:
        yield {
            "Method": f"`{one['method']}`",
            "Against": one["against"],
            "Points a side": f"{one['points']:,}",
            "Seconds": f"{one['seconds']:.3f}",
            "Times faster": f"{one['ratio']:.0f}",
        }


def large_speed() -> Rows:
    for one in bundled_experiment("speed")["large"]:
        yield {"Method": f"`{one['method']}`", "Seconds": one["seconds"], "MB": one["megabytes"]}


def large_power() -> Rows:
    for one in bundled_experiment("large-samples")["rows"]:
        yield {
            "Problem": f"`{one['problem']}`",
            "Points a side": f"{one['points']:,}",
            "Share that differs": f"{one['share']:g}",
            "Trials": one["trials"],
            "Shortcut": _interval(one["shortcut"]),
            "Full fits": _interval(one["full"]) if "full" in one else "",
        }


def million() -> Rows:
    found = bundled_experiment("linear-time")
    methods = pd.DataFrame(found["methods"])
    yield {
        "Points": f"{found['sizes'][-1]:,}",
        "Seconds": _span(methods["seconds"].str[-1], ".1f"),
        "MB": _span(methods["peak_megabytes"], ".0f"),
    }


def hyppo() -> Rows:
    for one in bundled_experiment("me-against-hyppo")["cases"]:
        rates = {name: f"{rate['rate']:.2f}" for name, rate in one["rates"].items()}
        named = one["by_importance"]
        yield {"Problem": f"`{one['problem']}` {one['n']:,}", **rates, "Column named": named}


def real_classes() -> Rows:
    for experiment in ("documents", "digit-classes"):
        for one in bundled_experiment(experiment)["pairs"]:
            rates = {f"`{name}`": f"{rate['rate']:.2f}" for name, rate in one["rates"].items()}
            yield {"Classes": f"{one['first']} and {one['second']}", "n": one["n"], **rates}


def real_pairs() -> Rows:
    cells = pd.DataFrame(bundled_experiment("real-pairs")["cells"])
    cells = cells[~cells["broken"] | (cells["n"] == cells["n"].max())]
    for (broken, n), own in cells.groupby(["broken", "n"]):
        rates = {f"`{c.method}`": f"{c.rate:.2f}" for c in own.itertuples()}
        yield {"Pairs": "broken" if broken else "true", "n": n, **rates}


TABLES: dict[str, Callable[[], Rows]] = {
    **{f.__name__: f for f in (power, higgs, false_alarms, speed, large_speed, large_power)},
    **{f.__name__: f for f in (million, hyppo, real_classes, real_pairs)},
    "linear_two_sample": partial(linear_power, "gmd", "gvd", "blobs"),
    "linear_independence": partial(linear_power, "sin", "gsign"),
    "linear_fit": partial(linear_power, "laplace", "rbm"),
    **{path.stem: partial(recorded, path.stem) for path in FOLDER.glob("*.csv")},
}


def markdown(rows: Rows) -> str:
    table = pd.DataFrame(list(rows)).fillna("")
    head, *body = (f"| {' | '.join(map(str, row))} |\n" for row in [table.columns, *table.values])
    return f"{head}{'|---' * table.shape[1]}|\n{''.join(body)}"


def page() -> str:
    """The page with each marked table made afresh."""
    return re.sub(
        r"(<!-- benchmark table: (\w+) -->\n)(?:\|.*\n)*",
        lambda found: found[1] + markdown(TABLES[found[2]]()),
        PAGE.read_text("utf-8"),
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
