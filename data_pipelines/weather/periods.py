"""Periods as people write them: "1981-1999" or "1981,1983,1990-1995"."""

import re
from collections.abc import Iterable
from itertools import groupby

import xarray as xr

from data_pipelines.weather.dataset import variables_of


def parse_years(text: str) -> list[int]:
    """The years of a period, in order and each once."""
    years: set[int] = set()
    for part in text.split(","):
        found = re.fullmatch(r"\s*([12][0-9]{3})\s*(?:[-–—]\s*([12][0-9]{3})\s*)?", part)
        if not found:
            raise ValueError(
                f"'{part.strip()[:40]}' is not a year or a range of years. Write periods as "
                "1981-1999 or 1981,1983,1990-1995"
            )
        first, last = int(found[1]), int(found[2] or found[1])
        if last < first:
            raise ValueError(f"{first}-{last} ends before it starts")
        years.update(range(first, last + 1))
    return sorted(years)


def format_years(years: Iterable[int]) -> str:
    """The shortest text that ``parse_years`` reads as these years."""
    parts = []
    for _, run in groupby(enumerate(sorted(years)), key=lambda pair: pair[1] - pair[0]):
        first, *rest = (year for _, year in run)
        parts.append(f"{first}-{rest[-1]}" if rest else str(first))
    return ",".join(parts)


def _well_covered(dataset: xr.Dataset) -> range:
    """From the first to the last year in which at least half as many stations report as ever do."""
    reporting = (
        dataset[variables_of(dataset)].to_dataarray().notnull().any("variable").sum("station")
    )
    covered = dataset["year"].to_numpy()[reporting >= reporting.max() / 2]
    return range(covered[0], max(covered[-1], covered[0] + 1) + 1)


def suggested_periods(dataset: xr.Dataset) -> tuple[str, str]:
    """The first and last 20 well-covered years, or the halves of a shorter span."""
    span = _well_covered(dataset)
    half = len(span) // 2
    return format_years(span[:half][:20]), format_years(span[half:][-20:])


def latest_period(dataset: xr.Dataset) -> str:
    """The last 30 well-covered years."""
    return format_years(_well_covered(dataset)[-30:])
