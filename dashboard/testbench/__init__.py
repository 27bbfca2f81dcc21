"""The outcome of a test of the user's tables, as words and a picture."""
