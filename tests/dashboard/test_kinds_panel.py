"""Kinds of weather on the Explore page, and their words."""

from types import SimpleNamespace

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from dashboard.text import weather_kinds
from dashboard.views.explore import weather_kinds as panel
from data_pipelines import library
from data_pipelines.spec.link import Link
from data_pipelines.spec.spec import make_spec
from data_pipelines.weather.variables import VARIABLES
from tests.browser import PROJECT

BUSAN = "159"


def explore(link=None, **state):
    spec = make_spec({"decision": {"kind": "any-change"}, "permutations": 19})
    page = AppTest.from_file(PROJECT / "dashboard" / "app.py", default_timeout=120)
    page.query_params.update(link or Link(library.stored_datasets()[0].identity, spec).query())
    for name, value in state.items():
        page.session_state[name] = value
    return page.switch_page("views/explore/explore.py").run()


def said(page):
    assert not page.exception
    parts = [*page.markdown, *page.caption, *page.info]
    return " ".join(part.value for part in parts).replace("\\", "")


def test_nothing_is_worked_out_until_she_opens_it(monkeypatch):
    monkeypatch.setattr(panel, "kinds_of_weather", None)
    page = explore(station=BUSAN)
    assert "The weather" in said(page)
    assert "picked the kinds" not in said(page)


def test_a_station_without_a_detected_change_claims_none():
    page = explore(station=BUSAN, kinds=True)
    next(box for box in page.multiselect if "Weather to" in box.label).set_value(["precipitation"])
    page.session_state["kinds"] = True
    text = said(page.run())
    assert "No kind of weather became clearly more or less common" in text
    assert "larger or smaller" not in text


def test_south_korea_has_more_warm_months():
    text = said(explore(level="country", kinds=True))
    assert "Warm months became more common" in text
    assert "°C above the month's usual" in text
    assert "each compared with its own usual" in text


def test_a_saved_result_says_what_it_lacks():
    page = explore({"saved": "world-water"}, level="country", region="JPN", kinds=True)
    assert "Finding kinds of weather needs the dataset" in said(page)


@pytest.mark.parametrize(
    ("place", "name"),
    [
        ({"temperature": 1, "precipitation": -1}, "Warm, dry months"),
        ({"temperature": np.nan, "wet_days": -1.5}, "Months with few wet days"),
        ({"wind_speed": -1.5, "humidity": 0}, "Calm months with near-usual relative humidity"),
        ({"temperature_min": 1.5}, "Months with warm nights"),
    ],
)
def test_names(place, name):
    kind = SimpleNamespace(location=list(place.values()))
    about = {variable: VARIABLES[variable] for variable in place}
    assert weather_kinds.name(kind, SimpleNamespace(variables=about, step="month")) == name
