"""The pages behind the finding: the region's figures, the weather, and the rankings."""

from functools import partial

import pandas as pd

from dashboard.reports import charts
from dashboard.reports.document import Block, Chart, Column, Heading, Paragraph, Table
from dashboard.reports.subject import Subject
from dashboard.text import words
from dashboard.text.measures import MEASURES
from data_pipelines.decisions.any_change import change_in_words
from data_pipelines.places import geography

_PRINTED = 15
_SHORT_FLAGS = {
    "one_station": "one station",
    "dominant_station": "mostly one station",
    "thin_coverage": "thin coverage",
}
_RANGE = "Likely range (90%)"


def _averaged(subject: Subject) -> str:
    if len(subject.tested) == 1:
        return f"At {subject.tested['name'].iloc[0]}"
    return f"On average over the {len(subject.tested):,} stations"


def weather(subject: Subject) -> list[Block]:
    inputs, rows, spec = subject.result.inputs, subject.tested, subject.result.spec
    means = {
        period: [rows[f"{name}_{period}"].mul(subject.weights).sum() for name in inputs]
        for period in ("before", "after")
    }
    about = [subject.result.variables[name] for name in inputs]
    shifts = [change_in_words(*each) for each in zip(inputs, about, *means.values(), strict=True)]
    names = words.period_names(spec)
    second = "the scenario" if subject.scenario else names["after"]
    same = [f"about the same {variable.in_sentence}" for variable in about]
    change = words.listed([shift or still for shift, still in zip(shifts, same, strict=True)])
    text = f"{_averaged(subject)}, {second} against {names['before']}: {change}."
    if subject.has_action:
        text += (
            " A change in the weather need not change the best choice, and the choice can change "
            "with the swings between years while the average stays."
        )
    labels = [variable.label + charts.in_unit(variable, subject) for variable in about]
    moves = [rows[f"{name}_after"] - rows[f"{name}_before"] for name in inputs]
    columns = [
        Column.of_text("Weather", labels, 2.4),
        Column.of_numbers(f"Mean, {names['before']}", means["before"], _weather_number),
        Column.of_numbers(f"Mean, {names['after']}", means["after"], _weather_number),
        Column.of_numbers("Change", [move.mul(subject.weights).sum().round(9) for move in moves]),
    ]
    title = "Each station's mean weather in the two periods"
    if len(rows) > charts.NAMED_STATIONS:
        title = "Stations by the change in their mean weather"
    if len(rows) > 1:
        columns += [
            Column.of_counts("Stations with a rise", [(move > 1e-9).sum() for move in moves]),
            Column.of_counts("Stations with a fall", [(move < -1e-9).sum() for move in moves]),
        ]
    drawing = partial(charts.draw_weather, subject)
    return [
        Heading("How the weather changed", 2),
        Paragraph(text),
        Table("Weather", f"The weather that this analysis reads, in {subject.place}", columns),
        Chart("weather", title, "", charts.weather_height(subject), drawing),
    ]


def _weather_number(value: float) -> str:
    return f"{value:,.{0 if abs(value) >= 1000 else 1 if abs(value) >= 30 else 2}f}".replace(
        "-", "−"
    )


def costs(subject: Subject) -> list[Block]:
    """The three costs, with ranges, and the test of the region."""
    figures, decision, unit = subject.figures, subject.result.spec.decision, subject.terms.unit
    if not subject.has_action:
        size = f"{_averaged(subject)}, the index is {words.number(figures['h_divergence'])}."
        return [
            Heading("How large the change is", 2),
            Paragraph(f"{size} {_test(subject)}".strip()),
        ]
    names = ["regret", "impact", "h_divergence"]
    columns = [
        Column.of_text("Measure", [MEASURES[name].label for name in names], 1.7),
        Column.of_numbers(f"Amount ({unit})", figures[names]),
    ]
    if pd.notna(figures["regret_low"]):
        lows, highs = (figures[[f"{name}_{end}" for name in names]] for end in ("low", "high"))
        columns.append(Column.of_ranges(_RANGE, lows, highs))
    if figures["stake"] > 0:
        shares = 100 * figures[names] / figures["stake"]
        columns.append(Column.of_numbers(f"Percent of {decision.stake}", shares))
    columns.append(Column.of_text("Meaning", [MEASURES[name].explanation for name in names], 4.4))
    impact = figures["impact"]
    amount = f"{words.number(abs(impact))} {unit} {'worse' if impact > 0 else 'better'} off"
    text = (
        f"{_averaged(subject)}, and with the best {decision.choice} in each period, the "
        f"{'scenario' if subject.scenario else 'second period'} is "
        f"{amount if impact else 'no better or worse off'} than the first period."
    )
    if figures["impact_low"] < 0 < figures["impact_high"]:
        text += " The range includes zero, so the direction is not certain."
    if figures["regret"] > 0:
        text += (
            f" Keeping the old plan loses {words.number(figures['regret'])} {unit} against that."
        )
    return [
        Heading("What the change costs", 2),
        Paragraph(text),
        Table(
            "Costs", f"Three ways to count the change in {subject.place}", columns, _test(subject)
        ),
    ]


