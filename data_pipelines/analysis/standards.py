"""The standard in force: what it costs against the best plan, and how often it fails.

It is the decision's ``current``. Where none is stated, the first period's best action stands for it
in the count of failures.
"""

import xarray as xr

from data_pipelines.decisions.base import Decision, Setup
from hdiv_core.arrays import Floats

#: Relative to the losses, a smaller cost is rounding error.
_ROUNDING = 1e-9


def standard_numbers(
    decision: Decision,
    setup: Setup,
    weather: xr.Dataset,
    numbers: dict[str, Floats],
    means: xr.DataArray | None = None,
) -> dict[str, Floats]:
    """Further numbers for a comparison's, at the stations of ``weather``.

    ``means`` are the losses of ``mean_problem``, if they are on hand.
    """
    found = {}
    if (failures := decision.failures(numbers["plan_before"], weather, setup)) is not None:
        found = {"failure_before": failures[:, 0], "failure_after": failures[:, 1:].mean(axis=1)}
    if decision.standard is None:
        return found
    if means is None:
        means = decision.mean_problem(weather, setup).losses
    losses = decision.current_losses(means, weather, setup)
    for name, loss, least in (
        ("current_cost_before", losses[:, 0], numbers["loss_before"]),
        ("current_cost", losses[:, 1:].mean(axis=1), numbers["loss_after"]),
    ):
        # A standard between two options can do a little better than both.
        found[name] = (loss - least) * (loss - least > _ROUNDING * abs(least))
    return {name: values + 0.0 for name, values in found.items()}
