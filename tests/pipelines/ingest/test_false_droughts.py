import numpy as np

from data_pipelines.ingest import ingest, log_of


def test_a_year_with_next_to_no_rain_is_dropped_at_a_wet_station_and_kept_in_a_desert(tmp_path):
    rows = ["station,year,precipitation"]
    for station, totals in (("wet", [600, 0, 55, 700, 65, 650]), ("desert", [12, 0, 1, 30])):
        rows += [f"{station},{2000 + index},{total}" for index, total in enumerate(totals)]
    (tmp_path / "rain.csv").write_text("\n".join(rows))
    dataset = ingest([tmp_path / "rain.csv"])
    rain = dataset["precipitation"].sel(year=[2001, 2002], station=["wet", "desert"])
    np.testing.assert_array_equal(rain, [[np.nan, np.nan], [0, 1]])
    assert dataset["precipitation"].sel(station="wet", year=2004) == 65
    log = log_of(dataset)
    assert log["count"][log["reason"].str.contains("zero all year|under 10%")].tolist() == [1, 1]
