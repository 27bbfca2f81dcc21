"""The river against published figures, the test of drains on Korea, and totals against GDP.

python -m measurements.sectors river | drains [TRIALS [adjust | ignore]] | totals [DECISION ...]
"""

import resource
import sys
import time

import numpy as np
import pandas as pd
from scipy import sparse

from data_pipelines import bundled
from data_pipelines.analysis.pooling import pooled_weather
from data_pipelines.analysis.preparation import prepare
from data_pipelines.analysis.stations import analyse
from data_pipelines.decisions import drainage, water
from data_pipelines.library import load_input_data, world_data
from data_pipelines.places.catalogue import regions_of
from data_pipelines.places.exposure import country_figures
from data_pipelines.places.geography import country_name
from data_pipelines.places.weights import station_weights
from data_pipelines.spec.spec import make_spec
from measurements.recorded import record

RISE = 1.2


def river() -> None:
    """At each province's mean weather of 1991-2020, deserts apart."""
    normal = world_data().dataset.sel(year=slice(1991, 2020))
    normal = normal[["precipitation", "temperature_monthly"]].mean("year")
    normal = normal.isel(station=normal["precipitation"] >= water.DRIEST)
    rain, months = normal["precipitation"].values, normal["temperature_monthly"].values[:, None]

    def flow(wetter: float, warmer: float) -> np.ndarray:
        potential = water.potential_evaporation(months + warmer, normal["lat"].values)[:, 0]
        return np.log(water.runoff(rain * wetter, potential, water.Water().catchment_shape))

    responses = {
        "elasticity to rain": (flow(1.01, 0) - flow(1, 0)) / np.log(1.01),
        "% of flow for 1 °C": 100 * np.expm1(flow(1, 1) - flow(1, 0)),
    }
    print(f"{len(rain)} provinces", pd.DataFrame(responses).quantile([0.05, 0.5, 0.95]), sep="\n")
    spec = make_spec({"decision": {"kind": "water"}, "projection": {"warming_level": 3}})
    print(analyse(world_data("Madrid"), spec).table[["name", "amount_before", "amount_after"]])


def drains(trials: str = "2000", serial_correlation: str = "adjust") -> None:
    """Korea's own years, dealt to the periods at random and alike at every station."""
    levels = drainage.design_storm(10) / 1.07 ** np.array([1, 1.5, 2, 4])
    print("The 10-year storm at 1, 1.5, 2 and 4 °C:", (10 * drainage.exceedance(levels)).round(2))
    korea = load_input_data(bundled.SAMPLE)
    fields = {"before": "1973-1992", "after": "2004-2023", "decision": {"kind": "drainage"}}
    fields["serial_correlation"] = serial_correlation
    result = analyse(korea, make_spec(fields), regions=True)
    assert result.regions is not None
    print(f"{len(result.changed)} of {len(result.tested)} stations changed. Korea:")
    print(result.regions.query("code == 'KOR'")[["amount_before", "amount_after", "p_value"]])

    regions = [*regions_of(result, "country"), *regions_of(result, "province")]
    shares = [
        station_weights(result, r)
        for r in regions
        if r.stations.isin(result.tested.index).sum() > 1
    ]
    weights = sparse.csr_array(pd.DataFrame(shares, columns=result.tested.index).fillna(0).values)
    prepared = prepare(korea, result.spec, result.tested.index.tolist())
    both = prepared.climates(np.arange(len(result.tested)))
    weather, rng = both.joined(), np.random.default_rng(0)
    later = weather["climate"].to_numpy() == 1
    levels = {  # with fewer trials where each has many places
        "Korea": (pooled_weather(weather, "wettest_day", weights[:1]), int(trials)),
        "provinces": (pooled_weather(weather, "wettest_day", weights[1:]), int(trials) // 5),
        "stations": (weather, int(trials) // 20),
    }
    for level, (places, count) in levels.items():
        for rise in (1, RISE) if level == "Korea" else (1,):
            found = []
            for batch in range(10):
                own = places["wettest_day"].to_numpy()
                rain = np.vstack([own[:, rng.permutation(len(later))] for _ in range(count // 10)])
                rain *= np.where(later, rise, 1)
                dealt = places.drop_dims("station").assign(wettest_day=(("station", "year"), rain))
                problem = result.spec.decision.problem(dealt, prepared.setup)
                test = make_spec(fields | {"seed": batch, "permutations": 199}).comparison
                p_values = test.measure(problem.losses, problem.rule)["p_value"]
                found += (p_values.dropna("station") <= 0.05).values.tolist()
            print(
                f"{level}, true rise {rise - 1:.0%}, {count} trials: {np.mean(found):.1%} p ≤ 0.05"
            )


def totals(*kinds: str) -> None:
    """The default projection in every province. Each country's totals, in % of its GDP."""
    world, gdp = world_data(), country_figures()["gdp_usd"]
    for kind in kinds or ("water", "cooling", "crop-shares"):
        start = time.process_time()
        result = analyse(world, make_spec({"decision": {"kind": kind}, "projection": {}}))
        seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF)
        print(f"\n{kind}: {seconds:.0f} s of CPU, {peak.ru_maxrss / 2**20:.1f} GB at most so far")
        sums = result.tested.groupby("country")[["damage_total", "regret_total"]].sum(min_count=1)
        shares = (100 * sums.div(gdp, axis=0)).dropna().sort_values("damage_total")
        if len(shares):
            print("World, billion USD a year:", (sums.sum() / 1e9).round(1).to_dict())
            print(shares.round(3).to_string())
            damage = shares["damage_total"]
            row = {
                "Decision": f"`{kind}`",
                "Least": f"{damage.min():.3f} ({country_name(damage.index[0])})",
                "Median": f"{damage.median():.3f}",
                "95th percentile": f"{damage.quantile(0.95):.3f}",
                "Most": f"{damage.max():.3f} ({country_name(damage.index[-1])})",
            }
            record("totals", row)


if __name__ == "__main__":
    {"river": river, "drains": drains, "totals": totals}[sys.argv[1]](*sys.argv[2:])
