"""What should change, summed up over stations. Plain text, like ``words``."""

import pandas as pd

from dashboard.text import phrases, words
from dashboard.text.measures import measures_of
from data_pipelines.results.result import Result


def changes(result: Result, most: int) -> list[str]:
    """The commonest kinds of change, each told through a typical station."""
    changed, column = result.sound, measures_of(result)[0].column
    groups = [rows.sort_values(column) for _, rows in changed.groupby("direction")]
    groups.sort(key=lambda rows: (len(rows), rows[column].sum()), reverse=True)
    sentences = [_change_at(rows, result) for rows in groups[:most]]
    if rest := sum(map(len, groups[most:])):
        others = "changes in another way" if rest == 1 else "change in other ways"
        sentences[-1] += f" {words.counted(rest, f'more {words.place(result)}')} {others}."
    return sentences


def _change_at(rows: pd.DataFrame, result: Result) -> str:
    typical, at = rows.iloc[len(rows) // 2], words.at(result)
    advice = phrases.continued(typical["advice"])
    others = words.counted(len(rows) - 1, f"more {words.place(result)}")
    same = "in the same direction " if typical["direction"] else ""
    alike = f", and {same}{at} {others}" if len(rows) > 1 else ""
    return f"{words.capitalised(at)} {typical['name']}{alike}: {advice}."


def heading(result: Result) -> str:
    unpriced = result.origin == "projection" and not result.spec.decision.has_action
    if result.origin == "what-if" or unpriced:
        return "What would change"
    return "What should change" if result.spec.decision.has_action else "What changed"
