"""Compare two periods at every station: what not adapting costs, and how sure that is."""

import math
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from multiprocessing import cpu_count
from numbers import Integral
from typing import Literal

import numpy as np
import xarray as xr

from hdiv_core.arrays import Floats, Integers, Seed
from hdiv_core.periods import costs
from hdiv_core.periods.batches import Batch, Table, arranged
from hdiv_core.periods.resampling import smallest_p_value
from hdiv_core.periods.rules import PickOne, Rule
from hdiv_core.periods.statistic import Estimator, Statistic
from hdiv_core.periods.threads import Checkpoint, in_threads

#: A change is detected when its q-value is at most this.
FALSE_DISCOVERY_RATE = 0.10
PLANS = ("before", "after", "pooled")
NUMBERS = (
    *(f"{c}{end}" for c in ("h_divergence", "regret", "impact") for end in ("", "_low", "_high")),
    *("loss_before", "loss_after", "chance_level", "change_share", "p_value", "permutations"),
    "serial_correlation",
)
#: The numbers that no choice of φ or estimator may change.
_OF_COSTS = ["regret_low", "regret_high", "impact_low", "impact_high", "change_share"]
_SMALL_P, _MORE_SHUFFLES = 0.01, 9_999


def years_needed(period: Sequence[int], min_years: int | None) -> int:
    """The fewest years that a station must have in a period."""
    return min_years or math.ceil(0.75 * len(set(period)))


@dataclass(frozen=True)
class Comparison:
    """The periods and the settings of the test. ``compare_periods`` describes them."""

    before: Sequence[int]
    after: Sequence[int]
    min_years: int | None = None
    n_resamples: int | None = None
    serial_correlation: Literal["adjust", "ignore"] = "adjust"
    seed: int = 0
    phi: str | float = "js"
    estimator: Estimator = "exact"
    #: Called often, in the caller's thread, while years are shuffled. It may raise to end the work.
    checkpoint: Checkpoint = lambda: None
    threads: int = cpu_count()

    def __post_init__(self) -> None:
        if not len(self.before) or not len(self.after):
            raise ValueError("Each period needs at least one year.")
        if shared := sorted(set(self.before) & set(self.after)):
            raise ValueError(f"The periods overlap: {shared[0]} is in both.")
        for name in ("min_years", "n_resamples"):
            if getattr(self, name) is not None and getattr(self, name) < 1:
                raise ValueError(f"{name} must be at least 1.")
        if self.serial_correlation not in ("adjust", "ignore"):
            raise ValueError("serial_correlation must be 'adjust' or 'ignore'.")
        Statistic(self.phi, self.estimator)  # refuses unknown choices

    @property
    def statistic(self) -> Statistic:
        return Statistic(self.phi, self.estimator)

    @property
    def years_needed(self) -> tuple[int, int]:
        """The fewest years that a station must have in each period."""
        return years_needed(self.before, self.min_years), years_needed(self.after, self.min_years)

    @property
    def shuffles(self) -> int:
        return self.n_resamples or costs.FIRST_SHUFFLES

    def decide(
        self, measured: xr.Dataset, again: Callable[["Comparison", Integers], xr.Dataset]
    ) -> xr.Dataset:
        """The verdicts at all stations. ``again`` measures some of them with more shuffles.

        Among thousands of stations, a few with a real change are detected only with p-values far
        below 0.001. But when many have a small one, they are all detected as they are.
        """
        p_values = measured["p_value"].to_numpy()
        small = np.flatnonzero(p_values <= _SMALL_P)
        settled = _SMALL_P * np.isfinite(p_values).sum() <= FALSE_DISCOVERY_RATE * len(small)
        if len(small) and not (self.n_resamples or settled):
            for name, values in again(replace(self, n_resamples=_MORE_SHUFFLES), small).items():
                measured[name].values[small] = values
        return conclude(measured)

    def measure(
        self,
        losses: xr.DataArray,
        rule: Rule,
        *,
        test: bool = True,
        keep: list[Batch] | None = None,
    ) -> xr.Dataset:
        """All that can be said of each station on its own: everything but q and the status.

        Without ``test`` nothing is resampled, so there are no p-values or ranges. The batches are
        added to ``keep``, for a test of regions.
        """
        table = arranged(losses, self.before, self.after)
        counts = table.counts
        numbers = {name: np.full(len(counts), np.nan) for name in NUMBERS}
        plans = {name: np.full((len(counts), losses.sizes["action"]), np.nan) for name in PLANS}

        @costs.unbuffered()
        def fill(batch: Batch, checkpoint: Checkpoint) -> Batch:
            block, where = replace(batch.block, checkpoint=checkpoint), batch.stations
            found = costs.observe(block)
            if test:
                found |= costs.shuffle_test(block, found["h_divergence"], self.shuffles)
                found |= costs.bootstrap_ranges(block, found)
                found["serial_correlation"] = batch.rho
            for name, plan in plans.items():  # each batch fills rows of its own
                plan[where] = 0
                plan[where[:, None], batch.options] = found.pop(f"plan_{name}")
            for name, values in found.items():
                numbers[name][where] = values
            return batch

        for batch in in_threads(fill, self._batches(table, rule), self.threads, self.checkpoint):
            if keep is not None:
                keep.append(batch)
        if test and not self.statistic.is_cost:
            usual = replace(self, phi="js", estimator="exact").measure(losses, rule)
            numbers |= {name: usual[name].to_numpy() for name in _OF_COSTS}
        return xr.Dataset(
            {
                "years_before": ("station", counts[:, 0]),
                "years_after": ("station", counts[:, 1]),
                **{name: ("station", values) for name, values in numbers.items()},
                **{f"plan_{name}": (("station", "action"), plan) for name, plan in plans.items()},
            },
            coords={name: c for name, c in losses.coords.items() if "year" not in c.dims},
        )

    def null_distribution(self, losses: xr.DataArray, rule: Rule, count: int) -> Floats:
        """The shuffled divergences behind the p-values of ``measure``, as (station, shuffle)."""
        null = np.full((losses.sizes["station"], count), np.nan)
        for batch in self.batches(losses, rule):
            null[batch.stations] = costs.null_distribution(batch.block, count)
        return null

    def batches(self, losses: xr.DataArray, rule: Rule) -> Iterator[Batch]:
        """The stations that have enough years, ready to be resampled."""
        return self._batches(arranged(losses, self.before, self.after), rule)

    def _batches(self, table: Table, rule: Rule) -> Iterator[Batch]:
        adjusts = self.serial_correlation == "adjust"
        return table.batches(
            rule, self.years_needed, self.shuffles, self.seed, self.statistic, adjusts=adjusts
        )