def _test(subject: Subject) -> str:
    figures = subject.figures
    if pd.isna(figures["p_value"]):
        return ""
    what = "a cost of one plan for both periods" if subject.has_action else "an index"
    return (
        f"Chance alone gives {what} above {words.number(figures['chance_level'])} "
        f"{subject.result.unit} one time in twenty. Verdict: {subject.verdict(figures).lower()} "
        f"(p = {words.number(figures['p_value'])}; q = {words.number(figures['q_value'])}, "
        "where 0.10 or less counts as detected)."
    )


def _ranked(rows: pd.DataFrame, changed: pd.Series, subject: Subject) -> pd.DataFrame:
    order = ["changed", subject.terms.column]
    return rows.assign(changed=changed).sort_values(order, ascending=False, kind="stable")


def _sizes(rows: pd.DataFrame, subject: Subject) -> list[Column]:
    terms = subject.terms
    title = f"Cost ({terms.unit})" if subject.has_action else "Index"
    columns = [Column.of_numbers(title, rows[terms.column])]
    if not subject.scenario:
        ends = rows[f"{terms.column}_low"], rows[f"{terms.column}_high"]
        columns.append(Column.of_ranges(_RANGE, *ends))
    return columns


def _ranking_chart(rows: pd.DataFrame, kinds: str, subject: Subject) -> list[Block]:
    rows = rows.dropna(subset=subject.terms.column)
    if len(rows) < 2 or not rows[subject.terms.column].any():
        return []
    top = rows.head(_PRINTED)
    which = f"the {len(rows):,} {kinds} with data"
    if len(top) < len(rows):
        which = f"the first {len(top)} of {which}"
    drawing = partial(charts.draw_ranking, subject, top)
    title = f"{subject.terms.measure}, for {which}"
    return [Chart(kinds, title, "", charts.rows_height(len(top)), drawing)]


def _order(subject: Subject) -> str:
    what = "cost of keeping the old plan" if subject.has_action else "size of the change"
    if subject.scenario:
        return f"In order of the {what}."
    return (
        f"Those with a detected change come first, in order of the {what}. The numbers of the rest "
        "could be chance, and where ranges overlap the order is not certain."
    )


def _has_parts(subject: Subject) -> bool:
    return len(subject.parts) > 1 and (subject.parts["tested"] > 0).sum() > 1


def _short_flags(flags: str) -> str:
    """The flags that bear on a region's coverage, without their details."""
    said = [text for code, text in _SHORT_FLAGS.items() if code in flags.split()]
    return words.capitalised("; ".join(said))


def parts(subject: Subject) -> list[Block]:
    """The provinces of a country, or the countries of a continent."""
    if not _has_parts(subject):
        return []
    rows = subject.parts.assign(stations_changed=subject.parts["changed"])
    found = rows["changed"] > 0 if subject.scenario else rows["status"] == "detected"
    rows = _ranked(rows, found, subject)
    kind, kinds = ("Country", "countries")
    if subject.region.level == "country":
        kind, kinds = ("Province", "provinces")
    columns = [
        Column.of_text(kind, rows["name"], 1.9),
        Column.of_text("Verdict", [subject.verdict(row) for _, row in rows.iterrows()], 2),
        *_sizes(rows, subject),
        Column.of_counts("Stations used", rows["tested"]),
        Column.of_counts("With a change", rows["stations_changed"]),
        Column.of_text("Caution", rows["flags"].map(_short_flags), 2.3),
    ]
    note = f"{kinds.capitalize()} without a station are not listed."
    return [
        Heading(f"Ranking of {kinds}", 2),
        Paragraph(_order(subject)),
        *_ranking_chart(rows, kinds, subject),
        Table(kinds.capitalize(), f"The {kinds} of {subject.place}", columns, note, _PRINTED),
    ]


def stations(subject: Subject) -> list[Block]:
    rows = subject.tested
    rows = _ranked(rows, rows.index.isin(subject.changed.index), subject)
    names = rows["name"] + " (" + rows.index + ")"
    if rows["country"].nunique() > 1:
        names += ", " + rows["country"].map(geography.country_name)
    verdicts = rows["changed"].map({True: "changed", False: "same"}).map(subject.terms.marks)
    advice = words.advice(rows).map(words.capitalised)
    doubts = rows["caution"].where(rows["changed"], "")
    notes = [". ".join(filter(None, pair)) for pair in zip(advice, doubts, strict=True)]
    columns = [
        Column.of_text("Station", names, 2.3),
        Column.of_text("Verdict", verdicts, 2.2),
        *_sizes(rows, subject),
    ]
    if any(notes):
        title = "What to change" if subject.has_action else "The change"
        columns.append(Column.of_text(title, notes, 4.6))
    several = len(rows) > 1
    return [
        Heading("Ranking of stations" if several else "The station", 2),
        *([Paragraph(_order(subject))] if several else []),
        *([] if _has_parts(subject) else _ranking_chart(rows, "stations", subject)),
        Table("Stations", f"The result by station in {subject.place}", columns, "", _PRINTED),
    ]
