"""Every station in a sortable table, and the result as a file."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from dashboard.text import words
from dashboard.text.measures import Measure, measures_of
from dashboard.views.explore.table_columns import show_rows
from dashboard.widgets.downloads import offer_csv
from data_pipelines.places import geography
from data_pipelines.results.result import Result


def _title(measure: Measure, result: Result) -> str:
    return f"{measure.label} ({measure.unit(result)})"


def _readable(result: Result, rows: pd.DataFrame) -> pd.DataFrame:
    main, *others = (
        (_title(measure, result), words.rounded(measure.values(rows)))
        for measure in measures_of(result)
    )
    advice = "What to change" if result.spec.decision.has_action else "What changed"
    countries = {code: geography.country_name(code) for code in rows["country"].unique()}
    return pd.DataFrame(
        {
            "Station": rows["name"],
            **({"Country": rows["country"].map(countries)} if len(countries) > 1 else {}),
            "Status": words.statuses(rows).map(words.STATUS_LABELS),
            main[0]: main[1],
            advice: words.advice(rows),
            **dict(others),
            f"Chance level ({result.unit})": words.rounded(rows["chance_level"]),
            "p-value": words.rounded(rows["p_value"]),
            "q-value": words.rounded(rows["q_value"]),
            "Note": rows["reason"] + rows["caution"],
        }
    ).dropna(axis="columns", how="all")


def show_table(result: Result, rows: pd.DataFrame, open_station: Callable[[str], None]) -> None:
    """List ``rows`` with detected changes first. Choosing a row opens its station."""
    st.subheader("All stations", anchor=False)
    st.caption("Tick a row to open its station above. Point at a column's name for its meaning.")
    rank = words.statuses(rows).map(list(words.STATUS_LABELS).index)
    ordered = rows.assign(rank=rank).sort_values(["rank", "regret"], ascending=[True, False])
    column = st.column_config.Column
    columns = {_title(m, result): column(help=m.explanation) for m in measures_of(result)}
    columns["Station"] = column(pinned=True, width=140)
    columns[f"Chance level ({result.unit})"] = column(
        help="Chance alone takes the number that is tested above this one time in twenty."
    )
    table = _readable(result, ordered)
    show_rows(table, "station_table", "The result at every station", open_station, columns)
    name = f"hdiv-{result.spec.decision.kind}.csv"
    offer_csv("Download all stations as CSV", result.table.reset_index(), name)
