"""The editor for the analyst's own options and their payoffs."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
import xarray as xr

from dashboard import session
from dashboard.figures.custom_loss import payoff_preview
from dashboard.widgets.charts import show
from dashboard.widgets.messages import show_error
from dashboard.widgets.uploads import on_disk
from data_pipelines.decisions.base import InputData
from data_pipelines.decisions.custom.payoff_file import read_payoffs
from data_pipelines.errors import UserError
from data_pipelines.limits import MAX_OPTIONS, MAX_PAYOFF_BYTES, MB
from data_pipelines.weather.dataset import variables_of
from data_pipelines.weather.variables import VARIABLES

_EXAMPLE_UNIT = "made-up units"


def edit_table(fields: dict[str, Any], input_data: InputData) -> None:
    present = variables_of(input_data.dataset)
    variables = list(dict.fromkeys([*present, fields["variable"]]))
    with st.expander("Your options", expanded=True):
        left, right = st.columns(2, gap="medium")
        with left:
            with st.container(horizontal=True):
                fields["variable"] = st.selectbox(
                    "The payoffs depend on",
                    variables,
                    variables.index(fields["variable"]),
                    lambda name: VARIABLES[name].label,
                    key=session.key("table-variable"),
                )
                fields["unit"] = st.text_input(
                    "Unit", fields["unit"], key=session.key("table-unit")
                )
            _choose_options(fields)
            blank = _edit_grid(fields)
        with right:
            figure = payoff_preview(*(fields[n] for n in ("variable", "unit", "points", "payoffs")))
            show(figure, "What each option pays")
            _load_file(fields)
    if blank:
        raise UserError(f"Fill in the table: {blank}.")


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


def _first_value(key: str, value: pd.DataFrame) -> pd.DataFrame:
    """What a grid held when it appeared. Streamlit applies edits to that, not to the draft."""
    state = session.visit()
    if key not in st.session_state or state.grid is None or state.grid[0] != key:
        state.grid = key, value
    return state.grid[1]


def _edit_grid(fields: dict[str, Any]) -> str:
    """Write the grid into ``fields``, and say which cell is empty if one is."""
    key, about = session.key("table-grid"), VARIABLES[fields["variable"]]
    titles = [f"{about.label} ({about.unit})", *fields["payoffs"]]
    columns = [fields["points"], *fields["payoffs"].values()]
    start = pd.DataFrame({str(index): column for index, column in enumerate(columns)}, dtype=float)
    grid = st.data_editor(
        _first_value(key, start),
        key=key,
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        column_config={str(i): st.column_config.NumberColumn(t) for i, t in enumerate(titles)},
        alt="What each option pays at each value of the weather",
    ).dropna(how="all")
    whole = grid.dropna().sort_values("0")
    fields["points"], *curves = (whole[column].tolist() for column in whole)
    fields["payoffs"] = dict(zip(titles[1:], curves, strict=True))
    for row, column in np.argwhere(grid.isna().to_numpy()):
        return f"row {row + 1} has nothing under {titles[column]}"
    return ""


def _load_file(fields: dict[str, Any]) -> None:
    file = st.file_uploader(
        "Or upload the table",
        type=["csv", "xlsx", "txt"],
        key=session.key("table-file"),
        help="The weather's values in the first column, then a column for each option.",
        max_upload_size=MAX_PAYOFF_BYTES // MB,
    )
    if file:
        try:
            with on_disk([file]) as (path,):
                fields.update(read_payoffs(path))
        except UserError as error:
            show_error(error)
        else:
            if fields["unit"] == _EXAMPLE_UNIT:
                fields["unit"] = "units"
            session.redraw()
            st.rerun()
