"""Numbers and findings as sentences. Plain text: pages escape it before they show it."""

import math
import re

import numpy as np
import pandas as pd

from dashboard.text import grades
from data_pipelines.climate.projection import PATHWAYS
from data_pipelines.climate.shifts import moving_with
from data_pipelines.places import geography
from data_pipelines.results.grades import OF_MEMBERS, has_flag, is_sound, without
from data_pipelines.results.result import NEGLIGIBLE, Result
from data_pipelines.spec.spec import Spec
from data_pipelines.wording import counted, listed

#: In the order of a ranking. "detected" to "undetectable" need observed years.
STATUS_LABELS = {
    "changes": "Clear change",
    "untested": "Needs the dataset",
    "detected": "Change detected",
    "not_detected": "No change detected",
    "doubtful": "Doubtful change",
    "undetectable": "Too little data to tell",
    "negligible": "Negligible change",
    "holds": "No change",
    "unsure": "Too uncertain to say",
    "unknown": "Change unknown",
    "suspect": "Suspect record",
    "not_applicable": "Does not apply",
    "too_few_years": "Too few years",
    "no_data": "No data",
}
_WHAT_IF = "What if: "
#: Names of countries that take "the" in a sentence.
_WITH_ARTICLE = re.compile(
    "^United |Republic|Islands|Territor|^Isle "
    "|^(Netherlands|Philippines|Bahamas|Gambia|Maldives|Comoros|Seychelles)$"
)


def statuses(rows: pd.DataFrame, result: Result | None = None) -> pd.Series:
    """Keys of ``STATUS_LABELS``, for stations or, with their ``result``, for regions."""
    status, sound = rows["status"], is_sound(rows)
    if "reason_code" in rows:
        reasons, changed = rows["reason_code"], rows["changed"].astype(bool)
    else:
        assert result is not None
        least = NEGLIGIBLE * rows["stake"] * result.spec.decision.has_action
        reasons, changed = pd.Series("", rows.index), rows["regret"] > least
    by_construction, found = status == "scenario", status.isin(["detected", "untested"])
    cases = {
        "suspect": reasons == "break",
        "unknown": reasons == "unknown_change",
        "undetectable": (status == "not_detected") & has_flag(rows, "undetectable"),
        "doubtful": found & changed & ~sound,
        # That the old plan holds can be firm although members disagree on a tiny gain.
        "unsure": by_construction & ~sound.where(changed, is_sound(without(rows, OF_MEMBERS))),
        "changes": by_construction & changed,
        "holds": by_construction & (rows["regret"] == 0),
        "negligible": (found | by_construction) & ~changed,
    }
    masks = [case.to_numpy(bool) for case in cases.values()]
    return pd.Series(np.select(masks, list(cases), status.to_numpy(str)), rows.index)


def is_unknown(result: Result) -> bool:
    """Whether the change in the weather is unknown, so that there is only the first best plan."""
    return bool((result.table["reason_code"] == "unknown_change").any())


def members(result: Result) -> str:
    return "climate models" if result.origin == "projection" else "draws of the estimated change"


def place(result: Result) -> str:
    """What a row of the result stands for."""
    return "province" if result.is_simulated else "station"


def at(result: Result) -> str:
    return "in" if result.is_simulated else "at"


def costs(result: Result) -> str:
    """The verb: "costs" for a past change, and "would cost" for a possible one."""
    return "costs" if result.origin in ("observed", "estimated") else "would cost"


def status(result: Result, station: str) -> str:
    return STATUS_LABELS[statuses(result.table.loc[[station]]).iloc[0]]


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def continued(sentence: str) -> str:
    """A sentence with its first letter in lower case."""
    return sentence[:1].lower() + sentence[1:]


def country_in_sentence(name: str) -> str:
    return f"the {name}" if _WITH_ARTICLE.search(name) else name


def number(value: float) -> str:
    """Two significant digits, or all of a whole number from 100 on. No cost is known better."""
    if value == 0:
        return "0"
    if not 1e-6 <= abs(value) < 1e12:
        return f"{value:.1e}".replace("-", "−")
    decimals = max(0, 1 - math.floor(math.log10(abs(float(f"{value:.2g}")))))
    return f"{value:,.{decimals}f}".replace("-", "−")


def rounded(values: pd.Series, digits: int = 3) -> pd.Series:
    """A few significant digits, for a table whose columns must still sort as numbers."""
    return values.map(lambda value: float(f"{value:.{digits}g}"))


