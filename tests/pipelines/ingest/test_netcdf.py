import numpy as np
import pandas as pd
import pytest
import xarray as xr

from data_pipelines.errors import UserError
from data_pipelines.files import archives
from data_pipelines.ingest import Question, ingest
from data_pipelines.ingest.readers import netcdf
from data_pipelines.weather.dataset import save_dataset, sources_of
from tests.pipelines.ingest.made_up import days, gsod, tar_gz

MONTHS = pd.date_range("2019-01-01", periods=12, freq="MS")


@pytest.fixture
def save(tmp_path):
    def to_file(data, engine="h5netcdf"):
        data.to_netcdf(tmp_path / "weather.nc", engine=engine)
        return tmp_path / "weather.nc"

    return to_file


@pytest.fixture
def points(write):
    return write("station,lat,lon\nwest,50.2,-9.9\neast,48.9,-8.2\nfar,10,10\n", "points.csv")


def grid(time, name="tas", units="K", base=280.0):
    """Each cell holds ``base`` plus its number."""
    values = np.broadcast_to(base + np.arange(6).reshape(2, 3), (len(time), 2, 3))
    coords = {"time": time, "lat": [50.0, 49.0], "lon": [350.0, 351.0, 352.0]}
    return xr.Dataset({name: (("time", "lat", "lon"), values, {"units": units})}, coords)


@pytest.mark.parametrize("engine", ["h5netcdf", "scipy"])
def test_stations(save, engine):
    flux = {"standard_name": "precipitation_flux", "units": "kg m-2 s-1"}
    hottest = {"standard_name": "air_temperature", "units": "K", "cell_methods": "time: maximum"}
    data = xr.Dataset(
        {
            "v1": (("n", "time"), np.outer([1, 2], np.ones(365)) / 86400, flux),
            "v2": (("time", "n"), np.full((365, 2), 293.15), hottest),
            "code": ("n", ["007", "008"], {"cf_role": "timeseries_id"}),
            "y": ("n", [50.0, 51.0], {"units": "degrees_north"}),
            "x": ("n", [10.0, 11.0], {"units": "degrees_east"}),
        },
        {"time": days()},
        {"title": "Test network", "license": "CC0"},
    )
    dataset = ingest([save(data, engine)])
    assert dataset["station"].values.tolist() == ["007", "008"]
    assert dataset["precipitation"].values.ravel() == pytest.approx([365, 730])
    assert dataset["temperature_max"].values.ravel() == pytest.approx([20, 20])
    assert str(sources_of(dataset)[0]) == "Test network. CC0"


def test_ragged_stations(save):
    data = xr.Dataset(
        {
            "temp": ("obs", [1.0] * 12 + [2.0] * 12, {"units": "degC"}),
            "time": ("obs", np.tile(MONTHS, 2)),
            "size": ("station", [12, 12], {"sample_dimension": "obs"}),
            "lat": ("station", [50.0, 51.0]),
            "lon": ("station", [10.0, 11.0]),
        }
    )
    assert ingest([save(data)])["temperature"].values.ravel().tolist() == [1, 2]


def test_a_grid_is_sampled_at_the_nearest_cells(save, points, logged, monkeypatch):
    monkeypatch.setattr(netcdf, "_VALUES_AT_ONCE", 500)
    dataset = ingest([save(grid(days()))], stations=points)
    assert dataset["temperature"].to_series().droplevel("year").to_dict() == pytest.approx(
        {"west": 6.85, "east": 11.85}
    )
    assert logged(dataset, "outside the grid") == 1


def test_a_grid_inside_an_archive(save, points, read):
    dataset = read(tar_gz({"a.nc": save(grid(MONTHS)).read_bytes()}), stations=points)
    assert dataset["temperature"].sel(station="west").item() == pytest.approx(6.85)


