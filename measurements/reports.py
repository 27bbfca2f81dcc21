"""How long ``hdiv report`` takes on the bundled world results, from the command's start to its end.

One country's PDF should take under 5 seconds, and every country's under 3 minutes. Processor time
is shown beside the clock's, because other work on the machine inflates the latter.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from data_pipelines.results.world_results import bundled_path

RUNS = 3


def timed(result: str, *options: str | Path) -> tuple[float, float]:
    """Seconds by the clock, and seconds of processor time."""
    command = [sys.executable, "-m", "dashboard", "report", bundled_path(result), *options]
    start, before = time.perf_counter(), os.times()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    used = after.children_user + after.children_system
    return time.perf_counter() - start, used - before.children_user - before.children_system


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for region, ending in (
            ("Japan", ".pdf"),
            ("United States", ".pdf"),
            ("Japan", ".docx"),
            ("Japan", ".xlsx"),
        ):
            options = "--region", region, "-o", Path(folder, f"report{ending}")
            runs = [timed("world-energy-mix", *options) for _ in range(RUNS)]
            clock, processor = map(statistics.median, zip(*runs, strict=True))
            print(
                f"{region}, {ending}: {clock:.1f} s, processor {processor:.1f} s (median of {RUNS})"
            )

        archive = Path(folder, "countries.zip")
        clock, processor = timed("world-energy-mix", "--every", "country", "-o", archive)
        with zipfile.ZipFile(archive) as reports:
            count = sum(name.endswith(".pdf") for name in reports.namelist())
        size = archive.stat().st_size / 1e6
        print(f"{count} countries: {clock:.0f} s, processor {processor:.0f} s, {size:.0f} MB")


if __name__ == "__main__":
    main()
