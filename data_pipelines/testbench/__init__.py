"""Hypothesis tests on the user's tables, and their benchmarks."""
