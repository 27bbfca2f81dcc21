import numpy as np
import pytest

from data_pipelines import bundled
from data_pipelines.analysis.outlook.decades import DECADES, costs_by_decade, place_costs
from data_pipelines.analysis.outlook.place import as_projection, sampled
from data_pipelines.analysis.outlook.plane import action_plane
from data_pipelines.analysis.outlook.surfaces import surfaces
from data_pipelines.analysis.outlook.weather import weather_outlook
from data_pipelines.analysis.stations import analyse
from data_pipelines.climate.projection import members_warming, yearly_changes
from data_pipelines.climate.world import world_dataset
from data_pipelines.decisions.base import InputData
from data_pipelines.spec.spec import make_spec
from data_pipelines.weather.dataset import open_dataset

MADRID, NAIROBI, SEOUL = "ES-M", "KE-110", "108"
TODAY = range(1991, 2021)


@pytest.fixture(scope="module")
def world():
    return InputData(world_dataset([MADRID, NAIROBI]))


@pytest.fixture(scope="module")
def korea():
    return InputData(open_dataset(bundled.SAMPLE))


def projected(decision, **projection):
    return make_spec({"before": "1991-2020", "projection": projection, "decision": decision})


def formula(loss, low, high, step):
    return {"kind": "formula", "loss": loss, "actions": {"start": low, "stop": high, "step": step}}


SQUARED = formula("(temperature - a)**2", 12, 24, 0.02)


def test_todays_plan_is_that_of_the_latest_years():
    observed = make_spec({"before": "1961-1990", "after": "1991-2020"})
    what_if = make_spec({"before": "1981-2010", "scenario": {"warming": 2}})
    assert as_projection(observed).before == "1991-2020"
    assert as_projection(what_if, "ssp585").before == "1981-2010"
    assert as_projection(what_if, "ssp585").projection.pathway == "ssp585"
    level = projected(SQUARED, warming_level=3)
    assert as_projection(level) == level


def test_a_sample_follows_the_weights():
    place = {"large": 50.0} | {f"small {n}": 1.0 for n in range(50)}
    sample = sampled(place, 10)
    assert (len(sample), sample["large"], sum(sample.values())) == (6, 5, 10)


def test_a_decades_squared_loss_is_the_square_of_its_mean_warming(world):
    costs = costs_by_decade(world, projected(SQUARED), [NAIROBI, MADRID], "ssp370")
    for decade in DECADES:
        warming = members_warming("ssp370", range(decade, decade + 10), TODAY).mean("year")
        local = yearly_changes(world.dataset, warming)["warming_yearly"].mean("member")
        assert abs(np.sqrt(costs["regret"].sel(decade=decade)) - local).max() < 0.02

    table = place_costs(costs, {MADRID: 3, NAIROBI: 1})
    each = costs["regret"].to_pandas()
    expected = (3 * each.loc[MADRID] + each.loc[NAIROBI]) / 4
    assert table["regret"].to_numpy() == pytest.approx(expected.to_numpy())
    assert (table["regret_low"] < table["regret"]).all()
    assert (table["regret"] < table["regret_high"]).all()
    assert table["matters"].all()


def test_there_are_no_decades_where_a_decision_does_not_apply():
    desert = InputData(world_dataset(["EG-ASN"]))
    spec = projected({"kind": "water"})
    assert place_costs(costs_by_decade(desert, spec, ["EG-ASN"]), {"EG-ASN": 1}).empty
    assert action_plane(desert, spec, {"EG-ASN": 1}) is None


def test_the_plane_follows_a_known_best_action(world):
    loss = formula("(temperature + precipitation / 100 - a)**2", 14, 30, 0.05)
    plane = action_plane(world, projected(loss), {MADRID: 1})
    (surface,) = surfaces(plane)
    usual = world.dataset.sel(station=MADRID, year=TODAY).mean("year")
    rain = usual["precipitation"] * (1 + plane.plans["rain_percent"] / 100)
    best = rain / 100 + usual["temperature"] + plane.plans["warming"]
    assert surface.values == pytest.approx(best.to_numpy(), abs=0.04)
    assert len(plane.models) == 26
    assert plane.models["rain_percent"].max() < 0 < plane.models["warming"].min()


def test_the_plane_agrees_with_the_result_where_summers_warm_most(world):
    spec = projected({"kind": "cooling"}, pathway="ssp585", period="2081-2100")
    plane = action_plane(world, spec, {MADRID: 1})
    options = plane.plans["action"].values.tolist()
    (amounts,) = spec.decision.axes(options).values()
    names = [spec.decision.name_plan(plan, options) for plan in np.eye(len(options))]
    advised = amounts[names.index(analyse(world, spec).table.loc[MADRID, "action_after"])]
    (surface,) = surfaces(plane)
    # One plan for all the models leans to the hot ones.
    assert np.median(surface.models) <= advised <= np.quantile(surface.models, 0.9)


def test_simulated_years_are_never_given_as_observed(world):
    outlook = weather_outlook(world, projected(SQUARED), {MADRID: 1}, "temperature")
    assert outlook.observed.empty
    assert outlook.estimated[1951] < outlook.today < outlook.estimated[2020]
    ends = [spread.loc[2100, "mean"] for spread in outlook.pathways.values()]
    assert ends == sorted(ends)


def test_the_weather_is_the_stations_own_and_the_results(korea):
    spec = projected(formula("(precipitation - a)**2", 0, 3000, 100))
    outlook = weather_outlook(korea, spec, {SEOUL: 1}, "precipitation")
    recorded = korea.dataset["precipitation"].sel(station=SEOUL).to_series().dropna()
    assert outlook.observed.to_dict() == pytest.approx(recorded.to_dict(), rel=1e-5)
    row = analyse(korea, spec).table.loc[SEOUL]
    assert outlook.today == pytest.approx(row["precipitation_before"], rel=1e-5)
    assert outlook.then["mean"] == pytest.approx(row["precipitation_after"], rel=1e-3)
    assert outlook.seasons["mean"].sum() == pytest.approx(outlook.then["mean"], rel=1e-3)
