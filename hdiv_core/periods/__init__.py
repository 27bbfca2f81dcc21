"""Comparing two periods, or a period with its possible successors, at many stations at once."""
