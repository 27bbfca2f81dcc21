"""False alarms of the test of fit when the model is right but had to be fitted.

python -m measurements.fitted_models
"""

import numpy as np
from sklearn.mixture import GaussianMixture

from data_pipelines.testbench.user_tables.fitting import fit_test
from data_pipelines.testbench.user_tables.questions import request
from hdiv_core import goodness_of_fit_test, mixture_score

TRIALS, ROWS, RESAMPLES = 200, 100, 19


def alarms(components: int, second_table: bool, trial: int) -> tuple[bool, bool]:
    """Whether ``hdiv test`` rejects, and whether a test that takes the fit for the truth does."""
    rng = np.random.default_rng([components, second_table, trial])
    x, y = rng.normal(size=(2, ROWS, 2)) + 3 * rng.integers(components, size=(2, ROWS, 1))
    asked = request("fit", resamples=RESAMPLES, seed=trial, components=components)
    refitted, _ = fit_test(x, y if second_table else None, asked, lambda *_: None)
    model = GaussianMixture(components, random_state=trial).fit(y if second_table else x)
    trusted = goodness_of_fit_test(
        x, mixture_score(model), method=asked.method, n_resamples=RESAMPLES, rng=rng
    )
    return refitted.pvalue <= 0.05, trusted.pvalue <= 0.05


if __name__ == "__main__":
    for components, second_table in [(1, True), (1, False), (2, False)]:
        ours, naive = np.sum([alarms(components, second_table, t) for t in range(TRIALS)], axis=0)
        print(
            f"{components} Gaussian(s) fitted to {'a second' if second_table else 'the same'} "
            f"table: {ours} of {TRIALS} false alarms; {naive} without allowing for the fit"
        )
