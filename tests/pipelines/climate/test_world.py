import numpy as np
import pytest
import shapely
import xarray as xr

from data_pipelines import bundled
from data_pipelines.climate.counts import COUNTS
from data_pipelines.climate.world import past_changes, world_dataset
from data_pipelines.errors import UserError
from data_pipelines.places.catalogue import known_regions
from data_pipelines.weather.checks import whole_dataset
from data_pipelines.weather.dataset import sources_of, variables_of
from data_pipelines.weather.sun import DAYS_IN_MONTH, monthly_daylight

EARLY, LATE = range(1961, 1991), range(1991, 2021)
SOME = ["KE-110", "CN-XJ", "ES-M", "EG-C", "FJ-W", "US-AK", "SN-LG"]


@pytest.fixture(scope="module")
def world():
    return world_dataset()


@pytest.fixture(scope="module")
def model():
    return xr.load_dataset(bundled.WORLD_MODEL)


def test_every_province_has_whole_weather_in_every_year(world):
    assert set(world.indexes["station"]) == set(known_regions("province").index)
    assert {*COUNTS, "temperature", "precipitation"} < set(variables_of(whole_dataset(world)))
    assert world["year"].to_numpy().tolist() == list(range(1951, 2021))
    assert all(np.isfinite(values).all() for values in world.data_vars.values())
    assert world.attrs["simulated"] == 1
    assert any("CLIMAT" in source.title for source in sources_of(world))


def test_each_position_is_in_its_province(world):
    provinces = known_regions("province").loc[world["station"]]
    positions = np.column_stack([world["lon"], world["lat"]])
    assert shapely.contains_xy(provinces["geometry"].to_numpy(), positions).all()
    assert (provinces["parent"] == world["country"].to_numpy()).all()


def test_the_weather_is_possible(world):
    def of(name):
        return world[f"{name}_monthly"].to_numpy()

    assert (of("temperature_max") > of("temperature")).all()
    assert (of("temperature") > of("temperature_min")).all()
    assert of("precipitation").min() >= 0
    assert (of("wet_days") <= np.minimum(of("precipitation"), DAYS_IN_MONTH)).all()
    assert (of("rainy_days") <= DAYS_IN_MONTH).all()
    assert 0 < of("humidity").min() < of("humidity").max() <= 100
    assert of("wind_speed").min() > 0
    daylight = monthly_daylight(world["lat"].to_numpy())[:, None]
    assert (of("sunshine_hours") <= daylight + 1e-3).all()
    assert (world["hot_days"] + world["frost_days"] <= 365.26).all()


def test_years_are_made_of_their_months():
    some = world_dataset(SOME)
    np.testing.assert_allclose(
        some["precipitation"], some["precipitation_monthly"].sum("month"), rtol=1e-5
    )
    mean = np.average(some["temperature_monthly"], axis=2, weights=DAYS_IN_MONTH)
    np.testing.assert_allclose(some["temperature"], mean, atol=1e-5)
    balance = some["cooling_degree_days"] - some["heating_degree_days"]
    np.testing.assert_allclose(balance, 365.25 * (some["temperature"] - 18), atol=0.01)


def test_a_province_does_not_depend_on_the_others(world):
    xr.testing.assert_identical(world_dataset(SOME), world.sel(station=SOME))
    xr.testing.assert_identical(world_dataset(["ES-M"]), world.sel(station=["ES-M"]))
    xr.testing.assert_identical(
        past_changes(SOME, EARLY, LATE), past_changes(None, EARLY, LATE).sel(station=SOME)
    )


def test_changing_a_dataset_leaves_the_model_alone(world):
    world_dataset(SOME)["daily_spread"][:] = 0
    assert world_dataset(SOME)["daily_spread"].min() > 0.5


@pytest.mark.parametrize("name", ["temperature", "precipitation", "humidity", "wind_speed"])
def test_the_last_30_years_average_to_the_normals(world, model, name):
    means = world[f"{name}_monthly"].sel(year=LATE).mean("year")
    np.testing.assert_allclose(means, model[name], atol=0.01)


