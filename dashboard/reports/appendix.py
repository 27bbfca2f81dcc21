"""The appendix: method, assumptions, sources and licences, and how to reproduce the report."""

from collections.abc import Mapping
from typing import Any

from dashboard.reports.document import Block, Bullets, Column, Heading, Paragraph, Table
from dashboard.reports.ground import OUTLINES
from dashboard.reports.recipe import recipe
from dashboard.reports.subject import Subject
from data_pipelines.places.weights import REACH_KM
from data_pipelines.results.result import NEGLIGIBLE
from data_pipelines.sources import Source

_FARMLAND = Source(
    "MODIS land cover MCD12C1 v006 for 2019, for farmland weights",
    "Friedl and Sulla-Menashe, NASA LP DAAC",
    url="doi:10.5067/MODIS/MCD12C1.006",
)
_ORIGINS = {
    "what-if": (
        "What-ifs.",
        "A what-if's second period was not observed. It shows what would follow from that "
        "weather, so it has no p-values and no ranges.",
    ),
    "projection": (
        "The projection.",
        "Each climate model's change is applied to the first period's own years, so no luck of "
        "the weather enters the difference. The new plan is the one that does best over all the "
        "models together. A range holds the middle 90% of them.",
    ),
    "estimated": (
        "The estimated change.",
        "The past change in climate is estimated from records, and applied to the first period's "
        "years in many draws. A range holds the middle 90% of them.",
    ),
}


def appendix(subjects: list[Subject]) -> list[Block]:
    blocks: list[Block] = [Heading("Appendix", new_page=True), Heading("Method", 2)]
    blocks += [Paragraph(text, label=label) for label, text in _method(subjects).items()]
    if tables := [table for subject in subjects for table in _assumptions(subject)]:
        blocks += [Heading("Assumptions", 2), *tables]
    sources = [source for subject in subjects for source in subject.result.sources]
    sources += [OUTLINES] + [_FARMLAND] * any(s.weighting == "farmland" for s in subjects)
    credits = [
        f"{str(source).rstrip('.')}. {source.url}".strip() for source in dict.fromkeys(sources)
    ]
    blocks += [Heading("Sources and licences", 2), Bullets(credits)]
    return [*blocks, Heading("How to reproduce this report", 2), *recipe(subjects)]


def _method(subjects: list[Subject]) -> dict[str, str]:
    method = {
        "The comparison.": (
            "For each place, a model gives the loss of every possible choice in every "
            "year, and the best choice of a period is the one with the smallest mean loss. The "
            "cost of keeping the old plan is what the first period's best choice loses in the "
            "second, beyond what the second's own best choice does. The damage adds what even "
            "the best choice cannot avoid. The cost of one plan for both "
            "periods is the H-divergence of Zhao et al., “Comparing Distributions by Measuring "
            "Differences that Affect Decision Making” (ICLR 2022). A cost under "
            f"{100 * NEGLIGIBLE:g}% of what is at stake is called negligible."
        )
    }
    if not all(subject.has_action for subject in subjects):
        method["Without a decision."] = (
            "The index of change in the weather is the H-divergence for a kernel loss, which is "
            "the squared maximum mean discrepancy (MMD²) between the two periods' years."
        )
    if observed := [subject.result.spec for subject in subjects if subject.is_observed]:
        allowed = all(spec.serial_correlation == "adjust" for spec in observed)
        method["The test."] = (
            "Any two runs of years differ by chance. So the years are dealt to the two periods at "
            "random many times, and the p-value is the share of those shuffles with as large an "
            "H-divergence as the real one. "
            + "The test allows for neighbouring years being alike. "
            * allowed
            + "The q-value allows for the number of places tested (Benjamini and Hochberg), and a "
            "change is detected when it is 0.10 or less: up to about one detection in ten may be a "
            "false alarm. A station is judged among all stations of the dataset, so its verdict is "
            "the same in every report."
        )
        method["The ranges."] = (
            "A likely range is a 90% range from drawing each period's years again at random. It "
            "covers the sampling of weather, not the error of the model. A range above zero is no "
            "proof of a change, since chance alone makes these costs positive."
        )
    origins = {subject.result.origin for subject in subjects}
    method |= {label: text for origin, (label, text) in _ORIGINS.items() if origin in origins}
    method["Grades."] = (
        "Named checks grade each finding: whether the climate models agree, the model's skill, "
        "how much of the region has data, and whether neighbours share a station's change. A "
        "finding graded low or none is never stated, ranked or advised. Its numbers are in the "
        "Excel report's data sheets."
    )
    if simulated := [subject for subject in subjects if subject.result.is_simulated]:
        method["Simulated years."] = (
            "The world model draws years for each province from its estimated climate. No such "
            "year was observed. A region's figure is a weighted mean of its provinces, and its "
            "total is their sum."
        )
    if len(simulated) == len(subjects):
        return method
    method["Regions."] = (
        "A region's figure is a weighted mean of its stations. With area or farmland weights, a "
        f"station stands for the land nearer to it than to any other, up to {REACH_KM:g} km, so "
        "that a cluster of stations does not outvote the rest."
    ) + bool(observed) * (
        " The region's range and test draw the same years at all its stations, since neighbours "
        "share their weather. So a region can have a change that no single station shows."
    )
    return method


def _setting(value: Any, choices: Mapping[Any, str] | None, unit: str) -> str:
    if isinstance(value, Mapping | list | tuple):
        pairs = isinstance(value, Mapping)
        items = [f"{key}: {value[key]}" if pairs else str(key) for key in value]
        return f"{', '.join(items)} {unit}".strip() if items else "Not set"
    if choices and value in choices:
        return choices[value]
    if value is None or isinstance(value, bool):
        return {None: "Not set", True: "Yes", False: "No"}[value]
    text = f"{value:,.10g}" if isinstance(value, int | float) else str(value)
    return f"{text}{'' if unit == '%' else ' '}{unit}".strip()


def _assumptions(subject: Subject) -> list[Table]:
    decision = subject.result.spec.decision
    parameters = decision.parameters()
    if not parameters:
        return []
    values = [_setting(getattr(decision, n), p.choices, p.unit) for n, p in parameters.items()]
    defaults = type(decision).model_fields
    origins = [
        about.source if getattr(decision, name) == defaults[name].default else "Set by the analyst"
        for name, about in parameters.items()
    ]
    columns = [
        Column.of_text("Assumption", [about.label for about in parameters.values()], 2),
        Column.of_text("Value", values, 1.8),
        Column.of_text("Source", origins, 5),
    ]
    return [Table(f"{subject.tag}Assumptions", subject.name, columns)]
