"""Yields from heat, dryness, wetness, cold and frost in each crop's own season."""
