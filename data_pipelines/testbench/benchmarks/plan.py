"""Everything that a full run measures. A new benchmark is one module and one line here."""

from data_pipelines.testbench.benchmarks.cells import Cell, Problem
from data_pipelines.testbench.benchmarks.problems import digits, linear_time, paper

CELLS: list[Cell] = [
    *paper.CELLS,
    *digits.CELLS,
    *linear_time.CELLS,
]
PROBLEMS: dict[str, Problem] = {cell.problem.name: cell.problem for cell in CELLS}

#: Each is the module of that name in ``experiments``, with "_" for "-".
EXPERIMENTS: dict[str, str] = {
    "feature-selection": "The features of UCI Adult that tell most about income",
    "sample-quality": "H-divergence and FID on images under rising corruption",
    "me-against-hyppo": "ME against hyppo's ME, and whether it finds the column that differs",
    "linear-time": "Time and memory of the linear-time tests, up to a million points",
    "documents": "The words that tell State of the Union addresses of two eras apart",
    "digit-classes": "Where on the page two classes of MNIST digits differ",
    "real-pairs": "Whether the words of a passage depend on its year",
    "large-samples": "The default test's shortcut for large samples, against the full fits",
    "speed": "The fast tests against refitting with scikit-learn, and MMD against hyppo",
}
