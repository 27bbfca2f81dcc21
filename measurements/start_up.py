"""Whole commands and the first map, against importing NumPy, pandas and xarray in the same run.

    python -m measurements.start_up [REPEATS]

A start is warm when the program has run before, so that its files are compiled and in the system's
cache, and the browser has its scripts. The browser runs on the same cores as the server.
"""

import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Page, sync_playwright

from measurements.recorded import record

REPEATS = 5
HDIV = [sys.executable, "-m", "dashboard"]
IMPORTS = "Importing NumPy, pandas and xarray"
_MAP_DRAWN = "document.querySelector('.st-key-provinces .provinces path')"


@contextmanager
def dashboard(port: int) -> Iterator[None]:
    """Start the server, and go on as soon as it listens, which is when it opens a browser."""
    server = subprocess.Popen([*HDIV, "dashboard", "--port", str(port)], stdout=subprocess.DEVNULL)
    try:
        while server.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.02)
        yield
    finally:
        server.kill()
        server.wait()


def first_map(page: Page, port: int, since: float) -> float:
    """Seconds until the provinces are drawn."""
    page.goto(f"http://localhost:{port}", wait_until="commit")
    page.wait_for_function(_MAP_DRAWN, polling=50)
    drawn = time.perf_counter() - since
    page.goto("about:blank")
    return drawn


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main(scratch: str, repeats: int) -> None:
    os.environ.update(HDIV_HOME=scratch, STREAMLIT_SERVER_HEADLESS="true")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program is compiled
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    run = [*HDIV, "run", "--decision", "cooling", "-o"]
    commands = {
        IMPORTS: [sys.executable, "-c", "import numpy, pandas, xarray"],
        "`hdiv --help`": [*HDIV, "--help"],
        "`cooling` at 95 stations, to CSV": [*run, f"{scratch}/result.csv"],
        "The same to NetCDF, with regions": [*run, f"{scratch}/result.nc"],
        "`hdiv brief Kenya`": [*HDIV, "brief", "Kenya", "-o", f"{scratch}/brief.pdf"],
    }
    times = defaultdict(list)
    with sync_playwright() as driver:
        program = shutil.which("chromium")
        page = driver.chromium.launch_persistent_context(
            f"{scratch}/browser", executable_path=program, viewport={"width": 1366, "height": 768}
        ).new_page()
        page.set_default_timeout(300_000)
        for _ in range(1 + repeats):
            for name, command in commands.items():
                times[name].append(seconds(command))
            start = time.perf_counter()
            with dashboard(port):
                times["First map, from the command"].append(first_map(page, port, start))
                time.sleep(3)  # for the rest of the page that was left
                start = time.perf_counter()
                times["First map, server running"].append(first_map(page, port, start))
    medians = {name: statistics.median(warm) for name, (_, *warm) in times.items()}
    for name, median in medians.items():
        ratio = {"Times those imports": f"{median / medians[IMPORTS]:.1f}"}
        record("start_up", {"What": name, "Seconds": f"{median:.2f}"} | ratio)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder, int(sys.argv[1]) if sys.argv[1:] else REPEATS)
