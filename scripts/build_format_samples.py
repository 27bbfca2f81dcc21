"""Write a small file of each stored format, from made-up data, for the tests to keep opening.

python scripts/build_format_samples.py

Run it when a format gets a new version. It adds that version's file, and never replaces one: the
old files are the proof that people's saved work still opens.
"""

from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import shapely
import xarray as xr

from data_pipelines.analysis.by_region import with_regions
from data_pipelines.analysis.sensitivity import with_sensitivity
from data_pipelines.analysis.stations import analyse
from data_pipelines.crops.model import save_model
from data_pipelines.crops.stress.fitting import Training, fit_training
from data_pipelines.decisions.base import InputData
from data_pipelines.files.storage import FORMAT_VERSIONS
from data_pipelines.ingest.log import Log
from data_pipelines.places import geography
from data_pipelines.places.boundaries import drawn_region
from data_pipelines.results.netcdf import save_result
from data_pipelines.sources import Source
from data_pipelines.spec.link import LINK_VERSION, Link
from data_pipelines.spec.spec import SPEC_VERSION, Spec, make_spec
from data_pipelines.weather.dataset import describe, save_dataset

FOLDER = Path(__file__).parents[1] / "tests" / "stored"
SOURCES = [Source("Made-up numbers", "hdiv", "For tests only.")]
YEARS = np.arange(1981, 2021)
WHEAT = 15


def dataset() -> xr.Dataset:
    """Four stations at 10 °C. From 2001 the first two are 2 °C warmer. The last has closed."""
    yearly = 10 + 0.5 * (-1) ** YEARS + np.outer([2, 2, 0, 0], YEARS > 2000)
    yearly[3, YEARS > 2000] = np.nan
    monthly = yearly[..., None] + np.arange(12) - 5.5
    weather = xr.Dataset(
        {
            "temperature": (("station", "year"), yearly),
            "temperature_monthly": (("station", "year", "month"), monthly.astype(np.float32)),
            "temperature_break": (("station", "year"), np.outer([0, 2.0, 0, 0], YEARS == 2001)),
            "precipitation": (("station", "year"), np.tile(600.0 + YEARS % 5, (4, 1))),
        },
        {
            "station": ["001", "002", "003", "004"],
            "year": YEARS,
            "month": np.arange(1, 13),
            "name": ("station", ["Made-up west", "Made-up île", "Made-up east", "Made-up north"]),
            "lat": ("station", [47.0, 47.5, 47.0, 52.0]),
            "lon": ("station", [1.0, 1.5, 5.0, 10.0]),
            "elevation": ("station", [100.0, 200.0, 300.0, np.nan]),
            "country": ("station", ["FRA", "FRA", "FRA", "DEU"]),
        },
    )
    log = Log()
    log.drop("value", "a made-up reason", "station 004", 20)
    return describe(
        weather.assign_attrs(log=log.to_json()), title="Made-up weather", sources=SOURCES
    )


def spec() -> Spec:
    decision = {
        "kind": "formula",
        "loss": "price * (temperature - a)**2",
        "actions": {"start": 8, "stop": 14, "step": 0.5},
        "unit": "EUR",
        "constants": {"price": {"value": 3, "low": 1, "high": 5}},
    }
    settings = {"permutations": 199, "exclude_breaks": False, "seed": 7, "min_years": 12}
    return make_spec({"before": "1981-2000", "after": "2001-2020", "decision": decision} | settings)


def write_result(path: Path) -> None:
    input_data = InputData(dataset())
    result = analyse(input_data, spec())
    result = with_regions(input_data, result, drawn_region(result, shapely.box(0, 46, 2, 48)))
    save_result(with_sensitivity(input_data, result), path)


def write_link(path: Path) -> None:
    versus = {"decision": {"kind": "water", "demand": 150}, "scenario": {"rain_percent": -10}}
    link = Link(dataset().attrs["identity"], spec(), make_spec(versus))
    path.write_text(urlencode(link.query()) + "\n")


def write_crop_model(path: Path) -> None:
    """In 30 countries wheat yields 4 t/ha at 200 USD/t, and 5% less for each warmer degree."""
    rng, countries = np.random.default_rng(0), geography.country_centres().index[:30]
    rows = pd.MultiIndex.from_product([countries, YEARS], names=["country", "year"]).to_frame(False)
    swing, noise = rng.normal(0, 1, len(rows)), rng.normal(0, 0.01, len(rows))
    yearly = np.linspace(8, 20, 30).repeat(len(YEARS)) + swing
    months = {f"temperature_{k}": yearly - 8 * np.cos((k - 1) * np.pi / 6) for k in range(1, 13)}
    months |= {f"precipitation_{k}": rng.uniform(40, 80, len(rows)) for k in range(1, 13)}
    wheat = rows.assign(crop_code=WHEAT)
    harvests = wheat.assign(area_ha=50_000.0, yield_t_ha=4 * np.exp(noise - 0.05 * swing))
    training = Training(rows.assign(**months), harvests, wheat.assign(price_usd_t=200.0))
    save_model(fit_training(training, "Made-up wheat", SOURCES), path)


WRITERS: dict[str, Callable[[Path], object]] = {
    f"dataset-{FORMAT_VERSIONS['dataset']}.nc": lambda path: save_dataset(dataset(), path),
    f"crop-model-{FORMAT_VERSIONS['crop model']}.nc": write_crop_model,
    f"result-{FORMAT_VERSIONS['result']}.nc": write_result,
    f"spec-{SPEC_VERSION}.toml": lambda path: path.write_text(spec().to_toml(), "utf-8"),
    f"link-{LINK_VERSION}.txt": write_link,
}


def main(folder: Path = FOLDER) -> None:
    folder.mkdir(exist_ok=True)
    for name, write in WRITERS.items():
        if (folder / name).exists():
            print(f"Kept {name}, which is never replaced.")
        else:
            write(folder / name)
            print(f"Wrote {name}.")


if __name__ == "__main__":
    main()
