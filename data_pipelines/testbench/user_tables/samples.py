"""From tables to the numbers that a test is given, with a sentence for all that is left out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from data_pipelines.errors import Remedy, UserError
from data_pipelines.testbench.questions import Question
from data_pipelines.testbench.user_tables.columns import Table, quoted


@dataclass(frozen=True, eq=False)
class Samples:
    """The numbers to test. ``y`` is None for a model that is fitted to ``x`` itself."""

    names: list[str]
    x: pd.DataFrame
    y: pd.DataFrame | None
    #: What was left out, and why.
    notes: list[str] = field(default_factory=list)
    #: Reasons to doubt the verdict.
    warnings: list[str] = field(default_factory=list)

    @property
    def frames(self) -> list[pd.DataFrame]:
        return [self.x] if self.y is None else [self.x, self.y]


def choose(
    question: Question,
    tables: Sequence[Table],
    columns: Sequence[str],
    against: Sequence[str],
    drop_missing: bool,
) -> Samples:
    """Select the samples from one or two tables. By default all measurements are used."""
    if len(tables) == 2 and tables[0].name == tables[1].name:
        tables = [
            replace(table, name=f"{table.name} ({which})")
            for table, which in zip(tables, ("first", "second"), strict=True)
        ]
    if question == "independence":
        return _paired(tables[0], tables[-1], columns, against, drop_missing)
    return _matched(tables, columns, drop_missing)


def shared_columns(tables: Sequence[Table]) -> list[str]:
    """The columns of numbers that all tables have, as the first spells them."""
    first, *others = _named_alike(tables)
    return [
        name
        for name in first.columns
        if all((own := t.find(name)) and own not in t.unusable for t in (first, *others))
    ]


def shared_measurements(tables: Sequence[Table]) -> list[str]:
    """The shared columns to test by default."""
    shared, tables = shared_columns(tables), _named_alike(tables)
    measured = [name for name in shared if all(t.find(name) not in t.labels for t in tables)]
    only_labels = any(t.measurements[0] in t.labels for t in tables)
    if not (found := shared if only_labels else measured):
        raise UserError(
            "The tables have no column of measurements in common: "
            + "; ".join(f"{table.name} has {quoted(table.measurements)}" for table in tables)
            + ". Give the same quantity the same name in both."
        )
    return found


def _matched(tables: Sequence[Table], columns: Sequence[str], drop_missing: bool) -> Samples:
    """The same columns of one or two tables, matched by name."""
    notes = [note for table in tables for note in table.notes]
    if len({table.has_header for table in tables}) > 1:
        notes.append("The columns are matched by their order.")
    wanted, tables = columns or shared_measurements(tables), _named_alike(tables)
    names = list(dict.fromkeys(map(tables[0].require, wanted)))
    frames, warnings, shared = [], [], shared_columns(tables)
    for table in tables:
        own = [table.require(name) for name in names]
        frame = table.values(own, keep_missing=drop_missing).set_axis(names, axis=1)
        frames.append(frame.dropna())
        notes += _dropped(len(frame) - len(frames[-1]), f"rows of {table.name}", len(frame))
        notes += _left_out(table, own)
        warnings += _about_labels(table, own)
        lone = [name for name in table.measurements if tables[0].find(name) not in shared]
        if lone and not columns:
            raise UserError(
                f"Only {table.name} has numbers for {quoted(lone)}. Give both tables the same "
                "columns.",
                Remedy("test_columns"),
            )
        if lone:
            warnings.append(f"Only {table.name} has numbers for {quoted(lone)}: not tested.")
    x, y = frames[0], frames[1] if len(frames) > 1 else None
    return Samples([table.name for table in tables], x, y, _once(notes), _once(warnings))


def _paired(
    first: Table, second: Table, columns: Sequence[str], against: Sequence[str], drop_missing: bool
) -> Samples:
    """Columns of two tables, or of one table given twice, whose rows belong together."""
    if len(first) != len(second):
        raise UserError(
            f"To be related, rows must come in pairs, but {first.name} has {len(first):,} and "
            f"{second.name} has {len(second):,}. Give both the same rows in the same order."
        )
    right = _once([second.require(name) for name in against or second.measurements])
    others = [name for name in first.measurements if first is not second or name not in right]
    left = _once([first.require(name) for name in columns or others])
    if not left or (first is second and set(left) & set(right)):
        raise UserError("Each side needs columns of its own.", Remedy("against"))
    x, y = (t.values(c, keep_missing=drop_missing) for t, c in ((first, left), (second, right)))
    whole = ~(x.isna().any(axis=1).to_numpy() | y.isna().any(axis=1).to_numpy())
    notes = first.notes + second.notes + _dropped(int((~whole).sum()), "pairs of rows", len(x))
    warnings = _about_pairing(first, second, x, y)
    for table, own in (
        [(first, left + right)] if first is second else [(first, left), (second, right)]
    ):
        notes += _left_out(table, own)
        warnings += _about_labels(table, own)
    return Samples([first.name, second.name], x[whole], y[whole], _once(notes), _once(warnings))


def _named_alike(tables: Sequence[Table]) -> Sequence[Table]:
    """A table without a header takes the names of one that has the same number of columns."""
    if all(table.has_header for table in tables):
        return tables
    if len({len(table.columns) for table in tables}) > 1:
        raise UserError(
            "Without a header, columns are matched by their order, but "
            + " and ".join(f"{table.name} has {len(table.columns)}" for table in tables)
            + ". Add a first row that names the columns."
        )
    names, renamed = max(tables, key=lambda table: table.has_header).columns, []
    for table in tables:
        at = dict(zip(table.sheet.cells, names, strict=True))
        header = [at.get(position, "") for position in range(len(table.sheet.header))]
        renamed.append(replace(table, sheet=replace(table.sheet, header=header)))
    return renamed


def _left_out(table: Table, used: list[str]) -> list[str]:
    """Notes on the columns that were left out, by reason, unless the user left them out."""
    by_reason = defaultdict(list)
    for name, reason in (table.unusable | table.labels).items():
        if name not in used:
            by_reason[reason].append(name)
    return [
        f"Left out, because {'it' if len(names) == 1 else 'each'} {reason}: {quoted(names)}."
        for reason, names in by_reason.items()
    ]


def _dropped(count: int, what: str, total: int) -> list[str]:
    return [f"Left out for a missing value: {count:,} of {total:,} {what}."] if count else []


def _about_labels(table: Table, used: list[str]) -> list[str]:
    return [
        f"'{name}' {reason}. Such a column can decide the verdict without meaning anything."
        for name, reason in table.labels.items()
        if name in used
    ]


def _about_pairing(first: Table, second: Table, x: pd.DataFrame, y: pd.DataFrame) -> list[str]:
    warnings = [
        f"'{a}' and '{b}' hold the same numbers, so the two sides are bound to be related."
        for a, b in ((a, second.find(a)) for a in x)
        if b in y and x[a].nunique() > 1 and np.array_equal(x[a], y[b], equal_nan=True)
    ]
    for name in first.unusable | first.labels if first.has_header else ():
        if (own := second.find(name)) and (odd := first.texts(name) != second.texts(own)).any():
            return [
                *warnings,
                f"Rows are paired by their order, but '{name}' differs between the tables, first "
                f"in {first.sheet.row_place(int(odd.argmax()))}. Check that they belong together.",
            ]
    if not np.array_equal(np.diff(x.index), np.diff(y.index)):
        warnings.append(
            "Rows are paired by their order, and the tables have empty or skipped rows in "
            "different places. Check that they belong together."
        )
    return warnings


def _once(items: list[str]) -> list[str]:
    return list(dict.fromkeys(items))
