"""Any formula, spec or link gives a result or a clear error."""

import base64
import json
import zlib
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_pipelines import bundled
from data_pipelines.analysis.stations import analyse
from data_pipelines.decisions import DECISIONS
from data_pipelines.decisions.custom.expression import Expression
from data_pipelines.library import load_input_data
from data_pipelines.spec.link import Link, read_link
from data_pipelines.spec.spec import make_spec, parse_toml
from tests.pipelines.fuzz import damage
from tests.pipelines.fuzz.damage import result_or_refusal, seeded

OWN = {
    "formula": {
        "loss": "k * (temperature - a)**2",
        "actions": {"start": 8, "stop": 16, "step": 1},
        "constants": {"k": 2},
    },
    "table": {"variable": "temperature", "points": [8, 16], "payoffs": {"x": [0, 1], "y": [1, 0]}},
}
TERMS = st.sampled_from(["a", "temperature", "precipitation", "0", "1e299", "1e-320", "2", ".5"])
SHAPES = ["({} + {})", "({} - {})", "({} * {})", "({} / {})", "({} ** {})", "({} < {} <= a)"]
SHAPES += ["exp({}) * {}", "log({}) * -{}", "max({}, {})", "clip(a, {}, {})", "where({}, a, {})"]
SHAPES += ["({} if {} else a)", "({} and not {})", "sqrt({}) + abs({})"]
FORMULAS = st.recursive(
    TERMS, lambda inner: st.builds(str.format, st.sampled_from(SHAPES), inner, inner), max_leaves=8
)
PIECES = ["a", "t", *"+-*/()<>,.01 =[]'\\\0é", "**", " if ", " else ", " not ", "max(", "log("]


@pytest.fixture(scope="module")
def busan():
    sample = load_input_data(bundled.SAMPLE)
    return replace(sample, dataset=sample.dataset.sel(station=["159"]))


def good_fields(kind, what_if=False):
    fields = {"decision": {"kind": kind, **OWN.get(kind, {})}, "permutations": 9, "min_years": 5}
    scenario = {"scenario": {"warming": 1}} if what_if else {}
    return make_spec(fields | scenario | {"exclude_breaks": False}).fields()


def check_result(input_data, spec):
    tested = analyse(input_data, spec).tested
    assert np.isfinite(tested[["h_divergence", "regret", "impact"]].to_numpy(float)).all()
    assert (tested["regret"] >= 0).all()


@seeded(200)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), st.sampled_from([1, 1, 300]))
def test_any_text_as_a_formula(text, repeats):
    with result_or_refusal():
        assert Expression(text * repeats, ["a", "t"])({"a": np.ones(2), "t": 2.0}).dtype == float


@seeded(5)
@given(FORMULAS)
def test_any_formula_that_parses(busan, formula):
    fields = good_fields("formula")
    fields["decision"]["loss"] = f"{formula} + a * temperature"
    with result_or_refusal():
        check_result(busan, make_spec(fields))


@seeded(30)
@given(st.sampled_from(list(DECISIONS)), st.booleans(), st.data())
def test_a_link_with_any_values(busan, kind, what_if, data):
    fields = good_fields(kind, what_if)
    damage.damage_tree(data.draw, fields)
    packed = base64.urlsafe_b64encode(zlib.compress(json.dumps(fields).encode())).decode()
    with result_or_refusal():
        link = read_link({"data": "any", "spec": packed})
        assert read_link(link.query()) == link
        assert make_spec(parse_toml(link.spec.to_toml())) == link.spec
        check_result(busan, link.spec)


@seeded(5)
@given(st.sampled_from([kind for kind in DECISIONS if kind not in OWN]), st.data())
def test_parameters_at_their_limits(busan, kind, data):
    fields = good_fields(kind)
    for name, about in DECISIONS[kind].parameters().items():
        if about.limits:
            ends = [fields["decision"].get(name), *about.limits]
            fields["decision"][name] = data.draw(st.sampled_from(ends))
    fields["phi"] = data.draw(st.sampled_from(["js", "min", 1000]))
    with result_or_refusal():
        check_result(busan, make_spec(fields))


@seeded(30)
@given(st.sampled_from(list(DECISIONS)), st.data())
def test_damaged_toml(kind, data):
    text = make_spec(good_fields(kind)).to_toml()
    content = data.draw(damage.damaged_bytes(text.encode()) | damage.damaged_table(text))
    with result_or_refusal():
        assert make_spec(parse_toml(content)).to_toml()


@seeded(30)
@given(st.sampled_from(["v", "data", "spec", "versus"]), st.data())
def test_a_damaged_link(name, data):
    query = Link("identity", make_spec({}), make_spec({"seed": 1})).query()
    query[name] = data.draw(damage.damaged_bytes(query[name].encode())).decode("latin-1")
    with result_or_refusal():
        assert read_link(query).spec.to_toml()
