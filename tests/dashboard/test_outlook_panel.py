from dataclasses import replace

import pandas as pd
import pytest

from dashboard.figures import outlook as figures
from dashboard.text import outlook as text
from dashboard.widgets import outlook as panel
from data_pipelines.analysis.outlook.decades import decades_at
from data_pipelines.analysis.outlook.plane import action_plane
from data_pipelines.analysis.outlook.surfaces import surfaces
from data_pipelines.analysis.outlook.weather import weather_outlook
from data_pipelines.climate.world import world_dataset
from data_pipelines.decisions.base import InputData
from data_pipelines.spec.spec import make_spec
from tests.pages import Page, query

SEOUL, NAIROBI = "108", {"KE-110": 1}
COOLING = {"decision": {"kind": "cooling"}, "permutations": 19}


@pytest.fixture(scope="module")
def world():
    return InputData(world_dataset(list(NAIROBI)))


def test_nothing_is_worked_out_until_it_is_opened(monkeypatch):
    monkeypatch.setattr(panel, "weather_outlook", None)
    assert "today's plan" not in Page(link=query(**COOLING), station=SEOUL).text()


def test_a_station_has_all_three_views_on_the_chosen_pathway():
    page = Page(link=query(**COOLING), station=SEOUL, outlook=True, outlook_pathway="ssp585")
    assert "In 2041–2060 under very high emissions (SSP5-8.5), it would be" in page.text()
    assert "the cost of keeping the plan made for 2000–2019 already matters" in page.text()
    assert "Rain does not enter this decision" in page.text()
    century = page.figure("Mean temperature from 1951 to 2100")
    assert "Observed years" in [trace["name"] for trace in century["data"]]


def test_simulated_years_are_not_drawn_and_rain_has_its_spread(world):
    outlook = weather_outlook(world, make_spec({"projection": {}}), NAIROBI, "precipitation")
    traces = figures.century(outlook).data
    assert all(trace.mode != "markers" for trace in traces)
    assert "Estimated trend" in [trace.name for trace in traces]
    assert "% across the models" in text.weather_finding(outlook)
    assert "where people live and farm" in text.century_caption(outlook)


@pytest.mark.parametrize(("low", "doubted"), [(0.997, False), (0.98, True)])
def test_models_are_said_to_disagree_only_if_the_printed_range_shows_it(world, low, doubted):
    outlook = weather_outlook(world, make_spec({"projection": {}}), NAIROBI, "precipitation")
    then = pd.Series([low, 1.07, 1.13], outlook.then.index) * outlook.today
    assert ("disagree" in text.weather_finding(replace(outlook, then=then))) == doubted


def test_named_options_are_areas_and_their_cost_starts_late(world):
    today = float(world.dataset["temperature"].sel(year=slice(1991, 2020)).mean())
    payoffs = {"Tea": [100, 60], "<b>Maize": [60, 100], "Rye": [0, 0]}
    table = {"kind": "table", "variable": "temperature", "payoffs": payoffs}
    decision = table | {"points": [today - 3.5, today + 6.5]}  # they cross at +1.5 °C
    spec = make_spec({"projection": {"pathway": "ssp585"}, "decision": decision})
    plane = action_plane(world, spec, NAIROBI)
    (surface,) = surfaces(plane)
    assert surface.options == ("Tea", "<b>Maize")
    assert "<b>" not in figures.action_plane(plane, surface).data[1].name
    assert text.plane_finding(plane, surface).startswith("Today's best is “Tea”")
    finding = text.decades_finding(decades_at(world, spec, NAIROBI), spec, "USD")
    warming = (
        weather_outlook(world, spec, NAIROBI, "temperature").pathways["ssp585"]["mean"] - today
    )
    first = next(decade for decade in range(2020, 2100, 10) if warming[decade + 5] > 1.5)
    assert f"starts to matter in the {first}s" in finding


def test_a_region_says_what_it_is_the_mean_of():
    page = Page(
        link=query(decision={"kind": "cooling"}, projection={}), level="country", outlook=True
    )
    assert "It is a weighted mean over a sample of 8 of the" in page.text()


def test_an_outlook_of_low_grade_draws_the_climate_and_no_choice():
    page = Page(link=query(decision={"kind": "energy-mix"}, projection={}), station="108")
    said = page.text("station-details")
    assert "up to 2100 is not known: climate models do not agree" in said
    assert "The climate" in said
    assert "The best choice in any climate" not in said
