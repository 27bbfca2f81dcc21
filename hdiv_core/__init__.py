"""H-divergences: differences between distributions that matter to a decision.

After Zhao et al. (2022), *Comparing Distributions by Measuring Differences that Affect Decision
Making*. The names exported here are the public interface; the modules behind them may change.
"""

from hdiv_core.comparison import compare_periods
from hdiv_core.divergence import h_divergence, h_entropy
from hdiv_core.inference.result import TestResult
from hdiv_core.inference.two_sample import two_sample_test
from hdiv_core.losses import KernelLoss, LogLoss, Loss, SquaredLoss, TableLoss
from hdiv_core.phi import power_mean

__all__ = [
    "KernelLoss",
    "LogLoss",
    "Loss",
    "SquaredLoss",
    "TableLoss",
    "TestResult",
    "compare_periods",
    "h_divergence",
    "h_entropy",
    "power_mean",
    "two_sample_test",
]
