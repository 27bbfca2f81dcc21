"""The two crop decisions."""
