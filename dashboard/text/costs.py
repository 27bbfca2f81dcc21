"""The damage, the gain from a new plan, and whether to act now. Plain text, like ``words``.

Each function takes a station's or a region's row, and gives "" where it has nothing to say.
"""

import pandas as pd

from dashboard.text import grades, phrases, verdicts, words
from dashboard.text.measures import MEASURES, Measure
from data_pipelines.results.result import Result

#: Acting now is advised while knowing the climate would add less than this share of the gain.
ACT_NOW = 0.5
ACT, HEDGE, WAIT = "Act now", "Act, but stay flexible", "Wait and learn"


def frame(row: pd.Series) -> pd.DataFrame:
    return row.to_frame().T.infer_objects()


def verdict(row: pd.Series, result: Result, measure: Measure) -> str:
    return str(verdicts.of(frame(row), result, measure).item())


def confidence(row: pd.Series, measure: Measure) -> str:
    return grades.confidence(verdicts.graded(frame(row), measure).iloc[0])


def is_stated(row: pd.Series, measure: Measure) -> bool:
    """Whether the measure's grade lets it be quoted."""
    return bool(verdicts.stated(frame(row), measure).notna().item())


def both_grades(damage: str, advice: str) -> str:
    """One sentence of ``confidence`` for the damage and the advice, or one each if they differ."""
    if damage == advice or not (damage and advice):
        return damage or advice
    return f"The damage has {phrases.continued(damage)} The advice has {phrases.continued(advice)}"


def span(row: pd.Series, column: str) -> str:
    """Such as "0.2 to 1.4", or "" where there is none."""
    low, high = row.get(f"{column}_low"), row.get(f"{column}_high")
    return "" if pd.isna(low) else f"{phrases.number(low)} to {phrases.number(high)}"


def context(row: pd.Series, measure: Measure, result: Result) -> str:
    """What goes with a cost: its share, its range, and whether it may be chance."""
    name, decision, parts = measure.column, result.spec.decision, []
    if row["stake"] > 0 and row[name] and decision.has_action:
        parts.append(f"{words.percent(abs(row[name]) / row['stake'])} of {decision.stake}.")
    if ends := span(row, name):
        parts.append(f"{words.range_label(result)}: {ends}.")
    if name == "h_divergence" and pd.notna(row["chance_level"]):
        parts.append(f"Chance alone can give {phrases.number(row['chance_level'])}.")
    elif row[name] and verdict(row, result, measure) in ("luck", "not_detected"):
        parts.append("It may be chance.")
    return " ".join(parts)


def timings(rows: pd.DataFrame, result: Result) -> pd.Series:
    """``ACT``, ``HEDGE``, ``WAIT`` or "": the gain now, against what knowing more would add."""
    found = pd.Series("", rows.index)
    if result.members is None or not result.spec.decision.has_action:
        return found
    matters = verdicts.of(rows, result, MEASURES["information_value"]) == "figure"
    advised, worth = words.statuses(rows, result) == "changes", rows["information_value"]
    found = found.mask(advised, HEDGE).mask(advised & (worth < ACT_NOW * rows["regret"]), ACT)
    return found.mask(worth > rows["regret"], WAIT).where(matters, "")


def timing(row: pd.Series, result: Result) -> tuple[str, str]:
    """One of ``timings``, and the figures behind it."""
    if not (label := timings(frame(row), result).item()):
        return "", ""
    gain, worth = row["regret"], row["information_value"]
    known = "which model is right" if result.origin == "projection" else "the true change"
    if gain > 0 and worth < 10 * gain:
        only = "only " * (label == ACT)
        added = f"add {only}{words.percent(worth / gain)} to its gain"
        added = added if worth > gain / 1000 else "add nothing"
        return label, f"{agreement(row, result)}, and knowing {known} would {added}."
    return label, (
        f"No one plan does much better than the old across the {words.members(result)}, but "
        f"knowing {known} would be worth {phrases.number(worth)} {result.unit}."
    )


def agreement(row: pd.Series, result: Result) -> str:
    assert result.members is not None
    count = result.members.sizes["member"]
    gains = round(row["agreement"] * count)
    part = f"all {count}" if gains == count else f"{gains} of {count}"
    return f"The new plan does better in {part} {words.members(result)}"
