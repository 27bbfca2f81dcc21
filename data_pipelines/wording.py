"""Counts, sizes and years as a person says them."""

#: How two kinds of reason and caution begin. Pages and reports know them by these words, in results
#: saved by any release, so they must not change.
SUSPECTED_BREAK = "Suspected break"
NO_SKILL = "The crop model has no skill"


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
