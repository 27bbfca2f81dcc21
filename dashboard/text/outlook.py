"""What a place's outlook says. Plain text, like ``words``."""

import calendar

import numpy as np
import pandas as pd

from dashboard.text import grades, phrases, words
from data_pipelines.analysis.outlook.place import pathway_of
from data_pipelines.analysis.outlook.plane import Plane
from data_pipelines.analysis.outlook.surfaces import Surface
from data_pipelines.analysis.outlook.weather import WeatherOutlook
from data_pipelines.climate.pathways import PATHWAYS
from data_pipelines.results.grades import agreement_checks
from data_pipelines.results.result import NEGLIGIBLE
from data_pipelines.spec.spec import Spec
from data_pipelines.weather.variables import VARIABLES
from data_pipelines.wording import listed

MODEL_RANGE = "Middle 90% of models"

#: Without it, the world model's Nepal seems far too warm.
WHERE_AVERAGED = "Averages are over where people live and farm."


def pathway_code(pathway: str) -> str:
    """Such as "SSP2-4.5"."""
    return f"SSP{pathway[3]}-{pathway[4]}.{pathway[5]}"


def target(spec: Spec) -> str:
    """A projection as a legend has it."""
    assert spec.projection
    if (level := spec.projection.warming_level) is not None:
        return f"{level:g} °C of global warming"
    return phrases.period(str(spec.projection.period))


def _when(spec: Spec) -> str:
    return f"in {words.second_climate(spec)}"


def _signed(value: float, digits: int) -> str:
    return f"{value:+.{digits}f}".replace("-", "−") if round(value, digits) else "0"


def weather_finding(outlook: WeatherOutlook, *, dated: bool = True) -> str:
    """The change in the yearly mean, never without the spread of the models."""
    spec, today = outlook.spec, outlook.today
    start, since = f"{_when(spec)}, " if dated else "", phrases.period(spec.before)
    if outlook.variable == "temperature":
        low, mean, high = outlook.then - today
        way = "warmer" if mean >= 0 else "cooler"
        return words.capitalised(
            f"{start}it would be {abs(mean):.1f} °C {way} than the "
            f"{today:.1f} °C of {since} ({_signed(low, 1)} to {_signed(high, 1)} °C across the "
            "models)."
        ).replace(" -", " −")
    if today < 1:
        return f"Next to no rain fell in {since}."
    low, mean, high = 100 * (outlook.then / today - 1)
    both_ways = low < -0.5 and high > 0.5  # as the range is printed
    doubt = " The models disagree on whether it gets wetter or drier." if both_ways else ""
    return words.capitalised(
        f"{start}the {today:,.0f} mm a year of {since} would change by {_signed(mean, 0)}% "
        f"({_signed(low, 0)}% to {_signed(high, 0)}% across the models).{doubt}"
    )


def century_caption(outlook: WeatherOutlook) -> str:
    past = "Dots are observed years."
    if len(outlook.estimated):
        past = "The dashed line is the trend estimated from records; no simulated year is drawn."
        if outlook.variable == "precipitation":
            past += " Its turns may be only wet and dry decades."
        past += f" {WHERE_AVERAGED}"
    return (
        "Lines are the mean of the climate models: grey for the past, and then from very low "
        "emissions (SSP1-1.9) to very high (SSP5-8.5). "
        f"{past} The true uncertainty is wider than the band, above all for rain."
    )


def seasons_caption(outlook: WeatherOutlook) -> str:
    change = outlook.seasons["mean"] - outlook.seasons["today"]
    month = int(change.abs().idxmax())
    digits, unit = (1, "°C") if outlook.variable == "temperature" else (0, "mm")
    size = f"{_signed(change[month], digits)} {unit}"
    largest = f"{calendar.month_name[month]} changes most, by {size}. "
    largest *= bool(round(change[month], digits))
    return f"{largest}The band holds the {phrases.continued(MODEL_RANGE)}."


def surface_title(plane: Plane, surface: Surface) -> str:
    if plane.is_shares:
        return "Share of the land to give to other crops (%)"
    return surface.axis or words.capitalised(f"best {plane.spec.decision.choice}")


