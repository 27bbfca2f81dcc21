"""How far the finding holds: sensitivity, data quality and the skill of the model."""

import pandas as pd

from dashboard.reports.document import Block, Column, Heading, Paragraph, Table
from dashboard.reports.subject import Subject
from dashboard.text import phrases, reruns, statements, words
from dashboard.text.crop_models import VERDICTS
from data_pipelines.analysis.sensitivity import Sensitivity
from data_pipelines.crops.base import MIN_SKILL
from data_pipelines.places.weights import REACH_KM

_PRINTED = 10


def sensitivity(subject: Subject) -> list[Block]:
    heading, found = Heading("Sensitivity", 2), subject.sensitivity
    if found is None:
        return []
    if not (verdict := reruns.robustness(found, subject.noun)):
        return [heading, Paragraph("No rerun with other periods or assumptions was possible here.")]
    trials = found.trials[found.trials["tested"] > 0]
    columns = [
        Column.of_text("Setting", trials["setting"], 2.4),
        Column.of_text("Changed to", reruns.values_tried(trials), 2.8),
        Column.of_counts(f"{subject.noun.capitalize()}s used", trials["tested"]),
        Column.of_counts("With a change", trials["changed"]),
    ]
    if len(subject.changed):
        columns.append(
            Column.of_counts(f"Of the original {len(subject.changed):,}", trials["kept"])
        )
    note = "One setting changes at a time."
    if subject.has_action and subject.states(subject.of_plan):
        columns.append(Column.of_numbers(f"Average cost ({subject.unit})", trials["cost"]))
        verdict += _span(found, subject)
    if failed := len(found.trials) - len(trials):
        note += f" {words.counted(failed, 'more rerun')} could use no {subject.noun} here."
    return [heading, Paragraph(verdict), Table("Sensitivity", "Each rerun", columns, note)]


def _span(found: Sensitivity, subject: Subject) -> str:
    influence, costs = found.influence(), found.trials["cost"]
    if influence.empty or influence.iloc[0] <= 0:
        return ""
    most = reruns.setting_name(influence.index[0])
    return (
        f" The average cost of keeping the old plan, {phrases.number(subject.figures['regret'])} "
        f"{subject.unit} as set, runs from {phrases.number(costs.min())} to "
        f"{phrases.number(costs.max())} in the reruns. {most} matters most."
    )


def data_quality(subject: Subject) -> list[Block]:
    rows, tested = subject.rows, subject.tested
    if rows.empty:
        return []
    blocks: list[Block] = []
    if len(tested) and not subject.result.is_simulated:
        blocks.append(Paragraph(_records(subject)))
    if len(left_out := rows[rows["regret"].isna()]):
        # Stations that are out for the same kind of reason differ only in its details.
        suspect, nouns = left_out["reason_code"] == "break", f"{subject.noun.capitalize()}s"
        kinds = left_out["reason"].mask(suspect, "Suspected break in the record")
        kinds[left_out["status"] == "too_few_years"] = "Too few years with the weather needed"
        groups = sorted(left_out["name"].groupby(kinds), key=lambda group: -len(group[1]))
        columns = [
            Column.of_text("Reason", [reason for reason, _ in groups], 3.5),
            Column.of_counts(nouns, [len(names) for _, names in groups]),
            Column.of_text("Which", [_some_names(names) for _, names in groups], 4.5),
        ]
        note = ""
        if suspect.any():
            note = (
                "A break is a sudden step in a station's record, as when it moves or its "
                "instrument or reporting changes. It would pass for a change in the weather."
            )
        blocks.append(Table("Left out", f"{nouns} that could not be used", columns, note, _PRINTED))
    return [Heading("Data quality", 2), *blocks] if blocks else []


def _some_names(names: pd.Series) -> str:
    shown = names.head(3).tolist()
    return words.listed(shown + [f"{len(names) - 3:,} more"] * (len(names) > 3))


def _records(subject: Subject) -> str:
    tested, figures = subject.tested, subject.figures

    def years(period: str) -> str:
        ends = dict.fromkeys(int(end) for end in tested[f"years_{period}"].agg(["min", "max"]))
        return " to ".join(map(str, ends))

    who = "The station used has" if len(tested) == 1 else f"The {len(tested):,} stations used have"
    text = (
        f"{who} {years('before')} of the first period's years and {years('after')} of the second's."
    )
    if pd.notna(figures["coverage"]):
        farmed = subject.weighting == "farmland" and "no_farmland" not in figures["flags"].split()
        ground = "farmland" if farmed else "land"
        share = f"{figures['coverage']:.0%}" if figures["coverage"] >= 0.01 else "Under 1%"
        text += f" {share} of the region's {ground} is within {REACH_KM:g} km of such a station."
    if len(subject.result.log):
        text += " The Excel report lists what was dropped or assumed in reading the dataset."
    return text


def model_skill(subject: Subject) -> list[Block]:
    result, decision = subject.result, subject.result.spec.decision
    countries = subject.tested["country"].unique()
    skills = result.crop_skills(countries[0] if len(countries) == 1 else "")
    notes = statements.notes(result)
    if result.sensitivity is None:
        notes.append(
            "This result was not rerun with other periods or assumptions. The Reports page can "
            "add the reruns, and so can “hdiv run --sensitivity”."
        )
    blocks: list[Block] = [Heading("The model", 2)]
    # The table of the harvest at risk gives each crop's skill.
    if not skills.empty and subject.harvests is None:
        blocks += _crop_skill(skills, subject)
    elif skills.empty and decision.has_action:
        notes.insert(
            0,
            "The model of costs follows from the assumptions in the appendix. It was not checked "
            "against observed costs, so it has no measured skill.",
        )
    blocks += [Paragraph(" ".join(notes))] if notes else []
    return blocks if len(blocks) > 1 else []


def _crop_skill(skills: pd.DataFrame, subject: Subject) -> list[Block]:
    national = skills["area_share"].notna().any()
    if national:
        skills = skills[skills["area_share"] > 0].sort_values("area_share", ascending=False)
    columns = [Column.of_text("Crop", skills.index, 1.2)]
    percents = {
        "area_share": "Share of the country's modelled cropland",
        "national_skill": "Swings explained in this country",
        "skill_years": "Swings explained worldwide",
        "skill_weighted": "Worldwide, weighted by production",
        "skill_swings": "Swings explained in countries left out",
    }
    for name, title in percents.items():
        if skills[name].notna().any():
            columns.append(Column.of_numbers(f"{title} (%)", 100 * skills[name], _tenths))
    verdicts = skills["has_skill"].map(VERDICTS)
    columns.append(Column.of_text("Verdict", verdicts, 0.9))
    skilled, where = int(skills["has_skill"].sum()), "in this country" if national else "worldwide"
    text = (
        "The crop model has some skill for "
        f"{skilled or 'none'} of the "
        f"{words.counted(len(skills), 'crop')} {where}. A change that rests on a crop with "
        "little skill is not evidence about farming."
    )
    note = (
        "The share of the harvests' swings from year to year that the model predicts in data that "
        "it was not fitted to (R²). At zero or below, it does no better than the long-run trend. "
        f"A few percent can be luck, so a crop needs over {MIN_SKILL:.0%} in a country unless it "
        "has skill worldwide, which the dashboard's Models page sets out."
    )
    return [Paragraph(text), Table("Crop skill", "Skill of the crop model", columns, note)]


def _tenths(value: float) -> str:
    return f"{round(value, 1) + 0:.1f}".replace("-", "−")
