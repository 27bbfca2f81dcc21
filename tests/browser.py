"""Starting the dashboard, and using it as a person would."""

import io
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pandas as pd

PROJECT = Path(__file__).parents[1]


@contextmanager
def serving(home, *options, command=(sys.executable, "-m", "dashboard"), cwd=PROJECT, env=None):
    """Run ``hdiv dashboard`` on a free port of this machine, and yield its address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings = {"HDIV_HOME": str(home), "STREAMLIT_SERVER_HEADLESS": "true", **(env or {})}
    process = subprocess.Popen(
        [*command, "dashboard", "--port", str(port), *options], env=os.environ | settings, cwd=cwd
    )
    address = f"http://localhost:{port}"
    try:
        for _ in range(600):
            assert process.poll() is None, "the dashboard stopped"
            try:
                httpx.get(f"{address}/_stcore/health", trust_env=False).raise_for_status()
                break
            except httpx.HTTPError:
                time.sleep(0.1)
        yield address
    finally:
        process.kill()
        process.wait()


#: A short visit does not repay V8's optimising compilers, or its thrift with memory.
_ENGINE = "--no-opt --no-maglev --no-flush-bytecode --min-semi-space-size=64"
#: Notes when the page awaits the server, and stops the animations that keep a processor busy.
_WATCH = """
    const send = WebSocket.prototype.send
    WebSocket.prototype.send = function (message) {
        window.awaiting = true
        this.onAnswer ??= () => { window.awaiting = false; window.calm = 0 }
        this.addEventListener('message', this.onAnswer)
        send.call(this, message)
    }
    const still = new CSSStyleSheet()
    still.replaceSync('* { transition: none !important; caret-color: transparent !important }'
        + '[data-testid=stSkeleton], [data-testid=stSpinner] * { animation: none !important }'
        + '[data-testid=stStatusWidget] { display: none !important }')
    document.adoptedStyleSheets = [still]
"""
# Polls are counted rather than time, since a browser that is busy drawing cannot poll.
_AT_REST = """() => {
    const busy = '[data-test-script-state]:not([data-test-script-state=notRunning]),'
        + '[data-testid=stSkeleton], .js-plotly-plot:not(:has(.main-svg))'
    window.calm = window.awaiting || document.querySelector(busy) ? 0 : window.calm + 1
    return window.calm > 6
}"""


def launch(driver, program=None):
    """Chromium, unable to reach any machine but this one."""
    only_here = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"
    return driver.chromium.launch(
        executable_path=program or shutil.which("chromium"),
        args=[only_here, f"--js-flags={_ENGINE}"],
    )


class Visitor:
    """One browser context. Requests to any other server are noted."""

    def __init__(self, browser, address, **screen):
        allowed = ["clipboard-read", "clipboard-write"]
        self.page = browser.new_context(reduced_motion="reduce", permissions=allowed).new_page()
        self.page.set_default_timeout(90_000)
        self.page.add_init_script(_WATCH)
        # Intercepting requests instead would turn off the browser's cache of scripts.
        self.page.on("request", self._note)
        self.open(address, **screen)

    def open(self, address, *, width=1400, height=1000, theme="light"):
        """Start a new session. It costs half as much as a new visitor, whose cache is empty."""
        self.outside_requests, self._server = [], urlsplit(address).netloc
        self.page.goto("about:blank")
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.emulate_media(color_scheme=theme)
        self.page.goto(address)
        self.page.get_by_test_id("stElementContainer").first.wait_for(state="attached")
        self.settle()

    def _note(self, request):
        target = urlsplit(request.url)
        if target.scheme in ("http", "https") and target.netloc != self._server:
            self.outside_requests.append(request.url)

    def settle(self):
        """Wait until the script has been at rest for a moment and everything is drawn."""
        self.page.evaluate("window.calm = 0")
        self.page.wait_for_function(_AT_REST, polling=50)

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label).first
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option).first.click()
        self.settle()

    def options(self, label):
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.get_by_role("option").first.wait_for()
        found = self.page.get_by_role("option").all_inner_texts()
        self.page.keyboard.press("Escape")
        return found

    def go_to(self, title):
        """Most pages are in a menu."""
        pages = self.page.get_by_role("navigation", name="App pages")
        link = pages.get_by_role("link", name=title, exact=True)
        if not link.count():
            pages.get_by_role("button", name=re.compile("more", re.IGNORECASE)).first.click()
            link = self.page.get_by_role("menuitem", name=title, exact=True)
        link.click()
        self.settle()

    def type(self, label, text):
        box = self.page.get_by_label(label, exact=True).and_(self.page.locator("input"))
        box.fill(str(text))
        box.press("Enter")
        self.settle()

    def click(self, text):
        self.page.get_by_text(text, exact=True).filter(visible=True).first.click()
        self.settle()

    def click_mark(self, mark, effect):
        """Plotly looks under the mouse every 50 ms, and drops a click that comes sooner."""
        mark.evaluate("mark => mark.scrollIntoView({block: 'center'})")
        self.settle()
        box = mark.bounding_box()
        self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        self.page.locator(".hovertext").wait_for()
        self.page.mouse.down()
        self.page.mouse.up()
        effect.wait_for()
        self.settle()

    def upload(self, label, *paths):
        uploader = self.page.get_by_test_id("stFileUploader").filter(has_text=label)
        with self.page.expect_response(lambda response: "upload_file" in response.url):
            uploader.locator("input[type=file]").set_input_files(paths)
        self.settle()

    def download(self, label):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=label).click()
        return Path(started.value.path()).read_bytes()

    def result(self):
        """The table behind the page."""
        content = self.download("Download all stations as CSV")
        return pd.read_csv(io.BytesIO(content), dtype={"station": str}).set_index("station")

    def text(self, key=None):
        """What the page says, or one keyed part of it."""
        part = self.page.locator(f".st-key-{key}") if key else self.page.get_by_test_id("stMain")
        return part.inner_text().replace("\u2060", "")

    def check_screen(self):
        """Nothing failed, left this machine, overflows the window or shows a missing value."""
        assert not self.outside_requests
        assert not self.page.get_by_test_id("stException").count()
        main = self.page.get_by_test_id("stMain")
        assert main.evaluate("main => main.scrollWidth <= main.clientWidth")
        assert not re.search(r"\b(nan|NaN|inf|undefined|Traceback)\b", self.text())

    def mapped(self, key="map"):
        """The traces of the map, as drawn: legend entry to colour values."""
        return self.page.locator(f".st-key-{key} .js-plotly-plot").evaluate(
            """plot => Object.fromEntries(plot._fullData.filter(t => t.customdata).map(
                t => [t.name, typeof t.marker.color == 'string' ? [] : Array.from(t.marker.color)]
            ))"""
        )

    def pointed(self, key="map"):
        """All that the map says to the pointer."""
        plot = self.page.locator(f".st-key-{key} .js-plotly-plot")
        return plot.evaluate("plot => plot._fullData.flatMap(trace => trace.hovertext || [])")
