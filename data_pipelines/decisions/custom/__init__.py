"""Decisions that the user writes: a formula or a table of payoffs."""
