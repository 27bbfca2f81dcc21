import numpy as np
import pytest

from data_pipelines import bundled
from data_pipelines.climate.world import world_dataset
from data_pipelines.decisions.base import InputData
from data_pipelines.decisions.custom.formula import Formula
from data_pipelines.decisions.custom.templates import TEMPLATES
from data_pipelines.errors import UserError
from data_pipelines.weather.dataset import open_dataset
from tests.weather import YEARS, made_up, run, series

# In the third year, 1983, March is 203.
NUMBERED = (100 * np.arange(len(YEARS))[:, None] + np.arange(1, 13))[None]


def values(dataset, term):
    """A term's value by station and year."""
    formula = Formula(loss=f"{term} + a", actions=[0])
    setup = formula.setup(InputData(dataset))
    weather = formula.inputs(dataset, setup)
    weather.coords["observed"] = "year", np.ones(weather.sizes["year"], bool)
    return formula.problem(weather, setup).losses.squeeze("action")


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("total(precipitation, mar, may)", 203 + 204 + 205),
        ("total(precipitation, 7)", 207),
        ("total(precipitation, November, feb)", 111 + 112 + 201 + 202),
        ("mean(precipitation, 1, 2)", 201.5),
        ("highest(precipitation)", 212),
        ("lowest(precipitation, dec, jan)", 112),
        ("usual(total(precipitation, jan))", 1901),
    ],
)
def test_months_and_seasons(term, expected):
    assert values(made_up(precipitation_monthly=NUMBERED), term).sel(year=1983) == expected


def test_a_season_across_the_new_year_needs_the_year_before():
    gapped = made_up(precipitation_monthly=NUMBERED).drop_sel(year=1990)
    lacking = values(gapped, "total(precipitation, dec, feb)").isnull().squeeze()
    assert lacking["year"][lacking].values.tolist() == [1981, 1991]


def test_each_place_has_its_own_peak_season():
    rain = np.repeat(NUMBERED, 2, axis=0)
    rain[0, :, [5, 6]] += 50
    rain[1, :, [11, 0]] += 50
    found = values(made_up(precipitation_monthly=rain), "peak_season(precipitation, 2)")
    assert found.sel(year=1983).values.tolist() == [256 + 257, 162 + 251]


def test_estimated_days_are_near_those_counted_in_korea():
    sample = open_dataset(bundled.SAMPLE)
    for term, name in [
        ("days_above(temperature_max, 29.95)", "hot_days"),
        ("days_below(temperature_min, -0.05)", "frost_days"),
    ]:
        estimated = values(sample, term).where(sample[name].notnull()).sum("year")
        ratio = estimated / sample[name].where(values(sample, term).notnull()).sum("year")
        assert abs(ratio - 1).median() < 0.06


def test_a_projection_moves_the_months_and_not_what_is_usual():
    dataset = made_up(temperature_max_monthly=np.full((1, len(YEARS), 12), 25.0))
    loss = "abs(highest(temperature_max) - usual(highest(temperature_max)) - a)"
    settings = {"before": "1981-2010", "scenario": {"warming": 2}}
    row = run(dataset, "formula", settings, loss=loss, actions=[0, 1, 2]).table.iloc[0]
    assert (row["action_before"], row["action_after"]) == ("0.0", "2.0")


def test_yearly_data_has_no_months():
    dataset = made_up(precipitation=series(900, 900, 50))
    with pytest.raises(UserError, match="reads the months of precipitation"):
        run(dataset, "formula", loss="total(precipitation, mar) * a", actions=[1])


def test_the_templates_ask_for_more_in_a_hotter_and_drier_spain():
    settings = {"region": "Spain", "projection": {"warming_level": 3}}
    world = world_dataset()
    for title in ("Staff a heat-health plan", "Insure a harvest against drought"):
        table = run(world, "formula", settings, **TEMPLATES[title][1]).tested
        before, after = (table[f"action_{when}"].astype(float) for when in ("before", "after"))
        assert (after > before).mean() > 0.8
