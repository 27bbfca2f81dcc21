"""Measurements other than power. Each module has ``run(seed, progress)``."""
