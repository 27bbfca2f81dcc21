import numpy as np
import openpyxl
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from data_pipelines import library
from data_pipelines.ingest import ingest
from data_pipelines.spec.spec import make_spec
from data_pipelines.weather.dataset import save_dataset
from tests.mirror import mirror  # noqa: F401
from tests.pages import Page
from tests.pipelines.fetch import stock


@pytest.fixture
def office_table(tmp_path):
    """A made-up met office's table: semicolons, decimal commas, °F, and a header of its own."""
    rng = np.random.default_rng(0)
    rows = ["Yearly means", "", "station;name;lat;lon;year;Wärme"]
    for station, name, lat in (("007", "=1+1 <b>Ö</b> *x* $y$ :smile:", 48), ("008", "Nord", 49)):
        for year in range(1981, 2020):
            fahrenheit = 50 + 2 * (year >= 2000) + rng.normal(0, 0.7)
            rows.append(f"{station};{name};{lat};9;{year};{fahrenheit:.1f}".replace(".", ","))
    path = tmp_path / "office.csv"
    path.write_text("\n".join(rows), encoding="cp1252")
    return path


def upload(page, path):
    page.open_tab("data_tab", "Upload")
    page.upload("Weather files", path)
    page.set("Wärme", "temperature")
    page.set("Unit of Wärme", "°F")
    page.click("Read the files")


def test_the_coverage_map_follows_its_variable_and_has_a_list():
    page = Page("data")
    assert "95 stations" in page.text("dataset-summary")
    temperature = page.mapped("coverage")
    page.set("Map the years of", "wind_speed")
    wind, listed = page.mapped("coverage"), page.app.dataframe[0].value
    assert wind != temperature
    assert f"Suspected break ({(listed['Suspected break'] == 'Yes').sum()})" in wind
    years = [value for values in wind.values() for value in values]
    assert sorted(years) == sorted(listed["Years with a value"][lambda count: count > 0])


def test_an_upload_is_mapped_analysed_and_private(office_table):
    page = Page("data")
    upload(page, office_table)
    assert "2 stations" in page.text("dataset-summary")
    page.go_to("explore")
    page.set("Decision", "formula")
    assert page.table()["temperature_before"].tolist() == pytest.approx([10, 10], abs=0.3)
    page.set("Find a station", "007")
    assert "=1+1 <b>Ö</b> *x* $y$ :smile:, Germany" in page.text("station-details")
    assert page.app.header[0].value.startswith(r"\=1\+1 \<b\>Ö\<\/b\> \*x\* \$y\$ \:" + "\u2060")

    stranger = Page(link=page.app.query_params)
    assert "not on this machine" in stranger.text()
    stranger.click("Start afresh")
    assert stranger.control("Weather data").options == [
        "South Korea (sample)",
        "World model (simulated years)",
    ]


def test_a_bad_upload_is_explained(tmp_path):
    path = tmp_path / "dates.csv"
    path.write_text("station,date,temperature\nA,01/02/2020,5\nA,03/04/2020,6\n")
    page = Page("data", data_tab="Upload")
    page.upload("Weather files", path)
    page.click("Read the files")
    assert "Say which in the box “01/02/2020 is”." in page.text()


def test_download_and_keep(mirror, home, office_table):  # noqa: F811
    stock.gsod(mirror)
    page = Page("data", data_tab="Download")
    page.set("Which records", "gsod")
    page.set("Years", "2001-2004")
    page.click("See what it takes")
    assert "to download" in page.text("plan")
    assert "WMO Resolution 40" in page.text("plan")
    assert not list(home.glob("datasets/*.nc"))
    page.click("Accept the terms and download")
    page.open_tab("data_tab", "Datasets")
    assert "2001 to 2004" in page.text("dataset-summary")

    upload(page, office_table)
    page.click("Keep it on this computer")
    assert len(Page("data").control("Weather data").options) == 4


def test_a_read_only_server_takes_uploads_but_saves_nothing(home, office_table, monkeypatch):
    monkeypatch.setenv("HDIV_READ_ONLY", "1")
    page = Page("data", data_tab="Download")
    assert "turned off" in page.text()
    upload(page, office_table)
    assert "2 stations" in page.text("dataset-summary")
    assert "Keep it on this computer" not in [button.label for button in page.app.button]
    assert not home.exists()


def real_years_page():
    from dashboard.widgets.real_years import offer_real_years

    offer_real_years("RWA")


