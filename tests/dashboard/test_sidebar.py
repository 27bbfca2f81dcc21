"""The world model, the region, and the choice of what is compared."""

from data_pipelines import library
from data_pipelines.analysis.stations import analyse
from data_pipelines.climate.world import provinces
from data_pipelines.spec.link import read_link
from tests.pages import Page, query

WATER = {"decision": {"kind": "water"}, "permutations": 9}


def test_the_world_model_runs_one_region_and_a_link_carries_it(monkeypatch):
    simulated, simulate = [], provinces.simulate

    def counted(model):
        simulated.append(model.sizes["station"])
        return simulate(model)

    monkeypatch.setattr(provinces, "simulate", counted)
    page = Page(link=query(**WATER))
    page.set("Weather data", library.world_entry().identity)
    assert (page.link().spec.region, page.link().spec.projection.pathway) == ("KOR", "ssp245")
    page.set("Region", "LSO")
    page.set("Emissions", "ssp585")
    page.set("Future period", "2081-2100")
    spec = page.link().spec
    assert (spec.before, spec.projection.period) == ("1991-2020", "2081-2100")
    expected = analyse(library.world_data("Lesotho"), spec).table
    again = Page(link=dict(page.app.query_params))
    assert (
        again.table("Download all provinces as CSV")["damage"].round(6).to_dict()
        == expected["damage"].round(6).to_dict()
    )

    again.set("Emissions", "level")
    again.set("Warming (°C)", 3.0)
    assert again.link().spec.projection.model_dump(exclude_none=True) == {"warming_level": 3.0}
    again.go_to("reports")
    assert again.control("Region").value == "LSO"
    assert 0 < max(simulated) < 100

    page.set("Weather data", library.stored_datasets()[0].identity)
    assert page.link().spec.region is None
    assert len(page.table()) > 50


def test_each_comparison_keeps_its_own_periods():
    page = Page(link=query(**WATER, before="1981-1995", after="1996-2010"))
    page.set("What to compare", "scenario")
    page.set("Wetter by (%)", -20)
    shifted = page.link().spec
    assert shifted.after == shifted.before != "1981-1995"
    page.set("What to compare", "past")
    past = page.link().spec
    assert (past.before, past.after, past.scenario) == ("1981-1995", "1996-2010", None)
    page.set("What to compare", "scenario")
    assert page.link().spec == shifted


def test_a_link_pins_the_crop_model_and_the_control_names_it():
    link = dict(Page(link=query(permutations=9)).app.query_params)
    models = library.bundled_models()
    name = Page(link=link).control("Crop model").value
    assert read_link(link).spec.decision.model == models[name].arrays.attrs["identity"]
