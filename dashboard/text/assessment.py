"""A place's assessment as sentences, for its page and its brief. Plain text, like ``words``."""

import pandas as pd

from dashboard.text import grades, harvests, phrases, words
from data_pipelines.analysis.assessment.sectors import Action, Sector
from data_pipelines.analysis.assessment.whole import SECTORS, WAIT, Assessment
from data_pipelines.results.harvests import overall
from data_pipelines.wording import counted, listed

NOT_COVERED = (
    "River floods, storms, the rising sea, health, livestock and ecosystems are not covered, so "
    "these figures are only a part of the harm. They apply tomorrow's climate to today's people, "
    "farms and prices, and many costs are assumptions. Ranges cover the climate models alone."
)
GRADING = (
    "Each finding is graded by checks, such as whether the climate models agree and whether the "
    "crop model has skill. One graded low is withheld, which does not mean no harm."
)
#: Costs below this share of GDP are called small.
SMALL = 1e-4
#: In an island state with fewer people, costs below this share would mislead as its headline.
FEW_ISLANDERS, SMALL_BESIDE_THE_SEA = 1e7, 2e-3
#: Field crops worth more than this share of GDP point to faulty yields or prices.
DOUBTFUL_HARVEST = 0.25
#: The sectors as the subject of a loss.
_LOSSES = {"crop-shares": "lost harvests", "water": "water shortages", "cooling": "heat in offices"}


def place_name(assessment: Assessment) -> str:
    """The place's name, in the form that it takes within a sentence."""
    region = assessment.area.region
    return words.country_in_sentence(region.name) if region.level == "country" else region.full_name


def usd(amount: float) -> str:
    """Such as "200 million USD", without a sign."""
    return f"{phrases.amount(amount)} USD"


def usd_range(figures: pd.Series, name: str) -> str:
    """The models' range of a total, such as "90 million to 310 million"."""
    low, high = figures[f"{name}_low"], figures[f"{name}_high"]
    if high <= 0:
        return f"{phrases.amount(high)} to {phrases.amount(low)}"
    if low < 0:
        return f"a gain of {phrases.amount(low)} to a cost of {phrases.amount(high)}"
    return f"{phrases.amount(low)} to {phrases.amount(high)}"


def headline(assessment: Assessment) -> str:
    """The finding in one sentence that is safe to quote alone."""
    spec, place = assessment.spec, place_name(assessment)
    low, mean, high = (
        assessment.weather["temperature"].then - assessment.weather["temperature"].today
    )
    start = (
        f"In {words.second_climate(spec)}, {place} is projected to be about {mean:.1f} °C warmer "
        f"than in {phrases.period(spec.before)} ({low:.1f} to {high:.1f} °C)"
    )
    costly = [sector for sector in assessment.ranked if sector.figures["damage_total"] > 0]
    exposed = assessment.area.lies_low or assessment.area.is_insular
    total = sum(sector.figures["damage_total"] for sector in costly)
    if exposed and (not costly or _is_dwarfed(assessment, total)):
        return f"{start}; no overall cost is given, as the rising sea and storms are not modelled."
    if not costly:
        return f"{start}; none of the sectors modelled here shows a firm cost, but others may."
    top = costly[0]
    size = f"{usd(top.figures['damage_total'])} a year at today's prices"
    if top.result.harvests is not None and _yield_change(top) <= -harvests.NO_CHANGE:
        size = f"{harvests.unsigned(_yield_change(top))} of the modelled harvest, or {size}"
    loss = _LOSSES.get(top.kind, SECTORS[top.kind].lower())
    if exposed:
        return (
            f"{start}; leaving aside the rising sea and storms, which are not modelled, the "
            f"largest cost without adaptation would come from {loss}: about {size}."
        )
    if total < SMALL * assessment.gdp:
        return (
            f"{start}; costs in the few sectors modelled would be small, the largest coming from "
            f"{loss}: about {size}."
        )
    return (
        f"{start}; without adaptation, the largest cost among the sectors modelled would come from "
        f"{loss}: about {size}."
    )


def _is_dwarfed(assessment: Assessment, total: float) -> bool:
    area = assessment.area
    is_small = area.region.level == "country" and area.people.sum() < FEW_ISLANDERS
    return is_small and area.is_insular and not total >= SMALL_BESIDE_THE_SEA * assessment.gdp


def sea_warning(assessment: Assessment) -> str:
    """A warning about the sea for a low-lying place, an island or a country with a coast, or ""."""
    area, end = assessment.area, "could cost more than all the sectors counted here."
    if area.lies_low:
        return f"Many people here live on low land. The rising sea, storms and floods {end}"
    if area.is_insular:
        return f"On islands, the rising sea, storms and the loss of fisheries {end}"
    coast = "On the coast, the rising sea and storms would add costs that are not counted here."
    return coast * area.is_coastal_country


def _yield_change(sector: Sector) -> float:
    assert sector.within.harvests is not None
    return float(overall(sector.within.harvests)["change"])


def amount(sector: Sector) -> str:
    """A sector's figure in a few words, for large type."""
    if sector.figures.empty:
        return "Not modelled here"
    if not sector.is_sound:
        return "Not known"
    if not sector.matters:
        return "Negligible"
    if pd.isna(total := sector.figures["damage_total"]):
        return "Not priced"
    return f"{'Gain of ' * bool(total < 0)}{usd(total)} a year"


def spread(sector: Sector, gdp: float) -> str:
    """What goes under ``amount``: the range, and the share of a country's GDP."""
    if not sector.is_ranked:
        return ""
    share = abs(sector.figures["damage_total"]) / gdp
    of_gdp = f" That is {words.percent(share)} of today's GDP." if pd.notna(share) else ""
    if (value := _harvest_value(sector) / gdp) > DOUBTFUL_HARVEST:
        of_gdp = f" Doubt the amount: FAO's figures value these crops at {value:.0%} of GDP."
    return f"Range of the models: {usd_range(sector.figures, 'damage_total')}.{of_gdp}"


