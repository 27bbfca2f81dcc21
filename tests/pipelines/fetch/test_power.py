import json
import threading

import numpy as np
import pandas as pd
import pytest

from data_pipelines import fetch, library
from data_pipelines.analysis.stations import analyse
from data_pipelines.climate.world import world_dataset
from data_pipelines.errors import UserError
from data_pipelines.places.search import provinces_in
from data_pipelines.spec.spec import make_spec
from data_pipelines.weather import sun
from data_pipelines.weather.dataset import open_dataset, sources_of
from tests.pipelines.fetch import stock


def fetched(country="Rwanda", years=(2020, 2021)):
    outcome = fetch.run(fetch.plan(fetch.Request("power", years, (country,))))
    return open_dataset(outcome.path), outcome


def test_a_country_can_be_tested_and_has_wind_and_sun(mirror):
    stock.power(mirror)
    dataset, outcome = fetched(years=(1981, 2020))
    centres = world_dataset(sorted(provinces_in("Rwanda")))
    assert dataset["station"].values.tolist() == centres["station"].values.tolist()
    assert dataset["lat"].values == pytest.approx(centres["lat"].values, abs=1e-4)
    assert dataset.attrs["gridded"] == 1
    assert "v2.9.8, accessed on 20" in sources_of(dataset)[0].terms
    assert dataset["precipitation"].sel(year=[2019, 2020])[0].values.tolist() == [730, 732]

    hours = dataset["sunshine_hours"]
    assert hours.sel(year=slice(None, 1983)).isnull().all()
    early, late = hours.sel(year=slice(1984, 2000)), hours.sel(year=slice(2001, None))
    assert early.mean("year").values == pytest.approx(late.mean("year").values, rel=1e-4)

    def table(**decision):
        spec = make_spec({"before": "1981-2000", "after": "2001-2020", "decision": decision})
        return analyse(library.load_input_data(outcome.path), spec).table

    assert (table(kind="any-change", variables=["temperature"])["q_value"] < 0.05).all()
    energy = table(kind="energy-capacity")
    assert energy[["regret", "wind_speed_before", "sunshine_hours_before"]].notna().all(axis=None)


def test_a_cell_is_asked_for_once_and_two_at_a_time(mirror):
    running, most, turn = threading.Semaphore(2), [], threading.Event()

    def reply(query):
        most.append(running.acquire(blocking=False))
        turn.wait(0.02)
        running.release()
        return stock.power_reply(query)

    stock.power(mirror, reply)
    dataset, _ = fetched("Slovenia")
    asked = len(mirror.asked)
    assert 4 < asked < 30 < dataset.sizes["station"]
    assert all(most)
    fetched("Slovenia")
    assert len(mirror.asked) == asked


def test_a_real_reply_with_one_parameter(mirror, shared):
    real = json.loads((shared / "power" / "power_monthly_point_boulder.json").read_text())
    stock.power(mirror, lambda _: real)
    dataset, outcome = fetched()
    assert dataset["temperature"][0].values == pytest.approx([10.81, 10.89], abs=0.01)
    assert dataset["temperature_monthly"][0, 0, 11] == pytest.approx(-0.33)
    assert "precipitation" not in dataset
    assert "NASA POWER sent no wind speed" in " ".join(outcome.warnings)


@pytest.mark.parametrize(("unit", "factor"), [("kW-hr/m^2/day", 1), ("MJ/m^2/day", 3.6)])
def test_real_radiation_comes_back_from_the_sunshine(mirror, shared, unit, factor):
    text = (shared / "power" / "power_monthly_point_borneo_2015_2025.csv").read_text()
    row = next(line for line in text.splitlines() if line.startswith("ALLSKY_SFC_SW_DWN,2020"))
    radiation = np.array(row.split(",")[2:], float)

    def reply(query):
        whole = stock.power_reply(query)
        whole["parameters"]["ALLSKY_SFC_SW_DWN"]["units"] = unit
        series = pd.Series(factor * radiation, range(202001, 202014))
        whole["properties"]["parameter"]["ALLSKY_SFC_SW_DWN"] = series.to_dict()
        return whole

    stock.power(mirror, reply)
    place = fetched(years=(2020, 2020))[0].isel(station=0, year=0)
    lat = place["lat"].to_numpy()
    share = place["sunshine_hours_monthly"].values / sun.monthly_daylight(lat)
    again = sun.clearness(share) * 1.367 * sun.full_sun_hours(lat, sun.MID_MONTH)
    assert again == pytest.approx(radiation[:12], rel=1e-4)


def test_the_services_own_reason_is_shown(mirror, shared):
    refusal = (422, {}, (shared / "power" / "power_error_422.json").read_bytes())
    mirror.fail("point", *[refusal] * 9)
    with pytest.raises(UserError, match=r"422.*at least a 2 degree range"):
        fetched()


def test_a_busy_service_is_waited_for_and_a_lost_province_is_named(mirror):
    stock.power(mirror)
    mirror.fail("point", (429, {"Retry-After": "30"}), "truncate", 403)
    dataset, outcome = fetched()
    assert 30 in mirror.pauses
    assert dataset.sizes["station"] < 5
    assert "NASA POWER sent nothing for it (" in " ".join(outcome.summary)
    assert fetched()[0].sizes["station"] == 5


def test_an_unknown_unit_is_not_guessed(mirror):
    def reply(query):
        whole = stock.power_reply(query)
        whole["parameters"]["PRECTOTCORR"]["units"] = "kg m-2 s-1"
        return whole

    stock.power(mirror, reply)
    dataset, outcome = fetched()
    assert "precipitation" not in dataset
    assert "its unit 'kg m-2 s-1' is unknown" in " ".join(outcome.warnings)


@pytest.mark.parametrize(
    ("fields", "message"),
    [({}, "name a country"), ({"countries": ("KEN",), "years": (1950, 1970)}, "are 1981-")],
)
def test_what_the_service_does_not_have_is_refused(fields, message):
    with pytest.raises(UserError, match=message):
        fetch.plan(fetch.Request("power", **fields))
