import numpy as np
import pytest
from scipy.stats import norm

from data_pipelines.decisions.custom.formula import Grid
from data_pipelines.decisions.custom.templates import TEMPLATES
from data_pipelines.errors import UserError
from tests.weather import LATER, made_up, run, series

GRID = {"start": 0, "stop": 20, "step": 0.5}


def test_a_grid_includes_its_stop_and_has_round_values():
    assert Grid(start=-0.1, stop=0.3, step=0.1).values() == [-0.1, 0.0, 0.1, 0.2, 0.3]
    assert Grid(start=0, stop=1, step=0.4).values() == [0, 0.4, 0.8]


def test_a_linear_loss_picks_the_newsvendor_quantile():
    years = np.arange(1600, 2000)
    rain = np.tile(norm.ppf((np.arange(200) + 0.5) / 200, 100, 10), 2)
    result = run(
        made_up(years=years, rainy_days=rain),
        "formula",
        {"before": "1600-1799", "after": "1800-1999"},
        **TEMPLATES["Allow for rainy days in a building contract"][1],
    )
    # 900/(900 + 300) of a normal distribution lies below 0.674 standard deviations.
    assert result.table["action_before"].item() == "107.0"


def test_a_named_number_moves_the_choice():
    dataset = made_up(temperature=np.where(LATER, 12, 10))
    for margin, best in ((0, "12.0"), ({"value": 3, "low": 0, "high": 5}, "15.0")):
        loss, constants = "(temperature + margin - a)**2", {"margin": margin}
        result = run(dataset, "formula", loss=loss, actions=GRID, constants=constants)
        assert result.table["action_after"].item() == best


def test_a_station_where_the_formula_has_no_value_is_refused_with_the_year():
    temperature = series(10, 12, 0.5, stations=2)
    temperature[1, 4] = -1
    table = run(
        made_up(temperature=temperature), "formula", loss="abs(log(temperature) - a)", actions=GRID
    ).table
    assert table["reason"].iloc[0] == ""
    assert table["status"].iloc[1] == "not_applicable"
    assert "no value for a = 0 in 1985" in table["reason"].iloc[1]


def test_an_optimum_at_the_end_of_the_grid_is_flagged():
    dataset = made_up(temperature=series(19, 25, 0.5))
    table = run(dataset, "formula", loss="(temperature - a)**2", actions=GRID).table
    assert "lowest or highest" in table["caution"].item()


def test_a_missing_variable_is_named():
    with pytest.raises(UserError, match=r"needs humidity, which the dataset lacks\. It has temp"):
        run(made_up(temperature=series(1, 1, 1)), "formula", loss="humidity * a", actions=[1])
