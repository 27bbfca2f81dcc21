"""CSV output that a spreadsheet opens without running anyone's text as a formula."""

from pathlib import Path

import pandas as pd

from data_pipelines.files.storage import replacing

_FORMULA_START = r"[=+\-@\t\r]"
_NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"


def csv_text(table: pd.DataFrame) -> str:
    """The table with its header on the first line, and an apostrophe before would-be formulas."""
    # Python writes the same digits as NumPy, in half the time.
    guarded = table.astype(dict.fromkeys(table.select_dtypes(include="float64"), object))
    for name in table.select_dtypes(include=["object", "string"]):
        text = table[name].astype("string")
        risky = text.str.match(_FORMULA_START) & ~text.str.fullmatch(_NUMBER)
        guarded[name] = text.mask(risky.fillna(False), "'" + text)
    names = guarded.columns.astype(str)
    guarded.columns = names.where(~names.str.match(_FORMULA_START), "'" + names)
    return guarded.to_csv(index=False, lineterminator="\n")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write ``csv_text`` as UTF-8, leaving any earlier file whole if this fails."""
    with replacing(path) as temporary:
        temporary.write_text(csv_text(table), encoding="utf-8", newline="")
