"""What should change, summed up over stations. Plain text, like ``words``."""

import re

import numpy as np
import pandas as pd

from dashboard.text import words
from dashboard.text.measures import measures_of
from data_pipelines.results.result import NEGLIGIBLE, Result
from data_pipelines.wording import NO_SKILL, SUSPECTED_BREAK

_NUMBER = re.compile(r"(?:less than )?(-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?)")
#: Cautions that are grave enough to stand beside the advice itself.
_DOUBTS = {NO_SKILL: "the crop model has no skill here", SUSPECTED_BREAK: "a suspect record"}


def _direction(advice: str) -> str:
    """Advice without its amounts: equal for changes that go the same way."""
    ways = []
    for clause in re.split(r", (?!instead)| and ", advice):
        amounts = [float(text.replace(",", "")) for text in _NUMBER.findall(clause)]
        way = np.sign(amounts[1] - amounts[0]) if len(amounts) == 2 else ""
        ways.append(way)
    # "Wheat and rice" is the same as "rice and wheat".
    sides = _NUMBER.sub("#", advice).replace(",", "").split(" to ")
    return repr(([sorted(side.split()) for side in sides], ways))


def changes(result: Result, most: int) -> list[str]:
    """The commonest kinds of detected change, each told through a typical station."""
    changed, column = result.changed, measures_of(result)[0].column
    if changed.empty:
        return []
    changed = changed[changed["advice"] != ""]
    if changed.empty:  # only an advanced choice of φ or estimator detects such a change
        return ["Nothing: the best choice is the same in both periods."]
    # Digits in the names of a user's options are not amounts.
    named = result.spec.decision.kind == "table"
    ways = changed["advice"] if named else changed["advice"].map(_direction)
    groups = [rows.sort_values(column) for _, rows in changed.groupby(ways)]
    groups.sort(key=lambda rows: (len(rows), rows[column].sum()), reverse=True)
    sentences = [_change_at(rows, result) for rows in groups[:most]]
    if rest := sum(map(len, groups[most:])):
        others = "goes another way" if rest == 1 else "go other ways"
        sentences[-1] += f" {words.counted(rest, 'more station')} {others}."
    return sentences


def _change_at(rows: pd.DataFrame, result: Result) -> str:
    typical = rows.iloc[len(rows) // 2]
    advice = words.continued(typical["advice"])
    if result.spec.decision.has_action and typical["regret_share"] < NEGLIGIBLE:
        advice += ", for a negligible gain"
    if doubts := [text for sign, text in _DOUBTS.items() if sign in typical["caution"]]:
        advice += f" (doubtful: {' and '.join(doubts)})"
    alike = f", and in the same direction at {words.counted(len(rows) - 1, 'more station')}"
    return f"At {typical['name']}{alike if len(rows) > 1 else ''}: {advice}."


def heading(result: Result) -> str:
    if result.spec.scenario:
        return "What would change"
    return "What should change" if result.spec.decision.has_action else "What changed"
