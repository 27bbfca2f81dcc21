"""The harvest at risk, with the seasonal crop model, on the world model and on made-up stations."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from dashboard.figures.harvests import harvest_chart
from dashboard.text import harvests as text
from data_pipelines.analysis.drivers import REST, drivers
from data_pipelines.analysis.preparation import prepare
from data_pipelines.analysis.stations import analyse, analyse_prepared
from data_pipelines.crops.model import bundled_models, seasonal_model
from data_pipelines.decisions.base import InputData
from data_pipelines.decisions.crops.shares import UNDIRECTED
from data_pipelines.errors import UserError
from data_pipelines.library import world_data
from data_pipelines.results import harvests as sums
from data_pipelines.results.grades import has_flag
from data_pipelines.results.netcdf import open_result, save_result
from data_pipelines.spec.spec import make_spec
from tests.weather import YEARS, made_up, run

CYCLE = np.array([-14, -12, -6, 0, 6, 11, 13, 12, 9, 1, -6, -14])
IOWA = {"lat": 42.0, "lon": -93.6, "country": "USA"}


def in_world(region, decision=None, **settings):
    fields = {"before": "1991-2020", "region": region, **(settings or {"projection": {}})}
    spec = make_spec(fields | {"decision": {"kind": "crop-shares", **(decision or {})}})
    return analyse(world_data(region), spec)


def station(later=0.0, mean=10, **place):
    noise = np.random.default_rng(0).normal(0, 0.3, (1, len(YEARS), 12))
    temperature = mean + CYCLE + noise + np.outer(YEARS >= 2000, np.broadcast_to(later, 12))
    rain = np.full_like(temperature, 90)
    return made_up(temperature_monthly=temperature, precipitation_monthly=rain, **IOWA | place)


@pytest.fixture(scope="module")
def usa():
    return in_world("USA")


@pytest.fixture(scope="module")
def kenya():
    return in_world("Kenya", scenario={"warming": 1.5, "rain_percent": -10})


def test_the_crops_losses_add_up_to_the_damage(usa):
    table = sums.harvest_table(usa.harvests)
    summed = (table["share"] * table["loss"]).groupby(table["station"]).sum()
    pd.testing.assert_series_equal(
        summed, usa.tested["damage"], check_names=False, check_like=True, atol=1e-3
    )
    assert sums.overall(usa.harvests)["loss_total"] == pytest.approx(table["loss_total"].sum())


def test_the_results_total_is_the_harvests_and_both_follow_typed_hectares(kenya):
    fields = {"scenario": kenya.spec.fields()["scenario"], "exposure": {"hectares": {"Kenya": 1e6}}}
    typed = in_world("Kenya", **fields)
    assert sums.overall(typed.harvests)["area_ha"] == pytest.approx(1e6)
    for result in (kenya, typed):
        total = sums.overall(result.harvests)["loss_total"]
        assert result.table["damage_total"].sum() == pytest.approx(total, rel=1e-4)


def test_the_provinces_hold_faos_area_and_yield(usa):
    fao = seasonal_model().arrays.sel(country="USA", crop="Maize")
    maize = sums.harvest_table(usa.harvests).query("crop == 'Maize'")
    assert maize["area_ha"].sum() == pytest.approx(fao["area_ha"].item(), rel=0.01)
    np.testing.assert_allclose(maize["yield_t_ha"], fao["recent_yield"].item(), rtol=1e-5)


def test_a_province_is_advised_only_on_crops_that_it_grows(usa):
    crops = sums.harvest_table(usa.harvests).groupby("station")["crop"].agg(set)
    assert crops["US-IA"] == {"Maize", "Soybeans"}
    assert "Rice" in crops["US-AR"]
    assert usa.table.loc["US-IA", "direction"] == "Maize>Soybeans"


def test_a_range_is_that_of_each_members_sum(usa):
    facts, whole = sums.facts_of(usa.harvests), sums.overall(usa.harvests)
    by_member = -(facts["area_ha"] * facts["value"]).to_numpy() @ usa.harvests["change"].values
    ends = whole[["loss_total_low", "loss_total_high"]].tolist()
    assert ends == pytest.approx(np.quantile(by_member, [0.05, 0.95]))


@pytest.mark.parametrize("elasticity", [0.1, 0.8])
def test_what_another_elasticity_recovers_is_what_a_rerun_finds(kenya, elasticity):
    rerun = in_world("Kenya", {"elasticity": elasticity}, scenario=kenya.spec.fields()["scenario"])
    facts = sums.facts_of(rerun.harvests)
    hectares = facts["area_ha"].groupby(facts["station"]).sum()
    regret = (rerun.tested["regret"] * hectares).sum() / hectares.sum()
    assert sums.recoverable(kenya.harvests, elasticity) == pytest.approx(regret, rel=1e-3)


def test_a_harsher_climate_costs_more(kenya):
    harsh = in_world("Kenya", scenario={"warming": 4, "rain_percent": -30})
    assert (harsh.tested["damage"] > 2 * kenya.tested["damage"]).all()
    assert (harsh.tested["regret"] > kenya.tested["regret"]).all()


def test_no_direction_is_given_without_skill_a_map_and_an_unbiased_response(usa, kenya):
    for result in (usa, kenya):
        withheld = result.tested[has_flag(result.tested, "no_direction")]
        assert set(withheld["advice"]) == {UNDIRECTED}
        assert set(withheld["direction"]) == {""}
    assert not usa.tested["direction"].str.endswith(">Wheat").any()
    assert kenya.tested["caution"].str.contains("No map shows whether this province grows").any()


def test_no_direction_is_given_where_the_members_disagree():
    spec = make_spec({"before": "1991-2020", "scenario": {"warming": 1}})
    prepared = prepare(world_data("USA"), spec, ["US-IA"])

    def iowa(*warmings):
        change = xr.Dataset({"warming": ("member", list(warmings))}, {"member": list("abc")})
        return analyse_prepared(replace(prepared, change=change)).table.iloc[0]

    assert iowa(4.0, 1, 1)["direction"] == "Maize>Soybeans"
    split = iowa(6.0, -1, -1)
    assert (split["direction"], split["advice"]) == ("", UNDIRECTED)
    assert "members_disagree" in split["flags"]


def test_irrigated_summer_crops_do_not_wait_for_the_deserts_winter_rain():
    egypt = in_world("Egypt")
    seasons = text.crop_table(egypt, egypt.harvests)["Season"]
    assert seasons["Maize"].endswith("October")
    assert seasons["Wheat"].endswith(("April", "May"))


def test_only_the_weather_of_a_crops_own_season_moves_its_yield():
    kansas = {"lat": 38.5, "lon": -98.0, "mean": 13}
    result = run(station(4.0 * np.isin(np.arange(1, 13), [8, 9]), **kansas), "crop-shares")
    change = sums.by_crop(result.harvests)["change"]
    assert change["Maize"] < -0.05
    assert abs(change["Wheat"]) < 0.01
    assert np.isnan(sums.overall(result.harvests)["loss_total"])


def test_a_gap_loses_a_year_only_where_a_season_reads_it():
    whole = station()
    for month, lost in [(7, 1), (12, 0)]:
        gappy = whole.copy(deep=True)
        gappy["precipitation_monthly"].loc[{"year": 1990, "month": month}] = np.nan
        assert run(gappy, "crop-shares").table["years_before"].item() == 19 - lost


def test_a_typed_season_holds_for_every_crop():
    result = run(station(2), "crop-shares", season_start=4, season_months=6)
    assert set(text.crop_table(result, result.harvests)["Season"]) == {"April to September"}


def test_a_station_far_colder_than_its_provinces_fields_is_refused():
    assert run(station(mean=-5), "crop-shares").table["reason_code"].item() == "outside_model"


def test_warming_alone_is_put_down_to_temperature():
    parts = drivers(InputData(station(3), bundled_models()), make_spec({}), "000")
    assert parts["Temperature"] > 20 * parts[["Rain", REST]].abs().sum()


def test_a_spec_of_version_1_keeps_the_four_month_model():
    assert run(station(2), "crop-shares", {"version": 1}).about["season_months"] == "4"
    assert "season_months" not in run(station(2), "crop-shares").about


def test_the_sentences_hold_the_tables_numbers(kenya, usa):
    whole = sums.overall(kenya.harvests)
    headline = text.headline(kenya, kenya.harvests)
    assert f"{-whole['change']:.0%} lower" in headline
    assert f"a loss of {round(whole['loss_total'], -7) / 1e6:.0f} million USD a year" in headline
    said = " ".join(text.findings(kenya, kenya.harvests) + text.caveats(kenya, kenya.harvests))
    for phrase in ("would recover", "of the cropland of Kenya", "Carbon dioxide", "sowing dates"):
        assert phrase in said
    assert "climate models" not in said
    assert "Nine in ten climate models" in text.spread(usa, usa.harvests)
    bars = harvest_chart(sums.by_crop(usa.harvests)).data[0]
    assert (bars.y[0], bars.error_x.visible) == ("Maize", True)


def test_a_range_that_spans_zero_gives_no_figure_in_the_headline(usa):
    centred = usa.harvests["change"] - usa.harvests["change"].mean("member")
    assert text.headline(usa, usa.harvests.assign(change=centred)).endswith(
        "no clear loss or gain."
    )


def test_the_harvests_are_saved_and_exported(usa, tmp_path):
    for name in ("usa.nc", "usa.xlsx"):
        save_result(usa, tmp_path / name)
    xr.testing.assert_equal(open_result(tmp_path / "usa.nc").harvests, usa.harvests)
    sheet = pd.read_excel(tmp_path / "usa.xlsx", "Harvests", engine="openpyxl")
    assert list(sheet) == list(sums.HARVEST_COLUMNS)
    assert sheet["loss_total"].sum() == pytest.approx(sums.overall(usa.harvests)["loss_total"])


def test_harvests_of_other_stations_are_refused(kenya, tmp_path):
    foreign = kenya.harvests.assign(station=kenya.harvests["station"].str.lower())
    save_result(replace(kenya, harvests=foreign), tmp_path / "result.nc")
    with pytest.raises(UserError, match="harvests are not of its stations"):
        open_result(tmp_path / "result.nc")
