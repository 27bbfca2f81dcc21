"""A place's provinces: a map of the cost for each person, and a table by sector."""

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.figures.area_map import area_map, round_classes, view_over
from dashboard.text import assessment as text
from dashboard.text import phrases, words
from dashboard.text.markup import chart_text
from dashboard.widgets.downloads import offer_csv
from dashboard.widgets.map import draw
from data_pipelines.analysis.assessment.whole import SECTORS, Assessment

_PER_PERSON = "USD a person a year"


def _hover(row: pd.Series) -> str:
    said = "No firm finding"
    if pd.notna(row["total"]):
        way = "Gain" if row["total"] < 0 else "Cost"
        each = f"{phrases.amount(row['each'])} a person"
        said = f"{way} of {text.usd(row['total'])} a year<br>{each}"
    return f"<b>{chart_text(row['name'])}</b><br>{said}"


def show_provinces(found: Assessment) -> None:
    table = found.by_province()
    if len(table) < 2 or table["total"].isna().all():
        return
    st.header("Where it falls", anchor=False, divider="gray")
    rows = table.assign(each=table["total"] / table["people"].where(table["people"] > 0))
    places = found.sectors[0].result.table[["lat", "lon"]]
    figure = area_map(
        rows["each"],
        round_classes(rows["each"]),
        places.assign(hover=rows.apply(_hover, axis=1)),
        view_over(table["people"]),
        title=f"Cost in the sectors with a firm figure ({_PER_PERSON})",
        unknown="No firm finding",
        height=500,
    )
    grid = st.grid(2, min_column_width=460, gap="medium")
    with grid.cell():
        draw(figure, "place-map", "Map of provinces: the cost for each person", session.open_place)
    with grid.cell():
        _show_table(rows)
        name = f"hdiv-provinces-{found.area.region.code}.csv"
        offer_csv("Download the table as CSV", table.rename(columns=SECTORS).reset_index(), name)


def _show_table(rows: pd.DataFrame) -> None:
    largest = rows["total"].abs().max()
    scale, unit = (1e6, "million USD") if largest >= 5e6 else (1e3, "thousand USD")
    titles = {"total": "Total"} | {kind: name for kind, name in SECTORS.items() if kind in rows}
    shown = {title: words.rounded(rows[kind] / scale, 2) for kind, title in titles.items()}
    st.dataframe(
        pd.DataFrame({"Province": rows["name"], **shown}),
        hide_index=True,
        placeholder="",
        height=min(420, 36 + 35 * len(rows)),
        column_config=dict.fromkeys(shown, st.column_config.NumberColumn(format="localized")),
        alt="The cost in each province, by sector",
    )
    st.caption(
        f"In {unit} a year; a gain is negative. A blank is not known with confidence, so a column "
        "need not add up to its sector. People and farmland by province are estimates."
    )
