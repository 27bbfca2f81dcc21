import base64
import zlib

import numpy as np
import pytest

from data_pipelines.decisions import DECISIONS
from data_pipelines.decisions.custom.templates import TEMPLATES
from data_pipelines.errors import UserError
from data_pipelines.spec.link import Link, read_link
from data_pipelines.spec.spec import make_spec, parse_toml
from data_pipelines.weather.periods import format_years, parse_years, suggested_periods
from tests.weather import made_up

FORMULA = {"kind": "formula", "loss": "(temperature - a)**2", "actions": [1, 2]}
TABLE = {
    "kind": "table",
    "variable": "temperature",
    "points": [0, 1],
    "payoffs": {'Ö "x"': [1, 2], "밀": [2, 1]},
}
DECIDED = [
    *({"kind": kind} for kind in DECISIONS if kind not in ("formula", "table")),
    *({"kind": "formula", **fields} for _, fields in TEMPLATES.values()),
    TABLE,
]


def test_periods_are_ranges_or_lists():
    assert parse_years("1990 – 1992, 1981,1983,1991") == [1981, 1983, 1990, 1991, 1992]
    assert format_years([1992, 1981, 1983, 1990, 1991]) == "1981,1983,1990-1992"
    assert make_spec({"before": [1981, 1982], "after": 2000}).comparison.before == [1981, 1982]


@pytest.mark.parametrize(
    ("years", "periods"),
    [
        (range(1981, 2020), ("1981-1999", "2000-2019")),
        (range(1961, 2025), ("1961-1980", "2005-2024")),
        (range(2019, 2020), ("2019", "2020")),
    ],
)
def test_suggested_periods(years, periods):
    assert suggested_periods(made_up(years=list(years), humidity=np.ones(len(years)))) == periods


@pytest.mark.parametrize("decision", DECIDED, ids=lambda fields: fields["kind"])
def test_a_spec_survives_toml_and_a_link(decision):
    spec = make_spec({"decision": decision, "seed": 3, "scenario": {"warming": 1.5}})
    assert make_spec(parse_toml(spec.to_toml().encode("utf-8-sig"))) == spec
    link = Link("abc", spec, make_spec({}))
    assert read_link(link.query()) == link


def test_a_link_holds_the_defaults_too():
    fields = make_spec({}).fields()
    assert (fields["version"], fields["before"], fields["decision"]["elasticity"]) == (
        2,
        "1981-1999",
        0.29,
    )


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"befor": "1981"}, "Did you mean 'before'"),
        ({"before": "81-99"}, "not a year or a range"),
        ({"before": "1999-1981"}, "ends before it starts"),
        ({"before": "1981-2001"}, "both have 2000-2001"),
        ({"min_years": 20}, "only 19 years long"),
        ({"permutations": 10**9}, "'permutations' should be less than or equal to 99999"),
        ({"serial_correlation": "yes"}, "'adjust' or 'ignore'"),
        ({"version": 3, "novelty": 1}, "Upgrade hdiv"),
        ({"scenario": {"warming": 99}}, "'scenario.warming' should be less"),
        ({"decision": "water"}, "kind = "),
        ({"decision": {"kind": "crop-share"}}, "Did you mean 'crop-shares'"),
        ({"decision": {"kind": "energy-mix", "wind_cots": 1}}, "Did you mean 'wind_cost'"),
        ({"decision": {"kind": "energy-mix", "wind_cost": np.nan}}, "'wind_cost' should be"),
        ({"decision": {"kind": "formula"}}, "'loss' is missing"),
        ({"decision": FORMULA | {"loss": "temperature"}}, "nothing to choose"),
        ({"decision": FORMULA | {"loss": "a"}}, "no weather variable"),
        ({"decision": FORMULA | {"actions": []}}, "from 1 to 2001 actions"),
        ({"decision": FORMULA | {"actions": ["x"]}}, "list of numbers"),
        ({"decision": FORMULA | {"actions": {"start": 0, "stop": 1}}}, "step' is missing"),
        ({"decision": FORMULA | {"actions": {"start": 0, "stop": 1, "step": 0}}}, "above 0"),
        ({"decision": FORMULA | {"actions": {"start": 0, "stop": 1e300, "step": 1e-300}}}, "2001"),
        ({"decision": FORMULA | {"constants": {"max": 1}}}, "cannot be the name"),
    ],
)
def test_a_mistake_is_named(fields, message):
    with pytest.raises(UserError, match=message):
        make_spec(fields)


@pytest.mark.parametrize(
    ("content", "message"), [(b"before = 1981-1999", "line 1"), ("a = 1".encode("utf-16"), "UTF-8")]
)
def test_a_file_that_is_not_toml(content, message):
    with pytest.raises(UserError, match=message):
        parse_toml(content)


def packed(content):
    return base64.urlsafe_b64encode(zlib.compress(content)).decode()


@pytest.mark.parametrize(
    "query",
    [
        {"data": "abc"},
        {"spec": packed(b"{}")},
        {"data": "abc", "spec": Link("abc", make_spec({})).query()["spec"][:-4]},
        {"data": "abc", "spec": "é"},
        {"data": "abc", "spec": packed(b"[]")},
        {"data": "abc", "spec": packed(b"{}" + b" " * 10**7)},
    ],
)
def test_a_damaged_link_does_not_fall_back_to_defaults(query):
    with pytest.raises(UserError, match="incomplete or damaged"):
        read_link(query)