def percent(share: float) -> str:
    return "under 0.001%" if 0 < share < 1e-5 else f"{number(100 * share)}%"


def period(years: str) -> str:
    """A period for a sentence or a legend. A long list of years is cut short."""
    parts = years.replace("-", "–").split(",")
    return ", ".join(parts if len(parts) <= 3 else [*parts[:2], "…", parts[-1]])


def second_climate(spec: Spec) -> str:
    """Such as "2000–2019", "2000–2019 made 2 °C warmer" or "a world 3 °C warmer"."""
    if projection := spec.projection:
        if projection.warming_level is not None:
            return f"a world {projection.warming_level:g} °C warmer than before industry"
        pathway = continued(PATHWAYS[str(projection.pathway)])
        return f"{period(str(projection.period))} under {pathway}"
    if not spec.scenario:
        return period(spec.after)
    shifts = [
        f"{abs(amount):g}{unit} {more if amount > 0 else less}"
        for amount, unit, more, less in (
            (spec.scenario.warming, " °C", "warmer", "cooler"),
            (spec.scenario.rain_percent, "%", "wetter", "drier"),
            (spec.scenario.wind_percent, "%", "windier", "calmer"),
        )
        if amount
    ]
    years = "the same years" if spec.after == spec.before else period(spec.after)
    years += " in the second dataset" if spec.scenario.dataset else ""
    return f"{years} made {listed(shifts)}" if shifts else years


def period_names(spec: Spec) -> dict[str, str]:
    """The periods as a legend has them."""
    after = "What if" if spec.scenario else period(spec.after)
    if projection := spec.projection:
        after = period(projection.period or f"At {projection.warming_level:g} °C")
    return {"before": period(spec.before), "after": after}


def title(spec: Spec) -> str:
    return f"{spec.decision.title}, {climates(spec)}"


def climates(spec: Spec) -> str:
    return f"{period(spec.before)} against {second_climate(spec)}"


def span(result: Result) -> str:
    """The opening of a finding, which names the two climates."""
    text = f"from {period(result.spec.before)} to {second_climate(result.spec)}"
    lead = {"what-if": _WHAT_IF, "estimated": "On simulated years, "}.get(result.origin, "")
    return capitalised(lead + text)


def cost(regret: float, share: float, result: Result) -> str:
    """Such as "0.35 USD/MWh (0.4% of the cost of electricity)"."""
    amount = f"{number(regret)} {result.unit}"
    if np.isnan(share):
        return amount
    negligible = ", which is negligible" if share < NEGLIGIBLE else ""
    return f"{amount} ({percent(share)} of {result.spec.decision.stake}){negligible}"


def placed(sentence: str, result: Result) -> str:
    """A finding, with the country's name if all the stations are in one."""
    code, *others = result.table["country"].unique()
    if others or not code:
        return sentence
    name = country_in_sentence(geography.country_name(code))
    if result.is_simulated and len(result.table) == 1:
        name = result.table["name"].iloc[0]
    if result.origin == "what-if":
        return f"{_WHAT_IF}in {name}, {sentence.removeprefix(_WHAT_IF)}"
    return f"In {name}, {continued(sentence)}"


def placed_finding(result: Result) -> str:
    is_dated = len(result.tested) or is_unknown(result)
    return placed(finding(result), result) if is_dated else finding(result)


def finding(result: Result) -> str:
    """The result in one sentence."""
    if result.tested.empty:
        return _no_finding(result)
    return f"{span(result)}, {change_of_plan(result)}."


