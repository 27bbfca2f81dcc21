"""Work that nobody waits for ends in the middle of its shuffles."""

import pytest

from data_pipelines import bundled, library, limits
from data_pipelines.analysis.stations import analyse
from data_pipelines.spec.spec import make_spec
from hdiv_core.periods import costs


class Left(BaseException):
    pass


def test_shuffling_ends_soon_after_the_visitor_leaves(monkeypatch):
    started, finished, shuffle_test = [], [], costs.shuffle_test

    def counted(batch, *arguments):
        started.append(batch)
        finished.append(shuffle_test(batch, *arguments))
        return finished[-1]

    def attend():
        if started:
            raise Left

    monkeypatch.setattr(costs, "shuffle_test", counted)
    formula = {"loss": "abs(temperature - a)", "actions": {"start": 10, "stop": 14, "step": 0.002}}
    spec = make_spec({"decision": {"kind": "formula", **formula}, "permutations": 99_999})
    with pytest.raises(Left), limits.spending(limits.Budget(attend=attend)):
        analyse(library.load_input_data(bundled.SAMPLE), spec)
    assert len(finished) < len(started) <= 4
