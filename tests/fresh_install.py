"""Follow the Dockerfile's install, start and health commands in a new environment.

It also checks that the installed wheel has its data and theme, works from any folder, and shows
every page without the extras. This installs every dependency again, so .ci/run runs it apart
from the other tests.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
import venv
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser import PROJECT, Visitor, launch, serving


def instruction(name):
    return re.search(rf"^{name}\b(.*)", (PROJECT / "Dockerfile").read_text(), re.M)[1].strip()


def copy_build_context(target):
    target.mkdir()
    for name in re.findall(r"^!(.+)", (PROJECT / ".dockerignore").read_text(), re.M):
        copy = shutil.copytree if (PROJECT / name).is_dir() else shutil.copy
        copy(PROJECT / name, target / name)


def visit_every_page(address):
    titles = re.findall(r'_page\("\w+", "(.+?)"', (PROJECT / "dashboard" / "app.py").read_text())
    assert len(titles) > 6
    with sync_playwright() as driver:
        # As narrow as a tablet, where the last pages are in a menu.
        visitor = Visitor(launch(driver), address, width=820, height=1180)
        size = visitor.page.evaluate("getComputedStyle(document.documentElement).fontSize")
        assert size == "15px", "the theme is missing"
        for title in titles:
            visitor.go_to(title)
            visitor.check_screen()
            assert len(visitor.text()) > 100, title
            assert not visitor.page.get_by_test_id("stAlertContentError").count(), title
            if title == "Overview":
                visitor.page.locator(".st-key-provinces [data-row]").first.wait_for(
                    state="attached"
                )
            if title == "Explore":
                assert visitor.mapped()
            if title == "Data":
                visitor.click("Download")
                assert "turned off" in visitor.text()


def check(scratch):
    source, elsewhere, programs = scratch / "src", scratch / "elsewhere", scratch / "env" / "bin"
    copy_build_context(source)
    elsewhere.mkdir()
    venv.create(programs.parent, with_pip=True)
    env = dict(setting.split("=") for setting in instruction("ENV").split())
    env |= {"HDIV_HOME": str(scratch / "data"), "PYTHONPATH": "", "PYTHONDONTWRITEBYTECODE": ""}
    env["PATH"] = f"{programs}{os.pathsep}{os.environ['PATH']}"

    def run(*command):
        subprocess.run(command, check=True, cwd=elsewhere, env=os.environ | env)

    # Compiling every module would take longer than the install, and few of them are ever used.
    run(*instruction("RUN").replace("/src", str(source)).split(), "--quiet", "--no-compile")
    shutil.rmtree(source)
    run("hdiv", "run", "-o", "result.nc")
    for ending in ("pdf", "docx", "xlsx"):
        run("hdiv", "report", "result.nc", "--region", "South Korea", "-o", f"report.{ending}")

    # The image listens on all addresses and a fixed port. This check stays on loopback.
    program, command, *options = json.loads(instruction("CMD"))
    assert (command, options) == ("dashboard", ["--host", "0.0.0.0", "--port", "8501"])
    start = {"command": [programs / program], "cwd": elsewhere, "env": env}
    with serving(env["HDIV_HOME"], "--host", "127.0.0.1", **start) as address:
        health = instruction("HEALTHCHECK").partition("CMD")[2]
        run(*json.loads(health.replace("http://localhost:8501", address)))
        visit_every_page(address)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        check(Path(folder))
    print("A fresh install runs, reports and serves its pages.")
