"""Worked formulas to start from. Their numbers are made up, to be replaced with one's own."""

from typing import Any


def _knob(value: float, low: float, high: float) -> dict[str, float]:
    return {"value": value, "low": low, "high": high}


#: Title: (what it says, the fields of a ``formula`` decision).
TEMPLATES: dict[str, tuple[str, dict[str, Any]]] = {
    "Design for a temperature": (
        "a is the yearly mean temperature that you design for. A miss costs its square.",
        {
            "loss": "(temperature - a)**2",
            "actions": {"start": -25, "stop": 35, "step": 0.25},
            "unit": "°C²",
        },
    ),
    "Contract irrigation water": (
        "a is the water that you contract, in mm a year. You pay for all of it, and lose yield for "
        "each mm by which rain and irrigation fall short of the need.",
        {
            "loss": "price * a + damage * max(need - precipitation - a, 0)",
            "actions": {"start": 0, "stop": 2000, "step": 10},
            "unit": "USD/ha a year",
            "constants": {
                "price": _knob(0.5, 0.1, 1),
                "damage": _knob(3, 1.5, 6),
                "need": _knob(1300, 600, 2000),
            },
        },
    ),
    "Allow for rainy days in a building contract": (
        "a is the rainy days a year that the schedule allows for. An unused day costs idle crews, "
        "and a day too few costs a penalty.",
        {
            "loss": "penalty * (rainy_days - a) if rainy_days > a else idle * (a - rainy_days)",
            "actions": {"start": 0, "stop": 365, "step": 1},
            "unit": "USD a year",
            "constants": {"penalty": _knob(900, 300, 2000), "idle": _knob(300, 100, 600)},
        },
    ),
    "Insure against a calm year": (
        "a is 1 to buy the insurance and 0 to go without. Without it, you lose money in any year "
        "whose mean wind is below the threshold.",
        {
            "loss": "premium if a == 1 else damage * (wind_speed < threshold)",
            "actions": [0, 1],
            "unit": "USD a year",
            "constants": {
                "premium": _knob(300, 100, 600),
                "damage": _knob(1000, 500, 2000),
                "threshold": _knob(2.5, 1, 6),
            },
        },
    ),
}