def plane_finding(plane: Plane, surface: Surface) -> str:
    """Where the models fall, against today's best plan."""
    models, when = surface.models[~np.isnan(surface.models)], _when(plane.spec)
    if not len(models):
        return f"The decision would no longer apply {when}."
    if surface.options:
        counts = pd.Series(models.astype(int)).value_counts().head(3)
        bests = [f"“{surface.options[option]}” in {count}" for option, count in counts.items()]
        return (
            f"Today's best is “{surface.options[int(surface.today)]}”. {words.capitalised(when)}, "
            f"it is {listed(bests)} of the {len(models)} models."
        )
    ends = np.quantile(models, [0.05, 0.95], method="nearest")
    if plane.is_shares:
        span = " to ".join(dict.fromkeys(f"{share:.0f}" for share in ends))
        return f"{'Under 1' if ends[1] < 1 else span}% in the middle 90% of the models {when}."
    amount = phrases.number if plane.stations > 1 else _amount
    span = " to ".join(dict.fromkeys(map(amount, ends)))
    return f"{amount(surface.today)} today, and {span} in the middle 90% of the models {when}."


def _amount(value: float) -> str:
    return f"{value:.3g}".replace("-", "−") if abs(value) < 100 else phrases.number(value)


def plane_caption(plane: Plane, surface: Surface) -> str:
    sentences = ["Each spot is a possible climate, coloured by the best choice if it were certain."]
    if surface.axis:
        sentences.append("Orange is more than today, and blue is less.")
    if "rain_percent" not in plane.moved_by:
        sentences.append("Rain does not enter this decision.")
    if "warming" not in plane.moved_by:
        sentences.append("Temperature does not enter this decision, but the seasons of rain shift.")
    if plane.plans.isnull().any():
        sentences.append("Where it is blank, the decision does not apply.")
    return " ".join(sentences)


def basis(used: int, stations: int, noun: str) -> str:
    """What a region's figure is the mean of. Nothing for a single station."""
    some = f"a sample of {used} of " if used < stations else ""
    return f"It is a weighted mean over {some}the {stations:,} {noun}s." if stations > 1 else ""


def _cost(row: pd.Series, spec: Spec, unit: str) -> str:
    share = words.percent(row["regret_share"]) if np.isfinite(row["regret_share"]) else ""
    return f"{phrases.number(row['regret'])} {unit}" + (
        f" ({share} of {spec.decision.stake})" if share else ""
    )


def firm_decades(costs: pd.DataFrame) -> pd.Series:
    """Those whose cost is not negligible, and on which enough of the models agree."""
    return costs["matters"] & ~agreement_checks(costs)["members_disagree"]


def decades_finding(costs: pd.DataFrame, spec: Spec, unit: str) -> str:
    """When keeping the plan of ``spec.before`` stops being negligible, and its highest cost."""
    start = f"Under {phrases.continued(PATHWAYS[pathway_of(spec)])}"
    plan = f"keeping the plan made for {phrases.period(spec.before)}"
    matters, last = costs.index[firm_decades(costs)], costs.index[-1]
    if not costs["regret"].any():
        return f"{start}, {plan} costs nothing: it stays the best up to the {last}s."
    if matters.empty and costs["matters"].any():
        return f"{start}, the cost of {plan} is not known: {grades.REASONS['members_disagree']}."
    if matters.empty:
        return f"{start}, {plan} has a negligible cost in every decade up to the {last}s."
    first = f"starts to matter in the {matters[0]}s"
    if matters[0] == costs.index[0]:
        first = f"already matters in the {matters[0]}s"
    peak = int(costs["regret"][matters].idxmax())
    doubt = " In some models the old plan would do better." * bool(costs["regret_low"][peak] < 0)
    reaches = "reaches" if peak == last else "peaks at"
    return (
        f"{start}, the cost of {plan} {first}. It {reaches} "
        f"{_cost(costs.loc[peak], spec, unit)} in the {peak}s.{doubt}"
    )


def held(costs: pd.DataFrame) -> str:
    """The inputs without a projection, if there are any."""
    labels = [VARIABLES[n].label.lower() if n in VARIABLES else n for n in costs.attrs["held"]]
    return f"This leaves out any change in {listed(labels)}." if labels else ""


def decades_caption(spec: Spec) -> str:
    return (
        "Each bar is what a switch to that decade's best plan would save, in the mean of the "
        f"models. It is grey if they disagree, or under {NEGLIGIBLE:.1%} of {spec.decision.stake}."
    )


def decade_detail(row: pd.Series, unit: str) -> str:
    """One decade, for the pointer."""
    low, high = phrases.number(row["regret_low"]), phrases.number(row["regret_high"])
    best = f". Best: {row['action']}" if row["action"] else ""
    return f"{phrases.number(row['regret'])} {unit} ({low} to {high}){best}"