def change_of_plan(result: Result, *, priced: bool = True) -> str:
    """The ``finding`` after its periods, and without the cost unless it is ``priced``."""
    decision, tested, changed = result.spec.decision, result.tested, result.sound
    count = f"one {place(result)}" if len(tested) == 1 else counted(len(tested), place(result))
    among, where, observed = f"the {count}", at(result), result.is_observed
    if not (decision.has_action or observed):
        if 2 * len(weak := tested[~is_sound(tested)]) > len(tested):
            return f"the size of the change in weather is not known: {grades.main_reason(weak)}"
        size = number(tested["h_divergence"].drop(weak.index).median())
        return f"the typical change in weather {where} {among} is {size} on a scale to 2"
    subject = f"the best {decision.choice}" if decision.has_action else "the weather"
    if changed.empty and len(result.changed):
        some = _part_of(len(result.changed), len(tested), among) + " tested" * observed
        return (
            f"no change in {subject} can be stated with confidence. "
            f"The numbers differ {where} {some}, but {grades.main_reason(result.changed)}"
        )
    if changed.empty:
        return _no_change(result, subject, among)
    among = f"{where} {_part_of(len(changed), len(tested), among)}{' tested' * observed}"
    if not decision.has_action:
        return f"the weather changed by more than chance {among}"
    happened = {"observed": f"the weather changed {subject}", "estimated": f"{subject} changed"}
    said = f"{happened.get(result.origin, f'{subject} would change')} {among}"
    price = cost(changed["regret"].median(), changed["regret_share"].median(), result)
    verb = costs(result)
    if len(changed) > 1:
        verb = "typically costs" if verb == "costs" else "would typically cost"
    return f"{said}; keeping the old one there {verb} {price}" if priced else said


def _part_of(count: int, total: int, among: str) -> str:
    return f"{count:,} of {among}" if count < total else f"all of {among}" if total > 1 else among


def _no_finding(result: Result) -> str:
    reasons = result.table["reason"]
    passed = reasons[result.table["status"] == "not_applicable"]
    reason = (passed if len(passed) else reasons).mode()[0]
    if is_unknown(result):
        what = listed([result.variables[name].in_sentence for name in result.inputs])
        why = "has no projection" if result.spec.projection else "has no estimate of it"
        return (
            f"{span(result)}, the change in {what} is unknown, which does not mean zero: the "
            f"{'data' if result.spec.projection else 'world model'} {why}."
        )
    done = "tested" if result.is_observed else "analysed"
    return f"No {place(result)} could be {done}. The usual reason: {continued(reason)}."


def _no_change(result: Result, subject: str, among: str) -> str:
    tested, kinds = result.tested, statuses(result.tested)
    anywhere = f"{at(result)} {among if len(tested) == 1 else f'any of {among}'}"
    if 2 * (kinds == "unsure").sum() > len(tested):
        why = grades.main_reason(without(tested[kinds == "unsure"], OF_MEMBERS))
        return f"it is not known whether {subject} changes: {why}"
    if not result.is_observed:
        enough = " by enough to matter" if (tested["regret"] > 0).any() else ""
        if tested["regret_shift"].notna().any():
            return f"the shift itself would not change {subject}{enough} {anywhere}"
        verb = "did" if result.origin == "estimated" else "would"
        return f"{subject} {verb} not change{enough} {anywhere}"
    if (kinds == "undetectable").all():
        return (
            f"nothing can be said of {subject}: with so few years or shuffles, the test could not "
            "detect a change of any size"
        )
    if (small := tested[kinds == "negligible"]).empty:
        return f"no change in {subject} was detected {anywhere} tested"
    price = cost(small["regret"].median(), small["regret_share"].median(), result)
    return (
        f"{subject} did not change by enough to matter {anywhere} tested; a small change was "
        f"detected at {len(small):,}, where keeping the old one typically costs {price}"
    )


def what_if_parts(result: Result) -> list[str]:
    """What a what-if's own shift did, where its total could mislead."""
    scenario, tested, sentences = result.spec.scenario, result.tested, []
    if not scenario or tested.empty:
        return []
    moving = [moving_with(name, result.spec.scaling) for name in result.inputs]
    if idle := [name for name in scenario.shifts if name not in moving]:
        names = {"warming": "temperature", "rain_percent": "rain", "wind_percent": "wind"}
        read = listed([result.variables[name].in_sentence for name in result.inputs])
        sentences.append(
            f"The shift in {listed([names[name] for name in idle])} changes nothing here, since "
            f"this decision reads only {read}."
        )
    if tested["regret_shift"].notna().any() and result.spec.decision.has_action:
        past, shift = (number(tested[f"regret_{part}"].mean()) for part in ("past", "shift"))
        sentences.append(
            f"This mixes two changes. On average, the past one, up to {period(result.spec.after)}, "
            f"costs {past} {result.unit} and may be chance; the shift on its own costs {shift}."
        )
    return sentences


def qualifications(result: Result) -> list[str]:
    """All that must be read with the finding."""
    return [*left_out(result), *doubts(result), *notes(result)]


