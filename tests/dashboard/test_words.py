import numpy as np
import pytest

from dashboard.figures.basemap import View
from dashboard.text import harvests, phrases, statements
from tests.weather import made_up, run, series

SQUARED = {"loss": "(temperature - a)**2", "actions": list(range(20)), "unit": "USD"}


def result(*afters, kind="formula", settings=None, **parameters):
    temperature = np.vstack([series(10, after, 0.1) for after in afters])
    parameters = SQUARED | parameters if kind == "formula" else parameters
    return run(made_up(temperature=temperature), kind, settings, **parameters)


@pytest.mark.parametrize(
    ("value", "text"),
    [(0, "0"), (0.03456, "0.035"), (0.0999, "0.10"), (-2.04, "−2.0"), (12345.6, "12,346")],
)
def test_numbers(value, text):
    assert phrases.number(value) == text


@pytest.mark.parametrize(
    ("afters", "part"),
    [
        ([10], "no change in the best choice was detected at the one station tested."),
        ([10, 10], "no change in the best choice was detected at any of the 2 stations tested."),
        ([12], "at the one station tested; keeping the old one there costs 4.0 USD"),
        ([12, 10], "at 1 of the 2 stations tested; keeping the old one there costs 4.0 USD"),
        ([12, 12], "at all of the 2 stations tested; keeping the old one there typically costs"),
        ([np.nan], "No station could be tested. The usual reason: has mean temperature for 19 and"),
    ],
)
def test_the_finding_is_right_for_none_one_and_many(afters, part):
    assert part in statements.finding(result(*afters))


def test_a_tiny_share_of_the_stake_is_called_negligible():
    assert "negligible" not in statements.finding(result(12, loss="3900 + (temperature - a)**2"))
    assert "negligible" in statements.finding(result(12, loss="4100 + (temperature - a)**2"))


def test_a_scenario_is_called_one():
    found = result(10, settings={"scenario": {"warming": 2, "rain_percent": -10}})
    assert statements.finding(found).startswith(
        "What if: from 1981–1999 to the same years made 2 °C warmer and 10% drier, the best "
        "choice would change"
    )
    assert "would cost" in statements.station_finding(found.table.iloc[0], found)


def test_any_change_speaks_of_no_cost():
    found = result(12, kind="any-change")
    assert statements.finding(found).endswith(
        "changed by more than chance at the one station tested."
    )
    assert statements.station_finding(found.table.iloc[0], found) == "2.0 °C warmer."


def test_stations_left_out_are_counted():
    assert statements.left_out(result(12, np.nan)) == ["Not tested: 1 station with too few years."]


def test_a_view_spans_the_date_line():
    view = View.around([-17, -18], [178, -179])
    x, _ = view.project([-17, -18], [178, -179])
    assert view.east - view.west < 15
    assert 0 < x[1] - x[0] < 3
    assert View.around([0, 0, 0, 0], [-120, -30, 60, 150]).is_world


@pytest.mark.parametrize(
    ("share", "text"),
    [
        (-0.082, "8.2% lower"),
        (0.14, "14% higher"),
        (0.0006, "0.1% higher"),
        (0.0004, "almost unchanged"),
        (-0.0004, "almost unchanged"),
    ],
)
def test_a_change_in_yield(share, text):
    assert harvests.compared(share) == text
