"""How well the paper's proxy, days without rain × hours of daylight, follows measured sunshine.

It uses the bundled South Korean sample, 1981-2019, at stations with both in 30 years or more.
"""

import numpy as np
import xarray as xr

from data_pipelines import bundled
from data_pipelines.decisions.energy.solar_output import dry_share
from data_pipelines.weather import sun
from data_pipelines.weather.dataset import open_dataset


def measure() -> dict[str, float]:
    weather = open_dataset(bundled.SAMPLE).sel(year=slice(1981, 2019))
    daylight = sun.monthly_daylight(weather["lat"].to_numpy())[:, None]
    measured = weather["sunshine_hours"]
    proxy = measured.copy(data=(dry_share(weather) * daylight).sum(axis=2))
    both = measured.notnull() & proxy.notnull()
    both &= both.sum("year") >= 30
    measured, proxy = (h.where(both).dropna("station", how="all") for h in (measured, proxy))

    def change(hours: xr.DataArray) -> xr.DataArray:
        later = hours["year"] >= 2000
        return hours.where(later).mean("year") / hours.where(~later).mean("year") - 1

    yearly = xr.corr(measured, proxy, "year")
    low, median, high = np.quantile(yearly, [0.1, 0.5, 0.9])
    return {
        "stations": measured.sizes["station"],
        "sunshine for each dry hour of daylight": float(measured.sum() / proxy.sum()),
        "year to year, median correlation": median,
        "year to year, 10th percentile": low,
        "year to year, 90th percentile": high,
        "station means, correlation": float(xr.corr(measured.mean("year"), proxy.mean("year"))),
        "change from 1981-1999 to 2000-2019, correlation": float(
            xr.corr(change(measured), change(proxy))
        ),
    }


if __name__ == "__main__":
    for label, value in measure().items():
        print(f"{label}: {value:.3g}")
