"""The two energy decisions."""
