"""Hypothesis tests: whether two samples differ, two variables are related, or a model fits."""
