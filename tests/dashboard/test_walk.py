"""A new user's ten tasks, in Chromium, on a laptop and a tablet, in both themes.

Opening a page costs seconds, so each test is one sitting with several tasks, and keeps to their
main path. Whatever needs no browser is tested with ``tests.pages``.
"""

import io
import re

import pandas as pd
import pypdf
import pytest

from tests.dashboard.reports.readers import pdf_pages, squeezed
from tests.dashboard.zones import save_zones

LAPTOP, TABLET = {"width": 1366, "height": 768}, {"width": 820, "height": 1180}
PDF = "Download the PDF report"
MARKS = ".st-key-map .scatterlayer .point"


def places(visitor):
    return visitor.page.locator(MARKS).evaluate_all(
        "marks => marks.map(mark => mark.getBoundingClientRect()).map(box => [box.x, box.y])"
    )


@pytest.mark.parametrize(
    ("screen", "theme"), [(LAPTOP, "dark"), ({"width": 390, "height": 844}, "light")]
)
def test_from_the_first_page_to_a_brief_in_three_clicks(visit, screen, theme):
    visitor = visit(**screen, theme=theme)
    visitor.check_screen()
    world = visitor.page.locator(".st-key-world-crop-shares")
    assert world.bounding_box()["height"] < 0.85 * screen["width"]
    visitor.page.evaluate(
        "window.clicks = 0; addEventListener('click', e => clicks += e.isTrusted, true)"
    )
    visitor.choose("Name a country or province", "Kenya")
    with visitor.page.expect_download() as started:
        visitor.page.get_by_role("button", name="Download the brief").click()
    assert visitor.page.evaluate("clicks") == 3
    visitor.check_screen()
    pages = pdf_pages(started.value.path().read_bytes())
    assert len(pages) == 2
    assert squeezed(visitor.text("finding")) in pages[0]
    amounts = re.findall(
        r"[\d.,]+ [mb]illion USD", visitor.text("sectors") + visitor.text("actions")
    )
    assert len(amounts) > 2
    assert [amount for amount in amounts if squeezed(amount) not in "".join(pages)] == []


def walk(visitor, *tasks):
    for task in tasks:
        task(visitor)
        visitor.check_screen()


def change_periods_and_season(visitor):
    visitor.choose("Decision", "Crops: shares")
    visitor.type("First period", "1981-1999")
    assert "from 1981–1999 to 2004–2023" in visitor.text("finding")
    own_seasons = visitor.pointed()
    visitor.click("Growing season")
    visitor.choose("First month of the growing season", "May")
    assert visitor.pointed() != own_seasons


def enter_our_own_prices(visitor):
    at_faos_prices = visitor.pointed()
    visitor.click("Assumptions")
    visitor.choose("Your own prices", "Rice")
    visitor.page.keyboard.press("Escape")
    visitor.type("Rice (USD/t)", 600)
    assert visitor.pointed() != at_faos_prices


def draw_a_zone(visitor):
    """Round Jeju, which is alone at the foot of the map."""
    visitor.click("Draw a selection")
    (x, y), mouse = max(places(visitor), key=lambda place: place[1]), visitor.page.mouse
    mouse.move(x - 40, y - 40)
    mouse.down()
    for right, down in ((70, -40), (70, 15), (-40, 15)):
        mouse.move(x + right, y + down, steps=2)
    mouse.up()
    visitor.page.locator(".st-key-selection-details").wait_for()
    visitor.settle()
    assert re.search(r"tested stations? of 4\b", visitor.text("selection-details"))


def enter_our_own_loss(visitor):
    visitor.choose("Decision", "Your own formula")
    visitor.type("What one year costs, given its weather and your choice a", "abs(a - temperature)")
    # No station warmed by more than 2 °C.
    assert 0 < max(visitor.result()["regret"].dropna()) < 2
    assert re.search(r"What should change\. At .*: change a from", visitor.text("finding"))
    scale = visitor.page.locator(".st-key-map .js-plotly-plot").evaluate(
        "plot => plot._fullLayout.coloraxis.colorscale"
    )
    assert scale[-1][1] == "#fde725", "on a dark page, the highest cost is the brightest"


def stress_the_finding(visitor):
    visitor.go_to("Sensitivity")
    visitor.click("Run the test")
    assert visitor.text("verdict").startswith("In 4 reruns with other periods")
    assert "The choice of periods matters most" in visitor.text()


def answer_the_met_office(visitor):
    visitor.go_to("Data")
    assert "Korea Meteorological Administration" in visitor.text("dataset-summary")
    assert re.search(r"\d+ breaks at \d+ stations", visitor.text())
    assert "Dropped" in visitor.text("log")


