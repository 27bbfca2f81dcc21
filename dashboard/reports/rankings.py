"""The provinces, countries and stations that have a finding, in order. The rest are counted."""

import pandas as pd

from dashboard.reports.document import Block, Column, Heading, Table
from dashboard.reports.subject import DAMAGE, Subject
from dashboard.text import grades, phrases, verdicts, words
from data_pipelines.places import geography

_PRINTED = 15


def parts(subject: Subject) -> list[Block]:
    """The provinces of a country, or the countries of a continent."""
    rows, is_country = subject.parts, subject.region.level == "country"
    # The world model's provinces are its stations.
    if len(rows) < 2 or (is_country and subject.result.is_simulated):
        return []
    rows = rows[rows["tested"] > 0]
    counts = rows["changed"].map("{:,}".format) + " of " + rows["tested"].map("{:,}".format)
    kind, kinds = ("Province", "Provinces") if is_country else ("Country", "Countries")
    more = {f"{subject.noun.capitalize()}s with a change": counts}
    return _ranking(subject, rows, (kind, kinds), rows["name"], more) if len(rows) > 1 else []


def stations(subject: Subject) -> list[Block]:
    rows, noun = subject.tested, subject.noun.capitalize()
    if len(rows) < 2:
        return []
    names = rows["name"] if subject.result.is_simulated else rows["name"] + " (" + rows.index + ")"
    if rows["country"].nunique() > 1:
        names = names + ", " + rows["country"].map(geography.country_name)
    advice = subject.advised["advice"].reindex(rows.index, fill_value="")
    title = "What to change" if subject.has_action else "The change"
    return _ranking(subject, rows, (noun, f"{noun}s"), names, {title: advice})


def _ranking(
    subject: Subject,
    rows: pd.DataFrame,
    nouns: tuple[str, str],
    names: pd.Series,
    more: dict[str, pd.Series],
) -> list[Block]:
    result, measure = subject.result, subject.measure
    values = verdicts.coloured(rows, result, measure).dropna()
    if values.empty or subject.is_uniform:
        return []
    rest = verdicts.of(rows, result, measure).drop(values.index).map(verdicts.LABELS).value_counts()
    in_all = measure == DAMAGE and rows["damage_total"][values.index].notna().all()
    found = rows.loc[values.index].sort_values(
        "damage_total" if in_all else measure.column, ascending=False, kind="stable"
    )
    columns = [Column.of_text(nouns[0], names[found.index], 2.8)]
    if in_all:
        columns.append(
            Column.of_numbers("In all (million USD a year)", found["damage_total"] / 1e6, _rounded)
        )
    what = "Damage" if measure == DAMAGE else "Cost"
    title = f"{what} ({subject.unit})" if subject.has_action else "Index"
    columns.append(Column.of_numbers(title, found[measure.column]))
    low, high = (found.get(f"{measure.column}_{end}") for end in ("low", "high"))
    if low is not None and high is not None and low.notna().any():
        columns.append(Column.of_ranges(words.range_label(result), low, high))
    graded = verdicts.graded(found, measure)
    columns.append(Column.of_text("Grade", graded["grade"].str.capitalize(), 1))
    for title, texts in more.items():
        if texts[found.index].any():
            columns.append(
                Column.of_text(title, texts[found.index], 2 if texts.str.len().max() < 25 else 4)
            )
    notes = ["A gain is negative."] if (values < 0).any() else []
    if len(medium := graded.query("grade == 'medium'")):
        notes.append(f"A medium grade is mostly because {grades.main_reason(medium)}.")
    if len(rest):
        counts = (f"{phrases.continued(label)}, {count:,}" for label, count in rest.items())
        notes.append(f"Not ranked: {'; '.join(counts)}.")
    title = f"{measure.label}, in {subject.place}"
    return [
        Heading(f"{nouns[1]} with a finding", 2),
        Table(nouns[1], title, columns, " ".join(notes), _PRINTED),
    ]


def _rounded(value: float) -> str:
    return phrases.number(float(f"{value:.2g}"))
