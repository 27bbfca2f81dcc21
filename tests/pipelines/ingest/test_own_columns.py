import numpy as np
import pytest

from data_pipelines.errors import UserError
from data_pipelines.files.csv_writer import write_csv
from data_pipelines.ingest import ingest, preview
from data_pipelines.ingest.export import yearly_table
from data_pipelines.weather.dataset import has_identity, open_dataset, save_dataset, variables_of
from data_pipelines.weather.variables import described

TABLE = "station,year,temp,River flow (m³/s)\na,2000,10,-1.5\na,2001,11,-999\na,2002,12,2e6\n"


def test_a_column_of_numbers_is_kept_under_its_name_and_unit(read, write, logged):
    dataset = read(TABLE)
    assert variables_of(dataset) == ["temperature", "river_flow"]
    assert described(dataset.attrs)["river_flow"].heading == "River flow (m³/s)"
    np.testing.assert_array_equal(dataset["river_flow"], [[-1.5, np.nan, 2e6]])
    assert logged(dataset, "of your own named river_flow") == 1
    assert preview(write(TABLE)).columns[-1].name == "own"


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("NDVI", "NDVI"),
        ("Débit moyen [l/s]", "débit_moyen"),
        ("유량", "유량"),
        ("yield (t/ha)", "my_yield"),
        ("loss", "my_loss"),
        ("5-day snow", "my_5_day_snow"),
        ("flow_monthly", "flow_monthly_value"),
        ("=cost", "cost"),
    ],
)
def test_names_survive_a_stored_dataset_and_the_yearly_table(read, tmp_path, header, name):
    dataset = read(f"year,{header}\n2000,1.5\n2001,2\n")
    assert variables_of(dataset) == [name]
    save_dataset(dataset, stored := tmp_path / "stored.nc")
    write_csv(yearly_table(dataset), table := tmp_path / "yearly.csv")
    assert ",=" not in table.read_text()
    for again in (open_dataset(stored), ingest([stored]), ingest([table])):
        assert again.identity == dataset.identity


def test_flags_ids_and_text_fail_nothing_and_are_no_variables(read, logged):
    dataset = read(
        ",station,year,temp,temp_flag,QC,Region ID,index,notes,depth,empty\n"
        "0,a,2000,10,0,1,77,1,moved,12,\n1,a,2001,11,1,1,77,2,,about 3,\n"
    )
    assert variables_of(dataset) == ["temperature"]
    assert logged(dataset, "'depth' is not all numbers") == 1


def test_links_made_before_the_column_was_kept_find_the_dataset(read):
    without = read(TABLE, columns={"River flow (m³/s)": "ignore"})
    assert variables_of(without) == ["temperature"]
    assert has_identity(read(TABLE).attrs, without.identity)
    assert read(TABLE).identity != read(TABLE.replace("m³/s", "l/s")).identity


def test_the_decimal_mark_is_that_of_the_other_columns(read):
    assert read("year;temp;flow\n2000;10,5;1.200\n")["flow"].item() == 1200
    assert "flow" not in read("year;temp;flow\n2000;10;1.200\n")


def test_files_are_joined_unless_their_units_differ(write, logged):
    files = [
        write(f"station,year,temp,flow{unit}\na,{year},9,{year}\n", f"{year}.csv")
        for year, unit in ((2000, ""), (2001, " (l/s)"), (2002, " (m3/s)"))
    ]
    assert ingest(files[:2])["flow"].values.tolist() == [[2000, 2001]]
    assert logged(mixed := ingest(files), "flow has different units") == 1
    assert "flow" not in mixed


def test_only_yearly_tables_have_them(read):
    assert "flow" not in read("year,month,temp,flow\n2000,1,5,3\n2000,2,6,4\n")
    with pytest.raises(UserError):
        read("year,Jan,Feb,Mar\n2000,1,5,3\n2001,2,6,4\n")
