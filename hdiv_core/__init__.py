"""H-divergences: differences between distributions that matter to a decision.

After Zhao et al. (2022), *Comparing Distributions by Measuring Differences that Affect Decision
Making*. The names exported here are the public interface; the modules behind them may change.
"""

from hdiv_core.divergence import h_divergence, h_entropy
from hdiv_core.feature_selection import feature_divergences
from hdiv_core.inference.goodness_of_fit import goodness_of_fit_test
from hdiv_core.inference.independence import independence_test
from hdiv_core.inference.result import TestResult
from hdiv_core.inference.stein.scores import gaussian_score, mixture_score
from hdiv_core.inference.two_sample import two_sample_test
from hdiv_core.losses import KernelLoss, LogLoss, Loss, SquaredLoss, TableLoss
from hdiv_core.periods.comparison import compare_periods
from hdiv_core.phi import power_mean
from hdiv_core.quality import frechet_distance, mixture_divergence

__all__ = [
    "KernelLoss",
    "LogLoss",
    "Loss",
    "SquaredLoss",
    "TableLoss",
    "TestResult",
    "compare_periods",
    "feature_divergences",
    "frechet_distance",
    "gaussian_score",
    "goodness_of_fit_test",
    "h_divergence",
    "h_entropy",
    "independence_test",
    "mixture_divergence",
    "mixture_score",
    "power_mean",
    "two_sample_test",
]
