"""The Models page, and the figures behind it."""

import json

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from dashboard.figures import models as figures
from dashboard.text.crop_models import check_findings
from data_pipelines.crops.model import bundled_models
from tests.pages import Page


def test_the_page_shows_the_model_in_use_and_follows_its_controls():
    model = bundled_models()["growing-season"]
    page = Page("models")
    assert "probably understates the loss of wheat" in page.text()
    assert "wheat −3.0% against −6.0%" in page.text()
    assert "the season is mid-May to mid-October" in page.text()
    page.set("Crop model", "growing-season")

    def curves():
        charts = [json.loads(chart.proto.spec) for chart in page.app.get("plotly_chart")[1:3]]
        return [{trace["name"]: trace["y"] for trace in chart["data"]} for chart in charts]

    assert f"explains {model.world_skill[0].mean():.0%}" in page.text()
    assert "Rice: fitted on" in page.text()
    assert "little skill for rice" not in page.text()
    assert "University of East Anglia" in page.text()
    assert check_findings(model.checks)[0][0] in page.text()
    rice = curves()
    assert [len(lines) for lines in rice] == [3, 3]

    page.set("Country", "JPN")
    page.set("Curves for", "Wheat")
    assert "little skill for wheat here" in page.text()
    assert "In Japan" in curves()[0]
    assert curves() != rice

    page.set("Crop model", "temperature-rainy-days")
    assert "Rainy days of the year (days)" in page.app.get("plotly_chart")[2].proto.spec

    page.open_tab("models_tab", "Weather")
    assert "Real months" in page.app.get("plotly_chart")[0].proto.spec
    assert "assume no mixture" in page.text()
    assert "negative precipitation, which is impossible" in page.text()


@pytest.mark.parametrize(
    ("yields", "errors", "expected"),
    [
        ([0.01, 0.2], [0.1, 0.5], ["for 1 of 2 crops", "detected for rice", "For maize, the"]),
        ([0.01, 0.01], [0.2, 0.5], ["every crop", "No link to the weather was detected"]),
        ([0.2, 0.2], [0.2, 0.5], ["for any crop", "not proof"]),
    ],
)
def test_only_detected_links_are_stated(yields, errors, expected):
    checks = pd.DataFrame({"p_yield": yields, "p_residual": errors}, ["Maize", "Rice"])
    text = " ".join(part for finding in check_findings(checks) for part in finding)
    assert all(phrase in text for phrase in expected)


def test_a_model_without_checks_says_so():
    def page():
        from dashboard.views.models.crop_model import show_crop_model
        from data_pipelines.crops.base import CHECKS
        from data_pipelines.crops.mean_model import MeanWeatherModel
        from data_pipelines.crops.model import bundled_models
        from data_pipelines.decisions.base import InputData
        from tests.weather import made_up, series

        old = MeanWeatherModel(bundled_models()["growing-season"].arrays.drop_vars(CHECKS))
        show_crop_model(InputData(made_up(temperature=series(10, 10, 1)), {"old": old}))

    shown = AppTest.from_function(page, default_timeout=120).run()
    assert not shown.exception
    assert any("without these checks" in info.value for info in shown.info)


@pytest.mark.parametrize("name", bundled_models())
@pytest.mark.parametrize("country", ["KOR", "KEN", "USA"])
def test_each_verdict_follows_from_the_figures_beside_it(name, country):
    table = figures.skill_table(bundled_models()[name], country)
    in_world = table["World score"] > table["Needed in the world"]
    here = (table["Score here"] > table["Needed here"]).where(table["Score here"].notna(), in_world)
    assert (table["Verdict here"] == "Some skill").tolist() == here.tolist()
    assert (table["Needed here"] == 0).tolist() == in_world.tolist()


def test_a_curve_spans_the_training_range_and_is_zero_in_the_usual_weather():
    model = bundled_models()["growing-season"]
    maize = model.arrays.sel(crop="Maize", feature="temperature", country="USA")
    *lines, usual = figures.response_chart(model, "Maize", "temperature", "USA").data
    assert usual.x == pytest.approx([maize["normal"].item()])
    for line in lines:
        assert line.x[[0, -1]] == pytest.approx([maize["low"].item(), maize["high"].item()])
        assert np.interp(usual.x, line.x, line.y) == pytest.approx([0], abs=0.05)


def test_a_country_without_weather_gets_the_shared_curve():
    model = bundled_models()["temperature-rainy-days"]
    unknown = model.arrays["normal"].to_pandas().isna().all(axis=1).idxmax()
    (line,) = figures.response_chart(model, "Maize", "rainy_days", unknown).data
    assert np.isfinite(line.y).all()


def test_a_price_that_was_filled_in_says_so():
    table = figures.value_table(bundled_models()["growing-season"], "KOR")
    assert table.index[0] == "Rice"
    assert table.loc[["Rice", "Wheat"], "Price from"].to_list() == ["FAO", "World median, scaled"]
    assert "Cassava" not in table.index