def left_out(result: Result) -> list[str]:
    """A sentence that counts the stations without a result, if there are any."""
    counts = statuses(result.table).value_counts()
    reasons = {
        "too_few_years": "with too few years",
        "suspect": "with a suspected change of instrument or reporting",
        "not_applicable": "where the decision does not apply",
    }
    parts = [f"{counted(counts[s], place(result))} {w}" for s, w in reasons.items() if s in counts]
    if not parts or is_unknown(result):
        return []
    return [f"{'Not tested' if result.is_observed else 'Left out'}: {'; '.join(parts)}."]


def notes(result: Result) -> list[str]:
    """How the analysis was run, such as with which model and over which months."""
    return [comment] if (comment := str(result.about["comment"])) else []


def confidence(result: Result) -> str:
    """The typical grade of the changes that count, with its main reason, or "" without any."""
    if (sound := result.sound).empty:
        return ""
    medium = sound[sound["grade"] == "medium"]
    typical = medium if 2 * len(medium) > len(sound) else sound.drop(medium.index)
    return f"{grades.GRADE_LABELS[typical['grade'].iloc[0]]}: {grades.main_reason(typical)}."


def doubts(result: Result) -> list[str]:
    """Reasons not to believe the changes that were detected."""
    sound, sentences = (
        result.sound,
        list(filter(None, [*what_if_parts(result), confidence(result)])),
    )
    if len(sound) and len(weak := result.changed.drop(sound.index)):
        sentences.append(
            f"A change {at(result)} {counted(len(weak), f'more {place(result)}')} is not counted, "
            f"as confidence in it is low: {grades.main_reason(weak)}."
        )
    if not result.spec.statistic.is_cost:
        sentences.append(
            "With the advanced choice of φ or estimator, the number that is tested is not a cost "
            "of not adapting, and a detected change need not mean a new best choice."
        )
    return sentences


def station_finding(row: pd.Series, result: Result, *, priced: bool = True) -> str:
    """What happened at one station."""
    choice = result.spec.decision.choice
    if row["reason_code"] == "unknown_change":
        return f"{row['reason']}: {continued(row['action_before'])}."
    if row["reason"]:
        return f"{row['reason']}."
    if statuses(row.to_frame().T.infer_objects()).item() in ("doubtful", "unsure"):
        what = f"the best {choice}" if result.spec.decision.has_action else "the weather"
        return f"It is not known whether {what} really changes, so no advice is given."
    if not result.spec.decision.has_action:
        doubt = ", which could be chance" if row["status"] == "not_detected" else ""
        return f"{row['advice']}{doubt}."
    if not row["advice"]:
        return f"The best {choice} is the same in both periods."
    price = cost(row["regret"], row["regret_share"], result)
    if row["status"] != "not_detected" and not row["changed"]:
        return f"A new {choice} would gain too little to matter."
    if row["status"] != "not_detected":
        return f"{row['advice']}." + f" Not doing so {costs(result)} {price}." * priced
    if "undetectable" in row["flags"].split():
        return f"The best {choice} differs between the periods, but they cannot show if by chance."
    if row["p_value"] <= 0.05:
        return (
            f"The best {choice} differs between the periods, but among {len(result.tested):,} "
            "stations some will differ this much by chance."
        )
    return f"The best {choice} differs between the periods, but no more than it could by chance."


def chance(row: pd.Series, result: Result) -> str:
    """A station's test, explained."""
    shuffles = int(row["permutations"])
    matches = round(row["p_value"] * (shuffles + 1)) - 1
    redraws = f" The best choice changed in {row['change_share']:.0%} of redraws of each period."
    how_many = {0: "None", shuffles: "All"}.get(matches, f"{matches:,}")
    return (
        f"The years were dealt to the two periods at random {counted(shuffles, 'time')}. "
        f"{how_many} of those shuffles gave a number as large as the real one "
        f"(p = {number(row['p_value'])}). Among stations with this much evidence or more, about "
        f"{percent(row['q_value'])} would be false alarms; a change counts as detected at 10% or "
        f"less.{redraws if result.spec.decision.has_action else ''}"
    )


def range_label(result: Result) -> str:
    return "Range of the models (90%)" if result.origin == "projection" else "Likely range (90%)"


def advice(rows: pd.DataFrame) -> pd.Series:
    """What to change, kept back where the gain is negligible, may be chance or is graded low."""
    return rows["advice"].where(rows["changed"] & is_sound(rows), "")
