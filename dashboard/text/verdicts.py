"""What each station, province or region has to say about a measure, and so how it is drawn.

Maps, rankings and tables all ask here, so a figure that is withheld is withheld everywhere.
"""

import numpy as np
import pandas as pd

from dashboard.text import grades, words
from dashboard.text.markup import wrapped
from dashboard.text.measures import Measure
from data_pipelines.results.grades import OF_MEMBERS, is_sound, of_damage, without
from data_pipelines.results.result import NEGLIGIBLE, Result

#: In the order of a ranking.
LABELS = {
    "firm": "A loss or a gain",
    "figure": "Has a figure",
    **words.STATUS_LABELS,
    "slight": "Negligible",
    "luck": "May be chance",
}
#: Findings of little or no change, and figures that are withheld.
CALM = ("holds", "negligible", "slight")
DOUBTS = ("doubtful", "unsure", "not_detected", "undetectable", "luck")
_COLOURED = ("firm", "figure", "detected", "changes", "untested")


def graded(rows: pd.DataFrame, measure: Measure) -> pd.DataFrame:
    """The rows with the flags and grade that bear on the measure."""
    if measure.finding == "damage":
        return of_damage(rows)
    return without(rows, OF_MEMBERS) if measure.finding == "members" else rows


def of(rows: pd.DataFrame, result: Result, measure: Measure) -> pd.Series:
    """Each row's verdict on a measure, as a key of ``LABELS``."""
    kinds, values = words.statuses(rows, result), measure.values(rows)
    if measure.finding == "plan":
        return kinds.mask(values.notna(), "figure")
    if measure.finding == "advice":
        return kinds
    least, sound = NEGLIGIBLE * rows["stake"], is_sound(graded(rows, measure))
    if measure.finding == "members":
        slight = (rows["regret"] + rows["information_value"] <= least) | values.isna()
        found = np.select([~sound, slight], ["unsure", "slight"], "figure")
    else:
        # Only the impact has a range on observed years, and only the regret has a test.
        clear = rows["impact_low"] * rows["impact_high"] > 0
        clear |= (rows["status"] == "detected") & (measure.column != "impact")
        slight = rows[measure.column.removesuffix("_total")].abs() <= least
        cases = [values.isna(), ~sound, slight, ~clear & result.is_observed]
        found = np.select(cases, ["no_data", "unsure", "slight", "luck"], "firm")
    return kinds.mask(rows["regret"].notna(), found)


def coloured(rows: pd.DataFrame, result: Result, measure: Measure) -> pd.Series:
    """The measure where it is a finding, and NaN elsewhere."""
    return measure.values(rows).where(of(rows, result, measure).isin(_COLOURED))


def stated(rows: pd.DataFrame, measure: Measure) -> pd.Series:
    """The measure where its grade lets it be quoted, and NaN elsewhere."""
    values = measure.values(rows)
    return values if measure.finding == "plan" else values.where(is_sound(graded(rows, measure)))


def hover(rows: pd.DataFrame, result: Result, measure: Measure) -> list[str]:
    """Escaped lines for the pointer: the verdict, and then the figure or why there is none."""
    told = rows.reindex(columns=["reason", "action_before"], fill_value="").assign(
        kind=of(rows, result, measure),
        value=stated(rows, measure),
        confidence=grades.confidences(graded(rows, measure)),
        advice=words.advice(rows) if measure.finding == "advice" and "advice" in rows else "",
    )
    unit, texts = measure.unit(result), []
    for row in told.astype(object).itertuples():
        if measure.finding == "plan" and row.action_before:
            lines = [row.action_before]
        elif row.reason:
            lines = [row.reason]
        else:
            lines = [LABELS[row.kind]] * (row.kind not in ("firm", "figure"))
            lines += [measure.said(row.value, unit)] if pd.notna(row.value) else []
            lines += [row.advice, row.confidence]
        texts.append("<br>".join(wrapped(line) for line in lines if line))
    return texts
