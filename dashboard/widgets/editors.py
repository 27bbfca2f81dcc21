"""Decisions that the user writes. Each has an editor in place of the usual form."""

from collections.abc import Callable
from typing import Any

from dashboard.widgets.formula_editor import edit_formula, first_formula
from dashboard.widgets.table_editor import edit_table, first_table
from data_pipelines.decisions.base import InputData

EDITORS: dict[str, Callable[[dict[str, Any], InputData], None]] = {
    "formula": edit_formula,
    "table": edit_table,
}
#: The fields that each starts with on a dataset.
FIRST_FIELDS = {"formula": first_formula, "table": first_table}
