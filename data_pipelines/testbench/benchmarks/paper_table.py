"""Table 1 of Zhao et al. (2022), beside what hdiv measures on as much data."""

import pandas as pd

from data_pipelines.testbench.benchmarks.published import PUBLISHED
from data_pipelines.testbench.benchmarks.results import bundled_cells

#: The paper's N, which counts the test set alone. Its training sample is as large again.
SIZES = (1000, 2000, 3000)
#: A method, and the multiple of N at which its cell is read.
_ROWS = {
    "The paper's procedure (hdiv-refit), 2N points": ("hdiv-refit", 1),
    "The default test (hdiv), 2N points": ("hdiv", 2),
    "The default test (hdiv), N points": ("hdiv", 1),
}


def like_for_like() -> pd.DataFrame:
    """Power on HIGGS at level 0.05 as text, with 95% intervals and a column for each N."""
    cells = bundled_cells("higgs").set_index(["method", "value"])
    published = PUBLISHED["higgs"][0].power
    rows = {"Published, at level 0.06": [f"{published[size]:.3f}" for size in SIZES]}
    for name, (method, factor) in _ROWS.items():
        rows[name] = [
            "{power:.2f} ({power_low:.2f} to {power_high:.2f})".format(
                **cells.loc[method, factor * size]
            )
            for size in SIZES
        ]
    return pd.DataFrame.from_dict(rows, "index", columns=[f"N = {size:,}" for size in SIZES])
