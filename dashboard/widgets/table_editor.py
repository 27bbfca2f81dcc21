"""The editor for the user's own options and their payoffs."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
import xarray as xr
from streamlit.delta_generator import DeltaGenerator

from dashboard import session
from dashboard.figures.custom_loss import payoff_preview
from dashboard.text import phrases
from dashboard.text.markup import plain
from dashboard.widgets.charts import show
from dashboard.widgets.messages import show_error
from dashboard.widgets.uploads import on_disk
from data_pipelines.decisions.base import InputData
from data_pipelines.decisions.custom.payoff_file import read_payoffs
from data_pipelines.decisions.custom.table import check_table
from data_pipelines.errors import UserError
from data_pipelines.limits import MAX_OPTIONS, MAX_PAYOFF_BYTES, MB
from data_pipelines.weather.dataset import variables_of
from data_pipelines.weather.variables import Variable, described, own_variable

_EXAMPLE_UNIT = "made-up units"
_MOST_TYPED_ROWS, _MOST_TYPED_COLUMNS, _SPARE_ROWS = 30, 9, 2
#: The share of the dataset's years outside the table that draws a warning.
_MANY_OUTSIDE = 0.05


def edit_table(fields: dict[str, Any], input_data: InputData) -> None:
    dataset = input_data.dataset
    variables = list(dict.fromkeys([*variables_of(dataset), fields["variable"]]))
    about = {fields["variable"]: own_variable(fields["variable"], "")} | described(dataset.attrs)
    with st.expander("Your options", expanded=True):
        left, right = st.columns(2, gap="medium")
        with left:
            with st.container(horizontal=True):
                fields["variable"] = st.selectbox(
                    "The payoffs depend on",
                    variables,
                    variables.index(fields["variable"]),
                    lambda name: about[name].label,
                    key=session.key("table-variable"),
                )
                fields["unit"] = st.text_input(
                    "Unit", fields["unit"], key=session.key("table-unit")
                )
            _choose_options(fields)
        variable = about[fields["variable"]]
        weather = np.ravel(dataset.get(fields["variable"], np.nan))
        weather = weather[np.isfinite(weather)]
        with right:
            figure = payoff_preview(variable, fields["unit"], fields["points"], fields["payoffs"])
            show(figure, "What each option pays")
            _load_file(fields, dataset)
        with left if len(fields["payoffs"]) < 4 else st.container():
            cells = _edit_grid(fields, variable)
        if len(weather):
            _warn_if_outside(fields["points"], weather, variable)
    if cells:
        _apply(fields, cells, variable)


def first_table(dataset: xr.Dataset) -> dict[str, Any]:
    """Two made-up options that cross in the middle of the dataset's weather."""
    variable = variables_of(dataset)[0]
    low, high = np.floor(float(dataset[variable].min())), np.ceil(float(dataset[variable].max()))
    return {
        "variable": variable,
        "unit": _EXAMPLE_UNIT,
        "points": [float(low), float(max(high, low + 1))],
        "payoffs": {"Option A": [100.0, 0.0], "Option B": [0.0, 100.0]},
    }


def _choose_options(fields: dict[str, Any]) -> None:
    key = session.key("table-options")

    def change() -> None:
        old, zeros = fields["payoffs"], [0.0] * len(fields["points"])
        fields["payoffs"] = {name: old.get(name, zeros) for name in st.session_state[key]}
        session.redraw()

    names = list(fields["payoffs"])
    st.multiselect(
        "Options (type a name to add one)",
        names,
        names,
        key=key,
        on_change=change,
        accept_new_options=True,
        max_selections=MAX_OPTIONS,
    )