@pytest.mark.parametrize("first", [1951, 1961, 1978])
def test_any_30_years_differ_from_the_last_by_the_estimated_change(world, first):
    years = range(first, first + 30)
    yearly = world[["temperature", "precipitation", "wind_speed", "sunshine_hours"]]
    before, after = (yearly.sel(year=period).mean("year") for period in (years, LATE))
    change = past_changes(None, years, LATE).mean("member")
    np.testing.assert_allclose((after - before)["temperature"], change["warming"], atol=1e-6)
    percent = 100 * (after / before - 1)
    np.testing.assert_allclose(percent["precipitation"], change["rain_percent"], atol=1e-6)
    np.testing.assert_allclose(percent[["wind_speed", "sunshine_hours"]].to_array(), 0, atol=1e-3)


def test_years_have_the_fitted_swings_persistence_and_link(world, model):
    def anomaly(name):
        values = world[name].sel(year=LATE)
        fit = values.polyfit("year", 1)["polyfit_coefficients"]
        return values - xr.polyval(values["year"], fit)

    heat, rain = anomaly("temperature"), anomaly("precipitation")
    variation = rain.std("year") / model["precipitation"].sum("month")
    for ratio in (
        heat.std("year") / model["yearly_temperature_swing"],
        variation / model["yearly_rain_swing"],
    ):
        assert 0.85 < ratio.quantile(0.05) < ratio.quantile(0.95) < 1.15
    assert abs(xr.corr(heat, rain, "year") - model["yearly_link"]).median() < 0.1
    persistence = xr.corr(heat, heat.roll(year=1), "year")
    assert abs(persistence - model["temperature_persistence"]).median() < 0.1


def test_the_spread_of_members_is_the_error_of_a_difference_of_means(model):
    still = model["station"][model["temperature_persistence"] == 0].to_numpy()
    assert len(still)
    spread = past_changes(still, EARLY, range(2001, 2021))["warming"].std("member")
    swing = model["yearly_temperature_swing"].sel(station=still)
    doubt = 35 * model["warming_doubt"].sel(station=still)
    error = np.hypot(swing * np.sqrt(1 / 30 + 1 / 20), doubt)
    np.testing.assert_allclose(spread, error, rtol=1e-5)


def test_the_same_period_twice_is_no_change():
    change = past_changes(SOME, LATE, LATE)
    assert dict(change.sizes) == {"member": 20, "station": len(SOME)}
    assert not change.to_array().any()


def test_no_member_takes_away_all_rain():
    assert past_changes(None, [1951], [2020])["rain_percent"].min() > -100


def test_the_sahel_dried_and_the_world_warmed():
    dried = past_changes(["SN-LG"], range(1951, 1970), range(1970, 1990))["rain_percent"]
    assert dried.mean() < -10
    warming = past_changes(None, EARLY, LATE)["warming"].mean("member")
    assert 0.5 < warming.median() < 1
    assert warming.sel(station="BO-L") > 0.2  # CRU alone has none


@pytest.mark.parametrize(
    ("code", "celsius", "mm"),
    [
        ("KE-110", (18, 21), (700, 1100)),
        ("ET-AA", (15, 18), (1000, 1400)),
        ("EG-C", (21, 24), (5, 60)),
        ("SG-01", (27, 29), (1900, 2700)),
        ("IS-1", (3, 6), (700, 1500)),
    ],
)
def test_cities_have_their_known_climates(code, celsius, mm):
    normal = world_dataset([code]).sel(year=LATE).mean("year")
    assert celsius[0] < normal["temperature"].item() < celsius[1]
    assert mm[0] < normal["precipitation"].item() < mm[1]


def test_unknown_provinces_and_years_are_named():
    with pytest.raises(UserError, match="XX-1"):
        world_dataset(["KE-110", "XX-1"])
    with pytest.raises(UserError, match="1951-2020"):
        past_changes(SOME, LATE, range(2001, 2031))
