"""The yearly losses of an observed comparison, which the stations' and the regions' tests share."""

from collections.abc import Iterator

import numpy as np

from data_pipelines.analysis.climates import Climates
from data_pipelines.analysis.preparation import Preparation
from data_pipelines.decisions.base import Problem
from hdiv_core.arrays import Integers

#: Beyond this many bytes, losses are worked out again when they are needed.
_MOST_BYTES = 500_000_000


class YearlyLosses:
    """Gives the decision's problem at stations. With ``keep``, each is worked out only once."""

    def __init__(self, prepared: Preparation, *, keep: bool = False) -> None:
        self.prepared = prepared
        self._room = _MOST_BYTES if keep else 0
        self._kept: list[tuple[Integers, Problem]] = []

    def problem(self, stations: Integers, climates: Climates) -> Problem:
        problem = self.prepared.spec.decision.problem(climates.joined(), self.prepared.setup)
        self._room -= problem.losses.nbytes
        if self._room >= 0:
            self._kept.append((stations, problem))
        return problem

    def problems(self, stations: Integers) -> Iterator[Problem]:
        """Some stations in rising order of position, a part at a time."""
        for kept, problem in tuple(self._kept):
            if (wanted := np.isin(kept, stations)).any():
                yield problem if wanted.all() else problem.at(wanted)
            stations = stations[stations > kept[-1]]
        decision, setup = self.prepared.spec.decision, self.prepared.setup
        for part in self.prepared.chunks(stations):
            yield decision.problem(self.prepared.climates(part).joined(), setup)