def test_one_button_fetches_a_countrys_real_years(mirror, monkeypatch):  # noqa: F811
    stock.power(mirror)
    monkeypatch.setattr(st, "switch_page", st.text)
    app = AppTest.from_function(real_years_page, default_timeout=60).run()
    app.button[0].click().run()
    assert "explore" in app.text[0].value
    entry = library.find_entry(library.stored_datasets(), app.session_state.visit.dataset)
    assert entry.title.startswith("NASA POWER: Rwanda, 1981-")
    monkeypatch.setenv("HDIV_READ_ONLY", "1")
    assert not app.run().button


def yearly(path, header, *rows):
    path.write_text("\n".join([header, *(f"A,10,20,{year},{row}" for year, row in rows)]))
    return path


def test_datasets_with_one_name_are_told_apart_renamed_and_removed(home, tmp_path):
    for years in ([2001], [2001, 2002]):
        rows = [(year, 20) for year in years]
        table = yearly(tmp_path / "met.csv", "station,lat,lon,year,temperature", *rows)
        library.store(ingest([table]))
    page = Page("data")
    assert len(set(page.control("Weather data").options)) == len(library.stored_datasets()) + 1 == 4
    chosen = library.stored_datasets()[2]
    page.set("Weather data", chosen.identity)
    page.control("New name").set_value("*Mine* <b>")
    page.click("Save the name")
    assert {"met.csv", "*Mine* <b>"} < set(page.control("Weather data").options)
    assert library.find_entry(library.stored_datasets(), chosen.identity).title == "*Mine* <b>"
    page.click("Remove it")
    assert [entry.title for entry in library.stored_datasets()[1:]] == ["met.csv"]


def test_every_uploaded_dataset_is_kept(tmp_path):
    page = Page("data", data_tab="Upload")
    for value in (10, 20):
        table = yearly(tmp_path / "a.csv", "station,lat,lon,year,temperature", (2001, value))
        save_dataset(ingest([table], title=f"At {value}"), tmp_path / f"{value}.nc")
        page.control("Weather files").upload(f"{value}.nc", (tmp_path / f"{value}.nc").read_bytes())
    page.run()
    page.click("Read the files")
    assert {"At 10", "At 20"} < set(page.control("Weather data").options)


def test_each_sheet_is_mapped_under_its_chosen_header_across_a_change_of_tab(tmp_path):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, above, value in (("One", [["year", "rain", "wind"]], 600), ("Two", [], 20)):
        sheet = book.create_sheet(title)
        for row in [*above, ["station", "year", "Wert"], ["A", 2001, value], ["A", 2002, value]]:
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    page = Page("data", data_tab="Upload")
    page.upload("Weather files", tmp_path / "book.xlsx")
    page.set("The header is in row", 2)
    for index, (name, unit) in enumerate([("precipitation", "mm"), ("temperature", "°C")]):
        for label, value in (("Wert", name), ("Unit of Wert", unit)):
            [box for box in page.app.selectbox if box.label == label][index].set_value(value)
            page.run()
    page.open_tab("data_tab", "Datasets")
    page.open_tab("data_tab", "Upload")
    page.click("Read the files")
    (dataset,) = page.app.session_state.visit.uploads.values()
    assert dataset[["precipitation", "temperature"]].mean().to_pandas().tolist() == [600, 20]


def test_all_that_is_left_out_is_listed_and_a_large_loss_comes_first(tmp_path):
    months = [(year, month) for year in (2001, 2002, 2003) for month in range(1, 13)]
    rows = [f"A,{year},{month},5" for year, month in months if month > 1 or year == 2002]
    rows += [f"{station},2001,1,500" for station in "BCD"] + ["A,2002,1,5"] * 20
    (tmp_path / "gaps.csv").write_text("\n".join(["station,year,month,temperature (C)", *rows]))
    page = Page("data", data_tab="Upload")
    page.upload("Weather files", tmp_path / "gaps.csv")
    page.click("Read the files")
    assert page.app.warning[0].value.startswith("20 rows")
    assert "3 stations" in page.app.warning[1].value
    listed = page.table("Download this list as CSV", "what")
    assert listed.loc["station", "which"].tolist() == ["station B", "station C", "station D"]
    assert listed.loc["year"].tolist() == [
        "station A",
        "2001,2003",
        "temperature: a month is missing",
    ]


def test_keeping_an_upload_keeps_the_choices_and_removing_it_drops_the_pin(home, office_table):
    page = Page("data")
    upload(page, office_table)
    visit = page.app.session_state["visit"]
    visit.draft["min_years"], visit.pinned = 7, make_spec({"decision": {"kind": "any-change"}})
    page.click("Keep it on this computer")
    assert (visit.draft.get("min_years"), visit.uploads) == (7, {})
    assert visit.pinned is not None
    page.click("Remove it")
    assert visit.pinned is None
