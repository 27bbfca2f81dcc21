"""The command ``hdiv test`` and the page Test your data."""

import json
from functools import partial

import numpy as np
import pandas as pd
import pytest

from dashboard.testbench.findings import findings
from dashboard.testbench.plots import plots
from data_pipelines.testbench.user_tables import questions
from data_pipelines.testbench.user_tables.outcome import answer
from data_pipelines.testbench.user_tables.questions import request
from data_pipelines.testbench.user_tables.samples import Samples
from hdiv_core import two_sample_test
from tests.pages import Page


def open_page():
    page = Page("data")  # the runner learns of a page's own address only from a first run
    page.go_to("table_test")
    return page


@pytest.fixture
def frames():
    rng = np.random.default_rng(1)
    x, same, wetter = (
        pd.DataFrame(rng.normal(size=(60, 3)).round(3), columns=["heat", "*rain*", "wind"])
        for _ in range(3)
    )
    wetter["*rain*"] += 3
    return {"x": x, "same": same, "wetter": wetter, "crop": (same[["heat"]] / 4).sub(x["wind"], 0)}


@pytest.fixture
def files(frames, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, frame in frames.items():
        frame.assign(place="here").to_csv(f"{name}.csv", index=False)


@pytest.fixture
def said(hdiv, files):
    def run(arguments):
        finished = hdiv("test", *arguments.split())
        assert (finished.code, finished.err) == (0, "")
        return " ".join(finished.out.split())

    return run


def test_the_json_holds_the_result_of_the_library(said, frames):
    found = json.loads(said("x.csv same.csv --json --method mmd --seed 3 --permutations 99"))
    expected = two_sample_test(frames["x"], frames["same"], method="mmd", rng=3, n_resamples=99)
    assert (found["statistic"], found["pvalue"]) == (expected.statistic, expected.pvalue)
    assert (found["format_version"], found["method"], found["rows"]) == (1, "mmd", [60, 60])


def test_a_difference_is_placed_and_its_absence_is_not_sameness(said, frames):
    words = said("x.csv wetter.csv")
    assert words.startswith("The two tables differ.")
    assert "'*rain*' stands out most" in words
    assert f"{frames['wetter']['*rain*'].median():.1f} in wetter.csv" in words
    assert "holds text or dates: 'place'" in words
    words = said("x.csv same.csv")
    assert words.startswith("No difference was detected.")
    assert "does not show that they are the same" in words


def test_a_difference_in_how_columns_go_together_is_blamed_on_no_column(said, frames):
    together = frames["x"].assign(wind=frames["x"]["heat"])
    together.to_csv("a.csv")
    together.assign(wind=together["wind"].to_numpy()[::-1]).to_csv("b.csv")
    assert "No single column shows it clearly" in said("a.csv b.csv")


def test_the_other_questions(said):
    assert "Where 'wind' is higher, 'heat' tends to be lower" in said(
        "x.csv crop.csv --method hsic"
    )
    assert said("x.csv --against wind").startswith("No relation was detected")
    assert said("x.csv wetter.csv --question fit --permutations 19").startswith(
        "The model does not"
    )
    assert said("x.csv --method ksd --permutations 19").startswith("No misfit was detected")


@pytest.mark.parametrize(("ending", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_the_picture(said, tmp_path, ending, start):
    said(
        f"x.csv wetter.csv -o p.{ending} " + ("--method me" if ending == "png" else "--column wind")
    )
    assert (tmp_path / f"p.{ending}").read_bytes().startswith(start)


def test_what_a_method_learned_is_drawn_only_after_a_detection(frames):
    def drawn(other):
        outcome = answer(
            Samples(["x", "y"], frames["x"], frames[other]), request(method="me"), print
        )
        return plots(outcome, findings(outcome))

    first, *_, last = drawn("wetter")
    assert first.x_title == last.marks[0].y[0] == "*rain*"
    assert [mark.y.sum() for mark in first.marks] == pytest.approx([100, 100])
    assert {mark.kind for plot in drawn("same") for mark in plot.marks} == {"steps", "dots"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("x.csv", "Name a second table"),
        ("x.csv none.csv", "no file none.csv"),
        ("x.csv same.csv --method hisc", "Did you mean 'hsic'"),
        ("x.csv same.csv --method mmd --question fit", "mmd answers the question 'two-sample'"),
        ("x.csv same.csv --question alike", "no question 'alike'"),
        ("x.csv same.csv --column wnd", "Did you mean 'wind'"),
        ("x.csv same.csv --column place", "'place' holds text"),
        ("x.csv --method hsic", "--against"),
        ("x.csv --components 9", "at least 180 rows"),
        ("x.csv same.csv -o x.csv", "also an input"),
        ("x.csv same.csv -o p.jpg", "must end in"),
    ],
)
def test_a_mistake_is_one_message(hdiv, files, arguments, message):
    finished = hdiv("test", *arguments.split())
    assert (finished.code, finished.out) == (1, "")
    assert message in finished.err


def test_the_page_answers_each_question_on_the_example(monkeypatch):
    monkeypatch.setattr(questions, "request", partial(request, resamples=19))
    page = open_page()
    page.control("Try it on an example").set_value(True)
    for question, button, finding in [
        ("two-sample", "Run the test", "'Temperature (°C)' stands out most"),
        ("independence", "Run the test", "The two sides are related"),
        ("fit", "Run the test", "against a Gaussian fitted to those rows"),
        ("ranking", "Rank the columns", "tells most about 'Sunshine (hours)'"),
    ]:
        page.set("Question", question)
        page.click(button)
        assert finding in page.text()
        assert page.app.get("plotly_chart")


def test_the_page_takes_uploads_and_drops_a_verdict_that_no_longer_applies(files, tmp_path):
    with (tmp_path / "x.csv").open("a") as file:
        file.write(",1,1,here\n")
    page = open_page()
    page.upload("First table", tmp_path / "x.csv")
    page.upload("Second table", tmp_path / "wetter.csv")
    assert "x.csv, row 62, column 'heat': the value is missing" in page.text()
    assert "--drop-missing" not in page.text()
    page.set("Leave out rows with a missing value", True)
    page.click("Run the test")
    assert "1 of 61 rows of x.csv" in page.text()
    assert any(r"\*rain\*" in item.value for item in page.app.markdown)
    page.run()
    assert "The two tables differ" in page.text()
    page.set("Columns", ["heat"])
    assert "The two tables differ" not in page.text()