def answer_the_economist(visitor):
    visitor.go_to("Models")
    assert re.search(r"explains \d+%", visitor.text())


def test_a_users_own_settings_on_a_tablet(visit):
    walk(
        visit("explore", **TABLET, theme="dark"),
        change_periods_and_season,
        enter_our_own_prices,
        draw_a_zone,
        enter_our_own_loss,
        stress_the_finding,
        answer_the_met_office,
        answer_the_economist,
    )


def get_one_sentence_for_the_minister(visitor):
    visitor.click("Copy the finding")
    visitor.page.get_by_test_id("stCode").hover()
    visitor.page.get_by_role("button", name="Copy to clipboard").click()
    copied = visitor.page.evaluate("navigator.clipboard.readText()")
    visitor.click("Copy the finding")
    assert copied.startswith("In South Korea, from 1973–1992 to 2004–2023, the weather changed")
    assert copied.startswith(visitor.text("finding").splitlines()[0])
    assert "Source: hdiv" in copied


def tell_signal_from_noise_and_from_missing_data(visitor):
    legend = visitor.page.locator(".st-key-map .legend")
    counts = dict(re.findall(r"([A-Za-z ]+) \((\d+)\)", legend.text_content()))
    kinds = ["Change detected", "Doubtful change", "No change detected", "Suspect record"]
    assert list(counts) == [*kinds, "Too few years"]
    assert sum(map(int, counts.values())) == visitor.page.locator(MARKS).count() == 95
    assert legend.bounding_box()["y"] < 500, "the legend is on the first screen"
    assert "USD/m²" in visitor.page.locator(".st-key-map .cbtitle").text_content()

    where = places(visitor)
    easternmost = visitor.page.locator(MARKS).nth(where.index(max(where)))
    visitor.click_mark(easternmost, visitor.page.locator(".st-key-station-details h2"))
    said = visitor.text("station-details")
    assert re.match(r"Ulleungdo, South Korea\s+No change detected\. The best size", said)


def see_which_choice_should_change_by_keyboard(visitor):
    assert "What should change. At Hapcheon" in visitor.text("finding")
    visitor.page.get_by_role("combobox", name="Find a station").focus()
    visitor.page.keyboard.press("ControlOrMeta+a")
    visitor.page.keyboard.insert_text("Hapcheon (285)")
    visitor.page.get_by_role("option").first.wait_for()
    visitor.page.keyboard.press("ArrowDown")
    visitor.page.keyboard.press("Enter")
    visitor.settle()
    assert "Change detected. Install" in visitor.text("station-details")


def test_the_finding_own_zones_and_a_report_on_a_laptop(visit, server, tmp_path):
    def rank_our_own_zones(visitor):
        visitor.click("Your boundaries")
        visitor.upload("Boundary file", save_zones(tmp_path))
        visitor.page.keyboard.press("Escape")
        ranking = pd.read_csv(io.BytesIO(visitor.download("Download the ranking as CSV")))
        assert set(ranking["name"]) == {"<b>West</b>", "*East*"}
        mark = visitor.page.locator(".st-key-region-map .scatterlayer .point").first
        visitor.click_mark(mark, visitor.page.locator(".st-key-region-details"))
        said = visitor.text("region-details")
        assert re.match(r"(<b>West</b>|\*East\*)\s.*confidence: ", said, re.S)

    def export_a_report_and_reproduce_it_from_its_appendix(visitor):
        visitor.go_to("Reports")
        pages = pypdf.PdfReader(io.BytesIO(visitor.download(PDF))).pages
        appendix = "\n".join(page.extract_text() for page in pages[-2:])
        settings = re.search(r"version = 2.*min_conventional_percent = \S+", appendix, re.S)[0]

        visitor.open(f"{server}/explore", **TABLET)  # as a colleague would
        visitor.click("Save or load")
        visitor.page.get_by_role("textbox", name="Or paste them").fill(settings)
        visitor.click("Use these settings")
        # The form's run is followed by another, and a click on the old page's button is lost.
        visitor.page.locator(".st-key-finding").get_by_text("power mix").first.wait_for()
        visitor.settle()
        pd.testing.assert_frame_equal(visitor.result(), numbers)

    visitor = visit("explore", **LAPTOP)
    walk(visitor, get_one_sentence_for_the_minister, tell_signal_from_noise_and_from_missing_data)
    walk(visitor, see_which_choice_should_change_by_keyboard)
    visitor.choose("Decision", "Energy: the power mix")
    numbers = visitor.result()
    walk(
        visitor,
        rank_our_own_zones,
        export_a_report_and_reproduce_it_from_its_appendix,
    )