def _harvest_value(sector: Sector) -> float:
    """In USD a year today, and 0 for another sector."""
    if sector.within.harvests is None:
        return 0.0
    whole = overall(sector.within.harvests)
    return float(whole["value"] * whole["area_ha"])


def finding(sector: Sector) -> str:
    """What happens in a sector, or why that is not known."""
    figures, table = sector.figures, sector.result.table
    if figures.empty:
        return f"{table['reason'].mode()[0]}."
    if not sector.is_sound:
        reason = grades.reason(figures["flags"])
        if "thin_coverage" in figures["flags"].split():
            usual = phrases.continued(table["reason"][table["reason"] != ""].mode()[0])
            reason = f"the model does not apply where most people live ({usual})"
        return f"No figure is given, because {reason}."
    old, new = figures["amount_before"], figures["amount_after"]
    then, later = figures["failure_before"], figures["failure_after"]
    match sector.kind:
        case "crop-shares":
            assert sector.within.harvests is not None
            change, worst = _yield_change(sector), harvests.worst_crop(sector.within.harvests)
            said = f"Yields of the modelled crops would be {harvests.compared(change)}. {worst}"
        case "water" if max(old, new) < 0.5:
            said = "Towns on local rivers would still need next to no drought-proof supply."
        case "water":
            said = (
                f"Towns on local rivers would need drought-proof supply for {new:.0f}% of demand, "
                f"against {old:.0f}% today."
            )
        case "cooling" if new < 1:
            said = "Offices would still need next to no cooling."
        case "cooling" if old < 1:
            said = "Offices that need next to no cooling today would need some."
        case "cooling":
            said = (
                f"Cooling sized for today would fall short in {later:,.0f} working hours a year, "
                f"against {then:,.0f} now."
            )
        case "drainage":
            said = (
                f"Today's 1-in-{1 / then:.0f} storm would come once in {1 / later:.0f} years. That "
                "follows global warming, and is the same everywhere."
            )
        case _:
            said = f"The cost changes by {phrases.number(figures['damage'])} {sector.result.unit}."
    left_out = 1 - sector.coverage
    rest = f" Provinces with {left_out:.0%} of the people are left out." * (left_out >= 0.05)
    return said.strip() + rest


def scope(sector: Sector) -> str:
    """How much of the farming a harvest's figure covers, and nothing for another sector."""
    within = sector.within
    return "" if within.harvests is None else harvests.coverage(within, within.harvests)


def confidence(sector: Sector, figures: pd.Series) -> str:
    """The grade of a sector's damage or advice, with its main reason."""
    if figures["grade"] != "high":
        return grades.confidence(figures)
    if sector.kind == "drainage":
        return "High confidence in the direction. The size rests on a rule of thumb for heavy rain."
    if sector.result.harvests is None:
        return "High confidence in the direction. The amount rests on assumed costs."
    return "High confidence: nearly all climate models agree on the direction."


def advice(sector: Sector) -> str:
    """What to do, told through the province where it gains most."""
    action = _action(sector)
    first, others = action.provinces.iloc[0], len(action.provinces) - 1
    if action.provinces["advice"].nunique() == 1 and action.share > 0.99:
        return f"{first['advice']}."
    alike = f" The same kind of change pays in {counted(others, 'more province')}."
    return f"In {first['name']}, {phrases.continued(first['advice'])}.{alike * (others > 0)}"


def gain(sector: Sector) -> str:
    """What the advice is worth each year, and how many models say so."""
    figures = _action(sector).figures
    assert sector.result.members is not None
    count = sector.result.members.sizes["member"]
    agree = f"in {round(figures['agreement'] * count)} of {count} climate models"
    if pd.isna(figures["regret_total"]):
        return f"That does better than today's design {agree}."
    together = " across them" * (len(_action(sector).provinces) > 1)
    saved = f"{usd(figures['regret_total'])} a year{together}"
    return f"By then it would save {saved}. It pays {agree}."


def waiting(assessment: Assessment, sector: Sector) -> str:
    """What putting the advice off costs, or "" where the sector has no money."""
    if (cost := assessment.waiting.get(sector.kind)) is None:
        return ""
    spec = sector.result.spec
    years = f"Waiting {WAIT} years from {spec.waiting_from}"
    if cost <= 0:
        return f"{years} would cost nothing yet."
    return (
        f"{years} would cost {usd(cost)} in all, discounted at {spec.discount_percent:g}% a year."
    )


def _action(sector: Sector) -> Action:
    assert sector.action
    return sector.action


def no_advice(assessment: Assessment) -> str:
    """The sectors with a sound damage but no sound change of plan."""
    names = [SECTORS[s.kind].lower() for s in assessment.ranked if not s.action]
    if not names:
        return ""
    text = f"For {listed(names)}, no change of plan is both firm and worth making."
    if any(s.result.harvests is not None and not s.action for s in assessment.ranked):
        text += " Irrigation, new varieties and other sowing dates are not modelled."
    return text


def basis(assessment: Assessment) -> str:
    """Where the figures come from."""
    text = "The sectors are worked out on simulated years of a world model, not on observed ones."
    if assessment.area.region.level == "own":
        text += " People and farms are taken to be spread evenly over each province of the zone."
    if stations := assessment.stations:
        title, count = stations.input_data.dataset.attrs["title"], len(stations.weights)
        have = f"{counted(count, 'station')} of “{title}”"
        if stations.cover_it:
            return f"{text} The climate is drawn from {have}."
        return f"{text} The {have} cover too little of the place to speak for all of it."
    return text
