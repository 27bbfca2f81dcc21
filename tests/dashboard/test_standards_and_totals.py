"""The standard in force, totals and the cost of waiting, in Explore and from the command line."""

import pandas as pd
import pytest

from dashboard.text import standards, totals
from data_pipelines.library import world_entry
from data_pipelines.spec.link import Link
from data_pipelines.spec.spec import make_spec
from tests.pages import Page
from tests.weather import made_up, run, series


def madrid(kind):
    fields = {"decision": {"kind": kind}, "projection": {"warming_level": 3}, "region": "ES-M"}
    return Page(link=Link(world_entry().identity, make_spec(fields)).query(), station="ES-M")


def test_the_users_standard_people_and_discount_rate_reach_the_numbers_and_the_link():
    page = madrid("water")
    assert "The backup supply needed would rise by" in page.text()
    page.set("My current standard: backup in place (% of demand)", 35.0)
    page.set("Your figure for Madrid (people)", 1e6)
    page.open_tab("waiting", True)
    row, patient = page.table("Download all provinces as CSV").iloc[0], page.text()
    assert row["current_cost_total"] == pytest.approx(1e6 * row["current_cost"])
    assert f"would cost {totals.money(row['current_cost_total'])} a year more" in patient
    assert "**Your standard.** With a backup for 35% of demand, supply" in page.text("finding")
    assert "You gave the amount for Madrid." in patient
    assert "outgrows a backup for 35% of demand in the 20" in patient

    page.app.session_state["waiting"] = True
    page.set("Discount rate (% a year)", 10.0)
    assert "present values in 2027 at 10% a year" in page.text()
    spec = page.link().spec
    assert (spec.decision.current, spec.discount_percent) == (35, 10)
    assert spec.exposure == {"people": {"ES-M": 1e6}}
    page.click("Forget your 1 figure")
    assert page.link().spec.exposure is None


def test_drainage_leads_with_the_storm_and_has_no_money(hdiv, tmp_path):
    spec, out = tmp_path / "spec.toml", tmp_path / "out.csv"
    spec.write_text('[decision]\nkind = "drainage"\n[projection]\nwarming_level = 3')
    said = hdiv("run", spec, "--data", "world", "--region", "Madrid", "--waiting", "-o", out).out
    row = pd.read_csv(out).iloc[0]
    years, larger = 1 / row["failure_after"], row["amount_after"] - row["amount_before"]
    assert said.startswith(
        f"The 1-in-50-year storm would become 1-in-{years:.0f}; build drains {larger:.0f}% larger."
    )
    assert "the same everywhere" in said
    assert "USD" not in said
    assert row["expires"] >= 2020


def test_a_change_that_may_be_chance_gets_no_lead_and_no_damage():
    settings = {"exposure": {"people": {"000": 1000, "Atlantis": 5}}}
    result = run(made_up(precipitation=series(900, 880, 200)), "water", settings, current=60)
    row = result.table.iloc[0]
    assert (row["status"], row["regret"] > 0) == ("not_detected", True)
    assert standards.lead(row, result) == ""
    said = " ".join(totals.findings(row, result))
    assert "The difference may be chance." in said
    assert "change in climate" not in said
    assert "For 1,000 people, keeping a backup for 60% of demand costs" in said
    assert "The amount given for Atlantis is not used" in said
