"""Errors as the visitor sees them."""

import streamlit as st

from dashboard.text.markup import plain
from dashboard.text.remedies import for_page
from data_pipelines.decisions.custom.expression import FormulaError
from data_pipelines.errors import UserError


def show_error(error: UserError) -> None:
    if isinstance(error, FormulaError):
        st.error(plain(error.summary), icon=":material/error:")
        st.code(error.excerpt, language=None)
    else:
        st.error(plain(for_page(str(error), error.remedies)), icon=":material/error:")
