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
    "Staff a heat-health plan": (
        "a is the days of heat alert a year that you budget for, with cooling centres and visits. "
        "A day beyond them costs more. An alert is a day hotter than the place's hottest month "
        "usually is, by a margin, and never under a floor.",
        {
            "loss": "planned * a + unplanned * max(days_above(temperature_max, "
            "max(usual(highest(temperature_max)) + margin, floor)) - a, 0)",
            "actions": {"start": 0, "stop": 365, "step": 1},
            "unit": "USD per 1,000 people a year",
            "constants": {
                "planned": _knob(20, 10, 40),
                "unplanned": _knob(100, 50, 200),
                "margin": _knob(2, 0, 5),
                "floor": _knob(30, 25, 35),
            },
        },
    ),
    "Insure a harvest against drought": (
        "a is the cover that you buy, in USD/ha, at a premium rate that stays as it is. The "
        "harvest starts to fail when the rainy season brings under the trigger's share of its "
        "usual rain, and is lost at the share ruin. You bear what the cover does not.",
        {
            "loss": "rate * a + max(harvest * clip((trigger - peak_season(precipitation, 4) / "
            "usual(peak_season(precipitation, 4))) / (trigger - ruin), 0, 1) - a, 0)",
            "actions": {"start": 0, "stop": 1000, "step": 10},
            "unit": "USD/ha a year",
            "constants": {
                "rate": _knob(0.12, 0.05, 0.25),
                "harvest": _knob(600, 300, 1000),
                "trigger": _knob(0.9, 0.7, 1),
                "ruin": _knob(0.3, 0.1, 0.5),
            },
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
