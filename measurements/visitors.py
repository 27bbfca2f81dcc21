"""Many visitors at once on a shared server: right results, private files, and level memory.

python -m measurements.visitors [VISITORS] [CHANGES_EACH]

Each visitor uploads a different simulated table under the same file name, runs an analysis on it,
and changes its periods again and again. The first and last tables must equal those worked out
here, without the server.
"""

import io
import sys
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import psutil

from data_pipelines import library
from data_pipelines.analysis.stations import analyse
from data_pipelines.decisions.base import InputData
from data_pipelines.spec.link import Link
from data_pipelines.spec.spec import make_spec
from measurements.wire import WireVisitor, arriving
from tests.browser import serving

STATIONS = 30
DECISIONS: list[dict[str, Any]] = [
    {"kind": "formula", "loss": "(temperature - a)**2", "actions": list(range(5, 20))},
    {"kind": "water"},
    {"kind": "any-change"},
    {"kind": "water", "usual_supply_percent": 100},
]
COMPARED = ["years_after", "h_divergence", "regret", "impact", "p_value", "q_value"]


def table_of(number: int) -> bytes:
    """The same station ids for every visitor, with different weather."""
    rng, stations = np.random.default_rng(number), [f"s{index}" for index in range(STATIONS)]
    table = pd.MultiIndex.from_product([stations, range(1981, 2021)], names=["station", "year"])
    later = table.get_level_values("year") > 2000
    columns = {
        "lat": np.linspace(45, 48, STATIONS).repeat(40),
        "lon": 3.0,
        "temperature": rng.normal(10 + 1.2 * later, 0.6),
        "precipitation": rng.normal(900 - 150 * later, 100),
    }
    return pd.DataFrame(columns, table).round(2).to_csv().encode()


def check_table(visitor: WireVisitor, input_data: InputData, fields: dict[str, Any]) -> None:
    content = io.BytesIO(visitor.download("Download all stations as CSV"))
    shown = pd.read_csv(content, index_col="station")[COMPARED]
    expected = analyse(input_data, make_spec(fields)).table[COMPARED]
    assert expected["regret"].max() > 0
    pd.testing.assert_frame_equal(shown, expected, check_dtype=False)


def visit(
    address: str,
    number: int,
    changes: int,
    together: threading.Barrier,
    changed: Callable[[], None],
) -> None:
    fields = {"decision": DECISIONS[number % len(DECISIONS)], "seed": number // len(DECISIONS)}
    fields |= {"before": "1981-2000", "after": "2001-2020", "exclude_breaks": False}
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "weather.csv")).write_bytes(table_of(number))
        input_data = library.load_input_data(path)
    sample = library.stored_datasets()[0]
    with arriving(address) as visitor:
        together.wait()
        visitor.open("data", Link(sample.identity, make_spec(fields)).query())
        visitor.open_tab("Upload")
        visitor.upload("Weather files", "weather.csv", table_of(number))
        visitor.click("Read the files")
        together.wait()  # now every upload is on the server
        visitor.open("explore")
        offered = list(visitor.find("Weather data").options)
        assert offered == [sample.title, "weather", library.world_entry().title], offered
        check_table(visitor, input_data, fields)
        for change in range(changes):
            fields["after"] = f"{2001 + change % 5}-{2019 - change // 5 % 8}"
            visitor.type("Second period", str(fields["after"]))
            changed()
        check_table(visitor, input_data, fields)
        with arriving(address) as stranger:
            stranger.open("explore", dict(parse_qsl(visitor.query)))
            assert "dataset that is not on this machine" in stranger.text()


def crowd(address: str, visitors: int, changes: int, changed: Callable[[], None]) -> None:
    """Raises if a visitor gets a wrong table, or sees another's dataset."""
    together = threading.Barrier(visitors)

    def one(number: int) -> None:
        try:
            visit(address, number, changes, together, changed)
        except threading.BrokenBarrierError:
            pass  # another visitor failed, and raises
        finally:
            together.abort()

    with ThreadPoolExecutor(visitors) as pool:
        list(pool.map(one, range(visitors)))


def main(visitors: int = 10, changes: int = 20) -> None:
    memory: list[float] = []
    with tempfile.TemporaryDirectory() as home, serving(home, "--read-only") as address:
        (server,) = psutil.Process().children()
        crowd(address, visitors, changes, lambda: memory.append(server.memory_info().rss / 1e6))
        seconds = sum(server.cpu_times()[:2])
    print(f"{visitors} visitors got their own tables, and none saw another's dataset.")
    print(f"The server used {seconds:.0f} s of processor time.\nChanges   Highest memory (MB)")
    for part in np.array_split(np.arange(len(memory)), min(8, len(memory))):
        print(f"{part[0] + 1:3}-{part[-1] + 1:<6}{max(memory[index] for index in part):5.0f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
