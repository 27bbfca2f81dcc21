import numpy as np
import pandas as pd
import pytest
import xarray as xr

from data_pipelines import bundled
from data_pipelines.climate.pathways import PATHWAYS
from data_pipelines.climate.projection import RAIN_RATIOS, Projection, global_warming
from data_pipelines.climate.projection_patterns import patterns
from data_pipelines.errors import UserError
from data_pipelines.places.catalogue import known_regions
from data_pipelines.weather.dataset import open_dataset
from data_pipelines.weather.sun import DAYS_IN_MONTH
from measurements.projections import CITIES, per_degree, places_at

RECENT = range(1995, 2015)


def provinces(codes):
    return xr.Dataset(coords={"station": list(codes)}, attrs={"simulated": 1})


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ({}, {"pathway": "ssp245", "period": "2041-2060"}),
        ({"pathway": "SSP5-8.5"}, {"pathway": "ssp585", "period": "2041-2060"}),
        ({"period": "2081 – 2100"}, {"pathway": "ssp245", "period": "2081-2100"}),
        ({"warming_level": 3}, {"warming_level": 3.0}),
    ],
)
def test_a_projection_fills_its_defaults_and_reads_itself_back(given, kept):
    projection = Projection(**given)
    assert projection.model_dump(exclude_none=True) == kept
    assert Projection(**kept) == Projection(**projection.model_dump()) == projection


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"pathway": "ssp254"}, "Did you mean 'ssp245'"),
        ({"period": "2041-2070"}, "nearest is 2046-2065"),
        ({"period": 2050}, "nearest is 2041-2060"),
        ({"period": "2091-2110"}, "nearest is 2081-2100"),
        ({"warming_level": 2, "period": "2041-2060"}, "not both"),
    ],
)
def test_a_mistake_is_named(given, words):
    with pytest.raises(UserError, match=words):
        Projection(**given)


def test_members_span_the_assessed_range(shared):
    table = pd.read_csv(shared / "projections" / "ar6_assessed_warming.csv")
    for row in table[table["first_year"].isin([2021, 2041, 2066, 2081])].itertuples():
        projection = Projection(pathway=row.ssp, period=f"{row.first_year}-{row.last_year}")
        spread = np.percentile(projection.global_warming(RECENT), [5, 50, 95])
        assert spread == pytest.approx([row.p05, row.best, row.p95], abs=0.02)


def test_the_pathways_share_their_past_and_end_in_order():
    curves = [global_warming(pathway) for pathway in PATHWAYS]
    assert all(curve.loc[:2020].equals(curves[0].loc[:2020]) for curve in curves)
    assert curves[0].loc[1995:2014, "best"].mean() == pytest.approx(0.85)
    assert (np.diff([curve.loc[2100] for curve in curves], axis=0) > 0).all()


def test_an_earlier_baseline_leaves_more_warming_to_come():
    level = Projection(warming_level=2)
    assert level.global_warming(RECENT).to_numpy() == pytest.approx(1.15)
    assert level.global_warming(range(1961, 1991)).to_numpy() == pytest.approx(1.6, abs=0.06)


def test_a_members_global_warming_is_unrelated_to_its_pattern():
    known = patterns()
    for slopes in (known.warming, known.rain):
        assert np.median([abs(np.corrcoef(row, known.places)[0, 1]) for row in slopes[::20]]) < 0.06


@pytest.mark.parametrize("given", [{"warming_level": 0.85}, {"period": "1995-2014"}])
def test_without_warming_nothing_changes(given):
    changes = Projection(**given).changes(open_dataset(bundled.SAMPLE), RECENT)
    assert not changes.to_dataarray().any()


def test_every_province_has_bounded_changes():
    everywhere = provinces(known_regions("province").index)
    changes = Projection(pathway="ssp585", period="2081-2100").changes(everywhere, RECENT)
    assert dict(changes["warming"].sizes) == {"member": 26, "station": 4566, "month": 12}
    assert all(np.isfinite(values).all() for values in changes.values())
    ratio = (1 + changes["rain_percent"] / 100).round(9)
    assert RAIN_RATIOS[0] <= ratio.min() < ratio.max() <= RAIN_RATIOS[1]
    alone = Projection(pathway="ssp585", period="2081-2100").changes(provinces(["KE-110"]), RECENT)
    xr.testing.assert_equal(alone, changes.sel(station=["KE-110"]))


def test_changes_per_degree_at_five_cities_are_inside_the_models_range_there():
    for city, found in per_degree().items():
        _, warming, rain = CITIES[city]
        assert warming[0] < found["warming"][1] < warming[2]
        assert rain[0] < found["rain"][1] < rain[2]


def test_stations_take_their_province_or_the_nearest():
    places = places_at({"Madrid": (40.42, 356.3), "ship": (-48.9, -123.4), "lost": (np.nan, 0)})
    changes = Projection().changes(places, RECENT)["warming"]
    madrid = Projection().changes(provinces(["ES-M"]), RECENT)["warming"]
    assert (changes.sel(station="Madrid") == madrid.squeeze(drop=True)).all()
    assert changes.sel(station="ship").notnull().all()
    assert changes.sel(station="lost").isnull().all()
    summer, winter = (madrid.sel(month=month).mean() for month in (7, 1))
    assert summer > winter + 0.5


def test_months_add_up_to_the_year():
    korea = open_dataset(bundled.SAMPLE).sel(year=RECENT)
    changes = Projection(warming_level=4).changes(korea, RECENT)
    usual = korea["precipitation_monthly"].mean("year").dropna("station")
    rain = changes["rain_percent"].weighted(usual).mean("month")
    assert abs(rain - changes["rain_percent_yearly"]).max() < 1e-4
    days = xr.DataArray(DAYS_IN_MONTH, dims="month")
    warming = changes["warming"].weighted(days).mean("month")
    assert abs(warming - changes["warming_yearly"]).max() < 1e-9