def q_values(p: Floats) -> Floats:
    """Benjamini and Hochberg's. SciPy has them too, but takes longer to load than a run."""
    order = np.argsort(p)
    ranked = p[order] * (len(p) / np.arange(1, len(p) + 1))
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate(ranked[::-1])[::-1]
    return q.clip(0, 1)


def conclude(measured: xr.Dataset) -> xr.Dataset:
    """Add q-values over all tested stations, and each station's status."""
    p = measured["p_value"].to_numpy()
    tested = ~np.isnan(p)
    q = np.full(len(p), np.nan)
    if tested.any():
        q[tested] = q_values(p[tested])
    detected = q <= FALSE_DISCOVERY_RATE * (1 + 1e-12)
    status = np.select([detected, tested], ["detected", "not_detected"], "too_few_years")
    return measured.assign(q_value=("station", q), status=("station", status.astype(object)))


def compare_periods(
    losses: xr.DataArray,
    before: Iterable[int],
    after: Iterable[int],
    *,
    min_years: int | None = None,
    n_resamples: int | None = None,
    serial_correlation: Literal["adjust", "ignore"] = "adjust",
    phi: str | float = "js",
    estimator: Estimator = "exact",
    rng: Seed = 0,
) -> xr.Dataset:
    """Test at every station whether the best action differs between two periods.

    Parameters
    ----------
    losses
        Dimensions ``station``, ``year`` and ``action``. NaN marks a year that a station lacks, or
        an action that it cannot take.
    before, after
        Every year of each period, as in ``range(1981, 2000)``.
    min_years
        Years that a station needs in each period; by default three quarters of the period.
    n_resamples
        Shuffles of the years. By default 999, and 9,999 where a q-value needs a finer p-value.
    serial_correlation
        ``"adjust"`` allows for one year resembling the next. ``"ignore"`` gives the plain
        permutation test, which is exact for independent years.
    phi, estimator
        As in ``h_divergence``: ``"js"``, ``"min"`` or a power s ≥ 1, and ``"exact"`` or
        ``"coin-flip"``. They change ``h_divergence`` and its test, but not ``regret`` or
        ``impact``. Only the defaults give a cost of not adapting: the other φ are positive even
        when the best action stays the same, and the coin flips add noise and can be negative.
    rng
        Seed or generator.

    Returns
    -------
    xarray.Dataset
        Per station: ``h_divergence``, ``regret`` and ``impact`` with 90% ranges (``_low``,
        ``_high``), ``chance_level``, ``change_share``, ``p_value``, ``q_value``, and the best
        actions ``action_before``, ``action_after`` and ``action_pooled``. ``status`` is
        "detected" (q ≤ 0.1), "not_detected", "too_few_years" (the numbers are then NaN), or
        "undetectable", with a warning, where the years or shuffles are too few to reach q ≤ 0.1.

    References
    ----------
    Zhao, Sinha, He, Perreault, Song and Ermon (2022), Comparing distributions by measuring
    differences that affect decision making, ICLR, section 5.1.

    Examples
    --------
    >>> import numpy as np
    >>> import xarray as xr
    >>> from hdiv_core import compare_periods
    >>> table = np.repeat([[1, 2], [4, 2]], 10, axis=0)  # wheat's loss rises after ten years
    >>> labels = {"station": ["A"], "year": range(1991, 2011), "action": ["wheat", "maize"]}
    >>> losses = xr.DataArray([table], labels)
    >>> result = compare_periods(losses, range(1991, 2001), range(2001, 2011))
    >>> [result[name].item() for name in ("action_after", "regret", "status")]
    ['maize', 2.0, 'detected']
    """
    for period in (before, after):
        if isinstance(period, tuple) and len(period) == 2 and _is_span(*period):
            raise ValueError(
                f"{period} would be two years, not a span. Write range({period[0]}, "
                f"{period[1] + 1}) for the span, or a list for those two years."
            )
    seed = rng if isinstance(rng, int) else int(np.random.default_rng(rng).integers(2**63))
    comparison = Comparison(
        list(before), list(after), min_years, n_resamples, serial_correlation, seed, phi, estimator
    )
    measured = comparison.measure(losses, PickOne())
    result = comparison.decide(
        measured, lambda finer, stations: finer.measure(losses.isel(station=stations), PickOne())
    )
    result = _mark_undetectable(result)
    for name in PLANS:
        chosen = result[f"plan_{name}"].fillna(0).to_numpy().argmax(axis=1)
        action = xr.Variable("station", losses["action"].to_numpy()[chosen])
        result[f"action_{name}"] = action.where(result["p_value"].variable.notnull())
    return result.drop_dims("action")


def _is_span(first: object, last: object) -> bool:
    return isinstance(first, Integral) and isinstance(last, Integral) and int(last) > int(first) + 1


def _mark_undetectable(result: xr.Dataset) -> xr.Dataset:
    """Set the status of stations at which no change, however large, could have been detected."""
    status = result["status"].to_numpy().copy()
    sizes = np.column_stack([result[n] for n in ("years_before", "years_after", "permutations")])
    missed, reasons = status == "not_detected", []
    for n_before, n_after, shuffles in np.unique(sizes[missed], axis=0).astype(int).tolist():
        if (least := smallest_p_value(n_before, n_after, shuffles)) > FALSE_DISCOVERY_RATE:
            status[missed & (sizes == [n_before, n_after, shuffles]).all(axis=1)] = "undetectable"
            reasons.append(
                f"periods of {n_before} and {n_after} years with n_resamples={shuffles} give no "
                f"p-value below about {least:.2f}"
            )
    if reasons:
        where = f"{(status == 'undetectable').sum()} of {len(status)} stations"
        warnings.warn(f"No change can be detected at {where}: {reasons[0]}.", stacklevel=3)
    return result.assign(status=("station", status))
