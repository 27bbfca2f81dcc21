"""Errors as the visitor sees them."""

import re

import streamlit as st

from dashboard.text.markup import plain
from data_pipelines.decisions.custom.expression import FormulaError
from data_pipelines.errors import UserError

#: The pipelines name the command's options. On a page, these controls do the same. A test fails
#: if an option is left without one.
_CONTROLS = {
    r"--date-order [\w-]+( or --date-order [\w-]+)?": "the box “01/02/2020 is”",
    r"--decimal point or comma": "the box “One and a half is”",
    r"(as in |with )?--(column|unit) '[^']*'": "under “What each column holds”",
    r"--units (\w+)": r"“A NOAA export is in”: \1,",
    r"--stations": "“Station positions”",
    r"give --encoding": "set “Letters with accents are”",
    r"--blank-rain-is-dry": "“Empty daily rain means none fell”",
    r"with --country": "under “Countries”",
    r"with --column\.": "under “Columns”.",
    r"with --against": "under “The other side”",
    r"--drop-missing": "the switch “Leave out rows with a missing value”",
    r"--all-stations": "“Also stations with short records”",
}


def in_page_words(message: str) -> str:
    for option, control in _CONTROLS.items():
        message = re.sub(option, control, message)
    return message


def show_error(error: UserError) -> None:
    if isinstance(error, FormulaError):
        st.error(plain(error.summary), icon=":material/error:")
        st.code(error.excerpt, language=None)
    else:
        st.error(plain(in_page_words(str(error))), icon=":material/error:")
