"""Everything that a full run measures. A new benchmark is one module and one line here."""

from data_pipelines.benchmarking.cells import Cell, Problem
from data_pipelines.benchmarking.problems import paper

CELLS: list[Cell] = [
    *paper.CELLS,
]
PROBLEMS: dict[str, Problem] = {cell.problem.name: cell.problem for cell in CELLS}

#: Each is the module of that name in ``experiments``, with "_" for "-".
EXPERIMENTS: dict[str, str] = {
    "feature-selection": "The features of UCI Adult that tell most about income",
    "sample-quality": "H-divergence and FID on images under rising corruption",
    "speed": "The fast tests against refitting with scikit-learn, and MMD against hyppo",
}
