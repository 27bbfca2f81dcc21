"""What every test returns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from hdiv_core.arrays import Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class TestResult:
    """The outcome of a test. A field that a method cannot fill is None.

    Attributes
    ----------
    statistic, pvalue
        Large statistics and small p-values are evidence against the null hypothesis.
    method
        The name that the test was asked for by.
    null_distribution
        The statistic of each resample. None where the p-value comes from a formula.
    locations
        The points at which the test looked, one per row, in the data's units and with the most
        telling first. For independence, the columns of x are followed by those of y.
    witness
        Maps an (n, d) array of points to n numbers that say how the null fails there. Two
        samples: positive where x is denser than y. Independence: positive where pairs are more
        common than under independence. Goodness of fit: large where the model fits badly.
    importance
        One share for each column, summing to 1: how much it matters to the difference.
    details
        What the method chose or found, such as a bandwidth. The keys depend on the method.

    References
    ----------
    Phipson and Smyth (2010), Permutation p-values should never be zero, Statistical Applications
    in Genetics and Molecular Biology 9.

    Examples
    --------
    >>> from hdiv_core import two_sample_test
    >>> result = two_sample_test(range(20), range(20, 40), method="mmd", n_resamples=99)
    >>> result.method, result.pvalue, len(result.null_distribution)
    ('mmd', 0.01, 99)
    """

    __test__ = False  # pytest would take the class for a test, because of its name

    statistic: float
    pvalue: float
    method: str = ""
    null_distribution: Floats | None = field(default=None, repr=False)
    locations: Floats | None = field(default=None, repr=False)
    witness: Callable[[Floats], Floats] | None = field(default=None, repr=False)
    importance: Floats | None = field(default=None, repr=False)
    details: Mapping[str, Any] = field(default_factory=dict, repr=False)
