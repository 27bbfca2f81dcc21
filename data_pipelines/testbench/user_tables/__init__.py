"""A hypothesis test on the user's tables: reading them, choosing columns, running it."""
