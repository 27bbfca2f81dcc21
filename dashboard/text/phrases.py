"""Numbers and years in words, where no result or spec is needed. Plain text, like ``words``."""

import math

from data_pipelines.climate.pathways import PATHWAYS


def continued(sentence: str) -> str:
    """A sentence with its first letter in lower case."""
    return sentence[:1].lower() + sentence[1:]


def number(value: float) -> str:
    """Two significant digits, or all of a whole number from 100 on. No cost is known better."""
    if value == 0:
        return "0"
    if not 1e-6 <= abs(value) < 1e12:
        return f"{value:.1e}".replace("-", "−")
    decimals = max(0, 1 - math.floor(math.log10(abs(float(f"{value:.2g}")))))
    return f"{value:,.{decimals}f}".replace("-", "−")


def amount(value: float) -> str:
    """Two significant digits of a large number, such as "200 million"."""
    size = float(f"{abs(value):.2g}")
    for scale, word in ((1e9, " billion"), (1e6, " million"), (1, "")):
        if size >= scale:
            return f"{number(size / scale)}{word}"
    return number(size)


def period(years: str) -> str:
    """A period for a sentence or a legend. A long list of years is cut short."""
    parts = years.replace("-", "–").split(",")
    return ", ".join(parts if len(parts) <= 3 else [*parts[:2], "…", parts[-1]])


def under_pathway(years: str, pathway: str) -> str:
    """Such as "2041–2060 under low emissions (SSP1-2.6)"."""
    return f"{period(years)} under {continued(PATHWAYS[pathway])}"
