"""What the user can say about how files are to be read."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from data_pipelines.errors import UserError, did_you_mean

UNIT_SYSTEMS = ("metric", "standard", "tenths")
DATE_ORDERS = ("day-first", "month-first")
DECIMAL_MARKS = ("point", "comma")


def require_choice(value: str, choices: Collection[str], what: str) -> None:
    """Refuse a value that is not among the choices."""
    if value not in choices:
        raise UserError(
            f"'{value}' is not {what}. Choose from: {', '.join(choices)}."
            + did_you_mean(value, choices)
        )


@dataclass(frozen=True)
class Options:
    """Everything besides a file's content that decides how it is read. See ``ingest``."""

    units: Mapping[str, str] = field(default_factory=dict)
    columns: Mapping[str, str] = field(default_factory=dict)
    unit_system: str | None = None
    date_order: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    blank_rain_is_dry: bool = False
    header_rows: Mapping[str, int] = field(default_factory=dict)
    points: pd.DataFrame | None = field(default=None, repr=False)

    def for_table(self, names: Sequence[str] | None) -> "Options":
        """The options in which TABLE:HEADER also stands as HEADER, for these tables or for all."""

        def own(stated: Mapping[str, str]) -> dict[str, str]:
            found = dict(stated)
            for name in [key.partition(":")[0] for key in stated] if names is None else names:
                scoped = (key for key in stated if key.startswith(f"{name}:"))
                found |= {key.removeprefix(f"{name}:"): stated[key] for key in scoped}
            return found

        return replace(self, columns=own(self.columns), units=own(self.units))

    def __post_init__(self) -> None:
        for value, choices, what in [
            (self.unit_system, UNIT_SYSTEMS, "a unit system"),
            (self.date_order, DATE_ORDERS, "an order of dates"),
            (self.decimal, DECIMAL_MARKS, "a decimal mark"),
        ]:
            if value is not None:
                require_choice(value, choices, what)
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError as error:
            raise UserError(
                f"'{self.encoding}' is not an encoding. Examples are cp1252, cp1250 and cp949."
            ) from error
