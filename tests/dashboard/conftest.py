"""A real dashboard on loopback, and Chromium to use it with."""

import shutil
from unittest.mock import Mock

import pytest
from streamlit import config
from streamlit.components.v2.component_manager import BidiComponentManager

from tests.browser import Visitor, launch, serving


@pytest.fixture(autouse=True)
def quick_app_tests(monkeypatch):
    """Spare each AppTest a search of all packages for components, and each run a collection."""
    monkeypatch.setattr(BidiComponentManager, "discover_and_register_components", Mock())
    config.set_option("runner.postScriptGC", False)


@pytest.fixture(scope="session")
def chromium():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs the 'test' extra")
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("needs Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        browser = launch(driver, program)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def server(chromium, tmp_path_factory):
    """The address of a dashboard that has only the bundled sample."""
    with serving(tmp_path_factory.mktemp("home")) as address:
        yield address


@pytest.fixture(scope="session")
def idle_visitors():
    """Browser windows that have the dashboard's scripts in their cache."""
    return []


@pytest.fixture
def visit(chromium, server, idle_visitors):
    """Open a page, or a whole address, as a new visitor. The last screen is checked."""
    visitors = []

    def open_page(path="", **screen):
        address = path if path.startswith("http") else f"{server}/{path}"
        if idle_visitors:
            visitors.append(idle_visitors.pop())
            visitors[-1].open(address, **screen)
        else:
            visitors.append(Visitor(chromium, address, **screen))
        return visitors[-1]

    yield open_page
    idle_visitors += visitors
    for visitor in visitors:
        visitor.check_screen()