def _edit_grid(fields: dict[str, Any], about: Variable) -> list[list[str]] | None:
    """The cells as they were last applied, or None for a table too large to type in.

    They are plain boxes in a form: ``st.data_editor`` opens a cell only after its first key, and
    on a busy machine loses the keys that follow.
    """
    titles = [about.heading, *fields["payoffs"]]
    rows = list(zip(fields["points"], *fields["payoffs"].values(), strict=True))
    if len(rows) > _MOST_TYPED_ROWS or len(titles) > _MOST_TYPED_COLUMNS:
        table = pd.DataFrame(rows).rename(columns=str)
        headings = {str(index): title for index, title in enumerate(titles)}
        st.dataframe(table, hide_index=True, column_config=headings, alt="What each option pays")
        st.caption("To change a table this large, upload it again.")
        return None
    shown = [[repr(float(value)).removesuffix(".0") for value in row] for row in rows]
    cells = []
    with st.form(session.key("table-grid"), border=False), st.container(gap="xsmall"):
        for place, title in zip(_row(len(titles)), titles, strict=True):
            place.caption(plain(title))
        for number, row in enumerate([*shown, *[[""] * len(titles)] * _SPARE_ROWS], 1):
            boxes = enumerate(zip(_row(len(titles)), titles, row, strict=True))
            cells.append(
                [
                    place.text_input(
                        f"{plain(title) if column else 'Weather'}, row {number}",
                        text,
                        key=session.key("table-cell", str(number), str(column)),
                        label_visibility="collapsed",
                    )
                    for column, (place, title, text) in boxes
                ]
            )
        st.form_submit_button("Apply the table", type="primary")
        st.caption("What you type counts once you apply it. Empty a row to remove it.")
    return cells


def _row(length: int) -> Sequence[DeltaGenerator]:
    return st.columns(length, gap="xsmall", vertical_alignment="bottom", wrap=False)


def _apply(fields: dict[str, Any], cells: list[list[str]], about: Variable) -> None:
    """Take over a table that differs from the one in use, and draw it again in rising order."""
    titles = [about.heading, *fields["payoffs"]]
    rows = sorted(
        [_number(text, number, title) for text, title in zip(row, titles, strict=True)]
        for number, row in enumerate(cells, 1)
        if "".join(row).strip()
    )
    points, *curves = ([row[column] for row in rows] for column in range(len(titles)))
    payoffs = dict(zip(titles[1:], curves, strict=True))
    check_table(points, payoffs)
    if [points, *curves] != [
        list(each) for each in (fields["points"], *fields["payoffs"].values())
    ]:
        _use(fields, {"points": points, "payoffs": payoffs})


def _number(text: str, row: int, title: str) -> float:
    if not (text := text.strip().replace("−", "-")):
        raise UserError(f"Fill in the table: row {row} has nothing under {title}.")
    with suppress(ValueError):
        if math.isfinite(value := float(text)):
            return value
    raise UserError(
        f"In row {row}, under {title}, '{text[:40]}' is not a number. Write it as in 1200.5, with "
        "a decimal point and no separator of thousands."
    )


def _use(fields: dict[str, Any], table: dict[str, Any]) -> None:
    fields.update(table)
    if fields["unit"] == _EXAMPLE_UNIT:
        fields["unit"] = "units"
    session.redraw()
    st.rerun()


def _warn_if_outside(points: Sequence[float], weather: np.ndarray, about: Variable) -> None:
    outside = np.mean((weather < min(points)) | (weather > max(points)))
    if outside >= _MANY_OUTSIDE:
        low, high = map(phrases.number, (weather.min(), weather.max()))
        text = (
            f"{outside:.0%} of this dataset's years lie outside the table, where payoffs are taken "
            f"to stay level. {about.label} runs from {low} to {high} {about.unit}".strip()
            + f", and the table from {min(points):,g} to {max(points):,g}. Check the variable, or "
            "add rows."
        )
        st.warning(plain(text), icon=":material/warning:")


def _load_file(fields: dict[str, Any], dataset: xr.Dataset) -> None:
    file = st.file_uploader(
        "Or upload the table",
        type=["csv", "xlsx", "txt"],
        key=session.key("table-file"),
        help="The weather's values in the first column, under a header such as Precipitation (mm), "
        "then a column for each option.",
        max_upload_size=MAX_PAYOFF_BYTES // MB,
    )
    if file:
        try:
            with on_disk([file]) as (path,):
                table = read_payoffs(path, dataset=dataset, variable=fields["variable"])
        except UserError as error:
            show_error(error)
        else:
            _use(fields, table)
