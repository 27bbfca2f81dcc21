import numpy as np
import pytest

from data_pipelines.decisions.custom.expression import Expression, FormulaError

NAMES = ["a", "temperature"]
VALUES = {"a": np.array([-1.0, 2.0]), "temperature": 3.0}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(temperature - a)**2 / 2 + 1", [9, 1.5]),
        ("-a**2", [-1, -4]),
        ("2 × a − 1", [-3, 3]),
        ("  a +\n 1e1", [9, 12]),
        ("(a > 0) + (a > 1)", [0, 2]),
        ("-(a > 0)", [0, -1]),
        ("0 < a <= 2 != temperature", [0, 1]),
        ("a < 0 or not temperature == 3", [1, 0]),
        ("a > 0 and temperature > 0 and a < 5", [0, 1]),
        ("sqrt(a + 2) if a > 0 else 7", [7, 2]),
        ("where(a > 0, log(a / 2), 5)", [5, 0]),
        ("max(a, 0, -3) + min(a, 1) + abs(a)", [0, 5]),
        ("clip(a, 0, 1) * exp(0)", [0, 1]),
    ],
)
def test_values(text, expected):
    np.testing.assert_allclose(Expression(text, NAMES)(VALUES), expected)


@pytest.mark.parametrize("text", ["log(a)", "log(a) > 0", "1 if log(a) > 0 else 2", "a**0.5"])
def test_an_undefined_value_stays_undefined(text):
    assert np.isnan(Expression(text, NAMES)(VALUES)).tolist() == [True, False]


def test_a_tower_of_powers_overflows_instead_of_running():
    assert np.isinf(Expression("9**9**9**9", NAMES)(VALUES))


@pytest.mark.parametrize(
    ("text", "place", "message"),
    [
        ("a + temprature", 5, "Did you mean 'temperature'"),
        ("a + tavg", 5, "Did you mean 'temperature'"),
        ("a + zzz", 5, "The names are a, temperature"),
        ("a ^ 2", 3, "power with"),
        ("a²", 2, "power with"),
        ("2 a", 3, "missing or out of place"),
        ("(a + 1", 1, "never closed"),
        ("a * 1,5", 1, "decimals with a point"),
        ("a # b", 3, "cannot be used"),
        ("1 + sin(a)", 5, "not one of the functions"),
        ("max(a)", 1, "max\\(x, y"),
        ("abs(a, a)", 1, "abs\\(x\\)"),
        ("a + 1e999", 5, "too large"),
        ("1 + a.real", 5, "not allowed"),
        ("a[0]", 1, "not allowed"),
        ("a + 'x'", 5, "not allowed"),
        ("(lambda: 1)()", 1, "not allowed"),
        ("[a for a in a]", 1, "not allowed"),
        ("(a := 1)", 2, "not allowed"),
        ("abs(x=a)", 1, "not allowed"),
        ("max(*a, 1)", 5, "not allowed"),
        ("a in a", 1, "not allowed"),
        ("__import__('os')", 1, "not one of the functions"),
        ("total(temperature) + a", 1, "does not add up"),
        ("mean(temperature, march, 13)", 26, "write a month as"),
        ("highest(a)", 9, "'a' has no monthly values"),
        ("days_above(35)", 1, "as in days_above\\(temperature_max, 35"),
        ("peak_season(temperature, 0)", 1, "as in peak_season"),
        ("ａ + 1", 1, "cannot be used"),
        ("a" + " " * 1000 + "+1", 1001, "1000 characters"),
        ("a" + "+1" * 101, 1, "100 operations"),
    ],
)
def test_a_mistake_is_refused_with_its_place(text, place, message):
    with pytest.raises(FormulaError, match=f"character {place}: .*{message}"):
        Expression(text, NAMES)


def test_a_place_counts_letters_of_any_script():
    with pytest.raises(FormulaError, match="character 6: 'zzz'"):
        Expression("유량 + zzz", ["유량"])


def test_the_mark_stands_under_the_place():
    with pytest.raises(FormulaError) as refused:
        Expression("a + " * 20 + "oops", NAMES)
    text, mark = refused.value.excerpt.split("\n")
    assert text[len(mark) - 1 :] == "oops"
