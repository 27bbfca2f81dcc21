"""Measurements quoted in docs/measurements.md. Run one with ``python -m measurements.NAME``."""
