"""From what a command or a program names to a spec and the data that it runs on."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import xarray as xr

from data_pipelines import bundled, library
from data_pipelines.crops.model import bundled_models, open_model
from data_pipelines.decisions.base import InputData
from data_pipelines.spec.spec import Spec, make_spec

WORLD = Path("world")


def resolve(
    fields: Mapping[str, Any],
    data: Path | xr.Dataset | None,
    *,
    folder: Path = Path(),
    model: Path | None = None,
    scenario_data: Path | None = None,
) -> tuple[Spec, InputData]:
    """The spec with the identities of the files that go with it, and everything that it reads.

    A spec may name a crop model's file, relative to ``folder``. The dashboard never comes this way,
    so a visitor cannot name a file on the server.
    """
    fields = dict(fields)
    second = library.load_weather(scenario_data) if scenario_data else None
    if second is not None and isinstance(scenario := fields.get("scenario", {}), Mapping):
        fields["scenario"] = {**scenario, "dataset": second.attrs["identity"]}
    own_model = open_model(model) if model else None
    if own_model and isinstance(decision := fields.get("decision"), Mapping):
        fields["decision"] = {**decision, "model": own_model.arrays.attrs["identity"]}
    spec = make_spec(fields)  # its mistakes come before the wait for the data
    if second is None and spec.scenario and spec.scenario.dataset:
        second = library.stored_dataset(spec.scenario.dataset)

    if isinstance(data, xr.Dataset):
        on_hand = InputData(data, bundled_models())
    elif data == WORLD and not WORLD.exists():
        on_hand = library.world_data(spec.region)
    else:
        on_hand = library.load_input_data(data or bundled.SAMPLE)
    name, models = getattr(spec.decision, "model", None), on_hand.crop_models
    if own_model:
        models = {str(name): own_model}
    elif name and name not in models and (folder / name).exists():
        models = {name: open_model(folder / name)}
    return make_spec(fields, on_hand.dataset), replace(on_hand, crop_models=models, second=second)
