import numpy as np
import pandas as pd
import pytest

from data_pipelines.errors import UserError
from data_pipelines.files.archives import Member
from data_pipelines.testbench.user_tables import questions, ranking
from data_pipelines.testbench.user_tables.cautions import cautions
from data_pipelines.testbench.user_tables.columns import table_of
from data_pipelines.testbench.user_tables.fitting import fit_test
from data_pipelines.testbench.user_tables.outcome import answer
from data_pipelines.testbench.user_tables.questions import for_page, request
from data_pipelines.testbench.user_tables.samples import Samples


def quiet(*_):
    pass


def samples(x, y):
    return Samples(["x", "y"], *(pd.DataFrame(s).rename(columns=str) for s in (x, y)))


def test_a_method_names_its_question():
    asked = {m: request(method=m).question for m in (None, "hdiv", "me", "nfsic", "fssd")}
    assert list(asked.values()) == ["two-sample"] * 3 + ["independence", "fit"]
    assert request("independence", "hdiv").question == "independence"
    assert [request("fit", rows=rows).method for rows in (100, 10_000)] == ["ksd", "fssd"]


def test_without_pytorch_its_methods_are_not_offered(monkeypatch):
    monkeypatch.setattr(questions, "find_spec", lambda name: None)
    assert "c2st-l" not in for_page("two-sample", [50, 50], 2)
    with pytest.raises(UserError, match=r"pip install \"\.\[deep\]\""):
        request(method="c2st-l")


def test_a_page_offers_only_what_suits_the_sizes():
    assert for_page("two-sample", [5, 5], 2)[0] == "hdiv"
    assert "me" not in for_page("two-sample", [5, 5], 2)
    assert for_page("two-sample", [9000, 50], 2)[0] == "me"
    assert "hdiv" not in for_page("two-sample", [9000, 50], 2)
    for rows, columns, message in [(3, 2, "least 4"), (10**5, 2, "50,000"), (50, 21, "up to 20")]:
        with pytest.raises(UserError, match=message):
            for_page("two-sample", [rows, rows], columns)


def test_a_poor_fit_to_few_rows_is_no_false_alarm():
    """A test that took the fitted model for the truth would reject nearly all of these."""
    rng, asked = np.random.default_rng(1), request("fit", resamples=19)
    tests = [
        fit_test(rng.normal(size=(100, 1)), rng.normal(size=(10, 1)), asked, quiet)[0]
        for _ in range(10)
    ]
    assert sum(test.pvalue <= 0.05 for test in tests) <= 2


def test_two_peaks_need_two_components():
    rng = np.random.default_rng(1)
    x = 1000 * (rng.normal(size=(150, 1)) + 6 * rng.integers(2, size=(150, 1)))
    one, _ = fit_test(x, None, request("fit", resamples=19), quiet)
    two, draws = fit_test(x, None, request("fit", resamples=19, components=2), quiet)
    assert one.pvalue == 0.05 < two.pvalue
    assert (draws.mean(), draws.std()) == pytest.approx((x.mean(), x.std()), rel=0.03)


def test_a_total_beside_its_parts_cannot_be_modelled():
    x = np.random.default_rng(1).normal(size=(50, 2))
    with pytest.raises(UserError, match="follows from the others"):
        fit_test(np.column_stack([x, x.sum(axis=1)]), None, request("fit"), quiet)


def test_a_series_is_warned_of_where_it_matters():
    noise = np.random.default_rng(1).normal(size=(3, 200))
    walk = noise[2].cumsum()
    assert not cautions(samples(noise[0], noise[1]), "two-sample")
    assert "In y, each row's '0' resembles" in cautions(samples(noise[0], walk), "two-sample")[0]
    assert not cautions(samples(noise[0], walk), "independence")
    assert cautions(samples(walk, walk), "independence")


def test_a_code_for_missing_is_pointed_out():
    found = cautions(samples([3, -999, 4, 1], [-999, 5000, 2, 7]), "two-sample")
    assert len(found) == 1
    assert "In x, row 1, '0' is -999" in found[0]


def test_a_constant_column_counts_only_if_the_tables_disagree_on_it():
    x = np.column_stack([np.ones(10), np.zeros(10)])
    outcome = answer(samples(x, np.ones((10, 2))), request(resamples=99), quiet)
    assert (outcome.columns, outcome.detected) == (["1"], True)
    with pytest.raises(UserError, match="nothing to test"):
        answer(samples(x, x), request(), quiet)


def test_a_ranking_puts_the_telling_columns_above_chance():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(rng.normal(size=(80, 2)), columns=["noise", "rain"])
    frame["soil"], frame["farm"] = rng.choice(["clay", "sand"], 80), [f"f{i}" for i in range(80)]
    frame["yield"] = frame["rain"] + 2 * (frame["soil"] == "clay")
    table = table_of(Member("x.csv", frame.to_csv().encode()))
    assert ranking.candidates(table) == ["noise", "rain", "soil", "yield"]
    columns, classes = ranking.with_classes(table, "yield", ["noise", "rain", "soil"], False)
    assert classes.value_counts().tolist() == [40, 40]
    found, chance = ranking.rank(columns, classes, None, quiet)
    assert set(found.index[found > chance]) == {"rain", "soil"}
