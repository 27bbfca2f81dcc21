"""The columns of a result's tables, and what each holds. New ones go at the end."""

TEXT_COLUMNS = {
    "status": "detected, not_detected, too_few_years, not_applicable, or scenario (untested)",
    "reason": "Why the station was not tested",
    "unit": "Unit of the costs",
    "action_before": "Best action in the first period",
    "action_after": "Best action in the second period",
    "action_pooled": "Best single action for both periods",
    "advice": "The change from the old best action to the new",
    "caution": "A reason to doubt this station's result",
}
CODE_COLUMNS = {
    "grade": "How far the finding can be trusted: high, medium, low or none",
    "flags": "Codes of the checks that lowered the grade",
    "reason_code": "Code of the reason why the station was not tested",
    "direction": "Code of the way that the best action moves, such as up or down",
    "exposure_unit": "What the exposure counts",
}
_COSTS = {
    "h_divergence": "Cost of one plan for both periods",
    "regret": "Cost of keeping the old plan",
    "impact": "Change that this choice cannot avoid",
}


def _ranges(costs: dict[str, str]) -> dict[str, str]:
    return {
        f"{name}_{end}": f"{meaning}, {end} end of the 90% range"
        for name, meaning in costs.items()
        for end in ("low", "high")
    }


_TESTED = {
    **_COSTS,
    **_ranges(_COSTS),
    "chance_level": "The h_divergence that 5% of shuffles of the years exceed",
}
_LOSSES = {
    "loss_before": "Expected loss of the best action in the first period",
    "loss_after": "Expected loss of the best action in the second period",
}
_STAKE = {"stake": "Size of the second period's loss under the old plan"}
_DAMAGE = {"damage": "What the new climate costs under the old plan: regret + impact"}
_OF_MEMBERS = {
    **_ranges(_DAMAGE),
    "information_value": "What knowing the right member would be worth",
}
_APART = {
    "regret_past": "In a what-if on later years: the regret of the past change alone",
    "regret_shift": "In a what-if on later years: the regret of the shift alone",
}
_AGREEMENT = {"agreement": "Share of the members in which the new plan gains"}
_DAMAGE_AGREEMENT = {"damage_agreement": "Share of the members whose damage has the mean's sign"}
_AMOUNTS = {
    "amount_before": "Best action in the first period, where the action is one amount",
    "amount_after": "Best action in the second period, where the action is one amount",
}
_CURRENT = {
    "current_cost": "Cost of the standard in force against the best action, in the second period",
    "current_cost_before": "The same in the first period",
}
_FAILS = "How often the standard in force, or else the old plan, fails in the {} period"
_STANDARD = {
    **_CURRENT,
    "failure_before": f"{_FAILS.format('first')}: a share of years, or for cooling hours a year",
    "failure_after": _FAILS.format("second"),
}
#: By column, the years of waiting.
WAITS = {f"waiting_{years}": years for years in (5, 10, 20)}
_WAITED = {
    name: f"Present value of keeping the standard in force, or else today's plan, for {years} years"
    for name, years in WAITS.items()
}
WAITING_COLUMNS = {
    **_WAITED,
    **{f"{name}_total": f"{name} times the exposure, in USD" for name in WAITS},
    "expires": "The decade in which the climate outgrows that plan; for a region, the median",
}
#: Numbers that only some runs have.
OPTIONAL_COLUMNS = [*_STANDARD, "current_cost_total", *WAITING_COLUMNS, *_DAMAGE_AGREEMENT]
#: Further columns of which a region has the weighted mean, over the stations that have them.
PLAN_COLUMNS = [*_AMOUNTS, *_STANDARD, *WAITS]
#: The costs that have a total, NAME_total.
TOTALLED = ("damage", "regret", "current_cost")
_SUMS = {f"{name}_total": f"{name} times the exposure, in USD a year" for name in TOTALLED}
_TOTALS = {
    "exposure": "How many people, hectares, m² of floor or MWh a year the costs fall on",
    "exposure_unit": CODE_COLUMNS["exposure_unit"],
    **_SUMS,
    **_ranges({name: _SUMS[name] for name in ("damage_total", "regret_total")}),
}
#: Columns that are in the decision's unit.
IN_UNIT = _TESTED | _LOSSES | _STAKE | _DAMAGE | _OF_MEMBERS | _APART | _CURRENT

#: Those of version 1. Each input's means follow them, and then the rest.
FIRST_COLUMNS = {
    **{name: TEXT_COLUMNS[name] for name in ("status", "reason")},
    "years_before": "Years of the first period with every input",
    "years_after": "Years of the second period with every input",
    **_COSTS,
    **TEXT_COLUMNS,
    "p_value": "Share of shuffles of the years with as large an h_divergence",
    "q_value": "Benjamini-Hochberg false discovery rate over all tested stations",
    **_TESTED,
    **_LOSSES,
    **_STAKE,
    "regret_share": "regret as a share of stake",
    "change_share": "Share of bootstrap draws in which the best action changes",
    "permutations": "Shuffles behind the p-value",
    "serial_correlation": "Lag-1 correlation that the test allowed for",
}
COLUMNS = {
    **FIRST_COLUMNS,
    **_DAMAGE,
    "changed": "The best action moves, the gain is not negligible, and any test detects it",
    **CODE_COLUMNS,
    **_AMOUNTS,
    **_AGREEMENT,
    **_OF_MEMBERS,
    **_APART,
    **_TOTALS,
    **_STANDARD,
    **WAITING_COLUMNS,
    **_DAMAGE_AGREEMENT,
}

#: A region's costs are weighted means over its tested stations, and its totals are their sums.
REGION_COLUMNS = {
    "code": "Identifier of the region, unique across levels",
    "level": "world, continent, country, province or own",
    "name": "Name of the region",
    "weighting": "equal, area, farmland or people",
    "stations": "Stations in the region",
    "tested": "Stations that have numbers",
    "changed": "Stations whose column 'changed' is true",
    "coverage": "Share of the land, or of the farmland, within reach of a tested station",
    **_TESTED,
    **_STAKE,
    "regret_share": COLUMNS["regret_share"],
    "p_value": "Share of shuffles, the same at every station, with as large an h_divergence",
    "q_value": "Benjamini-Hochberg false discovery rate over the regions of the level",
    "status": "detected, not_detected, scenario, no_data, or untested (for want of the dataset)",
    "flag": "A reason to read the figure with care",
    **_DAMAGE,
    **{name: CODE_COLUMNS[name] for name in ("grade", "flags")},
    **_AGREEMENT,
    **_OF_MEMBERS,
    **_TOTALS,
    **_AMOUNTS,
    **_STANDARD,
    **WAITING_COLUMNS,
    **_DAMAGE_AGREEMENT,
}
REGION_TEXTS = (
    "code",
    "level",
    "name",
    "weighting",
    "status",
    "flag",
    "grade",
    "flags",
    "exposure_unit",
)
