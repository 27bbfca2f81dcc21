"""The controls, links, Compare and Sensitivity."""

from collections import Counter

import pytest

from dashboard import session
from data_pipelines import library
from data_pipelines.decisions import DECISIONS
from data_pipelines.spec.link import read_link
from data_pipelines.spec.spec import make_spec
from hdiv_core.periods import regional
from tests.pages import Page, query
from tests.weather import made_up, series

SQUARED = {"kind": "formula", "loss": "(temperature - a)**2", "actions": list(range(8, 18))}


@pytest.mark.parametrize("kind", DECISIONS)
def test_every_decision_draws_its_form_and_opens_a_station(kind):
    own = kind in ("formula", "table")  # these have no defaults: their editors make an example
    start = {"kind": "water" if own else kind}
    page = Page(link=query(decision=start, exclude_breaks=False, permutations=99), station="159")
    if own:
        page.set("Decision", kind)
    assert "Busan, South Korea" in page.text()
    assert "Could it be chance?" in page.text()
    if not own:
        assert page.link().spec.decision.model_dump(exclude_defaults=True).keys() <= {"model"}


def test_each_advanced_control_changes_the_result():
    page = Page(link=query(decision=SQUARED))
    for label, value in (
        ("Leave out stations with a suspected break", False),
        ("Allow for one year resembling the next", False),
        ("Fewest years in each period", 5),
        ("Shuffles of the years", 99),
        ("Random seed", 1),
        ("Form of the divergence (φ)", "min"),
        ("Form of the divergence (φ)", "power"),
        ("Estimator", "coin-flip"),
    ):
        before = page.table()
        page.set(label, value)
        assert not page.table().equals(before), label


def test_a_link_with_unusual_settings_comes_back_unchanged():
    crops = {"kind": "crop-shares", "crops": ["Rice", "Barley"], "costs": {"Rice": 250.5}}
    crops["model"] = next(iter(library.bundled_models().values())).arrays.attrs["identity"]
    link = query(decision=crops, seed=10**9, phi=3, min_years=4, scenario={"warming": 0.25})
    assert Page(link=link).link() == read_link(link)


def test_changing_what_is_shown_recomputes_nothing(monkeypatch):
    calls = Counter()

    def count(module, name):
        original = getattr(module, name)

        def counted(*arguments):
            calls[name] += 1
            return original(*arguments)

        monkeypatch.setattr(module, name, counted)

    count(session.results, "analyse")
    count(regional, "compare_regions")
    page = Page(link=query(decision=SQUARED, seed=41))
    page.set("Colour shows", "impact")
    page.set("Find a station", "108")
    assert calls == {"analyse": 1}
    for label, value in (
        ("Map by", "province"),
        ("Colour shows", "regret"),
        ("Weigh stations by", "equal"),
        ("Map by", "country"),
    ):
        page.set(label, value)
        assert calls == {"analyse": 1, "compare_regions": 1}
    page.set("Second period", "2001-2020")
    assert calls["analyse"] == 2


def test_only_what_can_run_is_offered_and_a_dataset_changes_the_result():
    dataset = made_up(precipitation=series(900, 700, 100, stations=2))
    library.store(dataset)
    page = Page()
    page.set("Weather data", dataset.attrs["identity"])
    offered = [
        DECISIONS[kind].title for kind in ("water", "drainage", "any-change", "formula", "table")
    ]
    assert page.control("Decision").options == offered
    assert len(page.table()) == 2


def test_mistakes_are_explained_in_place_of_the_result():
    page = Page(link=query(decision={"kind": "energy-mix"}, scenario={"rain_percent": 10}))
    assert "uses rainy days" in page.text()
    page.set("First period", "the eighties")
    assert "'the eighties' is not a year" in page.text()
    assert not page.app.dataframe


@pytest.mark.parametrize(
    ("damage", "message"),
    [({"spec": "eNqr"}, "incomplete or damaged"), ({"data": "0123"}, "not on this machine")],
)
def test_a_link_that_cannot_be_honoured_says_why(damage, message):
    page = Page(link=query(decision=SQUARED) | damage)
    assert message in page.text()
    assert not page.app.dataframe
    page.click("Start afresh")
    assert "best size of cooling plant" in page.text()


def test_a_comparison_has_a_link_too_and_lists_every_station():
    link = query(make_spec({"decision": {"kind": "any-change"}, "seed": 5}), decision=SQUARED)
    page = Page("compare", link)
    assert "with a finding on both sides, they agree at" in page.text()
    assert page.link() == read_link(link)
    assert len(page.app.dataframe[-1].value) == 95


def test_compare_with_a_pinned_analysis():
    page = Page("compare", query(decision=SQUARED))
    assert "The units differ" in page.text()
    page.click("Pin the left")
    assert "Both sides have the same settings" in page.text()
    assert "a change in both" in page.text()
    assert "a change on the" not in page.text()
    page.set("Second period", "2004-2023")
    assert page.mapped("map-left") != page.mapped("map-right")

    def scales():
        return {
            page.figure(key)["layout"]["coloraxis"]["cmax"] for key in ("map-left", "map-right")
        }

    assert len(scales()) == 1
    page.set("Same colour scale on both maps", False)
    assert len(scales()) == 2


def test_sensitivity_names_what_matters_most():
    decision = SQUARED | {"loss": "scale * (temperature - a)**2", "constants": {"scale": 10}}
    page = Page("sensitivity", query(decision=decision))
    page.click("Run the test")
    assert "In 6 reruns" in page.text()
    assert "“scale” matters most" in page.text()


def test_maps_side_by_side_have_the_same_legend_and_so_the_same_size():
    page = Page("compare")
    left, right = (
        [t["name"].split(" (")[0] for t in page.figure(key)["data"] if "legendrank" in t]
        for key in ("map-left", "map-right")
    )
    assert left == right
    assert len(page.mapped("map-right")) < len(right)
