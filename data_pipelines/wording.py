"""Counts, sizes and years as a person says them."""

from collections.abc import Collection, Sequence


def listed(things: Sequence[str]) -> str:
    """As in "wind, rain and sun"."""
    return " and ".join(filter(None, [", ".join(things[:-1]), things[-1]]))


def counted(count: int, thing: str) -> str:
    """As in "1 file" and "2,500 files"."""
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def size_in_words(size: int) -> str:
    """A number of bytes to two figures, since it is an estimate."""
    rounded = float(f"{max(size, 1000):.2g}")
    scale, unit = next(
        pair for pair in [(1e9, "GB"), (1e6, "MB"), (1e3, "kB")] if rounded >= pair[0]
    )
    return f"{rounded / scale:g} {unit}"


def years_in_words(first: int, last: int) -> str:
    """As in "1981-2020" and "2019"."""
    return str(first) if first == last else f"{first}-{last}"


def spanned(values: Collection[float]) -> str:
    """Such as "2.6" or "2.6 to 30", to two digits."""
    ends = (f"{float(f'{end:.2g}'):g}" for end in (min(values), max(values)))
    return " to ".join(dict.fromkeys(ends))
