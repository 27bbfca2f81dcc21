"""Benchmarks of the hypothesis tests: problems, the plan of a run, and its results."""
