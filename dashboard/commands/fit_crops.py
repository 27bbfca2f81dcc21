"""``hdiv fit-crops``: a crop model from a worldwide dataset and FAOSTAT's files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from dashboard.commands.console import progress_bar, protect_inputs
from data_pipelines.errors import UserError


def fit_crops(
    weather: Annotated[Path, typer.Option(help="A dataset or plain table of many countries.")],
    yields: Annotated[Path, typer.Option(help="FAOSTAT's crop production.")],
    out: Annotated[Path, typer.Option("--out", "-o", help="The model, a NetCDF file.")],
    prices: Annotated[
        Path | None, typer.Option(help="FAOSTAT's producer prices; by default the bundled ones.")
    ] = None,
    features: Annotated[
        str | None, typer.Option(help="Weather variables, with commas between them.")
    ] = None,
    season: Annotated[
        bool,
        typer.Option(
            "--season",
            help="Fit heat and water in each crop's season, which predicts best. Needs monthly "
            "data. With --features, fit their means over one season for all crops.",
        ),
    ] = False,
    country_weather: Annotated[
        str,
        typer.Option(
            help="mean (of a country's stations near farmland), nearest (to its centre), table "
            "(ids are country codes), or auto: table if they are, or else mean."
        ),
    ] = "auto",
    max_distance: Annotated[
        float, typer.Option(min=0, help="How far the nearest station may be, in km.")
    ] = 500,
    official_only: Annotated[
        bool, typer.Option("--official-only", help="Leave out yields that FAO estimated.")
    ] = False,
) -> None:
    """Fit each field crop's yield to the weather, and say how well that predicts."""
    from dashboard.text.crop_models import VERDICTS
    from data_pipelines import faostat
    from data_pipelines.crops.base import CropModel
    from data_pipelines.crops.fitting import fit_crop_model
    from data_pipelines.crops.model import save_model
    from data_pipelines.crops.season import SEASON_VARIABLES
    from data_pipelines.crops.stress.fitting import fit_stress_model
    from data_pipelines.library import load_weather

    if out.suffix.lower() not in ("", ".nc"):
        raise UserError(f"A crop model is a NetCDF file, so {out.name} must end in .nc.")
    protect_inputs(out, weather, yields, prices)
    with progress_bar("Reading the data") as progress:
        dataset = load_weather(weather)
        fit: Callable[..., CropModel] = fit_stress_model
        if features or not season:
            names = [name.strip() for name in features.split(",")] if features else None
            fit = partial(fit_crop_model, features=names, seasonal=season)
        model = fit(
            dataset,
            faostat.read_production(yields, official_only=official_only),
            faostat.read_prices(prices) if prices else None,
            method=country_weather,
            max_distance_km=max_distance,
            progress=progress,
        )
    save_model(model, out)
    print("Share of the swings in log yield that weather explains in data left out of the fit:")
    print(f"{'':16}{'countries':>10}{'other years':>14}{'world score':>14}{'needed':>14}")
    arrays = model.arrays["countries"].values, model.arrays["skill_years"].values
    rows = zip(model.crops, model.has_skill, *arrays, *model.world_skill, strict=True)
    for crop, skilled, count, *shares in rows:
        figures = "".join(f"{share:14.1%}" for share in shares)
        print(f"{crop:16}{count:10}{figures}  {VERDICTS[bool(skilled)].lower()}")
    if not season and all(f"{name}_monthly" in dataset for name in SEASON_VARIABLES):
        print("This dataset is monthly, so --season would fit a better model.")
    print(f"Wrote {out}: {len(model.crops)} crops on {', '.join(model.features)}.")
