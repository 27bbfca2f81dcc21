import numpy as np
import openpyxl
import pytest

from data_pipelines.decisions.custom.payoff_file import read_payoffs
from data_pipelines.errors import UserError
from data_pipelines.spec.spec import make_spec, parse_toml
from tests.weather import made_up, run, series

GRID = {"points": [10, 15, 20], "payoffs": {"Rye": [100, 80, 40], "Maïs": [20.5, 80, 1200]}}
TABLE = {"variable": "temperature", "unit": "USD/ha", **GRID}


def test_a_case_worked_by_hand():
    result = run(made_up(temperature=series(12.5, 17.5, 0)), "table", **TABLE)
    row = result.table.iloc[0]
    assert (row["advice"], row["caution"], result.unit) == ("Change from Rye to Maïs", "", "USD/ha")
    assert (row["loss_before"], row["regret"]) == (-90, 640 - 60)


def test_payoffs_are_level_beyond_the_ends_and_the_station_says_so():
    weather = series(0, 30, 0)
    weather[0, 3] = np.nan
    row = run(made_up(temperature=weather), "table", **TABLE).table.iloc[0]
    assert (row["loss_before"], row["loss_after"]) == (-100, -1200)
    assert "In 38 of 38 years the weather is beyond the table's 10 to 20 °C" in row["caution"]


def test_the_spec_survives_toml():
    spec = make_spec({"decision": {"kind": "table", **TABLE}, "phi": 2, "estimator": "coin-flip"})
    assert make_spec(parse_toml(spec.to_toml())) == spec


def test_phi_and_the_estimator_reach_the_result():
    dataset = made_up(temperature=series(14, 16, 1))
    usual, least, tossed = (
        run(dataset, "table", settings, **TABLE).table.iloc[0]
        for settings in ({}, {"phi": "min"}, {"estimator": "coin-flip"})
    )
    assert least["h_divergence"] == pytest.approx(usual["h_divergence"] + abs(usual["impact"]) / 2)
    assert tossed["h_divergence"] != pytest.approx(usual["h_divergence"])
    assert tossed["regret"] == least["regret"] == usual["regret"]


@pytest.mark.parametrize("phi", [0.5, "max", True, float("nan"), [2]])
def test_an_unknown_phi_is_refused(phi):
    with pytest.raises(UserError, match="a number from 1"):
        make_spec({"phi": phi})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"variable": "temprature"}, "Did you mean 'temperature'"),
        ({"variable": "humidity"}, "needs humidity"),
        ({"points": [10, 20, 15]}, "15 comes after 20"),
        ({"points": list(range(201))}, "2 to 200 weather values, and has 201"),
        ({"payoffs": {"Rye": [1, 2, 3]}}, "2 to 50 options, and has 1"),
        ({"payoffs": {"Rye": [1, 2, 3], "Oats": [1]}}, "'Oats' needs a payoff for each"),
        ({"payoffs": {"Rye": [1, 2, 3], " ": [1, 2, 3]}}, "needs a name"),
        ({"payoffs": {"Rye": [1, 2, 3], "Oats": [1, 2, 1e200]}}, "larger unit"),
        ({"payoffs": {"Rye": [1, 2, 3], "Oats": [1, 2, np.nan]}}, "Oats.*finite"),
    ],
)
def test_a_bad_table_is_explained(change, message):
    with pytest.raises(UserError, match=message):
        run(made_up(temperature=series(12, 17, 1)), "table", **TABLE | change)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("°C,Rye,Maïs\n10,100,20.5\n15,80,80\n20,40,1200\n", "utf-8-sig"),
        ("Rye,Maïs,Temp (°C)\n100,20.5,10\n80,80,15\n40,1200,20\n", "utf-8"),
        ("°C,Rye,Notes,Maïs\n10,100,a guess,20.5\n15,80,,80\n20,40,,1200\n", "utf-8"),
        ("°C;Rye;Maïs\r\n10,0;100,0;20,5\r\n15,0;80,0;80\r\n20;40;1.200\r\n", "cp1252"),
        (
            "My payoffs\n\n\tRye\tMaïs\t\n20\t40\t1200\t\n\n10\t100\t20.5\t\n15\t80\t80\t\n",
            "utf-16",
        ),
    ],
)
def test_a_file_is_read_however_it_was_saved(tmp_path, text, encoding):
    (path := tmp_path / "payoffs.csv").write_bytes(text.encode(encoding))
    assert read_payoffs(path).items() >= GRID.items()


@pytest.mark.parametrize(
    ("header", "variable", "points"),
    [
        ("Precipitation (mm)", "precipitation", [50, 68]),
        ("Rainfall in inches", "precipitation", [1270, 1727.2]),
        ("Temperature [°F]", "temperature", [10, 20]),
        ("Heaviest one-day rain (mm)", "wettest_day", [50, 68]),
        ("Wet days (1 mm or more)", "wet_days", [50, 68]),
        ("°F", "temperature", [10, 20]),
        ("Water (mm)", "precipitation", [50, 68]),
        ("Weather", None, [50, 68]),
    ],
)
def test_the_header_tells_the_variable_and_its_unit(tmp_path, header, variable, points):
    (path := tmp_path / "payoffs.csv").write_text(f"{header},A,B\n50,1,2\n68,2,1\n", "utf-8")
    dataset = made_up(temperature=series(1, 1, 1), precipitation=series(900, 900, 1))
    table = read_payoffs(path, dataset=dataset, variable="temperature")
    assert (table.get("variable"), table["points"]) == (variable, points)


def test_a_workbook_whose_table_starts_in_the_middle(tmp_path):
    workbook = openpyxl.Workbook()
    for row in ([], ["°C", "Rye", "Maïs"], [10, 100, 20.5], [15, 80, 80], [20, 40, 1200]):
        workbook.active.append([None, *row])
    workbook.save(path := tmp_path / "payoffs.xlsx")
    assert read_payoffs(path) == GRID


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        ("t,A\n1,2\n2,3\n", "two or more options"),
        ("1,2,3\n2,3,4\n3,4,5\n", "first row must name"),
        ("A,B,Rainfall\n1,2,3\n2,3,4\n", "'Rainfall' looks like the weather"),
        ("Rain (buckets),A,B\n1,2,3\n2,3,4\n", "'buckets' is not a unit of precipitation"),
        ("t,A,A\n1,2,3\n2,3,4\n", "column 3: a second option is named 'A'"),
        ("t,A,,C\n1,2,3,4\n2,3,4,5\n", "column 3: the option has no name"),
        ("t,A,B\n1,2,3\n\n2,,4\n", "row 4, column 'A': '' is not a number"),
        ("t,A,B\n1,2,3\n2,3,lots\n", r"row 3, column 'B': 'lots' is not a number. Correct it\.$"),
        ("t,A,B\n1,2,3\n1,3,4\n", "row 3, column 't': '1' is in an earlier row"),
        ("t;A;B\n1;2;3\n2;3;1,200\n", "row 3, column 'B'.*thousands. Write it"),
        ("t,A,B\n" + "1,2,3\n" * 200_000, "over 1 MB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_names_the_place(tmp_path, text, message):
    (path := tmp_path / "payoffs.csv").write_text(text)
    with pytest.raises(UserError, match=message):
        read_payoffs(path)
