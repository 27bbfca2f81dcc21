"""Ways to damage good input. HDIV_FUZZ=10 runs ten times as many examples."""

import os
from contextlib import contextmanager

import h5py
import numpy as np
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from data_pipelines.errors import UserError

ODD_NUMBERS = [0, -1, 1, 0.5, 13, 1999, 1e9, 1e-320, 1e308, -1e308, 2**63, 10**400, np.inf, np.nan]
ODD_TEXTS = [
    *["", " ", "0", "-1", "1,5", "1.234,5", "1e400", "nan", "-inf", "9" * 30, "-999", "T", "½"],
    *["²", "١٢", "0000-00-00", "2019-02-30", "31/12/99", "9999-12-31", "2019-13", "20190101"],
    *['"', "'", "\0", "\r", "\n", ";", "\t", "=1+1", "{}", "[]", "(", "\\", "é", "\U0001f327"],
    *["station", "date", "year", "month", "lat", "name", "DATE", "TMAX", "Value", "temp (°F)"],
]
#: Hypothesis favours small integers, and a place in a file should be anywhere.
PLACES = st.integers(0, 2**32).map(lambda seed: np.random.default_rng(seed).random())


def seeded(examples):
    return settings(
        max_examples=examples * int(os.environ.get("HDIV_FUZZ", "1")),
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


@contextmanager
def result_or_refusal():
    """Passes a result, or a UserError that is a sentence or a few and names no folder."""
    try:
        yield
    except UserError as error:
        message = str(error)
    else:
        return
    assert 15 < len(message) < 5000, message[:200]
    assert "/pytest-" not in message, message


def at(items, place):
    return items[int(place * len(items))]


def _spliced(content, place, length, insert):
    start = int(place * len(content))
    return content[:start] + insert + content[start + length :]


@st.composite
def damaged_bytes(draw, content):
    """A few bytes overwritten, dropped or added, or the end cut off."""
    for _ in range(draw(st.integers(1, 3))):
        insert = draw(st.binary(min_size=1, max_size=4))
        length = draw(st.sampled_from([len(insert)] * 5 + [0, 40, len(content)]))
        content = _spliced(content, draw(PLACES) ** 2, length, insert)
    return content


@st.composite
def damaged_table(draw, text):
    """Odd cells, columns and lines. The first lines, which settle the format, get most."""
    rows = [line.split(",") for line in text.splitlines()]
    for _ in range(draw(st.integers(1, 3))):
        row, odd = int(draw(PLACES) ** 6 * len(rows)), draw(st.sampled_from(ODD_TEXTS))
        column = int(draw(PLACES) * len(rows[row]))
        match draw(st.sampled_from(["cell", "column", "no column", "twice", "letters", "end"])):
            case "cell":
                rows[row][column] = odd
            case "column":
                for cells in rows[1:]:
                    cells[column : column + 1] = [odd]
            case "no column":
                rows = [cells[:column] + cells[column + 1 :] or [""] for cells in rows]
            case "twice":
                rows = [cells + cells[column : column + 1] for cells in rows]
            case "letters":
                rows[row][column] = _spliced(rows[row][column], draw(PLACES), len(odd), odd)
            case "end":
                del rows[row + 1 :]
    content = "\n".join(map(",".join, rows)).encode(
        draw(st.sampled_from(["utf-8"] * 7 + ["utf-16"]))
    )
    return draw(damaged_bytes(content)) if draw(PLACES) < 0.15 else content


ODD_VALUES = st.recursive(
    st.sampled_from(ODD_NUMBERS) | st.sampled_from([*ODD_TEXTS, "x" * 9000]) | st.booleans(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("kind"), inner),
    max_leaves=3,
)


def _slots(tree):
    for key in list(tree) if isinstance(tree, dict) else range(len(tree)):
        yield tree, key
        if isinstance(tree[key], dict | list):
            yield from _slots(tree[key])


def damage_tree(draw, tree, values=ODD_VALUES):
    """Replace or remove a value or two, anywhere in nested dictionaries and lists."""
    for _ in range(draw(st.integers(1, 2))):
        if slots := list(_slots(tree)):
            parent, key = at(slots, draw(PLACES))
            if draw(PLACES) < 0.15:
                del parent[key]
            else:
                parent[key] = draw(values)


def damage_hdf5(draw, path):
    """Remove or change one array or attribute. The file stays good HDF5."""
    with h5py.File(path, "a") as file:
        names = []
        file.visit(names.append)
        item = file[at(names, draw(PLACES))]
        odd = draw(st.sampled_from([-1.0, 0.0, 1e9, 1e308, np.inf, np.nan, "", "[1]", "{}", "x"]))
        how = draw(
            st.sampled_from(["remove", "one", "all", "kind", "length", "attribute", "about"])
        )
        if how in ("attribute", "about"):
            holder = file if how == "about" else item
            key = at([*holder.attrs, "units", "scale_factor", "_FillValue"], draw(PLACES))
            holder.attrs.pop(key, None)
            if draw(st.booleans()):
                holder.attrs[key] = draw(st.sampled_from([odd, odd, [1, 2]]))
        elif how == "remove" or not isinstance(item, h5py.Dataset) or not item.ndim:
            del file[item.name]
        elif how in ("one", "all"):
            where = (0,) * item.ndim if how == "one" else ...
            is_text = item.dtype.kind in "OS"
            with np.errstate(all="ignore"):
                number = np.array(7.0 if isinstance(odd, str) else odd)
                item[where] = str(odd).encode() if is_text else number.astype(item.dtype)
        else:
            name, scales = item.name, [list(dimension.values()) for dimension in item.dims]
            shape = item.shape if how == "kind" else (item.shape[0] + 1, *item.shape[1:])
            del file[name]
            file[name] = np.full(shape, odd.encode() if isinstance(odd, str) else odd)
            for dimension, attached in zip(file[name].dims, scales, strict=True):
                for scale in attached:
                    dimension.attach_scale(scale)
