"""A place's assessment on two pages, shaped as the climate rationale of a funding proposal."""

import shlex
from collections.abc import Mapping
from functools import partial
from itertools import chain

from dashboard.reports.brief_figures import draw_climate, draw_provinces
from dashboard.reports.brief_tables import MOST_ROWS, crops, months, priorities
from dashboard.reports.document import (
    GUTTER,
    TEXT_WIDTH,
    Block,
    Chart,
    Entries,
    Entry,
    Heading,
    Paragraph,
    Report,
    Row,
    made_with,
)
from dashboard.reports.formats import FORMATS
from dashboard.reports.ground import BORDERS, OUTLINES
from dashboard.text import assessment as text
from dashboard.text import outlook, words
from data_pipelines.analysis.assessment.sectors import Sector
from data_pipelines.analysis.assessment.whole import SECTORS, Assessment
from data_pipelines.sources import decode_sources

#: As a share of GDP.
_TRIFLING = 1e-5
_HALF = (TEXT_WIDTH - GUTTER) / 2


def render_brief(assessment: Assessment, ending: str) -> bytes:
    """The file, as ".pdf" or ".docx"."""
    return FORMATS[ending].render(compose_brief(assessment)).content


def compose_brief(found: Assessment, zone_options: Mapping[str, str] | None = None) -> Report:
    """``zone_options`` are those of the command that read the user's boundaries."""
    spec = found.spec
    finding: list[Block] = [Paragraph(text.headline(found), "lead")]
    if warning := text.sea_warning(found):
        finding.append(Paragraph(warning))
    trust: list[Block] = [Paragraph(f"{text.GRADING} {text.basis(found)}", label="Confidence.")]
    return Report(
        kicker="Climate brief",
        title=found.area.region.full_name,
        subtitle=f"Costs and priorities for adaptation in {words.second_climate(spec)}",
        footer=made_with(),
        credit="",
        front=[Row([finding], tinted=True), *_climate(found), *_sectors(found)],
        body=[
            *_provinces(found),
            *_actions(found),
            Row([trust, [Paragraph(text.NOT_COVERED, label="Not covered.")]], tinted=True),
            Paragraph(_sources(found), "credit", "Sources."),
            Paragraph(_command(found, zone_options), "credit", "To reproduce:"),
        ],
        is_brief=True,
    )


def _climate(found: Assessment) -> list[Block]:
    note = "Lines are the mean of the CMIP6 climate models, grey for the past. "
    if len(found.weather["temperature"].estimated):
        note += "The dashed trend is estimated from records; no simulated year is drawn. "
        note += f"{outlook.WHERE_AVERAGED} "
    note += "The true uncertainty is wider than the band, above all for rain."
    said: list[list[Block]] = [
        [Paragraph(outlook.weather_finding(each, dated=False), label=f"{name.capitalize()}.")]
        for name, each in found.weather.items()
    ]
    chart = Chart("climate", "Past and projected climate", note, 6.4, partial(draw_climate, found))
    return [Heading("How the climate changes", 2), Row(said), chart]


def _sectors(found: Assessment) -> list[Block]:
    largest = max((abs(sector.figures["damage_total"]) for sector in found.ranked), default=1)

    def entry(sector: Sector) -> Entry:
        name, said, amount = SECTORS[sector.kind], text.finding(sector), text.amount(sector)
        if not sector.is_sound:
            return Entry(name, f"{amount}. {said}" if sector.figures.empty else said)
        figures = sector.figures
        bar = float(figures["damage_total"] / largest) if sector.is_ranked else 0.0
        sure = text.confidence(sector, figures)
        detail = f"{text.spread(sector, found.gdp)} {text.scope(sector)}".strip()
        return Entry(name, said, detail, amount, bar, figures["grade"], sure)

    return [Heading("What it costs without adaptation", 2), Entries([*map(entry, found.sectors)])]


def _is_material(found: Assessment) -> bool:
    """Whether the ranked sectors come to enough for their parts to be mapped and ranked."""
    size = sum(abs(sector.figures["damage_total"]) for sector in found.ranked)
    return size > 0 and not size < _TRIFLING * found.gdp


def _provinces(found: Assessment) -> list[Block]:
    table = found.by_province()
    heading, title, note = "The place", "The area assessed", BORDERS
    beside: list[Block] = []
    priced = table.dropna(subset="total") if len(table) > 1 and _is_material(found) else table[:0]
    if len(priced):
        heading, title = "Where it falls", "Cost for each person (USD a year)"
        beside, note = [priorities(found, priced)], f"Firm figures only. {BORDERS}"
    if _is_material(found):
        beside += crops(found, MOST_ROWS - len(priced) - 3 * len(beside))
    chart = Chart(
        "map", title, note, 9.2, partial(draw_provinces, found, table, len(priced) > 0), _HALF
    )
    return [Heading(heading, 2), Row([[chart], beside or [months(found)]])]


def _actions(found: Assessment) -> list[Block]:
    entries = []
    for number, sector in enumerate(found.actions, 1):
        assert sector.action
        figures = sector.action.figures
        worth = f"{text.gain(sector)} {text.waiting(found, sector)}".strip()
        title, sure = f"{number}. {SECTORS[sector.kind]}", text.confidence(sector, figures)
        entries.append(
            Entry(title, text.advice(sector), worth, grade=figures["grade"], confidence=sure)
        )
    blocks: list[Block] = [Heading("What should change, and what waiting costs", 2)]
    blocks += [Entries(entries, (19, 70, 24))] if entries else []
    if rest := text.no_advice(found) or "No change of plan is both firm and worth making." * (
        not entries
    ):
        blocks.append(Paragraph(rest))
    return blocks


def _sources(found: Assessment) -> str:
    sources = [source for sector in found.sectors for source in sector.result.sources]
    if found.stations and found.stations.cover_it:
        sources += decode_sources(found.stations.input_data.dataset.attrs["sources"])
    credits = {s.provider or s.title: s.terms.rstrip(".") for s in [*sources, OUTLINES]}
    named = (f"{name} ({terms})" if terms else name for name, terms in credits.items())
    return f"{'; '.join(named)}."


def _command(found: Assessment, zone_options: Mapping[str, str] | None) -> str:
    region, ahead = found.area.region, found.projection
    name, options = region.code, {"--pathway": str(ahead.pathway), "--period": str(ahead.period)}
    if region.level == "own":
        name, options = region.name, options | dict(zone_options or {"--boundaries": "FILE"})
    return shlex.join(["hdiv", "brief", name, *chain(*options.items()), "-o", "brief.pdf"])
