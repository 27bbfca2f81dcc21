"""How long ``hdiv report`` takes on a bundled world result, from the command's start to its end."""

import statistics
import tempfile
from pathlib import Path

from data_pipelines.results.world_results import bundled_path
from measurements.recorded import record
from measurements.start_up import HDIV, seconds

#: Each report's options, ending and number of runs.
REPORTS = {
    "Japan, PDF": (["--region", "Japan"], "pdf", 3),
    "United States, PDF": (["--region", "United States"], "pdf", 3),
    "Japan, Word": (["--region", "Japan"], "docx", 3),
    "Japan, Excel": (["--region", "Japan"], "xlsx", 3),
    "Every country, PDF": (["--every", "country"], "zip", 1),
}

if __name__ == "__main__":
    report = [*HDIV, "report", str(bundled_path("world-energy-mix"))]
    with tempfile.TemporaryDirectory() as folder:
        for name, (options, ending, runs) in REPORTS.items():
            command = [*report, *options, "-o", str(Path(folder, f"report.{ending}"))]
            median = statistics.median(seconds(command) for _ in range(runs))
            record("reports", {"Report": name, "Seconds": f"{median:.1f}"})
