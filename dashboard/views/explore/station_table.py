"""Every station in a sortable table, and the result as a file."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from dashboard.text import costs, phrases, verdicts, words
from dashboard.text.measures import MEASURES, Measure, leading_measure, measures_of
from dashboard.views.explore.table_columns import confidence_columns, ranked, show_rows
from dashboard.widgets.downloads import offer_csv
from data_pipelines.places import geography
from data_pipelines.results.result import Result


def _readable(result: Result, rows: pd.DataFrame, measure: Measure) -> pd.DataFrame:
    figures = {
        each.title(result): words.rounded(verdicts.stated(rows, each))
        for each in (measure, leading_measure(result), *measures_of(result))
    }
    first, second = list(figures.items())[:1], list(figures.items())[1:]
    advice = "What to change" if result.spec.decision.has_action else "What changed"
    countries = {code: geography.country_name(code) for code in rows["country"].unique()}
    kinds = words.statuses(rows)
    return pd.DataFrame(
        {
            words.place(result).capitalize(): rows["name"],
            **({"Country": rows["country"].map(countries)} if len(countries) > 1 else {}),
            "Status": kinds.map(words.STATUS_LABELS),
            f"Best plan for {phrases.period(result.spec.before)}": rows["action_before"]
            if measure.finding == "plan"
            else "",
            **dict(first),
            advice: words.advice(rows),
            "When": costs.timings(rows, result),
            **confidence_columns(rows, MEASURES["regret"]),
            **dict(second),
            f"Chance level ({result.unit})": words.rounded(rows["chance_level"]),
            "p-value": words.rounded(rows["p_value"]),
            "q-value": words.rounded(rows["q_value"]),
            "Why it is left out": rows["reason"].where(kinds != "unknown", ""),
        }
    )


def show_table(
    result: Result, rows: pd.DataFrame, measure: Measure, open_station: Callable[[str], None]
) -> None:
    """List ``rows`` by the mapped measure, findings first. Choosing a row opens its station."""
    place, column = words.place(result), st.column_config.Column
    st.subheader(f"All {place}s", anchor=False)
    st.caption(
        f"Tick a row to open its {place}. Point at a column's name for its meaning. Figures of low "
        "confidence are left blank; the file has them."
    )
    columns = {m.title(result): column(help=m.explanation) for m in measures_of(result)}
    columns["Country"] = column(width=130)
    columns[place.capitalize()] = column(pinned=True, width=140)
    columns[f"Chance level ({result.unit})"] = column(
        help="Chance alone takes the number that is tested above this one time in twenty."
    )
    table = _readable(result, ranked(rows, result, measure), measure)
    show_rows(table, "station_table", f"The result for every {place}", open_station, columns)
    name = f"hdiv-{result.spec.decision.kind}.csv"
    offer_csv(f"Download all {place}s as CSV", result.table.reset_index(), name)
