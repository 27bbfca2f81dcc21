"""The pages behind the finding: the region's costs, its harvests and its weather."""

from functools import partial

import pandas as pd

from dashboard.reports import charts
from dashboard.reports.document import Block, Chart, Column, Heading, Paragraph, Table
from dashboard.reports.subject import DAMAGE, Subject
from dashboard.text import harvests as harvest_words
from dashboard.text import phrases, standards, totals, words
from dashboard.text.measures import MEASURES
from data_pipelines.decisions.any_change import change_in_words

_CROP_WIDTHS = {"Season": 2.3, "Range": 1.6, "Area (ha)": 1.3}


def _averaged(subject: Subject) -> str:
    if len(subject.tested) == 1:
        return f"{words.at(subject.result).capitalize()} {subject.tested['name'].iloc[0]}"
    return f"On average over the {len(subject.tested):,} {subject.noun}s"


def weather(subject: Subject) -> list[Block]:
    inputs, rows, spec = subject.result.inputs, subject.tested, subject.result.spec
    means = {
        period: [rows[f"{name}_{period}"].mul(subject.weights).sum() for name in inputs]
        for period in ("before", "after")
    }
    nouns = f"{subject.noun.capitalize()}s"
    about = [subject.result.variables[name] for name in inputs]
    shifts = [change_in_words(*each) for each in zip(inputs, about, *means.values(), strict=True)]
    names = words.period_names(spec)
    second = "the what-if" if spec.scenario else names["after"]
    same = [f"about the same {variable.in_sentence}" for variable in about]
    change = words.listed([shift or still for shift, still in zip(shifts, same, strict=True)])
    text = f"{_averaged(subject)}, {second} against {names['before']}: {change}."
    labels = [variable.label + charts.in_unit(variable, subject) for variable in about]
    moves = [rows[f"{name}_after"] - rows[f"{name}_before"] for name in inputs]
    columns = [
        Column.of_text("Weather", labels, 2.4),
        Column.of_numbers(f"Mean, {names['before']}", means["before"], _weather_number),
        Column.of_numbers(f"Mean, {names['after']}", means["after"], _weather_number),
        Column.of_numbers("Change", [move.mul(subject.weights).sum().round(9) for move in moves]),
    ]
    title = f"Each {subject.noun}'s mean weather in the two periods"
    if len(rows) > charts.NAMED_STATIONS:
        title = f"{nouns} by the change in their mean weather"
    if len(rows) > 1:
        columns += [
            Column.of_counts(f"{nouns} with a rise", [(move > 1e-9).sum() for move in moves]),
            Column.of_counts(f"{nouns} with a fall", [(move < -1e-9).sum() for move in moves]),
        ]
    drawing = partial(charts.draw_weather, subject)
    return [
        Heading("The weather in the two periods", 2),
        Paragraph(text),
        Table("Weather", f"The weather that this analysis reads, in {subject.place}", columns),
        *[Chart("weather", title, "", charts.weather_height(subject), drawing)] * (len(rows) > 1),
    ]


def _weather_number(value: float) -> str:
    return f"{value:,.{0 if abs(value) >= 1000 else 1 if abs(value) >= 30 else 2}f}".replace(
        "-", "−"
    )


def costs(subject: Subject) -> list[Block]:
    """The region's costs that their grades allow, its totals, and the standard in force."""
    figures, result = subject.figures, subject.result
    if not subject.has_action:
        if not subject.states(subject.of_plan):
            return []
        size = f"{_averaged(subject)}, the index is {phrases.number(figures['h_divergence'])}."
        said = f"{size} {_test(subject)}".strip()
        return [Heading("How large the change is", 2), Paragraph(said)]
    names = ["damage", "regret", "impact", "information_value", "h_divergence"]
    names = [n for n in names if pd.notna(figures[n]) and subject.states(MEASURES[n])]
    omitted = ["information_value"] * (result.members is None)
    findings = totals.findings if subject.states(DAMAGE) else standards.findings
    paragraphs = findings(figures, result)
    if subject.harvests is not None:  # the harvest at risk is the damage, by the hectare grown
        omitted += ["damage", "impact"]
        paragraphs = [totals.waiting(figures, result)] * standards.is_sound(figures)
    names = [name for name in names if name not in omitted]
    if not names:
        return []
    columns = [
        Column.of_text("Measure", [MEASURES[name].label for name in names], 1.7),
        Column.of_numbers(f"Amount ({subject.unit})", figures[names]),
    ]
    lows, highs = (figures.reindex([f"{n}_{end}" for n in names]) for end in ("low", "high"))
    if lows.notna().any():
        columns.append(Column.of_ranges(words.range_label(result), lows, highs))
    if figures["stake"] > 0:
        shares = 100 * figures[names] / figures["stake"]
        columns.append(Column.of_numbers(f"Percent of {result.spec.decision.stake}", shares))
    columns.append(Column.of_text("Meaning", [MEASURES[name].explanation for name in names], 4.4))
    title = f"{_averaged(subject)}, what the change costs"
    return [
        Heading("What the change costs", 2),
        *map(Paragraph, filter(None, paragraphs)),
        Table("Costs", title, columns, _test(subject) * ("h_divergence" in names)),
    ]


def _test(subject: Subject) -> str:
    figures = subject.figures
    if pd.isna(figures["p_value"]):
        return ""
    what = "a cost of one plan for both periods" if subject.has_action else "an index"
    verdict = phrases.continued(words.STATUS_LABELS[subject.verdict])
    return (
        f"Chance alone gives {what} above {phrases.number(figures['chance_level'])} "
        f"{subject.result.unit} one time in twenty. Verdict: {verdict} "
        f"(p = {phrases.number(figures['p_value'])}; q = {phrases.number(figures['q_value'])}, "
        "where 0.10 or less counts as detected)."
    )


def harvest(subject: Subject) -> list[Block]:
    """The harvest at risk, crop by crop."""
    found, result = subject.harvests, subject.result
    if found is None:
        return []
    table = harvest_words.crop_table(result, found).reset_index()
    table = table.drop(columns="Irrigated", errors="ignore")  # for want of room
    columns = [
        Column.of_text(str(name), texts, _CROP_WIDTHS.get(str(name), 1.15))
        for name, texts in table.items()
    ]
    said = [harvest_words.headline(result, found, subject.place)]
    said += harvest_words.findings(result, found)
    note = " ".join(harvest_words.caveats(result, found))
    return [
        Heading("The harvest at risk", 2),
        Paragraph(" ".join(said)),
        Table("Harvests", f"The crops of {subject.place}", columns, note),
    ]
