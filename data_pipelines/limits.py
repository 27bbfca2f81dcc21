"""Every limit on what a person can give or ask for. docs/deployment.md lists them.

The constants hold everywhere. ``FileLimits`` and ``Budget`` are tighter for a visitor to a shared
server: the dashboard's ``on_disk`` puts the first in force, and ``session.heavy_work`` the second.
Any page that computes for long does so inside ``with session.heavy_work():``, which also bounds how
many such jobs run at once. Long loops call ``checkpoint``.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import TypeVar

from data_pipelines.errors import UserError

T = TypeVar("T")

MB = 1_000_000

# A spec
MAX_SPEC_BYTES = 1 * MB
MAX_PERIOD_YEARS = 250
MAX_PERMUTATIONS = 99_999
MAX_FORMULA_LENGTH = 1000
MAX_OPERATIONS = 100
MAX_CONSTANTS = 20
MAX_ACTIONS = 2001
MAX_OPTIONS = 50
MAX_POINTS = 200
MAX_LABEL_LENGTH = 80

# Other files
MAX_PAYOFF_BYTES = 1 * MB
MAX_DOWNLOAD_BYTES = 50_000 * MB  # of one file, unpacked
#: FAO's whole production table is about 600 MB.
MAX_FAOSTAT_BYTES = 4000 * MB
MAX_NAME_LENGTH = 200  # of a station's id or name
MAX_COLUMNS = 2000
MAX_MAPPED_COLUMNS = 60
MAX_OWN_VARIABLES = 40
MAX_REGIONS = 5000
MAX_MEMBERS = 500_000  # stations of all own regions together, which may overlap
MAX_NESTING = 4
#: NOAA's archives expand about 10 times, and the emptiest tables well under 200 times.
MAX_EXPANSION = 200

# The dashboard
MAX_UPLOAD_MB = 200  # of all the files in one upload
MAX_DATASETS_HELD = 3
MAX_RESULTS_HELD = 6
HEAVY_JOBS = 2
#: Open datasets, results and reports that are kept in memory, for all visitors together.
CACHE_BYTES = 1500 * MB

_ELSEWHERE = "or use hdiv on your own computer"


@dataclass(frozen=True)
class FileLimits:
    """How much one reading of files may hold."""

    unpacked_bytes: int  # of one archive
    loaded_bytes: int  # of a file that is read whole, such as a dataset, a result or boundaries
    rows: float
    cells: float  # of one CSV file
    workbook_cells: int
    stations: int
    values: int  # of one variable: stations × years, times 13 with months
    corners: float  # of all the outlines in a boundary file
    trial_bytes: int  # the memory and time in which a binary file must pass its trial reading
    trial_seconds: int
    shared: bool = False

    def require(self, count: float, most: float, what: str, remedy: str) -> None:
        """Refuse a count above a limit. ``what`` has {} where the count goes."""
        if count > most:
            where = " on this shared server" if self.shared else ""
            elsewhere = f", {_ELSEWHERE}" if self.shared else ""
            found = what.replace("{}", f"{count:,.0f}")
            raise UserError(f"{found}, and the limit{where} is {most:,.0f}. {remedy}{elsewhere}.")

    def require_loadable(self, size: float, name: str) -> None:
        """Refuse a file whose content is larger than ``loaded_bytes``."""
        megabytes, most = math.ceil(size / MB), self.loaded_bytes / MB
        self.require(megabytes, most, name + " holds {} MB unpacked", "Give a smaller part of it")


OWN_FILES = FileLimits(
    unpacked_bytes=64_000 * MB,
    loaded_bytes=8000 * MB,
    rows=math.inf,
    cells=math.inf,
    workbook_cells=50_000_000,
    stations=250_000,
    values=500_000_000,
    corners=math.inf,
    trial_bytes=8000 * MB,
    trial_seconds=600,
)
VISITORS_FILES = FileLimits(
    unpacked_bytes=400 * MB,
    loaded_bytes=200 * MB,
    rows=5_000_000,
    cells=100_000_000,
    workbook_cells=5_000_000,
    stations=50_000,
    values=3_000_000,
    corners=2_000_000,
    trial_bytes=1000 * MB,
    trial_seconds=60,
    shared=True,
)


@dataclass(frozen=True)
class Budget:
    """What one request may spend. ``attend`` may raise to end work that nobody waits for."""

    comparisons: float = math.inf  # stations × choices × shuffles, over all reruns
    reports: float = math.inf
    seconds: float = math.inf
    attend: Callable[[], object] = lambda: None
    started: float = 0.0


VISITORS_BUDGET = Budget(comparisons=100e9, reports=300, seconds=600)

_files = ContextVar("files", default=OWN_FILES)
_budget = ContextVar("budget", default=Budget())  # noqa: B039 (it is frozen)


@contextmanager
def _set(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def reading(limits: FileLimits) -> AbstractContextManager[None]:
    """Put file limits in force within a ``with`` block."""
    return _set(_files, limits)


def spending(budget: Budget) -> AbstractContextManager[None]:
    """Put a budget in force within a ``with`` block, and start its clock."""
    return _set(_budget, replace(budget, started=time.monotonic()))


def attend_to(attend: Callable[[], object]) -> None:
    """For a thread with a context of its own: what its checkpoints call from now on."""
    _budget.set(replace(_budget.get(), attend=attend))


def files() -> FileLimits:
    """The file limits in force."""
    return _files.get()


def require_comparisons(stations: int, choices: int, shuffles: int, reruns: int = 1) -> None:
    """Refuse an analysis beyond the budget, before any of it is done."""
    most = _budget.get().comparisons
    if (work := stations * choices * shuffles * reruns) > most:
        again = f" × {reruns} reruns" if reruns > 1 else ""
        raise UserError(
            f"{stations:,} stations × {choices:,} choices × {shuffles:,} shuffles{again} is "
            f"{work / 1e9:,.0f} billion comparisons, and the limit on this shared server is "
            f"{most / 1e9:,.0f} billion. Use fewer shuffles, choices or stations, {_ELSEWHERE}."
        )


def require_reports(count: int) -> None:
    """Refuse more reports at once than the budget has."""
    if count > (most := _budget.get().reports):
        raise UserError(
            f"That is {count:,} reports, and the limit on this shared server is {most:,} at once. "
            "Choose larger regions, or download the result as NetCDF and run 'hdiv report' on "
            "your own computer."
        )


class OutOfTime(UserError):
    """The budget's time has passed. It ends the whole request, not only one file or rerun."""


def checkpoint() -> None:
    """End work that has run out of time, or that its visitor no longer wants."""
    budget = _budget.get()
    budget.attend()
    if time.monotonic() - budget.started > budget.seconds:
        raise OutOfTime(
            f"This was stopped after {budget.seconds / 60:g} minutes, the limit on this shared "
            f"server. Ask for less at once, {_ELSEWHERE}."
        )
