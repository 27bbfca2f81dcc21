"""A hypothesis test on the analyst's own tables: reading them, choosing columns, running it."""
