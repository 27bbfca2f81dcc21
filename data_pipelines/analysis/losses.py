"""The yearly losses of an observed comparison, which the stations' and the regions' tests share."""

from collections.abc import Iterator
from functools import partial

from scipy import sparse

from data_pipelines import workers
from data_pipelines.analysis.preparation import Preparation
from data_pipelines.spec.spec import Spec
from hdiv_core.arrays import Integers
from hdiv_core.periods.batches import Batch
from hdiv_core.periods.regional import Sums, sums_of

#: Beyond this many bytes, losses are worked out again when they are needed.
_MOST_BYTES = 500_000_000

#: A preparation at some stations or else their batches, and their weights as (region, station).
_Part = tuple[Preparation | list[Batch], sparse.csc_array]


class YearlyLosses:
    """Resamples stations for their regions, from the losses that were kept or else afresh."""

    def __init__(self, prepared: Preparation) -> None:
        self.prepared = prepared
        self._room = _MOST_BYTES
        self._kept: list[tuple[int, list[Batch]]] = []

    @property
    def has_kept(self) -> bool:
        return bool(self._kept)

    def keep(self, stations: int, batches: list[Batch]) -> None:
        """The next so many of the tested stations, in the preparation's ``order``."""
        self._room -= sum(batch.block.losses.nbytes for batch in batches)
        if self._room >= 0:
            self._kept.append((stations, batches))

    def sums(self, stations: Integers, weights: sparse.csr_array) -> Iterator[Sums]:
        """For weights of (region, station). The stations begin with all that were kept."""
        prepared, columns = self.prepared, sparse.csc_array(weights)
        spec, done = prepared.spec, sum(kept for kept, _ in self._kept)
        chunks = list(prepared.chunks(stations[done:]))

        def parts() -> Iterator[_Part]:
            start = 0
            for kept, batches in self._kept:
                yield batches, columns[:, start : (start := start + kept)]
            for chunk in chunks:
                yield prepared.at(chunk), columns[:, start : (start := start + len(chunk))]

        return workers.spread(partial(_sums, spec), parts(), len(self._kept) + len(chunks))


def _sums(spec: Spec, part: _Part) -> Sums:
    source, weights = part
    if isinstance(source, list):
        return sums_of(spec.comparison, source, weights)
    problem, comparison = source.problem(), spec.comparison
    return sums_of(comparison, comparison.batches(problem.losses, problem.rule), weights)
