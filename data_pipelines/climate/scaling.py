"""How a variable of which climate models say nothing is taken to change with warming."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal

import xarray as xr
from pydantic import BaseModel, BeforeValidator, ConfigDict

from data_pipelines.errors import Remedy, UserError
from data_pipelines.weather.variables import LARGEST_OWN_VALUE, Variable

HELD = "held"
MOST_PERCENT = 90.0


class Rate(BaseModel):
    """A change for each degree of the place's yearly warming. Percentages compound."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    percent: float | None = None
    units: float | None = None

    def moved(self, values: xr.Variable, degrees: xr.Variable) -> xr.Variable:
        return values * (1 + (self.percent or 0) / 100) ** degrees + (self.units or 0) * degrees


def _read(rule: Any) -> Any:
    if rule == HELD or isinstance(rule, Rate):
        return rule
    if isinstance(rule, Mapping) and set(rule) in ({"percent"}, {"units"}):
        ((kind, amount),) = rule.items()
        most = MOST_PERCENT if kind == "percent" else LARGEST_OWN_VALUE
        if type(amount) in (int, float) and abs(amount) <= most:
            return rule
    raise ValueError(
        'write "held", or the change for each degree of warming as { units = 2 } or as '
        f"{{ percent = -5 }}, up to {MOST_PERCENT:g}% either way"
    )


#: By variable: the spec's ``[scaling]``.
Scaling = Mapping[str, Annotated[Rate | Literal["held"], BeforeValidator(_read)]]


def require_scaling(inputs: Iterable[str], about: Mapping[str, Variable], scaling: Scaling) -> None:
    """Refuse a changed climate if one of the user's variables has no ``scaling``."""
    for name in inputs:
        if about[name].kind == "own" and name not in scaling:
            raise UserError(
                f"hdiv does not know how {name} changes with the climate.", Remedy("scaling", name)
            )
