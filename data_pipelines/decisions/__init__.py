"""The decisions on offer. A new one is a module here and a line in ``DECISIONS``."""

from data_pipelines.decisions.any_change import AnyChange
from data_pipelines.decisions.base import Decision
from data_pipelines.decisions.cooling import Cooling
from data_pipelines.decisions.crops.choice import CropChoice
from data_pipelines.decisions.crops.shares import CropShares
from data_pipelines.decisions.custom.formula import Formula
from data_pipelines.decisions.custom.table import Table
from data_pipelines.decisions.drainage import Drainage
from data_pipelines.decisions.energy.capacity import EnergyCapacity
from data_pipelines.decisions.energy.mix import EnergyMix
from data_pipelines.decisions.water import Water

DECISIONS: dict[str, type[Decision]] = {
    decision.model_fields["kind"].default: decision
    for decision in (
        CropShares,
        CropChoice,
        EnergyMix,
        Cooling,
        EnergyCapacity,
        Water,
        Drainage,
        AnyChange,
        Formula,
        Table,
    )
}
