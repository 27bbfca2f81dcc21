"""The measurements behind the manual's tables, one CSV file to a table."""

from pathlib import Path

import pandas as pd

FOLDER = Path(__file__).with_name("tables")


def recorded(table: str) -> list[dict[str, str]]:
    path = FOLDER / f"{table}.csv"
    return pd.read_csv(path, dtype=str).fillna("").to_dict("records") if path.exists() else []


def record(table: str, row: dict[str, str]) -> None:
    """Show a row, and store it in place of any that has the same first cell."""
    print(", ".join(f"{heading}: {cell}" for heading, cell in row.items()), flush=True)
    rows = {next(iter(each.values())): each for each in [*recorded(table), row]}
    pd.DataFrame(rows.values()).to_csv(FOLDER / f"{table}.csv", index=False, lineterminator="\n")