@pytest.mark.parametrize("engine", ["h5netcdf", "scipy"])
def test_a_large_grid_inside_an_archive(save, points, read, engine, monkeypatch):
    monkeypatch.setattr(archives, "IN_MEMORY_BYTES", archives.MEBIBYTE)
    data = grid(MONTHS).assign(padding=("n", np.zeros(archives.MEBIBYTE // 4)))
    dataset = read(tar_gz({"a.nc": save(data, engine).read_bytes()}), stations=points)
    assert dataset["temperature"].sel(station="west").item() == pytest.approx(6.85)


def test_a_grid_needs_points(refused, save):
    with refused("--stations", Question):
        ingest([save(grid(MONTHS))])


def test_a_cached_grid_is_sampled_again_for_other_points(save, write, tmp_path):
    path, found = save(grid(MONTHS)), []
    for lon in (-10, -9):
        listed = write(f"station,lat,lon\na,50,{lon}\n", "points.csv")
        found.append(ingest([path], stations=listed, cache=tmp_path / "c")["temperature"].item())
    assert found == pytest.approx([6.85, 7.85])


@pytest.mark.parametrize("calendar", ["noleap", "360_day"])
def test_calendars_of_models(save, points, calendar):
    time = xr.date_range("2020-01-01", "2020-12-30", calendar=calendar, use_cftime=True)
    dataset = ingest([save(grid(time, "pr", "mm/day", 2.0))], stations=points)
    assert dataset["precipitation"].sel(station="west").item() == pytest.approx(732)


def test_hours_become_days(save, points):
    time = pd.date_range("2019-01-01", periods=365 * 4, freq="6h")
    data = xr.merge([grid(time, "t2m"), grid(time, "tp", "mm", 0.5)])
    west = ingest([save(data)], stations=points).sel(station="west", year=2019)
    assert (west["temperature"], west["precipitation"]) == pytest.approx((6.85, 730))


def test_a_time_at_the_end_of_its_month_is_placed_by_its_bounds(save, points):
    ends = MONTHS + pd.offsets.MonthBegin()
    data = grid(ends).assign(time_bnds=(("time", "side"), np.c_[MONTHS, ends]))
    data["time"].attrs["bounds"] = "time_bnds"
    data["time"].encoding["units"] = "days since 2000-01-01"
    assert ingest([save(data)], stations=points)["temperature"].sel(year=2019).notnull().all()


def test_monthly_metres_of_rain_are_asked_about(save, points):
    path = save(grid(MONTHS, "tp", "m", 0.002))
    with pytest.raises(Question, match="units of 'tp'"):
        ingest([path], stations=points)
    dataset = ingest([path], stations=points, units={"tp": "m/day"})
    assert dataset["precipitation"].sel(station="west").item() == pytest.approx(730)


def test_levels_and_damage_are_refused(save, points, read):
    path = save(grid(MONTHS).expand_dims(level=[850, 1000]))
    with pytest.raises(UserError, match="several values of 'level'"):
        ingest([path], stations=points)
    with pytest.raises(UserError, match="cannot be read as CF NetCDF"):
        read(path.read_bytes()[:2000])


def test_a_dataset_reads_back_as_itself(read, tmp_path):
    dataset = read(gsod())
    save_dataset(dataset, tmp_path / "own.nc")
    again = ingest([tmp_path / "own.nc"])
    assert again.attrs["identity"] == dataset.attrs["identity"]
    assert sources_of(again) == sources_of(dataset)


HOURS = pd.date_range("2019-01-01", "2019-12-31 23:00", freq="h")


def era5(time, values, **attributes):
    """Precipitation in metres, the same in each cell."""
    data = grid(time, "tp", "m", 0) * 0 + xr.DataArray(np.asarray(values), dims="time")
    data["tp"].attrs = {"units": "m", "GRIB_stepType": "accum"} | attributes
    return data


def west(path, points, name, **options):
    return ingest([path], stations=points, **options)[name].sel(station="west", year=2019).item()


@pytest.mark.parametrize(
    "data",
    [
        era5(HOURS, np.resize([0, 0, 3e-4], len(HOURS))),
        era5(HOURS, ((HOURS.hour - 1) % 24 + 1) * 1e-4),
        era5(HOURS[::6], ((HOURS[::6].hour - 1) % 24 + 1) * 1e-4),
        era5(HOURS[::24], np.full(365, 24e-4)),
        era5(MONTHS, np.full(12, 24e-4), GRIB_stepType="avgad"),
    ],
    ids=["hourly", "since midnight", "since midnight, every six hours", "daily", "monthly means"],
)
def test_what_an_amount_covers(save, points, data):
    assert west(save(data), points, "precipitation") == pytest.approx(876)


@pytest.mark.parametrize("hours", [6, 24])
def test_amounts_that_may_be_single_hours_are_asked_about(save, points, refused, hours):
    path = save(era5(HOURS[::hours], np.full(len(HOURS) // hours, 1e-4)))
    with refused("'tp=UNIT', where UNIT is m/hour or m", Question):
        west(path, points, "precipitation")
    assert west(path, points, "precipitation", units={"tp": "m/hour"}) == pytest.approx(876)
    assert west(path, points, "precipitation", units={"tp": "m"}) == pytest.approx(876 / hours)


def test_rain_just_below_zero_is_none(save, points):
    data = era5(days(), np.resize([0.01, 0, -2e-8, 0, 0], 365))
    assert west(save(data), points, "precipitation") == pytest.approx(730)


def test_wind_from_its_components(save, points):
    data = xr.merge([grid(HOURS[::6], n, "m s**-1", size) for n, size in [("u10", 3), ("v10", -4)]])
    assert west(save(data), points, "wind_speed") == pytest.approx(5)


def test_a_point_at_sea_takes_the_nearest_land(save, points):
    data = grid(MONTHS)
    assert west(save(data.where(data["tas"] > 280)), points, "temperature") == pytest.approx(7.85)


def test_final_and_provisional_versions_are_joined(save, points):
    data = grid(MONTHS)
    is_final = data["time"].dt.month < 10
    both = xr.concat([data.where(is_final), data.where(~is_final)], "expver")
    assert west(save(both), points, "temperature") == pytest.approx(6.85)


def test_a_single_cell(save, points):
    path = save(grid(MONTHS).isel(lat=[0], lon=[0]))
    assert west(path, points, "temperature") == pytest.approx(6.85)
    assert ingest([path])["lon"].item() == -10


def test_stations_are_named_by_their_dimension(save):
    data = xr.Dataset(
        {"tas": (("location", "time"), np.full((2, 12), 20), {"units": "degC"})},
        {"time": MONTHS, "location": ["Alder", "Birch"]},
    ).assign_coords(lat=("location", [10, 11]), lon=("location", [20, 21]))
    assert ingest([save(data)])["station"].values.tolist() == ["Alder", "Birch"]
