"""From ``hdiv dashboard`` to the first screen in Chromium, and the time of ``hdiv --help``.

    python -m measurements.first_screen [REPEATS]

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

REPEATS = 5
HDIV = [sys.executable, "-m", "dashboard"]
_MAPS_DRAWN = """() => ['world-crop-shares', 'world-energy-mix'].every(
    key => document.querySelector(`.st-key-${key} .point`))"""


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


def visit(page: Page, port: int, since: float) -> tuple[float, float]:
    """Seconds until the country can be searched for, and until both maps are drawn."""
    page.goto(f"http://localhost:{port}", wait_until="commit")
    page.wait_for_function("document.querySelector('[role=combobox]')", polling=50)
    usable = time.perf_counter() - since
    page.wait_for_function(_MAPS_DRAWN, polling=50)
    drawn = time.perf_counter() - since
    page.goto("about:blank")
    return usable, drawn


def help_seconds() -> float:
    start = time.perf_counter()
    subprocess.run([*HDIV, "--help"], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main(scratch: str, repeats: int) -> None:
    os.environ.update(HDIV_HOME=scratch, STREAMLIT_SERVER_HEADLESS="true")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program is compiled
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    times = defaultdict(list)
    with sync_playwright() as driver:
        program = shutil.which("chromium")
        page = driver.chromium.launch_persistent_context(
            f"{scratch}/browser", executable_path=program, viewport={"width": 1366, "height": 768}
        ).new_page()
        page.set_default_timeout(300_000)
        for _ in range(1 + repeats):
            start = time.perf_counter()
            with dashboard(port):
                times["From the command"].append(visit(page, port, start))
                times["Server running"].append(visit(page, port, time.perf_counter()))
                stranger = driver.chromium.launch(executable_path=program)
                fresh = stranger.new_page(viewport=page.viewport_size)
                fresh.set_default_timeout(300_000)
                times["Server running, new browser"].append(visit(fresh, port, time.perf_counter()))
                stranger.close()
    print(f"{'':30}{'text and search':>16}{'both maps':>12}   (median of {repeats}, seconds)")
    for name, (_, *warm) in times.items():
        usable, drawn = map(statistics.median, zip(*warm, strict=True))
        print(f"{name:30}{usable:16.1f}{drawn:12.1f}")
    print(f"hdiv --help: {statistics.median(help_seconds() for _ in range(repeats)):.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder, int(sys.argv[1]) if sys.argv[1:] else REPEATS)
