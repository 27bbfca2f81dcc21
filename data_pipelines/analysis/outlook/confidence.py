"""Whether a place's outlook may advise."""

import pandas as pd

from data_pipelines.analysis.by_region import SHARED_FLAG
from data_pipelines.analysis.outlook.place import Place
from data_pipelines.analysis.preparation import prepare
from data_pipelines.analysis.stations import analyse_prepared
from data_pipelines.decisions.base import InputData
from data_pipelines.results.grades import FLAGS, OF_MEMBERS, flag_column, has_flag
from data_pipelines.spec.spec import Spec


def place_flags(input_data: InputData, spec: Spec, place: Place) -> str:
    """The flags of a projection at a place. The members' agreement is left to each decade."""
    rows = analyse_prepared(prepare(input_data, spec, list(place))).tested
    if rows.empty:
        return ""
    weights = pd.Series(place)[rows.index]
    checks = {
        code: weights @ has_flag(rows, code) >= SHARED_FLAG * weights.sum()
        for code in FLAGS
        if code not in OF_MEMBERS
    }
    return flag_column(checks, 1)[0]
