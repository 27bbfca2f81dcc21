"""The Reports page."""

import io
import json
import zipfile

import pandas as pd
import pytest

from dashboard.text import phrases
from data_pipelines.results.grades import is_sound
from tests.dashboard.reports.made_up import THERMOSTAT
from tests.dashboard.reports.readers import pdf_pages, squeezed, text_of
from tests.pages import Page, query


def test_screen_report_and_files_agree():
    page = Page(link=query(decision=THERMOSTAT))
    finding, on_screen = page.text("finding"), page.table()
    page.go_to("reports")
    first_page = pdf_pages(page.download("Download the PDF report"))[0]
    detected = on_screen[on_screen["changed"] & is_sound(on_screen)]
    count = f"{len(detected)} of the {on_screen['regret'].count()} stations"
    typical = f"{phrases.number(detected['regret'].median())} {detected['unit'].iloc[0]}"
    for fact in (count, typical):
        assert fact in finding
        assert squeezed(fact) in first_page

    page.set("Format", ".xlsx")
    workbook = page.download("Download the Excel report")
    features = json.loads(page.download("GeoJSON"))["features"]
    for table in (
        pd.read_excel(
            io.BytesIO(workbook), "Station data", dtype={"station": str}, engine="openpyxl"
        ),
        pd.DataFrame(feature["properties"] for feature in features),
    ):
        table = table.set_index("station").loc[on_screen.index]
        assert table["status"].tolist() == on_screen["status"].tolist()
        for name in ("regret", "regret_low", "regret_high", "q_value"):
            assert table[name].tolist() == pytest.approx(on_screen[name].tolist(), nan_ok=True)


def test_regions_formats_the_zip_and_figures():
    page = Page("reports")
    page.set("Format", ".docx")
    region = page.control("Region")
    region.select_index(region.options.index("Jeju, South Korea"))
    page.set("Weigh stations by", "equal")
    text = text_of(page.download("Download the Word report"), ".docx")
    assert squeezed("Jeju, South Korea") in text
    assert squeezed("every station counting the same") in text

    page.set("A report for each of the", "country")
    page.click("Write 1 report")
    archive = zipfile.ZipFile(io.BytesIO(page.download("Download the zip")))
    assert archive.namelist() == ["south-korea.docx", "index.csv"]

    assert page.download("Download the figure").startswith(b"\x89PNG")
    page.set("Save figures as", "svg")
    assert b"<svg" in page.download("Download the figure")

    # The choice of format also holds for the charts of the other pages.
    page.go_to("explore")
    assert json.loads(page.chart().config)["toImageButtonOptions"]["format"] == "svg"
