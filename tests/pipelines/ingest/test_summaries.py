import numpy as np
import pandas as pd
import pytest

from data_pipelines.ingest import ingest
from data_pipelines.ingest.derive import relative_humidity
from tests.pipelines.ingest.made_up import days


def year_of(year=2019, **columns):
    return pd.DataFrame({"station": "a", **columns}, index=days(year).rename("date"))


def without_january_days(table, missing):
    return table.drop(table.index[[day - 1 for day in missing]]).to_csv()


@pytest.mark.parametrize(
    ("rule", "missing", "counts"),
    [
        ("wmo", range(1, 21, 2), True),
        ("wmo", range(1, 23, 2), False),
        ("wmo", range(28, 32), True),
        ("wmo", range(27, 32), False),
        ("wmo-3-5", [1, 2, 3, 5, 7], True),
        ("wmo-3-5", [1, 3, 5, 7, 9, 11], False),
        ("wmo-3-5", [1, 2, 3, 4], False),
        ("every-day", [], True),
        ("every-day", [9], False),
    ],
)
def test_completeness_rules(read, rule, missing, counts):
    dataset = read(without_january_days(year_of(temperature=5), missing), completeness=rule)
    assert dataset["temperature"].notnull().item() == counts
    assert dataset["temperature_monthly"].count() == 11 + counts


def test_a_missing_winter_is_not_a_warm_year(read, logged):
    table = year_of(temperature=10 - 10 * np.cos(np.arange(365) / 365 * 2 * np.pi))
    dataset = read(table.loc["2019-02":].to_csv())
    assert dataset["temperature"].isnull().all()
    assert logged(dataset, "temperature: a month is missing") == 1


def test_a_gap_is_not_a_drought(read):
    table = year_of(precipitation=2.0)
    short, long = (read(without_january_days(table, gap)) for gap in ([1, 2, 3], [1, 3, 5, 7]))
    assert (short["precipitation"].item(), short["wet_days"].item()) == (730, 365)
    assert long["precipitation"].isnull().all()


def test_a_year_of_zeros_counts_only_in_a_desert(read, logged):
    def two_years(rain):
        table = pd.concat([year_of(2018, rain=rain), year_of(2019, rain=0)])
        return read(table.to_csv(), units={"rain": "mm"})

    wet, desert = two_years(2.0), two_years([9.0] + [0] * 364)
    assert np.isnan(wet["precipitation"].reindex(year=[2019])).all()
    assert logged(wet, "precipitation is zero all year") == 1
    assert desert["precipitation"].values.tolist() == [[9, 0]]


def test_yearly_means_weight_months_by_their_days(read):
    rows = [f"{year},{month},{int(month == 2)}" for year in (2019, 2020) for month in range(1, 13)]
    dataset = read("\n".join(["year,month,temperature", *rows]))
    assert dataset["temperature"].values[0] == pytest.approx([28 / 365, 29 / 366])


def test_thresholds_of_day_counts_and_degree_days(read):
    table = year_of(temp=18.0, tmax=29.9, tmin=0.0, rain=0.9)
    table.iloc[0, 1:] = [25, 30, 0, 1.0]
    table.iloc[1, 1:] = [8, 20, -0.1, 0]
    year = read(table.to_csv()).squeeze("station").sel(year=2019)
    assert [year[name] for name in ("hot_days", "frost_days", "wet_days")] == [1, 1, 1]
    assert (year["cooling_degree_days"], year["heating_degree_days"]) == (7, 10)


def test_humidity_has_the_published_value_and_is_capped():
    humidity = relative_humidity(np.array([20.0, 10.0]), np.array([10.0, 11.0]))
    assert humidity == pytest.approx([52.54, 100], abs=0.005)


def test_humidity_is_computed_for_each_day_before_averaging(read):
    table = year_of(2020, temp=[20, 0] * 183, dewp=[10, 0] * 183)
    assert read(table.to_csv())["humidity"].item() == pytest.approx((52.54 + 100) / 2, abs=0.01)


def test_a_minimum_above_the_maximum_is_dropped(read, logged):
    dataset = read("year,tmax,tmin\n2000,20,10\n2001,10,20\n")
    assert dataset["temperature"].values.tolist() == [[15]]
    assert logged(dataset, "minimum is above the maximum") == 2


def test_a_month_spread_over_files_is_put_together(read, write):
    table = year_of(temperature=np.arange(365) / 20)
    parts = [write(table[:45].to_csv(), "one/a.csv"), write(table[45:].to_csv(), "two/a.csv")]
    assert ingest(parts).attrs["identity"] == read(table.to_csv()).attrs["identity"]


def test_files_that_disagree_are_not_averaged(write, logged):
    one = write("station,year,temp\na,2000,1\na,2001,2\n", "one.csv")
    two = write("station,year,temp\na,2000,1\na,2001,4\na,2002,5\n", "two.csv")
    dataset = ingest([one, two])
    np.testing.assert_array_equal(dataset["temperature"], [[1, np.nan, 5]])
    assert logged(dataset, "conflicting duplicates in two files") == 1


def test_a_planted_step_is_marked(read):
    wind = 4 + np.random.default_rng(0).normal(0, 0.05, 40) - 2 * (np.arange(40) >= 20)
    dataset = read(pd.DataFrame({"year": range(1980, 2020), "wind": wind}).to_csv(index=False))
    assert dataset["wind_speed_break"].sel(year=2000).item() == pytest.approx(-2, abs=0.3)
